"""Made-up downloads and sheets, in the forms that Canvas's and Moodle's source code writes."""

import csv
import io
import json
import zipfile

from courses import write

CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70),PS 1: Doubling (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,10.00,(read only)
"Abel, Ann",101,00017,ann,A,9.50,,95.00
"Brandt, Bö",102,00018,bo,A,7.00,,70.00
"Doe, Jane",103,00019,jdoe1,A,8.00,3.00,55.00
"Doe, Jane",104,00020,jdoe2,B,6.00,,60.00
"Exner, Eve",105,00021,eve,B,5.00,EX,50.00
"Faraway, Fay",106,00022,fay,B,4.00,1.00,25.00
"Garbled, Gus",107,00023,gus,B,,,
"""
MOODLE_HEADINGS = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
)
MONDAY = "Monday, 11 January 2027, 2:05 PM"


def worksheet_row(number, name, email, time=MONDAY, status="Submitted for grading", most="10.00"):
    return f'"Participant {number}","{name}",{email},"{status}",,{most},Yes,"{time}",-,\n'


def zipped(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return packed.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def collect(course, entries, sheet=None, *options, assignment="ps1"):
    download = write(course.root / "download.zip", zipped(entries))
    return course.holdout("collect", assignment, download, *roster(course, sheet), *options)


def export(course, sheet=None, *options):
    return course.holdout("export", "ps1", "--output", "out.csv", *roster(course, sheet), *options)


def roster(course, sheet):
    return ["--roster", write(course.root / "sheet.csv", sheet)] if sheet else []


def exported(course, key, column):
    with open(course.root / "out.csv", encoding="utf-8-sig", newline="") as lines:
        return {row[key]: row[column] for row in csv.DictReader(lines)}


def submitted(course, assignment="ps1"):
    return {
        f"{folder.parent.name}/{path.relative_to(folder).as_posix()}": path.read_text()
        for folder in course.root.glob(f"submitted/*/{assignment}")
        for path in folder.rglob("*")
        if path.is_file()
    }


def attempts(course, student):
    kept = course.root.glob(f".holdout/ps1/attempts/{student}/*/*.ipynb")
    return [path.read_text() for path in sorted(kept)]


def configure(course, **lateness):
    lines = "".join(f"c.Lateness.{name} = {value!r}\n" for name, value in lateness.items())
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write(lines)
