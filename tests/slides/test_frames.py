"""Sliders that move without a kernel, in a lecture that its lecturer has edited."""

import re
import shutil
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from browser import PROJECTOR, chromium_page
from courses import ROOT
from holdout.errors import HoldoutError
from holdout.slides.building import build

FIRST = "01-prediction-error"
SUMS = """
@draw.live(a=range(1000), b=["<i>", "it's"])
def sums(a=7, b="it's"):
    print("twice", 2 * a)
    return b

print("afterwards")
"""


def saved(source, *printed):
    """A cell with sliders, as it was last run."""
    caption = {"text/plain": "Run this cell in JupyterLab to move a."}
    outputs = [new_output("display_data", caption)]
    outputs += [new_output("stream", text=text) for text in printed]
    return new_code_cell(source, execution_count=1, outputs=outputs)


def slide(title):
    return new_markdown_cell(f"## {title}", metadata={"slideshow": {"slide_type": "slide"}})


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Lecture 1 as far as its first slider, which has a new start and has not been run since."""
    root = tmp_path_factory.mktemp("edited")
    shutil.copytree(ROOT / "data", root / "data")
    shutil.copytree(ROOT / "lectures/draw", root / "lectures/draw")
    notebook = nbformat.read(ROOT / f"lectures/{FIRST}.ipynb", as_version=4)
    number, live = next((n, c) for n, c in enumerate(notebook.cells, 1) if "@draw.live" in c.source)
    del notebook.cells[number:]
    live.source = live.source.replace("range(1, 28)", "[4, 5, 27]").replace("k=5", "k=4")
    sums = saved(SUMS, "twice 14\n", '"it\'s"', "afterwards\n")
    notebook.cells += [slide("Sums"), sums, new_code_cell("never_run()", execution_count=1)]
    path = root / f"lectures/{FIRST}.ipynb"
    nbformat.write(notebook, path)
    before, reports = path.read_bytes(), []
    _, reading, slides = build(path.parent, root / "out", report=reports.append)
    assert path.read_bytes() == before
    return SimpleNamespace(
        reading=reading.as_uri(), slides=slides.as_uri(), reports=reports, number=number
    )


@pytest.fixture(scope="module")
def window():
    with chromium_page(viewport=PROJECTOR, offline=True) as page:
        yield page


@pytest.fixture
def page(window):
    window.goto("about:blank")
    return window


def assert_shows(page, k, mean):
    control = page.locator(".control").first
    expect(control.get_by_role("slider", name="k")).to_have_attribute("aria-valuetext", str(k))
    expect(control.get_by_role("img")).to_have_accessible_name(re.compile(f"price is {mean}"))


def test_an_edit_that_was_not_run_is_drawn_and_reported(page, edited):
    page.goto(edited.reading)
    assert_shows(page, 4, 13.0)
    (report,) = edited.reports
    assert f"{FIRST}.ipynb, cell {edited.number}: it now gives another result" in report
    assert "Run this cell" not in page.locator("main").inner_text()


def test_two_sliders_choose_what_is_printed_and_a_long_one_is_thinned(page, edited):
    page.goto(edited.reading)
    cell = page.locator(".cell", has_text="def sums")
    shown = cell.locator(".output:visible")
    expect(shown).to_have_text(["twice 14", '"it\'s"', "afterwards"])
    cell.get_by_role("slider", name="a").press("End")
    cell.get_by_role("slider", name="b").press("ArrowLeft")
    expect(shown).to_have_text(["twice 1998", "'<i>'", "afterwards"])
    expect(cell.locator("label")).to_have_text(["a 999", "b <i>"])
    assert 60 < cell.locator("[data-setting]").count() <= 120


def test_on_a_slide_the_arrows_move_a_slider_and_a_clicker_moves_on(page, edited):
    page.goto(edited.slides + "#/9/0/0")
    page.wait_for_selector(".reveal.ready")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert_shows(page, 5, 13.2)
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="Sums")).to_be_in_viewport()
    page.keyboard.press("PageUp")
    assert_shows(page, 5, 13.2)

    page.get_by_role("slider", name="k").click(position={"x": 5, "y": 10})
    assert_shows(page, 4, 13.0)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Sums")).to_be_in_viewport()


def test_a_slider_in_the_speaker_view_moves_the_projected_one(page, edited):
    page.goto(edited.slides + "#/9/0/0")
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Speaker view").click()
    preview = opened.value.frame_locator("#current-slide iframe")
    slider = preview.get_by_role("slider", name="k")
    page.get_by_role("slider", name="k").press("End")
    expect(slider).to_have_attribute("aria-valuetext", "27", timeout=60_000)
    slider.press("ArrowLeft")
    assert_shows(page, 5, 13.2)
    opened.value.close()


def test_a_frame_that_fails_is_named_with_its_cell(tmp_path):
    shutil.copytree(ROOT / "lectures/draw", tmp_path / "draw")
    cell = saved("import draw\n@draw.live(a=[2, 1, 0])\ndef share(a=1):\n    return 1 / a")
    nbformat.write(new_notebook(cells=[slide("Shares"), cell]), tmp_path / "talk.ipynb")
    message = r"talk.ipynb, cell 2: running it raised ZeroDivisionError at a = 0: .* --still"
    with pytest.raises(HoldoutError, match=message):
        build(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_frames_are_drawn_again_only_when_more_than_prose_has_changed(tmp_path):
    """This lecture's `draw` is too old to give frames, which is reported each time."""
    cell = saved("import draw\nprint(open('runs', 'a').write('x'))", "1\n")
    (tmp_path / "draw.py").write_text("")

    def runs_after_building(*cells):
        nbformat.write(new_notebook(cells=[*cells, cell]), tmp_path / "talk.ipynb")
        reports = []
        build(tmp_path, tmp_path / "out", report=reports.append)
        assert f"cell {len(cells) + 1}: draw/controls.py gave no frames" in reports[0]
        return len((tmp_path / "runs").read_text())

    assert runs_after_building() == 1
    assert runs_after_building(slide("New prose")) == 1
    cell.source += "\n# edited"
    assert runs_after_building() == 2
    (tmp_path / "draw.py").write_text("# edited")
    assert runs_after_building() == 3


def test_a_missing_kernel_is_named_and_still_pages_need_none(tmp_path):
    kernel = {"kernelspec": {"name": "elsewhere", "display_name": "Elsewhere"}}
    nbformat.write(new_notebook(cells=[saved("x")], metadata=kernel), tmp_path / "talk.ipynb")
    with pytest.raises(HoldoutError, match=r"talk.ipynb: its kernel did not start .*elsewhere"):
        build(tmp_path, tmp_path / "out")
    assert len(build(tmp_path, tmp_path / "out", still=True)) == 3
