"""Putting the attempts of a student or a group in order, and telling which one counts."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime

from holdout.files import digest
from holdout.lms import archive, times
from holdout.lms.archive import Entry, Parcel, Unreadable
from holdout.lms.roster import Row


@dataclass(frozen=True)
class Attempt:
    """What one sender handed in at one time."""

    sender: str
    parcels: list[Parcel]
    row: Row | None
    carried: tuple[tuple[str, Entry], ...] = ()
    """Notebooks that only an earlier attempt has."""

    @property
    def files(self) -> list[tuple[str, Entry]]:
        return [*(named for parcel in self.parcels for named in parcel.files), *self.carried]

    @property
    def written_time(self) -> str:
        return self.parcels[0].attempt or (self.row.handed_in if self.row else "")

    @property
    def time(self) -> datetime | None:
        """In the system's own zone, unless it gives one."""
        return self.parcels[0].time or times.read_time(self.written_time)

    @property
    def rank(self) -> int | None:
        return self.parcels[0].serial or (times.serial(self.time) if self.time else None)

    def is_among(self, labels: Container[str]) -> bool:
        return any(parcel.label in labels for parcel in self.parcels)

    def gist(self) -> list[str]:
        return gist_of(self.files)


def attempts_in(sent: dict[str, list[Parcel]], rows: dict[str, Row | None]) -> list[Attempt]:
    """`sent` is by sender."""
    parts = defaultdict(list)
    for sender, parcels in sent.items():
        for parcel in parcels:
            parts[sender, parcel.attempt].append(parcel)
    return [Attempt(sender, parcels, rows.get(sender)) for (sender, _), parcels in parts.items()]


def in_order(attempts: list[Attempt], named: Container[str], notebooks: list[str]) -> list[Attempt]:
    """Oldest first, so the last counts. `named` are the labels that the instructor has matched."""
    chosen = [attempt for attempt in attempts if attempt.is_among(named)]
    # A comment or a data file that came afterwards must not stand in for the notebook.
    attempts = [a for a in attempts if any(p.has_work for p in a.parcels)] or attempts
    attempts = [a for a in attempts if a.sender in {c.sender for c in chosen}] or attempts
    ordered = sorted(attempts, key=lambda attempt: attempt.rank or 0)
    is_known = all(attempt.rank for attempt in attempts)
    latest = [a for a in ordered if a.rank == ordered[-1].rank] if is_known else ordered
    latest = [attempt for attempt in latest if attempt in chosen] or latest
    if latest[1:] and any(attempt.gist() != latest[0].gist() for attempt in latest):
        labels = " or ".join(attempt.parcels[0].label for attempt in latest)
        raise Unreadable(f"Nothing says which is the latest of {labels}. Name one with --match.")
    # Work is no later for being sent again by another member.
    last, others = latest[0], (a for a in ordered if a.sender != latest[0].sender)
    last = next((a for a in others if a.rank != last.rank and a.gist() == last.gist()), last)
    earlier = [a for a in ordered if is_known and (a.rank or 0) < (last.rank or 0)]
    return [*earlier, _completed(last, earlier, notebooks)]


def remark_on(attempts: list[Attempt], taken: Attempt) -> str:
    """What the instructor should know of the choice, if anything."""
    label = taken.parcels[0].label
    if taken.carried:
        return f"{label}, with {' and '.join(path for path, _ in taken.carried)} from before"
    if any((attempt.rank or 0) > (taken.rank or 0) for attempt in attempts):
        return f"{label}, though something came after it"
    is_contested = any(a.sender != taken.sender and a.gist() != taken.gist() for a in attempts)
    return f"{label}, though another member sent other work" if is_contested else ""


def gist_of(files: list[tuple[str, Entry]]) -> list[str]:
    """Alike for the same files, whatever they are called."""
    return sorted(contents_digest([("file", entry)]) for _, entry in files)


def contents_digest(files: list[tuple[str, Entry]]) -> str:
    try:
        return digest(contents=archive.read_files(files))
    except Unreadable:
        return ""


def _completed(latest: Attempt, earlier: list[Attempt], notebooks: list[str]) -> Attempt:
    """Students may upload an assignment's notebooks one at a time."""
    paths = [path for path, _ in latest.files]
    if any(map(archive.is_zip, paths)) or sum(map(archive.is_notebook, paths)) >= len(notebooks):
        return latest
    lacking = {f"{name}.ipynb" for name in notebooks}.difference(paths)
    found = {path: entry for attempt in earlier for path, entry in attempt.files if path in lacking}
    return replace(latest, carried=tuple(found.items()))
