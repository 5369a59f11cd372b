"""holdout solutions"""

from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from holdout.cli import common
from holdout.course import git
from holdout.errors import CHECKS_FAILED, OK, HoldoutError
from holdout.files import write_atomically
from holdout.model import NotGradable
from holdout.repair.due_line import spelt_out
lazy from holdout.author import handout, places, solutions
lazy from holdout.author.draft import drafted
lazy from holdout.course.course import Course
lazy from holdout.course.lateness import Deadlines
lazy from holdout.pages.solutions import GENERATOR


def run(args: Namespace) -> int:
    with common.course_and_engine(args.assignment) as (course, engine):
        name = course.require(args.assignment)
        due = Deadlines(course, name).due
        output = _place(course, name, args.output)
        try:
            with drafted(course, name) as draft:
                worked = solutions.work_out(course, engine, draft)
        except NotGradable as problem:
            raise HoldoutError(f"The solution could not be run: {problem.reason}") from None
        except handout.Leaks as leaks:
            lines = map(common.printable, leaks.lines)
            print(f"No solutions were written for {name}.", *lines, sep="\n  ")
            print(f"In {common.nearby(course.source(name))}, put that between the right markers.")
            return CHECKS_FAILED
    write_atomically(output, worked.page)
    print(f"Wrote {common.nearby(output)}.")
    if worked.errors:
        print("The page shows these errors:", *map(common.printable, worked.errors), sep="\n  ")
    if due and due > datetime.now(UTC):
        print(f"Do not post it yet: {name} is not due until {spelt_out(due)}.")
    else:
        print("Post it once all the work is in, including any with an extension.")
    return OK


def _place(course: Course, name: str, chosen: Path | None) -> Path:
    """Where neither git nor another command will pass it on."""
    output = chosen or course.root / "build" / "solutions" / f"{name}.html"
    if output.suffix.lower() != ".html":
        raise HoldoutError(f"{output} does not end in .html. Name a page after --output.")
    places.require_apart(course, output)
    if output.exists() and GENERATOR.encode() not in output.read_bytes():
        raise HoldoutError(f"{output} is there already, and is not solutions. Name another file.")
    if not chosen and not (ignore := output.with_name(".gitignore")).exists():
        write_atomically(ignore, b"*\n")  # whatever the course's own says
    if git.would_add(output):
        raise HoldoutError(f"git would pick up {output}. Have it ignored, or name another place.")
    return output
