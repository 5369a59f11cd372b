"""Random streams. No test names a drawn value, since an unseeded one differs between runs."""

from .. import data
from ..question import Question, function, lines

# How to seed a stream, and its name.
_GLOBAL = (("random.seed(@)", "random"), ("np.random.seed(@)", "np.random"))
_OWN = (
    ("stream = np.random.default_rng(@)", "stream"),
    ("stream = np.random.RandomState(@)", "stream"),
    ("stream = random.Random(@)", "stream"),
)


def _draws(stream, count):
    return f"[{stream}.random() for _ in range({count})]"


def drawn_data(rng):
    """A locked cell draws data, perhaps after a student has drawn from the same stream."""
    seeding, stream = rng.choice(_GLOBAL * 2 + _OWN)
    is_seeded = rng.random() < 0.7
    start = seeding.replace("@", str(rng.randrange(99)) if is_seeded else "")
    start = start if is_seeded or stream == "stream" else ""
    draw = f"$x = {data.container(rng, data.MUTABLE[:2]).make(_draws(stream, data.size(rng)))}"
    given, later = rng.choice(
        [(start, draw), (lines(start, draw), ""), (start, lines(start, draw))]
    )
    solution = function("", "return sorted($x)") if later else "$r = sorted($x)"
    stray = f"{stream}.random()"
    return Question(
        given=given,
        solution=rng.choice([solution, solution, lines(stray, solution)]),
        later=later,
        test=f"assert {'$f()' if later else '$r'} == sorted($x)",
        right=[solution, lines(stray, solution), lines(solution, seeding.replace("@", "123"))],
        wrong=[f"{solution}[1:]", solution.replace("$x", _draws("random.Random(-500)", 3))],
    )


def shared_stream(rng):
    """The test and the student's function draw from one stream, in turn."""
    seeding, stream = rng.choice(_GLOBAL * 2 + _OWN)
    start = seeding.replace("@", str(rng.randrange(99)))
    restart, save = start, ""
    if stream != "stream" and rng.random() < 0.4:
        get, put = ("getstate", "setstate") if stream == "random" else ("get_state", "set_state")
        save, restart = f"state = {stream}.{get}()", f"{stream}.{put}(state)"
    passed = rng.choice(["", "stream"]) if stream == "stream" else ""
    count, before, after = rng.randrange(1, 5), rng.choice([0, 0, 2]), rng.choice([0, 0, 2])
    solution = function(passed, f"return {_draws(stream, count)}")
    return Question(
        given=start,
        solution=solution,
        prepare=save or start,
        test=lines(
            f"got = {_draws(stream, before)} + $f({passed}) + {_draws(stream, after)}",
            restart,
            f"assert got == {_draws(stream, before + count + after)}",
        ),
        right=[lines(solution, f"$f({passed})"), lines(f"{stream}.random()", solution)],
        wrong=[
            function(passed, f"return {_draws(stream, count + 1)}[1:]"),
            function(passed, f"return {_draws('random.Random(-500)', count)}"),
        ],
    )
