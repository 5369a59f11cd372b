"""Which of our files a course began with, or last took: the base for merging our corrections.

It is kept as a digest of each line, which is small and gives no solution away. That is enough to
merge with, since a line that neither side still has need only differ from both.
"""

import hashlib
import json
import lzma
from collections import Counter
from pathlib import Path

import msgspec

from holdout.errors import HoldoutError
from holdout.model import Files

FILE = ".holdout-base"
_EARLIER = Path(__file__).with_name("earlier-bases.json.xz")
"""Each base from before `init` wrote one, oldest first. It never needs another."""

type Base = dict[str, list[str]]


def outline(contents: Files) -> Base:
    return {name: [*map(_digest, data.split(b"\n"))] for name, data in contents.items()}


def packed(base: Base) -> bytes:
    return lzma.compress(json.dumps(base, sort_keys=True).encode())


def of_course(root: Path) -> Base:
    """As recorded, or else the likeliest. It is empty for a course that is not one of ours."""
    if not (root / FILE).exists():
        return _nearest(root)
    try:
        return msgspec.json.decode(lzma.decompress((root / FILE).read_bytes()), type=Base)
    except lzma.LZMAError, msgspec.DecodeError:
        raise HoldoutError(f"{root / FILE} is damaged. Restore it, or delete it.") from None


def rebuilt(base: Base, sides: list[bytes]) -> Files:
    """Its files, from the lines that the sides have. Any other line stands as its digest."""
    lines = {line for data in sides for line in data.split(b"\n")}
    lines |= {line.removesuffix(b"\r") for line in lines}
    known = {_digest(line): line for line in lines}
    return {
        name: b"\n".join(known.get(digest, digest.encode()) for digest in digests)
        for name, digests in base.items()
    }


def _nearest(root: Path) -> Base:
    if not (root / "source").is_dir():
        return {}
    bases: list[Base] = json.loads(lzma.decompress(_EARLIER.read_bytes()))
    paths = {name: root / name for base in bases for name in base if (root / name).is_file()}
    theirs = outline({n: path.read_bytes().replace(b"\r\n", b"\n") for n, path in paths.items()})

    def distance(base: Base) -> int:
        """In lines, except that a deleted file counts as one."""
        pairs = [(Counter(lines), Counter(base.get(name))) for name, lines in theirs.items()]
        return sum((a - b).total() + (b - a).total() for a, b in pairs) + len(base.keys() - theirs)

    nearest = min(bases, key=distance)
    return nearest if any(nearest.get(n) == theirs[n] for n in theirs) else {}


def _digest(line: bytes) -> str:
    return hashlib.blake2b(line, digest_size=6).hexdigest()
