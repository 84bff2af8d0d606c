"""Draw an exercise's cases from a seed, and prove that they tell right from wrong."""

import inspect
import json
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..course import CourseError
from .authoring import Exercise, Group
from .calling import call_all
from .cases import Case, Mistake, Outcome, Suite
from .judging import judge
from .values import pack, unpack

PUBLIC_SEED = 0
ATTEMPTS = 40
REDRAWS = 1000


def draw(
    unit: str,
    exercise: Exercise,
    solution: Callable[..., Any],
    stub: Callable[..., Any],
    seed: int,
    seen: Sequence[Case] = (),
) -> Suite:
    """The first draw from `seed` that passes the proof. It repeats no case that is `seen`."""
    used = {json.dumps(case.inputs) for case in seen}
    for attempt in range(ATTEMPTS):
        suite = _record(unit, exercise, solution, _inputs(exercise, seed, attempt, used))
        if not (problem := _weakness(suite, solution, stub)):
            return suite
    raise CourseError(f"{unit}, {exercise.name}: {problem}")


def _inputs(
    exercise: Exercise, seed: int, attempt: int, used: set[str]
) -> list[tuple[str, dict[str, Any]]]:
    """Each group has a stream of its own, so adding one leaves the others' cases as they were."""
    drawn = []
    for group in exercise.groups:
        stream = zlib.crc32(f"{exercise.name}/{group.name}".encode())
        rng = np.random.default_rng([seed, stream, attempt])
        drawn += [(group.name, _case(exercise, group, rng, used)) for _ in range(group.count)]
    return drawn


def _case(
    exercise: Exercise, group: Group, rng: np.random.Generator, used: set[str]
) -> dict[str, Any]:
    for _ in range(REDRAWS):
        if (case := group.generate(rng)) is not None:
            text = json.dumps({name: pack(value) for name, value in case.items()})
            if text not in used:
                return json.loads(text)
    raise CourseError(f"{exercise.name}: the cases with {group.name} are too few or too rare.")


def _record(
    unit: str,
    exercise: Exercise,
    solution: Callable[..., Any],
    drawn: list[tuple[str, dict[str, Any]]],
) -> Suite:
    parameters = list(inspect.signature(solution).parameters)
    inputs = [case for _, case in drawn]
    questions = {"parameters": parameters, "observer": exercise.observer, "inputs": inputs}
    cases = []
    for (group, case), outcome in zip(drawn, call_all(solution, questions), strict=True):
        if "value" not in outcome or "changed" in outcome or '"other"' in json.dumps(outcome):
            raise CourseError(
                f"{unit}, {exercise.name}: the solution must return plain data and leave its "
                f"arguments alone, but on a case with {group} it gave {str(outcome)[:500]}"
            )
        cases.append(Case(group, case, outcome["value"]))
    mistakes = []
    for known in exercise.mistakes:
        if callable(known.advice):
            advice = [known.advice({k: unpack(v) for k, v in case.items()}) for case in inputs]
        else:
            advice = [known.advice]
        outcomes = [_without_code(outcome) for outcome in call_all(known.function, questions)]
        mistakes.append(Mistake(known.name, known.section, outcomes, advice))
    groups = {group.name: group.points for group in exercise.groups}
    return Suite(
        exercise.name,
        unit,
        parameters,
        exercise.observer,
        exercise.tolerance,
        exercise.floor,
        exercise.section,
        exercise.hints,
        groups,
        cases,
        mistakes,
    )


def _without_code(outcome: Outcome) -> Outcome:
    kept = ("value", "error", "message", "changed")
    return {key: outcome[key] for key in kept if key in outcome}


def _weakness(suite: Suite, solution: Callable[..., Any], stub: Callable[..., Any]) -> str:
    if judge(suite, call_all(solution, suite.questions())).state != "correct":
        return "the solution does not earn full marks: it answers differently each time."
    if judge(suite, call_all(stub, suite.questions())).points:
        return "the stub earns marks."
    if judge(suite, [{"value": suite.cases[0].expected}] * len(suite.cases)).points:
        return "a constant answer earns marks."
    for mistake in suite.mistakes:
        verdict = judge(suite, mistake.outcomes)
        if verdict.points == suite.points:
            return f"the known mistake {mistake.name!r} loses no marks."
        if verdict.mistake != mistake.name:
            return f"the known mistake {mistake.name!r} is diagnosed as {verdict.mistake!r}."
        if {"NameError", "UnboundLocalError"} & {o.get("error") for o in mistake.outcomes}:
            return f"the known mistake {mistake.name!r} uses an undefined name."
    return ""
