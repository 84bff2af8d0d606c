"""Ungraded self-checks. They live in lessons/quizzes/, so that a cell doesn't show the answer."""

import html
import re
import tomllib
from typing import Any

from jupyterquiz import display_quiz

from .. import course
from .look import COLOURS

_COLOURS = {
    "--jq-multiple-choice-bg": COLOURS["ink"],
    "--jq-correct-color": "#00684A",
    "--jq-incorrect-color": "#9C3D00",
}
# jupyterquiz writes its feedback in the colours above, straight on the page, dark or light.
_READABLE = """<style>
.Quiz .Feedback {font-size: 15px !important; line-height: 1.45; text-align: left}
.Quiz .Feedback.correct, .Quiz .Feedback.incorrect {
  background: #fff; padding: .6em .9em; margin-top: .5em; border-left: 5px solid; border-radius: 4px
}
.Quiz code {background: none !important; color: inherit !important; border: none}
.Quiz .MCButton:focus-within {outline: 3px solid #56B4E9}
</style>"""


def quiz(name: str) -> None:
    """Ask one question: `quiz("01/direction")` is `[direction]` in lessons/quizzes/01.toml."""
    unit, key = name.split("/")
    entry = entries(unit)[key]
    options = [entry["right"], *entry["wrong"]]
    question = {
        "type": "multiple_choice",
        "question": _html(entry["question"]) + _READABLE,
        "answer_cols": 1 if max(len(option[0]) for option in options) > 28 else 2,
        "answers": [
            {
                "answer": _html(answer),
                "feedback": ("<b>No.</b> " if number else "<b>Yes.</b> ") + _html(why),
                "correct": number == 0,
            }
            for number, (answer, why) in enumerate(options)
        ],
    }
    display_quiz([question], colors=_COLOURS, max_width=680, border_radius=6)


def entries(unit: str) -> dict[str, Any]:
    """All that a unit's file holds. `unit` is its two digits."""
    path = course.root() / "lessons" / "quizzes" / f"{unit}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))
