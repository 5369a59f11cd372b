"""holdout status"""

from argparse import Namespace
from collections import Counter

from holdout.cli import common, listing
from holdout.course.course import Course
from holdout.course.gradebook import released_assignments
from holdout.course.ledger import Ledger
from holdout.course.results import open_results
from holdout.errors import OK, HoldoutError
from holdout.result import Hold


def run(args: Namespace) -> int:
    course = Course()
    released = released_assignments(course)
    for name in common.chosen(course, args.assignment):
        state, step = "not released", f"holdout release {name}"
        if name in released:
            try:
                state, step = _progress(course, name)
            except HoldoutError as error:  # one assignment's trouble must not hide the others
                state, step = "needs attention", str(error)
        print(f"{name}: {state}\n  Next: {step}")
    return OK


def _progress(course: Course, name: str) -> tuple[str, str]:
    """Where the assignment stands, and the next step."""
    ledger = Ledger(course, name)
    with open_results(course, name, save=False) as source:
        submissions, absent = source.of(), source.absentees()
        results = source.by_student(submissions)
    if not results:
        return "released, nothing collected", (
            f"holdout handout {name}, and later holdout collect {name} DOWNLOAD --roster SHEET"
        )
    collection, exported = source.collection, ledger.exported()
    holds = Counter(result.hold for result in results)
    final = [result for result in results if not result.hold]
    to_export = sum(exported.get(result.student) != result.score for result in final)
    counts = {
        "exported": len(final) - to_export,
        "ready to export": to_export,
        **{str(hold): holds[hold] for hold in Hold},
        "not handed in": len(absent),
        "with no owner": len(collection.unplaced),
    }
    parts = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    shared = f" by {listing.counted(len(results), 'student')}" if collection.groups else ""
    state = f"{listing.counted(len(submissions), 'submission')}{shared}; {parts}"
    if holds[Hold.NOT_GRADED] or holds[Hold.STALE]:
        return state, f"holdout grade {name}"
    if holds[Hold.REVIEW]:
        return state, f"holdout mark {name}, for its review queue, or holdout review {name}"
    if holds[Hold.UNMARKED]:
        return state, f"holdout mark {name}"
    if to_export:
        return state, f"holdout export {name} --roster SHEET"
    if len(final) < len(results) or collection.unplaced:
        return state, f"see who needs a look in {common.nearby(ledger.report)}"
    return state, "nothing, once you have uploaded the scores and feedback"
