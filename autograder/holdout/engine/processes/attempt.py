"""One pass over a notebook in fresh processes, up to the first cell that they do not survive."""

import contextlib
import os
import pickle
import socket
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from holdout.engine.channel import Channel
from holdout.engine.outputs import MAX_CELL_BYTES
from holdout.engine.processes.launcher import Launcher
from holdout.engine.processes.watchdog import Watchdog
from holdout.engine.steps import Report, Step, Stop, Workplace
from holdout.errors import HoldoutError
from holdout.model import Files, Limits

MAX_REPORT_BYTES = 4 * MAX_CELL_BYTES


class Stopped(Exception):
    def __init__(self, why: Stop, statement: int) -> None:
        self.why, self.statement = why, statement


@dataclass(frozen=True)
class Setting:
    """Where and with what a notebook runs."""

    launcher: Launcher
    folder: Path
    originals: Path
    limits: Limits
    files: Files
    seed: int


class Attempt:
    def __init__(self, setting: Setting, with_checker: bool, stack: contextlib.ExitStack) -> None:
        self._setting, self._stack, self._with_checker = setting, stack, with_checker
        self._pids: list[int] = []
        self._place = self._workplace()
        write_files(self._place.work, setting.files)
        if with_checker:
            checkers = self._workplace()
            _link_files(setting.originals, checkers.work)
            students_end, checkers_end = socket.socketpair()
            student = self._start("student", self._place, students_end)
            self._connection = self._start("checker", checkers, checkers_end)
            _wait_until_confined(student)
        else:
            self._connection = self._start("student", self._place)
        _wait_until_confined(self._connection)
        given = sum(map(len, setting.files.values()))
        self._watchdog = Watchdog(setting.launcher, self._pids, self._place, given)
        self._watchdog.start()
        stack.callback(self._watchdog.finish)

    def _workplace(self) -> Workplace:
        setting = self._setting
        folder = tempfile.TemporaryDirectory(dir=setting.folder, ignore_cleanup_errors=True)
        self._stack.enter_context(contextlib.suppress(RecursionError))  # folders nested too deeply
        path = Path(self._stack.enter_context(folder))
        place = Workplace(path, setting.originals, setting.limits, setting.seed)
        place.work.mkdir()
        place.temp.mkdir()
        return place

    def _start(self, job: str, place: Workplace, *partner: socket.socket) -> Channel:
        launcher = self._setting.launcher
        our_end, theirs = socket.socketpair()
        ours = Channel(our_end)
        self._stack.callback(ours.close)
        ours.send(pickle.dumps(place))
        try:
            pid = launcher.start(job, [theirs, *partner])
        finally:
            for connection in (theirs, *partner):
                connection.close()
        self._stack.callback(launcher.release, pid)
        self._stack.callback(launcher.kill, pid)
        self._pids.append(pid)
        return ours

    def run(self, step: Step) -> Report:
        progress = self._place.progress
        begun = progress.stat().st_size
        started = time.monotonic()
        self._watchdog.start_cell()
        read = Report.from_checker if self._with_checker else Report.from_students_process
        try:
            self._connection.send(pickle.dumps(step))
            report = read(self._connection.receive(MAX_REPORT_BYTES)[0])
        except Exception:  # the process is gone, or what it sent is not a report
            why = self._watchdog.stop or Stop.CRASH
        else:
            # Either may leave nothing for later cells, so the statement has to be taken back.
            if report.error.endswith("MemoryError") and not step.run.stop:
                why = Stop.MEMORY
            elif self._watchdog.disk_is_full():
                why = Stop.DISK
            else:
                report.seconds = time.monotonic() - started
                return report
        raise Stopped(why, max(0, progress.stat().st_size - begun - 1))

    def files_written(self) -> Files:
        """The files that the notebook made or changed. This ends the student's process."""
        self._setting.launcher.kill(self._pids[0])
        written, room = {}, self._setting.limits.disk_mb << 20
        for path, name in _regular_files(self._place.work):
            with contextlib.suppress(OSError):
                if (size := path.stat().st_size) <= room:
                    data = path.read_bytes()
                    if data != self._setting.files.get(name):
                        written[name], room = data, room - size
        return written


@contextlib.contextmanager
def attempt(setting: Setting, with_checker: bool) -> Iterator[Attempt]:
    with contextlib.ExitStack() as stack:
        yield Attempt(setting, with_checker, stack)


def _wait_until_confined(connection: Channel) -> None:
    try:
        connection.receive()
    except (EOFError, OSError) as error:
        message = "A grading process failed to start. Free some memory or disk, and try again."
        raise HoldoutError(message) from error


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
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink() and path.is_file():
                yield path, path.relative_to(folder).as_posix()
