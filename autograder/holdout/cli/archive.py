"""holdout archive"""

from argparse import Namespace
from collections.abc import Iterator

from holdout.archive.archiving import archive
from holdout.archive.term_file import Answer
from holdout.cli import appeal_text, common, listing
from holdout.course.course import Course
from holdout.course.gradebook import released_assignments
from holdout.course.results import open_results
from holdout.errors import OK
from holdout.mark.appeal import gather


def run(args: Namespace) -> int:
    course, waiting = Course(), list[str]()
    with listing.progress("archive", "files") as advance:
        done = archive(course, args.output, _answers(course, waiting), args.clear, advance)
    path = common.nearby(done.path)
    listing.show("Archived with no final score", waiting)
    size = listing.counted(done.files, "file")
    print(f"Wrote and checked {path}, with {size}. Keep it from students.")
    print(f"For an appeal: holdout show ASSIGNMENT STUDENT --archive {path}")
    if not args.clear:
        print("To start the next term without students' data: holdout archive --clear")
        return OK
    print("Students' work, marks and grades are cleared from this folder.")
    listing.show(
        "Not archived or cleared", map(common.nearby, done.others), "Do they name students?"
    )
    if course.config.get("Lateness"):
        print("c.Lateness in nbgrader_config.py may still have last term's dates and students.")
    print("Next: holdout release")
    return OK


def _answers(course: Course, waiting: list[str]) -> Iterator[Answer]:
    """It also adds a line to `waiting` for each assignment with scores that are not final."""
    for name in sorted(released_assignments(course).intersection(course.assignments())):
        with open_results(course, name, save=False) as source:
            held = set()
            for appeal in gather(source, list(source.people)):
                text, tests = appeal_text.account(appeal, course.root), appeal_text.tests(appeal)
                yield Answer(name, appeal.student, source.people[appeal.student], text, tests)
                held |= {appeal.result.student} if appeal.attempts and appeal.result.hold else set()
        waiting += [f"{name}: {listing.counted(len(held), 'submission')}"] * bool(held)
