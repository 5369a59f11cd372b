"""The instructor's explanations of wrong answers, in explanations/<assignment>.md.

Each follows one or more headings, which say what the answers that it is for do on some calls.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from holdout import syntax
from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import Behaviour
from holdout.text import decoded

RIGHT = "was right"
PLACEHOLDER = "Your explanation."
_HEADING = re.compile(r" *(#+) *(.*?)\s*")
_VERB = re.compile(rf"(?<=\)) +(?=gave |raised |did not finish$|{RIGHT}$)")
_NUMBER = re.compile(r"(?<![\w.'\"])\d+\.\d*(e[-+]?\d+)?")


@dataclass(frozen=True)
class Explanation:
    outcomes: dict[str, str]
    """By call."""
    text: str

    def fits(self, behaviour: Behaviour) -> bool:
        own = outcomes_of(behaviour)
        return all(own.get(call, RIGHT) == outcome for call, outcome in self.outcomes.items())


def outcomes_of(behaviour: Behaviour) -> dict[str, str]:
    return {example.call: gist(example.did) for example in behaviour.differences}


def gist(outcome: str) -> str:
    """Without what differs between answers that make one mistake: messages, and last digits."""
    if outcome.startswith("raised "):
        return outcome.partition(":")[0]
    return _NUMBER.sub(lambda number: f"{float(number[0]):.6g}", " ".join(outcome.split()))


def path_for(course: Course, assignment: str) -> Path:
    return course.root / "explanations" / f"{assignment}.md"


def read_explanations(course: Course, assignment: str) -> list[Explanation]:
    path = path_for(course, assignment)
    if not path.is_file():
        return []
    sections: list[tuple[dict[str, str], list[str]]] = [({}, [])]
    is_code = False
    for line in decoded(path.read_bytes())[0].splitlines():
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        if is_code or not (heading := _HEADING.fullmatch(line)):
            sections[-1][1].append(line)
            continue
        if heading[1] == "#" or "".join(sections[-1][1]).strip():
            sections.append(({}, []))
        if heading[1] != "#":  # under a title of that size are the instructor's own notes
            call, outcome = _condition(heading[2], path)
            sections[-1][0][call] = gist(outcome)
    found = [Explanation(outcomes, "\n".join(lines).strip()) for outcomes, lines in sections]
    for explanation in found:
        if set(explanation.outcomes.values()) == {RIGHT}:
            raise HoldoutError(
                f"In {path}, add a call that goes wrong to {min(explanation.outcomes)}."
            )
    return [each for each in found if each.outcomes and each.text not in ("", PLACEHOLDER)]


def _condition(heading: str, path: Path) -> tuple[str, str]:
    for gap in _VERB.finditer(heading):
        if syntax.parse(call := heading[: gap.start()]):
            return call, heading[gap.end() :]
    raise HoldoutError(
        f"In {path}, the heading {heading!r} is not a call and what it did, such as "
        "'## double(3) gave 9'. Copy it from the class report."
    )
