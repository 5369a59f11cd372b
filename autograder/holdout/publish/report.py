"""Writing an assignment's class report."""

import os
from datetime import datetime
from pathlib import Path

from holdout import files
from holdout.course.ledger import Ledger
from holdout.course.records import Records
from holdout.course.results import Results
from holdout.pages.class_report import class_report
from holdout.result import Result


def write_report(source: Results, results: list[Result]) -> Path:
    """`results` are the whole class's."""
    course, name = source.course, source.assignment.name
    path, records = Ledger(course, name).report, Records(course, name)
    page = class_report(
        source.assignment,
        results,
        source.absentees(),
        source.collection.unplaced,
        records.groups(),
        lambda student: os.path.relpath(course.feedback(name, student), path.parent),
        datetime.now().astimezone(source.deadlines.zone),
        records.comparison(),
    )
    files.write_atomically(path, page.encode(errors="replace"))
    return path
