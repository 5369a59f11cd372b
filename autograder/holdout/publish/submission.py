"""Writing a submission's autograded notebooks and feedback pages where nbgrader expects them."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from nbgrader.converters import GenerateFeedback

from holdout import files
from holdout.course.course import Course
from holdout.course.hooks import Hooks
from holdout.course.permissions import share
from holdout.course.records import Receipt, Records
from holdout.files import digest
from holdout.model import (
    EXCHANGE_FILES,
    Assignment,
    Files,
    NotebookResults,
    Status,
)
from holdout.pages.autograded import autograded_notebook
from holdout.pages.feedback import feedback_page
from holdout.pages.tasks import Task, tasks_of
from holdout.result import Result


class Publisher:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._records = Records(course, assignment.name)
        converter = course.configured(GenerateFeedback, coursedir=course.folders)
        self._hooks = Hooks(course, converter, assignment.name)
        self._autograded_mode = int(str(course.autograde.permissions), 8)
        self._feedback_mode = int(str(converter.permissions), 8)

    def is_complete(self, student: str, notebooks: list[str]) -> bool:
        """Whether the formgrader has each of these notebooks."""
        autograded = self._course.autograded(self._assignment.name, student)
        return all((autograded / f"{name}.ipynb").is_file() for name in notebooks)

    def autograded(self, student: str, submitted: Files, results: NotebookResults) -> None:
        """Write the student's folder under autograded/."""
        folder = self._course.autograded(self._assignment.name, student)
        taken = [*self._assignment.files, *(f"{result.name}.ipynb" for result in results)]
        contents = {
            path: data
            for path, data in submitted.items()
            if not path.endswith(".ipynb") and not files.collides(path, taken)
        }
        for master, result in zip(self._assignment.masters, results, strict=True):
            if result.status is Status.GRADED:
                contents[f"{master.name}.ipynb"] = autograded_notebook(master, result)
        # An earlier notebook stays while its replacement cannot be graded: marks refer to it.
        stays = {f"{r.name}.ipynb" for r in results if r.status is not Status.MISSING}
        _clear(folder, keep=stays)
        for path, data in contents.items():
            files.write_atomically(folder / path, data, self._autograded_mode)
        for path, data in self._assignment.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(self._given_files / path, folder / path)  # data may be large
            except OSError:
                files.write_atomically(folder / path, data, self._autograded_mode)
        share(self._course, folder)

    def refresh_feedback(self, result: Result) -> Files:
        """Our own pages, showing this result. Empty if what they are made from is lost.

        Any other page is written over: those of `nbgrader generate_feedback` show hidden tests.
        """
        if not (receipt := self._records.receipt(result.student)):
            return {}
        pages = self._pages(result.student)
        if pages and receipt.page == _pages_digest(pages, result):
            return pages
        if not (ran := self._records.results(result.student)):
            return {}
        folder = self._course.submitted(self._assignment.name, result.student)
        submitted = files.read_submission(folder, self._course.folders.ignore)
        return self.feedback(receipt, submitted, ran, result)

    def feedback(
        self, receipt: Receipt, submitted: Files, ran: NotebookResults, result: Result
    ) -> Files:
        """Write the pages, and then the receipt that vouches for them. Returns the pages."""
        name, student = self._assignment.name, result.student
        folder, pictures = self._course.feedback(name, student), submitted | self._assignment.files
        self._hooks.before(student, self._course.autograded(name, student))
        pages = {
            f"{part.name}.html": feedback_page(
                name, result, part, pictures, self._tasks[part.name]
            ).encode(errors="replace")
            for part in ran
        }
        stamps = {path: submitted[path] for path in EXCHANGE_FILES if path in submitted}
        for path, data in (stamps | pages).items():
            files.write_atomically(folder / path, data, self._feedback_mode)
        share(self._course, folder)
        if self._hooks:
            self._hooks.after(student, self._course.autograded(name, student))
            pages = self._pages(student)  # it may have added to them
        self._records.save_receipt(replace(receipt, page=_pages_digest(pages, result)))
        return pages

    def _pages(self, student: str) -> Files:
        folder = self._course.feedback(self._assignment.name, student)
        paths = (folder / f"{master.name}.html" for master in self._assignment.masters)
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    @cached_property
    def _tasks(self) -> dict[str, list[Task]]:
        return {master.name: tasks_of(master) for master in self._assignment.masters}

    @cached_property
    def _given_files(self) -> Path:
        """One copy of the instructor's files, to which each student's are linked."""
        folder = self._course.state(self._assignment.name) / "files"
        _clear(folder, keep=set())
        for path, data in self._assignment.files.items():
            files.write_atomically(folder / path, data, self._autograded_mode)
        return folder


def _pages_digest(pages: Files, result: Result) -> str:
    shown = result.notebooks, result.late, result.is_time_unknown, result.group
    return digest(shown, contents=dict(sorted(pages.items())))


def _clear(folder: Path, keep: set[str]) -> None:
    for parent, folders, names in os.walk(folder, topdown=False):
        for path in (Path(parent, name) for name in names + folders):
            if path.is_dir() and not path.is_symlink():
                path.rmdir()
            elif path.relative_to(folder).as_posix() not in keep:
                files.remove(path)
