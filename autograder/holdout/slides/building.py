"""Turn lecture notebooks into slides and reading pages that need no network and no kernel.

Each page is one file, built from the outputs saved in the notebook and from its sliders' frames,
which are drawn anew. A cell's slide type decides where it goes: `skip` is for the reading page
only, and `notes` for the speaker only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup

from holdout.errors import HoldoutError
from holdout.slides import player
from holdout.slides.rendering import LectureRenderer
from holdout.slides.running import draw_frames
from holdout.slides.templating import render


@dataclass(frozen=True)
class Cell:
    """One cell of a lecture, rendered."""

    slide_type: str
    html: Markup


@dataclass(frozen=True)
class Lecture:
    name: str
    title: str
    sections: dict[str, str]  # Heading by anchor.
    cells: list[Cell]

    @property
    def slides(self) -> list[list[Cell]]:
        """The cells of each slide, with the speaker's notes among them."""
        slides: list[list[Cell]] = []
        for cell in self.cells:
            if cell.slide_type == "skip":
                continue
            if not slides or cell.slide_type in ("slide", "subslide"):
                slides.append([])
            slides[-1].append(cell)
        return slides


def build(
    lectures: Path, output: Path, still: bool = False, report: Callable[[str], object] = print
) -> list[Path]:
    """Write an index, and slides and a reading page for each notebook. Return the files written."""
    paths = [path for path in sorted(lectures.glob("*.ipynb")) if not path.name.startswith(".")]
    if not paths:
        raise HoldoutError(f"There are no lecture notebooks in {lectures}.")
    notebooks = {path: _read(path) for path in paths}
    # Whatever can be refused at once is refused before the wait for frames.
    course = [_rendered(*item) for item in notebooks.items()]
    reveal = player.load()
    if not still:
        draw_frames(notebooks, output / ".frames", report)
        course = [_rendered(*item) for item in notebooks.items()]
    pages = {"index.html": render("index.html", course=course)}
    for previous, lecture, following in zip(
        [None, *course[:-1]], course, [*course[1:], None], strict=True
    ):
        pages[f"{lecture.name}.reading.html"] = render(
            "reading.html", lecture=lecture, previous=previous, following=following
        )
        pages[f"{lecture.name}.slides.html"] = render("slides.html", lecture=lecture, reveal=reveal)
    output.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (output / name).write_text(text, encoding="utf-8")
    return [output / name for name in pages]


def _read(path: Path) -> Any:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise HoldoutError(f"{path} is not a readable notebook: {error}") from error


def _rendered(path: Path, notebook: Any) -> Lecture:
    renderer = LectureRenderer(path.parent)
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "raw" or not cell.source.strip():
            continue
        try:
            page = renderer.cell(cell)
        except HoldoutError as error:
            raise HoldoutError(f"{path}, cell {number}: {error}") from error
        cells.append(Cell(cell.metadata.get("slideshow", {}).get("slide_type", ""), page))
    return Lecture(path.stem, renderer.outline.title or path.stem, renderer.outline.sections, cells)
