"""Which of the marked run's outputs a student may see. Cells are keyed by their position.

Student code can keep what a hidden test hands it, and print that in any later cell. A test that
only reads the student's variables hands it nothing.
"""

from collections.abc import Container

from holdout import syntax
from holdout.engine.steps import Report
from holdout.model import Cell, Role


def safe_cells(cells: dict[int, Cell], handing_over: Container[str], has_secrets: bool) -> set[int]:
    """Those before the student's process can know a secret, or misses an illustration.

    With `has_secrets`, even a test that students can read may know one.
    """
    safe = set()
    for index, cell in cells.items():
        has_secrets |= bool(cell.secret_source)
        is_told = cell.name in handing_over or (cell.secret_source and cell.role is not Role.TEST)
        if (has_secrets and is_told) or cell.is_illustration:
            break
        safe.add(index)
    return safe


def secret_tests(cells: dict[int, Cell], has_secrets: bool) -> set[int]:
    """Tests share their variables, so each from the first hidden one on could quote a secret."""
    first = min((i for i, cell in cells.items() if cell.secret_source or has_secrets), default=None)
    return {i for i, c in cells.items() if c.role is Role.TEST and first is not None and i >= first}


def has_something_to_show(cell: Cell, marked: Report | None) -> bool:
    """A cell that put out nothing when it was marked is not worth a practice run."""
    if marked is None or cell.role is not Role.TEST:
        return marked is None or bool(marked.outputs)
    visible = cell.source.rstrip()
    failed_later = cell.whole_source.startswith(visible) and marked.line > visible.count("\n") + 1
    has_code = bool(syntax.nodes(visible)) or "%" in visible
    return has_code and len(marked.outputs) > failed_later
