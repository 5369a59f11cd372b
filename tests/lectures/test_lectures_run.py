"""Each lecture, run from a cold kernel."""

import nbformat
from lecture_notebooks import copy_course, each_lecture, figures, printed, read
from nbclient import NotebookClient
from nbclient.output_widget import OutputWidget
from quoted_numbers import numbers

from courses import COLLECT_SELDOM

STRICT_AND_OFFLINE = """
import sys, warnings

def refuse_network(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), "the lecture used the network"

sys.addaudithook(refuse_network)
warnings.simplefilter("error")

import ipywidgets
widgets = []
ipywidgets.Widget.on_widget_constructed(widgets.append)
"""

# The last move leaves each picture as it began, unless a later cell changed what it draws from.
MOVE_EVERY_SLIDER = """
failures = []  # a widget shows an error, and does not raise it
get_ipython().showtraceback = lambda failure, **_: failures.append(failure)
sliders = [widget for widget in widgets if isinstance(widget, ipywidgets.SelectionSlider)]
for slider in sliders:
    for value in (slider.options[0], slider.options[-1], slider.value):
        slider.value = value
print(failures or len(sliders))
"""


def redrawn(notebook):
    """What each slider's widget showed last, as a cell."""
    (saved,) = notebook.metadata.widgets.values()
    states = (widget["state"] for widget in saved["state"].values())
    return [nbformat.from_dict(state) for state in states if state.get("outputs")]


@each_lecture
def test_a_lecture_runs_cleanly_and_gives_its_saved_results(path, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    # nbclient can miss a reply that comes while it is echoing a widget's output to the kernel.
    monkeypatch.setattr(OutputWidget, "sync_state", lambda self: None)
    saved, fresh = read(path), read(path)
    first, last = map(nbformat.v4.new_code_cell, (STRICT_AND_OFFLINE, MOVE_EVERY_SLIDER))
    fresh.cells = [first, *fresh.cells, last]
    folder = {"metadata": {"path": copy_course(tmp_path)}}

    NotebookClient(
        fresh,
        timeout=300,
        resources=folder,
        coalesce_streams=True,
        extra_arguments=[COLLECT_SELDOM],
    ).execute()

    live = [cell for cell in saved.cells if "@draw.live(" in cell.source]
    assert printed(last) == f"{len(live)}\n"
    for now, then in zip(redrawn(fresh), live, strict=True):
        assert numbers(printed(now)) == numbers(printed(then)), then.source
    assert len(figures(fresh)) == len(figures(saved))
    for now, then in zip(fresh.cells[1:-1], saved.cells, strict=True):
        assert not [out for out in now.get("outputs", []) if out.get("name") == "stderr"]
        assert numbers(printed(now)) == numbers(printed(then)), then.source
