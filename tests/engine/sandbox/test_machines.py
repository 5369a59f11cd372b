"""Each kind of machine gets the strongest confinement that holds there, or a refusal."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from courses import cell, write
from held_back import CURIOUS, with_staff_file
from holdout.engine.sandbox.kinds import Confinement
from machines import MACHINES
from sample import FULL, RIGHT, SECRET_INPUT, sample_course

CHOSEN = {
    **{f"Landlock {version}": Confinement.OLDER_LANDLOCK for version in range(1, 6)},
    "Landlock 6": Confinement.LANDLOCK,
    "RHEL 9.7": Confinement.OLDER_LANDLOCK,
    "WSL2": Confinement.LANDLOCK,
    "Landlock turned off": Confinement.OWN_ROOT,
    "a container with no seccomp": Confinement.USERS_ALONE,
}
TRIES = {
    "open('{secret}')": True,
    "open('{shared}', 'a')": True,
    "os.open('{shared}', os.O_TRUNC)": True,
    "os.kill(os.getppid(), 0)": True,
    "open('{shared}')": False,
    "open('a', 'w').close(), os.mkdir('b'), os.rename('a', 'b/a'), os.truncate('b/a', 9)": False,
    "import sqlite3, getpass; getpass.getuser(), open('/proc/self/environ')": False,
    "subprocess.run([sys.executable, '-c', 'import msgspec'], check=True)": False,
    "p = subprocess.Popen(['sleep', '99']); p.terminate(); assert p.wait(9) == -15": False,
    "import pathlib; pathlib.Path().owner(), pathlib.Path().group()": False,
    "socket.socket()": True,
}
ENGINE = """
import json, pathlib, sys
from holdout.engine.engine import Engine
from holdout.engine.sandbox.kinds import FOR_A_THROWAWAY_MACHINE
from holdout.engine.steps import CellRun, Step
from holdout.model import Assignment
private, shared = map(pathlib.Path, sys.argv[1:3])
with Engine() as engine:
    engine.confine([private], [shared], [], FOR_A_THROWAWAY_MACHINE)
    steps = [Step(CellRun("import os, socket, subprocess, sys; " + s)) for s in sys.argv[3:]]
    reports = engine.run(steps, Assignment("", ()), {}, with_checker=False).reports
    print(json.dumps([engine.confinement, [report.error for report in reports]]))
"""


@pytest.fixture
def folder():
    """Unlike pytest's own, one that any user can enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def on(machine, folder, course, *command):
    prefix = MACHINES[machine].command(folder / "python", course)
    command = [*prefix, f"HOME={course}", *map(str, command)]
    return subprocess.run(command, cwd=course, capture_output=True, text=True)


def holdout_on(machine, course, *args):
    return on(machine, course.root.parent, course.root, sys.executable, "-m", "holdout", *args)


@pytest.mark.parametrize("machine", CHOSEN)
def test_it_is_confined_and_can_still_work(machine, folder):
    secret, shared = write(folder / "course/secret", "x"), write(folder / "shared/table", "x")
    scratch = folder / "windows-drive"
    scratch.mkdir()
    tries = [source.format(secret=secret, shared=shared) for source in TRIES]
    command = f"TMPDIR={scratch}", sys.executable, "-c", ENGINE, secret.parent, shared, *tries
    done = on(machine, folder, secret.parent, *command)
    assert done.returncode == 0, done.stderr
    chosen, errors = json.loads(done.stdout)
    assert chosen == CHOSEN[machine]
    expected = TRIES | {"socket.socket()": CHOSEN[machine].uses_seccomp}
    assert dict(zip(TRIES, map(bool, errors), strict=True)) == expected, errors
    assert shared.read_text() == "x"


def test_in_a_container_no_hidden_input_is_carried_to_the_page(folder):
    """Grading makes the folder of marked notebooks late, in a course that cannot be closed."""
    course = sample_course(folder / "course", "c.Holdout.readable = ['shared']")
    write(course.root / "shared/table.csv", "x")
    note = f"/dev/shm/{folder.name}"
    keeps = f"def double(x):\n    if x > 1: print(x, file=open({note!r}, 'w'))\n    return 2 * x"
    marked = course.root / "autograded/s0/ps1/ps1.ipynb"
    for student in range(6):
        made = course.handout(RIGHT | {"double": keeps})
        made["cells"] += [cell(f"print(open({str(path)!r}).read())") for path in (note, marked)]
        course.submit(f"s{student}", made)
    for student in ("s0", "s5"):
        done = holdout_on("a container", course, "grade", "ps1", "--student", student)
        assert done.returncode == 0, done.stderr
        assert course.scores()[student] == FULL
        assert SECRET_INPUT not in course.feedback(student)
    assert "PermissionError" in course.feedback("s5")
    assert (
        f"ran with {Confinement.FILE_MODES}."
        in next(course.root.glob("grades/**/*.html")).read_text()
    )


@pytest.mark.parametrize("machine", ["this one", "a container"])
def test_a_linked_source_and_the_exchange_are_out_of_reach(machine, folder):
    exchange = folder / "share/exchange"
    config = f"c.Exchange.root = '{exchange}'\nc.Holdout.readable = ['{exchange.parent}']"
    course = sample_course(folder / "course", config)
    source = (course.root / "source/ps1").rename(folder / "linked")
    (course.root / "source/ps1").symlink_to(source)
    write(exchange / "inbound/ann/ps1.ipynb", "x").parent.parent.chmod(0o733)  # as nbgrader has it
    made = course.handout(RIGHT)
    made["cells"] += [cell(f"import os; os.listdir('{p}')") for p in (source, exchange / "inbound")]
    course.submit("ada", made)
    assert holdout_on(machine, course, "grade", "ps1").returncode == 0
    assert course.feedback("ada").count("PermissionError") == 2


@pytest.mark.parametrize("machine", ["Landlock 1", "Landlock turned off", "a container"])
def test_staff_files_are_for_tests_alone(machine, folder):
    course = with_staff_file(folder / "course").release()
    curious = CURIOUS.format(staff=str(course.root / "staff/ps1/pairs.csv"))
    for student, code in {"right": RIGHT["double"], "curious": curious}.items():
        course.submit(student, course.handout({"double": code}))
    holdout_on(machine, course, "grade", "ps1")
    assert [course.scores()[student]["held-back"] for student in ("right", "curious")] == [2, 0]


def test_shared_data_that_other_users_cannot_read_is_named(folder):
    course = sample_course(folder / "course", f"c.Holdout.readable = ['{folder}/data']")
    (folder / "data").mkdir(0o700)
    course.submit("ada", course.handout(RIGHT))
    assert f"cannot read {folder}/data" in holdout_on("a container", course, "grade", "ps1").stderr


@pytest.mark.parametrize("machine", ["a managed hub", "a container with no seccomp"])
def test_with_no_sandbox_only_students_code_is_refused(machine, folder):
    course = sample_course(folder / "course")
    path = write(course.root / "source/ps1/.mine.ipynb", course.handout(RIGHT))
    course.submit("ada", course.handout(RIGHT))
    risk, choices = holdout_on(machine, course, "grade", "ps1").stderr.splitlines()
    assert "Landlock is missing" in risk and "could read the solutions" in risk
    assert "--no-sandbox" in choices and "c.Holdout.sandbox = False" in choices
    assert course.scores() == {}
    assert "1 of 1 visible tests pass" in holdout_on(machine, course, "check", path).stdout


@pytest.mark.parametrize("machine", ["a managed hub", "macOS"])
def test_a_setting_waives_the_sandbox(machine, folder):
    course = sample_course(folder / "course", "c.Holdout.sandbox = False\nc.Execute.timeout = 1")
    knows = "import os\ndef double(x): return x * int(os.environ['TWO'])"
    for student, double in {
        "ada": knows,
        "bob": "def double(x): __import__('time').sleep(99)",
    }.items():
        course.submit(student, course.handout(RIGHT | {"double": double}))
    done = on(
        machine, folder, course.root, "TWO=2", sys.executable, "-m", "holdout", "grade", "ps1"
    )
    assert done.returncode == 0, done.stderr
    assert course.scores() == {"ada": FULL, "bob": FULL | {"double-test": 0}}
    assert "ran with no sandbox." in next(course.root.glob("grades/**/*.html")).read_text()
