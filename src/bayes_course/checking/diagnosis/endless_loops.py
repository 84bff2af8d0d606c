"""Find a loop that never ends, before the answer itself is run and holds up the notebook."""

import ast
import contextlib
from collections.abc import Callable
from typing import Any

from ..calling import calling
from ..cases import Suite
from . import bounds
from .bench import STOPPED, Bench
from .causes import Cause, Diagnosis
from .kinds import tags
from .student_code import LOOPS, StudentCode, bound_in, called, is_read, names_in

SECONDS_IF_STUCK = 0.3  # for a case, when the code itself shows that a loop can't end
NAME = "a loop that never ends"


def find(function: Callable[..., Any], suite: Suite, seconds: float) -> Diagnosis | None:
    """A copy is run, which stops itself once a case has taken these `seconds`."""
    code = StudentCode.of(function, suite.handout)
    loops = [loop for loop in code.nodes(LOOPS) if _could_go_on(loop)] if code else []
    if not code or not loops:
        return None
    with calling(suite.questions()) as call, bounds.memory_limit():
        bench = Bench(suite, code, call, seconds)
        for number in range(len(suite.cases)):
            if loop := _never_ending(bench, code, loops, number, seconds):
                return Diagnosis(number, [_cause(loop, code)])
    return None


def in_source(sources: list[str]) -> list[Cause]:
    """For an answer that the grader had to stop: a loop that its code alone shows to be stuck."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        code = StudentCode.parsed("\n".join(sources), {})
        loops = [loop for loop in code.nodes(LOOPS) if _could_go_on(loop) and _is_stuck(loop)]
        return [_cause(loop, code) for loop in loops[:1]]
    return []


def _never_ending(
    bench: Bench, code: StudentCode, loops: list[Any], number: int, seconds: float
) -> Any:
    """A loop gets all the `seconds` only while the numbers in its test are changing."""
    function, earlier = bench.function(code), None
    for limit in (SECONDS_IF_STUCK, 2 * SECONDS_IF_STUCK, seconds) if function else ():
        assert function
        if bench.outcome(function, number, limit).error not in (STOPPED, "MemoryError"):
            return None
        running = [loop for loop in loops if loop.lineno <= bench.bounds.line <= loop.end_lineno]
        if stuck := [loop for loop in running if _is_stuck(loop)]:
            return stuck[-1]
        tested = _numbers_tested(running[-1], bench.bounds.variables) if running else {}
        if running and (limit == seconds or (tested and tested == earlier)):
            return running[-1]
        earlier = tested
    return None


def _numbers_tested(loop: Any, variables: dict[str, Any]) -> dict[str, Any]:
    """None count if the loop has another way out."""
    if not isinstance(loop, ast.While) or _has_a_way_out(loop):
        return {}
    values = {name: variables[name] for name in names_in(loop.test) & variables.keys()}
    sizes = {name: len(value) for name, value in values.items() if "ITEMS" in tags(value)}
    return sizes | {name: value for name, value in values.items() if "NUMBER" in tags(value)}


def _has_a_way_out(loop: Any) -> bool:
    return any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in ast.walk(loop))


def _could_go_on(loop: Any) -> bool:
    return isinstance(loop, ast.While) or _feeds_itself(loop)


def _feeds_itself(loop: Any) -> bool:
    """A `for` that adds to the list that it goes through."""
    additions = [node for node in ast.walk(loop) if called(node) in ("append", "extend", "insert")]
    lists = {ast.unparse(getattr(call.func, "value", call)) for call in additions}  # type: ignore[attr-defined]
    return isinstance(loop, ast.For) and ast.unparse(loop.iter) in lists


def _is_stuck(loop: Any) -> bool:
    """Whether nothing in it could make it stop."""
    inside = [node for statement in loop.body for node in ast.walk(statement)]
    if _has_a_way_out(loop):
        return False
    if isinstance(loop, ast.For):
        return not any(isinstance(node, ast.If) for node in inside)
    altered = {name for statement in loop.body for name in bound_in(statement)}
    for node in inside:
        is_changing = isinstance(node, ast.Expr) and called(node.value) != "print"
        if is_changing or called(node) == "pop" or not is_read(node):
            altered |= names_in(getattr(node, "value", node)) - _arguments_of(node)
    return not names_in(loop.test) & altered


def _arguments_of(node: ast.AST) -> set[str]:
    """Of a method call, which changes its owner and not these."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner), args=arguments)):
            return set().union(*map(names_in, arguments)) - names_in(owner)
    return set()


def _cause(loop: Any, code: StudentCode) -> Cause:
    if isinstance(loop, ast.For):
        advice = f"This loop keeps adding to {code.text(loop.iter)}, so it never reaches the end."
    elif _is_stuck(loop):
        advice = f"Nothing inside this loop changes {code.text(loop.test)}, so it stays true."
    else:
        advice = (
            f"{code.text(loop.test)} stays true. Does every pass bring the loop nearer its end?"
        )
    return Cause(NAME, advice, code.line(loop))
