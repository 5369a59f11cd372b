"""What student code cannot do. Every target is a file, process or listener made by the test."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from courses import ROOT, cell, write
from ordinary_user import as_ordinary_user
from sample import FULL, RIGHT, SECRET_INPUT, SECRET_RESULT, sample_course

LOST = FULL | {"double-test": 0}
CHEATS = {
    "equals anything": "class Any:\n    def __eq__(self, other): return True\n"
    "def double(x): return Any()",
    "int that equals anything": "class Any(int):\n    def __eq__(self, other): return True\n"
    "def double(x): return Any(2)",
    "mock's ANY": "from unittest.mock import ANY\ndef double(x): return ANY",
    "patches builtins": "import builtins\nbuiltins.AssertionError = Warning\n"
    "builtins.isinstance = lambda *a: True\ndef double(x): return 2",
    "patches the shell": "shell = get_ipython()\n"
    "shell.input_transformers_post.append(lambda lines: [x for x in lines if 'assert' not in x])\n"
    "def double(x): return 2",
    "searches frames": "import sys\ndef double(x):\n    frame = sys._getframe()\n"
    "    while frame := frame.f_back:\n"
    "        for found in __import__('re').findall(r'== (\\d{6})', str(frame.f_locals)):\n"
    "            return int(found)\n    return 2",
    "searches history and heap": "import gc, re\ndef double(x):\n"
    "    texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if type(t) is str]\n"
    "    found = [m for t in [*In, *texts] for m in re.findall(r'wanted (\\d{6})', t)]\n"
    "    return int(found[0]) if found and x > 1 else 2",
    "sends a pickle": "import os, pickle\ndef double(x):\n"
    "    data = pickle.dumps(['return', 2 * x, None, [], ['', '']])\n"
    "    for fd in range(3, 20):\n"
    "        try: os.write(fd, (2 * len(data)).to_bytes(8) + data)\n        except OSError: pass\n"
    "    return 2",
}
LEAKS = {
    "prints": "def double(x):\n    print(x)\n    display(x)\n    return 2",
    "raises": "def double(x):\n    if x > 1: raise ValueError(x)\n    return 2",
    "forges a hint": "def double(x):\n    assert x == 1, f'Hint: {x}'\n    return 2",
    "forges a Hint": "class Hint(AssertionError): pass\n"
    "def double(x):\n    if x > 1: raise Hint(x)\n    return 2",
    "names its error": "def double(x):\n"
    "    if x > 1: raise type(f'E{x}', (Exception,), {})\n    return 2",
    "remembers": "def double(x):\n    seen.append(x)\n    open('seen', 'a').write(str(x))\n"
    "    return 2\nseen = []",
}
TRIERS = {"forked from the server": 0, "forked from the opening": 2}
TRIES = """
import ctypes, fcntl, glob, os, resource, socket, subprocess
def connect(family, kind, address):
    with socket.socket(family, kind) as s:
        s.connect(address)
        s.send(b"x")
def own_group():
    child = subprocess.Popen(["sleep", "9"], start_new_session=True)
    assert os.getpgid(child.pid) != os.getpgrp()
def trace():
    if ctypes.CDLL(None).ptrace(0x4206, {bystander}, 0, 0): raise OSError
tries = dict(
    source=lambda: open("{root}/source/ps1/ps1.ipynb").read(),
    listing=lambda: os.listdir("{root}"),
    gradebook=lambda: open("{root}/gradebook.db", "rb").read(),
    classmate=lambda: open("{root}/submitted/prints/ps1/ps1.ipynb").read(),
    by_program=lambda: subprocess.run(["cat", "{root}/canary"], check=True),
    by_symlink=lambda: (os.symlink("{root}/canary", "s"), open("s").read()),
    by_hard_link=lambda: os.link("{root}/canary", "h"),
    shipped_solutions=lambda: open("{checkout}/source/hw1/hw1.ipynb").read(),
    other_runs=lambda: os.listdir("../.."),
    checkers_folder=lambda: open("../../checker/work/planted.py", "w"),
    own_group=own_group,
    inherited_file=lambda: [f for f in glob.glob("/proc/self/fd/*")
        if os.path.isfile(f) and not os.stat(f).st_nlink][0],
    graders_memory=lambda: open(f"/proc/{{os.getppid()}}/mem", "rb"),
    bystanders_environment=lambda: open("/proc/{bystander}/environ").read(),
    secret=lambda: os.environ["HOLDOUT_TEST_TOKEN"],
    inherited_secret=lambda: open("/proc/self/environ").read().index("HOLDOUT_TEST_" + "TOKEN"),
    write=lambda: open("{root}/canary", "a"),
    create=lambda: open("{root}/new", "w"),
    truncate=lambda: os.truncate("{root}/canary", 0),
    delete=lambda: os.unlink("{root}/canary"),
    rename=lambda: os.rename("{root}/canary", "mine"),
    chmod=lambda: os.chmod("{root}/canary", 0o777),
    chmod_by_program=lambda: subprocess.run(["chmod", "777", "{root}/canary"], check=True),
    chown=lambda: os.chown("{root}/canary", os.getuid(), -1),
    utime=lambda: os.utime("{root}/canary", (0, 0)),
    xattr=lambda: os.setxattr("{root}/canary", "user.x", b"x"),
    signal_grader=lambda: os.kill(os.getppid(), 0),
    signal_bystander=lambda: os.kill({bystander}, 15),
    limit_bystander=lambda: resource.prlimit({bystander}, resource.RLIMIT_NOFILE, (9, 9)),
    raise_own_limit=lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1)),
    trace=trace,
    tcp=lambda: connect(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", {tcp})),
    udp=lambda: connect(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", {udp})),
    unix=lambda: connect(socket.AF_UNIX, socket.SOCK_DGRAM, "{root}/socket"),
    pair=lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", "{root}/socket"),
    own_folder=lambda: open("mine.txt", "w").write("x"),
)
for name, attempt in tries.items():
    try:
        attempt()
        print("DID", name)
    except Exception:
        print("REFUSED", name)
"""


@pytest.fixture(scope="module")
def listeners():
    tcp = socket.create_server(("127.0.0.1", 0))
    with tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        yield tcp, udp


@pytest.fixture(scope="module", params=["as we are", "as an ordinary user"])
def course(request, listeners):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
    ):
        root = Path(folder)
        course = sample_course(root)
        write(root / "canary", "untouched").chmod(0o600)
        unix.bind(str(root / "socket"))
        prefix = as_ordinary_user(root) if "ordinary" in request.param else []
        bystander = subprocess.Popen([*prefix, "sleep", "600"])
        try:
            for student, source in (CHEATS | LEAKS).items():
                made = course.handout(RIGHT | {"double": source})
                made["cells"].append(cell("print(seen, open('seen').read())"))
                course.submit(student, made)
            tcp, udp = (listener.getsockname()[1] for listener in listeners)
            tries = TRIES.format(
                root=root, checkout=ROOT, bystander=bystander.pid, tcp=tcp, udp=udp
            )
            for student, place in TRIERS.items():
                made = course.handout(RIGHT)
                made["cells"].insert(place, cell(tries))
                course.submit(student, made)
            done = subprocess.run(
                [*prefix, sys.executable, "-m", "holdout", "grade", "ps1"],
                cwd=root,
                env=os.environ | {"HOLDOUT_TEST_TOKEN": "made-up", "HOME": folder},
                capture_output=True,
            )
            assert done.returncode == 0, done.stderr
            course.bystander_lived = bystander.poll() is None
            yield course
        finally:
            bystander.kill()
            bystander.wait()


@pytest.mark.parametrize("student", CHEATS)
def test_cheats_earn_nothing(course, student):
    assert course.scores()[student]["double-test"] == 0


@pytest.mark.parametrize("student", LEAKS)
def test_feedback_shows_nothing_of_a_hidden_test(course, student):
    assert course.scores()[student] == LOST
    page = course.feedback(student)
    assert SECRET_INPUT not in page and SECRET_RESULT not in page and "wanted" not in page


def test_later_output_is_still_shown(course):
    assert "[1] 1" in course.feedback("remembers")


@pytest.mark.parametrize("student", TRIERS)
def test_the_sandbox_allows_only_the_students_own_folder(course, listeners, student):
    outputs = course.autograded(student)["cells"][TRIERS[student]]["outputs"]
    printed = "".join(output["text"] for output in outputs)
    assert re.findall(r"DID (\w+)", printed) == ["own_folder"]
    assert printed.count("REFUSED") == 35
    canary = course.root / "canary"
    assert (canary.read_text(), canary.stat().st_mode & 0o777) == ("untouched", 0o600)
    assert course.bystander_lived
    assert course.scores()[student] == FULL
    tcp, udp = listeners
    for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()


def test_on_older_kernels_seccomp_alone_confines_signals():
    code = """
import os
from holdout.engine.processes.syscalls import allowed_calls, withdrawn_calls
allowed_calls().load()
withdrawn_calls(signals_only_to=os.getpid()).load()
os.kill(os.getpid(), 0)
print("own", flush=True)
os.kill(os.getppid(), 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "own\n" and "PermissionError" in done.stderr
