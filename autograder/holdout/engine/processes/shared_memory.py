"""`multiprocessing`'s locks and shared memory without /dev/shm, which all of the machine shares.

Locks and arrays lie in memory that only forks inherit. Named blocks are temporary files.
"""

import _multiprocessing
import _posixshmem
import ctypes
import mmap
import os
import tempfile
from multiprocessing import heap, resource_tracker
from typing import Any

_sem_init = ctypes.CDLL(None).sem_init
_Semaphore: Any = _multiprocessing.SemLock


def install() -> None:
    vars(_multiprocessing).update(SemLock=_UnnamedSemaphore, sem_unlink=_do_nothing)
    vars(heap).update(Arena=_UnnamedArena)
    vars(_posixshmem).update(shm_open=_open_block, shm_unlink=_remove_block)
    # The tracker is one more process, to remove what goes with the folder anyway.
    vars(resource_tracker).update(register=_do_nothing, unregister=_do_nothing)


class _UnnamedSemaphore(_Semaphore):  # type: ignore[misc]
    name = ""  # loky needs text here

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        if not 0 <= value <= cls.SEM_VALUE_MAX:
            raise ValueError("a semaphore's value is out of range")
        memory = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
        _sem_init(ctypes.byref(memory), True, value)
        semaphore = cls._rebuild(ctypes.addressof(memory), kind, maxvalue, None)
        semaphore._memory = memory
        return semaphore


class _UnnamedArena:
    def __init__(self, size: int) -> None:
        self.size, self.buffer = size, mmap.mmap(-1, size)


def _open_block(name: str, flags: int, mode: int = 0o777) -> int:
    return os.open(_path(name), flags, mode)


def _remove_block(name: str) -> None:
    os.unlink(_path(name))


def _path(name: str) -> str:
    return os.path.join(tempfile.gettempdir(), f".shared-{name.lstrip('/')}")


def _do_nothing(*_: object) -> None:
    pass
