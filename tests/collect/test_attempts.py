"""Blackboard and Brightspace, whose downloads have every attempt."""

# ruff: noqa: E501

import pytest

from courses import write
from downloads import attempts, collect, configure, submitted

BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability","PS1 [Total Pts: 10 Score] |4"
"Doe","Jo","doe","1","","Yes",""
"Doe","Jane","j_doe","2","","Yes",""
"Abel","Ann","ann","3","","Yes",""
"Gone","Gil","gil","4","","No",""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,PS1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#1,#ann,Abel,Ann,,#
#2,#jdoe1,Doe,Jane,,#
#3,#jdoe2,Doe,Jane,,#
"""


def blackboard(login, day, file="_ps1.ipynb"):
    return f"PS_1_{login}_attempt_2027-01-{day}-09-05-00{file}"


def test_the_latest_attempt_counts_and_collecting_again_changes_nothing(course):
    configure(course, timezone="America/New_York")
    days = {"12": "second", "11": "first", "13": "first"}
    download = {blackboard("ann", day): text for day, text in days.items()}
    for expected in ("(1 new)", "(1 unchanged)"):
        download[blackboard("ann", 13, ".txt")] = f"Name: Ann Abel (ann)\nCurrent Grade: {expected}"
        outcome = collect(course, download, BLACKBOARD)
        assert expected in outcome.text and "Missing (2)" in outcome.text
        assert submitted(course) == {
            "ann/ps1.ipynb": "first",
            "ann/timestamp.txt": "2027-01-13 14:05:00.000000 UTC",
        }
        assert attempts(course, "ann") == ["first", "second"]
    assert "Older than" in collect(course, {blackboard("ann", 12): "second"}, BLACKBOARD).text


def test_the_title_tells_logins_with_underscores_apart(course):
    logins = ["doe", "j_doe", "ann", "new_ann"]
    collect(course, {blackboard(login, 11): login for login in logins}, BLACKBOARD)
    assert submitted(course) == {f"{login}/ps1.ipynb": login for login in logins}


def test_a_login_in_doubt_waits_unless_a_receipt_gives_it(course):
    download = {blackboard("j_doe", 11): "work"}
    assert (collect(course, download, BLACKBOARD).code, submitted(course)) == (1, {})
    collect(course, download | {blackboard("j_doe", 11, ".txt"): "Naam: Jane Doe (j_doe)\r\n"})
    assert submitted(course) == {"j_doe/ps1.ipynb": "work"}


def test_a_files_own_name_cannot_change_its_sender_or_time(course):
    collect(course, {blackboard("ann", 20, f"_{blackboard('doe', 11)}"): "work"}, BLACKBOARD)
    assert [path.partition("/")[0] for path in submitted(course)] == ["ann"]


def test_a_later_comment_does_not_replace_the_notebook(course):
    download = {blackboard("ann", 11): "work", blackboard("ann", 12, ".txt"): "Name: A (ann)\n"}
    assert "though something came after it" in collect(course, download, BLACKBOARD).text
    assert submitted(course) == {"ann/ps1.ipynb": "work"}


def test_notebooks_that_came_one_at_a_time_are_put_together(course):
    write(course.root / "source/ps1/extra.ipynb", "{}")
    download = {blackboard("ann", 11): "one", blackboard("ann", 12, "_extra.ipynb"): "other"}
    assert "with ps1.ipynb from before" in collect(course, download, BLACKBOARD).text
    assert submitted(course) == {"ann/ps1.ipynb": "one", "ann/extra.ipynb": "other"}


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Jan 11, 2027 1142 AM", "Jan 11, 2027 105 PM"),
        ("Jan 11, 2027 12:30 AM", "Jan 11, 2027 1:05 PM"),
        ("9 January 2027 2342", "11 January 2027 1305"),
    ],
)
def test_brightspace_layouts_and_times(course, joint, earlier, later):
    configure(course, timezone="UTC")
    download = {f"11-5 - Ann Abel - {time}{joint}a - b.ipynb": time for time in (later, earlier)}
    assert collect(course, download | {"index.html": ""}, BRIGHTSPACE).code == 0
    assert submitted(course) == {
        "ann/a - b.ipynb": later,
        "ann/timestamp.txt": "2027-01-11 13:05:00.000000 UTC",
    }


def test_attempts_that_cannot_be_put_in_order_wait_for_a_match(course):
    labels = [f"11-5 - Ann Abel - {day} mrt. 2027 1305" for day in (9, 11)]
    download = {f"{label}/ps1.ipynb": label for label in labels}
    assert "Nothing says which is the latest" in collect(course, download, BRIGHTSPACE).text
    collect(course, download, BRIGHTSPACE, "--match", f"{labels[1]}=ann")
    assert submitted(course) == {"ann/ps1.ipynb": labels[1]}


def test_brightspace_namesakes_are_told_apart_once_for_the_term(course):
    def download(*numbers):
        return {f"{n}-5 - Jane Doe - Jan {n}, 2027 105 PM/w.ipynb": str(n) for n in numbers}

    assert "It could be from jdoe1 or jdoe2" in collect(course, download(12), BRIGHTSPACE).text
    assert submitted(course) == {}
    collect(course, download(12), BRIGHTSPACE, "--match", "12-5 - Jane Doe - Jan 12, 2027 105 PM=3")
    collect(course, download(12, 13), BRIGHTSPACE, assignment="ps2")
    assert submitted(course, "ps2") == {"jdoe2/w.ipynb": "12", "jdoe1/w.ipynb": "13"}


def test_a_brightspace_sheet_without_names_says_what_to_export(course):
    sheet = "Username,PS1 Points Grade,End-of-Line Indicator\n#ann,,#\n"
    outcome = collect(course, {"11-5 - Ann Abel - Jan 11, 2027 105 PM/w.ipynb": ""}, sheet)
    assert outcome.code == 2 and "Last Name and First Name" in outcome.text


def test_a_time_in_the_lateness_sheet_belongs_to_the_work_that_it_was_given_for(course):
    configure(course, timezone="UTC", percent_per_day=10, due={"ps1": "2027-01-15 23:59"})
    collect(course, {"ann.ipynb": "by email"}, BLACKBOARD)
    write(course.root / "lateness.csv", "Student,Assignment,Handed in\nann,ps1,2027-01-15 10:00")
    assert "Older than" in collect(course, {blackboard("ann", 14): "before"}, BLACKBOARD).text
    for _ in range(2):
        assert "Late (1)" in collect(course, {blackboard("ann", 20): "after"}, BLACKBOARD).text


def test_late_files_do_not_make_it_forget_work_with_no_owner(course):
    collect(course, {"12-5 - Jane Doe - Jan 12, 2027 105 PM/w.ipynb": "hers"}, BRIGHTSPACE)
    collect(course, {"ann.ipynb": "", "bo.ipynb": ""})
    assert "1 with no owner" in course.holdout("status", "ps1").text
    collect(course, {"jdoe2.ipynb": "hers"})
    assert "no owner" not in course.holdout("status", "ps1").text


def test_a_dash_in_a_name_does_not_make_it_a_group(course):
    sheet = BRIGHTSPACE.replace("Abel", "Abel - Jones")
    collect(course, {"11-5 - Ann Abel - Jones - 14 décembre 2026 23h42/w.ipynb": ""}, sheet)
    assert list(submitted(course)) == ["ann/w.ipynb"]


def test_another_assignments_download_replaces_nothing(course):
    download = {blackboard(login, 11, "_ps2.ipynb"): "" for login in ("ann", "doe", "gil")}
    assert "full of ps2.ipynb" in collect(course, download, BLACKBOARD).text
    assert submitted(course) == {}
