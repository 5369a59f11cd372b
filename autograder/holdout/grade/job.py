"""Grading one submission. It needs only data and an engine, so it can run anywhere."""

import math
from dataclasses import replace

from holdout.engine import scoring
from holdout.engine.doubts import Lack
from holdout.engine.engine import Engine
from holdout.engine.examples.finding import behaviours
from holdout.engine.notebook_runner import NotebookRunner
from holdout.engine.plan import Plan
from holdout.engine.steps import Report, Reports
from holdout.files import collides
from holdout.grade.copying.withheld import withheld_text
from holdout.model import (
    Assignment,
    Cell,
    Files,
    Note,
    NotebookResult,
    NotebookResults,
    NotGradable,
    RanCell,
    Role,
    Status,
    Verdict,
    python_sources,
)
from holdout.repair.choosing import Found, find_notebooks
from holdout.repair.rebuilding import Repaired
from holdout.text import waits_for_you


def grade_submission(
    engine: Engine,
    assignment: Assignment,
    plans: dict[str, Plan],
    files: Files,
    outputs: bool = True,
    seeks_gaps: bool = False,
) -> NotebookResults:
    """Without `outputs`, the results hold marks alone, which saves the practice run.

    With `seeks_gaps`, functions that have full marks are compared with the solution too.
    """
    results = [*_grade_notebooks(engine, assignment, plans, files, outputs, seeks_gaps)]
    # Markers see the notes of a notebook that was graded.
    at = next((i for i, result in enumerate(results) if result.status is Status.GRADED), 0)
    if notes := withheld_text(assignment, files):
        results[at] = replace(results[at], notes=(*notes, *results[at].notes))
    return tuple(results)


def _grade_notebooks(
    engine: Engine,
    assignment: Assignment,
    plans: dict[str, Plan],
    files: Files,
    outputs: bool,
    seeks_gaps: bool,
) -> NotebookResults:
    try:
        found = find_notebooks(assignment, files)
    except NotGradable as problem:
        return not_graded(assignment, problem)
    runner = runner_for(engine, assignment, found)
    results = []
    for name, notebook in found.notebooks.items():
        try:
            if isinstance(notebook, NotGradable):
                raise notebook
            before = replace(runner.copy(), keep_files=False)
            result, final = _grade_notebook(runner, name, notebook, plans[name], outputs)
            tried = behaviours(before, notebook.cells, plans[name], final, seeks_gaps)
            results.append(replace(result, behaviours=tried))
        except NotGradable as problem:
            results.append(_not_graded(name, problem))
    return tuple(results)


def runner_for(engine: Engine, assignment: Assignment, found: Found) -> NotebookRunner:
    """With the student's files, less any that the instructor's replace."""
    own = {p: data for p, data in found.other_files.items() if not collides(p, assignment.files)}
    return NotebookRunner(engine, assignment, own, keep_files=len(assignment.masters) > 1)


def not_graded(assignment: Assignment, problem: NotGradable) -> NotebookResults:
    return tuple(_not_graded(master.name, problem) for master in assignment.masters)


def overall_status(results: NotebookResults) -> Status:
    """One notebook that was not handed in, among others that were, scores zero, as in nbgrader."""
    statuses = [result.status for result in results]
    fine = (Status.GRADED, Status.MISSING) if Status.GRADED in statuses else ()
    return next((status for status in statuses if status not in fine), Status.GRADED)


def _not_graded(name: str, problem: NotGradable) -> NotebookResult:
    return NotebookResult(name, problem.status, notes=(Note(problem.reason, needs_look=True),))


def _grade_notebook(
    runner: NotebookRunner, name: str, notebook: Repaired, plan: Plan, outputs: bool
) -> tuple[NotebookResult, Reports]:
    if outputs:
        final, shown = runner.decide_and_show(notebook.cells, plan)
    else:
        final, shown = runner.decide(notebook.cells, plan)[1], {}
    cells, verdicts, notes = [], {}, list(notebook.notes)
    own_code = [cell.source for cell in notebook.cells if cell.is_students and cell.is_code]
    own_code += python_sources(runner.files)
    shows_messages = runner.assignment.assert_messages
    for index, cell in enumerate(notebook.cells):
        report = final.get(index, Report())
        secret_outputs = tuple(report.outputs) if cell.role is Role.TEST else ()
        public = tuple(shown.get(index, Report()).outputs)
        cells.append(
            RanCell(cell, public, secret_outputs, () if report.waits else tuple(report.told))
        )
        if cell.role is Role.TEST and cell.is_code:
            verdicts[cell.name] = scoring.verdict(cell, report, own_code, shows_messages)
        elif cell.points is not None:
            verdicts[cell.name] = _by_hand(cell, notebook.unanswered)
        notes += _notes_on(cell, index, report)
    missing = frozenset(report.lacks.get(Lack.LIBRARY, "") for report in final.values()) - {""}
    return NotebookResult(
        name,
        Status.GRADED,
        tuple(cells),
        verdicts,
        notebook.unanswered,
        tuple(notes),
        missing,
        notebook.file,
        runner.engine.confinement.value,
    ), final


def _by_hand(cell: Cell, unanswered: frozenset[str]) -> Verdict:
    points = cell.points or 0.0
    return Verdict(points, 0.0, "No answer.") if cell.name in unanswered else Verdict(points, None)


def _notes_on(cell: Cell, index: int, report: Report) -> list[Note]:
    label = cell.name or f"Cell {index + 1}"
    if cell.points and report.waits:
        return [Note(f"{waits_for_you(label)} {report.waits}", needs_look=True, for_staff=True)]
    if report.stop:
        return [Note(f"{label} {report.stop}.", needs_look=bool(cell.points))]
    if not cell.points:
        return []
    if not scoring.passed(cell, report):
        limits = [lack for lack in (Lack.MEMORY, Lack.STOPPED) if lack in report.lacks]
        return [Note(f"{label} failed, and depends on {lack}.", True) for lack in limits]
    if cell.points < (report.credit or 0) < math.inf and not math.isclose(
        cell.points, report.credit or 0
    ):
        return [Note(f"{label} ended with a number above its points, and got full marks.", True)]
    return []
