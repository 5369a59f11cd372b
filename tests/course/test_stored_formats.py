"""Made-up courses, as earlier releases stored them, must open whole. Never remake their zips."""

import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest

from courses import TestCourse
from downloads import CANVAS_SHEET, configure, export, exported, unzipped
from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.model import Status
from marking import hand_marks, text_of


def unpacked(folder, version):
    shutil.unpack_archive(Path(__file__).with_name(f"course-format-{version}.zip"), folder)
    return TestCourse(folder)


@pytest.fixture
def stored(tmp_path):
    return unpacked(tmp_path, 1)


def test_it_exports_without_being_graded_again(stored):
    assert Ledger(Course(stored.root), "ps1").exported() == {"ann": 9.5, "bo": 2.5}
    assert stored.record("gus").status is Status.UNREADABLE
    export(stored, CANVAS_SHEET)
    scores = exported(stored, "SIS Login ID", "PS 1: Doubling (71)")
    assert (float(scores["ann"]), float(scores["bo"]), "gus" in scores) == (9.5, 2.5, False)
    assert "Nicely put." in stored.feedback("ann")
    assert '<pre class="stdout">squares' in stored.feedback("bo")
    assert "abelann_101_9001_ps1.ipynb" in unzipped(stored.root / "out-feedback.zip")


def test_an_appeal_is_answered_before_and_after_it_is_graded_again(stored):
    for _ in range(2):
        shown = stored.holdout("show", "ps1", "bo").text
        assert "ps1-1.ipynb of attempt 1" in shown and "version 1  0 / 5.5" in shown
        assert "at an unknown time: 2.5" in shown
        stored.grade(code=1)
        assert (stored.exported()["ann"], stored.exported()["bo"]) == ("9.5", "2.5")


def test_grading_it_again_keeps_every_mark(stored):
    before = stored.marks()
    stored.grade("--force", code=1)
    assert stored.marks() == before | {"gus": ANY}
    assert before["ann"]["ps1"].cells["why"].manual_score == 1.5


def test_histories_keep_their_meaning(tmp_path):
    """ann is late and marked. bo's mark waits, although its flag has been cleared."""
    course = unpacked(tmp_path, 2)
    assert (course.exported()["ann"], course.exported()["bo"]) == ("7.6", "")
    course.submit("ann", "A new file, beside the same answers.", "notes.txt")
    configure(course, extensions={"ps1": {"ann": "2027-01-20 12:00"}})
    course.grade()
    assert (course.exported()["ann"], course.exported()["bo"]) == ("9.5", "")
    shown = course.holdout("show", "ps1", "bo").text
    assert "ps1.ipynb of attempt 1" in shown and "ps1.ipynb of attempt 2" in shown
    assert "the answer is new" in shown and "9.5, to scores.csv, by teacher" in shown


def test_rubrics_second_marks_and_a_markers_file_keep_their_meaning(tmp_path):
    """All have a repriced item. The second's two marks differ, and the third's answer is new."""
    course = unpacked(tmp_path, 3)
    assert course.holdout("mark", "ps1", "--merge", "ps1-cy-marks.json").code == 0
    assert [*hand_marks(course).values()] == [0.75] * 3
    assert hand_marks(course, "plot") == {"made-up-1": 2}
    assert "+0.5 names the leak. +0.25" in text_of(course.feedback("made-up-1"))
    waiting = course.holdout("review", "ps1").text
    assert "2: why was marked twice" in waiting and "3: why changed after" in waiting


def test_groups_excusals_and_an_archive_keep_their_meaning(tmp_path):
    """ann and bo are a group, a day late for all his extension. A file may be either Jo Li's."""
    course = unpacked(tmp_path, 4)
    course.holdout("export")
    table = (course.root / "grades/term.csv").read_text().splitlines()[1:]
    assert [row.split(",")[-1] for row in table] == ["2.7", "2.7", "excused", "waiting", "waiting"]
    shutil.rmtree(course.root / "feedback")
    assert course.exported()["bo"] == "2.7" and "You got" in course.feedback("group-red")
    assert "2.7 / 4" in course.holdout("show", "ps1", "Bo Brandt", "--archive", "term.zip").text
