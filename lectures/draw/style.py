"""One look for every figure: colours, axis labels, the canvas and the finished picture."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image


class Look(NamedTuple):
    """How a series is drawn. Marker and dashes repeat what the colour says, for any eyesight."""

    color: str
    marker: str = ""
    linestyle: str = "-"


TRAINING = Look("#0072B2", "o")
VALIDATION = Look("#E69F00", "D")
TEST = Look("#AA3377", "^")
MODEL = Look("#009E73", "s")
BIAS = Look("#5C3A1E", "v", "--")
INK = "#1A1A1A"
GREY = "#6E6E6E"
PALE = "#DDDDDD"
DASHES = ("-", "--", ":", "-.")

# A series takes the look of the first of these words that its name contains.
LOOKS = frozendict(
    {
        "training": TRAINING,
        "test": TEST,
        "variance": MODEL,
        "bias": BIAS,
        "noise": Look(GREY),
        "validation": VALIDATION,
        "fold": VALIDATION,
        "leave-one-out": VALIDATION,
        "prediction": MODEL,
    }
)

MSE = "MSE (index points²)"
SIMULATED_MSE = "MSE (units of y, squared)"
LABELS = frozendict(
    year="Vintage (year)",
    price="Price (index, 1961 = 100)",
    summer="Summer temperature (°C)",
    win="Winter rain (mm)",
    har="Harvest rain (mm)",
    age="Age (years)",
    k="← more flexible        k (neighbours averaged)        less flexible →",
    df="Flexibility (degrees of freedom)",
)

matplotlib.rcParams.update(
    {
        "font.size": 13,
        "axes.titlesize": 14,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "figure.titlesize": 14,
        "legend.columnspacing": 1.4,
        "legend.frameon": False,
        "lines.linewidth": 2.4,
    }
)

WIDTH_PIXELS = 900


@dataclass(frozen=True)
class Picture:
    """A finished figure with its description, shown when it is the last value of a cell."""

    png: bytes
    alt: str

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        data = base64.b64encode(self.png).decode()
        # JupyterLab drops the alt text of a bare PNG, and some viewers drop HTML: send both.
        image = (
            f'<img alt="{html.escape(self.alt)}" width="{WIDTH_PIXELS}" '
            f'src="data:image/png;base64,{data}">'
        )
        bundle = {"text/html": image, "image/png": data, "text/plain": self.alt}
        return bundle, {"image/png": {"alt": self.alt, "width": WIDTH_PIXELS}}


def look(name: str) -> Look:
    return next((found for word, found in LOOKS.items() if word in name.lower()), Look(GREY, "o"))


def label(name: object) -> str:
    return LABELS.get(str(name), str(name))


def number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 20 else f"{value:.2f}"


def canvas(count: int = 1, height: float = 3.6, **options: Any) -> tuple[Figure, list[Axes]]:
    """A row of `count` panels that leaves room on a slide for a heading and a little code."""
    figure = Figure(figsize=(10, height), dpi=125, layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False, **options)[0])


def dots(axes: Axes, x: Any, y: Any, style: Look, **options: Any) -> None:
    defaults: dict[str, Any] = {"s": 65, "edgecolors": "white", "linewidths": 0.6, "zorder": 3}
    axes.scatter(x, y, color=style.color, marker=style.marker, **(defaults | options))


def note(axes: Axes, text: str, x: float, y: float, up: float = 7, **options: Any) -> None:
    """Write `text` centred `up` points above a data point."""
    defaults: dict[str, Any] = {"ha": "center", "va": "bottom", "fontsize": 12, "zorder": 6}
    axes.annotate(text, (x, y), (0, up), textcoords="offset points", **(defaults | options))


def finish(figure: Figure, alt: str, legend_above: bool = False) -> Picture:
    """Add one legend for all panels, and render to a small PNG."""
    entries = {
        name: handle
        for axes in figure.axes
        for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries and legend_above:
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=len(entries))
    elif entries:
        figure.legend(entries.values(), entries, loc="outside right upper")
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="tiff", facecolor="white")
    image = Image.open(full).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    # Quantising tints the background, which would show as a grey box on a white slide.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or []])
    image.save(small, "png")
    return Picture(small.getvalue(), " ".join(alt.split()))
