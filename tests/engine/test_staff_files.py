"""Data that only tests can read, and what a test chooses to show."""

import pytest

from courses import TestCourse, cell, graded, write
from held_back import CELLS, CURIOUS, PAIRS, READ, with_staff_file
from sample import DOUBLE


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = with_staff_file(tmp_path_factory.mktemp("staff"))
    assert course.holdout("release").code == 0
    own_class = "class Odd:\n    pass\ndef double(x):\n    return Odd()"
    curious = CURIOUS.format(staff=str(course.root / "staff/ps1/pairs.csv"))
    answers = {
        "right": DOUBLE,
        "wrong": "def double(x): return x",
        "curious": curious,
        "odd": own_class,
    }
    for student, code in answers.items():
        course.submit(student, course.handout({"double": code}))
    course.submit("wrong", "1,1\n2,2\n", "staff/pairs.csv")
    course.grade()
    return course


def test_only_the_test_reads_it_and_a_students_file_cannot_stand_in(course):
    scores = {student: own["held-back"] for student, own in course.scores().items()}
    assert scores == {"right": 2, "wrong": 0, "curious": 0, "odd": None}


def test_a_failure_in_doubt_waits_since_there_is_no_second_opinion(course):
    assert "needs staff files" in course.record("odd").notes[0].text


def test_it_reaches_no_page_handout_or_students_folder(course):
    assert course.holdout("handout", "ps1").code == course.holdout("solutions", "ps1").code == 0
    for folder in ("release", "feedback", "autograded", "grades", "build"):
        paths = [path for path in (course.root / folder).rglob("*") if path.is_file()]
        assert paths and not any(b"147828" in path.read_bytes() for path in paths)


def test_what_a_test_shows_is_on_the_page_whether_or_not_it_passes(course):
    for student, hits in {"right": 2, "wrong": 0, "curious": 0}.items():
        page = course.feedback(student)
        assert f"You got <strong>{hits}</strong> of 2" in page and "<script" not in page
        assert '<img alt="An empty picture" src="data:image/png' in page
        assert "forged 73914" not in page


def test_a_test_with_no_hidden_part_cannot_carry_it_to_the_page(tmp_path):
    read = READ.replace("'staff/", "'sta' + 'ff/")  # so that release does not see it
    test = graded("open", f"{read}\nprint(pairs)\nassert double(int(pairs[0][0]))")
    course = with_staff_file(tmp_path, [CELLS[0], test]).release()
    work = course.handout({"double": "seen = []\ndef double(x): return seen.append(x) or x"})
    work["cells"].append(cell("print(seen)"))
    course.submit("ann", work)
    course.grade()
    assert course.scores()["ann"]["open"] == 1
    assert "73914" not in course.feedback("ann")
    write(course.root / "staff/ps1/pairs.csv", "0,0\n")
    assert "changed since grading" in course.holdout("status").text


@pytest.mark.parametrize("copy", [PAIRS, "1,2,a given pair\n" + PAIRS.replace("\n", "\r\n")])
def test_a_copy_in_the_source_stops_the_handout(tmp_path, copy):
    course = with_staff_file(tmp_path)
    write(course.root / "source/ps1/all.csv", copy)
    outcome = course.release().holdout("handout", "ps1")
    assert outcome.code == 1 and "all.csv holds the file staff/pairs.csv" in outcome.text


def test_a_loop_over_them_is_not_taken_to_pass_where_there_are_none(tmp_path):
    loop = "import glob\nfor path in glob.glob('staff/*.csv'):\n    assert double(len(path)) == 30"
    course = with_staff_file(tmp_path, [CELLS[0], graded("loop", hidden=loop)]).release()
    for student, code in {
        "right": DOUBLE,
        "wrong": "def double(x): return x",
        "blank": None,
    }.items():
        course.submit(student, course.handout({"double": code} if code else {}))
    course.grade()
    assert course.exported() == {"right": "1", "wrong": "0", "blank": "0"}


def test_release_refuses_them_beside_the_notebook_or_in_a_visible_test(tmp_path):
    misplaced = TestCourse(tmp_path / "a", CELLS, {"staff/pairs.csv": PAIRS})
    assert "would go to students" in misplaced.holdout("release", "--skip-checks").text
    visible = with_staff_file(tmp_path / "b", [CELLS[0], graded("open", READ)])
    assert "open reads staff/" in visible.holdout("release", "--skip-checks").text


def test_a_test_that_must_run_beside_the_student_stops_grading(tmp_path):
    test = graded("held-back", hidden=READ)
    test["metadata"]["tags"] = ["student-process"]
    course = with_staff_file(tmp_path, [CELLS[0], test]).release()
    course.submit("ann", course.handout({"double": DOUBLE}))
    assert "which has no staff files, since it is tagged" in course.grade(code=2)
