"""Read a CSV grade sheet, and write it back with nothing changed but the grades."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from ..course import CourseError
from ..files import MB
from .systems import System

SHEET_MB = 20
HEADER_WITHIN = 30  # rows from the top
# Headings, simplified, of the columns that say who a student is.
ID_HEADINGS = (
    *("id", "identifier", "username", "orgdefinedid", "sisloginid", "sisuserid", "studentid"),
    *("idnumber", "userid", "login", "email", "emailaddress"),
)
NAME_HEADINGS = ("student", "fullname", "name", "studentname")
_MOODLE_ID = re.compile(r"(\D+?)\s*(\d+)")  # Participant 123
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .xls


def simplified(heading: str) -> str:
    """A heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass(frozen=True)
class Sheet:
    """A grade sheet or class list, with all that is needed to write it back as it was saved."""

    name: str
    system: System
    rows: list[list[str]]
    header_row: int
    lines: list[str]  # each row as it was written
    delimiter: str
    encoding: str
    byte_order_mark: str  # or "", if it had none

    @property
    def headings(self) -> list[str]:
        return self.rows[self.header_row]

    def column(self, *wanted: str) -> int | None:
        """The column of the first of these simplified headings that the sheet has."""
        present = [simplified(heading) for heading in self.headings]
        for heading in wanted:
            if heading in present:
                return present.index(heading)
        return None

    def cell(self, row: int, column: int | None) -> str:
        """A cell's text with its spacing tidied, or "" if there is no such cell."""
        cells = self.rows[row]
        if column is None or column >= len(cells):
            return ""
        return " ".join(cells[column].split())

    def filled(self, column: int, values: dict[int, str]) -> bytes:
        """The file's content with `values`, given by row, in one column."""
        lines = list(self.lines)
        for row, value in values.items():
            text = lines[row].rstrip("\r\n")
            line_ending = lines[row][len(text) :]
            fields = self._raw_fields(text)
            while len(fields) <= column:
                fields.append("")
            quoted = fields[column].startswith('"') or self.delimiter in value
            fields[column] = f'"{value}"' if quoted else value
            lines[row] = self.delimiter.join(fields) + line_ending
        return (self.byte_order_mark + "".join(lines)).encode(self.encoding)

    def _raw_fields(self, line: str) -> list[str]:
        """A line's fields with their quotes left on, which the csv module can't give."""
        field = re.compile(rf'"(?:[^"]|"")*"[^{self.delimiter}]*|[^{self.delimiter}]*')
        fields, start = [], 0
        while start <= len(line) and (match := field.match(line, start)):
            fields.append(match[0])
            start = match.end() + 1
        return fields


def read(path: Path) -> Sheet:
    """Read a sheet, working out its encoding, its delimiter, its header row and its LMS."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > SHEET_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {SHEET_MB} MB.")
    content = path.read_bytes()
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise CourseError(f"{path.name} is a workbook. Save it as CSV, and give that file.")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    encoding = decoded.original_encoding or "utf-8"
    byte_order_mark = "\ufeff" if decoded.markup != content else ""  # UnicodeDammit strips it
    candidates = []
    for delimiter in ",;\t|":
        rows, lines = _split(text, delimiter)
        for row in range(min(len(rows), HEADER_WITHIN)):
            if system := _system(rows, row):
                candidates.append(
                    Sheet(path.name, system, rows, row, lines, delimiter, encoding, byte_order_mark)
                )
    if not candidates:
        raise CourseError(
            f"{path.name} has no row of headings that says who each student is. Export the sheet "
            "from your LMS again, or head a column ID, Username or Name."
        )
    # A wrong delimiter, or a title above the header row, gives fewer columns.
    return max(candidates, key=lambda sheet: len(sheet.headings))


def _split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    """Each row's cells, and each row as it was written, which may be several lines."""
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


def _system(rows: list[list[str]], header_row: int) -> System | None:
    """Which system wrote this sheet, or None if `header_row` doesn't hold its headings."""
    headings = {simplified(heading) for heading in rows[header_row]}
    if {"student", "id"} <= headings and {"section", "sisloginid"} & headings:
        return System.CANVAS
    if {"orgdefinedid", "endoflineindicator"} & headings:
        return System.BRIGHTSPACE
    if "username" in headings and any("totalpts" in heading for heading in headings):
        return System.BLACKBOARD
    if {"identifier", "grade"} <= headings:
        return System.MOODLE
    if {*ID_HEADINGS, *NAME_HEADINGS, "lastname", "surname"} & headings:
        return System.PLAIN
    if _is_translated_moodle(rows[header_row], rows[header_row + 1 :]):
        return System.MOODLE
    return None


def _is_translated_moodle(headings: list[str], rows: list[list[str]]) -> bool:
    """In any language, Moodle's first column is the same word and a number, all the way down."""
    if len(headings) <= 4 or not all(map(simplified, headings)):
        return False
    if _MOODLE_ID.fullmatch(headings[0]):
        return False
    matches = [_MOODLE_ID.fullmatch(row[0]) for row in rows if any(row)]
    words = {match[1] for match in matches if match}
    return all(matches) and len(words) == 1
