"""Who the course's students are, from nbgrader's gradebook and from what has been collected."""

import re

from nbgrader import api
from sqlalchemy import select

from holdout.course.course import Course
from holdout.course.gradebook import has_gradebook, open_gradebook
from holdout.course.ledger import Ledger
from holdout.lms.model import Collection, Person
from holdout.people.conflicts import real_name
from holdout.people.identity import merged
from holdout.people.naming import first_and_last

# `nbgrader export` writes names into its CSV file as they are.
_UNSAFE = re.compile(r"""^[\s=+@,;"-]+|[,;"\x00-\x1f]""")


def everyone(course: Course, assignment: str) -> dict[str, Person]:
    """All who are known to the course, by student id."""
    people = dict.fromkeys(course.students(assignment), Person())
    if has_gradebook(course):
        with open_gradebook(course) as gradebook:
            people |= _in_gradebook(gradebook)
    ledger = Ledger(course, assignment)
    for student, person in ledger.people().items():
        people[student] = merged(people.get(student, Person()), person)
    groups = ledger.group_ids()
    return {student: person for student, person in people.items() if student not in groups}


def with_groups(people: dict[str, Person], collection: Collection) -> dict[str, Person]:
    """All in whose name work may be kept."""
    return {work: Person(group.name) for work, group in collection.groups.items()} | people


def name_students(gradebook: api.Gradebook, people: dict[str, Person]) -> None:
    """Give the gradebook each full name that it lacks."""
    nameless = select(api.Student).filter_by(first_name=None, last_name=None)
    for student in gradebook.db.scalars(nameless).all():
        first, last = first_and_last(real_name(people.get(student.id, Person())))
        first, last = (_UNSAFE.sub("", part).strip() for part in (first, last))
        if first and last:
            student.first_name, student.last_name = first, last
    gradebook.db.commit()


def _in_gradebook(gradebook: api.Gradebook) -> dict[str, Person]:
    student, people = api.Student, {}
    query = select(student.id, student.first_name, student.last_name, student.email)
    for student_id, first, last, email in gradebook.db.execute(query):
        name = " ".join(filter(None, (first, last)))
        people[student_id] = Person(name, {"email": email} if email else {})
    return people
