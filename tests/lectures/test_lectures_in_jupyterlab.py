"""The lectures as slides in a real JupyterLab, with jupyterlab-deck."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
import tomllib

import pytest
from lecture_notebooks import PATHS, ROOT, copy_course, each_lecture, printed, read, slide_type
from playwright.sync_api import expect

from browser import PROJECTOR, chromium_page

# Presses "forward" to the end, and measures each slide once all of it shows.
WALK = """async () => {
  const app = window.jupyterapp, notebook = app.shell.currentWidget.content;
  const settle = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const slides = new Map();
  notebook.node.querySelectorAll("details").forEach((fold) => (fold.open = true));
  for (let last = -1; last !== notebook.activeCellIndex; ) {
    last = notebook.activeCellIndex;
    const cells = [...notebook.node.querySelectorAll(".jp-deck-mod-onscreen")];
    if (cells.every((cell) => cell.matches(".jp-deck-mod-visible"))) {
      await settle();
      const boxes = cells.map((cell) => cell.getBoundingClientRect());
      const wide = cells.flatMap((cell) => [
        ...cell.querySelectorAll(".cm-scroller, .jp-OutputArea-output, .jp-MarkdownOutput"),
      ]);
      slides.set(cells[0], {
        title: cells[0].querySelector("h1, h2, h3").textContent,
        top: boxes[0].top,
        bottom: boxes.at(-1).bottom,
        too_wide: wide.some((part) => part.scrollWidth > part.clientWidth + 1),
        scrolls: notebook.outerNode.scrollHeight > notebook.outerNode.clientHeight + 1,
        font: parseFloat(getComputedStyle(cells[0].querySelector(".jp-MarkdownOutput")).fontSize),
      });
    }
    await app.commands.execute("deck:forward");
  }
  return [...slides.values()];
}"""


def install_settings(prefix):
    """Put JupyterLab's settings where the wheel would. Returns their folder."""
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    source = "autograder/jupyter/deck-keys.json"
    target = prefix / build["targets"]["wheel"]["shared-data"][source]
    target.parent.mkdir(parents=True)
    shutil.copy(ROOT / source, target)
    return prefix / "share/jupyter/lab/settings"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def lab(home):
    """A page showing JupyterLab, served from a copy of the course with settings of its own."""
    copy_course(home / "course")
    folders = ("CONFIG", "DATA", "RUNTIME")
    environment = os.environ | {f"JUPYTER_{name}_DIR": str(home / name) for name in folders}
    token = secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--IdentityProvider.token={token}", "--port=0", "--expose-app-in-browser"),
        f"--LabApp.app_settings_dir={install_settings(home)}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
    ]
    with chromium_page(viewport=PROJECTOR) as page, (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home / "course", env=environment, stderr=log)
        try:
            while not (started := list(home.glob("RUNTIME/jpserver-*-open.html"))):
                assert server.poll() is None, (home / "log").read_text()
                time.sleep(0.1)
            info = started[0].with_name(started[0].name.replace("-open.html", ".json"))
            page.set_default_timeout(120_000)
            page.goto(f"{json.loads(info.read_text())['url']}lab?token={token}")
            page.wait_for_selector(".jp-Launcher")
            page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
            yield page
        finally:
            server.terminate()
            server.wait()


def present(page, path, run=False):
    page.evaluate(
        """async ([path, run]) => {
          const app = window.jupyterapp;
          await app.commands.execute("deck:stop");
          for (const open of [...app.shell.widgets("main")]) if (open.context) open.dispose();
          const kernelPreference = { shouldStart: run, canStart: run };
          const panel = await app.commands.execute("docmanager:open", { path, kernelPreference });
          await panel.revealed;
          // At each step it would reset every editor's cursor, which is half the cost of a walk.
          panel.content._trimSelections = () => {};
          if (run) {
            await panel.sessionContext.ready;
            await app.commands.execute("notebook:run-all-cells");
          }
          panel.content.activeCellIndex = 0;
          await Promise.all(panel.content.widgets.map((cell) => cell.ready));
          await app.commands.execute("deck:start");
        }""",
        [f"lectures/{path.name}", run],
    )
    page.wait_for_selector(".jp-deck-mod-visible h1")


def assert_every_slide_fits(page, path):
    slides = page.evaluate(WALK)
    assert len(slides) == sum(slide_type(cell) == "slide" for cell in read(path).cells)
    assert [s for s in slides if s["top"] < 0 or s["bottom"] > 720 or s["too_wide"]] == []
    assert [slide["title"] for slide in slides if slide["scrolls"]] == []
    assert min(slide["font"] for slide in slides) >= 22


@each_lecture
def test_every_slide_fits_a_projector(lab, path):
    present(lab, path)
    assert_every_slide_fits(lab, path)


def active_cell(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")


def go_to(page, cell):
    page.evaluate("(i) => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", cell)


def cells_reached(page, keys):
    reached = []
    for key in keys:
        page.keyboard.press(key)
        page.evaluate("new Promise(requestAnimationFrame)")
        reached.append(active_cell(page))
    return reached


def steps(path):
    cells = enumerate(read(path).cells)
    return [index for index, cell in cells if slide_type(cell) in ("slide", "fragment")]


def test_each_key_takes_one_step_except_in_an_editor_or_outside_the_deck(lab):
    present(lab, PATHS[0])
    lab.click(".jp-deck-mod-visible h1")
    expected = steps(PATHS[0])[:5]
    assert cells_reached(lab, ["Space", "ArrowRight", "ArrowDown", "PageDown"]) == expected[1:]
    back = ["PageUp", "ArrowUp", "ArrowLeft", "Shift+Space"]
    assert cells_reached(lab, back) == expected[-2::-1]

    lab.click(".jp-Deck-Remote .jp-deck-mod-direction-forward")
    assert cells_reached(lab, ["PageDown"]) == [expected[2]]
    shown = " ".join(lab.locator(".jp-deck-mod-visible:visible").all_inner_texts())
    assert "ludicrous and absurd" in shown
    assert "Speaker notes" not in shown

    cell = next(i for i, c in enumerate(read(PATHS[0]).cells) if c.cell_type == "code")
    go_to(lab, cell)
    editor = lab.locator(".jp-mod-active .cm-content")
    editor.click()
    keys = ["PageDown", "Control+End", "ArrowLeft", "ArrowLeft", "ArrowRight", "Space"]
    assert cells_reached(lab, keys) == [cell] * len(keys)
    expect(editor).to_contain_text("wine.head(4 )")

    lab.evaluate("jupyterapp.commands.execute('deck:stop')")
    editor.press("Escape")
    assert cells_reached(lab, ["Space", "PageUp"]) == [cell, cell]
    assert cells_reached(lab, ["ArrowUp"] * 2) == [cell - 1, cell - 2]  # which is on no slide


def test_a_slider_outlives_a_reload_and_is_saved_at_its_start(lab, home):
    present(lab, PATHS[0], run=True)
    assert_every_slide_fits(lab, PATHS[0])
    cell = next(i for i, c in enumerate(read(PATHS[0]).cells) if c.source.startswith("@draw.live"))
    go_to(lab, cell)
    picture = lab.locator(".jp-deck-mod-visible img:visible")
    handle = lab.locator(".jp-deck-mod-visible .noUi-handle")

    def assert_mean_is(price):
        expect(lab.get_by_alt_text(f"mean price is {price}")).to_be_visible(timeout=60_000)
        assert picture.count() == 1

    assert_mean_is(13.2)
    handle.press("ArrowLeft")
    assert_mean_is(13.0)  # the four nearest vintages cost 11, 18, 12 and 11

    lab.evaluate("jupyterapp.commands.execute('docmanager:save')")
    saved = read(home / "course/lectures" / PATHS[0].name).cells[cell]
    assert printed(saved) == printed(read(PATHS[0]).cells[cell])

    lab.reload()
    lab.wait_for_selector(".jp-deck-mod-visible")
    go_to(lab, cell)
    handle.locator(".noUi-touch-area").hover()
    lab.mouse.down()
    lab.mouse.move(1000, 300)
    lab.mouse.up()
    assert_mean_is(28.8)  # of all 27
    assert cells_reached(lab, ["PageDown"]) == [next(i for i in steps(PATHS[0]) if i > cell)]
