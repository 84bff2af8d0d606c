"""Mistakes that can be read in the code, with the live values of one failing case beside it."""

import ast
import re
from typing import Any

from ..cases import Suite
from .causes import Cause
from .kinds import describe, tags
from .student_code import StudentCode, bound_in, called, is_read, names_in
from .watching import Run

_CHANGING = {"pop", "sort", "append", "update", "remove", "clear", "reverse", "extend", "insert"}


def notebook_variables(run: Run, suite: Suite) -> list[ast.Name]:
    """Where the code reads data of the notebook's. A constant of the student's own is no data."""
    code, found = run.code, []
    for node in code.nodes(ast.Name):
        if (
            node.id in code.variables(node)
            or node.id not in code.namespace
            or code.is_printed(node)
        ):
            continue
        is_data = tags(code.namespace[node.id]) & {"TABLE", "VECTOR"}
        is_example = node.id in suite.handout.examples and "FUNCTION" not in run.tags(node)
        if (is_data or is_example) and node.id not in suite.handout.supplied:
            found.append(node)
    return found


def notebook_variable(run: Run, suite: Suite) -> Cause | None:
    nodes = notebook_variables(run, suite)
    if not (used := [node for node in nodes if node in run.values]):
        return None
    names = " and ".join(f"`{name}`" for name in dict.fromkeys(node.id for node in used))
    advice = (
        f"Your function reads the notebook's own {names}. But `check` passes in other data, so "
        f"everything has to come from the arguments.{never_used(run.code)}"
    )
    return run.cause("a notebook variable for an argument", advice, used[0])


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


def unused_argument(run: Run) -> Cause | None:
    if not (words := never_used(run.code)):
        return None
    return Cause("an argument never used", f"{words.strip()} The right answer depends on it.")


def unused_value(run: Run) -> Cause | None:
    """The last variable that is worked out from the others, and then goes nowhere."""
    code = run.code
    for statement in reversed(code.nodes(ast.Assign | ast.AugAssign)):
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        is_idle = isinstance(target, ast.Name) and target.id in code.unused
        if is_idle and statement in run.reached and _is_worked_out(statement):
            advice = f"{code.text(target)} is worked out, but it plays no part in what you return."
            return run.cause("a value that is never used", advice, statement)
    return None


def _is_worked_out(assignment: Any) -> bool:
    return bool(names_in(assignment.value)) or isinstance(assignment.value, ast.List | ast.Dict)


def never_fitted(run: Run) -> Cause | None:
    code = run.code
    learns = {"fit", "summarize", "fit_transform", "partial_fit"} & set(
        map(called, code.nodes(ast.Call))
    )
    for statement in code.nodes(ast.Return) if not learns else ():
        is_made_here = isinstance(run.code.source_of(statement.value), ast.Call) and any(
            isinstance(run.value(call.func), type) and hasattr(run.value(call.func), "fit")
            for call in code.nodes(ast.Call)
        )
        if is_made_here and hasattr(run.value(statement.value), "fit") and never_used(code):
            advice = "The model is built and returned, but `fit` is never called, so it has seen no data."
            return run.cause("model not fitted", advice, statement)
    return None


def only_some_items(run: Run) -> Cause | None:
    """A list of which only a fixed position or two is ever looked at."""
    code = run.code
    for name in code.variables(code.answer):
        uses = [n for n in code.nodes(ast.Name) if n.id == name and is_read(n)]
        parents = [code.parents[n] for n in uses if not code.is_printed(n)]
        parents = [
            n for n in parents if called(n) != "len" and not isinstance(n, ast.Compare | ast.If)
        ]
        picks = [
            n for n in parents if isinstance(n, ast.Subscript) and isinstance(n.slice, ast.Constant)
        ]
        items = run.variables.get(name)
        if not picks or len(picks) < len(parents) or not isinstance(items, list):
            continue
        is_theirs_to_loop = name in code.parameters or not _is_sorted(uses[0], run)
        if len({ast.unparse(pick) for pick in picks}) < len(items) and is_theirs_to_loop:
            looked_at = " and ".join(dict.fromkeys(map(code.text, picks)))
            advice = f"{run.what_is(uses[0])}, but only {looked_at} is ever looked at."
            return run.cause("only part of a list is used", advice, picks[0])
    return None


def _is_sorted(name: ast.Name, run: Run) -> bool:
    """Then its first item is its best."""
    return "sort" in ast.unparse(run.code.source_of(name)) or "common" in ast.unparse(
        run.code.source_of(name)
    )


def whole_list_compared(run: Run) -> Cause | None:
    for node in run.code.nodes(ast.Compare):
        is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq) and node in run.values
        is_single = run.tags(node.comparators[0]) & {"TEXT", "NUMBER"}
        if is_equality and is_single and isinstance(run.value(node.left), list):
            advice = (
                f"{run.what_is(node.left)}. Unlike an array or a column, a list is not compared item "
                f"by item, so {run.code.text(node)} is simply {run.values[node]}."
            )
            return run.cause("a list compared as a whole", advice, node)
    return None


def marked_unfinished(run: Run) -> Cause | None:
    for line in run.code.lines:
        if re.search(r"#.*\b(TODO|FIXME)\b", line, re.I):
            advice = "Your own note says that something is still to be written here."
            return Cause("unfinished code", advice, line.strip()[:200])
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
                return run.cause("missing brackets beside `&`", advice, node)
    return None


def unwritten_branch(run: Run) -> Cause | None:
    for statement in run.code.nodes(ast.Pass | ast.Expr):
        is_dots = isinstance(statement, ast.Expr) and run.value(statement.value) is ...
        if (isinstance(statement, ast.Pass) or is_dots) and statement in run.reached:
            holder = run.code.parents[statement]
            if len(run.code.block(statement)) == 1 and not isinstance(holder, ast.ExceptHandler):
                header = run.code.line(holder) if statement in holder.body else "else:"  # type: ignore[attr-defined]
                advice = f"This case gets to `{header}`, under which nothing has been written yet."
                return run.cause("unfinished code", advice, statement)
    return None


def none_returned(run: Run) -> Cause:
    """Why the result is None."""
    code = run.code
    returns = [
        n for n in code.nodes(ast.Return) if code.around(n, ast.FunctionDef)[0] is code.answer
    ]
    if taken := [node for node in returns if node in run.reached]:
        value = taken[-1].value
        advice = f"{run.what_is(value)}.{run.origin(value)}" if value else "This returns None."
        return run.cause("returning None", advice, taken[-1])
    if returns:
        advice = "In this case the function runs past every `return`, and so gives None."
    else:
        advice = "Your function ends with no `return`, so it gives None. Is a last step missing?"
    if any(called(call) == "print" for call in code.nodes(ast.Call)):
        advice += " `print` shows a value, but doesn't hand it back."
    return Cause("nothing returned", advice)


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


def warnings_given(run: Run) -> list[str]:
    """What the libraries had to say, with the value that they said it of."""
    remarks = {}
    for node, words in run.warnings:
        sentence = re.split(r"(?<=\.)\s", words.strip())[0].rstrip(".")[:160]
        result = f", and gave {describe(run.values[node])}" if node in run.values else ""
        remarks[sentence] = f"{run.code.text(node)} warned “{sentence}”{result}."
    return list(remarks.values())[:2]


def _changes_its_owner(call: ast.Call) -> bool:
    return called(call) in _CHANGING or any(keyword.arg == "inplace" for keyword in call.keywords)


def never_used(code: StudentCode) -> str:
    required = code.parameters[: len(code.parameters) - len(code.answer.args.defaults) or None]
    names = [f"`{name}`" for name in code.unused if name in required]
    if len(names) > 1:
        return f" The arguments {', '.join(names[:-1])} and {names[-1]} are never used."
    return f" The argument {names[0]} is never used." if names else ""
