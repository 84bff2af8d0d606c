"""What each LMS's module provides. To add one, write such a module and list it in detecting.py."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Protocol

from .archives import Upload
from .people import Person, Sender
from .sheets import Sheet


@dataclass(frozen=True)
class Column:
    """A column of a grade sheet that can take grades."""

    index: int
    title: str  # its heading, without what the LMS adds; empty if the sheet has no other
    maximum: str = ""  # the points, as the sheet writes them


class Lms(Protocol):
    ADVICE: str  # for when its sheet matches nobody who handed in

    def senders(self, uploads: list[Upload], usernames: Set[str]) -> dict[str, Sender]:
        """The sender of each top-level file or folder that has a name of this LMS's form.

        `usernames` are those that the classroom already knows.
        """

    def original_names(self, name: str) -> list[str]:
        """What the student may have called a top-level file. None, for a folder or a receipt."""

    def wrote(self, sheet: Sheet) -> bool:
        """Whether this LMS wrote the sheet, if its headings are where `sheet` says."""

    def people(self, sheet: Sheet, with_times: bool) -> list[Person]:
        """The students on its sheet. Times are read only on request, as a bad one is an error."""

    def columns(self, sheet: Sheet) -> list[Column]:
        """The columns of its sheet that can take grades."""

    def feedback_name(self, downloaded: str, student: str) -> str:
        """The path that feedback needs in a zip to be uploaded, or "" if it can take none."""
