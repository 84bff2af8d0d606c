"""Generate an exercise's cases from a seed, and prove that they tell right from wrong."""

import contextlib
import inspect
import json
import pickle
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..course import CourseError
from .authoring import Exercise, Group, KnownMistake, source_of
from .calling import call_all
from .cases import Case, Handout, Mistake, Outcome, Questions, Suite
from .diagnosis.diagnosing import from_results
from .diagnosis.reading.hard_coding import with_needs
from .diagnosis.student_code import StudentCode
from .judging import judge
from .states import State
from .values import pack, unpack

PUBLIC_SEED = 0
ATTEMPTS = 40  # at a whole suite
REDRAWS = 1000  # of a case that its generator turns down
REPEATS = 100  # of a public case, before its group is taken to have no other

Draw = list[tuple[str, dict[str, Any]]]  # each case's group, and its packed inputs


@dataclass(frozen=True)
class CaseMaker:
    """Makes the suites of one exercise."""

    unit: str
    exercise: Exercise
    solution: Callable[..., Any]
    source: str  # of the solution, and then of the functions that it calls
    stub: Callable[..., Any]
    handout: Handout

    def public_suite(self) -> Suite:
        """The first suite that passes the proof. If none does, the author is told why."""
        for attempt in range(ATTEMPTS):
            suite = self._suite(self._draw(PUBLIC_SEED, attempt, set()))
            if not (weakness := self._weakness(suite)):
                return self._for_students(suite)
        raise CourseError(f"{self.unit}, {self.exercise.name}: {weakness}")

    def private_suite(self, seed: int, public: Suite) -> Suite:
        """Fresh cases of the same kinds as the `public` ones, which `build` has proved.

        An unlucky seed must not stop a class from being graded. If no draw passes the proof by
        itself, the public cases go in beside the fresh ones, and supply what those lack.
        """
        used = {json.dumps(case.inputs) for case in public.cases}
        usable: Draw = []
        for attempt in range(ATTEMPTS):
            with contextlib.suppress(CourseError):  # a rare input that the solution refuses
                draw = self._draw(seed, attempt, used)
                suite = self._suite(draw)
                if not self._weakness(suite):
                    return suite
                usable = draw
        both = usable + [(case.group, case.inputs) for case in public.cases]
        return self._suite([pair for group in public.groups for pair in both if pair[0] == group])

    def _draw(self, seed: int, attempt: int, used: set[str]) -> Draw:
        """Each group has a stream of its own, so adding one leaves the others as they were."""
        draw = []
        for group in self.exercise.groups:
            stream = zlib.crc32(f"{self.exercise.name}/{group.name}".encode())
            rng = np.random.default_rng([seed, stream, attempt])
            draw += [(group.name, self._inputs(group, rng, used)) for _ in range(group.count)]
        return draw

    def _inputs(self, group: Group, rng: np.random.Generator, used: set[str]) -> dict[str, Any]:
        """One case. It repeats one that is `used` only if the group has no other."""
        repeats = []
        for _ in range(REDRAWS):
            if (case := group.generate(rng)) is None:
                continue
            text = json.dumps({name: pack(value) for name, value in case.items()})
            if text not in used:
                return json.loads(text)
            repeats.append(text)
            if len(repeats) == REPEATS:
                break
        if not repeats:
            raise CourseError(f"{self.exercise.name}: the cases with {group.name} are too rare.")
        return json.loads(repeats[0])

    def _suite(self, draw: Draw) -> Suite:
        """Record what the solution, and each known mistake, does with these inputs."""
        exercise, parameters = self.exercise, list(inspect.signature(self.solution).parameters)
        questions = Questions.of(parameters, exercise.observer, [inputs for _, inputs in draw])
        cases = []
        for (group, inputs), outcome in zip(draw, call_all(self.solution, questions), strict=True):
            if outcome.error or outcome.changed or '{"other":' in json.dumps(outcome.value):
                raise CourseError(
                    f"{self.unit}, {exercise.name}: the solution must return plain data and leave "
                    f"its arguments alone, but on a case with {group} it gave {str(outcome)[:500]}"
                )
            cases.append(Case(group, inputs, outcome.value))
        return Suite(
            exercise.name,
            self.unit,
            parameters,
            exercise.observer,
            exercise.tolerance,
            exercise.floor,
            exercise.section,
            exercise.hints,
            {group.name: group.points for group in exercise.groups},
            cases,
            [_recorded(known, questions) for known in exercise.mistakes],
        )

    def _for_students(self, suite: Suite) -> Suite:
        """With what it takes to explain a failure, which the private cases never do."""
        cases = [self._with_working(case) for case in suite.cases]
        mistakes = list(map(_with_ignored, suite.mistakes, self.exercise.mistakes))
        handout = with_needs(self.handout, self.source, cases)
        return replace(suite, cases=cases, mistakes=mistakes, handout=handout)

    def _with_working(self, case: Case) -> Case:
        if not self.exercise.steps:
            return case
        inputs = {name: unpack(item) for name, item in case.inputs.items()}
        try:
            return replace(case, working=[_as_text(step) for step in self.exercise.steps(**inputs)])
        except Exception as error:
            where = f"{self.unit}, {self.exercise.name}: on a case with {case.group}"
            raise CourseError(f"{where}, the working raised {error!r}.") from error

    def _weakness(self, suite: Suite) -> str:
        """Why a suite fails the proof; empty if it passes."""
        if judge(suite, call_all(self.solution, suite.questions())).state != State.CORRECT:
            return "the solution does not earn full marks: it answers differently each time."
        if judge(suite, call_all(self.stub, suite.questions())).points:
            return "the stub earns marks."
        if judge(suite, [Outcome(suite.cases[0].expected)] * len(suite.cases)).points:
            return "a constant answer earns marks."
        for mistake in suite.mistakes:
            verdict = judge(suite, mistake.outcomes)
            if verdict.state == State.CORRECT:
                return f"the known mistake {mistake.name!r} loses no marks."
            causes = from_results(suite, mistake.outcomes).causes
            if (named := causes[0].name if causes else "") != mistake.name:
                return f"the known mistake {mistake.name!r} is diagnosed as {named!r}."
            if {"NameError", "UnboundLocalError"} & {o.error for o in mistake.outcomes}:
                return f"the known mistake {mistake.name!r} uses an undefined name."
        return ""


def _recorded(known: KnownMistake, questions: Questions) -> Mistake:
    """Students get this, so it holds none of the mistake's code, which may show the solution."""
    if callable(known.advice):
        cases = [{name: pickle.loads(v) for name, v in case.items()} for case in questions.inputs]
        advice = [known.advice(case) for case in cases]
    else:
        advice = [known.advice]
    outcomes = [
        Outcome(outcome.value, outcome.error, outcome.message, changed=outcome.changed)
        for outcome in call_all(known.function, questions)
    ]
    return Mistake(known.name, known.section, outcomes, advice)


def _with_ignored(mistake: Mistake, known: KnownMistake) -> Mistake:
    code = StudentCode.parsed(source_of(known.function, "mistake"), {})
    ignores = [at for at, name in enumerate(code.parameters) if name in code.unused]
    return replace(mistake, ignores=ignores)


def _as_text(step: str | pd.DataFrame) -> str:
    if isinstance(step, pd.DataFrame):
        return step.to_string(float_format="{:.4g}".format)
    return step
