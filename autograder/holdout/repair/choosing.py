"""Finding each of the assignment's notebooks among a student's files, by content."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from holdout import syntax
from holdout.files import collides
from holdout.model import Assignment, Cell, Files, MasterNotebook, Note, NotGradable, Status
from holdout.repair import setup_cell
from holdout.repair.reading import read_cells
from holdout.repair.rebuilding import Repaired, rebuild

MAX_CANDIDATES = 50
_CLEARLY_BETTER = 1.5
_EXPORTS = (".pdf", ".html", ".htm", ".docx", ".odt", ".zip", ".gz", ".tar", ".7z", ".rar")
_NOTEBOOK_TEXT = re.compile(rb'"(cells|cell_type|nbformat)"\s*:|^# (In\[|%%)', re.MULTILINE)
_COLAB = re.compile(rb'"colab": ?\{')


@dataclass(frozen=True)
class Found:
    """A submission, sorted into the assignment's notebooks and everything else."""

    notebooks: dict[str, Repaired | NotGradable]
    other_files: Files


def landmarks(cells: Iterable[Cell]) -> frozenset[str]:
    """What a notebook can be recognised by, even after much of it has been changed."""
    found = set()
    for cell in cells:
        found |= {f"name {cell.name}", f"text {' '.join(cell.source.split())[:200]}"}
        if cell.is_code:
            found |= {f"defines {name}" for name in syntax.names(cell.source).defines}
    return frozenset(found - {"name ", "text "})


def find_notebooks(assignment: Assignment, files: Files) -> Found:
    """Each notebook repaired, or else the reason why it cannot be graded."""
    paths = sorted(path for path, data in files.items() if may_be_notebook(path, data))
    if len(paths) > MAX_CANDIDATES:
        raise NotGradable(Status.TOO_LARGE, f"It has more than {MAX_CANDIDATES} notebooks.")
    candidates: dict[str, dict[str, list[Cell]]] = {h.name: {} for h in assignment.masters}
    rejected: dict[str, NotGradable] = {}
    for path in paths:
        try:
            cells = read_cells(files[path])
            candidates[_recognise(assignment, path, cells)][path] = cells
        except NotGradable as problem:
            rejected[path] = NotGradable(problem.status, f"{path} {problem.reason}.")
    used = {*found for found in candidates.values()}
    others = {path: data for path, data in files.items() if path not in paths}
    given = {path.rpartition("/")[2] for path in (*assignment.files, *assignment.editable_files)}
    strays = {p: data for p, data in others.items() if p.rpartition("/")[2] not in given}
    from_colab = {path for path in used if _COLAB.search(files[path])}
    notebooks: dict[str, Repaired | NotGradable] = {}
    for master in assignment.masters:
        if candidates[master.name]:
            notebooks[master.name] = _choose(master, candidates[master.name], rejected, from_colab)
        else:
            notebooks[master.name] = _why_missing(master, rejected, strays)
    # A notebook handed in inside a folder expects its own files beside it.
    for folder in sorted({path.rpartition("/")[0] + "/" for path in used} - {"/"})[:1]:
        taken = {path.partition("/")[0] for path in others}
        lifted = {
            p.removeprefix(folder): data for p, data in others.items() if p.startswith(folder)
        }
        others |= {p: data for p, data in lifted.items() if p.partition("/")[0] not in taken}
    if assignment.editable_files and any(setup_cell.is_in(files[path]) for path in used):
        return _with_editable_files(assignment, Found(notebooks, others))
    return Found(notebooks, others)


def _with_editable_files(assignment: Assignment, found: Found) -> Found:
    """The setup cell is not run, so this supplies what it would have, and the grader would not."""
    lacking = {
        path: data
        for path, data in assignment.editable_files.items()
        if not collides(path, found.other_files)
    }
    repaired = {name: n for name, n in found.notebooks.items() if isinstance(n, Repaired)}
    cells = (cell for notebook in repaired.values() for cell in notebook.cells)
    writes = [c.source.partition("\n")[0] for c in cells if c.source.startswith("%%writefile")]
    notes = [
        Note(f"{path} was not handed in, so the handout's was used.", needs_look=True)
        for path in lacking
        if not any(path in line for line in writes)
    ]
    noted = {name: replace(n, notes=(*n.notes, *notes)) for name, n in repaired.items()}
    return Found(found.notebooks | noted, found.other_files | lacking)


def may_be_notebook(path: str, data: bytes) -> bool:
    return ".ipynb" in path.lower().rpartition("/")[2] or (
        b'"cells"' in data[:2000] and b'"nbformat"' in data[:2000] + data[-2000:]
    )


def _recognise(assignment: Assignment, path: str, cells: list[Cell]) -> str:
    """Which of the assignment's notebooks this is. Raises NotGradable if it is none."""
    marks = landmarks(cells)
    ours = {h.name: len(marks & _landmarks_of(h)) for h in assignment.masters}
    best = max(ours, key=ours.__getitem__)
    named = path.removesuffix(".ipynb")
    if named in ours and ours[named] * _CLEARLY_BETTER >= ours[best]:
        best = named
    for name, theirs in assignment.landmarks.items():
        if len(marks & theirs) > ours[best] * _CLEARLY_BETTER + 1:
            raise NotGradable(Status.WRONG_ASSIGNMENT, f"is {name}, not {assignment.name}")
    if not ours[best]:
        raise NotGradable(Status.WRONG_ASSIGNMENT, f"has nothing of {assignment.name} in it")
    return best


def _landmarks_of(master: MasterNotebook) -> frozenset[str]:
    answers = [Cell("code", source) for source in master.solutions.values()]
    defined = {mark for mark in landmarks(answers) if mark.startswith("defines ")}
    return landmarks(master.cells) | defined


def _choose(
    master: MasterNotebook,
    candidates: dict[str, list[Cell]],
    rejected: dict[str, NotGradable],
    from_colab: set[str],
) -> Repaired | NotGradable:
    """The file with the expected name if it has any answer, or else the one with most answers."""
    expected = f"{master.name}.ipynb"
    rebuilt = {path: rebuild(master, cells) for path, cells in candidates.items()}
    attempted = [path for path in rebuilt if rebuilt[path].answers]
    path = max(
        attempted or rebuilt, key=lambda p: (p == expected, len(rebuilt[p].answers), -len(p))
    )
    chosen = rebuilt[path]
    # Colab renames a notebook by itself, as to Copy_of_hw1.ipynb.
    is_plain = path == expected or (path in from_colab and len(candidates) == 1)
    notes = [] if is_plain else [Note(f"Graded {path} as {expected}.")]
    rivals = [other for other in attempted if rebuilt[other].answers != chosen.answers]
    if rivals:
        notes.append(Note(f"Graded {path}, but {', '.join(rivals)} has other answers.", True))
    for other, problem in rejected.items():
        # The file that cannot be read may be the one with the work in it.
        may_have_work = problem.status is not Status.WRONG_ASSIGNMENT
        if may_have_work and (not attempted or (other == expected and chosen.unanswered)):
            return problem
        if other == expected:
            notes.append(Note(problem.reason, needs_look=True))
    return replace(chosen, notes=(*notes, *chosen.notes), file=path)


def _why_missing(
    master: MasterNotebook, rejected: dict[str, NotGradable], strays: Files
) -> NotGradable:
    """A missing notebook may score zero, so no file must be left that could be it."""
    expected = f"{master.name}.ipynb"
    if rejected:
        return rejected.get(expected, next(iter(rejected.values())))
    for path, data in strays.items():
        is_named = master.name.lower() in path.lower().rpartition("/")[2]
        if is_named or path.lower().endswith(_EXPORTS) or _NOTEBOOK_TEXT.search(data[:2000]):
            return NotGradable(Status.UNREADABLE, f"{path} is not a notebook.")
    return NotGradable(Status.MISSING, f"{expected} was not handed in.")
