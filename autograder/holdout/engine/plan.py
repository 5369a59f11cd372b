"""How to mark one notebook, as found by rehearsing its solution."""

from dataclasses import dataclass, field

from holdout.engine.probes.subjects import Subject
from holdout.engine.scoring import LastValue
from holdout.engine.steps import CellPlan, Opening
from holdout.model import Cell


@dataclass(frozen=True)
class SolutionResult:
    """What the solution did in one test."""

    last_value: LastValue = LastValue.POINTS
    nans: dict[str, int] = field(default_factory=dict)
    lacks: frozenset[str] = frozenset()
    passes_beside_student: bool = True
    changes_a_helper: bool = False
    needs_staff_files: bool = False
    """Then no second opinion can speak for an answer that has failed."""
    doubts: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Plan:
    cell_plans: dict[str, CellPlan]
    solution_results: dict[str, SolutionResult] = field(default_factory=dict)
    unguarded_tests: dict[str, str] = field(default_factory=dict)
    """Why each of these runs in the student's process."""
    unproven: dict[str, str] = field(default_factory=dict)
    """Tests that the solution does not pass, each with its error."""
    course_names: frozenset[str] = frozenset()
    """The names that given cells and the solution bind."""
    guarded_files: tuple[str, ...] = ()
    """The instructor's files, less any that the solution itself changes."""
    written: frozenset[str] = frozenset()
    """The names of the files and modules that the solution writes, which a student must too."""
    imports: tuple[str, ...] = ()
    """Modules that the solution's libraries import only when they are called."""
    handing_over: frozenset[str] = frozenset()
    """The cells in which the checker did more than read the solution's variables."""
    examines_plots: bool = False
    opening: Opening = field(default_factory=Opening)
    subjects: tuple[Subject, ...] = ()
    """The functions for which a failing example can be looked for."""

    def for_cell(self, cell: Cell) -> CellPlan:
        return CellPlan() if cell.is_students else self.cell_plans[cell.name]
