"""Errors from calling something: the wrong thing, or with the wrong arguments."""

import ast
import builtins
import inspect
import re
import traceback

import pandas as pd

from ..causes import Cause
from ..kinds import describe, tags
from ..student_code import called
from ..watching import UNKNOWN, Run
from .unfit_values import operands

_ARGUMENTS = re.compile(
    r"required (positional|keyword)|positional arguments? but|unexpected keyword|multiple values"
    r"|expected (at \w+ )?\d+ arg|takes (no|exactly|at most)|invalid keyword|missing required"
)
# What a library's message holds, the mistake's name, and what it means.
_REFUSALS = [
    (
        r"(list|tuple) is not a Module subclass",
        "a list for a distribution",
        "Each class needs one distribution, and not a plain list of parts. `IndependentComponents` "
        "joins parts into one.",
    ),
    (
        r"math domain error|expected a positive input",
        "a value that the function can't take",
        "`math.log` refuses 0, and it and `math.sqrt` refuse anything negative.",
    ),
    (
        r"empty (sequence|iterable)|iterable argument is empty|zero-size array",
        "the best of nothing",
        "There is nothing to choose from. See what the exercise asks for then, "
        "and test for it first.",
    ),
    (
        r"Expected (a )?2.?(D|dimensional)|must have 2 dims",
        "a column for a table",
        "A model needs rows and columns, even if there is only one of either. "
        "`table[name]` gives a "
        "single column, and `table[[name]]` a table.",
    ),
    (
        r"features, but .* is expecting|feature names should match|must have shape",
        "other columns than in training",
        "It needs the very columns that it was fitted on, in the same order.",
    ),
    (
        r"inconsistent numbers of samples|must have same first dim"
        r"|must be (of )?the same (len|size)"
        r"|Length of values|Lengths must match",
        "two different lengths",
        "These must have one entry for each row, and their lengths differ.",
    ),
    (
        r"all scalar values",
        "a dict for a list of rows",
        "pandas reads a dict as whole columns. One row is written as a list that holds one dict.",
    ),
    (
        r"could not convert string|can't convert np.ndarray of type numpy.(object|str)"
        r"|dimensions 'str'|invalid data type 'str'",
        "words where numbers are needed",
        "This works on numbers only, and some of what it is given is still text.",
    ),
    (
        r"not fitted|Vocabulary not fitted",
        "model not fitted",
        "It has to be fitted before it can be used.",
    ),
    (
        r"(only|Only) (length-1|0-dimensional|size-1|one element)|cannot convert the series"
        r"|real number, not|can only convert an array of size 1",
        "many values for one",
        "This takes a single number. NumPy's functions, unlike those of `math`, take many at once.",
    ),
    (
        r"cannot be interpreted as an integer|only integer scalar arrays",
        "the wrong kind of value",
        "This needs a whole number. `len` gives the length of a collection.",
    ),
    (r"is not in list|not in tuple", "a key that isn't there", "What it looks for isn't there."),
]


def not_a_function(run: Run) -> Cause | None:
    node, code = run.failed_at, run.code
    if not isinstance(node, ast.Call) or "not callable" not in str(run.error):
        return None
    if callable(run.value(node.func)):
        for keyword in [each for each in node.keywords if each.arg == "key"]:
            advice = (
                f"`key` needs a function to call on each item, but {run.what_is(keyword.value)}."
            )
            return run.cause("a value for a function", advice)
        return None
    facts = f"{run.what_is(node.func)}, and the round brackets after it try to call it."
    if isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id):
        advice = f"You have a variable called `{node.func.id}`, which hides Python's own function "
        at = code.assignment_before(node.func)
        facts += "" if at else f" Run `del {node.func.id}` in a cell to get it back."
        return run.cause("a built-in name reused", f"{advice}of that name. {facts}", at)
    if not node.args:
        return run.cause("brackets after a value", f"{facts} It is no method, so it needs none.")
    if "NUMBER" in run.tags(node.func):
        return run.cause("a missing `*`", f"{facts} Python multiplies only where `*` is written.")
    return run.cause("round brackets for a lookup", f"{facts} A lookup takes square ones.")


def class_for_object(run: Run) -> Cause | None:
    match run.failed_at:
        case ast.Call(func=ast.Attribute(value=owner) as method):
            if isinstance(run.value(owner), type) and inspect.isfunction(run.value(method)):
                source = run.code.source_of(owner)
                advice = f"Without `()` after it, {run.code.text(source)} is the class itself. "
                return run.cause(
                    "a class for an object", advice + "No object is ever made.", source
                )
    return None


def wrong_arguments(run: Run) -> Cause | None:
    node, words = run.failed_at, str(run.error)
    if not (isinstance(node, ast.Call) and isinstance(run.error, TypeError)):
        return None
    if not _ARGUMENTS.search(words):
        return None
    holder = run.code.parents[node]
    if isinstance(holder, ast.keyword) and not node.args:
        advice = (
            f"`{holder.arg}` wants the function itself, to call on each item. The brackets in "
            f"{run.code.text(node)} call it at once, with nothing."
        )
        return run.cause("calling a function that should be passed", advice)
    advice = (
        f"{run.code.text(node.func)} doesn't take the arguments that it is given: {words[:200]}."
    )
    return run.cause("the wrong arguments", advice)


def unfit_argument(run: Run) -> Cause | None:
    node, words = run.failed_at, str(run.error)
    if not isinstance(node, ast.Call):
        return None
    given = operands(run)
    if called(node) == "sum" and given and "DICT" in run.tags(given[0]):
        advice = f"Given the dict {run.code.text(given[0])}, `sum` tries to add up its keys, and "
        return run.cause("keys for values", advice + "not its values.")
    items = run.value(given[0]) if given and run.tags(given[0]) & {"VIEW", "LIST"} else []
    if called(node) == "sum" and (odd := [x for x in items if not tags(x) & {"AMOUNT", "TRUTH"}]):
        advice = (
            f"`sum` adds numbers, but an item of {run.code.text(given[0])} is {describe(odd[0])}."
        )
        return run.cause("adding up what are not numbers", advice)
    if cause := _unfit_for_a_supplied_function(node, run):
        return cause
    tables = [each for each in given if run.tags(each) & {"TABLE", "SERIES"}]
    if tables and _is_for_pytorch(run):
        advice = (
            f"{run.what_is(tables[0])}. PyTorch and pomegranate don't understand pandas' objects: "
            "they need the numbers, as an array or a tensor."
        )
        return run.cause("a table for a tensor", advice)
    for sign, name, meaning in _REFUSALS:
        if re.search(sign, words):
            return run.cause(name, f"{_what_it_got(node, run)} {meaning}")
    return None


def _unfit_for_a_supplied_function(call: ast.Call, run: Run) -> Cause | None:
    """The notebook's other functions work, so the fault is in what they are given."""
    function = run.value(call.func)
    if getattr(function, "__module__", None) != run.code.namespace.get("__name__"):
        return None
    if not inspect.isfunction(function) or not isinstance(run.error, TypeError | AttributeError):
        return None
    parameters = inspect.signature(function).parameters.values()
    for parameter, node in zip(parameters, call.args, strict=False):
        wanted, value = parameter.annotation, run.value(node)
        facts = f"{run.what_is(node)}.{run.origin(node)}"
        if wanted in (pd.DataFrame, dict, list, str) and not isinstance(value, wanted):
            advice = f"`{called(call)}` needs a {wanted.__name__} as its `{parameter.name}`, but "
            return run.cause("an argument of the wrong type", advice + facts)
        if re.match(rf"'?{type(value).__name__}\b", str(run.error)):
            advice = f"`{called(call)}` can't use what it gets as its `{parameter.name}`: "
            return run.cause("an argument of the wrong type", advice + facts)
    return None


def refused(run: Run) -> list[str]:
    node = run.failed_at
    if not isinstance(node, ast.Call):
        return []
    return [f"The error comes from this call. {_what_it_got(node, run)}{_parameters(node, run)}"]


def _parameters(call: ast.Call, run: Run) -> str:
    """A sentence on what a function takes its arguments to be, after a space."""
    try:
        names = list(inspect.signature(run.value(call.func)).parameters)[: len(call.args)]
    except (TypeError, ValueError):
        return ""
    if not names or "args" in names:
        return ""
    return f" Its parameters, in order, start with {', '.join(f'`{name}`' for name in names)}."


def _is_for_pytorch(run: Run) -> bool:
    assert run.error and isinstance(run.failed_at, ast.Call)
    frames = traceback.walk_tb(run.error.__traceback__)
    libraries = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    is_own = run.code.text(run.failed_at.func).startswith("`torch.")
    is_method = called(run.failed_at) in ("fit", "predict", "predict_proba", "summarize")
    return is_own or (is_method and "pomegranate" in libraries)


def _what_it_got(call: ast.Call, run: Run) -> str:
    given = [each for each in operands(run) if run.value(each) is not UNKNOWN][:3]
    if not given:
        return f"{run.code.text(call)} fails."
    things = "; ".join(f"{run.code.text(each)}, {describe(run.value(each))}" for each in given)
    return f"`{called(call)}` is given {things}.{''.join(map(run.origin, given[:2]))}"
