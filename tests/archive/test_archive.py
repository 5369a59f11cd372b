import shutil
import zipfile

import pytest

from courses import TestCourse, holdout, write
from downloads import configure, export
from holdout.archive import term_file


def snapshot(course):
    paths = (path for path in course.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if "lock" not in path.name}


def test_it_answers_appeals_after_the_course_is_cleared_and_gone(marked, tmp_path):
    configure(marked, timezone="UTC", percent_per_day=10, due={"ps1": "2027-01-15 23:59"})
    write(marked.root / "lateness.csv", "Student,Assignment,Handed in\nann,ps1,2027-01-17 09:00")
    export(marked)
    asked = [["Ann Abel"], ["bo", "--tests"], ["fay"], ["gus"]]
    before = [marked.holdout("show", "ps1", *words).text for words in asked]
    assert "9.5 - 1.9 = 7.6" in before[0] and "1234567" in before[1]
    term = tmp_path / "term.zip"
    outcome = marked.holdout("archive", "--output", term, "--clear")
    assert "ps1: 3 submissions" in outcome.text and "sheet.csv" in outcome.text
    left = {path.name for path, data in snapshot(marked).items() if b"jdoe1" in data}
    assert left == {"sheet.csv", "out.csv"}
    assert not {"submitted", "autograded", "feedback"} & {p.name for p in marked.root.iterdir()}
    assert "released, nothing collected" in marked.release().holdout("status", "ps1").text
    shutil.rmtree(marked.root)
    assert [holdout("show", "ps1", *words, "--archive", term).text for words in asked] == before

    shutil.unpack_archive(term, marked.root)
    assert TestCourse(marked.root).exported()["ann"] == "7.6"


def test_unless_asked_it_changes_nothing_and_it_never_overwrites(marked):
    before = snapshot(marked)
    assert [marked.holdout("archive").code for _ in range(2)] == [0, 0]
    made = sorted(marked.root.glob("course-*.zip"))
    assert len(made) == 2
    assert {path: data for path, data in snapshot(marked).items() if path not in made} == before
    assert "may be an earlier term" in marked.holdout("archive", "--output", made[0]).text


@pytest.mark.parametrize("place", ["grades", "submitted/ann", "source/ps1", "release"])
def test_it_is_not_put_where_it_would_be_cleared_or_handed_out(marked, place):
    outcome = marked.holdout("archive", "--clear", "--output", f"{place}/term.zip")
    assert outcome.code == 2 and (marked.root / "gradebook.db").exists()


def test_nothing_is_cleared_if_the_file_does_not_read_back(marked, monkeypatch):
    check = term_file.check

    def on_a_bad_disk(path):
        data = bytearray(path.read_bytes())
        data[100] ^= 1
        path.write_bytes(data)
        check(path)

    monkeypatch.setattr(term_file, "check", on_a_bad_disk)
    before = snapshot(marked)
    assert (marked.holdout("archive", "--clear").code, snapshot(marked)) == (2, before)


def test_nothing_is_cleared_if_a_mark_came_meanwhile(marked, monkeypatch):
    monkeypatch.setattr(term_file, "check", lambda path: marked.mark("jdoe1", "why", 2))
    assert "nothing was cleared" in marked.holdout("archive", "--clear").text
    assert marked.exported()["jdoe1"] == "10"


def test_links_are_not_followed_and_clutter_is_kept(marked, tmp_path):
    marked.grade("--force", code=1)
    private = write(tmp_path / "private/notes.txt", "mine")
    (marked.root / "submitted/ann/ps1/link").symlink_to(private.parent)
    marked.submit("bo", "draft", ".ipynb_checkpoints/old.ipynb")
    assert marked.holdout("archive", "--output", "term.zip", "--clear").code == 0
    names = zipfile.ZipFile(marked.root / "term.zip").namelist()
    assert "submitted/bo/ps1/.ipynb_checkpoints/old.ipynb" in names
    assert private.exists() and not any("notes.txt" in name for name in names)
    assert sum(name.startswith("autograded/") and name.endswith(".csv") for name in names) == 1


def test_another_zip_is_not_taken_for_an_archive(marked):
    outcome = marked.holdout("show", "ps1", "ann", "--archive", "download.zip")
    assert outcome.code == 2 and "is not from `holdout archive`" in outcome.text
