"""One notebook that somebody handed in, as it is recorded. Its files are in classroom/files/."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .. import files
from ..lms.people import Person, Sender
from ..lms.systems import WITHOUT_LMS, System


@dataclass(frozen=True)
class Attempt:
    id: str
    sender: Sender
    units: tuple[str, ...]  # that its download was for
    unit: str  # its own
    file: str  # its name in the download
    digest: str  # of the file
    cells: str = ""  # a digest of its cells' text, without outputs
    attachments: dict[str, str] = field(default_factory=dict)  # digests, by path
    exchange_files: dict[str, str] = field(default_factory=dict)  # nbgrader's, by name
    edition: str = ""
    worked_in: bool = True
    problem: str = ""  # why it can't be graded
    modified: float = 0  # the file's date
    copy_number: int = 0  # in its name, as in "work (2).ipynb"
    download: str = ""  # the digest of the first that held it
    downloaded: float = 0  # that download's date, if it was one file
    amends: str = ""  # the `work` that this replaces, if the instructor changed that by hand
    was_replaced: bool = False  # in a classroom of format 1, which kept no details of it

    @property
    def is_stray(self) -> bool:
        """Whether it came in the download for some other assignment."""
        return self.unit not in self.units

    @property
    def is_by_hand(self) -> bool:
        """Whether the instructor supplied it, rather than an LMS or nbgrader's exchange."""
        return self.sender.system in WITHOUT_LMS and not self.sender.time

    @cached_property
    def work(self) -> str:
        """The same for two attempts that differ only in their outputs."""
        return files.digest(self.cells or self.digest, self.attachments)

    @cached_property
    def version(self) -> str:
        """The same for two attempts whose files are exactly alike."""
        return files.digest(self.digest, self.attachments) if self.attachments else self.digest

    @cached_property
    def handles(self) -> list[str]:
        return handles_of(self.sender, self.units)

    @property
    def sources(self) -> list[str]:
        """What ties a hand mark to it. Canvas gives each member of a group one file's number."""
        number = self.sender.file_number
        return [*self.handles, *([f"file-number/{number}"] if number else [])]


def handles_of(who: Sender | Person, units: tuple[str, ...]) -> list[str]:
    """The names by which a system knows somebody: for the whole term, and in these units."""
    if isinstance(who, Sender) and who.system == System.FILE:
        return [f"{who.system}/{who.student}"]
    lasting = [f"{who.system}/{who.lasting_id}"] if who.lasting_id else []
    return lasting + [f"{who.system}/{unit}/{who.lms_id}" for unit in units if who.lms_id]


class FileStore:
    """classroom/files/: every file that was ever handed in, under its digest."""

    def __init__(self, classroom_folder: Path) -> None:
        self._folder = classroom_folder / "files"

    def put(self, content: bytes) -> str:
        digest = files.content_digest(content)
        files.write(self._folder / digest, content)
        return digest

    def get(self, digest: str) -> bytes:
        return (self._folder / digest).read_bytes()

    def get_all(self, digests: dict[str, str]) -> dict[str, bytes]:
        return {name: self.get(digest) for name, digest in digests.items()}
