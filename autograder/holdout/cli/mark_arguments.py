"""The arguments of the commands about marks: mark, review and show."""

from pathlib import Path
from typing import Any

from holdout.cli import options


def _add_mark(commands: Any) -> None:
    mark = options.command(
        commands,
        "mark",
        "mark written answers, and settle what waits for review",
        "It opens the marking page in your browser. For markers with no access to this machine, "
        "--split makes a file each, and --merge takes their marks back. That exits with 1 if a "
        "mark was not merged.",
    )
    mark.add_argument("assignment", metavar="ASSIGNMENT")
    way = mark.add_mutually_exclusive_group()
    way.add_argument("--split", metavar="NAME,NAME", help="deal out the unmarked answers")
    way.add_argument("--merge", type=Path, nargs="+", metavar="FILE", help="or a folder of them")
    mark.add_argument(
        "--twice",
        type=options.count,
        metavar="N",
        help="from now on, have N answers to each question marked twice",
    )
    about = "split only this question; may be repeated"
    mark.add_argument("--question", action="append", default=[], metavar="NAME", help=about)
    mark.add_argument("--names", action="store_true", help="put students' names in the files")
    mark.add_argument(
        "--output", type=Path, metavar="DIR", help="default: grades/ASSIGNMENT/markers"
    )
    mark.add_argument("options", nargs="*", metavar="-- OPTION", help="passed on to Jupyter Server")


def add_commands(commands: Any) -> None:
    _add_mark(commands)
    review = options.command(
        commands,
        "review",
        "list or settle the marks that wait for review",
        "A mark waits once its answer, its points or its automatic score has changed, and a "
        "comment once its answer has. It exits with 1 if any of those chosen still waits.",
    )
    review.add_argument("assignment", metavar="ASSIGNMENT")
    for name, metavar in (("student", "ID"), ("question", "NAME")):
        about = f"only this {name}; may be repeated"
        review.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=about)
    decision = review.add_mutually_exclusive_group()
    decision.add_argument("--keep", action="store_true", help="let them stand as they are")
    decision.add_argument(
        "--score",
        type=float,
        metavar="N",
        help="give this mark on one --question; with --student, even if none waits",
    )
    decision.add_argument(
        "--clear", action="store_true", help="remove them, so that the automatic score counts"
    )
    review.add_argument("--reason", metavar="TEXT", help="for the marks' history")

    show = options.command(
        commands,
        "show",
        "show how one student came by their score",
        "It lists each attempt, each grading with its file and tests, the history of each mark, "
        "the deduction for lateness, and what was exported. It changes nothing.",
    )
    show.add_argument("assignment", metavar="ASSIGNMENT")
    show.add_argument("student", metavar="STUDENT", help="an id, login, email address or name")
    show.add_argument(
        "--tests", action="store_true", help="print each version of the tests, hidden ones too"
    )
    show.add_argument("--archive", type=Path, metavar="ZIP", help="answer from an earlier term")
