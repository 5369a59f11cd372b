"""The pass that gives the scores. Of what it runs, a student sees nothing until they are out."""

import math
import sys
from pathlib import Path

from holdout import files
from holdout.engine.engine import Engine
from holdout.engine.plan import Plan
from holdout.engine.rehearsal import preload
from holdout.grade.job import grade_submission, not_graded, overall_status
from holdout.hosts.gradescope.outcomes import Outcome, Test, located, no_score
from holdout.model import Assignment, Cell, NotebookResult, NotGradable, Role, Status, Verdict

_BEFORE_ANY_RUN = (Status.MISSING, Status.UNREADABLE, Status.TOO_LARGE, Status.WRONG_ASSIGNMENT)


def marked_pass(
    engine: Engine, assignment: Assignment, plans: dict[str, Plan], folder: Path
) -> Outcome:
    preload(engine, assignment)
    try:
        submitted = files.read_submission(folder)
        results = grade_submission(engine, assignment, plans, submitted, outputs=False)
    except NotGradable as problem:
        results = not_graded(assignment, problem)
    for note in _notes(*results, for_staff=True):
        print(note, file=sys.stderr)
    refusals = _notes(*(result for result in results if result.status in _BEFORE_ANY_RUN))
    if (status := overall_status(results)) is not Status.GRADED:
        why = " ".join(_notes(*(r for r in results if r.status is not Status.GRADED)))
        again = f"This could not be graded. {' '.join(refusals)} Please hand it in again."
        return no_score(why, again) if status in _BEFORE_ANY_RUN else no_score(why)
    # Even a test with no hidden part may be passed or failed to signal an earlier one's input.
    has_secrets = any(c.is_code and c.secret_source for m in assignment.masters for c in m.cells)
    has_secrets |= bool(assignment.staff_files)
    tests: list[Test] = [
        {"name": located(master.name, cell.name, len(results)), "max_score": cell.points}
        | _test(
            result.verdicts.get(cell.name, Verdict(0, 0.0, "It was not handed in.")),
            _told(result, cell),
        )
        | {"visibility": "after_published" if has_secrets else "visible"}
        for master, result in zip(assignment.masters, results, strict=True)
        for cell in master.cells
        if cell.role is Role.TEST and cell.is_code
    ]
    later = ["Your score is shown once grades are published."] if has_secrets else []
    return Outcome(refusals + later, tests, math.fsum(test.get("score", 0) for test in tests))


def _notes(*results: NotebookResult, for_staff: bool = False) -> list[str]:
    notes = (note for result in results for note in result.notes)
    return [*dict.fromkeys(note.text for note in notes if for_staff or not note.for_staff)]


def _told(result: NotebookResult, test: Cell) -> list[str]:
    """The words that it gave to `show_student`."""
    outputs = (output for ran in result.cells if ran.cell.name == test.name for output in ran.told)
    return [text for output in outputs if (text := output["data"].get("text/markdown"))]


def _test(verdict: Verdict, told: list[str]) -> Test:
    """One that waits for a person has no score, and a tag by which staff can find it."""
    said: Test = {"output": "\n\n".join(filter(None, [verdict.hint or verdict.reason, *told]))}
    if verdict.score is None:
        return said | {"tags": ["waits for staff"]}
    return said | {"score": verdict.score, "status": "failed" if verdict.reason else "passed"}
