"""What a topic makes: one question, with answers whose rightness is known.

Its code is a template. `$x` is given data, `$v` a loop variable that may be the same name, `$f` a
function, `$r` a result, `$C` a class and `$m` a helper module. Imports are added later.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import dedent, indent


class Difference(StrEnum):
    """Why one process may misjudge an answer. It counts only if the Scores table has the words."""

    STDERR = "writes to stderr"
    LAST_VALUE = "last value is `False`"
    CHANGED_GIVEN = "changes a variable from a locked cell"
    SHADOWED_BUILTIN = "shadows a built-in"


@dataclass(frozen=True)
class Question:
    solution: str
    test: str
    right: list[str]
    wrong: list[str]
    given: str = ""
    later: str = ""
    """A locked cell between the answer and its test."""
    prepare: str = ""
    """The start of the test, which may instead become a cell of its own."""
    module: str = ""
    changing_given: frozenset[str] = field(default_factory=frozenset)
    """The answers that change given data which the solution leaves alone."""


def lines(*parts):
    return "\n".join(dedent(part).strip("\n") for part in parts if part)


def block(header, *body):
    return f"{header}:\n{indent(lines(*body), '    ')}"


def function(parameters, *body):
    return block(f"def $f({parameters})", *body)


def raises(call, error, *checks):
    return lines(
        block("try", call),
        block(f"except {error} as error", *checks or ["pass"]),
        block("else", "raise AssertionError"),
    )
