"""Carrying a call's changes to its arguments back to the test, as if in one process."""

import collections
import copy
import copyreg
import io
import pickle
import random
import sys
import types
from typing import Any

import xxhash

from holdout.engine.boundary import sharing, wire
from holdout.engine.channel import Buffer

RECENT = 16
"""For how many requests an argument that the student's code has stored is still watched."""
_MOST_ARGUMENTS = 1000
_FIXED = (int, float, complex, str, bytes, range, types.NoneType)
_CODE = (type, types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.ModuleType)
_UNCHANGING = _FIXED + _CODE
_CONTAINERS = (list, bytearray, collections.deque, dict, set)


def arguments(values: list[Any], except_ids: set[int]) -> list[Any]:
    """The values that can change, then those nested in them. Both sides number them alike."""
    if sharing.SCALARS.issuperset(map(type, values)):
        return []
    found, seen, todo = [], set(except_ids), list(values)
    for value in todo:
        if issubclass(type(value), _UNCHANGING) or id(value) in seen:
            continue
        seen.add(id(value))
        todo += sharing.parts(value)
        if type(value) is not tuple:
            found.append(value)
        if len(found) == _MOST_ARGUMENTS:
            break
    return found


def contents(value: Any) -> bytes:
    """A digest of a value's data, which is the same in either process."""
    try:
        return digest(wire.encode(value, lambda _: []))
    except Exception:
        return b""


def digest(message: list[Buffer]) -> bytes:
    return b"".join(map(xxhash.xxh3_128_digest, message))


def is_container(value: Any) -> bool:
    return isinstance(value, _CONTAINERS) or is_table(value)


def is_table(value: Any) -> bool:
    return _is(value, "numpy", "ndarray") or _is_labelled(value)


def fingerprint(value: Any) -> object:
    """Something that differs after any change to the value, within one process."""
    ndarray = _class("numpy", "ndarray")
    if type(value) is ndarray and (quick := wire.numpy_kinds().fingerprint(value)):
        return quick
    if type(value) is list and not sharing.parts(value):
        return pickle.dumps(value)
    aside: list[object] = []

    def set_aside(array: Any) -> Any:
        aside.append(wire.numpy_kinds().fingerprint(array))
        return (tuple, ()) if aside[-1] else array.__reduce_ex__(5)

    def note(buffer: pickle.PickleBuffer) -> None:
        aside.append(digest([buffer.raw()]))

    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled, protocol=5, buffer_callback=note)
    pickler.dispatch_table = copyreg.dispatch_table | {ndarray: set_aside}
    try:
        pickler.dump(value)
    except Exception:
        return object()  # equal to nothing, so the value counts as changed
    return pickled.getvalue(), aside


def state_of(value: Any) -> Any:
    if is_container(value):
        return copy.copy(value)  # the value itself would cross as a link to the old one
    if _is(value, "numpy.random", "Generator"):
        return value.bit_generator.state
    if _is(value, "numpy.random", "RandomState"):
        return value.get_state()
    if isinstance(value, random.Random):
        return value.getstate()
    return dict(getattr(value, "__dict__", {}))


def restore(value: Any, state: Any) -> None:
    """Give `value`, in place, a state from `state_of`."""
    if isinstance(value, list | bytearray | collections.deque):
        value.clear()
        value.extend(state)
    elif isinstance(value, dict | set):
        value.clear()
        value.update(state)
    elif _is(value, "numpy", "ndarray"):
        value.resize(state.shape, refcheck=value.size != state.size)
        value[...] = state
    elif _is_labelled(value):
        value.__init__(state)
    elif _is(value, "numpy.random", "Generator"):
        value.bit_generator.state = state
    elif _is(value, "numpy.random", "RandomState"):
        value.set_state(state)
    elif isinstance(value, random.Random):
        value.setstate(state)
    elif hasattr(value, "__dict__"):
        restore(vars(value), state)


def has_identity(value: Any) -> bool:
    """Whether a copy would not do: a random stream, or an object of the notebook's own class."""
    module = type(value).__module__
    return isinstance(value, random.Random) or module.startswith(("numpy.random", "__main__"))


def _is_labelled(value: Any) -> bool:
    return _is(value, "pandas", "DataFrame") or _is(value, "pandas", "Series")


def _is(value: Any, module: str, name: str) -> bool:
    return isinstance(value, _class(module, name))


def _class(module: str, name: str) -> Any:
    """Without importing the library. If it is not loaded, nothing is an instance."""
    return getattr(sys.modules.get(module), name, ())
