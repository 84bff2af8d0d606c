"""Mistakes that show in the numbers alone, in any exercise, with no help from its author."""

import math
from collections.abc import Callable
from typing import Any

from ...comparing import Close, difference, entries, kind, within
from ..attempts import Attempt, is_distinctive, is_rare, leaves
from ..causes import Cause

_near = within(1e-4, 1e-12)


def _rounded(got: float, want: float) -> bool:
    cut = any(got == round(got, n) and abs(got - want) < 10**-n for n in range(1, 7)) and got != 0
    return _near(got, want) or (cut and math.isclose(got, want, rel_tol=0.25, abs_tol=0.005))


_RELATIONS: list[tuple[str, Close, str]] = [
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
    (
        "the wrong sign",
        lambda got, want: _near(got, -want),
        "The size is right, but the sign is not. Is a subtraction the wrong way round?",
    ),
    (
        "a fraction upside down",
        lambda got, want: _near(got * want, 1),
        "Your answer is 1 over the right one: the top and the bottom have changed places.",
    ),
    (
        "a log left in",
        lambda got, want: want > 0 and _near(got, math.log(want)),
        "That is the log of the right answer. It still has to be turned back.",
    ),
    (
        "a log left out",
        lambda got, want: got > 0 and _near(math.log(got), want),
        "The exercise asks for the log of that number.",
    ),
]


def _from_logs(logs: list[float]) -> list[float]:
    scores = [math.exp(log - max(logs)) for log in logs]
    return [score / sum(scores) for score in scores]


_LAST_STEPS: list[tuple[Callable[[list[float]], list[float]], str]] = [
    (
        _from_logs,
        "These are the right log scores. They still have to be turned back into probabilities "
        "that add up to 1.",
    ),
    (lambda parts: [sum(parts)], "These are the right parts. They still have to be added up."),
    (
        lambda parts: [sum(parts) / len(parts)],
        "These are the right parts. They still have to be averaged.",
    ),
    (
        lambda parts: [math.prod(parts)],
        "These are the right factors. They still have to be multiplied.",
    ),
    (lambda parts: [max(parts)], "The answer is among these, but it still has to be picked out."),
    (lambda parts: [min(parts)], "The answer is among these, but it still has to be picked out."),
]


def nothing_returned(attempt: Attempt) -> Cause | None:
    if attempt.outcome.error or attempt.outcome.value is not None:
        return None
    if attempt.outcome.printed and all(each.value is None for each in attempt.outcomes):
        advice = "`print` shows a value but doesn't hand it back. End your function with `return`."
        return Cause("printing instead of returning", advice)
    return Cause(
        "nothing returned", "Your function returned None. Does every path end in `return`?"
    )


def changed_argument(attempt: Attempt) -> Cause | None:
    if not attempt.outcome.changed or attempt.outcome.error:
        return None
    advice = (
        f"Your function changes the `{attempt.outcome.changed}` that it is given, and the caller's "
        "copy changes with it. Work on a copy, or build something new."
    )
    return Cause("changing the caller's data", advice)


def exact_relation(attempt: Attempt) -> Cause | None:
    """One rule that turns each right result of the first failing group into the student's."""
    pairs = attempt.pairs
    telling = [want for _, want in pairs if is_distinctive(want)]
    is_chance = len(telling) < 2 or (attempt.is_at_an_edge and not is_rare(telling))
    if is_chance or attempt.is_constant:
        return None
    if not is_rare(telling):  # then the rule must hold for every wrong result
        cases, outcomes = attempt.suite.cases, attempt.outcomes
        pairs = [
            (outcomes[n].value, cases[n].expected) for n in attempt.wrong if not outcomes[n].error
        ]
    section = attempt.suite.section
    for name, close, advice in _RELATIONS:
        if all(difference(got, want, close) is None for got, want in pairs):
            return Cause(name, advice, section=section)
    if all(_is_unnormalised(got, want) for got, want in pairs):
        advice = (
            "Your numbers are in the right proportions, but they don't add up to 1. Each has to be "
            "divided by the total of these very numbers."
        )
        return Cause("shares that don't add up", advice, section=section)
    for step, advice in _LAST_STEPS:
        if all(_leads_to(step, got, want) for got, want in pairs):
            return Cause("the last step left out", advice, section=section)
    return None


def remarks(attempt: Attempt) -> list[str]:
    """What is plainly amiss with the result, whatever the cause."""
    if attempt.outcome.error:
        return []
    got, want = _numbers(attempt.outcome.value), _numbers(attempt.expected)
    everything = [x for case in attempt.suite.cases for x in _numbers(case.expected)]
    if not got or not everything or any(x < 0 or x > 1 for x in everything):
        return []
    if outside := [x for x in got if x < 0 or x > 1 + 1e-6]:
        return [f"These numbers must lie between 0 and 1, and {outside[0]:.6g} does not."]
    totals = [sum(_numbers(case.expected)) for case in attempt.suite.cases]
    are_shares = len(want) > 1 and not any(abs(total - 1) > 1e-4 for total in totals)
    if are_shares and not _near(sum(got), 1) and sum(got) >= 0:
        return [f"These shares should add up to 1, and yours add up to {sum(got):.6g}."]
    return []


def _numbers(value: Any) -> list[float]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, int | float)]


def _leads_to(step: Callable[[list[float]], list[float]], got: Any, want: Any) -> bool:
    if isinstance(got, dict) and kind(got) == kind(want) and "set" not in got:
        theirs, ours = entries(got), entries(want)
        if theirs.keys() == ours.keys() and all(isinstance(x, list) for x in theirs.values()):
            return all(_leads_to(step, theirs[key], ours[key]) for key in ours)
    if len(_numbers(got)) < 2:
        return False
    return difference(sorted(step(_numbers(got))), sorted(_numbers(want)), _near) is None


def _is_unnormalised(got: Any, want: Any) -> bool:
    total = sum(_numbers(got))
    if len(_numbers(want)) < 2 or not _near(sum(_numbers(want)), 1) or not total > 0:
        return False
    return difference(got, want, lambda theirs, ours: _near(theirs / total, ours)) is None
