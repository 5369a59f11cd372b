"""The two runs of a notebook: one that decides its marks, and one that its student may see.

Outputs of the marked run that could give away a hidden test are replaced by those of a practice
run, which never meets one.
"""

import contextlib
from collections.abc import Container
from dataclasses import dataclass, field, replace

from holdout import syntax
from holdout.engine.briefing import ILLUSTRATION
from holdout.engine.compiling import compiled
from holdout.engine.engine import Engine
from holdout.engine.showing import has_something_to_show, safe_cells, secret_tests
from holdout.engine.steps import Briefing, CellRun, Opening, Place, Report, Step, Stop
from holdout.model import EXCHANGE_FILES, SKIP_TAG, Assignment, Cell, Files, NotGradable, Role

_PATIENCE_AFTER_A_HANG = 3.0


@dataclass(frozen=True)
class Plan:
    """How to mark one notebook, as found by rehearsing its solution."""

    briefings: dict[str, Briefing]
    guarded_files: tuple[str, ...] = ()
    """The instructor's files, less any that the solution itself changes."""
    unproven: dict[str, str] = field(default_factory=dict)
    """Tests that the solution does not pass, each with its error."""
    imports: tuple[str, ...] = ()
    """Modules that the solution's libraries import only when they are called."""
    handing_over: frozenset[str] = frozenset()
    """The cells in which the checker did more than read the solution's variables."""
    examines_plots: bool = False
    opening: Opening = field(default_factory=Opening)

    def briefing_at(self, cell: Cell) -> Briefing:
        return Briefing() if cell.is_students else self.briefings[cell.name]

    @property
    def unguarded_tests(self) -> list[str]:
        return [
            name for name, b in self.briefings.items() if b.place is Place.STUDENT and b.is_test
        ]


@dataclass
class Sitting:
    """One student's notebooks, run in order. Files that one writes are there for the next."""

    engine: Engine
    assignment: Assignment
    files: Files
    keep_files: bool = False
    seed: int = 0
    marked_files: Files = field(default_factory=dict)
    practice_files: Files = field(default_factory=dict)

    def mark(self, cells: list[Cell], plan: Plan, drawn: Container[int] = ()) -> dict[int, Report]:
        """The marked run. Reports are keyed by the cell's position."""
        self.engine.load(plan.imports, [*self.assignment.files, *self.assignment.editable_files])
        reads = frozenset().union(
            *(syntax.names(c.source).reads for c in cells if c.is_code and c.role is not Role.TEST)
        )
        runnable = runnable_cells(cells)
        steps, looked_at = {}, _looked_at(runnable, plan)
        for index, cell in runnable.items():
            if cell.has_tag(ILLUSTRATION) and cell.role is Role.LOCKED:
                continue
            briefing = plan.briefing_at(cell)
            code = b""
            if briefing.place is not Place.STUDENT:
                briefing = replace(briefing, shared=briefing.shared & reads)
                code = compiled(cell.whole_source)
            draw = index in drawn or index in looked_at
            steps[index] = Step(
                CellRun(cell.whole_source, draw, _guarded(cell, plan)), briefing, code
            )
        return self._run(steps, plan, self.marked_files, with_checker=True)

    def practise(
        self, cells: list[Cell], plan: Plan, marked: dict[int, Report], drawn: Container[int] = ()
    ) -> dict[int, Report]:
        """The notebook as its student would run it, without repeating a known hang."""
        steps = {}
        for index, cell in runnable_cells(cells).items():
            run = CellRun(cell.source, index in drawn, _guarded(cell, plan))
            known = marked.get(index, Report())
            if known.stop and not cell.is_hidden_test:
                run = replace(run, stop=known.stop, stop_at=known.stop_at)
            steps[index] = Step(run)
        limits = self.assignment.limits
        if limits.cell_seconds and any(report.stop is Stop.TIME for report in marked.values()):
            # What hung once hangs wherever it is called, and no mark depends on this run.
            enough = max(_PATIENCE_AFTER_A_HANG, 2 * max(r.seconds for r in marked.values()))
            limits = replace(limits, cell_seconds=min(limits.cell_seconds, enough))
        hasty = replace(self, assignment=replace(self.assignment, limits=limits))
        return hasty._run(steps, plan, self.practice_files, with_checker=False)

    def mark_and_show(
        self, cells: list[Cell], plan: Plan
    ) -> tuple[dict[int, Report], dict[int, Report]]:
        """The marked run's reports, and reports that are safe to show."""
        runnable = runnable_cells(cells)
        is_in_step = self.marked_files == self.practice_files
        drawn = safe_cells(runnable, plan.handing_over) if is_in_step else set()
        marked = self.mark(cells, plan, drawn)
        handing_over = {cells[i].name for i, report in marked.items() if report.handed_over}
        safe = drawn & safe_cells(runnable, handing_over)
        shown = {index: marked[index] for index in safe - secret_tests(runnable)}
        wanted = {
            index
            for index, cell in runnable.items()
            if index not in shown and has_something_to_show(cell, marked.get(index))
        }
        is_all_safe = is_in_step and safe == runnable.keys()
        end = len(cells) if self.marked_files and not is_all_safe else max(wanted, default=-1) + 1
        # The marks are decided, so they do not go if this run has to be given up.
        with contextlib.suppress(NotGradable):
            shown = (self.practise(cells[:end], plan, marked, wanted) if end else {}) | shown
        if is_all_safe:
            self.practice_files = dict(self.marked_files)
        return marked, shown

    def _run(
        self, steps: dict[int, Step], plan: Plan, carried: Files, with_checker: bool
    ) -> dict[int, Report]:
        # The opening could import, open or list any file of the student's.
        is_as_given = not (self.files.keys() - EXCHANGE_FILES or carried or self.seed)
        opens_alike = _begins_with(list(steps.values()), plan.opening, with_checker)
        run = self.engine.run(
            list(steps.values()),
            self.assignment,
            self.files | self.assignment.files | carried,
            with_checker=with_checker,
            keep_files=self.keep_files,
            seed=self.seed,
            opening=plan.opening if is_as_given and opens_alike else None,
        )
        carried.update(run.files_written)
        return dict(zip(steps, run.reports, strict=True))


def _looked_at(cells: dict[int, Cell], plan: Plan) -> set[int]:
    """Cells whose plots later code may examine. Mapped colours and the like need them drawn."""
    if plan.examines_plots or plan.unguarded_tests:
        return set(cells)
    found, read_later = set(), set[str]()
    for index, cell in reversed(cells.items()):
        names = syntax.names(cell.whole_source)
        if (names.binds - names.imports) & read_later:
            found.add(index)
        read_later |= names.reads
    return found


def _begins_with(steps: list[Step], opening: Opening, with_checker: bool) -> bool:
    return 0 < len(opening.steps) <= len(steps) and all(
        (step.run.source, step.run.stop) == (given.run.source, None)
        and (step.briefing == given.briefing or not with_checker)
        for step, given in zip(steps, opening.steps, strict=False)
    )


def runnable_cells(cells: list[Cell]) -> dict[int, Cell]:
    return {
        index: cell
        for index, cell in enumerate(cells)
        if cell.is_code and cell.whole_source.strip() and not cell.has_tag(SKIP_TAG)
    }


def _guarded(cell: Cell, plan: Plan) -> tuple[str, ...]:
    return () if cell.is_students else plan.guarded_files
