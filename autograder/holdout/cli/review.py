"""holdout review"""

from argparse import Namespace

from holdout.cli import listing
from holdout.course.course import Course
from holdout.errors import CHECKS_FAILED, OK, HoldoutError
from holdout.mark.reviewing import Choice, Decision, settle, waiting


def run(args: Namespace) -> int:
    course = Course()
    name, choice = course.require(args.assignment), Choice(args.student, args.question)
    if is_decided := args.keep or args.clear or args.score is not None:
        decision = Decision(args.reason or "holdout review", args.score, args.clear)
        print(f"{name}: {listing.counted(settle(course, name, choice, decision), 'mark')} settled")
    elif args.reason:
        raise HoldoutError("--reason goes with --keep, --score or --clear.")
    lines = [
        f"{result.student}: {review.label} {review.why}. It has {listing.hand_mark(review.given)}."
        for result, review in waiting(course, name, choice)
    ]
    if not lines:
        if not is_decided:
            print(
                f"{name}: no {'such ' * bool(args.student or args.question)}mark waits for review"
            )
        return OK
    remedy = f"Settle each with holdout mark {name}, or here with --keep, --score or --clear:"
    listing.show("Waiting for review", lines, remedy)
    return CHECKS_FAILED
