"""List the students on a grade sheet, and match them with the senders of submissions."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass

from ..course import CourseError
from . import sheets, times
from .senders import Sender
from .sheets import Sheet
from .systems import KNOWN_BY_NAME, WITHOUT_LMS, System

_TIME_HEADINGS = (
    "lastmodifiedsubmission",
    "submitted",
    "submittedat",
    "submissiontime",
    "timestamp",
)
_LMS_ID_HEADING = {System.CANVAS: "id", System.BLACKBOARD: "username"}


@dataclass(frozen=True)
class Person:
    """One student's row of a grade sheet."""

    row: int
    name: str
    ids: tuple[str, ...]  # usernames, email addresses and numbers
    system: System
    lms_id: str = ""  # what this LMS's downloads call them
    time: str = ""  # when they handed in, in ISO format

    @property
    def student(self) -> str:
        """What the `student` column of grades.csv calls them if they hand nothing in."""
        if self.system in KNOWN_BY_NAME or not self.ids:
            return self.name
        return self.ids[0]


def people_on(sheet: Sheet, with_times: bool = False) -> list[Person]:
    """The students on a sheet. Times are read only on request, since a bad one is an error."""
    people = []
    for row in range(sheet.header_row + 1, len(sheet.rows)):
        if person := _person_in_row(sheet, row, with_times):
            people.append(person)
    if not people:
        raise CourseError(f"{sheet.name} has headings, but no students.")
    return people


def _person_in_row(sheet: Sheet, row: int, with_time: bool) -> Person | None:
    """The student in a row, or None if it is some other row, such as Canvas's Points Possible."""

    def cell(*headings: str) -> str:
        return sheet.cell(row, sheet.column(*headings))

    if sheet.rows[row] == sheet.headings:
        return None
    ids = [value for heading in sheets.ID_HEADINGS if (value := cell(heading).lstrip("#"))]
    name = cell(*sheets.NAME_HEADINGS)
    if not name:
        name = f"{cell('firstname', 'givenname')} {cell('lastname', 'surname')}".strip()
    lms_id = cell(_LMS_ID_HEADING.get(sheet.system, ""))
    if sheet.system == System.MOODLE:
        # Moodle translates its headings, but keeps its columns in the same order.
        identifier = cell("identifier") or sheet.cell(row, 0)
        name = name or sheet.cell(row, 1)
        number = re.search(r"\d+$", identifier)
        lms_id = number[0] if number else ""
        ids = [value for value in ids if value != identifier]
    if not (ids or name):
        return None
    if sheet.system in (System.CANVAS, System.MOODLE) and not lms_id:
        return None
    time = _time_in_row(sheet, row) if with_time else ""
    return Person(row, name, tuple(ids), sheet.system, lms_id, time)


def _time_in_row(sheet: Sheet, row: int) -> str:
    text = sheet.cell(row, sheet.column(*_TIME_HEADINGS)).strip("-")
    try:
        return times.parse(text).isoformat() if text else ""
    except CourseError as error:
        raise CourseError(f"{sheet.name}, row {row + 1}: {error}.") from error


def match(people: list[Person], senders: dict[str, Sender]) -> dict[str, Person]:
    """The person for each key of `senders` that can be matched with exactly one.

    The LMS's own id is tried first, then any other id, then the name.
    """
    candidates = [
        *_unique_pairs(people, senders, _persons_lms_id, _senders_lms_id),
        *_unique_pairs(people, senders, _persons_ids, _senders_id),
        *_unique_pairs(people, senders, _persons_name, _senders_name),
    ]
    matched: dict[str, Person] = {}
    matched_rows = set()
    for key, person in candidates:
        if key in matched or person.row in matched_rows or _lms_ids_differ(person, senders[key]):
            continue
        matched[key] = person
        matched_rows.add(person.row)
    return matched


def _unique_pairs(
    people: list[Person],
    senders: dict[str, Sender],
    labels_of_person: Callable[[Person], Set[Hashable]],
    label_of_sender: Callable[[Sender], Hashable],
) -> list[tuple[str, Person]]:
    """The senders' keys and people that share a label (an id or name) which nobody else has."""
    people_with, keys_with = defaultdict(list), defaultdict(list)
    for person in people:
        for label in labels_of_person(person):
            people_with[label].append(person)
    for key, sender in senders.items():
        if label := label_of_sender(sender):
            keys_with[label].append(key)
    return [
        (keys[0], people_with[label][0])
        for label, keys in keys_with.items()
        if len(keys) == 1 and len(people_with[label]) == 1
    ]


def _persons_lms_id(person: Person) -> set[tuple[System, str]]:
    return {(person.system, person.lms_id)}


def _senders_lms_id(sender: Sender) -> tuple[System, str] | None:
    return (sender.system, sender.lms_id) if sender.lms_id else None


def _persons_ids(person: Person) -> set[str]:
    """Every id, and the part of an email address before the @."""
    ids = {value.casefold() for value in person.ids}
    return ids | {value.split("@")[0] for value in ids}


def _senders_id(sender: Sender) -> str:
    return sender.student.casefold()


def _persons_name(person: Person) -> set[tuple[str, ...]]:
    return {_words(person.name)}


def _senders_name(sender: Sender) -> tuple[str, ...]:
    return _words(sender.name or sender.student)


def _lms_ids_differ(person: Person, sender: Sender) -> bool:
    """Whether the LMS itself says that these are two students, however alike their names."""
    return person.system == sender.system and person.lms_id not in ("", sender.lms_id)


def require_a_match(people: list[Person], senders: dict[str, Sender]) -> dict[str, Person]:
    """As `match`, but refuses a sheet that is from another class, assignment or LMS."""
    matched = match(people, senders)
    sheet_system = people[0].system
    systems_agree = sheet_system == System.PLAIN or any(
        sender.system in (sheet_system, *WITHOUT_LMS) for sender in senders.values()
    )
    if not (matched and systems_agree):
        raise CourseError(
            "This sheet doesn't match the students who handed in. Is it from the same LMS, class "
            "and assignment? If it is, head its column of student names or ids `Name` or `ID`."
        )
    return matched


def _words(name: str) -> tuple[str, ...]:
    """A name's words, in a form that doesn't depend on their order, case or punctuation."""
    normalised = unicodedata.normalize("NFKC", name).casefold().strip()
    return tuple(sorted(re.split(r"[\s,._-]+", normalised)))
