"""Each kind of thing that the classroom records. Entries are added, and never changed or removed.

Their class and field names are stored, so a change to one is a new format.
"""

from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from ..lms.people import Person
from .attempts import Attempt


class Download(Struct, tag=True, frozen=True):
    """What was taken in at one time. Taking the same one in again, for other units, replaces it."""

    digest: str
    name: str
    units: tuple[str, ...]  # that it was for
    attempts: tuple[Attempt, ...]


class Purpose(StrEnum):
    """How a sheet was given."""

    WITH_DOWNLOAD = "with a download"
    ALONE = "alone"  # so it replaces the class lists given before it
    EXPORT = "export"  # so it tells who is who, but not who is enrolled


class Roster(Struct, tag=True, frozen=True):
    digest: str  # of who is on it, without their times
    name: str
    units: tuple[str, ...]  # that it is for; none, if it came before any download
    purpose: Purpose
    people: tuple[Person, ...]
    attempts: frozenset[str] = frozenset()  # the ids of those that its times are about


class Forgotten(Struct, tag=True, frozen=True):
    """A download or a sheet that should not have been given. Giving it again brings it back."""

    digest: str
    units: tuple[str, ...]


class Named(Struct, tag=True, frozen=True):
    """What a student was first called, which they keep for the term."""

    handle: str
    label: str  # the `student` column
    key: str  # their folder, and their id in nbgrader's gradebook


class Identified(Struct, tag=True, frozen=True):
    """The instructor's word on whose an attempt is."""

    attempt: str
    students: tuple[str, ...]  # their anchors: several for a group, none for a new student
    name: str = ""  # of a new student, if the download's won't do


class Action(StrEnum):
    USE = "use"
    WITHDRAW = "withdraw"
    RESTORE = "restore"  # undoes both of those


class Decided(Struct, tag=True, frozen=True):
    """The instructor's word on whether an attempt counts."""

    attempt: str
    action: Action


@dataclass(frozen=True)
class HandMark:
    """What a person entered for one question."""

    score: float | None = None
    extra: float | None = None  # extra credit
    comment: str | None = None


class Marked(Struct, tag=True, frozen=True):
    """A hand mark, and the answer that it was given for."""

    student: str  # their key
    unit: str
    question: str
    sources: tuple[str, ...]  # of the attempt
    version: str  # of the attempt
    answer: str  # a digest
    out_of: float
    mark: HandMark


class Exported(Struct, tag=True, frozen=True):
    units: tuple[str, ...]
    heading: str
    points: float | None  # if the instructor gave them
    code_only: bool
    grades: dict[str, float]  # as written, by each student's anchor
    scores: dict[str, float]  # before scaling, for all who had one
    found: dict[str, float]  # our own earlier grades, as the sheet had them
    excused: tuple[str, ...]  # in the sheet


class Moved(Struct, tag=True, frozen=True):
    """A change to a total, as the instructor was told of it."""

    student: str  # their anchor
    when: str
    line: str


Entry = Download | Roster | Forgotten | Named | Identified | Decided | Marked | Exported | Moved
