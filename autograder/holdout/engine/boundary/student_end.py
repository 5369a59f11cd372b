"""The student's end of the boundary: it does what the checker asks, and answers by wire.

Student code can rewrite all of this, so the checker trusts nothing that comes from here.
"""

import collections.abc
import contextlib
import importlib
import numbers
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from holdout.engine.boundary import changes, sharing, wire
from holdout.engine.boundary.handles import PROTOCOLS, lineage_of
from holdout.engine.channel import LARGE, Channel
from holdout.engine.shell import Shell
from holdout.engine.steps import CellRun

_kept: dict[int, Any] = {}
_sent_tables: dict[str, object] = {}
_twins: dict[int, Any] = {}
_named_by_handle: set[int] = set()
_current: list[StudentEnd] = []


class StudentEnd:
    def __init__(self, connection: Channel, shell: Shell) -> None:
        self._connection = connection
        self._shell = shell
        self._stored: dict[tuple[int, int], tuple[Any, object]] = {}
        self._pid = os.getpid()
        _current[:] = [self]

    def serve(self) -> Any:
        """Answer requests until the checker answers one of ours."""
        while True:
            body, *buffers = self._connection.receive()
            if body[-1:] != b"?":  # a mark after the pickle, which ignores it
                error_class, value = pickle.loads(body, buffers=buffers)
                if error_class:
                    raise error_class.__new__(error_class, value)
                return value
            try:
                reply = self._apply(body, buffers)
            except BaseException as error:
                reply = ["raise", _describe(error), None, None]
            try:
                self._send(reply)
            except Exception:
                self._send(["too large", None, None, None])

    def call_back(self, key: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._send(["call", key, list(args), kwargs])
        return self.serve()

    def _apply(self, body: bytes | bytearray, buffers: list[bytes | bytearray]) -> list[Any]:
        _named_by_handle.clear()
        serial, function, args, kwargs = pickle.loads(body, buffers=buffers)
        function = _kept[function] if type(function) is int else function
        values = changes.arguments([*args, *kwargs.values()], _named_by_handle)
        if values or self._stored:
            result, changed = self._watching(serial, values, lambda: function(*args, **kwargs))
        else:
            result, changed = function(*args, **kwargs), []
        if changed or sharing.parts(result) or id(result) in map(id, values):
            return ["return", *_linked([result, changed], values)]
        return ["return", [result, changed], False, None]

    def _watching(
        self, serial: int, values: list[Any], call: Callable[[], Any]
    ) -> tuple[Any, list[Any]]:
        """The call's result, and the new state of each argument that it changed."""
        before = list(map(changes.fingerprint, values))
        holders = list(map(sys.getrefcount, values))
        result = call()
        now = list(map(sys.getrefcount, values))
        after = list(map(changes.fingerprint, values))
        if after == before and now == holders and not self._stored:
            return result, []
        changed = []
        for key, (value, earlier) in self._stored.items():
            self._stored[key] = value, changes.fingerprint(value)
            if self._stored[key][1] != earlier:
                changed.append([*key, changes.state_of(value)])
        for place, value in enumerate(values):
            if after[place] != before[place]:
                changed.append([serial, place, changes.state_of(value)])
            # A later call may change what this one stored, as `self.items = items` does.
            if now[place] > holders[place] and type(value) in (list, dict, set):
                self._stored[serial, place] = value, after[place]
        recent = list(self._stored.items())[-changes.RECENT :]
        self._stored = {key: seen for key, seen in recent if key[0] > serial - changes.RECENT}
        return result, changed

    def _send(self, message: list[Any]) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # student code forked; only the original may answer
        printed = self._shell.outputs.take_printed()
        self._connection.send(*wire.encode([*message, printed], _refer))


def _linked(value: Any, known: list[Any]) -> list[Any]:
    linked = sharing.link(value, known)
    return [linked, linked is not value, None]


def _refer(value: Any) -> list[Any]:
    _kept[id(value)] = value
    is_error_class = isinstance(value, type) and issubclass(value, BaseException)
    kind: type = type(value)
    return [id(value), *_traits(kind), lineage_of(value) if is_error_class else None]


@cache
def _traits(kind: type) -> tuple[list[str], list[str]]:
    protocols = [name for name in PROTOCOLS if any(name in vars(k) for k in kind.__mro__)]
    return lineage_of(kind), protocols


def _describe(error: BaseException) -> list[Any]:
    try:
        text = str(error)
    except Exception:
        text = ""
    return [lineage_of(type(error)), text, list(error.args), error]


# The checker names the functions below in its requests.


def run_cell(cell: CellRun) -> str:
    return Shell.shared().run(cell).to_json()


def put_back(files: tuple[str, ...]) -> None:
    Shell.shared().put_back(files)


def kept(key: int) -> Any:
    _named_by_handle.add(key)
    return _kept[key]


def twin(key: int, kind: Any) -> Any:
    """The one counterpart of a test's object, however often it is passed."""
    return _twins.setdefault(key, object.__new__(kind))


def callback(key: int, name: str, signature: Any) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        return _current[0].call_back(key, args, kwargs)

    function.__name__ = function.__qualname__ = name
    vars(function)["__signature__"] = signature
    return function


def iterator(advance: Callable[[], Any]) -> Iterator[Any]:
    with contextlib.suppress(StopIteration):
        while True:
            yield advance()


def look_up(name: str) -> Any:
    return vars(sys.modules["__main__"])[name]


def fetch(name: str, has_copy: bool) -> list[wire.Attachment] | bool:
    """A global, already encoded so that the checker can see whether it has changed.

    False if there is none. True for a large table that is as it was when it was last sent.
    """
    scope = vars(sys.modules["__main__"])
    if name not in scope:
        return False
    value, sent = scope[name], _sent_tables.pop(name, None)
    if has_copy and sent and changes.is_table(value) and sent == changes.fingerprint(value):
        _sent_tables[name] = sent
        return True
    message = wire.encode(_linked(value, []), _refer)
    if changes.is_table(value) and sum(map(len, message)) > LARGE:
        _sent_tables[name] = changes.fingerprint(value)
    return list(map(wire.Attachment, message))


def contents(name: str) -> bytes:
    return changes.contents(vars(sys.modules["__main__"]).get(name))


def assign(name: str, value: Any) -> None:
    vars(sys.modules["__main__"])[name] = value


def delete(name: str) -> bool:
    scope = vars(sys.modules["__main__"])
    return scope.pop(name, scope) is not scope


def equals_anything(value: Any) -> bool:
    try:
        return (value == object()) is True
    except Exception:
        return False


def plain(value: Any) -> Any:
    """The nearest thing to an unusual value that can travel, or else the value itself."""
    base: Any
    for base in (bool, int, float, str, bytes, tuple, list, set, frozenset):
        if isinstance(value, base):
            return str.__str__(value) if base is str else base(value)
    if isinstance(value, collections.abc.Mapping):
        return dict(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if hasattr(value, "__array__") and not isinstance(value, type):
        return sys.modules["numpy"].asarray(value)
    if hasattr(type(value), "__float__"):
        return float(value)
    if isinstance(value, collections.abc.Sequence):
        return list(value)
    return value


def seed(module: str, /, *args: Any, **kwargs: Any) -> None:
    importlib.import_module(module).seed(*args, **kwargs)
