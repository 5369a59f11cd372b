"""Comparing names and ids as people type them."""

import re
import unicodedata
from functools import lru_cache

from holdout.files import allowed_path
from holdout.lms.model import Person

_MAX_NAME_WORDS = 12
_UNSEEN = ("participant", "brightspace")
"""Numbers that students never see."""


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation, or the leading zeros that spreadsheets drop."""
    return tuple((w.lstrip("0") or "0") if w.isdecimal() else w for w in _letters(text))


def slug(text: str) -> str:
    """Fit to be a folder name and an nbgrader student id."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.@-]{0,78}[A-Za-z0-9]", text, re.ASCII):
        text = unicodedata.normalize("NFC", "-".join(_letters(text)))[:60] or "student"
    return allowed_path(text)


def same_key(value: str) -> str:
    """Punctuation counts here: j.doe and j_doe are two logins."""
    return (value.lstrip("0") or "0") if value.isdecimal() else value.casefold()


def aliases(person: Person) -> set[str]:
    """The ids that they might put in a file name."""
    values = [value for kind, value in person.keys.items() if not kind.startswith(_UNSEEN)]
    values += [value.partition("@")[0] for value in values]
    return {" ".join(words(value)) for value in values} - {""}


def spellings(name: str) -> set[str]:
    """A full name without its spaces, with the surname at either end."""
    parts = words(name)[:_MAX_NAME_WORDS]
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def may_be_one(name: str, other: str) -> bool:
    """Lenient, since file names and old encodings lose characters."""
    shared = {word for word in words(name) if len(word) > 1} & set(words(other))
    return bool(shared) or is_same_or_shorter(name, other)


def is_same_or_shorter(name: str, other: str) -> bool:
    """True for "Ann Abel" and "Abel, Ann Marie", but not for "Ann Abel" and "Al Abel"."""
    if not (name and other) or "?" in name + other:
        return True
    shorter, longer = sorted((set(words(name)), set(words(other))), key=len)
    return shorter <= longer or bool(spellings(name) & spellings(other))


def _letters(text: str) -> list[str]:
    apart = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in apart if unicodedata.category(c)[0] != "M"))
