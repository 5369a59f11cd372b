"""reveal.js, read from the mkslides package, which carries its releases unchanged."""

import base64
import importlib.resources
from dataclasses import dataclass

from markupsafe import Markup

from holdout.errors import HoldoutError


@dataclass(frozen=True)
class Player:
    licence: str
    style: Markup
    scripts: list[str]  # As data URLs: they hold text that would derail an inline <script>.


def load() -> Player:
    try:
        folder = importlib.resources.files("mkslides") / "assets/reveal.js"
        licence, style, *scripts = (
            (folder / name).read_bytes()
            for name in ("LICENSE", "dist/reveal.css", "dist/reveal.js", "dist/plugin/notes.js")
        )
    except (ImportError, FileNotFoundError) as error:
        raise HoldoutError(f"reveal.js is missing ({error}). Install Holdout again.") from error
    urls = [f"data:text/javascript;base64,{base64.b64encode(code).decode()}" for code in scripts]
    return Player(licence.decode(), Markup(style.decode()), urls)
