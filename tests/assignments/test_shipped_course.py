"""The course that ships: its numbers, its handouts, its tests, and the demo from a wheel."""

import re
import subprocess
import sys
import sysconfig
import venv

import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from courses import ROOT, TestCourse, holdout, write
from holdout import files
from holdout.course.course import Course
from holdout.scaffold.made_up import hand_in
from repositories import committed

ASSIGNMENTS = ["hw1", "hw2", "hw3", "hw4", "hw5"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped")
    assert holdout("init", root).code == 0
    assert holdout("release", "--skip-checks", cwd=root).code == 0  # the demo's release has them
    return root


def test_the_wine_data():
    wine = pd.read_csv(ROOT / "data" / "bordeaux.csv", index_col="year")
    priced, features = wine.dropna(), ["win", "summer"]
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(5))
    misses = priced["price"] - model.fit(priced[features], priced["price"]).predict(
        priced[features]
    )
    assert (len(wine), len(priced)) == (37, 27)
    assert (misses**2).mean() == pytest.approx(207.2415, abs=5e-5)
    assert model.predict(wine.loc[[1986], features]) == pytest.approx([13.2])


def test_the_committed_handouts_are_fresh(root):
    def contents(folder):
        return {name: (folder / name).read_bytes() for name, _ in files.walk(folder)}

    assert contents(root / "assignments") == contents(ROOT / "assignments"), "run make assignments"


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_stock_nbgrader_gives_the_same_scores(root, name):
    course = TestCourse(root, assignment=name)
    hand_in(Course(root), name, 3)
    course.autograde()
    stock = course.scores()
    course.grade()
    assert course.scores() == stock
    assert len({str(scores) for scores in stock.values()}) > 1


def test_stock_nbgrader_fills_in_the_points_too(tmp_path):
    assert holdout("init", tmp_path).code == 0
    TestCourse(tmp_path).nbgrader("generate_assignment", "hw1", "--force")
    handout = "assignments/hw1/hw1.ipynb"
    assert (tmp_path / handout).read_bytes() == (ROOT / handout).read_bytes()


def test_stock_feedback_shows_no_hidden_test(root):
    course = TestCourse(root, assignment="hw1")
    (student,) = hand_in(Course(root), "hw1", 1)
    course.grade()
    course.nbgrader("generate_feedback", "hw1", "--force", "--student", student)
    assert not re.search("HIDDEN TESTS|MARK SCHEME", course.feedback(student))


def test_the_demo_from_a_wheel(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env" / "bin" / "python"
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "--python", python, "install", "--no-deps", wheel], check=True)
    (site,) = tmp_path.glob("env/lib/python*/site-packages")
    assert not list(site.rglob("*.ipynb"))
    write(site / "lent.pth", sysconfig.get_path("purelib"))
    (python.parent / "alembic").symlink_to(sysconfig.get_path("scripts") + "/alembic")
    command = [python.parent / "holdout", "demo", "class", "--students", "4"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.count("the solution passes and a blank earns nothing") == len(ASSIGNMENTS)
    assert "student's sandboxed process" not in printed
    assert "Feedback on hw1" in (tmp_path / printed.split()[-1]).read_text()

    course = TestCourse(tmp_path / "class", assignment="hw1")
    assert not re.search(r"(?m)^(submitted|auto|feedback|grade|\.holdout/)", committed(course.root))
    (course.root / ".holdout-base").unlink()  # so that the wheel's earlier bases are needed
    committed(course.root)
    for command in (["init", ".", "--update"], ["new", "fresh"]):
        subprocess.run([python.parent / "holdout", *command], cwd=course.root, check=True)
    solution = tmp_path / "env/share/holdout-course/source/hw1/hw1.ipynb"
    course.submit("curious", course.handout({"mse": f"print(open('{solution}').read())"}))
    subprocess.run([python.parent / "holdout", "grade", "hw1"], cwd=course.root, check=True)
    assert solution.exists() and "PermissionError" in course.feedback("curious")
