"""`check` and `hint`, as a student calls them."""

import contextlib
import inspect
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from types import CodeType, FunctionType
from typing import Any

from .. import course
from ..checking.calling import call_all, names_of
from ..checking.cases import Outcome, Suite, public, seconds_allowed
from ..checking.judging import judge
from ..checking.messages import Message, explain
from ..checking.states import State
from ..notebooks.saved_checks import METADATA_KEY, SavedCheck, fingerprints
from .printing import say, tell
from .solutions import solution

SAFE_SHARE = 0.5  # of the grader's time limit, since its machine may be slower than this one

_hints_given: Counter[str] = Counter()


def check(function: Callable[..., Any]) -> None:
    """Try your function on the exercise's public cases, and say what went wrong, if anything."""
    if not (suite := _suite_of(function)):
        return
    if not callable(function):
        return say(f"Pass the function itself, without quotes: `check({suite.name})`.")
    allowed = seconds_allowed(suite.name)
    outcomes, seconds = _timed(function, suite, SAFE_SHARE * allowed)
    verdict = judge(suite, outcomes)
    cause = _faulty_exercise(function, suite) if verdict.state == State.NOT_YET else ""
    message = explain(suite, verdict, outcomes, cause)
    if seconds > SAFE_SHARE * allowed:
        message = replace(message, paragraphs=[*message.paragraphs, _too_slow(seconds, allowed)])
    if verdict.state == State.CORRECT:
        tell(message, {METADATA_KEY: asdict(_saved_check(function, suite))})
    else:
        tell(message)


def hint(function: Callable[..., Any] | str) -> None:
    """Give the next hint for an exercise."""
    if not (suite := _suite_of(function)):
        return
    _hints_given[suite.name] += 1
    given = suite.hints[: _hints_given[suite.name]]
    more = len(given) < len(suite.hints)
    tell(
        Message(
            "hint",
            f"Hint {len(given)} of {len(suite.hints)} for `{suite.name}`",
            paragraphs=[f"{number}. {text}" for number, text in enumerate(given, 1)],
            closing="Run this again for the next." if more else _after_the_last_hint(suite),
        )
    )


def _after_the_last_hint(suite: Suite) -> str:
    words = f"Reread “{suite.section}” too."
    if not course.notebook(course.root() / "solutions", suite.unit).exists():
        return words
    call = f"solution({suite.name})"
    if getattr(sys.modules["__main__"], "solution", None) is not solution:
        call = f"from bayes_course import solution; {call}"
    return f"{words} If you are still stuck, `{call}` shows a worked answer."


def _suite_of(function: Any) -> Suite | None:
    """The public cases for a function or a name. If there are none, the student is told why."""
    if isinstance(function, str):
        names = [function]
    elif callable(function):
        names = names_of(function, vars(sys.modules["__main__"]))
    else:
        say("Pass the function itself, with no brackets after its name: `check(bayes_given)`.")
        return None
    if not (suite := next(filter(None, map(public, names)), None)):
        say(f"No exercise is called `{names[0]}`. Keep the name that the function came with.")
    return suite


def _timed(function: Callable[..., Any], suite: Suite, slow: float) -> tuple[list[Outcome], float]:
    """The outcomes, and the seconds that they took. The grader doesn't count importing."""
    modules, start = len(sys.modules), time.perf_counter()
    outcomes = call_all(function, suite.questions())
    if time.perf_counter() - start > slow and len(sys.modules) > modules:
        start = time.perf_counter()
        call_all(function, suite.questions())
    return outcomes, time.perf_counter() - start


def _too_slow(seconds: float, allowed: float) -> str:
    return (
        f"It is too slow: these cases took {seconds:.1f} seconds here. The grader stops at "
        f"{allowed:g}, and its machine may be slower. Look for work that is done over and over."
    )


def _saved_check(function: Callable[..., Any], suite: Suite) -> SavedCheck:
    functions: dict[str, str] = {}
    for each in _functions_in(function):
        with contextlib.suppress(OSError, TypeError):  # its source can't be found
            source = textwrap.dedent(inspect.getsource(each.__code__))
            functions.update(fingerprints(source)[:1])
    return SavedCheck(suite.name, suite.fingerprint, functions)


def _faulty_exercise(function: Callable[..., Any], suite: Suite) -> str:
    """The name of another exercise that `function` calls, and that fails its own cases."""
    for helper in reversed(_functions_in(function)[1:]):
        other = public(helper.__name__) if helper.__name__ != suite.name else None
        if other and judge(other, call_all(helper, other.questions())).state != State.CORRECT:
            return other.name
    return ""


def _functions_in(function: Callable[..., Any]) -> list[FunctionType]:
    """The function itself, then those of the same notebook that it may call, nearest first."""
    function = inspect.unwrap(function)
    found = [function] if inspect.isfunction(function) else []
    for caller in found:  # which grows as we go
        reachable = [caller.__globals__.get(name) for name in _names_in(caller.__code__)]
        for cell in caller.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is empty
                reachable.append(cell.cell_contents)
        for helper in [inspect.unwrap(value) for value in reachable if callable(value)]:
            is_theirs = inspect.isfunction(helper) and helper.__globals__ is caller.__globals__
            if is_theirs and helper not in found:
                found.append(helper)
    return found


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
