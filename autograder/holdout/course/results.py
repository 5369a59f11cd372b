"""The one place where the gradebook, the receipts and the late policy become results."""

import contextlib
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from nbgrader import api

from holdout.course.assignments import load_assignment
from holdout.course.course import Course
from holdout.course.freshness import stale_students
from holdout.course.gradebook import Writes, has_gradebook, not_released, open_gradebook
from holdout.course.history import Histories, History, MarkState
from holdout.course.late_plugin import LatePlugin
from holdout.course.lateness import Deadlines, TimeUnknown
from holdout.course.ledger import Ledger
from holdout.course.marking import Marked, Marking, has_foreign_scores
from holdout.course.records import Records
from holdout.course.students import everyone, with_groups
from holdout.lms.model import Person
from holdout.model import Assignment, Mark, NotebookMarks, Record, Status
from holdout.people.naming import student_named
from holdout.result import (
    Hold,
    MarkedTwice,
    NotebookScore,
    Question,
    Result,
    Review,
    Score,
    label_of,
    questions_of,
)
from holdout.text import waits_for_you


@contextlib.contextmanager
def open_results(course: Course, name: str, save: bool = True) -> Iterator[Results]:
    if not has_gradebook(course):
        raise not_released(name)
    with open_gradebook(course) as gradebook:
        yield Results(course, gradebook, load_assignment(course, gradebook, name), save)


class Results:
    """One assignment's. With `save`, reading them also brings the gradebook into line."""

    def __init__(
        self, course: Course, gradebook: api.Gradebook, assignment: Assignment, save: bool = True
    ) -> None:
        name = assignment.name
        self.course, self.assignment = course, assignment
        self.collection = Ledger(course, name).collection()
        self.people = with_groups(everyone(course, name), self.collection)
        self.deadlines = Deadlines(course, name)
        self.marking = Marking(course, gradebook, name, save)
        self._gradebook, self._save = gradebook, save
        self._plugin = LatePlugin(course, gradebook, name, self.deadlines)
        self._questions = questions_of(assignment)

    def students(self) -> list[str]:
        """All who have handed something in, with a group as one."""
        failed = (s for s, delivery in self.collection.deliveries.items() if delivery.problem)
        return sorted({*self.course.students(self.assignment.name), *failed})

    def absentees(self) -> dict[str, str]:
        """The name, by id, of each who is enrolled and has handed in nothing."""
        absent = set(self.collection.enrolled) - self.collection.authors(self.students()).keys()
        return {student: self.people.get(student, Person()).name for student in sorted(absent)}

    def excused(self) -> set[str]:
        return Ledger(self.course, self.assignment.name).excused() | self.deadlines.excused()

    def work_of(self, who: str) -> tuple[str, str]:
        """The student or group that an instructor has named, and the id of their submission."""
        groups = {group.name.casefold(): work for work, group in self.collection.groups.items()}
        named = None if who in self.people else groups.get(who.casefold())
        student = named or student_named(who, self.people)
        return student, self.collection.authors(self.students()).get(student, student)

    def signatories(self, work: str) -> dict[str, Person]:
        """All whose names may be in a submission."""
        return {s: self.people.get(s, Person()) for s in self.collection.with_members(work)}

    def by_student(self, results: list[Result]) -> list[Result]:
        """The same results, with a group's under the name of each of its members."""
        by_work = {result.student: result for result in results}
        return [
            replace(by_work[work], student=student, name=self.people.get(student, Person()).name)
            for student, work in sorted(self.collection.authors(by_work).items())
        ]

    def of(self, students: list[str] | None = None, fresh: Container[str] = ()) -> list[Result]:
        """By default everyone's. The work of the `fresh` is known to be as it was graded."""
        students = self.students() if students is None else students
        stored = Records(self.course, self.assignment.name)
        receipts = {student: stored.receipt(student) for student in students}
        unchecked = [r for student, r in receipts.items() if r and student not in fresh]
        stale = stale_students(self.course, self.assignment, unchecked)
        records = {student: r.record if r else None for student, r in receipts.items()}
        return list(self.of_records(records, stale).values())

    def of_records(
        self, records: Mapping[str, Record | None], stale: Container[str] = ()
    ) -> dict[str, Result]:
        """For grading, which has records that are not in receipts yet."""
        with self.marking.locked():
            marked = self.marking.read(list(records))
            return {
                student: self._result(student, record, marked[student], student in stale)
                for student, record in records.items()
            }

    def _result(self, student: str, record: Record | None, marked: Marked, stale: bool) -> Result:
        states = marked.history.latest_marks()
        notebooks = {
            master.name: self._notebook(master.name, record, marked, states)
            for master in self.assignment.masters
        }
        reviews = tuple(self._review(state) for _, state in sorted(states.items()) if state.waits)
        name = self.people.get(student, Person()).name
        looks = _looks(record, notebooks, marked.history)
        result = Result(student, name, record, notebooks, reviews, looks)
        if group := self.collection.groups.get(student):
            members = ", ".join(group.members)
            result = replace(result, name=f"{group.name}: {members}", group=group.name)
        if record and record.status is Status.GRADED and marked.marks:
            result = self._with_lateness(result, marked)
        hold, detail = self._hold(result, marked, stale)
        return replace(result, hold=hold, detail=detail)

    def _review(self, state: MarkState) -> Review:
        label = label_of(state.notebook, state.cell, self.assignment)
        waits = state.mark_waits, state.comment_waits
        return Review(state.notebook, state.cell, label, state.given, *waits)

    def _notebook(
        self,
        name: str,
        record: Record | None,
        marked: Marked,
        states: dict[tuple[str, str], MarkState],
    ) -> NotebookScore:
        cells = marked.marks.get(name, NotebookMarks()).cells
        scores = {
            q.name: _score(q, cells.get(q.name, Mark()), states.get((name, q.name)), record)
            for q in self._questions
            if q.notebook == name
        }
        for cell, score in scores.items():
            if state := states.get((name, cell)):
                scores[cell] = _with_marking(score, state, marked.history)
        comments = {
            cell: mark.comment
            for cell, mark in sorted(cells.items())
            if mark.by_hand.comment and not states[name, cell].comment_waits
        }
        return NotebookScore(scores, comments)

    def _with_lateness(self, result: Result, marked: Marked) -> Result:
        """Lateness costs once: by a figure that is not ours, nbgrader's plugin, or our policy."""
        ours = self._charged(result)
        stored = {name: part.late_penalty for name, part in marked.marks.items()}
        figures = [figure for figure in stored.values() if figure is not None]
        total, written = round(sum(figures), 6), marked.history.deductions
        # A zero waives a deduction of ours. With none to waive, it is only a plugin's "no charge".
        if figures and total not in (*written, round(ours.deduction, 6)) and (total or written):
            return _less(result, _shares(result, total))
        if self._save:
            self._store_deduction(ours, stored, written)
        return ours

    def _charged(self, result: Result) -> Result:
        points = {name: part.points for name, part in result.notebooks.items()}
        shares = self._plugin.penalties(result.student, points)
        if any(shares.values()) or not self.deadlines.is_on:
            return _less(result, shares)
        try:
            late = self.deadlines.late(result.student)
        except TimeUnknown:
            return replace(result, is_time_unknown=True)
        total = round(result.points * late.percent / 100, 2) if late else 0
        return _less(replace(result, late=late), _shares(result, total))

    def _store_deduction(
        self, result: Result, stored: dict[str, float | None], written: list[float]
    ) -> None:
        """Wherever this is cut off, the history has the figure that is in the gradebook."""
        name, student = self.assignment.name, result.student
        figure = [round(result.deduction, 6)] if result.deduction else []
        shares = {notebook: part.deduction for notebook, part in result.notebooks.items()}
        if written == figure and all(shares[n] == (stored.get(n) or 0) for n in shares):
            return
        histories = Histories(self.course, name)
        with histories.adding_to(student) as history:
            history.deductions += figure
        writes = Writes(self._gradebook, name)
        for notebook, share in shares.items():
            writes.set_deduction(student, notebook, share)
        writes.commit()
        with histories.adding_to(student) as history:
            history.deductions = figure

    def _hold(self, result: Result, marked: Marked, stale: bool) -> tuple[Hold | None, str]:
        """The first reason why the score is not final, and its details."""
        record, delivery = result.record, self.collection.deliveries.get(result.student)
        if delivery and delivery.problem:
            return Hold.NOT_COLLECTED, delivery.problem
        if stale:
            return Hold.STALE, ""
        if record and record.status is not Status.GRADED:
            reasons = " ".join(note.text for note in record.notes if note.needs_look)
            return Hold.FAILED, reasons or record.status
        if not record or not marked.marks or not record.verdicts.keys() <= marked.marks.keys():
            return Hold.NOT_GRADED, ""
        if has_foreign_scores(marked.marks, record.verdicts):
            return Hold.STALE, "Something else has changed its automatic scores."
        if result.reviews:
            return Hold.REVIEW, ", ".join(review.label for review in result.reviews)
        if waiting := [score.question.label for score in result.scores if score.value is None]:
            return Hold.UNMARKED, ", ".join(sorted(waiting))
        return Hold.NO_TIME if result.is_time_unknown else None, ""


def _score(question: Question, mark: Mark, state: MarkState | None, record: Record | None) -> Score:
    base = mark.auto_score if mark.manual_score is None else mark.manual_score
    # The flag is also up for a comment that waits, which leaves the score as it is.
    waits = state.mark_waits if state and state.waits else mark.needs_marking
    value = None if base is None or waits else base + (mark.extra_credit or 0.0)
    verdict = record.verdicts.get(question.notebook, {}).get(question.name) if record else None
    review = state.mark_waits if state else ""
    example = record.examples.get(question.notebook, {}).get(question.name) if record else None
    is_by_hand = mark.manual_score is not None
    return Score(question, value, mark.auto_score, is_by_hand, verdict, review, example)


def _with_marking(score: Score, state: MarkState, history: History) -> Score:
    second, twice = history.second_mark(state.notebook, state.cell), None
    if second and (other := second.state.given.score) is not None:
        twice = MarkedTwice(second.first_by, second.first_score, second.state.by, other)
    ticks = None if score.value is None else state.ticks
    marker = history.marker(state.notebook, state.cell)
    return replace(score, ticks=ticks, marker=marker, twice=twice)


def _looks(
    record: Record | None, notebooks: dict[str, NotebookScore], history: History
) -> tuple[str, ...]:
    """The grader's notes that no one has dealt with. Marking a test that waits deals with its."""
    read = {look.note for look in history.looks if look.work == history.work}
    scores = (score for part in notebooks.values() for score in part.scores.values())
    marked = tuple(waits_for_you(s.question.name) for s in scores if s.is_by_hand)
    notes = (note.text for note in record.notes if note.needs_look) if record else ()
    return tuple(text for text in notes if text not in read and not text.startswith(marked))


def _shares(result: Result, total: float) -> dict[str, float]:
    """Each notebook's part of a deduction, which never takes the score below zero."""
    weights = {name: max(part.points, 0) for name, part in result.notebooks.items()}
    left, weight_left, shares = max(min(total, result.points), 0), sum(weights.values()), {}
    for name, weight in weights.items():
        is_last = weight >= weight_left - 1e-9
        shares[name] = left if is_last else round(left * weight / weight_left, 2)
        left, weight_left = round(left - shares[name], 9), weight_left - weight
    return shares


def _less(result: Result, deductions: dict[str, float]) -> Result:
    parts = result.notebooks.items()
    notebooks = {name: replace(part, deduction=deductions.get(name, 0.0)) for name, part in parts}
    return replace(result, notebooks=notebooks)
