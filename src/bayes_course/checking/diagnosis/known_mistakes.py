"""Whether an answer does what one of the author's known mistakes does."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ..cases import Mistake, Outcome, Suite
from ..comparing import difference
from .attempts import Attempt, is_rare, labelled_leaves
from .causes import Cause


@dataclass(frozen=True)
class Match:
    mistake: Mistake
    agreed: set[int]  # the cases on which the two do the same
    is_exact: bool  # that is all of them

    def cause(self, example: int) -> Cause:
        advice = self.mistake.advice[example % len(self.mistake.advice)]
        return Cause(self.mistake.name, advice, section=self.mistake.section)


def best_match(attempt: Attempt) -> Match | None:
    """The mistake that agrees on most cases, of those that account for all the first failures."""
    matches = [_match(attempt, mistake) for mistake in attempt.suite.mistakes]
    fitting = [match for match in matches if match and _explains(attempt, match)]
    return max(fitting, key=lambda match: len(match.agreed), default=None)


def second_cause(attempt: Attempt, first: Match) -> Cause | None:
    """A mistake at an edge, that accounts for just those failures which the `first` doesn't."""
    suite = attempt.suite
    rest = set(attempt.wrong) - first.agreed
    for mistake in suite.mistakes if rest else ():
        predicted = set(Attempt(suite, mistake.outcomes).wrong)
        is_confined = predicted == rest and suite.cases[min(rest)].group != suite.cases[0].group
        if is_confined and all(_agree(attempt, mistake, number) for number in rest):
            return Match(mistake, rest, False).cause(attempt.smallest(rest))
    return None


def traces(attempt: Attempt, used: set[int]) -> list[Cause]:
    """Mistakes that show beside another: in some entries of the results, or on some cases.

    `used` are the positions of the arguments that the code reads.
    """
    possible = [each for each in attempt.suite.mistakes if used.isdisjoint(each.ignores)]
    found = [(_trace(attempt, mistake), mistake) for mistake in possible]
    causes, explained = [], set[tuple[int, str]]()
    for places, mistake in sorted(found, key=lambda pair: len(pair[0]), reverse=True):
        if places and places.isdisjoint(explained):
            explained |= places
            numbers = {number for number, _ in places}
            example = attempt.example if attempt.example in numbers else attempt.smallest(numbers)
            cause = Match(mistake, numbers, False).cause(example)
            advice = f"This shows on some cases, and may not be all that is wrong. {cause.advice}"
            causes.append(replace(cause, advice=advice))
    return causes


def _trace(attempt: Attempt, mistake: Mistake) -> set[tuple[int, str]]:
    """The cases and entries at which the answer has the mistake's own wrong value.

    None count if the answer is ever right where the mistake is wrong, or if they could be chance.
    """
    suite, agreed, predicted, telling = attempt.suite, set(), 0, 0
    has_substance = False
    for number, (theirs, known) in enumerate(zip(attempt.outcomes, mistake.outcomes, strict=True)):
        if theirs.error or known.error:
            continue
        got, want = labelled_leaves(theirs.value), labelled_leaves(suite.cases[number].expected)
        wrong = labelled_leaves(known.value)
        wrong = {at: leaf for at, leaf in wrong.items() if not _is_same(leaf, want.get(at), suite)}
        if wrong and number not in attempt.wrong:
            return set()
        predicted += bool(wrong)
        if isinstance(known.value, list) and not theirs.matches(known, suite.close):
            continue  # the items of a list are not separate entries
        if wrong and all(
            at in got and _is_same(got[at], leaf, suite) for at, leaf in wrong.items()
        ):
            agreed |= {(number, at) for at in wrong}
            has_substance |= any(leaf and leaf == leaf for leaf in wrong.values())  # not 0 or NaN
            is_ranking = len(wrong) > 1 and isinstance(known.value, list)
            telling += is_ranking or is_rare(list(wrong.values()))
    cases = len({number for number, _ in agreed})
    at_an_edge = Attempt(suite, mistake.outcomes).is_at_an_edge
    is_throughout = cases == predicted > 2 and not attempt.is_constant
    is_throughout = is_throughout and (has_substance or not at_an_edge)
    return agreed if telling > 1 or is_throughout else set()


def _is_same(one: Any, other: Any, suite: Suite) -> bool:
    return difference(one, other, suite.close) is None


def _match(attempt: Attempt, mistake: Mistake) -> Match | None:
    if not all(_agree(attempt, mistake, number) for number in attempt.first_failures):
        return None
    agreed = {n for n in range(len(attempt.outcomes)) if _agree(attempt, mistake, n)}
    return Match(mistake, agreed, len(agreed) == len(attempt.outcomes))


def _agree(attempt: Attempt, mistake: Mistake, number: int) -> bool:
    theirs, known = attempt.outcomes[number], mistake.outcomes[number]
    if not theirs.matches(known, attempt.suite.close):
        return False
    is_all_errors = all(outcome.error for outcome in mistake.outcomes)
    return not is_all_errors or _gist(theirs) == _gist(known)  # many slips raise a TypeError


def _explains(attempt: Attempt, match: Match) -> bool:
    """The student may have dealt with a later edge case in some other way, but no more differs."""
    if match.is_exact:
        return True
    cases = attempt.suite.cases
    last = max(number for number, case in enumerate(cases) if case.group == attempt.group)
    if not match.agreed >= set(range(last + 1)):
        return False
    if attempt.is_telling:
        return True
    predicted = set(Attempt(attempt.suite, match.mistake.outcomes).wrong)
    return 2 * len(match.agreed & predicted) > len(predicted)


def _gist(outcome: Outcome) -> str:
    """An error's message, without the names and numbers that vary from one answer to another."""
    return re.sub(r"'.*?'|\d+", "", outcome.message)[:50]
