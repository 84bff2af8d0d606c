"""Read a student from a row of a sheet, by the headings that most sheets use."""

import re

from ..course import CourseError
from . import times
from .people import Person
from .sheets import Sheet
from .systems import System

# Headings, simplified.
ID_HEADINGS = (
    *("id", "identifier", "username", "orgdefinedid", "sisloginid", "sisuserid", "studentid"),
    *("idnumber", "studentnumber", "userid", "canvasuserid", "login", "loginid"),
    *("email", "emailaddress"),
)
NAME_HEADINGS = ("student", "fullname", "name", "studentname")
GIVEN_NAME_HEADINGS = ("firstname", "givenname")
SURNAME_HEADINGS = ("lastname", "surname", "familyname")
GROUP_HEADINGS = ("group", "groupname", "team")
TIME_HEADINGS = ("submitted", "submittedat", "submissiontime", "timestamp")


def people(sheet: Sheet, system: System, with_times: bool) -> list[Person]:
    """A person for each row that has a name or an id."""
    found = []
    for row in sheet.body:
        ids = [value for heading in ID_HEADINGS if (value := id_in(sheet, row, heading))]
        name, group = _name_in(sheet, row), sheet.value(row, *GROUP_HEADINGS)
        if ids or name:
            time = time_in(sheet, row, sheet.value(row, *TIME_HEADINGS)) if with_times else ""
            groups = (group,) if group else ()
            found.append(Person(row, name, tuple(ids), system, groups=groups, time=time))
    return found


def _name_in(sheet: Sheet, row: int) -> str:
    if name := sheet.value(row, *NAME_HEADINGS):
        return name
    given, surname = sheet.value(row, *GIVEN_NAME_HEADINGS), sheet.value(row, *SURNAME_HEADINGS)
    if given and " " in surname:  # or the surname's first word would pass for a given name
        return f"{surname}, {given}"
    return f"{given} {surname}".strip()


def id_in(sheet: Sheet, row: int, heading: str) -> str:
    """An id, without what an LMS or a spreadsheet adds to it."""
    text = sheet.value(row, heading).lstrip("#'")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.I):
        raise CourseError(
            f"{sheet.name}, row {row + 1}: a spreadsheet has rounded the id to {text}. "
            "Export the sheet again, and don't save it from there."
        )
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def time_in(sheet: Sheet, row: int, text: str) -> str:
    """A time from this row in ISO format, or "" for an empty cell or a dash."""
    try:
        return times.parse(text).isoformat() if text.strip("-") else ""
    except CourseError as error:
        raise CourseError(f"{sheet.name}, row {row + 1}: {error}.") from error
