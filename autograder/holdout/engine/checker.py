"""The checker: it runs test cells where student code can neither read nor alter them."""

import builtins
import contextlib
import linecache
import marshal
import sys
import traceback
import types
import warnings
from typing import Any

from holdout.engine import telling
from holdout.engine.boundary import checker_end, remote_calls, streams, student_hooks
from holdout.engine.boundary.checker_end import CheckerEnd, StudentGone, Terms
from holdout.engine.boundary.effect_recorder import EffectRecorder
from holdout.engine.boundary.errors import raised_by_student
from holdout.engine.boundary.handles import is_handle
from holdout.engine.boundary.namespace import Namespace
from holdout.engine.compiling import TEST_FILE_PREFIX, compiled
from holdout.engine.doubts import Doubt, lacks_from
from holdout.engine.given import Given
from holdout.engine.outputs import Outputs
from holdout.engine.scoring import STDERR_FAILURE, note_last_value
from holdout.engine.seeding import Seeding
from holdout.engine.steps import CellPlan, Place, Report, Step
from holdout.engine.values import nans
from holdout.model import Output


class Checker:
    def __init__(self, student: CheckerEnd, outputs: Outputs) -> None:
        vars(builtins)["run_beside_student"] = student.apply
        vars(builtins)["show_student"] = self._show_student
        self._told: list[Output] = []
        warnings.showwarning = self._note_warning
        self.student = student
        self._outputs = outputs
        self._names = Namespace(student)
        self._given = Given(self._names, student, lambda code: self._execute(code, compiled(code)))
        self._seeding = Seeding(student)
        self._bound_by_tests: set[str] = set()
        self._stand_ins: dict[str, Any] = {}

    def run(self, step: Step) -> Report:
        """Raises StudentGone if the student's process did not survive the step."""
        cell_plan = step.cell_plan
        self._names.start_cell(cell_plan)
        self._stand_ins = {n: f for n, f in self._stand_ins.items() if n not in cell_plan.forget}
        self.student.start_cell(Terms())
        self._bound_by_tests -= self._given.set_up(cell_plan.imports)
        if not step.run.source:  # a test that this run can do without
            return Report()
        report = self._test(step) if cell_plan.is_test else self._cell(step)
        if self.student.lost:
            raise StudentGone
        traffic = self.student.traffic
        report.handed_over |= traffic.handed_over
        report.met_a_stand_in = self._met_a_stand_in(report)
        self._stand_ins |= {name: self._names.sent.get(name) for name in report.replaced}
        return report

    def _cell(self, step: Step) -> Report:
        """Any cell but a test. The student's process runs it, and we follow where it is locked."""
        cell_plan = step.cell_plan
        if not (cell_plan.setup or cell_plan.takes):
            return self._run_beside_student(step)
        # What a locked cell makes from data that the student has changed is the student's.
        changed = self._given.unlike(cell_plan.reads)
        states = self.student.ask(streams.states)
        report = self._run_beside_student(step)
        self._names.leave_to_student(cell_plan.takes - cell_plan.reads)
        with self._seeding.following(states):
            made = self._given.set_up(cell_plan.setup) | cell_plan.takes
        self._bound_by_tests -= made
        report.unlike = sorted(self._given.compare(made, cell_plan, bool(changed)))
        return report

    def _run_beside_student(self, step: Step) -> Report:
        lent = self._given.to_lend(step.cell_plan.lent)
        return Report.from_students_process(
            self.student.apply(remote_calls.run_cell, step.run, lent)
        )

    def _test(self, step: Step) -> Report:
        cell_plan, student = step.cell_plan, self.student
        is_beside = cell_plan.place is Place.STUDENT
        functions = cell_plan.replaceable - cell_plan.mocked
        given = None if is_beside else list(self._given.values(cell_plan.reads - cell_plan.theirs))
        student.ask(
            student_hooks.begin_test, step.run.restore, functions, cell_plan.subjects, given
        )
        report = self._test_beside_student(step) if is_beside else self._test_here(step)
        seen = student.ask(
            student_hooks.end_test, cell_plan.keeps_stand_ins, cell_plan.leaves_values
        )
        report.replaced = sorted(functions.intersection(seen["replaced"]))
        report.lacks |= lacks_from(seen["lacks"])
        if not is_beside:
            self._sum_up(report, seen, cell_plan)
        return report

    def _test_beside_student(self, step: Step) -> Report:
        cell_plan = step.cell_plan
        for name in sorted(cell_plan.shared & self._bound_by_tests):
            self._names.send(name)
        report = self._run_beside_student(step)
        report.handed_over = True
        self._names.leave_to_student(cell_plan.takes)
        self._bound_by_tests -= self._given.set_up(cell_plan.setup)
        return report

    def _test_here(self, step: Step) -> Report:
        """Run a test in the checker, with the student's variables fetched as it needs them."""
        cell_plan, report = step.cell_plan, Report(from_student=False)
        if cell_plan.rehearsing:
            report.unlike = sorted(self._given.unlike(cell_plan.reads))
        if not cell_plan.keeps_stand_ins:  # they are gone from the student's process only
            stand_ins = self._stand_ins.items()
            self._names.update({n: f for n, f in stand_ins if f and n not in cell_plan.subjects})
        self._outputs.take()
        self._told = []
        with self._given.during_test(cell_plan), self._seeding.mirrored() as self._draws:
            recorder = self._recorder(cell_plan)
            self.student.start_cell(self._terms(step, recorder))
            self._names.may_fetch = True
            with recorder.watching() if recorder else contextlib.nullcontext():
                self._evaluate(step, report)
            self._names.send_changes()
            self._names.may_fetch = False
        self._names.leave_to_student(cell_plan.replaceable)
        self._given.taken_by_a_test(cell_plan.takes)
        self._bound_by_tests |= cell_plan.takes
        report.outputs, report.told = self._outputs.take(), self._told
        if recorder:
            self.student.traffic.doubts |= recorder.doubts
            report.acts_on, report.changes_a_helper = recorder.acts_on, recorder.changes_a_helper
        return report

    def _show_student(self, text: str, figure: Any = None, alt: str = "") -> None:
        self._told += telling.outputs_for(text, figure, alt)

    def _recorder(self, cell_plan: CellPlan) -> EffectRecorder | None:
        if not cell_plan.rehearsing:
            return None
        recorder = EffectRecorder(cell_plan.helpers, cell_plan.modules)
        recorder.crossed(self._names[name] for name in cell_plan.reads & self._names.keys())
        return recorder

    def _terms(self, step: Step, recorder: EffectRecorder | None) -> Terms:
        cell_plan, numpy = step.cell_plan, sys.modules.get("numpy")
        return Terms(
            operators=cell_plan.operators,
            numpy_errors=numpy.geterr() if numpy and cell_plan.sets_numpy_errors else None,
            nans_as=cell_plan.nans_as,
            barred=frozenset(id(self._stand_ins.get(name)) for name in cell_plan.subjects),
            stopped=step.run.stop is not None,
            recorder=recorder,
        )

    def _evaluate(self, step: Step, report: Report) -> None:
        """Run the test's code, and put its last value or its error in the report."""
        try:
            value = self._execute(step.run.source, step.code)
            if value is not None:
                plain = self.student.plain(value) if is_handle(value) else value
                note_last_value(report, None if is_handle(plain) else plain)
                self._outputs.show("execute_result", {"text/plain": repr(value)})
            if self._outputs.stderr_writers - {checker_end.__file__}:
                report.error = STDERR_FAILURE
        except BaseException as error:
            self._describe(error, report)

    def _sum_up(self, report: Report, seen: dict[str, Any], cell_plan: CellPlan) -> None:
        """`seen` is the word of the student's process. Denying it all gains only an honest pass."""
        traffic = self.student.traffic
        stand_ins = {id(self._names.sent.get(name)) for name in cell_plan.replaceable}
        signs = {
            Doubt.SHARED: seen["stale"] or (seen["crossed twice"] and cell_plan.helpers),
            Doubt.CHANCE: seen["drew"] and self._draws.any(),
            Doubt.SIDE_EFFECT: seen["changed"],
            Doubt.TESTS_OWN: traffic.called_back - stand_ins,
        }
        doubts = traffic.doubts | {doubt for doubt, sign in signs.items() if sign}
        may_be_mixed = report.error and self._given.is_partly_theirs(cell_plan)
        if doubts or may_be_mixed or cell_plan.doubts or cell_plan.rehearsing:
            # What the answer changed while this test ran is for a second opinion to see.
            watched = cell_plan.reads.difference(() if cell_plan.rehearsing else seen["changed"])
            report.unlike = sorted({*report.unlike, *self._given.unlike(watched)})
        if may_be_mixed and set(report.unlike) - cell_plan.theirs:
            doubts.add(Doubt.MIXED)
        report.doubts, report.fetched = sorted(doubts), self._names.fetched()
        report.requests, report.nans = traffic.requests, dict(traffic.nans)
        report.held_a_plot, report.used_an_operator = traffic.held_a_plot, traffic.used_an_operator
        report.equals_anything = traffic.equals_anything
        report.sets_numpy_errors = traffic.sent_numpy_errors

    def _met_a_stand_in(self, report: Report) -> bool:
        """We see calls of our own functions. Any other stand-in may have been used unseen."""
        traffic = self.student.traffic
        missed_a_part = AttributeError in traffic.raised or report.error == "AttributeError"
        return any(
            id(value) in traffic.called_back
            or missed_a_part
            or type(value) is not types.FunctionType
            for value in self._stand_ins.values()
        )

    def _note_warning(self, message: object, *_: object, **__: object) -> None:
        """Warnings cost nothing, but a test may have made a NaN of its own from the answer."""
        if nans.WARNING in str(message):
            self.student.traffic.nans[nans.UNSEEN] = 1

    def _describe(self, error: BaseException, report: Report) -> None:
        """Put a test's error in the report, with its line and any hint."""
        self._outputs.fail(
            error, lambda file: "In a test" if file.startswith(TEST_FILE_PREFIX) else None
        )
        frames = traceback.walk_tb(error.__traceback__)
        lines = (n for frame, n in frames if frame.f_code.co_filename.startswith(TEST_FILE_PREFIX))
        report.error, report.line = type(error).__name__, next(lines, 0)
        report.from_student = raised_by_student(error)
        with contextlib.suppress(Exception):
            report.message = str(error)
        if isinstance(error, AssertionError) and type(error).__name__ == "Hint":
            details = {key: str(getattr(error, key, "")) for key in ("mistake", "reread")}
            report.hint = {"hint": report.message, **details}
        traffic = self.student.traffic
        # A test may catch the student's error, and fail in its own words. Others were expected.
        is_retold = error.__context__ is not None and raised_by_student(error.__context__)
        if report.from_student or is_retold or (report.hint and traffic.last_call_raised):
            report.raised_at = traffic.raised_at

    def _execute(self, source: str, code: bytes) -> Any:
        """Run a cell and return its last value, as a notebook would."""
        if not code:
            raise SyntaxError("only IPython can run this cell")
        statements, last_value = marshal.loads(code)
        file = statements.co_filename
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(statements, self._names)
        return eval(last_value, self._names)
