"""Slides from a lecturer's own notebooks."""

import base64

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from browser import chromium_page
from holdout.errors import HoldoutError
from holdout.slides.building import build


@pytest.fixture
def page():
    with chromium_page(offline=True) as page:
        yield page


def build_cells(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "my #1 talk.ipynb")
    return build(folder, folder / "out")


def test_a_lecturers_own_notebook_keeps_its_images_and_its_text_stays_text(page, tmp_path):
    Image.new("RGB", (40, 30), "teal").save(tmp_path / "my map.png")
    png = base64.b64encode((tmp_path / "my map.png").read_bytes()).decode()
    markdown = new_markdown_cell(
        "# A &lt;b&gt; & é\n\n$a < b$ <script>document.title = 'ran'</script>\n\n"
        "![pasted](attachment:a.png) ![beside](my%20map.png)",
        attachments={"a.png": {"image/png": png}},
    )
    outputs = [
        new_output("stream", text="<i>printed</i>"),
        new_output("display_data", {"image/png": png, "text/plain": "<Figure>"}),
    ]
    index, *_ = build_cells(
        tmp_path, markdown, new_code_cell("x", execution_count=1, outputs=outputs)
    )
    (tmp_path / "my map.png").unlink()

    page.goto(index.as_uri())
    page.get_by_role("link", name="Slides").click()
    page.wait_for_url("**/*.slides.html*")

    assert page.title() == "A <b> & é"
    assert page.locator("math").text_content() == "a<b"
    expect(page.locator("main").get_by_text("<i>printed</i>")).to_be_visible()
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 3


FAILED = new_output("error", ename="NameError", evalue="x", traceback=[])


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (new_code_cell("x"), "Run all cells"),
        (new_code_cell("x", execution_count=1, outputs=[FAILED]), "Run all cells"),
        (new_markdown_cell("![](gone.png)"), "gone.png is missing"),
        (new_markdown_cell(r"$\left( x$"), "cannot typeset"),
    ],
)
def test_a_cell_that_would_spoil_a_slide_is_named(tmp_path, cell, message):
    with pytest.raises(HoldoutError, match=f"talk.ipynb, cell 2: .*{message}"):
        build_cells(tmp_path, new_markdown_cell("# Talk"), cell)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe"])
def test_a_damaged_notebook_is_named(tmp_path, content):
    (tmp_path / "talk.ipynb").write_bytes(content)
    with pytest.raises(HoldoutError, match=r"talk\.ipynb is not a readable notebook"):
        build(tmp_path, tmp_path / "out")


def test_a_folder_without_lectures_is_refused(tmp_path):
    with pytest.raises(HoldoutError, match="no lecture notebooks"):
        build(tmp_path, tmp_path / "out")
