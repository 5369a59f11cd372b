"""`holdout new` starts an assignment that already works."""

import json

import nbformat
import pytest

from courses import TestCourse, cell, holdout, notebook, write

OWN_WAYS = """
c.CourseDirectory.source_directory = "masters"
c.IncludeHeaderFooter.header = "header.ipynb"
c.ClearSolutions.begin_solution_delimeter = "FROM HERE"
c.ClearHiddenTests.end_test_delimeter = "NO MORE SECRETS"
c.ClearMarkScheme.begin_mark_scheme_delimeter = "FOR STAFF"
"""


@pytest.mark.parametrize("is_ours", [True, False], ids=["from init", "any other"])
def test_it_passes_its_audit_and_is_handed_out(tmp_path, is_ours):
    if is_ours:
        holdout("init", tmp_path)
    else:
        write(tmp_path / "nbgrader_config.py", OWN_WAYS)
        write(tmp_path / "masters/checks.py", "print('something else')")
        older = {"cells": [cell("Name:", "markdown")], "nbformat_minor": 2}
        write(tmp_path / "header.ipynb", notebook([]) | older)
    course = TestCourse(tmp_path, assignment="extra")
    assert course.holdout("new", "extra").code == 0
    audit = course.holdout("audit", "extra")
    assert audit.code == 0 and f"2 of 2 caught, {2 * is_ours} named" in audit.text
    assert "2 of 2 at full marks" in audit.text and "4 of 4 killed" in audit.text
    (said,) = course.holdout("release", "extra", "--skip-checks").text.splitlines()
    assert said.endswith("(9 points).")
    handout = course.holdout("handout", "extra")
    assert handout.code == 0 and ("checks.py" in handout.text) == is_ours
    nbformat.validate(made := course.handout())
    assert "`spread` (3 points)" in (text := json.dumps(made))
    assert not any(secret in text for secret in ("max(values)", "11.25", "labelled axes", "{{"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *[(name, "cannot name") for name in ("", "../up", "a+b", "a*", ".a", "nul", "a.ipynb")],
        ("PS1", "already has ps1"),
        ("draft", "source/draft is there already"),
        ("tried", "answers/tried is there already"),
    ],
)
def test_a_bad_or_taken_name_is_refused(course, name, cause):
    write(course.root / "source/draft/notes.txt", "mine")
    write(course.root / "tests/answers/tried/spread.py", "mine")
    before = {*course.root.rglob("*")}
    outcome = course.holdout("new", name)
    assert outcome.code == 2 and cause in outcome.text
    assert {*course.root.rglob("*")} == before


def test_it_needs_a_course(tmp_path):
    assert "Run this in a course folder" in holdout("new", "hw6", cwd=tmp_path).text
    assert not any(tmp_path.iterdir())
