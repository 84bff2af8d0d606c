"""Name the mistakes in a wrong answer, from its results and, where that is at hand, its code."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..calling import calling
from ..cases import Outcome, Suite
from . import bounds, weighing
from .attempts import Attempt, is_distinctive
from .bench import Bench
from .causes import Cause, Diagnosis
from .edits.edit import LIBRARIES, Rank
from .errors import explaining
from .known_mistakes import best_match
from .reading import hard_coding, outside, pitfalls, results
from .searching import Gain, Search, Step
from .student_code import StudentCode
from .watching import Run

# Of processor time, in the search.
SECONDS = 1.3
SECONDS_FOR_A_SECOND = 0.5  # mistake, when one is plain
SECONDS_TO_LOCATE = 0.2  # a known mistake that accounts for everything
MOST_CAUSES = 2

_ERRORS = {
    "ZeroDivisionError": Cause(
        "dividing by zero",
        "Something is divided by zero here. See what the exercise asks for in that situation, and "
        "deal with it before you divide.",
    ),
    "NameError": Cause(
        "an undefined name",
        "Python doesn't know that name. Check its spelling, and run the cell that defines it.",
    ),
    "NotImplementedError": Cause(
        "unfinished code",
        "A `raise NotImplementedError()` line was reached. Delete it once you have written your "
        "answer, and finish any earlier function that this one calls.",
    ),
    "MemoryError": Cause("out of memory", "Look for a list that never stops growing."),
}


def from_results(suite: Suite, outcomes: list[Outcome]) -> Diagnosis:
    """This runs nothing, and needs no source."""
    attempt = Attempt(suite, outcomes)
    if match := best_match(attempt):
        return Diagnosis(attempt.example, [match.cause(attempt.example)])
    cause = (
        _ERRORS.get(attempt.outcome.error)
        or results.nothing_returned(attempt)
        or results.changed_argument(attempt)
        or results.exact_relation(attempt)
    )
    return Diagnosis(attempt.example, [cause] if cause else [])


def diagnose(
    function: Callable[..., Any], suite: Suite, outcomes: list[Outcome], seconds: float = SECONDS
) -> Diagnosis:
    """`outcomes` must be on public cases. Live values can be anything, so reading them may fail."""
    with contextlib.suppress(Exception):
        return investigate(function, suite, outcomes, seconds)
    return from_results(suite, outcomes)


def investigate(
    function: Callable[..., Any], suite: Suite, outcomes: list[Outcome], seconds: float = SECONDS
) -> Diagnosis:
    """Watch the function, and try variants of it."""
    attempt, code = Attempt(suite, outcomes), StudentCode.of(function, suite.handout)
    if not code or attempt.outcome.error == "MemoryError":
        return from_results(suite, outcomes)
    code = replace(code, namespace=code.namespace | LIBRARIES)
    with calling(suite.questions()) as call, bounds.memory_limit(), bounds.steady_clock():
        inquiry = _Inquiry(Bench(suite, code, call, seconds), seconds / SECONDS)
        return inquiry.diagnosis(Step(code, attempt))


class _Inquiry:
    def __init__(self, bench: Bench, patience: float) -> None:
        self._bench, self._patience = bench, max(1.0, patience)
        self._other_mend = ""

    def diagnosis(self, start: Step) -> Diagnosis:
        attempt = start.attempt
        is_repeatable = self._bench.repeats(start.code, attempt.example, attempt.outcome)
        run = self._watch(start)
        if cause := weighing.certain(run, attempt):
            causes = [cause]
        elif not is_repeatable:  # it is random, say, so no variant could be compared with it
            causes = from_results(attempt.suite, attempt.outcomes).causes
        elif cause := results.changed_argument(attempt):
            causes = self._past_a_changed_argument(cause, start, run)
        else:
            causes = self._searched(start, run) or weighing.last_resorts(run, attempt)
        names = [cause.name for cause in causes]
        causes = [cause for at, cause in enumerate(causes) if cause.name not in names[:at]]
        remarks = pitfalls.warnings_given(run) + results.remarks(attempt)
        remarks += [] if causes else explaining.remarks(run)
        other_mend = "" if causes else self._other_mend
        remarks += (
            ["A small change makes every case pass, and `hint` shows it."] if other_mend else []
        )
        return Diagnosis(attempt.example, causes[:MOST_CAUSES], remarks, other_mend)

    def _past_a_changed_argument(self, cause: Cause, start: Step, run: Run) -> list[Cause]:
        """That mistake is certain, and it must not hide a wrong result."""
        if node := outside.changed_in_place(run):
            cause = replace(cause, line=start.code.line(node))
        self._bench.overlooks_changed_arguments = True
        outcomes = [Outcome(o.value, o.error, o.message) for o in start.attempt.outcomes]
        rest = Step(start.code, Attempt(start.attempt.suite, outcomes))
        return [cause] if rest.is_right else [cause, *self._searched(rest, self._watch(rest))]

    def _searched(self, start: Step, run: Run) -> list[Cause]:
        """The plain causes, as confirmed, located or overruled by the search for a mend."""
        plain, search = weighing.plain(run, start.attempt), Search(self._bench, start)
        match = best_match(start.attempt) if plain and plain[0].section else None
        if not bounds.is_safe_to_vary(start.code):
            mended = None
        elif match and weighing.is_at_odds(run, match):
            mended = search.best(SECONDS * self._patience)
        elif match and match.is_exact:
            mended = search.best(SECONDS_TO_LOCATE * self._patience, most_edits=1)
        else:
            mended = search.best((SECONDS_FOR_A_SECOND if plain else SECONDS) * self._patience)
        if not mended:
            return plain
        if len(mended.path) == 1 and mended.is_right:
            return self._of_one_edit(mended, plain, search)
        if mended.is_roundabout or (plain and not _could_hide_another(start.attempt, mended)):
            return plain
        found = [(step, self._cause(step, mended, search)) for step in mended.path]
        causes = [cause for step, cause in found if _is_believable(step, cause)]
        if not causes:
            return plain
        if not mended.is_right and all(edit.rank <= Rank.LIKELY for edit in mended.edits):
            causes += weighing.plain(self._watch(mended), mended.attempt)
        names = [cause.name for cause in causes]
        if not plain or not plain[0].section:
            return causes
        if plain[0].name in names:
            return causes + plain[1:]
        is_surer = mended.edits[0].is_python and (mended.is_right or mended.gain == Gain.SURE)
        return causes if is_surer else plain

    def _of_one_edit(self, mended: Step, plain: list[Cause], search: Search) -> list[Cause]:
        cause = self._cause(mended, mended, search)
        if plain and plain[0].name == hard_coding.NAME and cause.name != hard_coding.NAME:
            return plain  # the edit only gets round that, on these cases
        if _is_believable(mended, cause):
            return [cause]
        self._other_mend = cause.mend
        return plain

    def _cause(self, step: Step, mended: Step, search: Search) -> Cause:
        """What one edit of a mend shows."""
        assert step.edit and step.before
        edited = step.edit.cause(step.before.code)
        if not step.edit.is_python:
            edited = replace(edited, section=step.attempt.suite.section)
        if step.before.attempt.outcome.error:
            return _of_an_error(edited, step, self._watch(step.before))
        if step.edit.is_python:
            return edited
        others_mended = search.applied(mended.edits[-1]) if mended.path[:-1] == [step] else None
        return self._by_its_known_name(edited, step.edit.rank, others_mended or step.before)

    def _by_its_known_name(self, edited: Cause, rank: Rank, alone: Step) -> Cause:
        """The author's words say what a mistake means, and the edit says where it is.

        `alone` is the code with no other mistake in it, as nearly as that can be had.
        """
        attempt = alone.attempt
        if alone.is_right or attempt.is_constant:
            return edited
        match = weighing.believable_match(self._watch(alone), attempt)
        if not match or (rank <= Rank.LIKELY and not (attempt.is_telling or attempt.is_at_an_edge)):
            return edited
        return replace(match.cause(attempt.example), line=edited.line, mend=edited.mend)

    def _watch(self, step: Step) -> Run:
        return self._bench.watch(step.code, step.attempt.example)


def _could_hide_another(attempt: Attempt, mended: Step) -> bool:
    """Whether to trust several edits, or a partial mend, over a plain explanation."""
    first, edit = mended.path[0], mended.edits[0]
    if first.gain == Gain.SURE:
        return True
    if mended.is_in_one_line or edit.rank > Rank.POSSIBLE:
        return False
    if attempt.outcome.error in ("NameError", "UnboundLocalError") and not edit.how:
        return False  # any other variable would do away with that error
    if attempt.outcome.error or attempt.outcome.value is None:
        return edit.is_python and edit.rank == Rank.LIKELY
    return mended.is_right or first.gain == Gain.GROUP


def _is_believable(step: Step, cause: Cause) -> bool:
    """An edit can work by making up for a mistake in another place, or by luck at an edge."""
    assert step.edit and step.before
    if cause.name != step.edit.name or step.edit.rank == Rank.SURE:  # other evidence agrees
        return True
    if step.edit.rank == Rank.LONG_SHOT:
        return False
    before = step.before.attempt
    is_luck = before.is_at_an_edge and not any(is_distinctive(want) for _, want in before.pairs)
    return not (is_luck and len(step.path) > 1)


def _of_an_error(edited: Cause, step: Step, run: Run) -> Cause:
    """The error's own explanation, unless the mend shows that its cause lies in another line."""
    assert step.before and step.edit
    attempt = step.before.attempt
    if not (plain := weighing.plain(run, attempt)):
        return edited
    is_likely, is_here = step.edit.rank <= Rank.LIKELY, plain[0].line in ("", edited.line)
    if is_likely and is_here:
        return replace(plain[0], line=edited.line, mend=edited.mend)
    is_upstream = is_likely and step.is_right and (step.edit.is_python or not attempt.is_at_an_edge)
    return edited if is_upstream else plain[0]
