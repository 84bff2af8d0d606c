"""List and read the files in a folder or a zip, within limits. Nothing is unpacked to disk."""

import contextlib
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path

from ..course import CourseError
from ..files import MB
from ..notebooks.reading import printable


@dataclass(frozen=True)
class SizeLimit:
    """The most that a folder or a zip may hold."""

    files: int
    mb: int  # once unpacked


NOTEBOOK_MB = 25
DOWNLOAD = SizeLimit(files=100_000, mb=8000)
STUDENT_ZIP = SizeLimit(files=2000, mb=200)  # counting all the zips inside it
NESTING = 3  # how deep zips may lie inside the download

# Hidden files (unless they are notebooks), and what operating systems and Python leave behind.
_CLUTTER = re.compile(r"\.(?!.*\.ipynb$)|\._|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)$")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

OpenZip = Callable[[], zipfile.ZipFile]


@dataclass(frozen=True)
class Upload:
    """One file in a download. Its content is loaded only when it is read."""

    parts: tuple[str, ...]  # of its path, in which a zip inside the download counts as a folder
    size: int = 0
    modified: float = 0
    load: Callable[[], bytes] = bytes
    problem: str = ""  # why it can't be read

    @property
    def is_in_folder(self) -> bool:
        return len(self.parts) > 1 and not self.parts[0].lower().endswith(".zip")

    def read(self, most_mb: int = NOTEBOOK_MB) -> bytes:
        """The file's content. Raises CourseError if it is unreadable or too large."""
        if self.problem:
            raise CourseError(self.problem)
        if self.size > most_mb * MB:
            raise CourseError(f"the file is larger than the limit of {most_mb} MB")
        try:
            return self.load()
        except _BAD_ZIP as error:
            raise CourseError(f"the file can't be read ({error})") from error


@contextlib.contextmanager
def open_uploads(path: Path) -> Iterator[list[Upload]]:
    """Every file under `path`, sorted by name and readable until the block ends."""
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            found = _list_within(DOWNLOAD, _in_folder(path), str(path))
        elif path.suffix.lower() == ".zip":
            try:
                archive = stack.enter_context(zipfile.ZipFile(path, metadata_encoding="utf-8"))
            except _BAD_ZIP as error:
                advice = "Download it again, or unzip it yourself and grade the folder."
                raise CourseError(f"{path} can't be read as a zip ({error}). {advice}") from error
            found = _list_within(DOWNLOAD, _in_zip(archive, (), lambda: archive), str(path))
        else:
            found = [_on_disk(path.resolve(), (path.name,))]
        uploads = []
        for upload in found:
            uploads += _in_student_zip(upload) if _is_zip(upload) else [upload]
        yield sorted(uploads, key=lambda upload: upload.parts)


def _list_within(limit: SizeLimit, uploads: Iterator[Upload], container: str) -> list[Upload]:
    """The uploads as a list. Raises CourseError as soon as they exceed the limit."""
    found, size = [], 0
    for upload in uploads:
        found.append(upload)
        size += upload.size
        if len(found) > limit.files or size > limit.mb * MB:
            raise CourseError(
                f"{container} holds more than {limit.files:,} files or {limit.mb:,} MB"
            )
    return found


def _normalised(*names: str) -> tuple[str, ...]:
    """Printable names in one Unicode form, since macOS spells accented letters differently."""
    return tuple(unicodedata.normalize("NFC", printable(name)) for name in names)


def _on_disk(path: Path, parts: tuple[str, ...]) -> Upload:
    if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
        return Upload(_normalised(*parts), problem="it is a link or a device, not a file")
    return Upload(_normalised(*parts), path.stat().st_size, path.stat().st_mtime, path.read_bytes)


def _in_folder(top: Path) -> Iterator[Upload]:
    """The files under a folder. An empty folder at the top is listed too: it is a student's."""
    for folder, subfolders, names in os.walk(top):
        parents = Path(folder).relative_to(top).parts
        subfolders[:] = [name for name in subfolders if not _CLUTTER.match(name)]
        names = [name for name in names if not _CLUTTER.match(name)]
        names += [name for name in subfolders if Path(folder, name).is_symlink()]
        for name in names:
            yield _on_disk(Path(folder, name), (*parents, name))
        if len(parents) == 1 and not (names or subfolders):
            yield Upload(_normalised(*parents, ""), problem="the folder is empty")


def _in_zip(
    archive: zipfile.ZipFile, parents: tuple[str, ...], reopen: OpenZip
) -> Iterator[Upload]:
    """The files in a zip. They are read through `reopen`, so they don't keep it in memory."""
    for entry in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", entry.filename) if part not in ("", ".", "..")]
        if parts and not entry.is_dir() and not any(map(_CLUTTER.match, parts)):
            modified = 0.0
            with contextlib.suppress(ValueError):
                modified = datetime(*entry.date_time).timestamp()
            load = partial(_read_entry, reopen, entry)
            yield Upload(parents + _normalised(*parts), entry.file_size, modified, load)


def _read_entry(reopen: OpenZip, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an unusual kind of compression")  # which zipfile can't read in steps
    with reopen().open(entry) as file:
        return file.read(entry.file_size)  # no more, even if the entry understates its size


def _in_student_zip(upload: Upload) -> list[Upload]:
    """The files in a student's zip. A bad zip becomes one unreadable file, so others go on."""
    try:
        return _list_within(STUDENT_ZIP, _in_nested_zips(upload, 0), "the zip")
    except CourseError as error:
        return [Upload(upload.parts, problem=str(error))]


def _is_zip(upload: Upload) -> bool:
    return upload.parts[-1].lower().endswith(".zip")


def _in_nested_zips(upload: Upload, depth: int) -> Iterator[Upload]:
    if depth == NESTING:
        raise CourseError(f"zips are nested more than {NESTING} deep")
    inner = _open_zip(upload)
    if not inner.infolist():
        raise CourseError("the zip is empty")
    for found in _in_zip(inner, upload.parts, partial(_open_zip, upload)):
        yield found
        if _is_zip(found):
            yield from _in_nested_zips(found, depth + 1)


@lru_cache(maxsize=NESTING)  # so only one student's zip is in memory at a time
def _open_zip(upload: Upload) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(upload.read(STUDENT_ZIP.mb)))
    except _BAD_ZIP as error:
        raise CourseError(f"the zip is damaged ({error})") from error
