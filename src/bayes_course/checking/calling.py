"""Call a student's function on one case, and record what it did."""

import contextlib
import inspect
import io
import json
import linecache
import pickle
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output
from msgspec.structs import replace

from .cases import Outcome, Questions
from .values import pack, plain

PRINTED_KEPT = 600

Call = Callable[[Callable[..., Any], int], Outcome]


class Printed(io.StringIO):
    """Keeps the start of what is printed, and drops the rest as it arrives."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINTED_KEPT - self.tell())])
        return len(text)


def names_of(function: Any, namespace: dict[str, Any]) -> list[str]:
    """What a function may be the answer to: its own name, then those that a notebook gives it."""
    aliases = [name for name, value in namespace.items() if value is function]
    return [str(getattr(function, "__name__", "")), *aliases]


def call_all(
    function: Callable[..., Any], questions: Questions, between: Callable[[], None] = lambda: None
) -> list[Outcome]:
    """The outcome of each case. `between` is called after every case but the last."""
    outcomes: list[Outcome] = []
    with calling(questions) as call:
        for number in range(len(questions.inputs)):
            if outcomes:
                between()
            if outcomes and outcomes[-1].error == "MemoryError":  # once is enough
                outcomes.append(outcomes[-1])
            else:
                outcomes.append(call(function, number))
    return outcomes


@contextlib.contextmanager
def calling(questions: Questions) -> Iterator[Call]:
    """Gives a way to call any function on the case with a given number."""
    scope: dict[str, Any] = {}
    exec(questions.observer, scope)
    with _quietly() as close_figures:

        def call(function: Callable[..., Any], number: int) -> Outcome:
            close_figures()
            inputs = questions.inputs[number]
            return _call(function, inputs, questions.parameters, scope.get("observe"))

        yield call


def _call(
    function: Callable[..., Any], inputs: dict[str, bytes], parameters: list[str], observe: Any
) -> Outcome:
    arguments = {name: pickle.loads(inputs[name]) for name in parameters if name in inputs}
    random.seed(0)
    np.random.seed(0)
    printed = Printed()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(Printed()):
        try:
            result = function(*arguments.values())
            if observe and result is not None:
                result = observe(
                    result, {name: pickle.loads(item) for name, item in inputs.items()}
                )
            outcome = Outcome(plain(result))
        except (Exception, SystemExit) as error:
            outcome = failure(error, function)
    changed = [name for name, argument in arguments.items() if _altered(argument, inputs[name])]
    return replace(outcome, printed=printed.getvalue(), changed=changed[-1] if changed else "")


def _altered(argument: Any, original: bytes) -> bool:
    try:
        if pickle.dumps(argument) == original:
            return False
        # Equal values may be pickled differently. As JSON, NaN equals NaN.
        return json.dumps(pack(argument)) != json.dumps(pack(pickle.loads(original)))
    except Exception:  # it now holds something that no case could
        return True


def failure(error: BaseException, function: Callable[..., Any] | None = None) -> Outcome:
    """An exception, with the last line of `function`'s notebook that it passed through."""
    own_globals = getattr(inspect.unwrap(function), "__globals__", None) if function else None
    line = holder = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is own_globals:
            line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            holder = frame.f_code.co_name
    reasons = (error, error.__cause__, error.__context__)
    lacks = [reason for reason in reasons if isinstance(reason, OSError | ModuleNotFoundError)]
    return Outcome(
        error=type(error).__name__,
        message=str(error)[:400],
        line=line[:200],
        function=holder,
        unavailable=type(lacks[0]).__name__ if lacks else "",
    )


@contextlib.contextmanager
def _quietly() -> Iterator[Callable[[], None]]:
    """No warnings, nothing on the screen, and the notebook's random numbers left as found.

    Gives a function that closes the figures made so far.
    """
    states = random.getstate(), np.random.get_state()
    pyplot = sys.modules.get("matplotlib.pyplot")
    before = set(pyplot.get_fignums()) if pyplot else set()
    shown = pyplot.show if pyplot else None
    if pyplot:
        vars(pyplot)["show"] = lambda *args, **kwargs: None

    def close_figures() -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in set(pyplot.get_fignums()) - before:
                pyplot.close(number)

    try:
        with warnings.catch_warnings(), capture_output(stdout=False, stderr=False):
            warnings.simplefilter("ignore")
            yield close_figures
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        close_figures()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            vars(pyplot)["show"] = shown or pyplot.show
