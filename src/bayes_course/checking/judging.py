"""From what a function did on the cases to its points."""

from dataclasses import dataclass

from .cases import Outcome, Suite
from .states import State


@dataclass(frozen=True)
class Verdict:
    state: State
    points: float
    failed: tuple[str, ...] = ()  # the groups that earned nothing
    wrong: tuple[int, ...] = ()  # the numbers of the cases that it got wrong


def judge(suite: Suite, outcomes: list[Outcome]) -> Verdict:
    """A group earns its points only if every one of its cases is right."""
    close = suite.close
    wrong = tuple(
        number
        for number, (outcome, case) in enumerate(zip(outcomes, suite.cases, strict=True))
        if not outcome.matches(Outcome(case.expected), close)
    )
    if not wrong:
        return Verdict(State.CORRECT, suite.points)
    if all(o.error == "NotImplementedError" and o.function == suite.name for o in outcomes):
        return Verdict(State.NOT_ATTEMPTED, 0, tuple(suite.groups), wrong)
    # Always answering NaN, say, would otherwise earn the points for an edge case.
    if all(not outcome.error and outcome.matches(outcomes[0], close) for outcome in outcomes):
        return Verdict(State.NOT_YET, 0, tuple(suite.groups), wrong)
    failed = {suite.cases[number].group for number in wrong}
    points = sum(worth for group, worth in suite.groups.items() if group not in failed)
    return Verdict(State.NOT_YET, points, tuple(g for g in suite.groups if g in failed), wrong)
