"""What must hold of the source notebooks. `holdout audit` checks their verdicts."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("source/*/*.ipynb"))
each_assignment = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path):
    return nbformat.read(path, as_version=4).cells


def answer_cells(path, cell_type):
    return [
        cell
        for cell in cells(path)
        if cell.cell_type == cell_type and cell.metadata.nbgrader.solution
    ]


def known_answers(path, cell, suffix):
    name = cell.metadata.nbgrader.grade_id + suffix
    return (ROOT / "tests/answers" / path.stem / name).read_text(encoding="utf-8")


@each_assignment
def test_copies_match_their_master(path):
    data = ["data/bordeaux.csv"] * (path.stem != "hw5")
    for master in ["source/checks.py", *data]:
        assert path.with_name(Path(master).name).read_bytes() == (ROOT / master).read_bytes()


def test_the_drawer_and_the_training_table_share_out_the_mixtures():
    paths = "data/concrete.csv", "source/hw5/concrete-train.csv", "staff/hw5/held-back.csv"
    whole, train, drawer = ((ROOT / path).read_text().splitlines()[1:] for path in paths)
    assert sorted(train + drawer) == sorted(whole)
    given, held = ({row.partition(",")[0] for row in rows} for rows in (train, drawer))
    assert (len(given), len(held), given & held) == (285, 142, set())


def too_new_for_hosted_notebooks(*paths, rule="F821"):
    """Python's own `feature_version` lets `lazy import` through, so ruff is asked."""
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--quiet"]
    options = ["--target-version=py312", f"--select={rule}"]
    done = subprocess.run([*ruff, *options, *paths], capture_output=True, text=True)
    return done.stdout + done.stderr


@each_assignment
def test_what_students_run_suits_python_3_12(path):
    assert too_new_for_hosted_notebooks(path, path.with_name("checks.py")) == ""
    # A blank handout leaves names undefined, so only its syntax can be held to account.
    handout = ROOT / "assignments" / path.relative_to(ROOT / "source")
    assert too_new_for_hosted_notebooks(handout, handout.with_name("checks.py"), rule="E9") == ""


@pytest.mark.parametrize("source", ["lazy import os", "t''", "[*x for x in ()]", "frozendict()"])
def test_newer_python_in_a_cell_is_noticed(source, tmp_path):
    compile(source, "cell", "exec")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, tmp_path / "new.ipynb")
    assert "3.1" in too_new_for_hosted_notebooks(tmp_path / "new.ipynb")


@each_assignment
def test_each_function_has_five_right_and_eight_wrong_answers(path):
    functions = [cell for cell in answer_cells(path, "code") if cell.source.startswith("def ")]
    assert functions
    for cell in functions:
        answers = known_answers(path, cell, ".py")
        assert answers.count("# %% right:") >= 5
        assert answers.count("# %% wrong:") >= 8


@each_assignment
def test_each_written_question_has_a_mark_scheme_and_sample_answers(path):
    written = answer_cells(path, "markdown")
    assert len(written) in (2, 3)
    for cell in written:
        # With no solution region, nbgrader replaces the whole cell, mark scheme included.
        assert "BEGIN MARK SCHEME" in cell.source
        assert "BEGIN SOLUTION" not in cell.source
        assert "\n---\n" in known_answers(path, cell, ".md")


@each_assignment
def test_points_are_stated_only_in_the_metadata_and_the_rest_agrees(path):
    graded = [cell for cell in cells(path) if cell.metadata.nbgrader.grade]
    totals = {"code": 0, "markdown": 0}
    for cell in graded:
        totals[cell.cell_type] += cell.metadata.nbgrader.points
        if cell.cell_type == "markdown":
            lines = re.findall(r"^- (\d+) points?:", cell.source, flags=re.MULTILINE)
            assert sum(map(int, lines)) == cell.metadata.nbgrader.points
    assert not re.search(r"\(\d+ points?\)|Tests: \d", path.read_text(encoding="utf-8"))
    row = rf"\| {path.stem} \|.*\| {totals['code']} \| {totals['markdown']} \|"
    assert re.search(row, (ROOT / "docs/author.md").read_text(encoding="utf-8"))
    handout = cells(ROOT / "assignments" / path.relative_to(ROOT / "source"))
    headed = re.findall(r"\((\d+) points?\)", "".join(cell.source for cell in handout))
    assert sum(map(int, headed)) == sum(totals.values())


def test_known_answers_expect_sixty_different_mistakes():
    answers = "".join(p.read_text(encoding="utf-8") for p in ROOT.glob("tests/answers/*/*.py"))
    assert len(set(re.findall(r"^# mistake: (.+)$", answers, flags=re.MULTILINE))) >= 60


@each_assignment
def test_every_section_to_reread_is_a_lecture_heading(path):
    headings = {
        heading
        for lecture in ROOT.glob("lectures/*.ipynb")
        for cell in cells(lecture)
        for heading in re.findall(r"^## (\d\.\d) (.+)$", cell.source, flags=re.MULTILINE)
    }
    source = "".join(cell.source for cell in cells(path))
    cited = set(re.findall(r'"Lecture (\d\.\d), ([^"]+)"', source))
    assert cited
    assert cited <= headings


def test_the_first_assignment_reproduces_the_known_five_neighbour_figures():
    path = ROOT / "source/hw1/hw1.ipynb"
    code = [
        cell.source
        for cell in cells(path)
        if cell.cell_type == "code" and "illustration" not in cell.metadata.get("tags", [])
    ]
    script = "\n".join([*code, "print(f'{training_errors[2]:.4f} {forecast[7]:.1f}')"])
    printed = subprocess.check_output(
        [sys.executable, "-B"], input=script, cwd=path.parent, text=True
    )
    # The training MSE, and the price of 1986.
    assert printed.splitlines()[-1] == "207.2415 13.2"
