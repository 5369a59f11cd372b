"""What Holdout remembers of each submission, in .holdout/<assignment>/graded/<student>/."""

import contextlib
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import filelock
import msgspec

from holdout.course.course import Course
from holdout.course.permissions import lock_on, share
from holdout.engine.probes.subjects import Surveyed
from holdout.files import write_atomically
from holdout.model import AnswerGroup, Behaviour, Comparison, NotebookResult, OwnWork, Record


@dataclass(frozen=True)
class Receipt:
    """Written last of all, so it vouches for the gradebook rows and files before it."""

    record: Record
    work: str
    """A digest of the submission and its tests."""
    grader: str
    """A digest of how it was graded."""
    page: str = ""
    """A digest of the feedback pages as we wrote them, and of the marks and notices on them."""
    format: int = 1


class Records:
    def __init__(self, course: Course, assignment: str) -> None:
        self._folder = course.state(assignment) / "graded"
        self._groups = course.state(assignment) / "groups.json"
        self._comparison = course.state(assignment) / "comparison.json"

    def receipt(self, student: str) -> Receipt | None:
        return _read(self._folder / student / "receipt.json", Receipt)

    def record(self, student: str) -> Record | None:
        receipt = self.receipt(student)
        return receipt.record if receipt else None

    def results(self, student: str, earlier: str = "") -> tuple[NotebookResult, ...] | None:
        """Enough to write the feedback pages again. `earlier` is the digest of replaced work."""
        return _read(self._results(student, earlier), tuple[NotebookResult, ...])

    def results_stamp(self, student: str) -> tuple[int, int] | None:
        """It changes when they do."""
        return _stamp(self._results(student))

    def keep_results(self, student: str, work: str) -> None:
        """Before new work replaces them, so that a marker can be shown what has changed."""
        with contextlib.suppress(FileNotFoundError):
            if not (path := self._results(student, work)).exists():
                write_atomically(path, self._results(student).read_bytes())

    def behaviours(self, student: str) -> dict[str, tuple[Behaviour, ...]]:
        path = self._folder / student / "behaviours.json"
        return _read(path, dict[str, tuple[Behaviour, ...]]) or {}

    def groups(self) -> list[AnswerGroup]:
        return _read(self._groups, list[AnswerGroup]) or []

    def save_groups(self, groups: list[AnswerGroup]) -> None:
        write_atomically(self._groups, msgspec.json.encode(groups))

    def own_work(self, student: str) -> OwnWork | None:
        return _read(self._own_work(student), OwnWork)

    def own_work_stamp(self, student: str) -> tuple[int, int] | None:
        return _stamp(self._own_work(student))

    def save_own_work(self, student: str, work: OwnWork) -> None:
        write_atomically(self._own_work(student), msgspec.json.encode(work))

    def comparison(self) -> Comparison:
        return _read(self._comparison, Comparison) or Comparison()

    def save_comparison(self, comparison: Comparison) -> None:
        write_atomically(self._comparison, msgspec.json.encode(comparison))

    def survey(self, key: str) -> Surveyed:
        """The key covers our own code, so no other release's file is ever unpickled."""
        with contextlib.suppress(FileNotFoundError, pickle.UnpicklingError, EOFError):
            return dict(pickle.loads(self._folder.with_name(f"survey-{key}").read_bytes()))
        return {}

    def save_survey(self, key: str, surveyed: Surveyed) -> None:
        for old in self._folder.parent.glob("survey-*"):
            old.unlink()
        write_atomically(self._folder.with_name(f"survey-{key}"), pickle.dumps(surveyed))

    def withdraw_receipt(self, student: str) -> None:
        """Keep its record, but let it vouch for nothing."""
        if receipt := self.receipt(student):
            self.save_receipt(replace(receipt, work=""))

    def save_receipt(self, receipt: Receipt) -> None:
        path = self._folder / receipt.record.student / "receipt.json"
        write_atomically(path, msgspec.json.encode(receipt))

    def save_results(self, student: str, results: tuple[NotebookResult, ...]) -> None:
        public = [
            replace(
                result, cells=tuple(ran.without_secrets() for ran in result.cells), behaviours=()
            )
            for result in results
        ]
        write_atomically(self._results(student), msgspec.json.encode(public))
        behaviours = {result.name: result.behaviours for result in results}
        write_atomically(
            self._folder / student / "behaviours.json", msgspec.json.encode(behaviours)
        )

    def _results(self, student: str, earlier: str = "") -> Path:
        return self._folder / student / f"results{earlier and '-'}{earlier[:16]}.json"

    def _own_work(self, student: str) -> Path:
        return self._folder / student / "own-work.json"


def _stamp(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(FileNotFoundError):
        facts = path.stat()
        return facts.st_mtime_ns, facts.st_size
    return None


def _read[Stored](path: Path, kind: type[Stored]) -> Stored | None:
    """None if it is absent or damaged, in which case the submission is graded again."""
    with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    return None


@contextlib.contextmanager
def exclusively(course: Course) -> Iterator[None]:
    """One command at a time changes a course."""
    lock = lock_on(course, ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print("Waiting for another holdout command in this course to finish.", file=sys.stderr)
        lock.acquire()
    with contextlib.ExitStack() as ending:
        ending.callback(lock.release)
        for folder in (course.state(""), course.root / "grades"):
            ending.callback(share, course, folder)
        yield
