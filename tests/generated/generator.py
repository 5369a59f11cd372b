"""From a seed to a small course: questions that share one notebook, and a class's answers."""

import random
import re
from dataclasses import dataclass, replace
from string import Template

from .answers import Answer, draw_answer
from .question import Difference, block, lines
from .topics import WEIGHTS

QUESTIONS, STUDENTS, POINTS = 6, 8, 2.0
_LOOP_NAMES = ("x", "y", "v", "i")
_GIVEN_NAMES = (*_LOOP_NAMES, "data", "seed_mass", "seeds", "input", "max", "filter", "id")
_RESULT_NAMES = ("format", "bin", "ascii", "dir", "oct", "slice")  # built in, and used nowhere
_MODULES = """array collections contextlib copy dataclasses datetime decimal enum fractions
functools io json math operator os pathlib random re sys types warnings zoneinfo"""
_IMPORTS = {name: f"import {name}" for name in _MODULES.split()} | {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "sparse": "from scipy import sparse",
    "futures": "from concurrent import futures",
    "mock": "from unittest import mock",
}


@dataclass(frozen=True)
class Part:
    """One question as it stands in the notebook."""

    name: str
    topic: str
    cells: list[tuple[str, str, str]]
    """Each cell's role, name and text, with the solution in the answer cell."""
    is_hidden: bool
    files: dict[str, str]
    answers: list[Answer]


@dataclass(frozen=True)
class Course:
    seed: int
    setup: str
    parts: list[Part]

    @property
    def files(self):
        return {name: text for part in self.parts for name, text in part.files.items()}

    def cells(self, student=None):
        """A student's notebook, or else the instructor's."""
        yield "locked", "setup", self.setup
        for part in self.parts:
            for role, name, source in part.cells:
                is_theirs = role == "answer" and student is not None
                yield role, name, part.answers[student].source if is_theirs else source


def generate(seed):
    rng = random.Random(seed)
    imports_at_top = rng.random() < 0.7
    parts = [_part(rng, number, imports_at_top) for number in range(QUESTIONS)]
    code = "\n".join(source for part in parts for *_, source in part.cells) * imports_at_top
    setup = rng.choice(["pass", "np.random.seed(0)", "random.seed(0)"])
    return Course(seed, lines(*_imports(code + "\n" + setup), setup), parts)


def _part(rng, number, imports_at_top):
    (topic,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
    question, name, names = topic(rng), f"q{number}", _names(rng, number)

    def written(template, has_imports=False, is_lazy=False):
        imports = [] if has_imports else _imports(template)
        return Template(lines(*("lazy " * is_lazy + i for i in imports), template)).substitute(
            names
        )

    (first_role,) = rng.choices(["", "locked", "test"], [6, 2, 2])
    test = question.test if first_role else lines(question.prepare, question.test)
    test, misjudges_wrong = _dressed(rng, test)
    cells = [
        ("locked", f"{name}-given", question.given),
        ("answer", f"{name}-answer", question.solution),
        ("locked", f"{name}-later", question.later),
        (first_role, f"{name}-prepare", _starting_afresh(question.prepare)),
        ("test", name, test),
    ]
    answers = []
    for _ in range(STUDENTS):
        answer = draw_answer(rng, question, is_last=number == QUESTIONS - 1)
        source = written(answer.source, is_lazy=rng.random() < 0.15)
        more = () if answer.is_right else misjudges_wrong
        answers.append(replace(answer, source=source, differences=answer.differences + more))
    return Part(
        name,
        topic.__name__,
        [(role, n, written(code, imports_at_top)) for role, n, code in cells if role and code],
        is_hidden=rng.random() < 0.5,
        files={f"{names['m']}.py": question.module} if question.module else {},
        answers=answers,
    )


def _names(rng, number):
    """Given names recur between questions. Answers' names do not, so a blank stays blank."""
    given = rng.choice(_GIVEN_NAMES)
    return {
        "x": given,
        "v": given if rng.random() < 0.4 else rng.choice(_LOOP_NAMES),
        "f": f"solve{number}",
        "r": _RESULT_NAMES[number] if rng.random() < 0.15 else f"result{number}",
        "C": f"Thing{number}",
        "m": f"tools{number}",
    }


def _imports(code):
    return [line for name, line in _IMPORTS.items() if re.search(rf"(?<![\w.]){name}\.", code)]


def _starting_afresh(code):
    """If this cell fails, the test must not pass on what an earlier question left behind."""
    names = re.findall(r"^(\w+) = ", code, re.MULTILINE)
    return lines(" = ".join([*names, "object()"]) * bool(names), code)


def _dressed(rng, test):
    """The same test in another style, and why that style may pay a wrong answer in nbgrader."""
    body, _, last = test.rpartition("\n")
    style = rng.random()
    if style < 0.05 and last.startswith("assert "):
        return lines(body, f"bool({last.removeprefix('assert ')})"), (Difference.LAST_VALUE,)
    if 0.05 <= style < 0.08:
        return lines(test, "np.float64(1.0002) - 1"), ()
    if 0.08 <= style < 0.2:
        assigned = sorted(set(re.findall(r"^(\$?\w+) \*?= ", test, re.MULTILINE)))
        return lines(block("def check()", *(f"global {n}" for n in assigned), test), "check()"), ()
    return test, ()
