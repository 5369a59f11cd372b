"""The command line, as its user meets it."""

import os
import re
import subprocess
import sys
import tomllib
from subprocess import PIPE

import pytest

from courses import ROOT, Outcome, TestCourse, answer, cell, graded, holdout, write
from sample import RIGHT, sample_course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return sample_course(tmp_path_factory.mktemp("commands"))


def test_help_imports_nothing_heavy():
    code = "import sys, holdout.cli; print(*{'nbgrader', 'IPython', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
    assert "Exit codes" in holdout("grade", "--help").text


def test_help_lists_each_command_once_under_its_reader():
    sections = re.findall(r"^for (\w+):\n((?:  .*\n)+)", holdout("--help").text, re.MULTILINE)
    listed = {reader: re.findall(r"^  (\w+)", text, re.MULTILINE) for reader, text in sections}
    assert [*listed] == ["students", "lecturers", "instructors", "authors"]
    assert listed["students"] == ["check"] and "audit" in listed["authors"]
    assert {"collect", "grade", "mark", "export"} < {*listed["instructors"]}
    accepted = re.findall(r"\w+", holdout("?").text.partition("choose from")[2].partition(")")[0])
    assert [name for names in listed.values() for name in names] == accepted
    assert holdout("grade", "--help").text.startswith("usage: holdout grade [-h]")


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert holdout("--version") == Outcome(0, f"holdout {version}\n")


@pytest.mark.parametrize(
    "args", [["grade", "ps1"], ["release"], ["audit"], ["demo", "new"]], ids=lambda args: args[0]
)
def test_the_engine_starts_before_nbgrader_is_imported(tmp_path, args):
    code = """
import sys
from holdout.cli import main

def stop_at_the_first_process(event, _):
    if event == "subprocess.Popen":
        sys.exit(f"Imported: {sorted({'nbgrader', 'sqlalchemy', 'distributed'} & {*sys.modules})}")

sys.addaudithook(stop_at_the_first_process)
main()
"""
    command = [sys.executable, "-c", code, *args]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, stderr=PIPE, text=True)
    assert done.stderr == "Imported: []\n"


def test_a_cluster_without_dask_says_what_to_install(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in course.grade("--scheduler", "unused", code=2)


def test_the_engine_never_imports_nbgrader():
    code = "import sys, holdout.grade.job; print('nbgrader' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["grade"], "required: ASSIGNMENT"),
        (["grade", "ps9"], "no assignment ps9. Choose from ps1"),
        (["grade", "ps1", "--student", "nobody"], "no submission in submitted/nobody/ps1"),
        (["grade", "ps1", "-j", "0"], "above zero"),
        (["check", "absent.ipynb"], "no file absent.ipynb"),
        (["check", "nbgrader_config.py"], "is not a notebook"),
        (["demo", "."], "Name a new folder"),
        (["init", "gradebook.db"], "is a file"),
    ],
)
def test_errors_are_one_line(course, args, words):
    outcome = course.holdout(*args)
    assert outcome.code == 2
    assert words in outcome.text and outcome.text.count("\n") == 1


def test_errors_in_the_course_itself(tmp_path):
    assert "holdout init DIR" in holdout("release", cwd=tmp_path).text
    course = TestCourse(tmp_path, [answer("x", "### BEGIN SOLUTION\nx = 1")])
    course.submit("ada", "{}")
    assert "Run `holdout release ps1` first" in course.grade(code=2)
    assert "no end solution statement" in course.holdout("release").text
    write(tmp_path / "nbgrader_config.py", "c.Execute.timeout = (")
    assert "nbgrader_config.py has an error" in course.grade(code=2)


def test_output_that_nobody_reads_loses_no_work(tmp_path):
    course = TestCourse(tmp_path, [answer("x", "x = 1"), graded("x-test", "assert x == 1")])
    course.release().submit("ada", course.handout({"x": "x = 1"}))
    command = [sys.executable, "-E", "-m", "holdout", "grade", "ps1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=PIPE, stderr=PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 2)
    assert course.scores() == {"ada": {"x-test": 1}}
    assert list(tmp_path.rglob("*report*"))


def test_check_and_grade_tell_cells_what_nbgrader_would(tmp_path):
    asks = "import os\nmode = os.getenv('NBGRADER_EXECUTION'), os.getenv('NBGRADER_VALIDATING')"
    checking, grading = (f"assert mode == {m}" for m in [("validate", "1"), ("autograde", None)])
    cells = [answer("mode", asks), graded("checking", checking), graded("grading", grading)]
    course = TestCourse(tmp_path, cells).release()
    course.submit("ada", made := course.handout({"mode": asks}))
    told = holdout("check", write(tmp_path / "mine" / "ps1.ipynb", made)).text
    assert "pass  checking" in told and "FAIL  grading" in told
    course.grade()
    assert course.scores() == {"ada": {"checking": 0, "grading": 1}}


def test_check_needs_no_course(course, tmp_path):
    write(tmp_path / "data.txt", "10")
    right = holdout("check", write(tmp_path / "mine.ipynb", course.handout(RIGHT)))
    assert right.code == 0 and "1 of 1 visible tests pass" in right.text
    made = course.handout({"double": "def double(x): return x"})
    made["cells"].append(cell("1 / 0"))
    wrong = holdout("check", write(tmp_path / "mine.ipynb", made))
    assert wrong.code == 1 and "FAIL  double-test" in wrong.text
    assert "assert double(1) == 2" in wrong.text and "ZeroDivisionError" in wrong.text
