"""What the committed notebooks say and show."""

import re

import nbformat
import pytest
from lecture_notebooks import (
    PATHS,
    ROOT,
    each_lecture,
    figures,
    printed,
    prose,
    read,
    sections,
    slide_type,
)
from quoted_numbers import numbers, unsupported

# Feedback sends students to these sections by number and name.
SECTIONS = {
    1: "The Bordeaux story | Training and test data | Nearest neighbours | Residuals"
    " | MSE, RMSE and MAE | Training error and a baseline",
    2: "A perfect score | Why 1-NN scores zero | When it does not | The error that we want"
    " | Training against test error",
    3: "Holding rows out | Validation error | Swapping roles | Random splits"
    " | The cost of training on half",
    4: "Folds | Cross-validation from scratch | Cross-validation in scikit-learn | Shuffling"
    " | Leave-one-out | Choosing K",
    5: "Simulating from a known truth | Flexibility | Training and test curves | Three truths"
    " | Cross-validation finds the U | Flexibility on the wine",
    6: "Many training sets | Variance | Squared bias | Adding up | The trade-off",
    7: "Tuning on shared folds | The winner's score is optimistic | Nested cross-validation"
    " | Leaks | Forward splits | The final model",
    8: "Paired differences | Rows that belong together | The bootstrap"
    " | The one-standard-error rule | What one number hides | An interval for one prediction",
}

KEY_FIGURES = {
    "1.3": "13.2",
    "1.5": "207.24 206.89 14.40 9.29 22 41",
    "2.1": "0.0",
    "2.3": "281.04",
    "3.3": "579.31 213.21 396.26",
    "4.2": "547.00 405.86 67.00 31.00 262.71 271.30",
    "4.3": "262.71 16.21 14.32 4.91 0.22",
    "4.4": "96",
    "4.5": "375.27 269.52",
    "7.6": "456 270 89 14 45",
    "8.1": "14 107 58 75",
    "8.2": "1030 427 4.9 6.7 10.2 8.6",
    "8.3": "6.12",
    "8.6": "10.8 93",
}

ASSIGNMENTS = {1: "hw1", 2: "hw1", 3: "hw2", 4: "hw2", 5: "hw3", 6: "hw3", 7: "hw4", 8: "hw5"}


def lecture_number(path):
    return int(path.name[:2])


def minutes(notebook):
    """Each section's length, from its speaker notes."""
    notes = (" ".join(cell.source for cell in cells) for cells in sections(notebook).values())
    return [int(re.search(r"\*\*(\d+) minutes", text)[1]) for text in notes]


def test_the_course_has_its_eight_lectures():
    assert [lecture_number(path) for path in PATHS] == list(SECTIONS)


@each_lecture
def test_sections_keep_their_numbers_and_names(path):
    number = lecture_number(path)
    names = SECTIONS[number].split(" | ")
    expected = [f"{number}.{place} {name}" for place, name in enumerate(names, 1)]
    assert list(sections(read(path))) == ["", *expected, "Summary"]


@pytest.mark.parametrize("section", KEY_FIGURES)
def test_key_figures_are_printed(section):
    found = sections(read(PATHS[int(section[0]) - 1]))
    (cells,) = (cells for heading, cells in found.items() if heading.startswith(section))
    shown = {float(number) for cell in cells for number in numbers(printed(cell))}
    assert {float(number) for number in KEY_FIGURES[section].split()} <= shown


@each_lecture
def test_numbers_in_the_prose_were_computed(path):
    assert unsupported(read(path), [read(other) for other in PATHS if other < path]) == []


@pytest.mark.parametrize(("right", "wrong"), [("14.40", "14.41"), ("41%", "43%"), ("13.2", "12.3")])
def test_a_misquoted_number_is_noticed(right, wrong):
    notebook = read(PATHS[0])
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace(right, wrong)
    assert {number for _, number in unsupported(notebook)} == {wrong.rstrip("%")}


@each_lecture
def test_each_lecture_has_the_parts_of_a_class(path):
    notebook = read(path)
    nbformat.validate(notebook)
    text = prose(notebook)
    assert "you will be able to" in notebook.cells[0].source
    assert text.count("> **Predict.**") >= 2
    assert text.count("**Quick question.**") == text.count("<summary>Answer</summary>") in (2, 3)
    assert f"`{ASSIGNMENTS[lecture_number(path)]}`" in sections(notebook)["Summary"][0].source
    assert "Dennis Sun" in text
    assert "An Introduction to Statistical Learning" in text
    assert any("@draw.live" in cell.source for cell in notebook.cells)


@each_lecture
def test_speaker_notes_and_the_guide_plan_the_same_50_minutes(path):
    planned = minutes(read(path))
    guide = (ROOT / "docs" / "lecturer.md").read_text(encoding="utf-8")
    assert sum(planned) == 50
    row = re.search(rf"^\|.*{path.name}.*?\|(.*)", guide, re.MULTILINE)[1]
    assert [int(entry) for entry in re.findall(r"\| (\d+) (?=\|)", f"|{row}")] == planned


def test_the_concrete_data_keep_their_notice():
    sources = read(PATHS[7]).cells[-1].source
    assert "copyright Prof. I-Cheng Yeh" in sources
    assert "Modeling of strength of high performance concrete" in sources


def test_there_are_many_figures_and_each_is_described():
    found = [figure for path in PATHS for figure in figures(read(path))]
    assert len(found) >= 35
    for figure in found:
        assert len(re.match('<img alt="(.*?)"', figure.data["text/html"])[1]) >= 40


@each_lecture
def test_saved_outputs_need_no_kernel(path):
    """Without a kernel, a saved slider shows as an error. drop_sliders.py removes them."""
    outputs = [out for cell in read(path).cells for out in cell.get("outputs", [])]
    assert not [kind for out in outputs for kind in out.get("data", {}) if "widget" in kind]


@each_lecture
def test_saved_outputs_name_no_folder_on_the_authors_machine(path):
    shown = " ".join(map(printed, read(path).cells))
    assert re.findall(r"(?<![\w.])(?:/[\w.-]+){2,}|\b[A-Z]:\\\S+", shown) == []


@each_lecture
def test_code_is_short_and_stands_alone(path):
    for cell in read(path).cells:
        assert slide_type(cell) in ("slide", "fragment", "skip", "notes")
        if cell.cell_type == "code":
            assert len([line for line in cell.source.splitlines() if line]) <= 12, cell.source
            assert "holdout" not in cell.source
