"""solutions/ → exercises/, without erasing what a learner has typed there."""

import json
from collections import Counter
from pathlib import Path

import nbformat

from .. import course, files
from ..checking import notebooks
from ..course import CourseError
from . import steps
from .units import Unit, digest


def generate(unit: Unit) -> dict[str, bytes]:
    """Every file of a unit's exercise folder, proved and fresh."""
    nb, checks = steps.run(steps.GENERATE, unit)
    content = (nbformat.writes(nb) + "\n").encode()
    return {f"{unit.name}.ipynb": content, "checks/blank.json": content, **checks}


def require_distinct_names(units: list[Unit]) -> None:
    """`check` finds an exercise by its function's name alone."""
    uses = Counter(name for unit in units for name in unit.exercises)
    if repeated := [name for name, count in uses.items() if count > 1]:
        raise CourseError(f"Two units have an exercise called {repeated[0]}. Rename one.")


def install(generated: dict[str, bytes], exercises: Path, unit: str) -> Path | None:
    """Write a unit's files. Returns the notebook if it holds work done on an older text.

    A notebook that somebody has worked in is never replaced. `start_over` fetches the new text.
    """
    path = course.notebook(exercises, unit)
    keep = path.exists() and is_worked_in(path.read_bytes())
    for name, content in generated.items():
        if not (keep and name == path.name):
            files.write(path.parent / name, content)
    for old in path.parent.glob("checks/*"):
        if f"checks/{old.name}" not in generated:
            old.unlink()
    return path if keep and _stamp(path.read_bytes()) != _stamp(generated[path.name]) else None


def is_worked_in(content: bytes) -> bool:
    try:
        return digest([cell.source for cell in notebooks.read(content).cells]) != _stamp(content)
    except CourseError:
        return True


def _stamp(content: bytes) -> str | None:
    try:
        return json.loads(content)["metadata"]["bayes_course"]["untouched"]
    except (ValueError, KeyError, TypeError):
        return None
