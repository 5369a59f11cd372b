"""Gathering all that is known of how one student came by their score."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from holdout import files
from holdout.course.course import Course
from holdout.course.freshness import tests_digest
from holdout.course.history import Attempt, Export, Grading, Histories, History
from holdout.course.lateness import timestamp_in
from holdout.course.ledger import Ledger
from holdout.course.results import Results, open_results
from holdout.course.versions import Version, Versions, version_of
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
    result: Result
    history: History
    attempts: list[KeptWork]
    """Oldest first."""
    versions: dict[str, Version]
    zone: tzinfo | None
    own_deadline: datetime | None
    """If it is not the class's."""
    is_excused: bool


def gather(course: Course, name: str, who: str) -> Appeal:
    with open_results(course, name, save=False) as source:
        named, student = source.work_of(who)
        (result,) = source.of([student])
        history = source.marking.read([student])[student].history
        is_excused = named in source.excused()
    if result.group:
        history.exports = Histories(course, name).read(named).exports
    assignment, versions = source.assignment, Versions(course, name).all()
    if result.record and not history.gradings:
        alike = _present_grading(source, student) if result.is_graded else None
        history.gradings.append(Grading.from_record(result.record, alike))
        versions.setdefault(tests_digest(assignment), version_of(assignment))
    if not history.exports and named in (exported := Ledger(course, name).exported()):
        history.exports.append(Export.from_ledger(exported[named]))
    attempts = _attempts(source, student, list(history.attempts))
    deadline, zone = source.deadlines.deadline(student), source.deadlines.zone
    extended = deadline if deadline != source.deadlines.due else None
    return Appeal(assignment, result, history, attempts, versions, zone, extended, is_excused)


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
