"""Whether two plain answers say the same, and where they first differ."""

import math
from collections.abc import Callable
from typing import Any

Close = Callable[[float, float], bool]


def within(tolerance: float, floor: float) -> Close:
    def close(got: float, want: float) -> bool:
        both_nan = math.isnan(got) and math.isnan(want)
        return both_nan or math.isclose(got, want, rel_tol=tolerance, abs_tol=floor)

    return close


def difference(got: Any, want: Any, close: Close, at: str = "") -> str | None:
    """None if `got` is right; otherwise the first thing wrong with it, in words."""
    if got == want:
        return None
    where = f" at {at}" if at else ""
    got = _in_the_form_of(want, got)
    if kind(got) != kind(want):
        return f"Expected {kind(want)}{where}, but got {kind(got)}."
    if isinstance(want, list):
        if len(got) != len(want):
            return f"Expected {len(want)} items{where}, but got {len(got)}."
        pairs = [(f"{at}[{i}]", *pair) for i, pair in enumerate(zip(got, want, strict=True))]
    elif isinstance(want, dict):
        theirs, ours = entries(got), entries(want)
        row = "Row " if "table" in want else ""
        if missing := [key for key in ours if key not in theirs]:
            return f"{row}{missing[0]!r} is missing{where}."
        if extra := [key for key in theirs if key not in ours]:
            return f"{row}{extra[0]!r} should not be there{where}."
        if len(_pairs(got)) != len(_pairs(want)):
            return f"A label appears more than once{where}."
        pairs = [(f"{at}[{key!r}]", theirs[key], item) for key, item in ours.items()]
    elif isinstance(want, int | float) and close(got, want):
        return None
    else:
        return f"At {at}, expected {written(want)} but got {written(got)}." if at else ""
    found = (difference(theirs, ours, close, place) for place, theirs, ours in pairs)
    return next((words for words in found if words is not None), None)


def _in_the_form_of(want: Any, got: Any) -> Any:
    """A Series serves as a list, and a list without repeats as a set."""
    match want, got:
        case list(), {"series": pairs}:
            return [item for _, item in pairs]
        case {"set": _}, list():
            return {"set": got}
    return got


def _pairs(value: dict[str, Any]) -> list[Any]:
    ((tag, items),) = value.items()
    if tag == "other":
        return [[items, None]]
    return [[item, None] for item in items] if tag == "set" else items


def entries(value: dict[str, Any]) -> dict[Any, Any]:
    return {_label(key): item for key, item in _pairs(value)}


def _label(key: Any) -> Any:
    if isinstance(key, list):
        return tuple(map(_label, key))
    return written(key) if isinstance(key, dict) or key != key else key


def kind(value: Any) -> str:
    match value:
        case None:
            return "None"
        case bool() | int() | float():
            return "a single value"
        case str():
            return "text"
        case list():
            return "a sequence (a list, tuple or array)"
        case {"map": _} | {"series": _}:
            return "labelled values (a dict or Series)"
        case {"table": _}:
            return "a DataFrame"
        case {"set": _}:
            return "a set"
    return f"an object of type {value['other']}"


def written(value: Any) -> str:
    """A plain answer as a student would write it."""
    match value:
        case float():
            return f"{value:.6g}"
        case list():
            items = [written(item) for item in value]
            return "\n\n".join(items) if any("\n" in i for i in items) else f"[{', '.join(items)}]"
        case {"map": pairs} | {"series": pairs}:
            return "{" + ", ".join(f"{_label(k)!r}: {written(v)}" for k, v in pairs) + "}"
        case {"table": rows}:
            return "\n".join(f"row {_label(at)!r}: {written(row)}" for at, row in rows) or "no rows"
        case {"set": items}:
            return "{" + written(items)[1:-1] + "}" if items else "set()"
        case {"other": name}:
            return f"<{name}>"
    return repr(value)
