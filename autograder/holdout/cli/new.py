"""holdout new"""

from argparse import Namespace
from pathlib import Path

from holdout.cli import common
from holdout.course.course import Course, nbgrader_app
from holdout.errors import OK
from holdout.scaffold.starting import start


def run(args: Namespace) -> int:
    # Its settings are enough to show a course that has no assignment yet.
    course = Course(app=nbgrader_app() if Path("nbgrader_config.py").is_file() else None)
    paths = start(course, args.assignment)
    print("Wrote:", *map(common.nearby, paths), sep="\n  ")
    print(
        "Put your questions in place of the examples, and their known answers likewise. "
        f"Then: holdout audit {args.assignment}"
    )
    return OK
