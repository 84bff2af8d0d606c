"""Signs that a step has not been written yet."""

import ast
import re
from typing import Any

from ...comparing import written
from ...values import plain
from ..attempts import Attempt, labelled_leaves, leaves
from ..causes import Cause
from ..student_code import LOOPS, StudentCode, bound_in, called, is_read, names_in
from ..watching import UNKNOWN, Run


def unused_argument(run: Run) -> Cause | None:
    code = run.code
    if not (words := never_used(code)):
        return None
    for node in code.nodes(ast.Name):
        if node.id in code.unused and node.id in code.parameters and code.is_printed(node):
            advice = f"What you work out from `{node.id}` is only shown. It is never kept, so "
            return run.cause(
                "an argument that is only shown", advice + "it plays no part in the result.", node
            )
    advice = f"{words.strip()} A right answer needs every argument, so a step is missing."
    return Cause("an argument never used", advice)


def placeholder(run: Run, attempt: Attempt) -> Cause | None:
    """An entry of the result that is a constant of the code's, in every case, and should not be."""
    if any(outcome.error for outcome in attempt.outcomes):
        return None
    results = [labelled_leaves(outcome.value) for outcome in attempt.outcomes]
    wanted = [labelled_leaves(case.expected) for case in attempt.suite.cases]
    for place, value in results[0].items():
        is_stuck = all(result.get(place, UNKNOWN) == value for result in results)
        if is_stuck and place.startswith("['") and len({written(w.get(place)) for w in wanted}) > 1:
            for node in filter(lambda n: plain(n.value) == value, _never_replaced(run)):
                advice = (
                    f"The entry {place.strip('[]')} is never worked out. In every case it is just "
                    f"the {run.code.text(node)} that this line puts there."
                )
                return run.cause("unfinished code", advice, node)
    return None


def _never_replaced(run: Run) -> list[Any]:
    """The constants that are stored in a dict, or in a variable that no other line sets."""
    found, bound = [], list(bound_in(run.code.tree))
    for node in run.code.nodes(ast.Constant):
        match run.code.parents[node]:
            case ast.Assign(targets=[ast.Name(id=name)]) if bound.count(name) == 1:
                found.append(node)
            case ast.Assign(targets=[ast.Subscript()]) | ast.Dict() as holder:
                is_set_later = node.value == 0 and bool(run.code.nodes(ast.AugAssign))
                if not is_set_later and node not in getattr(holder, "keys", []):
                    found.append(node)
    return found


def unused_dict_values(run: Run, attempt: Attempt) -> Cause | None:
    for name in run.code.only_looped_over:
        is_enough = run.code.parameters.index(name) in attempt.suite.handout.keys_suffice
        if isinstance(run.arguments.get(name), dict) and not is_enough:
            advice = (
                f"You use only the keys of `{name}`. The right answer depends on its values too."
            )
            return Cause("a dict's values never used", advice)
    return None


def logs_never_undone(run: Run, attempt: Attempt) -> Cause | None:
    """Logs are taken and never turned back, though the answer is made of probabilities."""
    calls = {called(call): call for call in run.code.nodes(ast.Call)}
    wanted = [leaf for case in attempt.suite.cases for leaf in leaves(case.expected)]
    if "log" not in calls or not all(
        isinstance(x, int | float) and not (x < 0 or x > 1) for x in wanted
    ):
        return None
    could_undo = [name for name in calls if "exp" in name or name in attempt.suite.handout.supplied]
    if (
        could_undo
        or "softmax" in calls
        or any(
            isinstance(n.op, ast.Pow) and "e" in ast.unparse(n.left)[-1:]
            for n in run.code.nodes(ast.BinOp)
        )
    ):
        return None
    advice = (
        "You work with logs, and never turn them back. Logs are not in proportion to the "
        "probabilities, so they can't be returned, or divided by their sum, as they are."
    )
    return Cause("logs never turned back", advice, section=attempt.suite.section)


def unused_value(run: Run) -> Cause | None:
    """The last variable that is worked out from the others, and then goes nowhere."""
    code = run.code
    for statement in reversed(code.nodes(ast.Assign | ast.AugAssign)):
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        is_idle = isinstance(target, ast.Name) and target.id in code.unused
        is_idle = is_idle and "TEXT" not in run.tags(statement.value)  # a title, say
        if is_idle and statement in run.reached and _is_worked_out(statement):
            advice = f"{code.text(target)} is worked out, but it plays no part in what you return."
            return run.cause("a value that is never used", advice, statement)
    return None


def _is_worked_out(assignment: Any) -> bool:
    return bool(names_in(assignment.value)) or isinstance(assignment.value, ast.List | ast.Dict)


def never_fitted(run: Run) -> Cause | None:
    code, calls = run.code, run.code.nodes(ast.Call)
    if any(re.search("fit|summar", called(call)) for call in calls):
        return None
    for statement in code.nodes(ast.Return):
        model = run.value(statement.value)
        has_parameters = getattr(model, "_initialized", False)  # pomegranate's can be typed in
        if (
            hasattr(model, "fit")
            and not has_parameters
            and any(run.value(call.func) is type(model) for call in calls)
        ):
            advice = "The model is built, but `fit` is never called, so it has seen no data."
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
            advice = f"{run.what_is(uses[0])}, but your code looks only at {looked_at}."
            return run.cause("only part of a list is used", advice, picks[0])
    return None


def _is_sorted(name: ast.Name, run: Run) -> bool:
    """Then its first item is its best."""
    return "sort" in ast.unparse(run.code.source_of(name)) or "common" in ast.unparse(
        run.code.source_of(name)
    )


def marked_unfinished(run: Run) -> Cause | None:
    for line in run.code.lines:
        if re.search(r"#.*\b(TODO|FIXME)\b", line, re.I):
            advice = "Your own note says that something is still to be written here."
            return Cause("unfinished code", advice, line.strip()[:200])
    return None


def unwritten_branch(run: Run) -> Cause | None:
    for statement in run.code.nodes(ast.Pass | ast.Expr):
        is_dots = isinstance(statement, ast.Expr) and run.value(statement.value) is ...
        if (isinstance(statement, ast.Pass) or is_dots) and statement in run.reached:
            holder = run.code.parents[statement]
            is_all = len(run.code.block(statement)) == 1
            if not is_all and isinstance(holder, LOOPS) and holder.body[-1] is statement:
                advice = "The loop ends here, before it has done anything with what it found."
                return run.cause("unfinished code", advice, statement)
            if is_all and not isinstance(holder, ast.ExceptHandler):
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
        if (
            isinstance(value, ast.Name)
            and list(bound_in(code.answer)).count(value.id) == 1
            and isinstance(code.source_of(value), ast.Constant)
        ):
            advice = f"`{value.id}` starts as None, and no line ever gives it another value."
            return run.cause("unfinished code", advice, taken[-1])
        advice = f"{run.what_is(value)}.{run.origin(value)}" if value else "This returns None."
        return run.cause("returning None", advice, taken[-1])
    if returns:
        advice = "In this case the function runs past every `return`, and so gives None."
    else:
        advice = "Your function ends with no `return`, so it gives None. Is a last step missing?"
    if any(called(call) == "print" for call in code.nodes(ast.Call)):
        advice += " `print` shows a value, but doesn't hand it back."
    return Cause("nothing returned", advice)


def never_used(code: StudentCode) -> str:
    required = code.parameters[: len(code.parameters) - len(code.answer.args.defaults) or None]
    names = [f"`{name}`" for name in code.unused if name in required]
    if len(names) > 1:
        return (
            f" The arguments {', '.join(names[:-1])} and {names[-1]} play no part in your result."
        )
    return f" The argument {names[0]} plays no part in your result." if names else ""
