"""Finding submissions that are unusually alike. Every student here is made up."""

import random
import shutil

import pytest

from browser import chromium_page
from copies import assignment_with, copies_found, dealt, disguised, own_works, sets_in, shipped
from courses import TestCourse, answer, cell, graded, written
from holdout.course.course import Course
from holdout.course.records import Records
from holdout.grade.copying import evidence
from holdout.grade.copying.fingerprints import MOST_CHARACTERS, MOST_TOKENS, fingerprints
from holdout.grade.copying.pairs import MOST_SHOWN

STUB = "def median(values):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
SOLUTION = """
def median(values):
    ### BEGIN SOLUTION
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2
    ### END SOLUTION
"""
PECULIAR = """def median(values):
    left = list(values)
    rounds = 0
    while len(left) > 2:
        low, high = left[0], left[-1]
        for value in left:
            if value < low:
                low = value
            if value >= high:
                high = value
        left.remove(low)
        left.remove(high)
        rounds += 1
    if not left:
        raise ValueError("</pre><img src=x> nothing after %d rounds" % rounds)
    return float(sum(left)) / max(len(left), 1)"""
LIBRARY = "import statistics\nmedian = statistics.median"
ESSAY = """A millionaire who walks into a small cafe drags the mean income of its customers far
above what anyone else there earns, whereas the person in the middle stays much the same. So I would
quote the median whenever a few wild values might otherwise speak for everybody, as with house
prices, waiting times at the clinic, or the sizes of files."""
MEDIAN = assignment_with({"median": STUB}, {"median": SOLUTION})


def members(sets):
    return [sorted(map(int, each.students)) for each in sets]


def runs(text, is_code=True):
    return set(fingerprints(text, is_code).hashes.tolist())


@pytest.fixture(scope="module")
def hw1(tmp_path_factory):
    return shipped(tmp_path_factory.mktemp("shipped"), "hw1")


def test_copies_planted_in_a_class_of_300_come_first(hw1):
    assert copies_found(*hw1, size=300, copies=20, seed=0) >= 18


def test_an_honest_class_of_300_has_few_pairs(hw1):
    assignment, pools = hw1
    sets = sets_in(assignment, dealt(pools, 300, random.Random(0)))
    assert sum(len(each.pairs) for each in sets) <= 5


@pytest.mark.parametrize(("size", "ring"), [(40, 10), (300, 5)])
def test_a_ring_is_one_entry_however_the_class_is_cut_into_blocks(hw1, monkeypatch, size, ring):
    (assignment, pools), rng = hw1, random.Random(1)
    *everyone, source = dealt(pools, size - ring + 1, rng)
    everyone += [disguised(source, rng) for _ in range(ring)]
    sets = sets_in(assignment, everyone)
    assert members(sets)[0] == [*range(size - ring, size)] and len(sets[0].pairs) == ring - 1
    monkeypatch.setattr(evidence, "_BLOCK", 7 * size)
    assert sets_in(assignment, everyone) == sets


def test_names_comments_docstrings_and_layout_make_no_difference():
    plain = "def f(a, b):\n    total = a.sum() + len(b)\n    return total, 'done'"
    dressed = (
        'import os\ndef g(max, y):  # mine\n\t"""All my own."""\n'
        '\tz = (max.sum()\n + len(y))\n\treturn (z, "done",)'
    )
    assert runs(plain) == runs(dressed) != runs(plain.replace("len(b)", "len(a)"))
    assert runs(plain) != runs(plain.replace(".sum", ".mean"))


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([PECULIAR, PECULIAR.replace("left", "rest")], [[0, 1]]),
        (
            [LIBRARY, PECULIAR, PECULIAR.replace("\n  ", "\n").replace(":", "", 1) + "\n'''(("],
            [[1, 2]],
        ),
        ([PECULIAR] * 6 + [LIBRARY] * 4, [[*range(6)]]),
        ([PECULIAR] * 16 + [LIBRARY] * 24, []),
        ([SOLUTION, SOLUTION, LIBRARY, LIBRARY, STUB, STUB, "", ""], []),
        ([PECULIAR], []),
    ],
    ids=["two", "broken", "most of a few", "much of a class", "few ways", "alone"],
)
def test_who_is_listed(sources, expected):
    assert members(sets_in(MEDIAN, [{"median": source} for source in sources])) == expected


def test_what_the_handout_gives_does_not_count():
    hinted = assignment_with({"median": STUB}, prompts=[f"Try this:\n```\n{PECULIAR}\n```"])
    assert sets_in(hinted, [{"median": PECULIAR}] * 2) == ()


def test_prose_is_matched_through_case_wrapping_and_order():
    assignment = assignment_with({"why": "YOUR ANSWER HERE"}, kind="markdown")
    copy = "Well. " + ". ".join(reversed(ESSAY.upper().replace("\n", " ").split(". ")))
    texts = [ESSAY, "The median is robust to a few wild values, and the mean is not.", copy]
    (found,) = sets_in(assignment, [{"why": text} for text in texts])
    assert found.students == ("0", "2")
    assert found.pairs[0].parts[0].sides[1][0] == ("Well. ", False)


@pytest.mark.parametrize("filler", ["x = y + 1\n", "'", '"""', "\\", "import (", "from a", "é"])
def test_a_huge_cell_is_read_only_so_far(filler):
    everyone = [{"median": f"{PECULIAR}\n{filler * 500_000}"}] * 2
    (writing,) = own_works(MEDIAN, everyone)["0"].writings
    assert len(writing.text) <= MOST_CHARACTERS and len(writing.hashes) <= 8 * MOST_TOKENS
    (found,) = sets_in(MEDIAN, everyone)
    shown = "".join(text for text, _ in found.pairs[0].parts[0].sides[0])
    assert shown == everyone[0]["median"][:MOST_SHOWN] + " […]"


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    """ada and bo match, cy and di are identical, eve and fay did nothing, and gus is honest."""
    cells = [answer("median", SOLUTION), graded("odd", "assert median([3, 1, 2]) == 2")]
    course = TestCourse(tmp_path_factory.mktemp("alike"), [*cells, written("why")]).release()
    course.submit("ada", course.handout({"median": PECULIAR, "why": ESSAY}))
    copy = disguised({"median": PECULIAR}, random.Random(0))["median"]
    made = course.handout({"median": "median = helper", "why": f"I think: {ESSAY}"})
    made["cells"].insert(0, cell(copy.replace("median", "helper")))
    course.submit("bo", made)
    course.submit("cy", course.handout({"median": LIBRARY}))
    course.submit("di", course.handout({"median": LIBRARY}), "renamed.ipynb")
    for student in ("eve", "fay"):
        course.submit(student, course.handout())
    course.submit("gus", course.handout({"median": LIBRARY, "why": "It is robust."}))
    course.grade()
    return course


@pytest.fixture
def alike(graded_class, tmp_path):
    return TestCourse(shutil.copytree(graded_class.root, tmp_path / "course"))


def listed(course):
    return [each.students for each in Records(Course(course.root), "ps1").comparison().sets]


def test_the_report_shows_each_pair_side_by_side_as_text(graded_class):
    with chromium_page(viewport={"width": 1000, "height": 800}) as page:
        page.goto((graded_class.root / "grades/ps1/report.html").as_uri())
        assert "a reason to look" in page.inner_text("#alike + p")
        summaries = page.locator(".alike summary")
        said = ["cy and di handed in identical files", "ada and bo in why, median"]
        assert summaries.all_inner_texts() == said
        summaries.last.click()
        left, right = page.locator(".alike .sides").last.locator("pre").all()
        assert left.inner_text() == PECULIAR and not page.locator("img").count()
        assert "# step" in right.inner_text()
        marked = "".join(right.locator("mark").all_inner_texts())
        assert "<img src=x>" in marked and "# step" not in marked
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        page.set_viewport_size({"width": 360, "height": 800})
        assert right.bounding_box()["x"] + right.bounding_box()["width"] <= 360


def test_a_match_changes_no_score_and_only_the_report_tells_of_it(alike):
    assert {student: alike.scores()[student]["odd"] for student in ("ada", "bo", "cy", "di")} == (
        dict.fromkeys(("ada", "bo", "cy", "di"), 1)
    )
    assert alike.exported()["cy"] == "1" and not alike.needs_look("cy")
    assert alike.holdout("mark", "ps1", "--split", "ta").code == 0
    pages = {path: path.read_text() for path in alike.root.rglob("*.html")}
    telling = [p.name for p, text in pages.items() if "ada and bo" in text or "unusually" in text]
    assert telling == ["report.html"] and "ps1-ta.html" in {path.name for path in pages}


def test_the_class_is_compared_again_only_when_its_work_changes(alike):
    stored = alike.root / ".holdout/ps1/comparison.json"
    alike.grade()
    before = stored.stat().st_mtime_ns
    alike.mark("ada", "why", 2)
    alike.grade()
    alike.exported()
    assert stored.stat().st_mtime_ns == before and "ada and bo" in alike.report()
    alike.submit("bo", alike.handout({"median": LIBRARY, "why": "My own words."}))
    alike.exported()
    assert "ada and bo" not in alike.report() and "cy and di" in alike.report()
    alike.grade("--student", "bo")
    assert listed(alike) == [("cy", "di")]
    shutil.rmtree(alike.root / "submitted/di")
    stored.write_text("{ damaged")
    alike.grade()
    assert "None stands out among the 6 submissions" in alike.report()


def test_students_own_modules_are_compared_and_the_instructors_are_not(tmp_path):
    cells = [answer("median", SOLUTION), graded("odd", "assert median([3, 1, 2]) == 2")]
    given = f"NOTE = {ESSAY.split()!r}"
    course = TestCourse(tmp_path, cells, {"given.py": given}).release()
    for student, module in {"ada": "mine", "bo": "work", "cy": "", "di": ""}.items():
        source = f"from {module} import median" if module else f"{LIBRARY}  # {student}"
        course.submit(student, course.handout({"median": source}))
        course.submit(student, f"{given}\n# edited", "given.py")
        if module:
            course.submit(student, PECULIAR.replace("left", module), f"{module}.py")
    course.grade()
    assert listed(course) == [("ada", "bo")]
