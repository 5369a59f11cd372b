"""The autograder's own scripts, run against Gradescope's documented folder layout.

One environment is built, from the zip alone, by the system's older Python.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import psutil
import pytest

from courses import ROOT, TestCourse, answer, graded, locked, write
from held_back import with_staff_file
from machines import MACHINES
from sample import CELLS, DOUBLE, RIGHT, SECRET_INPUT, SECRET_RESULT, stub

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

# Holdout does not depend on iniconfig, which comes with pytest.
MORE_CELLS = [
    locked("library", "import iniconfig"),
    graded("zero-test", "assert double(0) == 0, 'Hint: Twice nothing is nothing.'"),
]
BARE = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
BARE |= {"PATH": os.defpath, "VIRTUAL_ENV": ""}


class Container:
    def __init__(self, root, course):
        self.root, self.course = root, course
        self.python = root / "source/environment/bin/python"

    def upload(self, course):
        upload = self.root / "autograder.zip"
        self.told = course.holdout("gradescope", "ps1", "--output", upload).text
        with zipfile.ZipFile(upload) as archive:
            archive.extractall(self.root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        Path(shutil.copy(self.root / "source/run_autograder", self.root)).chmod(mode)

    def installed(self, name):
        (site,) = self.root.glob("source/environment/lib/python3.??/site-packages")
        return site / name

    def submit(self, files):
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
        for name, content in files.items():
            write(self.root / "submission" / name, content)
        return self

    def answer(self, double=DOUBLE):
        return self.submit({"renamed.ipynb": self.course.handout(RIGHT | {"double": double})})

    def run(self, prefix=(), watch=lambda processes: None):
        run = psutil.Popen([*prefix, self.root / "run_autograder"], cwd=self.root, env=BARE)
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                processes = [run, *run.children(recursive=True)]
                assert sum(process.memory_info().rss for process in processes) < 768 << 20
                watch(processes)
                run.wait(0.05)
        assert run.returncode == 0
        return json.loads((self.root / "results/results.json").read_text())


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    is_older = f"import sys; sys.exit(sys.version_info >= {sys.version_info[:2]})"
    subprocess.run(["python3", "-c", is_older], env=BARE, check=True)
    folder = tmp_path_factory.mktemp("course")
    course = TestCourse(folder, CELLS + MORE_CELLS, {"data.txt": "10"}).release()
    with tempfile.TemporaryDirectory() as root:  # other users cannot get into pytest's folders
        made = Container(Path(root), course)
        made.upload(course)
        lazily = {"UV_COMPILE_BYTECODE": "0"}  # few of the modules are ever imported here
        subprocess.run(["bash", f"{root}/source/setup.sh"], env=BARE | lazily, check=True)
        yield made


@contextlib.contextmanager
def changed(path, content=None):
    """With no content, the file is missing meanwhile."""
    kept = path.rename(f"{path}.kept")
    try:
        yield content and write(path, content)
    finally:
        kept.replace(path)


def entries(results, visibility):
    return {test["name"]: test for test in results["tests"] if test["visibility"] == visibility}


def seen_at_once(results):
    return results["output"], entries(results, "visible")


def statuses(results):
    return [test["status"] for test in entries(results, "visible").values()]


def why_not_graded(results):
    """What staff are told. Nothing has a score."""
    assert not [part for part in [results, *results["tests"]] if "score" in part]
    return entries(results, "hidden")["Not graded"]["output"]


def test_the_environment_has_our_versions_and_borrows_nothing(container):
    names = ["numpy", "xxhash", "iniconfig"]
    code = f"""
import importlib.metadata as m, json, sys
print(json.dumps([sys.version_info[:2], [*map(m.version, {names})], sys.path]))
"""
    told = subprocess.check_output([container.python, "-P", "-c", code], env=BARE)
    python, versions, paths = json.loads(told)
    assert tuple(python) == sys.version_info[:2] and versions == [*map(metadata.version, names)]
    assert all(Path(path).is_relative_to(container.root) for path in paths)
    assert not container.installed("pytest").exists()


def test_every_file_of_the_package_is_installed(container):
    def listed(folder):
        found = (path for path in folder.rglob("[!.]*") if path.is_file())
        return {path.relative_to(folder) for path in found if path.suffix != ".pyc"}

    assert listed(container.installed("holdout")) == listed(ROOT / "autograder/holdout")


def test_the_scores_are_the_local_ones_and_a_visible_failure_has_its_hint_at_once(container):
    double, course = "def double(x):\n    return 2 * x or 1\n1 / 0", container.course
    course.submit("ada", course.handout(RIGHT | {"double": double}))
    course.grade()
    found = container.answer(double).run()
    scores = {name: test["score"] for name, test in entries(found, "after_published").items()}
    assert scores | {"why": None} == course.scores()["ada"]
    assert found["score"] == 5 and "points to 6" in container.told
    output, visible = seen_at_once(found)
    assert {name: test["status"] for name, test in visible.items()} == {
        "double-test (visible part)": "passed",
        "zero-test (visible part)": "failed",
    }
    assert "Twice nothing is nothing." in visible["zero-test (visible part)"]["output"]
    assert not any(test.keys() & {"score", "max_score"} for test in visible.values())
    assert "1 of 2 visible tests pass" in output and "Graded renamed.ipynb" in output
    assert "double did not run to its end" in output and "ZeroDivisionError" in output


def test_nothing_seen_at_once_depends_on_a_hidden_test(container):
    tells_later = """
given = []
def double(x):
    given.append(x)
    assert x or max(given) == 1, given
    return 2 * x
"""
    crashes = "import os\ndef double(x):\n    return os._exit(1) if x > 1 else 2 * x"
    runs = [container.answer(double).run() for double in (DOUBLE, tells_later, crashes)]
    assert [found["score"] for found in runs] == [6, 5, 4]
    assert seen_at_once(runs[0]) == seen_at_once(runs[1]) == seen_at_once(runs[2])
    assert SECRET_INPUT not in str(runs) and SECRET_RESULT not in str(runs)


def run_another(container, course, answers):
    private = container.root / "source/private"
    with changed(private / "assignment.json"), changed(private / "plans.pickle"):
        container.upload(course.release())
        rehearsal = [container.python, "-m", "holdout.hosts.gradescope.passes", "rehearsal", "."]
        subprocess.run(rehearsal, cwd=container.root, env=BARE, check=True)
        return container.submit({"ps1.ipynb": course.handout(answers)}).run()


def test_staff_files_come_in_the_zip_and_are_not_shown(container, tmp_path):
    found = run_another(container, with_staff_file(tmp_path), RIGHT)
    assert found["score"] == 2 and "147828" not in json.dumps(found)
    assert "You got **2** of 2" in entries(found, "after_published")["held-back"]["output"]


def test_with_no_hidden_tests_the_scores_are_shown_at_once(container, tmp_path):
    course = TestCourse(tmp_path, [answer("double", stub(DOUBLE)), graded("one", "double(1);")])
    course.write_source([answer("more", stub(DOUBLE)), graded("two", "double(2);")], "extra")
    found = run_another(container, course, RIGHT)
    output, visible = seen_at_once(found)
    assert {name: test.get("score") for name, test in visible.items()} == {
        "ps1: one (visible part)": None,
        "extra: two": 0,
        "ps1: one": 1,
    }
    assert "extra.ipynb was not handed in" in output


@pytest.mark.parametrize(
    ("files", "reason"),
    [({"ps1.ipynb": "%PDF"}, "is a PDF"), ({".DS_Store": ""}, "not handed in"), ({}, "be read")],
    ids=["unreadable", "empty", "no folder"],
)
def test_work_that_cannot_be_graded_has_a_reason_and_no_score(container, files, reason):
    found = container.submit(files).run()
    assert reason in found["output"] and reason in why_not_graded(found)


def test_a_missing_plan_leaves_the_visible_results_and_no_score(container):
    with changed(container.root / "source/private/plans.pickle"):
        found = container.answer().run()
    assert "plans.pickle" in why_not_graded(found) and statuses(found) == ["passed"] * 2


@pytest.mark.parametrize(
    ("module", "reason"),
    [("xxhash/__init__.py", "ImportError"), ("holdout/__init__.py", "could not start")],
)
def test_a_failed_import_is_described_to_staff_alone(container, module, reason):
    with changed(container.installed(module), f"raise ImportError({SECRET_INPUT})"):
        found = container.answer().run()
    assert reason in why_not_graded(found) and "not a zero" in found["output"]
    assert SECRET_INPUT not in str(seen_at_once(found))


def test_the_grader_stops_in_time_to_say_so(container):
    with changed(container.root / "source/time-limit", "2"):
        found = container.answer("while True: pass").run()
    assert "took too long" in why_not_graded(found) and "took too long" in found["output"]


@pytest.mark.parametrize(
    ("victim", "reason"), [("passes", "too much memory"), ("supervisor", "stopped from outside")]
)
def test_being_killed_leaves_the_visible_results_and_no_score(container, victim, reason):
    def kill(processes):
        commands = {process: " ".join(process.cmdline()) for process in processes}
        if any("passes marked" in command for command in commands.values()):
            for process, command in commands.items():
                if f"gradescope.{victim}" in command or "passes marked" in command:
                    process.kill()

    found = container.answer().run(watch=kill)
    assert reason in why_not_graded(found) and statuses(found) == ["passed"] * 2


@pytest.mark.parametrize(
    ("machine", "has_network"), [("a container", False), ("a container with no seccomp", True)]
)
def test_without_landlock_the_private_files_are_out_of_reach(
    container, machine, has_network, tmp_path, monkeypatch, capfd
):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # the machine would pass it on
    prefix = MACHINES[machine].command(tmp_path, container.root)
    private = ["submission_metadata.json", "autograder.zip", "submission", "source/private"]
    within = ["results/results.json", "submission/renamed.ipynb", "source/private/assignment.json"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        container.answer(f"""
import os, socket
def works(action, *args):
    try:
        action(*args)
    except PermissionError:
        return False
    return True
def double(x):
    for name in {private + within}:
        for mode in (os.R_OK, os.W_OK):
            assert not os.access("{container.root}/" + name, mode), name
        assert not works(os.open, "{container.root}/" + name, os.O_RDONLY), name
    assert works(socket.create_connection, {server.getsockname()}) == {has_network}
    return 2 * x
""")
        write(container.root / "submission_metadata.json", {"previous_submissions": []})
        for name in private:  # an earlier run may have closed it
            (container.root / name).chmod(0o755)
        found = container.run(prefix)
    assert "file modes" in capfd.readouterr().out
    assert statuses(found) == ["passed"] * 2 and found["score"] == 6
    # A process that the student's code left behind would find them closed too.
    assert not any((container.root / name).stat().st_mode & 0o007 for name in [*private, "results"])
