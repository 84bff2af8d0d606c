"""Blackboard: a flat zip named by usernames and times, with a receipt for each attempt."""

import contextlib
import os
import re
from collections.abc import Set
from dataclasses import replace

from ..course import CourseError
from . import rows, times
from .archives import Upload
from .people import Person, Sender
from .protocol import Column
from .sheets import Sheet
from .systems import System

ADVICE = "Download the Grade Center of the course that the submissions are from."

# Title_username_attempt_2027-03-01-17-00-00_work.ipynb, with a receipt that ends in .txt
_NAME = re.compile(r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_RECEIPT = re.compile(r"\W*\w+: (?P<name>.*) \((?P<username>.+)\)")  # Name: Sam Lee (slee)
_HEADING = re.compile(r"(?P<title>.*?)\s*\[Total Pts:(?: up to)?\s*(?P<maximum>[\d.,]*)", re.I)


def senders(uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    """A name starts `Title_username`, and both parts may hold underscores.

    A receipt says where the title ends. Without one, the usernames that are known decide.
    """
    names = sorted({upload.parts[0] for upload in uploads})
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    receipts = _receipts(uploads, matches)
    titles = {prefix.removesuffix(receipt["username"]) for prefix, receipt in receipts.items()}
    common_title = _title(sorted({match["prefix"] for match in matches.values()}), usernames)
    found = {}
    for name, match in matches.items():
        prefix = match["prefix"]
        title = max((t for t in titles if prefix.startswith(t)), key=len, default=common_title)
        username = prefix.removeprefix(title)
        found[name] = Sender(
            student=username,
            name=receipts[prefix]["name"] if prefix in receipts else "",
            system=System.BLACKBOARD,
            lms_id=username,
            lasting_id=username,
            time=times.iso_or_blank(match["time"]),
            box=title.removesuffix("_"),
        )
    return found


def _receipts(uploads: list[Upload], matches: dict[str, re.Match[str]]) -> dict[str, re.Match[str]]:
    """The first line of a receipt, for each `Title_username` that has one."""
    receipts = {}
    for upload in uploads:
        match = matches.get(upload.parts[0])
        if match and not match["file"]:
            with contextlib.suppress(CourseError):
                receipt = _RECEIPT.match(upload.read().decode(errors="replace"))
                if receipt and match["prefix"].endswith(f"_{receipt['username']}"):
                    receipts[match["prefix"]] = receipt
    return receipts


def _title(prefixes: list[str], usernames: Set[str]) -> str:
    """The `Title_` that leaves the most known usernames, or else the longest that all share."""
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


def original_names(name: str) -> list[str]:
    match = _NAME.fullmatch(name)
    return [match["file"]] if match and match["file"] else []


def wrote(sheet: Sheet) -> bool:
    return sheet.has("username") and bool(columns(sheet))


def people(sheet: Sheet, with_times: bool) -> list[Person]:
    found = []
    for person in rows.people(sheet, System.BLACKBOARD, with_times):
        username = rows.id_in(sheet, person.row, "username")
        found.append(replace(person, lms_id=username, lasting_id=username))
    return found


def columns(sheet: Sheet) -> list[Column]:
    matches = enumerate(map(_HEADING.match, sheet.headings))
    return [Column(index, match["title"], match["maximum"]) for index, match in matches if match]


def feedback_name(downloaded: str, student: str) -> str:
    return f"{student}.html"
