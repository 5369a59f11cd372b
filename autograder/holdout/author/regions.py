"""An answer cell's text as students may see it once the work is in.

nbgrader replaces a solution whole, so it never looks at the regions within one.
"""

from collections import Counter

from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import Cell

_SECRETS = {"test": "hidden tests", "mark_scheme": "mark scheme"}


class Regions:
    """By the course's own delimiters, and by nbgrader's, which a pasted cell may still have."""

    def __init__(self, course: Course) -> None:
        self._delimiters = {
            delimiter: (_SECRETS.get(kind, ""), change)
            for kind, pair in (
                *course.delimiters(is_stock=True).items(),
                *course.delimiters().items(),
            )
            for delimiter, change in zip(pair, (1, -1), strict=True)
        }

    def without_secrets(self, cell: Cell) -> str:
        """With its solution, and with no hidden test, mark scheme or marker."""
        kept, depths = [], Counter[str]()
        for line in cell.source.split("\n"):
            found = max((d for d in self._delimiters if d in line), key=len, default=None)
            kind, change = self._delimiters[found] if found else ("", 0)
            if kind:
                depths[kind] += change
                if depths[kind] < 0:
                    raise _unpaired(cell, f"ends its {kind} without a beginning")
            elif +depths:
                continue
            elif not found:
                kept.append(line)
            elif cell.is_code and (code := _before_comment(line, found)):
                kept.append(code)
        for kind in +depths:
            raise _unpaired(cell, f"begins its {kind} without an end")
        return "\n".join(kept).strip("\n")


def _before_comment(line: str, delimiter: str) -> str:
    """The code in `x = 1  # BEGIN SOLUTION`."""
    code = line.partition(delimiter)[0]
    is_comment = delimiter.startswith("#") or code.rstrip().endswith("#")
    return code.rstrip("# \t") if is_comment else ""


def _unpaired(cell: Cell, fault: str) -> HoldoutError:
    return HoldoutError(f"The cell {cell.name} {fault}, so its secrets cannot be cut. Mend it.")
