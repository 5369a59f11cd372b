"""The unmarked answers that a marker may confirm along with the one in hand."""

from collections.abc import Container

from holdout.mark.acts import decision_of, version_of
from holdout.mark.anonymity import without_name
from holdout.mark.desk import Desk
from holdout.mark.likeness import Likeness, Sample, sample_of
from holdout.mark.protocol import Member, Variant
from holdout.mark.questions import Markable
from holdout.model import HandMark
from holdout.pages import differences


class Alike:
    """For one question."""

    def __init__(self, desk: Desk, likeness: Likeness, question: Markable) -> None:
        self._desk, self._likeness, self._question = desk, likeness, question
        self.kinds = likeness.of(question)

    def places(self, student: str) -> list[str]:
        """Marked or not."""
        own = self.kinds.samples.get(student)
        samples = [own, *self.kinds.near(own)] if own else []
        others = (other for sample in samples for other in self.kinds.students[sample.variant])
        return [self._place(other) for other in others if other != student]

    def variants(self, student: str, taken: Container[str]) -> list[Variant]:
        own = sample_of(self._desk.work(student), self._question)
        return [
            Variant(self.changes(student, own, sample), members)
            for sample in [own, *self.kinds.near(own)]
            if (members := self._members(sample, taken))
        ]

    def changes(self, student: str, own: Sample, other: Sample) -> str:
        """From a student's answer to one that is nearly the same, without their names."""
        if own.variant == other.variant:
            return ""
        before = self._text(student, own)
        after = self._text(self.kinds.students[other.variant][0], other)
        return differences.between(before, after) or "<p>Only spacing or a name differs.</p>"

    def _members(self, sample: Sample, taken: Container[str]) -> list[Member]:
        marking, cell, members = self._desk.marking(), self._question.place, []
        same = self.kinds.students.get(sample.variant, [])
        read = marking.read([student for student in same if self._place(student) not in taken])
        for student, marked in read.items():
            now = marking.standing(marked, *cell, sample.answer)
            # A waiting mark, and a comment, were given for one answer alone.
            if not now or not now.mark.needs_marking or now.last.given != HandMark():
                continue
            if self._likeness.is_current(self._desk, student):
                version, decision = version_of(marked.history, *cell), decision_of(now.last)
                members.append(Member(self._place(student), now.present, version, decision))
        return members

    def _place(self, student: str) -> str:
        return self._desk.place(student, self._question.id)

    def _text(self, student: str, sample: Sample) -> str:
        return without_name(sample.text, self._desk.results.signatories(student), is_html=False)
