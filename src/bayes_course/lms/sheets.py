"""Read a CSV file or a workbook, and write it back with nothing changed but some cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from bs4 import UnicodeDammit

from ..course import CourseError
from ..files import MB
from .people import letters

if TYPE_CHECKING:
    from openpyxl import Workbook

SHEET_MB = 20
UNPACKED_MB = 100  # of a workbook
MOST_CELLS = 2_000_000  # of a worksheet
HEADER_WITHIN = 30  # rows from the top
_XLSX_SIGNATURE, _XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Cells = dict[int, str]  # new texts for one column, by row


class File(Protocol):
    @property
    def delimiter(self) -> str:
        """Empty for a workbook."""

    def filled(self, column: int, cells: Cells) -> bytes:
        """The file's content, with these cells changed."""


@dataclass(frozen=True)
class Sheet:
    """A grade sheet or class list, read with its headings in one particular row."""

    name: str
    rows: list[list[str]]
    header_row: int
    file: File

    @property
    def headings(self) -> list[str]:
        return self.rows[self.header_row]

    @cached_property
    def body(self) -> list[int]:
        """The rows below the headings, but for empty ones and the headings repeated."""
        below = range(self.header_row + 1, len(self.rows))
        return [r for r in below if "".join(self.rows[r]).strip() and self.rows[r] != self.headings]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {letters(text): index for index, text in reversed(list(enumerate(self.headings)))}

    def column(self, *wanted: str) -> int | None:
        """The column of the first of these headings that it has. They are given as `letters`."""
        return next((self._columns[name] for name in wanted if name in self._columns), None)

    def has(self, *wanted: str) -> bool:
        return self.column(*wanted) is not None

    def cell(self, row: int, column: int | None) -> str:
        """A cell's text with its spacing tidied, or "" if there is no such cell."""
        cells = self.rows[row]
        if column is None or column >= len(cells):
            return ""
        return " ".join(cells[column].split())

    def value(self, row: int, *wanted: str) -> str:
        return self.cell(row, self.column(*wanted))


def readings(path: Path) -> Iterator[Sheet]:
    """Each way to read a file: with each delimiter or worksheet, and each row as the headings."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > SHEET_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {SHEET_MB} MB.")
    content = path.read_bytes()
    if content.startswith(_XLS_SIGNATURE):
        raise CourseError(f"{path.name} is an old or locked workbook. Save it as .xlsx or CSV.")
    is_workbook = content.startswith(_XLSX_SIGNATURE)
    for rows, file in _worksheets(path.name, content) if is_workbook else _tables(content):
        for row in range(min(len(rows), HEADER_WITHIN)):
            yield Sheet(path.name, rows, row, file)


@dataclass(frozen=True)
class _Text:
    lines: list[str]  # each row as it was written
    delimiter: str
    encoding: str
    byte_order_mark: str  # or "", if it had none

    def filled(self, column: int, cells: Cells) -> bytes:
        lines = list(self.lines)
        for row, value in cells.items():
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


def _tables(content: bytes) -> Iterator[tuple[list[list[str]], File]]:
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    physical = io.StringIO(decoded.unicode_markup or "", newline="").readlines()
    encoding = decoded.original_encoding or "utf-8"
    byte_order_mark = "\ufeff" if decoded.markup != content else ""  # UnicodeDammit strips it
    for delimiter in ",;\t|":
        reader = csv.reader(physical, delimiter=delimiter)
        rows, lines, start = [], [], 0
        try:
            for row in reader:
                rows.append(row)
                lines.append("".join(physical[start : reader.line_num]))
                start = reader.line_num
        except csv.Error:
            continue
        yield rows, _Text(lines, delimiter, encoding, byte_order_mark)


@dataclass(frozen=True)
class _Worksheet:
    content: bytes  # of the whole workbook
    title: str
    delimiter: str = ""

    def filled(self, column: int, cells: Cells) -> bytes:
        workbook, saved = _load(self.content, values=False), io.BytesIO()
        for row, text in cells.items():
            is_number = re.fullmatch(r"\d+([.,]\d+)?", text)
            value = float(text.replace(",", ".")) if is_number else text
            workbook[self.title].cell(row + 1, column + 1).value = value
        workbook.save(saved)
        return saved.getvalue()


def _load(content: bytes, values: bool) -> "Workbook":
    """With `values`, a formula is read as its last result."""
    import openpyxl  # which is slow to import

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(content), data_only=values)


def _worksheets(name: str, content: bytes) -> Iterator[tuple[list[list[str]], File]]:
    try:
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(entry.file_size for entry in entries) > UNPACKED_MB * MB:
            raise ValueError(f"it unpacks to more than {UNPACKED_MB} MB")
        workbook = _load(content, values=True)
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        advice = "Save it as .xlsx or CSV."
        raise CourseError(f"{name} can't be read as a workbook ({error}). {advice}") from error
    for worksheet in workbook.worksheets:
        if worksheet.max_row * worksheet.max_column > MOST_CELLS:
            raise CourseError(f"{name} has a worksheet of more than {MOST_CELLS:,} cells.")
        rows = [["" if v is None else str(v) for v in row] for row in worksheet.values]
        yield rows, _Worksheet(content, worksheet.title)
