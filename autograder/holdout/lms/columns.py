"""Choosing the column of a sheet that holds an assignment's scores."""

from holdout.errors import HoldoutError
from holdout.lms import headings
from holdout.lms.model import System
from holdout.lms.roster import Roster


def score_column(roster: Roster, assignment: str, wanted: str | None = None) -> int:
    """Raises HoldoutError unless there is just one."""
    if roster.system is System.MOODLE and roster.grade_column is None:
        raise HoldoutError(
            f"{roster.sheet.name} has no grade in points. In Moodle, set the assignment's "
            "grade type to Point, and download the worksheet again."
        )
    if len(found := candidates(roster, assignment, wanted)) == 1:
        return found[0]
    listed = (roster.headings[n] for n in found or _titles(roster))
    options = ", ".join(f'"{heading}"' for heading in listed if heading)
    if len({roster.headings[n] for n in found}) == 1:
        raise HoldoutError(f"{roster.sheet.name} has the columns {options}. Rename one of them.")
    problem = "several columns" if found else "no column that is clearly"
    raise HoldoutError(
        f"{roster.sheet.name} has {problem} for {wanted or assignment}. "
        + (f"Name one with --column: {options}." if options else "Add one, or leave out --roster.")
    )


def candidates(roster: Roster, assignment: str, wanted: str | None = None) -> list[int]:
    """The columns that fit best."""
    titles = _titles(roster)
    if roster.system is System.MOODLE and not wanted:
        return list(titles)
    name = wanted or assignment
    exact = [n for n in titles if name.casefold() == roster.headings[n].casefold()]
    # Each of a system's columns is an assignment. In one's own sheet, "hw1: x" may hold anything.
    return exact or headings.fitting(titles, name, roster.system is not System.PLAIN)


def _titles(roster: Roster) -> dict[int, str]:
    column = roster.grade_column
    return roster.titles if column is None else {column: roster.headings[column]}
