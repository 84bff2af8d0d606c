"""Values as JSON: inputs exactly (`pack`, `unpack`), and answers by their meaning (`plain`)."""

import numbers
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd


def pack(value: Any) -> Any:
    """An input as JSON data, from which `unpack` makes a fresh copy of the same type."""
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [pack(item) for item in value]
        case tuple():
            return {"tuple": pack(list(value))}
        case set():
            return {"set": pack(sorted(value, key=repr))}
        case dict():
            return {"dict": [[pack(key), pack(item)] for key, item in value.items()]}
        case np.ndarray():
            return {"array": [value.ravel().tolist(), value.dtype.str, list(value.shape)]}
        case pd.RangeIndex() if value.start == 0 and value.step == 1 and value.name is None:
            return {"range": len(value)}
        case pd.Index():
            return {"index": [pack(value.tolist()), pack(list(value.names))]}
        case pd.Series():
            return {"series": [_column(value), pack(value.index), pack(value.name)]}
        case pd.DataFrame():
            columns = [_column(column) for _, column in value.items()]
            return {"frame": [columns, pack(value.index), pack(value.columns)]}
    raise TypeError(f"A case can't hold a {type(value).__name__}; use data, such as a DataFrame.")


def _column(column: pd.Series) -> list[Any]:
    values = column.tolist()
    return [pack(values) if column.dtype == object else values, str(column.dtype)]


def unpack(packed: Any) -> Any:
    match packed:
        case list():
            return [unpack(item) for item in packed]
        case {"tuple": items}:
            return tuple(unpack(items))
        case {"set": items}:
            return set(unpack(items))
        case {"dict": pairs}:
            return {unpack(key): unpack(item) for key, item in pairs}
        case {"array": [items, dtype, shape]}:
            return np.array(items, dtype=dtype).reshape(shape)
        case {"range": length}:
            return pd.RangeIndex(length)
        case {"index": [labels, names]}:
            return pd.Index(unpack(labels)).set_names(unpack(names))
        case {"series": [[items, dtype], index, name]}:
            return pd.Series(unpack(items), unpack(index), dtype, unpack(name))
        case {"frame": [columns, index, names]}:
            arrays = [
                pd.array(items, dtype) if dtype == "str" else pd.Series(unpack(items), dtype=dtype)
                for items, dtype in columns
            ]
            frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
            frame.columns, frame.index = unpack(names), unpack(index)
            return frame
    return packed


def plain(value: Any) -> Any:
    """What an answer says, whatever holds it: a `Fraction` is a number, a tensor a list."""
    match value:
        case None | bool():
            return value
        case str():
            return str(value)
        case numbers.Integral() if abs(int(value)) < 2**53:
            return int(value)
        case numbers.Real() | Decimal():
            return float(value)
        case pd.DataFrame():
            rows = zip(value.index.tolist(), value.to_numpy(object).tolist(), strict=True)
            names = value.columns.tolist()
            return {"table": [[plain(at), _mapping(names, row)] for at, row in rows]}
        case pd.Series():
            return {"series": _mapping(value.index.tolist(), value.tolist())["map"]}
        case Mapping():
            return _mapping(list(value), list(value.values()))
        case Set():
            return {"set": sorted(map(plain, value), key=repr)}
        case list() | tuple() | range():
            return [plain(item) for item in value]
        case _ if value is pd.NA:
            return float("nan")
        case _ if hasattr(value, "tolist") and not isinstance(value, type):
            return plain(value.tolist())
    return {"other": type(value).__name__}


def is_plain(value: Any, depth: int = 20) -> bool:
    """Whether `plain` could have made this. What a student's process sends may be anything."""
    match value:
        case int():
            return abs(value) < 2**53
        case None | float() | str():
            return True
        case list():
            return depth > 0 and all(is_plain(item, depth - 1) for item in value)
        case {"other": str(), **rest}:
            return not rest
        case {"set": list(items), **rest}:
            return not rest and is_plain(items, depth - 1)
        case {"map": list(pairs)} | {"series": list(pairs)} | {"table": list(pairs)}:
            paired = all(isinstance(pair, list) and len(pair) == 2 for pair in pairs)
            return len(value) == 1 and paired and is_plain(pairs, depth)
    return False


def _mapping(keys: list[Any], items: list[Any]) -> dict[str, Any]:
    return {"map": [[plain(key), plain(item)] for key, item in zip(keys, items, strict=True)]}
