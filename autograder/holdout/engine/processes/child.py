"""The life of one throwaway process: settle in, give up privileges, then run what is sent."""

import contextlib
import importlib
import os
import pickle
import random
import socket
import sys
import tempfile
from collections.abc import Callable
from typing import Any, Literal

from holdout.engine.boundary.checker_end import CheckerEnd
from holdout.engine.boundary.student_end import StudentEnd
from holdout.engine.channel import Channel
from holdout.engine.checker import Checker
from holdout.engine.shell import Shell
from holdout.engine.steps import Report, Step, Workplace

Job = Literal["student", "checker"]


def main(
    job: Job, connections: list[socket.socket], confine: Callable[[Workplace], None] | None = None
) -> None:
    """The first connection leads to the coordinator. A second joins student and checker."""
    coordinator, *partner = map(Channel, connections)
    workplace: Workplace = pickle.loads(coordinator.receive()[0])
    shell = Shell.shared()
    shell.move_into(workplace)
    _settle_in(workplace)
    # Different seeds, so that a rehearsal exposes a test that needs the two to draw alike.
    _seed(2 * workplace.seed + (job == "checker"))
    if confine:
        confine(workplace)
    coordinator.send(b"ready")
    with contextlib.suppress(EOFError):
        if job == "checker":
            _serve(coordinator, Checker(CheckerEnd(partner[0]), shell.outputs).run)
        elif partner:
            coordinator.close()
            StudentEnd(partner[0], shell).serve()
        else:
            _serve(coordinator, lambda step: shell.run(step.run))


def _serve(coordinator: Channel, run: Callable[[Step], Report]) -> None:
    pid = os.getpid()
    while True:
        report = run(pickle.loads(coordinator.receive()[0]))
        if os.getpid() != pid:
            os._exit(0)  # a cell forked; only the original may answer
        coordinator.send(report.to_json().encode())


def _settle_in(workplace: Workplace) -> None:
    os.chdir(workplace.work)
    sys.path.insert(0, str(workplace.work))
    sys.dont_write_bytecode = True
    tempfile.tempdir = str(workplace.temp)
    for variable in ("TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"):
        os.environ[variable] = str(workplace.temp)


def _seed(seed: int) -> None:
    """Fix every source of chance, so that the same work always gets the same score."""
    random.seed(seed)
    if "numpy" in sys.modules:
        numpy_random: Any = importlib.import_module("numpy.random")
        numpy_random.seed(seed)
        numpy_random.bit_generator.randbits = random.Random(seed).getrandbits
