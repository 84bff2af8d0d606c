"""`check` and `hint`, as a student calls them."""

import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from .. import course
from ..checking import messages
from ..checking.calling import call_all, names_of
from ..checking.cases import Outcome, Suite, public, seconds_allowed
from ..checking.diagnosis import endless_loops
from ..checking.diagnosis.attempts import Attempt
from ..checking.diagnosis.causes import Diagnosis
from ..checking.diagnosis.diagnosing import SECONDS, diagnose
from ..checking.diagnosis.student_code import fingerprint, functions_in
from ..checking.judging import judge
from ..checking.messages import Message
from ..checking.states import State
from ..notebooks.saved_checks import (
    DIAGNOSIS_KEY,
    METADATA_KEY,
    MISTAKES_KEY,
    SavedCheck,
    SavedDiagnosis,
)
from . import mistakes_met
from .printing import say, tell
from .solutions import solution

SAFE_SHARE = 0.5  # of the grader's time limit, since its machine may be slower than this one

_hints_given: Counter[str] = Counter()
_mends: dict[str, tuple[SavedCheck, list[str]]] = {}  # that the last check of each exercise found


def check(function: Callable[..., Any]) -> None:
    """Try your function on the exercise's public cases, and say what went wrong, if anything."""
    if not (suite := _suite_of(function)):
        return
    if not callable(function):
        return say(f"Pass the function itself, without quotes: `check({suite.name})`.")
    _mends.pop(suite.name, None)
    metadata: dict[str, Any]
    if endless := endless_loops.find(function, suite, seconds_allowed(suite.name)):
        message, metadata = messages.never_ends(suite, endless), {}
    else:
        message, metadata = _tried(function, suite)
    met = mistakes_met.record(suite.name, message.causes)
    tell(message, metadata | ({MISTAKES_KEY: asdict(met)} if met.sections else {}))


def _tried(function: Callable[..., Any], suite: Suite) -> tuple[Message, dict[str, Any]]:
    """What to say, and what to save with it."""
    allowed = seconds_allowed(suite.name)
    outcomes, seconds = _timed(function, suite, SAFE_SHARE * allowed)
    verdict, saved, metadata = judge(suite, outcomes), _saved_check(function, suite), {}
    attempt = Attempt(suite, outcomes)
    if verdict.state == State.CORRECT:
        message, metadata = messages.passed(suite), {METADATA_KEY: asdict(saved)}
    elif verdict.state == State.NOT_ATTEMPTED:
        message = messages.not_attempted(suite)
    elif helper := _faulty_exercise(function, suite):
        blame = Diagnosis(attempt.example, remarks=[_blame(helper)])
        message = messages.explain(suite, verdict, outcomes, blame)
    else:
        found = diagnose(function, suite, outcomes, max(0.2, SECONDS - seconds))
        _mends[suite.name] = saved, found.mends
        message = messages.explain(suite, verdict, outcomes, found)
        kept = SavedDiagnosis(saved, attempt.digest, asdict(found.without_mends()))
        metadata = {DIAGNOSIS_KEY: asdict(kept)}
    if seconds > SAFE_SHARE * allowed:
        message = replace(message, paragraphs=[*message.paragraphs, _too_slow(seconds, allowed)])
    return message, metadata


def _blame(helper: str) -> str:
    return (
        f"This answer calls your `{helper}`, which is not right yet. That is the likely cause, so "
        "mend it first."
    )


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
            paragraphs=[
                *(f"{number}. {text}" for number, text in enumerate(given, 1)),
                *(f"For your own code: {mend}" for mend in _mends_for(function, suite)),
            ],
            closing="Run this again for the next." if more else _after_the_last_hint(suite),
        )
    )


def _mends_for(function: Any, suite: Suite) -> list[str]:
    """None if the function has been changed since it was checked."""
    function = function if callable(function) else vars(sys.modules["__main__"]).get(suite.name)
    checked, mends = _mends.get(suite.name, (None, []))
    return mends if callable(function) and checked == _saved_check(function, suite) else []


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
    functions = dict(pair for each in functions_in(function) for pair in fingerprint(each).items())
    return SavedCheck(suite.name, suite.fingerprint, functions)


def _faulty_exercise(function: Callable[..., Any], suite: Suite) -> str:
    """The name of another exercise that `function` calls, and that fails its own cases."""
    for helper in reversed(functions_in(function)[1:]):
        other = public(helper.__name__) if helper.__name__ != suite.name else None
        if other and judge(other, call_all(helper, other.questions())).state != State.CORRECT:
            return other.name
    return ""
