"""Which object it is: fresh results, caches, stored arguments and views."""

from .. import data
from ..question import Question, block, function, lines


def fresh_or_same(rng):
    """Equal values, where the test asks whether they are one object."""
    kind, numbers = data.container(rng), data.numbers(rng)
    made = kind.make(numbers)
    fresh = [function("rows", f"return {made}"), function("rows", "return copy.deepcopy(rows)")]
    kept = [
        function(f"rows, kept={made}", "return kept"),
        lines(f"kept = {made}", function("rows", "return kept")),
        lines(f"build = functools.cache(lambda: {made})", function("rows", "return build()")),
    ]
    echo = [function("rows", "return rows")]
    other, same, different = rng.choice(
        [("second", kept + echo, fresh), ("$x", echo, fresh + kept)]
    )
    must_be_same = rng.random() < 0.4
    right, wrong = (same, different) if must_be_same else (different, same)
    is_same = rng.choice(
        [
            ("", f"first is {other}"),
            ("", f"any(k is first for k in [{other}])"),
            (kind.change(rng, "first"), f"{kind.read('first')} == {kind.read(other)}"),
        ]
    )
    is_inline = other == "second" and rng.random() < 0.3
    change, claim = ("", "$f($x) is $f($x)") if is_inline else is_same
    return Question(
        given=f"$x = {made}",
        solution=right[0],
        prepare="first = $f($x)",
        test=lines(
            f"assert {kind.read('first')} == {numbers}",
            block(f"for _ in range({min(data.gap(rng), 17)})", "$f($x)"),
            "second = $f($x)",
            change,
            f"assert {claim}" if must_be_same else f"assert not ({claim})",
        ),
        right=right,
        wrong=wrong,
    )


def kept_by_an_object(rng):
    """An object shares its argument or its result with the test, or must not."""
    kind, numbers = data.container(rng), data.numbers(rng)
    change = rng.choice(kind.changing)

    def holder(taking, giving):
        return block(
            "class $C",
            block("def __init__(self, rows)", f"self.rows = {taking}"),
            block("def get(self)", f"return {giving}"),
            block("def items(self)", f"return {kind.read('self.rows')}"),
            block("def change(self)", change.replace("@", "self.rows")),
            block("def ping(self)", "return 1"),
        )

    sharing = holder("rows", "self.rows")
    copying = holder("copy.deepcopy(rows)", "copy.deepcopy(self.rows)")
    must_share = rng.random() < 0.5
    right, wrong = (sharing, copying) if must_share else (copying, sharing)
    shared = rng.choice(["mine", "theirs"])
    changing = rng.choice(["box.change()", change.replace("@", shared)])
    return Question(
        solution=right,
        prepare=lines(
            f"mine = {kind.make(numbers)}",
            "box = $C(mine)",
            "theirs = box.get()" * (shared == "theirs"),
        ),
        test=lines(
            block(f"for _ in range({data.gap(rng)})", "box.ping()"),
            changing,
            f"assert box.items() {'==' if must_share else '!='} {kind.read(shared)}",
        ),
        right=[right.replace("class $C:", "class $C[T]:\n    __slots__ = ('rows',)")],
        wrong=[wrong],
    )


def view_or_copy(rng):
    views = ["rows[1:]", "rows.view()[1:]", "np.asarray(rows)[1:]"]
    copies = ["rows[1:].copy()", "np.delete(rows, 0)", "rows[1:] + 0"]
    must_be_view = rng.random() < 0.5
    right, wrong = (views, copies) if must_be_view else (copies, views)
    change, claim = rng.choice(
        [
            ("", "np.shares_memory(part, $x)"),
            ("", "not part.flags.owndata"),
            ("part[0] = -1", "$x[1] == -1"),
            ("$x[1] = -1", "part[0] == -1"),
        ]
    )
    return Question(
        given=f"$x = np.array({data.numbers(rng)})",
        solution=function("rows", f"return {right[0]}"),
        prepare="part = $f($x)",
        test=lines(change, f"assert len(part) == len($x) - 1 and ({claim}) == {must_be_view}"),
        right=[function("rows", f"return {code}") for code in right],
        wrong=[function("rows", f"return {code}") for code in wrong],
    )
