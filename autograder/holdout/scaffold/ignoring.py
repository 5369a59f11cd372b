"""The lines of a course's .gitignore that keep students' work and grades out of git."""

import codecs
from pathlib import Path

FILE = ".gitignore"
_HEADING = b"# From `holdout init`: students' work, grades, downloads, sheets and clutter"
_PATTERNS = b"""
    /submitted/ /autograded/ /feedback/ /downloaded/ /grades/ /gradebook.db* /.holdout/ /build/
    /*.zip /*.csv /*.tsv /*.xls /*.xlsx /*-marks.json .ipynb_checkpoints/ __pycache__/
""".split()


def as_it_is(root: Path) -> bytes:
    return (root / FILE).read_bytes() if (root / FILE).exists() else b""


def completed(existing: bytes) -> bytes:
    """Ours go first, so that the instructor's exceptions, such as `!/wine.csv`, still hold."""
    own = existing.removeprefix(codecs.BOM_UTF8)
    there = {line.rstrip() for line in own.splitlines()}
    if not (lacking := [pattern for pattern in _PATTERNS if pattern not in there]):
        return existing
    end = b"\r\n" if b"\r\n" in own else b"\n"
    return end.join([_HEADING, *lacking, b""]) + (own and end + own)
