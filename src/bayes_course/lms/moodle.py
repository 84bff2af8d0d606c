"""Moodle: a folder for each participant or group, and a grading worksheet for each assignment.

Moodle translates the worksheet's headings, but keeps its columns in order: the identifier; the name
and other ids, unless marking is blind; the status; perhaps dates, a group and a marker; the grade;
the maximum; and later the time of submission. So they are found by what is in them.
"""

import re
from collections.abc import Set

from ..course import CourseError
from . import rows
from .archives import Upload
from .people import Person, Sender
from .protocol import Column
from .sheets import Sheet
from .systems import System

ADVICE = (
    "Moodle numbers its students afresh in each assignment: download the grading worksheet of the "
    "assignment that the submissions are from."
)

# Sam Lee_123_assignsubmission_file
_NAME = re.compile(
    r"(?P<prefix>(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext))(?:_(?P<file>.*))?"
)
_IDENTIFIER = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")  # Participant 123
_NUMBER = re.compile(r"\d[\d., ]*")
_DATE = re.compile(r"\b\d{4}(?!\d).*\d:\d\d")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_EXTENSION = re.compile(r".* [-–—] [^:：\d]+[:：]\s*(?P<date>.*\d{4}.*\d:\d\d.*?)(?: [-–—] .*)?")
_DASH = re.compile(" [-–—] ")  # between the parts of a status
_DRAFT = re.compile(r"[^()（）\d]+[(（][^()（）\d]+[)）]")  # Draft (not submitted), in any language


def senders(uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    names = sorted({upload.parts[0] for upload in uploads})
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    full_names = {match["name"] for match in matches.values()}
    # Under blind marking everybody is called "Participant", or that word in another language.
    is_one_word = len(full_names) == 1 and len(min(full_names).split()) == 1
    is_blind = is_one_word and (
        len({m["id"] for m in matches.values()}) > 1 or _is_english(matches)
    )
    return {name: _sender(match, is_blind) for name, match in matches.items()}


def _is_english(matches: dict[str, re.Match[str]]) -> bool:
    return any(match["name"] == "Participant" for match in matches.values())


def _sender(match: re.Match[str], is_blind: bool) -> Sender:
    name, number = match["name"], match["id"]
    if is_blind:
        return Sender(f"{name} {number}", "", System.MOODLE, number, is_anonymous=True)
    return Sender(name, name, System.MOODLE, number)


def original_names(name: str) -> list[str]:
    match = _NAME.fullmatch(name)
    return [match["file"]] if match and match["file"] else []


def wrote(sheet: Sheet) -> bool:
    """In any language, the first column is one word and a number, nearly all the way down."""
    participants = _participants(sheet)
    if 2 * len(participants) < len(sheet.body) or not participants:
        return False
    if sheet.has("identifier") and sheet.has("grade"):
        return True
    words = {match["word"] for match in participants.values()}
    is_one_word = len(words) == 1 and len(min(words)) > 2  # unlike s1234
    has_headings = len(sheet.headings) > 4 and not _IDENTIFIER.fullmatch(sheet.headings[0])
    return is_one_word and has_headings and _grade_column(sheet) is not None


def _participants(sheet: Sheet) -> dict[int, re.Match[str]]:
    """The identifier in each row that has one. Somebody may have added a row of totals."""
    column = sheet.column("identifier") or 0
    matches = {row: _IDENTIFIER.fullmatch(sheet.cell(row, column)) for row in sheet.body}
    return {row: match for row, match in matches.items() if match}


def _values(sheet: Sheet, column: int) -> set[str]:
    return {sheet.cell(row, column) for row in _participants(sheet)} - {"", "-"}


def _grade_column(sheet: Sheet) -> int | None:
    """The column before the maximum, which is the last that has one number all the way down."""
    if sheet.has("grade"):
        return sheet.column("grade")
    for column in reversed(range(3, len(sheet.headings))):
        values = {sheet.cell(row, column) for row in _participants(sheet)}
        is_maximum = len(values) == 1 and _NUMBER.fullmatch(min(values))
        if is_maximum and all(map(_NUMBER.fullmatch, _values(sheet, column - 1))):
            return column - 1
    return None


def _time_column(sheet: Sheet, grade: int) -> int | None:
    """The first column of times after the grade. The next is when it was marked."""
    if sheet.has("grade"):
        return sheet.column("lastmodifiedsubmission", *rows.TIME_HEADINGS)
    for column in range(grade + 2, len(sheet.headings)):
        if all(map(_DATE.search, _values(sheet, column))):
            return column
    return None


def _is_blind(sheet: Sheet, grade: int) -> bool:
    """Then the second column is the status, which students share, and not the name."""
    if sheet.has("grade"):
        return not sheet.has(*rows.NAME_HEADINGS)
    if any(map(_EMAIL.fullmatch, sheet.rows[min(_participants(sheet))][:grade])):
        return False
    statuses = {_DASH.split(text)[0] for text in _values(sheet, 1)}
    return grade == 2 or len(statuses) <= len(sheet.body) / 2


def people(sheet: Sheet, with_times: bool) -> list[Person]:
    grade = _grade_column(sheet)
    assert grade is not None
    is_blind = _is_blind(sheet, grade)
    time_column = _time_column(sheet, grade) if with_times else None
    found = []
    for row, identifier in _participants(sheet).items():
        details = [sheet.cell(row, column) for column in range(1 if is_blind else 2, grade)]
        ids = [rows.id_in(sheet, row, heading) for heading in rows.ID_HEADINGS]
        ids = [
            *filter(_EMAIL.fullmatch, details),
            *(i for i in ids if i not in ("", identifier[0])),
        ]
        groups = [sheet.value(row, "group")] if sheet.has("group") else details[-2:]
        found.append(
            Person(
                row=row,
                name="" if is_blind else sheet.value(row, "fullname") or sheet.cell(row, 1),
                ids=tuple(dict.fromkeys(ids)),
                system=System.MOODLE,
                lms_id=identifier["number"],
                groups=tuple(text for text in groups if text and text not in ids),
                time=rows.time_in(sheet, row, sheet.cell(row, time_column)),
                extension=_extension(sheet, row, details) if with_times else "",
                draft=_draft(sheet, row, details),
            )
        )
    return found


def _extension(sheet: Sheet, row: int, details: list[str]) -> str:
    """The only date that a status can hold is that of an extension."""
    texts = [sheet.value(row, "status"), *details]
    dates = (match["date"] for match in map(_EXTENSION.fullmatch, texts) if match)
    return rows.time_in(sheet, row, next(dates, ""))


def _draft(sheet: Sheet, row: int, details: list[str]) -> str:
    statuses = [sheet.value(row, "status")] if sheet.has("status") else details
    return next(filter(_DRAFT.fullmatch, (_DASH.split(text)[0] for text in statuses)), "")


def columns(sheet: Sheet) -> list[Column]:
    grade = _grade_column(sheet)
    assert grade is not None
    if sheet.has("scale"):
        raise CourseError(f"{sheet.name} is graded on a scale. Set its grade type to Point.")
    maximum = sheet.column("maximumgrade") or grade + 1
    return [Column(grade, "", sheet.cell(min(_participants(sheet)), maximum))]


def feedback_name(downloaded: str, student: str) -> str:
    """Moodle finds the student or the group by the start of the name that it gave the download."""
    match = _NAME.fullmatch(downloaded)
    assert match
    return f"{match['prefix']}_feedback.html" if match["file"] else f"{downloaded}/feedback.html"
