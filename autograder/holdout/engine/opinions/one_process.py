"""Running the notebook as nbgrader would: every test inside the student's sandboxed process.

That process can forge its results. So a second opinion may take points away, but where it would
award them, the test waits for a person.
"""

import threading
from collections.abc import Collection
from dataclasses import replace

import psutil

from holdout.engine import scoring
from holdout.engine.cell_planning import beside_student
from holdout.engine.doubts import OF_FAILURES, OF_PASSES, Doubt, Lack
from holdout.engine.opinions.trial import Trial, with_known_stops
from holdout.engine.steps import Place, Report, Reports, Step, Steps, Stop

MORE_TIME = 10
MORE_MEMORY = 4
_one_large_run = threading.Lock()


def for_tests_that_need_it(trial: Trial, steps: Steps, run: Reports, tests: list[int]) -> Reports:
    """These run in the student's process in any case, so here they lose no guard."""
    wanted = [index for index in tests if steps[index].cell_plan.needs_one_process]
    together = _run(trial, steps, run, wanted, False) if wanted else {}
    given_up = Report(waits="It could not be run with the tests that it builds on.")
    return {index: trial.read(index, together.get(index, given_up)) for index in wanted}


def second_opinions(trial: Trial, steps: Steps, run: Reports, reports: Reports) -> Reports:
    """New reports for those that are in doubt."""
    doubts = {i: found for i, r in reports.items() if (found := _doubts(trial, i, steps[i], r))}
    failed = [index for index in doubts if not trial.passed(index, reports[index])]
    alone = {i: doubts.pop(i) for i in failed if trial.solution_result(i).needs_staff_files}
    settled = {i: _without_an_opinion(trial, i, reports[i], found) for i, found in alone.items()}
    if not doubts:
        return settled
    second = _run(trial, steps, run, doubts, any(Doubt.MEMORY in d for d in doubts.values()))
    for index, found in doubts.items():
        other = trial.read(index, second.get(index, Report(stop=Stop.CRASH)))
        settled[index] = _reconciled(trial, index, steps[index], reports[index], other, found)
    slow = [i for i, found in doubts.items() if Doubt.BUSY in found and settled[i].waits]
    return settled | _with_more_time(trial, steps, run, slow)


def _without_an_opinion(trial: Trial, index: int, report: Report, doubts: set[Doubt]) -> Report:
    """A failure in doubt waits, unless the test judged it just as it judged the solution."""
    is_judged = report.hint or report.from_student or report.error in ("", "AssertionError")
    unusual = doubts - trial.solution_result(index).doubts if is_judged else doubts
    if not unusual:
        return report
    why = "It failed, and needs staff files, so it could not be run as nbgrader would run it."
    return replace(report, waits=f"{why} Here, {min(unusual)}.")


def _doubts(trial: Trial, index: int, step: Step, report: Report) -> set[Doubt]:
    """Those that bear on this outcome."""
    found = set[Doubt]()
    if report.stop is Stop.MEMORY or Lack.MEMORY in report.lacks:
        found.add(Doubt.MEMORY)
    if step.cell_plan.place is Place.CHECKER:
        if report.stop is Stop.CRASH:
            found.add(Doubt.CRASHED)
        elif report.stop is Stop.TIME and report.stop_at:
            found.add(Doubt.BUSY)
        elif not report.stop:
            found |= {Doubt(doubt) for doubt in (*report.doubts, *step.cell_plan.doubts)}
    bearing = set[Doubt]()
    if trial.score(index, report) and trial.solution_result(index).passes_beside_student:
        bearing |= OF_PASSES
    if not (trial.passed(index, report) or report.equals_anything):
        bearing |= OF_FAILURES
    return set() if report.waits else found & bearing


def _run(
    trial: Trial, steps: Steps, run: Reports, wanted: Collection[int], needs_memory: bool
) -> Reports:
    retried = {*wanted, *(i for i in run if needs_memory and run[i].stop is Stop.MEMORY)}
    steps = with_known_stops(steps, run, retried)
    for index, step in steps.items():
        if step.cell_plan.place is Place.CHECKER and not step.run.stop:
            cell_plan = beside_student(trial.cells[index], step.cell_plan)
            lent = _lent(step, run.get(index, Report()))
            steps[index] = Step(step.run, replace(cell_plan, lent=lent))
    if not needs_memory:
        return trial.again(steps, wanted)
    with _one_large_run:
        usual, half_of_free = trial.limits.memory_mb, psutil.virtual_memory().available >> 21
        return trial.again(
            steps, wanted, memory_mb=max(usual, min(MORE_MEMORY * usual, half_of_free))
        )


def _lent(step: Step, report: Report) -> frozenset[str]:
    """What the test read in the checker, and the student's process has otherwise."""
    needs_all_theirs = Doubt.MIXED in report.doubts and report.error
    return (
        step.cell_plan.lent.union(() if needs_all_theirs else report.unlike) - step.cell_plan.theirs
    )


def _reconciled(
    trial: Trial, index: int, step: Step, first: Report, second: Report, doubts: set[Doubt]
) -> Report:
    """The report that stands when the marked run and the second opinion are both in."""
    gain = trial.score(index, second) - trial.score(index, first)
    reasons = doubts & (OF_FAILURES if gain > 0 else OF_PASSES)
    if abs(gain) < 1e-9 or not reasons:
        return first
    # With a value lent, the student's code may have failed for want of its own.
    if gain < 0 and not (second.stop or second.waits or _lent(step, first)):
        return second
    ours, theirs = (scoring.outcome(trial.cells[index], report) for report in (first, second))
    both = f"In the grader it {ours}. Run as nbgrader would run it, it {theirs}."
    return replace(first, waits=f"{both} Here, {min(reasons)}.")


def _with_more_time(trial: Trial, steps: Steps, run: Reports, slow: list[int]) -> Reports:
    """These are quick enough in one process, so the checker may take what it needs."""
    if not (slow and trial.limits.cell_seconds):
        return {}
    seconds = MORE_TIME * trial.limits.cell_seconds
    again = trial.again(with_known_stops(steps, run, slow), slow, cell_seconds=seconds)
    reports = {index: trial.read(index, again[index]) for index in slow if again}
    return {index: report for index, report in reports.items() if trial.passed(index, report)}
