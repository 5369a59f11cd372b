"""Points and the due date are stated once, and the handout shows both."""

import json
from datetime import datetime

import nbformat
import pytest

from courses import TestCourse, answer, cell, graded, locked, notebook, write, written
from downloads import unzipped

RIGHT = {"x": "x = 1", "why": "Because."}


def cells(points):
    return [
        cell("# Part 1 ({{@points x-*, why}})", "markdown"),
        locked("about", "Set x ({{@points x-*}}). In Jinja, write {{points}}.", "markdown"),
        answer("x", "x = 1"),
        graded("x-small", "# {{@points}}\nassert x == 1", points=points),
        graded("x-large", "# {{ @points }}\nassert x < 9", points=1),
        written("why"),
    ]


def set_due(course, due):
    config = f'c.Lateness.timezone = "Europe/Paris"\nc.Lateness.due = {{"ps1": "{due}"}}'
    write(course.root / "nbgrader_config.py", config)


def handed_out(course, *options):
    outcome = course.holdout("handout", "ps1", *options)
    assert outcome.code == 0, outcome.text
    if options:
        return json.loads((course.root / "build/ps1.ipynb").read_text())
    return json.loads(unzipped(course.root / "build/ps1.zip")["ps1/ps1.ipynb"])


def test_prose_follows_the_points_and_an_older_handout_is_not_blamed(tmp_path):
    course = TestCourse(tmp_path, cells(2)).release()
    course.submit("ada", first := course.handout(RIGHT))
    texts = [each["source"].splitlines()[0] for each in first["cells"]]
    assert texts[:2] == ["# Part 1 (5 points)", "Set x (3 points). In Jinja, write {{points}}."]
    assert texts[3:5] == ["# 2 points", "# 1 point"]
    course.write_source(cells(0.5))
    assert course.release().handout()["cells"][0]["source"] == "# Part 1 (3.5 points)"
    course.submit("bo", notebook(first["cells"][1:]))
    course.grade()
    assert course.record("ada").notes == ()
    assert "Set x (1.5 points)" in course.feedback("ada")
    assert "Part 1 (3.5 points)" in course.feedback("bo")


def test_a_header_can_give_the_notebooks_total(tmp_path):
    write(tmp_path / "header.ipynb", notebook([cell("{{@points *}}", "markdown") | {"id": "top"}]))
    course = TestCourse(tmp_path, cells(2), config='c.IncludeHeaderFooter.header = "header.ipynb"')
    assert course.release().handout()["cells"][0]["source"] == "5 points"


@pytest.mark.parametrize("text", ["{{@points}}", "{{@points why, wy}}"])
def test_a_placeholder_that_names_no_points_is_refused(tmp_path, text):
    course = TestCourse(tmp_path, [locked("about", text, "markdown"), written("why")])
    outcome = course.holdout("release", "--skip-checks")
    assert outcome.code == 2 and not (tmp_path / "release").exists()
    assert f"{text} in cell about of ps1.ipynb must name cells that have points" in outcome.text


@pytest.mark.parametrize(
    ("prices", "is_stale"),
    [((1, 1), True), ((4,), True), ((1, 2), False), ((3, 1), False), ((-1,), False)],
)
def test_release_mentions_a_mark_scheme_that_does_not_add_up(tmp_path, prices, is_stale):
    lines = "".join(f"- {price} points: says thing {n}.\n" for n, price in enumerate(prices))
    why = written("why", 3) | {"source": f"So.\nBEGIN MARK SCHEME\n{lines}END MARK SCHEME"}
    said = TestCourse(tmp_path, [why]).holdout("release", "--skip-checks").text
    assert ("mark scheme" in said) == is_stale
    assert (
        not is_stale
        or f"3 points, but the lines of its mark scheme add up to {sum(prices)}" in said
    )


def test_a_new_due_date_disturbs_nobodys_work(tmp_path):
    course = TestCourse(tmp_path, cells(2), {"data.csv": "x\n"})
    set_due(course, "2027-01-15 23:59")
    course.release()
    for student, options in {"ada": (), "bo": ("--colab",), "cy": ()}.items():
        made = handed_out(course, *options)
        nbformat.validate(made)
        (line,) = made["cells"][len(options)]["source"]
        assert line.startswith("**Due Friday 15 January 2027, 23:59 CET** · 5 points in all")
        made["cells"][-4]["source"], made["cells"][-1]["source"] = RIGHT.values()
        if student == "cy":
            made["cells"][0]["source"] = f"{line}\n\nI worked with Bo."
        course.submit(student, made)
    readme = unzipped(course.root / "build/ps1.zip")["ps1/README.txt"].decode()
    assert readme.startswith("ps1 is worth 5 points, and is due on Friday 15 January 2027, 23:59")
    course.grade()
    course.mark("ada", "why", 2)
    graded_at = {p: p.stat().st_mtime_ns for p in tmp_path.rglob("results.json")}

    set_due(course, "2027-07-01 09:00")
    assert "Thursday 1 July 2027, 09:00 CEST" in str(handed_out(course.release()))
    assert course.exported()["ada"] == "5"
    course.grade()
    assert len(graded_at) == 3 and graded_at == {p: p.stat().st_mtime_ns for p in graded_at}
    for student in ("ada", "bo", "cy"):
        assert course.record(student).notes == () and "January" not in course.feedback(student)
    assert "I worked with Bo." in course.feedback("cy")


def test_the_gradebooks_date_serves_and_an_instructors_readme_is_kept(tmp_path):
    course = TestCourse(tmp_path, cells(2), {"README.txt": "Mine."}).release()
    assert handed_out(course)["cells"][0]["source"] == ["# Part 1 (5 points)"]
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime(2027, 1, 15, 12))
    assert "15 January 2027, 12:00 UTC" in str(handed_out(course)["cells"][0])
    contents = unzipped(course.root / "build/ps1.zip")
    assert contents["ps1/README.txt"] == b"Mine." and b"12:00 UTC" in contents["ps1/ABOUT.txt"]


def test_an_earlier_handouts_points_are_never_taken_for_an_answer(tmp_path):
    def cells(points):
        heading = locked("about", "## Explain why ({{@points why}})", "markdown")
        return [cell("# All: {{@points why}}", "markdown"), heading, written("why", points)]

    course = TestCourse(tmp_path, cells(2)).release()
    course.submit("blank", course.handout())
    course.write_source(cells(4))
    course.release().grade()
    assert course.exported() == {"blank": "0"} and "2 points" not in course.feedback("blank")
