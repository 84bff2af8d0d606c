"""Starting a unit again, and carrying saved work to another machine."""

import io
import zipfile
from pathlib import Path

from .. import course, files
from ..course import CourseError
from ..notebooks import reading
from .printing import say

ARCHIVE = "my-work.zip"


def start_over(unit: str | int) -> None:
    """Put a unit's exercises back as they came, keeping a copy of your attempt."""
    exercises = course.root() / "exercises"
    try:
        (name,) = course.choose(exercises, [str(unit)])
    except CourseError as error:
        return say(str(error))
    path = course.notebook(exercises, name)
    kept = _replace(path, course.blank(path).read_bytes())
    say(f"`{name}` is blank again. {kept}If it is open, choose File > Reload Notebook from Disk.")


def save_work() -> None:
    """Pack every exercise notebook that you have worked in into my-work.zip."""
    root = course.root()
    paths = [course.notebook(root / "exercises", u) for u in course.units(root / "exercises")]
    worked = [path for path in paths if reading.is_worked_in(path.read_bytes())]
    if not worked:  # an archive that was just uploaded must not be replaced by an empty one
        return say("No saved notebook has any work in it yet, so there is nothing to pack.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in worked:
            archive.write(path, path.name)
    target = root / "lessons" / ARCHIVE
    if target.exists():
        files.keep_attempt(target)
    files.write(target, packed.getvalue())
    say(
        f"Packed your work on {', '.join(path.stem[:2] for path in worked)} into "
        f"`lessons/{ARCHIVE}`. Right-click it in the file browser and choose Download."
    )


def restore_work(archive: str = "") -> None:
    """Unpack an uploaded my-work.zip. Work that is already here is kept under attempts/."""
    root = course.root()
    uploads = [Path(archive)] if archive else [*root.glob("my-work*"), *root.glob("*/my-work*")]
    if not (uploads := [path for path in uploads if zipfile.is_zipfile(path)]):
        return say(f"Upload `{ARCHIVE}` first, with the arrow at the top of the file browser.")
    newest = max(uploads, key=lambda path: path.stat().st_mtime)
    with zipfile.ZipFile(newest) as packed:
        names = {Path(name).name: name for name in packed.namelist()}
        paths = [course.notebook(root / "exercises", u) for u in course.units(root / "exercises")]
        if not (paths := [path for path in paths if path.name in names]):
            return say(f"`{newest.name}` holds none of this course's notebooks.")
        for path in paths:
            kept = _replace(path, packed.read(names[path.name]))
            say(f"Restored `{path.stem}` from `{newest.name}`. {kept}")


def _replace(path: Path, content: bytes) -> str:
    old = path.read_bytes()
    kept = files.keep_attempt(path) if old != content and reading.is_worked_in(old) else None
    files.write(path, content)
    return f"What was there is kept as `attempts/{kept.name}`. " if kept else ""
