"""The course's late policy, and what it takes from each submission."""

import math
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader import api
from sqlalchemy import select
from traitlets import Dict, Float, Unicode
from traitlets.config import Configurable

from holdout.course.arrangements import Arrangements
from holdout.course.assignments import parse_timestamp
from holdout.course.course import Course
from holdout.course.gradebook import has_gradebook, open_gradebook
from holdout.course.ledger import Ledger
from holdout.errors import HoldoutError
from holdout.lms.lateness_sheet import Line
from holdout.lms.model import Collection
from holdout.result import Late

_NEARLY_A_YEAR = timedelta(days=330)


class Lateness(Configurable):
    """Written as `c.Lateness.percent_per_day = 10` in nbgrader_config.py."""

    timezone = Unicode().tag(config=True)
    percent_per_day = Float(0, min=0, max=100).tag(config=True)
    max_percent = Float(100, min=0, max=100).tag(config=True)
    grace_minutes = Float(0, min=0, max=1_000_000).tag(config=True)
    due = Dict().tag(config=True)
    extensions = Dict(value_trait=Dict()).tag(config=True)
    handed_in = Dict(value_trait=Dict()).tag(config=True)


class TimeUnknown(Exception):
    """There is a late policy, and nothing says when this work came in."""


def timestamp_in(folder: Path) -> datetime | None:
    path = folder / "timestamp.txt"
    time: datetime | None = parse_timestamp(path.read_bytes()) if path.is_file() else None
    return time.replace(tzinfo=UTC) if time else None


class Deadlines:
    """One assignment's. All sums are done in UTC, so a change of the clocks does not count."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._policy: Lateness = course.configured(Lateness)
        self._check_names()
        self.zone = self._zone()
        self._due: datetime | None = None
        self._extra: dict[str, timedelta | None] = {}
        if has_gradebook(course):
            self._read_gradebook()
        if assignment in self._policy.due:
            self._due = self._time("due", self._policy.due[assignment])
        self._extensions, self._times = map(self._by_student, ("extensions", "handed_in"))

    @property
    def due(self) -> datetime | None:
        """The class's deadline, in the course's time zone or else in UTC."""
        return self._due and self._due.astimezone(self.zone or UTC)

    @property
    def is_on(self) -> bool:
        return bool(self._policy.percent_per_day and self._due)

    def require_known(self, students: set[str]) -> None:
        """A mistyped id would silently cost a student their extension."""
        for student in sorted({*self._extensions, *self._times} - students):
            raise HoldoutError(
                f"c.Lateness names {student} for {self._assignment}, and there is no such student. "
                f"Use the name of their folder in {self._course.folders.submitted_directory}/."
            )
        for problem in self._arrangements.problems:
            raise HoldoutError(f"{problem} Give their id, login or email address.")

    def excused(self) -> set[str]:
        """Those whom the lateness sheet excuses."""
        lines, groups = self._arrangements.by_student, self._collection.groups
        named = {student for student in lines if any(line.is_excused for line in lines[student])}
        whole = (groups[work] for work in named & groups.keys() if work not in groups[work].members)
        return named.union(*(group.members for group in whole))

    def deadline(self, student: str) -> datetime | None:
        """The latest that anything gives them. A group has the latest of its members'."""
        if self._due is None:
            return None
        extended = self._due + (self._extra.get(student) or timedelta())
        authors = self._authors(student)
        given = [self._extensions[author] for author in authors if author in self._extensions]
        deadlines = given + [extended] * (student not in self._extensions)
        for line in self._lines(student):
            if line.deadline:
                deadlines.append(self._from_sheet(line, line.deadline))
            elif line.extra:  # by the local clock, so that 23:59 stays 23:59
                deadlines.append(
                    (self._due.astimezone(self.zone or UTC) + line.extra).astimezone(UTC)
                )
        return max(deadlines)

    def seconds_late(self, student: str) -> float | None:
        """None unless this policy or the sheet has a word about them, and both times are known."""
        is_named = self._lines(student) or {*self._extensions, *self._times} & self._authors(
            student
        )
        deadline, time = (
            (self.deadline(student), self.handed_in(student)) if is_named else (None, None)
        )
        return (time - deadline).total_seconds() if time and deadline else None

    def late(self, student: str) -> Late | None:
        """None if it was on time. Raises TimeUnknown if nothing says."""
        if not (self.is_on and (deadline := self.deadline(student))):
            return None
        time = self.handed_in(student)
        if time is None:
            delivery = self._collection.deliveries.get(student)
            if delivery and delivery.is_late is False:
                return None
            raise TimeUnknown
        # Work that is due at 23:59 is on time at 23:59:30.
        over = time.replace(second=0, microsecond=0) - deadline
        days = math.ceil((over - timedelta(minutes=self._policy.grace_minutes)) / timedelta(days=1))
        if days <= 0:
            return None
        percent = min(days * self._policy.percent_per_day, self._policy.max_percent)
        return Late(deadline.astimezone(self.zone), time.astimezone(self.zone), days, percent)

    def handed_in(self, student: str) -> datetime | None:
        submitted = self._course.submitted(self._assignment, student)
        given, delivery = self.given_time(student), self._collection.deliveries.get(student)
        is_outdated = delivery and given == delivery.outdated_time
        return given if given and not is_outdated else timestamp_in(submitted)

    def given_time(self, student: str) -> datetime | None:
        """When the instructor says that the work came in."""
        given = [self._times[author] for author in self._authors(student) & self._times.keys()]
        lines = self._lines(student)
        listed = (self._from_sheet(line, line.handed_in) for line in lines if line.handed_in)
        return max(given or listed, default=None)

    def in_utc(self, time: datetime) -> datetime | None:
        """None for a local time, in a course that has no time zone."""
        placed = time if time.tzinfo else time.replace(tzinfo=self.zone)
        return placed.astimezone(UTC) if placed.tzinfo else None

    @cached_property
    def _collection(self) -> Collection:
        return Ledger(self._course, self._assignment).collection()

    @cached_property
    def _arrangements(self) -> Arrangements:
        return Arrangements(self._course, self._assignment)

    def _authors(self, student: str) -> set[str]:
        return set(self._collection.with_members(student))

    def _lines(self, student: str) -> list[Line]:
        by_student = self._arrangements.by_student
        return [line for author in self._authors(student) for line in by_student.get(author, ())]

    def _from_sheet(self, line: Line, time: datetime) -> datetime:
        if not (placed := self.in_utc(time)):
            raise HoldoutError(
                f"{line.place} has a time, but the course has no time zone. "
                'Set c.Lateness.timezone in nbgrader_config.py to one such as "Europe/Paris".'
            )
        if self._due and abs(placed - self._due) > _NEARLY_A_YEAR:
            raise HoldoutError(f"{line.place} is far from the due date. Is {time.year} its year?")
        return placed

    def _read_gradebook(self) -> None:
        submission = api.SubmittedAssignment
        with open_gradebook(self._course) as gradebook:
            query = select(api.Assignment.id, api.Assignment.duedate)
            for key, due in gradebook.db.execute(query.filter_by(name=self._assignment)).all():
                self._due = due.replace(tzinfo=UTC) if due else None
                extensions = select(submission.student_id, submission.extension)
                self._extra = dict(
                    gradebook.db.execute(extensions.filter_by(assignment_id=key)).all()
                )

    def _by_student(self, setting: str) -> dict[str, datetime]:
        given = getattr(self._policy, setting).get(self._assignment, {})
        return {str(student): self._time(setting, text) for student, text in given.items()}

    def _time(self, setting: str, value: object) -> datetime:
        try:
            time = self.in_utc(datetime.fromisoformat(str(value))) if ":" in str(value) else None
        except ValueError:
            time = None
        if time is None:
            raise HoldoutError(
                f'c.Lateness.{setting} has {value!r}. Write a day and time as "2027-01-15 23:59".'
            )
        return time

    def _zone(self) -> ZoneInfo | None:
        policy = self._policy
        if not any(
            (
                policy.timezone,
                policy.percent_per_day,
                policy.due,
                policy.extensions,
                policy.handed_in,
            )
        ):
            return None
        try:
            return ZoneInfo(policy.timezone)
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise HoldoutError(
                f"c.Lateness.timezone is {policy.timezone!r}. "
                'Set it in nbgrader_config.py to a time zone such as "Europe/Paris".'
            ) from None

    def _check_names(self) -> None:
        settings = self._policy.trait_names(config=True)
        for name in sorted(set(self._course.config.get("Lateness", {})) - set(settings)):
            raise HoldoutError(f"c.Lateness has no {name}. Choose from {', '.join(settings)}.")
        named = {*self._policy.due, *self._policy.extensions, *self._policy.handed_in}
        for name in sorted(map(str, named - set(self._course.assignments()))):
            raise HoldoutError(f"c.Lateness names {name}, which is not an assignment. Mend it.")
