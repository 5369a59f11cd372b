"""Given data: its types, and sizes on both sides of the boundary's thresholds."""

from dataclasses import dataclass

# Written out, so that they are still tried after the engine moves or drops a threshold.
COUNTS = (15, 16, 17, 199, 200, 201, 999, 1000, 1001)  # recent, watched, arguments
LENGTHS = (2040, 2056, 4095, 4096, 4097)  # the first read, a long column
AROUND_64_KB = (7200, 7300, 8191, 8192, 8193, 10_000, 65_000, 66_000)  # at 9, 8 and 1 bytes each


def size(rng):
    (sizes,) = rng.choices([range(3, 9), COUNTS, LENGTHS, AROUND_64_KB], [4, 2, 1, 3])
    return rng.choice(sizes)


def gap(rng):
    """How many other calls come between two that matter."""
    return rng.choice([0, 0, 1, 2, 14, 15, 16, 17, 40, *COUNTS[3:]])


def numbers(rng, first=99):
    """An expression for a list of small positive integers, of which the first is the largest."""
    step, length = rng.randrange(1, 89), size(rng)
    return f"[{first}] + [$v * {step} % 89 + 1 for $v in range({length - 1})]"


@dataclass(frozen=True)
class Container:
    """Code to make one from a list, to read it as a list, and to change it in place."""

    making: str
    reading: str
    changing: tuple[str, ...]

    def make(self, items):
        return self.making.replace("@", items)

    def read(self, name):
        return self.reading.replace("@", name)

    def change(self, rng, name):
        return rng.choice(self.changing).replace("@", name)


_ENDS = ("@[0] += 1", "@[-1] += 1")
_LIST = (*_ENDS, "@.sort()", "@.append(7)", "@.pop()")
_ARRAY = (*_ENDS, "@.sort()", "@ *= 2")
MUTABLE = (
    Container("@", "list(@)", _LIST),
    Container("list(map(float, @))", "list(@)", _LIST),
    Container("np.array(@)", "@.tolist()", _ARRAY),
    Container("np.array(@, dtype=float)", "@.tolist()", _ARRAY),
    Container("np.array(@).reshape(-1, 1)", "@[:, 0].tolist()", _ENDS),
    Container("np.array(list(map(str, @)), dtype=object)", "list(map(int, @))", ("@[-1] = '0'",)),
    Container("dict(enumerate(@))", "list(@.values())", ("@[0] += 1", "@.popitem()")),
    Container("[[k] for k in @]", "[k[0] for k in @]", ("@[0][0] += 1", "@[-1][0] += 1")),
    Container("{'rows': (@,)}", "list(@['rows'][0])", ("@['rows'][0].append(7)",)),
    Container("set(enumerate(@))", "[k[1] for k in sorted(@)]", ("@.discard((0, 99))",)),
    Container("collections.deque(@)", "list(@)", (*_ENDS, "@.rotate()")),
    Container("bytearray(@)", "list(@)", _ENDS),
    Container("array.array('d', @)", "list(@)", _ENDS),
    Container("types.SimpleNamespace(rows=@)", "list(@.rows)", ("@.rows.sort()",)),
    Container("pd.Series(@)", "@.tolist()", ("@.iloc[-1] += 1", "@ *= 2")),
    Container("pd.DataFrame({'a': @})", "@['a'].tolist()", ("@.loc[0, 'a'] = 0", "@['a'] *= 2")),
)
FIXED = (
    Container("tuple(@)", "list(@)", ()),
    Container("frozendict(enumerate(@))", "list(@.values())", ()),
    Container("' '.join(map(str, @))", "list(map(int, @.split()))", ()),
)


def container(rng, kinds=MUTABLE):
    """Lists and arrays half of the time, as in real courses."""
    return rng.choice(rng.choice([MUTABLE[:4], kinds]))
