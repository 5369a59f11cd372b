"""What the heading of a column of scores says: whose column it is, and what it is out of."""

import math
import re

from holdout.lms import names
from holdout.lms.roster import bare
from holdout.lms.sheet import Sheet, to_number

_SHORT_FOR = {"homework": "hw", "problemset": "ps", "pset": "ps"}
_NUMBER = r"(\d+(?:[.,]\d+)*)"
_UNIT = r"(?:points?|pts?|marks?)\b\.?"
_BEFORE = rf"out\s*of|(?<![a-z])max(?:imum)?\.?\s*(?:score|{_UNIT})?|/|[(\[](?:of|0\s*(?:[-–]|to))"
_MAXIMUM = re.compile(
    rf"(?:{_BEFORE})[\s:=]*{_NUMBER}\s*(?:{_UNIT}|%)?"  # out of 20, max 20, /20, (0-20)
    rf"|(?:[(\[,:]|(?<=[\d–—-])\s)\s*{_NUMBER}\s*{_UNIT}"  # (20 pts), but not "lab 7 points"
    rf"|[(\[]\s*{_NUMBER}\s*[)\]]"  # (20)
    r"|(?:[(\[]100\s*)?(?:%|\bpercent(?:age)?\b|\bpct\b)",
    re.IGNORECASE,
)
_WEIGHT_OR_DATE = re.compile(rf"[(\[](?!100){_NUMBER}\s*%|\bdue\b[^,)\]]*", re.IGNORECASE)
_OTHER_WORK = re.compile(
    r"\b(?:attempt|attendance|bonus|check\w*|comments?|corrections?|days|demo|draft|extension|extra"
    r"|feedback|late\w*|make.?up|oral|part|participation|peer|penalty|practice|pre.?lab|quiz"
    r"|re.?(?:do|grade|sit|submi\w+|take|try|view)|reflection|report|revis\w+|survey|write.?up)s?\b",
    re.IGNORECASE,
)


def titles_and_maxima(
    sheet: Sheet, headings: dict[int, str], points_row: int | None
) -> tuple[dict[int, str], dict[int, float]]:
    """By column. A row of maxima counts for more than a heading, and NaN stands for unknown."""
    titles, maxima = {}, {}
    for column, heading in headings.items():
        titles[column], in_heading = split_maximum(heading)
        cell = "" if points_row is None else sheet.cell(points_row, column)
        in_row = split_maximum(cell)[1] or to_number(cell)
        if points_row is not None and sheet.is_uncomputed(points_row, column):
            in_row = math.nan
        if (maximum := in_heading if in_row is None else in_row) is not None:
            maxima[column] = maximum
    return titles, maxima


def split_maximum(heading: str) -> tuple[str, float | None]:
    """The title and the maximum, from "lab7 (out of 20)", "lab7 /20", "lab7 (%)" and the like."""
    masked = _WEIGHT_OR_DATE.sub(lambda other: "x" * len(other[0]), heading)
    if not (found := _MAXIMUM.search(masked)):
        return heading, None
    number = next(filter(None, found.groups()), "100")
    return f"{heading[: found.start()]} {heading[found.end() :]}", to_number(number)


def fitting[Key](titles: dict[Key, str], assignment: str, may_have_subtitle: bool) -> list[Key]:
    """Those that are the assignment's title. Failing that, one alone may add a subtitle to it."""
    related = [key for key, title in titles.items() if _starts_with(title, assignment)]
    if same := [key for key in related if _is_title_of(titles[key], assignment)]:
        return same
    is_alone = may_have_subtitle and len(related) == 1
    return [key for key in related if is_alone and _is_subtitled(titles[key], assignment)]


def _is_title_of(title: str, assignment: str) -> bool:
    """True for "Homework 01" and hw1, but not for "hw1.1" and hw11, or "hw1 (resit)" and hw1."""
    return _gist(title) == _gist(assignment)


def _is_subtitled(title: str, assignment: str) -> bool:
    """True for "HW 1: Errors" and hw1, but not for "HW 1: Corrections" or "HW 1: Errors (B)"."""
    first, _, subtitle = title.partition(":")
    is_qualified = _OTHER_WORK.search(subtitle) or re.search(r"[(\[]\s*\w", subtitle)
    return _is_title_of(first, assignment) and not is_qualified


def _starts_with(title: str, assignment: str) -> bool:
    """True for "Homework 1 resit" and hw1, but not for "hw11" and hw1."""
    return _gist(title)[: len(_gist(assignment))] == _gist(assignment)


def _gist(title: str) -> list[str]:
    """A title's words and numbers, spelt in one way."""
    parts = (bare(part) for part in re.findall(r"\d+|\D+", title))
    return [names.same_key(_SHORT_FOR.get(part, part)) for part in parts if part]
