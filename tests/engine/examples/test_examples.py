"""Failing examples, in a course of plain asserts that knows nothing of them."""

import ast
import html
import pickle
import re
from dataclasses import dataclass, field

import pytest

from courses import TestCourse, answer, graded, locked, write
from holdout.course.course import Course
from holdout.course.records import Records
from holdout.engine.probes import trees
from holdout.engine.probes.secrecy import Secrecy
from holdout.engine.probes.trees import Group

SETUP = """import random
import numpy as np, pandas as pd
staff = pd.DataFrame({'name': ['Al', 'Bo', 'Cy', 'Di', 'Ed'], 'age': [30, 41, 25, 63, 52]})"""
SECRETS = "739", "quokka", "8.625"


@dataclass
class Question:
    head: str
    right: str
    visible: str
    hidden: str
    wrong: dict[str, str]
    """By student. Each gets an example, unless it is among `UNEXPLAINED`."""
    is_allowed: str = "True"
    """A condition on the arguments, which the grader is never told."""
    tags: list[str] = field(default_factory=list)

    def source(self, body):
        return f"def {self.head}:\n    " + body.replace("\n", "\n    ")


QUESTIONS = {
    "search": Question(
        "search(x, seq)",
        "return next((i for i, item in enumerate(seq) if x <= item), len(seq))",
        "assert search(4, [1, 5, 9]) == 1",
        "assert search(73914, [2, 73914, 80000]) == 1 and search(9, [-3, 2]) == 2\n"
        "assert search(0, [4]) == 0",
        {
            "ann": "return sum(item <= x for item in seq)",
            "bo": "return len([item for item in seq if not item > x])",
            "cy": "i = 0\nwhile seq[i] < x:\n    i += 1\nreturn i",
            "di": "i = 0\nwhile i < len(seq) and seq[i] < x:\n    i += seq[i] > 0\nreturn i",
        },
        "seq == sorted(set(seq))",
    ),
    "counts": Question(
        "counts(text)",
        "words = text.lower().split()\nreturn {w: words.count(w) for w in words}",
        "",
        "assert counts('The quokka saw the other quokka') == "
        "{'the': 2, 'quokka': 2, 'saw': 1, 'other': 1}\nassert counts('quokka') == {'quokka': 1}",
        {"ann": "return {w: text.split().count(w) for w in text.split()}"},
    ),
    "unique": Question(
        "unique(items, seen=[])",
        "return list(dict.fromkeys(items))",
        "assert sorted(unique([3, 1, 3])) == [1, 3]",
        "assert sorted(unique([73914, 2, 2, 5])) == [2, 5, 73914]",
        {
            "ann": "return sorted(set(items), reverse=True)[:2]",
            "bo": "seen += [x for x in set(items) if x not in seen]\nreturn list(seen)",
        },
    ),
    "centred": Question(
        "centred(a)",
        "return a - a.mean(axis=0)",
        "",
        "a = np.array([[8.625, 1.0], [3.0, 7.5], [0.5, 2.0]])\n"
        "assert np.allclose(centred(a), a - a.mean(axis=0), atol=0.01)",
        {"ann": "return a - a.mean()"},
    ),
    "totals": Question(
        "totals(sales)",
        "return sales.groupby('shop')['price'].sum()",
        "# The columns are shop and price.",
        "sales = pd.DataFrame({'shop': ['quokka', 'emu', 'quokka'], 'price': [8.625, 2, 3]})\n"
        "assert totals(sales).to_dict() == {'emu': 2, 'quokka': 11.625}",
        {"ann": "return sales.groupby('shop')['price'].mean()"},
    ),
    "longest": Question(
        "longest(words)",
        "return max(words, key=len)",
        "assert longest(['ox', 'bird', 'cat']) == 'bird'",
        "assert longest(['quokka', 'a', 'emu']) == 'quokka' and longest(['b', 'emu']) == 'emu'",
        {"ann": "return sorted(words[1:], key=len)[-1]"},
        "[*map(len, words)].count(max(map(len, words))) == 1",
    ),
    "root": Question(
        "root(x)",
        "if x < 0:\n    raise ValueError\nreturn x ** 0.5",
        "assert root(4) == 2",
        "try:\n    root(-73914)\nexcept ValueError:\n    pass\nelse:\n    assert False",
        {"ann": "return abs(x) ** 0.5"},
    ),
    "pick": Question(
        "pick(n, seed)",
        "return random.Random(seed).sample(range(n), 2)",
        "",
        "assert len(set(pick(5, 1))) == 2 and max(pick(20, 3)) < 20 and max(pick(2, 9)) < 2",
        {"ann": "return [n - 1, n + seed]", "bo": "random.sample(range(n), 2)"},
    ),
    "double": Question(
        "double(x)",
        "return 2 * x",
        "assert double(1) == 2",
        "assert double(73914) == 147828",
        {
            "ann": "kept = vars(double).setdefault('kept', [])\nkept += [x] * (x > 9999)\n"
            "return kept or x + 1"
        },
    ),
    "is_long": Question(
        "is_long(word)",
        "return len(word) >= 6",
        "",
        "assert is_long('quokka') and is_long('bandicoots') and not is_long('mouse')",
        {"ann": "return len(word) > 6"},
    ),
    "tidy": Question(
        "tidy(xs)",
        "xs.sort()\nreturn xs",
        "",
        "xs = [3, 1, 2]\ntidy(xs)\nassert xs == [1, 2, 3]",
        {"ann": "xs.sort(reverse=True)"},
    ),
    "oldest": Question(
        "oldest(table)",
        "return table.sort_values('age')['name'].iloc[-1]",
        "",
        "assert oldest(staff) == 'Di'",
        {"ann": "return table['name'].iloc[0]"},
    ),
    "best": Question(
        "best(n=0)",
        "return 'wombat'",
        "found = best()\nassert found.islower() and best(3)",
        "assert found == 'wombat'",
        {"ann": "return 'emu'"},
    ),
    "quiet": Question(
        "quiet(x)", "return x", "", "assert quiet(5) == 5", {"ann": "return 0"}, tags=["no-example"]
    ),
}
UNEXPLAINED = {("pick", "ann"), ("best", "ann"), ("tidy", "ann"), ("quiet", "ann")}
SNEAKY = "return 0 if len(seq) == 1 else sum(item < x for item in seq)"
WRONG = [(name, student) for name, question in QUESTIONS.items() for student in question.wrong]


def answers(student):
    return {name: q.source(q.wrong.get(student, q.right)) for name, q in QUESTIONS.items()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    cells = [locked("setup", SETUP)]
    for name, q in QUESTIONS.items():
        solution = f"### BEGIN SOLUTION\n{q.source(q.right)}\n### END SOLUTION"
        cells += [answer(name, solution), graded(f"{name}-test", q.visible, q.hidden)]
        cells[-1]["metadata"]["tags"] = q.tags
    config = "c.Execute.timeout = 1"
    course = TestCourse(tmp_path_factory.mktemp("examples"), cells, config=config).release()
    for student in ("ann", "bo", "cy", "di", "right"):
        course.submit(student, course.handout(answers(student)))
    sneaky = answers("right") | {"search": QUESTIONS["search"].source(SNEAKY)}
    course.submit("sneaky", course.handout(sneaky))
    course.grade()
    return course


def example(course, student, name):
    record = Records(Course(course.root), "ps1").record(student)
    return record.examples.get("ps1", {}).get(f"{name}-test")


def outcome(source, call):
    """In a new notebook, as the student would find it."""
    names = {}
    exec(f"{SETUP}\n{source}", names)
    try:
        return repr(eval(call, names))
    except Exception as error:
        return type(error).__name__


def report(course):
    return html.unescape((course.root / "grades/ps1/report.html").read_text())


@pytest.mark.parametrize(("name", "student"), WRONG)
def test_each_is_true_and_within_the_contract(course, name, student):
    assert course.scores()[student][f"{name}-test"] == 0
    shown, question = example(course, student, name), QUESTIONS[name]
    if (name, student) in UNEXPLAINED:
        assert shown is None
        return
    page = re.findall('<code class="example-call">(.*?)</code>', course.feedback(student))
    assert shown.call in map(html.unescape, page)
    assert shown.wanted.endswith(right := outcome(question.source(question.right), shown.call))
    assert "False" not in outcome(question.source(f"return {question.is_allowed}"), shown.call)
    if shown.did != "did not finish":
        assert right != (theirs := outcome(answers(student)[name], shown.call))
        assert theirs in shown.did


def test_they_are_small(course):
    assert example(course, "ann", "search").call == "search(1, [1])"
    assert example(course, "ann", "double").call == "double(2)"
    assert example(course, "cy", "search").line == "while seq[i] < x:"
    assert example(course, "di", "search").did == "did not finish"


def test_another_order_is_not_called_wrong(course):
    (items,) = ast.parse(example(course, "ann", "unique").call).body[0].value.args
    assert len({*ast.literal_eval(items)}) > 2


def test_no_hidden_value_is_on_a_page(course):
    for student in ("ann", "bo", "cy", "di"):
        assert not [secret for secret in SECRETS if secret in course.feedback(student)]
    assert "wombat" not in course.feedback("ann")


def test_none_is_in_any_call_that_could_be_shown(course):
    (path,) = course.root.glob(".holdout/ps1/survey-*")
    subjects = pickle.loads(path.read_bytes())["ps1"]
    shown = " ".join(f"{p.call} {p.wanted}" for subject in subjects for p in subject.probes)
    assert len(shown) > 10_000
    assert not re.findall(r"\b739|quo|okk|8\.625|bandi|'Di'", shown)


def test_a_words_disguise_has_no_key_that_a_student_could_know():
    def disguise(*hidden):
        calls = [Group("call", (Group("letters", tuple(word)),), (0,)) for word in hidden]
        return trees.atoms(Secrecy(set(), [], calls).disguised(calls[0], {}, False))

    first, second = disguise("Bandicoots", "mouse"), disguise("Bandicoots", "horse")
    assert first != second and first == disguise("Bandicoots", "mouse")
    assert first[0].isupper() and first[6] == first[7] and len(set(first)) == 9
    assert [place for place, letter in enumerate(first) if letter in "aeiou"] == [1, 4, 6, 7]


def test_right_answers_get_none(course):
    for student in ("right", "sneaky"):
        assert set(course.scores()[student].values()) == {1}
        assert 'class="example-call"' not in course.feedback(student)


def test_a_full_mark_answer_that_differs_is_a_possible_gap(course):
    gaps = report(course).partition("Possible gaps")[2].partition("<h2")[0]
    assert re.findall(r"search\(\d, \[\d\]\)", gaps) and SNEAKY in gaps and "right" not in gaps


def test_one_explanation_reaches_its_group_this_term_and_next(course, tmp_path):
    largest = report(course).partition("behave alike")[2].partition("</tr>")[0]
    assert '<td class="number">2</td>' in largest
    signs = re.search('<pre class="signs">(.*?)</pre>', largest, re.DOTALL)[1]
    text = signs.replace("Your explanation.", "Ties go **left**, so é<y.").replace("\n", "\r\n")
    text += "\n```\n## a comment\n```\n# For staff\nPrivate.\n## search(9, []) gave 7\nOdd."
    write(course.root / "explanations/ps1.md", text.encode("utf-16"))
    told = course.grade()
    assert "6 unchanged" in told and "search(9, [])" in told.partition("fit nobody")[2]
    assert "## a comment" in course.feedback("ann") and "Private" not in course.feedback("ann")

    def reached(*students):
        return [s for s in students if "<strong>left</strong>" in course.feedback(s)]

    assert reached("ann", "bo", "cy", "di") == ["ann", "bo"]
    newcomer = {"search": QUESTIONS["search"].source("return sum(1 for i in seq if x >= i)")}
    course.submit("eve", course.handout(answers("right") | newcomer))
    course.grade("--student", "eve")
    assert reached("eve") == ["eve"]


def test_a_heading_that_is_no_call_is_refused(course):
    path = write(course.root / "explanations/ps1.md", "## Off by one\nText.")
    try:
        assert "'Off by one' is not a call" in course.grade(code=2)
    finally:
        path.unlink()


def test_a_course_can_do_without(tmp_path):
    cells = [answer("double", "def double(x): return 2 * x"), graded("t", "assert double(3) == 6")]
    course = TestCourse(tmp_path, cells, config="c.Holdout.examples = False").release()
    course.submit("ann", course.handout({"double": "def double(x): return x"}))
    course.grade()
    assert course.scores() == {"ann": {"t": 0}} and "should give" not in course.feedback("ann")
