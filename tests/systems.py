"""Four made-up learning management systems, which write files as their documents describe."""

import csv
import io
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Student:
    number: int
    first: str
    last: str
    login: str

    @property
    def name(self):
        return f"{self.first} {self.last}"


@dataclass(frozen=True)
class Upload:
    student: Student
    time: datetime
    notebook: dict
    is_late: bool = False


def table(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def latest(uploads):
    return {upload.student: upload for upload in sorted(uploads, key=lambda u: u.time)}


class System:
    """`groups` has a name by student. A sheet gains that column only where it is given."""

    ending, encoding, separator, key = ".csv", "utf-8-sig", ",", "Username"
    groups_option = ("--groups", "Team")

    def sheet(self, number, students, uploads, groups):
        headings, *rows = self.rows(number, students, uploads)
        if groups:
            headings.insert(2, "Team")
            for row, student in zip(
                rows, [None] * (len(rows) - len(students)) + students, strict=True
            ):
                row.insert(2, groups.get(student, ""))
        return table([headings, *rows], self.encoding, delimiter=self.separator)

    def scores(self, data, number):
        """By login, from an upload."""
        rows = csv.DictReader(io.StringIO(data.decode(self.encoding)), delimiter=self.separator)
        cells = {
            row[self.key].strip("#").partition("@")[0]: row[self.column(number)] for row in rows
        }
        return {login: float(cell) for login, cell in cells.items() if cell}


class Canvas(System):
    key = "SIS Login ID"

    def column(self, number):
        return f"Problem Set {number} (7{number})"

    def rows(self, number, students, uploads):
        return [
            ["Student", "ID", self.key, "Section", *map(self.column, (1, 2, 3)), "Current Score"],
            ["    Points Possible", "", "", "", "10.00", "10.00", "10.00", "(read only)"],
            *([f"{s.last}, {s.first}", 100 + s.number, s.login, "A", *[""] * 4] for s in students),
        ]

    def download(self, number, uploads, groups):
        return {
            f"{groups.get(s, s.last + s.first).lower().replace(' ', '')}{'_LATE' * u.is_late}"
            f"_{100 + s.number}_{u.time:9%m%d%H%M}_ps{number}.ipynb": u.notebook
            for s, u in latest(uploads).items()
        }


class Moodle(System):
    key, groups_option = "Email address", ()

    def column(self, number):
        return "Grade"

    def sheet(self, number, students, uploads, groups):
        times = {groups.get(s, s): u.time for s, u in latest(uploads).items()}
        rows = [
            [
                *("Identifier", "Full name", self.key, "Status", *["Group"] * bool(groups)),
                *("Grade", "Maximum Grade", "Grade can be changed"),
                *("Last modified (submission)", "Last modified (grade)"),
            ]
        ]
        for s in students:
            time = times.get(groups.get(s, s))
            rows.append(
                [
                    *(f"Participant {number}0{s.number}", s.name, f"{s.login}@example.edu"),
                    "Submitted for grading" if time else "No submission",
                    *[groups.get(s, "Default group")] * bool(groups),
                    *("", "10.00", "Yes", f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-", "-"),
                ]
            )
        return table(rows, self.encoding)

    def download(self, number, uploads, groups):
        def folder(s):
            # A group's number may well be some participant's too.
            return f"{groups.get(s, s.name)}_{number}0{s.number}"

        return {
            f"{folder(s)}_assignsubmission_file/ps{number}.ipynb": upload.notebook
            for s, upload in latest(uploads).items()
        }


class Blackboard(System):
    ending, encoding, separator = ".xls", "utf-16", "\t"

    def column(self, number):
        return f"PS{number} [Total Pts: 10 Score] |40958{number}"

    def rows(self, number, students, uploads):
        sent = {upload.student for upload in uploads}
        standard = ["Last Name", "First Name", "Username", "Student ID", "Last Access"]
        return [
            [*standard, "Availability", *map(self.column, (1, 2, 3))],
            *(
                [s.last, s.first, s.login, f"00{s.number}", "2027-01-04 09:00:00", "Yes"]
                + ["Needs Grading" * (n == number and s in sent) for n in (1, 2, 3)]
                for s in students
            ),
        ]

    def download(self, number, uploads, groups):
        entries = {}
        for upload in uploads:
            student = upload.student
            sender = groups.get(student, student.login)
            stem = f"Problem_Set {number}_{sender}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}"
            who = groups.get(student, f"{student.name} ({student.login})")
            entries[f"{stem}.txt"] = f"Name: {who}\r\nCurrent Grade: Needs Grading\r\n"
            entries[f"{stem}_ps{number}.ipynb"] = upload.notebook
        return entries


class Brightspace(System):
    def column(self, number):
        return f"PS {number} Points Grade <Numeric MaxPoints:10 Weight:5>"

    def rows(self, number, students, uploads):
        headings = ["OrgDefinedId", "Username", "Last Name", "First Name"]
        return [
            [*headings, *map(self.column, (1, 2, 3)), "End-of-Line Indicator"],
            *(
                [f"#00{s.number}", f"#{s.login}", s.last, s.first, "", "", "", "#"]
                for s in students
            ),
        ]

    def folder(self, number, upload, groups):
        student, time = upload.student, upload.time
        who = f"777-8873{number} - {groups[student]}" if student in groups else ""
        day = f"{time:%b} {time.day}, {time.year} {(time.hour - 1) % 12 + 1}{time:%M %p}"
        return f"{who or f'12045{student.number}-8873{number}'} - {student.name} - {day}"

    def download(self, number, uploads, groups):
        files = {f"{self.folder(number, u, groups)}/ps{number}.ipynb": u.notebook for u in uploads}
        return files | {"index.html": "<html></html>"}
