"""holdout handout"""

from argparse import Namespace
from pathlib import Path

from holdout.author import colab, handout, places
from holdout.cli import common
from holdout.course.assignments import editable_paths
from holdout.course.course import Course
from holdout.errors import CHECKS_FAILED, OK, HoldoutError
from holdout.files import write_atomically

_MAX_LISTED = 20


def run(args: Namespace) -> int:
    course = Course()
    name = course.require(args.assignment)
    try:
        (_write_notebooks if args.colab else _write_zip)(course, name, args.output, args.allow)
    except handout.Leaks as leaks:
        lines = map(common.printable, leaks.lines)
        print(f"No handout was written: {name} could give answers away.", *lines, sep="\n  ")
        print(
            f"Mend {common.nearby(course.source(name))} and run `holdout release {name}`. "
            "If students are meant to see a file, add --allow FILE."
        )
        return CHECKS_FAILED
    return OK


def _write_zip(course: Course, name: str, output: Path | None, allowed: list[str]) -> None:
    output = output or course.root / "build" / f"{name}.zip"
    if output.suffix.lower() != ".zip":
        raise HoldoutError(f"{output} does not end in .zip. Name a zip after --output.")
    _write(output, *handout.build(course, name, allowed))


def _write_notebooks(course: Course, name: str, output: Path | None, allowed: list[str]) -> None:
    notebooks, carried = colab.build(course, name, allowed)
    if not output:
        # Several assignments may each have a problem1.ipynb.
        output = course.root / "build" / ("" if [*notebooks] == [f"{name}.ipynb"] else name)
    is_file = output.suffix.lower() == ".ipynb"
    if is_file and len(notebooks) > 1:
        raise HoldoutError(f"{name} has {len(notebooks)} notebooks. Name a folder after --output.")
    if not is_file and output.suffix and not output.is_dir() and output.name != name:
        raise HoldoutError(f"{output} does not end in .ipynb. Name a notebook or a folder.")
    places.require_apart(course, output)
    for path, data in notebooks.items():
        _write(output if is_file else output / path, data, carried)
    if editable := sorted(editable_paths(course, name).intersection(carried)):
        print(f"Ask for {_listed(editable)} too: students' changes are not in the notebook.")


def _write(path: Path, data: bytes, names: list[str]) -> None:
    write_atomically(path, data)
    print(f"Wrote {common.nearby(path)}{f' with {_listed(names)}' if names else ''}.")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return common.printable(", ".join(names[:_MAX_LISTED])) + more
