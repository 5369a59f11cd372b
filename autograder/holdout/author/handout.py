"""The zip that students download, and the checks that come before any handout."""

import contextlib
import io
import re
import zipfile
from pathlib import Path

from holdout import bundle, files
from holdout.author.draft import drafted
from holdout.author.leaks import find_leaks
from holdout.author.terms import Terms
from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import Assignment, Files, NotGradable
from holdout.repair.reading import read_notebook, to_cell
from holdout.text import valid_utf8

_ENVIRONMENT, _README = "environment.yml", "README.txt"


def build(course: Course, name: str, allowed: list[str]) -> tuple[bytes, list[str]]:
    """The zip and the names in it."""
    assignment, released = fit_release(course, name, allowed)
    own = course.root / course.folders.release_directory / _ENVIRONMENT
    environment = own if own.is_file() else bundle.course_folder() / "assignments" / _ENVIRONMENT
    terms = Terms.of(course, assignment)
    notebooks = sorted(f"{master.name}.ipynb" for master in assignment.masters)
    contents = {_ENVIRONMENT: environment.read_bytes()} | released
    contents |= {path: terms.in_notebook(released[path]) for path in notebooks}
    if files.collides(_README, contents):  # the instructor's own, which a notebook might read
        contents.setdefault("ABOUT.txt", terms.sentence())
    else:
        contents[_README] = terms.sentence() + _instructions(notebooks, contents[_ENVIRONMENT])
    return zipped({f"{name}/{path}": data for path, data in contents.items()}, {}), sorted(contents)


def fit_release(course: Course, name: str, allowed: list[str]) -> tuple[Assignment, Files]:
    """The released files, if they are fresh and leak nothing. The `allowed` are not searched."""
    released = _read(course.release(name)) if course.release(name).is_dir() else {}
    if not released:
        raise HoldoutError(f"{name} has no student version yet. Run `holdout release {name}`.")
    with drafted(course, name) as draft:
        assignment, fresh = draft.assignment, _read(draft.folder)
    require_no_leaks(assignment, released, allowed)
    for path, data in fresh.items():
        if path not in released or _gist(path, data) != _gist(path, released[path]):
            raise HoldoutError(
                f"{path} has changed since it was released. Run `holdout release {name}`."
            )
    return assignment, released


def require_no_leaks(assignment: Assignment, contents: Files, allowed: list[str]) -> None:
    if leaks := find_leaks(assignment, contents, allowed):
        raise Leaks(leaks)


def zipped(contents: Files, comments: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in sorted(contents.items()):
            if valid_utf8(path) != path:
                raise HoldoutError(f"The name {path!a} is not UTF-8. Rename it, and release again.")
            info = zipfile.ZipInfo(path)  # undated, so the same files give the same zip
            info.external_attr, info.comment = 0o100644 << 16, comments.get(path, b"")
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


class Leaks(Exception):
    """The release holds something that students must not see. Each line says what."""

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


def _gist(path: str, data: bytes) -> object:
    """nbgrader may give cells new ids each time."""
    with contextlib.suppress(NotGradable):
        if path.endswith(".ipynb"):
            cells = read_notebook(data)["cells"]
            return [(to_cell(cell).source, cell.get("attachments") or {}) for cell in cells]
    return data
