"""`solution`: worked solutions, for a learner with nobody to ask."""

from collections.abc import Callable
from typing import Any

from IPython.display import Markdown, display

from .. import course
from ..notebooks import reading
from .printing import say


def solution(question: Callable[..., Any] | str) -> None:
    """Show a worked solution: `solution(bayes_given)`, or `solution("01")` for a written answer."""
    name = question if isinstance(question, str) else getattr(question, "__name__", "")
    folder = course.root() / "solutions"
    if not (units := course.units(folder)):
        return say("This edition of the course has no solutions. Try `hint`, or ask your teacher.")
    for unit in units:
        cells = reading.read(course.notebook(folder, unit).read_bytes()).cells
        parts, showing = [], False
        for cell in cells:
            text = reading.without_markers(cell.source)
            if text != cell.source and cell.kind == "code":
                showing = f"def {name}(" in text
                parts += [f"```python\n{text}\n```"] if showing else []
            elif text != cell.source:
                showing = name in (unit, unit[:2])
                parts += [f"**A model answer.** {text}"] if showing else []
            elif cell.kind == "markdown":
                showing = showing and bool(cell.labels & {"instructor", "rubric"})
                parts += [text] if showing else []
        if parts:
            return display(Markdown("\n\n".join(parts)))
    say(f"No exercise is called `{name}`.")
