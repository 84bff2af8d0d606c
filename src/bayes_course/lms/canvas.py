"""Canvas: a flat zip named by user ids, and a sheet with a column for every assignment."""

import re
from collections.abc import Set
from dataclasses import replace

from . import rows
from .archives import Upload
from .people import Person, Sender
from .protocol import Column
from .sheets import Sheet
from .systems import System

ADVICE = "Export the gradebook of the course that the download is from."

# leesam_LATE_123_456_work.ipynb, or LATE_anon_aB3xZ_456_work.ipynb if grading is anonymous.
# A link or a text entry has no file number: leesam_123_link.html.
_NAME = re.compile(
    r"(?:(?P<late_anon>LATE_)?(?=anon_))?(?P<name>[^A-Z]*?)_(?P<late>LATE_|late_)?"
    r"(?P<id>\d+|(?<=anon_)[^_]+)_(?:(?P<number>\d+)_(?P<file>.+)|(?:link|text)\.html)"
)
_REPEAT = re.compile(r"-(\d+|[0-9a-f-]{36})(?=\.\w+$)")  # helpers-1.py, when it is sent again
_ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)\s*$")  # which ends a heading


def senders(uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    sizes = {upload.parts[0]: upload.size for upload in uploads if not upload.is_in_folder}
    matches = {name: match for name in sorted(sizes) if (match := _NAME.fullmatch(name))}
    if _only_looks_like_canvas(matches, sizes):
        return {}
    return {name: _sender(match) for name, match in matches.items()}


def _sender(match: re.Match[str]) -> Sender:
    sender = Sender(
        student=match["id"],
        name=match["name"],
        system=System.CANVAS,
        lms_id=match["id"],
        lasting_id=match["id"],
        flagged=bool(match["late"] or match["late_anon"]),
        file_number=int(match["number"] or 0),
    )
    if match["name"] != "anon":
        return sender
    alias = f"anon_{match['id']}"
    return replace(sender, student=alias, name="", lms_id=alias, lasting_id="", is_anonymous=True)


def _only_looks_like_canvas(matches: dict[str, re.Match[str]], sizes: dict[str, int]) -> bool:
    """ada_2027_01_homework.ipynb has the same form. But an id has one name, and a number one file.

    A group's file may come once for each member, with the same number.
    """
    names = {(match["id"], match["name"]) for match in matches.values()}
    files = {(match["number"], sizes[name]) for name, match in matches.items() if match["number"]}
    return len(dict(names)) < len(names) or len(dict(files)) < len(files)


def original_names(name: str) -> list[str]:
    match = _NAME.fullmatch(name)
    return [match["file"], _REPEAT.sub("", match["file"])] if match and match["file"] else []


def wrote(sheet: Sheet) -> bool:
    has_names = sheet.has("student") or sheet.has("lastname")
    return has_names and sheet.has("id") and (sheet.has("sisloginid") or _has_sections(sheet))


def _has_sections(sheet: Sheet) -> bool:
    """A class list of the instructor's own may have sections too, but no row of points."""
    has_assignments = any(map(_ASSIGNMENT_ID.search, sheet.headings))
    return sheet.has("section") and (has_assignments or bool(_rows_without_id(sheet)))


def _rows_without_id(sheet: Sheet) -> list[int]:
    return [row for row in sheet.body if not sheet.value(row, "id")]


def people(sheet: Sheet, with_times: bool) -> list[Person]:
    found = []
    for person in rows.people(sheet, System.CANVAS, with_times):
        is_test_student = person.name == "Student, Test"  # whom Student View adds
        if (number := rows.id_in(sheet, person.row, "id")) and not is_test_student:
            found.append(replace(person, lms_id=number, lasting_id=number))
    return found


def columns(sheet: Sheet) -> list[Column]:
    """The maximum is in the row Points Possible, which has no student's id."""
    found, other_rows = [], _rows_without_id(sheet)
    for index, heading in enumerate(sheet.headings):
        cells = (sheet.cell(row, index) for row in other_rows)
        maximum = next((text for text in cells if text[:1].isdigit()), "")
        if maximum or _ASSIGNMENT_ID.search(heading):
            found.append(Column(index, _ASSIGNMENT_ID.sub("", heading), maximum))
    return found


def feedback_name(downloaded: str, student: str) -> str:
    """Canvas finds the submission by the file's number, and gives it back under its old name."""
    return downloaded if original_names(downloaded) else ""
