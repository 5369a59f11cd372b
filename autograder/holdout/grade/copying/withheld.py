"""Noticing that a submission holds text which was cut from the handout.

A solution's own text is no sign, since an honest answer may equal it.
"""

import contextlib
import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from functools import lru_cache

from holdout.model import Assignment, Cell, Delimiters, Files, Note, NotGradable
from holdout.repair.choosing import MAX_CANDIDATES, may_be_notebook
from holdout.repair.reading import read_cells

MOST_BYTES = 5 << 20
"""Of a submission's files other than its notebooks. The smallest are searched first."""
_LEAST_ANYWHERE = 40
"""Characters. A student may think of a shorter test unaided, so it counts only in its own cell."""
_LEAST_IN_PLACE = 8
_SHARE = 0.8
_MOST_NAMED = 3
_TAG = re.compile(r"<[A-Za-z/][^<>]*+>")
_IGNORED = bytes(range(33)) + b"'\",\\"
"""What a formatter or an export may change."""


@dataclass(frozen=True)
class _Secret:
    """The lines that were cut from one cell, and that no honest notebook has."""

    kind: str
    cell: str
    lines: frozenset[bytes]

    def is_in(self, squeezed: bytes, least: int) -> bool:
        """Whether most of it is there, by length."""
        size, missing = sum(map(len, self.lines)), 0
        for line in sorted(self.lines, key=len, reverse=True):
            missing += 0 if line in squeezed else len(line)
            if size - missing < max(least, _SHARE * size):
                return False
        return bool(self.lines)


def withheld_text(assignment: Assignment, files: Files) -> tuple[Note, ...]:
    """One note, or none. It names cells, and never quotes them."""
    given = assignment.files | assignment.editable_files
    own = {path: data for path, data in files.items() if data not in given.values()}
    cells = tuple(
        (cell.name, cell.source, master.solutions.get(cell.name, cell.whole_source))
        for master in assignment.masters
        for cell in master.cells
    )
    markers, secrets = _sought(cells, frozendict(given), assignment.delimiters)
    found = [
        f"{path} holds {_listed(signs)}."
        for path, content in _searched(own)
        if (signs := [*_signs(content, markers, secrets)])
    ]
    if not found:
        return ()
    more = ["So do other files."] * (len(found) > _MOST_NAMED)
    sentences = [*found[:_MOST_NAMED], *more, "The handout does not, so ask where it came from."]
    return (Note(" ".join(sentences), needs_look=True, for_staff=True),)


def _signs(
    cells: list[Cell], markers: list[tuple[str, ...]], secrets: list[_Secret]
) -> Iterator[str]:
    text = "\n".join(cell.source for cell in cells)
    for ends in markers:
        met = [marker for marker in ends if marker in text]
        # A course's own may be as plain as "END", which needs its partner to mean anything.
        if telling := met if len(met) == 2 else [m for m in met if len(m.strip("#= ")) >= 12]:
            yield f'the marker "{telling[0]}"'
    squeezed, named = _squeezed(text), {cell.name: cell.source for cell in cells}
    for secret in secrets:
        in_place = _squeezed(named.get(secret.cell, "") if secret.kind == "hidden tests" else "")
        if secret.is_in(squeezed, _LEAST_ANYWHERE) or secret.is_in(in_place, _LEAST_IN_PLACE):
            yield f"the {secret.kind} of {secret.cell}"


def _listed(signs: list[str]) -> str:
    rest = len(signs) - _MOST_NAMED
    *others, last = signs[:_MOST_NAMED] + [f"{rest} more"] * (rest > 0)
    return f"{', '.join(others)} and {last}" if others else last


@lru_cache(maxsize=1)
def _sought(
    cells: tuple[tuple[str, str, str], ...], given: frozendict[str, bytes], delimiters: Delimiters
) -> tuple[list[tuple[str, ...]], list[_Secret]]:
    """Each cell is its name, its text in the handout and its whole text."""
    texts = [shown for _, shown, _ in cells] + [cell.source for _, (cell,) in _plain(given)]
    handout = "\n".join(texts)
    markers = [tuple(m for m in ends if m not in handout) for ends in astuple(delimiters)]
    kinds = {"hidden tests": delimiters.hidden_tests, "mark scheme": delimiters.mark_scheme}
    cut: list[tuple[str, str, list[str]]] = []
    for name, _, whole in cells:
        for kind, ends in kinds.items():
            if ends[0] in whole:
                lines, whole = _split(whole, *ends)
                cut.append((kind, name, lines))
        texts.append(whole)
    # A hidden test may have a reference answer, and an honest one may share its lines.
    innocent = _squeezed("\n".join(texts))
    return markers, [
        _Secret(kind, name, frozenset(x for x in map(_squeezed, lines) if x not in innocent))
        for kind, name, lines in cut
    ]


def _split(text: str, begin: str, end: str) -> tuple[list[str], str]:
    """The lines within the markers, less comments and imports, and the text outside them."""
    inside, outside, is_inside = [], [], False
    for line in text.splitlines():
        if begin in line or end in line:
            is_inside = begin in line
        elif not is_inside:
            outside.append(line)
        elif not line.lstrip().startswith(("#", "import ", "from ")):
            inside.append(line)
    return inside, "\n".join(outside)


def _searched(files: Files) -> Iterator[tuple[str, list[Cell]]]:
    """Each file as cells. One that is no notebook, or is damaged, is a single cell."""
    others = dict(files)
    for path in [p for p, data in files.items() if may_be_notebook(p, data)][:MAX_CANDIDATES]:
        with contextlib.suppress(NotGradable):
            yield path, read_cells(files[path])
            del others[path]
    yield from _plain(others)


def _plain(files: Mapping[str, bytes]) -> Iterator[tuple[str, list[Cell]]]:
    left = MOST_BYTES
    for path, data in sorted(files.items(), key=lambda file: len(file[1])):
        if left > 0 and b"\0" not in data[:1000]:
            text = data[:left].decode(errors="replace")
            if path.lower().endswith((".html", ".htm")):
                text = html.unescape(_TAG.sub("", text))
            left -= len(data)
            yield path, [Cell("raw", text)]


def _squeezed(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _IGNORED)
