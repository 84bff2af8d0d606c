"""Our end of one worker process: it enforces the limits, and trusts none of the replies."""

import contextlib
import json
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec
import psutil

from ..checking.cases import Outcome, Questions, Suite
from ..checking.diagnosis.causes import Diagnosis
from ..checking.diagnosis.diagnosing import SECONDS as DIAGNOSIS_SECONDS
from ..checking.values import is_plain
from ..files import MB
from ..notebooks.reading import printable
from . import protocol
from .limits import Fault, Limits, MachineTrouble
from .watchdog import GRACE, Watchdog
from .workplace import Workplace, require_space

LONGEST_TEXT = 1000  # characters of an error's message, or of anything else but a value


@dataclass(frozen=True)
class Connection:
    """The pipes to a worker that has just been started."""

    requests: IO[bytes]
    replies: IO[bytes]
    was_killed_from_outside: Callable[[], bool]  # waits for the worker to end


Launch = Callable[[Path], contextlib.AbstractContextManager[Connection]]  # in a scratch folder


class Stopped(Exception):
    """The student's code passed a limit or crashed, and its process can't be used again."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Supervisor(contextlib.ExitStack):
    """Starts a worker. Closing it kills the worker, and deletes its scratch folder."""

    def __init__(self, launch: Launch, workplace: Workplace, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        with contextlib.ExitStack() as stack:
            self._scratch = stack.enter_context(workplace.scratch(limits))
            self._connection = stack.enter_context(launch(self._scratch))
            if not (said := self._connection.replies.readline().strip()).isdigit():
                raise MachineTrouble(said.decode() or "A process for the answers could not start.")
            process = psutil.Process(int(said))
            self._watchdog = Watchdog(process, self._scratch, limits)
            stack.callback(self._watchdog.finish)
            _require_room(process, limits)
            self.push(stack.pop_all())

    @property
    def clock(self) -> float:
        """The seconds that the worker has used."""
        return self._watchdog.clock

    def reset(self, exercises: list[str], stand_ins: dict[str, list[str]]) -> None:
        self._send(protocol.Reset(exercises, stand_ins))

    def run_cell(
        self, source: str, seconds: float, on_check: Callable[[str], None]
    ) -> Outcome | None:
        """The cell's error, if any. `on_check` is told of each check, and may then use `call`."""
        self._send(protocol.RunCell(source))
        while seconds > -GRACE:
            started = self.clock
            reply = self._receive(seconds, interrupt_first=True)
            seconds -= self.clock - started
            match reply:
                case protocol.CellDone(failure=None):
                    return None
                case protocol.CellDone(failure=Outcome() as failure):
                    return self._vetted([failure])[0]
                case protocol.Checked(exercise=exercise):
                    on_check(exercise)
                    self._send(protocol.Resume())
                case _:
                    raise Stopped(Fault.CRASHED)
        raise Stopped(Fault.HUNG)  # it goes from check to check, and ignores being interrupted

    def load(self, modules: list[str]) -> None:
        self._send(protocol.Import(modules))
        self._receive(self._limits.long_cell_seconds)

    def call(self, exercise: str, questions: Questions, patience: float) -> list[Outcome] | None:
        """The outcome of each case, or None if the notebook has no such function.

        A case that takes more than `patience` times the limit is taken never to end.
        """
        self._send(protocol.Call(exercise, questions))
        started = self.clock
        while True:
            match self._receive(patience * self._limits.seconds):
                case protocol.Working() if self.clock - started > self._limits.seconds:
                    raise Stopped(Fault.SLOW)
                case protocol.Working():
                    pass
                case protocol.Called(outcomes=None):
                    return None
                case protocol.Called(outcomes=list(got)) if len(got) == len(questions.inputs):
                    if self._watchdog.disk_is_full():
                        raise Stopped(Fault.DISK)
                    return self._vetted(got)
                case _:
                    raise Stopped(Fault.CRASHED)

    def diagnose(self, suite: Suite, outcomes: list[Outcome]) -> Diagnosis:
        self._send(protocol.Diagnose(suite, outcomes))
        match self._receive(DIAGNOSIS_SECONDS + self._limits.seconds):
            case protocol.Diagnosed(diagnosis=diagnosis):
                return diagnosis
        raise Stopped(Fault.CRASHED)

    def _send(self, request: protocol.Request) -> None:
        self._watchdog.allow(self._limits.long_cell_seconds)  # in case it has stopped reading
        with contextlib.suppress(OSError):  # it has ended, and the next reply will be missing
            self._connection.requests.write(pickle.dumps(request))
            self._connection.requests.flush()

    def _receive(self, seconds: float, interrupt_first: bool = False) -> protocol.Reply:
        self._watchdog.allow(seconds, interrupt_first)
        longest = int(self._limits.output_mb * MB)
        line = self._connection.replies.readline(longest)
        if len(line) >= longest:
            raise Stopped(Fault.OUTPUT)
        if not line.endswith(b"\n"):
            was_killed = self._connection.was_killed_from_outside()
            if was_killed and not self._watchdog.fault:
                cause = "Something killed a student's process, perhaps for lack of memory."
                raise MachineTrouble(cause)
            raise Stopped(self._watchdog.fault or Fault.CRASHED)
        self._watchdog.allow(None)
        try:
            return msgspec.convert(json.loads(line), protocol.Reply)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise Stopped(Fault.CRASHED) from error

    def _vetted(self, outcomes: list[Outcome]) -> list[Outcome]:
        """The outcomes, with their texts cut to length and made safe to store."""
        if any(outcome.error == "MemoryError" for outcome in outcomes):
            raise Stopped(Fault.MEMORY)
        if not all(outcome.error or is_plain(outcome.value) for outcome in outcomes):
            raise Stopped(Fault.CRASHED)
        if any(outcome.unavailable for outcome in outcomes):
            require_space(self._scratch, self._limits)
        return [_shortened(outcome) for outcome in outcomes]


def _shortened(outcome: Outcome) -> Outcome:
    names = ("error", "message", "line", "function", "unavailable", "changed", "printed")
    texts = {name: getattr(outcome, name) for name in names if getattr(outcome, name)}
    safe = {name: printable(text[:LONGEST_TEXT]) for name, text in texts.items()}
    return msgspec.structs.replace(outcome, **safe)


def _require_room(worker: psutil.Process, limits: Limits) -> None:
    """A `ulimit` that the grader runs under must not be tighter than the students' limits."""
    if not psutil.LINUX:
        return
    memory, ours = worker.memory_info(), psutil.Process()
    needs = {
        "-v": (psutil.RLIMIT_AS, memory.vms + limits.memory_mb * MB),
        "-d": (psutil.RLIMIT_DATA, memory.data + limits.memory_mb * MB),
        "-f": (psutil.RLIMIT_FSIZE, limits.disk_mb * MB),
        "-t": (psutil.RLIMIT_CPU, limits.process_seconds),
    }
    for option, (resource, needed) in needs.items():
        allowed = ours.rlimit(resource)[0]
        if allowed != psutil.RLIM_INFINITY and allowed < needed:
            raise MachineTrouble(
                f"`ulimit {option}` leaves an answer less than c.Limits allows it."
            )
