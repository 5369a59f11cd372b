import shutil
import zipfile

import nbclient
import nbformat
import pytest

from courses import write
from downloads import unzipped, zipped

COPY = "def twice(number):\n\ttwice_as_much = number+number\n\treturn twice_as_much\n"


def test_a_student_can_unpack_it_and_work(course, tmp_path):
    assert course.holdout("handout", "ps1").code == 0
    path = course.root / "build/ps1.zip"
    contents = unzipped(path)
    names = ("README.txt", "data.csv", "environment.yml", "ps1.ipynb")
    assert sorted(contents) == [f"ps1/{name}" for name in names]
    terms, *steps = contents["ps1/README.txt"].splitlines()
    assert (terms, len(steps)) == (b"ps1 is worth 10 points.", 3)
    assert not any(b"1234567" in data or b"twice_as" in data for data in contents.values())
    zipfile.ZipFile(path).extractall(tmp_path / "home")
    notebook = nbformat.read(tmp_path / "home/ps1/ps1.ipynb", 4)
    notebook.cells[0].source = "def double(n): return 2 * n\nprint(open('data.csv').read())"
    nbclient.execute(notebook, cwd=tmp_path / "home/ps1")
    assert notebook.cells[0].outputs[0].text.split() == ["x", "1"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("helpers.py", COPY, "helpers.py holds the solution of double"),
        ("old.zip", zipped({"a.py": COPY}), "old.zip/a.py holds the solution of double"),
        ("tests.py", "## begin hidden test\n", 'still has the marker "## begin hidden test"'),
        ("Solutions.pdf", "%PDF", "is named like a solution"),
    ],
    ids=["copy", "zipped copy", "misspelt marker", "name"],
)
def test_a_leaking_file_is_refused(course, name, content, cause):
    write(course.root / "release/ps1" / name, content)
    outcome = course.holdout("handout", "ps1")
    assert (outcome.code, (course.root / "build").exists()) == (1, False)
    assert cause in outcome.text


def test_the_source_notebook_is_refused_and_so_is_an_old_release(course):
    write(course.root / "source/ps1/data.csv", "x\n2\n")
    assert "data.csv has changed since it was released" in course.holdout("handout", "ps1").text
    shutil.copy(course.root / "source/ps1/ps1.ipynb", course.root / "release/ps1/ps1.ipynb")
    assert "ps1.ipynb holds the hidden tests of large" in course.holdout("handout", "ps1").text


def test_a_false_alarm_can_be_allowed(course):
    write(course.root / "release/ps1/solutions.csv", "salt,grams\n")
    assert course.holdout("handout", "ps1", "--allow", "solutions.csv").code == 0
    assert "ps1/solutions.csv" in unzipped(course.root / "build/ps1.zip")
