"""From what a function did on the cases to its points, and the name of its mistake."""

import json
import re
from dataclasses import dataclass, field

from .cases import Mistake, Outcome, Suite
from .comparing import Close, difference, within
from .diagnosis.common_mistakes import slip


@dataclass(frozen=True)
class Verdict:
    state: str  # "correct", "not yet" or "not attempted"
    points: float = 0
    failed: list[str] = field(default_factory=list)  # groups
    example: int | None = None  # the smallest case that shows the fault
    mistake: str = ""
    advice: str = ""
    section: str = ""


def judge(suite: Suite, outcomes: list[Outcome]) -> Verdict:
    """A group's points need every one of its cases right."""
    close = within(suite.tolerance, suite.floor)
    right = [{"value": case.expected} for case in suite.cases]
    wrong = {
        i for i, pair in enumerate(zip(outcomes, right, strict=True)) if not _same(*pair, close)
    }
    if not wrong:
        return Verdict("correct", suite.points)
    if all(o.get("error") == "NotImplementedError" and o.get("in") == suite.name for o in outcomes):
        return Verdict("not attempted", failed=list(suite.groups))

    failed = [g for g in suite.groups if any(suite.cases[i].group == g for i in wrong)]
    # Always answering NaN, say, would otherwise earn the points for an edge case.
    if all("value" in o and _same(o, outcomes[0], close) for o in outcomes):
        failed = list(suite.groups)
    points = sum(worth for group, worth in suite.groups.items() if group not in failed)
    first_group = suite.cases[min(wrong)].group
    first = {i for i in wrong if suite.cases[i].group == first_group}

    def smallest(indices: set[int]) -> int:
        return min(sorted(indices), key=lambda i: len(json.dumps(suite.cases[i].inputs)))

    def fit(mistake: Mistake) -> tuple[int, set[int]]:
        """How well a known mistake predicts these answers, and which first failures it explains."""
        agreed = {i for i, o in enumerate(outcomes) if _same(o, mistake.outcomes[i], close)}
        if all("error" in o for o in mistake.outcomes):  # any slip can raise a TypeError
            agreed = {i for i in agreed if _gist(outcomes[i]) == _gist(mistake.outcomes[i])}
        predicted = {i for i, o in enumerate(mistake.outcomes) if not _same(o, right[i], close)}
        mostly = 2 * len(agreed & predicted) > len(predicted)
        # The student may have dealt with a later edge case that the known mistake gets wrong.
        refuted = any(
            i <= max(first) or suite.cases[i].group == first_group for i in predicted - wrong
        )
        convincing = mostly and 2 * len(agreed & first) >= len(first) and not refuted
        return (len(agreed) if convincing else 0), agreed & first

    fits = [(*fit(mistake), mistake) for mistake in suite.mistakes]
    score, explained, best = max(fits, key=lambda f: f[0], default=(0, first, None))
    if score and best:
        at = smallest(explained)
        advice = best.advice[at % len(best.advice)]
        return Verdict("not yet", points, failed, at, best.name, advice, best.section)
    at = smallest(first)
    name, advice = slip(outcomes[at], [(outcomes[i], suite.cases[i].expected) for i in first])
    return Verdict("not yet", points, failed, at, name, advice, suite.section)


def _same(outcome: Outcome, other: Outcome, close: Close) -> bool:
    if any(outcome.get(key) != other.get(key) for key in ("error", "changed")):
        return False
    return "error" in other or difference(outcome["value"], other["value"], close) is None


def _gist(outcome: Outcome) -> str:
    """An error's message, without the names and numbers that vary from one answer to another."""
    return re.sub(r"'.*?'|\(.*?\)|\d+", "", outcome.get("message", ""))[:40]
