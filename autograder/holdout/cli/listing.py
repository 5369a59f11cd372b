"""Printing lists of students and files."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from holdout.cli import common
from holdout.lms.model import Person
from holdout.model import HandMark
from holdout.result import number


def show(title: str, lines: Iterable[str], remedy: str = "") -> None:
    """Nothing, if there are no lines. None is left out, since each calls for a decision."""
    if shown := [common.printable(line) for line in lines]:
        print(f"{title} ({len(shown)}){'. ' + remedy if remedy else ':'}", *shown, sep="\n  ")


def who(student: str, person: Person | None) -> str:
    """An id, with the name if that says more."""
    return f"{student} ({person.name})" if person and person.name not in ("", student) else student


def hand_mark(given: HandMark) -> str:
    parts = [] if given.score is None else [number(given.score)]
    parts += [f"{number(given.extra_credit)} of extra credit"] if given.extra_credit else []
    return (
        " and ".join(parts + [f'the comment "{given.comment}"'] * bool(given.comment)) or "nothing"
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextlib.contextmanager
def progress(label: str, unit: str = "students") -> Iterator[Callable[[int], None]]:
    """Gives a function to call after each one, with how many there are in all."""
    with common.progress_bar(label, None, unit) as bar:

        def advance(total: int) -> None:
            bar.total = total
            bar.update()

        yield advance
