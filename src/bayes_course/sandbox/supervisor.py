"""Run answers in another process, trust nothing that it says, and go on after it dies."""

import contextlib
import errno
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from ..checking.cases import Outcome, Suite
from ..checking.values import is_plain
from ..course import CourseError
from ..files import MB
from ..notebooks.reading import printable
from .limits import Limits
from .watchdog import OUT_OF_MEMORY, TOO_MANY_FILES, Watchdog

Pipes = tuple[IO[bytes], IO[bytes]]  # requests, replies
Launch = Callable[[Path], contextlib.AbstractContextManager[Pipes]]
LOADING = 4  # imports and other statements get this many times an answer's time
CRASHED = "ended or crashed Python"
RETRIES = 2  # statements that may be left out for hanging or crashing


@dataclass(frozen=True)
class Run:
    outcomes: list[Outcome] = field(default_factory=list)
    fault: str = ""  # completes "the answer ..."; there are then no outcomes
    skipped: list[Outcome] = field(default_factory=list)  # other statements that failed


class Runner(contextlib.ExitStack):
    """One student's process, started when needed and again after a fault."""

    def __init__(self, launch: Launch, data: Path, limits: Limits, temp: Path | None = None):
        super().__init__()
        self._launch, self._data, self._limits, self._temp = launch, data, limits, temp
        self._watchdog: Watchdog | None = None

    def run(self, program: list[str], suite: Suite) -> Run:
        skipped: list[Outcome] = []
        while True:
            used = self._watchdog is not None
            reached, run = self._attempt(program, suite)
            if not run.fault:
                return Run(run.outcomes, "", skipped + run.skipped)
            self.restart()
            if used and run.fault == CRASHED:  # perhaps by something that an earlier answer left
                continue
            if reached >= len(program) or len(skipped) == RETRIES:
                return Run([], run.fault, skipped)
            line = program[reached].split("\n")[0][:200]
            skipped.append({"error": "Stopped", "message": f"it {run.fault}", "line": line})
            program = program[:reached] + program[reached + 1 :]

    def restart(self) -> None:
        self.close()
        self._watchdog = None

    def _start(self) -> Watchdog:
        folder = tempfile.TemporaryDirectory(dir=self._temp, ignore_cleanup_errors=True)
        scratch = Path(self.enter_context(folder))
        if shutil.disk_usage(scratch).free < self._limits.disk_mb * MB:  # never a student's fault
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(scratch.parent))
        here = _lay_out(scratch, self._data)
        self._requests, self._replies = self.enter_context(self._launch(here))
        if not (pid := self._replies.readline().strip()).isdigit():
            raise CourseError(f"A process for the answers could not start. {pid.decode()}")
        watchdog = Watchdog(int(pid), scratch, self._limits)
        self.callback(watchdog.finish)
        return watchdog

    def _attempt(self, program: list[str], suite: Suite) -> tuple[int, Run]:
        """How many statements had been started before the end, and the result."""
        watchdog = self._watchdog = self._watchdog or self._start()
        watchdog.allow(LOADING * self._limits.seconds)
        reached = len(program)
        with contextlib.suppress(OSError):
            request = json.dumps([suite.name, program, suite.questions()]).encode()
            self._requests.write(request + b"\n")
            self._requests.flush()
        for number in range(len(program) + 1):
            if self._replies.readline(16) != b"%d\n" % number:
                return reached, Run(fault=watchdog.reason or CRASHED)
            reached = number
        watchdog.allow(self._limits.seconds)
        limit = int(self._limits.output_mb * MB)
        line = self._replies.readline(limit)
        if len(line) >= limit:
            return reached, Run(fault="returned far more data than the exercise asks for")
        if not (run := _understood(line, len(suite.cases))):
            return reached, Run(fault=watchdog.reason or CRASHED)
        if any(outcome.get("error") == "MemoryError" for outcome in run.outcomes):
            return reached, Run(fault=OUT_OF_MEMORY)
        return reached, Run(fault=TOO_MANY_FILES) if watchdog.disk_is_full() else run


def _understood(line: bytes, cases: int) -> Run | None:
    def sound(outcome: Any) -> bool:
        if not isinstance(outcome, dict) or ("value" in outcome) == ("error" in outcome):
            return False
        for key in outcome.keys() - {"value"}:
            outcome[key] = printable(str(outcome[key])[:1000])
        return is_plain(outcome.get("value"))

    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(line):
            case [list(outcomes), list(failures)] if len(outcomes) == cases:
                if all(map(sound, outcomes + failures)):
                    return Run(outcomes, "", [f for f in failures if "error" in f][:10])
    return None


def _lay_out(scratch: Path, data: Path) -> Path:
    """A course in miniature, so that the paths that notebooks use lead to the data."""
    here = scratch / "exercises" / "unit"
    here.mkdir(parents=True)
    (scratch / "lessons").mkdir()
    if os.name == "nt":  # where making a link is a privilege
        shutil.copytree(data, scratch / "data")
    else:
        for folder in (scratch, here.parent, here):
            (folder / "data").symlink_to(data)
    return here


def environment() -> dict[str, str]:
    """All that a student's process is told. None of the user's own settings are in it."""
    import matplotlib

    threads = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "VECLIB_MAXIMUM")
    needed = {"SYSTEMROOT", "OPENBLAS_CORETYPE"} | ({"PATH"} if os.name == "nt" else set())
    return {
        **{f"{library}_NUM_THREADS": "1" for library in threads},
        **{name: os.environ[name] for name in needed & os.environ.keys()},
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # or it would list the fonts afresh
        "PYTHONHASHSEED": "0",  # sets have the same order every time
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
    }


@contextlib.contextmanager
def plain_process(here: Path) -> Iterator[Pipes]:
    """A fresh, unconfined Python, on any system."""
    home = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(here))
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=here,
        env=environment() | home,
    )
    assert process.stdin and process.stdout
    with contextlib.suppress(BrokenPipeError), process:
        yield process.stdin, process.stdout
