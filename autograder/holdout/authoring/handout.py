"""The zip that students download, and the search for anything in it that they must not see."""

import contextlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from holdout import bundle, files
from holdout.authoring.draft import drafted
from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.lms.formats import archive
from holdout.model import Assignment, Files, NotGradable
from holdout.repair.reading import read_notebook, to_cell

_ENVIRONMENT = "environment.yml"
_MARKER = re.compile(
    r"^[ \t]*[#=]+[ \t]*(BEGIN|END)[ _]*(SOLUTION|HIDDEN|MARK(ING)?[ _]*SCHEME)", re.I | re.M
)
_TELLING_NAME = re.compile(r"(?<![a-z])(solutions?|answer.?key)(?![a-z])", re.IGNORECASE)
_MIN_SECRET = 20
"""Fewer characters than this can be the same by chance."""
_LEAKED_SHARE = 0.8


def build(course: Course, name: str, allowed: list[str]) -> tuple[bytes, list[str]]:
    """The zip and the names in it. The `allowed` files are not searched."""
    released = _read(course.release(name)) if course.release(name).is_dir() else {}
    if not released:
        raise HoldoutError(f"{name} has no student version yet. Run `holdout release {name}`.")
    with drafted(course, name) as draft:
        secrets, fresh = _secrets(draft.assignment), _read(draft.folder)
    leaks = [
        f"{path} {leak}."
        for path, data in _with_zipped(released)
        if path not in allowed
        for leak in _leaks(path, data, secrets)
    ]
    if leaks:
        raise Leaks(leaks)
    for path, data in fresh.items():
        if path not in released or _gist(path, data) != _gist(path, released[path]):
            raise HoldoutError(
                f"{path} has changed since it was released. Run `holdout release {name}`."
            )
    own = course.root / course.folders.release_directory / _ENVIRONMENT
    environment = own if own.is_file() else bundle.course_folder() / "assignments" / _ENVIRONMENT
    contents = {_ENVIRONMENT: environment.read_bytes()} | released
    notebooks = [path for path in fresh if archive.is_notebook(path)]
    contents = {"README.txt": _instructions(notebooks, contents[_ENVIRONMENT])} | contents
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as handout:
        for path, data in sorted(contents.items()):
            info = zipfile.ZipInfo(f"{name}/{path}")  # undated, so the same files give the same zip
            info.external_attr = 0o100644 << 16
            handout.writestr(info, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue(), sorted(contents)


class Leaks(Exception):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
        self.lines = lines


def _read(folder: Path) -> Files:
    return {path: Path(entry).read_bytes() for path, entry in files.walk(folder, follow_links=True)}


def _instructions(notebooks: list[str], environment: bytes) -> bytes:
    named = re.search(r"^name: *([\w.-]+)", environment.decode(errors="replace"), re.MULTILINE)
    name, listed = named[1] if named else "course", " and ".join(notebooks)
    return (
        f"1. Once, in this folder, run: conda env create --name {name} --file {_ENVIRONMENT}\n"
        f"2. Run: conda activate {name}, then: jupyter lab. Work through {listed}, and keep the "
        "other files beside it.\n"
        f"3. Choose Kernel > Restart Kernel and Run All Cells, save, and hand in {listed}.\n"
    ).encode()


def _secrets(assignment: Assignment) -> dict[str, set[str]]:
    """The lines that were cut from each cell, under words that describe them."""
    found = {}
    for handout in assignment.handouts:
        for cell in handout.cells:
            if cell.name in handout.solutions:
                what, whole = "solution", handout.solutions[cell.name]
            else:
                what, whole = "hidden tests" if cell.is_code else "mark scheme", cell.whole_source
            cut = _lines(_MARKER.sub("#", whole), cell.is_code) - _lines(cell.source, cell.is_code)
            if sum(map(len, cut)) >= _MIN_SECRET:
                found[f"the {what} of {cell.name}"] = cut
    return found


def _lines(text: str, is_code: bool) -> set[str]:
    """Without spacing, and without the comments and imports that a copy might not share."""
    skipped = ("#", "import ", "from ") if is_code else ("#",)
    kept = (line for line in text.splitlines() if not line.strip().startswith(skipped))
    return {"".join(line.split()) for line in kept} - {""}


def _with_zipped(contents: Files) -> Iterator[tuple[str, bytes]]:
    for path, data in contents.items():
        yield path, data
        if archive.is_zip(path):
            try:
                inside = archive.unzipped(path, data)
            except archive.Unreadable as problem:
                raise HoldoutError(f"{path} cannot be searched for solutions. {problem}") from None
            yield from ((f"{path}/{inner}", content) for inner, content in inside.items())


def _leaks(path: str, data: bytes, secrets: dict[str, set[str]]) -> Iterator[str]:
    text = data.decode(errors="replace")
    if archive.is_notebook(path):
        with contextlib.suppress(ValueError):
            text = "\n".join(_texts(json.loads(text)))
    if _TELLING_NAME.search(path):
        yield "is named like a solution"
    if marker := _MARKER.search(text):
        yield f'still has the marker "{text[marker.start() :].partition(chr(10))[0].strip()[:60]}"'
    squeezed = "".join(text.split())
    for what, lines in secrets.items():
        shown = sum(len(line) for line in lines if line in squeezed)
        if shown >= _LEAKED_SHARE * sum(map(len, lines)):
            yield f"holds {what}"


def _texts(value: object) -> Iterator[str]:
    """Every string in a notebook: outputs and metadata can hold a solution too."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _gist(path: str, data: bytes) -> object:
    """nbgrader may give cells new ids each time."""
    with contextlib.suppress(NotGradable):
        if path.endswith(".ipynb"):
            cells = read_notebook(data)["cells"]
            return [(to_cell(cell).source, cell.get("attachments") or {}) for cell in cells]
    return data
