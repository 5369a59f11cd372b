"""Grading a class: decide what is out of date, run it, and have each result saved."""

import errno
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from holdout import files
from holdout.course.assignments import load_assignment
from holdout.course.course import Course
from holdout.course.explanations import read_explanations
from holdout.course.freshness import grader_digest, tests_digest
from holdout.course.gradebook import open_gradebook
from holdout.course.hooks import Hooks
from holdout.course.recording import Recorder
from holdout.course.records import Receipt, Records, exclusively
from holdout.course.results import Results
from holdout.course.students import name_students
from holdout.course.versions import Versions
from holdout.engine.plan import Plan
from holdout.errors import HoldoutError
from holdout.files import digest
from holdout.grade.copying.own_work import Handout
from holdout.grade.copying.pairs import compare
from holdout.grade.explaining import Explainer
from holdout.grade.job import not_graded
from holdout.grade.saving import Saver, Submission
from holdout.grade.workers import Workers, as_finished
from holdout.model import Assignment, Files, NotebookResults, NotGradable, Status
from holdout.publish.report import write_report
from holdout.publish.submission import Publisher
from holdout.result import Hold, Result

COMMIT_SECONDS = 1.0
COMMIT_SUBMISSIONS = 16
MOST_SEARCHED_FOR_GAPS = 100
"""Submissions in one run. Trying a right answer costs a run that it would not otherwise need."""
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.EROFS)


@dataclass
class Summary:
    """What one run of the grader did."""

    assignment: Assignment
    results: list[Result] = field(default_factory=list)
    """One for every submission that was asked for, whether or not it had to be run."""
    graded: int = 0
    """How many had to be run."""
    changed_scores: dict[str, tuple[float, float]] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)
    """Empty if nothing had to be run."""
    unused_explanations: list[str] = field(default_factory=list)
    """A call from each that fits nobody."""
    alike_sets: int = 0


def grade_class(
    course: Course,
    name: str,
    workers: Workers,
    students: list[str],
    force: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Summary:
    with exclusively(course), open_gradebook(course) as gradebook:
        recorder = Recorder(course, gradebook, name)
        recorder.require_known(students)
        source = Results(course, gradebook, load_assignment(course, gradebook, name))
        batch = _Batch(source, recorder, workers, advance)
        batch.run(students, force)
        graded = batch.graded()
        batch.explain(graded)
        batch.compare(graded)
        name_students(gradebook, source.people)
        results = source.of(fresh=(asked := set(students)))
        write_report(source, results)
    batch.summary.results = [result for result in results if result.student in asked]
    return batch.summary


class _Batch:
    def __init__(
        self, source: Results, recorder: Recorder, workers: Workers, advance: Callable[[], object]
    ) -> None:
        self._course, self._assignment = course, assignment = source.course, source.assignment
        self._source = source
        self._workers, self._advance = workers, advance
        self._records = Records(course, assignment.name)
        self._publisher = Publisher(course, assignment)
        self._hooks = Hooks(course, course.autograde, assignment.name)
        self._explanations = read_explanations(course, assignment.name)
        alone = Explainer(self._explanations, {})  # until the whole class is in
        self._handout = Handout(assignment)
        self._saver = Saver(source, recorder, self._publisher, self._hooks, alone, self._handout)
        self._started = 0
        self._tests = tests_digest(assignment)
        self._grader = digest(grader_digest(course, assignment), workers.is_sandboxed)
        self.summary = Summary(assignment)

    def run(self, students: list[str], force: bool) -> None:
        Versions(self._course, self._assignment.name).keep(self._assignment)
        finished: list[tuple[Submission, NotebookResults]] = []
        last_commit = time.monotonic()
        # A hook may count on one student being finished before the next is begun, as in nbgrader.
        window = 1 if self._hooks else 3 * self._workers.size
        for done in as_finished(self._jobs(students, force), window):
            finished += [(submission, self._results(future)) for submission, future in done]
            is_due = self._hooks or time.monotonic() - last_commit > COMMIT_SECONDS
            if is_due or len(finished) >= COMMIT_SUBMISSIONS:
                self._save(finished)
                finished, last_commit = [], time.monotonic()
        self._save(finished)

    def graded(self) -> dict[str, Receipt]:
        """Of the whole class, whoever was asked for."""
        receipts = filter(None, map(self._records.receipt, self._source.students()))
        return {r.record.student: r for r in receipts if r.work and r.record.verdicts}

    def compare(self, graded: dict[str, Receipt]) -> None:
        """Find the submissions that are alike, unless they are all as they were last time."""
        stamps = {student: self._records.own_work_stamp(student) for student in graded}
        key = digest(self._grader, stamps, [receipt.work for receipt in graded.values()])
        if self._records.comparison().key != key:
            found = compare(graded, self._records.own_work, self._handout.solution)
            self._records.save_comparison(replace(found, key=key))
            self.summary.alike_sets = len(found.sets)

    def explain(self, graded: dict[str, Receipt]) -> None:
        """Group the answers, and write again any page whose examples or explanations change."""
        everyone = {student: self._records.behaviours(student) for student in graded}
        explainer, changed = Explainer(self._explanations, everyone), []
        for student, receipt in graded.items():
            if (examples := explainer.examples(everyone[student])) != receipt.record.examples:
                record = replace(receipt.record, examples=examples)
                self._records.save_receipt(replace(receipt, record=record))
                changed.append(student)
        for result in self._source.of(changed) if changed else ():
            if result.is_graded:
                self._publisher.refresh_feedback(result)
        self.summary.unused_explanations = [min(each.outcomes) for each in explainer.unused()]
        self._records.save_groups(explainer.groups())

    def _jobs(
        self, students: list[str], force: bool
    ) -> Iterator[tuple[Submission, Future[NotebookResults]]]:
        """Start each submission that is out of date, as the workers call for one."""
        stored = {} if force else {r.student: r for r in self._source.of(students, {*students})}
        for student in students:
            try:
                submission = self._read(student)
                if student in stored and self._is_up_to_date(submission, stored.pop(student)):
                    self._advance()
                    continue
                if self._hooks:
                    self._hooks.before(student, self._folder(student))
                    submission = self._read(student)  # it may have changed the files
            except NotGradable as problem:
                unread = self._submission(student, {})
                self._save([(unread, not_graded(self._assignment, problem))])
                continue
            if not self.summary.plans:
                self.summary.plans = self._prepare()
            self._started += 1
            seeks_gaps = self._started <= MOST_SEARCHED_FOR_GAPS
            yield submission, self._workers.submit(submission.files, seeks_gaps)

    def _prepare(self) -> dict[str, Plan]:
        """The survey for examples takes seconds, so it is kept until what it came from changes."""
        calls = tuple(sorted({*explanation.outcomes for explanation in self._explanations}))
        key = digest(self._tests, self._grader, calls)
        known = self._records.survey(key)
        plans = self._workers.prepare(replace(self._assignment, explained_calls=calls), known)
        if not known:
            self._records.save_survey(key, {name: plan.subjects for name, plan in plans.items()})
        return plans

    def _folder(self, student: str) -> Path:
        return self._course.submitted(self._assignment.name, student)

    def _read(self, student: str) -> Submission:
        contents = files.read_submission(self._folder(student), self._course.folders.ignore)
        return self._submission(student, contents)

    def _submission(self, student: str, contents: Files) -> Submission:
        work = digest(self._tests, contents=contents)
        return Submission(student, contents, self._tests, work, self._grader)

    def _is_up_to_date(self, submission: Submission, result: Result) -> bool:
        """If only a marker's work is new, this writes the feedback again and says yes."""
        receipt = self._records.receipt(submission.student)
        if not receipt or (receipt.work, receipt.grader) != (submission.work, self._grader):
            return False
        return (
            receipt.record.status is Status.GRADED
            and result.hold not in (Hold.NOT_GRADED, Hold.STALE)
            and all(s.auto_score == s.verdict.score for s in result.scores if s.verdict)
            and self._publisher.is_complete(submission.student, list(receipt.record.verdicts))
            and bool(self._publisher.refresh_feedback(result))
        )

    def _results(self, future: Future[NotebookResults]) -> NotebookResults:
        try:
            return future.result()
        except Exception as error:
            if isinstance(error, HoldoutError) or getattr(error, "errno", None) in _MACHINE_ERRORS:
                raise  # the next submission would fare no better
            reason = f"The grader failed on it ({type(error).__name__}: {error})."
            return not_graded(self._assignment, NotGradable(Status.GRADER_FAULT, reason))

    def _save(self, finished: list[tuple[Submission, NotebookResults]]) -> None:
        for before, after in self._saver.save(finished):
            had_any = any(score.value is not None for score in before.scores)
            had_one = had_any and before.hold is not Hold.FAILED
            if had_one and after.is_graded and before.score != after.score:
                self.summary.changed_scores[after.student] = before.score, after.score
            self.summary.graded += 1
            self._advance()
