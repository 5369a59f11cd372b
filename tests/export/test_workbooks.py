import csv

import openpyxl
import pytest
from openpyxl.styles import Font

from courses import write
from downloads import CANVAS_SHEET, zipped

ROWS = [
    ["Spring term"],
    ["Name", "ID", "Quiz", "ps1", "Total"],
    ["Out of", None, 10, 10, "=C3+D3"],
    ["Ann Abel", 17, 9.5, None, "=C4+D4"],
    ["Bö Brandt", 18, 7, 1, "=C5+D5"],
    ["Jane Doe", 20, 6, "=C6", "=C6+D6"],
]


def workbook(rows=ROWS):
    """It opens at a tab that has students, but no scores."""
    book = openpyxl.Workbook()
    book.active.append(["Name", "Seat"])
    book.active.append(["Ann Abel", 4])
    marks = book.create_sheet("Marks")
    for row in rows:
        marks.append(row)
    return book, marks


def fill(course, book, *options):
    book.save(course.root / "marks.xlsx")
    return course.holdout("export", "ps1", "--roster", "marks.xlsx", *options)


def test_scores_go_in_as_numbers_and_formulas_and_formats_stay(marked):
    book, marks = workbook()
    marks["D4"].number_format, marks["D4"].font = "0.00", Font(bold=True)
    marks.column_dimensions["A"].width, marks.freeze_panes = 31, "A3"
    marks["A900000"].font = Font(italic=True)
    outcome = fill(marked, book)
    assert "jdoe2 (Doe, Jane): the cell holds a formula" in outcome.text
    filled = openpyxl.load_workbook(marked.root / "grades/ps1/scores.xlsx")
    marks = filled["Marks"]
    assert [[cell.value for cell in row] for row in marks["D4:E6"]] == [
        [9.5, "=C4+D4"],
        [2.5, "=C5+D5"],
        ["=C6", "=C6+D6"],
    ]
    assert (marks["D4"].number_format, marks["D4"].font.bold) == ("0.00", True)
    assert (marks.column_dimensions["A"].width, marks.freeze_panes) == (31, "A3")
    assert filled.active["B2"].value == 4


def test_a_gradebook_that_was_saved_as_a_workbook_can_still_be_uploaded(marked):
    book, _ = workbook(csv.reader(CANVAS_SHEET.splitlines()))
    assert "--output NAME.csv" in fill(marked, book).text
    fill(marked, book, "--output", "out.csv")
    lines = (marked.root / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1] == '"Abel, Ann",101,00017,ann,A,9.5'


@pytest.mark.parametrize(
    ("cell", "cause"), [("D3", "The maximum of ps1 is a formula"), ("B4", "Row 4 of marks.xlsx")]
)
def test_a_formula_with_no_saved_value_is_not_taken_for_a_blank(marked, cell, cause):
    book, marks = workbook()
    marks[cell] = "=10+7"
    outcome = fill(marked, book)
    assert outcome.code == 2 and cause in outcome.text


def test_a_score_does_not_become_950_percent(marked):
    book, marks = workbook()
    marks["D4"].number_format = "0%"
    assert "ann (Abel, Ann): the cell is formatted as a percentage" in fill(marked, book).text


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\xd0\xcf\x11\xe0", "old Excel workbook"), (zipped({"a": ""}), "not an .xlsx workbook")],
    ids=["xls", "zip"],
)
def test_other_files_name_their_cause(marked, data, cause):
    outcome = marked.holdout("export", "ps1", "--roster", write(marked.root / "marks.xlsx", data))
    assert outcome.code == 2 and cause in outcome.text
