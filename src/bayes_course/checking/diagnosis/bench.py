"""Where variants of a student's code are run on the cases."""

import ast
import contextlib
import copy
import time
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from ..calling import Call
from ..cases import Outcome, Suite
from . import bounds, watching
from .bounds import Bounds, OutOfBounds
from .kinds import tags
from .student_code import StudentCode
from .watching import Run, Watcher

STOPPED = "Stopped"  # the error of a variant that passed its bounds
LEAST_SECONDS, MOST_SECONDS = 0.02, 0.4  # that a variant gets for a case
SLOWER_BY = 3  # how much longer than the student's own code it may take


class Bench:
    """The notebook's variables that the code reads are copied, so no variant can change them."""

    def __init__(self, suite: Suite, code: StudentCode, call: Call, seconds: float) -> None:
        self.suite, self._call = suite, call
        self.overlooks_changed_arguments = False
        self._deadline = time.thread_time() + seconds
        self._seconds_a_case = MOST_SECONDS
        self.bounds = Bounds()
        self._namespace = {**code.namespace, bounds.NAME: self.bounds}
        for name in {node.id for node in code.nodes(ast.Name)} & code.namespace.keys():
            if tags(code.namespace[name]) & {"ITEMS", "CHANGEABLE"}:
                with contextlib.suppress(Exception):  # not everything can be copied
                    self._namespace[name] = copy.deepcopy(code.namespace[name])

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.thread_time()

    def repeats(self, code: StudentCode, number: int, earlier: Outcome) -> bool:
        """Whether the code does here what it did before. Its time sets the bound for variants."""
        started = time.thread_time()
        function = self.function(code)
        outcome = self.outcome(function, number, MOST_SECONDS) if function else Outcome()
        if not outcome.error:  # or else it may have stopped before its slow part
            taken = time.thread_time() - started
            self._seconds_a_case = min(MOST_SECONDS, LEAST_SECONDS + SLOWER_BY * taken)
        return outcome.matches(earlier, self.suite.close)

    def function(self, code: StudentCode) -> Callable[..., Any] | None:
        """The answer with its bounds, or None if it isn't valid Python."""
        try:
            return self._defined(code, self.bounds.applied(code.tree), "<variant>", {})
        except (Exception, OutOfBounds):
            return None

    def outcome(self, function: Callable[..., Any], number: int, seconds: float = 0) -> Outcome:
        self.bounds.allow(seconds or self._seconds_a_case)
        try:
            outcome = self._call(function, number)
        except OutOfBounds:
            return Outcome(error=STOPPED)
        return replace(outcome, changed="") if self.overlooks_changed_arguments else outcome

    def watch(self, code: StudentCode, number: int, seconds: float = MOST_SECONDS) -> Run:
        watcher = Watcher(code)
        function = self._defined(code, watcher.tree, watching.FILE, {watching.NAME: watcher})
        self.outcome(watcher.recording(function), number, seconds)
        return watcher.run

    def _defined(
        self, code: StudentCode, tree: ast.Module, file: str, more: dict[str, Any]
    ) -> Callable[..., Any]:
        scope = self._namespace | more
        exec(compile(tree, file, "exec", dont_inherit=True), scope)
        return scope[code.answer.name]
