"""A made-up term of three assignments, through each system, down to the term's table."""

import csv
import shutil
from datetime import datetime

import openpyxl
import pytest

from conftest import CELLS, RIGHT, SQUARE
from courses import TestCourse, notebook, write
from downloads import CANVAS_SHEET, collect, configure, export, unzipped, zipped
from systems import Blackboard, Brightspace, Canvas, Moodle, Student, Upload

ANN, BO = Student(1, "Ann", "Abel", "ann"), Student(2, "Bö", "Núñez", "b_nunez")
JANE, OTHER_JANE = Student(3, "Jane", "Doe", "jdoe1"), Student(4, "Jane", "Doe", "jdoe2")
DROPS, JOINS = Student(5, "Dan", "Early", "dan"), Student(6, "Lea", "Later", "lea")
DUE = {"ps1": "2027-01-15 23:59", "ps2": "2027-01-22 23:59", "ps3": "2027-01-29 23:59"}
LATENESS = """\
Student,Assignment,Handed in,Extension,Notes
jdoe2,ps2,,2027-01-25 12:00,ill
Bö Núñez,,,2 days,accommodation
jdoe1,Problem Set 3,,excused,
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = TestCourse(tmp_path_factory.mktemp("term"), CELLS)
    for name in ("ps2", "ps3"):
        write(course.root / "source" / name / f"{name}.ipynb", notebook(CELLS))
    configure(course, timezone="Europe/Paris", percent_per_day=10, due=DUE)
    assert course.holdout("release", "--skip-checks").code == 0
    return course


class Term:
    def __init__(self, root, system):
        self.course, self.system, self.lateness = TestCourse(root), system, LATENESS

    def upload(self, student, day, answer, is_late=False, why=None):
        work = self.course.handout({"double": answer} | ({"why": why} if why else {}))
        return Upload(student, datetime(2027, 1, day, 9, student.number), work, is_late)

    def week(self, number, students, uploads, groups=None):
        """Collect and grade."""
        system, root, name, groups = self.system, self.course.root, f"ps{number}", groups or {}
        download = write(root / "in.zip", zipped(system.download(number, uploads, groups)))
        sheet = write(
            root / f"{name}{system.ending}", system.sheet(number, students, uploads, groups)
        )
        command = [
            "collect",
            name,
            download,
            "--roster",
            sheet,
            *system.groups_option * bool(groups),
        ]
        outcome = self.course.holdout(*command)
        if isinstance(system, Brightspace) and number == 1:
            assert "It could be from jdoe1 or jdoe2" in outcome.text
            jane = next(upload for upload in uploads if upload.student is JANE)
            outcome = self.course.holdout(
                *command, "--match", f"{system.folder(1, jane, {})}=jdoe1"
            )
            outcome = self.course.holdout(*command)
        assert outcome.code == 0, outcome.text
        if isinstance(system, Canvas):
            late = (upload for upload in uploads if upload.is_late)
            self.lateness += "".join(f"{u.student.login},{name},{u.time},,\n" for u in late)
        write(root / "lateness.csv", self.lateness)
        assert self.course.holdout("grade", name).code == 0

    def mark(self, number, who, question, score):
        options = ["--student", who, "--question", question, "--score", score]
        assert self.course.holdout("review", f"ps{number}", *options).code == 0

    def export(self, number):
        name, ending = f"ps{number}", self.system.ending
        outcome = self.course.holdout("export", name, "--roster", f"{name}{ending}")
        assert outcome.code == 0, outcome.text
        data = (self.course.root / "grades" / name / f"scores{ending}").read_bytes()
        return self.system.scores(data, number)


def table(course, *assignments, code=0):
    outcome = course.holdout("export")
    assert outcome.code == code, outcome.text
    lines = (course.root / "grades/term.csv").read_text(encoding="utf-8-sig").splitlines()
    return {
        row["student"].partition("@")[0]: [row[f"{name} (out of 10)"] for name in assignments]
        for row in csv.DictReader(lines)
    }


@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_every_number_of_a_term_is_right(released, tmp_path, system):
    term = Term(shutil.copytree(released.root, tmp_path / "course"), system())
    up, course = term.upload, term.course
    first = [up(ANN, 13, SQUARE), up(ANN, 14, RIGHT), up(BO, 17, RIGHT, is_late=True)]
    first += [up(JANE, 15, SQUARE), up(OTHER_JANE, 17, RIGHT, is_late=True), up(DROPS, 15, RIGHT)]
    term.week(1, [ANN, BO, JANE, OTHER_JANE, DROPS], first)
    assert term.export(1) == {"ann": 8, "b_nunez": 8, "jdoe1": 2.5, "jdoe2": 6.4, "dan": 8}

    second = [up(BO, 26, RIGHT, is_late=True), up(JANE, 22, RIGHT), up(JOINS, 22, SQUARE)]
    second += [up(OTHER_JANE, 25, SQUARE, is_late=True)]
    term.week(2, [ANN, BO, JANE, OTHER_JANE, JOINS], second)
    assert term.export(2) == {"b_nunez": 6.4, "jdoe1": 8, "jdoe2": 2.5, "lea": 2.5}

    red = dict.fromkeys([ANN, OTHER_JANE, JOINS], "Team Red") | {BO: "Team Blue"}
    third = [up(ANN, 28, RIGHT, why="Two is even."), up(BO, 29, SQUARE, why="Unsure.")]
    term.week(3, [ANN, BO, JANE, OTHER_JANE, JOINS], third, red)
    term.mark(3, "lea", "why", 1.5)
    assert table(course, "ps3", code=1)["b_nunez"] == ["waiting"]
    term.mark(3, "Team Blue", "why", 0)
    assert term.export(3) == {"ann": 9.5, "jdoe2": 9.5, "lea": 9.5, "b_nunez": 2.5}
    sent = unzipped(course.root / "grades/ps3/scores-feedback.zip")
    assert sorted(b"9.5 / 10" in page and b"Team Red" in page for page in sent.values()) == [
        0,
        1,
        1,
        1,
    ]

    assert "large  version 1  0 / 5.5" in course.holdout("show", "ps1", "jdoe1").text
    term.mark(1, "jdoe1", "large", 3)
    assert table(course, "ps1", "ps2", "ps3") == {
        "ann": ["8", "missing", "9.5"],
        "b_nunez": ["8", "6.4", "2.5"],
        "dan": ["8", "not enrolled", "not enrolled"],
        "jdoe1": ["5.5", "8", "excused"],
        "jdoe2": ["6.4", "2.5", "9.5"],
        "lea": ["not enrolled", "2.5", "9.5"],
    }


def test_what_has_no_score_is_never_a_zero(marked):
    assert table(marked, "ps1", code=1) == {
        "ann": ["9.5"],
        "bo": ["2.5"],
        "eve": ["excused"],
        "fay": ["missing"],
        "gus": ["waiting"],
        "jdoe1": ["waiting"],
        "jdoe2": ["8"],
    }


def test_the_latest_sheet_says_who_is_excused(marked):
    export(marked, CANVAS_SHEET.replace(",EX,", ",,").replace("4.00,1.00", "4.00,EX"))
    scores = table(marked, "ps1", code=1)
    assert (scores["eve"], scores["fay"]) == (["8"], ["excused"])


def test_work_whose_owner_is_in_doubt_is_not_called_missing(course):
    collect(
        course, {"ann.ipynb": "", "jo li.ipynb": ""}, "Name,ID\nAnn,1\nJo Li,2\nJo Li,3\nBo,4\n"
    )
    scores = table(course, "ps1", code=1)
    assert [scores[student] for student in "234"] == [["waiting"], ["waiting"], ["missing"]]


def test_as_a_workbook_scores_are_numbers_and_names_stay_text(marked):
    work = (marked.root / "submitted/ann/ps1/ps1.ipynb").read_bytes()
    collect(marked, {"a_101_9001_ps1.ipynb": work}, CANVAS_SHEET.replace("Abel, Ann", "=1+1"))
    marked.holdout("export", "--output", "term.xlsx")
    ann = openpyxl.load_workbook(marked.root / "term.xlsx").active[2]
    assert [cell.value for cell in ann] == ["ann", "=1+1", "00017", "ann", 9.5]
    assert ann[1].data_type == "s"


def test_sections_add_up_and_an_old_sheet_ends_no_excusal(course):
    first = "Login,ps1\nann,\nbo,EX\ncy,\nClass average,\n"
    collect(course, {"ann.ipynb": ""}, first)
    collect(course, {"ann.ipynb": ""}, first.replace("EX", ""))
    collect(course, {"di.ipynb": ""}, "Login,ps1\ndi,\n")
    assert table(course, "ps1", code=1) == {
        "ann": ["waiting"],
        "bo": ["excused"],
        "cy": ["missing"],
        "di": ["waiting"],
    }


def test_a_file_of_ones_own_is_not_lost_to_an_export(marked):
    write(marked.root / "marks.xlsx", "mine")
    assert "now marks-before-1.xlsx" in marked.holdout("export", "--output", "marks.xlsx").text
    marked.holdout("export", "ps1", "--output", "marks.xlsx")
    assert [path.read_text() for path in marked.root.glob("marks-before*")] == ["mine"]
