"""What sort of thing a live value is: in a beginner's words, and as tags for patterns to match."""

import inspect
import numbers
from collections.abc import Iterator, Mapping, MappingView, Set
from typing import Any

import numpy as np
import pandas as pd

from .student_code import quoted

TAGS = """NUMBER WHOLE TRUTH TEXT DICT LIST SET VIEW TABLE SERIES ARRAY VECTOR MASK AMOUNT ITEMS
WORDS CHANGEABLE FUNCTION NONE""".split()  # noqa: SIM905


def tags(value: Any) -> set[str]:
    """A VECTOR is a Series or an array, an AMOUNT holds numbers alone, and ITEMS can be counted."""
    match value:
        case None:
            return {"NONE"}
        case bool() | np.bool_():
            return {"TRUTH"}
        case numbers.Integral():
            return {"NUMBER", "WHOLE", "AMOUNT"}
        case numbers.Real():
            return {"NUMBER", "AMOUNT"}
        case str():
            return {"TEXT", "WORDS"}
        case MappingView():
            return {"VIEW", "ITEMS"}
        case Mapping():
            return {"DICT", "ITEMS", "CHANGEABLE"}
        case list():
            return {"LIST", "ITEMS", "CHANGEABLE"}
        case tuple() | range():
            return {"LIST", "ITEMS"}
        case Set():
            return {"SET", "ITEMS", "CHANGEABLE"}
        case pd.DataFrame():
            return {"TABLE", "ITEMS", "CHANGEABLE"}
        case _ if inspect.isroutine(value) or isinstance(value, type | np.ufunc):
            return {"FUNCTION"}
        case _ if inspect.ismodule(value):
            return set()
        case _ if hasattr(value, "dtype") and hasattr(value, "shape"):
            return _vector_tags(value)
    return {"CHANGEABLE"}


def _vector_tags(value: Any) -> set[str]:
    if not value.shape:
        return {"NUMBER", "AMOUNT"}
    found = {"VECTOR", "ITEMS", "CHANGEABLE", "SERIES" if isinstance(value, pd.Series) else "ARRAY"}
    if "str" in str(value.dtype):
        return found | {"WORDS"}
    if "bool" in str(value.dtype):
        return found | {"MASK"}
    return found | {"AMOUNT"} if "int" in str(value.dtype) or "float" in str(value.dtype) else found


def is_tensor(value: Any) -> bool:
    return type(value).__name__.endswith("Tensor")


def describe(value: Any) -> str:
    """Completes the sentence "`x` is ..."."""
    kind = tags(value)
    if kind & {"NONE", "TRUTH"}:
        return str(value)
    if "NUMBER" in kind:
        return f"the number {value:.6g}" if value == value else "NaN, a missing value"
    if "TEXT" in kind:
        return f"the text {shown(value)}"
    if "TABLE" in kind:
        return f"a table (DataFrame) of {counted(len(value), 'row')}"
    if "MASK" in kind:
        return f"a mask of {counted(len(value), 'True or False value')}"
    if "SERIES" in kind:
        return f"a column (Series) of {counted(len(value), 'value')}"
    if "ARRAY" in kind:
        name = "a tensor" if is_tensor(value) else "an array"
        return f"{name} of {' × '.join(map(str, value.shape))} values"
    if "VIEW" in kind:
        return f"a view of a dict's {type(value).__name__.rpartition('_')[2]}"
    if "ITEMS" in kind:
        name = "dict" if "DICT" in kind else type(value).__name__
        inner = {type(item) for item in value} if isinstance(value, list) else set()
        noun = inner.pop().__name__ if inner in ({list}, {tuple}, {dict}) else "item"
        return f"a {name} of {counted(len(value), noun)}" if len(value) else f"an empty {name}"
    if "FUNCTION" in kind:
        return "a function that has not been called"
    if isinstance(value, Iterator):
        return f"a {type(value).__name__}, which only hands out items one at a time"
    return f"an object of type {type(value).__name__}"


def shown(value: Any) -> str:
    """A label or a number as it would be typed, in backticks."""
    if isinstance(value, tuple):
        return quoted(repr(tuple(_python(item) for item in value)))
    return quoted(repr(_python(value)))


def listed(labels: Any, most: int = 6) -> str:
    labels = list(labels)
    return ", ".join(map(shown, labels[:most])) + (", …" if len(labels) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _python(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def labels_in(value: Any, depth: int = 4) -> set[str]:
    """The text that a value holds, in its labels and its first items."""
    kind = tags(value)
    if "TEXT" in kind:
        return {value}
    if not depth or "ITEMS" not in kind or "AMOUNT" in kind:
        return set()
    if kind & {"DICT", "TABLE"}:
        items = [part for pair in value.items() for part in pair]
    else:
        items = value.unique() if "SERIES" in kind else value
    return {label for item in list(items)[:100] for label in labels_in(item, depth - 1)}
