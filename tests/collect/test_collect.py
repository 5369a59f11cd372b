import stat
import unicodedata
import zipfile

import pytest

from courses import write
from downloads import (
    CANVAS_SHEET,
    MOODLE_HEADINGS,
    attempts,
    collect,
    configure,
    submitted,
    worksheet_row,
    zipped,
)
from holdout import files
from holdout.lms import archive

OWN_SHEET = """\
Name,Student ID,Email
Ann Abel,0117,ann@example.edu
José Núñez,0118,jn@example.edu
Jane Doe,0119,jane1@example.edu
Jane Doe,0120,jane2@example.edu
"""


def test_canvas_download_accounts_for_everyone(course):
    outcome = collect(
        course,
        {
            "abelann_101_9001_my_2_3_notes.ipynb": "ann",
            "abelann_101_9000_ps1.ipynb": "ann before",
            "brandtbö_LATE_102_9002_ps1-1.ipynb": "bo",
            "doejane_103_9003_ps1.ipynb": "one Jane",
            "doejane_104_9004_ps1.ipynb": "other Jane",
            "exnereve_105_link.html": "a link",
            "van_der_new_999_9009_ps1.ipynb": "newcomer",
            "notes.txt": "stray",
            "__MACOSX/._notes.txt": "",
        },
        CANVAS_SHEET,
    )
    assert submitted(course) == {
        "ann/my_2_3_notes.ipynb": "ann",
        "ann/ps1.ipynb": "ann before",
        "bo/ps1-1.ipynb": "bo",
        "jdoe1/ps1.ipynb": "one Jane",
        "jdoe2/ps1.ipynb": "other Jane",
        "eve/link.html": "a link",
        "van-der-new-999/ps1.ipynb": "newcomer",
    }
    assert outcome.code == 1
    for part in (
        "6 submissions collected from a Canvas download",
        "Missing (2):\n  fay (Faraway, Fay)\n  gus",
        "Late (1):\n  bo (Brandt, Bö)",
        "which it chose:\n  ann",
        "No notebook among their files (1):\n  eve",
        "but collected (1):\n  van-der-new-999",
        "notes.txt: Its name does not say whose it is.",
    ):
        assert part in outcome.text


@pytest.mark.parametrize("ending", ["/", "_/", "_"])
def test_moodle_layouts_with_time_zone(course, ending):
    configure(course, timezone="America/New_York")
    sheet = MOODLE_HEADINGS + worksheet_row(7, "Ann Abel", "ann@example.edu", status="2 hours late")
    folder = f"Ann Abel_7_assignsubmission_file{ending}"
    outcome = collect(course, {f"{folder}ps1.ipynb": "a", f"{folder}timestamp.txt": "1999"}, sheet)
    assert submitted(course) == {
        "ann@example.edu/ps1.ipynb": "a",
        "ann@example.edu/timestamp.txt": "2027-01-11 19:05:00.000000 UTC",
        "ann@example.edu/students-timestamp.txt": "1999",
    }
    assert "Late (1)" in outcome.text


def test_a_time_with_no_zone_is_not_guessed(course):
    sheet = MOODLE_HEADINGS + worksheet_row(7, "Ann Abel", "ann@example.edu")
    download = {"Ann Abel_7_assignsubmission_file/ps1.ipynb": "a"}
    assert "c.Lateness.timezone" in collect(course, download, sheet).text
    assert list(submitted(course)) == ["ann@example.edu/ps1.ipynb"]
    configure(course, timezone="UTC")
    collect(course, download, sheet)
    assert submitted(course)["ann@example.edu/timestamp.txt"].startswith("2027-01-11 14:05")
    assert attempts(course, "ann@example.edu") == []


def test_moodle_namesakes_keep_their_identities_when_their_numbers_swap(course):
    for name, numbers in {"ps1": (1, 2), "ps2": (2, 1)}.items():
        rows = [
            worksheet_row(n, "Jane Doe", f"{who}@x.edu")
            for n, who in zip(numbers, "ab", strict=True)
        ]
        download = {
            f"Jane Doe_{n}_assignsubmission_file/w.ipynb": who
            for n, who in zip(numbers, "ab", strict=True)
        }
        collect(course, download, MOODLE_HEADINGS + "".join(rows), assignment=name)
        assert submitted(course, name) == {"a@x.edu/w.ipynb": "a", "b@x.edu/w.ipynb": "b"}


def test_moodle_with_no_worksheet_goes_by_name_only_where_it_is_unique(course):
    for name, first in {"ps1": 1, "ps2": 11}.items():
        senders = enumerate(["Ann Abel", "Jane Doe", "Jane Doe"], first)
        download = {f"{who}_{n}_assignsubmission_file/w.ipynb": "" for n, who in senders}
        collect(course, download, assignment=name)
        students = {path.partition("/")[0] for path in submitted(course, name)}
        assert students == {"ann-abel", f"jane-doe-{first + 1}", f"jane-doe-{first + 2}"}


def test_identity_outlasts_a_new_name_and_a_roster(course):
    collect(course, {"maidenann_101_1_w.ipynb": "first"})
    collect(course, {"abelann_101_2_w.ipynb": "second"}, CANVAS_SHEET, assignment="ps2")
    assert list(submitted(course)) == list(submitted(course, "ps2")) == ["maidenann-101/w.ipynb"]


def test_an_existing_folder_is_recognised_by_its_login(course):
    course.submit("Ann", "from the exchange")
    collect(course, {"abelann_101_2_ps1.ipynb": "from Canvas"}, CANVAS_SHEET)
    assert submitted(course) == {"Ann/ps1.ipynb": "from Canvas"}
    assert attempts(course, "Ann") == ["from the exchange"]


def test_a_moodle_group_is_not_taken_for_the_participant_with_its_number(course):
    sheet = MOODLE_HEADINGS + worksheet_row(7, "Ann Abel", "ann@example.edu")
    outcome = collect(course, {"Team Red_7_assignsubmission_file/ps1.ipynb": ""}, sheet)
    assert (outcome.code, submitted(course)) == (2, {})
    assert "--groups" in outcome.text


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ann.ipynb", "bo_ps1.ipynb"], ["ann/ann.ipynb", "bo/bo_ps1.ipynb"]),
        (["all/ps1/PS 1 - Ann Abel.ipynb"], ["ann-abel/PS 1 - Ann Abel.ipynb"]),
        (["all/ann/ps1.ipynb", "all/bo/x/y.ipynb"], ["ann/ps1.ipynb", "bo/x/y.ipynb"]),
        (["ann/ps1/ps1.ipynb", "ann/ps1/a.py"], ["ann/ps1.ipynb", "ann/a.py"]),
        (["ann\\ps1-final.ipynb"], ["ann/ps1-final.ipynb"]),
        (
            ["a_27_11_x.ipynb", "b_27_11_x.ipynb"],
            ["a_27_11_x/a_27_11_x.ipynb", "b_27_11_x/b_27_11_x.ipynb"],
        ),
    ],
)
def test_plain_layouts(course, paths, expected):
    assert collect(course, dict.fromkeys(paths, "")).code == 0
    assert set(submitted(course)) == set(expected)


def test_a_folder_is_collected_like_a_zip(course, tmp_path):
    write(tmp_path / "in/ann.ipynb", "ann")
    write(tmp_path / "in/README.txt", "stray")
    outcome = course.holdout("collect", "ps1", tmp_path / "in")
    assert submitted(course) == {"ann/ann.ipynb": "ann"}
    assert "README.txt: It has no notebook." in outcome.text


def test_plain_names_are_matched_to_the_roster_but_never_guessed(course):
    download = {
        "ABEL_Ann_ps1 (1).ipynb": "ann",
        "josenunez.ipynb": "jose",
        "Doe_Jane_120.ipynb": "second Jane",
        "jane doe.ipynb": "which Jane?",
        "ann smith.ipynb": "another Ann",
    }
    outcome = collect(course, download, OWN_SHEET)
    assert submitted(course) == {
        "ann@example.edu/ABEL_Ann_ps1 (1).ipynb": "ann",
        "jn@example.edu/josenunez.ipynb": "jose",
        "jane2@example.edu/Doe_Jane_120.ipynb": "second Jane",
    }
    assert "jane doe.ipynb: It could be from jane1@example.edu or jane2@example.edu" in outcome.text
    assert "ann smith.ipynb: Nobody on the roster" in outcome.text
    assert collect(course, download, OWN_SHEET, "--match", "jane doe.ipynb=Jane Doe").code == 2
    collect(course, download, OWN_SHEET, "--match", "jane doe.ipynb=0119")
    assert submitted(course)["jane1@example.edu/jane doe.ipynb"] == "which Jane?"
    assert "jane doe.ipynb" not in collect(course, download, OWN_SHEET).text


def test_a_match_does_not_carry_over_to_another_file_of_that_name(course):
    collect(course, {"ps1.ipynb": "Ann's"}, OWN_SHEET, "--match", "ps1.ipynb=ann")
    assert collect(course, {"ps1.ipynb": "Bob's"}, OWN_SHEET).code == 1
    assert submitted(course) == {"ann@example.edu/ps1.ipynb": "Ann's"}


def test_look_alikes_get_no_new_ids_when_collected_again(course):
    for _ in range(2):
        collect(course, {"Ann.ipynb": "one", "ann.ipynb": "other"})
        assert submitted(course) == {"Ann/Ann.ipynb": "one", "ann-2/ann.ipynb": "other"}
        outcome = collect(course, {"bo.ipynb": ""}, "Name\nJo Li\nJo Li\nBo\n", assignment="ps2")
        assert "Missing (2):\n  jo-li (Jo Li)\n  jo-li-2 (Jo Li)" in outcome.text


def test_a_canvas_number_is_not_taken_for_a_student_number(course):
    collect(course, {"abelann_118_1_ps1.ipynb": "ann"}, OWN_SHEET)
    assert submitted(course) == {"ann@example.edu/ps1.ipynb": "ann"}


def test_collecting_again_keeps_attempts_and_mended_files(course):
    first, second = {"a_1_10_ps1.ipynb": "first"}, {"a_1_20_ps1-1.ipynb": "second"}
    collect(course, first)
    course.submit("a-1", "mended")
    assert "(1 unchanged)" in collect(course, first).text
    assert submitted(course) == {"a-1/ps1.ipynb": "mended"}
    assert "New attempts (1)" in collect(course, second).text
    assert "Older than what you have (1)" in collect(course, first).text
    assert submitted(course) == {"a-1/ps1-1.ipynb": "second"}
    collect(course, first, None, "--force")
    assert submitted(course) == {"a-1/ps1.ipynb": "first"}
    assert attempts(course, "a-1") == ["mended", "second"]


def test_an_old_plain_download_does_not_undo_a_new_one(course):
    for text in ("first", "second", "first"):
        collect(course, {"ann.ipynb": text})
    assert submitted(course) == {"ann/ann.ipynb": "second"}


def test_a_students_own_zip_is_unpacked(course):
    inner = zipped({"ps1/ps1.ipynb": "work", "../../out.txt": "", "timestamp.txt": "1999"})
    collect(course, {"ann.zip": inner})
    assert submitted(course) == {"ann/ps1/ps1.ipynb": "work", "ann/students-timestamp.txt": "1999"}


@pytest.mark.parametrize(("form", "encoding"), [("NFD", "utf-8"), ("NFC", "cp850")])
def test_accents_survive_a_zip_from_a_mac_or_windows(course, form, encoding):
    def as_saved(name, content):
        """Neither says how its names are encoded."""
        raw = unicodedata.normalize(form, name).encode(encoding)
        return zipped({"~" * len(raw): content}).replace(b"~" * len(raw), raw)

    download = as_saved("José Núñez.zip", as_saved("données/é.ipynb", "work"))
    sheet = write(course.root / "sheet.csv", OWN_SHEET.encode("cp1252"))
    course.holdout("collect", "ps1", write(course.root / "in.zip", download), "--roster", sheet)
    assert submitted(course) == {"jn@example.edu/données/é.ipynb": "work"}


def test_entries_stay_in_their_folder(course, tmp_path):
    link = zipfile.ZipInfo("ann/link.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    outside = ["ann/../../../../out.txt", "ann\\..\\..\\out.txt", str(tmp_path / "out.txt")]
    outcome = collect(course, {"ann/ps1.ipynb": "a", link: "../x", **dict.fromkeys(outside, "")})
    assert submitted(course) == {"ann/ps1.ipynb": "a"}
    assert not list(tmp_path.rglob("out.txt"))
    assert outcome.text.count("leads out of the download") == 3
    assert "symbolic link" in outcome.text


def test_one_students_trouble_does_not_stop_the_rest(course, monkeypatch):
    monkeypatch.setattr(files, "MAX_FOLDER_MB", 1)
    download = {
        "ann/ps1.ipynb": "fine",
        "big/ps1.ipynb": "0" * 2_000_000,
        f"long/{'n' * 300}.ipynb": "",
    }
    outcome = collect(course, download)
    assert (outcome.code, submitted(course)) == (1, {"ann/ps1.ipynb": "fine"})
    assert "Could not be collected (2)" in outcome.text


@pytest.mark.parametrize(("limit", "value"), [("MAX_DOWNLOAD_GB", 0), ("MAX_ENTRIES", 1)])
def test_a_download_past_a_limit_is_refused_whole(course, monkeypatch, limit, value):
    monkeypatch.setattr(archive, limit, value)
    outcome = collect(course, {"ann.ipynb": "a", "bo.ipynb": "b"})
    assert (outcome.code, submitted(course)) == (2, {})
    assert "holds more than" in outcome.text


@pytest.mark.parametrize(
    ("download", "sheet", "cause"),
    [
        ({"anon_a1B2c_5_ps1.ipynb": ""}, None, "anonymous grading"),
        ({"x_900_5_ps1.ipynb": ""}, CANVAS_SHEET, "Nobody in the download"),
        ({"A_1_assignsubmission_file/x.ipynb": ""}, CANVAS_SHEET, "is from Canvas"),
        ({"ann.ipynb": ""}, "a,b\n1,2\n", "no column headed"),
        ({"ann.ipynb": ""}, OWN_SHEET.encode("utf-16-le"), "CSV UTF-8"),
        ({"ann.ipynb": ""}, "ID,Name\n1,Ann\n1,Bo\n", "Rows 2 and 3"),
        ({}, None, "no files"),
    ],
    ids=["anonymous", "other class", "other system", "no students", "no mark", "twice", "empty"],
)
def test_bad_input_names_its_cause(course, download, sheet, cause):
    outcome = collect(course, download, sheet)
    assert (outcome.code, submitted(course)) == (2, {})
    assert cause in outcome.text
