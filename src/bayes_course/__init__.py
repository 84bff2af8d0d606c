"""What the notebooks import. Each name is loaded on first use, so importing costs nothing."""

from importlib import import_module
from typing import Any

from . import course

_HOMES = {
    "check": "studying.check",
    "hint": "studying.check",
    "progress": "studying.progress_table",
    "solution": "studying.solutions",
    "start_over": "studying.saved_work",
    "save_work": "studying.saved_work",
    "restore_work": "studying.saved_work",
    "take_corrections": "studying.saved_work",
    "need_pytorch": "studying.pytorch",
    "your_turn": "studying.your_turn",
    "quiz": "teaching.quizzes",
    "show": "teaching.look",
    "COLOURS": "teaching.look",
    "explore": "teaching.widgets",
    "slider": "teaching.widgets",
    "count_mosaic": "teaching.figures",
    "icon_array": "teaching.figures",
    "frequency_tree": "teaching.figures",
}


def __getattr__(name: str) -> Any:
    if name == "DATA":
        return course.root() / "data"
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
