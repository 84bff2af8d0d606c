"""Tell which column of a grade sheet is an assignment's, or ask."""

import re
from dataclasses import dataclass

from ..classroom.assignments import Assignment
from ..classroom.entries import Exported
from ..classroom.history import History
from ..course import CourseError
from ..lms import plain
from ..lms.detecting import GradeSheet, lms_of
from ..lms.people import letters
from ..lms.protocol import Column
from ..lms.systems import System

_GENERIC = r"(?:homework|hw|assignment|exercises?|problemset|notebook|lab|week|unit|and|\d)*"


@dataclass(frozen=True)
class Columns:
    sheet: GradeSheet
    history: History

    def _all(self) -> list[Column]:
        return lms_of(self.sheet.system).columns(self.sheet.sheet)

    def _heading(self, column: Column) -> str:
        return self.sheet.sheet.headings[column.index]

    def choose(self, assignment: Assignment, wanted: str, is_the_only_one: bool) -> Column:
        """`wanted` is part of its heading, or "". A column past the last is one to be added."""
        found = self.headed(wanted) if wanted else self.surely_for(assignment)
        if not (found or wanted):
            if self.sheet.system == System.PLAIN:
                return Column(max(map(len, self.sheet.sheet.rows)), assignment.name)
            found = self._lone_column() if is_the_only_one else []
        if len(found) != 1:
            options = "; ".join(map(self._heading, found or self._all())) or "none"
            raise CourseError(
                f"Say which column is for {assignment.name}, with --column. It is remembered. "
                f"There are: {options}."
            )
        return found[0]

    def headed(self, wanted: str) -> list[Column]:
        """The columns with this heading or title, or else those whose heading contains it."""
        for columns in (self._all(), plain.columns(self.sheet.sheet)):
            texts = {column: (self._heading(column), column.title) for column in columns}
            exact = [c for c in columns if letters(wanted) in map(letters, texts[c])]
            if found := exact or [
                c for c in columns if wanted.casefold() in texts[c][0].casefold()
            ]:
                return found
        return []

    def surely_for(self, assignment: Assignment) -> list[Column]:
        """The one that it was last exported to, or else those that have its name and no other."""
        columns = self._all()
        last = last_export(self.history, assignment)
        headings = [letters(last.heading)] if last else []
        if found := [column for column in columns if letters(self._heading(column)) in headings]:
            return found
        boxes = {
            letters(attempt.sender.box)
            for attempt in self.history.attempts.values()
            if attempt.units == assignment.units
        }
        taken = {e.heading for e in self.history.all(Exported) if e.units != assignment.units}
        return [
            column
            for column in columns
            if not column.title
            or (
                self._heading(column) not in taken
                and _names(letters(column.title), assignment, boxes)
            )
        ]

    def _lone_column(self) -> list[Column]:
        """A sheet's only column will do if it is empty, and called something like "Homework 1"."""
        columns, sheet = self._all(), self.sheet.sheet
        if len(columns) != 1 or not re.fullmatch(_GENERIC, letters(columns[0].title)):
            return []
        is_empty = not any(sheet.cell(person.row, columns[0].index) for person in self.sheet.people)
        return columns if is_empty else []


def _names(title: str, assignment: Assignment, boxes: set[str]) -> bool:
    """Whether a title is such as "week-1", "Mosaic plots", "Unit 2" or "HW 2: Mosaic plots"."""
    if title in {letters(assignment.name), *boxes}:
        return True
    if len(assignment.units) > 1:
        return False
    digits, _, name = assignment.units[0].partition("-")
    by_number = rf"unit0*{re.escape(digits.lstrip('0') or '0')}|{re.escape(digits)}"
    by_name = f"{_GENERIC}{re.escape(letters(name))}(?:exercises)?"
    return bool(re.fullmatch(f"{by_number}|{by_name}", title))


def last_export(history: History, assignment: Assignment) -> Exported | None:
    return next((e for e in reversed(history.all(Exported)) if e.units == assignment.units), None)
