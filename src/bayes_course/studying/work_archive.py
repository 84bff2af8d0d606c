"""my-work.zip: all that a learner has made, packed to be carried to another machine."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from .. import course
from ..course import CourseError
from ..files import MB
from ..notebooks import reading
from . import own_copies
from .own_copies import Done, name_of

ARCHIVE = "my-work.zip"
MOST_FILES, MOST_BYTES = 5000, 300 * MB
_NOT_THEIRS = {"checks", "originals", "quizzes", "__pycache__", "__MACOSX", "solutions"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def pack(root: Path) -> bytes:
    """Every notebook that holds work, and the learner's other files beside the exercises."""
    paths = {*own_copies.notebooks_in(root), *root.glob("exercises/*/**/*")}
    paths = {p for p in paths if p.is_file() and _may_be_theirs(p.relative_to(root).parts)}
    if not (worked := sorted(path for path in paths if _is_worth_packing(root, path))):
        raise CourseError("No saved notebook has any work in it yet, so there is nothing to pack.")
    _require_within_limits(len(worked), sum(path.stat().st_size for path in worked))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in worked:
            archive.write(path, name_of(root, path))
    return packed.getvalue()


def _is_worth_packing(root: Path, path: Path) -> bool:
    is_lesson = path == course.lesson(root, path.stem) and (root / "exercises" / path.stem).is_dir()
    if is_lesson and (lesson := own_copies.read(path)) and not lesson.untouched:
        return lesson.was_run  # with no stamp, nothing else shows that it may have been changed
    return own_copies.may_hold_work(path)


def _may_be_theirs(parts: tuple[str, ...]) -> bool:
    """Whether a path in the course's folder is one of a learner's, and not the course's own."""
    if any(part in _NOT_THEIRS or part.startswith(".") or ":" in part for part in parts):
        return False
    if len(parts) > 2:
        return parts[0] == "exercises"
    return bool(parts) and parts[-1].endswith(".ipynb")


def unpack(root: Path, name: str, content: bytes, over_work: bool = True) -> Done:
    """Put back an archive's files, or a single notebook. Nothing is written unless all can be read.

    Without `over_work`, files that hold work are left as they are.
    """
    members = {name: content} if name.lower().endswith(".ipynb") else _members(name, content)
    places = {_place_of(root, member, data): data for member, data in members.items()}
    if not (wanted := {path: data for path, data in places.items() if path}):
        raise CourseError(f"`{name}` holds no work from this course, so nothing was changed.")
    lines, changed = [], []
    for path, data in wanted.items():
        is_left = path.is_file() and not over_work and own_copies.may_hold_work(path)
        if is_left or (path.is_file() and path.read_bytes() == data):
            continue
        kept = own_copies.replace(root, path, data)
        changed.append(path)
        if path.parent.name != "attempts":
            lines.append(f"Restored `{name_of(root, path)}`. {kept}")
    return Done(
        lines or [f"The work in `{name}` is here already, so nothing was changed."], changed
    )


def _members(name: str, content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _require_within_limits(len(entries), sum(entry.file_size for entry in entries))
            return {entry.filename: archive.read(entry) for entry in entries}
    except _DAMAGE as error:
        raise CourseError(
            f"`{name}` is damaged, or is not a zip, so nothing was changed. Upload it again."
        ) from error


def _require_within_limits(count: int, size: int) -> None:
    if count > MOST_FILES or size > MOST_BYTES:
        raise CourseError(f"That is more than {MOST_FILES:,} files or {MOST_BYTES // MB} MB.")


def _place_of(root: Path, member: str, content: bytes) -> Path | None:
    """Where a file belongs, if anywhere. The archive may have been unzipped and zipped again."""
    parts = PurePosixPath(member.replace("\\", "/").lstrip("/")).parts
    if not _NOT_THEIRS.isdisjoint(parts) or any(part.startswith(".") for part in parts):
        return None
    starts = [at for at, part in enumerate(parts) if part in ("exercises", "lessons")]
    parts = parts[starts[0] :] if starts else parts[-2:]
    if not _may_be_theirs(parts):
        return None
    path = root.joinpath(*parts)
    if path.suffix != ".ipynb" or path.parent.name == "attempts":
        return path
    try:
        notebook = reading.read(content)
    except CourseError as error:
        raise CourseError(f"Nothing was changed, because of `{path.name}`: {error}.") from error
    if not notebook.worked_in:
        return None
    units = course.units(root / "exercises")
    if not starts and notebook.unit in units and path.stem.startswith(notebook.unit):
        return course.notebook(root / "exercises", notebook.unit)
    return path
