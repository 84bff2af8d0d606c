"""Make a function from the statements of a slice, in a namespace of its own."""

from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display


def define(name: str, program: Sequence[str]) -> Callable[..., Any]:
    """Run an author's statements, and return the function called `name`."""
    scope: dict[str, Any] = {"__name__": "__main__", "display": display}
    for source in program:
        exec(compile(source, f"<{name}>", "exec", dont_inherit=True), scope)
    return scope[name]
