"""The feedback that one student gets for one submission, as a web page or as a notebook."""

from ..classroom.totals import Total
from . import inert_notebook
from .inert_notebook import Cell, inert
from .templating import template


def as_page(total: Total) -> str:
    return template("feedback.html").render(total=total, remarks=_remarks(total))


def as_notebook(total: Total) -> str:
    """The same as a notebook, for an LMS that returns files under their own names."""
    text = template("feedback.txt").render(total=total, remarks=_remarks(total))
    return inert_notebook.as_notebook([Cell("markdown", inert(text))])


def _remarks(total: Total) -> list[str]:
    """What the student is told. A doubt about lateness is left out: it is for the instructor."""
    if total.doubts and total.record:
        return [*total.record.result.doubts, *total.remarks]
    return list(total.remarks)
