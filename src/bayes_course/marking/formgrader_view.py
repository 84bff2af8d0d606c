"""The notebook that formgrader shows: our questions and rubrics, and the student's text, inert."""

import re
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from .. import files
from ..classroom.records import Record
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN
from ..notebooks.reading import without_markers
from ..publishing.steps import CHECK
from ..publishing.units import Unit
from ..reports.inert_notebook import as_notebook, cell, inert


def write_all(classroom: Classroom, records: Iterable[Record]) -> None:
    """Write each record's notebook into classroom/autograded/, where formgrader looks for it."""
    unit_named = cache(partial(Unit, classroom.solutions))
    for record in records:
        student, unit = record.key
        if unit != UNKNOWN:
            path = classroom.place("autograded", student, unit) / f"{unit}.ipynb"
            files.write(path, render(record, unit_named(unit)))


def render(record: Record, unit: Unit) -> str:
    """Written answers come first, since they are what a person has come to mark."""
    result = record.result
    remarks = [*result.doubts, *record.submission.notes, *result.repairs, *result.notes]
    cells = [cell("markdown", inert("\n".join(remarks)))] if remarks else []
    for mark in sorted(result.marks, key=lambda mark: not mark.written):
        name = mark.question
        graded: dict[str, Any] = {"grade": True, "points": mark.out_of}
        if mark.written:
            question, guide = _question_and_guide(unit, name)
            answer = inert(mark.answer or "(nothing found)")
            cells.append(cell("markdown", question))
            cells.append(cell("markdown", answer, grade_id=name, solution=True, **graded))
            cells.append(cell("markdown", guide))
        else:
            verdict = str(mark.message) if mark.message else "A person must decide."
            cells.append(
                cell("code", mark.answer or "# nothing found", grade_id=name, solution=True)
            )
            cells.append(cell("code", f"check({name})", verdict, grade_id=name + CHECK, **graded))
    if result.other_cells:
        cells.append(
            cell("markdown", "## The student's other cells\n\n" + inert(result.other_cells))
        )
    return as_notebook(cells)


def _question_and_guide(unit: Unit, name: str) -> tuple[str, str]:
    cells = unit.notebook.cells
    at = next(at for at, each in enumerate(cells) if name in each.labels)
    question = next(c.source for c in reversed(cells[:at]) if c.kind == "markdown")
    rubric = next((c.source for c in cells[at:] if "rubric" in c.labels), "")
    model = re.sub(r"<!--.*?-->", "", without_markers(cells[at].source)).strip()
    return question, f"{rubric}\n\n**A model answer**\n\n{model}"
