"""What is sent to the processes that run cells, and what they report."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from holdout.engine.outputs import well_formed
from holdout.model import Limits, Output


class Stop(StrEnum):
    """Why a cell was cut short. Each finishes the sentence "This cell ..."."""

    TIME = "ran past the time limit"
    MEMORY = "ran out of memory"
    DISK = "wrote too much to disk"
    CRASH = "ended or crashed the Python process"


class Place(StrEnum):
    """Where a test cell runs, from the best guarded to the least."""

    CHECKER = "checker"
    CHECKER_WITH_STUDENT_DATA = "checker, with the student's copy of the given data"
    STUDENT = "student's process"


@dataclass(frozen=True)
class Workplace:
    """The first message to a new process."""

    folder: Path
    originals: Path
    """The instructor's files, which no cell can change."""
    limits: Limits
    seed: int

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def temp(self) -> Path:
        return self.folder / "temp"

    @property
    def progress(self) -> Path:
        """Its length is the number of statements that the current cell has begun."""
        return self.folder / "progress"


@dataclass(frozen=True)
class CellRun:
    """All that the student's process is told about a cell that it runs."""

    source: str
    draw: bool = True
    restore: tuple[str, ...] = ()
    """The instructor's files to put back first, if they were changed."""
    stop: Stop | None = None
    stop_at: int = 0
    """The statement that an earlier attempt did not survive."""


@dataclass(frozen=True)
class Briefing:
    """What the checker does at one of the instructor's cells."""

    is_test: bool = False
    place: Place = Place.STUDENT
    forget: frozenset[str] = frozenset()
    """Names that an answer has taken over since the instructor's last cell."""
    imports: tuple[str, ...] = ()
    """Import statements from cells that students may edit."""
    module_names: dict[str, str] = field(default_factory=dict)
    """Modules that the solution imports: the checker's own, if the student has the name too."""
    setup: tuple[str, ...] = ()
    """The cell's statements that the checker also runs, to have its own copy of what they bind."""
    replaceable: frozenset[str] = frozenset()
    """The student's functions and classes, for which a test may stand in its own."""
    shared: frozenset[str] = frozenset()
    """Names whose values the student's process may be given."""
    takes: frozenset[str] = frozenset()
    """The names that the cell binds."""
    operators: bool = False
    reads: frozenset[str] = frozenset()
    """The names that a test, or the checker's part of a locked cell, reads."""
    rehearsing: bool = False


@dataclass(frozen=True)
class Step:
    run: CellRun
    briefing: Briefing = field(default_factory=Briefing)
    code: bytes = b""
    """A test for the checker, already compiled."""


@dataclass(frozen=True)
class Opening:
    """A notebook's first steps, which come out the same for every student."""

    steps: tuple[Step, ...] = ()
    memory_mb: int = 0
    """The most that may be kept for them between runs, by each worker."""


@dataclass
class Report:
    """What came of one cell."""

    outputs: list[Output] = field(default_factory=list)
    error: str = ""
    """The name of the exception that ended the cell."""
    message: str = ""
    from_student: bool = True
    credit: float | None = None
    """The cell's last value, if it is a number."""
    hint: dict[str, Any] = field(default_factory=dict)
    stop: Stop | None = None
    stop_at: int = 0
    seconds: float = 0.0
    used_an_operator: bool = False
    doubtful: bool = False
    """The boundary refused something that might have been an honest answer."""
    requests: int = 0
    handed_over: bool = False
    """The checker did more to the student's process than read its variables."""
    held_a_plot: bool = False
    line: int = 0
    """Where in its own text a test failed."""
    data_differs: bool = False
    """In a rehearsal: the solution has changed given data that the test reads."""
    edits_a_copy: bool = False
    """In a rehearsal: the test changed a value that it shares with the student's code."""

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_checker(cls, text: bytes | bytearray) -> Report:
        report = cls(**json.loads(text))
        report.outputs = [well_formed(output) for output in report.outputs]
        return report

    @classmethod
    def from_students_process(cls, text: str | bytes | bytearray) -> Report:
        """Keeps only what that process has a say in. Malformed text raises."""
        told = json.loads(text)
        return cls(
            outputs=[well_formed(output) for output in told["outputs"]],
            error=str(told["error"]),
            message=str(told["message"]),
            credit=None if told["credit"] is None else max(0.0, float(told["credit"])),
        )
