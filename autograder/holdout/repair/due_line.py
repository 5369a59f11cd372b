"""The line in which a handout gives its due date: writing it, and taking it out again.

Grading never sees it, so a new date changes no result, and feedback never shows an old one.
"""

import re
from datetime import datetime

_LABEL = "<!-- holdout due -->"
_LINE = re.compile(
    rf"\*\*Due \w+ \d+ \w+ \d+, \d\d:\d\d [\w+-]+\*\* · [\d.]+ points? in all {_LABEL}"
)


def spelt_out(due: datetime) -> str:
    return f"{due:%A} {due.day} {due:%B %Y, %H:%M %Z}"


def line_for(due: datetime, points: str) -> str:
    return f"**Due {spelt_out(due)}** · {points} in all {_LABEL}"


def without_due_line(source: str) -> str:
    """Whatever a student has typed around it stays."""
    return _LINE.sub("", source).strip("\n") if _LABEL in source else source
