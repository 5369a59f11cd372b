"""Listing the files of a download, which is a zip, a folder or a single file."""

import contextlib
import fnmatch
import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from holdout import files
from holdout.errors import HoldoutError
from holdout.lms.model import Person
from holdout.model import Files, NotGradable
from holdout.text import decoded

MAX_DOWNLOAD_GB = 20
MAX_ENTRIES = 200_000
_CLUTTER = re.compile(
    "|".join(map(fnmatch.translate, [*files.CLUTTER, "Thumbs.db", "desktop.ini"]))
)
_UTF8_FLAG = 0x800
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class Unreadable(Exception):
    """Its message says which of a student's files cannot be had, and why."""


@dataclass(frozen=True)
class Entry:
    """A file in a download. It is not read until it is wanted."""

    path: str
    size: int
    read: Callable[[], bytes]


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """Why each of these paths is never unpacked."""

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.entries)


@dataclass
class Parcel:
    """One sender's files in a download."""

    label: str
    """What the instructor can find it by."""
    sender: Person
    files: list[tuple[str, Entry]] = field(default_factory=list)
    """Each under the path that the student gave it."""
    is_late: bool | None = None
    serial: int | None = None
    reply_to: str = ""
    attempt: str = ""
    """Its time as the system wrote it, where a sender may have several parcels."""
    time: datetime | None = None
    """In the system's own zone."""
    group: str = ""
    """What would be the group's name, if it were a group's work."""
    receipt: Entry | None = None
    """The system's own note of it, which is no part of the work."""

    @property
    def has_work(self) -> bool:
        return any(holds_work(path) for path, _ in self.files)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Listing]:
    """The download's files, which can be read until the block ends."""
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            listing = _list_folder(path)
        elif not path.is_file():
            raise HoldoutError(f"There is no file or folder {path}. Check the path.")
        elif is_notebook(path.name):
            listing = Listing([Entry(path.name, path.stat().st_size, path.read_bytes)])
        else:
            listing = _list_zip(stack.enter_context(_open_zip(path)), path.name)
        if listing.size > MAX_DOWNLOAD_GB << 30:
            raise _too_large(path.name)
        yield listing


def is_notebook(path: str) -> bool:
    return ".ipynb" in path.lower().rpartition("/")[2]


def is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def holds_work(path: str) -> bool:
    """Whether a file of this name may be, or may contain, a notebook."""
    return is_notebook(path) or is_zip(path)


def read_files(named: list[tuple[str, Entry]]) -> Files:
    """Of two files with one name, the first keeps it and the other gets a number."""
    if len(named) > files.MAX_FILES or sum(e.size for _, e in named) > files.MAX_FOLDER_MB << 20:
        raise Unreadable(f"It has more than {files.MAX_FILES} files or {files.MAX_FOLDER_MB} MB.")
    contents, taken = {}, set()
    for number, (path, entry) in enumerate(named, start=1):
        path = files.allowed_path(path)
        while files.folded(path) in taken:
            folder, slash, name = path.rpartition("/")
            path = f"{folder}{slash}{number}-{name}"
        taken.add(files.folded(path))
        contents[path] = entry.read()
    return contents


def unzipped(name: str, data: bytes) -> Files:
    """The files in a student's own zip."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = _list_zip(archive, name).entries
            return read_files([(entry.path, entry) for entry in entries])
    except (*_ZIP_ERRORS, HoldoutError) as error:
        raise Unreadable(f"{name} cannot be unpacked: {error}.") from error


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _ZIP_ERRORS:
        raise HoldoutError(
            f"{path.name} is not a zip, or is cut short. Download it again, or give a folder."
        ) from None


def _list_folder(folder: Path) -> Listing:
    listing = Listing()
    try:
        for path, entry in files.walk(folder):
            path = unicodedata.normalize("NFC", path)
            listing.entries.append(Entry(path, entry.stat().st_size, Path(entry).read_bytes))
            if len(listing.entries) > MAX_ENTRIES:
                raise _too_large(folder.name)
    except NotGradable as problem:
        raise HoldoutError(f"{folder} cannot be collected. {problem.reason}") from None
    return listing


def _list_zip(archive: zipfile.ZipFile, name: str) -> Listing:
    if len(archive.infolist()) > MAX_ENTRIES:
        raise _too_large(name)
    listing = Listing()
    for info in archive.infolist():
        path = _name_of(info).replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if path.endswith("/") or not parts or any(map(_CLUTTER.match, parts)):
            continue
        if ".." in parts or re.match(r"/|[A-Za-z]:", path):
            listing.refused[path] = "Its path leads out of the download."
        elif stat.S_ISLNK(info.external_attr >> 16):
            listing.refused[path] = "It is a symbolic link."
        elif len(parts) > files.MAX_DEPTH:
            listing.refused[path] = f"It is more than {files.MAX_DEPTH} folders deep."
        else:
            # On Windows, a colon would name a drive.
            safe = "/".join(parts).replace(":", "_")
            listing.entries.append(Entry(safe, info.file_size, partial(_extract, archive, info)))
    return listing


def _name_of(info: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 without saying so, with accents apart. Windows uses its DOS code page."""
    is_stated = info.flag_bits & _UTF8_FLAG or info.filename != info.orig_filename
    if is_stated or info.filename.isascii():
        return unicodedata.normalize("NFC", info.filename)
    return unicodedata.normalize("NFC", decoded(info.filename.encode("cp437"), "cp850")[0])


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    name = _name_of(info).rpartition("/")[2]
    # Only with these two methods does zipfile stop at the size that an entry declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
        raise Unreadable(f"{name} has a password, or an unusual kind of compression.")
    try:
        with archive.open(info) as stream:
            return stream.read(info.file_size + 1)
    except _ZIP_ERRORS as error:
        raise Unreadable(f"{name} is damaged in the download.") from error


def _too_large(name: str) -> HoldoutError:
    return HoldoutError(
        f"{name} holds more than {MAX_ENTRIES:,} files or {MAX_DOWNLOAD_GB} GB. "
        "Download the class in parts, and collect each."
    )
