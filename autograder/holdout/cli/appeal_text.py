"""The answer to an appeal, in words."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from holdout.cli import common, listing
from holdout.course.history import Grading, MarkState
from holdout.course.versions import revisions
from holdout.lms.model import Person
from holdout.mark.appeal import Appeal
from holdout.model import HandMark
from holdout.result import label_of, number, questions_of

_DIGITS_SHOWN = 12


def account(appeal: Appeal, base: Path) -> str:
    """Paths are given from `base`."""
    told, result = _Account(appeal), appeal.result
    who = listing.who(appeal.student, Person(appeal.name))
    who += f", in the group {result.name}" if result.group else ""
    opening = [f"{appeal.assignment.name}, {who}: {told.headline()}"]
    opening += ["They are excused from it."] * appeal.is_excused
    sections = {
        "Attempts": told.attempts(base),
        "Gradings": told.gradings(),
        "Marks and comments": told.marks(),
        "Scores": told.scores(),
        "Lateness": told.lateness(),
        "Exports": told.exports(),
    }
    head = "".join(f"{common.printable(line)}\n" for line in opening)
    return "\n".join([head, *(_section(title, lines) for title, lines in sections.items())])


def tests(appeal: Appeal) -> str:
    return _section("Tests, for staff only", _Account(appeal).tests())


def _section(title: str, lines: Iterator[str]) -> str:
    return "\n  ".join([title, *([common.printable(line) for line in lines] or ["none"])]) + "\n"


class _Account:
    """Each method gives the lines of one section."""

    def __init__(self, appeal: Appeal) -> None:
        self._appeal, self._result, self._history = appeal, appeal.result, appeal.history

    def headline(self) -> str:
        result = self._result
        if not (self._appeal.attempts or result.record or result.detail):
            return "not handed in"
        state = ": ".join(filter(None, (result.hold, result.detail)))
        score = f"{number(result.score)} / {number(result.possible)}"
        return state if not result.is_graded else f"{score} so far; {state}" if state else score

    def attempts(self, base: Path) -> Iterator[str]:
        for place, work in enumerate(self._appeal.attempts, 1):
            facts = [f"handed in {self._time(work.handed_in)}"]
            if attempt := work.collected:
                facts += ["flagged as late"] * attempt.is_flagged_late
                facts.append(f"collected {self._time(attempt.time)} from {attempt.download}")
            folder = work.folder.relative_to(base) if base in work.folder.parents else work.folder
            yield f"{place}. {folder}: {', '.join(facts)}"

    def gradings(self) -> Iterator[str]:
        digests = list(self._appeal.versions)
        for grading in self._history.gradings:
            is_known = grading.tests in digests
            tests = (
                f", with set {digests.index(grading.tests) + 1} of the tests" if is_known else ""
            )
            yield f"{self._time(grading.time)}: {grading.status}{tests}"
            yield from (f"  {self._file(path, grading)}" for path in grading.files)
            yield from (f"  {line}" for line in self._verdicts(grading))
        notes = self._result.record.notes if self._result.record else ()
        yield from (f"Note: {note.text}" for note in notes)

    def marks(self) -> Iterator[str]:
        last: dict[str, MarkState] = {}
        for state in self._history.marks:
            label = label_of(state.notebook, state.cell, self._appeal.assignment)
            before, after = _given(last.get(label)), _given(state)
            cause = ", ".join(filter(None, (state.by and f"by {state.by}", state.why)))
            if after != before:
                what = f"{before} -> {after} ({cause})"
            elif cause:
                what = f"confirmed ({cause})"
            else:
                what = f"waits for review, since it {state.waits}"
            yield f"{self._time(state.time)}: {label}: {what}"
            last[label] = state
        for state in (second.state for second in self._history.second_marks):
            label = label_of(state.notebook, state.cell, self._appeal.assignment)
            yield f"{self._time(state.time)}: {label}: second mark: {_given(state)} (by {state.by})"
        for look in self._history.looks:
            yield f'{self._time(look.time)}: {look.by} read the note "{look.note}"'

    def scores(self) -> Iterator[str]:
        rows = []
        for score in self._result.scores if self._result.is_graded else ():
            how = "by hand" if score.is_by_hand else "automatic"
            how = (
                "waits for review" if score.review else how if score.value is not None else "waits"
            )
            rows.append((score.question.label, _out_of(score.value, score.question.points), how))
        return _table(rows)

    def lateness(self) -> Iterator[str]:
        result = self._result
        if result.is_time_unknown:
            yield "The time of handing in is unknown. Give it in lateness.csv."
        if deadline := self._appeal.own_deadline:
            yield f"Their own deadline is {self._time(deadline)}."
        if late := result.late:
            yield (
                f"Handed in {self._time(late.handed_in)}, and due {self._time(late.deadline)}: "
                f"{listing.counted(late.days, 'day')} late, which costs {number(late.percent)}%."
            )
        if result.deduction and result.is_graded:
            source = "" if late else ", by nbgrader's late penalty"
            points, deduction = number(result.points), number(result.deduction)
            yield f"{points} - {deduction} = {number(result.score)}{source}"

    def exports(self) -> Iterator[str]:
        exports, result = self._history.exports, self._result
        for export in exports:
            facts = [number(export.score)]
            facts += [f"scaled to {number(export.written)}"] * (export.written != export.score)
            facts += [f"to {export.sheet}", f"by {export.by}"] * bool(export.sheet)
            facts += [f'in the column "{export.column}"'] * bool(export.column)
            yield f"{self._time(export.time)}: {', '.join(facts)}"
        if exports and (result.hold or exports[-1].score != result.score):
            yield "That is no longer the final score."

    def tests(self) -> Iterator[str]:
        versions = self._appeal.versions
        met = [versions[g.tests] for g in self._history.gradings if g.tests in versions]
        for question in questions_of(self._appeal.assignment):
            known = revisions(versions.values(), question.notebook, question.name)
            for code in revisions(met, question.notebook, question.name):
                yield f"# {question.label}, version {known.index(code) + 1}"
                yield from (*code.expandtabs().splitlines(), "")

    def _file(self, path: str, grading: Grading) -> str:
        checksum, attempts = grading.files[path], enumerate(self._appeal.attempts, 1)
        places = [str(place) for place, work in attempts if work.checksums.get(path) == checksum]
        where = f"attempt {' and '.join(places)}" if places else "an attempt that was not kept"
        time = f", handed in {self._time(grading.handed_in)}" if grading.handed_in else ""
        return f"{path} of {where}{time} (SHA-256 {checksum[:_DIGITS_SHOWN]})"

    def _verdicts(self, grading: Grading) -> Iterator[str]:
        versions, rows = self._appeal.versions, []
        used = [versions[grading.tests]] if grading.tests in versions else []
        for notebook, verdicts in grading.verdicts.items():
            for cell, verdict in verdicts.items():
                known = revisions(versions.values(), notebook, cell)
                version = [f"version {known.index(c) + 1}" for c in revisions(used, notebook, cell)]
                said = verdict.hint or verdict.reason or ("passed" if verdict.score else "")
                label = label_of(notebook, cell, self._appeal.assignment)
                score = _out_of(verdict.score, verdict.points)
                rows.append((label, "".join(version), score, " ".join(said.split())))
        return _table(rows)

    def _time(self, time: datetime | None) -> str:
        local = time and time.astimezone(self._appeal.zone or UTC)
        return f"{local:%Y-%m-%d %H:%M:%S %Z}" if local else "at an unknown time"


def _given(state: MarkState | None) -> str:
    mark = listing.hand_mark(state.given if state else HandMark())
    if not (state and state.ticks):
        return mark
    parts = [f"{number(item.points)}: {item.text}" for item in state.ticks.items]
    parts += [f"{number(state.ticks.adjustment)}: adjustment"] * bool(state.ticks.adjustment)
    return f"{mark} [{'; '.join(parts)}]"


def _out_of(value: float | None, points: float) -> str:
    return f"{'-' if value is None else number(value)} / {number(points)}"


def _table(rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
