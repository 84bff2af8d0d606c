"""Make the entry for a sheet, after checking that it belongs to this class and assignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from .. import files
from ..course import CourseError
from ..lms.detecting import GradeSheet, lms_of
from ..lms.people import Person, letters, share_a_word
from ..lms.systems import WITHOUT_LMS, System
from .assignments import Assignment, Plan
from .entries import Purpose, Roster
from .history import History
from .students import Roll


def entry_for(
    sheet: GradeSheet,
    history: History,
    units: tuple[str, ...],
    purpose: Purpose,
    attempts: frozenset[str] = frozenset(),
) -> Roster:
    """`attempts` are the ids of those that its times are about. Refuses a sheet of strangers."""
    untimed = [replace(person, time="", extension="", draft="") for person in sheet.people]
    digest = files.digest([asdict(person) for person in untimed])
    has_news = any(person.time or person.draft for person in sheet.people)
    timed = attempts if has_news else frozenset()
    roster = Roster(digest, sheet.sheet.name, units, purpose, tuple(sheet.people), timed)
    if not _matches(roster, sheet.system, history):
        raise CourseError(
            f"{sheet.sheet.name} doesn't match the students who handed in. "
            f"{lms_of(sheet.system).ADVICE}"
        )
    return roster


def _matches(roster: Roster, system: System, history: History) -> bool:
    senders = [a.sender for a in history.attempts.values() if set(a.units) & set(roster.units)]
    if not senders:
        return True
    if system != System.PLAIN and not any(s.system in (system, *WITHOUT_LMS) for s in senders):
        return False
    if all(sender.is_anonymous and sender.file_number for sender in senders):
        return True  # there is nothing to check it against
    if system == System.MOODLE and any(sender.system == system for sender in senders):
        counts = _senders_listed(roster.people, history)
        here = max(counts[unit] for unit in roster.units)
        if not here or here < max(counts.values()) / 2:
            return False
    roll = Roll(history.plus(roster))
    listed = {roll.in_row(roster, person) for person in roster.people}
    return any(
        not listed.isdisjoint([student, *student.candidates])
        for student in roll.students
        if any(set(attempt.units) & set(roster.units) for attempt in student.attempts)
    )


def _senders_listed(people: Sequence[Person], history: History) -> Counter[str]:
    """For each unit, how many of these people handed in under their number or their group's name.

    Only numbers that change with each assignment count, since only they tell which it is.
    """
    senders = {(a.sender, unit) for a in history.attempts.values() for unit in a.units}
    names = {(s.system, s.lms_id, unit): s.name for s, unit in senders}
    groups = {(letters(s.name), unit) for s, unit in senders if s.name}
    counts: Counter[str] = Counter()
    for person in (person for person in people if person.lms_id and not person.lasting_id):
        for unit in history.units:
            name = names.get((person.system, person.lms_id, unit))
            is_theirs = name is not None and (
                not (name and person.name) or share_a_word(name, person.name)
            )
            if is_theirs or any((letters(group), unit) in groups for group in person.groups):
                counts[unit] += 1
    return counts


def assignments_numbered_on(sheet: GradeSheet, history: History, plan: Plan) -> list[Assignment]:
    """Those whose numbers this sheet has, where an LMS numbers its students afresh each time."""
    return plan.having(_senders_listed(sheet.people, history).keys())
