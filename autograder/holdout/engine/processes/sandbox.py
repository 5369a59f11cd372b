"""Confining a process with Landlock, seccomp, resource limits and no capabilities. Linux only."""

import ctypes
import os
import resource
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import landlockpy
import psutil
import seccompy
from landlockpy import AccessFS, Ruleset, Scope

from holdout.engine.processes.syscalls import allowed_calls, withdrawn_calls
from holdout.engine.steps import Workplace

_SCOPED_SIGNALS_ABI = 6
_PACKAGE = Path(__file__).resolve().parents[2]
_PREFIX_PARTS = ("bin", "lib", "lib64", "libexec", "share", "fonts", "ssl", "pyvenv.cfg")
_SYSTEM = """
    /bin /lib /lib64 /etc/alternatives /etc/fonts /etc/group /etc/ld.so.cache /etc/localtime
    /etc/matplotlibrc /etc/mime.types /etc/nsswitch.conf /etc/os-release /etc/passwd /etc/ssl/certs
    /etc/ssl/openssl.cnf /dev/random /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup
"""
_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_FOLDER = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_OWN_FOLDER = (
    _READ_FOLDER
    | _WRITE_FILE
    | (AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.MAKE_SYM | AccessFS.REFER)
    | (AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR)
)


class Sandbox:
    """Worked out once in the fork server, then entered by each child."""

    def __init__(self, private: list[Path], readable: list[Path]) -> None:
        private = [path.resolve() for path in private]
        self._readable = {
            str(path): _READ_FOLDER if path.is_dir() else _READ_FILE
            for wanted in [*_libraries(private), *readable]
            for path in _around(wanted.resolve(), private)
        }
        self._scopes_signals = landlockpy.abi_version() >= _SCOPED_SIGNALS_ABI
        self._allowed, self._withdrawn = allowed_calls(), withdrawn_calls()
        self._is_entered = False
        # Once here, not in each child: compiling the filters, and seccompy's slow search for libc.
        _ = self._allowed.program, self._withdrawn.program, seccompy.supported()
        self._libc = ctypes.CDLL(None, use_errno=True)

    def enter(self, workplace: Workplace) -> None:
        self._enter(workplace, [workplace.work, workplace.temp], "/proc/self")
        (self._withdrawn if self._scopes_signals else withdrawn_calls(os.getpid())).load()

    def enter_as_server(self, workplace: Workplace) -> None:
        """For the instructor's cells alone. It leaves room for each fork to `enter` in its turn."""
        self._enter(workplace, [workplace.folder.parent], "/proc")

    def _enter(self, workplace: Workplace, own: list[Path], proc: str) -> None:
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path, access in self._readable.items():
                rules.allow_path(path, access)
            rules.allow_path("/dev/null", _READ_FILE | _WRITE_FILE)
            rules.allow_path(proc, _READ_FOLDER)
            rules.allow_path(workplace.originals, _READ_FOLDER)
            for folder in own:
                rules.allow_path(folder, _OWN_FOLDER)
            rules.restrict()
        if not self._is_entered:
            self._limit_for_good(workplace)
        self._is_entered = True

    def _limit_for_good(self, workplace: Workplace) -> None:
        """What a fork inherits, and need not do again."""
        limits = workplace.limits
        _limit(resource.RLIMIT_AS, psutil.Process().memory_info().vms + (limits.memory_mb << 20))
        _limit(resource.RLIMIT_FSIZE, limits.disk_mb << 19)
        _limit(resource.RLIMIT_NOFILE, 256)
        _limit(resource.RLIMIT_CORE, 0)
        self._drop_capabilities()
        self._allowed.load()
        for name in ("chmod", "utime"):
            setattr(os, name, _skipped_within(workplace.folder, getattr(os, name)))

    def _drop_capabilities(self) -> None:
        """With no_new_privs set, not even root gets them back by running a program."""
        version_3_for_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
        if self._libc.capset(version_3_for_this_process, (ctypes.c_uint32 * 6)()):
            raise OSError(ctypes.get_errno(), "could not drop capabilities")


def _libraries(private: list[Path]) -> list[Path]:
    """Python and the system. Inside a private folder, only Python's own environment counts."""
    prefixes = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    paths = [Path(path) for path in _SYSTEM.split()]
    for prefix in (*prefixes, Path("/usr"), Path("/usr/local")):
        paths += [prefix / part for part in _PREFIX_PARTS]
    for entry in [*sys.path, *os.environ.get("LD_LIBRARY_PATH", "").split(":")]:
        path = Path(entry).resolve()
        if entry and not any(path.is_relative_to(folder) for folder in private):
            paths.append(path)
    return [*paths, _PACKAGE]


def _around(path: Path, private: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a private one is allowed piece by piece."""
    if path in private or not os.access(path, os.R_OK):
        return
    if not any(folder.is_relative_to(path) for folder in private):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _around(child, private)


def _limit(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _skipped_within(folder: Path, function: Callable[..., None]) -> Callable[..., None]:
    """seccomp cannot see paths, so it refuses every chmod. `shutil.copy` must still work."""

    def skipped(path: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(path, int) or not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
            function(path, *args, **kwargs)
        else:
            os.stat(path)  # a missing file is still an error

    return skipped
