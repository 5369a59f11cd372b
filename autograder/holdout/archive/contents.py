"""Which of a course's files go in its archive, and which of those are students' data."""

import glob
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbgrader.preprocessors import IncludeHeaderFooter

from holdout import files
from holdout.course.arrangements import lateness_sheet
from holdout.course.course import Course
from holdout.course.gradebook import gradebook_file
from holdout.course.history import MARKS_LOCK
from holdout.errors import HoldoutError

_STUDENTS_STEPS = ("submitted", "autograded", "feedback")
_STAY = (".lock", MARKS_LOCK, ".demo")


@dataclass(frozen=True)
class Contents:
    course: list[Path]
    students: list[Path]
    links: set[Path]
    """Those among `students` that are links and must not be followed."""
    folders: list[Path]
    """Those that hold students' data and nothing else."""


def contents_of(course: Course) -> Contents:
    if not (gradebook := gradebook_file(course)):
        raise HoldoutError("Only a course with an SQLite gradebook can be archived.")
    names = course.assignments()
    authored = [step(name) for name in names for step in (course.source, course.release)]
    folders = [*_step_folders(course), course.state(""), course.root / "grades"]
    for folder in folders:
        if any(own.resolve().is_relative_to(folder.resolve()) for own in authored):
            raise HoldoutError(f"{folder} holds both students' data and yours. Keep them apart.")
    folders = [folder for folder in folders if folder.is_dir()]
    stays = set(map(course.state, _STAY))
    students = [path for folder in folders for path in _everything_in(folder) if path not in stays]
    links = set(filter(Path.is_symlink, students))
    students += filter(None, [lateness_sheet(course)])
    students += gradebook.parent.glob(f"{glob.escape(gradebook.name)}-*")  # SQLite's journals
    students += [gradebook] * gradebook.is_file()
    own = [*course.root.glob("*.py"), *course.root.glob("nbgrader_config.*")]
    around = course.generation_step(IncludeHeaderFooter)
    own += [course.root / part for part in (around.header, around.footer) if part]
    for folder in filter(
        Path.is_dir, [*authored, *map(course.staff, names), course.root / "explanations"]
    ):
        own += [Path(entry) for _, entry in files.walk(folder, follow_links=True)]
    return Contents(
        [*dict.fromkeys(filter(Path.is_file, own))], [*dict.fromkeys(students)], links, folders
    )


def _step_folders(course: Course) -> Iterator[Path]:
    layout = course.folders
    for step in (getattr(layout, f"{name}_directory") for name in _STUDENTS_STEPS):
        if layout.directory_structure.startswith("{nbgrader_step}"):
            yield Path(os.path.normpath(course.root / step))
        else:
            parts = layout.format_path(step, "\0", "\0").split("\0")
            yield from map(Path, sorted(glob.glob("*".join(map(glob.escape, parts)))))


def _everything_in(folder: Path) -> Iterator[Path]:
    """Clutter too, since nothing is cleared that has not been kept. No link is followed."""
    for _, entry in files.entries(folder, tolerate=()):
        if entry.is_symlink() or entry.is_file():
            yield Path(entry)
