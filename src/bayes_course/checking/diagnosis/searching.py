"""Search for the few small edits that make a wrong answer right.

The likeliest edits are tried first, on one failing case. One that helps without mending everything
is a lead, from which further edits are tried. That is how two mistakes at once are found.
"""

import ast
import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from ..cases import Outcome, Suite
from .attempts import Attempt, is_distinctive, leaves
from .bench import STOPPED, Bench
from .edits import operands, patterns, statements
from .edits.edit import Edit, Rank
from .known_mistakes import best_match
from .student_code import StudentCode
from .watching import Run

MOST_EDITS = 3  # in one mend


class Gain(Enum):
    """What an edit achieved. Of two leads, that with the lower value is followed first."""

    SURE = 0.0  # it undid something that is plainly wrong
    GROUP = 0.3  # the first failing group passes, and nothing that passed now fails
    KNOWN = 0.6  # what is left is exactly a known mistake
    RUNS = 0.9  # the error has gone
    CLOSER = 1.2  # more of the result is right
    OTHER = 2.2  # it made some difference


@dataclass(frozen=True)
class Step:
    """The code after some edits."""

    code: StudentCode
    attempt: Attempt
    edit: Edit | None = None  # the last of them
    before: "Step | None" = None
    gain: Gain = Gain.OTHER

    @property
    def path(self) -> list["Step"]:
        """From the first edit to this one."""
        return [*self.before.path, self] if self.before else []

    @property
    def is_right(self) -> bool:
        return not self.attempt.wrong

    @property
    def edits(self) -> list[Edit]:
        return [step.edit for step in self.path if step.edit]

    @property
    def is_in_one_line(self) -> bool:
        """Whether two of its edits are."""
        return len({self.code.line(edit.at) for edit in self.edits}) < len(self.edits)

    @property
    def is_roundabout(self) -> bool:
        """Whether its edits may be one change in two steps: a break, and then a repair."""
        first = self.path[0]
        assert first.before
        own = {_place(node) for node in first.before.code.parents}
        if any(_place(edit.at) not in own for edit in self.edits):
            return True
        if first.gain in (Gain.SURE, Gain.GROUP):
            return False
        if len(first.before.attempt.parts_right - first.attempt.parts_right) > 2:
            return True
        if first.gain == Gain.KNOWN:
            return False
        is_guess = first.gain != Gain.RUNS and any(edit.rank > Rank.LIKELY for edit in self.edits)
        return is_guess or self.is_in_one_line

    @property
    def is_proved(self) -> bool:
        """Whether this edit undoes a real mistake, whatever else is still wrong."""
        assert self.edit and self.before
        if self.gain == Gain.SURE:
            return len(self.attempt.wrong) <= len(self.before.attempt.wrong) + 1
        if self.gain != Gain.GROUP or self.edit.rank > Rank.POSSIBLE:
            return False
        before = self.before.attempt
        mended = [before.suite.cases[number].expected for number in before.first_failures]
        return sum(map(is_distinctive, mended)) > (self.edit.rank > Rank.LIKELY)


class Search:
    def __init__(self, bench: Bench, start: Step) -> None:
        self._bench, self._start = bench, start
        self._queue: list[tuple[float, int, Callable[[], Step | None]]] = []
        self._order = itertools.count()
        self._most_edits = MOST_EDITS
        self._proved: list[Step] = []
        self._seen: set[str] = set()  # the results of the leads so far

    def best(self, seconds: float, most_edits: int = MOST_EDITS) -> Step | None:
        """A whole mend, or else the furthest that proved edits get in the time."""
        self._most_edits = most_edits
        stop_at = max(0.0, self._bench.seconds_left - seconds)
        self._expand(self._start, 0)
        while self._queue:
            cost, _, work = heapq.heappop(self._queue)
            if self._bench.seconds_left < (stop_at if cost >= Rank.LIKELY else 0):
                break
            if mended := work():
                return self._shortest(mended)
        return min(self._proved, key=lambda s: (len(s.attempt.wrong), s.gain.value), default=None)

    def _push(self, cost: float, work: Callable[..., Step | None], *arguments: Any) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), lambda: work(*arguments)))

    def _expand(self, step: Step, cost: float) -> None:
        """The edits of each rank are made only when their turn comes."""
        run = self._bench.watch(step.code, step.attempt.example)
        suspects, ready = self._suspects(step, run), [*statements.edits(run), *operands.edits(run)]

        def add(rank: Rank) -> None:
            edits = [*(edit for edit in ready if edit.rank == rank), *patterns.edits(run, rank)]
            for edit in _worth_trying(edits, run):
                is_elsewhere = bool(suspects) and step.code.statement(edit.at) not in suspects
                self._push(cost + rank + 0.6 * is_elsewhere, self._try, step, edit, cost)

        for rank in Rank:
            self._push(cost + rank, add, rank)

    def _suspects(self, step: Step, run: Run) -> set[ast.AST]:
        """The statement that raised, or else those that a passing case doesn't reach."""
        if run.failed_at:
            return {step.code.statement(run.failed_at)}
        if step.attempt.is_at_an_edge:
            return run.reached - self._bench.watch(step.code, 0).reached
        return set()

    def _try(self, step: Step, edit: Edit, cost: float) -> Step | None:
        code = step.code.varied(edit.changes)
        if not (function := self._bench.function(code)):
            return None
        outcome = self._bench.outcome(function, step.attempt.example)
        gain = _first_impression(step.attempt, outcome, edit)
        if gain is None or (self._most_edits == 1 and gain not in (Gain.SURE, Gain.GROUP)):
            return None
        if gain in (Gain.SURE, Gain.GROUP, Gain.KNOWN):
            return self._follow(step, edit, code, function, gain, cost)
        if not step.before or (gain == Gain.RUNS and len(step.path) + 1 < MOST_EDITS):
            later = cost + _handicap(edit, gain) + Rank.LIKELY
            self._push(later, self._follow, step, edit, code, function, gain, cost)
        return None

    def _follow(
        self, step: Step, edit: Edit, code: StudentCode, function: Any, hope: Gain, cost: float
    ) -> Step | None:
        """Try a promising variant on all the cases."""
        if not (attempt := self._attempt(function, step.attempt, hope)):
            return None
        new = Step(code, attempt, edit, step, _gain(step.attempt, attempt, hope))
        if new.is_right:
            return new
        if all(each.is_proved for each in new.path):
            self._proved.append(new)
        results = repr([(outcome.value, outcome.error) for outcome in attempt.outcomes])
        is_deep = len(new.path) >= (MOST_EDITS if step.edit is None or step.is_proved else 2)
        if self._most_edits > 1 and not is_deep and results not in self._seen:
            self._seen.add(results)
            cost += _handicap(edit, new.gain)
            self._push(cost + Rank.SURE, self._expand, new, cost)
        return None

    def _attempt(self, function: Any, before: Attempt, hope: Gain) -> Attempt | None:
        """None if it is soon plain that one case was luck, or if the time runs out."""
        suite, outcomes = before.suite, {}
        others = [number for number in range(len(suite.cases)) if number not in before.wrong]
        for number in dict.fromkeys([*before.first_failures, *others, *before.wrong]):
            outcome = outcomes[number] = self._bench.outcome(function, number)
            if outcome.error in (STOPPED, "MemoryError") or self._bench.seconds_left < -0.2:
                return None
            is_wrong = not _is_right(outcome, before, number)
            is_second = len(outcomes) == 2 and is_wrong
            if hope == Gain.KNOWN and is_second and not _is_known(outcome, suite, number):
                return None
            if hope == Gain.GROUP and is_wrong and number in others[:2] and not before.is_constant:
                return None
        return Attempt(suite, [outcomes[number] for number in sorted(outcomes)])

    def _shortest(self, mended: Step) -> Step:
        """The last edit may be enough by itself."""
        edit = mended.edit
        assert edit
        if len(mended.path) > 1 and (alone := self.applied(edit)) and alone.is_right:
            return alone
        return mended

    def applied(self, edit: Edit) -> Step | None:
        """The student's own code with just one edit, if that edit can stand alone."""
        start = self._start
        if not all(node in start.code.parents for node in edit.changes):
            return None
        code = start.code.varied(edit.changes)
        function = self._bench.function(code)
        attempt = function and self._attempt(function, start.attempt, Gain.OTHER)
        return Step(code, attempt, edit, start) if attempt else None


def _worth_trying(edits: list[Edit], run: Run) -> Iterator[Edit]:
    """Those that could change this run. A slip made in several places is also undone in all."""
    families = defaultdict(list)
    for edit in edits:
        if edit.family and edit.rank < Rank.LONG_SHOT:
            families[edit.name, edit.family].append(edit)
        if _was_reached(edit, run):
            yield edit
    for members in families.values():
        if len(members) > 1 and (reached := [each for each in members if _was_reached(each, run)]):
            changes = {
                old: new for edit in [reached[0], *members] for old, new in edit.changes.items()
            }
            yield replace(reached[0], changes=changes)


def _was_reached(edit: Edit, run: Run) -> bool:
    return any(run.code.statement(node) in run.reached for node in edit.changes)


def _place(node: Any) -> tuple[Any, ...]:
    return type(node), getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _handicap(edit: Edit, gain: Gain) -> float:
    return gain.value + (0.3 if gain.value <= Gain.KNOWN.value else 0.7) * max(0, edit.rank - 2)


def _is_right(outcome: Outcome, attempt: Attempt, number: int) -> bool:
    return outcome.matches(Outcome(attempt.suite.cases[number].expected), attempt.suite.close)


def _is_known(outcome: Outcome, suite: Suite, number: int) -> bool:
    return any(outcome.matches(known.outcomes[number], suite.close) for known in suite.mistakes)


def _first_impression(before: Attempt, outcome: Outcome, edit: Edit) -> Gain | None:
    """What an edit may have achieved, going by one case."""
    suite, number, old = before.suite, before.example, before.outcome
    if _is_right(outcome, before, number):
        return Gain.SURE if edit.rank == Rank.SURE else Gain.GROUP
    if outcome.error == STOPPED or (outcome.matches(old, suite.close) and not old.error):
        return None
    if outcome.error:
        has_moved_on = old.error and edit.rank <= Rank.LIKELY and edit.is_python
        return Gain.OTHER if has_moved_on and outcome.message != old.message else None
    if edit.rank == Rank.SURE:
        return Gain.SURE
    is_telling = is_distinctive(outcome.value) or edit.rank == Rank.LIKELY
    if is_telling and _is_known(outcome, suite, number):
        return Gain.KNOWN
    if old.error or (old.value is None and outcome.value is not None):
        return Gain.RUNS
    if _parts_right(outcome, before) > _parts_right(old, before):
        return Gain.CLOSER
    return Gain.OTHER if edit.rank == Rank.LIKELY else None


def _gain(before: Attempt, after: Attempt, hope: Gain) -> Gain:
    if hope == Gain.SURE or not after.wrong:
        return hope
    if set(after.wrong) <= set(before.wrong) - set(before.first_failures):
        return Gain.GROUP
    if (known := best_match(after)) and not after.is_constant and not after.outcome.error:
        return Gain.KNOWN if known.is_exact or not after.is_at_an_edge else Gain.CLOSER
    if hope in (Gain.GROUP, Gain.KNOWN):
        is_better = len(after.wrong) < len(before.wrong)
        return Gain.RUNS if before.outcome.error else Gain.CLOSER if is_better else Gain.OTHER
    return hope


def _parts_right(outcome: Outcome, attempt: Attempt) -> int:
    got, want = leaves(outcome.value), leaves(attempt.expected)
    close = attempt.suite.close
    numbers = [x for x in got if isinstance(x, int | float)]
    found = sum(any(close(x, w) for x in numbers) for w in want if isinstance(w, int | float))
    return found + (len(got) == len(want))
