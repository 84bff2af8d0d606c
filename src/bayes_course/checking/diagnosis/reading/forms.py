"""A result of the wrong type, or with the wrong labels, order or length."""

import ast
import difflib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...comparing import difference, entries, kind, within, written
from ..attempts import Attempt
from ..causes import Cause
from ..kinds import counted, listed, shown
from ..student_code import called
from ..watching import Run

_near = within(1e-4, 1e-12)


def wrong_form(attempt: Attempt) -> Cause | None:
    """The result has the wrong type, labels, length or order, on all the first failures."""
    readings = (_uncounted, _wrong_kind, _wrong_labels, _wrong_order, _wrong_length)
    got, want = attempt.outcome.value, attempt.expected
    for reading in readings if attempt.pairs else ():
        causes = [reading(*pair) for pair in attempt.pairs]
        if all(causes) and len({cause.name for cause in causes if cause}) == 1:
            return reading(got, want)
    return None


def _inside(reading: Callable[[Any, Any], Cause | None], got: Any, want: Any) -> Cause | None:
    """The same reading, of the first item in which it finds anything."""
    if isinstance(want, list) and isinstance(got, list):
        items = list(zip(got, want, strict=False))
    elif isinstance(want, dict) and kind(got) == kind(want) and "set" not in want:
        theirs = entries(got)
        items = [(theirs[key], item) for key, item in entries(want).items() if key in theirs]
    else:
        return None
    return next(filter(None, (reading(*pair) for pair in items)), None)


def _uncounted(got: Any, want: Any) -> Cause | None:
    is_words = isinstance(got, list) and got and all(isinstance(item, str) for item in got)
    if is_words and isinstance(want, dict) and Counter(got) == entries(want):
        advice = "You have gathered the right items in a list, but they are never counted."
        return Cause("the last step left out", advice)
    return _inside(_uncounted, got, want)


def _wrong_kind(got: Any, want: Any) -> Cause | None:
    words = difference(got, want, lambda *_: True) or ""
    if not words.startswith("Expected a") and not words.startswith(("Expected l", "Expected t")):
        return None
    if kind(got) != kind(want):
        advice = f"Your function returns {kind(got)}, where the exercise asks for {kind(want)}."
        return Cause("the wrong kind of result", f"{advice} Is a last step still to be written?")
    inner = _inside(_wrong_kind, got, want)
    advice = (
        inner.advice.replace("Your function returns", "Inside your result is") if inner else words
    )
    return Cause("the wrong kind of result", advice)


def _wrong_labels(got: Any, want: Any) -> Cause | None:
    if kind(got) != kind(want) or not isinstance(want, dict) or "set" in want:
        return _inside(_wrong_labels, got, want)
    theirs, ours = entries(got), entries(want)
    missing = [key for key in ours if key not in theirs]
    extra = [key for key in theirs if key not in ours]
    what = "rows" if "table" in want else "entries"
    if missing and extra:
        if difflib.get_close_matches(str(missing[0]).lower(), [str(e).lower() for e in extra]):
            advice = (
                f"Your result has {listed(extra)} where the exercise asks for {listed(missing)}."
            )
            return Cause("a label spelt differently", advice)
        advice = f"Your result is labelled by {listed(theirs)}, and should be by {listed(ours)}."
        return Cause("the wrong labels", advice)
    if missing:
        return Cause(f"{what} left out", f"Nothing is ever put in for {listed(missing)}.")
    if extra:
        return Cause(f"{what} that should not be there", f"Your result keeps {listed(extra)}.")
    return _swapped_entries(theirs, ours) or _inside(_wrong_labels, got, want)


def _swapped_entries(theirs: dict[Any, Any], ours: dict[Any, Any]) -> Cause | None:
    wrong = [key for key in ours if difference(theirs[key], ours[key], _near) is not None]
    given, wanted = ([written(each[key]) for key in wrong] for each in (theirs, ours))
    if len(wrong) < 2 or sorted(given) != sorted(wanted):
        return None
    other = wrong[wanted.index(given[0])]
    advice = f"The values are right, but what you give {shown(wrong[0])} belongs to {shown(other)}."
    return Cause("values under the wrong labels", advice)


def _wrong_order(got: Any, want: Any) -> Cause | None:
    if not (isinstance(got, list) and isinstance(want, list)) or len(want) < 3:
        return None
    if sorted(map(written, got)) != sorted(map(written, want)):
        return None
    cause = Cause("the wrong order", "The items are right, but they come in another order.")
    if difference(got[::-1], want, _near) is None:
        return replace(cause, advice="The items are right, but they come back to front.")
    return cause


def _wrong_length(got: Any, want: Any) -> Cause | None:
    if not (isinstance(got, list) and isinstance(want, list)) or len(got) == len(want):
        return None
    shorter, longer = sorted(([*map(written, got)], [*map(written, want)]), key=len)
    remaining = iter(longer)
    if not shorter or not all(item in remaining for item in shorter):
        return None
    gap = counted(len(longer) - len(shorter), "item")
    if len(got) < len(want):
        return Cause("items left out", f"What you return is right, but it lacks {gap}.")
    advice = f"The right items are there, in order, but with {gap} too many among them."
    return Cause("items that should not be there", advice)


def looping_over_too_few(run: Run, attempt: Attempt) -> Cause | None:
    """An entry is missing because the loop that makes the entries never meets its label."""
    got, want = attempt.outcome.value, attempt.expected
    if not (isinstance(want, dict) and kind(got) == kind(want)):
        return None
    made, missing = set(entries(got)), [key for key in entries(want) if key not in entries(got)]
    for loop in run.code.nodes(ast.For | ast.comprehension) if missing else ():
        items = loop.iter.func.value if called(loop.iter) in ("items", "keys") else loop.iter
        if run.tags(items) & {"DICT", "LIST", "SET"} and set(map(repr, run.value(items))) == set(
            map(repr, made)
        ):
            advice = (
                f"Your entries come from {run.code.text(items)}, which doesn't have "
                f"{listed(missing)}. The result needs an entry for that too."
            )
            return run.cause("looping over too few labels", advice, items)
    return None
