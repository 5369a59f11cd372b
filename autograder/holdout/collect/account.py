"""What became of a download."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from holdout.lms.model import Person, System


class Outcome(StrEnum):
    NEW = "new"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    OLDER = "older"
    FAILED = "failed"


@dataclass
class Account:
    """Its lists hold the ids of students and groups."""

    system: System
    people: dict[str, Person]
    unplaced: dict[str, str]
    outcomes: dict[Outcome, list[str]] = field(default_factory=lambda: defaultdict(list))
    problems: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    several_notebooks: list[str] = field(default_factory=list)
    no_notebook: list[str] = field(default_factory=list)
    choices: dict[str, str] = field(default_factory=dict)
    """What was taken, where it was not simply one student's latest attempt."""
    groups: dict[str, list[str]] = field(default_factory=dict)
    """The members of those that are new or have changed."""
    outdated_times: list[str] = field(default_factory=list)
    apart: list[str] = field(default_factory=list)
    """Members of a group who have a submission of their own."""
    unread_times: dict[str, str] = field(default_factory=dict)
    needs_zone: bool = False
