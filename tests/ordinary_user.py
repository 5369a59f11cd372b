"""Running a command without root, when the tests themselves run as root."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from courses import ROOT

_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def python_in_reach():
    """A command prefix under which any user can run this Python, even if it lives in /root.

    A private mount namespace shows just those folders, and changes nothing outside itself.
    """
    if os.geteuid():
        pytest.skip("only root can become another user")
    # A link in a closed folder is as much out of reach as a file there, so none is resolved.
    homes = [link.parent.parent for link in _links_from(Path(sys.executable))]
    needed = {Path(sys.base_prefix), Path(sys.base_prefix).resolve(), ROOT, *homes}
    needed = {path for path in needed if not needed & set(path.parents)}
    closed = {p for path in needed for p in path.parents if not p.stat().st_mode & 0o001}
    inside = [shlex.quote(str(path)) for path in needed if closed & set(path.parents)]
    steps = [f"exec {n}<{path}" for n, path in enumerate(inside, start=5)]
    steps += [f"mount -t tmpfs -o mode=755 none {shlex.quote(str(path))}" for path in closed]
    for n, path in enumerate(inside, start=5):
        steps += [f"mkdir -p {path}", f"mount -c --bind /proc/self/fd/{n} {path}"]
    script = " && ".join([*steps, 'exec "$@"'])
    prefix = ["unshare", "--mount", "sh", "-c", script, "sh"] if closed else []
    subprocess.run(["env", *prefix, *_NOBODY, sys.executable, "-c", "import holdout"], check=True)
    return prefix


def _links_from(path):
    yield path
    if path.is_symlink():
        yield from _links_from(path.parent / path.readlink())


def as_ordinary_user(folder):
    """A command prefix. It first hands `folder` to that user."""
    handing_over = ["sh", "-c", 'chown -R 65534 "$0" && exec "$@"', folder]
    return [*python_in_reach(), *handing_over, *_NOBODY]
