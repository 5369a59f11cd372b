"""Unusual types of result, crossed with the ways in which tests consume them.

Each value depends on `n`. A test has the answer's as `got`, and the plain one as `want`.
"""

from dataclasses import dataclass, field

from .. import data
from ..question import Question, block, function, lines


@dataclass(frozen=True)
class Shape:
    plain: str
    claims: list[str]
    """What holds of the plain value and of its subclasses."""
    base: str = ""
    subclasses: list[str] = field(default_factory=list)
    lookalikes: list[str] = field(default_factory=list)
    loose_claims: list[str] = field(default_factory=list)
    """What holds of lookalikes too."""
    classes: str = ""
    """Definitions in the answer, which the test may name."""


def _own(base):
    return f"type('Mine', ({base},), {{}})(value)"


_JSON = "json.dumps(got) == json.dumps(want)"
_BUILT_IN = (
    Shape(
        "[k % 7 for k in range(n)]",
        ["got == want", _JSON, "[0] + got == [0] + want", "got[1:] * 2 == want[1:] * 2"],
        "list",
        [_own("list")],
        ["tuple(value)", "iter(value)", "(k for k in value)", "array.array('i', value)",
         "collections.deque(value)", "collections.UserList(value)", "np.array(value)"],
        ["sorted(got) == sorted(want)", "list(got) == want", "np.array_equal([*got], want)"],
    ),
    Shape(
        "{str(k): k for k in range(n)}",
        ["got == want", _JSON, "({'a': 1} | got) == ({'a': 1} | want)"],
        "dict",
        [_own("dict"), "collections.OrderedDict(value)", "collections.defaultdict(int, value)"],
        ["frozendict(value)", "types.MappingProxyType(value)", "collections.ChainMap(value)"],
        ["dict(got) == want", "sorted(got.items()) == sorted(want.items())", "{**got} == want"],
    ),
    Shape(
        "'a' * n",
        ["got == want", _JSON, "re.fullmatch('a{%d}' % n, got)", "'-'.join([got]) == want",
         "'>' + got == '>' + want", "got in {want}"],
        "str",
        [_own("str"), "np.str_(value)", "enum.StrEnum('Word', {'A': value}).A"],
        ["collections.UserString(value)", "pathlib.PurePath(value)"],
        ["str(got) == want", "f'{got}' == want"],
    ),
    Shape(
        "n",
        [_JSON, "len(range(got)) == want", "got << 70 == want << 70", "f'{got:d}' == str(want)"],
        "int",
        [_own("int"), "enum.IntEnum('Level', {'A': value}).A"],
        ["np.int64(value)", "fractions.Fraction(value)", "decimal.Decimal(value)", "float(value)"],
        ["got == want", "1 + got == want + 1", "math.isclose(got, want)", "{want: 1}.get(got)"],
    ),
    Shape(
        "n / 4",
        [_JSON, "np.allclose(got, want, rtol=0)", "got.hex() == want.hex()"],
        "float",
        [_own("float"), "np.float64(value)"],
        ["np.float32(value)", "fractions.Fraction(value)", "np.array(value)"],
        ["abs(got - want) < 1e-9", "math.isclose(got, want)", "round(float(got), 2) == want"],
    ),
    Shape(
        "(n, 2)",
        ["got == want", _JSON, "(0,) + got == (0,) + want", "'%d %d' % got == '%d %d' % want"],
        "tuple",
        [_own("tuple"), "collections.namedtuple('Pair', 'a b')(*value)"],
        ["list(value)", "np.array(value)"],
        ["tuple(got) == want", "np.allclose(got, want, rtol=0)", "divmod(*got) == divmod(*want)"],
    ),
    Shape(
        "b'a' * n",
        ["got in {want}", "got.decode() == 'a' * n"],
        "bytes",
        [_own("bytes")],
        ["bytearray(value)", "memoryview(value)"],
        ["got == want", "b'>' + got == b'>' + want", "re.fullmatch(b'a{%d}' % n, got)"],
    ),
    Shape(
        "np.arange(2.0 * n).reshape(2, n)",
        ["(got.T == want.T).all()", "got.shape == want.shape and got.dtype == float"],
        "np.ndarray",
        ["value.view(np.matrix)", "np.ma.array(value)", "value.view(type('M', (np.ndarray,), {}))"],
        ["value.tolist()", "pd.DataFrame(value)"],
        ["np.allclose(got, want)", "np.testing.assert_array_equal(got, want) is None"],
    ),
)  # fmt: skip
_SERIES = ["pd.testing.assert_series_equal(got, want) is None", "got.equals(want)"]
_DATED = "pd.Series(range(n % 50), pd.date_range('2020-01-31', periods=n % 50, freq=@))"
_OTHERS = (
    Shape("bytearray(n)", ["got.append(0) or len(got) == n + 1"], "bytearray"),
    Shape("array.array('i', range(n))", ["got == want", "got.tobytes() == want.tobytes()"]),
    Shape("frozendict(a=n)", ["got in {want}", "got | {} == want"], "frozendict"),
    Shape(
        "$C(n % 2)",
        ["got is want", "got.name == want.name", "got in {want}"],
        "$C",
        classes="class $C(enum.Enum):\n    EVEN = 0\n    ODD = 1",
    ),
    Shape(
        "$C(n, [1])",
        ["got == want", "dataclasses.asdict(got) == {'size': n, 'tags': [1]}",
         "dataclasses.replace(got, tags=[]).size == n", "repr(got) == repr(want)"],
        "$C",
        classes="@dataclasses.dataclass\nclass $C:\n    size: int\n    tags: list",
    ),
    Shape(
        "[$C, None][n % 2]",
        ["got is want", "[got] == [want]", "repr(got) == repr(want)"],
        classes="$C = sentinel('$C')",
    ),
    Shape(
        "t'size {n:>4}'",
        ["got.values == (n,)", "[k.value for k in (got + want).interpolations] == [n, n]"],
        "type(t'')",
    ),
    Shape(
        "datetime.datetime.fromtimestamp(3600 * n, zoneinfo.ZoneInfo('Europe/Paris'))",
        ["got == want and got.tzinfo.key == 'Europe/Paris'", "got.isoformat() == want.isoformat()",
         "not want - got"],
        "datetime.datetime",
    ),
    *(
        Shape(
            f"sparse.{kind}(sparse.eye(n))",
            ["(got != want).nnz == 0", "sparse.issparse(got) and got.nnz == n",
             "(want @ got).sum() == n", "(got @ np.ones(n)).sum() == n"],
        )
        for kind in ("csr_matrix", "coo_array")
    ),
    Shape(
        "np.array([(k, 'a') for k in range(n)], dtype=[('id', int), ('tag', 'U1')])",
        ["np.array_equal(got, want)", "got['id'].sum() == want['id'].sum()"],
        "np.ndarray",
        ["value.view(np.recarray)"],
    ),
    Shape("np.full((2, 2), n).view(np.matrix)", ["(got * got)[0, 1] == 2 * n * n"], "np.matrix"),
    *(
        Shape(_DATED.replace("@", frequency), _SERIES, "pd.Series")
        for frequency in ("pd.DateOffset(months=1)", "'B', tz='UTC'")
    ),
    Shape("pd.Series(['a', None] * n, dtype='category')", _SERIES, "pd.Series"),
    Shape(
        "pd.DataFrame({'a': range(n), 'b': [str(k % 3) for k in range(n)]})",
        ["pd.testing.assert_frame_equal(got, want) is None", "got.to_json() == want.to_json()"],
        "pd.DataFrame",
    ),
    Shape(
        "(k for k in range(n))",
        ["next(got) == 0 and len(list(got)) == n - 1"],
        "types.GeneratorType",
    ),
)  # fmt: skip
# How the value is packed, and how the test takes it out.
_PACKINGS = (("@", ""),) * 4 + (("[@]", "[0]"), ("{'a': @}", "['a']"), ("(1, @)", "[1]"))


def _claims(shape):
    """Each claim, with the forms of the value that pass it and those that are known to fail."""
    own = ["value", *shape.subclasses]
    yield from ((claim, own, []) for claim in shape.claims)
    yield from ((claim, own + shape.lookalikes, []) for claim in shape.loose_claims)
    if shape.base:
        claim = shape.claims[0]
        yield f"isinstance(got, {shape.base}) and ({claim})", own, shape.lookalikes
        yield f"type(got) is {shape.base} and ({claim})", own[:1], own[1:] + shape.lookalikes


def returned_value(rng):
    shape = rng.choice(rng.choice([_BUILT_IN, _BUILT_IN, _OTHERS]))
    claim, passing, failing = rng.choice(list(_claims(shape)))
    packing, unpacking = rng.choice(_PACKINGS)
    size, is_function = data.size(rng), rng.random() < 0.7
    given, own = rng.choice([(shape.classes, ""), ("", shape.classes)])

    def answer(form, slip=""):
        work, result = lines(slip, f"value = {shape.plain}"), packing.replace("@", form)
        if is_function:
            return lines(own, function("n", work, f"return {result}"))
        return lines(own, block("def build(n)", work, f"return {result}"), f"$r = build({size})")

    return Question(
        given=given,
        solution=answer(rng.choice(passing) if rng.random() < 0.2 else "value"),
        prepare=f"n = {size}\ngot = {'$f(n)' if is_function else '$r'}{unpacking}",
        test=f"want = {shape.plain}\nassert {claim}",
        right=[answer(form) for form in passing],
        wrong=[answer(rng.choice(passing), "n += 1"), answer("..."), *map(answer, failing[:3])],
    )
