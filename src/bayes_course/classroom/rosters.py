"""Make the entry for a sheet, after checking that it belongs to this class and assignment."""

from dataclasses import asdict, replace

from .. import files
from ..course import CourseError
from ..lms.detecting import GradeSheet, lms_of
from ..lms.systems import WITHOUT_LMS, System
from .assignments import Assignment, Plan
from .attempts import handles_of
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
    roster = Roster(
        digest, units, purpose, tuple(sheet.people), attempts if has_news else frozenset()
    )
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
    roll = Roll(history.plus(roster))
    listed = {roll.in_row(roster, person) for person in roster.people}
    return any(
        not listed.isdisjoint([student, *(() if system == System.MOODLE else student.candidates)])
        for student in roll.students
        if any(set(attempt.units) & set(roster.units) for attempt in student.attempts)
    )


def assignments_numbered_on(sheet: GradeSheet, history: History, plan: Plan) -> list[Assignment]:
    """Those in which somebody had the number that this sheet has, where numbers don't last."""
    people = [person for person in sheet.people if not person.lasting_id]
    handles = {handle for attempt in history.attempts.values() for handle in attempt.handles}
    groups = {group for person in people for group in person.groups}
    units = {
        a.unit for a in history.attempts.values() if a.sender.name in groups and not a.is_stray
    }
    counts = {
        unit: sum(not handles.isdisjoint(handles_of(person, (unit,))) for person in people)
        for unit in history.units & set(plan.units)
    }
    units = {unit for unit, count in counts.items() if count} or units
    return [assignment for assignment in plan.assignments if units.intersection(assignment.units)]
