"""Refusing a download that does not go with its assignment, its roster or its matches."""

from collections import Counter

from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.lms.archive import Parcel
from holdout.lms.model import System
from holdout.lms.roster import Roster


def require_its_notebooks(course: Course, name: str, parcels: list[Parcel]) -> None:
    """Last week's zip would replace everyone's work."""
    sent = Counter(path.rpartition("/")[2] for parcel in parcels for path, _ in parcel.files)
    own = {path.name for path in course.source(name).glob("*.ipynb")}
    for other in course.assignments() if own.isdisjoint(sent) else ():
        for path in course.source(other).glob("*.ipynb"):
            if sent[path.name] > max(len(parcels) / 2, 2):
                raise HoldoutError(
                    f"This download is full of {path.name}, from {other}. "
                    f"If it really is for {name}, add --force."
                )


def require_fit(
    system: System, parcels: list[Parcel], roster: Roster | None, matches: dict[str, str]
) -> None:
    """Refuse a roster or a match that is for another download."""
    if roster and system != roster.system and System.PLAIN not in (system, roster.system):
        raise HoldoutError(
            f"The download is from {system}, but {roster.sheet.name} is from {roster.system}."
        )
    for label in sorted(matches.keys() - {parcel.label for parcel in parcels}):
        raise HoldoutError(
            f"The download has no {label}. After --match, give a name as collect lists it."
        )
