"""Watching a run's time, processes, memory and disk from outside."""

import contextlib
import os
import threading
import time

import psutil

from holdout.engine.processes.launcher import Launcher
from holdout.engine.steps import Stop, Workplace

TICK_SECONDS = 0.1
MAX_ENTRIES = 20_000
STARVED_FACTOR = 20
"""However busy the machine, a cell ends after this many times its limit on the clock."""


class Watchdog(threading.Thread):
    def __init__(self, launcher: Launcher, pids: list[int], place: Workplace, given: int) -> None:
        """`pids[0]` is the student's process, and `given` the bytes that its folder starts with."""
        super().__init__(daemon=True)
        self._launcher, self._pids, self._place = launcher, pids, place
        self._disk_limit = (place.limits.disk_mb << 20) + given
        self._finished = threading.Event()
        self.stop: Stop | None = None
        self.start_cell()

    def start_cell(self) -> None:
        self._cell_started, self._charged = time.monotonic(), 0.0

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def run(self) -> None:
        last_time, last_cpu = time.monotonic(), 0.0
        processes: list[psutil.Process] = []
        while not self._finished.wait(TICK_SECONDS):
            try:
                processes = processes or [psutil.Process(pid) for pid in self._pids]
                states = {process.status() for process in processes}
                now, cpu = time.monotonic(), sum(sum(p.cpu_times()[:2]) for p in processes)
                # Waiting for a free core is the machine's doing, so only sleep and work count.
                elapsed = now - max(last_time, self._cell_started)
                is_runnable = psutil.STATUS_RUNNING in states
                self._charged += min(elapsed, cpu - last_cpu) if is_runnable else elapsed
                last_time, last_cpu = now, cpu
                self.stop = Stop.CRASH if psutil.STATUS_ZOMBIE in states else self._overrun()
            except psutil.Error:
                self.stop = Stop.CRASH
            if self.stop:
                for pid in self._pids:
                    self._launcher.kill(pid)
                return

    def _overrun(self) -> Stop | None:
        limits, student = self._place.limits, self._pids[0]
        on_the_clock = time.monotonic() - self._cell_started
        spent = max(self._charged, on_the_clock / STARVED_FACTOR)
        if limits.cell_seconds and spent > limits.cell_seconds:
            return Stop.TIME
        offspring = self._launcher.offspring(student)
        if len(offspring) > limits.processes or _memory(offspring) > limits.memory_mb << 20:
            self._launcher.kill_offspring(student)
        if _memory([student]) > limits.memory_mb << 21:  # where no resource limit holds it
            return Stop.MEMORY
        return Stop.DISK if self.disk_is_full(_unlinked_bytes([student, *offspring])) else None

    def disk_is_full(self, used: int = 0) -> bool:
        folders, entries = [str(self._place.folder)], 0
        while folders and entries <= MAX_ENTRIES and used <= self._disk_limit:
            try:
                for entry in os.scandir(folders.pop()):
                    entries += 1
                    used += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except FileNotFoundError, NotADirectoryError:
                continue
            except OSError:
                return True  # a folder that cannot be measured could hold anything
        return entries > MAX_ENTRIES or used > self._disk_limit


def _memory(pids: list[int]) -> int:
    total = 0
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            total += psutil.Process(pid).memory_info().rss
    return total


def _unlinked_bytes(pids: list[int]) -> int:
    """Files that are deleted but still open take space too."""
    sizes = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            for descriptor in list(os.scandir(f"/proc/{pid}/fd")):
                if not (status := descriptor.stat()).st_nlink:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
