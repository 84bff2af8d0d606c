"""Find a loop that never ends, before the answer itself is run and holds up the notebook."""

import ast
from collections.abc import Callable
from typing import Any

from ..calling import calling
from ..cases import Suite
from . import bounds
from .bench import STOPPED, Bench
from .causes import Cause, Diagnosis
from .student_code import LOOPS, StudentCode, bound_in, called, is_read, names_in

SECONDS_IF_STUCK = 0.3  # for a case, when the code itself shows that a loop can't end
NAME = "a loop that never ends"


def find(function: Callable[..., Any], suite: Suite, seconds: float) -> Diagnosis | None:
    """A copy is run, which stops itself once a case has taken these `seconds`."""
    code = StudentCode.of(function, suite.handout.supplied)
    loops = [loop for loop in code.nodes(LOOPS) if _could_go_on(loop)] if code else []
    if not code or not loops:
        return None
    stuck = [loop for loop in loops if _is_stuck(loop)]
    with calling(suite.questions()) as call, bounds.memory_limit():
        bench = Bench(suite, code, call, seconds)
        for number in range(len(suite.cases)):
            outcome, line = bench.time_trial(code, number, SECONDS_IF_STUCK if stuck else seconds)
            if outcome.error in (STOPPED, "MemoryError"):
                running = [loop for loop in loops if loop.lineno <= line <= loop.end_lineno]
                culprits = [loop for loop in running if loop in stuck or not stuck]
                return Diagnosis(number, [_cause(culprits[-1], code)]) if culprits else None
    return None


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
    if any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in inside):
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
