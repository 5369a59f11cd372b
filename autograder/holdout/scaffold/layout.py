"""Laying out a fresh copy of the course."""

import re
from pathlib import Path

from holdout import bundle, files
from holdout.course import copies
from holdout.errors import HoldoutError
from holdout.model import Files
from holdout.scaffold import base, ignoring

_HANDOUT = re.compile(r"assignments/[^/]+/")
_COPY = re.compile(r"source/[^/]+/.*(?<!\.ipynb)")


def shipped() -> Files:
    course, names = bundle.course_folder(), []
    for part in bundle.PARTS:
        is_folder = (course / part).is_dir()
        names += [f"{part}/{n}" for n, _ in files.walk(course / part)] if is_folder else [part]
    return {name: (course / name).read_bytes() for name in names}


def to_merge(contents: Files) -> Files:
    """Without the student versions, which a release generates from the merged sources."""
    return {name: data for name, data in contents.items() if not _HANDOUT.match(name)}


def lay_out(target: Path) -> tuple[list[str], list[str]]:
    """Returns the files that were added, and those that were left because they differ."""
    if target.exists() and not target.is_dir():
        raise HoldoutError(f"{target} is a file. Name a folder.")
    ours, before, added, kept = shipped(), base.of_course(target), [], []
    for name, data in ours.items():
        path = target / name
        if not (path.exists() or path.is_symlink()):
            files.write_atomically(path, data)
            added.append(name)
        elif not path.is_file() or path.read_bytes() != data:
            kept.append(name)
    same = {name: data for name, data in ours.items() if name not in kept}
    after = before | base.outline(to_merge(same))
    if after != before or not (target / base.FILE).exists():
        files.write_atomically(target / base.FILE, base.packed(after))
    copies.remember(target, {target / n: data for n, data in same.items() if _COPY.fullmatch(n)})
    ignore_private_files(target)
    return added, kept


def ignore_private_files(root: Path) -> None:
    existing = ignoring.as_it_is(root)
    if (whole := ignoring.completed(existing)) != existing:
        files.write_atomically(root / ignoring.FILE, whole)
