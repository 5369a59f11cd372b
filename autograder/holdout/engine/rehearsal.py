"""Rehearsing the instructor's solution, to find the best guarded place where each test works."""

import copy
from dataclasses import replace

from holdout.engine import scoring
from holdout.engine.briefing import brief, placed
from holdout.engine.engine import Engine
from holdout.engine.marking import Plan, Sitting, runnable_cells
from holdout.engine.opening import opening_cells
from holdout.engine.steps import CellRun, Opening, Place, Report, Step
from holdout.errors import HoldoutError
from holdout.model import Assignment, Cell, Handout, Role

MAX_REQUESTS = 100_000
"""A test that crosses the boundary more often could time out for that reason alone."""
_LIST_IMPORTS = Cell(
    "code", "__import__('sys').stdout.write(' '.join(get_ipython().imported_here()));"
)
# Any other error in the solution may come from the sandbox or its limits.
_ORDINARY_ERRORS = {"", "AssertionError", "AttributeError", "Failure", "Hint", "IndexError"}
_ORDINARY_ERRORS |= {"NameError", "NotImplementedError", "SyntaxError", "TypeError", "ValueError"}
_ORDINARY_ERRORS |= {"ZeroDivisionError", scoring.STDERR_FAILURE}


def rehearse(engine: Engine, assignment: Assignment) -> dict[str, Plan]:
    preload(engine, assignment)
    sitting = Sitting(engine, assignment, assignment.editable_files, keep_files=True)
    plans = {}
    for handout in assignment.handouts:
        rehearsal = _Rehearsal(sitting, handout)
        plans[handout.name] = rehearsal.plan()
        sitting = rehearsal.sitting
    return plans


def preload(engine: Engine, assignment: Assignment) -> None:
    engine.preload(instructors_code(assignment), [*assignment.files, *assignment.editable_files])


def instructors_code(assignment: Assignment) -> list[str]:
    cells = [cell for handout in assignment.handouts for cell in solved(handout) if cell.is_code]
    return [cell.whole_source for cell in cells] + assignment.modules


def solved(handout: Handout) -> list[Cell]:
    return [replace(c, source=handout.solutions.get(c.name, c.source)) for c in handout.cells]


class _Rehearsal:
    def __init__(self, sitting: Sitting, handout: Handout) -> None:
        self._start = self.sitting = sitting
        self._handout = handout
        self._cells = [*solved(handout), _LIST_IMPORTS]
        self._briefings = brief(handout)
        self._tests = {
            index: cell
            for index, cell in enumerate(self._cells)
            if cell.role is Role.TEST and cell.name in self._briefings
        }

    def plan(self) -> Plan:
        places = {i: self._briefings[test.name].place for i, test in self._tests.items()}
        reports = self._run(places)
        unproven = {}
        if failing := [i for i in places if not self._works(i, reports, None)]:
            unguarded = dict.fromkeys(places, Place.STUDENT)
            expected = self._run(unguarded)
            unproven = {i: expected[i] for i in places if expected.get(i, Report()).error}
            if unproven:
                self._refuse_if_blocked(expected)
            for place in (Place.CHECKER_WITH_STUDENT_DATA, Place.STUDENT, None):
                movable = [i for i in failing if places[i] is not Place.STUDENT]
                places = places | dict.fromkeys(movable, place) if place else unguarded
                places |= dict.fromkeys(unproven, Place.STUDENT)
                reports = self._run(places)
                failing = [i for i in places if not self._works(i, reports, expected)]
                if not failing:
                    break
        operators = {i for i, report in reports.items() if report.used_an_operator}
        written = self.sitting.marked_files
        listed = reports[len(self._cells) - 1].outputs
        plan = self._plan(places, operators)
        return replace(
            plan,
            guarded_files=tuple(
                name for name in self._start.assignment.files if name not in written
            ),
            imports=tuple("".join(output.get("text", "") for output in listed).split()),
            unproven={self._tests[i].name: _summary(report) for i, report in unproven.items()},
            handing_over=frozenset(self._cells[i].name for i in reports if reports[i].handed_over),
            examines_plots=any(report.held_a_plot for report in reports.values()),
            opening=self._opening(plan, reports),
        )

    def _opening(self, plan: Plan, reports: dict[int, Report]) -> Opening:
        assignment = self._start.assignment
        cells = runnable_cells(list(self._handout.cells))
        steps = []
        for index, cell in zip(cells, opening_cells(assignment, cells.values()), strict=False):
            if reports[index].error or reports[index].stop:
                break
            steps.append(Step(CellRun(cell.source), plan.briefing_at(cell)))
        return Opening(tuple(steps), assignment.limits.memory_mb // len(assignment.handouts))

    def _works(
        self, index: int, reports: dict[int, Report], expected: dict[int, Report] | None
    ) -> bool:
        test, report = self._tests[index], reports.get(index, Report())
        if report.doubtful or report.data_differs or report.edits_a_copy:
            return False
        if report.requests > MAX_REQUESTS:
            return False
        if expected is None:
            return scoring.passed(test, report)
        wanted = expected.get(index, Report())
        failed_alike = bool(report.error or report.stop) == bool(wanted.error or wanted.stop)
        return failed_alike and scoring.score(test, report) == scoring.score(test, wanted)

    def _plan(
        self, places: dict[int, Place], operators: set[int], rehearsing: bool = False
    ) -> Plan:
        briefings = dict(self._briefings)
        for index, test in self._tests.items():
            briefing = placed(test, briefings[test.name], places[index])
            briefings[test.name] = replace(
                briefing, operators=index in operators, rehearsing=rehearsing
            )
        return Plan(briefings)

    def _run(self, places: dict[int, Place]) -> dict[int, Report]:
        self.sitting = replace(self._start, marked_files=copy.copy(self._start.marked_files))
        return self.sitting.mark(self._cells, self._plan(places, set(places), rehearsing=True))

    def _refuse_if_blocked(self, reports: dict[int, Report]) -> None:
        """If the grader's surroundings are what fails the solution, they would fail everyone."""
        for report in reports.values():
            if report.stop or report.error not in _ORDINARY_ERRORS:
                raise HoldoutError(
                    f"The solution to {self._handout.name} fails in the grader "
                    f"({_summary(report)}). "
                    "Mend it, install what it imports, or raise the limit. It has no network, and "
                    "reads only the assignment's folder and c.Holdout.readable."
                )


def _summary(report: Report) -> str:
    if report.stop:
        return f"a cell {report.stop}"
    return " ".join(f"{report.error}: {report.message}".split()).removesuffix(":")[:200]
