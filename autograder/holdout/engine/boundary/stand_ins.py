"""Keeping track, in the student's process, of functions that a test has put others in place of.

A failed test may leave a right function under the name of a wrong one, for later questions to use.
"""

import sys
from typing import Any

_ABSENT = sentinel("_ABSENT")
_before: dict[str, Any] = {}
_set_aside: dict[str, tuple[Any, Any]] = {}  # the student's own function, and its stand-in


def begin_test(names: frozenset[str], subjects: frozenset[str]) -> None:
    """The answer that the test is about gets its name back until the test is over."""
    scope = vars(sys.modules["__main__"])
    _before.clear()
    _before.update({name: scope.get(name, _ABSENT) for name in names})
    for name in subjects & _set_aside.keys():
        own, stand_in = _set_aside[name]
        if scope.get(name) is stand_in:
            _bind(name, own)


def end_test(keep: bool) -> list[str]:
    """The names that the test has left stand-ins under. Without `keep`, these go again."""
    scope, replaced = vars(sys.modules["__main__"]), []
    for name, before in _before.items():
        now = scope.get(name, _ABSENT)
        own, stand_in = _set_aside.get(name, (None, None))
        own = own if stand_in is before else before
        if now is before:
            continue
        if now is not own:
            _set_aside[name] = own, now
            replaced.append(name)
        if now is own or not keep:
            _bind(name, before)
    return replaced


def _bind(name: str, value: Any) -> None:
    scope = vars(sys.modules["__main__"])
    scope.pop(name, None)
    scope.update({name: value} if value is not _ABSENT else {})
