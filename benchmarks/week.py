"""Everything that an instructor waits for in a week, for a made-up class on Canvas."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy
from nbgrader import api

from benchmarks.measure import Timing, timed
from benchmarks.workloads import prepared
from holdout.course.course import Course
from holdout.course.gradebook import open_gradebook

GRADE = "grade"


def week(root: Path, name: str, size: int) -> Iterator[tuple[str, Timing]]:
    students = prepared(root, name, size)
    _move_to_canvas(Course(root), name, students)

    def holdout(*args: str) -> Timing:
        return timed(["holdout", *args], root)

    yield "collect", holdout("collect", name, "download.zip", "--roster", "sheet.csv")
    yield GRADE, holdout("grade", name)
    yield "grade again, with the class report", holdout("grade", name)
    yield "the formgrader's button", holdout("grade", name, "--force", "--student", students[0])
    yield "status", holdout("status")
    _mark_written_answers(Course(root))
    export = "export", name, "--roster", "sheet.csv", "--output", "filled.csv"
    yield "export, rewriting every feedback page", holdout(*export)
    yield "export again", holdout(*export)
    yield "release again", holdout("release", name)


def _move_to_canvas(course: Course, name: str, students: list[str]) -> None:
    rows = [f"Student,ID,SIS Login ID,{name} (1)"]
    with zipfile.ZipFile(course.root / "download.zip", "w") as download:
        for number, student in enumerate(students, start=1):
            rows.append(f"{student},{number},{student},")
            for path in course.submitted(name, student).iterdir():
                download.write(path, f"{student}_{number}_{number}_{path.name}")
    (course.root / "sheet.csv").write_text("\n".join(rows))
    shutil.rmtree(course.root / "submitted")


def _mark_written_answers(course: Course) -> None:
    unmarked = sqlalchemy.update(api.Grade).where(api.Grade.needs_manual_grade)
    with open_gradebook(course) as gradebook:
        gradebook.db.execute(unmarked.values(manual_score=1, needs_manual_grade=False))
        gradebook.db.commit()
