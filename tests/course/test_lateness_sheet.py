from datetime import datetime

import openpyxl
import pytest

from courses import write
from downloads import CANVAS_SHEET, configure, export, exported

HEADINGS = "Student,Assignment,Handed in,Extension\n"
THREE_DAYS_LATE = HEADINGS + "ann,ps1,2027-01-18 09:00,\n"


@pytest.fixture
def late(marked):
    configure(marked, timezone="Europe/Paris", percent_per_day=10, due={"ps1": "2027-01-15 23:59"})
    return marked


@pytest.mark.parametrize(
    ("lines", "score"),
    [
        (THREE_DAYS_LATE, "6.65"),
        (THREE_DAYS_LATE + "Ann Abel,PS 1,,2027-01-17 12:00", "8.55"),
        (THREE_DAYS_LATE + "17,,,48 hours", "8.55"),
        (THREE_DAYS_LATE + "ann,all,,1 day\nann,ps1,,3 days", "9.5"),
        (THREE_DAYS_LATE + "ann,ps2,,3 days\nbo,,,3 days", "6.65"),
        (THREE_DAYS_LATE + "ann,ps1,2027-01-14 09:00,", "6.65"),
        (HEADINGS + "ann,ps1,02/01/2027 09:00,\nbo,ps1,18/01/2027 09:00,", "9.5"),
        (HEADINGS + "ann,ps1,02/01/2027 09:00,\nbo,ps1,01/18/2027 09:00,", "0"),
        ('Spring\nName;ID;Assignment name;Submitted at;Extra days\n"Abel, Ann";101;PS 1: Doubling;'
         "Jan 18, 2027 at 9:00am;1,5", "8.55"),
    ],
)  # fmt: skip
def test_times_extensions_and_accommodations(late, lines, score):
    write(late.root / "lateness.csv", lines)
    assert late.exported()["ann"] == score


def test_a_workbook_has_real_times(late):
    book = openpyxl.Workbook()
    book.active.append(["Student", "Assignment", "Handed in"])
    book.active.append([18, "ps1", datetime(2027, 1, 16, 0, 0)])
    book.save(late.root / "lateness.xlsx")
    assert late.exported()["bo"] == "2.25"
    write(late.root / "lateness.csv", HEADINGS)
    assert "Keep one" in export(late).text


def test_an_accommodation_keeps_the_time_of_day_when_the_clocks_change(late):
    configure(late, due={"ps1": "2027-10-30 23:59"})
    write(late.root / "lateness.csv", HEADINGS + "ann,ps1,2027-11-01 23:50,\nann,,,2 days")
    assert late.exported()["ann"] == "9.5"
    assert "own deadline is 2027-11-01 23:59:00 CET" in late.holdout("show", "ps1", "ann").text


def test_an_excused_student_gets_no_score_in_the_sheet(late):
    write(late.root / "lateness.csv", HEADINGS + "ann,ps1,,Excused")
    assert "ann (Abel, Ann): by the lateness sheet" in export(late, CANVAS_SHEET).text
    assert list(exported(late, "SIS Login ID", "PS 1: Doubling (71)")) == ["jdoe2"]


def test_nbgraders_plugin_honours_the_sheet(marked):
    write(marked.root / "nbgrader_config.py", 'c.LateSubmissionPlugin.penalty_method = "zero"')
    with marked.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2027-01-15 12:00:00 UTC")
    marked.submit("jdoe2", "2027-01-15 13:00:00 UTC", "timestamp.txt")
    marked.grade("--student", "jdoe2")
    assert marked.exported()["jdoe2"] == "0"
    write(marked.root / "lateness.csv", "Login,Extra hours\njdoe2,2")
    assert marked.exported()["jdoe2"] == "8"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (HEADINGS + "anne,ps1,,2 days", "Row 2 of lateness.csv names anne"),
        (HEADINGS + "Jane Doe,ps1,,2 days", "could be jdoe1 or jdoe2"),
        (HEADINGS + "ann,ps9,,2 days", "ps9, which is not an assignment"),
        (HEADINGS + "ann,ps1,02/01/2027 09:00,", "either of two days"),
        (HEADINGS + "ann,ps1,,2027-01-18", "a day and time"),
        (HEADINGS + "ann,ps1,,#REF!", "has the error #REF!"),
        (HEADINGS + "ann,ps1,,2", '"2 days"'),
        (HEADINGS + "ann,,,2027-01-18 12:00", "needs an Assignment"),
        ("Name,Login,Extra days\nBö Brandt,ann,2", "is no one student"),
        ("Student,Assignment,Handed in,Extention\nann,ps1,,2 days", "under Extention"),
        ("Student,Assignment,Handed in,Status\nann,ps1,2027-01-18 09:00,excused", "under Status"),
        (HEADINGS + "ann,ps1,2028-01-16 09:00,", "Is 2028 its year?"),
        ("Student,Week,Extension\nann,ps1,2 days", "under Week"),
        ("Who,When\nann,2 days", "needs a column headed Student"),
    ],
)
def test_a_slip_in_the_sheet_stops_the_export(late, lines, cause):
    write(late.root / "lateness.csv", lines)
    outcome = export(late)
    assert (outcome.code, (late.root / "out.csv").exists()) == (2, False)
    assert cause in outcome.text
