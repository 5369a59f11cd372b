"""Every command's arguments and help. It imports nothing heavy."""

import argparse
from pathlib import Path
from typing import Any, NoReturn
lazy from importlib import metadata

from holdout.cli import lms_arguments, mark_arguments, options


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"holdout: {message}. See `{self.prog} --help`.\n")


class _Version(argparse.Action):
    """It looks the version up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        try:
            print("holdout", metadata.version("holdout-course"))
        except metadata.PackageNotFoundError:
            parser.exit(2, "holdout: This copy is not installed, so it has no version.\n")
        parser.exit()


class _Reader:
    """Commands that are added through it are listed under its heading in `holdout --help`."""

    def __init__(self, commands: Any, heading: str) -> None:
        self._commands, self.lines = commands, [f"{heading}:"]

    def add_parser(self, name: str, help: str, **more: Any) -> Any:
        self.lines.append(f"  {name:<11} {help}")
        return self._commands.add_parser(name, **more)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="holdout",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description="A course on evaluating regression models, and a grader for nbgrader courses.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(
        prog="holdout", dest="command", required=True, metavar="COMMAND", help=argparse.SUPPRESS
    )
    readers = {
        "for students": [_add_checking],
        "for lecturers": [_add_lecturing],
        "for instructors": [
            _add_starting,
            _add_releasing,
            lms_arguments.add_before_grading,
            _add_grading,
            mark_arguments.add_commands,
            _add_solutions,
            lms_arguments.add_after_grading,
        ],
        "for authors": [_add_authoring],
    }
    sections = []
    for heading, adders in readers.items():
        reader = _Reader(commands, heading)
        for add in adders:
            add(reader)
        sections.append("\n".join(reader.lines))
    parser.epilog = "\n\n".join([*sections, options.EPILOG])
    return parser


def _add_checking(commands: Any) -> None:
    check = options.command(
        commands,
        "check",
        "run a notebook's visible tests, as a student",
        "It runs a copy from top to bottom as the grader would, and needs no course folder.",
    )
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    check.add_argument(
        "--timeout",
        type=options.positive,
        default=30,
        metavar="SECONDS",
        help="for a cell; default: 30",
    )


def _add_lecturing(commands: Any) -> None:
    slides = options.command(
        commands, "slides", "build the lectures as slides and reading pages that work offline"
    )
    slides.add_argument(
        "--output", type=Path, default=Path("build/lectures"), metavar="DIR", help="%(default)s"
    )
    slides.add_argument(
        "--still", action="store_true", help="run no notebook: quick, but sliders do not move"
    )

    lab = options.command(
        commands,
        "lab",
        "open JupyterLab, with nbgrader's formgrader",
        "Choose Nbgrader > Formgrader. Its Generate, Autograde and feedback buttons run Holdout.",
    )
    lab.add_argument("options", nargs="*", metavar="-- OPTION", help="passed on to JupyterLab")


def _add_starting(commands: Any) -> None:
    demo = options.command(
        commands,
        "demo",
        "lay out the course and grade a made-up class",
        "It releases every assignment, grades the first two, and says which page to open.",
    )
    demo.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    demo.add_argument(
        "--students", type=options.positive, default=30, metavar="N", help="default: 30"
    )
    options.engine_options(demo)

    init = options.command(
        commands,
        "init",
        "lay out a fresh copy of the course, or update yours",
        "It never overwrites a file, and adds a .gitignore for students' work and grades.",
    )
    init.add_argument("folder", type=Path, metavar="DIR", help="where the course goes")
    init.add_argument(
        "--update",
        action="store_true",
        help="have git merge our corrections with your edits; exits with 1 on a conflict",
    )


def _add_releasing(commands: Any) -> None:
    release = options.command(
        commands,
        "release",
        "generate the student versions",
        "It first checks that the solution earns full marks and that a blank earns none. "
        "Run it again after changing a test, even once grading has begun.",
    )
    options.optional_assignment(release)
    release.add_argument("--skip-checks", action="store_true", help="release without checking")


def _add_grading(commands: Any) -> None:
    grade = options.command(
        commands,
        "grade",
        "grade an assignment and write feedback",
        "It reads submitted/<student>/<assignment>/ and writes gradebook.db, autograded/ and "
        "feedback/. Unchanged work is not run again, and marks given by hand are kept. "
        "It exits with 1 if any submission could not be graded.",
    )
    grade.add_argument("assignment", metavar="ASSIGNMENT")
    grade.add_argument(
        "--student", action="append", metavar="ID", help="only this student; may be repeated"
    )
    grade.add_argument("--force", action="store_true", help="run unchanged submissions too")
    grade.add_argument("--scheduler", metavar="ADDRESS", help="send the jobs to a Dask cluster")
    options.engine_options(grade)

    gradescope = options.command(
        commands,
        "gradescope",
        "build a Gradescope autograder",
        "The zip holds the released tests and your solution, so keep it from students.",
    )
    gradescope.add_argument("assignment", metavar="ASSIGNMENT")
    gradescope.add_argument(
        "--output", type=Path, metavar="ZIP", help="default: build/ASSIGNMENT-gradescope.zip"
    )


def _add_solutions(commands: Any) -> None:
    solutions = options.command(
        commands,
        "solutions",
        "write a page of worked solutions, for after the deadline",
        "It has the solution's code, outputs and model answers. It refuses if a hidden test or a "
        "mark scheme would be on it.",
    )
    solutions.add_argument("assignment", metavar="ASSIGNMENT")
    solutions.add_argument(
        "--output", type=Path, metavar="HTML", help="default: build/solutions/ASSIGNMENT.html"
    )


def _add_authoring(commands: Any) -> None:
    new = options.command(
        commands,
        "new",
        "start an assignment, with an example of each kind of question",
        "It comes with known answers, and passes its audit. It never overwrites a file.",
    )
    new.add_argument("assignment", metavar="ASSIGNMENT", help="its name, such as hw6")

    audit = options.command(
        commands,
        "audit",
        "test an assignment's tests",
        "It grades the solution, a blank, known answers and small mutations of the solution. "
        "Known answers are in ANSWERS/<assignment>/<answer cell>.py, each after a line "
        "`# %% right: description` or `# %% wrong: description`; the latter may be followed by "
        "`# mistake: expected name`. If a surviving mutant is still a right answer, copy its line "
        "(from the cell's name on) to ANSWERS/<assignment>/equivalent-mutants.txt and add "
        "` # the reason`.",
    )
    options.optional_assignment(audit)
    audit.add_argument("--answers", type=Path, metavar="ANSWERS", help="default: tests/answers")
    audit.add_argument("--no-mutants", action="store_true", help="try only the known answers")
    options.jobs_option(audit)
