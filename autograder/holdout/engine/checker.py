"""The checker: it runs test cells where student code can neither read nor alter them."""

import builtins
import contextlib
import linecache
import marshal
import pickle
import random
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from holdout import syntax
from holdout.engine.boundary import changes, checker_end, student_end
from holdout.engine.boundary.checker_end import CheckerEnd, StudentGone
from holdout.engine.boundary.namespace import Namespace
from holdout.engine.compiling import TEST_FILE_PREFIX, compiled
from holdout.engine.outputs import Outputs
from holdout.engine.scoring import STDERR_FAILURE, credit_for
from holdout.engine.steps import Place, Report, Step


class Checker:
    def __init__(self, student: CheckerEnd, outputs: Outputs) -> None:
        vars(builtins)["run_beside_student"] = student.apply
        warnings.showwarning = lambda *_, **__: None
        self.student = student
        self._outputs = outputs
        self._names = Namespace(student)
        self._given: set[str] = set()
        self._bound_by_tests: set[str] = set()

    def run(self, step: Step) -> Report:
        """Raises StudentGone if the student's process did not survive the step."""
        briefing = step.briefing
        self._names.start_cell(briefing)
        self.student.start_cell(briefing.operators, briefing.rehearsing)
        self._set_up(briefing.imports)
        if briefing.place is Place.STUDENT:
            for name in sorted(briefing.shared & self._bound_by_tests):
                self._names.send(name)
            # What a locked cell makes from data that the student has changed is the student's.
            changed = self._changed_by_student(briefing.reads)
            told = self.student.apply(student_end.run_cell, step.run)
            self._names.forget(briefing.takes - (briefing.reads - changed))
            ours = {name: self._names.pop(name) for name in changed - briefing.takes}
            self._set_up(briefing.setup)
            self._names.update(ours)
            report = Report.from_students_process(told)
            report.handed_over = briefing.is_test or self.student.handed_over
            return report
        if step.run.restore:
            self.student.ask(student_end.put_back, step.run.restore)
        self.student.stopped = step.run.stop is not None
        with self._given_data_hidden(briefing.place is Place.CHECKER_WITH_STUDENT_DATA):
            report = self._test(step)
            if self.student.witness and not self.student.lost:
                report.edits_a_copy = self.student.witness.look()
                report.data_differs = bool(self._changed_by_student(briefing.reads))
        if self.student.lost:
            raise StudentGone
        return report

    def _set_up(self, statements: tuple[str, ...]) -> None:
        """Run the instructor's statements. What cannot be made here is left to the student."""
        if not statements:
            return
        touched: set[str] = set()
        is_seeded = any("seed" in statement for statement in statements)
        for statement in statements:
            names = syntax.names(statement)
            stream = None if is_seeded else _random_state()
            try:
                self._execute(statement, compiled(statement))
                # The student may have drawn from a stream that this cell did not seed.
                is_ours = is_seeded or stream == _random_state()
            except Exception:
                is_ours = False
            touched |= names.binds
            if not is_ours:
                changed = {name for name in syntax.changed(statement) if self._is_data(name)}
                self._names.forget(names.binds | changed)
        self._names.forget({n for n in touched if changes.has_identity(self._names.get(n))})
        self._given |= touched
        self._bound_by_tests -= touched
        for name in touched:
            value = self._names.get(name)
            if isinstance(value, type) and value.__module__ == "__main__":
                self.student.given_classes[name] = value

    def _changed_by_student(self, names: frozenset[str]) -> set[str]:
        """Those of the given data whose two copies differ."""
        return {
            name
            for name in filter(self._is_data, names & self._given - self._bound_by_tests)
            if changes.contents(self._names[name]) != self.student.ask(student_end.contents, name)
        }

    def _is_data(self, name: str) -> bool:
        code = (type, types.FunctionType, types.ModuleType)
        return name in self._names and not issubclass(type(self._names[name]), code)

    @contextlib.contextmanager
    def _given_data_hidden(self, hide: bool) -> Iterator[None]:
        names = self._given - self._bound_by_tests if hide else ()
        hidden = {name: self._names.pop(name) for name in names if self._is_data(name)}
        yield
        for name, value in hidden.items():
            self._names.setdefault(name, value)

    def _test(self, step: Step) -> Report:
        report = Report(from_student=False)
        self._outputs.take()
        self._names.may_fetch = True
        try:
            with self._seeding_both():
                value = self._execute(step.run.source, step.code)
            if value is not None:
                plain = self.student.plain(value) if checker_end.is_handle(value) else value
                report.credit = None if checker_end.is_handle(plain) else credit_for(plain)
                self._outputs.show("execute_result", {"text/plain": repr(value)})
            if self._outputs.stderr_writers - {checker_end.__file__}:
                report.error = STDERR_FAILURE
        except BaseException as error:
            self._describe(error, report)
        self._names.send_changes()
        self._names.may_fetch = False
        self._names.forget(self._names.briefing.replaceable)
        self._bound_by_tests |= step.briefing.takes
        report.outputs = self._outputs.take()
        report.held_a_plot = self.student.held_a_plot
        report.used_an_operator = self.student.used_an_operator
        report.doubtful = self.student.refused_an_operator or self.student.refused_a_value
        report.requests, report.handed_over = self.student.requests, self.student.handed_over
        return report

    def _describe(self, error: BaseException, report: Report) -> None:
        self._outputs.fail(
            error, lambda file: "In a test" if file.startswith(TEST_FILE_PREFIX) else None
        )
        frames = traceback.walk_tb(error.__traceback__)
        lines = (n for frame, n in frames if frame.f_code.co_filename.startswith(TEST_FILE_PREFIX))
        report.error, report.line = type(error).__name__, next(lines, 0)
        report.from_student = checker_end.raised_by_student(error)
        with contextlib.suppress(Exception):
            report.message = str(error)
        if isinstance(error, AssertionError) and type(error).__name__ == "Hint":
            details = {key: str(getattr(error, key, "")) for key in ("mistake", "reread")}
            report.hint = {"hint": report.message, **details}

    def _execute(self, source: str, code: bytes) -> Any:
        """Run a cell and return its last value, as a notebook would."""
        if not code:
            raise SyntaxError("only IPython can run this cell")
        statements, last_value = marshal.loads(code)
        file = statements.co_filename
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(statements, self._names)
        return eval(last_value, self._names)

    @contextlib.contextmanager
    def _seeding_both(self) -> Iterator[None]:
        """A test that seeds a global random stream means the student's code to feel it."""
        modules = [vars(sys.modules[m]) for m in ("random", "numpy.random") if m in sys.modules]
        originals = [module["seed"] for module in modules]
        for module in modules:
            module["seed"] = self._also_seeding_student(module["__name__"], module["seed"])
        try:
            yield
        finally:
            for module, original in zip(modules, originals, strict=True):
                module["seed"] = original

    def _also_seeding_student(self, module: str, seed: Callable[..., None]) -> Callable[..., None]:
        def seed_both(*args: Any, **kwargs: Any) -> None:
            seed(*args, **kwargs)
            self.student.apply(student_end.seed, module, *args, **kwargs)

        return seed_both


def _random_state() -> object:
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and pickle.dumps(numpy.get_state())
