"""nbgrader's `generate_assignment`, with our steps among its own."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
    NbGraderPreprocessor,
)

from ..checking.cases import SECONDS, SECONDS_FILE
from ..course import CourseError
from ..notebooks.corrections import stamp_of
from ..notebooks.reading import edition_of
from ..notebooks.slicing import Code
from .units import Unit

Step = tuple[NotebookNode, dict[str, Any]]
CHECK = "-check"  # an exercise's points are on the cell `<name>-check`
_ASSERT = re.compile(r"^[ \t]*+assert\b", re.M)
_NO_TESTS = """the grader doesn't run nbgrader's test cells, so its asserts would never count.
Put `check(my_function)` in their place, and write them as cases in cases.py:

    my_function = Exercise("my_function", section="A heading", hints=["A hint."])

    @my_function.cases("ordinary numbers", points=2)
    def _(rng):
        return dict(x=rng.random())

The expected answers come from your solution. See docs/writing-exercises.md."""
_NO_TASKS = (
    "the grader has no place for nbgrader's task cells. Make it a written question, or an exercise "
    "with cases. See docs/writing-exercises.md."
)


def _unit(resources: dict[str, Any]) -> Unit:
    if "unit" not in resources:
        folder = Path(resources["metadata"]["path"])
        resources["unit"] = Unit(folder.parent, folder.name)
    return resources["unit"]


def is_instructors(cell: NotebookNode) -> bool:
    return bool({"instructor", "rubric"} & set(cell.metadata.get("tags", [])))


def questions(nb: NotebookNode) -> dict[str, float]:
    """The points for each exercise and written question, in the notebook's order."""
    graded = [c.metadata.nbgrader for c in nb.cells if c.metadata.get("nbgrader", {}).get("grade")]
    return {cell.grade_id.removesuffix(CHECK): cell.points for cell in graded}


def code_of(nb: NotebookNode) -> list[str]:
    return [cell.source for cell in nb.cells if cell.cell_type == "code"]


class DropInstructorCells(NbGraderPreprocessor):
    """Leave out explanations and rubrics."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        nb.cells = [cell for cell in nb.cells if not is_instructors(cell)]
        return nb, resources


class LabelExercises(NbGraderPreprocessor):
    """Write nbgrader's metadata on each answer and its `check`, with the points of its cases."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        unit = _unit(resources)
        for name in set(unit.checked) - unit.exercises.keys():
            raise CourseError(f"{unit.name}, {name}: cases.py has no Exercise of that name.")
        for name, exercise in unit.exercises.items():
            answer = self._only(nb, rf"^def {name}\(.*BEGIN SOLUTION", unit, name, "its solution")
            check = self._only(nb, rf"^check\({name}\)", unit, name, f"check({name})")
            plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
            answer.metadata.nbgrader = plain | {"grade_id": name, "solution": True}
            check.metadata.nbgrader = plain | {
                "grade_id": name + CHECK,
                "grade": True,
                "locked": True,
                "points": exercise.points,
            }
        return nbformat.from_dict(nb), resources

    @staticmethod
    def _only(nb: NotebookNode, pattern: str, unit: Unit, name: str, what: str) -> NotebookNode:
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        cells = [cell for cell in code if re.search(pattern, cell.source, re.M | re.S)]
        if len(cells) != 1 or cells[0].metadata.get("nbgrader", {}).get("grade_id", name) not in (
            name,
            name + CHECK,
        ):
            raise CourseError(f"{unit.name}, {name}: exactly one cell of its own must hold {what}.")
        return cells[0]


class RefuseTestCells(NbGraderPreprocessor):
    """Stop at nbgrader's own kinds of marked cell, whose points our grader would get wrong."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        unit = _unit(resources)
        checks = {name + CHECK for name in unit.exercises}
        for cell in nb.cells:
            label = cell.metadata.get("nbgrader", {})
            name = label.get("grade_id")
            if label.get("task"):
                raise CourseError(f"{unit.name}, {name}: {_NO_TASKS}")
            is_test = label.get("grade") and not label.get("solution") and name not in checks
            has_tests = cell.cell_type == "code" and "BEGIN HIDDEN TESTS" in cell.source
            if is_test or has_tests or (name in checks and _ASSERT.search(cell.source)):
                raise CourseError(f"{unit.name}, {name or 'a cell'}: {_NO_TESTS}")
        return nb, resources


class StampEdition(NbGraderPreprocessor):
    """Say which unit this is, which questions it has, and how its cells read before any work."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        nb.metadata = nbformat.from_dict(
            {
                "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
                "language_info": {"name": "python"},
                "bayes_course": {
                    "unit": _unit(resources).name,
                    "edition": edition_of(questions(nb)),
                    **stamp_of(nb.cells),
                },
            }
        )
        return nb, resources


class RecordChecks(NbGraderPreprocessor):
    """Prove each exercise, and put its public cases beside the notebook."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        unit, handout = _unit(resources), Code(code_of(nb))
        files = resources.setdefault("outputs", {})
        for name in unit.exercises:
            suite = unit.case_maker(name, handout).public_suite()
            files[f"checks/{name}.json"] = suite.to_json().encode()
        if resources["seconds"] != SECONDS:
            files[f"checks/{SECONDS_FILE}"] = f"{resources['seconds']}\n".encode()
        files["checks/blank.json"] = f"{nbformat.writes(nb)}\n".encode()
        files["checks/source.txt"] = f"{unit.fingerprint}\n".encode()
        return nb, resources


HANDOUT = [
    DropInstructorCells,
    LabelExercises,
    RefuseTestCells,
    LockCells,
    ClearSolutions,
    ClearOutput,
    ClearHiddenTests,
    ClearMarkScheme,
    ComputeChecksums,
    CheckCellMetadata,
    StampEdition,
]
GENERATE = [*HANDOUT, RecordChecks]


class MakeHandout(NbGraderPreprocessor):
    """All of the above, as the one step that grader_config.py gives to nbgrader."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        nb, beside = run(GENERATE, _unit(resources), self.config.Limits.get("seconds", SECONDS))
        resources["outputs"] = beside
        return nb, resources


def run(
    steps: list[type], unit: Unit, seconds: float = SECONDS
) -> tuple[NotebookNode, dict[str, bytes]]:
    """The students' notebook and the files that go beside it, in memory."""
    nb, resources = nbformat.read(unit.path, as_version=4), {"unit": unit, "seconds": seconds}
    try:
        for step in steps:
            nb, resources = step().preprocess(nb, resources)
    except (RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"{unit.name}: {error}") from error
    return nb, resources.get("outputs", {})  # type: ignore[return-value]
