"""`solution`: worked solutions, for a learner with nobody to ask."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown, display

from .. import course
from ..checking.calling import names_of
from ..course import CourseError
from ..notebooks import reading
from ..notebooks.reading import Cell
from .printing import say


def solution(question: Callable[..., Any] | str | int) -> None:
    """Show a worked solution: `solution(bayes_given)`, or `solution("01")` for a written answer."""
    folder = course.root() / "solutions"
    if not (units := course.units(folder)):
        return say("This edition of the course has no solutions. Try `hint`, or ask your teacher.")
    if callable(question):
        names = names_of(question, vars(sys.modules["__main__"]))
    elif isinstance(question, str | int):
        names = [str(question).strip()]
    else:
        return say("Pass the function itself, with no brackets: `solution(bayes_given)`.")
    chosen = []
    with contextlib.suppress(CourseError):
        chosen = course.choose(folder, names[:1])
    for unit in chosen or units:
        cells = reading.read(course.notebook(folder, unit).read_bytes()).cells
        if parts := _worked(cells, names, written=bool(chosen)):
            return display(Markdown("\n\n".join(parts)))
    if chosen:
        return say(f"`{chosen[0]}` has no written question. For an exercise, name its function.")
    say(f"No exercise or unit is called `{names[0]}`.")


def _worked(cells: list[Cell], names: list[str], written: bool) -> list[str]:
    """The answers that are asked for, each with the explanation or rubric that follows it."""
    parts, showing = [], False
    for cell in cells:
        text = reading.without_markers(cell.source)
        if text != cell.source and cell.kind == "code":
            showing = any(f"def {name}(" in text for name in names)
            parts += [f"```python\n{text}\n```"] if showing else []
        elif text != cell.source:
            showing = written
            parts += [f"**A model answer.** {text}"] if showing else []
        elif cell.kind == "markdown":
            showing = showing and bool(cell.labels & {"instructor", "rubric"})
            parts += [text] if showing else []
    return parts
