"""Errors that carry more than a message."""

from ..question import Question, block, function, lines, raises

_CLASS = block(
    "class $C(ValueError)",
    block("def __init__(self, code)", "super().__init__(f'bad {code}')", "self.code = code"),
)
# How to make the error, what catches it, and what a test may ask of it.
_ERRORS = (
    ("error = $C(n)", "$C", ["error.code == 2", "str(error) == 'bad 2'"]),
    ("error = $C(n)", "ValueError", ["vars(error) == {'code': 2}", "error.args == ('bad 2',)"]),
    ("error = KeyError(n)", "LookupError", ["error.args == (2,)", "str(error) == '2'"]),
    ("error = ValueError()\nerror.rows = [n]", "ValueError", ["error.rows == [2]"]),
    ("error = ValueError()\nerror.add_note(str(n))", "ValueError", ["error.__notes__ == ['2']"]),
    (
        "error = ValueError()\nerror.__cause__ = KeyError(n)",
        "ValueError",
        ["isinstance(error.__cause__, KeyError) and error.__cause__.args == (2,)"],
    ),
    (
        "error = OSError(n, 'no', 'a.txt')",
        "OSError",
        ["(error.errno, error.filename) == (2, 'a.txt')"],
    ),
    ("error = StopIteration(n)", "StopIteration", ["error.value == 2"]),
    ("error = SystemExit(n)", "SystemExit", ["error.code == 2"]),
    ("error = json.JSONDecodeError('no', 'abcd', n)", "ValueError", ["error.pos == 2"]),
    (
        "error = ExceptionGroup('all', [$C(k) for k in range(n)])",
        "ExceptionGroup",
        ["len(error.exceptions) == 2", "error.subgroup(ValueError).exceptions[-1].code == 1"],
    ),
    (
        "error = ExceptionGroup('all', [KeyError(k) for k in range(n)])",
        "*KeyError",
        ["[k.args for k in error.exceptions] == [(0,), (1,)]"],
    ),
)


def raises_with_details(rng):
    making, caught, claims = rng.choice(_ERRORS)
    definition = _CLASS * ("$C" in making)
    given, own = rng.choice([(definition, ""), ("", definition)])

    def answer(*body):
        return lines(own, function("n", *body))

    return Question(
        given=given,
        solution=answer(making, "raise error"),
        test=raises("$f(2)", caught, f"assert {rng.choice(claims)}"),
        right=[answer(making, block("match n", block("case int()", "raise error")))],
        wrong=[
            answer("n += 1", making, "raise error"),
            answer(making, "return error"),
            answer("raise RuntimeError(n)"),
        ],
    )
