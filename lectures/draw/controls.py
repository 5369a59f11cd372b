"""Sliders that redraw a picture."""

import inspect
import itertools
import math
import os
from collections.abc import Callable, Iterable

import ipywidgets
from IPython.display import clear_output, display

from .style import INK, Picture

# `holdout slides` finds sliders by their caption, runs the notebook with FRAMES set in the
# environment, and cuts the cell's outputs into frames at those of the type MARK.
CAPTION = "Run this cell in JupyterLab to move {}."
FRAMES = "LECTURE_FRAMES"
MARK = "application/vnd.lecture-frames+json"
MAX_FRAMES = 120

# The first rule hides the saved picture and its printed text once the widget has drawn its own.
# The others keep the focus off a dragged handle on a slide, where it would take a clicker's keys.
STYLE = """<style>
.jp-OutputArea-child:has(.live .jp-OutputArea-child) {
  & + div, & + :has([data-mime-type$="stdout"]) + div { display: none !important; }
}
.jp-Deck .live .noUi-handle:hover { visibility: hidden; }
.live .noUi-touch-area { visibility: visible; background: inherit; border-radius: inherit; }
</style>"""

type Draw = Callable[..., Picture]
type Options = dict[str, list[object]]


def live(**choices: Iterable[object]) -> Callable[[Draw], None]:
    """Show the decorated function's picture, with a slider for each argument named here.

    The function's defaults are where the sliders start. That picture is an ordinary output, which
    never changes, so a saved notebook agrees with its prose and shows where no kernel runs.
    """

    def show(picture: Draw) -> None:
        parameters = inspect.signature(picture).parameters
        options = {name: list(values) for name, values in choices.items()}
        start = {name: parameters[name].default for name in options}
        if FRAMES in os.environ:
            _show_frames(picture, options, start)
        else:
            _show_sliders(picture, options, start)
            display(picture())

    return show


def _show_sliders(picture: Draw, options: Options, start: dict[str, object]) -> None:
    sliders = {
        name: ipywidgets.SelectionSlider(
            options=values,
            value=start[name],
            description=name,
            continuous_update=False,
            layout={"width": "600px"},
            style={"description_width": "initial", "handle_color": INK},
        )
        for name, values in options.items()
    }
    # A reloaded page finds a widget again, but forgets which ordinary output it was to update.
    moved = ipywidgets.Output()

    def redraw(_: object) -> None:
        with moved:
            clear_output(wait=True)
            display(picture(**{name: slider.value for name, slider in sliders.items()}))

    for slider in sliders.values():
        slider.observe(redraw, "value")
    style = ipywidgets.HTML(STYLE, layout={"display": "none"})
    box = ipywidgets.VBox([style, ipywidgets.HBox(list(sliders.values())), moved])
    caption = CAPTION.format(" and ".join(sliders))
    display(box.add_class("live")._repr_mimebundle_() | {"text/plain": caption}, raw=True)


def _show_frames(picture: Draw, options: Options, start: dict[str, object]) -> None:
    """Show the picture at every setting of the sliders, beginning with where they start."""
    options = _thinned(options, start)
    labels = {name: [str(value) for value in values] for name, values in options.items()}
    first = tuple(values.index(start[name]) for name, values in options.items())
    settings = itertools.product(*(range(len(values)) for values in options.values()))
    display({MARK: {"sliders": list(labels.items())}}, raw=True)
    for setting in sorted(settings, key=lambda setting: setting != first):
        display({MARK: {"setting": setting}}, raw=True)
        chosen = zip(options, setting, strict=True)
        display(picture(**{name: options[name][place] for name, place in chosen}))
    display({MARK: {}}, raw=True)


def _thinned(options: Options, start: dict[str, object]) -> Options:
    """Halve the longest slider until a page can hold the frames. Its ends and its start stay."""
    options = dict(options)
    while math.prod(map(len, options.values())) > MAX_FRAMES:
        name, values = max(options.items(), key=lambda item: len(item[1]))
        kept = {*range(0, len(values), 2), len(values) - 1, values.index(start[name])}
        if len(kept) == len(values):
            break
        options[name] = [values[place] for place in sorted(kept)]
    return options
