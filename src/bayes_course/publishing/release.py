"""Copy the course: a release for students, which has no solutions, or the whole of it.

Either can be written over an earlier copy. Files that somebody has changed there are kept.
A release holds no notebook that a student types in, only the originals that those are made from.
"""

import contextlib
import io
import json
import re
import zipfile
from pathlib import Path

from .. import course, files
from ..checking.cases import SECONDS
from ..course import ORIGINAL_LESSONS, START_UNIT, CourseError
from ..notebooks import reading
from ..notebooks.corrections import stamp_of
from ..studying import own_copies
from . import build

PACKAGE = Path(__file__).parents[1]
MANIFEST = ".course-files.json"  # a digest of each file as written, to tell if it has been changed
_SET_UP = ["run.py", "pyproject.toml", "environment.yml", "postBuild", "LICENSE", ".gitignore"]
_INSTRUCTORS_SET_UP = ["README.md", "grader_config.py", "nbgrader_config.py", ".gitattributes"]
_CACHES = {"__pycache__", ".ipynb_checkpoints"}
# The lines of pyproject.toml that put the instructor's files in a wheel.
_INSTRUCTORS_LINES = re.compile(rb'^"(solutions|\w+_config\.py|\.gitattributes)" = .*\n', re.M)
_IGNORED_IN_A_RELEASE = b"""# Each student's own, which are made from the originals.
/lessons/*.ipynb
/exercises/*/*.ipynb
"""

Contents = dict[str, bytes]  # of files, by relative path


def release(
    root: Path, folder: Path, wanted: tuple[str, ...], seconds: float = SECONDS
) -> list[Path]:
    """Add the `wanted` units, or all, and correct the rest. Returns the changed files it kept."""
    if (folder / "solutions").exists() or (folder / "classroom").exists():
        raise CourseError(f"{folder} holds solutions/ or classroom/. Release into another folder.")
    if not (root / "solutions").is_dir():
        raise CourseError("A release is made from solutions/, which this edition doesn't have.")
    released_before = course.units(folder / "exercises")
    known = course.units(root / "solutions")
    always = [unit for unit in known if unit.startswith("00-") or unit in released_before]
    units = build.units(root, (*wanted, *always) if wanted else ())
    present = {START_UNIT, *(unit.name for unit in units)}
    patterns = ["data/**/*", "docs/reference.md", "docs/studying.md"]
    patterns += [f"lessons/quizzes/{name[:2]}.toml" for name in present]
    contents = _gather(root, patterns)
    contents["README.md"] = (Path(__file__).with_name("templates") / "README.md").read_bytes()
    contents["pyproject.toml"] = _INSTRUCTORS_LINES.sub(b"", contents["pyproject.toml"])
    contents[".gitignore"] = contents.get(".gitignore", b"") + _IGNORED_IN_A_RELEASE
    for lesson in filter(Path.exists, (course.lesson(root, name) for name in present)):
        contents[_original_of(lesson)] = _as_original(lesson.read_bytes())
    generated = {unit.name: build.generate(unit, seconds) for unit in units}
    # Git can't pull the removal of a file that a student has changed, and it ignores the new ones.
    is_in_git = any((place / ".git").exists() for place in [folder, *folder.resolve().parents])
    if not is_in_git:
        _remove_untouched_notebooks(folder)
    kept = _write(folder, contents, generated)
    return kept if is_in_git else kept + list(filter(Path.exists, course.originals(folder)))


def copy(root: Path, folder: Path) -> list[Path]:
    """Write the whole course, with its exercises blank. Returns the changed files that it kept."""
    if folder == root:
        return []
    patterns = ["data/**/*", "docs/**/*", "lessons/quizzes/*", "solutions/*/*"]
    contents = _gather(root, [*patterns, f"{ORIGINAL_LESSONS}/*", *_INSTRUCTORS_SET_UP])
    units = course.units(root / "exercises")
    for lesson in root.glob("lessons/[0-9][0-9]-*.ipynb"):
        if lesson.stem in units and _original_of(lesson) not in contents:
            contents[_original_of(lesson)] = _as_original(lesson.read_bytes())
    generated = {
        unit: {f"checks/{p.name}": p.read_bytes() for p in root.glob(f"exercises/{unit}/checks/*")}
        for unit in units
    }
    _remove_untouched_lessons_of_version_1(folder)
    kept = _write(folder, contents, generated)
    own_copies.bring_up_to_date(folder)
    return kept + list(own_copies.behind(folder))


def write_zip(folder: Path) -> Path | None:
    """Zip a release, and nothing else that is in its folder. None if another file has the name."""
    target = folder.with_name(f"{folder.name}.zip")
    if target.exists() and not (zipfile.is_zipfile(target) and _is_a_release(target)):
        return None
    listed = [folder / name for name in [MANIFEST, *_manifest(folder)] if ".ipynb" not in name]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in filter(Path.is_file, [*listed, *sorted(folder.glob("exercises/*/checks/*"))]):
            archive.write(path, path.relative_to(folder))
    files.write(target, packed.getvalue())
    return target


def _is_a_release(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return any(
            Path(name).name == MANIFEST and name.count("/") < 2 for name in archive.namelist()
        )


def _gather(root: Path, patterns: list[str]) -> Contents:
    """The files that match `patterns`, with the set-up files and this package's source."""
    paths: dict[Path, Path] = {}
    for pattern in _SET_UP + patterns:
        paths |= {path.relative_to(root): path for path in root.glob(pattern)}
    for path in PACKAGE.rglob("*"):
        paths["src/bayes_course" / path.relative_to(PACKAGE)] = path
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and _CACHES.isdisjoint(name.parts)
    }


def _original_of(lesson: Path) -> str:
    return f"{ORIGINAL_LESSONS}/{lesson.stem}.json"


def _as_original(content: bytes) -> bytes:
    """A lesson with its stamp, and without the instructor's outputs."""
    nb = json.loads(content)
    nb["metadata"].pop("widgets", None)
    nb["nbformat_minor"] = max(nb["nbformat_minor"], 5)  # the first in which cells have ids
    for number, cell in enumerate(nb["cells"]):
        cell.setdefault("id", f"cell-{number}")
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    nb["metadata"]["bayes_course"] = stamp_of(nb["cells"])
    return (json.dumps(nb, indent=1, ensure_ascii=False) + "\n").encode()


def _remove_untouched_lessons_of_version_1(folder: Path) -> None:
    """Those have no stamp, so only the manifest can tell that nobody has typed in one."""
    for name, digest in _manifest(folder).items():
        path = folder / name
        lesson = own_copies.read(path) if name.startswith("lessons/") else None
        if lesson and not lesson.untouched and digest == _digest(name, path.read_bytes()):
            path.unlink()


def _remove_untouched_notebooks(folder: Path) -> None:
    """Zipped with a release, they would land on students' work. They are made again when needed."""
    _remove_untouched_lessons_of_version_1(folder)
    for path in course.originals(folder):
        if path.exists() and not own_copies.may_hold_work(path):
            path.unlink()


def _write(folder: Path, contents: Contents, checks: dict[str, Contents]) -> list[Path]:
    """Write the files and each unit's checks. Returns the changed files that it kept."""
    kept = _write_unless_changed(folder, contents)
    (folder / "postBuild").chmod(0o755)
    for unit, generated in checks.items():
        build.write_checks(generated, folder / "exercises" / unit)
    return kept


def _manifest(folder: Path) -> dict[str, str]:
    path = folder / MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def _write_unless_changed(folder: Path, contents: Contents) -> list[Path]:
    """Returns the files that have a newer version, but were kept because somebody changed them."""
    manifest, kept = _manifest(folder), []
    for name, content in contents.items():
        path = folder / name
        new = _digest(name, content)
        last_written = manifest.get(name)
        on_disk = _digest(name, path.read_bytes()) if path.exists() else None
        if on_disk == new:
            manifest[name] = new
        elif on_disk is None or on_disk == last_written:
            files.write(path, content)
            manifest[name] = new
        elif new != last_written:
            kept.append(path)
    files.write(folder / MANIFEST, json.dumps(manifest, indent=1, sort_keys=True))
    return kept


def _digest(name: str, content: bytes) -> str:
    """A digest of a file. For a notebook it is of the cells' text, so running it is no change."""
    if name.endswith(".ipynb"):
        with contextlib.suppress(CourseError):
            return files.digest([cell.source for cell in reading.read(content).cells])
    return files.digest(content.hex())
