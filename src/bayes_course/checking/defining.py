"""Run the statements that make an answer, in a namespace of their own."""

import linecache
from collections.abc import Callable
from typing import Any

from IPython.display import display

from .calling import failure
from .cases import Outcome


def define(
    name: str, program: list[str], starting: Callable[[int], None] = lambda number: None
) -> tuple[Callable[..., Any], list[Outcome]]:
    """The function, and the failures of any statements on the way, which need not be fatal."""
    scope: dict[str, Any] = {"__name__": "__main__", "display": display}
    failures = []
    for number, source in enumerate(program):
        starting(number)
        file = f"<{name} {number}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        try:
            exec(compile(source, file, "exec", dont_inherit=True), scope)
        except (Exception, SystemExit) as error:
            failures.append(failure(error) | {"line": source.split("\n")[0][:200]})

    def undefined(*arguments: Any) -> None:
        raise NameError(f"name {name!r} is not defined")

    return scope.get(name, undefined), failures
