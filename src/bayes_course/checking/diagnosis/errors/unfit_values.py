"""Values that nothing can be done with: None, a method without its brackets, a dict's view."""

import ast

from ..causes import Cause
from ..student_code import called
from ..watching import UNKNOWN, Run

_IN_PLACE = {"sort", "append", "extend", "update", "reverse", "add", "remove", "insert", "shuffle"}


def operands(run: Run) -> list[ast.expr]:
    """The expressions whose values the failing step was working on."""
    match run.failed_at:
        case ast.expr() as node if node in run.values and _is_looped_over(node, run):
            return [node]
        case ast.Call(args=arguments):
            return [each for each in arguments if not isinstance(each, ast.Starred)]
        case ast.Subscript(value=owner) | ast.Attribute(value=owner):
            return [owner]
        case ast.For(iter=items) | ast.comprehension(iter=items):
            return [items]
        case ast.ListComp() | ast.DictComp() | ast.SetComp() | ast.GeneratorExp() as node:
            return [clause.iter for clause in node.generators]
        case ast.Tuple(ctx=ast.Store()) as node:
            parent = run.code.parents[node]
            return [parent.value] if isinstance(parent, ast.Assign) else []
        case ast.Raise():
            return []
        case ast.AST() as node:
            return [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    return []


def _is_looped_over(node: ast.AST, run: Run) -> bool:
    return getattr(run.code.parents[node], "iter", None) is node and "iter" in str(run.error)


def uncalled_method(run: Run) -> Cause | None:
    if not isinstance(run.error, TypeError | AttributeError):
        return None
    takes_functions = called(run.failed_at) in ("map", "apply", "agg", "filter", "isinstance")
    for node in operands(run) if not takes_functions else ():
        if "FUNCTION" not in run.tags(node):
            continue
        source = run.code.source_of(node)
        if isinstance(run.failed_at, ast.Subscript) and source is node:
            advice = (
                f"{run.code.text(node)} is a function. It takes round brackets, not square ones."
            )
            return run.cause("square brackets for a call", advice)
        if isinstance(source, ast.Name):
            advice = (
                f"`{source.id}` is the name of a function here, and not a variable of yours that "
                "holds a value."
            )
            return run.cause("a function for a value", advice)
        advice = (
            f"Without `()` after it, {run.code.text(source)} is the method itself. It "
            "is never run, "
            "so there is no result to work with."
        )
        return run.cause("a method without its brackets", advice, source)
    return None


def none_used(run: Run) -> Cause | None:
    if not isinstance(run.error, TypeError | AttributeError) or "NoneType" not in str(run.error):
        return None
    for node in operands(run):
        if run.value(node) is not None:
            continue
        source, start = run.code.source_of(node), f"{run.code.text(node)} is None."
        source = _stored_none(node, run) or source
        is_in_place = any(keyword.arg == "inplace" for keyword in getattr(source, "keywords", []))
        if called(source) in _IN_PLACE or is_in_place:
            advice = f"{start} {run.code.text(source)} changes the object itself, and returns None."
            return run.cause("keeping the result of an in-place method", advice, source)
        if called(source) == "get":
            advice = (
                f"{start} For a key that isn't there, `get` gives None unless it has a default."
            )
            return run.cause("a key that may not be there", advice, source)
        if isinstance(source, ast.Call):
            advice = f"{start} {run.code.text(source.func)} returns nothing."
            return run.cause("using the result of a function that has none", advice, source)
        advice = f"{start} That has to be dealt with before it is used here.{run.origin(node)}"
        return run.cause("None used as a value", advice)
    return None


def _stored_none(node: ast.AST, run: Run) -> ast.AST | None:
    """In a loop, the None may come from a line further down."""
    for assignment in run.code.nodes(ast.Assign):
        is_same = ast.unparse(assignment.targets[0]) == ast.unparse(node)
        is_none = run.values.get(assignment.value, UNKNOWN) is None
        if is_same and is_none and isinstance(assignment.value, ast.Call):
            return assignment.value
    return None


def view_used_as_list(run: Run) -> Cause | None:
    if not any(f"dict_{part}" in str(run.error) for part in ("keys", "values", "items")):
        return None
    views = [n for n in run.code.nodes(ast.Call) if "VIEW" in run.tags(n)]
    views = [n for n in views if not isinstance(run.code.parents[n], ast.For | ast.comprehension)]
    views = [n for n in views if called(run.code.parents[n]) not in ("list", "zip", "len")]
    by_numpy = [n for n in views if run.code.text(run.code.parents[n]).startswith("`np.")]
    direct = [run.code.source_of(n) for n in operands(run)]
    if not (culprits := [n for n in views if n in direct] or by_numpy):
        return None
    advice = (
        f"{run.code.text(culprits[0])} is only a view of the dict. It can be "
        "looped over, but it has "
        "no positions or methods, and NumPy doesn't look inside it, until `list` "
        "makes a list of it."
    )
    return run.cause("a dict's view for a list", advice, culprits[0])


def not_a_collection(run: Run) -> Cause | None:
    words = str(run.error)
    wishes = {
        "not iterable": "looped over",
        "non-iterable": "split into parts",
        "iteration over a 0-d": "looped over",
        "not subscriptable": "looked into with square brackets",
        "invalid index to scalar": "looked into with square brackets",
        "has no len": "measured with `len`",
        "item assignment": "changed with square brackets",
    }
    wish = next((wish for sign, wish in wishes.items() if sign in words), None)
    for node in operands(run) if wish else ():
        value = run.value(node)
        if value is not UNKNOWN and (type(value).__name__ in words or "NUMBER" in run.tags(node)):
            advice = f"{run.what_is(node)}, so it can't be {wish}.{run.origin(node)}"
            if wish == "looped over" and "WHOLE" in run.tags(node):
                advice += " To count up to a number, it takes `range`."
            return run.cause("the wrong kind of value", advice)
    return None
