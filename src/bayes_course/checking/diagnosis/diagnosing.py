"""Name the mistake in a wrong answer: one that the exercise's author listed, or a common one."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..cases import Mistake, Outcome, Suite
from ..judging import Verdict
from .common_mistakes import common_mistake


@dataclass(frozen=True)
class Diagnosis:
    example: int  # the smallest case that shows the fault
    mistake: str  # empty if none is recognised
    advice: str
    section: str  # of the lesson


def diagnose(suite: Suite, outcomes: list[Outcome], verdict: Verdict) -> Diagnosis:
    """The likely cause of the failures in the first group that has any."""
    group = suite.cases[verdict.wrong[0]].group
    first = {number for number in verdict.wrong if suite.cases[number].group == group}
    best, best_agreed = None, set[int]()
    for mistake in suite.mistakes:
        if 2 * len(_agreement(suite, outcomes, mistake, first)) < len(first):
            continue
        agreed = _agreement(suite, outcomes, mistake, range(len(outcomes)))
        if len(agreed) > len(best_agreed) and _explains(suite, mistake, agreed, first, verdict):
            best, best_agreed = mistake, agreed
    if best:
        example = _smallest(suite, best_agreed & first)
        return Diagnosis(example, best.name, best.advice[example % len(best.advice)], best.section)
    example = _smallest(suite, first)
    failures = [(outcomes[number], suite.cases[number].expected) for number in first]
    return Diagnosis(example, *common_mistake(outcomes[example], failures), suite.section)


def _agreement(
    suite: Suite, outcomes: list[Outcome], mistake: Mistake, numbers: Iterable[int]
) -> set[int]:
    """Those of the cases on which the answer does what a known mistake does."""
    agreed = {n for n in numbers if outcomes[n].matches(mistake.outcomes[n], suite.close)}
    if all(known.error for known in mistake.outcomes):  # many slips raise the same TypeError
        return {n for n in agreed if _gist(outcomes[n]) == _gist(mistake.outcomes[n])}
    return agreed


def _explains(
    suite: Suite, mistake: Mistake, agreed: set[int], first: set[int], verdict: Verdict
) -> bool:
    """Whether a known mistake that fits the `first` failures fits the other cases too."""
    predicted = {
        number
        for number, (known, case) in enumerate(zip(mistake.outcomes, suite.cases, strict=True))
        if not known.matches(Outcome(case.expected), suite.close)
    }
    if 2 * len(agreed & predicted) <= len(predicted):
        return False
    # The student may have dealt with a later edge case that the known mistake gets wrong.
    last, group = max(first), suite.cases[max(first)].group
    right_after_all = predicted - set(verdict.wrong)
    return not any(n <= last or suite.cases[n].group == group for n in right_after_all)


def _smallest(suite: Suite, numbers: Iterable[int]) -> int:
    return min(sorted(numbers), key=lambda number: len(json.dumps(suite.cases[number].inputs)))


def _gist(outcome: Outcome) -> str:
    """An error's message, without the names and numbers that vary from one answer to another."""
    return re.sub(r"'.*?'|\(.*?\)|\d+", "", outcome.message)[:40]
