"""Writing out an assignment's final scores, and the feedback that goes with them."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from holdout.course import history
from holdout.course.course import Course
from holdout.course.excusals import note_excusals
from holdout.course.ledger import Ledger
from holdout.course.records import exclusively
from holdout.course.results import Results, open_results
from holdout.errors import HoldoutError
from holdout.export.roster_scores import Filled, Target, fill
from holdout.lms import systems
from holdout.lms.model import Delivery, Person
from holdout.lms.sheet_files import new_sheet
from holdout.model import Files
from holdout.publish.report import write_report
from holdout.publish.submission import Publisher
from holdout.result import Result, questions_of


@dataclass(frozen=True)
class Export:
    results: list[Result]
    """By student, so a group's is there for each member."""
    filled: Filled
    feedback: Path | None
    unplaced: list[str]
    aside: Path | None


def export(course: Course, name: str, target: Target, advance: Callable[[int], object]) -> Export:
    with exclusively(course), open_results(course, name) as source:
        people, collection, submissions = source.people, source.collection, source.of()
        results, output = source.by_student(submissions), target.output
        if not results:
            raise HoldoutError(f"{name} has no submissions. Run `holdout collect {name}` first.")
        source.deadlines.require_known(set(people))
        if roster := target.roster:
            students = {*collection.enrolled, *(result.student for result in results)}
            in_class = {student: people.get(student, Person()) for student in students}
            filled = fill(roster, target, name, results, in_class, source.deadlines.excused())
        else:
            filled = _own_sheet(source, results, output)

        # In this order, the sheet never lies beside a zip from another export.
        archive = output.with_name(f"{output.stem}-feedback.zip")
        partial = archive.with_name(f".{archive.name}.partial")
        try:
            _write_zip(partial, _feedback(source, submissions, filled, advance))
            archive.unlink(missing_ok=True)
            aside = Ledger(course, name).write_sheet(output, filled.data)
            if filled.students:
                partial.replace(archive)
        finally:
            partial.unlink(missing_ok=True)
        _remember(source, results, filled, output)
        if roster:
            note_excusals(course, name, roster, filled.rows, filled.column)
        write_report(source, submissions)
    return Export(
        results, filled, archive if filled.students else None, [*collection.unplaced], aside
    )


def _own_sheet(source: Results, results: list[Result], output: Path) -> Filled:
    """A table by student and question, for when there is no roster."""
    questions, absent, excused = (
        questions_of(source.assignment),
        source.absentees(),
        source.excused(),
    )
    rows: list[list[str | float]] = [
        ["student", "name", *(q.label for q in questions), "late penalty", "score", "note"]
    ]
    for result in results:
        values = [result.on(q).value if result.is_graded else None for q in questions]
        values += [None, None] if result.hold else [result.deduction, result.score]
        notes = ["excused"] * (result.student in excused)
        notes += [": ".join(filter(None, (result.hold, result.detail))), result.group]
        scores = ("" if value is None else value for value in values)
        rows.append([result.student, result.name, *scores, "; ".join(filter(None, notes))])
    blanks = [""] * (len(questions) + 2)
    for student, name in absent.items():
        rows.append([student, name, *blanks, "excused" if student in excused else "not handed in"])
    final = {result.student: result.score for result in results if not result.hold}
    return Filled(new_sheet(rows, output), students=final, absent=list(absent))


def _feedback(
    source: Results, submissions: list[Result], filled: Filled, advance: Callable[[int], object]
) -> Iterator[Files]:
    """The pages of those in the sheet. The others' are brought up to date too, but stay behind."""
    name, publisher = source.assignment.name, Publisher(source.course, source.assignment)
    collection, readers = source.collection, defaultdict[str, list[str]](list)
    for student, work in collection.authors(result.student for result in submissions).items():
        readers[work] += [student] * (student in filled.students)
    for result in submissions:
        work = result.student
        pages = publisher.refresh_feedback(result) if result.is_graded else {}
        if readers[work] and not pages:
            raise HoldoutError(
                f"The stored results of {work} are lost. Run `holdout grade {name}` again."
            )
        delivery = collection.deliveries.get(work, Delivery())
        for student in readers[work]:
            if group := collection.groups.get(work):
                delivery = replace(delivery, reply_to=group.replies.get(student, ""))
            yield systems.feedback_files(student, delivery, pages)
        advance(len(submissions))


def _remember(source: Results, results: list[Result], filled: Filled, output: Path) -> None:
    """Note what was exported, for `status` and `show`."""
    name = source.assignment.name
    histories, ledger = history.Histories(source.course, name), Ledger(source.course, name)
    scores = {result.student: result.score for result in results if not result.hold}
    earlier = ledger.exported()
    for student, written in filled.students.items():
        with histories.adding_to(student) as past:
            if student in earlier and not past.exports:
                past.exports.append(history.Export.from_ledger(earlier[student]))
            entry = history.Export(scores[student], written, output.name, filled.heading)
            history.add_if_new(past.exports, entry)
    done = (filled.students.keys() | filled.excused.keys()) & scores.keys()
    ledger.save_exported(earlier | {student: scores[student] for student in sorted(done)})


def _write_zip(path: Path, parts: Iterator[Files]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Pages are mostly pictures, on which a higher level takes longer and gains little.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for contents in parts:
            for name, data in contents.items():
                archive.writestr(name, data)
