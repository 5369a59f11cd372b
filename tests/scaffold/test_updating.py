"""`holdout init --update` has git merge our corrections with an instructor's edits."""

import json
import shutil

import pytest

from courses import holdout, write
from holdout import bundle
from holdout.scaffold.layout import shipped
from repositories import committed, git

HW1 = "source/hw1/hw1.ipynb"


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """The shipped course, for a test to correct. Its lectures are large, so only one comes."""
    for name, data in shipped().items():
        if not name.startswith("lectures/0") or name.startswith("lectures/01"):
            write(tmp_path / "ours" / name, data)
    monkeypatch.setattr(bundle, "course_folder", lambda: tmp_path / "ours")
    return tmp_path / "ours"


@pytest.fixture
def theirs(ours, tmp_path):
    assert holdout("init", tmp_path / "theirs").code == 0
    return tmp_path / "theirs"


def reword(root, old, new):
    text = (root / HW1).read_text()
    assert old in text
    write(root / HW1, text.replace(old, new, 1))


def update(root, code=0):
    outcome = holdout("init", root, "--update")
    assert outcome.code == code, outcome.text
    return outcome.text


def opening(root):
    return "".join(json.loads((root / HW1).read_text())["cells"][0]["source"])


@pytest.mark.parametrize("kind", ["usual", "from an earlier init", "cloned", "in a subfolder"])
def test_their_edits_and_our_corrections_survive_twice_running(ours, theirs, tmp_path, kind):
    top = theirs
    if kind == "from an earlier init":
        for name in (".holdout-base", ".gitignore"):
            (theirs / name).unlink()
    if kind == "in a subfolder":
        write((top := tmp_path / "teaching") / "notes.txt", "mine")
        theirs = shutil.move(theirs, top / "wine é")
    reword(theirs, "A wine merchant", "A cheese merchant")  # before the first commit
    committed(top)
    reword(ours, "Allow about 90 minutes", "Allow two hours")
    write(ours / "data/new.csv", "x\n")
    assert HW1 in update(theirs)
    assert "cheese" in opening(theirs) and "two hours" in opening(theirs)

    if kind == "cloned":
        git(tmp_path, "clone", "--quiet", theirs, "clone")
        top = theirs = tmp_path / "clone"
    reword(theirs, "Add cells and helper", "Add helper")
    committed(top)
    reword(ours, "Allow two hours", "Allow three hours")
    update(theirs)
    for words in ("cheese", "three hours", "Add helper"):
        assert words in opening(theirs)
    assert (theirs / "data/new.csv").exists() and "/grades/" in (theirs / ".gitignore").read_text()
    head = git(top, "rev-parse", "HEAD")
    assert "is up to date" in update(theirs)
    assert git(top, "rev-parse", "HEAD") == head and git(top, "status", "--porcelain") == ""


def test_a_conflict_can_be_given_up_or_settled_and_does_not_come_back(ours, theirs):
    reword(theirs, "90 minutes", "an evening")
    committed(theirs)
    mine = (theirs / HW1).read_bytes()
    reword(ours, "90 minutes", "two hours")
    reword(ours, "A wine merchant", "A wine dealer")
    said = update(theirs, code=1)
    assert f"clash in:\n  {HW1}" in said and "Open With > Editor" in said
    assert "A merge is under way" in update(theirs, code=2)
    git(theirs, "merge", "--abort")
    assert (theirs / HW1).read_bytes() == mine
    update(theirs, code=1)
    git(theirs, "merge", "--abort")
    git(theirs, "merge", "-X", "ours", "holdout-updates")
    assert "an evening" in opening(theirs) and "dealer" in opening(theirs)
    assert "is up to date" in update(theirs)


def test_what_they_deleted_stays_deleted_and_a_renamed_notebook_is_corrected(ours, theirs):
    shutil.rmtree(theirs / "source/hw4")
    (theirs / HW1).rename(renamed := theirs / "source/hw1/week1.ipynb")
    committed(theirs)
    reword(ours, "90 minutes", "two hours")
    hw4 = ours / "source/hw4/hw4.ipynb"
    write(hw4, hw4.read_text().replace("Homework", "Exercise"))
    update(theirs)
    assert "two hours" in renamed.read_text() and not (theirs / "source/hw4").exists()


def test_nothing_uncommitted_is_put_at_risk(ours, theirs, tmp_path, monkeypatch):
    reword(ours, "90 minutes", "two hours")
    assert "git init && git add ." in update(theirs, code=2)
    committed(theirs)
    reword(theirs, "A wine", "A cheese")
    assert f"uncommitted changes to {HW1}" in update(theirs, code=2)
    write(theirs / ".gitignore", "new.csv\n")
    committed(theirs)
    mine, _ = write(theirs / "data/new.csv", "mine"), write(ours / "data/new.csv", "ours")
    assert "uncommitted changes to data/new.csv" in update(theirs, code=2)
    mine.unlink()
    git(theirs, "branch", "holdout-updates")
    assert "has commits of yours" in update(theirs, code=2)
    assert "not a course that `holdout init` made" in update(tmp_path, code=2)
    monkeypatch.setenv("PATH", "")
    assert "there is no git" in update(theirs, code=2)
    assert "90 minutes" in opening(theirs)


def test_our_new_assignment_is_not_mixed_into_theirs_of_the_same_name(ours, theirs):
    for root, path in [(theirs, "hw9.ipynb"), (ours, "hw9.ipynb"), (ours, "table.csv")]:
        write(root / "source/hw9" / path, f'{{"of": "{root.name}"}}')
    write(ours / "staff/hw9/rows.csv", "ours")
    committed(theirs)
    assert "Left out our hw9" in update(theirs)
    assert [path.read_text() for path in theirs.glob("*/hw9/*")] == ['{"of": "theirs"}']
