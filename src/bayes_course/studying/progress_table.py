"""`progress`, as a table in a notebook or a terminal."""

from datetime import datetime
from pathlib import Path

from IPython.display import display
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .. import course
from ..checking.states import State
from . import own_copies, panels
from .progress import UnitProgress, next_step, survey


def progress() -> None:
    """Show which exercises pass, unit by unit. Save your notebooks first."""
    root = course.root()
    units = _fresh_survey(root)
    console = Console(width=100, force_jupyter=False, color_system=None)
    with console.capture() as text:
        _print(console, root, units)
    when = f"when this cell was run on {datetime.now():%d %b at %H:%M}"
    html = panels.standing(root, Path.cwd(), units, when)
    html += panels.render("table", Path.cwd(), units=units)
    display({"text/html": html, "text/plain": text.get()}, raw=True)


def print_progress() -> None:
    root = course.root()
    _print(Console(), root, _fresh_survey(root))


def _fresh_survey(root: Path) -> list[UnitProgress]:
    if course.enclosing():
        own_copies.bring_up_to_date(root)
    return survey(root)


def _print(console: Console, root: Path, units: list[UnitProgress]) -> None:
    passed, total = sum(unit.passed for unit in units), sum(len(unit.states) for unit in units)
    caption = f"{passed} of {total} exercises pass, as saved"
    rows = Table("Unit", "Passed", "Next", caption=caption, caption_style="bold", box=box.SIMPLE)
    for unit in units:
        marks = "".join("#" if state == State.CORRECT else "." for state in unit.states.values())
        rows.add_row(unit.unit, f"{unit.passed}/{len(unit.states)} {marks}", Text(unit.status))
    console.print(rows)
    if step := next_step(units):
        console.print(Text(f"Next: {own_copies.name_of(root, step.notebook)}"), soft_wrap=True)
    for unit in units:
        if names := [own_copies.name_of(root, path) for path in unit.split_between]:
            console.print(Text(f"Answers are split between {' and '.join(names)}."), soft_wrap=True)
    for path in own_copies.behind(root):
        advice = "take it on the start page, or with take_corrections()"
        console.print(
            Text(f"{own_copies.name_of(root, path)} has a correction: {advice}."), soft_wrap=True
        )
