"""Try answers on their cases, in one script after another, and keep the best that each has done."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..checking.cases import Outcome, Suite
from ..checking.judging import Verdict, judge
from ..checking.states import State
from ..sandbox.limits import Fault
from ..sandbox.runner import Answer, Response, Runner, Script


@dataclass(frozen=True)
class Trial:
    """One call of an answer on all of its cases."""

    script: Script
    is_at_check: bool
    response: Response
    verdict: Verdict
    is_as_when_alone: bool = False  # it repeated a wrong result of its slice's

    @property
    def is_right(self) -> bool:
        return self.verdict.state == State.CORRECT

    @property
    def is_blank(self) -> bool:
        """Whether there was only the stub to call, or nothing at all."""
        return self.verdict.state == State.NOT_ATTEMPTED or not self.response.is_defined

    @property
    def lacks_a_name(self) -> bool:
        return any(outcome.error == "NameError" for outcome in self.response.outcomes)

    @property
    def merit(self) -> tuple[float, ...]:
        """Points decide. Among equals, the one that says most about the student's work."""
        is_attempted = self.verdict.state != State.NOT_ATTEMPTED
        returns = any(not o.error and o.value is not None for o in self.response.outcomes)
        is_defined, points = self.response.is_defined, self.verdict.points
        return self.is_right, points, is_defined, is_attempted, not self.lacks_a_name, returns


class Trials:
    """The trials of one notebook on one set of suites: the private ones, or the public."""

    def __init__(
        self,
        suites: dict[str, Suite],
        is_as_when_alone: Callable[[Answer], bool] = lambda answer: False,
    ) -> None:
        self._suites, self._is_as_when_alone = suites, is_as_when_alone
        self.first: dict[str, Trial] = {}
        self.best: dict[str, Trial] = {}
        self.faults: dict[str, list[Fault]] = defaultdict(list)
        self.cell_failures: dict[str, Outcome] = {}  # by source
        self._alike: dict[str, list[Script]] = {}  # the scripts that did just as the best did

    def is_right(self, exercise: str) -> bool:
        return exercise in self.best and self.best[exercise].is_right

    def did_as_the_best(self, exercise: str, script: Script) -> bool:
        return script in self._alike[exercise]

    def run(
        self,
        runner: Runner,
        script: Script,
        exercises: Sequence[str],
        give_up: Callable[[str], bool] = lambda exercise: False,
        patience: float = 1,
    ) -> None:
        """Try each of the `exercises` until it is right, or it is time to `give_up` on it."""

        def is_done(exercise: str) -> bool:
            return exercise in self.best and (self.best[exercise].is_right or give_up(exercise))

        def examine(answer: Answer) -> bool:
            self._try(answer, script)
            return is_done(answer.exercise)

        wanted = [exercise for exercise in exercises if not is_done(exercise)]
        self.cell_failures |= runner.run(script, wanted, examine, patience)

    def has_faulted(self, exercise: str) -> bool:
        return bool(self.faults[exercise])

    def is_repeated_by(self, answer: Answer) -> bool:
        """Whether an answer does just what the best trial did, on the first case that it failed."""
        best, suite = self.best.get(answer.exercise), self._suites[answer.exercise]
        if not best or not (numbers := list(best.verdict.wrong[:1])):
            return False
        return _repeats(answer.call(suite.questions(numbers)), best.response, numbers, suite)

    def _try(self, answer: Answer, script: Script) -> None:
        exercise, suite = answer.exercise, self._suites[answer.exercise]
        best, response = self.best.get(exercise), None
        if best and not best.response.fault:
            # Most second chances change nothing, and one case of each lost group shows it.
            numbers = _one_for_each_group(suite, best.verdict.wrong)
            response = answer.call(suite.questions(numbers))
            if _repeats(response, best.response, numbers, suite):
                return self._alike[exercise].append(script)
        if not response or not response.fault:
            response = answer.call(suite.questions())
        if response.fault:
            self.faults[exercise].append(response.fault)
            verdict = Verdict(State.NOT_YET, 0, tuple(suite.groups))
        else:
            verdict = judge(suite, response.outcomes)
        is_alike = bool(verdict.wrong) and self._is_as_when_alone(answer)
        self._keep(exercise, Trial(script, answer.is_at_check, response, verdict, is_alike))

    def _keep(self, exercise: str, trial: Trial) -> None:
        self.first.setdefault(exercise, trial)
        best = self.best.setdefault(exercise, trial)
        is_later_check = trial.is_at_check and trial.script is best.script
        if (
            trial is best
            or trial.merit > best.merit
            or (is_later_check and trial.merit == best.merit)
        ):
            self.best[exercise], self._alike[exercise] = trial, [trial.script]


def _one_for_each_group(suite: Suite, numbers: Sequence[int]) -> list[int]:
    return list({suite.cases[number].group: number for number in numbers}.values())


def _repeats(response: Response, earlier: Response, numbers: list[int], suite: Suite) -> bool:
    if response.fault or response.is_defined != earlier.is_defined:
        return False
    pairs = zip(response.outcomes, (earlier.outcomes[number] for number in numbers), strict=True)
    return all(now.matches(then, suite.close) for now, then in pairs)
