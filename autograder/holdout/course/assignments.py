"""Loading an assignment as plain data.

As in nbgrader, the tests are those in the gradebook. The source notebook supplies the order of
the cells and the solutions.
"""

import contextlib
import html
import json
import re
import urllib.parse
from dataclasses import replace
from pathlib import Path
from typing import Any

import mistune
import nbformat
from nbgrader import api, preprocessors, utils

from holdout import files
from holdout.course.course import Course
from holdout.course.gradebook import find_assignment
from holdout.course.points import filled
from holdout.errors import HoldoutError
from holdout.model import (
    STAFF_FOLDER,
    Assignment,
    Cell,
    Delimiters,
    Files,
    MasterNotebook,
    NotGradable,
    Role,
)
from holdout.repair import reading
from holdout.repair.choosing import landmarks

_ADDRESS = re.compile(r"""<!--.*?-->|\b(?:src|href)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.I | re.S)
_to_html = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)
)


def load_assignment(course: Course, gradebook: api.Gradebook, name: str) -> Assignment:
    source = course.source(name)
    ignored = [*course.folders.ignore, "*.ipynb"]
    given = {
        path: Path(entry).read_bytes()
        for path, entry in files.walk(source, ignored, follow_links=True)
    }
    editable = editable_paths(course, name)
    return Assignment(
        name=name,
        masters=tuple(
            _master(course, notebook, source / f"{notebook.name}.ipynb")
            for notebook in find_assignment(gradebook, name).notebooks
        ),
        files={path: data for path, data in given.items() if path not in editable},
        editable_files={path: data for path, data in given.items() if path in editable},
        staff_files=_staff_files(course, name, given),
        limits=course.limits(),
        landmarks=_landmarks_of_others(course, name),
        examples=course.settings.examples,
        assert_messages=course.settings.assert_messages,
        delimiters=Delimiters(*course.delimiters().values()),
    )


def _staff_files(course: Course, name: str, given: Files) -> Files:
    folder = course.staff(name)
    found = files.walk(folder, follow_links=True) if folder.is_dir() else ()
    staff = {f"{STAFF_FOLDER}/{path}": Path(entry).read_bytes() for path, entry in found}
    if staff and files.collides(STAFF_FOLDER, given):
        raise HoldoutError(
            f"{course.source(name) / STAFF_FOLDER} would go to students, and tests would take it "
            f"for {folder}. Move or rename it."
        )
    return staff


def editable_paths(course: Course, name: str) -> set[str]:
    """The instructor's files that students change and hand in."""
    return {Path(path).as_posix() for path in course.autograde.exclude_overwriting.get(name, [])}


def read_source(path: Path) -> dict[str, Any]:
    try:
        return reading.read_notebook(path.read_bytes())
    except FileNotFoundError:
        raise HoldoutError(f"{path} is missing. Put it back; grading needs it.") from None
    except NotGradable as problem:
        raise HoldoutError(f"{path} {problem.reason}. Restore it from a backup.") from None


def source_cells(course: Course, path: Path | None) -> list[dict[str, Any]]:
    """A source notebook's, between those of the course's header and footer."""
    around = course.generation_step(preprocessors.IncludeHeaderFooter)
    parts = [course.root / part for part in (around.header, path, around.footer) if part]
    return [raw for part in parts for raw in read_source(part)["cells"]]


def links(markdown: str) -> set[str]:
    """The address of each picture and link that the text displays."""
    found = filter(None, _ADDRESS.findall(str(_to_html(markdown))))
    return {urllib.parse.unquote(html.unescape(address.strip("\"'"))) for address in found}


def linked_attachments(attachments: dict[str, Any], markdown: str) -> dict[str, Any]:
    """Without those that the text does not display, such as a picture in a part that was cut."""
    shown = links(markdown) if attachments else set()
    return {
        name: bundle
        for name, bundle in attachments.items()
        if f"attachment:{urllib.parse.unquote(name)}" in shown
    }


def _master(course: Course, notebook: api.Notebook, path: Path) -> MasterNotebook:
    kernel = json.loads(notebook.kernelspec or "{}")
    if kernel.get("language", "python") != "python":
        raise HoldoutError(f"{path.name} is not in Python. Grade it with `nbgrader autograde`.")
    points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
    stored = {cell.name: cell for cell in notebook.source_cells}
    cells, solutions = [], {}
    for raw in source_cells(course, path):
        cell = reading.to_cell(raw)
        cell = replace(cell, source=filled(cell.source, cell.name, points))
        if cell.name in stored:
            cells.append(_from_gradebook(course, notebook, stored.pop(cell.name), raw))
            if cells[-1].role is Role.ANSWER:
                solutions[cell.name] = cell.source
        elif not any(map(raw["metadata"].get("nbgrader", {}).get, ("grade", "solution", "task"))):
            cells.append(replace(cell, name="", source=_without_secrets(course, cell, True)))
    if stored:
        raise HoldoutError(
            f"{path.name} no longer has the cell {min(stored)}, which was released. "
            f"Run `holdout release {notebook.assignment.name}` to bring the gradebook up to date."
        )
    # A mark scheme's pictures stay for the markers. A page embeds only those in `source`.
    cells = [
        replace(cell, attachments=linked_attachments(cell.attachments, cell.whole_source))
        for cell in cells
    ]
    return MasterNotebook(
        notebook.name, tuple(cells), solutions, {"kernelspec": kernel} if kernel else {}
    )


def _from_gradebook(
    course: Course, notebook: api.Notebook, stored: api.SourceCell, raw: dict[str, Any]
) -> Cell:
    """A cell as it was released, with the metadata and pictures of its source."""

    def among(cells: list[Any]) -> Any:
        return next((cell for cell in cells if cell.name == stored.name), None)

    graded, task = among(notebook.grade_cells), among(notebook.task_cells)
    is_answer = among(notebook.solution_cells) is not None
    points = (graded or task).max_score if graded or task else None
    role = Role.ANSWER if is_answer else Role.TEST if graded else Role.TASK if task else Role.LOCKED
    marks: dict[str, Any] = {"grade": bool(graded), "solution": is_answer, "task": bool(task)}
    marks |= {"grade_id": stored.name, "locked": stored.locked, "schema_version": 3}
    marks |= {"cell_type": stored.cell_type, "checksum": stored.checksum, "points": points}
    cell = reading.to_cell(raw | {"cell_type": stored.cell_type, "source": stored.source})
    shown = _without_secrets(course, cell)
    return replace(
        cell,
        role=role,
        points=points,
        source=shown,
        secret_source=cell.source if shown != cell.source and not is_answer else "",
        metadata=cell.metadata | {"nbgrader": {k: v for k, v in marks.items() if v is not None}},
    )


def _without_secrets(course: Course, cell: Cell, solutions: bool = False) -> str:
    """The text as nbgrader releases it. The gradebook's copies have no solutions left."""
    node = nbformat.from_dict(
        {"cell_type": cell.cell_type, "source": cell.source, "metadata": {}, "attachments": {}}
    )
    notebook = nbformat.from_dict({"cells": [], "metadata": {}})
    notebook.cells.append(node)
    steps = [preprocessors.ClearHiddenTests, preprocessors.ClearMarkScheme]
    for step in [preprocessors.ClearSolutions] * solutions + steps:
        cutter = course.generation_step(step)
        # It objects to attachments in a mark scheme, which release has dealt with.
        cutter.enforce_metadata = cutter.check_attachment_leakage = False
        cutter.preprocess(notebook, {})
    return str(node.source)


def _landmarks_of_others(course: Course, name: str) -> dict[str, frozenset[str]]:
    found = {}
    for other in course.assignments():
        for path in sorted(course.source(other).glob("*.ipynb")) if other != name else ():
            with contextlib.suppress(NotGradable):
                label = other if path.stem == other else f"{path.stem} from {other}"
                found[label] = landmarks(reading.read_cells(path.read_bytes()))
    return found


def parse_timestamp(data: bytes) -> Any:
    """The time in timestamp.txt as nbgrader stores it, or None if it is not a time."""
    with contextlib.suppress(ValueError, OverflowError):
        return utils.parse_utc(data.decode("utf-8-sig").strip())
    return None
