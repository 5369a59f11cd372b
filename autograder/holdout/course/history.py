"""All that has happened to a student's work on an assignment."""

import contextlib
import getpass
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import msgspec

from holdout.course.course import Course
from holdout.course.permissions import lock_on, share
from holdout.course.stored import read_stored, write_stored
from holdout.model import HandMark, Record, Status, Verdict
from holdout.rubric import Ticks

MARKS_LOCK = ".marks.lock"
REPRICED = "its rubric was changed"
AGREED = "its second mark no longer differs"


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def login() -> str:
    """Who is running this."""
    try:
        return getpass.getuser()
    except OSError:  # a container's user may have no name
        return "unknown"


@dataclass(frozen=True)
class Attempt:
    """Work that `holdout collect` took."""

    download: str
    files: dict[str, str]
    """The SHA-256 of each notebook, by path."""
    is_flagged_late: bool
    time: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Grading:
    status: Status
    verdicts: dict[str, dict[str, Verdict]]
    tests: str = ""
    """The digest under which their version is kept."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each notebook that was graded, by its path in the submission."""
    handed_in: datetime | None = None
    work: str = ""
    """A digest of all of the student's files, if any could be graded."""
    time: datetime | None = field(default_factory=now, compare=False)

    @staticmethod
    def from_record(record: Record, alike: Grading | None) -> Grading:
        """One from before histories were kept. `alike` is known to have the same work and tests."""
        known = alike or Grading(record.status, {})
        return replace(known, status=record.status, verdicts=record.verdicts, time=None)


@dataclass(frozen=True)
class Seen:
    """What a marker had in front of them."""

    answer: str
    """A digest."""
    points: float | None
    auto_score: float | None
    work: str = ""
    """That of the grading that they saw, if it is known."""


@dataclass(frozen=True)
class MarkState:
    """How one cell's mark and comment stood after a change."""

    notebook: str
    cell: str
    given: HandMark
    seen: Seen
    mark_waits: str = ""
    """Why, if it waits for review."""
    comment_waits: str = ""
    by: str = ""
    """Empty for Holdout itself, and for a change that it only found in the gradebook."""
    why: str = ""
    time: datetime = field(default_factory=now)
    ticks: Ticks | None = None
    """None for a score that was given without a rubric item."""
    act: str = ""
    """The id under which the marking page sent it, so that nothing is done twice."""

    @property
    def waits(self) -> str:
        return self.mark_waits or self.comment_waits

    @property
    def is_an_act(self) -> bool:
        """Whether someone did this to this very cell."""
        return bool(self.why) and self.why not in (REPRICED, AGREED)


@dataclass(frozen=True)
class SecondMark:
    """Given without sight of the first. It never counts by itself."""

    state: MarkState
    first_by: str
    first_score: float
    """As it stood at the time, like the score in `state`."""


@dataclass(frozen=True)
class Look:
    """A person has read one of the grader's notes on this work."""

    note: str
    work: str
    by: str
    time: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Export:
    score: float
    written: float
    """After any scaling."""
    sheet: str
    column: str
    by: str = field(default_factory=login, compare=False)
    time: datetime | None = field(default_factory=now, compare=False)

    @staticmethod
    def from_ledger(score: float) -> Export:
        """One from before histories were kept, of which nothing else is known."""
        return Export(score, score, "", "", "", None)


@dataclass
class History:
    """Each list is oldest first."""

    attempts: list[Attempt] = field(default_factory=list)
    gradings: list[Grading] = field(default_factory=list)
    marks: list[MarkState] = field(default_factory=list)
    deductions: list[float] = field(default_factory=list)
    """The one that we put in the gradebook. There are two while it is being changed."""
    exports: list[Export] = field(default_factory=list)
    second_marks: list[SecondMark] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    format: int = 2

    @property
    def work(self) -> str:
        """Of the last grading that left markers something to see."""
        return next((grading.work for grading in reversed(self.gradings) if grading.work), "")

    def latest_marks(self) -> dict[tuple[str, str], MarkState]:
        return {(state.notebook, state.cell): state for state in self.marks}

    def acts_on(self, notebook: str, cell: str) -> list[MarkState]:
        return [s for s in self.marks if s.is_an_act and (s.notebook, s.cell) == (notebook, cell)]

    def marker(self, notebook: str, cell: str) -> str:
        """Who gave the mark that stands, if that is known. Keeping or commenting is not giving."""
        marker, before = "", MarkState(notebook, cell, HandMark(), Seen("", None, None))
        for state in self.marks:
            if (state.notebook, state.cell) == (notebook, cell):
                is_new = (state.given.score, state.ticks) != (before.given.score, before.ticks)
                marker, before = state.by if is_new and state.is_an_act else marker, state
        return "" if before.given.score is None else marker

    def second_mark(self, notebook: str, cell: str) -> SecondMark | None:
        own = (m for m in self.second_marks if (m.state.notebook, m.state.cell) == (notebook, cell))
        return next(reversed([*own]), None)


class Histories:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._folder = course, course.state(assignment) / "history"
        self.lock = lock_on(course, MARKS_LOCK)
        """Held only briefly, since marking goes on while a class is being graded."""

    def read(self, student: str) -> History:
        remedy = "Restore it. Or delete it, run `holdout grade --force`, and check their comments"
        return read_stored(self._folder / f"{student}.json", History, remedy) or History()

    def write(self, student: str, history: History) -> None:
        if not self._folder.is_dir():  # markers need it before the command that makes it has ended
            self._folder.mkdir(parents=True)
            share(self._course, self._folder)
        write_stored(self._folder / f"{student}.json", history)

    @contextlib.contextmanager
    def adding_to(self, student: str) -> Iterator[History]:
        with self.lock:
            history = self.read(student)
            before = msgspec.json.encode(history)
            yield history
            if msgspec.json.encode(history) != before:
                self.write(student, history)


def add_if_new[Entry](entries: list[Entry], entry: Entry) -> None:
    """Unless it only repeats the last one."""
    if entries[-1:] != [entry]:
        entries.append(entry)
