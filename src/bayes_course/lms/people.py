"""The people on a grade sheet, and which sender of a submission is which of them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..course import CourseError
from . import sheets, times
from .senders import Sender
from .sheets import Sheet

_TIMES = ("lastmodifiedsubmission", "submitted", "submittedat", "submissiontime", "timestamp")
_OWN_ID = {"canvas": "id", "blackboard": "username"}


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    ids: list[str]
    system: str
    lms_id: str = ""  # what this LMS's downloads call them
    time: str = ""

    @property
    def student(self) -> str:
        return self.name if self.system in ("moodle", "brightspace") else [*self.ids, self.name][0]


def people_on(sheet: Sheet, with_times: bool = False) -> list[Person]:
    found = []
    for row in range(sheet.header + 1, len(sheet.rows)):

        def cell(*headings: str, row: int = row) -> str:
            return sheet.cell(row, sheet.column(*headings))

        ids = [value for heading in sheets.IDS if (value := cell(heading).lstrip("#"))]
        name = cell(*sheets.NAMES)
        name = name or f"{cell('firstname', 'givenname')} {cell('lastname', 'surname')}".strip()
        lms_id = cell(_OWN_ID.get(sheet.system, ""))
        if sheet.system == "moodle":
            identifier = cell("identifier") or sheet.cell(row, 0)
            lms_id = "".join(re.findall(r"\d+$", identifier))
            name, ids = name or sheet.cell(row, 1), [i for i in ids if i != identifier]
        heading_again = sheet.rows[row] == sheet.headings
        if (
            heading_again
            or not (ids or name)
            or (sheet.system in ("canvas", "moodle") and not lms_id)
        ):
            continue
        time = ""
        if with_times and (text := cell(*_TIMES).strip("-")):
            try:
                time = times.parse(text).isoformat()
            except CourseError as error:
                raise CourseError(f"{sheet.name}, row {row + 1}: {error}.") from error
        found.append(Person(row, name, ids, sheet.system, lms_id, time))
    if not found:
        raise CourseError(f"{sheet.name} has headings, but no students.")
    return found


def match(listed: list[Person], senders: dict[str, Sender]) -> dict[str, Person]:
    """Each sender's person: by the LMS's id, then any id, then name. Never by a shared one."""
    pairs: dict[str, Person] = {}

    def pair_by(
        of_person: Callable[[Person], Iterable[object]], of_sender: Callable[[Sender], object]
    ) -> None:
        paired = {person.row for person in pairs.values()}
        claims, holders = defaultdict(list), defaultdict(list)
        for person in listed:
            for token in set(of_person(person)):
                holders[token].append(person)
        for key, sender in senders.items():
            claims[of_sender(sender)].append(key)
        for token, keys in claims.items():
            if token and len(keys) == 1 == len(holders[token]) and keys[0] not in pairs:
                person, sender = holders[token][0], senders[keys[0]]
                other_id = person.system == sender.system and person.lms_id not in (
                    "",
                    sender.lms_id,
                )
                if person.row not in paired and not other_id:
                    pairs[keys[0]] = person
                    paired.add(person.row)

    pair_by(lambda p: [(p.system, p.lms_id)], lambda s: s.lms_id and (s.system, s.lms_id))
    pair_by(
        lambda p: [form.casefold() for i in p.ids for form in (i, i.split("@")[0])],
        lambda s: s.student.casefold(),
    )
    pair_by(lambda p: [_words(p.name)], lambda s: _words(s.name or s.student))
    return pairs


def require_a_match(listed: list[Person], senders: dict[str, Sender]) -> dict[str, Person]:
    """As `match`, but refuses a sheet that is from another class, assignment or LMS."""
    pairs, systems = match(listed, senders), {sender.system for sender in senders.values()}
    if (
        not pairs
        or not systems & {listed[0].system, "folder", "file"}
        and listed[0].system != "plain"
    ):
        raise CourseError(
            "This sheet doesn't match the students who handed in. Is it from the same LMS, class "
            "and assignment? If it is, head its column of student names or ids `Name` or `ID`."
        )
    return pairs


def _words(name: str) -> tuple[str, ...]:
    """A name, whatever its order, case or punctuation."""
    return tuple(
        sorted(re.split(r"[\s,._-]+", unicodedata.normalize("NFKC", name).casefold().strip()))
    )
