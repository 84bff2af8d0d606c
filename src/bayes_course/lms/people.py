"""Who a download says sent a file, and who a grade sheet says is in the class."""

import re
import unicodedata
from dataclasses import dataclass

from .systems import System


@dataclass(frozen=True)
class Sender:
    """Who handed a file in and when, as far as the download says."""

    student: str  # what the download calls them: an id, a username or a full name
    name: str = ""
    system: System = System.FOLDER
    lms_id: str = ""  # which tells them from a namesake, in this assignment at least
    lasting_id: str = ""  # which is theirs in every assignment
    is_anonymous: bool = False
    time: str = ""  # in ISO format
    flagged: bool | None = None  # as late, by an LMS that gives no time
    file_number: int = 0  # which is higher for a later upload
    box: str = ""  # what the LMS calls the assignment that it was handed in to


@dataclass(frozen=True)
class Person:
    """One student's row of a grade sheet."""

    row: int
    name: str
    ids: tuple[str, ...]  # usernames, email addresses and numbers
    system: System
    lms_id: str = ""  # as in `Sender`
    lasting_id: str = ""
    groups: tuple[str, ...] = ()  # the texts in this row that may name a group
    time: str = ""  # when they handed in, in ISO format
    extension: str = ""  # their own deadline, in ISO format
    draft: str = ""  # the LMS's words for work that was uploaded but never submitted


def words(name: str) -> tuple[str, ...]:
    """A name's words, in a form that doesn't depend on their order, case or punctuation."""
    normalised = unicodedata.normalize("NFKC", name).casefold()
    return tuple(sorted(filter(None, re.split(r"[\s,._-]+", normalised))))


def letters(text: str) -> str:
    """Text in lower case, without spaces, accents or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def share_a_word(name: str, other: str) -> bool:
    """Whether two names may be one person's, though one may be written without spaces."""
    pairs = ((name, other), (other, name))
    return any(letters(word) in letters(whole) for part, whole in pairs for word in words(part))
