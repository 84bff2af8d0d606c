"""Printing text that holds students' names."""

from rich.console import Console

LIST_LENGTH = 20  # lines of any one list; the report has the rest


def say(text: str) -> None:
    """Print text literally, so that a student's name can't act as markup or a terminal escape."""
    visible = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
    Console(markup=False, highlight=False, emoji=False, soft_wrap=True).print(visible)


def say_list(heading: str, items: list[str], most: int | None = LIST_LENGTH) -> None:
    """Print a heading and at `most` so many items, one a line. With no items, print nothing."""
    if not items:
        return
    lines = [" ".join(item.split()) for item in items[:most]]
    if most and len(items) > most:
        lines.append(f"... and {len(items) - most} more")
    say("\n  ".join([f"\n{heading}", *lines]))
