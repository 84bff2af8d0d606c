"""Which of the things that can be seen in a wrong answer to give as its cause.

A diagnosis is a claim. So the kinds of evidence are taken in order of their strength, and a weak
one speaks only when the stronger, and the search for a mend, have nothing to say.
"""

from .attempts import Attempt
from .causes import Cause
from .errors import explaining
from .known_mistakes import Match, best_match, second_cause, traces
from .reading import forms, hard_coding, outside, pitfalls, results, unfinished
from .watching import Run


def certain(run: Run, attempt: Attempt) -> Cause | None:
    """A way in which the result doesn't come from the arguments alone."""
    return (
        outside.notebook_variable(run, attempt.suite)
        or outside.overwritten_argument(run)
        or outside.kept_between_calls(run)
    )


def plain(run: Run, attempt: Attempt) -> list[Cause]:
    """What can be told with confidence, and with no search."""
    match = believable_match(run, attempt)
    if cause := certain(run, attempt) or results.changed_argument(attempt):
        return [cause]
    if attempt.outcome.error:
        cause = _of_the_error(run, attempt, is_known=bool(match))
    else:
        cause = _in_the_code(run, attempt)
    if not cause and attempt.outcome.value is None and (not match or attempt.is_constant):
        cause = unfinished.none_returned(run)
    if not cause and match and is_at_odds(run, match) and not attempt.outcome.error:
        cause = unfinished.unwritten_branch(run)
    if cause:
        return [cause]
    if match and (attempt.outcome.error or not attempt.is_constant):
        return list(filter(None, [match.cause(attempt.example), second_cause(attempt, match)]))
    return list(filter(None, [results.exact_relation(attempt)]))


def last_resorts(run: Run, attempt: Attempt) -> list[Cause]:
    if attempt.outcome.error:
        return list(filter(None, [explaining.describe(run) or unfinished.unused_argument(run)]))
    match = believable_match(run, attempt)
    cause = (
        hard_coding.numbers(run, attempt)
        or unfinished.unwritten_branch(run)
        or pitfalls.only_the_last_pass(run)
        or pitfalls.nested_instead_of_paired(run, attempt)
        or pitfalls.probability_among_logs(run)
        or pitfalls.first_of_repeats(run)
        or pitfalls.key_never_found(run)
        or unfinished.unused_argument(run)
        or (match.cause(attempt.example) if match and match.is_exact else None)
        or unfinished.unused_dict_values(run, attempt)
        or unfinished.logs_never_undone(run, attempt)
        or pitfalls.total_not_yet_complete(run)
        or unfinished.placeholder(run, attempt)
    )
    if not cause and (causes := traces(attempt, _used(run))):
        return causes
    cause = (
        cause
        or unfinished.only_some_items(run)
        or unfinished.unused_value(run)
        or unfinished.marked_unfinished(run)
        or pitfalls.first_nan(run, attempt)
        or forms.looping_over_too_few(run, attempt)
        or forms.wrong_form(attempt)
    )
    return [cause] if cause else []


def believable_match(run: Run, attempt: Attempt) -> Match | None:
    """A known mistake with the same results, unless the code denies it or they could be chance."""
    match = best_match(attempt)
    if not match or attempt.outcome.error:
        return match
    if attempt.is_telling:
        return match
    if is_at_odds(run, match) and not (attempt.is_at_an_edge or attempt.is_constant):
        return None
    is_firm = (match.is_exact or attempt.is_at_an_edge) and not unfinished.placeholder(run, attempt)
    return match if is_firm else None


def is_at_odds(run: Run, match: Match) -> bool:
    """Whether the code reads an argument, though the known mistake is to leave it out."""
    return bool(_used(run) & set(match.mistake.ignores))


def _used(run: Run) -> set[int]:
    """The positions of the arguments whose values the code reads."""
    dicts = [name for name, value in run.arguments.items() if isinstance(value, dict)]
    idle = [*run.code.unused, *(name for name in run.code.only_looped_over if name in dicts)]
    return {at for at, name in enumerate(run.code.parameters) if name not in idle}


def _in_the_code(run: Run, attempt: Attempt) -> Cause | None:
    cause = (
        pitfalls.quoted_argument(run)
        or hard_coding.labels(run, attempt)
        or pitfalls.lost_update(run)
        or pitfalls.else_of_a_loop(run)
        or pitfalls.never_beaten(run)
        or pitfalls.whole_list_compared(run)
        or pitfalls.missing_brackets_beside_and(run)
        or unfinished.never_fitted(run)
    )
    if not cause and attempt.outcome.value is None:
        return unfinished.unwritten_branch(run)
    return cause


def _of_the_error(run: Run, attempt: Attempt, is_known: bool) -> Cause | None:
    """None if an author's known mistake, which can speak of the exercise, says it better."""
    if run.error is None:  # it was the observer that refused the result
        if cause := unfinished.never_fitted(run) or hard_coding.labels(run, attempt):
            return cause
        is_ours = attempt.outcome.error == "TypeError" and not is_known
        return Cause("the wrong kind of result", attempt.outcome.message) if is_ours else None
    is_lookup = isinstance(run.error, LookupError | ValueError | ZeroDivisionError)
    if is_lookup and (cause := pitfalls.quoted_argument(run) or hard_coding.labels(run, attempt)):
        return cause
    cause = explaining.explain(run)
    if not attempt.is_at_an_edge:
        return cause
    if is_known and (not cause or isinstance(run.error, KeyError)):
        return None
    return cause or explaining.describe(run)
