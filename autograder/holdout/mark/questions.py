"""What a marker needs to know of each question, and which of a student's cells answer it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from holdout.course.assignments import read_source
from holdout.course.course import Course
from holdout.course.points import filled
from holdout.course.rubrics import question_id
from holdout.mark.scheme import Scheme, read_scheme
from holdout.model import Assignment, Cell, MasterNotebook, Output, RanCell, Role
from holdout.pages.headings import headings
from holdout.pages.tasks import Task, tasks_of
from holdout.repair.reading import to_cell

_MOST_PROMPT_CELLS = 4
_MOST_PROMPT_LINES = 20
_OF_A_FIGURE = re.compile(r"\b(plot|figure|graph|chart|curve|histogram|image)s?\b", re.IGNORECASE)
_MARKED = (Role.ANSWER, Role.TEST, Role.TASK)


@dataclass(frozen=True)
class Markable:
    """A cell that can have a mark, or only a comment."""

    master: MasterNotebook
    cell: Cell
    title: Markup
    prompt: list[Cell]
    model: list[Cell]
    scheme: Scheme

    @property
    def id(self) -> str:
        return question_id(*self.place)

    @property
    def place(self) -> tuple[str, str]:
        return self.master.name, self.cell.name

    @property
    def is_by_hand(self) -> bool:
        return self.cell.points is not None and self.cell.role is not Role.TEST

    def answer_in(self, cells: tuple[RanCell, ...], work: list[Cell]) -> list[RanCell]:
        """`work` is the cells that a mark is given for. For a task that is too many to show."""
        if self.cell.role is Role.TASK:
            return self.section_in(cells) or own_cells(self.master, cells)
        ids, at = set(map(id, work)), self.position_in(cells)
        own = [ran for ran in cells if id(ran.cell) in ids]
        if self.cell.role is Role.TEST:
            return [*own, cells[at]]
        return [*own, *_showing_it(cells[at + 1 :])] if self.cell.is_code else own

    def figure_in(self, cells: tuple[RanCell, ...]) -> list[RanCell]:
        """The student's last one above a written answer, if the question speaks of one."""
        is_asked = any(_OF_A_FIGURE.search(cell.source) for cell in self.prompt if not cell.is_code)
        if self.cell.is_code or self.cell.role is Role.TASK or not is_asked:
            return []
        above = cells[: self.position_in(cells)]
        # A given cell that failed is probably the one that was to draw it.
        drawn = (
            [out for out in ran.outputs if _is_figure(ran.cell, out)] for ran in reversed(above)
        )
        last = next(filter(None, drawn), [])
        return [RanCell(Cell("code", ""), tuple(last))] if last else []

    def position_in(self, cells: tuple[RanCell, ...]) -> int:
        """-1 if the work was graded before this cell was added."""
        return next((i for i, ran in enumerate(cells) if ran.cell.name == self.cell.name), -1)

    def section_in(self, cells: tuple[RanCell, ...]) -> list[RanCell]:
        """The work on a task. Its cell may be above that or below, so headings bound it."""
        at = self.position_in(cells)
        places = [i for i, ran in enumerate(cells) if i != at and ran.cell.source in self._bounds]
        start = max((i for i in places if i < at), default=0)
        if self._opens_its_section or cells[start].cell.role is Role.TASK:
            start = at
        return own_cells(
            self.master, cells[start : min((i for i in places if i > at), default=None)]
        )

    @cached_property
    def _bounds(self) -> set[str]:
        return {c.source for c in self.master.cells if c.role is Role.TASK or _opens_a_task(c)}

    @cached_property
    def _opens_its_section(self) -> bool:
        return _opens_a_task(self.cell)


def own_cells(master: MasterNotebook, cells: tuple[RanCell, ...]) -> list[RanCell]:
    """Their answers and other code, and any prose that is not the handout's."""
    given = {cell.source for cell in master.cells if not cell.is_code and cell.role is Role.FREE}
    own = (ran for ran in cells if ran.cell.is_students and ran.cell.source.strip())
    return [ran for ran in own if ran.cell.source not in given]


def markables(course: Course, assignment: Assignment) -> dict[str, Markable]:
    """By id, in the assignment's order."""
    found = {}
    for master in assignment.masters:
        source = _Source(course, assignment.name, master)
        task_of = {cell.name: task for task in tasks_of(master) for cell in task.cells}
        for index, cell in enumerate(master.cells):
            if cell.role in _MARKED:
                task = task_of[cell.name]
                is_test = cell.role is Role.TEST
                start = [c.name for c in master.cells].index(task.cells[0].name)
                prompt = _prompt(master.cells, start if is_test else index)
                model, scheme = source.model(cell, task), source.scheme(cell, prompt)
                title = _title(task, cell, master.name if assignment.masters[1:] else "")
                markable = Markable(master, cell, title, prompt, model, scheme)
                found[markable.id] = markable
    return found


class _Source:
    """The instructor's notebook as it is now, since a scheme is often mended while marking."""

    def __init__(self, course: Course, assignment: str, master: MasterNotebook) -> None:
        raw = read_source(course.source(assignment) / f"{master.name}.ipynb")["cells"]
        points = {cell.name: cell.points for cell in master.cells if cell.points is not None}
        self._cells = [
            replace(c, source=filled(c.source, c.name, points)) for c in map(to_cell, raw)
        ]
        delimiters = course.delimiters()
        self._scheme, self._markers = _region(*delimiters["mark_scheme"]), delimiters["solution"]

    def model(self, cell: Cell, task: Task) -> list[Cell]:
        """For a test: the solution that it tests, and then the test."""
        answer = task.cells[0] if cell.role is Role.TEST else cell
        cells = [self._of(answer)] if answer.role is Role.ANSWER else []
        cells = [replace(c, source=self._unmarked(self._scheme.sub("", c.source))) for c in cells]
        return cells + [replace(cell, source=cell.whole_source)] * (cell.role is Role.TEST)

    def scheme(self, cell: Cell, prompt: list[Cell]) -> Scheme:
        holders = [cell] if cell.role is not Role.ANSWER else [*prompt, cell]
        regions = [text for c in holders for text in self._scheme.findall(self._of(c).source)]
        text = "\n".join(re.sub(r"(?m)^ *# ?", "", r) if _is_comment(r) else r for r in regions)
        return read_scheme(text, cell.points or 0)

    def _of(self, cell: Cell) -> Cell:
        same = (
            c for c in self._cells if (cell.name or cell.id) and _known_by(c) == _known_by(cell)
        )
        return next(same, replace(cell, source=cell.whole_source))

    def _unmarked(self, source: str) -> str:
        lines = source.splitlines()
        return "\n".join(x for x in lines if not any(m in x for m in self._markers)).strip("\n")


def _known_by(cell: Cell) -> str:
    return cell.name or cell.id


def _region(begin: str, end: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^.*{re.escape(begin)}.*\n((?:.*\n)*?).*{re.escape(end)}.*$")


def _is_comment(text: str) -> bool:
    return all(line.lstrip().startswith("#") for line in text.splitlines() if line.strip())


def _title(task: Task, cell: Cell, notebook: str) -> Markup:
    label = task.labels.get(cell.name, "") if cell.role is Role.TEST else ""
    return Markup(" · ").join(filter(None, (notebook, task.title, label)))


def _prompt(cells: tuple[Cell, ...], at: int) -> list[Cell]:
    """The nearest prose above, from its heading on. A task's own cell is part of it."""
    prompt: list[Cell] = []
    for cell in reversed(cells[: at + (cells[at].role is Role.TASK)]):
        if cell.role in _MARKED and cell is not cells[at]:
            # A task's cell may stand below the work that it is for.
            is_own_work = cells[at].role is Role.TASK and cell.role is not Role.TASK
            if not is_own_work and any(not each.is_code for each in prompt):
                break
            continue
        if not cell.source.strip():
            continue
        if cell.cell_type == "markdown":
            prompt.insert(0, cell)
            if headings(cell.source) or len(prompt) >= _MOST_PROMPT_CELLS:
                break
        elif cell.source.count("\n") < _MOST_PROMPT_LINES and not cell.is_illustration:
            prompt.insert(0, cell)  # the question may be about this code
    return prompt


def _opens_a_task(cell: Cell) -> bool:
    is_prose = cell.cell_type == "markdown" and cell.role is not Role.ANSWER
    return is_prose and any(h.is_task or h.level <= 2 for h in headings(cell.source))


def _showing_it(below: tuple[RanCell, ...]) -> list[RanCell]:
    """Given code just below an answer, which often draws what the answer computes."""
    shown = []
    for ran in below:
        if not ran.cell.is_code or ran.cell.role in (Role.ANSWER, Role.TASK):
            break
        if ran.cell.role is Role.LOCKED and ran.outputs:
            shown.append(ran)
    return shown


def _is_figure(cell: Cell, output: Output) -> bool:
    if output["output_type"] == "error":
        return cell.role is Role.LOCKED
    return any(kind.startswith("image/") for kind in output.get("data", ()))
