"""Sorting what a student wrote by question, and taking out what the handout gave."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename

lazy import numpy as np

from holdout.files import digest
from holdout.grade.copying.fingerprints import MOST_CHARACTERS, Hashes, fingerprints, joined
from holdout.model import (
    Assignment,
    Files,
    MasterNotebook,
    NotebookResult,
    NotebookResults,
    OwnWork,
    Role,
    Writing,
    python_sources,
)
from holdout.result import label_of

type _Piece = tuple[str, bool, str]
"""A label, whether it is code, and the text."""


class Handout:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment

    def own_work(self, files: Files, ran: NotebookResults) -> OwnWork:
        modules = {path: data for path, data in files.items() if self._is_own_module(path, data)}
        pieces = [
            piece
            for master, result in zip(self._assignment.masters, ran, strict=True)
            for piece in self._pieces(master, result)
        ]
        for path, data in sorted(modules.items()):
            label = path if path in self._assignment.editable_files else "other Python files"
            pieces.append((label, True, data[:MOST_CHARACTERS].decode(errors="replace")))
        texts = defaultdict[tuple[str, bool], list[str]](list)
        for label, is_code, text in pieces:
            texts[label, is_code].append(text.strip("\n"))
        writings = (self._writing(*place, "\n\n".join(parts)) for place, parts in texts.items())
        own = tuple(writing for writing in writings if writing.hashes)
        contents = [*(files[result.file] for result in ran if result.file), *modules.values()]
        checksums = sorted(hashlib.sha256(data).hexdigest() for data in contents)
        is_attempt = own and (modules or not all(map(_is_unanswered, ran)))
        return OwnWork(digest(checksums) if is_attempt else "", own)

    @cached_property
    def solution(self) -> Hashes:
        """Of its code, which shows the usual way even where a class is too small to."""
        return joined(
            fingerprints(master.solutions[cell.name], is_code=True).hashes
            for master in self._assignment.masters
            for cell in master.cells
            if cell.is_code and cell.name in master.solutions
        )

    @cached_property
    def _given(self) -> frozenset[int]:
        """Prose is read as code too, since a prompt may give some, and code as prose."""
        texts = [cell.source for master in self._assignment.masters for cell in master.cells]
        texts += python_sources(self._assignment.editable_files)
        found = (fingerprints(text, is_code).hashes for text in texts for is_code in (True, False))
        return frozenset(joined(found).tolist())

    def _is_own_module(self, path: str, data: bytes) -> bool:
        given = self._assignment.files | self._assignment.editable_files
        # By its name alone, since the work may have been handed in inside a folder.
        is_replaced = basename(path) in map(basename, self._assignment.files)
        return path.endswith(".py") and not is_replaced and data not in given.values()

    def _pieces(self, master: MasterNotebook, result: NotebookResult) -> Iterator[_Piece]:
        """A cell that the student added goes with the nearest answer or task."""
        cells, given = [ran.cell for ran in result.cells], {cell.source for cell in master.cells}
        anchors = [i for i, cell in enumerate(cells) if cell.role in (Role.ANSWER, Role.TASK)]
        for index, cell in enumerate(cells):
            if cell.is_students and cell.source not in given:
                at = min(anchors, key=lambda anchor: abs(anchor - index), default=None)
                name = "added cells" if at is None else cells[at].name
                yield label_of(master.name, name, self._assignment), cell.is_code, cell.source

    def _writing(self, label: str, is_code: bool, text: str) -> Writing:
        found = fingerprints(text, is_code)
        own = np.array(sorted(set(found.hashes.tolist()) - self._given), "<u8")
        return Writing(label, is_code, text[: found.end], own.tobytes())


def hashes_of(writing: Writing) -> Hashes:
    return np.frombuffer(writing.hashes, "<u8")


def _is_unanswered(result: NotebookResult) -> bool:
    """An older handout differs from today's, though its student has written nothing."""
    cells = [ran.cell for ran in result.cells]
    asked = {cell.name for cell in cells if cell.role in (Role.ANSWER, Role.TASK)}
    return not cells or bool(asked and asked <= result.unanswered)
