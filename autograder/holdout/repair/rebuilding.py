"""A submitted notebook's cells, made whole: the instructor's cells and all the student's work."""

from dataclasses import dataclass, replace

from holdout import syntax
from holdout.model import SKIP_TAG, Cell, MasterNotebook, Note, Role
from holdout.repair.inlined import with_attachments
from holdout.repair.matching import Piece, match, squeezed, wanted_names
from holdout.repair.old_points import with_todays_points
from holdout.repair.ordering import arrange
from holdout.repair.recovery import Recovery, as_code, is_attempt

_MAX_PARTS = 20  # each join parses all that came before it


@dataclass(frozen=True)
class Repaired:
    cells: list[Cell]
    """Each of the handout's named cells appears exactly once."""
    answers: dict[str, str]
    """The text of each answer that was attempted."""
    unanswered: frozenset[str]
    notes: tuple[Note, ...]
    file: str = ""


def rebuild(master: MasterNotebook, submitted: list[Cell]) -> Repaired:
    """Match the cells to the handout's, recover stray answers, and put all in running order."""
    pieces = match(master, with_todays_points(master, submitted))
    recovery = Recovery(master, pieces)
    pieces.sort(key=lambda piece: piece.position)
    repairs: dict[str, list[str]] = {}
    answers = {}
    for slot, given in enumerate(master.cells):
        copies = [piece for piece in pieces if piece.slot == slot]
        if given.role is Role.ANSWER:
            repair = _settle_answer(given, copies, pieces)
            if text := "\n".join(p.cell.source for p in copies if is_attempt(given, p.cell)):
                answers[given.name] = text
        elif given.role is not Role.FREE:
            repair = _settle_locked(given, copies)
        else:
            repair = ""
        if not copies and (given.role is not Role.FREE or _is_missed(given, pieces)):
            pieces.append(Piece(given, -1, slot))
            repair = (
                "Put back missing cells" if given.role is not Role.FREE or given.is_code else ""
            )
        if repair:
            repairs.setdefault(repair, []).append(given.name or f"cell {slot + 1}")
    order, moved = arrange(master, pieces)
    if moved:
        repairs["Moved back into place"] = [master.cells[slot].name for slot in sorted(moved)]
    notes = [Note(f"{repair}: {', '.join(names)}.") for repair, names in repairs.items()]
    names = {cell.name for cell in master.cells if cell.role is Role.ANSWER}
    return Repaired(
        cells=_cells(master, order),
        answers=answers,
        unanswered=frozenset(names - answers.keys() - recovery.uncertain),
        notes=(*notes, *recovery.notes, *_second_thoughts(master, order)),
    )


def _settle_locked(given: Cell, copies: list[Piece]) -> str:
    """Put the instructor's cell in each copy's place, and say so if one was edited."""
    edited = any(
        squeezed(piece.cell.source) != squeezed(given.source)
        or piece.cell.cell_type != given.cell_type
        or (piece.cell.has_tag(SKIP_TAG) and not given.has_tag(SKIP_TAG))
        for piece in copies
    )
    for piece in copies:
        piece.cell = given
    return "Used the instructor's version of" if edited else ""


def _settle_answer(given: Cell, copies: list[Piece], pieces: list[Piece]) -> str:
    """Leave the attempts, in the right cell type, and say what was amiss."""
    attempts = [piece for piece in copies if is_attempt(given, piece.cell)]
    repair = ""
    if any(piece.recovered for piece in attempts):
        repair = "Found the answer in another cell"
    elif any(piece.cell.cell_type != given.cell_type for piece in attempts):
        repair = "Restored the cell type of"
    elif len(attempts) > 1:
        repair = "Used every part of the copied or split answer"
    kept: list[Piece] = []
    may_join = len(attempts) <= _MAX_PARTS
    for piece in attempts or copies[:1]:
        piece.cell = as_code(piece.cell) if given.is_code else piece.cell
        # A cell split in the middle of a block runs only when it is joined up again.
        if kept and (
            not given.is_code or (may_join and _continues(kept[-1].cell.source, piece.cell.source))
        ):
            first, separator = kept[-1].cell, "\n" if given.is_code else "\n\n"
            source = first.source + separator + piece.cell.source
            attachments = first.attachments | piece.cell.attachments
            kept[-1].cell = replace(first, source=source, attachments=attachments)
        else:
            kept.append(piece)
    pieces[:] = [piece for piece in pieces if piece in kept or piece not in copies]
    copies[:] = kept
    return repair


def _continues(first: str, second: str) -> bool:
    """Whether two cells are Python only when they are joined."""
    is_whole = syntax.parse(first) and syntax.parse(second) and "return" not in second.split()[:1]
    return not is_whole and syntax.parse(f"{first}\n{second}") is not None


def _is_missed(given: Cell, pieces: list[Piece]) -> bool:
    """An editable cell goes back only if nothing of the student's has taken its place."""
    if not given.is_code:
        return True
    binds = syntax.names(given.source).binds
    bound = (syntax.names(p.cell.source).binds for p in pieces if p.cell.is_code)
    if missing := binds.difference(*bound):
        return missing == binds or binds - missing <= syntax.names(given.source).imports
    return False


def _cells(master: MasterNotebook, order: list[Piece]) -> list[Cell]:
    """The last part of an answer carries its name, as in nbgrader."""
    last = {piece.slot: piece for piece in order}
    cells = []
    for piece in order:
        given = None if piece.slot is None else master.cells[piece.slot]
        own = with_attachments(piece.cell, given)
        if given is None or given.role is Role.FREE:
            cells.append(replace(own, name=""))
        elif given.role is not Role.ANSWER:
            cells.append(given)
        elif last[piece.slot] is piece:
            work = {"attachments": own.attachments, "ran_for_student": own.ran_for_student}
            cells.append(replace(given, source=own.source, **work))  # type: ignore[arg-type]
        else:
            cells.append(
                Cell("code", piece.cell.source, ran_for_student=piece.cell.ran_for_student)
            )
    return cells


def _second_thoughts(master: MasterNotebook, order: list[Piece]) -> list[Note]:
    """A function defined again, differently, after its tests have run."""
    notes = []
    roles = [Role.FREE if p.slot is None else master.cells[p.slot].role for p in order]
    for slot, wanted in wanted_names(master).items():
        first = next(place for place, piece in enumerate(order) if piece.slot == slot)
        tested = next((i for i in range(first, len(order)) if roles[i] is Role.TEST), len(order))
        graded = {squeezed(piece.cell.source) for piece in order[first:tested]}
        for piece in order[tested:]:
            is_new = piece.slot in (None, slot) and squeezed(piece.cell.source) not in graded
            if is_new and (again := syntax.names(piece.cell.source).defines & wanted):
                text = f"{min(again)} is defined again after its tests. The first one was graded."
                notes.append(Note(text, needs_look=True))
                break
    return notes
