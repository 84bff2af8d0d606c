"""The start page's live parts, as HTML. static/course.js makes their buttons work."""

import os
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from IPython.display import display

from .. import course
from ..checking.messages import with_code
from . import own_copies
from .own_copies import HAS_BUTTONS
from .progress import UnitProgress, next_step


def has_buttons() -> bool:
    return HAS_BUTTONS in os.environ


def standing(root: Path, here: Path, units: list[UnitProgress], when: str = "") -> str:
    """How many exercises pass, what comes next, and which notebooks have been corrected."""
    return render(
        "standing",
        here,
        passed=sum(unit.passed for unit in units),
        total=sum(len(unit.states) for unit in units),
        when=when,
        step=next_step(units),
        splits=[unit.split_between for unit in units if unit.split_between],
        behind=[own_copies.name_of(root, path) for path in own_copies.behind(root)],
    )


def start_over(root: Path, here: Path) -> str:
    """The buttons to start a unit over, and to bring back whatever has been displaced."""
    kept = {
        own_copies.name_of(root, copy): (
            f"{datetime.fromtimestamp(copy.stat().st_mtime):%d %b %H:%M:%S}, "
            f"{path.relative_to(root).parts[0]}: {path.stem}"
        )
        for copy, path in own_copies.kept_copies(root).items()
    }
    return render("start_over", here, units=course.units(root / "exercises"), kept=kept)


def render(panel: str, here: Path, **values: Any) -> str:
    """`here` is the folder of the notebook that shows it, from which its links lead."""

    def link(path: Path) -> str:
        return quote(Path(os.path.relpath(path, here)).as_posix())

    return _templates().get_template(f"{panel}.html").render(values, link=link)


def show(panel: str, **values: Any) -> None:
    text = "This has a button, which needs JupyterLab."
    display({"text/html": render(panel, Path.cwd(), **values), "text/plain": text}, raw=True)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    templates.filters["with_code"] = with_code
    return templates
