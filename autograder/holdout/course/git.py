"""Asking git, which a course may or may not be kept in."""

import os
import shutil
import subprocess
from pathlib import Path

from holdout.errors import HoldoutError


class GitError(HoldoutError):
    """Git refused, and this has its reason."""


def is_installed() -> bool:
    return shutil.which("git") is not None


def run(folder: Path, *args: str, **environment: str) -> str:
    """What git printed."""
    if not is_installed():
        raise GitError("git is not installed, or is not on the PATH. Install it.")
    done = subprocess.run(
        ["git", *args],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )
    if done.returncode:
        raise GitError(f"git {args[0]} failed: {' '.join((done.stderr or done.stdout).split())}")
    return done.stdout.removesuffix("\n")


def ask(folder: Path, *args: str) -> str | None:
    """None if git says no, or is not there to ask."""
    try:
        return run(folder, *args)
    except GitError:
        return None


def paths(folder: Path, command: str, *args: str) -> list[str]:
    """What a command that lists files gives, whatever letters their names have."""
    return run(folder, command, "-z", *args).split("\0")[:-1]


def would_add(path: Path) -> bool:
    """Whether a file there would be in a repository, and not ignored. It need not exist."""
    path = path.resolve()
    folder = next(parent for parent in path.parents if parent.is_dir())
    is_in_one = ask(folder, "rev-parse", "--is-inside-work-tree") == "true"
    return is_in_one and ask(folder, "check-ignore", "--", str(path)) is None
