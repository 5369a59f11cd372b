"""A fresh interpreter that imports libraries once and forks a process for each run.

It never sees a test or a submission, so its children inherit none. A child that is given a
control socket of its own runs a notebook's opening, and then serves forks in the same way.
When the coordinator goes away, however it goes, every process is killed and its folder removed.
"""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import NoReturn

import psutil

from holdout.engine.processes.child import Child
from holdout.engine.processes.launcher import Job
from holdout.engine.processes.sandbox import Sandbox
from holdout.engine.processes.warm_up import WarmUp

MAX_REQUEST = 1 << 17


class Server:
    _sandbox: Sandbox

    def __init__(self) -> None:
        self._warm_up = WarmUp()
        self._opened: Child | None = None

    def serve(self, control: socket.socket) -> None:
        gc.disable()
        try:
            with contextlib.suppress(ConnectionError):
                self._answer(control)
        finally:
            _kill_descendants()

    def _answer(self, control: socket.socket) -> None:
        released: set[int] = set()
        while True:
            data, descriptors, _, _ = socket.recv_fds(control, MAX_REQUEST, 3)
            match json.loads(data or "null"):
                case ["load", modules]:
                    self._warm_up.load(modules)
                case ["confine", private, readable]:
                    self._sandbox = Sandbox(list(map(Path, private)), list(map(Path, readable)))
                case ["fork", job]:
                    gc.freeze()  # a child's collector would copy every page by visiting it
                    if not (pid := os.fork()):
                        control.close()
                        self._become_child(job, descriptors)
                    for descriptor in descriptors:
                        os.close(descriptor)
                    control.send(str(pid).encode())
                case ["release", pid]:
                    # Only now may the id be reused: the coordinator will not signal it again.
                    released = {p for p in {*released, pid} if not os.waitpid(p, os.WNOHANG)[0]}
                case _:
                    return

    def _become_child(self, job: Job, descriptors: list[int]) -> NoReturn:
        try:
            os.setsid()
            gc.enable()
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            match [socket.socket(fileno=descriptor) for descriptor in descriptors]:
                case [coordinator, partner, control]:
                    self._opened = Child(job)
                    self._opened.live([coordinator, partner], self._sandbox.enter_as_server)
                    self.serve(control)
                case connections:
                    (self._opened or Child(job)).live(connections, self._sandbox.enter)
        except Exception:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(0)


def _kill_descendants() -> None:
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(process.pid, signal.SIGKILL)
    psutil.wait_procs(descendants, timeout=1)


def main(control: int, folder: str) -> None:
    gc.disable()
    try:
        Server().serve(socket.socket(fileno=control))
    except Exception:
        traceback.print_exc()
    os.execvp("rm", ["rm", "-rf", folder])  # shutil.rmtree cannot follow very deep folders


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
