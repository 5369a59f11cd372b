"""The handout as notebooks that need no files beside them."""

from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from holdout.author import handout
from holdout.author.pictures import with_pictures
from holdout.author.terms import Terms, with_first_cell
from holdout.course.assignments import linked_attachments
from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import Files
from holdout.repair import setup_cell
from holdout.repair.reading import read_notebook

MAX_MB = 10
"""Of a finished notebook, all of which a browser sends again at each save."""
_SETUP_ID = "holdout-setup"


def build(course: Course, name: str, allowed: list[str]) -> tuple[Files, list[str]]:
    """The notebooks, and the names of the files that each carries."""
    assignment, released = handout.fit_release(course, name, allowed)
    paths = [f"{master.name}.ipynb" for master in assignment.masters]
    carried = {path: data for path, data in released.items() if path not in paths}
    zipped = handout.zipped(carried, dict.fromkeys(assignment.editable_files, setup_cell.EDITABLE))
    _require_room(len(zipped) * 4 // 3, released)  # before copies of it can fill the memory
    setup = setup_cell.source_for(zipped) if carried else ""
    dated = Terms.of(course, assignment).in_notebook
    notebooks = {path: _standing_alone(dated(released[path]), setup, carried) for path in paths}
    _require_room(max(map(len, notebooks.values())), released)
    handout.require_no_leaks(assignment, notebooks, allowed)
    return notebooks, sorted(carried)


def _require_room(size: int, released: Files) -> None:
    if size > MAX_MB << 20:
        largest = max(released, key=lambda path: len(released[path]))
        raise HoldoutError(
            f"A notebook with these files would be {size / (1 << 20):.1f} MB, and the limit is "
            f"{MAX_MB} MB. The largest is {largest}. Make it smaller, or leave out --colab."
        )


def _standing_alone(released: bytes, setup: str, files: Files) -> bytes:
    notebook = read_notebook(released)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            _inline_pictures(cell, files)
    notebook["metadata"].setdefault("colab", {"provenance": []})
    return with_first_cell(notebook, _folded(setup) if setup else None, _SETUP_ID)


def _inline_pictures(cell: dict[str, Any], files: Files) -> None:
    before = "".join(cell["source"])
    source = with_pictures(before, cell.get("attachments", {}), files)
    if source == before:
        return
    cell["source"] = source
    if kept := linked_attachments(cell.pop("attachments", {}), source):
        cell["attachments"] = kept
    if "checksum" in (marks := cell["metadata"].get("nbgrader", {})):
        # Otherwise `nbgrader validate` would say that the student had changed the cell.
        marks["checksum"] = compute_checksum(nbformat.from_dict(cell))


def _folded(source: str) -> dict[str, Any]:
    in_colab = {"cellView": "form", "id": _SETUP_ID}
    in_jupyter = {"jupyter": {"source_hidden": True}, "deletable": False, "editable": False}
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": in_colab | in_jupyter,
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }
