"""State that the test and the answer share without passing it: settings and helper modules."""

from ..question import Question, block, function, lines, raises


def _within(context):
    return lambda body: block(f"with {context}", body)


def _between(setting, undoing):
    return lambda body: lines(setting, block("try", body), block("finally", undoing))


def _settings(digits):
    """Ways to make a setting, code that feels it, code that does not, and a test of that."""
    warns = "warnings.warn('old', UserWarning)"
    yield (
        [
            _within("np.errstate(all='raise')"),
            _between("old = np.seterr(divide='raise')", "np.seterr(**old)"),
        ],
        "return np.ones(2) / 0",
        "return np.full(2, np.inf)",
        raises("$f()", "FloatingPointError"),
    )
    yield (
        [_within("np.errstate(all='raise')"), _within("warnings.catch_warnings(action='error')")],
        "return 1 / (1 + np.exp(np.clip(800.0, -50, 50)))",
        "return 1 / (1 + np.exp(800.0))",
        "assert $f() < 1e-9",
    )
    yield (
        [_within("warnings.catch_warnings(action='error')")],
        warns,
        "return 'old'",
        raises("$f()", "UserWarning"),
    )
    yield (
        [_within("warnings.catch_warnings(record=True, action='always') as heard")],
        warns,
        "return 'old'",
        "$f()\nassert [k.category for k in heard] == [UserWarning]",
    )
    yield (
        [
            _within(f"decimal.localcontext(prec={digits})"),
            _between(f"decimal.getcontext().prec = {digits}", "decimal.getcontext().prec = 28"),
        ],
        "return decimal.Decimal(1) / 3",
        "return decimal.Context(prec=28).divide(1, 3)",
        f"assert str($f()) == '0.' + '3' * {digits}",
    )
    yield (
        [
            _between(f"os.environ['DIGITS'] = '{digits}'", "del os.environ['DIGITS']"),
            _within(f"mock.patch.dict(os.environ, DIGITS='{digits}')"),
        ],
        "return int(os.environ.get('DIGITS', 0))",
        "return 0",
        f"assert $f() == {digits}",
    )
    yield (
        [
            _within(f"pd.option_context('display.precision', {digits})"),
            _between(
                f"pd.set_option('display.precision', {digits})",
                "pd.reset_option('display.precision')",
            ),
        ],
        "return pd.Series([1 / 3]).to_string(index=False)",
        "return '0.333333'",
        f"assert $f().strip() == '0.' + '3' * {digits}",
    )
    yield (
        [_within(f"np.printoptions(precision={digits})")],
        "return str(np.ones(1) / 3)",
        "return '[0.33333333]'",
        f"assert $f() == '[0.' + '3' * {digits} + ']'",
    )
    yield (
        [_within("contextlib.redirect_stdout(io.StringIO()) as printed")],
        f"print({digits})",
        f"return {digits}",
        f"$f()\nassert printed.getvalue() == '{digits}\\n'",
    )


def ambient_setting(rng):
    ways, right, wrong, test = rng.choice(list(_settings(rng.randrange(2, 6))))
    return Question(
        solution=function("", right),
        test=rng.choice(ways)(test),
        right=[function("", block("def inner()", right), "return inner()")],
        wrong=[function("", wrong)],
    )


_MODULE = """
RATE = 2
calls = 0
log = []

def scale(number):
    global calls
    calls += 1
    log.append(number)
    return RATE * number
"""


def helper_module(rng):
    """The answer must use the module's function, or must do without it."""
    using = ["return $m.scale(number)", "from $m import scale\nreturn scale(number)"]
    avoiding = ["return 2 * number", "return number + number"]
    check = "assert $f(4) == 8"
    counting = [
        ("before = $m.calls", check, "$m.calls == before + 1"),
        ("$m.calls = 0", check, "$m.calls == 1"),
        ("$m.log.clear()", check, "$m.log == [4]"),
    ]
    patches = [
        _between("$m.RATE = 5", "$m.RATE = 2"),
        _between("real, $m.scale = $m.scale, lambda k: 5 * k", "$m.scale = real"),
        _between("vars($m).update(RATE=5)", "vars($m).update(RATE=2)"),
        _within("mock.patch.object($m, 'scale', return_value=20)"),
    ]
    patching = [("", lines(check, patch("got = $f(4)")), "got == 20") for patch in patches]
    prepare, test, claim = rng.choice(counting * 2 + patching)
    must_use = rng.random() < 0.6
    right, wrong = (using, avoiding) if must_use else (avoiding, using)
    solution = function("number", right[0])
    return Question(
        module=_MODULE,
        given="import $m",
        solution=solution,
        prepare=prepare,
        test=lines(test, f"assert {claim}" if must_use else f"assert not ({claim})"),
        right=[function("number", right[1]), lines(solution, "$f(1)")],
        wrong=[function("number", body) for body in [*wrong, "return $m.scale(number) + 1"]],
    )
