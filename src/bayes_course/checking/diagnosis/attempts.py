"""What an answer, or a variant of it, did on all the cases."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...files import digest
from ..cases import Outcome, Suite
from ..comparing import difference, written
from ..judging import judge


@dataclass(frozen=True)
class Attempt:
    suite: Suite
    outcomes: list[Outcome]

    @cached_property
    def wrong(self) -> tuple[int, ...]:
        return judge(self.suite, self.outcomes).wrong

    @property
    def group(self) -> str:
        """The first that has a failure."""
        return self.suite.cases[self.wrong[0]].group

    @property
    def is_at_an_edge(self) -> bool:
        """Whether the ordinary cases, which come first, are all right."""
        return self.group != self.suite.cases[0].group

    @cached_property
    def first_failures(self) -> list[int]:
        return [number for number in self.wrong if self.suite.cases[number].group == self.group]

    @cached_property
    def example(self) -> int:
        """An error is easier to explain than a wrong number, unless it comes of one."""
        errors = {n: self.outcomes[n].error for n in self.first_failures}
        raised = [n for n, error in errors.items() if error not in ("", "ZeroDivisionError")]
        return self.smallest(raised or self.first_failures)

    @property
    def outcome(self) -> Outcome:
        return self.outcomes[self.example]

    @property
    def expected(self) -> Any:
        return self.suite.cases[self.example].expected

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """Each first failure's result with the right one; none if any raised an error."""
        if any(self.outcomes[number].error for number in self.first_failures):
            return []
        return [(self.outcomes[n].value, self.suite.cases[n].expected) for n in self.first_failures]

    @cached_property
    def parts_right(self) -> set[tuple[int, str]]:
        """Each case and entry at which the result is right."""
        found = set()
        for number, (outcome, case) in enumerate(zip(self.outcomes, self.suite.cases, strict=True)):
            got = {} if outcome.error else labelled_leaves(outcome.value)
            for place, leaf in labelled_leaves(case.expected).items():
                if place in got and difference(got[place], leaf, self.suite.close) is None:
                    found.add((number, place))
        return found

    @property
    def is_constant(self) -> bool:
        """Whether its results hold at most one value, which all sorts of mistakes could give."""
        values = [outcome.value for outcome in self.outcomes if not outcome.error]
        return len({repr(leaf) for value in values for leaf in leaves(value)}) <= 1

    @property
    def is_telling(self) -> bool:
        """Whether its first wrong results are unlikely to be another mistake's too."""
        return any(is_distinctive(self.outcomes[number].value) for number in self.first_failures)

    @property
    def digest(self) -> str:
        """Of what it did, to as many figures as any machine would agree on, and what is known."""
        known = [(mistake.name, mistake.advice, mistake.section) for mistake in self.suite.mistakes]
        return digest(known, [outcome.error or written(outcome.value) for outcome in self.outcomes])

    def smallest(self, numbers: Iterable[int]) -> int:
        return min(sorted(numbers), key=lambda n: len(json.dumps(self.suite.cases[n].inputs)))


def leaves(value: Any) -> list[Any]:
    """The single values in a plain answer, without their labels."""
    return list(labelled_leaves(value).values())


def labelled_leaves(value: Any, at: str = "") -> dict[str, Any]:
    match value:
        case {"map": pairs} | {"series": pairs} | {"table": pairs}:
            items = pairs
        case {"set": members} | list(members):
            items = list(enumerate(members))
        case _:
            return {at: value}
    parts = (labelled_leaves(item, f"{at}[{label!r}]") for label, item in items)
    return {place: leaf for part in parts for place, leaf in part.items()}


def is_distinctive(value: Any) -> bool:
    """Whether another method is unlikely to hit on the same value by chance."""
    found = leaves(value)
    return len(found) > 5 or any(isinstance(x, float) and 0 < x * 4 % 1 < 1 for x in found)


def is_rare(value: Any) -> bool:
    """More than distinctive: it holds a number that no count of a few rows gives."""
    numbers = [x for x in leaves(value) if isinstance(x, float) and math.isfinite(x)]
    return any(abs(Fraction(x).limit_denominator(24) - x) > 1e-6 for x in numbers)
