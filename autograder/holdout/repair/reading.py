"""From the bytes of a submitted file to its cells."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

lazy import nbformat  # slow to import, and only the oldest notebooks need it

from holdout.images import is_bitmap
from holdout.model import Cell, NotGradable, Status
from holdout.repair.due_line import without_due_line
from holdout.repair.inlined import text_length, with_addresses
from holdout.repair.setup_cell import without_setup
from holdout.text import valid_utf8

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 1000
MAX_SOURCE_CHARACTERS = 2_000_000


def read_notebook(data: bytes) -> dict[str, Any]:
    """The notebook as a dict in the current format, with each cell a dict."""
    if len(data) > MAX_NOTEBOOK_MB << 20:
        raise NotGradable(Status.TOO_LARGE, f"is larger than {MAX_NOTEBOOK_MB} MB")
    try:
        notebook = json.loads(data)
        if "worksheets" in notebook:
            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
        notebook["cells"] = [
            cell for cell in list.copy(notebook["cells"]) if isinstance(cell, dict)
        ]
    except RecursionError:
        raise NotGradable(Status.TOO_LARGE, "is nested too deeply to be a notebook") from None
    except Exception:  # nbformat raises all sorts on a damaged old notebook
        raise NotGradable(Status.UNREADABLE, _what_it_is(data)) from None
    return dict(notebook)


def read_cells(data: bytes) -> list[Cell]:
    """Each cell's `name` is the grade_id that it claims. Nothing else of nbgrader's is believed."""
    raw = read_notebook(data)["cells"]
    if len(raw) > MAX_CELLS:
        raise NotGradable(Status.TOO_LARGE, f"has more than {MAX_CELLS} cells")
    cells = [replace(to_cell(cell), ran_for_student=_ran_to_its_end(cell)) for cell in raw]
    cells = list(_as_released(cells))
    if sum(map(text_length, cells)) > MAX_SOURCE_CHARACTERS:
        raise NotGradable(Status.TOO_LARGE, f"has more than {MAX_SOURCE_CHARACTERS:,} characters")
    return cells


def to_cell(raw: dict[str, Any]) -> Cell:
    """Whatever is malformed in it counts as missing."""
    metadata = _mapping(raw.get("metadata"))
    tags = metadata.get("tags")
    tags = sorted({_text(tag) for tag in tags} - {""}) if isinstance(tags, list) else []
    return Cell(
        cell_type=raw["cell_type"] if raw.get("cell_type") in ("code", "raw") else "markdown",
        source=_text(raw.get("source")).replace("\r\n", "\n"),
        name=_text(_mapping(metadata.get("nbgrader")).get("grade_id")),
        id=_text(raw.get("id")),
        metadata={"tags": tags} if tags else {},
        attachments={
            _text(name): images
            for name, bundle in _mapping(raw.get("attachments")).items()
            if (images := _images(bundle))
        },
    )


def _as_released(cells: list[Cell]) -> Iterator[Cell]:
    """Without what a handout adds. The grader has the files, and newer ones."""
    for cell in cells:
        source = with_addresses(without_setup(without_due_line(cell.source)))
        if source == cell.source:
            yield cell
        elif source.strip():
            yield replace(cell, source=source)


def _ran_to_its_end(raw: dict[str, Any]) -> bool:
    outputs = raw.get("outputs")
    return (
        bool(raw.get("execution_count"))
        and isinstance(outputs, list)
        and all(_mapping(output).get("output_type") != "error" for output in outputs)
    )


def _images(bundle: Any) -> dict[str, str]:
    texts = {kind: _text(data) for kind, data in _mapping(bundle).items()}
    return {kind: data for kind, data in texts.items() if is_bitmap(kind, data)}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return valid_utf8("".join(line for line in lines if isinstance(line, str)))


def _what_it_is(data: bytes) -> str:
    """Words for a file that is no notebook, to follow its name."""
    start = data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start:
        return "is empty"
    if start.startswith(b"%pdf"):
        return "is a PDF, not a notebook"
    if start.startswith(b"<"):
        return "is a web page, not a notebook"
    return "is cut short or damaged" if start.startswith(b"{") else "is not a notebook"
