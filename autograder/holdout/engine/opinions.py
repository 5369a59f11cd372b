"""From a marked run to its final reports: running again whatever its results leave in doubt.

A second opinion comes from the student's process, which can forge it. So it may take points away,
but where it would award them, the test waits for a person.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

import psutil

from holdout import syntax
from holdout.engine import scoring
from holdout.engine.briefing import beside_student
from holdout.engine.compiling import compiled
from holdout.engine.doubts import OF_FAILURES, OF_PASSES, Doubt, Lack
from holdout.engine.plan import Plan
from holdout.engine.steps import Place, Report, Step, Stop
from holdout.model import Cell, Limits, NotGradable, Role, Status

Steps = dict[int, Step]
Reports = dict[int, Report]
"""Both are keyed by the cell's position."""

MORE_TIME = 10
MORE_MEMORY = 4
_FAR_FROM_ANY_ANSWER = (1e300, -1e300)
_FOR_A_PERSON = (Lack.LIBRARY, Lack.KEYBOARD, Lack.OUTSIDE)
_one_large_run = threading.Lock()


class Opinions:
    def __init__(
        self,
        cells: list[Cell],
        plan: Plan,
        limits: Limits,
        run: Callable[[Steps, Limits], Reports],
    ) -> None:
        """`run` starts afresh each time, and leaves nothing for a later notebook."""
        self._cells, self._plan, self._limits, self._run = cells, plan, limits, run

    def settle(self, steps: Steps, marked: Reports) -> Reports:
        tests = [i for i in steps if self._cells[i].role is Role.TEST and self._cells[i].points]
        reports = marked | self._examine(steps, marked, tests)
        if wanted := list(self._may_be_hurt_by_stand_ins(steps, marked, reports)):
            steps = self._with_own_functions(_without_known_stops(steps, marked, wanted), wanted)
            own = self._again(steps, wanted, self._limits)
            for index, report in self._examine(steps, own, wanted if own else []).items():
                reports[index] = max(reports[index], report, key=lambda r: self._worth(index, r))
        return reports

    def _examine(self, steps: Steps, run: Reports, tests: list[int]) -> Reports:
        reports = {index: self._read(index, run[index]) for index in tests}
        if joined := [index for index in tests if steps[index].briefing.needs_one_process]:
            together = self._second_opinion(steps, run, {index: set() for index in joined})
            given_up = Report(waits="It could not be run with the tests that it builds on.")
            reports |= {i: self._read(i, together.get(i, given_up)) for i in joined}
        doubts = {i: self._doubts(i, steps[i], r) for i, r in reports.items() if not r.waits}
        if doubted := {index: found for index, found in doubts.items() if found}:
            second = self._second_opinion(steps, run, doubted)
            for index, found in doubted.items():
                first = reports[index]
                is_fair = not _lent(steps[index], first)  # or their code may have missed its own
                reports[index] = self._reconciled(index, first, second.get(index), found, is_fair)
            slow = [i for i, found in doubted.items() if Doubt.BUSY in found and reports[i].waits]
            reports |= self._with_more_time(steps, run, slow)
        for index in self._resting_on_nan(steps, run, reports):
            why = "It passed, but only because the answer gives NaN where the solution does not."
            reports[index] = replace(reports[index], waits=why)
        return reports

    def _read(self, index: int, report: Report) -> Report:
        cell = self._cells[index]
        yardstick = self._plan.yardsticks[cell.name]
        report = scoring.read_last_value(cell, report, yardstick.last_value)
        lacks = [lack for lack in _FOR_A_PERSON if lack in report.lacks.keys() - yardstick.lacks]
        if not lacks or scoring.passed(cell, report):
            return report
        library = report.lacks[lacks[0]]
        remedy = (
            f": {library}. Install it and grade again, or mark this by hand." if library else "."
        )
        return replace(report, waits=f"It failed, but the answer depends on {lacks[0]}{remedy}")

    def _worth(self, index: int, report: Report) -> float:
        """A result that waits comes between full marks and any other."""
        cell = self._cells[index]
        return (cell.points or 0) - 1e-9 if report.waits else scoring.score(cell, report)

    def _again(self, steps: Steps, wanted: Collection[int], limits: Limits) -> Reports:
        """Empty if the run had to be given up."""
        try:
            return self._run({i: step for i, step in steps.items() if i <= max(wanted)}, limits)
        except NotGradable as problem:
            if problem.status is not Status.RUNAWAY:
                raise
        return {}

    # The second opinion

    def _doubts(self, index: int, step: Step, report: Report) -> set[Doubt]:
        cell, found = self._cells[index], set[Doubt]()
        if report.stop is Stop.MEMORY or Lack.MEMORY in report.lacks:
            found.add(Doubt.MEMORY)
        if step.briefing.place is Place.CHECKER:
            if report.stop is Stop.CRASH:
                found.add(Doubt.CRASHED)
            elif report.stop is Stop.TIME and report.stop_at:
                found.add(Doubt.BUSY)
            elif not report.stop:
                found |= {Doubt(doubt) for doubt in (*report.doubts, *step.briefing.doubts)}
        may_be_wrong = scoring.score(cell, report) > 0
        may_be_wrong &= self._plan.yardsticks[cell.name].passes_beside_student
        may_be_right = not (scoring.passed(cell, report) or report.equals_anything)
        both = found & OF_PASSES if may_be_wrong else set()
        return both | found & OF_FAILURES if may_be_right else both

    def _second_opinion(
        self, steps: Steps, run: Reports, doubted: dict[int, set[Doubt]]
    ) -> Reports:
        """The notebook as nbgrader would run it, but with the given data that the checker used."""
        needs_memory = any(Doubt.MEMORY in found for found in doubted.values())
        retried = {*doubted, *(i for i in run if needs_memory and run[i].stop is Stop.MEMORY)}
        steps = _without_known_stops(steps, run, retried)
        for index, step in steps.items():
            if step.briefing.place is Place.CHECKER and not step.run.stop:
                lent = _lent(step, run.get(index, Report()))
                briefing = replace(beside_student(self._cells[index], step.briefing), lent=lent)
                steps[index] = Step(step.run, briefing)
        if not needs_memory:
            return self._again(steps, doubted, self._limits)
        with _one_large_run:
            spare = psutil.virtual_memory().available >> 21
            memory = max(self._limits.memory_mb, min(MORE_MEMORY * self._limits.memory_mb, spare))
            return self._again(steps, doubted, replace(self._limits, memory_mb=memory))

    def _reconciled(
        self, index: int, first: Report, second: Report | None, doubts: set[Doubt], is_fair: bool
    ) -> Report:
        cell = self._cells[index]
        second = self._read(index, second) if second else Report(stop=Stop.CRASH)
        gain = scoring.score(cell, second) - scoring.score(cell, first)
        reasons = doubts & (OF_FAILURES if gain > 0 else OF_PASSES)
        if abs(gain) < 1e-9 or not reasons:
            return first
        if gain < 0 and is_fair and not (second.stop or second.waits):
            return second
        return replace(
            first,
            waits=f"In the grader it {scoring.outcome(cell, first)}. Run as nbgrader would run it, "
            f"it {scoring.outcome(cell, second)}. Here, {min(reasons)}.",
        )

    def _with_more_time(self, steps: Steps, run: Reports, slow: list[int]) -> Reports:
        """These are quick enough in one process, so the checker may take what it needs."""
        if not (slow and self._limits.cell_seconds):
            return {}
        limits = replace(self._limits, cell_seconds=MORE_TIME * self._limits.cell_seconds)
        reports = self._again(_without_known_stops(steps, run, slow), slow, limits)
        read = {index: self._read(index, reports[index]) for index in slow if index in reports}
        return {i: report for i, report in read.items() if scoring.passed(self._cells[i], report)}

    # NaN

    def _resting_on_nan(self, steps: Steps, run: Reports, reports: Reports) -> set[int]:
        """The tests whose points would go if those NaNs were numbers, large or small."""
        scores = {
            index: scoring.score(self._cells[index], report)
            for index, report in reports.items()
            if report.nans > self._plan.yardsticks[self._cells[index].name].nans
            and not report.waits
        }
        suspects = {index for index, score in scores.items() if score}
        # Nothing can be put in their place in the student's own process.
        resting = {index for index in suspects if steps[index].briefing.place is Place.STUDENT}
        for number in _FAR_FROM_ANY_ANSWER:
            if wanted := suspects - resting:
                trial = _without_known_stops(steps, run, wanted)
                for index in wanted:
                    trial[index] = _briefed(trial[index], nan_as=number)
                again = self._again(trial, wanted, self._limits)
                resting |= {
                    index
                    for index in wanted
                    if index not in again
                    or self._worth(index, self._read(index, again[index])) < scores[index]
                }
        return resting

    # The student's own functions in place of stand-ins

    def _may_be_hurt_by_stand_ins(
        self, steps: Steps, marked: Reports, reports: Reports
    ) -> Iterator[int]:
        exists = is_in_variables = False
        for index, report in marked.items():
            cell = self._cells[index]
            is_busy = report.stop is not None and (report.stop_at > 0 or cell.role is not Role.TEST)
            was_met = report.met_a_stand_in or (exists and is_busy)
            if cell.role is not Role.TEST:
                is_in_variables |= was_met
            elif was_met or (is_in_variables and not report.stop):
                yield from (
                    [index] if cell.points and not scoring.passed(cell, reports[index]) else []
                )
            exists |= bool(report.replaced)

    def _with_own_functions(self, steps: Steps, wanted: list[int]) -> Steps:
        """Tests of other questions are left empty, unless they set something that is used later."""
        needed, is_same_question = set[str](), False
        for index, step in reversed(steps.items()):
            cell = self._cells[index]
            if cell.role is Role.TEST:
                is_same_question |= index in wanted
                sets = step.briefing.takes - step.briefing.replaceable | step.briefing.mocked
                sets |= syntax.updated(cell.whole_source) - syntax.names(cell.whole_source).imports
                if not (is_same_question or sets & needed or step.briefing.place is Place.STUDENT):
                    step = replace(step, run=replace(step.run, source=""), code=compiled(""))
                steps[index] = _briefed(step, keeps_stand_ins=False)
            is_same_question &= cell.role is not Role.ANSWER
            needed |= syntax.names(step.run.source).reads if index <= max(wanted) else set()
        return steps


def _lent(step: Step, report: Report) -> frozenset[str]:
    """What the test read in the checker, and the student's process has otherwise."""
    return step.briefing.lent.union(report.unlike) - step.briefing.theirs


def _briefed(step: Step, **changes: Any) -> Step:
    return replace(step, briefing=replace(step.briefing, **changes))


def _without_known_stops(steps: Steps, run: Reports, except_for: Collection[int]) -> Steps:
    """The steps, cut short wherever `run` had to be, so that no hang is waited for twice."""
    fresh = {}
    for index, step in steps.items():
        known = Report() if index in except_for else run.get(index, Report())
        fresh[index] = replace(step, run=replace(step.run, stop=known.stop, stop_at=known.stop_at))
    return fresh
