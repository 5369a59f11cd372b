"""holdout release"""

import textwrap
from argparse import Namespace

from holdout.cli import common
from holdout.engine.engine import Engine
from holdout.engine.rehearsal import rehearse
from holdout.engine.scoring import HINT_MARK, unshown_messages
from holdout.errors import CHECKS_FAILED, OK
from holdout.model import Assignment
lazy from holdout.author.draft import drafted, faults_of_solution_and_blank
lazy from holdout.author.release import publish
lazy from holdout.author.terms import total_of
lazy from holdout.course.course import Course
lazy from holdout.course.points import in_words
lazy from holdout.mark.questions import markables
lazy from holdout.mark.scheme import read_scheme

_MOST_POINTS = 100


def run(args: Namespace) -> int:
    if args.skip_checks:
        return _release_chosen(Course(), None, args.assignment)
    with common.course_and_engine(args.assignment) as (course, engine):
        return _release_chosen(course, engine, args.assignment)


def _release_chosen(course: Course, engine: Engine | None, assignment: str | None) -> int:
    released = [release(course, engine, name) for name in common.chosen(course, assignment)]
    return OK if all(released) else CHECKS_FAILED


def release(course: Course, engine: Engine | None, name: str) -> bool:
    """False if its checks failed, in which case nothing has changed. With no engine, none run."""
    with drafted(course, name) as draft:
        source = course.source(name)
        for file, master in draft.copies.edited.items():
            print(
                f"{name}: kept {common.nearby(source / file)}, which differs from {master} and may "
                "hold an edit of yours. To share the file again, copy one over the other."
            )
        if engine:
            plans = rehearse(engine, draft.assignment)
            if faults := faults_of_solution_and_blank(engine, draft.assignment, plans):
                print(f"{name} was not released.", *faults, sep="\n  ")
                return False
            common.describe_plans(plans)
        for line in publish(course, draft):
            print(f"{name}: {common.printable(line)}, which you removed.")
    for file, master in draft.copies.old.items():
        print(f"{name}: refreshed {common.nearby(source / file)} from {master}.")
    _mention_messages(draft.assignment)
    _mention_schemes(course, draft.assignment)
    points = total_of(draft.assignment)
    checked = "; the solution passes and a blank earns nothing" if engine else ""
    print(f"Released {name} to {common.nearby(course.release(name))} ({points}{checked}).")
    return True


def _mention_schemes(course: Course, assignment: Assignment) -> None:
    """Lines may also be deductions, or levels of which the best is worth all the points."""
    for question in markables(course, assignment).values():
        # Read afresh, since the rubric leaves out a line that is worth more than its cell.
        scheme = read_scheme("\n".join(text for text, _ in question.scheme.parts), _MOST_POINTS)
        prices = [item.points for item in scheme.rubric().items if item.points > 0]
        points = question.cell.points or 0
        if prices and all(abs(best - points) > 0.01 for best in (sum(prices), max(prices))):
            print(
                f"{assignment.name}: {question.cell.name} is worth {in_words(points)}, but the "
                f"lines of its mark scheme add up to {in_words(sum(prices))}."
            )


def _mention_messages(assignment: Assignment) -> None:
    tests = [cell for master in assignment.masters for cell in master.cells if cell.is_hidden_test]
    found = [message for test in tests for message in unshown_messages(test)]
    if found and not assignment.assert_messages:
        example = common.printable(textwrap.shorten(found[0], 80, placeholder="…"))
        print(
            f"{assignment.name}: students will not see the messages of hidden assertions "
            f'({len(found)} here), such as "{example}". If they give nothing away, set '
            f'c.Holdout.assert_messages = True. To show just one, begin it with "{HINT_MARK}".'
        )
