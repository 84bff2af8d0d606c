"""The feedback that one student gets for one submission."""

from ..classroom.totals import Total
from . import inert_notebook
from .templating import template


def as_page(total: Total) -> str:
    return template("feedback.html").render(s=total)


def as_notebook(total: Total) -> str:
    """The same as a notebook, for an LMS that returns files under their own names."""
    text = template("feedback.txt").render(s=total)
    return inert_notebook.as_notebook([inert_notebook.cell("markdown", inert_notebook.inert(text))])
