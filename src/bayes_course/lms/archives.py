"""The files in a folder or a zip. Nothing is ever unpacked to disk."""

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

Reopen = Callable[[], zipfile.ZipFile]
NOTEBOOK_MB = 25
DOWNLOAD = (100_000, 8000)  # files, and MB unpacked
STUDENT_ZIP = (2000, 200)  # the same, with all the zips inside it
NESTING = 3  # zips inside the download

_CLUTTER = re.compile(r"\.(?!.*\.ipynb$)|\._|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)$")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]  # a zip inside the download counts as a folder
    size: int = 0
    modified: float = 0
    load: Callable[[], bytes] = bytes
    problem: str = ""

    def read(self, most_mb: int = NOTEBOOK_MB) -> bytes:
        if self.problem:
            raise CourseError(self.problem)
        if self.size > most_mb * MB:
            raise CourseError(f"the file is larger than the limit of {most_mb} MB")
        try:
            return self.load()
        except _BAD_ZIP as error:
            raise CourseError(f"the file can't be read ({error})") from error


@contextlib.contextmanager
def listed(path: Path) -> Iterator[list[Upload]]:
    """Every file under `path`, readable until the block ends."""
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            found = _within(DOWNLOAD, _in_folder(path), str(path))
        elif path.suffix.lower() == ".zip":
            try:
                archive = stack.enter_context(zipfile.ZipFile(path, metadata_encoding="utf-8"))
            except _BAD_ZIP as error:
                advice = "Download it again, or unzip it yourself and grade the folder."
                raise CourseError(f"{path} can't be read as a zip ({error}). {advice}") from error
            found = _within(DOWNLOAD, _in_zip(archive, (), lambda: archive), str(path))
        else:
            found = [_on_disk(path.resolve(), (path.name,))]
        yield sorted((u for upload in found for u in _opened(upload)), key=lambda u: u.parts)


def _within(limit: tuple[int, int], uploads: Iterator[Upload], what: str) -> list[Upload]:
    found, size = [], 0
    for upload in uploads:
        found.append(upload)
        size += upload.size
        if len(found) > limit[0] or size > limit[1] * MB:
            raise CourseError(f"{what} holds more than {limit[0]:,} files or {limit[1]:,} MB")
    return found


def _names(*names: str) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", printable(name)) for name in names)


def _on_disk(path: Path, parts: tuple[str, ...]) -> Upload:
    if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
        return Upload(_names(*parts), problem="it is a link or a device, not a file")
    return Upload(_names(*parts), path.stat().st_size, path.stat().st_mtime, path.read_bytes)


def _in_folder(top: Path) -> Iterator[Upload]:
    for folder, folders, names in os.walk(top):
        at = Path(folder).relative_to(top).parts
        folders[:] = [name for name in folders if not _CLUTTER.match(name)]
        names = [name for name in names if not _CLUTTER.match(name)]
        names += [name for name in folders if Path(folder, name).is_symlink()]
        yield from (_on_disk(Path(folder, name), (*at, name)) for name in names)
        if len(at) == 1 and not (names or folders):
            yield Upload(_names(*at, ""), problem="the folder is empty")


def _in_zip(archive: zipfile.ZipFile, at: tuple[str, ...], reopen: Reopen) -> Iterator[Upload]:
    for entry in archive.infolist():
        parts = [p for p in re.split(r"[/\\]", entry.filename) if p not in ("", ".", "..")]
        if parts and not entry.is_dir() and not any(map(_CLUTTER.match, parts)):
            modified = 0.0
            with contextlib.suppress(ValueError):
                modified = datetime(*entry.date_time).timestamp()
            load = partial(_read_entry, reopen, entry)
            yield Upload(at + _names(*parts), entry.file_size, modified, load)


def _read_entry(reopen: Reopen, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an unusual kind of compression")  # which zipfile can't read in steps
    with reopen().open(entry) as file:
        return file.read(entry.file_size)  # however much more a dishonest entry would give


def _opened(upload: Upload) -> list[Upload]:
    """A student's zip as its files. Whatever is wrong with it concerns that student alone."""
    try:
        return _within(STUDENT_ZIP, _nested(upload, 0), "the zip") if _is_zip(upload) else [upload]
    except CourseError as error:
        return [Upload(upload.parts, problem=str(error))]


def _is_zip(upload: Upload) -> bool:
    return upload.parts[-1].lower().endswith(".zip")


def _nested(upload: Upload, depth: int) -> Iterator[Upload]:
    if depth == NESTING:
        raise CourseError(f"zips are nested more than {NESTING} deep")
    inner = _open_zip(upload)
    if not inner.infolist():
        raise CourseError("the zip is empty")
    for found in _in_zip(inner, upload.parts, partial(_open_zip, upload)):
        yield found
        if _is_zip(found):
            yield from _nested(found, depth + 1)


@lru_cache(maxsize=NESTING)  # so only one student's zip is in memory at a time
def _open_zip(upload: Upload) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(upload.read(STUDENT_ZIP[1])))
    except _BAD_ZIP as error:
        raise CourseError(f"the zip is damaged ({error})") from error
