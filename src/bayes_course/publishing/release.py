"""Copy the course: a release for students, which has no solutions, or the whole of it.

Either can be written over an earlier copy. Files that somebody has changed there are kept.
"""

import contextlib
import json
import re
from pathlib import Path

from .. import course, files
from ..checking.cases import SECONDS
from ..course import CourseError
from ..notebooks import reading
from . import build

PACKAGE = Path(__file__).parents[1]
MANIFEST = ".course-files.json"  # a digest of each file as written, to tell if it has been changed
_SET_UP = ["run.py", "pyproject.toml", "environment.yml", "postBuild", "LICENSE", ".gitignore"]
_INSTRUCTORS_SET_UP = ["README.md", "grader_config.py", "nbgrader_config.py", ".gitattributes"]
_CACHES = {"__pycache__", ".ipynb_checkpoints"}
# The lines of pyproject.toml that put the instructor's files in a wheel.
_INSTRUCTORS_LINES = re.compile(rb'^"(solutions|\w+_config\.py|\.gitattributes)" = .*\n', re.M)
_LINK_TO_UNIT = re.compile(
    r"\[(?P<text>[^\[\]]+)\]\((?:\.\./)*(?:[\w-]+/)*(?P<unit>\d\d-[\w-]+)\.ipynb[^)]*\)"
)

Contents = dict[str, bytes]  # of files, by relative path


def release(
    root: Path, folder: Path, wanted: tuple[str, ...], seconds: float = SECONDS
) -> list[Path]:
    """Write a release of the `wanted` units, or of all. Returns the changed files that it kept."""
    if (folder / "solutions").exists() or (folder / "classroom").exists():
        raise CourseError(f"{folder} holds solutions/ or classroom/. Release into another folder.")
    if not (root / "solutions").is_dir():
        raise CourseError("A release is made from solutions/, which this edition doesn't have.")
    practice = [unit for unit in course.units(root / "solutions") if unit.startswith("00-")]
    units = build.units(root, (*wanted, *practice) if wanted else ())
    released_before = course.units(folder / "exercises")
    present = {"00-start-here", *released_before, *(unit.name for unit in units)}
    patterns = ["data/**/*", "docs/reference.md", "docs/studying.md"]
    patterns += [f"lessons/{name}.ipynb" for name in present]
    patterns += [f"lessons/quizzes/{name[:2]}.toml" for name in present]
    contents = _gather(root, patterns)
    contents["README.md"] = (Path(__file__).with_name("templates") / "README.md").read_bytes()
    contents["pyproject.toml"] = _INSTRUCTORS_LINES.sub(b"", contents["pyproject.toml"])
    for name in contents:
        if name.endswith(".ipynb"):
            contents[name] = _for_students(contents[name], present)
    generated = {unit.name: build.generate(unit, seconds) for unit in units}
    return _write(folder, contents, generated)


def copy(root: Path, folder: Path) -> list[Path]:
    """Write the whole course, with its exercises blank. Returns the changed files that it kept."""
    if folder == root:
        return []
    patterns = ["data/**/*", "docs/**/*", "lessons/*.ipynb", "lessons/quizzes/*", "solutions/*/*"]
    contents = _gather(root, [*patterns, *_INSTRUCTORS_SET_UP])
    generated = {}
    for unit in course.units(root / "exercises"):
        path = course.notebook(root / "exercises", unit)
        generated[unit] = {f"checks/{p.name}": p.read_bytes() for p in path.parent.glob("checks/*")}
        generated[unit][path.name] = course.blank(path).read_bytes()
    return _write(folder, contents, generated)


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


def _for_students(content: bytes, present: set[str]) -> bytes:
    """A notebook without the instructor's outputs, or links to units that are not `present`."""

    def unlink_if_absent(link: re.Match[str]) -> str:
        return link[0] if link["unit"] in present else link["text"]

    nb = json.loads(content)
    nb["metadata"].pop("widgets", None)
    for cell in nb["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        else:
            text = _LINK_TO_UNIT.sub(unlink_if_absent, "".join(cell["source"]))
            cell["source"] = text.splitlines(keepends=True)
    return (json.dumps(nb, indent=1, ensure_ascii=False) + "\n").encode()


def _write(folder: Path, contents: Contents, exercises: dict[str, Contents]) -> list[Path]:
    """Write the files and each unit's exercises. Returns the changed files that it kept."""
    kept = _write_unless_changed(folder, contents)
    (folder / "postBuild").chmod(0o755)
    for unit, generated in exercises.items():
        if notebook := build.install(generated, folder / "exercises", unit):
            kept.append(notebook)
    return kept


def _write_unless_changed(folder: Path, contents: Contents) -> list[Path]:
    """Returns the files that have a newer version, but were kept because somebody changed them."""
    manifest_path = folder / MANIFEST
    manifest = json.loads(manifest_path.read_bytes()) if manifest_path.exists() else {}
    kept = []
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
    files.write(manifest_path, json.dumps(manifest, indent=1, sort_keys=True))
    return kept


def _digest(name: str, content: bytes) -> str:
    """A digest of a file. For a notebook it is of the cells' text, so running it is no change."""
    if name.endswith(".ipynb"):
        with contextlib.suppress(CourseError):
            return files.digest([cell.source for cell in reading.read(content).cells])
    return files.digest(content.hex())
