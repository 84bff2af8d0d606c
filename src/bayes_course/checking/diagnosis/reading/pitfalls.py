"""Python that runs, and does something other than a beginner expects."""

import ast
import re
from typing import Any

import numpy as np
import pandas as pd

from ...values import unpack
from ..attempts import Attempt, leaves
from ..causes import Cause
from ..kinds import describe, is_tensor, listed, tags
from ..student_code import LOOPS, bound_in, called, names_in
from ..watching import Run


def whole_list_compared(run: Run) -> Cause | None:
    for node in run.code.nodes(ast.Compare):
        is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq) and node in run.values
        is_single = run.tags(node.comparators[0]) & {"TEXT", "NUMBER"}
        if is_equality and is_single and isinstance(run.value(node.left), list):
            advice = (
                f"{run.what_is(node.left)}. Unlike an array or a column, a list is not "
                "compared item "
                f"by item, so {run.code.text(node)} is simply {run.values[node]}."
            )
            return run.cause("a list compared as a whole", advice, node)
    return None


def lost_update(run: Run) -> Cause | None:
    """`for p in shares: p = p / total`, which leaves `shares` as it was."""
    for loop in run.code.nodes(ast.For):
        last = loop.body[-1]
        if isinstance(last, ast.Assign | ast.AugAssign) and last in run.reached:
            for name in set(bound_in(last)) & set(bound_in(loop.target)):
                advice = (
                    f"This changes only the loop's own variable `{name}`. The value in "
                    f"{run.code.text(loop.iter)} stays as it was, and the new one is lost."
                )
                return run.cause("a result thrown away", advice, last)
    return None


def never_beaten(run: Run) -> Cause | None:
    """A best so far that starts where no value can beat it."""
    code = run.code
    for test in code.nodes(ast.If):
        if test not in run.reached or test.body[0] in run.reached:
            continue
        for name in sorted(names_in(test.test) & set(bound_in(test))):
            node = next(n for n in ast.walk(test.test) if getattr(n, "id", "") == name)
            start = code.assignment_before(node)  # type: ignore[arg-type]
            is_fixed = isinstance(start, ast.Assign) and isinstance(start.value, ast.Constant)
            if is_fixed and "NUMBER" in run.tags(node) and _keeps_the_best(test, name):
                advice = (
                    f"{run.what_is(node)} to begin with, and in this case nothing beats that. So "
                    f"{code.text(test.test)} never holds."
                )
                return run.cause("the wrong starting value", advice, start)
    return None


def _keeps_the_best(test: ast.If, name: str) -> bool:
    compared = {ast.unparse(part) for part in ast.iter_child_nodes(test.test)}
    updates = [
        each for each in test.body if isinstance(each, ast.Assign) and name in bound_in(each)
    ]
    return len(test.body) > 1 and any(ast.unparse(each.value) in compared for each in updates)


def first_of_repeats(run: Run) -> Cause | None:
    """`items.index(item)` in a loop over items that repeat."""
    for call in run.code.nodes(ast.Call):
        if called(call) == "index" and isinstance(call.func, ast.Attribute):
            items = run.value(call.func.value)
            if isinstance(items, list) and len(set(map(repr, items))) < len(items):
                advice = (
                    f"{run.code.text(call)} finds the first place at which a value occurs. Here a "
                    "value occurs twice, and both times it is given the same position."
                )
                return run.cause("`index` with repeated values", advice, call)
    return None


def missing_brackets_beside_and(run: Run) -> Cause | None:
    for node in run.code.nodes(ast.Compare):
        for side in [node.left, *node.comparators]:
            if not (isinstance(side, ast.BinOp) and isinstance(side.op, ast.BitAnd | ast.BitOr)):
                continue
            is_meant = all(run.tags(x) & {"MASK", "TRUTH", "SET"} for x in (side.left, side.right))
            if run.code.statement(node) in run.reached and (len(node.ops) > 1 or not is_meant):
                advice = (
                    "`&` and `|` are done before comparisons, so Python starts with "
                    f"{run.code.text(side)}. Each comparison needs round brackets of its own."
                )
                return run.cause("missing brackets beside `&` or `|`", advice, node)
    return None


def key_never_found(run: Run) -> Cause | None:
    """`get` hides that a key is not even of the same type as the dict's."""
    for call in run.code.nodes(ast.Call):
        if called(call) != "get" or not call.args or call not in run.values:
            continue
        owner, key = run.value(getattr(call.func, "value", None)), run.value(call.args[0])
        if isinstance(owner, dict) and owner and not any(tags(key) & tags(each) for each in owner):
            advice = (
                f"{run.what_is(call.args[0])}, but the keys are {listed(owner)}. So "
                f"{run.code.text(call)} never finds anything, and always gives its default."
            )
            return run.cause("a key that is never found", advice, call)
    return None


def only_the_last_pass(run: Run) -> Cause | None:
    """A loop that does nothing but replace one value, with no regard to its earlier value."""
    for loop in run.code.nodes(ast.For):
        only = loop.body[0]
        if len(loop.body) > 1 or not isinstance(only, ast.Assign) or only not in run.reached:
            continue
        target = only.targets[0]
        owner = ast.unparse(target).partition("[")[0]
        is_lone = not isinstance(target, ast.Tuple) and not names_in(target) & set(
            bound_in(loop.target)
        )
        if is_lone and owner not in names_in(only.value):
            advice = (
                f"Each pass of `{run.code.line(loop)}` replaces "
                f"{run.code.text(target)}, and takes no "
                "notice of the pass before. So only the last one counts."
            )
            return run.cause("only the last pass counts", advice, only)
    return None


def nested_instead_of_paired(run: Run, attempt: Attempt) -> Cause | None:
    """One loop inside another, over two lists that in every case are equally long."""
    code, suite = run.code, attempt.suite
    for inner in code.nodes(ast.For):
        for outer in code.around(inner, ast.For)[:1]:
            names = [ast.unparse(loop.iter) for loop in (outer, inner)]
            if len(set(names)) < 2 or not set(names) <= set(run.arguments):
                continue
            keys = [suite.parameters[code.parameters.index(name)] for name in names]
            pairs = [[unpack(case.inputs[key]) for key in keys] for case in suite.cases]
            if all(not isinstance(one, dict) and len(one) == len(other) for one, other in pairs):
                advice = (
                    f"With one loop inside the other, every item of `{names[0]}` "
                    "meets every item of "
                    f"`{names[1]}`. They belong together in pairs, which `zip` gives."
                )
                return run.cause("nested loops for pairs", advice, inner)
    return None


def else_of_a_loop(run: Run) -> Cause | None:
    for loop in run.code.nodes(LOOPS):
        can_break = any(isinstance(node, ast.Break) for node in ast.walk(loop))
        if loop.orelse and not can_break and isinstance(loop.body[-1], ast.If):
            advice = (
                "The `else` above this line stands level with the loop, and not with the `if`. So "
                "it runs just once, after the loop has ended."
            )
            return run.cause("an `else` that belongs to the loop", advice, loop.orelse[0])
    return None


def probability_among_logs(run: Run) -> Cause | None:
    """An argument that holds probabilities, added as it is to something that is a log."""
    for node in run.code.nodes(ast.BinOp):
        for plain, other in ((node.left, node.right), (node.right, node.left)):
            is_entry = (
                isinstance(plain, ast.Subscript) and ast.unparse(plain.value) in run.arguments
            )
            is_a_log = "log" in ast.unparse(other) and not run.code.around(node, ast.Call)
            is_a_share = "NUMBER" in run.tags(plain) and 0 < run.value(plain) < 1
            if isinstance(node.op, ast.Add) and is_entry and is_a_log and is_a_share:
                advice = f"{run.code.text(plain)} is a probability, and it is added to a log."
                return run.cause("a log left out", f"{advice} It needs to be a log too.", node)
    return None


def quoted_argument(run: Run) -> Cause | None:
    for node in run.code.nodes(ast.Constant):
        is_unused = node.value in run.code.parameters and node.value in run.code.unused
        if is_unused and not run.code.is_printed(node) and not run.code.around(node, ast.keyword):
            advice = (
                f"With its quotes, {run.code.text(node)} is just that word. The argument "
                f"`{node.value}` itself is never used."
            )
            return run.cause("a variable in quotes", advice, node)
    return None


def total_not_yet_complete(run: Run) -> Cause | None:
    code = run.code
    for division in [node for node in code.nodes(ast.BinOp) if isinstance(node.op, ast.Div)]:
        for loop in code.around(division, LOOPS)[:1]:
            growing = {ast.unparse(n.target) for n in loop.body if isinstance(n, ast.AugAssign)}
            fresh = {name for n in loop.body if isinstance(n, ast.Assign) for name in bound_in(n)}
            if ast.unparse(division.right) in growing - fresh and division in run.values:
                advice = (
                    f"{code.text(division.right)} is still being added up by this same loop, "
                    "so each "
                    "pass divides by only the part that has been found so far."
                )
                return run.cause("a total that changes during the loop", advice, division)
    return None


def first_nan(run: Run, attempt: Attempt) -> Cause | None:
    """The step that makes a NaN out of numbers, when the result should have none."""
    if _has_nan(leaves(attempt.expected)) or not _has_nan(leaves(attempt.outcome.value)):
        return None
    for node in run.code.nodes(ast.BinOp | ast.Call):
        parts = [each for each in ast.walk(node) if each is not node]
        if not _has_nan(run.value(node)) or any(_has_nan(run.value(part)) for part in parts):
            continue
        sides = [run.value(side) for side in ast.iter_child_nodes(node)]
        if len({frozenset(side.index) for side in sides if isinstance(side, pd.Series)}) > 1:
            advice = (
                f"{run.code.text(node)} gives NaN. pandas lines the two sides up by label, and one "
                "has a label that the other lacks."
            )
            return run.cause("row labels that don't match", advice, node)
        if called(node) == "mean":
            advice = f"{run.code.text(node)} is the mean of no values at all, which is NaN."
            return run.cause(
                "the mean of nothing", f"{advice} See what the exercise asks for then.", node
            )
    return None


def _has_nan(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_nan, value))
    return "AMOUNT" in tags(value) and not is_tensor(value) and bool(np.any(pd.isna(value)))


def warnings_given(run: Run) -> list[str]:
    """What the libraries had to say, with the value that they said it of."""
    remarks = {}
    for node, words in run.warnings:
        sentence = re.split(r"(?<=\.)\s", words.strip())[0].rstrip(".")[:160]
        result = f", and gave {describe(run.values[node])}" if node in run.values else ""
        remarks[sentence] = f"{run.code.text(node)} warned “{sentence}”{result}."
    return list(remarks.values())[:2]
