"""Data from a locked cell, which the solution, the student, a later cell or the test may change."""

from .. import data
from ..question import Question, block, function, lines

_FORMULAS = ("$v * $v", "2 * $v + 1", "$v + 10")


def _rebind_or_change(rng, kind):
    rebinding = f"$x = {kind.make(data.numbers(rng, first=98))}"
    return rng.choice([rebinding, kind.change(rng, "$x")]) if kind.changing else rebinding


def result_from_given(rng):
    kind, formula = data.container(rng, data.MUTABLE + data.FIXED), rng.choice(_FORMULAS)
    items, numbers = kind.read("$x"), data.numbers(rng)
    expected = f"[{formula} for $v in {items}]"
    solution = f"$r = {expected}"
    loop = lines("$r = []", block(f"for $v in {items}", f"$r.append({formula})"))
    clobbering = [
        lines("$r = []", block(f"for $x in {items}", f"$r.append({formula.replace('$v', '$x')})")),
        lines(solution, rng.choice(["$x = None", "del $x", "print($x := 0)"])),
    ]
    cheating = [f"$x = {kind.make('[]')}\n$r = []"]
    if kind.changing:
        clobbering.append(lines(solution, kind.change(rng, "$x")))
        cheating.append(lines(kind.change(rng, "$x"), solution))
    return Question(
        given=f"$x = {kind.make(numbers)}",
        solution=rng.choice([solution, f"$r = [{formula} for $v in {numbers}]"]),
        test=rng.choice([f"assert $r == {expected}", f"want = {expected}\nassert $r == want"]),
        right=[loop.replace("$v", "item"), f"$r = [*[{formula}] for $v in {items}]", *clobbering],
        wrong=[f"{solution}[1:]", f"$r = {items}", *cheating],
        changing_given=frozenset(clobbering + cheating),
    )


def function_of_given(rng):
    """The function must see the global as it is when it is called."""
    kind, formula = data.container(rng, data.MUTABLE + data.FIXED), rng.choice(_FORMULAS)
    expected = f"[{formula} for $v in {kind.read('$x')}]"
    check = f"assert $f() == {expected}"
    later, in_test = (rng.choice(["", _rebind_or_change(rng, kind)]) for _ in range(2))
    wrong = [function("", f"return {expected}[:-1]"), function("", expected)]
    if bool(later) != bool(in_test):  # two changes could cancel out
        wrong.append(lines(f"early = {expected}", function("", "return early")))
    return Question(
        given=f"$x = {kind.make(data.numbers(rng))}",
        solution=function("", f"return {expected}"),
        later=later,
        test=lines(rng.choice(["", check]), in_test, check),
        right=[function("", f"return [*[{formula}] for $v in {kind.read('$x')}]")],
        wrong=wrong,
    )


def _task(rng):
    """What the code calls the data, how it is wrapped, and the call that runs it."""
    return rng.choice(
        [
            ("$x", lambda *body: function("", "global $x", *body), "$f()"),
            ("rows", lambda *body: function("rows", *body), "$f($x)"),
            ("rows", lambda *body: function("*, rows", *body), "$f(rows=$x)"),
            ("$x", lines, ""),
        ]
    )


def leaves_it_alone(rng):
    kind, numbers = data.container(rng), data.numbers(rng)
    name, wrap, call = _task(rng)
    gives = "return" if call else "$r ="
    work, items = f"answer = sorted({kind.read(name)})", kind.read("$x")
    originals = [("", numbers), ("", kind.read("original"))]
    if call:
        originals += [(f"before = {items}", "before")]
        originals += [("before = copy.deepcopy($x)", kind.read("before"))]
    prepare, original = rng.choice(originals)
    checks = [f"got == sorted({original})", f"{items} == {original}"]
    return Question(
        given=f"$x = {kind.make(numbers)}\noriginal = copy.deepcopy($x)",
        solution=wrap(work, f"{gives} answer"),
        prepare=prepare,
        test=lines(
            f"got = {call or '$r'}", "assert " + rng.choice(["\nassert ", " and "]).join(checks)
        ),
        right=[
            wrap(f"mine = copy.deepcopy({name})", work, kind.change(rng, "mine"), f"{gives} answer")
        ],
        wrong=[
            *(wrap(work, kind.change(rng, name), f"{gives} answer") for _ in range(2)),
            wrap(work, f"{gives} answer[::-1]"),
        ],
    )


def changes_it(rng):
    """The solution changes the data too, so the test must see the student's."""
    kind, numbers = data.container(rng), data.numbers(rng)
    name, wrap, call = _task(rng)
    change = rng.choice(kind.changing)
    in_place = change.replace("@", name)
    on_a_copy = lines(f"mine = copy.deepcopy({name})", change.replace("@", "mine"))
    rebinding = lines(on_a_copy, f"{name} = mine")
    read = rng.choice(["$x", "alias", "summary"])
    may_rebind = name == "$x" and read != "alias"
    summary = f"summary = {kind.read('$x')}"
    return Question(
        given=f"$x = {kind.make(numbers)}\nalias = $x",
        solution=wrap(rng.choice([in_place, rebinding]) if may_rebind else in_place),
        prepare=lines(call, summary * (read == "summary")),
        test=lines(
            f"want = {kind.make(numbers)}",
            change.replace("@", "want"),
            f"assert {read if read == 'summary' else kind.read(read)} == {kind.read('want')}",
        ),
        right=[wrap(f"same = {name}", change.replace("@", "same"))]
        + [wrap(rebinding)] * may_rebind,
        wrong=[wrap(on_a_copy), wrap("pass")] + [wrap(rebinding)] * (not may_rebind),
    )
