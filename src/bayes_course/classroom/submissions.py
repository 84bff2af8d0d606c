"""Store submissions: the file in classroom/submitted/, and its metadata in classroom/slips/."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec

from .. import files
from ..lms.senders import Sender
from . import attachments
from .settings import Classroom

UNKNOWN = "unknown"  # stands for the unit of a file that doesn't show which it is for
_SAFE = re.compile(r"\w([\w .,@'+-]*\w)?")


@dataclass(frozen=True)
class Submission:
    """The one file that counts for a student and a unit."""

    key: str  # the student, as a folder and in nbgrader's gradebook
    unit: str
    sender: Sender
    file: str  # its name in the download
    digest: str  # of its content
    problem: str = ""  # why a person must look
    notes: tuple[str, ...] = ()  # on how the file was chosen
    stored_as: str = ""  # its name in its folder

    def folder(self, classroom: Classroom) -> Path:
        return classroom.place("submitted", self.key, self.unit)


def is_safe(key: str) -> bool:
    """Whether this can stand in a path, a glob, a URL and formgrader's unescaped pages."""
    return bool(_SAFE.fullmatch(key)) and len(key.encode()) <= 100


def key_for(student: str, keys_in_use: Mapping[str, str]) -> str:
    """A student's folder name and gradebook id: `student` itself, unless it is unsafe or taken.

    `keys_in_use` is indexed by casefolded key, since some file systems take Ada and ada as one.
    """
    owner = keys_in_use.get(student.casefold(), student)
    if is_safe(student) and owner == student:
        return student
    readable = re.sub(r"[^a-zA-Z0-9]+", "-", student).strip("-")[:40] or "x"
    return f"{readable}-{files.digest(student)}"


def read_metadata(folder: Path) -> Submission | None:
    """The submission that `store` put in a folder. None for a folder that nbgrader collected."""
    path = _metadata_path(folder)
    if not path.exists():
        return None
    return msgspec.json.decode(path.read_bytes(), type=Submission)


def _metadata_path(folder: Path) -> Path:
    # Outside the submission's folder, where a student's own file could pass for it.
    classroom_folder, key, unit = folder.parents[2], folder.parent.name, folder.name
    return classroom_folder / "slips" / key / f"{unit}.json"


def store(
    classroom: Classroom, submission: Submission, content: bytes, beside: attachments.Attachments
) -> None:
    """Write a submission's files and metadata, archiving any different ones that they replace."""
    folder = submission.folder(classroom)
    path = folder / submission.stored_as
    is_same_notebook = path.is_file() and path.read_bytes() == content
    kept = attachments.stored(folder, submission.stored_as) if is_same_notebook else {}
    # A file that the instructor has since added stays, as long as the student's are unchanged.
    if not is_same_notebook or not beside.items() <= kept.items():
        archive(classroom, submission.key, submission.unit)
    files.write(_metadata_path(folder), msgspec.json.encode(submission))
    for name, attachment in beside.items():
        files.write(folder / name, attachment)
    files.write(path, content)


def archive(classroom: Classroom, key: str, unit: str) -> None:
    """Move what a student handed in before, if anything, to classroom/earlier/."""
    folder = classroom.place("submitted", key, unit)
    if not folder.exists():
        return
    earlier = classroom.place("earlier", key, unit)
    earlier.mkdir(parents=True, exist_ok=True)
    numbered = (earlier / str(number) for number in count(1))
    folder.rename(next(path for path in numbered if not path.exists()))
