"""my-work.zip: all that a learner has made, packed to be carried to another machine."""

import io
import json
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from .. import course
from ..course import CourseError
from ..files import MB
from ..notebooks import corrections, reading
from . import own_copies
from .own_copies import Done, name_of

ARCHIVE = "my-work.zip"
MOST_FILES, MOST_BYTES = 5000, 300 * MB
_NEVER_THEIRS = {"checks", "originals", "quizzes", "__pycache__", "__MACOSX"}  # at any depth
_THE_COURSES = {  # at the top of its folder
    *("src", "tests", "benchmarks", "docs", "solutions", "classroom", "demo", "site", "build"),
    *("dist", "run.py", "grader_config.py", "nbgrader_config.py", "pyproject.toml"),
    *("environment.yml", "postBuild", "LICENSE", "README.md", "CHANGELOG.md"),
}
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.ipynb$)")  # that a browser adds to a download
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def pack(root: Path) -> bytes:
    """Every notebook that holds work, and every file that the learner has added."""
    tops = [top for top in root.iterdir() if _may_be_theirs((top.name,))]
    tops = [top for top in tops if not (top / "pyvenv.cfg").exists()]  # an environment of their own
    paths = [path for top in tops for path in [top, *top.rglob("*")] if path.is_file()]
    paths = [path for path in paths if _may_be_theirs(path.relative_to(root).parts)]
    if not (worked := sorted(path for path in paths if _is_worth_packing(root, path))):
        raise CourseError("No saved notebook has any work in it yet, so there is nothing to pack.")
    _require_within_limits(len(worked), sum(path.stat().st_size for path in worked))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in worked:
            archive.write(path, name_of(root, path))
    return packed.getvalue()


def _is_worth_packing(root: Path, path: Path) -> bool:
    if path.parent == root / "data":  # whose README credits each of the course's own files
        credits = path.with_name("README.md")
        ours = credits.read_bytes() if credits.exists() else b""
        return path != credits and path.name.encode() not in ours
    return own_copies.shows_work(path)


def _may_be_theirs(parts: tuple[str, ...]) -> bool:
    """Whether a path in the course's folder is one of a learner's, and not the course's own."""
    if any(part in _NEVER_THEIRS or part.startswith(".") or ":" in part for part in parts):
        return False
    return bool(parts) and parts[0] not in _THE_COURSES and not parts[-1].endswith(".zip")


def unpack(root: Path, name: str, content: bytes, over_work: bool = True) -> Done:
    """Put back an archive's files, or a single notebook. Nothing is written unless all can be read.

    Without `over_work`, files that hold work are left as they are.
    """
    if not (wanted := _files_in(root, name, content)):
        raise CourseError(f"`{name}` holds no work from this course, so nothing was changed.")
    lines, changed = [], []
    for path, data in wanted.items():
        if path.is_file():
            is_protected = not over_work or path.is_relative_to(root / "data")
            if is_protected and own_copies.may_hold_work(path):
                continue
        combined = _with_the_work_here(path, data)
        if path.is_file() and _is_the_same(path, combined):
            continue
        kept = own_copies.replace(path, combined)
        changed.append(path)
        also = "" if combined == data else ", along with the answers that were only here"
        if path.parent.name != "attempts":
            lines.append(f"Restored `{name_of(root, path)}`{also}. {kept}")
    nothing = f"The work in `{name}` is here already, so nothing was changed."
    return Done(lines or [nothing], changed)


def _is_the_same(path: Path, content: bytes) -> bool:
    """Only a notebook's cells count, since Jupyter changes the rest by merely opening it."""
    is_notebook = path.suffix == ".ipynb" and path.parent.name != "attempts"
    if is_notebook and (here := own_copies.read(path)):
        return here.cells == reading.read(content).cells
    return path.read_bytes() == content


def _with_the_work_here(path: Path, content: bytes) -> bytes:
    """Somebody may do an exercise, and only then remember to restore the earlier ones."""
    here = own_copies.read(path) if path.suffix == ".ipynb" else None
    if not here or not here.unit or here.unit != reading.read(content).unit:
        return content
    notebooks = (json.loads(each, strict=False) for each in (path.read_bytes(), content))
    combined = corrections.with_work_from(*notebooks)
    return json.dumps(combined, indent=1).encode() if combined else content


def _files_in(root: Path, name: str, content: bytes) -> dict[Path, bytes]:
    """The learner's files in an upload, by where they belong."""
    if not name.lower().endswith(".ipynb"):
        members = _members(name, content)
    elif unit := _unit_of(root, name, content):  # whatever it is now called
        usual = course.notebook(root / "exercises", unit)
        return {own_copies.where_the_work_is(root, usual): content}
    else:
        members = {f"lessons/{_COPY_NUMBER.sub('', name)}": content}
    if any(member.endswith("bayes_course/course.py") for member in members):
        raise CourseError(f"`{name}` is the course itself, and not your work. Unzip it instead.")
    places = {_place_of(root, member, data): data for member, data in members.items()}
    return {path: data for path, data in places.items() if path}


def _members(name: str, content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _require_within_limits(len(entries), sum(entry.file_size for entry in entries))
            return {entry.filename: archive.read(entry) for entry in entries}
    except _DAMAGE as error:
        raise CourseError(
            f"`{name}` is damaged, or is not a zip, so nothing was changed. "
            f"Choose the `{ARCHIVE}` that you downloaded."
        ) from error


def _require_within_limits(count: int, size: int) -> None:
    if count > MOST_FILES or size > MOST_BYTES:
        raise CourseError(
            f"That is more than {MOST_FILES:,} files or {MOST_BYTES // MB} MB. Move any large "
            "folder of your own out of the course's, and download your work again."
        )


def _place_of(root: Path, member: str, content: bytes) -> Path | None:
    """Where a file belongs, if anywhere. The archive may have been unzipped and zipped again."""
    parts = PurePosixPath(member.replace("\\", "/").lstrip("/")).parts
    if not _NEVER_THEIRS.isdisjoint(parts):
        return None
    starts = [at for at, part in enumerate(parts) if part in ("exercises", "lessons")]
    if starts or (parts[1:] and parts[0].startswith("my-work")):
        parts = parts[starts[0] if starts else 1 :]
    if not _may_be_theirs(parts):
        return None
    path = root.joinpath(*parts)
    if path.suffix != ".ipynb" or path.parent.name == "attempts":
        return path
    if not reading.is_worked_in(content):
        return None
    unit = _unit_of(root, path.name, content)
    is_from_version_1 = not starts and path.stem == unit  # whose archives had no folders
    return course.notebook(root / "exercises", unit) if is_from_version_1 else path


def _unit_of(root: Path, name: str, content: bytes) -> str:
    """The unit whose exercises a notebook has work on, if any."""
    try:
        notebook = reading.read(content)
    except CourseError as error:
        raise CourseError(f"Nothing was changed, because of `{name}`: {error}.") from error
    is_known = notebook.unit in course.units(root / "exercises")
    return notebook.unit if is_known and notebook.worked_in else ""
