"""Starting an assignment from the examples in starter.toml."""

import json
import ntpath
import os
import re
import tomllib
from pathlib import Path
from string import Template
from typing import Any

from holdout import files
from holdout.course import copies, known_answers
from holdout.course.assignments import source_cells
from holdout.course.course import Course
from holdout.course.gradebook import released_assignments
from holdout.errors import HoldoutError

_STARTER = Path(__file__).with_name("starter.toml")
_NAME = re.compile(r"\w(?:[\w .-]{0,78}\w)?")
_FLAGS = {
    "given": ["locked"],
    "answer": ["solution"],
    "test": ["grade", "locked"],
    "written": ["grade", "solution"],
    "task": ["task", "locked"],
}
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def start(course: Course, name: str) -> list[Path]:
    """Returns the files that it wrote."""
    source, answers = course.source(name), course.root / known_answers.FOLDER / name
    _require_new(course, name, source, answers)
    checks = _our_checks(course)
    words = {"name": name} | {
        f"{edge}_{kind}": delimiter
        for kind, pair in course.delimiters().items()
        for edge, delimiter in zip(("begin", "end"), pair, strict=True)
    }
    cells, contents = [], {}
    for entry in tomllib.loads(_STARTER.read_text(encoding="utf-8"))["cell"]:
        if text := entry.get("with_checks" if checks else "text", entry.get("text")):
            cells.append(_cell(entry, Template(text).substitute(words)))
        if known := entry.get("known_answers"):
            # Only checks.py gives a mistake a name.
            known = known if checks else re.sub(r"# mistake: .*\n", "", known)
            suffix = ".py" if entry["kind"] == "answer" else ".md"
            contents[answers / f"{entry['id']}{suffix}"] = known.encode()
    shared = {source / "checks.py": checks} if checks else {}
    contents = {source / f"{name}.ipynb": _notebook(course, cells)} | shared | contents
    for path, data in contents.items():
        files.write_atomically(path, data)
    copies.remember(course.root, shared)
    return [*contents]


def _require_new(course: Course, name: str, *folders: Path) -> None:
    if not _NAME.fullmatch(name) or name.endswith(".ipynb") or ntpath.isreserved(name):
        raise HoldoutError(
            f"{name!r} cannot name an assignment on every system. Use a short name of letters, "
            "digits, - and _, such as hw6, with no folder or file ending."
        )
    for other in sorted({*course.assignments(), *released_assignments(course)}):
        if files.folded(other) == files.folded(name):
            raise HoldoutError(f"This course already has {other}. Choose another name.")
    for folder in folders:
        if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
            raise HoldoutError(f"{folder} is there already. Move it, or choose another name.")


def _our_checks(course: Course) -> bytes:
    """Empty if the course has no checks.py, or has something else of that name."""
    path = course.root / course.folders.source_directory / "checks.py"
    data = path.read_bytes() if path.is_file() else b""
    return data if b"def hidden(" in data and b"def compare_variable(" in data else b""


def _notebook(course: Course, cells: list[dict[str, Any]]) -> bytes:
    """Either all of a released notebook's cells have ids or none has, so a header decides."""
    has_ids = all("id" in cell for cell in source_cells(course, None))
    if has_ids:
        cells = [cell | {"id": cell["metadata"]["nbgrader"]["grade_id"]} for cell in cells]
    notebook = {"cells": cells, "metadata": {"kernelspec": _KERNEL}}
    version = {"nbformat": 4, "nbformat_minor": 5 if has_ids else 4}
    return f"{json.dumps(notebook | version, indent=1, sort_keys=True)}\n".encode()


def _cell(entry: dict[str, Any], text: str) -> dict[str, Any]:
    marks: dict[str, Any] = dict.fromkeys(("grade", "locked", "solution", "task"), False)
    marks |= dict.fromkeys(_FLAGS[entry["kind"]], True)
    marks |= {"grade_id": entry["id"], "schema_version": 3}
    marks |= {"points": entry["points"]} if "points" in entry else {}
    is_code = entry.get("code") or entry["kind"] in ("answer", "test")
    return {
        "cell_type": "code" if is_code else "markdown",
        "metadata": {"nbgrader": marks},
        "source": text.strip().splitlines(keepends=True),
    } | ({"execution_count": None, "outputs": []} if is_code else {})
