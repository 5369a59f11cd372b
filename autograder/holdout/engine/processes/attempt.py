"""One pass over a notebook in fresh processes, up to the first cell that they do not survive."""

import contextlib
import os
import pickle
import socket
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from holdout.engine.channel import Channel
from holdout.engine.outputs import MAX_CELL_BYTES
from holdout.engine.processes import usage
from holdout.engine.processes.fault_check import FaultCheck
from holdout.engine.processes.incidents import Incidents
from holdout.engine.processes.launcher import JOBS, Job, Launcher
from holdout.engine.processes.machine import Disk, MachineFault
from holdout.engine.processes.watchdog import Watchdog
from holdout.engine.sandbox.kinds import Confinement
from holdout.engine.steps import Report, Step, Stop, Workplace
from holdout.files import entries
from holdout.model import Files, Limits
lazy from holdout.engine.sandbox.users import spare_user

MAX_REPORT_BYTES = 4 * MAX_CELL_BYTES


class Stopped(Exception):
    """A cell had to be ended at this statement, and its processes with it."""

    def __init__(self, why: Stop, statement: int) -> None:
        self.why, self.statement = why, statement


@dataclass(frozen=True)
class Setting:
    """Where and with what a notebook runs."""

    launchers: Mapping[Job, Launcher]
    confinement: Confinement
    folder: Path
    disk: Disk
    originals: Path
    limits: Limits
    given: Files
    """The instructor's share of `files`."""
    files: Files
    seed: int
    staff_files: Files = field(default_factory=dict)
    fixed: Path | None = None
    """Where the processes' folders must be, if they are to have the same paths as before."""
    controls: Mapping[Job, socket.socket] = field(default_factory=dict)
    """For processes that will go on to serve forks."""


class Attempt:
    def __init__(self, setting: Setting, with_checker: bool, stack: contextlib.ExitStack) -> None:
        self._setting, self._stack, self._with_checker = setting, stack, with_checker
        self.launcher = setting.launchers["student"]
        self.pids: list[int] = []
        self.places = [self._workplace(job) for job in JOBS[: 1 + with_checker]]
        self._place = self.places[0]
        given = sum(map(len, setting.files.values()))
        self._fault_check = FaultCheck(
            setting.launchers, self.pids, self.places, setting.disk, given
        )
        self._channels = stack.enter_context(contextlib.ExitStack())
        self._endings = stack.enter_context(contextlib.ExitStack())
        write_files(self._place.work, setting.files)
        if with_checker:
            _link_files(setting.originals, self.places[1].work)
            write_files(self.places[1].work, setting.staff_files)
            students_end, checkers_end = socket.socketpair()
            student = self._start("student", self._place, students_end)
            self._connection = self._start("checker", self.places[1], checkers_end)
            _wait_until_confined(student)
            if setting.controls:
                with contextlib.suppress(EOFError):
                    student.receive()  # until it hangs up, its open files are not settled
        else:
            self._connection = self._start("student", self._place)
        _wait_until_confined(self._connection)
        self._watchdog = Watchdog(self.launcher, self.pids, self._place, given, self._fault_check)
        try:
            self._watchdog.start()
        except RuntimeError as error:
            raise MachineFault("the machine could not start another thread") from error
        stack.callback(self._watchdog.finish)

    def _workplace(self, job: Job) -> Workplace:
        setting = self._setting
        folder = tempfile.TemporaryDirectory(dir=setting.folder, ignore_cleanup_errors=True)
        self._stack.enter_context(contextlib.suppress(RecursionError))  # folders nested too deeply
        path = scratch = Path(self._stack.enter_context(folder))
        if setting.fixed:
            path = scratch.rename(setting.fixed / job)
            # It must get out of the next run's way, even if it cannot be emptied.
            self._stack.callback(path.rename, scratch)
        kind, user = setting.confinement, 0
        if sys.platform == "linux" and kind.changes_user:
            user = self._stack.enter_context(spare_user(kind.uses_modes))
        place = Workplace(path, setting.originals, setting.limits, setting.seed, user)
        place.work.mkdir()
        place.temp.mkdir()
        return place

    def _start(self, job: Job, place: Workplace, *others: socket.socket) -> Channel:
        launcher = self._setting.launchers[job]
        our_end, theirs = socket.socketpair()
        ours = Channel(our_end)
        self._channels.callback(ours.close)
        ours.send(pickle.dumps(place))
        connections = [theirs, *others, *filter(None, [self._setting.controls.get(job)])]
        try:
            pid = launcher.start(job, connections)
        finally:
            for connection in connections:
                connection.close()
        self._endings.callback(launcher.release, pid)
        self.pids.append(pid)
        return ours

    def leave_running(self) -> contextlib.ExitStack:
        """The processes now end when what is returned is closed."""
        return self._endings.pop_all()

    def run(self, step: Step) -> Report:
        """No report counts until `vouch` has returned."""
        progress = self._place.progress
        begun = progress.stat().st_size
        started = time.monotonic()
        self._watchdog.start_cell()
        read = Report.from_checker if self._with_checker else Report.from_students_process
        try:
            self._connection.send(pickle.dumps(step))
            report = read(self._connection.receive(MAX_REPORT_BYTES)[0])
        except Exception:  # the process is gone, or what it sent is not a report
            self._watchdog.finish()
            if not self._watchdog.stop:
                self._fault_check.examine_deaths()
            why = self._watchdog.stop or Stop.CRASH
        else:
            self._setting.disk.glance()
            # Either may leave nothing for later cells, so the statement has to be taken back.
            if self._ran_out_of_memory(report) and not step.run.stop:
                why = Stop.MEMORY
            elif self._watchdog.is_over_quota():
                why = Stop.DISK
            else:
                report.seconds = time.monotonic() - started
                return report
        if why is not Stop.DISK:  # whoever is over their quota may well have filled the disk
            self.vouch()
        raise Stopped(why, max(0, progress.stat().st_size - begun - 1))

    def _ran_out_of_memory(self, report: Report) -> bool:
        if report.error.endswith("MemoryError"):
            return True
        return bool(report.error) and Incidents(self._place).had_no_memory_for_a_thread

    def vouch(self) -> None:
        """End the watch. Raises MachineFault if the machine may have changed any outcome."""
        self._watchdog.finish()
        self._fault_check.count_writes(usage.find(self.pids))
        self._fault_check.examine_disk()
        self._fault_check.conclude()

    def files_written(self) -> Files:
        """The files that the notebook made or changed. This ends the student's process."""
        self.launcher.kill(self.pids[0])
        written, room = {}, self._setting.limits.disk_mb << 20
        for path, name in _regular_files(self._place.work):
            with contextlib.suppress(OSError):
                status = path.stat()
                # As another user, it may have linked to a file that only we can read.
                if (size := status.st_size) <= room and self._place.user in (0, status.st_uid):
                    data = path.read_bytes()
                    if data != self._setting.files.get(name):
                        written[name], room = data, room - size
        return written


@contextlib.contextmanager
def attempt(setting: Setting, with_checker: bool) -> Iterator[Attempt]:
    """Fresh processes in fresh folders, all of which go when the block ends."""
    with contextlib.ExitStack() as stack:
        yield Attempt(setting, with_checker, stack)


def _wait_until_confined(connection: Channel) -> None:
    try:
        connection.receive()
    except (EOFError, OSError) as error:
        raise MachineFault("a grading process failed to start") from error


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        if "/" in name:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _link_files(originals: Path, folder: Path) -> None:
    for path, name in _regular_files(originals):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if os.name == "nt":  # where links need a privilege
            (folder / name).write_bytes(path.read_bytes())
        else:
            (folder / name).symlink_to(path)


def _regular_files(folder: Path) -> Iterator[tuple[Path, str]]:
    """Unlike `files.walk`, with clutter: a notebook may read any file that an earlier one wrote."""
    for name, entry in entries(folder):
        if entry.is_file(follow_symlinks=False):
            yield Path(entry), name
