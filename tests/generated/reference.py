"""Scoring a notebook in one process, by nbgrader's rules. It uses nothing of Holdout's.

This file also runs as a server, which imports the libraries once and forks for each notebook.
"""

import ast
import contextlib
import importlib
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import types
from pathlib import Path

_LIBRARIES = ("numpy.random", "numpy.testing", "pandas", "scipy.sparse", "unittest.mock")
_PATIENCE_SECONDS = 300


@contextlib.contextmanager
def one_process():
    """A function from a notebook's cells and files to each test's score and error."""
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # threads would not survive a fork
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as server:

        def run(cells, files, points):
            print(json.dumps([list(cells), files, points]), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        yield run


def _serve():
    for library in _LIBRARIES:
        importlib.import_module(library)
    for request in sys.stdin:
        with tempfile.TemporaryDirectory() as folder:
            if not (child := os.fork()):
                signal.alarm(_PATIENCE_SECONDS)
                print(json.dumps(_run_notebook(folder, *json.loads(request))), flush=True)
                os._exit(0)
            if os.waitpid(child, 0)[1]:
                sys.exit("A notebook crashed or hung in one process.")


def _run_notebook(folder, cells, files, points):
    os.chdir(folder)
    sys.path.insert(0, folder)
    for name, text in files.items():
        Path(name).write_text(text)
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    outcomes = {name: _run_cell(source, vars(main), points) for _, name, source in cells}
    return {name: outcomes[name] for role, name, _ in cells if role == "test"}


def _run_cell(source, namespace, points):
    stderr = io.StringIO()
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(stderr):
            tree = ast.parse(source)
            last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, "<cell>", "exec"), namespace)
            value = last and eval(compile(ast.Expression(last), "<cell>", "eval"), namespace)
    except BaseException as error:
        return 0.0, repr(error)[:200]
    if stderr.getvalue():
        return 0.0, f"stderr: {stderr.getvalue()[:200]}"
    try:
        return float(repr(value)), ""  # nbgrader reads partial credit from the printed value
    except ValueError:
        return points, ""


if __name__ == "__main__":
    _serve()
