"""The pass that a student sees at once: their notebooks as they would run them, for no points."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from holdout import files, syntax
from holdout.engine import scoring
from holdout.engine.engine import Engine
from holdout.engine.plan import Plan
from holdout.engine.rehearsal import preload
from holdout.engine.steps import Report, Reports
from holdout.grade.job import runner_for
from holdout.hosts.gradescope.outcomes import Outcome, Test, located
from holdout.model import Assignment, Cell, NotGradable, Role
from holdout.repair.choosing import find_notebooks
from holdout.repair.rebuilding import Repaired

_MAX_BROKEN_CELLS = 10


def visible_pass(engine: Engine, assignment: Assignment, folder: Path) -> Outcome:
    try:
        found = find_notebooks(assignment, files.read_submission(folder))
    except NotGradable:
        return Outcome()  # the marked pass says why
    preload(engine, _as_released(assignment))
    runner, count = runner_for(engine, assignment, found), len(assignment.masters)
    lines: list[str] = []
    tests: list[Test] = []
    for name, notebook in found.notebooks.items():
        if not isinstance(notebook, Repaired):
            continue
        cells = _without_secrets(notebook.cells)
        said = [note.text for note in notebook.notes if not note.for_staff]
        try:
            reports = runner.practise(cells, Plan({}), {})
        except NotGradable as problem:
            reports = {}
            said.append(f"The visible tests have no results. {problem.reason}")
        said += [*_broken_cells(cells, reports)][:_MAX_BROKEN_CELLS]
        lines += [located(name, line, count) for line in said]
        tests += [
            _test(located(name, cell.name, count), cell, report)
            for index, report in reports.items()
            if (cell := cells[index]).role is Role.TEST and syntax.statements(cell.source)
        ]
    passes = sum(test["status"] == "passed" for test in tests)
    return Outcome([f"{passes} of {len(tests)} visible tests pass."] * bool(tests) + lines, tests)


def _as_released(assignment: Assignment) -> Assignment:
    """Even the libraries that are loaded for a student could hint at a solution or a test."""
    masters = (
        replace(master, cells=tuple(_without_secrets(master.cells)), solutions={})
        for master in assignment.masters
    )
    return replace(assignment, masters=tuple(masters), staff_files={})


def _without_secrets(cells: Iterable[Cell]) -> list[Cell]:
    return [replace(cell, secret_source="") for cell in cells]


def _broken_cells(cells: list[Cell], reports: Reports) -> Iterator[str]:
    for index, report in reports.items():
        cell = cells[index]
        if cell.role is not Role.TEST and report.error not in ("", "NotImplementedError"):
            label = cell.name or f"Cell {index + 1}"
            yield f"{label} did not run to its end:\n{_error(report) or report.error}"


def _test(name: str, cell: Cell, report: Report) -> Test:
    has_passed = scoring.passed(cell, report)
    return {
        "name": f"{name} (visible part)",
        "status": "passed" if has_passed else "failed",
        "output": "" if has_passed else _error(report) or scoring.verdict(cell, report).reason,
        "visibility": "visible",
    }


def _error(report: Report) -> str:
    """The end of the traceback, which has any hint. This run has met nothing secret to quote."""
    lines = [line for output in report.outputs for line in output.get("traceback", ())]
    return "\n".join(line[: scoring.MAX_HINT] for line in lines[-3:])
