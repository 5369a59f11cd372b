"""The machinery behind the test cells. Keep this file beside your notebook; you need not read it.

A test climbs a ladder: is the name defined, does the call finish, has the result the right type,
the right shape, the right value? It reports the first rung that fails.

Solutions, and the data and seeds on which values are compared, are in the notebook's hidden tests.
This file holds what the questions share: the makers of that data, the three ways in which
`also_untidy` alters it, the short sequences that `refuses_unequal_lengths` tries, and the hints
that are not one question's own. These show what a right answer must cope with, and no result.
"""

import builtins
import contextlib
import copy
import functools
import inspect
import io
import itertools
import logging
import numbers
import sys
import types
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import BallTree, KDTree

Function = Callable[..., Any]
Test = Callable[["Question"], None]
Positions = NDArray[np.intp]
Mistake = tuple["Hint", Sequence[Function], dict[str, Any]]

NEIGHBOURS = "sklearn.neighbors"
MOST_ITEMS = 10_000  # Where we stop reading a generator that may never end.

_references: dict[str, Function] = {}
_set_aside: dict[str, Any] = {}  # Wrong answers whose names now hold the reference.
_examined: set[str] = set()  # The answer whose test is running.
_UNDEFINED = object()


class Failure(AssertionError):
    """A failed visible test. Its message may quote inputs and results."""

    def _render_traceback_(self) -> list[str]:
        """Have IPython show the message alone, with no frames of ours."""
        return [str(self)]


class Hint(Failure):
    """A failed hidden test. Its message is shown to the student, so it quotes nothing."""

    def __init__(self, message: str, mistake: str = "", reread: str = "") -> None:
        super().__init__(f"{message} Reread {reread}." if reread else message)
        self.mistake = mistake
        self.reread = reread


# Running a test


def hidden(name: str, reread: str = "") -> Callable[[Test], None]:
    """Run the decorated function at once, as a hidden test of the answer called `name`."""
    return lambda test: _run(test, Question(name, test.__globals__, reread, shown=False))


def visible(name: str, reread: str = "") -> Callable[[Test], None]:
    """Run the decorated function at once, as a visible test of the answer called `name`."""
    return lambda test: _run(test, Question(name, test.__globals__, reread, shown=True))


def _run(test: Test, question: "Question") -> None:
    # With globals of its own, a test survives a student's variable called `sum` or `np`.
    own: dict[str, Any] = {"np": np, "pd": pd, "checks": sys.modules[__name__]}
    own |= {"__name__": "__main__", "__builtins__": builtins}
    try:
        question.restore_earlier_functions()
        question.give_name_back()
        with _quiet(keep_prints=question.shown):
            types.FunctionType(test.__code__, own)(question)
    except BaseException:
        question.set_aside()
        raise
    finally:
        question.stand_in()
    if question.shown:
        print(f"{question.name}: these visible tests pass.")


@contextlib.contextmanager
def _quiet(keep_prints: bool) -> Iterator[None]:
    """Keep warnings and logs off stderr, where nbgrader would count them as a failure."""
    sink = sys.stdout if keep_prints else io.StringIO()
    disabled = logging.root.manager.disable
    logging.disable()
    try:
        with (
            contextlib.redirect_stdout(sink),
            contextlib.redirect_stderr(sink),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        logging.disable(disabled)


class Question:
    """What a test receives: one student's answer, and the ways to examine it."""

    def __init__(self, name: str, notebook: dict[str, Any], reread: str, shown: bool) -> None:
        self.name = name
        self.shown = shown
        self._notebook = notebook
        self._reread = reread
        self._mistakes: list[Mistake] = []
        self._look_again: Callable[[], None] = lambda: None

    # A mistake costs once

    def reference(self, function: Function) -> Function:
        """Declare the right answer. Do this first, so that it stands in after any failure."""
        _references[self.name] = function
        _set_aside.pop(self.name, None)
        return function

    def set_aside(self) -> None:
        """Keep a wrong answer for its question's other tests."""
        if self.name in _references and self.name not in _set_aside:
            _set_aside[self.name] = self._look_up(self.name)

    def stand_in(self) -> None:
        """Give later questions the reference in place of a wrong answer."""
        _examined.discard(self.name)
        if self.name not in _set_aside:
            return

        @functools.wraps(_references[self.name])
        def reference(*args: Any, **kwargs: Any) -> Any:
            if self.name in _examined:  # The answer has kept it under another name.
                raise RecursionError(f"`{self.name}` cannot be answered by its own stand-in.")
            return _references[self.name](*args, **kwargs)

        self._notebook[self.name] = reference

    def give_name_back(self) -> None:
        """An answer that calls itself by name must reach itself, and not its stand-in."""
        _examined.add(self.name)
        if self.name in _set_aside:
            self._notebook[self.name] = _set_aside[self.name]
            if _set_aside[self.name] is _UNDEFINED:
                del self._notebook[self.name]

    def restore_earlier_functions(self) -> None:
        """Undo a line such as `mse = mse(y, p)`, which would break every caller of `mse`."""
        for name, function in _references.items():
            if name != self.name and not callable(self._look_up(name)):
                self._notebook[name] = function

    # Failing

    def fail(self, message: str, mistake: str = "", reread: str = "") -> NoReturn:
        """End the test with a message and, if the evidence is certain, a mistake's name."""
        hint = Hint(message, mistake, reread or self._reread)
        raise (Failure(str(hint)) if self.shown else hint) from None

    def require(self, holds: object, message: str, mistake: str = "", reread: str = "") -> None:
        if not holds:
            self.fail(message, mistake, reread)

    # Defined, and runs

    def _look_up(self, name: str) -> Any:
        try:
            return self._notebook[name]
        except KeyError:
            return _UNDEFINED

    def _defined(self, name: str) -> Any:
        value = self._look_up(name)
        self.require(
            value is not _UNDEFINED,
            f"`{name}` is not defined. Check its spelling, and that its cell runs to the end "
            "after you restart the kernel.",
            "not defined",
        )
        return value

    @functools.cached_property
    def _function(self) -> Any:
        function = self._defined(self.name)
        self.require(
            callable(function),
            f"`{self.name}` is no longer a function. Store its result under another name.",
            "function name reused",
        )
        return function

    def _attempt(self, *args: Any) -> Any:
        """Return the result of a call on copies of the arguments, or the error that it raised."""
        function, copies = self._function, copy.deepcopy(args)
        try:
            result = _plain(function(*copies))
        except (Exception, SystemExit) as error:
            return _Raised(error)
        self.require(
            _unchanged(args, copies),
            f"`{self.name}` changed the data that it was given, so the caller's next use of them "
            "would go wrong. Look for an operation that works in place.",
            "changed its arguments",
        )
        return result

    def call(self, *args: Any) -> Any:
        """Call the student's function. Series come back as arrays, other iterables as lists."""
        return self._returned(self._attempt(*args))

    def _returned(self, result: Any) -> Any:
        if isinstance(result, _Raised):
            self._explain(result.error)
        self.require(
            result is not None,
            f"`{self.name}` gave back None. Printing a result does not hand it to the caller.",
            "returned nothing",
        )
        return result

    def _explain(self, error: BaseException) -> NoReturn:
        if isinstance(error, NotImplementedError):
            self.fail(
                f"`{self.name}` is not written yet: it raises NotImplementedError.", "not attempted"
            )
        if self.shown:
            raise error  # The student's own traceback is the most helpful thing to show.
        if isinstance(error, NotFittedError):
            self.fail(
                "You asked for predictions from a model that had not been fitted. "
                "Which object did you fit, and which one predicts?",
                "predicted before fitting",
            )
        # The name is read from builtins, since a student chooses the names of their own classes.
        kinds = (ValueError, TypeError, KeyError, IndexError, NameError, AttributeError)
        kind = next((kind.__name__ for kind in kinds if isinstance(error, kind)), "an error")
        self.fail(
            f"`{self.name}` raised {kind} on input that the contract allows. Restart the kernel "
            "and try each kind of input that it lists, using only the function's own arguments."
        )

    def from_scratch(self, *args: Any, also_forbid: Sequence[str] = ()) -> None:
        """Fail if this call runs scikit-learn's metrics, splitters or cross-validation."""
        forbidden = ("sklearn.metrics", "sklearn.model_selection", *also_forbid)
        beside_student = getattr(builtins, "run_beside_student", lambda run, *rest: run(*rest))
        self.require(
            not beside_student(uses_forbidden, self._function, copy.deepcopy(args), forbidden),
            f"`{self.name}` must be written from scratch, but it ran code from "
            f"{' or '.join(forbidden)}. Write that step yourself.",
            "not from scratch",
        )

    # Type and shape

    def shaped(self, value: Any, like: Any, what: str = "") -> Any:
        """Return `value` in the form of `like`: a number, name, array, or tuple of these."""
        try:
            return _in_form(value, like)
        except Hint as misfit:
            self.fail(f"{what or f'The result of `{self.name}`'} {misfit}", misfit.mistake)

    def variable(self, name: str, like: Any) -> Any:
        """Return one of the notebook's variables, in the form of `like`."""
        return self.shaped(_plain(self._defined(name)), like, f"`{name}`")

    def split(self, value: Any) -> tuple[Positions, Positions]:
        """Return `value` as a (train, val) pair of integer arrays."""
        self.require(
            _is_sequence(value) and len(value) == 2 and all(map(_is_sequence, value)),
            "A split must be a pair (train, val), each part a sequence of row positions.",
            "not a (train, val) pair",
        )
        for part in value:
            self.require(
                not any(map(_is_sequence, part)),
                "Each part of a split must be one flat sequence, but yours has sequences inside.",
                "nested positions",
            )
            self.require(
                not any(isinstance(item, bool | np.bool_) for item in part),
                "You gave True and False flags. The contract asks for the rows' positions.",
                "masks for positions",
            )
            self.require(
                all(isinstance(item, numbers.Integral) for item in part),
                "Positions must be integers, or they cannot index an array. "
                "Look for a step that turns them into floats.",
                "positions are not integers",
            )
        return np.array(value[0], dtype=np.intp), np.array(value[1], dtype=np.intp)

    def folds(self, value: Any) -> list[tuple[Positions, Positions]]:
        """Return `value` as a list of (train, val) pairs of integer arrays."""
        self.require(_is_sequence(value), f"`{self.name}` must give a list of (train, val) pairs.")
        return [self.split(pair) for pair in value]

    # Value

    def mistake(
        self, name: str, message: str, *lookalikes: Function, reread: str = "", **changes: Any
    ) -> None:
        """Name a mistake for the next comparison, to be tried only if that fails.

        A lookalike is a function that makes the mistake. `changes` make one more: the reference
        called with these keywords. The name is given when one matches the answer on every case.
        """
        self._mistakes.append((Hint(message, name, reread or self._reread), lookalikes, changes))

    def compare(self, *cases: tuple[Any, ...], spare: Iterable[tuple[Any, ...]] = ()) -> None:
        """Require the reference's result on each case, which is a tuple of arguments.

        Where a result rests on a choice among a few models, two mistakes can agree by luck. `spare`
        cases tell them apart. They run only after a failure, here or in a later `also`.
        """
        right, mistakes = _references[self.name], self._mistakes
        self._mistakes = []
        results = [self.call(*case) for case in cases]

        def look_again() -> None:
            more = list(spare)
            every, found = [*cases, *more], results + [self.call(*case) for case in more]
            self._judge(found, right, every, mistakes, f"The result of `{self.name}`")

        self._look_again = look_again
        if not all(map(_same, results, (right(*case) for case in cases))):
            look_again()

    def compare_variable(self, name: str, right: Function) -> None:
        """Require a variable to equal `right()`. Lookalikes then take no arguments either."""
        mistakes, self._mistakes = self._mistakes, []
        self._judge([_plain(self._defined(name))], right, [()], mistakes, f"`{name}`")

    def lowest(self, name: str, options: Sequence[int], errors: Any, noun: str) -> None:
        """Require a variable to be the option with the lowest error.

        So few options give many ways to land on each, so a wrong one is only said to be wrong.
        """
        chosen, best = self.variable(name, like=0), int(np.argmin(errors))
        if chosen == options[best]:
            return
        is_position = f"`{name}` looks like a position in the list. Which {noun} is there?"
        self.require(
            chosen not in options,
            f"`{name}` is not the {noun} with the lowest error. Print each {noun} beside its "
            f"error. Do you find the smallest error, and give its {noun}, not its position?",
            "not the lowest error",
        )
        is_score = _same(chosen, errors[best])
        if is_score and chosen == best:
            self.fail(
                f"`{name}` is a position or an error. It should be the {noun} itself.",
                f"position or score for {noun}",
            )
        self.require(chosen != best, is_position, f"position for {noun}")
        self.require(
            not is_score,
            f"`{name}` holds the lowest error, and not the {noun} that achieved it.",
            f"score for {noun}",
        )
        self.fail(f"`{name}` should be one of {list(options)}.", "not one of the options")

    def also(self, case: tuple[Any, ...], mistake: str, message: str, reread: str = "") -> None:
        """Try a case that differs in one respect from one that passed, and blame that respect."""
        if not _same(self._attempt(*case), _references[self.name](*case)):
            self._look_again()
            self.fail(message, mistake, reread)

    def also_untidy(self, case: tuple[Any, ...]) -> None:
        """Try a case that passed again, with its frames and Series as real data might have them."""

        def changed(change: Function, kinds: Any = _PANDAS) -> tuple[Any, ...]:
            return tuple(change(arg) if isinstance(arg, kinds) else arg for arg in case)

        self.also(
            changed(lambda data: data.iloc[data.index // 2 * 2].reset_index(drop=True)),
            "duplicate rows dropped",
            "Identical rows go wrong. Each is an observation of its own, so go by position.",
        )
        self.also(
            changed(lambda y: (900 * y / np.ptp(y)).astype(int), pd.Series),
            "fails on integers",
            "Integer labels go wrong. Predictions and errors need not be whole: does one of your "
            "arrays take the labels' type?",
        )
        self.also(
            changed(relabelled),
            "labels used as positions",
            f"`{self.name}` is right only while the index is 0, 1, 2, ... The wine is indexed by "
            "year. Which of your lines picks or pairs rows by label, not by position?",
        )

    def _judge(
        self,
        results: list[Any],
        right: Function,
        cases: Sequence[tuple[Any, ...]],
        mistakes: list[Mistake],
        what: str,
    ) -> None:
        expected = [right(*case) for case in cases]
        if all(map(_same, results, expected)):
            return
        matching = {}
        for hint, lookalikes, changes in mistakes:
            changed: list[Function] = [functools.partial(right, **changes)] if changes else []
            for lookalike in [*lookalikes, *changed]:
                if all(map(_same, results, (lookalike(*case) for case in cases))):
                    matching[hint.mistake] = hint
        if len(matching) == 1:  # Choosing between two would be a guess.
            raise matching.popitem()[1]
        results = [self.shaped(*pair, what) for pair in zip(results, expected, strict=True)]
        message, mistake = _wrong_value(results, expected, what)
        if not mistake and len(cases) > 1:
            self._require_arguments_used(cases[0], cases[1], results[0])
        self.fail(message, mistake)

    def _require_arguments_used(
        self, case: tuple[Any, ...], other: tuple[Any, ...], result: Any
    ) -> None:
        """Swap in one number or model at a time from another case, and see if the result moves."""
        right = _references[self.name]
        for i, name in enumerate(list(inspect.signature(right).parameters)[: len(case)]):
            if isinstance(case[i], numbers.Number | BaseEstimator):
                changed = (*case[:i], other[i], *case[i + 1 :])
                self.require(
                    _same(right(*changed), right(*case))
                    or not _same(self._attempt(*changed), result),
                    f"Changing `{name}` does not change your result. Do you use a fixed value, or "
                    "one of the notebook's variables, in its place?",
                    "one argument ignored",
                )

    def example(self, *args: Any, gives: Any) -> None:
        """In a visible test: require this result, and show the call if it differs."""
        result = self.shaped(self.call(*args), gives)
        if not _same(result, gives):
            self.fail(
                f"{self._written(args)} should give {gives}, but gave {result}. Work this example "
                "on paper, and print each step of your code beside it. If you call an earlier "
                "function of yours, make that one pass its tests first."
            )

    def _written(self, args: tuple[Any, ...]) -> str:
        return f"{self.name}({', '.join(map(_brief, args))})"

    def refuses(self, *args: Any) -> None:
        """In a visible test: require ValueError for these arguments."""
        result = self._attempt(*args)
        if _is_refusal(result):
            return
        if isinstance(result, _Raised) and isinstance(result.error, NotImplementedError):
            self._explain(result.error)
        did = f"raised {result.error!r}" if isinstance(result, _Raised) else f"gave {result!r}"
        self.fail(
            f"{self._written(args)} should raise ValueError, but {did}. "
            "Check the arguments yourself, first."
        )

    def refuses_unequal_lengths(self) -> None:
        """Require a function of two sequences to raise ValueError when their lengths differ."""
        values = np.array([4.0, 1.0, 7.0, 2.0])
        # Containers that fail on equal lengths too have been charged for in another test.
        kinds: list[Function] = [np.array, list, pd.Series]
        working = [
            kind
            for kind in kinds
            if not isinstance(self._attempt(kind(values), kind(values + 1)), _Raised)
        ]
        if not working:
            self.call(values, values + 1)
        for (a, b), kind in itertools.product([(4, 3), (2, 4), (4, 1), (1, 4)], working):
            result = self._attempt(kind(values[:a]), kind(values[:b]))
            if _is_refusal(result):
                continue
            if isinstance(result, _Raised):
                self.fail(
                    "Unequal lengths raise an error, but not ValueError. Compare them yourself.",
                    "wrong exception",
                )
            if result is None or isinstance(result, str | Exception):
                self.fail(
                    "For unequal lengths you print or return a complaint, so the caller carries "
                    "on. The contract asks for an exception to be raised.",
                    "error not raised",
                )
            if 1 in (a, b):
                self.fail(
                    "A single value is accepted against several: NumPy stretches it to fit. "
                    "Do not rely on NumPy to compare the lengths.",
                    "single value broadcast",
                )
            self.fail(
                "Sequences of unequal length gave a result. `zip` and pandas both hide such a "
                "mismatch, and either argument may be the longer.",
                "lengths not checked",
            )


# Reading and comparing results

_PANDAS = (pd.Series, pd.DataFrame)


class _Raised:
    def __init__(self, error: BaseException) -> None:
        self.error = error


def _is_refusal(result: Any) -> bool:
    return isinstance(result, _Raised) and isinstance(result.error, ValueError)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _plain(value: Any) -> Any:
    """Reduce any container or generator to lists and arrays, so that style does not matter."""
    if value is None or isinstance(value, numbers.Number | str | dict | np.ndarray | Exception):
        return value
    if isinstance(value, (*_PANDAS, pd.Index)):
        return value.to_numpy()
    try:
        items = iter(value)
    except TypeError:
        return value
    return [_plain(item) for item in itertools.islice(items, MOST_ITEMS)]


def _in_form(value: Any, like: Any) -> Any:
    """Convert `value` to the form of `like`, or raise a Hint that ends a sentence about it."""
    if isinstance(like, tuple):
        if not _is_sequence(value) or len(value) != len(like):
            raise Hint(f"must have {len(like)} parts, in the stated order.", "wrong parts")
        return tuple(map(_in_form, value, like))
    if isinstance(like, str):
        if not isinstance(value, str):
            raise Hint("has something else where a name is wanted.", "not a name")
        return value
    if isinstance(value, str):
        raise Hint("is text. Keep numbers as numbers until you print them.", "text for a number")
    array, shape = _numbers(value), np.shape(like)
    if array.shape == shape:
        return array if shape else float(array)
    if not shape:
        raise Hint("has a sequence where one number is wanted.", "sequence for a number")
    if not array.shape:
        raise Hint("has one number where a sequence is wanted.", "number for a sequence")
    if array.ndim > len(shape):
        raise Hint("has one level of brackets too many. Print its shape.", "extra dimension")
    raise Hint("has the wrong number of values. Print its shape.", "wrong number of values")


def _numbers(value: Any) -> NDArray[np.float64]:
    with contextlib.suppress(TypeError, ValueError):
        array = np.asarray(value)
        if array.dtype.kind in "iuf" or all(isinstance(x, numbers.Real) for x in array.flat):
            return array.astype(float)
    raise Hint("is not made of numbers in the form that is asked for.", "wrong type")


def _same(value: Any, expected: Any) -> bool:
    if isinstance(value, _Raised):
        return False
    try:
        value = _in_form(value, expected)
    except Hint:
        return False
    if isinstance(expected, tuple):
        return all(map(_same, value, expected))
    if isinstance(expected, str):
        return bool(value == expected)
    return bool(np.all(np.abs(value - np.asarray(expected)) <= 1e-6 * np.abs(expected) + 1e-18))


def _each_array(change: Function, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_each_array(change, part) for part in value)
    return value if isinstance(value, str) else change(np.asarray(value, dtype=float))


def _wrong_value(results: list[Any], expected: list[Any], what: str) -> tuple[str, str]:
    """Describe wrong values by the slips that any question allows: (message, mistake)."""

    def matches(change: Function, values: list[Any] = results) -> bool:
        return all(map(_same, values, (_each_array(change, right) for right in expected)))

    def in_order(array: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.sort(array, axis=0) if array.ndim else array

    if matches(np.trunc):
        return f"{what} has lost its fractions. Look for an integer type or `//`.", "truncated"
    to_figures = np.vectorize(lambda value, digits: float(f"{value:.{digits}g}"))
    roundings: list[Function] = [functools.partial(np.round, decimals=n) for n in range(13)]
    roundings += [functools.partial(to_figures, digits=n) for n in range(1, 7)]
    if any(map(matches, roundings)):
        return f"{what} is rounded. Round only what you print.", "rounded"
    if matches(lambda array: np.maximum(array, 0)):
        return f"{what} has zero for each negative value. Leave them be.", "clipped at zero"
    if matches(in_order, [_each_array(in_order, result) for result in results]):
        return f"{what} has the right values in the wrong order. Keep the order given.", "reordered"
    if len(results) > 1 and all(_same(result, results[0]) for result in results):
        return f"{what} is the same for different inputs. Use the arguments.", "arguments ignored"
    return f"{what} has the right form but a wrong value. Check each step against the text.", ""


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, _PANDAS):
        return bool(before.equals(after))
    if isinstance(before, np.ndarray):
        return np.array_equal(before, after)
    if isinstance(before, dict):
        return list(before) == list(after)
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_unchanged, before, after))
    return not isinstance(before, numbers.Number) or bool(before == after)


def _brief(value: Any) -> str:
    if isinstance(value, _PANDAS):
        return "X" if value.ndim == 2 else "y"
    return " ".join(repr(value).split())


# The from-scratch watch


def uses_forbidden(function: Function, args: tuple[Any, ...], forbidden: tuple[str, ...]) -> bool:
    """Say whether a call runs forbidden code, under any name. This runs beside the function."""
    ran: list[bool] = []
    monitoring = sys.monitoring

    def note(_code: types.CodeType, _offset: int) -> object:
        frame = sys._getframe(1)
        if not _module(frame).startswith(forbidden):
            return monitoring.DISABLE  # That function then runs at full speed.
        ran.append(not _is_excused(frame.f_back))
        return None

    # Compiled code cannot be watched, so the two compiled searches report themselves.
    trees = (KDTree, BallTree) if NEIGHBOURS in forbidden else ()
    for tree in trees:
        tree.query = lambda *_, **__: ran.append(True)
    tool = next(tool for tool in range(6) if monitoring.get_tool(tool) is None)
    monitoring.use_tool_id(tool, "checks")
    monitoring.register_callback(tool, monitoring.events.PY_START, note)
    monitoring.restart_events()  # What an earlier question allowed, this one may forbid.
    monitoring.set_events(tool, monitoring.events.PY_START)
    try:
        # An error is reported by the rungs that follow.
        with contextlib.suppress(Exception, SystemExit):
            _plain(function(*args))
    finally:
        monitoring.set_events(tool, monitoring.events.NO_EVENTS)
        monitoring.free_tool_id(tool)
        for tree in trees:
            del tree.query
    return any(ran)


def _module(frame: types.FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_excused(frame: types.FrameType | None) -> bool:
    """An import is not a use, and a neighbours model's own calls are not the student's."""
    while frame is not None and frame.f_code is not uses_forbidden.__code__:
        if _module(frame).startswith(("importlib", NEIGHBOURS)):
            return True
        frame = frame.f_back
    return False


# Models and data for tests


class Spy(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A quick ridge regression whose predictions betray how it was fitted.

    Adding, dropping, repeating, mispairing or rescaling a row changes them; reordering rows does
    not. So a returned number shows what the model saw, even if it was cloned or copied.
    """

    def __init__(self, penalty: float = 1.0, n_columns: int | None = None) -> None:
        self.penalty = penalty
        self.n_columns = n_columns

    def _design(self, X: Any) -> NDArray[np.float64]:
        rows = np.asarray(X.to_numpy() if isinstance(X, _PANDAS) else X, dtype=float)
        if rows.ndim != 2 or not len(rows):
            raise ValueError("A model needs a two-dimensional X, with at least one row.")
        return np.column_stack([np.ones(len(rows)), rows[:, : self.n_columns]])

    def fit(self, X: Any, y: Any) -> Self:
        design = self._design(X)
        gram = design.T @ design + self.penalty * np.eye(design.shape[1])
        self.coef_ = np.linalg.solve(gram, design.T @ np.asarray(y, dtype=float))
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        if not hasattr(self, "coef_"):
            raise NotFittedError("Call fit before predict.")
        return np.asarray(self._design(X) @ self.coef_)

    def score(self, X: Any, y: Any) -> float:
        """R², like any regressor's, but with no call that the watch would blame on a student."""
        residuals = np.asarray(y) - self.predict(X)
        return float(1 - residuals @ residuals / (len(y) * np.var(np.asarray(y))))


class Forecaster(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A model that learns nothing: its predictions are already a column of the table."""

    def __init__(self, column: int = 0) -> None:
        self.column = column

    def fit(self, X: Any, y: Any) -> Self:
        self.n_rows_ = len(y)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        return np.asarray(X, dtype=float)[:, self.column]


def table(n: int, n_features: int, seed: int, scale: float = 1.0) -> tuple[pd.DataFrame, pd.Series]:
    """Make up X and y, with no ties. A tiny, negative `scale` exposes rounding and clipping."""
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 2, (n, n_features))
    y = scale * (9 + X[:, 0] + rng.normal(0, 3, n))
    return pd.DataFrame(X, columns=[f"x{i}" for i in range(n_features)]), pd.Series(y, name="y")


def relabelled(data: Any, seed: int = 0) -> Any:
    """Return the same rows in the same order, under index labels that are out of order."""
    return data.set_axis(np.random.default_rng(seed).permutation(len(data)))


@functools.cache
def _wine() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("bordeaux.csv"), index_col="year")


def vintages(*columns: str) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    """Return the wine's X, y and unpriced X afresh, whatever the notebook has done to its own."""
    wine = _wine()
    X, priced = wine[list(columns)], wine["price"].notna()
    return X[priced], wine["price"][priced], X[~priced]
