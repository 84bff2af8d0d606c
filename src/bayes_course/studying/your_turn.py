"""`your_turn`: a line for a lesson's reader to type. It is checked at once, and never graded."""

import re
import sys
from dataclasses import dataclass, field
from typing import Any

import msgspec
from IPython import get_ipython

from ..checking.comparing import difference, within
from ..checking.diagnosis.errors.cells import explain_cell
from ..checking.messages import Message, as_printed
from ..checking.states import State
from ..checking.values import plain
from ..teaching.quizzes import entries
from .printing import say, tell

BLANK = "..."
TABLE = "your-turn"  # in a unit's file of quizzes
_CLOSE = within(1e-5, 1e-12)


@dataclass(frozen=True)
class Turn:
    answer: str  # what goes in the blank
    right: str  # what to notice, once it is right
    hint: str
    wrong: list[tuple[str, str]] = field(default_factory=list)  # other ways to fill it, and why not
    code: str = BLANK  # the lines around the blank, of which the last is the value to compare

    def value_with(self, filling: str, namespace: dict[str, Any]) -> Any:
        *lines, last = self.code.strip().replace(BLANK, filling).splitlines()
        scope = dict(namespace)
        exec("\n".join(lines), scope)
        return plain(eval(last, scope))


def your_turn(name: str, value: Any) -> None:
    """Check what you have put in place of the three dots."""
    unit, key = name.split("/")
    turn = msgspec.convert(entries(unit)[TABLE][key], Turn)
    if _has_a_blank(value):
        words = "Your turn: put your code in place of `...`, and run this cell again."
        return tell(Message("note", words, folded=_help(turn)))
    try:
        tell(_verdict(turn, value, sys._getframe(1).f_globals))
    except (NameError, LookupError):
        say("This needs the lesson's own variables. Run the cells above it, and then this one.")


def _verdict(turn: Turn, value: Any, namespace: dict[str, Any]) -> Message:
    got, wanted = plain(value), turn.value_with(turn.answer, namespace)
    if (fault := difference(got, wanted, _CLOSE)) is None:
        return Message(State.CORRECT, "Yes.", paragraphs=[turn.right])
    reasons = [
        _reason(filling, why, namespace.get("In", [""])[-1])
        for filling, why in turn.wrong
        if difference(got, turn.value_with(filling, namespace), _CLOSE) is None
    ]
    return Message(
        State.NOT_YET,
        "Not yet.",
        paragraphs=reasons[:1] or [fault or turn.hint],
        example=[("You have", as_printed(value))],
        folded=_help(turn),
    )


def _reason(filling: str, why: str, cell: str) -> str:
    """Other code can give the same value, and then the reason is not about the reader's own."""
    if re.sub(r"\s", "", filling).replace("'", '"') in re.sub(r"\s", "", cell).replace("'", '"'):
        return why
    return f"Your line gives the same result as `{filling}`. What is wrong with that one? {why}"


def _help(turn: Turn) -> list[tuple[str, str]]:
    return [("A hint", turn.hint), ("An answer", f"`{turn.answer}`")]


def _has_a_blank(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return value is ... or (isinstance(value, list | tuple) and any(map(_has_a_blank, value)))


def _after_each_cell(result: Any) -> None:
    """A line that raises an error never gets to `your_turn`, so it is explained from here."""
    source = result.info.raw_cell or ""
    if "your_turn(" in source and isinstance(result.error_in_exec, Exception):
        cause = explain_cell(source.rpartition("your_turn(")[0], vars(sys.modules["__main__"]))
        if cause:
            tell(Message(State.NOT_YET, "Not yet: Python stopped with the error above.", [cause]))


if shell := get_ipython():
    shell.events.register("post_run_cell", _after_each_cell)
