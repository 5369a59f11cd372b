"""Grading on a real Dask scheduler, with worker processes on loopback."""

import shutil
import subprocess
import time

import psutil
import pytest
from distributed import LocalCluster

from courses import TestCourse, cell, write
from held_back import with_staff_file
from sample import DOUBLE, FULL, RIGHT, sample_course


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster


def test_without_the_sandbox_code_reaches_what_its_worker_can(cluster, tmp_path):
    course = sample_course(tmp_path)
    reads = f"def double(x): return x * len(open({str(write(tmp_path / 'two', 'ab'))!r}).read())"
    course.submit("ada", course.handout(RIGHT | {"double": reads}))
    course.grade("--no-sandbox", "--scheduler", cluster.scheduler_address)
    assert course.scores() == {"ada": FULL}


def test_staff_files_travel_with_the_tests(cluster, tmp_path):
    course = with_staff_file(tmp_path).release()
    course.submit("ada", course.handout({"double": DOUBLE}))
    course.grade("--scheduler", cluster.scheduler_address)
    assert course.scores()["ada"]["held-back"] == 2 and "You got" in course.feedback("ada")


def test_the_same_scores_even_if_a_worker_is_killed(cluster, tmp_path):
    local = sample_course(tmp_path / "local")
    port = cluster.scheduler_address.rpartition(":")[2]
    call = f"import socket\nprint(socket.create_connection(('127.0.0.1', {port})), 'got' + ' in')"
    for n in range(16):
        made = local.handout(RIGHT | ({"double": "double = abs"} if n % 3 else {}))
        made["cells"] += [cell("import time; time.sleep(0.1)"), cell(call)]
        local.submit(f"s{n}", made)
    remote = TestCourse(shutil.copytree(local.root, tmp_path / "remote"))
    local.grade()
    grader = remote.start(
        "grade", "ps1", "--scheduler", cluster.scheduler_address, stdout=subprocess.PIPE
    )
    while not (remote.root / "feedback").exists():
        assert grader.poll() is None
        time.sleep(0.02)
    psutil.Process(cluster.workers[0].pid).kill()
    assert "16 of 16 submissions graded" in grader.communicate(timeout=120)[0]
    assert remote.marks() == local.marks()
    assert "PermissionError" in remote.feedback("s0") and "got in" not in remote.feedback("s0")
