"""The search of released files for anything that students must not see."""

import contextlib
import html
import json
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from holdout.author import unpacking
from holdout.course.assignments import links
from holdout.model import Assignment, Cell, Files
from holdout.text import decoded

_MARKER = re.compile(
    r"\n[ \t\"]*+[#=][#= \t]*+(BEGIN|END)[ _]*(SOLUTION|HIDDEN|MARK(ING)?[ _]*SCHEME).*", re.I
)
_LIKE_A_MARKER = re.compile(r"\n[ \t\"]*+[#=]{3}[#= \t]*+(?:BEGIN|END|START|STOP) ([A-Z ]{8,16})")
_TELLING_NAME = re.compile(r"(?<![a-z])(solutions?|answer.?key)(?![a-z])[^/]*", re.IGNORECASE)
_MIN_SECRET = 20
"""Fewer characters than this can be the same by chance."""
_MIN_PHRASE, _MAX_PHRASE = 8, 16
_LEAKED_SHARE = 0.8
_MOST_READ, _MOST_ROWS = 1 << 20, 200
"""Of a staff file, to find it by."""

_PHRASE_BREAK = re.compile(r"\$[^$]*\$|\]\([^)]*\)|<[^<>]*>|[^\w\s]|_")
_LINE_TAG = re.compile(r"<(?:br\b[^<>]*|/(?:\w+:)?(?:p|div|tr)|pre\b[^<>]*)>")
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*+>")
_COMMAND = re.compile(r"\\PYG?\{[\w+]*\}|\\\\|\\'..|\\(?:PYGZ|PYZ|text)?([A-Za-z]+)-?\d*")
"""Of LaTeX or RTF. The group names it, less the prefix of those that stand for a character."""
_ESCAPED = {"us": "_", "am": "&", "lt": "<", "gt": ">", "sh": "#", "pc": "%", "dl": "$", "hy": "-"}
_ESCAPED |= {"at": "@", "less": "<", "greater": ">", "bar": "|", "par": "\n"}
_UNRELIABLE_ASCII = bytes(range(33)) + b"\\'\"`{}^~"
_UNRELIABLE = re.compile(r",→|[\x7f-\u036f\u200b-\u200f\u2018-\u201f↪␣\ufeff\ufffe]")
"""What exports add, drop or change: spacing, quotes, accented letters and line-wrap signs."""


@dataclass(frozen=True)
class _Secret:
    """Text that was cut from one cell, in pieces that can each be searched for."""

    what: str
    pieces: frozenset[bytes]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces))

    def is_in(self, squeezed: bytes) -> bool:
        """Whether most of it is there, by length."""
        spare = (1 - _LEAKED_SHARE) * self.size
        for piece in sorted(self.pieces, key=len, reverse=True):
            spare -= 0 if piece in squeezed else len(piece)
            if spare < -1e-9:
                return False
        return True


def find_leaks(assignment: Assignment, released: Files, allowed: list[str]) -> list[str]:
    """A sentence for each leak, and for each file that cannot be searched for one."""

    def is_allowed(path: str) -> bool:
        return any(f"{path}/".startswith(f"{posixpath.normpath(name)}/") for name in allowed)

    secrets = list(_secrets(assignment))
    found = [
        f"{path} is linked only from {what}."
        for path, what in _secret_links(assignment).items()
        if path in released and not is_allowed(path)
    ]
    for path, data in released.items():
        copied = (name for name, secret in assignment.staff_files.items() if secret == data != b"")
        found += [f"{path} holds the file {name}." for name in copied if not is_allowed(path)]
        for part in unpacking.parts(path, data, is_allowed):
            found += _leaks_in(part, secrets)
    return list(dict.fromkeys(found))


def _leaks_in(part: unpacking.Part, secrets: list[_Secret]) -> Iterator[str]:
    if named := _TELLING_NAME.search(part.path):
        yield f"{part.path[: named.end()]} is named like a solution."
    if part.obstacle:
        yield f"{part.path} cannot be searched: {part.obstacle}."
    marker = None
    for text in _readings(part.text) if part.text else ():
        marker = marker or _MARKER.search(f"\n{text}") or _misspelt_marker(text)
        squeezed = _squeezed(text)
        yield from (f"{part.path} holds {s.what}." for s in secrets if s.is_in(squeezed))
    if marker:
        yield f'{part.path} still has the marker "{marker[0].strip()[:60]}".'


def _misspelt_marker(text: str) -> re.Match[str] | None:
    """nbgrader cuts nothing at one, so what it was to hide is still there."""
    for line in _LIKE_A_MARKER.finditer(f"\n{text}"):
        words = line[1].strip().upper()
        if max(fuzz.ratio(words, name) for name in ("HIDDEN TESTS", "MARK SCHEME")) >= 80:
            return line
    return None


def _cut_cells(assignment: Assignment) -> Iterator[tuple[str, Cell, str]]:
    """Each cell, between words for what may have been cut from it and its whole text."""
    for master in assignment.masters:
        for cell in master.cells:
            if cell.name in master.solutions:
                yield f"the solution of {cell.name}", cell, master.solutions[cell.name]
            else:
                kind = "hidden tests" if cell.is_code else "mark scheme"
                yield f"the {kind} of {cell.name}", cell, cell.whole_source


def _secrets(assignment: Assignment) -> Iterator[_Secret]:
    public = _squeezed("\n".join(cell.source for _, cell, _ in _cut_cells(assignment)))
    for what, cell, whole in _cut_cells(assignment):
        cut = _lines(whole, cell.is_code) - _lines(cell.source, cell.is_code)
        lines = _Secret(what, frozenset(map(_squeezed, cut)))
        if lines.size >= _MIN_SECRET:
            yield lines
        kept = frozenset(phrase for phrase in _phrases(cut, cell.is_code) if phrase not in public)
        if (phrases := _Secret(what, kept)).size >= 2 * _MIN_SECRET:
            yield phrases
    for name, data in assignment.staff_files.items():
        rows = sorted(_lines(decoded(data[:_MOST_READ])[0], is_code=False))
        sample = frozenset(map(_squeezed, rows[:: len(rows) // _MOST_ROWS + 1]))
        long = frozenset(row for row in sample if len(row) >= _MIN_SECRET)
        if len(long) > 1:  # short rows, such as labels, are in any table
            yield _Secret(f"the file {name}", long)


def _phrases(lines: set[str], is_code: bool) -> Iterator[bytes]:
    """Parts that outlast rendering, which clips long lines and changes links and formulas."""
    for line in lines:
        for text in map(_squeezed, [line] if is_code else _PHRASE_BREAK.split(line)):
            cuts = (text[start : start + _MAX_PHRASE] for start in range(0, len(text), _MAX_PHRASE))
            yield from (phrase for phrase in cuts if len(phrase) >= _MIN_PHRASE)


def _secret_links(assignment: Assignment) -> dict[str, str]:
    """The files that only text which was cut refers to, such as a picture of the right plot."""
    cells = list(_cut_cells(assignment))
    public = "\n".join(cell.source for _, cell, _ in cells)
    return {
        path: what
        for what, cell, whole in cells
        if not cell.is_code
        for path in map(posixpath.normpath, links(whole) - links(cell.source))
        if path not in public
    }


def _lines(text: str, is_code: bool) -> set[str]:
    """Without spacing, and without the comments and imports that a copy might not share."""
    skipped = ("#", "import ", "from ") if is_code else ("#",)
    lines = _MARKER.sub("", f"\n{text}").splitlines()
    return {"".join(line.split()) for line in lines if not line.strip().startswith(skipped)} - {""}


def _readings(text: str) -> Iterator[str]:
    """The text as it stands, and as it reads if it is JSON, HTML, XML, LaTeX or RTF."""
    if "\\" in text and text.lstrip("\ufeff \t\r\n")[:1] in ("{", "["):
        yield text
        with contextlib.suppress(ValueError, RecursionError):
            text = "\n".join(
                _strings(json.JSONDecoder().raw_decode(text.lstrip("\ufeff \t\r\n"))[0])
            )
    yield text
    if "&" in text:
        yield html.unescape(text)
    if "<" in text:
        yield html.unescape(_TAG.sub("", _LINE_TAG.sub("\n", text)))
    if "\\" in text:
        yield _COMMAND.sub(lambda command: _ESCAPED.get(command[1], ""), text)


def _strings(value: object) -> Iterator[str]:
    """All of them: a notebook's outputs and metadata can hold a solution too."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _squeezed(text: str) -> bytes:
    """The text without the spacing, quotes and accents that an export may change."""
    if not text.isascii():
        text = _UNRELIABLE.sub("", unicodedata.normalize("NFKC", text))
        text = text.replace("−", "-").replace("‐", "-").replace("∗", "*")
    return text.encode(errors="ignore").translate(None, _UNRELIABLE_ASCII)
