"""Load the Jinja templates of the feedback page and the class report."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from ..checking.messages import with_code
from ..classroom.totals import Total, format_points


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
        "text": str,
        "link": lambda total: quote(feedback_path(total).as_posix()),
    }
    return templates.get_template(name)


def feedback_path(total: Total) -> Path:
    """Where a student's feedback page is, relative to classroom/."""
    assert total.record
    key, unit = total.record.key
    return Path("feedback", key, unit, f"{unit}.html")
