"""Mistakes that can be recognised in any exercise, with no help from its author."""

import math
from typing import Any

from ..cases import Outcome
from ..comparing import Close, difference, within

_near = within(1e-4, 1e-12)


def _rounded(got: float, want: float) -> bool:
    cut = any(got == round(got, n) and abs(got - want) < 10**-n for n in range(1, 7)) and got != 0
    return _near(got, want) or (cut and math.isclose(got, want, rel_tol=0.25, abs_tol=0.005))


_NUMBERS: list[tuple[str, Close, str]] = [
    (
        "percent for probability",
        lambda got, want: _near(got, 100 * want) or _near(got, want),
        "Your numbers are 100 times too large. Give a probability from 0 to 1, not a percentage.",
    ),
    (
        "odds for probability",
        lambda got, want: 0 < want < 1 and _near(got, want / (1 - want)),
        "Those are odds: for, divided by against. A probability is for, divided by the total.",
    ),
    (
        "the complement",
        lambda got, want: _near(got, 1 - want),
        "Your answer is 1 minus the right one: you have counted the other side.",
    ),
    (
        "rounding",
        _rounded,
        "You are close, but digits have been rounded away. Return the full number, and round only "
        "when you print it.",
    ),
]

_ERRORS = {
    "ZeroDivisionError": (
        "dividing by zero",
        "Something is divided by zero here. See what the exercise asks for in that situation, and "
        "deal with it before you divide.",
    ),
    "NameError": (
        "an undefined name",
        "Python doesn't know that name. Check its spelling, and run the cell that defines it.",
    ),
    "NotImplementedError": (
        "unfinished code",
        "A `raise NotImplementedError()` line was reached. Delete it once you have written your "
        "answer, and finish any earlier function that this one calls.",
    ),
    "MemoryError": ("out of memory", "This ran out of memory. Look for a list that never ends."),
    "RecursionError": ("endless recursion", "A function keeps calling itself, and never returns."),
}


def common_mistake(example: Outcome, failures: list[tuple[Outcome, Any]]) -> tuple[str, str]:
    """The mistake's name and advice, or two empty strings. `failures` pair got with expected."""
    if example.error:
        return _ERRORS.get(example.error, ("", ""))
    if example.value is None and example.printed:
        advice = "`print` shows a value but doesn't hand it back. End your function with `return`."
        return "printing instead of returning", advice
    if example.value is None:
        return "nothing returned", "Your function returned None. Does every path end in `return`?"
    if example.changed:
        advice = (
            "Your function changes one of its arguments, and the caller's copy changes with it. "
            "Work on a copy, or build something new."
        )
        return "changing the caller's data", advice
    if len(failures) < 2 or any(got.error for got, _ in failures):  # once could be a coincidence
        return "", ""
    for name, close, advice in _NUMBERS:
        if all(difference(got.value, want, close) is None for got, want in failures):
            return name, advice
    return "", ""
