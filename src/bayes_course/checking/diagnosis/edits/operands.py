"""Edits that put another variable or constant in the place of one, or make two change places."""

import ast
import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ..kinds import describe, labels_in, tags
from ..student_code import LOOPS, StudentCode, bound_in, called, is_read, names_in
from ..watching import UNKNOWN, Run
from .edit import Edit, Rank, build, changed, constant, variable

_ALIKE = {"NUMBER", "TRUTH", "TEXT", "DICT", "LIST", "SET", "TABLE", "VECTOR", "NONE"}
MOST_LABELS = 8  # that are tried in the place of a string


def edits(run: Run) -> Iterator[Edit]:
    code = run.code
    for node in code.nodes(ast.expr):
        if not is_read(node) or code.is_printed(node):
            continue
        if isinstance(node, ast.Name):
            yield from _other_variables(node, run)
            yield from _original_argument(node, code)
        elif isinstance(node, ast.Constant):
            yield from _variables_for_constant(node, run)
            yield from _other_constants(node, run)
            yield from _entries_for_start(node, run)
        elif isinstance(node, ast.Subscript | ast.Call):
            yield from _variables_for_expression(node, run)
        yield from _swapped_parts(node, code)
        yield from _comparison_spread(node, code)
        yield from _whole_for_item(node, run)
    yield from _factors_left_out(run)
    yield from _entries_for_the_whole(run)
    yield from _arguments_for_a_list(run)
    yield from _swapped_targets(code)
    yield from _swapped_variables(run)


def _could_stand_for(name: str, node: ast.AST, run: Run) -> bool:
    if name not in run.variables:
        return False
    if called(run.code.parents[node]) == "len":
        return "ITEMS" in tags(run.variables[name])
    theirs, other = run.tags(node) & _ALIKE, tags(run.variables[name]) & _ALIKE
    is_labels = {"TEXT", "NUMBER"} >= theirs | other and bool(theirs and other)
    return theirs == other or (is_labels and isinstance(run.code.parents[node], ast.Subscript))


def _other_variables(node: ast.Name, run: Run) -> Iterator[Edit]:
    code, names = run.code, run.code.variables(node)
    if node.id not in names and not run.tags(node) - {"FUNCTION"} and node in run.values:
        return
    statement = code.statement(node)
    is_suspect = run.failed_at is not None and code.statement(run.failed_at) is statement
    for name in names:
        if name == node.id or not (is_suspect or _could_stand_for(name, node, run)):
            continue
        rank = Rank.LIKELY if name in code.unused else Rank.POSSIBLE
        mistake, advice = (
            "the wrong variable",
            f"`{node.id}` is not the variable that belongs here.",
        )
        if run.value(node) is not UNKNOWN:
            advice += f" It is {describe(run.value(node))}.{run.origin(node)}"
        for division in code.around(node, ast.BinOp):
            if isinstance(division.op, ast.Div) and node in ast.walk(division.right):
                mistake = "dividing by the wrong thing"
                advice = f"This divides by {code.text(division.right)}. In that, {advice}"
                break
        if name in code.unused:
            advice += f" And `{name}` is never used."
        if name in bound_in(statement) and code.around(node, LOOPS):
            mistake, rank = "starting afresh on every pass", Rank.LIKELY
            advice = f"Each pass starts again from `{node.id}`, so only the last pass counts."
        is_python = name in code.unused or node.id not in names
        changes = {node: variable(name, node)}
        yield Edit(mistake, advice, node, changes, rank, is_python, family=f"{node.id} -> {name}")


def _original_argument(node: ast.Name, code: StudentCode) -> Iterator[Edit]:
    function = code.around(node, ast.FunctionDef)[0]
    is_argument = node.id in bound_in(function.args)
    if not is_argument or not (overwriting := code.assignment_before(node)):
        return
    advice = (
        f"By this line `{node.id}` is no longer what was passed in: `{code.line(overwriting)}` has "
        "replaced it. The original is needed here."
    )
    kept, first = variable("_original", node), function.body[0]
    changes = {node: kept, first: [build("A = B", first, A=kept, B=variable(node.id, node)), first]}
    how = f"use the original `{node.id}`, and give the changed one a name of its own"
    name, family = "an argument overwritten", f"original {node.id}"
    yield Edit(name, advice, node, changes, Rank.LIKELY, True, how, family)


def _variables_for_constant(node: Any, run: Run) -> Iterator[Edit]:
    code = run.code
    for name in code.variables(node):
        changes = {node: variable(name, node)}
        family = f"{node.value!r} -> {name}"
        if node.value == name:
            advice = f"With its quotes, {code.text(node)} is just that word, and not your variable."
            yield Edit("a variable in quotes", advice, node, changes, Rank.LIKELY, True, "", family)
        elif _could_stand_for(name, node, run):
            is_plain = node.value in (0, 1)
            is_likely = name in code.unused or (name in code.parameters and not is_plain)
            rank = Rank.LIKELY if is_likely else Rank.LONG_SHOT if is_plain else Rank.POSSIBLE
            advice = (
                f"{code.text(node)} is fixed in your code, but it has to depend on the arguments."
            )
            if name in code.unused:
                advice += f" `{name}` is never used."
            yield Edit("a hard-coded value", advice, node, changes, rank, is_likely, "", family)
    if "NUMBER" in tags(node.value) and node.value not in (0, 1):
        advice = f"{code.text(node)} is fixed in your code, but it has to depend on the arguments."
        for template, name in _derived_numbers(node, run):
            changes = {node: build(template, node, A=variable(name, node))}
            family = f"{node.value} -> {template} {name}"
            yield Edit("a hard-coded value", advice, node, changes, Rank.POSSIBLE, True, "", family)


def _entries_for_start(node: Any, run: Run) -> Iterator[Edit]:
    """A score that starts at 0 or 1, and should start from its class's entry in some dict."""
    code = run.code
    if node.value not in (0, 1) or not isinstance(code.parents[node], ast.Assign):
        return
    dicts = [name for name in code.variables(node) if "DICT" in run.tags(variable(name, node))]
    keys = [key for loop in code.around(node, ast.For)[:1] for key in bound_in(loop.target)]
    for name, key in product(dicts, keys):
        advice = f"Starting from {node.value} every time leaves out what `{name}` holds for each."
        template = "A[B]" if node.value else "np.log(A[B])"
        changes = {node: build(template, node, A=variable(name, node), B=variable(key, node))}
        yield Edit("the wrong starting value", advice, node, changes, Rank.LIKELY)


def _factors_left_out(run: Run) -> Iterator[Edit]:
    """A term in a loop that should be multiplied by the item's own entry in some dict."""
    code = run.code
    for statement in code.nodes(ast.AugAssign):
        node = statement.value
        keys = [key for loop in code.around(node, ast.For)[:1] for key in bound_in(loop.target)]
        dicts = [name for name in code.variables(node) if "DICT" in run.tags(variable(name, node))]
        for name, key in product(dicts, keys) if "NUMBER" in run.tags(node) else ():
            advice = (
                f"{code.text(node)} takes no notice of the number that `{name}` has for "
                f"each `{key}`."
            )
            new = build("A * B[C]", node, A=node, B=variable(name, node), C=variable(key, node))
            yield Edit("a factor left out", advice, node, {node: new}, Rank.POSSIBLE)


def _derived_numbers(node: ast.AST, run: Run) -> Iterator[tuple[str, str]]:
    ways = {
        "NUMBER": ["1 - A"],
        "ITEMS": ["len(A)"],
        "VECTOR": ["len(np.unique(A))", "A.sum()", "A.mean()"],
        "DICT": ["sum(A.values())"],
    }
    for name in run.code.variables(node):
        for tag in sorted(run.tags(variable(name, node)) & ways.keys()):
            yield from ((template, name) for template in ways[tag])


def _variables_for_expression(node: ast.expr, run: Run) -> Iterator[Edit]:
    if not run.tags(node) & {"NUMBER", "VECTOR", "DICT", "LIST"}:
        return
    advice = f"{run.code.text(node)} is not the quantity that this step needs."
    for name in run.code.variables(node):
        if _could_stand_for(name, node, run) and name not in names_in(node):
            rank = Rank.POSSIBLE if name in run.code.unused else Rank.LONG_SHOT
            yield Edit("the wrong quantity", advice, node, {node: variable(name, node)}, rank)


def _whole_for_item(node: ast.expr, run: Run) -> Iterator[Edit]:
    """A dict of dicts, say, where one of the dicts in it was meant."""
    if not isinstance(node, ast.Name) or not run.tags(node) & {"DICT", "LIST"}:
        return
    advice = f"`{node.id}` is the whole of {describe(run.value(node))}, where one entry is meant."
    for loop in run.code.around(node):
        clauses = [loop] if isinstance(loop, ast.For) else getattr(loop, "generators", [])
        for key in [name for clause in clauses for name in bound_in(clause.target)]:
            changes = {node: build("A[B]", node, A=node, B=variable(key, node))}
            yield Edit("the whole for one entry", advice, node, changes, Rank.POSSIBLE, True)


def _other_constants(node: Any, run: Run) -> Iterator[Edit]:
    code, value = run.code, node.value
    if isinstance(value, str):
        advice = f"{code.text(node)} is not the label that belongs here."
        for label in _labels_like(value, run):
            is_spelling = label.lower().strip() == value.lower().strip()
            name = "a label spelt differently" if is_spelling else "the wrong label"
            rank = Rank.LIKELY if is_spelling else Rank.POSSIBLE
            changes = {node: constant(label, node)}
            yield Edit(name, advice, node, changes, rank, is_spelling, family=f"{value} -> {label}")
    if "NUMBER" not in tags(value):
        return
    name, advice, rank = (
        "the wrong number",
        f"{code.text(node)} is the wrong number here.",
        Rank.LONG_SHOT,
    )
    others: list[Any] = [n for n in (value + 1, value - 1, 1, value * 2, value / 2) if n]
    parent = code.parents[node]
    if isinstance(parent, ast.Tuple) and getattr(code.parents[parent], "slice", None) is parent:
        parent = code.parents[parent]
    if isinstance(parent, ast.Assign) and _is_built_on(parent, code):
        name, rank = "the wrong starting value", Rank.LIKELY
        advice = f"{code.text(parent.targets[0])} starts at {value}, and that spoils what follows."
        others = [0, 1, -math.inf, math.inf]
    elif isinstance(parent, ast.Subscript):
        name, rank = "the wrong position", Rank.LIKELY
        advice = f"{code.text(parent)} takes the wrong item. Python counts positions from 0."
        others = [value + 1, value - 1, 0, -1]
    elif isinstance(parent, ast.Assign | ast.IfExp | ast.Dict | ast.DictComp | ast.Call):
        others += [0, math.nan]
    for other in dict.fromkeys(others):
        if other != value:
            new = (
                constant(other, node) if math.isfinite(other) else build(f"float('{other}')", node)
            )
            is_python = name == "the wrong starting value" and math.isinf(other)
            yield Edit(name, advice, node, {node: new}, rank, is_python, "", f"{value} -> {other}")


def _is_built_on(assignment: ast.Assign, code: StudentCode) -> bool:
    block, names = code.block(assignment), names_in(assignment)
    later = block[block.index(assignment) + 1 :]
    return any(isinstance(each, LOOPS) and names & names_in(each) for each in later)


def _labels_like(text: str, run: Run) -> list[str]:
    """Other strings of the code, and those labels of the inputs that are spelt the same."""
    labels = [n.value for n in run.code.nodes(ast.Constant) if isinstance(n.value, str)]
    present = set().union(*map(labels_in, run.arguments.values()))
    same = sorted(label for label in present - {text} if label.lower() == text.lower().strip())
    for value in run.arguments.values():
        if tags(value) & {"DICT", "TABLE"} and text in list(value):
            labels = [key for key in value if isinstance(key, str)] + labels
    return [*same, *[label for label in dict.fromkeys(labels) if label != text][:MOST_LABELS]]


def _swapped_parts(node: ast.expr, code: StudentCode) -> Iterator[Edit]:
    field = {ast.Call: "args", ast.Tuple: "elts", ast.List: "elts", ast.Dict: "values"}.get(
        type(node)
    )
    parts = getattr(node, field) if field else []
    if isinstance(node, ast.IfExp):
        parts = [node.body, node.orelse]
    if isinstance(node, ast.DictComp):
        parts = [node.key, node.value]
    for one, other in combinations(parts[:5], 2):
        if called(node) in ("min", "max", "isinstance"):
            return
        advice = f"{code.text(one)} and {code.text(other)} are in each other's places."
        changes = {one: changed(other), other: changed(one)}
        yield Edit("two things swapped", advice, one, changes, Rank.LIKELY)


def _arguments_for_a_list(run: Run) -> Iterator[Edit]:
    call = run.failed_at
    if isinstance(call, ast.Call) and len(call.args) > 1:
        *others, one, other = call.args
        advice = (
            f"{run.code.text(one)} and {run.code.text(other)} are passed as "
            "two separate arguments. "
            "The function wants them together, in one list."
        )
        changes = {call: changed(call, args=[*others, build("[A, B]", one, A=one, B=other)])}
        yield Edit("two arguments for one list", advice, call, changes, Rank.LIKELY, True)


def _entries_for_the_whole(run: Run) -> Iterator[Edit]:
    """`result = value` in a loop, where `result` began as a dict to be filled."""
    code = run.code
    for statement in code.nodes(ast.Assign):
        target, loops = statement.targets[0], code.around(statement, ast.For)
        if isinstance(target, ast.Name) and loops and isinstance(code.source_of(target), ast.Dict):
            advice = f"This replaces the whole dict `{target.id}`, instead of one entry in it."
            for key in bound_in(loops[0].target):
                new = build(
                    "A[B] = C", statement, A=target, B=variable(key, target), C=statement.value
                )
                yield Edit(
                    "the whole for one entry",
                    advice,
                    statement,
                    {statement: new},
                    Rank.LIKELY,
                    True,
                )


def _swapped_targets(code: StudentCode) -> Iterator[Edit]:
    for node in code.nodes(ast.Tuple):
        for one, other in combinations(node.elts, 2) if not is_read(node) else ():
            advice = (
                f"The names in {code.text(node)} are not in the order in which the values come, so "
                f"{code.text(one)} and {code.text(other)} each get the other's."
            )
            changes = {one: changed(other), other: changed(one)}
            name = "unpacking in the wrong order"
            yield Edit(name, advice, node, changes, Rank.LIKELY)


def _swapped_variables(run: Run) -> Iterator[Edit]:
    """Two variables that each stand where the other should: in one line, or throughout."""
    code = run.code
    simple = code.nodes(ast.Assign | ast.AugAssign | ast.Return)
    for part in [*code.tree.body, *simple]:
        own = code.variables(part)
        reads = [
            n for n in ast.walk(part) if isinstance(n, ast.Name) and is_read(n) and n.id in own
        ]
        names = [n.id for n in reads if part in simple or n.id in code.parameters]
        for one, other in combinations(dict.fromkeys(names), 2):
            places = [node for node in reads if node.id in (one, other)]
            if _could_stand_for(other, next(n for n in places if n.id == one), run):
                changes = {n: variable(other if n.id == one else one, n) for n in places}
                advice = f"`{one}` and `{other}` are each used where the other belongs."
                yield Edit("two things swapped", advice, places[0], changes, Rank.POSSIBLE)


def _comparison_spread(node: ast.expr, code: StudentCode) -> Iterator[Edit]:
    """`x == 1 or 2`, which compares only once."""
    match node:
        case ast.BoolOp(values=[ast.Compare(ops=[ast.Eq() | ast.NotEq()]) as first, *others]):
            if not all(isinstance(other, ast.Constant) for other in others):
                return
            advice = (
                f"{code.text(node)} makes only one comparison. {code.text(others[0])} stands alone "
                "as a test of its own, and text, or any number but 0, always counts as true."
            )
            options = ast.copy_location(ast.Tuple([*first.comparators, *others], ast.Load()), node)
            template = "A in B" if isinstance(first.ops[0], ast.Eq) else "A not in B"
            changes = {node: build(template, node, A=first.left, B=options)}
            name = "one comparison for several"
            yield Edit(name, advice, node, changes, Rank.SURE, True, family=name)
