"""The notebook that formgrader shows: our questions and rubrics, and the student's text, inert."""

import json
import re
from typing import Any

from ..checking.messages import Message
from ..checking.notebooks import without_markers
from ..publishing.steps import CHECK
from ..publishing.units import Unit
from .gradebook import Record


def inert(text: str) -> str:
    """Markdown that shows `text` as it is: no HTML, link or formula in it can act."""
    escaped = re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)
    return f'<div class="tex2jax_ignore" style="white-space: pre-wrap">{escaped}</div>'


def cell(kind: str, source: str, output: str = "", **nbgrader: Any) -> dict[str, Any]:
    made: dict[str, Any] = {"cell_type": kind, "source": source, "metadata": {}}
    if nbgrader:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = plain | nbgrader
    if kind == "code":
        stream = {"output_type": "stream", "name": "stdout", "text": output}
        made |= {"execution_count": None, "outputs": [stream] * bool(output)}
    return made


def as_notebook(cells: list[dict[str, Any]]) -> str:
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    numbered = [each | {"id": f"cell-{number}"} for number, each in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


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
            verdict = str(Message(**mark.message)) if mark.message else "A person must decide."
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
