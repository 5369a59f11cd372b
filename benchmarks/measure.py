"""Timing whole commands, from a cold start."""

import contextlib
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

type Command = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    """The command's own process alone, as is the peak."""
    peak_mb: float


def timed(command: Command, folder: Path, codes: Sequence[int] = (0,)) -> Timing:
    log = folder / "benchmark.log"
    with log.open("a") as output:
        started, cpu, peak = time.perf_counter(), 0.0, 0
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                cpu, peak = sum(watched.cpu_times()[:2]), max(peak, watched.memory_info().rss)
                process.wait(0.25)
    if process.returncode not in codes:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{log.read_text()[-2000:]}")
    return Timing(time.perf_counter() - started, cpu, peak / 2**20)


def extended(few: tuple[int, float], more: tuple[int, float], size: int) -> float:
    """The time for `size` submissions, on the line through two measured points."""
    slope = (more[1] - few[1]) / (more[0] - few[0])
    return more[1] + slope * (size - more[0])
