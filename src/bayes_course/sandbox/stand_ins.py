"""Put a right function in place of a student's faulty one, so that a mistake costs points once."""

import inspect
from collections.abc import Callable
from typing import Any


class NoStandIn(Exception):
    """The student's function takes these arguments, and the solution doesn't."""


class StandIn:
    """Takes its arguments as the student's function does, and passes them to the solution."""

    def __init__(self, solution: Callable[..., Any], replaced: Any) -> None:
        self.solution, self.replaced = solution, replaced

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._call_solution(args, kwargs)
        except Exception:
            if not self._theirs_returns(args, kwargs):
                raise
        raise NoStandIn

    def _call_solution(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not kwargs.keys() <= inspect.signature(self.solution).parameters.keys():
            bound = inspect.signature(self.replaced).bind(*args, **kwargs)  # they renamed some
            args, kwargs = bound.args, bound.kwargs
        return self.solution(*args, **kwargs)

    def _theirs_returns(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        try:
            self.replaced(*args, **kwargs)
        except Exception:
            return False
        return True


def put_in_place(solutions: dict[str, Callable[..., Any]], namespace: dict[str, Any]) -> None:
    """Replace each function under its own name, and under any other that it was given."""
    for exercise, solution in solutions.items():
        theirs = namespace.get(exercise)
        if not isinstance(theirs, StandIn):
            aliases = [
                name for name, value in namespace.items() if callable(value) and value is theirs
            ]
            namespace.update(dict.fromkeys([exercise, *aliases], StandIn(solution, theirs)))
