"""The behaviour of source/checks.py, through a small question: double every value."""

import importlib.util
import logging
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import max_error as innocent_name
from sklearn.neighbors import KDTree, KNeighborsRegressor

HIDDEN_TEST = """
@checks.hidden("double", "Lecture 0")
def _(q):
    @q.reference
    def right(values, *, factor=2):
        return factor * np.asarray(values)

    q.mistake("tripled", "Too much.", factor=3)
    q.mistake("negated", "Wrong sign.", factor=-2)
    q.mistake("subtracted", "Wrong way.", lambda values: values - 3 * values)
    values = np.array([7.125, 1.3, 4.4444])
    q.from_scratch(values)
    q.compare((values,), (values / 9,))
    q.also((list(values),), "fails on lists", "Lists differ.")
"""


@pytest.fixture
def checks(monkeypatch):
    """A fresh module, as in a new kernel."""
    path = Path(__file__).parents[2] / "source/checks.py"
    spec = importlib.util.spec_from_file_location("checks", path)
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "checks", module)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    spec.loader.exec_module(module)
    return module


def hint_for(checks, double):
    with pytest.raises(checks.Hint) as caught:
        exec(HIDDEN_TEST, {"checks": checks, "double": double})
    return caught.value


@pytest.mark.parametrize(
    ("double", "mistake"),
    [
        (5, "function name reused"),
        (print, "returned nothing"),
        (str, "text for a number"),
        (np.sum, "number for a sequence"),
        (lambda values: [2 * values], "extra dimension"),
        (lambda values: np.multiply(values, 2, out=values), "changed its arguments"),
        (lambda values: np.round(2 * values, 2), "rounded"),
        (lambda values: [float(f"{2 * value:.3g}") for value in values], "rounded"),
        (lambda values: sorted(2 * values), "reordered"),
        (lambda values: 3 * values, "tripled"),
        (lambda values: 2 * values, "fails on lists"),
        (lambda values: innocent_name(values, values), "not from scratch"),
        (lambda values: 5 * values, ""),
        pytest.param(lambda values: -2 * values, "", id="two names fit"),
    ],
)
def test_a_mistake_is_named_only_when_its_behaviour_is_clear(checks, double, mistake):
    hint = hint_for(checks, double)
    assert (hint.mistake, hint.reread) == (mistake, "Lecture 0")


CHOICE_TEST = """
@checks.hidden("pick")
def _(q):
    q.reference(lambda values, offset: np.argmin(values) + offset)
    q.mistake("highest", "Too high.", lambda values, offset: np.argmax(values) + offset)
    q.compare(([3, 1, 2], 0), ([5, 2, 4], 7), spare=[([2, 9, 1], 0)])
    q.also(([4, 6, 3, 1], 0), "fails on four", "Four differ.")
"""


@pytest.mark.parametrize(
    ("pick", "mistake"),
    [
        (lambda values, offset: np.argmax(values) + offset, "highest"),
        pytest.param(lambda values, offset: offset, "", id="like the highest by luck"),
        pytest.param(lambda values, offset: 1 + offset, "", id="right at first by luck"),
        (lambda values, offset: np.argmin(values[:3]) + offset, "fails on four"),
        (lambda values, offset: np.argmin(values), "one argument ignored"),
    ],
)
def test_further_cases_decide_a_name(checks, pick, mistake):
    with pytest.raises(checks.Hint) as caught:
        exec(CHOICE_TEST, {"checks": checks, "pick": pick})
    assert caught.value.mistake == mistake


def test_a_visible_refusal_says_what_happened_instead(checks):
    with pytest.raises(checks.Failure, match="should raise ValueError, but gave 4"):
        exec("checks.visible('f')(lambda q: q.refuses(-4))", {"checks": checks, "f": abs})


def test_a_hint_repeats_nothing_from_the_students_error(checks):
    def double(values):
        raise type("Smuggled", (KeyError,), {})(values)

    message = str(hint_for(checks, double))
    assert "KeyError" in message
    assert "Smuggled" not in message
    assert "7.125" not in message


def test_a_noisy_right_answer_passes_silently_and_is_kept(checks, capsys, caplog):
    def double(values):
        print("out")
        print("err", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        logging.error("logged")
        return (2 * value for value in values)

    notebook = {"checks": checks, "double": double, "list": None, "np": None}
    exec(HIDDEN_TEST, notebook)
    assert notebook["double"] is double
    assert capsys.readouterr() == ("", "")
    assert not caplog.records


def interrupted(values):
    raise KeyboardInterrupt


@pytest.mark.parametrize("answer", [{}, {"double": abs}, {"double": interrupted}])
def test_the_reference_stands_in_after_any_failure(checks, answer):
    notebook = {"checks": checks, **answer}
    with pytest.raises((checks.Hint, KeyboardInterrupt)):
        exec(HIDDEN_TEST, notebook)
    assert notebook["double"](4) == 8


def test_a_questions_second_cell_grades_the_student_and_not_the_stand_in(checks):
    notebook = {"checks": checks, "double": abs}
    with pytest.raises(checks.Hint):
        exec(HIDDEN_TEST, notebook)
    with pytest.raises(checks.Failure, match="should give 8, but gave 4") as caught:
        exec("checks.visible('double')(lambda q: q.example(4, gives=8))", notebook)
    assert not isinstance(caught.value, checks.Hint)


def test_an_answer_cannot_reach_its_own_stand_in_by_calling_itself(checks):
    notebook = {"checks": checks}
    exec("def double(values): return double(values)", notebook)
    with pytest.raises(checks.Hint):
        exec(HIDDEN_TEST, notebook)
    with pytest.raises(RecursionError):
        exec("checks.visible('double')(lambda q: q.example(4, gives=8))", notebook)
    assert notebook["double"](4) == 8


def test_a_function_overwritten_by_its_result_is_restored_for_later_questions(checks):
    notebook = {"checks": checks, "double": lambda values: np.multiply(values, 2)}
    exec(HIDDEN_TEST, notebook)
    exec("double = double(1)\ndef quadruple(x): return double(double(x))", notebook)
    exec("checks.visible('quadruple')(lambda q: q.example(3, gives=12))", notebook)
    assert notebook["quadruple"](1) == 4


def test_the_watch_sees_compiled_searches_but_excuses_a_models_own_calls(checks):
    rows = np.eye(3)

    def predict():
        return KNeighborsRegressor(1, algorithm="brute").fit(rows, [1, 2, 3]).predict(rows)

    assert checks.uses_forbidden(lambda: KDTree(rows).query(rows), (), ("sklearn.neighbors",))
    assert KDTree(rows).query(rows)[1].ravel().tolist() == [0, 1, 2]
    assert checks.uses_forbidden(predict, (), ("sklearn.neighbors",))
    assert not checks.uses_forbidden(predict, (), ("sklearn.metrics",))


def test_the_spy_depends_on_which_rows_it_saw_but_not_on_their_order(checks):
    X, y = checks.table(6, 2, seed=0)

    def fitted_on(rows):
        return clone(checks.Spy()).fit(X.iloc[rows], y.iloc[rows]).predict(X)

    assert np.allclose(fitted_on([0, 1, 2, 3]), fitted_on([3, 1, 0, 2]))
    for others in ([0, 1, 2], [0, 1, 2, 3, 3], [0, 1, 2, 4]):
        assert not np.allclose(fitted_on([0, 1, 2, 3]), fitted_on(others))
