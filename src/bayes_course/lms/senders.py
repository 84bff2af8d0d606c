"""Work out who sent each file, from the name that an LMS or an instructor gave it."""

import contextlib
import os
import re
from collections.abc import Set
from dataclasses import dataclass, replace

from ..course import CourseError
from . import times
from .archives import Upload
from .systems import System

# leesam_LATE_123_456_work.ipynb, or LATE_anon_123_456_work.ipynb if grading is anonymous
_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?(?=anon_))?(?P<name>[^A-Z]*?)_(?P<late>LATE_|late_)?"
    r"(?P<id>\d+|(?<=anon_)[^_]+)_(?P<attempt>\d+)_(?P<file>.+)"
)
# Sam Lee_123_assignsubmission_file
_MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
# Title_username_attempt_2027-03-01-17-00-00_work.ipynb, with a receipt that ends in .txt
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# 123-456 - Sam Lee - Mar 1, 2027 500 PM - work.ipynb
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- ?(?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)"
    r"(?: - (?P<file>.*))?"
)
_PATTERNS = {
    System.CANVAS: _CANVAS,
    System.MOODLE: _MOODLE,
    System.BLACKBOARD: _BLACKBOARD,
    System.BRIGHTSPACE: _BRIGHTSPACE,
}
_RECEIPT = re.compile(r"\W*\w+: (?P<name>.*) \((?P<username>.+)\)")  # Name: Sam Lee (slee)
_CANVAS_REPEAT = re.compile(r"-(\d+|[0-9a-f-]{36})(?=\.\w+$)")  # helpers-1.py, when sent again
_COPY_SUFFIX = re.compile(r"\s*\(\d+\)$|[- ]+copy\s?\d*$", re.I)
_EXTENSION = re.compile(r"(\.ipynb)?\.\w{1,5}$", re.I)
_HANDED_IN = re.compile(r"\.(ipynb(\.\w+)?|zip|pdf|py|docx?|html?|rar|7z)$", re.I)
_COURSE_FOLDERS = {"exercises", "lessons", "solutions", "data", "checks", "attempts"}


@dataclass(frozen=True)
class Sender:
    """Who handed a file in and when, as far as the download says."""

    student: str  # the `student` column of grades.csv: an id, a username or a full name
    name: str = ""
    system: System = System.FOLDER
    lms_id: str = ""
    time: str = ""  # in ISO format
    flagged: bool | None = None  # as late, by an LMS that gives no time
    attempt: int = 0  # Canvas's number for the file, which is higher for a later one


def identify(
    uploads: list[Upload], units: list[str], zipped: bool, usernames: Set[str]
) -> tuple[list[tuple[Sender, Upload]], list[str]]:
    """Each file with its sender, and the names of the files that have no sender.

    `usernames` are those already known, which help to read Blackboard's file names.
    """
    while _has_outer_folder(uploads, units, zipped):
        uploads = _without_outer_folder(uploads)
    lms_senders = _from_lms(uploads, usernames)
    # nbgrader's exchange writes STUDENT/UNIT/timestamp.txt.
    timestamps = {u.parts[:2]: u for u in uploads if u.parts[2:] == ("timestamp.txt",)}
    sent, unidentified = [], []
    for upload in uploads:
        top = upload.parts[0]
        if top in lms_senders:
            sent.append((lms_senders[top], upload))
        elif _is_in_folder(upload):
            time = read_timestamp(timestamps.get(upload.parts[:2]))
            sent.append((Sender(top, time=time), upload))
        elif _HANDED_IN.search(top) and top != "index.html":
            sent.append((Sender(_student_in_file_name(top, units), system=System.FILE), upload))
        else:
            unidentified.append(top)
    return sent, unidentified


def original_paths(parts: tuple[str, ...], system: System) -> list[tuple[str, ...]]:
    """What a file's path may have been on the student's machine, before the LMS renamed it."""
    if system not in _PATTERNS:
        return [parts]
    match = _PATTERNS[system].fullmatch(parts[0])
    if not match or not match["file"]:  # the student's folder, or a receipt
        return [parts[1:]]
    names = [match["file"]]
    if system == System.CANVAS:
        names.append(_CANVAS_REPEAT.sub("", match["file"]))
    return [(name, *parts[1:]) for name in dict.fromkeys(names)]


def read_timestamp(upload: Upload | None) -> str:
    """The time in the timestamp.txt that nbgrader's exchange puts beside a notebook, or ""."""
    if not upload:
        return ""
    if any(part.lower().endswith(".zip") for part in upload.parts):
        return ""  # the student could have written it
    try:
        return _iso_time(upload.read().decode(errors="replace"))
    except CourseError:
        return ""


def _iso_time(text: str) -> str:
    """The time in ISO format, or "" if it can't be read."""
    try:
        return times.parse(text).isoformat()
    except CourseError:
        return ""


def _is_in_folder(upload: Upload) -> bool:
    return len(upload.parts) > 1 and not upload.parts[0].lower().endswith(".zip")


def _student_in_file_name(name: str, units: list[str]) -> str:
    """What is left of a file's name without its extension, a copy number and the unit's name."""
    stem = _EXTENSION.sub("", name)
    any_unit = "|".join(map(re.escape, units))
    student = re.sub(any_unit, "", _COPY_SUFFIX.sub("", stem), flags=re.I)
    return student.strip(" _-.") or stem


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
    notebooks = {upload.parts[0] for upload in inside if upload.parts[0].endswith(".ipynb")}
    names = {_student_in_file_name(notebook, units) for notebook in notebooks}
    student_files = {name for name in names if not name.startswith(tuple(units))}
    return len(student_folders) > 1 or (zipped and len(student_files) > 1)


def _from_lms(uploads: list[Upload], usernames: Set[str] = frozenset()) -> dict[str, Sender]:
    """The sender of each top-level file or folder whose name has the form that an LMS gives."""
    names = sorted({upload.parts[0] for upload in uploads})
    senders = _blackboard(names, uploads, usernames)
    for name in names:
        if match := _MOODLE.fullmatch(name):
            senders[name] = Sender(match["name"], match["name"], System.MOODLE, match["id"])
        elif match := _BRIGHTSPACE.fullmatch(name):
            time = _iso_time(match["time"])
            senders[name] = Sender(
                match["name"], match["name"], System.BRIGHTSPACE, match["id"], time
            )
    if senders:
        return senders
    # Canvas's form is the easiest to match by accident, so it is tried last.
    return _canvas(sorted({upload.parts[0] for upload in uploads if not _is_in_folder(upload)}))


def _canvas(names: list[str]) -> dict[str, Sender]:
    matches = {name: match for name in names if (match := _CANVAS.fullmatch(name))}
    # ada_2027_01_homework.ipynb has the same form, but there one number belongs to many names.
    if _is_shared("id", "name", matches) or _is_shared("attempt", "id", matches):
        return {}
    return {
        name: Sender(
            student=match["id"],
            name=match["name"],
            system=System.CANVAS,
            lms_id=match["id"],
            flagged=bool(match["late"] or match["late_anon"]),
            attempt=int(match["attempt"]),
        )
        for name, match in matches.items()
    }


def _is_shared(number: str, owner: str, matches: dict[str, re.Match[str]]) -> bool:
    """Whether some value of the group `number` occurs with two values of the group `owner`."""
    numbers = {match[number] for match in matches.values()}
    pairs = {(match[number], match[owner]) for match in matches.values()}
    return len(pairs) > len(numbers)


def _blackboard(names: list[str], uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    """Blackboard's file names start `Title_username`, and both parts may hold underscores.

    A receipt says where the title ends. Without one, that has to be guessed.
    """
    matches = {name: match for name in names if (match := _BLACKBOARD.fullmatch(name))}
    title = _guess_title(sorted({match["prefix"] for match in matches.values()}), usernames)
    full_names = {}
    for upload in uploads:
        match = matches.get(upload.parts[0])
        if not match or match["file"]:
            continue
        with contextlib.suppress(CourseError):
            receipt = _RECEIPT.match(upload.read().decode(errors="replace"))
            if receipt and match["prefix"].endswith(f"_{receipt['username']}"):
                title = match["prefix"].removesuffix(receipt["username"])
                full_names[match["prefix"]] = receipt["name"]
    senders = {}
    for name, match in matches.items():
        username = match["prefix"].removeprefix(title)
        full_name = full_names.get(match["prefix"], "")
        time = _iso_time(match["time"])
        senders[name] = Sender(username, full_name, System.BLACKBOARD, username, time)
    return senders


def _guess_title(prefixes: list[str], usernames: Set[str]) -> str:
    """The `Title_` in each `Title_username`.

    It is the one that leaves the most known usernames, or else the longest that all files share.
    """
    shared = os.path.commonprefix(prefixes)
    titles = [shared[: underscore.end()] for underscore in re.finditer("_", shared)]
    if not titles:
        return ""

    def known_usernames(title: str) -> int:
        return sum(prefix.removeprefix(title) in usernames for prefix in prefixes)

    best = max(titles, key=known_usernames)
    if known_usernames(best):
        return best
    # With one student there is nothing to compare, and too short a username could be another's.
    return titles[0] if len(prefixes) == 1 else titles[-1]
