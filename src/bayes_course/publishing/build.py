"""Make exercises/ from solutions/, without erasing what a learner has typed there."""

from collections import Counter
from pathlib import Path

from .. import course, files
from ..checking.cases import SECONDS
from ..course import CourseError
from ..notebooks import reading
from .units import Unit


def generate(unit: Unit, seconds: float = SECONDS) -> dict[str, bytes]:
    """The content of each file of a unit's checks/, by its path. Every exercise is proved.

    `seconds` is the grader's time limit, of which `check` warns.
    """
    from . import steps  # nbgrader is slow to import, and copying the course doesn't need it

    return steps.run(steps.GENERATE, unit, seconds)[1]


def units(root: Path, wanted: tuple[str, ...]) -> list[Unit]:
    """The `wanted` units, or all of them, after checking that no two exercises share a name."""
    folder = root / "solutions"
    everything = [Unit(folder, name) for name in course.units(folder)]
    if not everything:
        raise CourseError(f"There are no units in {folder}.")
    # `check` finds an exercise by its function's name alone.
    uses = Counter(name for unit in everything for name in unit.checked)
    if repeated := [name for name, count in uses.items() if count > 1]:
        raise CourseError(f"Two exercises are called {repeated[0]}. Rename one.")
    chosen = course.choose(folder, wanted)
    return [unit for unit in everything if unit.name in chosen]


def install(generated: dict[str, bytes], exercises: Path, unit: str) -> Path | None:
    """Write a unit's files. Returns the notebook's path if it holds work done on an older text.

    A notebook that somebody has worked in is never replaced.
    """
    path = course.notebook(exercises, unit)
    keep = path.exists() and _holds_work(path)
    write_checks(generated, path.parent)
    if not keep:
        files.write(path, generated["checks/blank.json"])
    # A notebook carries the digest of the blank text that it started from.
    current_digest = reading.read(generated["checks/blank.json"]).untouched.encode()
    if keep and current_digest not in path.read_bytes():
        return path
    return None


def write_checks(generated: dict[str, bytes], folder: Path) -> None:
    for name, content in generated.items():
        files.write(folder / name, content)
    for old in folder.glob("checks/*"):
        if f"checks/{old.name}" not in generated:
            old.unlink()


def _holds_work(path: Path) -> bool:
    """A merge does the same to a notebook as to its blank copy, which leaves the two alike."""
    content, blank = path.read_bytes(), course.blank(path)
    if blank.exists() and content == blank.read_bytes():
        return False
    return reading.is_worked_in(content)
