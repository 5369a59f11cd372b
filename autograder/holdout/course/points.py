"""Filling in `{{@points}}` from nbgrader's metadata, so that prose cannot disagree with it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

from holdout.errors import HoldoutError
from holdout.result import number

_PLACEHOLDER = re.compile(r"\{\{ *@points?\b([^{}\n]*)\}\}", re.IGNORECASE)


def in_words(points: float) -> str:
    return f"{number(points)} {'point' if points == 1 else 'points'}"


def filled(text: str, cell: str, points: Mapping[str, float]) -> str:
    """`points` has those of the notebook's cells. A placeholder that names none of them stays."""

    def fill(found: re.Match[str]) -> str:
        patterns = found[1].replace(",", " ").split() or [cell]
        matches = [[name for name in points if fnmatchcase(name, p)] for p in patterns]
        names = {*names for names in matches}
        return in_words(sum(points[name] for name in sorted(names))) if all(matches) else found[0]

    return _PLACEHOLDER.sub(fill, text)


class FillPoints(NbGraderPreprocessor):  # type: ignore[misc]
    """A step of nbgrader's generation. It comes before the cells are saved in the gradebook."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        marks = [
            c.metadata.nbgrader for c in notebook.cells if utils.is_grade(c) or utils.is_task(c)
        ]
        points = {each.get("grade_id", ""): float(each.get("points") or 0) for each in marks}
        for place, cell in enumerate(notebook.cells, start=1):
            name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
            cell.source = filled(cell.source, name, points)
            if left := _PLACEHOLDER.search(cell.source):
                raise HoldoutError(
                    f"{left[0]} in cell {name or place} of {resources['unique_key']}.ipynb must "
                    f"name cells that have points, from among {', '.join(points) or 'none'}"
                )
        return notebook, resources
