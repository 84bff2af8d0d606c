"""Errors from square brackets, and from unpacking."""

import ast
import difflib
from typing import Any

from ..causes import Cause
from ..kinds import counted, describe, listed, shown, tags
from ..student_code import called, is_read
from ..watching import UNKNOWN, Run


def missing_key(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    if not isinstance(run.error, KeyError) or not isinstance(node, ast.Subscript):
        return None
    owner_node, is_by_row = node.value, False
    if isinstance(owner_node, ast.Attribute) and owner_node.attr in ("loc", "at"):
        owner_node, is_by_row = owner_node.value, True
    owner, key, kind = run.value(owner_node), run.value(node.slice), run.tags(owner_node)
    if not kind & {"DICT", "TABLE", "SERIES"} or key is UNKNOWN:
        return None
    name = code.text(owner_node)
    if "TABLE" in kind and isinstance(key, tuple) and not is_by_row:
        advice = "With single brackets, pandas looks for one column whose name is all of that. "
        advice += "Several columns take a list inside the brackets, and a row and a column `.loc`."
        return run.cause("single brackets for several labels", advice)
    if is_by_row and isinstance(key, tuple) and "TABLE" in kind and len(key) == 2:
        is_by_row = not tags(key[0]) & {"ITEMS"} and not _is_among(key[0], owner.index)
        key = key[0] if is_by_row else key[1]
    if "MASK" in kind and isinstance(key, str):
        advice = (
            f"{run.what_is(owner_node)}, and not a table, so it has no columns. To keep the rows "
            "where a mask is True, it goes in square brackets after the table."
        )
        return run.cause("a mask for the rows that it picks", advice)
    if "ITEMS" in tags(key) and not isinstance(key, tuple):
        advice = f"{name} doesn't have every label in {code.text(node.slice)}: {run.error}."
        return run.cause("a label that isn't there", advice[:300])
    labels = list(owner.index if is_by_row or "SERIES" in kind else owner)
    noun = "column" if "TABLE" in kind and not is_by_row else "key" if "DICT" in kind else "label"
    facts = f"{name} has no {noun} {shown(key)}"
    facts += f": its {noun}s are {listed(labels)}." if labels else ": it is empty."
    if "TRUTH" in tags(key):
        advice = f"{run.what_is(node.slice)}, a single value and not a mask with one for each row."
        return run.cause("a single truth for a mask", advice)
    if isinstance(node.slice, ast.Constant) and key in code.variables(node):
        advice = f"{facts} With its quotes, {code.text(node.slice)} is just that word, and not "
        return run.cause("a variable in quotes", advice + "your variable.")
    if "DICT" in kind and _is_being_built(node, owner, run):
        advice = f"{facts} An entry has to be created before it can be added to, or looked into."
        return run.cause("an entry used before it exists", advice)
    if "TABLE" in kind and _is_among(key, owner.columns if is_by_row else owner.index):
        advice = f"{facts} That label is on the table's other side. Plain brackets pick a column, "
        return run.cause("rows and columns mixed up", advice + "and `.loc` takes the row first.")
    if "DICT" in kind and any(isinstance(v, dict) and key in v for v in owner.values()):
        advice = f"{facts} That key belongs one level further in."
        return run.cause("keys in the wrong order", advice)
    if "WHOLE" in tags(key) and not _is_a_key_elsewhere(key, run):
        advice = f"{facts} Square brackets look here for a label, and not for a position."
        return run.cause("a position for a label", advice + run.origin(node.slice))
    if isinstance(node.slice, ast.Constant):
        texts = {str(label).lower(): label for label in labels}
        if close := difflib.get_close_matches(str(key).lower(), texts, 1, 0.8):
            advice = f"{facts} Did you mean {shown(texts[close[0]])}?"
            return run.cause("a label spelt differently", advice)
    return run.cause("a key that isn't there", facts)


def _is_among(key: Any, labels: Any) -> bool:
    return not tags(key) & {"ITEMS"} and any(
        key == label for label in labels if tags(label) == tags(key)
    )


def _is_a_key_elsewhere(key: Any, run: Run) -> bool:
    return any(isinstance(value, dict) and key in value for value in run.variables.values())


def _is_being_built(node: ast.Subscript, owner: Any, run: Run) -> bool:
    """Whether the failing line is storing into the very entry that is missing."""
    statement = run.code.statement(node)
    if isinstance(statement, ast.Expr) and called(statement.value) in ("append", "add", "extend"):
        return node in ast.walk(statement.value.func)  # type: ignore[attr-defined]
    stores = [n for n in ast.walk(statement) if isinstance(n, ast.Subscript) and not is_read(n)]
    is_theirs = not any(owner is argument for argument in run.arguments.values())
    return is_theirs and any(ast.unparse(s).startswith(ast.unparse(node)) for s in stores)


def bad_position(run: Run) -> Cause | None:
    node, code, words = run.failed_at, run.code, str(run.error)
    if not isinstance(run.error, IndexError) or not isinstance(node, ast.Subscript):
        return None
    owner_node = node.value
    if isinstance(owner_node, ast.Attribute) and owner_node.attr == "iloc":
        owner_node = owner_node.value
    owner, key = run.value(owner_node), run.value(node.slice)
    if not run.tags(owner_node) & {"ITEMS", "TEXT"}:
        return None
    facts = f"{run.what_is(owner_node)}"
    if "MASK" in tags(key):
        advice = f"{facts}, but {run.what_is(node.slice)}. A mask needs one value for each item."
        return run.cause("a mask of another length", advice + run.origin(node.slice))
    if "too many indices" in words:
        advice = f"{facts}, and {code.text(node)} asks for more directions than it has."
        return run.cause("the wrong shape", advice + run.origin(owner_node))
    if "out of" not in words:
        return None
    if not is_read(node) and isinstance(owner, list):
        advice = f"{facts}. Assigning to a position can't make a list longer: `append` does that."
        return run.cause("a position that doesn't exist yet", advice)
    if not len(owner):
        advice = f"{facts}, so there is no item to take.{run.origin(owner_node)}"
        return run.cause("taking an item from nothing", advice)
    if "WHOLE" in tags(key):
        advice = f"{facts}, so its last position is {len(owner) - 1}. But {code.text(node)} asks "
        advice += f"for position {key}.{run.origin(node.slice)}"
    else:
        advice = f"{facts}, and {code.text(node)} goes past its end: {words}."
    return run.cause("a position past the end", advice)


def bad_key(run: Run) -> Cause | None:
    node, words = run.failed_at, str(run.error)
    if node and "unhashable" in words:
        parts = [node.slice] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        for part in [part for part in parts if "CHANGEABLE" in run.tags(part)][:1]:
            if isinstance(node, ast.Call) and called(node) in ("set", "Counter"):
                advice = (
                    f"{run.what_is(part)}, and those items are collections, which a set refuses."
                )
            else:
                advice = (
                    f"{run.what_is(part)}, which can't be a key of a dict or a member of a set. "
                )
                advice += f"A single label can, and so can a tuple.{run.origin(part)}"
            return run.cause("a collection for a key", advice)
    if not isinstance(node, ast.Subscript) or not isinstance(run.error, TypeError | IndexError):
        return None
    if not run.tags(node.value) & {"LIST", "TEXT", "ARRAY"} or "ind" not in words:
        return None
    if isinstance(node.slice, ast.Slice | ast.Tuple):
        advice = (
            f"{run.what_is(node.value)}, which can't take the positions in {run.code.text(node)}"
        )
        return run.cause("a position that isn't a whole number", f"{advice}: {words}.")
    advice = f"{run.what_is(node.value)}, which is looked into by position. But "
    advice += f"{run.what_is(node.slice)}.{run.origin(node.slice)}{run.origin(node.value)}"
    if isinstance(run.value(node.slice), float):
        advice += (
            " It is a float, and even 2.0 won't do as a position until `int` has converted it."
        )
    if "VECTOR" in run.tags(node.slice) and "LIST" in run.tags(node.value):
        return run.cause("a list for an array", advice + " Only an array takes many at once.")
    return run.cause("a position that isn't a whole number", advice)


def bad_unpacking(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    if "unpack" not in str(run.error) or not isinstance(node, ast.Tuple | ast.List):
        return None
    holder = code.around(node, ast.stmt | ast.comprehension)[0]
    names = f"{code.text(node)} expects {counted(len(node.elts), 'value')}"
    if isinstance(holder, ast.Assign):
        advice = f"{names}, but {run.what_is(holder.value)}.{run.origin(holder.value)}"
        return run.cause("unpacking the wrong number of values", advice, holder)
    items, value = holder.iter, run.value(holder.iter)
    if "DICT" in tags(value):
        advice = (
            f"Looping over the dict {code.text(items)} gives its keys alone, one at a time, but "
            f"{names}. `.items()` gives each key with its value."
        )
        return run.cause("a dict without `.items()`", advice, items)
    if "TABLE" in tags(value):
        advice = f"Looping over a table gives the names of its columns, not its rows. But {names}."
        return run.cause("looping over a table", advice, items)
    if isinstance(items, ast.Tuple):
        advice = (
            f"This goes through {code.text(items)} one whole collection after "
            "another, and not side "
            "by side. Pairing up their items takes `zip`."
        )
        return run.cause("two lists without `zip`", advice, items)
    if isinstance(code.parents[node], ast.Tuple):
        advice = (
            f"{names}, but in this case it meets {'more' if 'many' in str(run.error) else 'fewer'}."
        )
        return run.cause("a fixed number of parts", f"{advice} Their number may vary.", items)
    first = f" The first is {describe(next(iter(value)))}." if "ITEMS" in tags(value) else ""
    advice = f"{names} from each item of {code.text(items)}, which is not what it holds.{first}"
    return run.cause("unpacking the wrong number of values", advice, items)


def changed_while_looping(run: Run) -> Cause | None:
    if "during iteration" not in str(run.error):
        return None
    advice = "The loop adds or removes entries of the very thing that it is going through. "
    return run.cause(
        "changing what is looped over", advice + "Loop over a copy, or build a new one."
    )
