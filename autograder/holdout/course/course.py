"""A course folder, as its nbgrader_config.py describes it."""

import contextlib
import glob
import logging
import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import Exchange
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    Execute,
    LimitOutput,
)
from traitlets import Bool, Integer, List, TraitError, Unicode
from traitlets.config import Configurable

from holdout import bundle, files
from holdout.course.server_setup import ServerSetup
from holdout.engine.sandbox.kinds import WAIVED, Choices
from holdout.errors import HoldoutError
from holdout.model import STAFF_FOLDER, Limits

_WILDCARD = "\0"
_SQLITE = "sqlite:///"


class Holdout(Configurable):
    """Our own settings, written as `c.Holdout.memory_mb = 4096` in nbgrader_config.py."""

    memory_mb = Integer(Limits.memory_mb, min=64).tag(config=True)
    disk_mb = Integer(Limits.disk_mb, min=1).tag(config=True)
    processes = Integer(Limits.processes, min=0).tag(config=True)
    examples = Bool(True).tag(config=True)
    assert_messages = Bool(False).tag(config=True)
    sandbox = Bool(True).tag(config=True)
    formgrader = Bool(True).tag(config=True)
    readable = List(Unicode()).tag(config=True)
    masters = List(Unicode()).tag(config=True)


class _App(NbGrader):  # type: ignore[misc]
    def init_syspath(self) -> None:
        """Only once: a Jupyter server opens its course afresh for each request."""
        if os.getcwd() not in sys.path:
            super().init_syspath()


@contextlib.contextmanager
def _reading_settings() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise HoldoutError(f"nbgrader_config.py has an error: {error}. Mend it.") from error


def nbgrader_app(root: Path | None = None, setup: ServerSetup | None = None) -> Any:
    """With the settings of a folder or a server. By default, as for any nbgrader command."""
    setup = setup or (None if root else ServerSetup.inherited())
    app = _App(log_level=logging.CRITICAL, raise_config_file_errors=True)
    if setup:
        app.update_config(setup.config())
        if root := setup.local_course:
            app.config_dir = str(root)
    app.load_cwd_config = root is None
    with _reading_settings():
        # The undecorated method: nbgrader's own would print a traceback and exit.
        NbGrader.initialize.__wrapped__(app, [], root=str(root.resolve()) if root else "")
        if setup:
            app.load_config_file()  # as the formgrader does, so its folder's settings win
    return app


class Course:
    def __init__(self, root: Path | None = None, app: Any = None) -> None:
        """With nbgrader's `app`, its course, even one that has no assignment yet."""
        self.app = app or nbgrader_app(root)
        with _reading_settings():
            self.folders: CourseDirectory = self.app.coursedir
            self.settings = Holdout(parent=self.app)
        self.root = Path(self.folders.root)
        self.config = self.app.config
        if (file := self.folders.db_url.removeprefix(_SQLITE)) != self.folders.db_url:
            # nbgrader reads a relative path from the course's root, by changing folder.
            self.folders.db_url = f"{_SQLITE}{self.root / file}"
        if not (app or self.assignments()):
            raise HoldoutError(
                f"{self.root} has no notebooks in {self.folders.source_directory}/. "
                "Run this in a course folder, or make one with `holdout init DIR`."
            )

    def configured(self, kind: type, **options: Any) -> Any:
        """One of nbgrader's configurable parts, with this course's settings."""
        try:
            return kind(parent=self.app, **options)
        except TraitError as error:
            raise HoldoutError(f"nbgrader_config.py has an error: {error}") from error

    @cached_property
    def autograde(self) -> Any:
        return self.configured(Autograde, coursedir=self.folders)

    @cached_property
    def _generate(self) -> Any:
        return self.configured(GenerateAssignment, coursedir=self.folders)

    def generation_step(self, kind: type) -> Any:
        """One of nbgrader's preprocessors, configured as it is when a release is generated."""
        return kind(parent=self._generate)

    def delimiters(self, is_stock: bool = False) -> dict[str, tuple[str, str]]:
        """What begins and ends each kind of region: in this course, or else by default."""
        steps = {
            "solution": ClearSolutions,
            "test": ClearHiddenTests,
            "mark_scheme": ClearMarkScheme,
        }
        made = {
            kind: step() if is_stock else self.generation_step(step) for kind, step in steps.items()
        }
        return {
            kind: (getattr(step, f"begin_{kind}_delimeter"), getattr(step, f"end_{kind}_delimeter"))
            for kind, step in made.items()
        }

    def limits(self) -> Limits:
        seconds = Execute(parent=self.autograde).timeout
        return Limits(
            cell_seconds=seconds if seconds and seconds > 0 else None,
            memory_mb=self.settings.memory_mb,
            disk_mb=self.settings.disk_mb,
            processes=self.settings.processes,
            output_lines=LimitOutput(parent=self.autograde).max_lines,
        )

    def source(self, assignment: str) -> Path:
        return self._folder(self.folders.source_directory, ".", assignment)

    def staff(self, assignment: str) -> Path:
        """Outside the source, so that no release can hand it out, not even nbgrader's own."""
        return self.root / STAFF_FOLDER / assignment

    def release(self, assignment: str) -> Path:
        return self._folder(self.folders.release_directory, ".", assignment)

    def submitted(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.submitted_directory, student, assignment)

    def autograded(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.autograded_directory, student, assignment)

    def feedback(self, assignment: str, student: str) -> Path:
        return self._folder(self.folders.feedback_directory, student, assignment)

    def state(self, assignment: str) -> Path:
        """Where Holdout keeps what nbgrader has no place for."""
        return self.root / ".holdout" / assignment

    def has_graded(self, assignment: str) -> bool:
        """Whether Holdout, and not only nbgrader, has graded any of it."""
        return (self.state(assignment) / "graded").is_dir()

    def assignments(self) -> list[str]:
        found = _matches(self.source(_WILDCARD))
        return [name for name in found if any(self.source(name).glob("*.ipynb"))]

    def require(self, assignment: str) -> str:
        """The assignment's name, even if it was typed as a path such as `source/hw1/`."""
        known = self.assignments()
        if Path(assignment).name not in known:
            raise HoldoutError(
                f"There is no assignment {assignment}. Choose from {', '.join(known)}."
            )
        return Path(assignment).name

    def students(self, assignment: str) -> list[str]:
        """Those who have a folder under submitted/ for this assignment."""
        excluded = self.folders.student_id_exclude.split(",")
        students = _matches(self.submitted(assignment, _WILDCARD))
        for student in students:
            if student.encode(errors="replace").decode() != student:
                raise HoldoutError(f"The folder name {student!a} is not UTF-8 text. Rename it.")
        return [
            student
            for student in students
            if student not in excluded and Path(student).match(self.folders.student_id)
        ]

    def confinements(self, wanted: Choices) -> Choices:
        """Those that are wanted, unless the course does without a sandbox."""
        return wanted if self.settings.sandbox else WAIVED

    def private_folders(self) -> list[Path]:
        """What student code must never read."""
        steps = ("source", "solution", "submitted", "autograded", "feedback")
        folders = [self.root / getattr(self.folders, f"{step}_directory") for step in steps]
        database = self.folders.db_url.removeprefix(_SQLITE)
        sources = [*map(self.source, self.assignments())]
        linked = [p for s in sources for p in (s, *s.glob("*.ipynb")) if p.is_symlink()]
        staff = [self.staff(""), *(Path(entry) for _, entry in files.entries(self.staff("")))]
        linked += filter(Path.is_symlink, staff)
        return [self.root, *folders, *linked, self.root / database, *bundle.private_folders()]

    def exchanges(self) -> list[Path]:
        """They hold students' work, and the default one lies among the system's libraries."""
        roots = Exchange.root.default_value, self.config.Exchange.get("root", "")
        return [Path(root) for root in roots if root and isinstance(root, str)]

    def sandbox_folders(self) -> tuple[list[Path], list[Path], list[Path]]:
        """The arguments of `Engine.confine`."""
        return self.private_folders(), self.readable_folders(), self.exchanges()

    def readable_folders(self) -> list[Path]:
        return [self.root / Path(path).expanduser() for path in self.settings.readable]

    def _folder(self, step: str, student: str, assignment: str) -> Path:
        return Path(os.path.normpath(self.folders.format_path(step, student, assignment)))


def _matches(template: Path) -> list[str]:
    """The names that make `template` an existing folder when put in for its wildcard."""
    parts = str(template).split(_WILDCARD)
    pattern = re.compile("(.*)".join(map(re.escape, parts)), re.DOTALL)
    paths = filter(os.path.isdir, glob.glob("*".join(map(glob.escape, parts))))
    return sorted(found[1] for path in paths if (found := pattern.fullmatch(path)))
