"""The checker's end of the boundary. Requests go out as pickles; replies come back by wire."""

import contextlib
import inspect
import itertools
import pickle
import sys
import types
from collections import deque
from collections.abc import Callable, Generator
from typing import Any, NoReturn

from holdout.engine.boundary import changes, sharing, student_end, wire
from holdout.engine.boundary.handles import Handle, handle_class, nearest_class
from holdout.engine.boundary.pickling import RequestPickler
from holdout.engine.boundary.witness import Witness
from holdout.engine.channel import Buffer, Channel

_FRAMING_BYTES = 1 << 20


class StudentGone(BaseException):
    """The student's process cannot answer. A test's `except Exception` must not hide that."""


class CheckerEnd:
    def __init__(self, connection: Channel) -> None:
        self.connection = connection
        self._handles: dict[int, Any] = {}
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._error_classes: dict[str, type] = {}
        self._twinned: dict[int, Any] = {}  # kept alive, so that their ids stay theirs
        self._sent_as_handles: set[int] = set()
        self._serials = itertools.count()
        self._passed: deque[tuple[int, list[Any]]] = deque(maxlen=changes.RECENT)
        self._pickler = RequestPickler(self._reduce)
        self.given_classes: dict[str, type] = {}
        """Classes from locked cells, of which each process has its own copy."""
        self.before_apply: Callable[[], None] = lambda: None
        self.calls = 0
        self.lost = False
        self.start_cell(operators=False)

    def start_cell(self, operators: bool, rehearsing: bool = False) -> None:
        self._operators = operators
        self.witness = Witness() if rehearsing else None
        self.stopped = False
        self.used_an_operator = False
        self.refused_an_operator = False
        self.refused_a_value = False
        self.requests = 0
        self.handed_over = False
        self.held_a_plot = False

    def may_use_operators(self) -> bool:
        """Whether `==`, `-` and the like may run the student's code on the test's values."""
        self.used_an_operator = True
        return self._operators

    def plain(self, handle: Handle) -> Any:
        return self.apply(student_end.plain, handle)

    def equals_anything(self, handle: Handle) -> bool:
        return bool(self.apply(student_end.equals_anything, handle))

    def apply(self, function: Callable[..., Any] | int, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function, or the handle with this key, in the student's process.

        A stopped cell does not get to.
        """
        if self.stopped:
            raise StudentGone
        self.before_apply()
        self.calls += 1
        self.handed_over |= function is not student_end.run_cell
        return self._request(function, args, kwargs)

    def ask(self, function: Callable[..., Any], /, *args: Any) -> Any:
        """Like `apply`, for the grader's own requests, which run no student code."""
        self.handed_over |= function in (student_end.assign, student_end.delete)
        return self._request(function, args, {})

    def _request(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.requests += 1
        self._sent_as_handles.clear()
        serial = next(self._serials)
        try:
            request = self._pickler.message((serial, function, args, kwargs), b"?")
        except Exception:
            self.refused_a_value |= function is not student_end.assign
            raise
        values = changes.arguments([*args, *kwargs.values()], self._sent_as_handles)
        self._passed.append((serial, [v if type(v) in (list, dict, set) else None for v in values]))
        if self.witness:
            self.witness.look(values)
        kind, value, *details = self._exchange(request)
        while kind == "call":
            kind, value, *details = self._exchange(self._answer(value, *details))
        if kind == "raise":
            raise self._error(*value)
        if kind != "return":
            self.refused_a_value = True
            raise ValueError("the value is too large or too deeply nested to check")
        result, changed = sharing.unlink(value, values) if details[0] else value
        passed = dict(self._passed) | {serial: values} if changed else {}
        for request_number, place, state in changed:
            if request_number in passed:
                changes.restore(passed[request_number][place], state)
                values.append(passed[request_number][place])
        if self.witness:
            self.witness.crossed([*values, result])
        return result

    def decode_global(self, message: list[Buffer]) -> Any:
        """What `student_end.fetch` sent."""
        try:
            value, is_linked, _ = wire.decode(message, self._resolve)
        except wire.WireError:
            self.refused_a_value = True
            raise
        value = sharing.unlink(value, []) if is_linked else value
        if self.witness:
            self.witness.crossed([value])
        return value

    def _exchange(self, message: list[Buffer]) -> list[Any]:
        if self.lost:
            self._give_up()
        try:
            self.connection.send(*message)
            reply = wire.decode(
                self.connection.receive(wire.MAX_BYTES + _FRAMING_BYTES), self._resolve
            )
            kind, first, second, third, (stdout, stderr) = list.copy(reply)
        except OSError, EOFError, wire.WireError, TypeError, ValueError:
            self._give_up()
        if stdout:
            sys.stdout.write(stdout)
        if stderr:
            sys.stderr.write(stderr)
        return [kind, first, second, third]

    def _give_up(self) -> NoReturn:
        self.lost = True
        raise StudentGone from None

    def _answer(self, key: int, args: list[Any], kwargs: dict[str, Any]) -> list[Buffer]:
        self.handed_over = True
        try:
            return self._pickler.message((None, self._callbacks[key](*args, **kwargs)))
        except Exception as error:
            # Only its class and text, because the error may hold the test's frames and objects.
            kind = next(k for k in type(error).__mro__ if _is_importable(k))
            return [pickle.dumps((kind, str(error)))]

    def _resolve(self, key: int, lineage: list[str], protocols: list[str], error: Any) -> Any:
        if key not in self._handles:
            self.held_a_plot |= any(path.startswith("matplotlib.") for path in lineage)
            handle = handle_class(frozenset(protocols))(self, int(key), list.copy(lineage))
            self._handles[key] = self._error_class(error) if error else handle
        return self._handles[key]

    def _error_class(self, lineage: list[str]) -> type:
        """A library's own class, or a likeness of the student's that `except` can catch."""
        path, *parents = lineage
        if not path.startswith("__main__:") or path.partition(":")[2] in self.given_classes:
            return nearest_class(lineage, BaseException, self.given_classes)
        if path not in self._error_classes:
            lineages = (parents[start:] for start in range(len(parents)))
            bases = tuple(dict.fromkeys(map(self._error_class, lineages)))
            self._error_classes[path] = type(path.partition(":")[2], bases, {})
        return self._error_classes[path]

    def _error(self, lineage: list[str], text: str, args: list[Any], original: Any) -> Any:
        kind: Any = self._error_class(lineage)
        error = kind.__new__(kind)
        error.args = tuple(args)
        with contextlib.suppress(Exception):
            if str(error) != text:
                error.args = (text,)
        error.holdout_original = original
        return error

    def _reduce(self, value: Any) -> Any:
        """How to send a value that must not, or cannot, be pickled in the usual way."""
        kind: Any = type(value)
        original = getattr(value, "holdout_original", value) if issubclass(kind, tuple) else value
        if is_handle(original):
            self._sent_as_handles.add(id(value))
            return student_end.kept, (original._holdout_key,)
        if _is_notebooks_object(value):
            self._twinned[id(value)] = value
            return student_end.twin, (id(value), kind), vars(value)
        if isinstance(value, type) and self.given_classes.get(value.__name__) is value:
            return student_end.look_up, (value.__name__,)
        if issubclass(kind, Generator):
            return student_end.iterator, (lambda: next(value),)
        if _stays_here(value):
            self._callbacks[id(value)] = value
            name = getattr(value, "__name__", "function")
            return student_end.callback, (id(value), name, _bare_signature(value))
        return None


def is_handle(value: Any) -> bool:
    return issubclass(type(value), Handle)


def raised_by_student(error: BaseException) -> bool:
    return hasattr(error, "holdout_original")


def _stays_here(value: Any) -> bool:
    """A test's own functions are only ever called back, so their code never crosses."""
    kind = type(value)
    if kind is types.FunctionType:
        is_local = value.__module__ == "__main__" or "<" in value.__qualname__
        return is_local and not _is_importable(value)
    if kind is types.MethodType or kind is types.BuiltinMethodType:
        owner = value.__self__
        return owner is not None and not isinstance(owner, type | types.ModuleType)
    return kind.__module__ == "unittest.mock" and callable(value)


def _is_importable(thing: Any) -> bool:
    return getattr(sys.modules.get(thing.__module__), thing.__name__, None) is thing


def _is_notebooks_object(value: Any) -> bool:
    *own, _ = type(value).__mro__
    is_plain = all(kind.__module__ == "__main__" and "__slots__" not in vars(kind) for kind in own)
    return bool(own) and is_plain


def _bare_signature(function: Any) -> inspect.Signature | None:
    """Its parameters, without defaults or annotations, which could hold expected values."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except TypeError, ValueError:
        return None
    return inspect.Signature(
        [
            p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else None)
            for p in parameters
        ]
    )
