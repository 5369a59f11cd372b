"""The global random streams of Python and NumPy, of which each process has its own."""

import contextlib
import random
import sys
from collections.abc import Iterator
from typing import Any

PYTHON, NUMPY = "random", "numpy.random"
_NUMPY_KIND = "MT19937"
_WORDS = 624


def states() -> dict[str, Any]:
    found: dict[str, Any] = {}
    with contextlib.suppress(Exception):  # a cell may have done anything to these
        found[PYTHON] = random.getstate()
        if numpy := sys.modules.get(NUMPY):
            _, key, *rest = numpy.get_state()
            found[NUMPY] = key.tobytes(), *rest
    return found


def resume(told: dict[str, Any]) -> None:
    """From what `states` gave in either process. What does not fit is ignored."""
    with contextlib.suppress(Exception):
        random.setstate(told[PYTHON])
    with contextlib.suppress(Exception):
        key, position, *rest = told[NUMPY]
        if 0 <= position <= _WORDS:  # NumPy would read past the end
            words = sys.modules["numpy"].frombuffer(key, "u4")
            sys.modules[NUMPY].set_state((_NUMPY_KIND, words, position, *rest))


class Draws:
    """Whether anything has been drawn since this was made."""

    def __init__(self) -> None:
        self._last, self._has_drawn = states(), False

    def any(self) -> bool:
        now = states()
        self._has_drawn |= any(now.get(module) != state for module, state in self._last.items())
        return self._has_drawn

    @contextlib.contextmanager
    def not_counting(self) -> Iterator[None]:
        """For seeding, which both processes do alike."""
        self.any()
        yield
        self._last = states()
