"""Load the Jinja templates of the feedback page and the class report."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2
import mistune
from markupsafe import Markup

from .. import files
from ..checking.messages import with_code
from ..classroom.totals import format_points
from .inert_notebook import as_markdown, fenced

_markdown = mistune.create_markdown(escape=True, hard_wrap=True)


@cache
def template(name: str) -> jinja2.Template:
    """A template from templates/, with our filters. Those for HTML are auto-escaped."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=name.endswith(".html"),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "points": format_points,
        "with_code": with_code,
        "html": lambda message: Markup(message.html()),
        "from_markdown": lambda text: Markup(_markdown(text)),
        "as_markdown": as_markdown,
        "fenced": fenced,
        "link": lambda student, assignment: quote(feedback_path(student.key, assignment)),
    }
    return templates.get_template(name)


@cache
def templates_digest() -> str:
    paths = sorted(Path(__file__).parents[1].glob("*/templates/*.html"))
    return files.digest([files.content_digest(path.read_bytes()) for path in paths])


def feedback_path(key: str, assignment: str) -> str:
    """Where a student's feedback page is, relative to classroom/."""
    return f"feedback/{key}/{assignment}/{assignment}.html"
