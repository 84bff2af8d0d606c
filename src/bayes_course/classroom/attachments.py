"""The files that a student handed in beside a notebook, such as a module that it imports."""

import contextlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from .. import files
from ..course import CourseError
from ..files import MB
from ..lms import archives
from ..lms.archives import SizeLimit, Upload

LIMIT = SizeLimit(files=200, mb=10)  # for one notebook; modules are taken first, then small files
_DEEPEST = 6  # folders
_LONGEST_NAME = 200  # bytes
# What nbgrader's exchange writes beside a notebook, and the course's own folders.
_NOT_THEIRS = {"timestamp.txt", "submission_secret.txt", "checks", "attempts", "solutions"}

Parts = tuple[str, ...]  # of a path
Attachments = dict[str, bytes]  # by path from the notebook's folder


def beside(notebook: Parts, uploads: Iterable[tuple[Parts, Upload]]) -> Attachments:
    """The uploads that lie in the notebook's folder or below it, where a zip counts as unpacked.

    Of two with the same path, the later in `uploads` is taken.
    """
    folder = _unpacked(notebook)[:-1]
    found = {}
    for parts, upload in uploads:
        parts = _unpacked(parts)
        if parts[: len(folder)] == folder and _is_attachment(parts[len(folder) :]):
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


def stored(folder: Path, notebook: str) -> Attachments:
    """The attachments of a notebook in one of classroom/submitted/'s folders."""
    with archives.open_uploads(folder) as uploads:
        return beside(tuple(notebook.split("/")), [(upload.parts, upload) for upload in uploads])


def digest(attachments: Attachments) -> str:
    return files.digest({path: files.content_digest(data) for path, data in attachments.items()})


def _unpacked(parts: Parts) -> Parts:
    return (*(part for part in parts[:-1] if not part.lower().endswith(".zip")), *parts[-1:])


def _is_attachment(parts: Parts) -> bool:
    if not 0 < len(parts) <= _DEEPEST or parts[0] in _NOT_THEIRS:
        return False
    if any(".ipynb" in part.lower() for part in parts) or parts[-1].lower().endswith(".zip"):
        return False
    return all(map(_is_usable_name, parts))


def _is_usable_name(name: str) -> bool:
    is_visible = name.isprintable() and not name.startswith(".")
    return is_visible and 0 < len(name.encode()) <= _LONGEST_NAME
