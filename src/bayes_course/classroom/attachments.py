"""The files that a student handed in beside a notebook, such as a module that it imports."""

import contextlib
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from ..course import CourseError
from ..files import MB
from ..lms.archives import SizeLimit, Upload

LIMIT = SizeLimit(files=200, mb=10)  # for one notebook; modules are taken first, then small files
_DEEPEST = 6  # folders
_LONGEST_NAME = 200  # bytes
# What nbgrader's exchange writes beside a notebook, and the course's own folders.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
_NOT_THEIRS = {*EXCHANGE_FILES, "checks", "attempts", "solutions"}

Parts = tuple[str, ...]  # of a path
Attachments = dict[str, bytes]  # by path from the notebook's folder


def beside(
    notebook: Parts, uploads: Iterable[tuple[Parts, Upload]], notebooks: Container[str]
) -> Attachments:
    """The uploads that lie in the notebook's folder or below it, where a zip counts as unpacked.

    Of two with the same path, the later in `uploads` is taken. Of notebooks, only those with
    the paths `notebooks` are.
    """
    folder = _unpacked(notebook)[:-1]
    found = {}
    for parts, upload in uploads:
        parts = _unpacked(parts)
        if parts[: len(folder)] == folder and _is_attachment(parts[len(folder) :], notebooks):
            found[PurePosixPath(*parts[len(folder) :])] = upload
    folders = {parent for path in found for parent in path.parents}
    paths = sorted(found.keys() - folders, key=lambda p: (p.suffix != ".py", found[p].size, p))
    attachments, room = {}, LIMIT.mb * MB
    for path in paths[: LIMIT.files]:
        if found[path].size <= room:
            with contextlib.suppress(CourseError):  # an answer that needs it will be held
                attachments[str(path)] = found[path].read()
                room -= found[path].size
    return attachments


def _unpacked(parts: Parts) -> Parts:
    return (*(part for part in parts[:-1] if not part.lower().endswith(".zip")), *parts[-1:])


def _is_attachment(parts: Parts, notebooks: Container[str]) -> bool:
    if not 0 < len(parts) <= _DEEPEST or parts[0] in _NOT_THEIRS:
        return False
    is_notebook = any(".ipynb" in part.lower() for part in parts)
    if (is_notebook and "/".join(parts) not in notebooks) or parts[-1].lower().endswith(".zip"):
        return False
    return all(map(_is_usable_name, parts))


def _is_usable_name(name: str) -> bool:
    is_visible = name.isprintable() and not name.startswith(".")
    return is_visible and 0 < len(name.encode()) <= _LONGEST_NAME
