"""Frames from the last build, so that mending a sentence does not mean drawing them all again."""

import contextlib
import hashlib
import json
from pathlib import Path
from typing import Any

import nbformat

type Drawn = list[list[Any]]
"""The new outputs of each cell that has sliders."""


class KeptFrames:
    """One lecture's. They hold while its code, its saved outputs and the modules beside it do."""

    def __init__(self, folder: Path, path: Path, cells: list[Any]) -> None:
        code = [(cell.source, cell.outputs) for cell in cells if cell.cell_type == "code"]
        self._file = folder / f"{path.stem}.json"
        digest = hashlib.sha256(json.dumps(code).encode())
        for module in sorted(path.parent.rglob("*.py")):
            digest.update(module.read_bytes())
        self._digest = digest.hexdigest()

    def read(self) -> Drawn | None:
        with contextlib.suppress(OSError, ValueError, KeyError):
            kept = json.loads(self._file.read_bytes())[self._digest]
            return list(nbformat.from_dict(kept))
        return None

    def write(self, drawn: Drawn) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text(json.dumps({self._digest: drawn}), encoding="utf-8")
