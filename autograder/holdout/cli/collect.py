"""holdout collect"""

import re
import unicodedata
from argparse import Namespace

from holdout.cli import common, listing
from holdout.collect.account import Account, Outcome
from holdout.collect.collecting import Request, collect
from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.errors import CHECKS_FAILED, OK
from holdout.lms.systems import read_roster

_GROUPS = re.compile(r"\b(group|team)s?$", re.IGNORECASE)


def run(args: Namespace) -> int:
    course = Course()
    name = course.require(args.assignment)
    roster = read_roster(args.roster, name) if args.roster else None
    matches = {unicodedata.normalize("NFC", file): student for file, student in args.match}
    request = Request(args.download, roster, matches, args.groups, args.force)
    with listing.progress(name) as advance:
        account = collect(course, name, request, advance)
    taken = {
        o: len(account.outcomes[o]) for o in (Outcome.NEW, Outcome.REPLACED, Outcome.UNCHANGED)
    }
    parts = ", ".join(f"{count:,} {outcome}" for outcome, count in taken.items() if count)
    print(
        f"{name}: {listing.counted(sum(taken.values()), 'submission')} collected from a "
        f"{account.system} download{f' ({parts})' if parts else ''}"
    )
    _print_students(account, common.nearby(Ledger(course, name).attempts("<student>")))
    _print_problems(account)
    if roster and account.missing and not Ledger(course, name).collection().groups:
        for heading in filter(_GROUPS.search, roster.headings):
            print(common.printable(f'If this is group work, add --groups "{heading}".'))
    if parts:
        print(f"Next: holdout grade {name}")
    return CHECKS_FAILED if account.problems or account.unplaced else OK


def _print_students(account: Account, attempts: str) -> None:
    def who(student: str) -> str:
        return listing.who(student, account.people.get(student))

    listing.show("Groups", (f"{who(g)}: {', '.join(ids)}" for g, ids in account.groups.items()))
    for title, students, remedy in (
        ("Missing", account.missing, ""),
        ("Late", account.late, ""),
        ("New attempts", account.outcomes[Outcome.REPLACED], f"Earlier ones are in {attempts}:"),
        ("Older than what you have", account.outcomes[Outcome.OLDER], "To take them, add --force:"),
        ("Several notebooks", account.several_notebooks, "Grading will say which it chose:"),
        ("No notebook among their files", account.no_notebook, ""),
        ("In a group, but with work of their own", account.apart, "It counts until you remove it:"),
        ("With a time given for earlier work", account.outdated_times, "It no longer counts:"),
        ("Drafts that were never submitted, but are collected", account.drafts, ""),
        ("Unknown to the roster, but collected", account.unknown, ""),
    ):
        listing.show(title, map(who, students), remedy)
    listing.show("Taken from among several", (f"{who(s)}: {x}" for s, x in account.choices.items()))


def _print_problems(account: Account) -> None:
    listing.show(
        "Could not be collected",
        (f"{listing.who(s, account.people[s])}: {why}" for s, why in account.problems.items()),
    )
    listing.show(
        "Not collected",
        (f"{label}: {why}" for label, why in account.unplaced.items()),
        'To give one to a student, add --match "FILE=STUDENT":',
    )
    if account.needs_zone:
        print("Times were not recorded: set c.Lateness.timezone to their zone, and collect again.")
    for text in list(account.unread_times.values())[:1]:
        print(
            f"{listing.counted(len(account.unread_times), 'time')} could not be read, such as "
            f'"{common.printable(text)}". For lateness, download in English, or use lateness.csv.'
        )
