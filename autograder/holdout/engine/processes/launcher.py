"""What the engine needs from either way of getting a fresh process."""

import socket
import sys
from typing import Literal, Protocol

lazy import landlockpy
lazy import seccompy

Job = Literal["student", "checker"]
JOBS: tuple[Job, ...] = ("student", "checker")

MIN_LANDLOCK_ABI = 3  # the first that can stop a file from being truncated
_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
SETTINGS = {
    # A child forked after OpenMP has started its threads would hang.
    **{f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS},
    # Large buffers on huge pages: a fresh process otherwise spends much of its life in faults.
    # One arena: each thread would reserve 64 MB of the memory limit for its own.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1",
    # joblib then works in the calling process, where a test's own functions can be called.
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "PIP_NO_INDEX": "1",
    "PYTHONHASHSEED": "0",
}


def why_no_sandbox() -> str | None:
    if sys.platform != "linux":
        return "it needs Linux"
    if not landlockpy.supported() or landlockpy.abi_version() < MIN_LANDLOCK_ABI:
        return "it needs Linux 6.2 or later with Landlock enabled"
    return None if seccompy.supported() else "it needs seccomp"


class Launcher(Protocol):
    def start(self, job: Job, connections: list[socket.socket]) -> int: ...

    def offspring(self, pid: int) -> list[int]: ...

    def kill(self, pid: int) -> None:
        """Kill the process and all that it started."""

    def kill_offspring(self, pid: int) -> list[int]:
        """Returns those that it killed."""

    def exit_code(self, pid: int) -> int | None:
        """None while it runs, and minus the signal's number if one ended it."""

    def release(self, pid: int) -> None: ...
