"""Run lectures in kernels, to draw the frames of their sliders."""

import copy
import os
import subprocess
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import NoSuchKernel
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from holdout.errors import HoldoutError
from holdout.slides import frames
from holdout.slides.kept_frames import KeptFrames

_CELL_SECONDS = 600
_WAY_ROUND = "With --still, the pages are built without running anything."
# The lectures run side by side, so threads within one would only compete.
_ENVIRONMENT = {frames.VARIABLE: "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def draw_frames(notebooks: Mapping[Path, Any], keep: Path, report: Callable[[str], object]) -> None:
    """Replace the outputs of each cell that has sliders. The notebooks' files are not changed."""
    stop = threading.Event()
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        try:
            runs = [pool.submit(_draw, *lecture, keep, stop) for lecture in notebooks.items()]
            for run in as_completed(runs):
                for doubt in run.result():
                    report(doubt)
        finally:
            stop.set()  # after a failure or Ctrl+C, each run ends with the cell that it is in


def _draw(path: Path, notebook: Any, keep: Path, stop: threading.Event) -> list[str]:
    """Returns what the lecturer should know."""
    live = {n: cell for n, cell in enumerate(notebook.cells, 1) if frames.has_sliders(cell)}
    if not live or stop.is_set():
        return []
    cells = notebook.cells[: max(live)]
    kept = KeptFrames(keep, path, cells)
    if (drawn := kept.read()) is None:
        fresh = copy.deepcopy(notebook)
        del fresh.cells[len(cells) :]
        _run(path, fresh, stop)
        drawn = [fresh.cells[number - 1].outputs for number in live]
        kept.write(drawn)
    doubts = []
    for (number, cell), outputs in zip(live.items(), drawn, strict=True):
        if doubt := _doubt(cell.outputs, outputs):
            doubts.append(f"{path}, cell {number}: {doubt}")
        cell.outputs = outputs
    return doubts


def _run(path: Path, notebook: Any, stop: threading.Event) -> None:
    client = NotebookClient(notebook, timeout=_CELL_SECONDS, shutdown_kernel="immediate")
    environment = os.environ | _ENVIRONMENT
    try:
        with client.setup_kernel(cwd=path.parent, env=environment, stderr=subprocess.DEVNULL):
            for index in range(len(notebook.cells)):
                if stop.is_set():
                    raise CancelledError
                _run_cell(client, path, index)
    except (NoSuchKernel, RuntimeError) as error:
        raise HoldoutError(f"{path}: its kernel did not start ({error}). {_WAY_ROUND}") from error


def _run_cell(client: NotebookClient, path: Path, index: int) -> None:
    cell = client.nb.cells[index]
    try:
        client.execute_cell(cell, index)
    except CellExecutionError as error:
        what = f"running it raised {error.ename}{_last_setting(cell)}: {error.evalue}"
    except CellTimeoutError:
        what = f"it was still running after {_CELL_SECONDS} seconds{_last_setting(cell)}"
    except DeadKernelError:
        what = f"it killed the kernel{_last_setting(cell)}"
    else:
        return
    raise HoldoutError(f"{path}, cell {index + 1}: {what.rstrip('.')}. {_WAY_ROUND}")


def _last_setting(cell: Any) -> str:
    """Where the sliders were, if the cell stopped in the middle of their frames."""
    match frames.gathered(cell.outputs):
        case [*_, frames.Control() as control] if control.frames:
            return f" at {control.describe([*control.frames][-1])}"
    return ""


def _doubt(saved: list[Any], fresh: list[Any]) -> str | None:
    if frames.opening_text(saved) != frames.opening_text(fresh):
        return (
            "it now gives another result than the saved one, so its slider may disagree with the "
            "cells around it. Seed whatever is random, run all cells, and save."
        )
    if not any(isinstance(part, frames.Control) for part in frames.gathered(fresh)):
        return "draw/controls.py gave no frames for its slider. Run: holdout init . --update"
    return None
