"""holdout export"""

from argparse import Namespace
from pathlib import Path

from holdout.cli import common, listing
from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.errors import CHECKS_FAILED, OK, HoldoutError
from holdout.export.exporting import Export, export
from holdout.export.roster_scores import Target
from holdout.export.term import export_term
from holdout.lms.model import Person, System
from holdout.lms.roster import Roster
from holdout.lms.sheet_files import WORKBOOK, is_workbook
from holdout.lms.systems import read_roster
from holdout.lms.text_sheet import TextSheet
from holdout.result import Hold, number

_REMEDIES = {
    Hold.NOT_COLLECTED: "Collect their work again:",
    Hold.NOT_GRADED: "Run `holdout grade {}`:",
    Hold.STALE: "Run `holdout grade {}`:",
    Hold.FAILED: "Ask for the work again, or enter a score yourself:",
    Hold.REVIEW: "See why with `holdout review {}`:",
    Hold.UNMARKED: "Mark them with `holdout mark {}`:",
    Hold.NO_TIME: "For lateness, give each time in lateness.csv, under Handed in:",
}


_TEXT = (".csv", ".tsv", ".txt")
_UPLOADS = {
    System.MOODLE: "Upload the scores first, and the feedback after. Moodle skips each row whose "
    "feedback or grade is newer than the worksheet.",
    **dict.fromkeys(
        (System.BLACKBOARD, System.BRIGHTSPACE),
        "The zip has a folder for each student. Attach each page to that student's grade.",
    ),
}


def run(args: Namespace) -> int:
    course = Course()
    if not args.roster and (args.column or args.scale is not None):
        raise HoldoutError("--column and --scale are about your own sheet. Add --roster.")
    return _export_assignment(course, args) if args.assignment else _export_term(course, args)


def _export_term(course: Course, args: Namespace) -> int:
    if args.roster:
        raise HoldoutError("A roster is filled for one assignment at a time. Name the assignment.")
    output = _output(args, None, Ledger(course, "").grades / "term")
    term = export_term(course, output)
    _mention(term.aside)
    listing.show("Left out, with nothing collected", term.left_out)
    listing.show("Waiting", term.waiting, "`holdout status` says what to do:")
    listing.show("Never collected, for want of an owner", term.unplaced)
    size = (
        listing.counted(term.students, "student"),
        listing.counted(term.assignments, "assignment"),
    )
    print(f"The term's table, of {size[0]} and {size[1]}: {common.nearby(output)}")
    return CHECKS_FAILED if term.waiting or term.unplaced else OK


def _output(args: Namespace, roster: Roster | None, stem: Path) -> Path:
    """Its ending decides the format, so it must be one that this sheet can be written in."""
    endings = [*_TEXT, WORKBOOK]
    if roster and isinstance(roster.sheet, TextSheet):
        endings = [".xls", *_TEXT] if args.roster.suffix.lower() == ".xls" else [*_TEXT]
    elif roster:
        endings = [WORKBOOK, *_TEXT]
    output: Path = args.output or stem.with_suffix(endings[0])
    if output.suffix.lower() not in endings:
        raise HoldoutError(
            f"{output} cannot be written. Give --output a name ending in {endings[0]}."
        )
    if roster and output.exists() and output.samefile(args.roster):
        raise HoldoutError(f"{output} is the roster itself. Give --output another name.")
    if output.stem.casefold() == "lateness":
        raise HoldoutError(
            f"{output} is named like the lateness sheet. Give --output another name."
        )
    return output


def _export_assignment(course: Course, args: Namespace) -> int:
    name = course.require(args.assignment)
    roster = read_roster(args.roster, name, args.column) if args.roster else None
    output = _output(args, roster, Ledger(course, name).grades / "scores")
    with listing.progress(name) as advance:
        done = export(course, name, Target(output, roster, args.column, args.scale), advance)
    _mention(done.aside)
    _print_lists(done, name)
    filled = done.filled
    where = f' in the column "{common.printable(filled.heading)}"' if filled.heading else ""
    if roster and is_workbook(output):
        where += f" of {common.printable(roster.sheet.name)}"
    print(f"{name}: {len(filled.students):,} of {len(done.results):,} scores filled{where}")
    if roster and roster.system is System.CANVAS and any(s.deduction for s in done.results):
        print("Lateness is already taken off. Turn off Canvas's late policy, or it counts twice.")
    print(f"Scores: {common.nearby(output)}")
    if roster and roster.system is not System.PLAIN and is_workbook(output):
        print(f"To upload it to {roster.system}, export it again with --output NAME.csv.")
    if done.feedback:
        print(f"Feedback: {common.nearby(done.feedback)}")
        if roster and roster.system in _UPLOADS:
            print(_UPLOADS[roster.system])
    is_complete = len(filled.students) + len(filled.excused) == len(done.results)
    return OK if is_complete else CHECKS_FAILED


def _mention(aside: Path | None) -> None:
    if aside:
        print(
            f"The file of that name was not as Holdout wrote it. It is now {common.nearby(aside)}."
        )


def _print_lists(done: Export, name: str) -> None:
    filled, exported = done.filled, set(done.filled.students)
    who = {s.student: listing.who(s.student, Person(s.name)) for s in done.results}
    final = [result for result in done.results if result.student in exported]
    listing.show("Not handed in, and left as they were", filled.absent)
    for title, details in (
        ("Excused, and left as they were", filled.excused),
        (
            "Lateness",
            {s.student: f"{number(s.points)} -> {number(s.score)}" for s in final if s.deduction},
        ),
        ("Changed in the sheet", filled.changed),
        ("Left unfilled", filled.refused),
    ):
        listing.show(title, (f"{who[student]}: {text}" for student, text in details.items()))
    listing.show(
        "Filled, but worth a look",
        (who[s.student] for s in final if s.looks),
        "The class report says why:",
    )
    listing.show("Never collected, for want of an owner", done.unplaced)
    for hold, remedy in _REMEDIES.items():
        lines = [
            who[s.student]
            + (f": {s.detail}" if s.detail else "")
            + (
                f" (the sheet keeps its {filled.kept[s.student]})"
                if s.student in filled.kept
                else ""
            )
            for s in done.results
            if s.hold is hold and s.student not in filled.excused
        ]
        listing.show(f"Left unfilled: {hold}", lines, remedy.format(name))
