"""What the course's lateness sheet grants to each student, for one assignment."""

from collections import defaultdict
from pathlib import Path

from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.course.students import everyone, with_groups
from holdout.errors import HoldoutError
from holdout.lms import headings, names
from holdout.lms.lateness_sheet import Line, read_lines
from holdout.lms.model import Person
from holdout.lms.plain import Directory
from holdout.people.conflicts import real_name
from holdout.people.identity import with_own_ids

# Some of these cannot be read, but must not be passed over in silence.
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def lateness_sheet(course: Course) -> Path | None:
    named = course.root.glob("lateness.*", case_sensitive=False)
    found = sorted(path for path in named if path.suffix.lower() in _SUFFIXES)
    if found[1:]:
        raise HoldoutError(f"The course has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None


class Arrangements:
    def __init__(self, course: Course, assignment: str) -> None:
        self.by_student: dict[str, list[Line]] = defaultdict(list)
        self.problems: list[str] = []
        """A sentence on each line whose student is unknown or in doubt."""
        path, assignments = lateness_sheet(course), course.assignments()
        lines = read_lines(path) if path else []
        titles = {line.assignment: line for line in reversed(lines) if line.assignment}
        ours = {title for title in titles if _assignment(titles[title], assignments) == assignment}
        if lines := [line for line in lines if line.assignment in {"", *ours}]:
            collection = Ledger(course, assignment).collection()
            people = with_own_ids(with_groups(everyone(course, assignment), collection))
            self._people, self._ids = people, list(people)
            self._directory = Directory(list(people.values()))
            for line in lines:
                self._add(line)

    def _add(self, line: Line) -> None:
        found = {
            text: {self._ids[place] for place in self._directory.find(text)}
            for text in line.student
        }
        students = set.intersection(*filter(None, found.values())) if any(found.values()) else set()
        students = students & {*line.student} or students
        unknown = [text for text in found if not found[text]]
        students = {s for s in students if not any(_is_other(t, self._people[s]) for t in unknown)}
        if len(students) == 1:
            self.by_student[students.pop()].append(line)
        else:
            who = f"could be {' or '.join(sorted(students))}" if students else "is no one student"
            self.problems.append(f"{line.place} names {', '.join(line.student)}, who {who}.")


def _assignment(line: Line, assignments: list[str]) -> str:
    found = [name for name in assignments if headings.fitting({0: line.assignment}, name, True)]
    found = [name for name in found if name == line.assignment] or found
    if len(found) != 1:
        raise HoldoutError(
            f"{line.place} names {line.assignment}, which is not an assignment. "
            f"Choose from {', '.join(assignments)}."
        )
    return found[0]


def _is_other(text: str, person: Person) -> bool:
    """Whether it is a name, and not theirs. A key that the course has not met says nothing."""
    return " " in text and not names.may_be_one(text, real_name(person))
