"""An assignment's worked solutions: one file that needs no network."""

from dataclasses import replace

from holdout.model import Files, RanCell, Role
from holdout.pages import markup, templating
from holdout.pages.cells import CellRenderer

GENERATOR = "holdout solutions"
"""In the page's head, so that a later one may replace it."""


def solutions_page(assignment: str, notebooks: dict[str, list[RanCell]], files: Files) -> str:
    renderer = CellRenderer(files)
    return templating.render(
        "solutions.html",
        title=assignment,
        generator=GENERATOR,
        notebooks=notebooks,
        # A student's answer shows its HTML comments. A model answer's may be meant for staff.
        prose=lambda cell: renderer.prose(replace(cell, role=Role.LOCKED)),
        output=renderer.output,
        code_style=markup.CODE_STYLE,
    )
