"""The globals of test cells: the checker's own names, and behind them the student's."""

import builtins
import importlib
import types
from typing import Any, NamedTuple

from holdout.engine.boundary import changes, student_end
from holdout.engine.boundary.checker_end import CheckerEnd, is_handle
from holdout.engine.channel import LARGE
from holdout.engine.steps import Briefing

_BUILTINS = frozenset(vars(builtins))


class _Copy(NamedTuple):
    digest: bytes
    value: Any
    is_large: bool


class Namespace(dict[str, Any]):
    def __init__(self, student: CheckerEnd) -> None:
        super().__init__(__name__="__main__", __builtins__=_Builtins(self))
        self._student = student
        self._fetched: dict[str, _Copy] = {}
        self._fresh_at: dict[str, float] = {}
        self._unsent: set[str] = set()
        self._modules: dict[str, str] = {}
        self.students_names: set[str] = set()
        self.briefing = Briefing()
        self.may_fetch = False
        student.before_apply = self.send_changes

    def start_cell(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._modules |= briefing.module_names
        self.students_names |= briefing.forget
        self._fresh_at.clear()
        self.forget(briefing.forget)

    def forget(self, names: frozenset[str] | set[str]) -> None:
        for name in names:
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        """The student's value. Built-in names stay built in, unless the solution binds them."""
        if not self.may_fetch or (name in _BUILTINS and name not in self.students_names):
            raise KeyError(name)
        if self._fresh_at.get(name, -1) < self._student.calls:
            self._fetch(name)
        if name in self._modules:
            return importlib.import_module(self._modules[name])
        return self._fetched[name].value

    def _fetch(self, name: str) -> None:
        self.send_changes()
        copy = self._fetched.pop(name, None)
        latest = self._student.ask(student_end.fetch, name, bool(copy))
        if latest is False:
            raise KeyError(name)
        digest = copy.digest if copy and latest is True else changes.digest(latest)
        # While the student's value stays the same, so does our copy, with the test's changes.
        if not copy or digest != copy.digest:
            is_large = sum(map(len, latest)) > LARGE
            copy = _Copy(digest, self._student.decode_global(latest), is_large)
        self._fetched[name] = copy
        # Any call may rebind a global, but only small data is worth asking for again.
        lasts = copy.is_large or _is_function(copy.value)
        self._fresh_at[name] = float("inf") if lasts else self._student.calls

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if self.may_fetch and (name in self.briefing.replaceable or name in self.briefing.shared):
            self._unsent.add(name)

    def __delitem__(self, name: str) -> None:
        was_ours = self.pop(name, self) is not self
        self._fresh_at.pop(name, None)
        is_theirs = self.may_fetch and (name in self.students_names or not was_ours)
        if not (is_theirs and self._student.ask(student_end.delete, name)) and not was_ours:
            raise KeyError(name)

    def send_changes(self) -> None:
        while self._unsent:
            self.send(self._unsent.pop())

    def send(self, name: str) -> None:
        if name in self:
            self._fresh_at.pop(name, None)
            try:
                self._student.ask(student_end.assign, name, self[name])
            except Exception:  # an open file, say: the student's code does without it
                return


def _is_function(value: Any) -> bool:
    return is_handle(value) and isinstance(value, types.FunctionType | type)


class _Builtins(dict[str, Any]):
    """Python skips a dict subclass's `__missing__` for the globals of a class body."""

    def __init__(self, namespace: Namespace) -> None:
        super().__init__(vars(builtins))
        self._namespace = namespace

    def __missing__(self, name: str) -> Any:
        return self._namespace[name]
