"""The plain data of collecting and exporting."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class System(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    PLAIN = "plain"


@dataclass(frozen=True)
class Person:
    name: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    """What identifies them, by kind: canvas, brightspace, id, login, email, label, or a
    participant_kind."""


def participant_kind(assignment: str) -> str:
    """Moodle numbers its participants afresh for each assignment."""
    return f"participant in {assignment}"


@dataclass(frozen=True)
class Delivery:
    """What was last collected from one student."""

    system: System = System.PLAIN
    digest: str = ""
    time: datetime | None = None
    is_late: bool | None = None
    """The system's own verdict, if it gave one."""
    serial: int | None = None
    """Higher for a later upload."""
    reply_to: str = ""
    """The name in the download that feedback must be sent back under."""
    problem: str = ""
    """Why their latest work could not be collected."""
    outdated_time: datetime | None = None
    """The one that the instructor had given for an earlier attempt."""


@dataclass
class Group:
    """Students who share one submission."""

    name: str
    members: list[str]
    replies: dict[str, str] = field(default_factory=dict)
    """As `Delivery.reply_to`, by member. Each who has ever sent its work has an entry."""


@dataclass(frozen=True)
class Doubtful:
    owners: list[str]
    contents: list[str]
    """Digests, by which it is known if it comes again under a better name."""


@dataclass
class Collection:
    """What collecting has learnt about one assignment."""

    deliveries: dict[str, Delivery] = field(default_factory=dict)
    enrolled: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)
    """Why each of these files or folders was given to nobody."""
    matches: dict[str, dict[str, str]] = field(default_factory=dict)
    """The student that the instructor named for a file or folder, by its name and digest."""
    groups: dict[str, Group] = field(default_factory=dict)
    """By the id under which each one's work is kept."""
    doubtful: dict[str, Doubtful] = field(default_factory=dict)
    """Those of the unplaced that must be from one of a few students."""

    def with_members(self, work: str) -> tuple[str, ...]:
        """The id of a submission, and then those of its group's members, if it has any."""
        return work, *(self.groups[work].members if work in self.groups else ())

    def authors(self, submissions: Iterable[str]) -> dict[str, str]:
        """By student, the one of these that counts for them: their own, or else their group's."""
        own = {work: work for work in submissions}
        shared = {m: w for w in own if w in self.groups for m in self.groups[w].members}
        return shared | {student: student for student in own if student not in self.groups}
