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
from typing import Any

from holdout.engine.boundary.checker_end import CheckerEnd
from holdout.engine.boundary.student_end import StudentEnd
from holdout.engine.channel import Channel
from holdout.engine.checker import Checker
from holdout.engine.processes.launcher import Job
from holdout.engine.shell import Shell
from holdout.engine.steps import Report, Step, Workplace

Confine = Callable[[Workplace], None]


class Child:
    """Once `live` has returned, each fork of the process can call it to carry on from there."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._checker: Checker | None = None
        self._chance: Any = None

    def live(self, connections: list[socket.socket], confine: Confine | None = None) -> None:
        """The first connection leads to the coordinator. A second joins student and checker."""
        coordinator = Channel(connections[0])
        partner = [Channel(end, is_busy=True) for end in connections[1:]]
        workplace: Workplace = pickle.loads(coordinator.receive()[0])
        shell = Shell.shared()
        shell.move_into(workplace)
        os.chdir(workplace.work)
        if self._chance:
            random.setstate(self._chance)  # Python reseeds it at every fork
        else:
            _settle_in(workplace)
            # Different seeds, so that a rehearsal exposes a test that needs the two to draw alike.
            _seed(2 * workplace.seed + (self._job == "checker"))
        if confine:
            confine(workplace)
        if self._job == "checker":
            self._checker = self._checker or Checker(CheckerEnd(partner[0]), shell.outputs)
            self._checker.student.connection = partner[0]
        coordinator.send(b"ready")
        with contextlib.suppress(EOFError):
            if self._checker:
                _serve(coordinator, self._checker.run)
            elif partner:
                coordinator.close()
                StudentEnd(partner[0], shell).serve()
            else:
                _serve(coordinator, lambda step: shell.run(step.run))
        self._chance = random.getstate()
        for channel in (coordinator, *partner):
            channel.close()


def _serve(coordinator: Channel, run: Callable[[Step], Report]) -> None:
    pid = os.getpid()
    while True:
        report = run(pickle.loads(coordinator.receive()[0]))
        if os.getpid() != pid:
            os._exit(0)  # a cell forked; only the original may answer
        coordinator.send(report.to_json().encode())


def _settle_in(workplace: Workplace) -> None:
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
