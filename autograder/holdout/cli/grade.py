"""holdout grade"""

import contextlib
import importlib.util
from argparse import Namespace

from holdout.cli import common
from holdout.engine.sandbox.kinds import FOR_STUDENTS, WAIVED, Choices
from holdout.errors import CHECKS_FAILED, OK, HoldoutError
from holdout.grade.workers import LocalWorkers, Workers, default_worker_count
from holdout.model import Status
from holdout.result import Hold, Result, number, question_statistics
lazy from holdout.course.course import Course
lazy from holdout.course.ledger import Ledger
lazy from holdout.grade.batch import Summary, grade_class
lazy from holdout.grade.cluster import ClusterWorkers
lazy from holdout.pages.class_report import missing_libraries

MAX_LISTED = 20


def run(args: Namespace) -> int:
    choices = WAIVED if args.no_sandbox else FOR_STUDENTS
    with contextlib.ExitStack() as stack:
        workers: Workers
        if args.scheduler:
            course, workers = _on_cluster(args.scheduler, choices)
        else:
            opened = common.course_and_engine(args.assignment, choices)
            course, engine = stack.enter_context(opened)
            size = args.jobs or default_worker_count(course.settings.memory_mb)
            workers = LocalWorkers(engine, size)
        stack.callback(workers.close)
        summary = grade(course, course.require(args.assignment), workers, args.student, args.force)
    return OK if all(map(_was_graded, summary.results)) else CHECKS_FAILED


def _was_graded(result: Result) -> bool:
    return bool(result.record and result.record.status is Status.GRADED)


def _on_cluster(scheduler: str, choices: Choices) -> tuple[Course, Workers]:
    if not importlib.util.find_spec("distributed"):
        raise HoldoutError("--scheduler needs Dask. Install it: pip install distributed")
    course = Course()
    return course, ClusterWorkers(scheduler, course.confinements(choices), course.sandbox_folders())


def grade(
    course: Course,
    name: str,
    workers: Workers,
    only: list[str] | None = None,
    force: bool = False,
) -> Summary:
    students = course.students(name)
    authors = Ledger(course, name).collection().authors(students) if only else {}
    only = [authors.get(student, student) for student in only or ()]
    absent = set(only or ()) - set(students)
    if absent or not students:
        folder = common.nearby(course.submitted(name, min(absent, default="<student>")))
        raise HoldoutError(f"There is no submission in {folder}. Put the work there first.")
    students = sorted(set(only or students))
    with common.progress_bar(name, len(students), "submissions") as bar:
        summary = grade_class(course, name, workers, students, force, bar.update)
    _print_table(summary)
    _print_concerns(summary)
    print(f"Feedback: {common.nearby(course.feedback(name, '<student>'))}")
    print(f"Class report: {common.nearby(Ledger(course, name).report)}")
    return summary


def _print_table(summary: Summary) -> None:
    graded = sum(map(_was_graded, summary.results))
    unchanged = len(summary.results) - summary.graded
    print(
        f"{summary.assignment.name}: {graded} of {len(summary.results)} submissions graded"
        + (f" ({unchanged} unchanged)" if unchanged else "")
    )
    rows = [("question", "points", "mean", "full marks", "to mark")]
    for row in question_statistics(summary.assignment, summary.results):
        mean, full = ("", "") if row.mean is None else (f"{row.mean:.1f}", f"{row.full_marks:.0%}")
        points, to_mark = number(row.question.points), str(row.to_mark or "")
        rows.append((row.question.label, points, mean, full, to_mark))
    width = max(len(row[0]) for row in rows)
    for name, *numbers in rows if graded else ():
        print(f"  {name:<{width}}{''.join(f'{number:>12}' for number in numbers)}".rstrip())


def _print_concerns(summary: Summary) -> None:
    common.describe_plans(summary.plans)
    for notebook, plan in summary.plans.items():
        for test, error in plan.unproven.items():
            print(f"{notebook}: your own solution fails {test} ({error}). Is the test right?")
    changes = [
        f"{s}: {number(old)} -> {number(new)}"
        for s, (old, new) in sorted(summary.changed_scores.items())
    ]
    _print_list("Scores that changed", changes, len(changes))
    unused = "Explanations that fit nobody (after adding a call of your own, use --force)"
    _print_list(unused, summary.unused_explanations, len(summary.unused_explanations))
    looks = []
    for result in sorted(summary.results, key=_was_graded):
        if result.record and (concerns := result.concerns):
            status = "" if _was_graded(result) else f" ({result.record.status}, not graded)"
            looks.append(f"{result.student}{status}: {concerns}")
    _print_list("Need a look", looks, MAX_LISTED)
    name, holds = summary.assignment.name, {result.hold for result in summary.results}
    if Hold.REVIEW in holds:
        print(f"Marks wait for review. Run `holdout mark {name}`, or `holdout review {name}`.")
    elif Hold.UNMARKED in holds:
        print(f"Answers wait to be marked. Run `holdout mark {name}`.")
    if summary.alike_sets:
        print("Some work is unusually alike. The class report has it side by side.")
    if libraries := missing_libraries(summary.results):
        print(libraries)


def _print_list(title: str, lines: list[str], most: int) -> None:
    if lines:
        more = [f"and {len(lines) - most} more in the class report"] if len(lines) > most else []
        print(f"{title}:", *map(common.printable, lines[:most]), *more, sep="\n  ")
