"""Edits that move, add or remove whole lines."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from ..student_code import LOOPS, StudentCode, bound_in, called, is_read, names_in, quoted
from ..watching import Run
from .edit import Edit, Rank, build, changed, variable

MOST_MOVED = 4  # lines at once, or places that one line is moved by
_BLOCKS = ast.For | ast.While | ast.If
# These give a new object and leave the old one alone, though they sound as if they would change it.
_LEAVE_ALONE = """dropna fillna drop rename replace sort_values sort_index reset_index astype map
lower upper strip split round clip assign union copy sorted query reshape float mask where abs
drop_duplicates log exp ceil min max sum reversed set_index to to_numpy tolist concat transform"""


def edits(run: Run) -> Iterator[Edit]:
    code = run.code
    yield from _starting_values(run)
    for statement in code.nodes(ast.stmt):
        if statement in code.tree.body:
            continue
        yield from _thrown_away(statement, run)
        yield from _not_returned(statement, code)
        yield from _taken_out(statement, code)
        yield from _reset_each_pass(statement, code)
        yield from _never_reset(statement, code)
        yield from _reordered(statement, code)
        yield from _removed(statement, code)
        if isinstance(statement, _BLOCKS):
            yield from _taken_in(statement, code)
        if isinstance(statement, ast.If):
            yield from _rechained(statement, code)
            yield from _after_a_match(statement, code)
        if isinstance(statement, LOOPS):
            yield from _changing_total(statement, code)


def _starting_values(run: Run) -> Iterator[Edit]:
    """For a variable that is read before it has a value."""
    code, node = run.code, getattr(run.failed_at, "target", run.failed_at)
    if not isinstance(run.error, UnboundLocalError) or not isinstance(node, ast.Name):
        return
    for loop in code.around(node, LOOPS):
        for value in [*code.parameters, "0", "1", "False", "True", "[]", "{}"]:
            line = f"{node.id} = {value}"
            advice, how = (
                f"`{node.id}` has no starting value.",
                f"put `{line}` before {_header(loop, code)}",
            )
            changes = {loop: [build(line, loop), loop]}
            yield Edit(
                "a variable with no value yet", advice, node, changes, Rank.LIKELY, True, how
            )


def _header(block: ast.stmt, code: StudentCode) -> str:
    kind = "the loop" if isinstance(block, LOOPS) else "the test"
    return f"{kind} {quoted(code.line(block).partition('#')[0].strip().rstrip(':'))}"


def _thrown_away(statement: ast.stmt, run: Run) -> Iterator[Edit]:
    if not isinstance(statement, ast.Expr):
        return
    value = statement.value
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        advice = "`==` only compares two things. It takes a single `=` to store a value."
        if isinstance(value.left, ast.Name | ast.Subscript):
            new = build("A = B", statement, A=value.left, B=value.comparators[0])
            yield Edit("`==` for `=`", advice, statement, {statement: new}, Rank.SURE, True)
        return
    if not isinstance(value, ast.BinOp | ast.Call | ast.Subscript) or "NONE" in run.tags(value):
        return
    is_sure = not isinstance(value, ast.Call) or called(value) in _LEAVE_ALONE.split()
    advice = (
        f"{run.code.text(value)} works out a new value and changes nothing. As that value is not "
        "stored, it is lost."
    )
    inputs = [n for n in ast.walk(value) if isinstance(n, ast.Name | ast.Subscript)]
    inputs = [n for n in inputs if n is not value and run.tags(n) - {"FUNCTION"}]
    for target in sorted(inputs, key=lambda n: (n.lineno, n.col_offset))[:2]:
        new = build("A = B", statement, A=copy.deepcopy(target), B=value)
        rank = Rank.SURE if is_sure else Rank.LIKELY
        yield Edit(
            "a result thrown away", advice, statement, {statement: new}, rank, True, family="="
        )


def _not_returned(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    if code.block(statement)[-1] is not statement or code.around(statement, LOOPS):
        return
    name, advice = "nothing returned", "This value is worked out, but it is never returned."
    match statement:
        case ast.Expr(value=ast.Call(args=[*_, value]) as call) if called(call) == "print":
            name = "printing instead of returning"
            advice = (
                "`print` shows a value but doesn't hand it back to whoever called the function."
            )
            new = [build("return A", statement, A=value)]
        case ast.Expr(value=value):
            new = [build("return A", statement, A=value)]
        case ast.Assign(targets=[ast.Name() as target]):
            new = [statement, build("return A", statement, A=target)]
        case _:
            return
    how = "`return` the value"
    yield Edit(name, advice, statement, {statement: new}, Rank.LIKELY, True, how, family="return")


def _taken_out(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    """This line and those after it in its block, with less indentation."""
    block = code.block(statement)
    moved = block[block.index(statement) :]
    holders = code.around(statement, ast.stmt)
    for depth, holder in enumerate(holders[:3] if len(moved) <= MOST_MOVED else []):
        if not isinstance(holder, _BLOCKS):
            return
        is_return = isinstance(moved[-1], ast.Return) and isinstance(holder, LOOPS)
        if is_return:
            name, at = "`return` inside the loop", moved[-1]
            advice = f"This `return` is inside {_header(holder, code)}, so it ends the function "
            advice += "on the first pass that reaches it."
        else:
            name, at = "a line indented too far", statement
            runs = "during the loop" if isinstance(holder, LOOPS) else "on only one of its branches"
            advice = f"This line is inside {_header(holder, code)}, so it runs {runs}."
        rank = Rank.LIKELY if depth == 0 or is_return else Rank.POSSIBLE
        if is_return and depth == 0 and len(moved) == 1:
            rank = Rank.SURE
        changes: dict[ast.AST, Any] = dict.fromkeys(moved, [])
        changes[holder] = [holder, *map(copy.copy, moved)]
        lines = "it" if len(moved) == 1 else f"the {len(moved)} lines that end the block"
        how = f"move {lines} out, to after {_header(holder, code)}"
        yield Edit(name, advice, at, changes, rank, True, how)


def _taken_in(outer: Any, code: StudentCode) -> Iterator[Edit]:
    """The lines after a block, with more indentation."""
    after = code.block(outer)[code.block(outer).index(outer) + 1 :]
    holder = outer
    while isinstance(holder, _BLOCKS):
        last = (holder.orelse or holder.body)[-1]
        for count in range(1, min(len(after), MOST_MOVED) + 1):
            runs = "only once, after it has ended" if isinstance(holder, LOOPS) else "either way"
            advice = f"This line is outside {_header(holder, code)}, so it runs {runs}."
            changes: dict[ast.AST, Any] = dict.fromkeys(after[:count], [])
            changes[last] = [last, *map(copy.copy, after[:count])]
            lines = "it" if count == 1 else f"it and the next {count - 1}"
            how = f"indent {lines}, to be inside {_header(holder, code)}"
            if not isinstance(after[count - 1], ast.Return) or isinstance(holder, ast.If):
                name = "a line not indented enough"
                yield Edit(name, advice, after[0], changes, Rank.LIKELY, True, how)
        holder = last


def _reset_each_pass(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    if not isinstance(statement, ast.Assign) or not isinstance(code.parents[statement], LOOPS):
        return
    for loop in code.around(statement, LOOPS):
        if isinstance(loop, ast.For) and names_in(statement) & set(bound_in(loop.target)):
            return
        advice = (
            f"This line is inside {_header(loop, code)}, so {code.text(statement.targets[0])} "
            "starts afresh on every pass, and only the last pass counts."
        )
        changes = {statement: [], loop: [copy.copy(statement), loop]}
        how = f"move it up, to before {_header(loop, code)}"
        yield Edit(
            "starting afresh on every pass", advice, statement, changes, Rank.LIKELY, True, how
        )


def _never_reset(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    if not isinstance(statement, ast.Assign):
        return
    block = code.block(statement)
    names = {name for target in statement.targets for name in bound_in(target)}
    later = block[block.index(statement) + 1 :]
    for loop in [n for each in later for n in ast.walk(each) if isinstance(n, LOOPS)]:
        if not names & names_in(loop):
            continue
        advice = (
            f"This line runs only once, before {_header(loop, code)}. So each pass "
            "goes on with the "
            f"{code.text(statement.targets[0])} that the last one left behind."
        )
        changes = {loop.body[0]: [copy.copy(statement), loop.body[0]]}
        how = f"move it down, to be the first line inside {_header(loop, code)}"
        family = f"into {loop.lineno}"
        rank = Rank.SURE if _is_used_on_each_pass(names, loop) else Rank.LIKELY
        yield Edit("not starting afresh", advice, statement, changes, rank, True, how, family)


def _is_used_on_each_pass(names: set[str], loop: Any) -> bool:
    """Whether an inner loop builds up a value, which the outer one then uses."""
    inner = [each for each in loop.body if isinstance(each, LOOPS)]
    built = names & {name for each in inner for name in bound_in(each)}
    return any(built & names_in(each) for each in loop.body if each not in inner)


def _reordered(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    block = code.block(statement)
    place = block.index(statement)
    for other in block[max(0, place - MOST_MOVED) : place + MOST_MOVED + 1]:
        if other is statement or not names_in(other) & names_in(statement):
            continue
        is_up = block.index(other) < place
        new = [copy.copy(statement), other] if is_up else [other, copy.copy(statement)]
        line = quoted(code.line(other))
        advice = f"This line runs {'after' if is_up else 'before'} {line}, and their order matters."
        how = f"move it {'up, to before' if is_up else 'down, to after'} {line}"
        changes = {statement: [], other: new}
        yield Edit("steps in the wrong order", advice, statement, changes, Rank.POSSIBLE, how=how)


def _removed(statement: ast.stmt, code: StudentCode) -> Iterator[Edit]:
    if isinstance(statement, ast.Raise):
        advice = (
            "This line came with the exercise, and it stops the function before your code ends."
        )
        name = "the placeholder left in"
        yield Edit(name, advice, statement, {statement: []}, Rank.LIKELY, True, "delete it")
        return
    advice = "This step spoils a result that would be right without it."
    if isinstance(statement, ast.Assign):
        target = code.text(statement.targets[0])
        advice = f"This line replaces the value of {target}, which should be left as it is here."
    yield Edit(
        "a step too many", advice, statement, {statement: []}, Rank.POSSIBLE, how="leave it out"
    )
    if isinstance(statement, ast.If):
        advice = (
            "This test keeps some items from the lines under it, and they should all get there."
        )
        how = "run the lines under it without any test"
        changes = {statement: statement.body}
        yield Edit("a test too many", advice, statement, changes, Rank.POSSIBLE, how=how)


def _rechained(test: ast.If, code: StudentCode) -> Iterator[Edit]:
    if len(test.orelse) == 1 and isinstance(second := test.orelse[0], ast.If):
        advice = "An `elif` is skipped whenever the test above it holds, but both may apply here."
        changes: dict[ast.AST, Any] = {test: [changed(test, orelse=[]), second]}
        yield Edit(
            "`elif` for `if`", advice, second, changes, Rank.LIKELY, True, "use a plain `if`"
        )
    block = code.block(test)
    joined, later = test, list[ast.If]()
    for following in block[block.index(test) + 1 :]:
        if not isinstance(following, ast.If) or not (longer := _with_elif(joined, following)):
            return
        joined, later = longer, [*later, following]
        advice = (
            "This `if` is separate from the one above, so it is tried even when that one held, and "
            "an `else` belongs to the last of them alone."
        )
        changes = {test: joined, **dict.fromkeys(later, [])}
        yield Edit("`if` for `elif`", advice, following, changes, Rank.LIKELY, True, "use `elif`")


def _with_elif(test: ast.If, following: ast.If) -> ast.If | None:
    """None if the test already ends in `else`."""
    match test.orelse:
        case []:
            return changed(test, orelse=[changed(following)])
        case [ast.If() as second] if longer := _with_elif(second, following):
            return changed(test, orelse=[longer])
    return None


def _after_a_match(test: ast.If, code: StudentCode) -> Iterator[Edit]:
    """What a test inside a loop may have to do once it holds."""
    last = test.body[-1]
    if not code.around(test, LOOPS):
        return
    if not test.orelse:
        advice = "An item for which this holds is still used below, where it should be left out."
        changes = {**dict.fromkeys(test.body, []), last: build("continue", last)}
        how = "skip the item, with `continue`"
        yield Edit("using what should be skipped", advice, test, changes, Rank.POSSIBLE, how=how)
    advice = "The loop carries on after this test has held, so it can hold again for a later item."
    changes = {last: [last, build("break", last)]}
    how = "add `break` as the last line under it"
    yield Edit("not stopping at the first match", advice, test, changes, Rank.LIKELY, how=how)
    for compare in [node for node in ast.walk(test.test) if isinstance(node, ast.Compare)]:
        sides = [compare.left, compare.comparators[0]]
        for best, new in (sides, sides[::-1]):
            if isinstance(best, ast.Name) and best.id not in bound_in(test):
                advice = (
                    f"`{best.id}` is never updated, so each item is compared with its first value."
                )
                update = build("A = B", last, A=variable(best.id, last), B=copy.deepcopy(new))
                how = f"add {quoted(ast.unparse(update))} under it"
                name = "a value that is never updated"
                yield Edit(name, advice, test, {last: [last, update]}, Rank.LIKELY, True, how)
                block_end = code.block(test)[-1]
                changes = {block_end: [block_end, copy.deepcopy(update)]}
                yield Edit(name, advice, test, changes, Rank.POSSIBLE, True, how)


def _changing_total(loop: Any, code: StudentCode) -> Iterator[Edit]:
    inside = [node for statement in loop.body for node in ast.walk(statement)]
    written = [node for node in inside if isinstance(node, ast.Subscript) and not is_read(node)]
    altered = {node.value.id for node in written if isinstance(node.value, ast.Name)}
    for call in inside:
        if called(call) in ("sum", "max") and names_in(call) & altered:
            advice = (
                f"{code.text(call)} is worked out again on each pass, from values that the loop "
                "itself is changing. So each pass uses a different one."
            )
            kept = variable("_before", call)
            changes = {call: kept, loop: [build("A = B", loop, A=kept, B=copy.copy(call)), loop]}
            how = f"work out {code.text(call)} once, before the loop"
            name = "a total that changes during the loop"
            yield Edit(name, advice, call, changes, Rank.LIKELY, True, how)
