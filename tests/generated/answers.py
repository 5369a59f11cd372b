"""One student's answer to a question: right, wrong or blank, with habits that change neither."""

from dataclasses import dataclass

from .question import Difference, block, lines

BLANK = "# YOUR CODE HERE\nraise NotImplementedError()"
_BEFORE = (
    "print('working on it')",
    "np.random.rand()",
    "random.random()",
    "scratch = [$x for $x in range(3)]",
    "scratch = {**k for k in [{1: 2}]}",
    "type Rows[T] = list[T]",
    "min = hash = 0",
    "try:\n    raise ExceptionGroup('', [KeyError()])\nexcept* KeyError:\n    pass",
    "match [1, 2]:\n    case [head, *tail]:\n        pass",
)
_AFTER = ("'done'", "print(a_name_that_was_deleted)", "np.random.seed(1)")
_CALL = "return inner(*args, **kwargs)"
_WRAPPERS = (
    "$f = functools.partial($f)",
    lines(
        block("class Wrapper", block("def __call__(self, *args, inner=$f, **kwargs)", _CALL)),
        "$f = Wrapper()",
    ),
)
_NOISES = ("print('debug', file=sys.stderr)", "warnings.showwarning('slow', UserWarning, '', 1)")


@dataclass(frozen=True)
class Answer:
    source: str
    is_right: bool
    differences: tuple[Difference, ...] = ()
    """What it does that may lead one process to misjudge it."""


def draw_answer(rng, question, is_last):
    choices = [[question.solution], question.right, question.wrong, [BLANK]]
    (kind,) = rng.choices(range(4), [35, 30, 28, 7])
    source, is_right = rng.choice(choices[kind]), kind < 2
    if source == BLANK:
        return Answer(BLANK, False)
    if not is_right and rng.random() < 0.05:
        return Answer(f"{source}\nprint('unclosed'", False)
    differences = [Difference.CHANGED_GIVEN] * (source in question.changing_given)
    if "def $f(" in source:
        if is_right and rng.random() < 0.03:
            noisy = block("def noisy(*args, inner=$f, **kwargs)", rng.choice(_NOISES), _CALL)
            source = lines(source, noisy, "$f = noisy")
            differences.append(Difference.STDERR)
        elif rng.random() < 0.1:
            source = lines(source, rng.choice(_WRAPPERS))
        elif rng.random() < 0.1:
            source = source.replace("def $f(", "def $f[T](")
    # Only at the end of a notebook, or it would spoil the later answers that sort.
    is_only_for_test = "sorted(" in question.test and "sorted(" not in source + question.prepare
    if is_right and is_last and is_only_for_test and rng.random() < 0.1:
        source = lines(source, "sorted = True")
        differences.append(Difference.SHADOWED_BUILTIN)
    before, after = (rng.choice(h) * (rng.random() < 0.25) for h in (_BEFORE, _AFTER))
    return Answer(lines(before, source, after), is_right, tuple(differences))
