"""Releasing an assignment: the student version on disk, and its tests in the gradebook."""

from pathlib import Path

from holdout import files
from holdout.author.draft import Draft
from holdout.course import copies
from holdout.course.course import Course
from holdout.course.gradebook import open_gradebook
from holdout.course.records import exclusively
from holdout.course.releasing import release_cells


def publish(course: Course, draft: Draft) -> list[str]:
    """Returns a line for each hand-given score that went with a removed test."""
    name = draft.assignment.name
    with exclusively(course), open_gradebook(course) as gradebook:
        dropped = release_cells(course, gradebook, draft.rows)
        copies.refresh(course, name, draft.copies)
        target = course.release(name)
        fresh = dict(files.walk(draft.folder))
        for path, entry in fresh.items():
            files.write_atomically(target / path, Path(entry).read_bytes(), entry.stat().st_mode)
        for path, entry in list(files.walk(target)):
            if path not in fresh:
                files.remove(Path(entry))
    return dropped
