"""One student's chosen file for one unit, as kept in classroom/submitted/."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from .. import files
from ..lms.senders import Sender
from .settings import Classroom

UNKNOWN = "unknown"  # the unit of a file that gives no clue
_SAFE = re.compile(r"\w([\w .,@'+-]*\w)?")


@dataclass(frozen=True)
class Submission:
    key: str  # the student, as a folder and in nbgrader's gradebook
    unit: str
    sender: Sender
    file: str  # its name in the download
    digest: str  # of its content
    problem: str = ""  # why a person must look
    notes: list[str] = field(default_factory=list)
    stored_as: str = ""  # its name in its folder

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Submission":
        return replace(cls(**fields), sender=Sender(**fields["sender"]))

    def folder(self, classroom: Classroom) -> Path:
        return classroom.place("submitted", self.key, self.unit)


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def is_safe(key: str) -> bool:
    """Whether this can stand in a path, a glob, a URL and formgrader's unescaped pages."""
    return bool(_SAFE.fullmatch(key)) and len(key.encode()) <= 100


def key_for(student: str, taken: dict[str, str]) -> str:
    """The student's own id where that is safe. `taken` maps keys, in lower case, to students."""
    if is_safe(student) and taken.setdefault(student.casefold(), student) == student:
        return student
    return (
        f"{re.sub(r'[^a-zA-Z0-9]+', '-', student).strip('-')[:40] or 'x'}-{files.digest(student)}"
    )


def read_slip(folder: Path) -> Submission | None:
    """What we noted on taking a file in. A folder that nbgrader collected has no slip."""
    # Kept outside the folder, where a student's own files could pass for it.
    path = _slip(folder)
    if not path.exists():
        return None
    return Submission.from_dict(json.loads(path.read_text(encoding="utf-8")))


def _slip(folder: Path) -> Path:
    return folder.parents[2] / "slips" / folder.parent.name / f"{folder.name}.json"


def store(classroom: Classroom, submission: Submission, content: bytes) -> None:
    folder = submission.folder(classroom)
    path = folder / submission.stored_as
    if not path.is_file() or path.read_bytes() != content:
        retire(classroom, submission.key, submission.unit)
    files.write(_slip(folder), json.dumps(asdict(submission)))
    files.write(path, content)


def retire(classroom: Classroom, key: str, unit: str) -> None:
    """Move what a student handed in before, if anything, to classroom/earlier/."""
    if (folder := classroom.place("submitted", key, unit)).exists():
        earlier = classroom.place("earlier", key, unit)
        earlier.mkdir(parents=True, exist_ok=True)
        folder.rename(next(p for n in count(1) if not (p := earlier / str(n)).exists()))
