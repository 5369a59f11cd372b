"""Worked solutions: the student version with each answer filled in, and then run."""

from dataclasses import dataclass, replace

from holdout.author.draft import Draft
from holdout.author.handout import require_no_leaks
from holdout.author.regions import Regions
from holdout.course.assignments import linked_attachments, read_source, source_cells
from holdout.course.course import Course
from holdout.engine.engine import Engine
from holdout.engine.notebook_runner import NotebookRunner
from holdout.engine.plan import Plan
from holdout.model import Assignment, Cell, MasterNotebook, RanCell, Role
from holdout.pages.solutions import solutions_page
from holdout.repair.inlined import with_attachments
from holdout.repair.reading import to_cell


@dataclass(frozen=True)
class Solutions:
    page: bytes
    errors: list[str]
    """A sentence for each cell that did not run to its end."""


def work_out(course: Course, engine: Engine, draft: Draft) -> Solutions:
    """Raises Leaks if the page would give away a hidden test or a mark scheme."""
    assignment = draft.assignment
    whole = {master.name: _filled_in(course, draft, master) for master in assignment.masters}
    # Neither the run nor the page is handed a secret.
    shown = {name: [replace(c, secret_source="") for c in cells] for name, cells in whole.items()}
    text = "\n".join(cell.source for cells in shown.values() for cell in cells)
    given = assignment.files | assignment.editable_files
    engine.preload([c.source for cells in shown.values() for c in cells if c.is_code], given)
    runner = NotebookRunner(engine, assignment, assignment.editable_files, keep_files=True)
    ran, errors = {}, []
    for name, cells in shown.items():
        reports = runner.practise(cells, Plan({}), {}, drawn=range(len(cells)))
        outputs = {index: tuple(report.outputs) for index, report in reports.items()}
        ran[name] = [RanCell(cell, outputs.get(index, ())) for index, cell in enumerate(cells)]
        for index, report in reports.items():
            if report.stop or report.error:
                label = cells[index].name or f"cell {index + 1}"
                errors.append(f"{label} in {name}.ipynb {report.stop or f'raised {report.error}'}.")
    page = solutions_page(assignment.name, ran, given | runner.practice_files).encode()
    # Markdown makes a heading of a misspelt marker, so the text is searched as well as the page.
    searched = {"The page": page, "The page's text": text.encode()}
    require_no_leaks(_with_secrets(assignment, whole, text), searched, [])
    return Solutions(page, errors)


def _filled_in(course: Course, draft: Draft, master: MasterNotebook) -> list[Cell]:
    """From the student version, so that whatever else a course's release removes stays out."""
    file, regions = f"{master.name}.ipynb", Regions(course)
    source = source_cells(course, course.source(draft.assignment.name) / file)
    pictures = {cell.name: cell.attachments for cell in map(to_cell, source)}
    named = {cell.name: cell for cell in master.cells if cell.name}
    cells = []
    for cell in map(to_cell, read_source(draft.folder / file)["cells"]):
        if cell.name in master.solutions:
            solution = master.solutions[cell.name]
            text = regions.without_secrets(replace(cell, source=solution))
            kept = linked_attachments(pictures[cell.name], text)
            cell = replace(cell, role=Role.ANSWER, source=text, attachments=kept)
            cell = replace(cell, secret_source=solution)
        elif given := named.get(cell.name):
            cell = replace(cell, role=given.role, secret_source=given.secret_source)
        cells.append(with_attachments(cell, None))
    return cells


def _with_secrets(assignment: Assignment, whole: dict[str, list[Cell]], shown: str) -> Assignment:
    """What to search for. A hidden test may well repeat the solution, but not its assertions."""
    public = {line.strip() for line in shown.splitlines() if "assert" not in line}

    def secret(cell: Cell) -> Cell:
        lines = cell.whole_source.splitlines()
        own = [line for line in lines if not (cell.is_code and line.strip() in public)]
        return replace(cell, secret_source="\n".join(own))

    masters = [MasterNotebook(name, tuple(map(secret, cells)), {}) for name, cells in whole.items()]
    return replace(assignment, masters=tuple(masters))
