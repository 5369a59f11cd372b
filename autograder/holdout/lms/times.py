"""Times as systems and spreadsheets write them. Nothing that is left out is guessed."""

import contextlib
import re
from datetime import datetime

DAY_FIRST, MONTH_FIRST = "%d/%m/", "%m/%d/"
_MONTHS = "january february march april may june july august september october november december"
_TIME = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>.+?),? (?:at )?"
    r"(?P<clock>\d\d?:\d\d(?::\d\d)?) ?(?:(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?P<zone>utc|[-+]\d\d:?\d\d))?"
)


def read_time(text: str, order: str | None = None) -> datetime | None:
    """None if it is no time, or could be two as 01/02/2027 can. `order` settles that."""
    found = readings(text)
    times = {time for way, time in found.items() if order is None or way in (order, "")}
    return times.pop() if len(times) == 1 else None


def readings(text: str) -> dict[str, datetime]:
    """By the order of day and month that each assumes, which is empty if there is no doubt."""
    with contextlib.suppress(ValueError):
        return {"": datetime.fromisoformat(text)} if re.search(r"\d:\d\d", text) else {}
    if not (parts := _TIME.fullmatch(" ".join(text.casefold().split()))):
        return {}
    day, form = _numbered(parts["day"])
    clock = ("%I" if parts["half"] else "%H") + ":%M" + ":%S" * (parts["clock"].count(":") - 1)
    clock += " %p" * bool(parts["half"]) + " %z" * bool(parts["zone"])
    zone = parts["zone"] and parts["zone"].replace("utc", "Z")
    whole = " ".join(
        filter(None, (day, parts["clock"], parts["half"] and f"{parts['half']}m", zone))
    )
    year = "%Y" if re.search(r"\d{4}", day) else "%y"
    forms = {"": form} if form else {way: way + year for way in (DAY_FIRST, MONTH_FIRST)}
    found = {}
    for way, pattern in forms.items():
        with contextlib.suppress(ValueError):
            found[way] = datetime.strptime(whole, f"{pattern} {clock}")
    return found


def serial(time: datetime) -> int:
    """It puts one system's times in order, even if their zone is unknown."""
    return int(f"{time:%Y%m%d%H%M%S}")


def _numbered(day: str) -> tuple[str, str]:
    """The date as numbers and slashes, and its form if it can have only one."""
    parts = re.findall(r"[^ ,./-]+", day)
    for place, part in enumerate(parts[:2]):
        for month, name in enumerate(_MONTHS.split(), 1):
            if len(part) >= 3 and name.startswith(part):
                parts[place] = str(month)
                return "/".join(parts), f"{DAY_FIRST if place else MONTH_FIRST}%Y"
    if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", day):  # nobody puts the month first with dots
        return "/".join(parts), f"{DAY_FIRST}%Y"
    return "/".join(parts), "%Y/%m/%d" if re.match(r"\d{4}", day) else ""
