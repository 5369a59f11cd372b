"""`holdout solutions` shows the answers, and nothing that is for staff."""

import base64
import html
import re
import subprocess

import pytest

from courses import TestCourse, answer, cell, graded, locked, write, written

SOLUTION = """
def double(number):
    ### BEGIN SOLUTION
    twice_as_much = number + number
    return twice_as_much
    ### END SOLUTION
"""
HIDDEN = "print('told', double(1234567))\nassert double(1234567) == 2469134"
SCHEME = """=== BEGIN MARK SCHEME ===
- 2 points: mentions the zebra crossing
{}
=== END MARK SCHEME ==="""


def prose(name, text, **more):
    return cell(text, "markdown", name, solution=True, grade=True, points=2) | more


def picture(words):
    return base64.b64encode(words.encode()).decode()


def page_of(course):
    outcome = course.holdout("solutions", "ps1")
    assert outcome.code == 0, outcome.text
    page = (course.root / "build/solutions/ps1.html").read_text()
    return page, html.unescape(re.sub("<[^>]*>", "", page.partition("<body>")[2])), outcome.text


def test_the_page_has_the_solutions_and_their_outputs_and_no_secret(tmp_path):
    stored = [{"output_type": "stream", "name": "stdout", "text": "stored long ago"}]
    inner = """
calls = []  ### BEGIN SOLUTION
### BEGIN HIDDEN TESTS
### BEGIN MARK SCHEME
# a giraffe earns nothing
### END MARK SCHEME
print('an okapi')
### END HIDDEN TESTS
print('twice 21 is', double(21))
### END SOLUTION
"""
    pictures = {name: {"image/png": picture(f"{name} picture")} for name in ("model", "staff")}
    model = "Since *two* make a pair. <!-- a quagga --> ![](attachment:model)\n"
    cells = [
        cell("## Doubling ({{@points test}})", "markdown"),
        answer("double", SOLUTION) | {"outputs": stored},
        graded("test", "assert double(2) == 4", HIDDEN),
        answer("inner", inner),
        locked("draw", "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
        locked("save", "_ = open('left.txt', 'w').write('left for the next')"),
        prose("why", model + SCHEME.format("![](attachment:staff)"), attachments=pictures),
        cell("Be tidy.\n" + SCHEME.format("![](key.png)"), "markdown", "tidy", task=True, points=2),
    ]
    course = TestCourse(tmp_path, cells, {"key.png": "key picture"})
    course.write_source([answer("next", "print(open('left.txt').read().upper())")], "ps2")
    page, text, said = page_of(course)
    assert "    twice_as_much = number + number\n    return" in text and "calls = []\n" in text
    for shown in ("Doubling (1 point)", "twice 21 is 42", "Since two", "Be tidy", "LEFT FOR THE"):
        assert shown in text
    assert picture("model picture") in page and page.count('src="data:image/png') == 2
    assert not re.search("1234567|2469134|told|zebra|giraffe|okapi|quagga|stored|BEGIN|END", text)
    assert picture("staff picture") not in page and picture("key picture") not in page
    assert "errors" not in said and "Post it once" in said
    assert not (tmp_path / "release").exists() and not (tmp_path / "gradebook.db").exists()


def test_a_courses_own_delimiters_and_removed_cells(tmp_path):
    config = """
c.ClearSolutions.begin_solution_delimeter = "<<answer"
c.ClearSolutions.end_solution_delimeter = "answer>>"
c.ClearMarkScheme.begin_mark_scheme_delimeter = "STAFF ONLY"
c.ClearMarkScheme.end_mark_scheme_delimeter = "END STAFF ONLY"
c.GenerateAssignment.preprocessors.append("nbconvert.preprocessors.RegexRemovePreprocessor")
c.RegexRemovePreprocessor.patterns = ["Note to self"]
c.RegexRemovePreprocessor.enabled = True
"""
    text = "Why?\n<<answer\nBecause.\nSTAFF ONLY\na giraffe\nEND STAFF ONLY\n{}\nanswer>>"
    cells = [prose("why", text.format(SCHEME)), cell("Note to self: an okapi", "markdown")]
    _, text, _ = page_of(TestCourse(tmp_path, cells, config=config))
    assert text.split("Model answer")[1].split() == ["Why?", "Because."]


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        (f"def double(n): return 2 * n\n{HIDDEN}", 1, "holds the hidden tests of test"),
        ("# BEGIN MARKING SCHEME\n# be kind", 1, 'the marker "# BEGIN MARKING SCHEME"'),
        ("x = 1\n# BEGIN HIDDEN TESTS\nassert x", 2, "double begins its hidden tests without"),
        ("# be kind\n# END MARK SCHEME", 2, "double ends its mark scheme without"),
    ],
    ids=["pasted test", "misspelt marker", "no end", "no beginning"],
)
def test_a_secret_that_cannot_be_cut_stops_the_page(tmp_path, source, code, cause):
    course = TestCourse(tmp_path, [answer("double", source), graded("test", hidden=HIDDEN)])
    outcome = course.holdout("solutions", "ps1")
    assert outcome.code == code and cause in outcome.text
    assert not list(tmp_path.rglob("*.html"))


def test_a_hidden_test_may_repeat_the_solution_and_errors_are_told(tmp_path):
    line = "total = sum(number * number for number in range(1000) if number % 7 == 3)"
    cells = [answer("total", line), graded("test", hidden=f"t = total\n{line}\nassert t == total")]
    _, text, said = page_of(TestCourse(tmp_path, [*cells, locked("after", "t")]))
    assert line in text and "after in ps1.ipynb raised NameError" in said


def test_it_says_when_the_work_is_not_yet_due(tmp_path):
    config = 'c.Lateness.timezone = "Europe/Paris"\nc.Lateness.due = {"ps1": "2999-01-15 23:59"}'
    *_, said = page_of(TestCourse(tmp_path, [answer("x", "x = 1")], config=config))
    assert "Do not post it yet: ps1 is not due until Tuesday 15 January 2999, 23:59 CET" in said


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("source/ps1/key.html", "own source/"),
        ("release/ps1/key.html", "own release/"),
        ("feedback/ada/ps1/key.html", "own feedback/"),
        ("grades/key.html", "own grades/"),
        ("link/key.html", "own release/"),
        ("key.pdf", "does not end in .html"),
        ("mine.html", "is there already"),
        ("site/key.html", "git would pick up"),
    ],
)
def test_places_that_would_pass_it_on_are_refused(course, output, cause):
    subprocess.run(["git", "init", "--quiet"], cwd=course.root, check=True)
    (course.root / "link").symlink_to("release/ps1")
    mine = write(course.root / "mine.html", "mine")
    outcome = course.holdout("solutions", "ps1", "--output", output)
    assert outcome.code == 2 and cause in outcome.text
    assert list(course.root.rglob("key.*")) == [] and mine.read_text() == "mine"


def test_git_ignores_it_in_any_course_and_it_can_be_written_again(course, tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=course.root, check=True)
    assert page_of(course) == page_of(course)
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=course.root, text=True)
    assert "source/" in status and "build" not in status
    assert course.holdout("solutions", "ps1", "--output", tmp_path / "key.html").code == 0


@pytest.mark.parametrize("marker", ["=== BEGIN MARK SHCEME ===", "### START HIDEN TESTS"])
def test_a_marker_that_is_misspelt_at_both_ends_stops_the_page(tmp_path, marker):
    why = written("why")
    why["source"] += f"\n\n{marker}\nOne point for naming the leak.\n{marker}"
    outcome = TestCourse(tmp_path, [why]).holdout("solutions", "ps1")
    assert outcome.code == 1 and "still has the marker" in outcome.text
