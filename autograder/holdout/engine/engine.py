"""The engine's public face: steps in, reports out, whatever the code in them does."""

import contextlib
import dataclasses
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from holdout import syntax
from holdout.engine.compiling import compile_modules
from holdout.engine.outputs import TRUNCATED, error_output
from holdout.engine.processes.attempt import Setting, Stopped, attempt, write_files
from holdout.engine.processes.launcher import (
    CAN_FORK,
    JOBS,
    SETTINGS,
    VALIDATING,
    harmless_environment,
)
from holdout.engine.processes.machine import SHORTAGES, Disk, MachineFault
from holdout.engine.processes.run_lock import RunLock
from holdout.engine.processes.spawn_launcher import SpawnLauncher
from holdout.engine.sandbox.choosing import choose
from holdout.engine.sandbox.kinds import FOR_STUDENTS, Choices, Confinement
from holdout.engine.sandbox.reach import Reach
from holdout.engine.steps import Opening, Place, Report, Step
from holdout.errors import HoldoutError
from holdout.model import Assignment, Files, NotGradable, Output, Status
lazy from holdout.engine.processes.fork_launcher import ForkLauncher
lazy from holdout.engine.processes.head_start import HeadStarts
lazy from holdout.engine.sandbox.file_modes import closed_to_others

SPARE_STOPS = 8
"""How many stops a notebook may have, beyond one for each of the instructor's cells."""
MAX_NOTEBOOK_OUTPUT = 32 << 20
_MODULES_A_MESSAGE = 500
_INTERRUPTED = "Grading was interrupted. Run the command again to finish."
_IMPORTED_FOR_EFFECT = ("antigravity", "this", "__main__")


@dataclass(frozen=True)
class Run:
    reports: list[Report]
    files_written: Files


class _NoFairRun(NotGradable, HoldoutError):
    """It leaves a submission without a score. If the run was the solution's, the command stops."""

    def __str__(self) -> str:
        return self.reason


class Engine:
    """Safe to share between threads. Making one starts its warm-up, so make it early."""

    confinement: Confinement
    """Known after `confine`, which comes before any run."""

    def __init__(self, is_validating: bool = False) -> None:
        """Cells are told, as by nbgrader, whether they are graded or a student is checking them."""
        settings = SETTINGS | (VALIDATING if is_validating else {})
        self._work_under(Path(tempfile.gettempdir()))
        self._launcher = (ForkLauncher if CAN_FORK else SpawnLauncher)(self._folder, settings)
        self._run_lock, self._ending = RunLock(), contextlib.ExitStack()
        self._head_starts = HeadStarts() if CAN_FORK else None
        self._staged: list[tuple[Files, Path, Files]] = []
        self._loaded: set[str] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._drop_head_starts()
        self._launcher.close()
        self._ending.close()

    def _drop_head_starts(self) -> None:
        if self._head_starts:
            self._head_starts.close()

    def _work_under(self, scratch: Path) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="holdout-", dir=scratch)).resolve()
        self._disk = Disk(self._folder)
        if not self._disk.try_out():
            self._folder.rmdir()
            raise self._no_room()

    def confine(
        self,
        private: Iterable[Path],
        shared: Iterable[Path] = (),
        withheld: Iterable[Path] = (),
        choices: Choices = FOR_STUDENTS,
    ) -> None:
        """Take the first of the choices that holds here, or raise NoSandbox.

        Cells may read `shared`, and nothing private or withheld, even among the libraries.
        """
        paths = [[path.absolute() for path in each] for each in (private, shared, withheld)]
        kind, scratch = choose(choices, self._folder.parent, paths, harmless_environment())
        if scratch != self._folder.parent:
            self._work_under(scratch)
        if sys.platform == "linux" and kind.uses_modes:
            self._ending.enter_context(closed_to_others(Reach(*paths).secrets()))
        if not isinstance(self._launcher, SpawnLauncher):
            self._launcher.confine(kind, self._folder, paths)
        self.confinement = kind

    def preload(self, sources: Iterable[str], files: Iterable[str] = ()) -> None:
        """Import what the instructor's code imports."""
        for source in sources:
            draws = ".plot" in source or "%matplotlib" in source
            self.load([*syntax.imported_modules(source), *["matplotlib.pyplot"] * draws], files)

    def load(self, modules: Iterable[str], files: Iterable[str] = ()) -> None:
        """Import these before the next fork, except any that are among `files`."""
        local = {name.partition("/")[0].removesuffix(".py") for name in files}
        skipped = local.union(_IMPORTED_FOR_EFFECT)
        with self._lock:
            new = [m for m in modules if m not in self._loaded and m.split(".")[0] not in skipped]
            self._loaded.update(new)
            for start in range(0, len(new), _MODULES_A_MESSAGE):
                self._launcher.load(new[start : start + _MODULES_A_MESSAGE])

    def run(
        self,
        steps: list[Step],
        assignment: Assignment,
        files: Files,
        *,
        with_checker: bool,
        keep_files: bool = False,
        seed: int = 0,
        opening: Opening | None = None,
    ) -> Run:
        """Run the steps in order, in a folder that holds `files`.

        If they begin with an `opening`, the processes may be forked from ones that have run it.
        A fault of the machine gives no reports. If it recurs, this raises NotGradable, or
        HoldoutError if the next run would fare no better.
        """

        def run_once() -> Run:
            with _shortages_as_faults(), contextlib.ExitStack() as stack:
                setting, done = self._setting(assignment, files, seed), list[Report]()
                # A process that has become one user cannot make its forks others.
                if opening and self._head_starts and not self.confinement.changes_user:
                    setting, done = stack.enter_context(self._head_starts.lend(opening, setting))
                rest = self._run(steps[len(done) :], assignment, setting, with_checker, keep_files)
            return Run(done + rest.reports, rest.files_written)

        with contextlib.suppress(MachineFault), self._run_lock.together():
            return run_once()
        with self._run_lock.alone():  # a classmate's run may have taken the disk or the memory
            try:
                return run_once()
            except MachineFault as fault:
                raise self._giving_up(fault) from fault

    def _giving_up(self, fault: MachineFault) -> Exception:
        """The error for a fault that came again when the run had the machine to itself."""
        if self._closed:
            return HoldoutError(_INTERRUPTED)
        if not self._disk.try_out():
            return self._no_room()
        reason = f"The notebook could not be run to its end, because {fault}. Try again."
        return _NoFairRun(Status.GRADER_FAULT, reason)

    def _no_room(self) -> HoldoutError:
        return HoldoutError(
            f"Notebooks cannot be run, because {self._disk.complaint}. Free some space, or set "
            "TMPDIR to a folder on another disk, and run the command again."
        )

    def _setting(self, assignment: Assignment, files: Files, seed: int) -> Setting:
        originals, bytecode = self._stage(assignment.files)
        return Setting(
            dict.fromkeys(JOBS, self._launcher),
            self.confinement,
            self._folder,
            self._disk,
            originals,
            assignment.limits,
            bytecode | assignment.files,
            bytecode | files,
            seed,
            assignment.staff_files,
        )

    def _run(
        self,
        steps: list[Step],
        assignment: Assignment,
        setting: Setting,
        with_checker: bool,
        keep_files: bool,
    ) -> Run:
        """A cell that hangs or crashes takes its processes with it.

        The steps then start again in new ones, with that cell cut short just before the statement
        that it did not survive.
        """
        todo: list[Step | None] = list(steps)
        stops = {index: step.run.stop for index, step in enumerate(steps) if step.run.stop}
        instructors_cells = sum(not c.is_students for h in assignment.masters for c in h.cells)
        for _ in range(instructors_cells + SPARE_STOPS):
            if self._closed:
                raise HoldoutError(_INTERRUPTED)
            reports: list[Report] = []
            with attempt(setting, with_checker) as processes:
                try:
                    room = MAX_NOTEBOOK_OUTPUT
                    for step in todo:
                        reports.append(processes.run(step) if step else Report())
                        room = _fit(reports[-1], room)
                except Stopped as stopped:
                    index = len(reports)
                    stops.setdefault(index, stopped.why)
                    todo[index] = _cut_short(todo[index], stopped)
                    continue
                processes.vouch()
                written = processes.files_written() if keep_files else {}
            for index, why in stops.items():
                reports[index].stop = why
                step = todo[index]
                reports[index].stop_at = step.run.stop_at if step else 0
                if not step or step.cell_plan.place is not Place.STUDENT:
                    reports[index].outputs = [error_output("CellStopped", f"This cell {why}.")]
            return Run(reports, written)
        raise NotGradable(Status.RUNAWAY, "Too many of its cells hang or crash.")

    def _stage(self, files: Files) -> tuple[Path, Files]:
        """A folder with the instructor's files, and the bytecode of the modules among them."""
        with self._lock:
            for staged, folder, bytecode in self._staged:
                if staged == files:
                    return folder, bytecode
            self._drop_head_starts()  # they hold another assignment's data
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            try:
                write_files(folder, files)
                self._staged.append((files, folder, compile_modules(folder)))
            except OSError as error:  # no submission can do without them
                raise HoldoutError(
                    f"The assignment's files could not be copied to {self._folder.parent} "
                    f"({error.strerror}). Free some space, or set TMPDIR to another folder."
                ) from error
            return self._staged[-1][1:]


@contextlib.contextmanager
def _shortages_as_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in SHORTAGES:
            raise MachineFault(f"the machine ran short ({error.strerror})") from error
        raise


def _cut_short(step: Step | None, stopped: Stopped) -> Step | None:
    """The step as it runs next time. One that failed even when cut short is left out."""
    if step is None or step.run.stop:
        return None
    run = dataclasses.replace(step.run, stop=stopped.why, stop_at=stopped.statement)
    return dataclasses.replace(step, run=run)


def _fit(report: Report, room: int) -> int:
    """Keep a notebook's outputs within their limit. Returns the room that is left."""
    size = sum(map(_size, report.outputs))
    if size <= room:
        return room - size
    report.outputs = [{"output_type": "stream", "name": "stdout", "text": TRUNCATED}]
    return room


def _size(output: Output) -> int:
    parts = [output.get("text", ""), *output.get("traceback", ()), *output.get("data", {}).values()]
    return 100 + sum(map(len, parts))
