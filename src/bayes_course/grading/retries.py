"""Give each answer its chances, and gather the evidence from which its mark is decided.

1. The notebook from the top, judging each answer at its checks and at the end.
2. The cells in the order in which they were last run.
3. The answer with only what it needs, and no scratch work.
4. With right functions in place of the student's faulty other exercises.
5. With more time for the cells that were cut short.

An answer leaves as soon as it is right. A worker that has seen a private case or a solution gives
only marks. Whatever is quoted to a student comes from one that has seen neither. So an answer that
is expected to fail meets the public cases first, which mostly saves starting a second worker.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ..checking.cases import Outcome
from ..notebooks.slicing import Code, Slice
from ..notebooks.statements import ANY_NAME
from ..sandbox.limits import Fault
from ..sandbox.runner import Answer, CellHistory, Runner
from .answer_key import AnswerKey
from .cells_to_run import Scripts
from .trials import Trial, Trials

MOST_FAULTS = 3  # of one exercise in whole-notebook runs, since each may take the whole time limit
LAST_PATIENCE = 2  # a case gets twice the limit, once, before it is taken never to end


@dataclass(frozen=True)
class Evidence:
    """All that was found out about one answer."""

    related: Slice  # the code that bears on it
    first: Trial  # on the private cases, in the notebook as it stands
    best: Trial  # on the private cases, with the student's own code alone
    helped: Trial | None  # the best with stand-ins
    public: Trial | None  # `best` again on the public cases, in a worker that may be quoted
    failed_statements: dict[str, Outcome]  # that it needs; these may be quoted too
    faults: list[Fault]  # in any trial
    never_defined: list[str]  # the names that it uses, and that no cell gives a value


@dataclass(frozen=True)
class NotebookEvidence:
    answers: dict[str, Evidence]
    failed_cells: dict[str, Outcome]  # by source, from the top down; never to be quoted
    ran_out_of_time: bool


class Chances:
    def __init__(
        self, key: AnswerKey, scripts: Scripts, exercises: list[str], files: Mapping[str, bytes]
    ) -> None:
        self._key, self._scripts, self._exercises, self._files = key, scripts, exercises, files
        self._related = {name: scripts.code.related(name) for name in exercises}
        self._own, self._helped = Trials(key.private, self._is_as_when_alone), Trials(key.private)
        self._sliced_public = {name: Trials(key.public) for name in exercises}
        self._replayed_public = Trials(key.public)
        self._history = CellHistory()
        self._run_early: list[str] = []  # on the public cases, before the whole notebook
        self._solutions_sent: set[str] = set()  # to the worker that is running

    def give(self, expected_to_fail: Collection[str]) -> NotebookEvidence:
        """What is expected changes only the order of the work."""
        with self._key.sandbox.runner(self._files, self._history) as runner:
            self._run_early = self._safe_to_run_early(expected_to_fail)
            self._run_in_public(runner, self._run_early)
            failed_cells = self._run_whole(runner)
            for name in self._exercises:
                if self._only_lacks_its_helpers(name):
                    self._run_with_stand_ins(runner, name, whole_too=False)
        with self._key.sandbox.runner(self._files) as runner:
            dependent = [name for name in self._failing() if self._faulty_helpers(name)]
            self._run_slices(runner, [name for name in self._failing() if name not in dependent])
            for name in dependent:
                self._run_with_stand_ins(runner, name)
            runner.restart()
            self._run_slices(runner, [name for name in self._failing() if name in dependent])
        with self._key.sandbox.runner(self._files, self._history) as runner:
            self._run_patiently(runner)
            runner.restart()
            self._replay_in_public(runner)
        answers = {name: self._evidence(name) for name in self._exercises}
        return NotebookEvidence(answers, failed_cells, self._history.ran_out_of_time)

    def _safe_to_run_early(self, names: Collection[str]) -> list[str]:
        """Those that set no variable, use no file of the student's, and call none of the others."""
        return [
            name
            for name in self._exercises
            if name in names
            and not self._files
            and self._related[name].is_attempted
            and self._related[name].is_self_contained
            and self._related[name].functions & set(names) == {name}
        ]

    def _failing(self) -> list[str]:
        """The answers that may be in the notebook, and that have not earned full marks."""
        return [
            name
            for name in self._exercises
            if not (self._own.is_right(name) or self._helped.is_right(name))
            and (self._related[name].is_attempted or self._has_unknown_names())
        ]

    def _has_unknown_names(self) -> bool:
        return any(ANY_NAME in statement.imports for statement in self._scripts.code.statements)

    def _versions(self, name: str) -> int:
        return sum(name in statement.binds for statement in self._related[name].statements)

    def _run_whole(self, runner: Runner) -> dict[str, Outcome]:
        """Returns the errors of the cells that failed, from the top down."""
        self._own.run(runner, self._scripts.top_down, self._exercises, self._order_cannot_help)
        failed_cells = dict(self._own.cell_failures)
        if self._failing() and self._scripts.as_last_run:
            script = self._scripts.as_last_run
            self._own.run(runner, script, self._failing(), self._order_cannot_help)
        return failed_cells

    def _order_cannot_help(self, name: str) -> bool:
        """Whether running more of the notebook, or another order, would give the same again."""
        # A function that has hung once would only hang again, unless there is another version.
        if len(self._own.faults[name]) >= min(max(1, self._versions(name)), MOST_FAULTS):
            return True
        best = self._own.best[name]
        return self._related[name].is_self_contained and not (best.is_blank or best.lacks_a_name)

    def _run_in_public(self, runner: Runner, names: list[str]) -> None:
        """Later answers come first, since earlier ones may have upset them."""
        for name in reversed(names):
            if name not in self._sliced_public[name].best:
                script = self._scripts.without_scratch(name)[0]
                self._sliced_public[name].run(runner, script, [name], patience=LAST_PATIENCE)

    def _run_slices(self, runner: Runner, names: list[str]) -> None:
        self._run_in_public(runner, names)
        for name in reversed(names):
            if self._scratch_is_not_to_blame(name):
                continue
            scripts = self._scripts.without_scratch(name)
            public = self._sliced_public[name].best[name]
            if public.merit > self._own.best[name].merit:
                runner.restart()  # it may be about to earn marks, so nothing else must disturb it
            for script in scripts[1:] if public.response.fault else scripts:
                self._own.run(runner, script, [name])

    def _is_as_when_alone(self, answer: Answer) -> bool:
        """Asked in the whole notebook, of an answer that has met the public cases by itself."""
        name = answer.exercise
        return name in self._run_early and self._sliced_public[name].is_repeated_by(answer)

    def _scratch_is_not_to_blame(self, name: str) -> bool:
        """Whether an answer goes wrong in just the same ways by itself as in the notebook."""
        best = self._own.best[name]
        if not best.is_as_when_alone or best.is_blank or best.lacks_a_name:
            return False
        return best.verdict.failed == self._sliced_public[name].best[name].verdict.failed

    def _faulty_helpers(self, name: str) -> list[str]:
        """The other exercises that an answer may call, and of which some version is wrong."""
        related = self._related[name]
        # Through a variable, it may reach a function that any part of the notebook names.
        statements = (
            related.statements if related.is_self_contained else self._scripts.code.statements
        )
        used = {used for s in statements if "check" not in s.calls for used in s.uses}
        place = self._exercises.index(name)
        earlier = [other for other in self._exercises[:place] if other in used]
        # Two answers that only call each other must not each get the other's solution.
        later = [
            other
            for other in self._exercises[place + 1 :]
            if other in related.functions and self._stands_alone(other, without=name)
        ]
        return [
            other
            for other in earlier + later
            if other in self._key.solutions
            and name not in Code(self._key.solutions[other]).slice(other).functions
            and (not self._own.is_right(other) or self._versions(other) > 1)
        ]

    def _only_lacks_its_helpers(self, name: str) -> bool:
        """Whether a failing answer reads no variable, and calls others that are surely wrong."""
        failing = self._failing()
        if (
            name not in failing
            or self._own.faults[name]
            or not self._related[name].is_self_contained
        ):
            return False
        helpers = self._faulty_helpers(name)
        return all(each not in failing or self._scratch_is_not_to_blame(each) for each in helpers)

    def _stands_alone(self, name: str, without: str) -> bool:
        related = self._related[name]
        return related.is_self_contained and without not in related.functions

    def _run_with_stand_ins(self, runner: Runner, name: str, whole_too: bool = True) -> None:
        stand_ins = {helper: self._key.solutions[helper] for helper in self._faulty_helpers(name)}
        if not stand_ins:
            return
        if name in self._solutions_sent:  # an answer must never meet its own solution
            runner.restart()
            self._solutions_sent.clear()
        for helper, program in stand_ins.items():
            self._solutions_sent |= Code(program).slice(helper).functions
        whole = [self._scripts.top_down, self._scripts.as_last_run] if whole_too else []
        for script in [*self._scripts.without_scratch(name), *filter(None, whole)]:
            helped = replace(script, stand_ins=stand_ins)
            self._helped.run(runner, helped, [name], self._helped.has_faulted)

    def _run_patiently(self, runner: Runner) -> None:
        if self._key.sandbox.limits.cell_seconds in self._history.stopped_at.values():
            script = replace(self._scripts.top_down, is_patient=True)
            self._own.run(runner, script, self._failing(), self._order_cannot_help)

    def _replay_in_public(self, runner: Runner) -> None:
        """Find what `check` would say, where the slice did not behave as the best trial did."""
        names = [name for name in self._exercises if self._needs_replay(name)]
        for script in [self._own.best[name].script for name in names]:
            theirs = [name for name in names if self._own.best[name].script is script]
            untried = [name for name in theirs if name not in self._replayed_public.best]
            self._replayed_public.run(runner, script, untried, self._replayed_public.has_faulted)

    def _needs_replay(self, name: str) -> bool:
        best = self._own.best[name]
        if best.is_right or self._helped.is_right(name) or best.response.fault or best.is_blank:
            return False
        if self._scratch_is_not_to_blame(name):
            return False
        sliced = self._sliced_public[name].best.get(name)
        return not (sliced and self._own.did_as_the_best(name, sliced.script))

    def _evidence(self, name: str) -> Evidence:
        sliced, best = self._sliced_public[name], self._own.best[name]
        public = self._replayed_public.best.get(name) or sliced.best.get(name)
        return Evidence(
            related=self._related[name],
            first=self._own.first[name],
            best=best,
            helped=self._helped.best.get(name),
            public=public,
            failed_statements=sliced.cell_failures,
            faults=[*self._own.faults[name], *sliced.faults[name], *self._helped.faults[name]],
            never_defined=self._scripts.code.never_defined(self._related[name]),
        )
