"""What a lecture's `draw/controls.py` puts in a cell's outputs, and how to read it."""

from dataclasses import dataclass, field
from typing import Any

from holdout.model import Output

VARIABLE = "LECTURE_FRAMES"
"""With this in a kernel's environment, a slider shows every frame, each after a mark."""
_MARK = "application/vnd.lecture-frames+json"
_CAPTION = "Run this cell in JupyterLab to move "
type Setting = tuple[int, ...]


@dataclass
class Control:
    """Some sliders, and the outputs at each setting of them. The first is where they start."""

    sliders: dict[str, list[str]]  # Labels by name.
    frames: dict[Setting, list[Output]] = field(default_factory=dict)

    @property
    def start(self) -> Setting:
        return next(iter(self.frames))

    def describe(self, setting: Setting) -> str:
        places = zip(self.sliders.items(), setting, strict=True)
        return ", ".join(f"{name} = {labels[place]}" for (name, labels), place in places)


def has_sliders(cell: Any) -> bool:
    return any(map(_is_caption, cell.get("outputs", [])))


def gathered(outputs: list[Output]) -> list[Output | Control]:
    """A cell's outputs, with each run of frames made into a control."""
    parts: list[Any] = []
    current = parts
    for output in outputs:
        match output.get("data", {}).get(_MARK):
            case None:
                current.append(output)
            case {"sliders": sliders}:
                parts.append(Control(dict(sliders)))
            case {"setting": setting}:
                current = parts[-1].frames[tuple(setting)] = []
            case _:
                current = parts
    return parts


def opening_text(outputs: list[Output]) -> str:
    """What a cell prints, and what its pictures say, before any slider moves."""
    text = ""
    for part in gathered(outputs):
        if isinstance(part, Control):
            text += opening_text(part.frames[part.start])
        elif part.get("name") != "stderr" and not _is_caption(part):
            text += part.get("text") or _plain(part)
    return text


def _plain(output: Output) -> str:
    return str(output.get("data", {}).get("text/plain", ""))


def _is_caption(output: Output) -> bool:
    return _plain(output).startswith(_CAPTION)
