"""The arguments of the commands around grading: handout, collect, export, status and archive."""

import argparse
from pathlib import Path
from typing import Any

from holdout.cli import options


def add_before_grading(commands: Any) -> None:
    for add in (_add_status, _add_handout, _add_collect):
        add(commands)


def add_after_grading(commands: Any) -> None:
    for add in (_add_export, _add_archive):
        add(commands)


def _add_handout(commands: Any) -> None:
    handout = options.command(
        commands,
        "handout",
        "pack a released assignment for students",
        "The zip adds the environment file and instructions. It refuses if a solution or a hidden "
        "test would be inside, or if a file cannot be searched for them.",
    )
    handout.add_argument("assignment", metavar="ASSIGNMENT")
    handout.add_argument(
        "--colab",
        action="store_true",
        help="in place of the zip, write each notebook with the other files inside it",
    )
    handout.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help="the zip, or with --colab a notebook or folder; default: in build/",
    )
    handout.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="FILE",
        help="a file or folder to hand out without searching it; may be repeated",
    )


def _add_collect(commands: Any) -> None:
    collect = options.command(
        commands,
        "collect",
        "put a download of students' work into submitted/",
        "It knows the zips of Canvas, Moodle, Blackboard and Brightspace, and a zip or folder with "
        "a notebook or folder for each student. Run it again for late work: earlier attempts are "
        "kept. It exits with 1 if any file was not collected.",
    )
    collect.add_argument("assignment", metavar="ASSIGNMENT")
    collect.add_argument(
        "download", type=Path, metavar="DOWNLOAD", help="a zip, folder or notebook"
    )
    _roster_option(collect)
    collect.add_argument(
        "--match",
        action="append",
        type=_match,
        default=[],
        metavar="FILE=STUDENT",
        help="say whose a file or folder is; may be repeated",
    )
    collect.add_argument(
        "--groups",
        metavar="HEADING",
        help="for group work: the roster's column that says who is in which group",
    )
    collect.add_argument(
        "--force", action="store_true", help="take this download's work even if it is older"
    )


def _add_export(commands: Any) -> None:
    export = options.command(
        commands,
        "export",
        "write final scores to a sheet, and zip the feedback",
        "With a roster, it writes a sheet that changes only this assignment's scores; without, a "
        "table by student and question. With no assignment, it writes the term's table of final "
        "scores. It exits with 1 if any submission is left unfilled.",
    )
    options.optional_assignment(export)
    _roster_option(export)
    export.add_argument(
        "--output", type=Path, metavar="SHEET", help="a .csv or .xlsx; default: in grades/"
    )
    export.add_argument("--column", metavar="HEADING", help="default: the assignment's name")
    export.add_argument(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="whether to convert scores, if the sheet has another maximum than the assignment",
    )


def _add_status(commands: Any) -> None:
    status = options.command(
        commands, "status", "show where each assignment stands, and the next step"
    )
    options.optional_assignment(status)


def _add_archive(commands: Any) -> None:
    archive = options.command(
        commands,
        "archive",
        "put the term in one file",
        "The zip has the assignments, all students' work, marks and feedback, and what `holdout "
        "show` says of each student.",
    )
    archive.add_argument("--output", type=Path, metavar="ZIP", help="default: FOLDER-DATE.zip")
    archive.add_argument(
        "--clear",
        action="store_true",
        help="once the zip has been checked, delete students' data from the course",
    )


def _roster_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="SHEET",
        help="the grade sheet from your system, or your own, as CSV or .xlsx",
    )


def _match(text: str) -> tuple[str, str]:
    file, _, student = text.rpartition("=")
    if not (file and student):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form FILE=STUDENT")
    return file.rstrip("/"), student
