"""Gathering all that is known of how one student came by their score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import Path

from holdout import files
from holdout.course.freshness import tests_digest
from holdout.course.history import Attempt, Export, Grading, Histories, History
from holdout.course.lateness import timestamp_in
from holdout.course.ledger import Ledger
from holdout.course.results import Results
from holdout.course.versions import Version, Versions, version_of
from holdout.lms.model import Person
from holdout.model import Assignment, NotGradable, Status
from holdout.repair.choosing import find_notebooks
from holdout.repair.rebuilding import Repaired
from holdout.result import Result


@dataclass(frozen=True)
class KeptWork:
    """One attempt's folder."""

    folder: Path
    checksums: dict[str, str]
    handed_in: datetime | None
    collected: Attempt | None


@dataclass(frozen=True)
class Appeal:
    assignment: Assignment
    student: str
    name: str
    result: Result
    """Their group's, if they are in one."""
    history: History
    attempts: list[KeptWork]
    """Oldest first."""
    versions: dict[str, Version]
    zone: tzinfo | None
    own_deadline: datetime | None
    """If it is not the class's."""
    is_excused: bool


def gather(source: Results, students: list[str]) -> Iterator[Appeal]:
    course, assignment, deadlines = source.course, source.assignment, source.deadlines
    authors, excused = source.collection.authors(source.students()), source.excused()
    works = sorted({authors.get(student, student) for student in students})
    results, marked = {r.student: r for r in source.of(works)}, source.marking.read(works)
    versions, histories = (
        Versions(course, assignment.name).all(),
        Histories(course, assignment.name),
    )
    exported = Ledger(course, assignment.name).exported()
    for student in students:
        work = authors.get(student, student)
        result, history = results[work], marked[work].history
        if result.record and not history.gradings:
            alike = _present_grading(source, work) if result.is_graded else None
            history.gradings.append(Grading.from_record(result.record, alike))
            versions.setdefault(tests_digest(assignment), version_of(assignment))
        exports = history.exports if work == student else histories.read(student).exports
        if not exports and student in exported:
            exports = [Export.from_ledger(exported[student])]
        deadline = deadlines.deadline(work)
        yield Appeal(
            assignment,
            student,
            source.people.get(student, Person()).name,
            result,
            replace(history, exports=exports),
            _attempts(source, work, list(history.attempts)),
            versions,
            deadlines.zone,
            deadline if deadline != deadlines.due else None,
            student in excused,
        )


def _present_grading(source: Results, student: str) -> Grading:
    """The tests and files that grading would use now."""
    course, assignment = source.course, source.assignment
    work = files.read_submission(course.submitted(assignment.name, student), course.folders.ignore)
    found = find_notebooks(assignment, work).notebooks.values()
    graded = {part.file: work[part.file] for part in found if isinstance(part, Repaired)}
    return Grading(Status.GRADED, {}, tests_digest(assignment), files.checksums(graded))


def _attempts(source: Results, student: str, collected: list[Attempt]) -> list[KeptWork]:
    course, name = source.course, source.assignment.name
    earlier = Ledger(course, name).attempts(student).glob("[0-9]*")
    folders = sorted(earlier, key=lambda folder: (len(folder.name), folder.name))
    present, kept = course.submitted(name, student), []
    for folder in filter(Path.is_dir, [*folders, present]):
        try:
            checksums = files.checksums(files.read_submission(folder))
        except NotGradable:
            checksums = {}
        attempt = next((a for a in collected if a.files.items() <= checksums.items()), None)
        if attempt:
            collected.remove(attempt)
        time = source.deadlines.handed_in(student) if folder == present else timestamp_in(folder)
        kept.append(KeptWork(folder, checksums, time, attempt))
    return kept
