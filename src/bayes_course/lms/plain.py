"""No LMS: a folder or a file named after each student, and a class list of the instructor's own."""

import re
from collections.abc import Set

from ..course import CourseError
from . import rows, times
from .archives import Upload
from .people import Person, Sender, letters
from .protocol import Column
from .sheets import Sheet
from .systems import System

ADVICE = "Head its column of students' names or ids `Name` or `ID`."

_COPY_SUFFIX = re.compile(r"\s*\(\d+\)$|[- ]+copy\s?\d*$", re.I)
_EXTENSION = re.compile(r"(\.ipynb)?\.\w{1,5}$", re.I)
_HANDED_IN = re.compile(r"\.(ipynb(\.\w+)?|zip|pdf|py|docx?|html?|rar|7z)$", re.I)
_MAXIMUM = re.compile(r"\s*[(\[]?(?:out of|max\.?|/)\s*(?P<points>\d[\d.,]*)[)\]]?\s*$", re.I)
_ABOUT_THE_STUDENT = {
    *(*rows.ID_HEADINGS, *rows.NAME_HEADINGS, *rows.GIVEN_NAME_HEADINGS),
    *(*rows.SURNAME_HEADINGS, *rows.GROUP_HEADINGS, *rows.TIME_HEADINGS),
}


def senders(uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    found = {}
    for upload in uploads:
        name = upload.parts[0]
        if upload.is_in_folder:
            found[name] = Sender(name, lasting_id=name)
        elif _HANDED_IN.search(name) and name != "index.html":
            found[name] = Sender(_EXTENSION.sub("", name), system=System.FILE)
    return found


def student_in_file_name(stem: str, units: list[str]) -> str:
    """What is left of a loose file's name without a copy number and the unit's name."""
    any_unit = "|".join(map(re.escape, units))
    student = re.sub(any_unit, "", _COPY_SUFFIX.sub("", stem), flags=re.I)
    return student.strip(" _-.") or stem


def read_timestamp(upload: Upload | None) -> str:
    """The time in the timestamp.txt that nbgrader's exchange puts beside a notebook, or ""."""
    if not upload:
        return ""
    if any(part.lower().endswith(".zip") for part in upload.parts):
        return ""  # the student could have written it
    try:
        return times.iso_or_blank(upload.read().decode(errors="replace"))
    except CourseError:
        return ""


def original_names(name: str) -> list[str]:
    return [name] if _HANDED_IN.search(name) else []


def wrote(sheet: Sheet) -> bool:
    return sheet.has(*rows.ID_HEADINGS, *rows.NAME_HEADINGS, *rows.SURNAME_HEADINGS)


def people(sheet: Sheet, with_times: bool) -> list[Person]:
    return rows.people(sheet, System.PLAIN, with_times)


def columns(sheet: Sheet) -> list[Column]:
    """A heading may give the points, as in "Week 1 (out of 10)"."""
    found = []
    for index, heading in enumerate(sheet.headings):
        if letters(heading) and letters(heading) not in _ABOUT_THE_STUDENT:
            maximum = _MAXIMUM.search(heading)
            title = _MAXIMUM.sub("", heading)
            found.append(Column(index, title, maximum["points"] if maximum else ""))
    return found


def feedback_name(downloaded: str, student: str) -> str:
    return f"{student}.html"
