"""Call a student's function on one case, and record what it did."""

import contextlib
import inspect
import io
import json
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .cases import Outcome
from .values import pack, plain, unpack

PRINTED_KEPT = 600


class Printed(io.StringIO):
    """Keeps the start of what is printed, and drops the rest as it arrives."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINTED_KEPT - self.tell())])
        return len(text)


def call_all(function: Callable[..., Any], questions: dict[str, Any]) -> list[Outcome]:
    scope: dict[str, Any] = {}
    exec(questions["observer"], scope)
    outcomes: list[Outcome] = []
    with _quietly():
        for inputs in questions["inputs"]:
            if outcomes and outcomes[-1].get("error") == "MemoryError":  # once is enough
                outcomes.append(outcomes[-1])
            else:
                outcomes.append(
                    _call(function, inputs, questions["parameters"], scope.get("observe"))
                )
    return outcomes


def _call(
    function: Callable[..., Any], inputs: dict[str, Any], parameters: list[str], observe: Any
) -> Outcome:
    arguments = {name: unpack(inputs[name]) for name in parameters if name in inputs}
    random.seed(0)
    np.random.seed(0)
    printed = Printed()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(Printed()):
        try:
            result = function(*arguments.values())
            if observe and result is not None:
                result = observe(result, {name: unpack(item) for name, item in inputs.items()})
            outcome = {"value": plain(result)}
        except (Exception, SystemExit) as error:
            outcome = failure(error, function)
    if printed.getvalue():
        outcome["printed"] = printed.getvalue()
    for name, argument in arguments.items():
        if _altered(argument, inputs[name]):
            outcome["changed"] = name
    return outcome


def _altered(argument: Any, packed: Any) -> bool:
    try:
        after = pack(argument)
        return after != packed and json.dumps(after) != json.dumps(packed)  # NaN != NaN
    except TypeError:
        return True


def failure(error: BaseException, function: Callable[..., Any] | None = None) -> Outcome:
    """An exception, with the last line of the student's own code that it passed through."""
    outcome = {"error": type(error).__name__, "message": str(error)[:400]}
    theirs = getattr(inspect.unwrap(function), "__globals__", None) if function else None
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    places = traceback.extract_tb(error.__traceback__)
    for frame, place in zip(frames, places, strict=False):
        if frame.f_globals is theirs:
            outcome |= {"line": (place.line or "")[:200], "in": place.name}
    return outcome


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """No warnings, no figures on the screen, and the notebook's random numbers left as found."""
    states = random.getstate(), np.random.get_state()
    pyplot = sys.modules.get("matplotlib.pyplot")
    before = set(pyplot.get_fignums()) if pyplot else set()
    shown = pyplot.show if pyplot else None
    if pyplot:
        vars(pyplot)["show"] = lambda *args, **kwargs: None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            vars(pyplot)["show"] = shown or pyplot.show
            for number in set(pyplot.get_fignums()) - before:
                pyplot.close(number)
