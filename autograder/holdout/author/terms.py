"""What an assignment is worth and when it is due, as its handout says them."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from holdout.course.course import Course
from holdout.course.lateness import Deadlines
from holdout.course.points import in_words
from holdout.model import Assignment
from holdout.repair import due_line
from holdout.repair.reading import read_notebook
from holdout.result import possible_points


@dataclass(frozen=True)
class Terms:
    name: str
    points: str
    due: datetime | None

    @classmethod
    def of(cls, course: Course, assignment: Assignment) -> Terms:
        return cls(assignment.name, total_of(assignment), Deadlines(course, assignment.name).due)

    def sentence(self) -> bytes:
        due = f", and is due on {due_line.spelt_out(self.due)}" if self.due else ""
        return f"{self.name} is worth {self.points}{due}.\n".encode()

    def in_notebook(self, released: bytes) -> bytes:
        """The date is added only now, so that neither the release nor the gradebook holds it."""
        if not self.due:
            return released
        line = due_line.line_for(self.due, self.points)
        cell = {"cell_type": "markdown", "metadata": {"editable": False}, "source": [line]}
        return with_first_cell(read_notebook(released), cell, "holdout-due")


def total_of(assignment: Assignment) -> str:
    return in_words(possible_points(assignment))


def with_first_cell(notebook: dict[str, Any], cell: dict[str, Any] | None, its_id: str) -> bytes:
    has_ids = notebook["nbformat_minor"] >= 5
    first = [cell | ({"id": its_id} if has_ids else {})] if cell else []
    whole = notebook | {"cells": first + notebook["cells"]}
    return f"{json.dumps(whole, indent=1, sort_keys=True)}\n".encode()
