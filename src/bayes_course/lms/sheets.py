"""An instructor's own sheet: read as it was saved, and written back the same but for the grades."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from ..course import CourseError
from ..files import MB

SHEET_MB = 20
IDS = (
    *("id", "identifier", "username", "orgdefinedid", "sisloginid", "sisuserid", "studentid"),
    *("idnumber", "userid", "login", "email", "emailaddress"),
)
NAMES = ("student", "fullname", "name", "studentname")
_MOODLE_ID = re.compile(r"(\D+?)\s*(\d+)")


def simplified(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass(frozen=True)
class Sheet:
    name: str
    system: str  # an LMS, or "plain"
    rows: list[list[str]]
    header: int  # which row
    lines: list[str]  # each row as it was written
    delimiter: str
    encoding: str
    mark: str  # the byte-order mark, if it had one

    @property
    def headings(self) -> list[str]:
        return self.rows[self.header]

    def column(self, *headings: str) -> int | None:
        ours = [simplified(heading) for heading in self.headings]
        return next((ours.index(heading) for heading in headings if heading in ours), None)

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return " ".join(cells[column].split()) if column is not None and column < len(cells) else ""

    def filled(self, column: int, values: dict[int, str]) -> bytes:
        """The file with `values` in these rows of one column."""
        lines = list(self.lines)
        field = re.compile(rf'"(?:[^"]|"")*"[^{self.delimiter}]*|[^{self.delimiter}]*')
        for row, value in values.items():
            text = lines[row].rstrip("\r\n")
            fields, at = [], 0
            while at <= len(text) and (match := field.match(text, at)):
                fields.append(match[0])
                at = match.end() + 1
            fields += [""] * (column + 1 - len(fields))
            quoted = fields[column].startswith('"') or self.delimiter in value
            fields[column] = f'"{value}"' if quoted else value
            lines[row] = self.delimiter.join(fields) + lines[row][len(text) :]
        return (self.mark + "".join(lines)).encode(self.encoding)


def read(path: Path) -> Sheet:
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > SHEET_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {SHEET_MB} MB.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path.name} is a workbook. Save it as CSV, and give that file.")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    mark = "\ufeff" * (decoded.markup != content)
    readings = [(*_split(text, delimiter), delimiter) for delimiter in ",;\t|"]
    found = [
        (len(rows[at]), Sheet(path.name, system, rows, at, lines, delimiter, encoding, mark))
        for rows, lines, delimiter in readings
        for at in range(min(len(rows), 30))
        if (system := _system(rows, at))
    ]
    if not found:
        raise CourseError(
            f"{path.name} has no row of headings that says who each student is. Export the sheet "
            "from your LMS again, or head a column ID, Username or Name."
        )
    return max(found, key=lambda pair: pair[0])[1]


def _split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    physical = io.StringIO(text, newline="").readlines()
    reader = csv.reader(physical, delimiter=delimiter)
    rows, lines, start = [], [], 0
    try:
        for row in reader:
            rows.append(row)
            lines.append("".join(physical[start : reader.line_num]))
            start = reader.line_num
    except csv.Error:
        return [], []
    return rows, lines


def _system(rows: list[list[str]], at: int) -> str:
    """Whose sheet this is, if row `at` is its headings."""
    headings = [simplified(heading) for heading in rows[at]]
    if {"student", "id"} <= set(headings) and {"section", "sisloginid"} & set(headings):
        return "canvas"
    if {"orgdefinedid", "endoflineindicator"} & set(headings):
        return "brightspace"
    if "username" in headings and any("totalpts" in heading for heading in headings):
        return "blackboard"
    if {"identifier", "grade"} <= set(headings):
        return "moodle"
    if {*IDS, *NAMES, "lastname", "surname"} & set(headings):
        return "plain"
    # Moodle in another language: the first column is one word and a number, all the way down.
    below = [_MOODLE_ID.fullmatch(row[0]) for row in rows[at + 1 :] if any(row)]
    alike = all(below) and len({match[1] for match in below if match}) == 1
    named = len(headings) > 4 and all(headings) and not _MOODLE_ID.fullmatch(rows[at][0])
    return "moodle" if alike and named else ""
