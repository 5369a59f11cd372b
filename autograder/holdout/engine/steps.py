"""What is sent to the processes that run cells, and what they report."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from holdout.engine import own_lines
from holdout.engine.doubts import lacks_from
from holdout.engine.outputs import well_formed
from holdout.model import Limits, Output


class Stop(StrEnum):
    """Why a cell was cut short. Each finishes the sentence "This cell ..."."""

    TIME = "ran past the time limit"
    MEMORY = "ran out of memory"
    DISK = "wrote too much to disk"
    CRASH = "ended or crashed the Python process"


class Place(StrEnum):
    """Where a cell runs."""

    CHECKER = "checker"
    STUDENT = "student's process"


@dataclass(frozen=True)
class Workplace:
    """The first message to a new process."""

    folder: Path
    originals: Path
    """The instructor's files, which no cell can change."""
    limits: Limits
    seed: int
    user: int = 0
    """Its own user id, if that is how it is confined."""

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
    is_test: bool = False
    counts_nans: bool = False
    ran_for_student: bool = False
    """Then any error that it meets here is the surroundings' doing, and does not end it."""


@dataclass(frozen=True)
class CellPlan:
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
    """What a test, or the checker's part of a locked cell, reads: itself or in given functions."""
    theirs: frozenset[str] = frozenset()
    """Given data of which the student's copy counts here."""
    lent: frozenset[str] = frozenset()
    """Names that the student has taken over. In their process, the test gets the checker's."""
    needs_one_process: bool = False
    """It runs in the student's process, and builds on tests that run in the checker."""
    helpers: frozenset[str] = frozenset()
    """The course's own modules, if the test uses any."""
    modules: frozenset[str] = frozenset()
    """In a rehearsal: all that the course's code imports."""
    doubts: frozenset[str] = frozenset()
    """Each `Doubt` about the test that is known before it runs."""
    subjects: frozenset[str] = frozenset()
    """What it reads of the answer that it is about. Nothing may stand in for these."""
    mocked: frozenset[str] = frozenset()
    """Functions that the test replaces even in the solution, so not as stand-ins."""
    keeps_stand_ins: bool = True
    leaves_values: bool = False
    """A later test uses variables that this one or an earlier one has left."""
    edits_copies: bool = False
    sets_numpy_errors: bool = False
    nans_as: frozendict[str, float] = frozendict()
    """What the test is to see in place of NaNs from the student, by where they are."""
    rehearsing: bool = False


@dataclass(frozen=True)
class Step:
    """One cell of a run, as the coordinator sends it."""

    run: CellRun
    cell_plan: CellPlan = field(default_factory=CellPlan)
    code: bytes = b""
    """A test for the checker, already compiled."""
    task: Callable[[], Report] | None = None
    """What a student's process with no checker is to do in place of a cell."""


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
    told: list[Output] = field(default_factory=list)
    """What a test in the checker has for the student's page."""
    error: str = ""
    """The name of the exception that ended the cell."""
    message: str = ""
    from_student: bool = True
    credit: float | None = None
    """The cell's last value, if it is a number. True is infinite."""
    credit_is_plain: bool = False
    """nbgrader would take that value for points too."""
    hint: dict[str, Any] = field(default_factory=dict)
    stop: Stop | None = None
    stop_at: int = 0
    """For a test in the checker, this is above zero if the boundary was hard at work."""
    seconds: float = 0.0
    used_an_operator: bool = False
    doubts: list[str] = field(default_factory=list)
    """Each is a `Doubt`."""
    equals_anything: bool = False
    """The answer claims to equal whatever it is compared with, so its failure is no doubt."""
    lacks: dict[str, str] = field(default_factory=dict)
    """Each `Lack` that the cell met or rests on, and what was wanted."""
    nans: dict[str, int] = field(default_factory=dict)
    """How many the student's code gave the test, by where they were."""
    fetched: list[str] = field(default_factory=list)
    """The student's variables that the test asked for."""
    replaced: list[str] = field(default_factory=list)
    """The student's functions that the test has left others in place of."""
    met_a_stand_in: bool = False
    unlike: list[str] = field(default_factory=list)
    """Given data whose two copies differ. It is looked for in rehearsals and after a doubt."""
    waits: str = ""
    """Why a person must decide this test."""
    requests: int = 0
    handed_over: bool = False
    """The checker did more to the student's process than read its variables."""
    held_a_plot: bool = False
    line: int = 0
    """Where in its own text a test failed."""
    raised_at: list[str] = field(default_factory=list)
    """The lines that the student's process claims for the error. See `own_lines`."""
    acts_on: str = ""
    """In a rehearsal: what the test does to its own process, meaning the student's."""
    sets_numpy_errors: bool = False
    changes_a_helper: bool = False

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
            raised_at=own_lines.received(told["raised_at"]),
            credit=None if told["credit"] is None else max(0.0, float(told["credit"])),
            credit_is_plain=bool(told["credit_is_plain"]),
            lacks=lacks_from(told["lacks"]),
            nans={str(place): int(count) for place, count in told["nans"].items()},
        )


type Steps = dict[int, Step]
type Reports = dict[int, Report]
"""Both are keyed by the cell's position in its notebook."""
