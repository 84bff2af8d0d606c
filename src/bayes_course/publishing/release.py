"""Copies of the course: the class edition, and a whole one. Neither overwrites anyone's work."""

import json
import re
from pathlib import Path

from .. import course, files
from ..course import CourseError
from ..notebooks import reading
from . import build

PACKAGE = Path(__file__).parents[1]
MANIFEST = ".course-files.json"  # what was written, to tell it from what has since been changed
_SET_UP = ["run.py", "pyproject.toml", "environment.yml", "postBuild", "LICENSE", ".gitignore"]
_INSTRUCTORS = re.compile(rb'^"(solutions|\w+_config\.py)" = .*\n', re.M)  # in a wheel's list
_LINK = re.compile(r"\[([^\[\]]+)\]\((?:\.\./)*(?:[\w-]+/)*(\d\d-[\w-]+)\.ipynb[^)]*\)")


def release(root: Path, folder: Path, wanted: tuple[str, ...]) -> list[Path]:
    """Write the class edition. Returns the files that were left as their owner has them."""
    if (folder / "solutions").exists() or (folder / "classroom").exists():
        raise CourseError(f"{folder} holds solutions/ or classroom/. Release into another folder.")
    if not (root / "solutions").is_dir():
        raise CourseError("A release is made from solutions/, which this edition doesn't have.")
    practice = [unit for unit in course.units(root / "solutions") if unit.startswith("00-")]
    units = build.units(root, (*wanted, *practice) if wanted else ())
    present = {unit.name for unit in units} | {"00-start-here", *course.units(folder / "exercises")}
    patterns = ["data/**/*", "docs/reference.md", "docs/studying.md"]
    patterns += [f"lessons/{name}.ipynb" for name in present]
    patterns += [f"lessons/quizzes/{name[:2]}.toml" for name in present]
    contents = _gather(root, patterns)
    contents["README.md"] = (Path(__file__).with_name("templates") / "README.md").read_bytes()
    contents["pyproject.toml"] = _INSTRUCTORS.sub(b"", contents["pyproject.toml"])
    for name in contents:
        if name.endswith(".ipynb"):
            contents[name] = _for_class(contents[name], present)
    generated = {unit.name: build.generate(unit) for unit in units}
    return _write(folder, contents, generated)


def copy(root: Path, folder: Path) -> list[Path]:
    """Write the whole course, with its exercises blank."""
    if folder == root:
        return []
    patterns = ["data/**/*", "docs/**/*", "lessons/*.ipynb", "lessons/quizzes/*", "solutions/*/*"]
    contents = _gather(root, [*patterns, "README.md", "grader_config.py", "nbgrader_config.py"])
    generated = {}
    for unit in course.units(root / "exercises"):
        path = course.notebook(root / "exercises", unit)
        generated[unit] = {f"checks/{p.name}": p.read_bytes() for p in path.parent.glob("checks/*")}
        generated[unit][path.name] = course.blank(path).read_bytes()
    return _write(folder, contents, generated)


def _gather(root: Path, patterns: list[str]) -> dict[str, bytes]:
    paths = {p.relative_to(root): p for pattern in _SET_UP + patterns for p in root.glob(pattern)}
    paths |= {"src/bayes_course" / p.relative_to(PACKAGE): p for p in PACKAGE.rglob("*")}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(name.parts)
    }


def _for_class(content: bytes, present: set[str]) -> bytes:
    """No outputs from the instructor's own runs, and no links to units that are still to come."""
    nb = json.loads(content)
    nb["metadata"].pop("widgets", None)
    for cell in nb["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        else:
            text = _LINK.sub(lambda m: m[0] if m[2] in present else m[1], "".join(cell["source"]))
            cell["source"] = text.splitlines(keepends=True)
    return (json.dumps(nb, indent=1, ensure_ascii=False) + "\n").encode()


def _write(
    folder: Path, contents: dict[str, bytes], generated: dict[str, dict[str, bytes]]
) -> list[Path]:
    manifest = folder / MANIFEST
    written = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    kept = []
    for name, content in contents.items():
        path, new = folder / name, _essence(name, content)
        if not path.exists() or _essence(name, path.read_bytes()) == written.get(name) != new:
            files.write(path, content)
        elif _essence(name, path.read_bytes()) != new:
            kept += [path] * (written.get(name) != new)
            continue
        written[name] = new
    files.write(manifest, json.dumps(written, indent=1, sort_keys=True))
    (folder / "postBuild").chmod(0o755)
    behind = [build.install(made, folder / "exercises", unit) for unit, made in generated.items()]
    return kept + [path for path in behind if path]


def _essence(name: str, content: bytes) -> str:
    """Running a notebook changes its file, but isn't work to keep."""
    try:
        if name.endswith(".ipynb"):
            return files.digest([cell.source for cell in reading.read(content).cells])
    except CourseError:
        pass
    return files.digest(content.hex())
