"""The feedback for one student and one assignment, as a web page, as Markdown or as a notebook."""

from dataclasses import replace

from ..checking.messages import Message
from ..classroom.term import Grade
from ..classroom.totals import Line
from . import inert_notebook
from .inert_notebook import Cell
from .templating import template


def as_page(grade: Grade, name: str = "") -> str:
    """`name` is whom it is for, if not the student alone."""
    name = name or grade.student.name or grade.student.label
    return template("feedback.html").render(grade=grade, name=name, message_for=message_for)


def as_markdown(grade: Grade, name: str) -> list[str]:
    """A section for the whole, and then for each question."""
    macros = template("feedback.md").make_module({"message_for": message_for})
    heading, unit, question = (getattr(macros, part) for part in ("heading", "unit", "question"))
    sections = [heading(grade, name)]
    for total in grade.totals:
        sections += [unit(grade, total), *map(question, total.lines)]
    return [str(section).strip() for section in sections if section.strip()]


def as_notebook(grade: Grade, name: str) -> str:
    return inert_notebook.as_notebook([Cell("markdown", text) for text in as_markdown(grade, name)])


def message_for(line: Line) -> Message | None:
    """What the grader said, as far as it agrees with the mark that counts."""
    message = line.mark.message
    if not message or not (line.is_overruled or line.is_dropped):
        return message
    if line.has_full_marks or not message.closing:
        return None
    return replace(message, closing="")  # which says where points were lost
