"""Finding the cells at the top of a notebook that come out the same for every student."""

import itertools
import re
from collections.abc import Iterable

from holdout.model import EXCHANGE_FILES, Assignment, Cell, Role

# A start time taken once for the class would be long past by the last student.
_CLOCKS = "time|perf_counter|monotonic|process_time|default_timer|now|utcnow|today|alarm|setitimer"
_IDENTITIES = r"getpid|urandom|uuid\d"
_LISTINGS = "listdir|scandir|iterdir|walk|[ir]?glob"  # they would find the exchange's files
_VARIES = re.compile(
    rf"\b({_CLOCKS}|{_IDENTITIES}|{_LISTINGS})(_ns)?\s*\(|\bfrom time(it)? import|= *!|"
    + "|".join(map(re.escape, EXCHANGE_FILES))
)


def opening_cells(assignment: Assignment, cells: Iterable[Cell]) -> list[Cell]:
    """Of these code cells, those before the first that could differ between students."""
    if any(map(_VARIES.search, assignment.modules)):
        return []
    return list(itertools.takewhile(_is_common, cells))


def _is_common(cell: Cell) -> bool:
    is_given = cell.role in (Role.LOCKED, Role.FREE) and not cell.secret_source
    return is_given and not cell.is_illustration and not _VARIES.search(cell.source)
