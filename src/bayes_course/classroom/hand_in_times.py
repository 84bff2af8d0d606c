"""When each of a student's attempts was handed in, where the download or a sheet says."""

from collections import defaultdict

from ..lms.systems import System
from .attempts import Attempt
from .deadlines import Deadlines
from .entries import Purpose
from .students import Student


def hand_in_times(student: Student, deadlines: Deadlines) -> dict[str, str]:
    """By attempt id, in ISO format.

    A sheet has one time for a student, and is about the files that it was given with. A time that
    belongs to earlier files is not taken for later ones: that sheet was not downloaded afresh.
    """
    from_lms: dict[str, list[str]] = defaultdict(list)
    from_instructor: dict[str, str] = {}
    claims = defaultdict(list)  # the rows about each set of attempts
    for roster, person in student.listings:
        ids = tuple(a.id for a in student.attempts if a.id in roster.attempts and person.time)
        if ids:
            claims[ids].append((roster, person))
    by_id = {attempt.id: attempt for attempt in student.attempts}
    owners: dict[tuple[str, str], set[str]] = {}  # the work that has each time, by unit
    for ids in sorted(claims, key=lambda ids: max(_date(by_id[id_]) for id_ in ids)):
        attempts, own = [by_id[id_] for id_ in ids], []
        work, unit = {attempt.work for attempt in attempts}, attempts[0].units[0]
        for roster, person in claims[ids]:
            is_instructors = person.system == System.PLAIN
            is_corrected = is_instructors and roster.purpose == Purpose.ALONE
            timed = [a for a in attempts if a.work in owners.get((unit, person.time), work)]
            for attempt in attempts if is_corrected else timed:
                if is_instructors:
                    from_instructor[attempt.id] = person.time
                else:
                    from_lms[attempt.id].append(person.time)
            own += [] if (unit, person.time) in owners else [person.time]
        if own:
            owners[unit, min(own, key=deadlines.moment)] = work
    times = {id_: min(found, key=deadlines.moment) for id_, found in from_lms.items()}
    stated = {
        attempt.id: attempt.sender.time for attempt in student.attempts if attempt.sender.time
    }
    return times | from_instructor | stated


def _date(attempt: Attempt) -> tuple[float, ...]:
    return attempt.sender.file_number, attempt.modified, attempt.downloaded
