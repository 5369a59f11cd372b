"""Values cross the boundary unchanged, and no message can do more than fail to decode."""

import collections
import contextlib
import datetime
import pickle
import socket
from concurrent.futures import ThreadPoolExecutor

import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_st

from holdout.engine.boundary import wire
from holdout.engine.channel import Channel

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
HASHABLE = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(2**200), 2**200),
    st.floats(allow_nan=False),
    st.text(st.characters()),
    st.binary(),
    st.fractions(),
    st.decimals(allow_nan=False),
    st.complex_numbers(allow_nan=False),
    st.dates(),
    st.datetimes(),
    st.timedeltas(),
    st.builds(range, st.integers(-9, 9), st.integers(-9, 9)),
)
VALUES = st.recursive(
    HASHABLE | st.sets(HASHABLE, max_size=3) | st.frozensets(HASHABLE, max_size=3),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.tuples(inner, inner),
        st.dictionaries(HASHABLE | st.tuples(HASHABLE), inner, max_size=3),
        st.builds(collections.deque, st.lists(inner, max_size=3)),
    ),
    max_leaves=8,
)
DAYS = pd.date_range("2020-01-01", periods=2, name="day")
FRAMES = [
    pd.DataFrame(),
    pd.DataFrame({"a": [1, 2], "b": ["x", None], "c": [0.5, np.nan]}, index=[7, 7]),
    pd.DataFrame([[1, 2]], columns=["a", "a"]),
    pd.DataFrame({"o": pd.Series(["x", "y"], dtype=object), "l": [[1], (2,)]}),
    pd.DataFrame({"n": pd.array([1, None]), "c": pd.Categorical(["b", "a"], ordered=True)}, DAYS),
    pd.DataFrame({"t": DAYS.tz_localize("Europe/Paris"), "d": DAYS - DAYS[0]}, DAYS.to_period("M")),
    pd.DataFrame({"s": ["x", None], "b": pd.array([True, None]), "f": pd.array([None, 0.5])}),
    pd.DataFrame({"t": pd.to_datetime(["2020-03-29 01:30", None], utc=True).as_unit("ms")}),
    pd.DataFrame({"sparse": pd.arrays.SparseArray([0, 3]), "p": DAYS.to_period("D")}),
    pd.DataFrame({"bin": pd.cut([1, 9], 2), "v": [1, 2]}).groupby("bin").agg(["min", "max"]),
    pd.DataFrame({"a": [1, 1], "b": ["x", "y"], "v": [True, False]}).set_index(["a", "b"]),
]


def crossed(value):
    message = wire.encode(value, lambda _: ["behind"])
    ours, theirs = map(Channel, socket.socketpair())
    with contextlib.closing(ours), contextlib.closing(theirs), ThreadPoolExecutor() as pool:
        pool.submit(theirs.send, *message)
        return wire.decode(ours.receive(), lambda word: word)


@seeded
@given(VALUES)
def test_plain_values_keep_their_value_and_type(value):
    assert crossed(value) == value
    assert type(crossed(value)) is type(value)


@seeded
@given(
    numpy_st.arrays(
        numpy_st.scalar_dtypes() | numpy_st.unicode_string_dtypes(min_len=1),
        numpy_st.array_shapes(min_dims=0, min_side=0, max_side=3),
    )
)
def test_arrays_keep_their_shape_and_dtype(array):
    np.testing.assert_array_equal(crossed(array.T), array.T, strict=True)
    for scalar in array.flat:
        assert type(crossed(scalar)) is type(scalar)


@pytest.mark.parametrize("dtype", ["f8", ">i4", "?", "M8[s]", "U3"])
def test_large_arrays_arrive_whole_and_writable(dtype):
    table = np.arange(300_000).reshape(-1, 3).astype(dtype)
    arrays = [table, table.T, table[:5], table[::2, 1]]
    for ours, theirs in zip(crossed(arrays), arrays, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)
        assert ours.flags.writeable
        assert ours.flags.aligned


def test_many_small_parts_count_against_the_limit():
    ours, theirs = map(Channel, socket.socketpair())
    with contextlib.closing(ours), contextlib.closing(theirs):
        theirs.send(*[b""] * 50)
        with pytest.raises(EOFError):
            ours.receive(limit=1000)


@pytest.mark.parametrize("frame", FRAMES)
def test_frames_keep_their_labels_and_dtypes(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=True)
    for _, column in frame.items():
        pd.testing.assert_series_equal(crossed(column), column)


def test_anything_else_stays_behind():
    class Sneaky(int):
        pass

    odd = [Sneaky(1), object(), print, np, datetime.date.today, np.array([object()])[0], Sneaky]
    assert crossed(odd) == ["behind"] * len(odd)


def extension(*parts):
    return msgpack.packb(msgpack.ExtType(0, msgpack.packb(list(parts))))


def nested(depth):
    data = msgpack.packb(0)
    for _ in range(depth):
        data = msgpack.packb(msgpack.ExtType(0, b"\x92\xa5tuple\x91" + data))
    return data


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps(print),
        extension("eval", "1"),
        extension("type", "object"),
        extension("array", "|O", [1], bytes(8)),
        extension("array", "<f8", [10**9], b""),
        extension("int", 10**12),
        extension("attachment"),
        nested(1000),
        b"\x91" * 100_000,
        b"\xdd\xff\xff\xff\xff",
    ],
    ids=range(10),
)
def test_hostile_messages_are_refused(data):
    with pytest.raises(wire.WireError):
        wire.decode([data], print)


@seeded
@given(VALUES | st.sampled_from(FRAMES), st.data())
def test_a_damaged_message_decodes_or_is_refused(value, data):
    message = bytearray(wire.encode(value, list)[0])
    message[data.draw(st.integers(0, len(message) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(wire.WireError):
        assert not isinstance(wire.decode([message], list), msgpack.ExtType)


def test_a_masked_array_cannot_pose_as_an_indexs_codes():
    """pandas would read outside the level, and crash."""
    codes = np.ma.array([0, 2], mask=[0, 1])
    (parts,) = wire.encode(["multi index", [pd.Index(["a", "b"])], [codes], [None]], list)
    with pytest.raises(wire.WireError):
        wire.decode([msgpack.packb(msgpack.ExtType(0, parts))], print)


def test_a_list_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(wire.WireError):
        wire.encode(loop, list)
