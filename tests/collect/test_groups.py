import csv

from conftest import RIGHT
from courses import write
from downloads import CANVAS_SHEET, collect, configure, export, exported, submitted, unzipped

SHEET = (
    "Name,Login,Team,ps1\nAnn Abel,ann,Red,\nBo Brandt,bo,red,\nCy Chen,cy,Blue,\nDi Dean,di,,\n"
)
GROUPS = ("--groups", "team")


def test_a_column_is_not_taken_for_groups_unless_it_is_named(course):
    outcome = collect(course, {"ann.ipynb": "a"}, SHEET)
    assert "Missing (3)" in outcome.text and 'add --groups "Team"' in outcome.text
    assert "Choose from" in collect(course, {"ann.ipynb": "a"}, SHEET, "--groups", "x").text


def test_work_may_be_named_after_a_member_or_the_group(course):
    download = {"bo.ipynb": "red", "ps1 - blue.ipynb": "blue", "di.ipynb": "own"}
    outcome = collect(course, download, SHEET, *GROUPS)
    assert (outcome.code, "Missing" in outcome.text) == (0, False)
    assert submitted(course) == {
        "group-red/bo.ipynb": "red",
        "group-blue/ps1 - blue.ipynb": "blue",
        "di/di.ipynb": "own",
    }
    collect(course, {"ann.ipynb": "later"})
    assert submitted(course)["group-red/ann.ipynb"] == "later"


def test_different_work_from_two_members_is_not_chosen_between_by_a_guess(course):
    download = {"ann.ipynb": "one", "bo.ipynb": "other"}
    outcome = collect(course, download, SHEET, *GROUPS)
    assert (outcome.code, submitted(course)) == (1, {})
    assert "latest of ann.ipynb or bo.ipynb" in outcome.text
    collect(course, download, SHEET, "--match", "bo.ipynb=bo")
    assert collect(course, download, SHEET).code == 0
    assert submitted(course) == {"group-red/bo.ipynb": "other"}


def test_the_same_work_from_two_members_under_other_names_is_one(course):
    assert collect(course, {"ann.ipynb": "one", "bo.ipynb": "one"}, SHEET, *GROUPS).code == 0
    assert submitted(course) == {"group-red/ann.ipynb": "one"}


def test_older_moodle_has_a_copy_for_each_member(course):
    sheet = "Identifier,Full name,Email address,Group,Grade,Maximum Grade\n"
    sheet += (
        "Participant 7,Ann Abel,a@x.edu,A-Team,,10\nParticipant 8,Bo Brandt,b@x.edu,A-Team,,10\n"
    )
    work = course.handout({"double": RIGHT})
    folders = [
        f"A-Team-{who}_assignsubmission_file_/ps1.ipynb" for who in ("Ann Abel_7", "Bo Brandt_8")
    ]
    assert "1 submission collected" in collect(course, dict.fromkeys(folders, work), sheet).text
    course.grade()
    export(course, sheet)
    assert exported(course, "Full name", "Grade") == {"Ann Abel": "8", "Bo Brandt": "8"}
    assert set(unzipped(course.root / "out-feedback.zip")) == {
        "Ann Abel_7_assignsubmission_file/ps1.html",
        "Bo Brandt_8_assignsubmission_file/ps1.html",
    }


def test_groups_that_are_named_late_keep_their_marks(marked):
    rows = CANVAS_SHEET.splitlines()
    teams = ["Team", *("Red" * (",ann," in row or ",fay," in row) for row in rows[1:])]
    sheet = "".join(f"{row},{team}\n" for row, team in zip(rows, teams, strict=True))
    work = (marked.root / "submitted/ann/ps1/ps1.ipynb").read_bytes()
    collect(marked, {"abelann_101_9001_ps1.ipynb": work}, sheet, *GROUPS)
    assert marked.exported()["fay"] == marked.exported()["ann"] == "9.5"
    assert "Nicely put." in marked.holdout("show", "ps1", "fay").text


def test_a_new_name_or_member_keeps_the_groups_work_and_each_export_agrees(course):
    download = {"bo.ipynb": course.handout({"double": RIGHT})}
    collect(course, download, SHEET, *GROUPS)
    course.grade("--student", "ann")
    changed = SHEET.replace("Red", "Wine").replace("red", "Wine").replace("di,,", "di,Wine,")
    assert "(1 unchanged)" in collect(course, download, changed, *GROUPS).text
    assert course.exported() == {"ann": "8", "bo": "8", "di": "8", "cy": ""}
    assert "1 submission by 3 students; 3 exported" in course.holdout("status", "ps1").text
    course.nbgrader("export", "--exporter=holdout.hosts.nbgrader_export.FinalScores")
    rows = csv.DictReader((course.root / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: row["score"] for row in rows} == dict.fromkeys(
        ("ann", "bo", "di"), "8.0"
    )


def test_a_later_roster_changes_no_group_by_itself_and_groups_can_be_undone(course):
    collect(course, {"bo.ipynb": "red"}, SHEET, *GROUPS)
    collect(course, {"ann.ipynb": "later"}, SHEET.replace("ann,Red", "ann,Blue"))
    assert submitted(course) == {"group-red/ann.ipynb": "later"}
    collect(course, {"bo.ipynb": "red"}, SHEET, "--groups", "")
    assert submitted(course) == {"bo/bo.ipynb": "red"}


def test_a_group_has_its_members_latest_deadline(course):
    configure(course, timezone="UTC", percent_per_day=10, due={"ps1": "2027-01-15 12:00"})
    collect(course, {"bo.ipynb": course.handout({"double": RIGHT})}, SHEET, *GROUPS)
    lines = "Student,Assignment,Handed in,Extension\nbo,ps1,2027-01-18 11:00,\nann,,,2 days\n"
    write(course.root / "lateness.csv", lines)
    course.grade()
    assert course.exported() == {"ann": "7.2", "bo": "7.2", "cy": "", "di": ""}


def test_a_group_that_is_named_before_grading_takes_over_its_members_folder(course):
    collect(course, {"ann.ipynb": "red"}, SHEET)
    collect(course, {"di.ipynb": "own"}, SHEET, *GROUPS)
    assert submitted(course) == {"group-red/ann.ipynb": "red", "di/di.ipynb": "own"}


def test_a_group_keeps_its_work_when_the_member_whose_folder_it_was_leaves(course):
    download, sheet = {"ann.ipynb": course.handout({"double": RIGHT})}, SHEET.replace("Blue", "Red")
    collect(course, download, sheet)
    course.grade()
    collect(course, download, sheet, *GROUPS)
    assert "8 / 10" in course.holdout("show", "ps1", "Red").text
    collect(course, download, sheet.replace("ann,Red", "ann,"), *GROUPS)
    course.grade()
    assert course.exported() == {"ann": "8", "bo": "8", "cy": "8", "di": ""}


def test_a_member_who_moves_does_not_bring_the_old_groups_work(course):
    download = {"abelann_101_9002_w.ipynb": "red", "chency_103_9001_w.ipynb": "blue"}
    collect(course, download, SHEET, *GROUPS)
    outcome = collect(course, download, SHEET.replace("ann,Red", "ann,Blue"), *GROUPS)
    assert outcome.code == 1 and "abelann_101 was collected for red" in outcome.text
    assert collect(course, download, SHEET, "--match", "chency_103=Blue").code == 0
    assert submitted(course) == {"group-red/w.ipynb": "red", "group-blue/w.ipynb": "blue"}


def test_a_second_copy_does_not_make_the_group_late(course):
    configure(course, timezone="UTC")
    names = (
        f"PS1_{who}_attempt_2027-01-{day}-09-00-00_w.ipynb"
        for who, day in [("ann", 13), ("bo", 19)]
    )
    collect(course, dict.fromkeys(names, "same"), SHEET, *GROUPS)
    assert submitted(course)["group-red/timestamp.txt"].startswith("2027-01-13")
