"""Which explanation an exception gets."""

from ..causes import Cause
from ..reading import pitfalls
from ..watching import Run
from . import calls, lookups, names, operators, unfit_values

# The more particular come first.
_EXPLAINERS = [
    names.unfinished,
    names.unknown_name,
    pitfalls.missing_brackets_beside_and,
    pitfalls.whole_list_compared,
    operators.many_truths,
    unfit_values.uncalled_method,
    unfit_values.none_used,
    unfit_values.view_used_as_list,
    names.unknown_attribute,
    calls.class_for_object,
    calls.not_a_function,
    lookups.bad_unpacking,
    lookups.missing_key,
    lookups.bad_position,
    lookups.bad_key,
    lookups.changed_while_looping,
    unfit_values.not_a_collection,
    operators.bad_arithmetic,
    calls.wrong_arguments,
    calls.unfit_argument,
]


def explain(run: Run) -> Cause | None:
    """A cause that the error itself makes plain."""
    if run.error is None or run.failed_at is None:
        return None
    return next(filter(None, (explainer(run) for explainer in _EXPLAINERS)), None)


def describe(run: Run) -> Cause | None:
    """What failed, and on which values. The cause may lie further up."""
    if run.error is None or run.failed_at is None:
        return None
    return operators.zero_divisor(run) or operators.unfit_operands(run)


def remarks(run: Run) -> list[str]:
    """What a call that failed was given. The fault may be in that, or in an earlier step."""
    return calls.refused(run) if run.error is not None else []
