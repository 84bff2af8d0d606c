"""The process that runs a student's cells. It is never sent a private case's answer."""

import contextlib
import importlib
import json
import os
import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable
from typing import IO, Any

import msgspec

import bayes_course

from ..checking.calling import Printed, call_all, failure, names_of
from ..checking.defining import define
from ..checking.diagnosis.diagnosing import diagnose
from . import stand_ins
from .ipython_shell import Shell
from .protocol import (
    Call,
    Called,
    CellDone,
    Checked,
    Diagnose,
    Diagnosed,
    Import,
    Reply,
    Reset,
    Resume,
    RunCell,
    Working,
)

REPORT_EVERY = 0.05  # seconds, between one `Working` and the next
_FOR_STUDENTS_ONLY = (
    *("hint", "progress", "solution", "your_turn"),
    *("start_over", "save_work", "restore_work", "take_corrections"),
)


class Worker:
    def __init__(self, shell: Shell, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._shell, self._requests, self._replies = shell, requests, replies
        self._folder = os.getcwd()
        self._exercises: list[str] = []
        self._stand_ins: dict[str, Callable[..., Any]] = {}
        self._in_cell = False
        self._reported = 0.0

    def serve(self) -> None:
        """Say which process this is, then answer requests until there are no more."""
        sys.stdout = sys.stderr = Printed()
        warnings.simplefilter("ignore")
        signal.signal(signal.SIGINT, self._interrupt)
        vars(bayes_course).update(dict.fromkeys(_FOR_STUDENTS_ONLY, lambda *a, **k: None))
        vars(bayes_course)["check"] = self._check
        self._write(os.getpid())
        self._answer_requests()

    def _answer_requests(self, checked: Any = None) -> None:
        while True:
            try:
                request = pickle.load(self._requests)
            except EOFError:
                return
            match request:
                case Reset():
                    self._reset(request)
                case RunCell():
                    self._run_cell(request.source)
                case Import():
                    self._import(request.modules)
                case Call():
                    self._call(request, checked)
                case Diagnose():
                    self._diagnose(request, checked)
                case Resume():
                    return

    def _reset(self, request: Reset) -> None:
        os.chdir(self._folder)
        sys.path_importer_cache.pop(self._folder, None)  # a cell may yet write a module here
        self._shell.forget()
        self._exercises = request.exercises
        self._stand_ins = {name: define(name, code) for name, code in request.stand_ins.items()}
        stand_ins.put_in_place(self._stand_ins, self._shell.user_ns)

    def _run_cell(self, source: str) -> None:
        self._in_cell = True
        error = self._shell.run(source)
        self._in_cell = False
        stand_ins.put_in_place(self._stand_ins, self._shell.user_ns)
        self._reply(CellDone(failure(error) if error else None))

    def _interrupt(self, *_: Any) -> None:
        """As Jupyter's stop button: the cell ends, and what it had defined is kept."""
        if self._in_cell:
            raise KeyboardInterrupt

    def _check(self, function: Any = None) -> None:
        """What the notebook gets as `check`: the supervisor may now call this very function."""
        names = names_of(function, self._shell.user_ns) if callable(function) else []
        exercise = next((name for name in names if name in self._exercises), None)
        if exercise and self._in_cell:
            self._in_cell = False
            stand_ins.put_in_place(self._stand_ins, self._shell.user_ns)
            self._reply(Checked(exercise))
            self._answer_requests(function)
            self._in_cell = True

    def _import(self, modules: list[str]) -> None:
        for module in modules:
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(module)
        self._reply(CellDone())

    def _call(self, request: Call, checked: Any) -> None:
        function = self._shell.user_ns.get(request.exercise) if checked is None else checked
        if not callable(function):
            return self._reply(Called(None))
        self._reported = time.monotonic()
        with self._shell.builtin_trap:  # which gives it `display` and `get_ipython`
            outcomes = call_all(function, request.questions, self._report_working)
        self._reply(Called(outcomes))

    def _diagnose(self, request: Diagnose, checked: Any) -> None:
        function = self._shell.user_ns[request.suite.name] if checked is None else checked
        with self._shell.builtin_trap:
            self._reply(Diagnosed(diagnose(function, request.suite, request.outcomes)))

    def _report_working(self) -> None:
        if time.monotonic() - self._reported > REPORT_EVERY:
            self._reported = time.monotonic()
            self._reply(Working())

    def _reply(self, reply: Reply) -> None:
        self._write(msgspec.to_builtins(reply))

    def _write(self, data: Any) -> None:
        self._replies.write(json.dumps(data).encode() + b"\n")
        self._replies.flush()


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    Worker(Shell.start(), *pipes).serve()
