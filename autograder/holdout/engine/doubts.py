"""The reasons for which a test's result may be the grader's doing, and not the student's."""

import re
from enum import StrEnum
from typing import Any

_NAME = re.compile(r"[\w .-]{1,60}", re.ASCII)


class Doubt(StrEnum):
    """A way in which two processes were seen not to be one. Each finishes "Here, ..."."""

    STAYED_BEHIND = "the test got an object that cannot leave the student's process"
    TESTS_OWN = "the answer was given one of the test's own functions or objects"
    REFUSED = "a value could not be sent between the processes"
    ODD_ERROR = "the answer raised an error that can be copied only in part"
    UNLIKE = "a given cell came out differently in the student's process"
    MIXED = "the student changed given data, and the test read only part of it from their copy"
    HIDDEN_NAME = "the student's code uses a name that a hidden test sets"
    CRASHED = "a process ended during the test"
    BUSY = "much of the time went on passing values between the processes"
    MEMORY = "the answer needs more memory than c.Holdout.memory_mb allows"

    LIKENESS = "the test got only a likeness of the answer's result"
    SHARED = "a value changed on one side while the other side held it"
    EDITS = "the test changes a value that it shares with the student's code"
    LOOKS = "the test examines the process, or asks which object is which"
    CHANCE = "the test and the answer both use the global random numbers"
    GIVEN_NAME = "the student's code uses a name that a test sets"
    HELPER_SET = "the test changes a module that the student's code uses"

    HELPER_USED = "the answer changed the state of a given module or function"
    SIDE_EFFECT = "the answer changed given data, a file or a setting"


_EITHER = {Doubt.LIKENESS, Doubt.SHARED, Doubt.EDITS, Doubt.LOOKS, Doubt.CHANCE}
_EITHER |= {Doubt.GIVEN_NAME, Doubt.HELPER_SET}
OF_PASSES = frozenset(_EITHER | {Doubt.HELPER_USED, Doubt.SIDE_EFFECT})
"""These can pass a wrong answer."""
OF_FAILURES = frozenset(_EITHER | set(Doubt) - OF_PASSES)
"""These can fail a right answer."""


class Lack(StrEnum):
    """What a student's own machine may have, and the grader has not."""

    LIBRARY = "a library that is not installed here"
    KEYBOARD = "typed input"
    OUTSIDE = "a file, program, setting or connection that the grader lacks or forbids"
    MEMORY = "more memory than the grader allows"
    STOPPED = "a cell that had to be stopped"


def lacks_from(told: Any) -> dict[str, str]:
    """From what a student's process sent, which could be anything. Malformed input raises."""
    return {Lack(lack): name if _NAME.fullmatch(name) else "" for lack, name in dict.items(told)}
