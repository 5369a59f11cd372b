"""Counting the NaNs that an answer gives a test. Every comparison with one is false, so a test
such as `assert not error > 1e-6` lets it through.
"""

import contextlib
import operator
import sys
import types
from collections.abc import Iterator
from typing import Any

from holdout import syntax
from holdout.engine.boundary import changes, sharing
from holdout.engine.steps import Report

_NOT_FLOATS = sharing.SCALARS - {float}
_TOOL = 4  # one of the two that Python sets aside for nothing


def count(value: Any) -> int:
    if type(value) in _NOT_FLOATS:
        return 0
    total, todo, seen = 0, [value], set()
    while todo:
        part = todo.pop()
        kind = type(part)
        if kind in (float, complex) or (kind.__module__ == "numpy" and _is_floating(part)):
            total += _total(part != part)
        elif changes.is_labelled(part):
            columns = [part] if part.ndim == 1 else [column for _, column in part.items()]
            total += sum(_total(column.isna()) for column in columns if _is_floating(column))
        elif kind is sharing.Link:
            todo.append(part.first)
        elif id(part) not in seen and (items := sharing.items(part)):
            seen.add(id(part))
            kinds = set(map(type, items))
            if not kinds <= sharing.SCALARS:
                todo += items
            elif float in kinds:
                total += sum(map(operator.ne, items, items, strict=True))
    return total


def _total(flags: Any) -> int:
    return int(flags if type(flags) is bool else sys.modules["numpy"].count_nonzero(flags))


def replaced(value: Any, number: float) -> Any:
    """A tree from the wire, with `number` in place of each NaN that `count` finds."""
    if not count(value):
        return value
    if changes.is_labelled(value):
        if value.ndim == 1:
            return value.fillna(number)
        return value.fillna(
            {name: number for name, kind in value.dtypes.items() if kind.kind == "f"}
        )
    if changes.is_table(value):
        return sys.modules["numpy"].where(value != value, number, value)
    if type(value) is sharing.Link:
        return sharing.Link(value.number, replaced(value.first, number))
    if isinstance(value, dict | frozendict):
        return dict(zip(value, (replaced(part, number) for part in value.values()), strict=True))
    if sharing.items(value):
        return getattr(type(value), "_make", type(value))(replaced(part, number) for part in value)
    return type(value)(number)


def _is_floating(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", "") in ("f", "c")


@contextlib.contextmanager
def watching(test: str, scope: dict[str, Any], report: Report) -> Iterator[None]:
    """For a test in the student's process: count those in what it names, or gets from calls."""
    names = syntax.names(test)
    values = [scope[name] for name in names.reads - names.binds if name in scope]
    codes = [value.__code__ for value in values if type(value) is types.FunctionType]
    report.nans = count(values)
    if not codes or sys.monitoring.get_tool(_TOOL):
        yield
        return

    def returned(_code: types.CodeType, _offset: int, value: object) -> None:
        caller = sys._getframe(2).f_code
        report.nans += 0 if caller in codes else count(value)

    sys.monitoring.use_tool_id(_TOOL, "holdout")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.PY_RETURN, returned)
    for code in codes:
        sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.PY_RETURN)
    try:
        yield
    finally:
        sys.monitoring.free_tool_id(_TOOL)
