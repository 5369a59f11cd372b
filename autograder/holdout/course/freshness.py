"""Digests that tell whether a stored result still belongs to the work and tests of today."""

import contextlib
import locale
import os
import site
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import holdout
from holdout import files
from holdout.course.course import Course
from holdout.course.records import Receipt
from holdout.files import digest
from holdout.model import Assignment, NotGradable


def tests_digest(assignment: Assignment) -> str:
    """What the scores depend on. Mending a typo in a prompt or a solution does not change it."""
    cells = [
        (master.name, cell.name, cell.role, cell.points, cell.is_code and cell.whole_source)
        for master in assignment.masters
        for cell in master.cells
        if cell.name
    ]
    return digest(cells, contents=assignment.files | assignment.staff_files)


def grader_digest(course: Course, assignment: Assignment) -> str:
    """All else that could change a result, down to our own code: a mended grader grades afresh."""
    package = Path(holdout.__file__).parent
    code = {name: Path(entry).read_bytes() for name, entry in files.walk(package)}
    private = {folder.resolve() for folder in course.private_folders()}
    readable = [[*_stamps(folder.resolve(), private)] for folder in course.readable_folders()]
    language = locale.setlocale(locale.LC_CTYPE)  # `getlocale` raises on Windows's "en-US"
    machine = sys.version, _libraries(), time.tzname, language, ascii(readable)
    settings = (
        assignment.masters,
        assignment.limits,
        assignment.examples,
        assignment.assert_messages,
    )
    return digest(settings, machine, contents=code | assignment.editable_files)


def _libraries() -> list[str]:
    """The names of their folders, which hold their versions. Reading metadata takes far longer."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    folders += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    paths = (path for folder in folders for path in Path(folder).glob("[!_.]*"))
    return sorted(ascii(path.name) for path in paths)


def _stamps(path: Path, private: set[Path]) -> Iterator[object]:
    """What shows a change to a shared file or folder, which may be far too large to read."""
    with contextlib.suppress(OSError):
        if path.is_file():
            yield str(path), path.stat().st_size, path.stat().st_mtime_ns
        elif path not in private and path.name != "__pycache__" and not path.is_symlink():
            for part in sorted(path.iterdir()):
                yield from _stamps(part, private)


def stale_students(course: Course, assignment: Assignment, receipts: list[Receipt]) -> set[str]:
    """Those whose work or tests have changed since Holdout last graded them."""
    tests, stale = tests_digest(assignment), set()
    for receipt in receipts:
        folder = course.submitted(assignment.name, receipt.record.student)
        try:
            contents = files.read_submission(folder, course.folders.ignore)
        except NotGradable:
            contents = {}
        if receipt.work != digest(tests, contents=contents):
            stale.add(receipt.record.student)
    return stale
