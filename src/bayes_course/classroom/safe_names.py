"""Names that can stand in a path, a glob, a URL and formgrader's unescaped pages."""

import re
from collections.abc import Container

from .. import files

_SAFE = re.compile(r"\w([\w .,@'+-]*\w)?")


def is_safe(name: str) -> bool:
    return bool(_SAFE.fullmatch(name)) and len(name.encode()) <= 100


def key_for(student: str, taken: Container[str]) -> str:
    """A student's folder name and gradebook id: `student` itself, unless it is unsafe or taken.

    `taken` holds casefolded keys, since some file systems take Ada and ada as one.
    """
    if is_safe(student) and student.casefold() not in taken:
        return student
    readable = re.sub(r"[^a-zA-Z0-9]+", "-", student).strip("-")[:40] or "x"
    return f"{readable}-{files.digest(student)}"
