"""The lectures as HTML slides and reading pages."""

import pypdfium2
import pytest
from lecture_notebooks import LECTURES, PATHS, each_lecture, figures, read, slide_type
from playwright.sync_api import expect

from browser import PROJECTOR, chromium_page
from holdout.slides.building import build
from holdout.slides.frames import has_sliders

MEASURE = """() => Reveal.getSlides().map((section, index) => {
  Reveal.slide(index);
  const slide = section.firstElementChild;
  slide.querySelectorAll("details").forEach((fold) => (fold.open = true));
  const bottom = Math.max(...[...slide.children].map((c) => c.getBoundingClientRect().bottom));
  const wide = [slide, ...slide.querySelectorAll(".code")];
  return {
    title: slide.querySelector("h1, h2, h3").textContent,
    fits: 0 < bottom && bottom <= document.querySelector("nav").getBoundingClientRect().top
      && wide.every((part) => part.scrollWidth <= part.clientWidth),
  };
})"""
TOO_WIDE = """async () => {
  await new Promise(requestAnimationFrame);
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  return [...document.querySelectorAll("html, .cell, .code")]
    .filter((part) => part.scrollWidth > part.clientWidth)
    .map((part) => part.textContent.slice(0, 60));
}"""
ELSEWHERE = "link, [src]:not([src^='data:'])"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """With still pictures, since frames take a minute to draw. tests/slides has those."""
    output = tmp_path_factory.mktemp("site") / "lectures"
    assert sorted(build(LECTURES, output, still=True)) == sorted(output.iterdir())
    return output


@pytest.fixture(scope="module")
def window():
    with chromium_page(offline=True) as page:
        yield page


@pytest.fixture
def page(window):
    window.goto("about:blank")
    window.set_viewport_size(PROJECTOR)
    return window


def open_slides(page, site, path, place=""):
    page.goto((site / f"{path.stem}.slides.html").as_uri() + place)
    page.wait_for_selector(".reveal.ready", state="attached")


def count_slides(path):
    return sum(slide_type(cell) == "slide" for cell in read(path).cells)


@each_lecture
def test_every_slide_fits_with_its_answers_unfolded(page, site, path):
    open_slides(page, site, path)
    slides = page.evaluate(MEASURE)
    assert len(slides) == count_slides(path)
    assert page.locator(ELSEWHERE).count() == 0
    assert slides[-1]["title"] == "Summary"
    assert [slide["title"] for slide in slides if not slide["fits"]] == []


@each_lecture
def test_a_reading_page_is_complete_in_one_file_and_fits_a_phone(page, site, path):
    page.goto((site / f"{path.stem}.reading.html").as_uri())
    loaded = page.evaluate("[...document.images].map(i => i.alt && i.naturalWidth > 0)")
    assert loaded == [True] * len(figures(read(path)))
    assert page.locator(ELSEWHERE).count() == 0
    assert page.locator("math").first.bounding_box()["width"] > 0
    text = page.locator("main").text_content()
    assert "Sources." in text
    assert "Speaker notes" not in text
    assert "$" not in text
    assert "\\" not in "".join(page.locator("math").all_text_contents())
    for width in (390, 360):
        page.set_viewport_size({"width": width, "height": 740})
        assert page.evaluate(TOO_WIDE) == []


@each_lecture
def test_every_slider_is_found_by_its_caption(path):
    cells = read(path).cells
    assert list(map(has_sliders, cells)) == ["@draw.live(" in cell.source for cell in cells]


def test_reading_pages_lead_to_their_neighbours(page, site):
    pages = [f"{path.stem}.reading.html" for path in PATHS]
    for place, expected in [(0, [pages[1]]), (1, [pages[0], pages[2]]), (-1, [pages[-2]])]:
        page.goto((site / pages[place]).as_uri())
        links = page.locator("main .neighbours a").all()
        assert [link.get_attribute("href") for link in links] == expected


def test_a_tap_lays_a_figure_along_the_whole_of_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((site / f"{PATHS[0].stem}.reading.html").as_uri())
    figure = page.get_by_alt_text("mean price is 13.2")
    assert figure.bounding_box()["width"] == 360
    figure.click()
    assert figure.bounding_box()["height"] == 740
    page.get_by_role("button", name="Close").click()
    expect(page.locator("main").get_by_alt_text("mean price is 13.2")).to_be_in_viewport()


def test_the_index_leads_to_every_page(page, site):
    page.goto((site / "index.html").as_uri())
    linked = page.evaluate("[...document.links].map(link => link.href)")
    assert set(linked) == {path.as_uri() for path in site.glob("0*.html")}


def test_an_answer_waits_for_a_key_press(page, site):
    open_slides(page, site, PATHS[1], "#/2")
    answer = page.locator("main").get_by_text("k = 1: training MSE 0.0")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator("main").get_by_text("Would you buy wine")).to_be_visible()
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(answer).to_be_hidden()


def test_the_speaker_view_follows_a_reload_and_a_change_of_lecture(page, site):
    open_slides(page, site, PATHS[0])
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    notes = speaker.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Today's answer has a flaw", timeout=60_000)

    page.reload()
    page.wait_for_selector(".reveal.ready")
    page.keyboard.press("PageDown")
    expect(notes.get_by_text("Take two or three suggestions")).to_be_visible(timeout=60_000)
    expect(page.locator("main").get_by_text("Take two or three suggestions")).to_be_hidden()
    speaker.keyboard.press("PageDown")
    expect(page.locator("main").get_by_text("ludicrous and absurd")).to_be_visible(timeout=60_000)

    open_slides(page, site, PATHS[1])
    preview = speaker.frame_locator("#current-slide iframe")
    expect(preview.get_by_role("heading", name="Lecture 2")).to_be_visible(timeout=60_000)
    speaker.close()


def test_the_pdf_has_a_page_for_each_slide_with_answers_and_no_notes(page, site):
    page.add_init_script("print = () => { window.printed = true }")
    open_slides(page, site, PATHS[0], "?print-pdf")
    page.wait_for_function("window.printed")
    with pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True)) as document:
        sheets = [sheet.get_textpage().get_text_range() for sheet in document]
    text = " ".join(sheets)
    assert len(sheets) == count_slides(PATHS[0])
    assert "Every residual grows 10 times" in text
    assert "Take two or three suggestions" not in text


def test_the_slides_carry_the_licence_of_their_player(site):
    text = (site / f"{PATHS[0].stem}.slides.html").read_text(encoding="utf-8")
    assert "Hakim El Hattab" in text
    assert "Permission is hereby granted, free of charge" in text


def test_a_notebook_saved_on_windows_gives_the_same_slides(site, tmp_path):
    text = PATHS[-1].read_text(encoding="utf-8")
    (tmp_path / PATHS[-1].name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    *_, slides = build(tmp_path, tmp_path / "out", still=True)
    assert slides.read_bytes() == (site / slides.name).read_bytes()
