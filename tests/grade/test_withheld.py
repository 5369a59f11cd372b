"""Submissions that hold what was cut from the handout, and honest ones that look like them."""

import json
import re

import pytest

from courses import ROOT, TestCourse, answer, graded, notebook, written
from holdout.course.assignments import load_assignment
from holdout.course.course import Course
from holdout.engine.engine import Engine
from holdout.grade.copying.withheld import MOST_BYTES, withheld_text
from holdout.hosts.gradescope.marked import marked_pass
from holdout.scaffold.layout import lay_out
from holdout.scaffold.made_up import hand_in

BODY = "    total = sum(number * number for number in numbers)\n    return total / len(numbers)"
HONEST = f"def power(numbers):\n{BODY}"
SOLUTION = f"def power(numbers):\n    ### BEGIN SOLUTION\n{BODY}\n    ### END SOLUTION"
LONG = "assert power([1234, 5678, 91011]) == 8316764561 / 3, 'a long list'"
SHORT = "assert power([3]) == 9"
REFERENCE = f"def right(numbers):\n{BODY}\nassert power([2]) == right([2])"
MODEL = "Squaring gives the large numbers far more weight than the small ones have."
SCHEME = "- 1 point: says that large numbers count for more than their share."
CELLS = [
    answer("power", SOLUTION),
    graded("long", "assert power([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) == 385 / 10", LONG),
    graded("short", hidden=SHORT),
    graded("reference", hidden=REFERENCE),
    written("why")
    | {"source": f"{MODEL}\n=== BEGIN MARK SCHEME ===\n{SCHEME}\n=== END MARK SCHEME ==="},
]


def assignment_of(course):
    with course.gradebook() as gradebook:
        return load_assignment(Course(course.root), gradebook, course.name)


def said(assignment, files):
    encoded = {
        path: (content if isinstance(content, str) else json.dumps(content)).encode()
        for path, content in files.items()
    }
    return " ".join(note.text for note in withheld_text(assignment, encoded))


def without_markers(made):
    marker = re.compile(r".*(BEGIN|END) [A-Z ]+.*\n?")
    cells = [c | {"source": marker.sub("", "".join(c["source"]))} for c in made["cells"]]
    return made | {"cells": cells}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return TestCourse(tmp_path_factory.mktemp("withheld"), CELLS).release()


@pytest.fixture(scope="module")
def assignment(course):
    return assignment_of(course)


def test_the_source_notebook_keeps_its_score_and_only_staff_are_told(course):
    course.submit("ada", notebook(CELLS))
    course.submit("bo", course.handout({"power": HONEST, "why": MODEL}))
    printed = course.grade()
    note = (
        'ps1.ipynb holds the marker "BEGIN SOLUTION", the marker "BEGIN HIDDEN TESTS", the '
        'marker "BEGIN MARK SCHEME" and 4 more. The handout does not, so ask where it came from.'
    )
    assert f"ada: {note}" in printed and "ask where it came from" in course.report()
    assert course.needs_look("ada") and not course.needs_look("bo")
    assert course.scores()["ada"] == course.scores()["bo"]
    assert course.scores()["ada"]["short"] == 1
    assert "came from" not in course.feedback("ada")


def test_gradescope_logs_it_and_keeps_it_out_of_the_results(assignment, course, tmp_path, capsys):
    (tmp_path / "ps1.ipynb").write_text(json.dumps(notebook(CELLS))[:-20])
    with Engine() as engine:
        outcome = marked_pass(engine, assignment, {}, tmp_path)
    assert "cut short" in outcome.lines[0] and "BEGIN" not in str(outcome)
    assert 'holds the marker "BEGIN SOLUTION"' in capsys.readouterr().err


def test_deleting_the_markers_does_not_hide_it(assignment):
    assert said(assignment, {"ps1.ipynb": without_markers(notebook(CELLS))}).startswith(
        "ps1.ipynb holds the hidden tests of long, the hidden tests of short, "
        "the hidden tests of reference and 1 more."
    )


@pytest.mark.parametrize(
    ("path", "content", "what"),
    [
        ("old/copy.ipynb", notebook([answer("x", SOLUTION)]), 'the marker "BEGIN SOLUTION"'),
        ("end.py", "### END SOLUTION", 'the marker "END SOLUTION"'),
        ("t.py", LONG.replace(", ", ",\n  ").replace("'", '"'), "the hidden tests of long"),
        ("t.html", LONG.replace("==", "<b>=&#61;</b>"), "the hidden tests of long"),
        ("notes.txt", SCHEME, "the mark scheme of why"),
    ],
)
def test_another_file_is_searched_too(assignment, course, path, content, what):
    files = {"ps1.ipynb": course.handout(), path: content, "big.csv": "1," * MOST_BYTES}
    assert said(assignment, files).startswith(f"{path} holds {what}. The handout")


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"power": HONEST, "why": MODEL},
        {"power": f"{HONEST}\n{SHORT}\n# begin solution"},
        {"power": HONEST.replace("power", "right") + "\npower = right"},
    ],
)
def test_honest_work_is_not_flagged(assignment, course, answers):
    assert said(assignment, {"ps1.ipynb": course.handout(answers)}) == ""


def test_a_courses_own_markers_count_unless_the_handout_has_them(tmp_path):
    config = (
        "c.ClearSolutions.begin_solution_delimeter = 'ANFANG'\n"
        "c.ClearSolutions.end_solution_delimeter = 'ENDE'"
    )
    source = f"def power(numbers):\n    # ANFANG\n{BODY}\n    # ENDE"
    helper = f"### BEGIN HIDDEN TESTS\n{LONG}\n### END HIDDEN TESTS"
    cells = [answer("power", source), graded("long", hidden=LONG)]
    course = TestCourse(tmp_path, cells, config=config).release()
    assignment = assignment_of(course)
    assert 'the marker "ANFANG".' in said(assignment, {"a.py": source})
    assert said(assignment, {"a.py": f"{SOLUTION}\n# ENDE"}) == ""
    assert "the hidden tests of long" in said(assignment, {"helper.py": helper})
    (tmp_path / "source/ps1/helper.py").write_text(helper)
    assert said(assignment_of(course), {"helper.py": f"{helper}\n# edited"}) == ""


def test_our_own_source_is_flagged_and_no_known_answer_is(tmp_path):
    lay_out(tmp_path)
    course = TestCourse(tmp_path, assignment="hw1").release()
    assignment = assignment_of(course)
    source = json.loads((ROOT / "source/hw1/hw1.ipynb").read_text())
    assert "hidden tests of mse-values" in said(assignment, {"a.ipynb": without_markers(source)})
    for student in hand_in(Course(tmp_path), "hw1", 60):
        work = (tmp_path / "submitted" / student / "hw1/hw1.ipynb").read_text()
        assert said(assignment, {"hw1.ipynb": work}) == ""
