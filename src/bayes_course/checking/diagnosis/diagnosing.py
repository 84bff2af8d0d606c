"""Name the mistakes in a wrong answer, from its results and, where that is at hand, its code.

A diagnosis is a claim. So the kinds of evidence are weighed in order of their strength, and a weak
one speaks only when the stronger have nothing to say.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..calling import calling
from ..cases import Outcome, Suite
from . import bounds, code_reading, hard_coding, result_reading
from .attempts import Attempt, is_distinctive
from .bench import Bench
from .causes import Cause, Diagnosis
from .edits.edit import LIBRARIES, Rank
from .errors import explaining
from .known_mistakes import best_match, second_cause, traces
from .searching import Gain, Search, Step
from .student_code import StudentCode
from .watching import Run

SECONDS = 1.4  # of processor time, for one diagnosis
SECONDS_TO_LOCATE = 0.2  # a known mistake that accounts for everything
SECONDS_FOR_A_SECOND = 0.5  # mistake, when one is plain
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
    """This runs nothing, and quotes nothing that the student's code said."""
    attempt = Attempt(suite, outcomes)
    if match := best_match(attempt):
        return Diagnosis(attempt.example, [match.cause(attempt.example)])
    cause = (
        _ERRORS.get(attempt.outcome.error)
        or result_reading.nothing_returned(attempt)
        or result_reading.changed_argument(attempt)
        or result_reading.exact_relation(attempt)
    )
    return Diagnosis(attempt.example, [cause] if cause else [])


def diagnose(
    function: Callable[..., Any], suite: Suite, outcomes: list[Outcome], seconds: float = SECONDS
) -> Diagnosis:
    """Watches the function, and tries variants of it. `outcomes` must be on public cases."""
    attempt, code = Attempt(suite, outcomes), StudentCode.of(function, suite.handout.supplied)
    if not code or attempt.outcome.error == "MemoryError":
        return from_results(suite, outcomes)
    code = replace(code, namespace=code.namespace | LIBRARIES)
    with calling(suite.questions()) as call, bounds.memory_limit():
        bench = Bench(suite, code, call, seconds)
        return _Inquiry(bench, Step(code, attempt)).diagnosis()


class _Inquiry:
    def __init__(self, bench: Bench, start: Step) -> None:
        self._bench, self._start, self._suite = bench, start, bench.suite
        attempt, function = start.attempt, bench.function(start.code)
        again = bench.pace_by(function, attempt.example) if function else Outcome()
        self._is_repeatable = again.matches(attempt.outcome, self._suite.close)
        self._run = bench.watch(start.code, attempt.example)

    def diagnosis(self) -> Diagnosis:
        attempt, run = self._start.attempt, self._run
        causes = list({cause.name: cause for cause in reversed(self._causes())}.values())[::-1]
        remarks = code_reading.warnings_given(run)
        if not causes:
            remarks += result_reading.remarks(attempt)
        return Diagnosis(attempt.example, causes[:MOST_CAUSES], remarks)

    def _causes(self) -> list[Cause]:
        start, run = self._start, self._run
        if cause := code_reading.notebook_variable(run, self._suite):
            return [cause]
        if cause := code_reading.overwritten_argument(run) or code_reading.kept_between_calls(run):
            return [cause]
        if not self._is_repeatable:
            return from_results(self._suite, start.attempt.outcomes).causes
        if cause := result_reading.changed_argument(start.attempt):
            return self._with_a_changed_argument(cause)
        return self._searched(start, run)

    def _with_a_changed_argument(self, cause: Cause) -> list[Cause]:
        """That is certain, and it must not hide a wrong result."""
        if node := code_reading.changed_in_place(self._run):
            cause = replace(cause, line=self._start.code.line(node))
        self._bench.overlooks_changed_arguments = True
        outcomes = [Outcome(o.value, o.error, o.message) for o in self._start.attempt.outcomes]
        rest = Step(self._start.code, Attempt(self._suite, outcomes))
        if rest.is_right:
            return [cause]
        run = self._bench.watch(rest.code, rest.attempt.example)
        return [cause, *self._searched(rest, run, is_second=True)]

    def _searched(self, step: Step, run: Run, is_second: bool = False) -> list[Cause]:
        plain = _plain_causes(step, run)
        mended, search = None, Search(self._bench, step)
        if bounds.is_safe_to_vary(step.code):
            match = best_match(step.attempt) if plain and plain[0].section else None
            if match and match.is_exact:
                mended = search.best(SECONDS_TO_LOCATE, most_edits=1)
            else:
                mended = search.best(SECONDS_FOR_A_SECOND if plain else SECONDS)
        if not mended:
            return plain or (traces(step.attempt) if is_second else _last_resorts(step, run))
        first = mended.path[0]
        if len(mended.path) == 1 and mended.is_right:
            return [self._cause(first, mended, search)]
        if plain and not _may_hide_another(step, mended):
            return plain
        if mended.is_one_change and first.gain not in (Gain.SURE, Gain.GROUP, Gain.KNOWN):
            return plain or traces(step.attempt) or [_only_the_place(mended)]
        causes = [self._cause(each, mended, search) for each in mended.path]
        if not mended.is_right:
            causes += _plain_causes(mended, self._watch(mended))
        is_denied = plain and plain[0].section and plain[0].name not in [c.name for c in causes]
        return plain if is_denied and not first.edit.is_python else causes  # type: ignore[union-attr]

    def _cause(self, step: Step, mended: Step, search: Search) -> Cause:
        """What one edit of a mend shows."""
        assert step.edit and step.before
        edited, before = step.edit.cause(self._start.code), step.before
        if before.attempt.outcome.error:
            return _of_an_error(edited, step, self._watch(before))
        if step.edit.is_python:
            return edited
        return _by_its_known_name(edited, self._with_only(step, mended, search))

    def _with_only(self, step: Step, mended: Step, search: Search) -> Attempt | None:
        """What the code does when this step's mistake is the only one left."""
        assert step.before and mended.edit
        if step is mended:
            return step.before.attempt
        other = search.applied(mended.edit) if len(mended.path) == 2 else None
        return other.attempt if other else step.before.attempt

    def _watch(self, step: Step) -> Run:
        return self._bench.watch(step.code, step.attempt.example)


def _may_hide_another(step: Step, mended: Step) -> bool:
    """Whether to trust several edits, or a partial mend, over a plain explanation.

    Two edits may only be a roundabout way to undo one mistake, by breaking the code and then
    repairing it.
    """
    first = mended.path[0]
    assert first.edit
    if first.gain == Gain.SURE:
        return True
    if mended.is_one_change or first.edit.rank > Rank.POSSIBLE:
        return False
    if step.attempt.outcome.error or step.attempt.outcome.value is None:
        return first.edit.is_python and first.edit.rank == Rank.LIKELY
    match = best_match(step.attempt)
    return not (match and match.is_exact) and (mended.is_right or first.gain == Gain.GROUP)


def _only_the_place(mended: Step) -> Cause:
    assert mended.edit
    advice = "All the rest is right. With only this line changed, every case passes."
    return Cause("the formula in one line", advice, mended.code.line(mended.edit.at))


def _plain_causes(step: Step, run: Run) -> list[Cause]:
    """What can be told with confidence, and with no search."""
    attempt = step.attempt
    match = best_match(attempt)
    known = [match.cause(attempt.example), second_cause(attempt, match)] if match else []
    if cause := code_reading.notebook_variable(run, attempt.suite):
        return [cause]
    if cause := result_reading.changed_argument(attempt):
        return [cause]
    if attempt.outcome.error:
        if cause := _from_the_error(attempt, run, is_known=bool(match)):
            return [cause]
        return list(filter(None, known))
    if cause := (
        hard_coding.labels(run, attempt)
        or code_reading.lost_update(run)
        or code_reading.never_beaten(run)
        or code_reading.whole_list_compared(run)
        or code_reading.never_fitted(run)
        or code_reading.missing_brackets_beside_and(run)
    ):
        return [cause]
    if attempt.outcome.value is None:
        return [code_reading.unwritten_branch(run) or code_reading.none_returned(run)]
    if match and not attempt.is_constant:
        is_telling = any(is_distinctive(attempt.outcomes[n].value) for n in attempt.first_failures)
        if match.is_exact or is_telling or attempt.is_at_an_edge:
            return list(filter(None, known))
    return list(filter(None, [result_reading.exact_relation(attempt)]))


def _from_the_error(attempt: Attempt, run: Run, is_known: bool) -> Cause | None:
    """None if an author's known mistake, which can speak of the exercise, says it better."""
    if run.error is None:  # it was the observer that refused the result
        if cause := code_reading.never_fitted(run) or hard_coding.labels(run, attempt):
            return cause
        is_ours = attempt.outcome.error == "TypeError" and not is_known
        return Cause("the wrong kind of result", attempt.outcome.message) if is_ours else None
    is_lookup = isinstance(run.error, LookupError | ValueError | ZeroDivisionError)
    if is_lookup and (cause := hard_coding.labels(run, attempt)):
        return cause
    cause = explaining.explain(run)
    if is_known and attempt.is_at_an_edge and (not cause or isinstance(run.error, KeyError)):
        return None
    return cause or (explaining.describe(run) if attempt.is_at_an_edge else None)


def _last_resorts(step: Step, run: Run) -> list[Cause]:
    attempt = step.attempt
    if attempt.outcome.error:
        cause = explaining.describe(run) or code_reading.unused_argument(run)
        return [cause] if cause else []
    match = best_match(attempt)
    if cause := (
        hard_coding.numbers(run, attempt)
        or code_reading.unwritten_branch(run)
        or code_reading.first_of_repeats(run)
        or (match.cause(attempt.example) if match and match.is_exact else None)
    ):
        return [cause]
    if cause := code_reading.unused_argument(run):
        return [cause]
    if causes := traces(attempt):
        return causes
    cause = (
        result_reading.placeholders(attempt)
        or code_reading.only_some_items(run)
        or code_reading.unused_value(run)
        or code_reading.marked_unfinished(run)
        or result_reading.wrong_form(attempt)
        or result_reading.missed_edge(attempt)
    )
    return [cause] if cause else []


def _of_an_error(edited: Cause, step: Step, run: Run) -> Cause:
    """The error's own explanation, unless the mend shows that its cause lies in another line."""
    assert step.before and step.edit
    plain = _plain_causes(step.before, run)
    if not plain:
        return edited
    is_likely = step.edit.rank <= Rank.LIKELY
    if is_likely and plain[0].line not in ("", edited.line) and step.is_right:
        return edited if step.edit.is_python or not step.before.attempt.is_at_an_edge else plain[0]
    mend = edited.mend if is_likely and plain[0].line in ("", edited.line) else ""
    return replace(plain[0], line=plain[0].line or (edited.line if mend else ""), mend=mend)


def _by_its_known_name(edited: Cause, attempt: Attempt | None) -> Cause:
    """The author's words say what the mistake means, and the edit says where it is."""
    match = best_match(attempt) if attempt and attempt.wrong else None
    if not attempt or not match or attempt.is_constant:
        return edited
    return replace(match.cause(attempt.example), line=edited.line, mend=edited.mend)
