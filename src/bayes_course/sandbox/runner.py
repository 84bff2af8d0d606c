"""Run a student's cells in order, in such a way that a cell that goes wrong costs only itself."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from ..checking.cases import Outcome, Questions, Suite
from ..checking.diagnosis.causes import Diagnosis
from ..notebooks.statements import read_cell
from .limits import Fault, Limits
from .supervisor import Launch, Stopped, Supervisor
from .workplace import Workplace

MOST_CHECKS = 12  # of one exercise that are judged in one run, since a loop may hold a check
RESTART_SECONDS = 1.0  # what a cell that ends its process counts as, at the least
_IMPORT = re.compile(r"^([ \t]*+)(?:from|import) ([\w.]+)", re.M)


@dataclass(frozen=True)
class Script:
    """Cells to run from a clean start."""

    cells: tuple[str, ...]
    is_slice: bool = False  # each cell is one statement that an answer needs
    is_patient: bool = False  # every cell gets the long time limit
    stand_ins: dict[str, list[str]] = field(default_factory=dict)  # programs, by exercise


@dataclass(frozen=True)
class Response:
    """What an answer did when it was called."""

    outcomes: list[Outcome] = field(default_factory=list)  # one for each case, unless it faulted
    fault: Fault | None = None
    is_defined: bool = True  # if not, each outcome is a NameError


@dataclass(frozen=True)
class Answer:
    """An exercise's function, as it stands at one point of a run."""

    exercise: str
    is_at_check: bool  # or else, the last cell has been run
    call: Callable[[Questions], Response]
    diagnose: Callable[[Suite, list[Outcome]], Diagnosis | None]  # None if that stopped the worker


@dataclass
class CellHistory:
    """What has gone wrong with a notebook's cells. It outlasts any one process."""

    stopped_at: dict[str, float] = field(default_factory=dict)  # the seconds that each was given
    ran_out_of_time: bool = False  # so some cells were never run


class Runner:
    """Runs scripts in one worker, which is started when needed and again after a fault."""

    def __init__(
        self,
        launch: Launch,
        workplace: Workplace,
        limits: Limits,
        history: CellHistory | None = None,
    ) -> None:
        self._launch, self._workplace, self._limits = launch, workplace, limits
        self._history = history or CellHistory()
        self._worker: Supervisor | None = None
        self._is_fresh = True  # the worker has run no other script
        self._seconds_left = limits.notebook_seconds

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()

    def restart(self) -> None:
        """End the worker, so that the next script gets one that has seen nothing."""
        if self._worker:
            self._worker.close()
        self._worker = None

    def run(
        self,
        script: Script,
        exercises: Sequence[str],
        examine: Callable[[Answer], bool],
        patience: float = 1,
    ) -> dict[str, Outcome]:
        """Offer each exercise to `examine` at its checks and at the end, until that returns True.

        Returns the errors of the cells that failed, by their source. `patience` multiplies the
        time after which a case is taken never to end.
        """
        run = _Run(script, list(exercises), examine, patience)
        while run.wanted:
            self._is_fresh = self._worker is None
            self._worker = self._worker or Supervisor(self._launch, self._workplace, self._limits)
            try:
                self._play(run, self._worker)
            except Stopped:
                self.restart()  # and go through the script again, without what stopped it
        return run.failures

    def call_alone(self, program: list[str], exercise: str, questions: Questions) -> Response:
        """Run a slice, and call its function once."""
        responses = []

        def examine(answer: Answer) -> bool:
            responses.append(answer.call(questions))
            return True

        self._seconds_left = self._limits.notebook_seconds
        self.run(Script(tuple(program), is_slice=True), [exercise], examine)
        return responses[0]

    def _play(self, run: "_Run", worker: Supervisor) -> None:
        worker.reset(run.wanted, run.script.stand_ins)
        run.begin(worker)
        for cell in run.script.cells:
            if not run.wanted:
                return
            if self._seconds_left <= 0:
                self._history.ran_out_of_time = True
                break
            self._run_cell(cell, run, worker)
        run.end()

    def _run_cell(self, cell: str, run: "_Run", worker: Supervisor) -> None:
        is_long = run.script.is_slice or run.script.is_patient or _IMPORT.search(cell)
        seconds = self._limits.long_cell_seconds if is_long else self._limits.cell_seconds
        stopped_at = self._history.stopped_at
        if stopped_at.get(cell, 0) >= seconds:
            run.failures.setdefault(cell, Outcome(error="Stopped"))
            if (remains := _definitions_in(cell)) not in ("", cell):
                self._run_cell(remains, run, worker)
            return
        started = worker.clock - run.answers_seconds
        try:
            failure = worker.run_cell(cell, seconds, run.check)
        except Stopped as stop:
            # An earlier script may have left the worker short of memory, or about to crash.
            is_to_blame = self._is_fresh or stop.fault == Fault.HUNG
            if is_to_blame and not run.stopped_by_answer:
                stopped_at[cell] = seconds if stop.fault == Fault.HUNG else math.inf
                self._seconds_left -= RESTART_SECONDS
            raise
        finally:
            self._seconds_left -= worker.clock - run.answers_seconds - started
        if failure:
            run.failures[cell] = failure
            if failure.error == "KeyboardInterrupt":
                stopped_at[cell] = seconds


class _Run:
    """The progress of one script, through as many workers as it takes."""

    def __init__(
        self,
        script: Script,
        wanted: list[str],
        examine: Callable[[Answer], bool],
        patience: float,
    ) -> None:
        self.script, self.wanted = script, wanted
        self.failures: dict[str, Outcome] = {}
        self._examine, self._patience = examine, patience
        self._checks_judged = dict.fromkeys(wanted, 0)

    def begin(self, worker: Supervisor) -> None:
        self._worker = worker
        self._checks_seen = dict.fromkeys(self.wanted, 0)
        imports = [found for cell in self.script.cells for found in _IMPORT.findall(cell)]
        self._unloaded = [module for indent, module in imports if indent]  # inside functions
        self.answers_seconds = 0.0
        self.stopped_by_answer: Stopped | None = None

    def check(self, exercise: str) -> None:
        if exercise not in self.wanted:
            return
        self._checks_seen[exercise] += 1
        if self._checks_judged[exercise] < self._checks_seen[exercise] <= MOST_CHECKS:
            self._checks_judged[exercise] += 1
            self._offer(exercise, is_at_check=True)

    def end(self) -> None:
        for exercise in list(self.wanted):
            self._offer(exercise, is_at_check=False)

    def _offer(self, exercise: str, is_at_check: bool) -> None:
        started = self._worker.clock
        answer = Answer(exercise, is_at_check, partial(self._call, exercise), self._diagnose)
        if self._examine(answer) or not is_at_check:
            self.wanted.remove(exercise)
        self.answers_seconds += self._worker.clock - started
        if self.stopped_by_answer:
            raise self.stopped_by_answer

    def _diagnose(self, suite: Suite, outcomes: list[Outcome]) -> Diagnosis | None:
        try:
            return None if self.stopped_by_answer else self._worker.diagnose(suite, outcomes)
        except Stopped as stop:
            self.stopped_by_answer = stop
            return None

    def _call(self, exercise: str, questions: Questions) -> Response:
        try:
            if self._unloaded:
                self._worker.load(self._unloaded)
                self._unloaded = []
            outcomes = self._worker.call(exercise, questions, self._patience)
        except Stopped as stop:
            self.stopped_by_answer = stop
            return Response(fault=stop.fault)
        if outcomes is None:
            missing = Outcome(error="NameError", message=f"name {exercise!r} is not defined")
            return Response([missing] * len(questions.inputs), is_defined=False)
        return Response(outcomes)


def _definitions_in(cell: str) -> str:
    """What is kept of a cell that had to be stopped: its functions and imports."""
    return "\n".join(s.source for s in read_cell(cell) if s.defines or s.imports)
