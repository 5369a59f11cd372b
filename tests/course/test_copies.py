"""A release refreshes an assignment's copies of shared files, and never loses an edit."""

import shutil

import pytest

from courses import TestCourse, answer, graded, holdout, write
from repositories import committed

CELLS = [answer("x", "x = 1"), graded("test", "import shared\nassert x == shared.x")]
MASTERS = 'c.Holdout.masters = ["source/shared.py", "data/*.csv"]'


@pytest.fixture
def sharing(tmp_path):
    write(tmp_path / "source/shared.py", "x = 1")
    write(tmp_path / "data/other.csv", "for a later assignment")
    return TestCourse(tmp_path, CELLS, {"shared.py": "x = 1"}, MASTERS).release()


def copies(course):
    return [(course.root / step / "ps1/shared.py").read_text() for step in ("source", "release")]


def test_an_old_copy_is_refreshed_only_by_a_release_that_passes(sharing):
    write(sharing.root / "source/shared.py", "x = 2")
    assert sharing.holdout("release").code == 1 and copies(sharing) == ["x = 1"] * 2
    write(sharing.root / "source/shared.py", "x = 1.0")
    assert "shared.py has changed since it was released" in sharing.holdout("handout", "ps1").text
    said = sharing.holdout("release").text
    assert "refreshed source/ps1/shared.py from source/shared.py" in said
    assert copies(sharing) == ["x = 1.0"] * 2 and not list(sharing.root.glob("*/ps1/other.csv"))


def test_an_edited_copy_is_kept_and_mentioned_each_time(sharing):
    write(sharing.root / "source/ps1/shared.py", "x = 1  # mine")
    for master in ("x = 1", "x = 1.0"):
        write(sharing.root / "source/shared.py", master)
        assert "kept source/ps1/shared.py" in sharing.holdout("release", "--skip-checks").text
        assert copies(sharing) == ["x = 1  # mine"] * 2


def test_with_no_record_only_git_can_show_that_a_copy_is_merely_old(sharing):
    committed(sharing.root)
    shutil.rmtree(sharing.root / ".holdout")
    (sharing.root / ".git").rename(sharing.root / "away")
    write(sharing.root / "source/shared.py", "x = 1.0")
    assert copies(sharing.release()) == ["x = 1"] * 2
    (sharing.root / "away").rename(sharing.root / ".git")
    assert copies(sharing.release()) == ["x = 1.0"] * 2


@pytest.mark.parametrize(
    ("masters", "said"),
    [([], "Released"), (["gone.py"], "gone.py, which is no file"), (["*/shared.py"], "two files")],
)
def test_other_settings_change_no_copy(sharing, masters, said):
    write(sharing.root / "nbgrader_config.py", f"c.Holdout.masters = {masters}")
    for folder in ("source", "data"):
        write(sharing.root / folder / "shared.py", "x = 1.0")
    assert said in sharing.holdout("release", "--skip-checks").text
    assert copies(sharing) == ["x = 1"] * 2


def test_a_course_from_init_needs_no_earlier_release(tmp_path):
    holdout("init", tmp_path)
    for master in (tmp_path / "source/checks.py", tmp_path / "data/bordeaux.csv"):
        write(master, master.read_text() + "\n")
    assert holdout("release", "hw2", "--skip-checks", cwd=tmp_path).text.count("refreshed") == 2
    assert (tmp_path / "assignments/hw2/bordeaux.csv").read_text().endswith("\n\n")
