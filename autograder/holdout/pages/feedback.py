"""A student's feedback page: one file that needs no network."""

from holdout.model import (
    Files,
    NotebookResult,
    RanCell,
    Status,
)
from holdout.pages import advice, markup, templating
from holdout.pages.cells import CellRenderer
from holdout.pages.tasks import Task
from holdout.result import Result, number


def feedback_page(
    assignment: str, result: Result, ran: NotebookResult, files: Files, tasks: list[Task]
) -> str:
    pictures = CellRenderer(files)
    notebook = result.notebooks[ran.name]
    # The template is never handed a secret, so no change to it can show one.
    cells = [RanCell.without_secrets(cell) for cell in ran.cells]
    return templating.render(
        "feedback.html",
        title=assignment if ran.name == assignment else f"{assignment}: {ran.name}",
        student=result.group or result.student,
        notes=[note for note in ran.notes if not note.for_staff and advice.is_news(note, notebook)],
        is_graded=ran.status is Status.GRADED,
        notebook=notebook,
        lateness=_lateness(assignment, result),
        state=advice.state,
        diagnosis=advice.diagnosis,
        advice=advice.advice_on(tasks, notebook, cells),
        task_of={cell.name: task for task in tasks for cell in task.cells},
        cells=cells,
        prose=pictures.prose,
        output=pictures.output,
        code_style=markup.CODE_STYLE,
    )


def _lateness(assignment: str, result: Result) -> str:
    if result.is_time_unknown:
        return "Any deduction for lateness is still to be worked out."
    if not (late := result.late):
        return ""
    when = (
        f"Handed in {late.handed_in:%Y-%m-%d %H:%M %Z}, and due {late.deadline:%Y-%m-%d %H:%M %Z}: "
        f"{late.days} {'day' if late.days == 1 else 'days'} late."
    )
    if any(score.value is None for score in result.scores):
        return f"{when} That costs {number(late.percent)}% of your points."
    return (
        f"{when} With {number(late.percent)}% off your {number(result.points)} points, your score "
        f"for {assignment} is {number(result.score)}."
    )
