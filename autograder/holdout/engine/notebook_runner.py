"""The two runs of a notebook: one that decides its marks, and one that its student may see.

Outputs of the marked run that could give away a hidden test are replaced by those of a practice
run, which never meets one.
"""

import contextlib
from collections.abc import Container
from dataclasses import dataclass, field, replace

from holdout import syntax
from holdout.engine.collisions import doubts_from_names, shadowed
from holdout.engine.compiling import compiled
from holdout.engine.engine import Engine
from holdout.engine.opinions.settling import settle
from holdout.engine.opinions.trial import Trial
from holdout.engine.plan import Plan
from holdout.engine.safe_outputs import has_something_to_show, safe_cells, secret_tests
from holdout.engine.steps import CellRun, Opening, Place, Report, Reports, Step, Steps, Stop
from holdout.files import collides
from holdout.model import (
    EXCHANGE_FILES,
    SKIP_TAG,
    Assignment,
    Cell,
    Files,
    Limits,
    NotGradable,
    Role,
)

_PATIENCE_AFTER_A_HANG = 3.0


@dataclass
class NotebookRunner:
    """One student's notebooks, run in order. Files that one writes are there for the next."""

    engine: Engine
    assignment: Assignment
    files: Files
    keep_files: bool = False
    seed: int = 0
    marked_files: Files = field(default_factory=dict)
    practice_files: Files = field(default_factory=dict)

    def copy(self) -> NotebookRunner:
        """One whose runs leave no files in this one."""
        return replace(
            self, marked_files=dict(self.marked_files), practice_files=dict(self.practice_files)
        )

    def mark(self, cells: list[Cell], plan: Plan) -> Reports:
        """The marked run alone."""
        return self.run(_marked_steps(cells, plan), plan, self.assignment.limits, with_checker=True)

    def decide(
        self, cells: list[Cell], plan: Plan, drawn: Container[int] = ()
    ) -> tuple[Reports, Reports]:
        """The marked run's reports, and the final ones, after any more runs that it calls for."""
        before = replace(self.copy(), keep_files=False)
        steps = _marked_steps(cells, plan)
        drawing = {
            i: replace(s, run=replace(s.run, draw=True)) for i, s in steps.items() if i in drawn
        }
        marked = self.run(steps | drawing, plan, self.assignment.limits, with_checker=True)

        def run_again(steps: Steps, limits: Limits) -> Reports:
            return before.run(steps, plan, limits, with_checker=True)

        trial = Trial(cells, plan, self.assignment.limits, run_again)
        return marked, settle(trial, steps, marked)

    def practise(
        self, cells: list[Cell], plan: Plan, marked: Reports, drawn: Container[int] = ()
    ) -> Reports:
        """The notebook as its student would run it, without repeating a known hang."""
        steps = {}
        for index, cell in runnable_cells(cells).items():
            run = _cell_run(cell, cell.source, index in drawn, plan)
            known = marked.get(index, Report())
            if known.stop and not cell.is_hidden_test:
                stop_at = known.stop_at if plan.for_cell(cell).place is Place.STUDENT else 0
                run = replace(run, stop=known.stop, stop_at=stop_at)
            steps[index] = Step(run)
        limits = self.assignment.limits
        if limits.cell_seconds and any(report.stop is Stop.TIME for report in marked.values()):
            # What hung once hangs wherever it is called, and no mark depends on this run.
            enough = max(_PATIENCE_AFTER_A_HANG, 2 * max(r.seconds for r in marked.values()))
            limits = replace(limits, cell_seconds=min(limits.cell_seconds, enough))
        return self.run(steps, plan, limits, with_checker=False)

    def decide_and_show(self, cells: list[Cell], plan: Plan) -> tuple[Reports, Reports]:
        """The final reports, and reports that are safe to show."""
        runnable = runnable_cells(cells)
        is_in_step = self.marked_files == self.practice_files
        has_secrets = bool(self.assignment.staff_files)
        drawn = safe_cells(runnable, plan.handing_over, has_secrets) if is_in_step else set()
        marked, final = self.decide(cells, plan, drawn)
        handing_over = {cells[i].name for i, report in marked.items() if report.handed_over}
        safe = drawn & safe_cells(runnable, handing_over, has_secrets)
        # A test that another run has decided is shown as the student would see it.
        stand = {index for index in safe if final[index].outputs is marked[index].outputs}
        shown = {index: marked[index] for index in stand - secret_tests(runnable, has_secrets)}
        wanted = {
            index
            for index, cell in runnable.items()
            if index not in shown and has_something_to_show(cell, final.get(index))
        }
        is_all_safe = is_in_step and safe == runnable.keys()
        end = len(cells) if self.marked_files and not is_all_safe else max(wanted, default=-1) + 1
        # The marks are decided, so they do not go if this run has to be given up.
        with contextlib.suppress(NotGradable):
            shown = (self.practise(cells[:end], plan, final, wanted) if end else {}) | shown
        if is_all_safe:
            self.practice_files = dict(self.marked_files)
        return final, shown

    def run(self, steps: Steps, plan: Plan, limits: Limits, with_checker: bool) -> Reports:
        """With no checker, it has the files of earlier practice runs, and not of marked ones."""
        self.engine.load(plan.imports, [*self.assignment.files, *self.assignment.editable_files])
        carried = self.marked_files if with_checker else self.practice_files
        # The opening could import, open or list any file of the student's.
        is_as_given = not (self.files.keys() - EXCHANGE_FILES or carried)
        is_as_given &= limits.memory_mb == self.assignment.limits.memory_mb
        opens_alike = _begins_with(list(steps.values()), plan.opening, with_checker)
        run = self.engine.run(
            list(steps.values()),
            replace(self.assignment, limits=limits),
            self.files | self.assignment.files | carried,
            with_checker=with_checker,
            keep_files=self.keep_files,
            seed=self.seed,
            opening=plan.opening if is_as_given and opens_alike else None,
        )
        # The instructor's files are put back for the next notebook, as they are for the next test.
        written = run.files_written.items()
        carried.update({n: data for n, data in written if not collides(n, plan.guarded_files)})
        for report in run.reports:  # the grader does not lack what the student was to write
            report.lacks = {k: name for k, name in report.lacks.items() if name not in plan.written}
        return dict(zip(steps, run.reports, strict=True))


def _marked_steps(cells: list[Cell], plan: Plan) -> Steps:
    """The steps of the marked run: each cell's plan, fitted to this student's notebook."""
    runnable = {i: cell for i, cell in runnable_cells(cells).items() if not cell.is_illustration}
    reads = frozenset().union(
        *(syntax.names(c.source).reads for c in cells if c.is_code and c.role is not Role.TEST)
    )
    steps, looked_at, doubts = {}, _looked_at(runnable, plan), doubts_from_names(runnable, plan)
    taken = shadowed(runnable, plan)
    for index, cell in runnable.items():
        cell_plan, code = plan.for_cell(cell), b""
        if cell_plan.place is Place.CHECKER:
            known = cell_plan.doubts.union(doubts.get(index, ()))
            shared, lent = cell_plan.shared & reads, cell_plan.reads & taken
            cell_plan = replace(cell_plan, shared=shared, lent=lent, doubts=known)
            code = compiled(cell.whole_source)
        run = _cell_run(cell, cell.whole_source, index in looked_at, plan)
        steps[index] = Step(replace(run, counts_nans=run.is_test), cell_plan, code)
    return steps


def _cell_run(cell: Cell, source: str, draw: bool, plan: Plan) -> CellRun:
    restore = () if cell.is_students else plan.guarded_files
    is_test = cell.role is Role.TEST
    return CellRun(source, draw, restore, is_test=is_test, ran_for_student=cell.ran_for_student)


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
        and (step.cell_plan == given.cell_plan or not with_checker)
        for step, given in zip(steps, opening.steps, strict=False)
    )


def runnable_cells(cells: list[Cell]) -> dict[int, Cell]:
    """By position, the code cells that are neither empty nor tagged to be skipped."""
    return {
        index: cell
        for index, cell in enumerate(cells)
        if cell.is_code and cell.whole_source.strip() and not cell.has_tag(SKIP_TAG)
    }
