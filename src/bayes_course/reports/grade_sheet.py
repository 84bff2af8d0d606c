"""Fill in one assignment's grades in a copy of the instructor's own grade sheet."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ..classroom.assignments import Assignment
from ..classroom.current import Current
from ..classroom.entries import Exported, Roster
from ..classroom.students import Student
from ..classroom.term import Grade
from ..classroom.totals import format_points
from ..course import CourseError
from ..lms.people import Person
from ..lms.protocol import Column
from ..lms.sheets import Cells, Sheet
from .which_column import last_export

_EXCUSED = ("ex", "excused", "exempt", "n/a")  # Canvas writes N/A where it was not assigned
_EMPTY = ("", "-", "needs grading", "in progress")
_SAME = 0.006  # an LMS may round a grade to two places


@dataclass(frozen=True)
class Request:
    """Where the grades go, and the options of `export`."""

    sheet: Sheet
    roster: Roster  # the sheet's entry
    assignment: Assignment
    column: Column
    is_named: bool  # the instructor named the column, so other grades in it may be replaced
    points: float | None = None
    code_only: bool = False

    @property
    def is_new_column(self) -> bool:
        return self.column.index >= len(self.sheet.headings)

    @property
    def heading(self) -> str:
        return self.column.title if self.is_new_column else self.sheet.headings[self.column.index]


@dataclass
class Filled:
    """The filled-in file, and what to tell the instructor about it."""

    content: bytes = b""
    maximum: float = 0
    points: float | None = None  # if the instructor has given them, now or before
    grades: dict[str, float] = field(default_factory=dict)  # these four are as in `Exported`
    scores: dict[str, float] = field(default_factory=dict)
    found: dict[str, float] = field(default_factory=dict)
    excused: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # who got no grade, and why
    updated: list[str] = field(default_factory=list)  # grades that we wrote, and have changed
    kept: list[str] = field(default_factory=list)  # grades that we didn't write, left alone
    replaced: list[str] = field(default_factory=list)  # and those that were replaced

    def as_entry(self, request: Request) -> Exported:
        where = request.assignment.units, request.heading, self.points, request.code_only
        return Exported(*where, self.grades, self.scores, self.found, tuple(self.excused))


def fill(current: Current, grades: list[Grade], request: Request) -> Filled:
    return _Filling(current, grades, request).run()


class _Filling:
    def __init__(self, current: Current, grades: list[Grade], request: Request) -> None:
        self._current, self._request = current, request
        self._grades = {grade.student: grade for grade in grades}
        self._cells: Cells = {}
        self._filled = Filled()
        self._has_anonymous_work = any(g.student.is_anonymous and g.handed_in for g in grades)
        # Those of our grades that the LMS may hold: the last seen there, and any written since.
        self._ours: dict[Student | None, list[float]] = defaultdict(list)
        for exported in current.ledger.history.all(Exported):
            if exported.units == request.assignment.units:
                self._ours |= {current.roll.at(a): [value] for a, value in exported.found.items()}
                for anchor, value in exported.grades.items():
                    self._ours[current.roll.at(anchor)].append(value)

    def run(self) -> Filled:
        request, filled = self._request, self._filled
        last = last_export(self._current.ledger.history, request.assignment)
        remembered = last.points if last and last.heading == request.heading else None
        filled.points = request.points or (None if request.column.maximum else remembered)
        filled.maximum = filled.points or self._stated_maximum()
        listed = set()
        for person in request.roster.people:
            listed.add(student := self._current.roll.in_row(request.roster, person))
            self._fill_row(person, student)
        for student, grade in self._grades.items():
            if grade.handed_in and student not in listed:
                why = "anonymous" if student.is_anonymous else "not matched to one row of the sheet"
                filled.skipped.append(f"{student.display_name}: {why}")
        if request.is_new_column:
            self._cells[request.sheet.header_row] = request.heading
        filled.content = request.sheet.file.filled(request.column.index, self._cells)
        return filled

    def _stated_maximum(self) -> float:
        """Only a column that we add, or have added, may leave the points to us."""
        request = self._request
        if maximum := _parse_maximum(request.column.maximum):
            return maximum
        if request.heading == request.assignment.name:
            grades = self._grades.values()
            return max(g.auto_max if request.code_only else g.max_score for g in grades)
        raise CourseError(
            f"{request.sheet.name} doesn't say what {request.heading!r} is out of: give --points."
        )

    def _fill_row(self, person: Person, student: Student) -> None:
        request, filled, name = self._request, self._filled, student.display_name
        cell = request.sheet.cell(person.row, request.column.index)
        ours = [value for value in self._ours[student] if _is_same(cell, value)]
        if ours:
            filled.found[student.anchor] = ours[0]
        grade = self._grades.get(student)
        score = grade.exported_score(request.code_only) if grade else None
        if cell.casefold() in _EXCUSED:
            filled.excused.append(student.anchor)
            filled.skipped.append(f"{name}: excused in the sheet, and so in term.csv.")
        elif grade and score is not None:
            filled.scores[student.anchor] = score
            out_of = grade.auto_max if request.code_only else grade.max_score
            # No more than the maximum, even with extra credit, or Moodle would skip it.
            self._write(
                person, student, round(min(1, score / out_of) * filled.maximum, 2), bool(ours)
            )
        else:
            stays = f" The sheet still has {cell}." if ours else ""
            filled.skipped.append(f"{name}: {self._why_none(grade)}{stays}")

    def _write(self, person: Person, student: Student, value: float, is_ours: bool) -> None:
        request, filled, name = self._request, self._filled, student.display_name
        cell = request.sheet.cell(person.row, request.column.index)
        text = _format_grade(value, request.column.maximum, request.sheet.file.delimiter)
        if cell.casefold() not in _EMPTY and not _is_same(cell, value):
            if not (is_ours or request.is_named):
                return filled.kept.append(f"{name}: the sheet has {cell}, and we have {text}")
            (filled.updated if is_ours else filled.replaced).append(f"{name}: {cell} -> {text}")
        self._cells[person.row], filled.grades[student.anchor] = text, value

    def _why_none(self, grade: Grade | None) -> str:
        if not grade and self._has_anonymous_work:
            return "any work of theirs is still anonymous."
        if grade and grade.doubts:
            return " ".join(grade.doubts)
        return "written answer pending." if grade and grade.handed_in else "no submission matched."


def _is_same(cell: str, value: float) -> bool:
    is_number = re.fullmatch(r"\d+([.,]\d+)?", cell)
    return bool(is_number) and abs(float(cell.replace(",", ".")) - value) < _SAME


def _parse_maximum(text: str) -> float | None:
    """A number with a decimal point or a decimal comma, or None if `text` is no number."""
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text) and float(text[-3:]) == 0:
        raise CourseError(f"The sheet's maximum, {text}, can be read two ways: give --points.")
    # Exactly three digits after the last separator are taken as thousands.
    match = re.fullmatch(r"(?P<whole>\d[\d., ]*?)(?:[.,](?P<decimals>\d{1,2}|\d{4,}))?", text)
    if not match:
        return None
    whole = re.sub(r"\D", "", match["whole"])
    return float(f"{whole}.{match['decimals'] or 0}")


def _format_grade(grade: float, stated_maximum: str, delimiter: str) -> str:
    """A grade as text, with a decimal comma if the sheet seems to use them."""
    uses_comma = "," in stated_maximum or (delimiter == ";" and "." not in stated_maximum)
    text = format_points(grade)
    return text.replace(".", ",") if uses_comma else text
