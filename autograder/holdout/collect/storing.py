"""Putting one student's or group's work in its folder, and keeping what was there before."""

import contextlib
import errno
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from holdout import files
from holdout.collect.account import Account, Outcome
from holdout.collect.attempts import Attempt, in_order, remark_on
from holdout.course import history
from holdout.course.course import Course
from holdout.course.lateness import Deadlines
from holdout.course.ledger import Ledger
from holdout.files import checksums, digest
from holdout.lms import archive
from holdout.lms.archive import Unreadable
from holdout.lms.model import Collection, Delivery, System
from holdout.model import Files, NotGradable

_TIMESTAMP = "timestamp.txt"
_BAD_NAMES = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST, errno.EISDIR, errno.EINVAL)


class Store:
    def __init__(
        self,
        course: Course,
        name: str,
        collection: Collection,
        account: Account,
        download: Path,
        notebooks: list[str],
        size: int,
    ) -> None:
        self._course, self._name, self._account = course, name, account
        self._deliveries, self._notebooks = collection.deliveries, notebooks
        self._ledger, self._deadlines = Ledger(course, name), Deadlines(course, name)
        self._download, self._histories = download.name, history.Histories(course, name)
        self._groups, self._new = collection.groups, set[str]()
        self._room = (archive.MAX_DOWNLOAD_GB << 30) - size

    def take(self, student: str, attempts: list[Attempt], named: set[str], force: bool) -> None:
        """`named` are the labels that the instructor has matched."""
        account = self._account
        is_new = not self._course.submitted(self._name, student).exists()
        self._new |= {student} if is_new else set()
        try:
            *earlier, latest = in_order(attempts, named, self._notebooks)
            contents = self._contents(latest)
            if student in self._groups and not latest.is_among(named):
                self._require_own(student, latest, contents)
            for attempt in earlier:
                last = self._deliveries.get(student, Delivery())
                if is_new or (last.serial and (attempt.parcels[0].serial or 0) > last.serial):
                    with contextlib.suppress(Unreadable):
                        self._store(student, attempt, self._contents(attempt), is_new)
            outcome = self._store(student, latest, contents, force or is_new)
        except Unreadable as problem:
            outcome, account.problems[student] = Outcome.FAILED, str(problem)
            last = self._deliveries.get(student, Delivery())
            self._deliveries[student] = replace(last, problem=str(problem))
        else:
            outcome, notebooks = (
                Outcome.NEW if is_new else outcome,
                sum(map(archive.is_notebook, contents)),
            )
            account.no_notebook += [student] * (not notebooks)
            account.several_notebooks += [student] * (notebooks > len(self._notebooks))
            account.drafts += [student] * bool(latest.row and latest.row.is_draft)
            if remark := remark_on(attempts, latest):
                account.choices[student] = remark
        account.outcomes[outcome].append(student)

    def copy(self, student: str, group: str) -> None:
        """Give a group the work that was kept in a member's name."""
        if (folder := self._course.submitted(self._name, student)).is_dir():
            self._put(
                group, self._course.submitted(self._name, group), files.read_submission(folder)
            )
            self._deliveries[group] = self._deliveries.get(student, Delivery())
            with self._histories.adding_to(group) as past:
                past.attempts += self._histories.read(student).attempts[-1:]

    def put_aside(self, student: str) -> None:
        """Make their folder an earlier attempt."""
        if (folder := self._course.submitted(self._name, student)).exists():
            kept = self._ledger.new_attempt(student)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, kept)

    def _contents(self, attempt: Attempt) -> Files:
        # A student must not choose their own time. Only a plain folder's is the instructor's.
        is_trusted = self._account.system is System.PLAIN
        contents = archive.read_files(attempt.files)
        contents = contents if is_trusted else _without_timestamp(contents)
        zips = list(filter(archive.is_zip, contents))
        if len(zips) == 1 and not any(map(archive.is_notebook, contents)):
            if self._room < 0:
                raise Unreadable(f"The download unpacks to over {archive.MAX_DOWNLOAD_GB} GB.")
            # One that will not open stays as it is, and is listed as having no notebook.
            with contextlib.suppress(Unreadable):
                inner = _without_timestamp(archive.unzipped(zips[0], contents[zips[0]]))
                self._room -= sum(map(len, inner.values()))
                del contents[zips[0]]
                contents = inner | contents
        return contents

    def _time(self, student: str, attempt: Attempt) -> datetime | None:
        if not (local := attempt.time):
            if attempt.written_time:
                self._account.unread_times[student] = attempt.written_time
            return None
        time = self._deadlines.in_utc(local)
        self._account.needs_zone |= time is None
        return time

    def _store(self, student: str, attempt: Attempt, contents: Files, force: bool) -> Outcome:
        first, last = attempt.parcels[0], self._deliveries.get(student, Delivery())
        delivery = Delivery(
            self._account.system,
            digest(contents=contents),
            self._time(student, attempt),
            (attempt.row and attempt.row.is_late) or first.is_late,
            first.serial,
            first.reply_to,
        )
        folder = self._course.submitted(self._name, student)
        # The same download again leaves alone whatever the instructor has mended since.
        is_same = delivery.digest == last.digest and not force
        if not folder.exists():
            outcome = Outcome.NEW
        elif is_same or _holds(folder, contents):
            outcome = Outcome.UNCHANGED
        elif not force and self._is_older(student, contents, delivery, last):
            return Outcome.OLDER
        else:
            outcome = Outcome.REPLACED
        if outcome is Outcome.UNCHANGED:
            delivery = replace(delivery, outdated_time=last.outdated_time)
        elif outcome is Outcome.REPLACED and (delivery.time or delivery.is_late is not None):
            delivery = replace(delivery, outdated_time=self._outdated_time(student))
        if outcome is not Outcome.UNCHANGED:
            notebooks = {p: data for p, data in contents.items() if archive.is_notebook(p)}
            with self._histories.adding_to(student) as past:
                self._put(student, folder, contents | _timestamp_file(delivery.time))
                is_late = bool(delivery.is_late)
                past.attempts.append(history.Attempt(self._download, checksums(notebooks), is_late))
        elif delivery.time is None:
            flag = last.is_late if delivery.is_late is None else delivery.is_late
            delivery = replace(delivery, time=last.time, is_late=flag)
        elif delivery.time != last.time:
            files.write_atomically(folder / _TIMESTAMP, _timestamp_file(delivery.time)[_TIMESTAMP])
        if last.reply_to and not (delivery.reply_to or delivery.serial):
            delivery = replace(delivery, system=last.system, reply_to=last.reply_to)
        self._deliveries[student] = delivery
        return outcome

    def _outdated_time(self, student: str) -> datetime | None:
        """Any that the instructor has given, if it was for work from an earlier download."""
        given = None if student in self._new else self._deadlines.given_time(student)
        self._account.outdated_times += [student] * bool(given)
        return given

    def _require_own(self, work: str, attempt: Attempt, contents: Files) -> None:
        """A student who has changed groups must not bring the old group's work to the new one."""
        own = digest(contents=contents)
        holders = [w for w in self._groups if self._deliveries.get(w, Delivery()).digest == own]
        if holders and work not in holders and attempt.sender in self._groups[holders[0]].replies:
            raise Unreadable(
                f"{attempt.parcels[0].label} was collected for {self._groups[holders[0]].name}. "
                "Name the file that counts with --match."
            )

    def _is_older(self, student: str, contents: Files, delivery: Delivery, last: Delivery) -> bool:
        if delivery.serial and last.serial and delivery.system is last.system:
            return delivery.serial < last.serial
        # Work that came by email has only the time that the instructor gave it.
        before = last.time or self._deadlines.handed_in(student)
        if delivery.time and before and delivery.time != before:
            return delivery.time < before
        return any(_holds(kept, contents) for kept in self._ledger.attempts(student).glob("*"))

    def _put(self, student: str, folder: Path, contents: Files) -> None:
        """The folder is built aside and moved in whole, so that none is ever half there."""
        staging = self._ledger.staging
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        for path, data in contents.items():
            try:
                (staging / path).parent.mkdir(parents=True, exist_ok=True)
                (staging / path).write_bytes(data)
            except OSError as error:
                if error.errno not in _BAD_NAMES:
                    raise
                raise Unreadable(f"No file can be named {path[:80]}: {error.strerror}.") from error
        self.put_aside(student)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staging, folder)


def _without_timestamp(contents: Files) -> Files:
    def is_stamp(path: str) -> bool:
        return path.partition("/")[0].casefold() == _TIMESTAMP

    return {f"students-{path}" if is_stamp(path) else path: data for path, data in contents.items()}


def _timestamp_file(time: datetime | None) -> Files:
    return {_TIMESTAMP: f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode()} if time else {}


def _holds(folder: Path, contents: Files) -> bool:
    """Whether the folder has just these files, apart from a time that we added."""
    try:
        held = files.read_submission(folder)
    except NotGradable:
        return False
    return {p: data for p, data in held.items() if p != _TIMESTAMP or p in contents} == contents
