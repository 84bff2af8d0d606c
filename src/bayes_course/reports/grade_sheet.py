"""Fill in the grades in a copy of the instructor's own grade sheet."""

import re
from dataclasses import dataclass

from ..classroom.totals import Total, format_points
from ..course import CourseError
from ..lms.people import Person, people_on, require_a_match
from ..lms.sheets import Sheet, simplified
from ..lms.systems import System

# What each LMS puts in the heading of a column of grades.
_GRADE_HEADING = {
    System.CANVAS: re.compile(r"\(\d+\)\s*$"),
    System.BLACKBOARD: re.compile(r"\[Total Pts", re.I),
    System.BRIGHTSPACE: re.compile(r"Points Grade", re.I),
    System.MOODLE: re.compile(r"^\s*Grade\s*$", re.I),
}
_MAXIMUM_IN_HEADING = re.compile(r"(?:Total Pts:(?: up to)?|MaxPoints:)\s*([\d.,]+)", re.I)
_EXCUSED = ("ex", "excused", "exempt", "n/a")


@dataclass(frozen=True)
class FilledSheet:
    """The content of the filled-in file, and what to tell the instructor about it."""

    content: bytes
    unit: str
    heading: str  # of the column that was filled
    count: int  # of the grades filled in
    skipped: tuple[tuple[str, str], ...]  # each student who got no grade, and why


def fill(
    sheet: Sheet,
    totals: list[Total],
    unit: str = "",
    column: str = "",
    points: float | None = None,
    code_only: bool = False,
) -> FilledSheet:
    """Put one unit's grades in one column. The arguments are the options of `export`.

    The unit, the column's heading and the maximum points are read from the sheet unless given.
    """
    people = people_on(sheet)
    unit = unit or _find_unit(sheet, totals, column, people)
    handed_in, senders = {}, {}
    for total in totals:
        if total.record and total.assignment == unit:
            submission = total.record.submission
            handed_in[submission.key] = total
            senders[submission.key] = submission.sender
    if not handed_in:
        raise CourseError(f"Nothing has been graded for {unit}.")
    index = _find_column(sheet, unit, column, totals)
    matched = require_a_match(people, senders)

    grades, skipped = {}, []
    for key, total in handed_in.items():
        person, fraction = matched.get(key), _fraction_earned(total, code_only)
        if not person:
            skipped.append((total.display_name, "not matched to exactly one row of the sheet"))
        elif fraction is None:
            skipped.append((total.display_name, " ".join(total.doubts) or "written answer pending"))
        elif sheet.cell(person.row, index).casefold() in _EXCUSED:
            skipped.append((total.display_name, "excused in the sheet"))
        else:
            our_maximum = total.auto_max if code_only else total.max_score
            stated = _stated_maximum(sheet, index, person.row)
            maximum = points or _maximum(sheet, stated, our_maximum)
            grades[person.row] = _format_grade(fraction * maximum, stated, sheet.delimiter)
    skipped += _without_submission(people, matched)

    if index < len(sheet.headings):
        heading, cells = sheet.headings[index], grades
    else:
        heading, cells = unit, grades | {sheet.header_row: unit}
    return FilledSheet(sheet.filled(index, cells), unit, heading, len(grades), tuple(skipped))


def _without_submission(people: list[Person], matched: dict[str, Person]) -> list[tuple[str, str]]:
    matched_rows = {person.row for person in matched.values()}
    return [
        (person.name or person.student, "no submission matched")
        for person in people
        if person.row not in matched_rows
    ]


def _fraction_earned(total: Total, code_only: bool) -> float | None:
    """The score as a fraction of the maximum, or None if it is not yet known.

    It is at most 1, even with extra credit, since Moodle skips a grade above the maximum.
    """
    if not code_only:
        if total.score is None or not total.max_score:
            return None
        return min(1, total.score / total.max_score)
    code_points = [line.points for line in total.lines if not line.mark.written]
    if None in code_points or total.late_percent is None or not total.auto_max:
        return None
    earned = sum(points or 0 for points in code_points)
    return min(1, earned / total.auto_max) * (1 - total.late_percent / 100)


def _is_about(heading: str, unit: str) -> bool:
    """Whether a heading is about a unit: "Mosaic plots", "Unit 2" or "02"."""
    digits, _, title = unit.partition("-")
    numbered = rf"(\bunit\s*0?{digits.lstrip('0')}|^\s*{digits})\b"
    return simplified(title) in simplified(heading) or bool(re.search(numbered, heading, re.I))


def _graded_units(totals: list[Total]) -> list[str]:
    return sorted({total.assignment for total in totals if total.assignment})


def _find_unit(sheet: Sheet, totals: list[Total], wanted: str, people: list[Person]) -> str:
    """The graded unit that the sheet is for. `wanted` is part of the column's heading, or ""."""
    units = _graded_units(totals)
    if not units:
        raise CourseError("Nothing has been graded yet. Run `bayes-course grade` first.")
    if sheet.system == System.MOODLE:  # a participant's number belongs to one assignment
        lms_ids = {person.lms_id for person in people}
        senders = [(t.assignment, t.record.submission.sender) for t in totals if t.record]
        likely = list(dict.fromkeys(unit for unit, sender in senders if sender.lms_id in lms_ids))
    else:
        headings = [text for text in sheet.headings if wanted.casefold() in text.casefold()]
        likely = [unit for unit in units if any(_is_about(text, unit) for text in headings)]
    if len(units) == 1 or len(likely) == 1:
        return likely[0] if likely else units[0]
    raise CourseError(f"Say which unit this sheet is for, with --unit: {', '.join(units)}.")


def _find_column(sheet: Sheet, unit: str, wanted: str, totals: list[Total]) -> int:
    """The index of the column to fill. One past the last means that a column is to be added."""
    if wanted:
        found = _columns_headed(sheet, wanted)
    else:
        found = _columns_for_unit(sheet, unit, _graded_units(totals))
    if len(found) != 1:
        options = [sheet.headings[index] for index in found] or sheet.headings
        raise CourseError(
            f"Say which column is for {unit}, with --column. There are: {'; '.join(options)}"
        )
    return found[0]


def _columns_headed(sheet: Sheet, wanted: str) -> list[int]:
    """The columns with this heading, or failing that, those whose heading contains it."""
    headings = list(enumerate(sheet.headings))
    exact = [index for index, text in headings if simplified(text) == simplified(wanted)]
    return exact or [index for index, text in headings if wanted.casefold() in text.casefold()]


def _columns_for_unit(sheet: Sheet, unit: str, graded_units: list[str]) -> list[int]:
    """The columns that could be meant for a unit's grades."""
    headings = dict(enumerate(sheet.headings))
    pattern = _GRADE_HEADING.get(sheet.system)
    of_grades = {
        index: text for index, text in headings.items() if pattern and pattern.search(text)
    }
    searched = of_grades or headings
    if found := [index for index, text in searched.items() if _is_about(text, unit)]:
        return found
    if sheet.system == System.PLAIN:
        return [len(headings)]
    # Headings that name other units show that none of these columns is this unit's.
    if any(_is_about(text, other) for text in of_grades.values() for other in graded_units):
        return []
    return list(of_grades)


def _stated_maximum(sheet: Sheet, column: int, row: int) -> str:
    """The maximum points for a cell, as the sheet writes them, or "" if it doesn't."""
    if sheet.system == System.MOODLE:
        return sheet.cell(row, sheet.column("maximumgrade") or column + 1)
    if sheet.system == System.CANVAS:
        return _canvas_points_possible(sheet, column)
    if column >= len(sheet.headings):
        return ""
    match = _MAXIMUM_IN_HEADING.search(sheet.headings[column])
    return match[1] if match else ""


def _canvas_points_possible(sheet: Sheet, column: int) -> str:
    """Canvas gives the maximum in a row of its own, which has no student's id."""
    for row in range(sheet.header_row + 1, len(sheet.rows)):
        is_student = sheet.cell(row, sheet.column("id"))
        if not is_student and _parse_maximum(sheet.cell(row, column)):
            return sheet.cell(row, column)
    return ""


def _maximum(sheet: Sheet, stated: str, our_maximum: float | None) -> float:
    """The points to scale a grade to. Only a sheet that is not an LMS's may leave that to us."""
    if maximum := _parse_maximum(stated):
        return maximum
    if sheet.system == System.PLAIN and our_maximum:
        return our_maximum
    raise CourseError(f"{sheet.name} doesn't say what the points are: give --points.")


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
