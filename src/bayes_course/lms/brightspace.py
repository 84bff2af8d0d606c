"""Brightspace: a download that gives names and times, and a sheet that shares only the names."""

import re
from collections.abc import Set

from . import rows, times
from .archives import Upload
from .people import Person, Sender
from .protocol import Column
from .sheets import Sheet
from .systems import System

ADVICE = (
    "Brightspace's download gives only names, so export the grades again with Last Name and First "
    "Name ticked under User Details."
)

# 123-456 - Sam Lee - Mar 1, 2027 500 PM - work.ipynb
_NAME = re.compile(
    r"(?P<id>\d+)-\d+ ?- ?(?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)"
    r"(?: - (?P<file>.*))?"
)
_HEADING = re.compile(
    r"(?P<title>.*?)\s*Points Grade(?:.*MaxPoints:\s*(?P<maximum>[\d.,]+))?", re.I
)


def senders(uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
    names = sorted({upload.parts[0] for upload in uploads})
    return {name: _sender(match) for name in names if (match := _NAME.fullmatch(name))}


def _sender(match: re.Match[str]) -> Sender:
    """What the number means is unconfirmed, but the same number and name are the same student."""
    name, number = match["name"], match["id"]
    time = times.iso_or_blank(match["time"])
    return Sender(name, name, System.BRIGHTSPACE, number, f"{number} {name}", time=time)


def original_names(name: str) -> list[str]:
    match = _NAME.fullmatch(name)
    return [match["file"]] if match and match["file"] else []


def wrote(sheet: Sheet) -> bool:
    return sheet.has("orgdefinedid", "endoflineindicator")


def people(sheet: Sheet, with_times: bool) -> list[Person]:
    return rows.people(sheet, System.BRIGHTSPACE, with_times)


def columns(sheet: Sheet) -> list[Column]:
    matches = enumerate(map(_HEADING.match, sheet.headings))
    return [Column(index, m["title"], m["maximum"] or "") for index, m in matches if m]


def feedback_name(downloaded: str, student: str) -> str:
    return f"{student}.html"
