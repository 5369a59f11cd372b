"""Hashes of each short run of tokens in a text, which outlast the usual disguises.

Comments, docstrings and imports are dropped, as is what a formatter changes: spacing, commas and
round brackets. A variable stands only for where it was last used.
The tokens come from a pattern and not from a parser, so that broken code has them too.
"""

import builtins
import itertools
import keyword
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

lazy import numpy as np
lazy from numpy.typing import NDArray

type Hashes = NDArray[np.uint64]

MOST_CHARACTERS = 50_000
MOST_TOKENS = 3000
CODE_RUN, PROSE_RUN = 6, 3
_CODE = re.compile(
    r"""\#.*+|(?:from\ [\w.]++\ )?import\ (?:\([\w\s,]*+\)|[^;\n]*+)
    |[rRbBuUfFtT]{0,2}(?:(?P<triple>"{3}|'{3})(?s:.*?)(?:(?P=triple)|\Z)
        |(?P<quote>["'])(?P<string>(?:\\.|(?!(?P=quote)).)*+)(?P=quote)?)
    |(?P<name>[^\W\d]\w*+)
    |(?P<other>\d[\w.]*+|[-+*/<>=!%&|^]{1,2}=?|[^\s\\;(),])""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w+")
_BUILTINS = frozenset(dir(builtins))
_MULTIPLIER = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Fingerprints:
    hashes: Hashes
    """One for the run that starts at each token. A text that is shorter than a run has one."""
    spans: list[tuple[int, int]]
    """Where each token is in the text."""
    run: int
    end: int
    """How much of the text was read."""


def fingerprints(text: str, is_code: bool) -> Fingerprints:
    text, run = text[:MOST_CHARACTERS], CODE_RUN if is_code else PROSE_RUN
    found = (t for t in _CODE.finditer(text) if _counts(t)) if is_code else _WORD.finditer(text)
    tokens = list(itertools.islice(found, MOST_TOKENS))
    words = [_fixed(token) if is_code else token[0].casefold() for token in tokens]
    last: dict[str, int] = {}
    gaps = []
    for place, (token, word) in enumerate(zip(tokens, words, strict=True)):
        gaps.append(0 if word else place - last.get(token[0], place))
        if not word:
            last[token[0]] = place
    codes = [zlib.crc32(word.encode(errors="replace")) for word in words]
    end = tokens[-1].end() if len(tokens) == MOST_TOKENS else len(text)
    return Fingerprints(_hashes(codes, gaps, run), [token.span() for token in tokens], run, end)


def joined(parts: Iterable[Hashes]) -> Hashes:
    return np.concatenate([np.zeros(0, np.uint64), *parts])


def _counts(token: re.Match[str]) -> bool:
    return token.lastgroup not in (None, "triple")


def _fixed(token: re.Match[str]) -> str:
    """What a token says, or nothing if it is a name that could be changed."""
    if token["quote"]:
        return f"'{token['string']}"
    word, (start, end) = token[0], token.span()
    is_attribute = token.string[start - 1 : start] == "."
    is_builtin = word in _BUILTINS and token.string[end : end + 2].lstrip().startswith("(")
    is_fixed = not token["name"] or keyword.iskeyword(word) or is_attribute or is_builtin
    return word if is_fixed else ""


def _hashes(codes: list[int], gaps: list[int], run: int) -> Hashes:
    """A gap counts only within its run, so no hash depends on the code around it."""
    values, back = np.array(codes, np.uint64), np.array(gaps, np.uint64)
    run = min(run, len(codes))
    count = run and len(codes) - run + 1
    hashes = np.zeros(count, np.uint64)
    for place in range(run):
        window = slice(place, place + count)
        hashes += values[window] + back[window] * (back[window] <= place)
        hashes *= np.uint64(_MULTIPLIER)
    return hashes
