"""Every known answer to the shipped assignments, and every mutant, through the real engine."""

import re

import pytest

from courses import ROOT, holdout
from holdout.course.known_answers import FOLDER, read_answers


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5"])
def test_the_audit_finds_no_fault(name):
    outcome = holdout("audit", name, cwd=ROOT)
    assert outcome.code == 0 and "costs twice" not in outcome.text, outcome.text
    wrong, named = map(int, re.search(r"of (\d+) caught, (\d+) named", outcome.text).groups())
    assert named >= 0.9 * wrong
    files = (ROOT / FOLDER / name).glob("*.py")
    functions = [path for path in files if f"def {path.stem}(" in path.read_text()]
    assert len(functions) >= 4
    for path in functions:
        kinds = [answer.is_right for answer in read_answers(path.parent, path.stem)]
        assert kinds.count(True) >= 5 and kinds.count(False) >= 8, path.name
