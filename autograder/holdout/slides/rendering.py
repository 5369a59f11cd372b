"""A lecture's cells as HTML. Whatever would spoil a slide is an error, for the lecturer to mend."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from holdout.errors import HoldoutError
from holdout.model import Cell, Output
from holdout.pages import markup
from holdout.pages.cells import Attachments, BaseRenderer
from holdout.slides import frames
from holdout.slides.templating import render

_CLEANER = markup.cleaner(h2={"id"}, **{"*": {"class"}})


class Outline(markup.MarkdownRenderer):
    """Collects the headings as it renders, and refuses bad LaTeX."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.sections: dict[str, str] = {}

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        plain = Markup(text).striptags()
        if level == 1 and not self.title:
            self.title = plain
        if level == 2:
            attrs["id"] = re.sub(r"\W+", "-", plain.lower())
            self.sections[attrs["id"]] = plain
        return super().heading(text, level, **attrs)

    def bad_math(self, latex: str, error: Exception) -> str:
        raise HoldoutError(f"cannot typeset ${latex}$ ({type(error).__name__}).") from error


class LectureRenderer(BaseRenderer):
    """For one lecture. Images are looked for in its attachments and its folder."""

    prefers_html = True  # a figure's HTML has its width

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.outline = Outline()
        self._parse = self.outline.parser()

    def cell(self, cell: Any) -> Markup:
        """A Markdown or code cell, as nbformat reads it."""
        if cell.cell_type != "code":
            attachments = cell.get("attachments", {})
            return self.prose(Cell(cell.cell_type, cell.source, attachments=attachments))
        if cell.execution_count is None or any(out.output_type == "error" for out in cell.outputs):
            raise HoldoutError(
                "it has failed or not been run. Run all cells, and save the notebook."
            )
        page = Markup('<div class="code"><pre>%s</pre></div>\n') % markup.code(cell.source)
        return page + self._outputs(cell.outputs)

    def _outputs(self, outputs: list[Output]) -> Markup:
        return Markup().join(
            self._control(part)
            if isinstance(part, frames.Control)
            else Markup('<div class="output">%s</div>') % self.output(part)
            for part in frames.gathered(outputs)
        )

    def _control(self, control: frames.Control) -> Markup:
        shown = {setting: self._outputs(outputs) for setting, outputs in control.frames.items()}
        return Markup(render("control.html", control=control, frames=shown))

    def _markdown(self, source: str) -> Markup:
        return self._clean(str(self._parse(source)))

    def _clean(self, html: str) -> Markup:
        return Markup(_CLEANER.clean(html))

    def _image(self, address: str, attachments: Attachments) -> str:
        parts = urlsplit(address)
        name = unquote(parts.path)
        url: str | None = address
        if parts.scheme == "attachment":
            url = markup.picture_url(attachments.get(name, {}))
        elif not (parts.scheme or parts.netloc):
            path = self._folder / name
            url = markup.file_url(name, path.read_bytes()) if path.is_file() else None
        if url is None:
            raise HoldoutError(f"the image {name} is missing.")
        return url
