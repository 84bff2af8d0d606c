"""Printing text that holds students' names."""

from rich.console import Console

LISTED = 20  # lines of any one list; the report has the rest


def say(text: str) -> None:
    """Students' names are in these lines, so nothing in them may act as markup or an escape."""
    visible = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    Console(markup=False, highlight=False, emoji=False, soft_wrap=True).print(visible)


def say_list(heading: str, lines: list[str], most: int | None = LISTED) -> None:
    if lines:
        more = [f"... and {len(lines) - most} more"] if most and len(lines) > most else []
        say("\n  ".join([f"\n{heading}", *(" ".join(x.split()) for x in lines[:most]), *more]))
