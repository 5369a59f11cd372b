"""`holdout init`, in a folder that is already in use."""

from courses import holdout, write
from repositories import committed


def test_init_never_overwrites(tmp_path):
    mine = write(tmp_path / "source" / "hw1" / "hw1.ipynb", "mine")
    assert "Kept your source/hw1/hw1.ipynb" in holdout("init", tmp_path).text
    assert mine.read_text() == "mine"
    assert (tmp_path / "source" / "hw2" / "hw2.ipynb").exists()


def test_git_takes_the_course_and_nothing_of_the_students(tmp_path):
    assert holdout("init", tmp_path).code == 0
    course = committed(tmp_path)
    assert {"data/bordeaux.csv", "source/hw1/hw1.ipynb", ".holdout-base"} < {*course.split()}
    private = """submitted/ada/a.ipynb autograded/ada/a.ipynb feedback/ada/a.html grades/a.html
        gradebook.db gradebook.db-journal .holdout/hw1/a.json build/hw1.zip download.zip
        lateness.csv roster.tsv old.xls lateness.xlsx"""
    for name in private.split():
        write(tmp_path / name, "made up")
    assert committed(tmp_path) == course


def test_an_existing_gitignore_gains_what_it_lacks_and_keeps_its_exceptions(tmp_path):
    mine = b"notes/\r\n/submitted/\r\n!/wine.csv"
    path = write(tmp_path / ".gitignore", mine)
    write(tmp_path / "gradebook.db", "")
    committed(tmp_path)
    assert "git already tracks ignored files in gradebook.db" in holdout("init", tmp_path).text
    whole = path.read_bytes()
    assert whole.endswith(mine) and whole.count(b"/submitted/") == 1
    for name in ("wine.csv", "roster.csv", "notes/a.txt"):
        write(tmp_path / name, "")
    assert {"wine.csv", "roster.csv", "notes/a.txt"} & {*committed(tmp_path).split()} == {
        "wine.csv"
    }
    holdout("init", tmp_path)
    assert path.read_bytes() == whole
