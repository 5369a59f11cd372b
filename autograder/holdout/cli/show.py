"""holdout show"""

from argparse import Namespace
from pathlib import Path

from holdout.archive.term_file import answer_in
from holdout.cli import common
from holdout.errors import OK
lazy from holdout.cli import appeal_text
lazy from holdout.course.course import Course
lazy from holdout.course.results import open_results
lazy from holdout.mark.appeal import gather


def run(args: Namespace) -> int:
    if args.archive:
        answer = answer_in(args.archive, args.assignment, args.student)
        text, tests = answer.text, answer.tests
    else:
        course = Course()
        with open_results(course, course.require(args.assignment), save=False) as source:
            (appeal,) = gather(source, [source.work_of(args.student)[0]])
        text = appeal_text.account(appeal, Path.cwd())
        tests = appeal_text.tests(appeal) if args.tests else ""
    print(
        *map(common.printable, (f"{text}\n{tests}" if args.tests else text).splitlines()), sep="\n"
    )
    return OK
