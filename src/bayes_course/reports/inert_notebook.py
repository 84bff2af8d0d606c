"""Build notebooks that display a student's text without running or interpreting any of it."""

import json
import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    """A cell to display. With a `grade_id`, formgrader offers a box for a comment or a score."""

    kind: Literal["code", "markdown"]
    source: str
    output: str = ""  # of a code cell
    grade_id: str = ""  # its name in the gradebook
    is_answer: bool = False  # if so, it can be commented on
    points: float | None = None  # if given, it can be scored


def inert(text: str) -> str:
    """Markdown that shows `text` as it is, with any HTML, link or formula in it disabled."""
    escaped = re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)
    return f'<div class="tex2jax_ignore" style="white-space: pre-wrap">{escaped}</div>'


def as_markdown(text: str) -> str:
    """One line of Markdown in which `this` is code, and nothing else has any effect."""
    parts = " ".join(text.split()).split("`")
    return "".join(
        f"`{part}`" if number % 2 and part and number < len(parts) - 1 else _escaped(part)
        for number, part in enumerate(parts)
    )


def _escaped(text: str) -> str:
    return re.sub(r"[\\*_\[\]<>&$#|~@]|(?<=\w):(?=//)|(?<=www)\.", r"\\\g<0>", text)


def fenced(text: str, language: str = "text") -> str:
    """A Markdown block of code, with a fence longer than any in the text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def as_notebook(cells: list[Cell]) -> str:
    """The text of an .ipynb file that holds these cells."""
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    numbered = [_as_json(cell) | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _as_json(cell: Cell) -> dict[str, object]:
    metadata = {"nbgrader": _grading_metadata(cell)} if cell.grade_id else {}
    fields: dict[str, object] = {
        "cell_type": cell.kind,
        "source": cell.source,
        "metadata": metadata,
    }
    if cell.kind == "code":
        stream = {"output_type": "stream", "name": "stdout", "text": cell.output}
        fields["execution_count"] = None
        fields["outputs"] = [stream] if cell.output else []
    return fields


def _grading_metadata(cell: Cell) -> dict[str, object]:
    """The cell's metadata in nbgrader's documented format."""
    metadata: dict[str, object] = {
        "grade": cell.points is not None,
        "solution": cell.is_answer,
        "locked": False,
        "schema_version": 3,
        "grade_id": cell.grade_id,
    }
    if cell.points is not None:
        metadata["points"] = cell.points
    return metadata
