"""Rehearsing the instructor's solution, to find the best guarded place where each test works."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import PurePath

from holdout import syntax
from holdout.engine import scoring
from holdout.engine.cell_planning import beside_student, is_helper, plan_cells
from holdout.engine.compiling import compiled
from holdout.engine.doubts import Doubt, Lack
from holdout.engine.engine import Engine
from holdout.engine.notebook_runner import NotebookRunner, runnable_cells
from holdout.engine.opening import opening_cells
from holdout.engine.plan import Plan, SolutionResult
from holdout.engine.probes.subjects import Surveyed
from holdout.engine.scoring import LastValue
from holdout.engine.steps import CellPlan, CellRun, Opening, Report, Reports, Step
from holdout.errors import HoldoutError
from holdout.model import IN_PROCESS_TAG, STAFF_FOLDER, Assignment, Cell, MasterNotebook, Role
lazy from holdout.engine.examples.preparing import subjects_of
lazy from holdout.engine.probes.probing import Probing

MAX_REQUESTS = 100_000
"""A test that crosses the boundary more often could time out for that reason alone."""
_LIST_IMPORTS = Cell(
    "code", "__import__('sys').stdout.write(' '.join(get_ipython().imported_here()));"
)
_BLOCKING_ERRORS = {"ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError"}
_BLOCKING_ERRORS |= {"ConnectionError", "URLError", "gaierror"}


def rehearse(
    engine: Engine, assignment: Assignment, surveyed: Surveyed | None = None
) -> dict[str, Plan]:
    """A plan for each notebook, by name. Raises HoldoutError if the grader fails the solution.

    For examples, pass what is already `surveyed`, even if that is nothing.
    """
    preload(engine, assignment)
    runner = NotebookRunner(engine, assignment, assignment.editable_files, keep_files=True)
    plans = {}
    for master in assignment.masters:
        plans[master.name], runner = _Rehearsal(runner, master).plan(
            surveyed if assignment.examples else None
        )
    return plans


def preload(engine: Engine, assignment: Assignment) -> None:
    """Have the engine import the course's libraries before it forks."""
    engine.preload(instructors_code(assignment), [*assignment.files, *assignment.editable_files])


def instructors_code(assignment: Assignment) -> list[str]:
    cells = [cell for master in assignment.masters for cell in solved(master) if cell.is_code]
    return [cell.whole_source for cell in cells] + assignment.modules


def solved(master: MasterNotebook) -> list[Cell]:
    """The notebook's cells, with the solution in each answer."""
    return [replace(c, source=master.solutions.get(c.name, c.source)) for c in master.cells]


class _Rehearsal:
    def __init__(self, runner: NotebookRunner, master: MasterNotebook) -> None:
        self._start, self._master = runner, master
        self._cells = [*solved(master), _LIST_IMPORTS]
        self._cell_plans = plan_cells(master)
        runnable = runnable_cells(self._cells).items()
        self._given = {i: cell for i, cell in runnable if cell.name in self._cell_plans}
        self._tests = {i: cell for i, cell in self._given.items() if cell.role is Role.TEST}
        self._moved: dict[int, str] = {}  # why each of these runs in the student's process
        for index, test in self._tests.items():
            above = (cell.source for cell in self._cells[:index] if cell.is_students)
            used = {*syntax.names(source).read_in_calls for source in above}
            cell_plan = self._cell_plans[test.name]
            if test.has_tag(IN_PROCESS_TAG):
                self._moved[index] = f"it is tagged {IN_PROCESS_TAG}"
            elif not compiled(test.whole_source):
                self._moved[index] = "only IPython can run it"
            elif names := used & cell_plan.takes - cell_plan.replaceable - cell_plan.shared:
                self._moved[index] = f"it sets {min(names)}, which the solution's functions use"

    def plan(self, surveyed: Surveyed | None) -> tuple[Plan, NotebookRunner]:
        """The runner has the files that the solution leaves for the next notebook."""
        with ThreadPoolExecutor(1) as pool:
            in_one_process = pool.submit(self._run, dict.fromkeys(self._tests, ""))
            reports, runner = self._run(self._moved)
            self._expected = expected = in_one_process.result()[0]
        unproven = [i for i in self._tests if _fails(reports[i]) and _fails(expected[i])]
        self._refuse_if_staff_files_fail(unproven, reports)
        self._refuse_if_blocked(unproven)
        while self._learn(reports) or self._move_what_fails(reports):
            reports, runner = self._run(self._moved)
        self._refuse_if_staff_files_fail([i for i in self._tests if _fails(reports[i])], reports)
        plan = self._plan(reports, runner)
        if surveyed is not None:
            plan = replace(plan, imports=(*plan.imports, Probing.__module__))
            if (subjects := surveyed.get(self._master.name)) is None:
                subjects = subjects_of(self._start, self._master, self._cells[:-1], plan, reports)
            plan = replace(plan, subjects=subjects)
        return plan, runner

    def _run(self, moved: dict[int, str]) -> tuple[Reports, NotebookRunner]:
        """Run the solution, with the `moved` tests in the student's process."""
        trying = {
            "rehearsing": True,
            "operators": True,
            "sets_numpy_errors": True,
            "subjects": frozenset(),
        }
        cell_plans = self._placed(moved)
        cell_plans = {name: replace(p, **trying) for name, p in cell_plans.items()}  # type: ignore[arg-type]
        runner = self._start.copy()
        return runner.mark(
            self._cells,
            Plan(
                cell_plans, unguarded_tests={self._tests[i].name: why for i, why in moved.items()}
            ),
        ), runner

    def _placed(self, moved: dict[int, str]) -> dict[str, CellPlan]:
        """The cells' plans, with the `moved` tests in the student's process."""
        tests = map(self._tests.__getitem__, moved)
        return self._cell_plans | {
            t.name: beside_student(t, self._cell_plans[t.name]) for t in tests
        }

    def _learn(self, reports: Reports) -> bool:
        """Act on what the cells were seen to do. True if that calls for another run."""
        is_new = False
        for index, cell in self._given.items():
            report = reports[index]
            is_new |= self._use_students_copy(cell, set(report.unlike)) and index in self._tests
            if report.acts_on or report.requests > MAX_REQUESTS:
                why = report.acts_on or f"makes more than {MAX_REQUESTS:,} calls"
                self._moved[index], is_new = f"it {why}", True
        return is_new

    def _use_students_copy(self, cell: Cell, names: set[str] | frozenset[str]) -> bool:
        """True if any of these names is newly left to the student's process."""
        cell_plan = self._cell_plans[cell.name]
        self._cell_plans[cell.name] = replace(cell_plan, theirs=cell_plan.theirs | names)
        return not names <= cell_plan.theirs

    def _move_what_fails(self, reports: Reports) -> bool:
        """Give each such test a little less guard. False if there is nothing more to do."""
        guarded = self._tests.keys() - self._moved.keys()
        failing = [index for index in guarded if not self._works(index, reports[index])]
        for index in failing:
            test, summary = self._tests[index], _summary(reports[index])
            if _fails(self._expected[index]):
                self._moved[index] = "the solution fails it in either place"
            elif not self._use_students_copy(test, self._cell_plans[test.name].reads):
                self._moved[index] = f"the solution fails it in the checker ({summary})"
        return bool(failing)

    def _needs_one_process(self, index: int, reports: Reports) -> bool:
        """Whether a test in the student's process would miss something done in the checker."""
        cell_plan = self._cell_plans[self._tests[index].name]
        earlier = {i: test for i, test in self._tests.items() if i < index and i not in self._moved}
        left = {*self._cell_plans[test.name].takes for test in earlier.values()}
        left |= {*syntax.updated(test.whole_source) for test in earlier.values()}
        imported = {**syntax.imported_names(cell.whole_source) for cell in self._cells}
        left -= {name for name, path in imported.items() if not is_helper(path)}
        left -= cell_plan.takes | cell_plan.replaceable
        shares_a_helper = cell_plan.helpers and any(reports[i].changes_a_helper for i in earlier)
        fails_apart = not _fails(self._expected[index]) and not self._works(index, reports[index])
        return bool(earlier and (left & cell_plan.reads or shares_a_helper or fails_apart))

    def _works(self, index: int, report: Report) -> bool:
        """Whether the solution passed the test with the score that it gets in one process."""
        test, expected = self._tests[index], self._expected[index]
        if _fails(report) or _fails(expected):
            return not _fails(report) and scoring.passed(test, report)
        meaning = scoring.meaning_of(test, report)
        scores = (scoring.score(test, run) for run in (report, expected))
        is_alike = meaning is LastValue.NOTHING or math.isclose(*scores)
        return meaning is scoring.meaning_of(test, expected) and is_alike

    def _refuse_if_staff_files_fail(self, failing: list[int], reports: Reports) -> None:
        """Such a test has no other place to run, so it would fail everyone."""
        for index in failing if self._start.assignment.staff_files else ():
            if why := self._moved.get(index):
                cause = f"It runs in the student's process, which has no staff files, since {why}"
            else:
                cause = _summary(reports[index])
            raise HoldoutError(
                f"The solution to {self._master.name} fails {self._tests[index].name}. {cause}. "
                f"Mend the test, or the files in {STAFF_FOLDER}/{self._start.assignment.name}."
            )

    def _refuse_if_blocked(self, unproven: list[int]) -> None:
        """If the grader's surroundings are what fails the solution, they would fail everyone."""
        for index in unproven:
            report = self._expected[index]
            lacks = {lack: name for lack, name in report.lacks.items() if lack != Lack.KEYBOARD}
            if report.stop or lacks or report.error in _BLOCKING_ERRORS:
                causes = [f"it depends on {lack} {name}".strip() for lack, name in lacks.items()]
                raise HoldoutError(
                    f"The solution to {self._master.name} fails {self._tests[index].name} in the "
                    f"grader ({'; '.join([_summary(self._first_trouble(index)), *causes])}). "
                    "Mend it, install what it imports, or raise the limit. It has no network, and "
                    "reads only the assignment's folder and c.Holdout.readable."
                )

    def _first_trouble(self, test: int) -> Report:
        """The report of the cell in which the test's lack first arose."""
        lacks = self._expected[test].lacks.keys()
        reports = (report for index, report in self._expected.items() if index <= test)
        is_stopped = bool(lacks & {Lack.STOPPED, Lack.MEMORY})
        causes = (r for r in reports if r.lacks.keys() & lacks or (is_stopped and r.stop))
        return next(causes, self._expected[test])

    def _plan(self, reports: Reports, runner: NotebookRunner) -> Plan:
        cell_plans = self._placed(self._moved)
        joined = [index for index in self._moved if self._needs_one_process(index, reports)]
        reports = reports | {index: self._expected[index] for index in joined}
        for index, test in self._tests.items():
            seen = _as_seen(cell_plans[test.name], reports[index])
            cell_plans[test.name] = replace(seen, needs_one_process=index in joined)
        faults = {test.name: _fault(test, reports[index]) for index, test in self._tests.items()}
        listed = reports[len(self._cells) - 1].outputs
        sources = [
            cell.source for cell in self._cells if cell.is_code and cell.role is not Role.TEST
        ]
        plan = Plan(
            cell_plans,
            solution_results={
                t.name: self._solution_result(i, reports[i]) for i, t in self._tests.items()
            },
            unguarded_tests={self._tests[i].name: why for i, why in sorted(self._moved.items())},
            unproven={name: fault for name, fault in faults.items() if fault},
            course_names=frozenset().union(*(syntax.names(source).binds for source in sources)),
            guarded_files=tuple(n for n in runner.assignment.files if n not in runner.marked_files),
            written=frozenset(PurePath(n).name.removesuffix(".py") for n in runner.marked_files),
            imports=tuple("".join(output.get("text", "") for output in listed).split()),
            handing_over=frozenset(self._cells[i].name for i in reports if reports[i].handed_over),
            examines_plots=any(report.held_a_plot for report in reports.values()),
        )
        return replace(plan, opening=self._opening(plan, reports))

    def _solution_result(self, index: int, report: Report) -> SolutionResult:
        return SolutionResult(
            scoring.meaning_of(self._tests[index], report),
            report.nans,
            frozenset(report.lacks),
            passes_beside_student=not _fails(self._expected[index]),
            changes_a_helper=report.changes_a_helper,
            needs_staff_files=self._may_need_staff_files(index),
            doubts=frozenset(report.doubts),
        )

    def _may_need_staff_files(self, index: int) -> bool:
        """A test that loops over them passes where there are none, so that proves nothing."""
        assignment = self._start.assignment
        so_far = [cell.whole_source for cell in self._cells[: index + 1] if cell.is_code]
        is_named = any(STAFF_FOLDER in text for text in (*so_far, *assignment.modules))
        return bool(assignment.staff_files) and (is_named or _fails(self._expected[index]))

    def _opening(self, plan: Plan, reports: Reports) -> Opening:
        assignment = self._start.assignment
        cells = runnable_cells(list(self._master.cells))
        steps = []
        for index, cell in zip(cells, opening_cells(assignment, cells.values()), strict=False):
            if reports[index].error or reports[index].stop:
                break
            steps.append(Step(CellRun(cell.source), plan.for_cell(cell)))
        return Opening(tuple(steps), assignment.limits.memory_mb // len(assignment.masters))


def _as_seen(cell_plan: CellPlan, solution: Report) -> CellPlan:
    """A test's plan, with what it was seen to do whoever answers."""
    return replace(
        cell_plan,
        operators=solution.used_an_operator,
        sets_numpy_errors=solution.sets_numpy_errors,
        edits_copies=Doubt.EDITS in solution.doubts,
        doubts=cell_plan.doubts | {Doubt.LOOKS, Doubt.EDITS}.intersection(solution.doubts),
        mocked=frozenset(() if _fails(solution) else solution.replaced),
        modules=frozenset(),
    )


def _fails(report: Report) -> bool:
    return bool(report.error or report.stop)


def _fault(test: Cell, solution: Report) -> str:
    """Why the solution does not get full marks on a test. Empty if it does."""
    if _fails(solution):
        return _summary(solution)
    if not scoring.passed(
        test, scoring.read_last_value(test, solution, scoring.meaning_of(test, solution))
    ):
        return f"it ends in the number {solution.credit:g}, which nbgrader takes for its points"
    return ""


def _summary(report: Report) -> str:
    if report.stop:
        return f"a cell {report.stop}"
    summary = " ".join(f"{report.error}: {report.message}".split()).removesuffix(":")
    return summary[:200] or "another score"
