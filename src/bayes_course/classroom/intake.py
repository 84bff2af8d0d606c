"""Record a download and a roster together, or neither if anything about them is refused."""

from dataclasses import dataclass
from pathlib import Path

from ..course import CourseError
from ..lms.detecting import GradeSheet
from ..lms.systems import System
from . import downloads, rosters
from .assignments import Assignment
from .current import derive
from .entries import Action, Decided, Download, Entry, Purpose, Roster
from .history import History
from .ledger import Ledger
from .notices import Notice
from .settings import Classroom
from .students import Roll

_CLASS_LIST = (
    "The class list has changed. If one student has only changed name and address, say so with "
    "`bayes-course identify ATTEMPT STUDENT`:"
)


@dataclass(frozen=True)
class Taken:
    assignment: str  # that the download is for, if there was one
    attempts: frozenset[str]  # its ids
    unidentified: list[str]  # the files that have no sender
    class_list: Notice


def take_in(
    classroom: Classroom,
    ledger: Ledger,
    path: Path | None,
    sheet: GradeSheet | None,
    stated: Assignment | None,
) -> Taken:
    history, entries, unidentified = ledger.history, list[Entry](), list[str]()
    download = None
    if path:
        people = sheet.people if sheet else []
        download, unidentified = downloads.read_download(classroom, history, path, stated, people)
        entries += [] if download in history.downloads else [download]
        entries += _restored(download, history)
    history, lines = history.plus(*entries), []
    if sheet:
        roster = (
            _with(download, sheet, history)
            if download
            else _alone(classroom, ledger, sheet, stated)
        )
        lines = _comings_and_goings(roster, history)
        entries += [] if roster in history.rosters[-1:] else [roster]
    ledger.add(*entries)
    names = dict.fromkeys(classroom.plan.of(u).name for u in download.units) if download else {}
    return Taken(" and ".join(names), _ids(download), unidentified, Notice(_CLASS_LIST, lines))


def _ids(download: Download | None) -> frozenset[str]:
    return frozenset(attempt.id for attempt in download.attempts) if download else frozenset()


def _restored(download: Download, history: History) -> list[Decided]:
    """To grade a download of which every attempt is withdrawn can only mean to bring them back."""
    last = {decision.attempt: decision.action for decision in history.all(Decided)}
    ids = [attempt.id for attempt in download.attempts if not attempt.is_stray]
    are_withdrawn = all(last.get(id_) == Action.WITHDRAW for id_ in ids)
    return [Decided(id_, Action.RESTORE) for id_ in ids] if are_withdrawn else []


def _with(download: Download, sheet: GradeSheet, history: History) -> Roster:
    return rosters.entry_for(sheet, history, download.units, Purpose.WITH_DOWNLOAD, _ids(download))


def _alone(
    classroom: Classroom, ledger: Ledger, sheet: GradeSheet, stated: Assignment | None
) -> Roster:
    """For every assignment so far, unless it shows which. Its times are about the files now in."""
    history, plan = ledger.history, classroom.plan
    assignments = [stated] if stated else rosters.assignments_numbered_on(sheet, history, plan)
    assignments = assignments or plan.having(history.units)
    is_about_one = any(p.time or (p.lms_id and not p.lasting_id) for p in sheet.people)
    if len(assignments) > 1 and is_about_one:
        names = ", ".join(assignment.name for assignment in assignments)
        raise CourseError(f"Say which assignment the roster is for, with --assignment: {names}.")
    units = tuple(unit for assignment in assignments for unit in assignment.units)
    submissions = [s for s in derive(classroom, ledger).submissions if s.unit in units]
    if sheet.system == System.PLAIN:
        ids = frozenset(s.original.id for s in submissions if s.original)
    else:  # an LMS's time is that of the last upload, even if that was blank
        own = ([a for a in s.attempts if not (a.is_stray or a.amends)] for s in submissions)
        ids = frozenset(max(each, key=lambda a: a.modified).id for each in own if each)
    return rosters.entry_for(sheet, history, units, Purpose.ALONE, ids)


def _comings_and_goings(roster: Roster, history: History) -> list[str]:
    """Only if there are both, since then they may be one person."""
    given = [each for each in history.rosters if each.purpose != Purpose.EXPORT]
    if not given or any(each.digest == roster.digest for each in given):
        return []
    roll = Roll(history.plus(roster))
    now, last = ([roll.in_row(each, p) for p in each.people] for each in (roster, given[-1]))
    doubtful = {other for student in [*now, *last] for other in student.candidates}
    certain = {s for s in [*now, *last] if s.is_identified and s not in doubtful}
    gone = [s for s in last if s in certain and s.listings[-1][0] is not roster]
    new = [s for s in now if s in certain and all(each is roster for each, _ in s.listings)]
    if not (gone and new):
        return []
    numbers = history.numbers
    attempts = {s: f", attempt {numbers[s.attempts[-1].id]}" for s in new if s.attempts}
    lines = [f"new: {student.display_name}{attempts.get(student, '')}" for student in new]
    return lines + [f"gone: {student.display_name}" for student in gone]
