"""Code that reads, keeps or changes something outside the one call."""

import ast

from ...cases import Suite
from ..causes import Cause
from ..kinds import tags
from ..student_code import bound_in, called, is_read, names_in
from ..watching import Run
from .unfinished import never_used

_CHANGING = {"pop", "sort", "append", "update", "remove", "clear", "reverse", "extend", "insert"}


def notebook_variable(run: Run, suite: Suite) -> Cause | None:
    nodes = _notebook_variables(run, suite)
    if not (used := [node for node in nodes if node in run.values]):
        return None
    names = " and ".join(f"`{name}`" for name in dict.fromkeys(node.id for node in used))
    advice = (
        f"Your function reads the notebook's own {names}. But `check` passes in other data, so "
        f"everything has to come from the arguments.{never_used(run.code)}"
    )
    return run.cause("a notebook variable for an argument", advice, used[0])


def _notebook_variables(run: Run, suite: Suite) -> list[ast.Name]:
    """Where the code reads data of the notebook's. A constant of the student's own is no data."""
    code, found = run.code, []
    for node in code.nodes(ast.Name):
        if (
            node.id in code.variables(node)
            or node.id not in code.namespace
            or code.is_printed(node)
        ):
            continue
        kind = tags(code.namespace[node.id])
        is_data = "TABLE" in kind or ("VECTOR" in kind and never_used(code))
        is_example = node.id in suite.handout.examples and "FUNCTION" not in run.tags(node)
        if (is_data or is_example) and node.id not in suite.handout.supplied:
            found.append(node)
    return found


def overwritten_argument(run: Run) -> Cause | None:
    """One that is replaced before it has been looked at."""
    seen: set[str] = set()
    for statement in run.code.answer.body:
        if isinstance(statement, ast.Assign) and statement in run.reached:
            seen |= names_in(statement.value)
            for name in [n for n in bound_in(statement) if n in run.code.parameters]:
                if name not in seen:
                    advice = f"This line replaces `{name}`, so whatever is passed in is ignored."
                    return run.cause("an argument overwritten", advice, statement)
        seen |= names_in(statement)
    return None


def kept_between_calls(run: Run) -> Cause | None:
    """A list or a dict that outlives the call, and that the code adds to."""
    code = run.code
    for node in code.nodes(ast.Name):
        parent = code.parents[node]
        is_altered = (isinstance(parent, ast.Subscript) and not is_read(parent)) or (
            isinstance(parent, ast.Attribute) and parent.attr in {*_CHANGING, "add"}
        )
        is_outside = node.id not in code.variables(node) and node in run.values
        is_default = node.id in code.parameters and node.id not in run.arguments
        if is_altered and (is_outside or is_default) and run.tags(node) & {"LIST", "DICT", "SET"}:
            advice = (
                f"`{node.id}` is made only once, and not at each call. So it still holds what "
                "earlier calls put in it. Create it inside the function."
            )
            return run.cause("a variable kept between calls", advice, node)
    for declaration in code.nodes(ast.Global):
        advice = (
            f"`global` makes `{declaration.names[0]}` keep its value from one call to the next."
        )
        return run.cause("a variable kept between calls", advice, declaration)
    return None


def changed_in_place(run: Run) -> ast.AST | None:
    """The first line that alters an argument, by whatever name."""
    for node in run.code.nodes(ast.Subscript | ast.Call | ast.AugAssign):
        match node:
            case ast.Subscript(value=target) if not is_read(node):
                pass
            case ast.Call(func=ast.Attribute(value=target)) if _changes_its_owner(node):
                pass
            case ast.AugAssign(target=target) if "CHANGEABLE" in run.tags(target):
                pass
            case _:
                continue
        if any(run.value(target) is argument for argument in run.arguments.values()):
            return node
    return None


def _changes_its_owner(call: ast.Call) -> bool:
    return called(call) in _CHANGING or any(keyword.arg == "inplace" for keyword in call.keywords)
