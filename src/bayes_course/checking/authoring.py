"""What an exercise's author writes in `solutions/<unit>/cases.py`."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])
Generator = Callable[[np.random.Generator], dict[str, Any] | None]

# The functions of the solution notebook, for known mistakes and generators to call.
solution: Any = SimpleNamespace()


@dataclass(frozen=True)
class Group:
    name: str
    points: float
    count: int
    generate: Generator


@dataclass(frozen=True)
class KnownMistake:
    name: str
    advice: str | Callable[[dict[str, Any]], str]
    section: str
    function: Callable[..., Any]


@dataclass
class Exercise:
    """One graded function. `section` is the heading in the lesson that teaches it.

    Numbers are right within `tolerance` (relative) or `floor` (absolute). `equivalent` lists the
    mechanical changes to the solution that leave it right, each with the reason.
    """

    name: str
    section: str
    hints: list[str]
    tolerance: float = 1e-5
    floor: float = 2e-7
    equivalent: dict[str, str] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list, init=False)
    mistakes: list[KnownMistake] = field(default_factory=list, init=False)
    observer: str = field(default="", init=False)
    steps: Callable[..., Iterable[Any]] | None = field(default=None, init=False)

    @property
    def points(self) -> float:
        return sum(group.points for group in self.groups)

    def cases(self, name: str, points: float, count: int = 4) -> Callable[[F], F]:
        """Add a group. The function draws one case, as a dict of arguments, or None to redraw.

        `name` completes "goes wrong on the cases with ...".
        """

        def add(generate: F) -> F:
            self.groups.append(Group(name, points, count, generate))
            return generate

        return add

    def mistake(
        self, name: str, advice: str | Callable[[dict[str, Any]], str], section: str = ""
    ) -> Callable[[F], F]:
        """Add a wrong implementation. `advice` may be a function of the case."""

        def add(function: F) -> F:
            self.mistakes.append(KnownMistake(name, advice, section or self.section, function))
            return function

        return add

    def working(self, function: F) -> F:
        """Show how an answer is reached. It takes a case, and yields sentences and tables."""
        self.steps = function
        return function

    def observe(self, function: F) -> F:
        """Compare `function(result, case)` instead of the result: for plots and models.

        Its source is handed to students and runs by itself, so it does its own imports.
        """
        self.observer = source_of(function, "observe")
        return function


def source_of(function: Callable[..., Any], name: str) -> str:
    """A function's source under another name, without its decorators."""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef)
    node.name, node.decorator_list = name, []
    return ast.unparse(node)
