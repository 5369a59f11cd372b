"""A handout states the points of its day, and a later release may have changed them."""

import re
from dataclasses import replace

from holdout.model import Cell, MasterNotebook
from holdout.repair.matching import squeezed

_POINTS = re.compile(r"(?<![\d.])[\d.]++ points?\b")
_AS_A_LABEL = re.compile(r"^[ \t]*#.*|[(\[][\d.]++ points?[)\]]", re.MULTILINE)


def with_todays_points(master: MasterNotebook, submitted: list[Cell]) -> list[Cell]:
    """Or the earlier text would pass for something that the student wrote."""
    priced = [cell for cell in master.cells if _POINTS.search(cell.source)]
    todays = {(cell.name, _wording(cell.source, cell)): cell for cell in priced}
    named = {cell.name: cell for cell in priced}
    current = {cell.source for cell in priced}

    def renewed(cell: Cell) -> Cell:
        like = named.get(cell.name) if cell.source not in current else None
        given = like and todays.get((cell.name, _wording(cell.source, like)))
        return replace(cell, source=given.source) if given else cell

    return list(map(renewed, submitted)) if priced else submitted


def _wording(text: str, given: Cell) -> str:
    """Where students write, "27 points" may be an answer, unless it is set out as a label."""
    if given.is_students:
        return squeezed(_AS_A_LABEL.sub(lambda label: _POINTS.sub("points", label[0]), text))
    return squeezed(_POINTS.sub("points", text))
