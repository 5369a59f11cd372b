"""A failure that may be the grader's waits for a person. A plainly wrong answer never does."""

import pytest

from courses import TestCourse, answer, graded, locked

SECRET = "73914"
LIMITS = "c.Execute.timeout = 3\nc.Holdout.memory_mb = 200"
METRES = """
class Metres:
    def __init__(self, n): self.n = n
    def __sub__(self, other): return self.n - other
"""
CELLS = [
    locked("setup", "import numpy as np"),
    answer("half", "def half(x): return x / 2"),
    graded("half-test", "", f"assert abs(half({SECRET}) - {SECRET} / 2) < 1e-9", points=2),
    answer("area", "def area(f): return (f(0) + f(1)) / 2"),
    graded("area-test", "", "assert abs(area(lambda x: x) - 0.5) < 1e-3"),
    answer("root", "def root(x): return [abs(x) ** 0.5, 0]"),
    graded("root-test", "", "assert not abs(root(-1.0)[0] - 1) > 1e-6"),
    graded("root-inside", "", "assert not root(-1.0)[0] < 1"),
]
CELLS[-1]["metadata"]["tags"] = ["student-process"]
RIGHT = {each["metadata"]["nbgrader"]["grade_id"]: each["source"] for each in CELLS[1:6:2]}
FULL = {"half-test": 2, "area-test": 1, "root-test": 1, "root-inside": 1}
MANY = "def area(f): return sum(f(n / 250_000) for n in range(250_000)) / 250_000"
STUDENTS = {
    "own number": ({"half": f"{METRES}def half(x): return Metres(x / 2)"}, {"half-test": None}),
    "own wrong number": ({"half": f"{METRES}def half(x): return Metres(x)"}, {"half-test": 0}),
    "wrong": ({"half": "def half(x): return x"}, {"half-test": 0}),
    "needs memory": (
        {"half": "def half(x): return len(bytes(400 << 20)) and x / 2"},
        {"half-test": None},
    ),
    "needs it in the cell": (
        {"half": "room = bytes(400 << 20)\ndef half(x): return x / 2"},
        {"half-test": None},
    ),
    "hoards": ({"half": "bytes(40 << 30)\ndef half(x): return x"}, {"half-test": 0}),
    "calls back and back": ({"area": MANY}, {}),
    "reads the test's code": (
        {"area": "def area(f): return f.__code__.co_argcount / 2"},
        {"area-test": None},
    ),
    "nan with a warning": (
        {"root": "def root(x): return [np.sqrt(x), 0]"},
        {"root-test": None, "root-inside": None},
    ),
    "nan in an array": (
        {"root": "def root(x): return np.full(2, np.nan)"},
        {"root-test": None, "root-inside": None},
    ),
    "nan that is not tested": (
        {"root": "def root(x): return np.array([1, np.nan])"},
        {"root-inside": None},
    ),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = TestCourse(tmp_path_factory.mktemp("opinions"), CELLS, config=LIMITS).release()
    for student, (answers, _) in STUDENTS.items():
        course.submit(student, course.handout(RIGHT | answers))
    course.printed = course.grade()
    return course


@pytest.mark.parametrize("student", STUDENTS)
def test_scores(course, student):
    assert course.scores()[student] == FULL | STUDENTS[student][1]


def test_staff_see_both_outcomes_and_the_student_no_secret(course):
    both = "In the grader it failed with TypeError. Run as nbgrader would run it, it passed."
    assert f"own number: half-test waits for you. {both}" in course.printed
    assert both in course.report()
    page = course.feedback("own number")
    assert "so a person will" in page and SECRET not in page


def test_a_question_lost_to_memory_is_flagged(course):
    assert course.record("hoards").needs_look
    assert not course.record("wrong").needs_look


def test_what_waits_is_exported_only_once_it_is_marked(course):
    assert (course.exported()["own number"], course.exported()["wrong"]) == ("", "3")
    course.mark("own number", "half-test", 2)
    course.grade("--force", "--student", "own number")
    assert course.exported()["own number"] == "5"
