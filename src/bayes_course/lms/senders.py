"""Whose each file is, from the names that an LMS or an instructor gave it."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, replace

from ..course import CourseError
from . import times
from .archives import Upload

_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?(?=anon_))?(?P<name>[^A-Z]*?)_(?P<late>LATE_|late_)?"
    r"(?P<id>\d+|(?<=anon_)[^_]+)_(?P<attempt>\d+)_.+"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_.*)?")
_BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>_.+|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- ?(?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - .*)?"
)
_COPY = re.compile(r"\s*\(\d+\)$|[- ]+copy\s?\d*$", re.I)
_EXTENSION = re.compile(r"(\.ipynb)?\.\w{1,5}$", re.I)
_HANDED_IN = re.compile(r"\.(ipynb(\.\w+)?|zip|pdf|py|docx?|html?|rar|7z)$", re.I)


@dataclass(frozen=True)
class Sender:
    student: str
    name: str = ""
    system: str = "folder"  # or "file", or the LMS
    lms_id: str = ""
    time: str = ""
    flagged: bool | None = None  # as late, by an LMS that gives no time
    attempt: int = 0


def identify(
    uploads: list[Upload], units: list[str], zipped: bool, usernames: Set[str]
) -> tuple[list[tuple[Sender, Upload]], list[str]]:
    """Each file with its sender, and the names of the files that are nobody's."""
    while _is_wrapped(uploads, units, zipped):
        uploads = [replace(upload, parts=upload.parts[1:]) for upload in uploads]
    tops = sorted({upload.parts[0] for upload in uploads})
    known = _from_lms(tops, uploads, usernames)
    stamps = {u.parts[:-1]: u for u in uploads if u.parts[2:] == ("timestamp.txt",)}
    sent, nobodys = [], []
    for upload in uploads:
        top = upload.parts[0]
        if top in known:
            sent.append((known[top], upload))
        elif _is_folder(upload):
            sent.append((Sender(top, time=timestamp(stamps.get(upload.parts[:2]))), upload))
        elif _HANDED_IN.search(top) and top != "index.html":
            sent.append((Sender(_from_file_name(top, units), system="file"), upload))
        else:
            nobodys.append(top)
    return sent, nobodys


def timestamp(upload: Upload | None) -> str:
    """The time in the timestamp.txt that nbgrader's exchange puts beside a notebook."""
    with contextlib.suppress(CourseError):
        if upload and not any(part.lower().endswith(".zip") for part in upload.parts):
            return times.parse(upload.read().decode(errors="replace")).isoformat()
    return ""


def _is_folder(upload: Upload) -> bool:
    return len(upload.parts) > 1 and not upload.parts[0].lower().endswith(".zip")


def _from_file_name(name: str, units: list[str]) -> str:
    stem = _EXTENSION.sub("", name)
    pattern = "|".join(map(re.escape, units))
    return re.sub(pattern, "", _COPY.sub("", stem), flags=re.I).strip(" _-.") or stem


def _is_wrapped(uploads: list[Upload], units: list[str], zipped: bool) -> bool:
    """Whether everything is in one folder that holds the class, rather than one student's work."""
    tops = {upload.parts[0] for upload in uploads}
    if len(tops) != 1 or any(len(u.parts) < 2 for u in uploads) or _from_lms([*tops], uploads):
        return False
    inside = [replace(upload, parts=upload.parts[1:]) for upload in uploads]
    if _from_lms(sorted({u.parts[0] for u in inside}), inside) or tops & {"submitted"}:
        return True
    folders = {u.parts[0] for u in inside if len(u.parts) > 1}
    folders -= {*units, "exercises", "lessons", "solutions", "data", "checks", "attempts"}
    loose = {_from_file_name(u.parts[0], units) for u in inside if u.parts[0].endswith(".ipynb")}
    loose = {name for name in loose if not name.startswith(tuple(units))}
    return len(folders) > 1 or (zipped and len(loose) > 1)


def _from_lms(
    names: list[str], uploads: list[Upload], usernames: Set[str] = frozenset()
) -> dict[str, Sender]:
    senders = _blackboard(names, uploads, usernames)
    for name in names:
        if match := _MOODLE.fullmatch(name):
            senders[name] = Sender(match["name"], match["name"], "moodle", match["id"])
        elif match := _BRIGHTSPACE.fullmatch(name):
            time = _time(match["time"])
            senders[name] = Sender(match["name"], match["name"], "brightspace", match["id"], time)
    return senders or _canvas(sorted({u.parts[0] for u in uploads if not _is_folder(u)}))


def _time(text: str) -> str:
    with contextlib.suppress(CourseError):
        return times.parse(text).isoformat()
    return ""


def _canvas(names: list[str]) -> dict[str, Sender]:
    matches = {name: match for name in names if (match := _CANVAS.fullmatch(name))}
    ids = {(m["id"], m["name"]) for m in matches.values()}
    attempts = {(m["attempt"], m["id"]) for m in matches.values()}
    # ada_2027_01_homework.ipynb has the same form, but there one number belongs to many names.
    if len(dict(ids)) < len(ids) or len(dict(attempts)) < len(attempts):
        return {}
    return {
        name: Sender(
            m["id"],
            m["name"],
            "canvas",
            m["id"],
            "",
            bool(m["late"] or m["early"]),
            int(m["attempt"]),
        )
        for name, m in matches.items()
    }


def _blackboard(names: list[str], uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    """Titles and usernames may both hold underscores. A receipt says where one ends.

    Failing that, the `usernames` that we know do; failing that, what all the files share.
    """
    matches = {name: match for name in names if (match := _BLACKBOARD.fullmatch(name))}
    whos = sorted({match["who"] for match in matches.values()})
    shared = os.path.commonprefix(whos)
    titles = [shared[: at + 1] for at, letter in enumerate(shared) if letter == "_"] or [""]
    known = {title: sum(who.removeprefix(title) in usernames for who in whos) for title in titles}
    # With one student's files there is nothing to share, and too short a name could be another's.
    title = (
        max(titles, key=known.__getitem__) if any(known.values()) or len(whos) < 2 else titles[-1]
    )
    full_names: dict[str, str] = defaultdict(str)
    for upload in uploads:
        if (match := matches.get(upload.parts[0])) and match["file"] == ".txt":
            with contextlib.suppress(CourseError):
                receipt = re.match(r"\W*\w+: (.*) \((.+)\)", upload.read().decode(errors="replace"))
                if receipt and match["who"].endswith(f"_{receipt[2]}"):
                    title = match["who"].removesuffix(receipt[2])
                    full_names[match["who"]] = receipt[1]
    senders = {}
    for name, match in matches.items():
        user = match["who"].removeprefix(title)
        time = _time(match["time"])
        senders[name] = Sender(user, full_names[match["who"]], "blackboard", user, time)
    return senders
