"""What the marking page is shown of a question, an answer and a notebook."""

from msgspec.structs import replace

from holdout.course.history import History, Seen
from holdout.course.marking import Standing
from holdout.course.review import DISPUTED
from holdout.course.versions import Versions, revisions
from holdout.mark.acts import decision_of, note_id, version_of
from holdout.mark.anonymity import without_name
from holdout.mark.desk import Desk, Work
from holdout.mark.protocol import AnswerView, Notebook, Opinion, QuestionView, RubricView
from holdout.mark.questions import Markable, own_cells
from holdout.model import RanCell, Role
from holdout.pages import differences, marking_page, markup
from holdout.text import waits_for_you


def question_view(desk: Desk, question: Markable) -> QuestionView:
    prompt, model = (
        marking_page.cells(list(map(RanCell, cells)), desk.assignment.files)
        for cells in (question.prompt, question.model)
    )
    rest = question.scheme.beside(desk.rubric(question))
    notes = marking_page.prose(rest, desk.assignment.files, question.cell)
    takes_comment = question.cell.role is not Role.TEST
    return QuestionView(str(question.title), prompt, model, notes, takes_comment)


def rubric_view(desk: Desk, question: Markable) -> RubricView:
    rubric = desk.rubric(question)
    texts = {text for item in rubric.items for text in (item.text, item.note) if text}
    return RubricView(rubric.items, rubric.from_full, {t: str(markup.line(t)) for t in texts})


class Viewer:
    """Of one student's work."""

    def __init__(self, desk: Desk, student: str, names: bool) -> None:
        self._desk, self._student, self._names = desk, student, names
        self._marking = desk.marking()
        # In this order, a regrade in between can only make a mark wait, and never count unseen.
        self._marked = self._marking.read([student])[student]
        self.work: Work = desk.work(student)
        self._authors = desk.results.signatories(student)

    def answer(self, question: Markable) -> AnswerView | None:
        """None if there is nothing to mark."""
        if not (standing := self._standing(question)):
            return None
        last, history = standing.last, self._marked.history
        view = replace(
            self._bare(question, standing),
            version=version_of(history, *question.place),
            decision=decision_of(last),
            by=history.marker(*question.place),
            extra_credit=last.given.extra_credit,
        )
        if last.waits:
            second = history.second_mark(*question.place) if last.waits == DISPUTED else None
            view.waits, view.is_kept = f"It {last.waits}.", True
            view.second = Opinion(second.state.by, decision_of(second.state)) if second else None
            view.changes = self._changes(question, last.seen, history)
        elif question.cell.role is Role.TEST and standing.mark.needs_marking:
            view.waits = self._doubt(question) or "It has no score."
        return view

    def blind(self, question: Markable, marker: str) -> AnswerView | None:
        """For a second marker, who sees only their own mark."""
        if not (standing := self._standing(question)):
            return None
        second = self._marked.history.second_mark(*question.place)
        view = replace(self._bare(question, standing), is_twice=True)
        is_own = second and second.state.by == marker
        return replace(view, decision=decision_of(second.state)) if second and is_own else view

    def note(self, id: str) -> AnswerView | None:
        """One of the grader's, with all of the work."""
        (result,) = self._desk.results.of([self._student])
        notes = result.record.notes if result.record else ()
        if not (text := next((note.text for note in notes if note_id(note.text) == id), None)):
            return None
        masters = self._desk.assignment.masters
        own = [ran for master in masters for ran in own_cells(master, self.work.cells(master.name))]
        seen = Seen("", None, None, self._marked.history.work)
        view = AnswerView(self._desk.place(self._student, id), self._name(), self._html(own), seen)
        hold = "" if result.is_graded else f"It has no score: {result.hold}."
        said = self._hidden(f"{text} {hold}".strip(), is_html=False)
        view.waits, view.verdict = (said, "") if text in result.looks else ("", said)
        return view

    def notebook(self, question: Markable | None) -> Notebook:
        """With no question, all of the student's notebooks."""
        if not question:
            return Notebook(self._html([r for part in self.work.ran for r in part.cells]), 0)
        cells = self.work.cells(question.master.name)
        return Notebook(self._html(list(cells)), question.position_in(cells))

    def _standing(self, question: Markable) -> Standing | None:
        if not self.work.has(question):
            return None
        answer = self.work.answers.digest(*question.place)
        return self._marking.standing(self._marked, *question.place, answer)

    def _bare(self, question: Markable, standing: Standing) -> AnswerView:
        notebook, cell = question.place
        verdict = next(part.verdicts.get(cell) for part in self.work.ran if part.name == notebook)
        said = [verdict.mistake, verdict.hint or verdict.reason] if verdict else []
        said = said if standing.mark.auto_score is not None else []
        if question.cell.role is Role.TASK and not question.section_in(self.work.cells(notebook)):
            said = ["They wrote nothing under this task's heading, so here is all of their work."]
        return AnswerView(
            self._desk.place(self._student, question.id),
            self._name(),
            self._html(self.work.answer(question)),
            standing.present,
            verdict=": ".join(filter(None, said)),
            figure=self._html(question.figure_in(self.work.cells(notebook))),
        )

    def _doubt(self, question: Markable) -> str:
        opening = waits_for_you(question.cell.name)
        parts = (part for part in self.work.ran if part.name == question.master.name)
        notes = (note.text for part in parts for note in part.notes)
        return next((n.removeprefix(opening).strip() for n in notes if n.startswith(opening)), "")

    def _changes(self, question: Markable, seen: Seen, history: History) -> str:
        """To the answer since it was marked, and to its test."""
        parts = []
        earlier = self._desk.work(self._student, seen.work) if seen.work != history.work else None
        if earlier and earlier.has(question):
            texts = (work.answers.text(*question.place) for work in (earlier, self.work))
            before, after = (self._hidden(text, is_html=False) for text in texts)
            parts.append(differences.between(before, after, "What changed in the answer"))
        if question.cell.role is Role.TEST:
            versions = Versions(self._desk.course, self._desk.name).all()
            met = (versions[g.tests] for g in history.gradings if g.tests in versions)
            if len(codes := revisions(met, *question.place)[-2:]) == 2:
                parts.append(differences.between(codes[0], codes[1], "What changed in the test"))
        return "".join(parts)

    def _name(self) -> str:
        if not self._names:
            return ""
        name = self._authors[self._student].name
        return f"{name} ({self._student})" if name not in ("", self._student) else self._student

    def _html(self, cells: list[RanCell]) -> list[str]:
        files = self.work.answers.linked_files([ran.cell for ran in cells])
        return [self._hidden(html) for html in marking_page.cells(cells, files)]

    def _hidden(self, text: str, is_html: bool = True) -> str:
        return text if self._names else without_name(text, self._authors, is_html)
