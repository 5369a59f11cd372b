"""The folders that other commands read from, where a handout or solutions must not be put."""

from pathlib import Path

from holdout import files
from holdout.course.course import Course
from holdout.errors import HoldoutError

_STEPS = ("source", "release", "submitted", "autograded", "feedback")


def require_apart(course: Course, path: Path) -> None:
    own = [course.root / getattr(course.folders, f"{step}_directory") for step in _STEPS]
    own += [course.root / "grades", course.state(""), *course.exchanges()]
    is_by_step = course.folders.directory_structure.startswith("{nbgrader_step}")
    for name in course.assignments():  # a link, or `directory_structure`, may put these elsewhere
        own += [course.source(name), course.release(name)]
        for student in () if is_by_step else course.students(name):
            steps = course.submitted, course.autograded, course.feedback
            own += [step(name, student) for step in steps]
    for folder in own:
        if _is_within(path, folder) and not _is_within(course.root, folder):
            name = folder.relative_to(course.root) if folder.is_relative_to(course.root) else folder
            raise HoldoutError(f"{path} is in the course's own {name}/. Name another place.")


def _is_within(path: Path, folder: Path) -> bool:
    inner, outer = (Path(files.folded(str(each.resolve()))) for each in (path, folder))
    return inner.is_relative_to(outer)
