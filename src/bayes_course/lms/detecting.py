"""Tell which LMS a download or a sheet is from, and have that LMS's module read it."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, replace
from pathlib import Path

from ..course import CourseError
from . import blackboard, brightspace, canvas, moodle, plain, sheets
from .archives import Upload
from .people import Person, Sender
from .protocol import Lms
from .sheets import Sheet
from .systems import System

# In the order in which they are tried. Canvas's file names are the easiest to match by accident.
BY_SYSTEM: dict[System, Lms] = {
    System.MOODLE: moodle,
    System.BRIGHTSPACE: brightspace,
    System.BLACKBOARD: blackboard,
    System.CANVAS: canvas,
}
_COURSE_FOLDERS = {"exercises", "lessons", "solutions", "data", "checks", "attempts"}


def lms_of(system: System) -> Lms:
    return BY_SYSTEM.get(system, plain)


@dataclass(frozen=True)
class GradeSheet:
    """A sheet, with the LMS that wrote it and the students on it."""

    sheet: Sheet
    system: System
    people: list[Person]


def read_sheet(path: Path, with_times: bool = False) -> GradeSheet:
    readings = [(sheet, system) for sheet in sheets.readings(path) if (system := _writer(sheet))]
    if not readings:
        raise CourseError(
            f"{path.name} has no row of headings that says who each student is. Export the sheet "
            "from your LMS again, or head a column ID, Username or Name."
        )
    # A wrong delimiter, or a title above the header row, gives fewer columns.
    sheet, system = max(readings, key=lambda pair: sum(map(bool, pair[0].headings)))
    if not (people := lms_of(system).people(sheet, with_times)):
        raise CourseError(f"{path.name} has headings, but no students.")
    return GradeSheet(sheet, system, people)


def _writer(sheet: Sheet) -> System | None:
    everything = [*BY_SYSTEM.items(), (System.PLAIN, plain)]
    return next((system for system, lms in everything if lms.wrote(sheet)), None)


def identify(
    uploads: list[Upload], units: list[str], zipped: bool, usernames: Set[str]
) -> tuple[list[tuple[Sender, Upload]], list[str]]:
    """Each file with its sender, and the names of the files that have no sender."""
    while _has_outer_folder(uploads, units, zipped):
        uploads = _without_outer_folder(uploads)
    from_lms = _from_lms(uploads, usernames)
    if not from_lms and (inner := _downloads_among(uploads)):
        raise CourseError(f"This holds several downloads. Grade each alone: {', '.join(inner)}.")
    senders = _by_file_and_folder(uploads, units) | from_lms
    # nbgrader's exchange writes STUDENT/UNIT/timestamp.txt.
    timestamps = {u.parts[:2]: u for u in uploads if u.parts[2:] == ("timestamp.txt",)}
    sent, unidentified = [], []
    for upload in uploads:
        sender = senders.get(upload.parts[0])
        if not sender:
            unidentified.append(upload.parts[0])
            continue
        if sender.system == System.FOLDER:
            sender = replace(sender, time=plain.read_timestamp(timestamps.get(upload.parts[:2])))
        sent.append((sender, upload))
    return sent, unidentified


def original_paths(parts: tuple[str, ...], system: System) -> list[tuple[str, ...]]:
    """What a file's path may have been on the student's machine, before the LMS renamed it."""
    names = [] if system == System.FOLDER else lms_of(system).original_names(parts[0])
    return [(name, *parts[1:]) for name in dict.fromkeys(names)] or [parts[1:]]


def _from_lms(uploads: list[Upload], usernames: Set[str] = frozenset()) -> dict[str, Sender]:
    return next(filter(None, (lms.senders(uploads, usernames) for lms in BY_SYSTEM.values())), {})


def _downloads_among(uploads: list[Upload]) -> list[str]:
    """The folders and zips at the top that hold an LMS's files from several students."""
    inside: dict[str, list[Upload]] = defaultdict(list)
    for upload in (upload for upload in uploads if len(upload.parts) > 1):
        inside[upload.parts[0]] += _without_outer_folder([upload])
    senders = {name: _from_lms(theirs).values() for name, theirs in inside.items()}
    return [name for name, found in senders.items() if len({s.lms_id for s in found}) > 1]


def _by_file_and_folder(uploads: list[Upload], units: list[str]) -> dict[str, Sender]:
    senders = plain.senders(uploads, frozenset())
    for name, sender in senders.items():
        if sender.system == System.FILE:
            student = plain.student_in_file_name(sender.student, units)
            senders[name] = replace(sender, student=student)
    return senders


def _without_outer_folder(uploads: list[Upload]) -> list[Upload]:
    return [replace(upload, parts=upload.parts[1:]) for upload in uploads]


def _has_outer_folder(uploads: list[Upload], units: list[str], zipped: bool) -> bool:
    """Whether everything is in one folder that holds the class, rather than one student's work."""
    tops = {upload.parts[0] for upload in uploads}
    all_in_one_folder = len(tops) == 1 and all(len(upload.parts) > 1 for upload in uploads)
    if not all_in_one_folder or _from_lms(uploads):
        return False
    inside = _without_outer_folder(uploads)
    if _from_lms(inside) or "submitted" in tops:
        return True
    folders = {upload.parts[0] for upload in inside if len(upload.parts) > 1}
    student_folders = folders - set(units) - _COURSE_FOLDERS
    notebooks = [upload for upload in inside if upload.parts[0].endswith(".ipynb")]
    names = {sender.student for sender in _by_file_and_folder(notebooks, units).values()}
    student_files = {name for name in names if not name.startswith(tuple(units))}
    return len(student_folders) > 1 or (zipped and len(student_files) > 1)
