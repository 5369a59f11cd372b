"""Saving graded submissions: in the gradebook, the history and the pages.

Each is saved in this order: withdraw its receipt, commit its grades, write its files, write a new
receipt. Wherever that is cut off, the next run has no receipt to trust.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from holdout.course.assignments import parse_timestamp
from holdout.course.history import Grading, Histories, add_if_new
from holdout.course.hooks import Hooks
from holdout.course.recording import Entry, Recorder
from holdout.course.records import Receipt, Records
from holdout.course.results import Results
from holdout.files import checksums, digest
from holdout.grade.copying.own_work import Handout
from holdout.grade.explaining import Explainer
from holdout.grade.job import overall_status
from holdout.model import EXCHANGE_FILES, Files, Note, NotebookResults, Record, Status
from holdout.publish.submission import Publisher
from holdout.result import Result


@dataclass(frozen=True)
class Submission:
    student: str
    files: Files
    tests: str
    work: str
    grader: str
    """These three are digests. The last two go in the receipt."""

    @property
    def timestamp(self) -> datetime | None:
        time: datetime | None = parse_timestamp(self.files.get("timestamp.txt", b""))
        return time

    @cached_property
    def own_work(self) -> str:
        """A digest of the student's files alone."""
        return digest(contents={p: d for p, d in self.files.items() if p not in EXCHANGE_FILES})


class Saver:
    def __init__(
        self,
        source: Results,
        recorder: Recorder,
        publisher: Publisher,
        hooks: Hooks,
        explainer: Explainer,
        handout: Handout,
    ) -> None:
        self._source, self._recorder = source, recorder
        self._publisher, self._hooks = publisher, hooks
        self._explainer, self._handout = explainer, handout
        self._records = Records(source.course, source.assignment.name)
        self._histories = Histories(source.course, source.assignment.name)

    def save(
        self, finished: list[tuple[Submission, NotebookResults]]
    ) -> list[tuple[Result, Result]]:
        """Returns each one's result before and after."""
        source = self._source
        records = {s.student: _record_of(s, ran, self._explainer) for s, ran in finished}
        with source.marking.locked():
            receipts = {student: self._records.receipt(student) for student in records}
            # This also puts each mark on record with the answer that it was given for.
            before = source.of_records({s: r.record if r else None for s, r in receipts.items()})
            for student in records:
                self._records.withdraw_receipt(student)
            # A fault of ours or the machine's says nothing about the work.
            entries = [Entry(s.student, s.timestamp, ran) for s, ran in finished if _was_tried(ran)]
            self._recorder.record(entries)
            scored = [(submission, ran) for submission, ran in finished if _has_scores(ran)]
            for submission, ran in scored:
                if (
                    earlier := self._histories.read(submission.student).work
                ) != submission.own_work:
                    self._records.keep_results(submission.student, earlier)
                self._publisher.autograded(submission.student, submission.files, ran)
                self._records.save_results(submission.student, ran)
            for submission, ran in finished:
                student = submission.student
                self._add_to_history(submission, ran, records[student], receipts[student])
            source.marking.read(list(records), regraded=True)
        for submission, ran in scored:
            own_work = self._handout.own_work(submission.files, ran)
            self._records.save_own_work(submission.student, own_work)
            folder = source.course.submitted(source.assignment.name, submission.student)
            self._hooks.after(submission.student, folder)
        after = source.of_records(records)
        if self._hooks:
            records = {
                student: _as_left_by_hook(records[student], after[student]) for student in after
            }
            after = source.of_records(records)
        for submission, ran in finished:
            receipt = Receipt(records[submission.student], submission.work, submission.grader)
            self._publisher.feedback(receipt, submission.files, ran, after[submission.student])
        return [(before[student], after[student]) for student in records]

    def _add_to_history(
        self, submission: Submission, ran: NotebookResults, record: Record, old: Receipt | None
    ) -> None:
        graded = checksums({part.file: submission.files[part.file] for part in ran if part.file})
        time = submission.timestamp and submission.timestamp.replace(tzinfo=UTC)
        work = submission.own_work if _has_scores(ran) else ""
        grading = Grading(record.status, record.verdicts, submission.tests, graded, time, work)
        with self._histories.adding_to(submission.student) as history:
            if old and not history.gradings:
                known = grading if old.work == submission.work else None
                history.gradings.append(Grading.from_record(old.record, known))
            add_if_new(history.gradings, grading)


def _as_left_by_hook(record: Record, result: Result) -> Record:
    """A hook may change automatic scores. They then count as ours."""
    verdicts = {
        notebook: {
            cell: replace(verdict, score=result.notebooks[notebook].scores[cell].auto_score)
            for cell, verdict in given.items()
        }
        for notebook, given in record.verdicts.items()
    }
    return replace(record, verdicts=verdicts)


def _was_tried(ran: NotebookResults) -> bool:
    return any(part.status is not Status.GRADER_FAULT for part in ran)


def _has_scores(ran: NotebookResults) -> bool:
    return any(part.status is Status.GRADED for part in ran)


def _record_of(submission: Submission, ran: NotebookResults, explainer: Explainer) -> Record:
    notes = [note for part in ran for note in part.notes]
    has_time = submission.timestamp or not submission.files.get("timestamp.txt", b"").strip()
    if _has_scores(ran) and not has_time:
        notes.append(Note("timestamp.txt does not hold a time, so lateness is unknown.", True))
    verdicts = {part.name: part.verdicts for part in ran if part.status is Status.GRADED}
    missing = frozenset({*part.missing_libraries for part in ran})
    status, confinement = overall_status(ran), max(part.confinement for part in ran)
    told = tuple(dict.fromkeys(notes))
    examples = explainer.examples({part.name: part.behaviours for part in ran})
    return Record(submission.student, status, told, verdicts, missing, confinement, examples)
