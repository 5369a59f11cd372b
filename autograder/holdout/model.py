"""The plain data that passes between the parts of the grader."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

Files = dict[str, bytes]
"""File contents by relative path, written with forward slashes."""

Output = dict[str, Any]
"""One output of a code cell, in the notebook format."""


EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
"""What nbgrader's exchange adds to a submission, and looks for beside its feedback."""

SKIP_TAG = "skip-execution"
"""nbclient's tag for a cell that is not to be run."""

ILLUSTRATION_TAG = "illustration"
"""For a locked cell on which no score depends. It runs only for the feedback page."""

NO_EXAMPLE_TAG = "no-example"
"""For an answer or a test whose failure is not to be shown by an example."""

STAFF_FOLDER = "staff"
"""In a course, it has a folder for each assignment. In the checker, it has that folder's files."""

IN_PROCESS_TAG = "student-process"
"""For a test that is to run inside the student's process, as it would in nbgrader."""


def python_sources(files: Files) -> list[str]:
    return [data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")]


class Role(StrEnum):
    FREE = "free"  # unknown to nbgrader: the student may edit, add or delete it
    ANSWER = "answer"
    LOCKED = "locked"
    TEST = "test"
    TASK = "task"  # marked by hand, with no answer cell of its own


@dataclass(frozen=True)
class Cell:
    cell_type: str
    source: str
    """The text as students see it."""
    role: Role = Role.FREE
    name: str = ""
    """nbgrader's grade_id."""
    points: float | None = None
    secret_source: str = ""
    """The whole text, if hidden tests or a mark scheme were cut from `source`."""
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    ran_for_student: bool = False
    """It was handed in with the outputs of a run that ended without an error."""

    @property
    def whole_source(self) -> str:
        return self.secret_source or self.source

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def is_students(self) -> bool:
        return self.role in (Role.FREE, Role.ANSWER)

    @property
    def is_hidden_test(self) -> bool:
        return self.role is Role.TEST and bool(self.secret_source)

    @property
    def is_illustration(self) -> bool:
        return self.role is Role.LOCKED and self.has_tag(ILLUSTRATION_TAG)

    def has_tag(self, tag: str) -> bool:
        return tag in self.metadata.get("tags", ())


@dataclass(frozen=True)
class MasterNotebook:
    """The instructor's notebook. Its cells have the hidden tests and empty answers."""

    name: str
    cells: tuple[Cell, ...]
    solutions: dict[str, str]
    """The instructor's text for each answer cell."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Limits:
    cell_seconds: float | None = 30
    memory_mb: int = 2048
    disk_mb: int = 512
    processes: int = 32
    output_lines: int = 1000


@dataclass(frozen=True)
class Delimiters:
    """What begins and ends each kind of region that is cut from the handout."""

    solution: tuple[str, str] = ("BEGIN SOLUTION", "END SOLUTION")
    hidden_tests: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    mark_scheme: tuple[str, str] = ("BEGIN MARK SCHEME", "END MARK SCHEME")


@dataclass(frozen=True)
class Assignment:
    name: str
    masters: tuple[MasterNotebook, ...]
    files: Files = field(default_factory=dict)
    """The instructor's data and modules, which replace a student's copies."""
    editable_files: Files = field(default_factory=dict)
    """The instructor's versions of files that students edit and hand in."""
    staff_files: Files = field(default_factory=dict)
    """What only the checker may read, by the path at which tests find it."""
    limits: Limits = Limits()
    landmarks: dict[str, frozenset[str]] = field(default_factory=dict)
    """What each notebook of the course's other assignments is recognised by."""
    examples: bool = True
    assert_messages: bool = False
    """Whether a hidden assertion's message is shown even if it is not marked as a hint."""
    explained_calls: tuple[str, ...] = ()
    """Those by which the instructor's explanations recognise a wrong answer."""
    delimiters: Delimiters = Delimiters()

    @property
    def modules(self) -> list[str]:
        """The text of the instructor's Python files."""
        return python_sources(self.files)


@dataclass(frozen=True)
class Note:
    """Something that the instructor should know about a submission."""

    text: str
    needs_look: bool = False
    for_staff: bool = False
    """Kept from the student, as it may quote a hidden input or raise a suspicion."""


@dataclass(frozen=True)
class Verdict:
    """What one graded cell earned. Every field may be shown to the student."""

    points: float
    score: float | None
    """None if it waits for a person: a written answer, or a test whose result is in doubt."""
    reason: str = ""
    hint: str = ""
    mistake: str = ""
    reread: str = ""
    line: str = ""
    """The student's own, at which their code raised."""


@dataclass(frozen=True)
class Example:
    """A call on which an answer differs from the solution: "<call> <did>, and should <wanted>"."""

    call: str
    wanted: str
    """Empty for a call that only an explanation asked for, which may be a hidden input."""
    did: str
    line: str = ""
    """The student's own, at which it raised."""
    explanation: str = ""
    """The instructor's, in Markdown."""


Examples = dict[str, dict[str, Example]]
"""By notebook and test."""


@dataclass(frozen=True)
class Behaviour:
    """What one function of a student's did on the calls that every answer is tried on."""

    subject: str
    failed_tests: tuple[str, ...]
    differences: tuple[Example, ...]
    """The simplest come first."""
    code: str


@dataclass(frozen=True)
class AnswerGroup:
    """Answers that behave alike, and not like the solution."""

    notebook: str
    subject: str
    students: tuple[str, ...]
    example: Example
    code: str
    """The first student's."""
    signs: dict[str, str]
    """What they do on the calls that tell them from other groups."""
    has_full_marks: bool


@dataclass(frozen=True)
class Writing:
    """A student's code or prose for one question, or in one module."""

    label: str
    is_code: bool
    text: str
    hashes: bytes
    """Its fingerprints, less the handout's, at eight bytes each."""


@dataclass(frozen=True)
class OwnWork:
    """What a submission is compared with the others by."""

    files: str
    """A digest of their contents, whatever their names. Empty if nothing was attempted."""
    writings: tuple[Writing, ...]


Highlighted = tuple[tuple[str, bool], ...]
"""A text in pieces, each with whether the other student has it too."""


@dataclass(frozen=True)
class SideBySide:
    label: str
    is_code: bool
    sides: tuple[Highlighted, Highlighted]


@dataclass(frozen=True)
class AlikePair:
    """Two submissions that are unusually alike. For staff only."""

    students: tuple[str, str]
    is_identical: bool
    parts: tuple[SideBySide, ...]
    """The most alike come first."""


@dataclass(frozen=True)
class AlikeSet:
    """Students who are linked by such pairs."""

    students: tuple[str, ...]
    pairs: tuple[AlikePair, ...]
    """The strongest, and no more than it takes to link them."""


@dataclass(frozen=True)
class Comparison:
    """What came of comparing a class's submissions with each other."""

    compared: int = 0
    sets: tuple[AlikeSet, ...] = ()
    key: str = ""
    """A digest of what it came from."""


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "no notebook"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too large"
    WRONG_ASSIGNMENT = "wrong assignment"
    RUNAWAY = "runaway code"
    GRADER_FAULT = "grader fault"


class NotGradable(Exception):
    """A submission or notebook has no score, which is not the same as a score of zero."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(status, reason)
        self.status, self.reason = status, reason


@dataclass(frozen=True)
class RanCell:
    cell: Cell
    outputs: tuple[Output, ...] = ()
    """From a run that never met a hidden test, so a student may see them."""
    secret_outputs: tuple[Output, ...] = ()
    """What a test cell put out when it was graded. For staff only."""
    told: tuple[Output, ...] = ()
    """What a test gave to `show_student`."""

    def without_secrets(self) -> RanCell:
        placeholder = "(hidden)" if self.cell.secret_source else ""
        return RanCell(replace(self.cell, secret_source=placeholder), self.outputs, told=self.told)


@dataclass(frozen=True)
class NotebookResult:
    name: str
    status: Status
    cells: tuple[RanCell, ...] = ()
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    unanswered: frozenset[str] = frozenset()
    notes: tuple[Note, ...] = ()
    missing_libraries: frozenset[str] = frozenset()
    """What its cells import that is not installed. For staff only, like some of the notes."""
    file: str = ""
    """Which of the student's files it was."""
    confinement: str = ""
    """What its code ran with."""
    behaviours: tuple[Behaviour, ...] = ()


NotebookResults = tuple[NotebookResult, ...]
"""Those of one submission, in the assignment's order."""


@dataclass(frozen=True)
class HandMark:
    """What a person has given to one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str = ""

    @property
    def has_mark(self) -> bool:
        return self.score is not None or bool(self.extra_credit)

    def tidied(self) -> HandMark:
        """Without differences that a browser's form makes by itself."""
        comment = self.comment.replace("\r\n", "\n") if self.comment.strip() else ""
        return HandMark(self.score, self.extra_credit or None, comment)


@dataclass(frozen=True)
class Mark:
    """What the gradebook holds for one cell of one student's notebook."""

    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_marking: bool = False
    comment: str = ""
    points: float | None = None
    """None for an answer that can have only a comment."""

    @property
    def by_hand(self) -> HandMark:
        return HandMark(self.manual_score, self.extra_credit, self.comment).tidied()


@dataclass(frozen=True)
class NotebookMarks:
    cells: dict[str, Mark] = field(default_factory=dict)
    late_penalty: float | None = None


Marks = dict[str, NotebookMarks]
"""One student's marks on an assignment, by notebook."""


@dataclass(frozen=True)
class Record:
    """How the grading of one submission ended."""

    student: str
    status: Status
    notes: tuple[Note, ...] = ()
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)
    """By notebook and cell."""
    missing_libraries: frozenset[str] = frozenset()
    confinement: str = ""
    """Empty if no code ran, or if an earlier release graded it."""
    examples: Examples = field(default_factory=dict)
