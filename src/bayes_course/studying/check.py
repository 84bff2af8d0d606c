"""`check` and `hint`, as a student calls them."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from IPython.display import display

from ..checking.calling import call_all
from ..checking.cases import Suite, public
from ..checking.judging import judge
from ..checking.messages import Message, explain

_hints_given: Counter[str] = Counter()


def check(function: Callable[..., Any]) -> None:
    """Try your function on the exercise's public cases, and say what went wrong, if anything."""
    if not (suite := suite_of(function)):
        return
    if not callable(function):
        return say(f"Pass the function itself, without quotes: `check({suite.name})`.")
    outcomes = call_all(function, suite.questions())
    verdict = judge(suite, outcomes)
    cause = _faulty_helper(function) if verdict.state == "not yet" else ""
    tell(explain(suite, verdict, outcomes, cause))


def hint(function: Callable[..., Any] | str) -> None:
    """Give the next hint for an exercise."""
    if not (suite := suite_of(function)):
        return
    _hints_given[suite.name] += 1
    given = suite.hints[: _hints_given[suite.name]]
    more = len(given) < len(suite.hints)
    tell(
        Message(
            "hint",
            f"Hint {len(given)} of {len(suite.hints)} for `{suite.name}`",
            paragraphs=[f"{number}. {text}" for number, text in enumerate(given, 1)],
            closing="Run this again for the next." if more else f"Reread “{suite.section}” too.",
        )
    )


def suite_of(function: Any) -> Suite | None:
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if name == "<lambda>":
        name = next((key for key, value in function.__globals__.items() if value is function), "")
    if suite := public(name):
        return suite
    if callable(function) or isinstance(function, str):
        say(f"No exercise is called `{name}`. Keep the name that the function came with.")
    else:
        say("Pass the function itself, with no brackets after its name: `check(bayes_given)`.")
    return None


def _faulty_helper(function: Callable[..., Any]) -> str:
    """The name of another exercise that `function` calls, and that fails its own cases."""
    function = inspect.unwrap(function)
    if not inspect.isfunction(function):
        return ""
    for name in _names(function.__code__):
        helper: Any = function.__globals__.get(name)
        suite = public(name) if helper is not function and inspect.isfunction(helper) else None
        if suite and judge(suite, call_all(helper, suite.questions())).state != "correct":
            return name
    return ""


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def say(headline: str) -> None:
    tell(Message("note", headline))


def tell(message: Message) -> None:
    display(_Shown(message))


class _Shown:
    """HTML in a notebook, and text anywhere else."""

    def __init__(self, message: Message) -> None:
        self.message = message

    def __repr__(self) -> str:
        return str(self.message)

    def _repr_html_(self) -> str:
        return self.message.html()
