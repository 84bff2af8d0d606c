"""Filling in grades in a copy of the instructor's own sheet."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ..classroom.totals import Total, format_points
from ..course import CourseError
from ..lms.people import Person, people_on, require_a_match
from ..lms.sheets import Sheet, simplified

_ASSIGNMENT = {
    "canvas": r"\(\d+\)\s*$",
    "blackboard": r"\[Total Pts",
    "brightspace": r"Points Grade",
    "moodle": r"^\s*Grade\s*$",
}
_POINTS = r"(?:Total Pts:(?: up to)?|MaxPoints:)\s*([\d.,]+)"
_EXCUSED = ("ex", "excused", "exempt", "n/a")


@dataclass(frozen=True)
class Filled:
    content: bytes
    unit: str
    column: str
    count: int
    left: list[tuple[str, str]] = field(default_factory=list)  # who, and why


def fill(
    sheet: Sheet,
    totals: list[Total],
    unit: str = "",
    column: str = "",
    points: float | None = None,
    code_only: bool = False,
) -> Filled:
    listed = people_on(sheet)
    unit = unit or _unit(sheet, totals, column, listed)
    theirs = {s.record.key[0]: s for s in totals if s.record and s.assignment == unit}
    if not theirs:
        raise CourseError(f"Nothing has been graded for {unit}.")
    at = _column(sheet, unit, column, {s.assignment for s in totals})
    senders = {key: s.record.submission.sender for key, s in theirs.items() if s.record}
    people = require_a_match(listed, senders)
    values = {sheet.header_row: unit} if at == len(sheet.headings) else {}
    left = []
    for key, total in theirs.items():
        share = _share(total, code_only)
        if not (person := people.get(key)):
            left.append((total.display_name, "not matched to exactly one row of the sheet"))
        elif share is None:
            left.append((total.display_name, " ".join(total.doubts) or "written answer pending"))
        elif sheet.cell(person.row, at).casefold() in _EXCUSED:
            left.append((total.display_name, "excused in the sheet"))
        else:
            stated = _points(sheet, at, person.row)
            own = total.auto_max if code_only else total.max_score
            out_of = points or _number(stated) or (own if sheet.system == "plain" else None)
            if not out_of:
                raise CourseError(f"{sheet.name} doesn't say what the points are: give --points.")
            comma = "," in stated or (sheet.delimiter == ";" and "." not in stated)
            values[person.row] = format_points(share * out_of).replace(".", "," if comma else ".")
    matched = {person.row for person in people.values()}
    left += [(p.name or p.student, "no submission matched") for p in listed if p.row not in matched]
    count = len(values.keys() - {sheet.header_row})
    return Filled(sheet.filled(at, values), unit, [*sheet.headings, unit][at], count, left)


def _share(s: Total, code_only: bool) -> float | None:
    """At most 1, since Moodle skips a grade above the maximum."""
    if not code_only:
        return None if s.score is None or not s.max_score else min(1, s.score / s.max_score)
    points = [line.points for line in s.lines if not line.mark.written]
    if None in points or s.late_percent is None or not s.auto_max:
        return None
    return min(1, sum(p or 0 for p in points) / s.auto_max) * (1 - s.late_percent / 100)


def _names(heading: str, unit: str) -> bool:
    """Whether a heading is about a unit: "Mosaic plots", "Unit 2" or "02"."""
    digits, _, title = unit.partition("-")
    numbered = rf"(\bunit\s*0?{digits.lstrip('0')}|^\s*{digits})\b"
    return simplified(title) in simplified(heading) or bool(re.search(numbered, heading, re.I))


def _unit(sheet: Sheet, totals: list[Total], column: str, listed: list[Person]) -> str:
    units = sorted({s.assignment for s in totals if s.assignment})
    if not units:
        raise CourseError("Nothing has been graded yet. Run `bayes-course grade` first.")
    headings = [h for h in sheet.headings if column.casefold() in h.casefold()]
    likely = [unit for unit in units if any(_names(heading, unit) for heading in headings)]
    if sheet.system == "moodle":  # a participant's number belongs to one assignment
        numbers = {person.lms_id for person in listed}
        senders = [(s.assignment, s.record.submission.sender) for s in totals if s.record]
        likely = [*Counter(unit for unit, sender in senders if sender.lms_id in numbers)]
    if len(units) == 1 or len(likely) == 1:
        return (likely or units)[0]
    raise CourseError(f"Say which unit this sheet is for, with --unit: {', '.join(units)}.")


def _column(sheet: Sheet, unit: str, wanted: str, units: set[str]) -> int:
    headings = dict(enumerate(sheet.headings))
    if wanted:
        found = [at for at, h in headings.items() if simplified(h) == simplified(wanted)]
        found = found or [at for at, h in headings.items() if wanted.casefold() in h.casefold()]
    else:
        pattern = _ASSIGNMENT.get(sheet.system, "$^")
        graded = [at for at, heading in headings.items() if re.search(pattern, heading, re.I)]
        found = [at for at in graded or headings if _names(headings[at], unit)]
        if sheet.system == "plain" and not found:
            return len(headings)
        if not found and not any(_names(headings[at], u) for at in graded for u in units if u):
            found = graded
    if len(found) != 1:
        options = "; ".join(headings[at] for at in found or headings)
        raise CourseError(f"Say which column is for {unit}, with --column. There are: {options}")
    return found[0]


def _points(sheet: Sheet, at: int, row: int) -> str:
    if sheet.system == "moodle":
        return sheet.cell(row, sheet.column("maximumgrade") or at + 1)
    if sheet.system == "canvas":
        rows = range(sheet.header_row + 1, len(sheet.rows))
        above = (r for r in rows if not sheet.cell(r, sheet.column("id")))
        return next((text for r in above if _number(text := sheet.cell(r, at))), "")
    stated = re.search(_POINTS, [*sheet.headings, ""][at], re.I)
    return stated[1] if stated else ""


def _number(text: str) -> float | None:
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text) and float(text[-3:]) == 0:
        raise CourseError(f"The sheet's maximum, {text}, can be read two ways: give --points.")
    match = re.fullmatch(r"(\d[\d., ]*?)(?:[.,](\d{1,2}|\d{4,}))?", text)
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")) if match else None
