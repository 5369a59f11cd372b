"""Students sign their work. This hides what the course knows them by, and nothing else."""

import re

from holdout.lms.model import Person
from holdout.people.naming import first_and_last

_IS_DISTINCTIVE = re.compile(r"\d{7}|(?=.*[^\W\d])(?=.*[\d @._'-]).{5}")
"""Neither "max" nor "10000" is, since in an answer either may mean something else."""


def without_name(text: str, authors: dict[str, Person], is_html: bool = True) -> str:
    known = set(authors)
    for person in authors.values():
        first, last = first_and_last(person.name)
        known |= {*person.keys.values(), f"{first} {last}".strip(), f"{last} {first}".strip()}
    distinctive = sorted(filter(_IS_DISTINCTIVE.match, known), key=len, reverse=True)
    lower = text.lower()  # a search for each is far quicker than the pattern, on a picture
    names = [_pattern(name) for name in distinctive if re.split(r"[\s']", name.lower())[0] in lower]
    if not names:
        return text
    own = rf"(?P<name>(?<![^\W_])(?:{'|'.join(names)})(?![^\W_]))"
    pattern = re.compile(f"<[^>]*>|{own}" if is_html else own, re.IGNORECASE)
    return pattern.sub(lambda found: "[name]" if found["name"] else found[0], text)


def _pattern(name: str) -> str:
    return r"[,\s_]+".join(map(re.escape, name.split())).replace("'", "(?:'|’|&#39;)")
