"""classroom/roster.json: the last class list that was given for each unit."""

from dataclasses import dataclass, replace

import msgspec

from .. import files
from ..lms.people import Person, match
from ..lms.systems import System
from .settings import Classroom
from .submissions import Submission

_ANY_UNIT = ""  # the key of the roster for units that have none of their own


@dataclass(frozen=True)
class Roster:
    """A class list, and the submissions that its times are about."""

    people: list[Person]
    files: dict[str, str]  # the digest of each student's file when the list was given

    def match(self, submissions: list[Submission]) -> dict[str, Person]:
        """The person for each submission's key. Their time doesn't carry over to a newer file."""
        senders = {submission.key: submission.sender for submission in submissions}
        matched = match(self.people, senders)
        for submission in submissions:
            key = submission.key
            if key in matched and self.files.get(key) != submission.digest:
                matched[key] = replace(matched[key], time="")
        return matched


def load(classroom: Classroom, unit: str = _ANY_UNIT) -> Roster:
    """The unit's own roster, or else the last one given for any unit, or else an empty one."""
    rosters = _load_all(classroom)
    return rosters.get(unit) or rosters.get(_ANY_UNIT) or Roster([], {})


def save(
    classroom: Classroom, people: list[Person], units: set[str], submissions: list[Submission]
) -> None:
    """Store a roster for these units, and as the one for units that have none of their own."""
    rosters = _load_all(classroom)
    rosters[_ANY_UNIT] = Roster([_for_any_unit(person) for person in people], {})
    for unit in units:
        digests = {s.key: s.digest for s in submissions if s.unit == unit}
        rosters[unit] = Roster(people, digests)
    files.write(classroom.folder / "roster.json", msgspec.json.encode(rosters))


def _for_any_unit(person: Person) -> Person:
    """Without what is true of one assignment only: the time, and Moodle's participant number."""
    lms_id = "" if person.system == System.MOODLE else person.lms_id
    return replace(person, time="", lms_id=lms_id)


def _load_all(classroom: Classroom) -> dict[str, Roster]:
    path = classroom.folder / "roster.json"
    if not path.exists():
        return {}
    return msgspec.json.decode(path.read_bytes(), type=dict[str, Roster])
