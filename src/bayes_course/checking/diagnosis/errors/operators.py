"""Errors from arithmetic, comparisons and tests."""

import ast

from ..causes import Cause
from ..watching import UNKNOWN, Run
from .unfit_values import operands

_OPERATIONS = ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp


def _is_bitwise(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)


def many_truths(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    if "ambiguous" not in str(run.error) or node is None:
        return None
    node = node.test if isinstance(node, ast.If | ast.While | ast.IfExp) else node
    if isinstance(node, ast.Compare) and len(node.ops) > 1:
        advice = (
            f"{code.text(node)} is two comparisons with a hidden `and` between them, which doesn't "
            "work on a whole column or array. Write each in brackets, and join them with `&`."
        )
        return run.cause("a chained comparison on a column", advice)
    for each in [node, code.parents[node]]:
        if isinstance(each, ast.BoolOp):
            word, sign = ("and", "&") if isinstance(each.op, ast.And) else ("or", "|")
            advice = (
                f"`{word}` needs a single True or False, and here it meets one for every row. "
                f"Masks are joined with `{sign}`, with each comparison in brackets."
            )
            return run.cause("`and` or `or` on masks", advice, each)
        if isinstance(each, ast.UnaryOp) and isinstance(each.op, ast.Not):
            advice = f"`not` needs a single True or False, but {run.what_is(each.operand)}. "
            advice += "`~` turns a mask round, and `len` tells whether something is empty."
            return run.cause("`not` on a mask", advice, each)
    if isinstance(node, ast.Call) and node not in run.values:
        advice = f"{code.text(node.func)} compares single values, and is given whole columns here."
        return run.cause("a column for a single value", advice)
    facts = run.what_is(node) if node in run.values else f"{code.text(node)} involves many values"
    advice = f"A test needs a single True or False, but {facts}."
    if "MASK" in run.tags(node):
        return run.cause("a mask in an `if`", f"{advice} It compares every row at once.", node)
    return run.cause(
        "a table or array in an `if`", f"{advice} `len` tells whether it is empty.", node
    )


def bad_arithmetic(run: Run) -> Cause | None:
    node = run.failed_at
    if not isinstance(node, _OPERATIONS) or not isinstance(run.error, TypeError | ValueError):
        return None
    if isinstance(getattr(node, "op", None), ast.BitXor):
        return run.cause("`^` for a power", "In Python `^` is not a power. That is written `**`.")
    if "boolean negative" in str(run.error) or "boolean subtract" in str(run.error):
        advice = "A minus sign doesn't work on a mask. It is `~` that turns True into False."
        return run.cause("`-` for “not”", advice)
    sides = [each for each in operands(run) if run.value(each) is not UNKNOWN]
    kinds = [run.tags(side) for side in sides]
    facts = _facts(sides, run)
    if len(sides) == 2 and all("VECTOR" in kind for kind in kinds):
        one, other = map(run.value, sides)
        if tuple(one.shape) != tuple(other.shape):
            advice = f"{facts} They are combined position by position, so their sizes must match."
            return run.cause("two different lengths", advice)
        if "identically-labeled" in str(run.error):
            return run.cause("row labels that don't match", f"{facts} Their row labels differ.")
    if kinds and all("DICT" in kind for kind in kinds):
        advice = f"{facts} Arithmetic doesn't work on dicts: they have to be taken key by key, or "
        return run.cause("arithmetic on a dict", advice + "merged with `|`.")
    if _is_bitwise(node) and any("AMOUNT" in kind for kind in kinds):
        return run.cause("`&` or `|` on numbers", f"{facts} These signs are for joining masks.")
    return None


def unfit_operands(run: Run) -> Cause | None:
    if not isinstance(run.failed_at, _OPERATIONS):
        return None
    if isinstance(run.error, OverflowError):
        return run.cause("a number too large", "The result is too large for a float to hold.")
    sides = [each for each in operands(run) if run.value(each) is not UNKNOWN]
    facts, kinds = _facts(sides, run), {tag for side in sides for tag in run.tags(side)}
    if "TABLE" in kinds and isinstance(getattr(run.failed_at, "op", None), ast.Div):
        facts = ", and ".join(map(run.what_is, sides))
        return run.cause("a table for its length", f"{facts}. It takes `len` to count the rows.")
    if "DICT" in kinds:
        advice = (
            f"{facts} Arithmetic and comparison don't work on a whole dict, only on its values."
        )
        return run.cause("arithmetic on a dict", advice)
    if "LIST" in kinds:
        advice = f"{facts} Unlike an array, a list or a tuple can't be worked on all at once."
        return run.cause("a list for a number", advice)
    if "TEXT" in kinds:
        return run.cause("text for a number", f"{facts} Text and numbers can't be combined so.")
    return run.cause("the wrong kind of value", f"{facts} That can't be combined in this way.")


def zero_divisor(run: Run) -> Cause | None:
    if not isinstance(run.error, ZeroDivisionError):
        return None
    match run.failed_at:
        case ast.BinOp(right=divisor) | ast.AugAssign(value=divisor):
            advice = f"{run.code.text(divisor)} is 0 here.{run.origin(divisor)} If it may be, see "
            advice += "what the exercise asks for then, and deal with that before you divide."
            return run.cause("dividing by zero", advice)
    return None


def _facts(sides: list[ast.expr], run: Run) -> str:
    named = [side for side in sides if not isinstance(side, ast.Constant)] or sides
    if not named:
        return ""
    origins = [run.origin(side) for side in named if "AMOUNT" not in run.tags(side)]
    return ", and ".join(map(run.what_is, named)) + "." + "".join(origins)
