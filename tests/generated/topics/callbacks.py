"""Answers that call a function of the test's."""

from .. import data
from ..question import Question, block, function, lines, raises

_MAPS = (
    "return [action(k) for k in items]",
    "return list(map(action, items))",
    "return [*(action(k),) for k in items]",
    block("with futures.ThreadPoolExecutor(3) as pool", "return list(pool.map(action, items))"),
    block("with futures.ThreadPoolExecutor(1) as pool", "return list(pool.map(action, items))"),
)
_REFUSING = block("def action(k)", "error = KeyError(k)", "error.culprit = k", "raise error")


def calls_back(rng):
    # Now and then, so many calls that crossing for each would be too slow.
    count = rng.choice([99_000, 101_000, 10**6] if rng.random() < 0.01 else [3, 5, *data.COUNTS])
    call, doubled = f"$f(action, range({count}))", f"list(range(0, {2 * count}, 2))"
    pure = f"assert {call} == {doubled}"
    prepare, test = rng.choice(
        [
            ("action = lambda k: 2 * k", pure),
            ("action = functools.partial(operator.mul, 2)", pure),
            ("$x = 2\naction = lambda k: $x * k", pure),
            (
                lines("seen = []", block("def action(k)", "seen.append(2 * k)")),
                f"{call}\nassert sorted(seen) == {doubled}",
            ),
            ("seen = set()\naction = seen.add", f"{call}\nassert seen == set(range({count}))"),
            (
                "seen = []\n" + block("class Spy", "def __call__(self, k): seen.append(k)"),
                f"action = Spy()\n{call}\nassert sorted(seen) == list(range({count}))",
            ),
            (_REFUSING, raises(call, "KeyError", "assert error.culprit == error.args[0] == 0")),
            (
                "action = lambda row: row.append(1)",
                f"rows = [[] for _ in range({count})]\n$f(action, rows)\n"
                f"assert rows == [[1]] * {count}",
            ),
        ]
    )
    maps = _MAPS if count < 10_000 else _MAPS[:3]  # a future for each is slow in any grader
    wrong = ["return list(items)", "return [action(k) for k in items[1:]]"]
    return Question(
        solution=function("action, items", maps[0]),
        prepare=prepare,
        test=test,
        right=[function("action, items", body) for body in maps[1:]],
        wrong=[function("action, items", body) for body in wrong],
    )
