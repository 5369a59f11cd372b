import io
import json
import zipfile

import nbformat
import pytest

from courses import graded, write
from downloads import (
    CANVAS_SHEET,
    MOODLE_HEADINGS,
    collect,
    export,
    exported,
    unzipped,
    worksheet_row,
)
from holdout.lms import canvas

UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,PS 1: Doubling (71)
"Abel, Ann",101,00017,ann,A,9.5
"Brandt, Bö",102,00018,bo,A,2.5
"Doe, Jane",104,00020,jdoe2,B,8
"""
OWN_SHEET = """\
Name,ID,Login,Quiz,ps1,Total
"Abel, Ann",00017,ann,9.50,,95.00
"Brandt, Bö",00018,bo,7.00,,70.00
"Faraway, Fay",00022,fay,4.00,1.00,25.00
"""
FILLED = OWN_SHEET.replace("9.50,,", "9.50,9.5,").replace("7.00,,", "7.00,2.5,")


def output(course):
    return (course.root / "out.csv").read_bytes()


def as_moodle(course):
    """The same work of ann and bo again, as if it had come from Moodle."""
    rows = [("ann", 7, "Ann Abel", "ps1.ipynb"), ("bo", 8, "Bö Brandt", "ps1-1.ipynb")]
    download = {
        f"{name}_{n}_assignsubmission_file/{file}": (
            course.root / "submitted" / student / "ps1" / file
        ).read_bytes()
        for student, n, name, file in rows
    }
    sheet = MOODLE_HEADINGS + "".join(
        worksheet_row(n, name, f"{s}@x.edu") for s, n, name, _ in rows
    )
    assert "(2 unchanged)" in collect(course, download, sheet).text
    return sheet


def test_canvas_is_sent_only_this_assignments_final_scores(marked):
    outcome = export(marked, CANVAS_SHEET)
    assert output(marked).decode() == UPLOAD
    assert outcome.code == 1
    for part in (
        '3 of 6 scores filled in the column "PS 1: Doubling (71)"',
        "jdoe1 (Doe, Jane): why (the sheet keeps its 3.00)",
        "could not be graded (1)",
        "eve (Exner, Eve): EX",
        "Faraway, Fay",
    ):
        assert part in outcome.text


def european(text):
    cells = text.replace(", ", "\0").replace(",", ";").replace("\0", ", ")
    return cells.replace(".", ",").replace('"', "")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: ("\ufeff" + european(text)).encode(),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: text.replace("\n", "\n,,,,,,,\n\n").encode(),
        lambda text: ("Spring term\n\n" + text.rstrip()).encode(),
        lambda text: text.upper().encode(),
        lambda text: text.replace(",000", ",").replace(", ", " ").replace(",", "\t").encode(),
        lambda text: text.replace(",00017,", ",17.0,").encode(),
    ],
    ids=["semicolons", "windows", "le", "be", "blank rows", "title", "upper", "tabs", "17.0"],
)
def test_a_sheet_comes_back_as_it_was_saved(marked, saved):
    export(marked, saved(OWN_SHEET))
    assert output(marked) == saved(FILLED)


def test_a_canvas_upload_keeps_the_sheets_style_and_starts_with_its_headings(marked):
    export(marked, "\ufeffSpring term\r\n" + european(CANVAS_SHEET).replace("\n", "\r\n"))
    assert output(marked).decode() == "\ufeff" + european(UPLOAD).replace("\n", "\r\n")


def test_canvas_feedback_is_a_notebook_with_the_latest_marks(marked):
    assert "Nicely put." not in marked.feedback("ann")
    export(marked, CANVAS_SHEET)
    sent = unzipped(marked.root / "out-feedback.zip")
    assert set(sent) == {
        "abelann_101_9001_ps1.ipynb",
        "brandtbö_LATE_102_9002_ps1-1.ipynb",
        "doejane_104_9004_ps1.ipynb",
    }
    notebook = json.loads(sent["abelann_101_9001_ps1.ipynb"])
    nbformat.validate(notebook)
    page = notebook["cells"][0]["outputs"][0]["data"]["text/html"]
    assert "9.5 / 10" in page
    assert "Nicely put." in page
    assert not any(b"1234567" in data for data in sent.values())


def test_pages_that_nbgrader_wrote_are_never_shipped(marked):
    export(marked)
    ours = unzipped(marked.root / "out-feedback.zip")
    marked.nbgrader("generate_feedback", "ps1", "--force", "--student", "ann")
    assert "1234567" in marked.feedback("ann")
    write(marked.root / "feedback/bo/ps1/ps1.html", marked.feedback("bo") + "1234567")
    export(marked)
    assert unzipped(marked.root / "out-feedback.zip") == ours
    assert "1234567" not in marked.feedback("ann") + marked.feedback("bo")


def test_a_foreign_page_that_cannot_be_written_again_stops_the_export(marked):
    write(marked.root / "feedback/bo/ps1/ps1.html", "1234567")
    (marked.root / ".holdout/ps1/graded/bo/results.json").unlink()
    assert "The stored results of bo are lost" in export(marked).text
    assert not list(marked.root.glob("*out*.zip*"))


def test_canvas_feedback_on_a_zip_is_a_zip():
    (data,) = canvas.feedback("a_1_2_work.zip", {"ps1.html": b"page"}).values()
    assert zipfile.ZipFile(io.BytesIO(data)).read("ps1.html") == b"page"


def test_moodle_worksheet_and_feedback(marked):
    sheet = as_moodle(marked)
    assert "Upload the scores first" in export(marked, sheet).text
    assert output(marked).decode() == sheet.replace(",,10", ",9.5,10", 1).replace(",,10", ",2.5,10")
    assert set(unzipped(marked.root / "out-feedback.zip")) == {
        "Ann Abel_7_assignsubmission_file/ps1.html",
        "Bö Brandt_8_assignsubmission_file/ps1.html",
    }


@pytest.mark.parametrize(
    ("sheet", "upload"),
    [
        (
            "Nom,Prénom,Identifiant,Numéro,Quiz [Total : 5 Note] |3,PS1 [Total : 10 Note] |4\n"
            'Abel,Ann,ann,17,5,"Needs Grading(3,00)"\nFaraway,Fay,fay,22,4,1\n',
            'Nom,Prénom,Identifiant,Numéro,PS1 [Total : 10 Note] |4\nAbel,Ann,ann,17,"9.5"\n',
        ),
        (
            "Username,Quiz Points Grade,PS1 Points Grade <Numeric MaxPoints:10>,"
            "End-of-Line Indicator\n#ann,5,,#\n#fay,4,1,#\n",
            "Username,PS1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#ann,9.5,#\n",
        ),
    ],
    ids=["Blackboard", "Brightspace"],
)
def test_an_upload_can_undo_no_other_grade(marked, sheet, upload):
    export(marked, sheet)
    assert output(marked).decode() == upload


def test_scores_that_blackboard_or_brightspace_would_change_are_not_sent(marked):
    shown_as = "Username,PS1 [Total Pts: 10 Percentage] |4\nann,\n"
    assert "primary display to Score" in export(marked, shown_as).text
    marked.mark("ann", "why", 2, extra=3)
    capped = "Username,PS1 Points Grade <Numeric MaxPoints:10>\nann,\n"
    assert "may cut 13 down" in export(marked, capped).text


def test_a_worksheet_in_another_language(marked):
    as_moodle(marked)
    sheet = (
        "ID,Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
        'Teilnehmer/in7,Ann Abel,ann@x.edu,Fertig,,"10,00",Ja,"Montag, 11. Januar 2027, 14:05",-\n'
    )
    export(marked, sheet)
    assert output(marked).decode() == sheet.replace(",,", ',"9,5",')


def test_the_worksheet_of_another_assignment_is_refused(marked):
    outcome = export(marked, as_moodle(marked).replace("Participant ", "Participant 5"))
    assert outcome.code == 2
    assert "another Moodle assignment" in outcome.text


def test_another_maximum_needs_a_decision(marked):
    sheet = as_moodle(marked).replace("10.00", "100.00")
    assert "out of 100, but the assignment has 10" in export(marked, sheet).text
    assert not (marked.root / "out.csv").exists()
    for option, grade in (("--scale", "95"), ("--no-scale", "9.5")):
        export(marked, sheet, option)
        assert exported(marked, "Full name", "Grade")["Ann Abel"] == grade


def test_grades_that_moodle_would_skip_are_listed(marked):
    sheet = as_moodle(marked).replace("Yes", "No").replace("No", "Yes", 1)
    marked.mark("ann", "why", 2, extra=3)
    outcome = export(marked, sheet)
    assert output(marked).decode() == sheet
    assert "would skip 13" in outcome.text
    assert "has locked" in outcome.text


def test_own_sheet_and_the_choice_of_column(marked):
    sheet = "Name,ps10,ps1 corrections,Week 1\nAnn Abel,1,2\nJane Doe,1,2\n"
    assert '--column: "ps10", "ps1 corrections", "Week 1"' in export(marked, sheet).text
    assert export(marked, sheet, "--column", "Name").code == 2
    outcome = export(marked, sheet, "--column", "week 1")
    assert output(marked).decode() == sheet.replace("Abel,1,2", "Abel,1,2,9.5")
    assert "jdoe2 (Doe, Jane): no row of the sheet is clearly theirs" in outcome.text


def test_the_roster_is_never_overwritten(marked):
    assert export(marked, CANVAS_SHEET, "--output", "sheet.csv").code == 2
    assert (marked.root / "sheet.csv").read_text() == CANVAS_SHEET


def test_plain_table_by_question_keeps_names_as_text(marked):
    work = (marked.root / "submitted/ann/ps1/ps1.ipynb").read_bytes()
    collect(marked, {"a_101_9001_ps1.ipynb": work}, CANVAS_SHEET.replace("Abel, Ann", "=1+1"))
    export(marked)
    lines = output(marked).decode("utf-8-sig").splitlines()
    assert lines[:2] == [
        "student,name,small,large,why,late penalty,score,note",
        "ann,'=1+1,2.5,5.5,1.5,0,9.5,",
    ]
    assert 'jdoe1,"Doe, Jane",2.5,5.5,,,,to be marked: why' in lines
    assert 'fay,"Faraway, Fay",,,,,,not handed in' in lines


def test_new_work_is_held_until_graded_and_a_failure_hides_older_grades(marked):
    collect(marked, {"abelann_101_9100_ps1.ipynb": "{ cut short"}, CANVAS_SHEET)
    assert "changed since grading (1)" in export(marked).text
    assert exported(marked, "student", "score")["ann"] == ""
    marked.grade("--student", "ann", code=1)
    assert "could not be graded (2)" in export(marked).text
    assert exported(marked, "student", "large")["ann"] == ""


def test_work_that_failed_to_arrive_holds_back_the_earlier_attempt(marked):
    collect(marked, {f"abelann_101_9100_{'long' * 99}.ipynb": "{}"}, CANVAS_SHEET)
    assert "could not be collected (1)" in export(marked).text
    assert exported(marked, "student", "score")["ann"] == ""


def test_new_tests_hold_every_score_and_remove_the_old_feedback_zip(marked):
    export(marked)
    path = marked.root / "source/ps1/ps1.ipynb"
    source = json.loads(path.read_text())
    source["cells"].append(graded("more", "assert double(0) == 0") | {"id": "more"})
    write(path, source)
    marked.release()
    export(marked)
    assert set(exported(marked, "student", "score").values()) == {""}
    assert not (marked.root / "out-feedback.zip").exists()
