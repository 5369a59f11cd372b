"""Long arrays of Python objects, which are nearly always a table's columns of text.

Pickling one costs more than most answers do. Its addresses are plain numbers, so they can say
quickly which items are repeated, and whether any has been replaced.
"""

import marshal
import sys
from typing import Any

import numpy as np

from holdout.engine.boundary.sharing import SCALARS

_LONG = 4096


def is_long(array: Any) -> bool:
    """Only pandas has the tools for these, and a course without it seldom has such arrays."""
    return bool(array.dtype == object and array.size >= _LONG and "pandas" in sys.modules)


def take_apart(array: Any) -> list[Any]:
    """The shape, the items, and where each goes if that saves repeating them."""
    flat, codes = array.ravel(), None
    if is_long(array):
        addresses = np.frombuffer(flat.tobytes(), np.intp)
        if len(np.unique(addresses[:_LONG])) < _LONG // 2:
            codes, distinct = sys.modules["pandas"].factorize(addresses)
            places = np.empty_like(distinct)
            places[codes] = np.arange(len(codes))
            flat, codes = flat[places], codes.astype(np.min_scalar_type(len(distinct)))
    return [list(array.shape), flat.tolist(), codes]


def build(shape: list[int], items: list[Any], codes: Any) -> Any:
    flat = np.fromiter(list.copy(items), object, len(items))
    if codes is not None:
        flat = flat.take(np.ndarray.view(codes, np.ndarray))
    return flat.reshape(shape)


def reduce(array: Any) -> tuple[Any, ...]:
    """For pickle, whose record of what it has seen is most of its cost here."""
    shape, items, codes = take_apart(array)
    if SCALARS.issuperset(map(type, items)):
        return _unmarshal, (shape, marshal.dumps(items), codes)
    return build, (shape, items, codes)


def _unmarshal(shape: list[int], items: bytes, codes: Any) -> Any:
    return build(shape, marshal.loads(items), codes)


def fingerprint(array: Any) -> object:
    """None unless it is all text. The items are kept, so that no address can be used again."""
    if is_long(array) and sys.modules["pandas"].api.types.infer_dtype(array.ravel()) == "string":
        return array.shape, array.tobytes(), array.ravel().tolist()
    return None
