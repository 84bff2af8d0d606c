"""Names and attributes that don't exist, and code that isn't written yet."""

import ast
import builtins
import difflib

import numpy as np
import pandas as pd

from ..causes import Cause
from ..kinds import tags
from ..student_code import COMPREHENSIONS, LOOPS, bound_in, quoted
from ..watching import UNKNOWN, Run

_SPELT_OTHERWISE = {
    "nan": 'float("nan")',
    "na": 'float("nan")',
    "inf": 'float("inf")',
    "infinity": 'float("inf")',
    "true": "True",
    "false": "False",
    "null": "None",
    "none": "None",
    "length": "len",
    "nrow": "len",
    "ln": "np.log",
}
_MODULES = {"np": "numpy as np", "pd": "pandas as pd", "plt": "matplotlib.pyplot as plt"}
_OWNERS = {
    "a pandas Series": pd.Series,
    "a pandas table": pd.DataFrame,
    "a NumPy array": np.ndarray,
    "a list": list,
    "a dict": dict,
    "a set": set,
    "text": str,
}


def unfinished(run: Run) -> Cause | None:
    if isinstance(run.error, RecursionError):
        return run.cause("endless recursion", "A function keeps calling itself, and never returns.")
    if isinstance(run.error, NotImplementedError) and isinstance(run.failed_at, ast.Raise):
        advice = (
            "The function reaches this line before it has returned anything. Write the remaining "
            "steps, `return` the result, and delete the line."
        )
        return run.cause("unfinished code", advice)
    return None


def unknown_name(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    node = node.target if isinstance(node, ast.AugAssign) else node
    if not isinstance(run.error, NameError) or not isinstance(node, ast.Name):
        return None
    if isinstance(run.error, UnboundLocalError) or "free variable" in str(run.error):
        return run.cause("a variable with no value yet", _why_unassigned(node, run))
    name = node.id
    if spelling := _SPELT_OTHERWISE.get(name.lower()):
        return run.cause(
            "an undefined name", f"Python has no `{name}`. It is written `{spelling}`."
        )
    if any(name in bound_in(each) for each in code.nodes(COMPREHENSIONS)):
        advice = f"`{name}` exists only inside the brackets of the comprehension that makes it."
        return run.cause("a variable out of reach", advice)
    if any(name in bound_in(function) for function in code.tree.body):
        advice = (
            f"`{name}` belongs to another function, and this one can't see it. Pass it in as an "
            "argument, or return it from there."
        )
        return run.cause("a variable out of reach", advice)
    if name in _MODULES or name in ("math", "numpy", "pandas", "torch", "random", "statistics"):
        advice = f"`{name}` has not been imported: it takes `import {_MODULES.get(name, name)}`."
        return run.cause("a missing import", advice)
    is_called = getattr(code.parents[node], "func", None) is node
    if (is_called or name in ("pi", "e")) and hasattr(np, name):
        advice = f"`{name}` is not built into Python. NumPy has it, as `np.{name}`."
        return run.cause("a missing import", advice)
    known = [*code.variables(node), *(n for n in code.namespace if not n.startswith("_"))]
    by_case = {each.lower(): each for each in reversed([*known, *dir(builtins)])}
    advice = f"Nothing has been given the name `{name}`."
    if close := difflib.get_close_matches(name.lower(), by_case, 1, 0.75):
        return run.cause("a misspelt name", f"{advice} Did you mean `{by_case[close[0]]}`?")
    if f"'{name}'" in repr(run.arguments) or name in _columns(run):
        return run.cause("text without its quotes", f"{advice} As a label, it needs quotes.")
    arguments = ", ".join(f"`{each}`" for each in code.parameters)
    advice += " If another cell makes it, run that cell."
    advice += f" The function's arguments are {arguments}." if arguments else ""
    return run.cause("an undefined name", advice)


def _columns(run: Run) -> list[str]:
    return [name for value in run.arguments.values() if "TABLE" in tags(value) for name in value]


def _why_unassigned(node: ast.Name, run: Run) -> str:
    code = run.code
    earlier = code.assignment_before(node)
    holders = code.around(earlier, ast.If | LOOPS) if earlier else []
    is_once = list(bound_in(code.tree)).count(node.id) == 1
    if earlier and holders and earlier not in run.reached and is_once:
        return (
            f"`{node.id}` gets its value only under {quoted(code.line(holders[0]))}, and in this "
            "case the line that gives it was never run."
        )
    if hasattr(builtins, node.id):
        return f"You use `{node.id}` as a variable too, which hides Python's own `{node.id}`."
    return f"`{node.id}` is used here before it has been given a starting value in this function."


def unknown_attribute(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    if not isinstance(run.error, AttributeError) or not isinstance(node, ast.Attribute):
        return None
    owner, name = run.value(node.value), node.attr
    if owner is UNKNOWN or hasattr(type(owner), name):
        return None
    kind = tags(owner)
    if kind & {"TABLE", "SERIES", "DICT"} and name in code.variables(node):
        advice = (
            f"{code.text(node)} looks for something that is really called “{name}”. To use the "
            f"value of your variable `{name}`, it takes square brackets."
        )
        return run.cause("a dot for square brackets", advice)
    if "DICT" in kind and name in owner:
        return run.cause("a dot for square brackets", "A dict's entries take square brackets.")
    advice = f"{run.what_is(node.value)}, which has no `{name}`."
    if not kind:
        advice = f"{code.text(node.value)} has no `{name}`."
    if type(owner) is dict and not owner and hasattr(set, name):
        return run.cause("`{}` for an empty set", f"{advice} An empty set is written `set()`.")
    is_called = getattr(code.parents[node], "func", None) is node
    having = {words: getattr(each, name) for words, each in _OWNERS.items() if hasattr(each, name)}
    if owners := [words for words, member in having.items() if callable(member) == is_called]:
        advice += f" That belongs to {' or '.join(owners[:3])}.{run.origin(node.value)}"
        return run.cause("a method of another type", advice)
    if spelling := _SPELT_OTHERWISE.get(name):
        return run.cause("a method that doesn't exist", f"{advice} It takes `{spelling}`.")
    known = [each for each in dir(owner) if not each.startswith("_")]
    close = [each for each in known if each == f"set_{name}"]
    if close := close or difflib.get_close_matches(name, known, 1, 0.75):
        advice += f" Did you mean `{close[0]}`?"
    return run.cause("a method that doesn't exist", advice + run.origin(node.value))
