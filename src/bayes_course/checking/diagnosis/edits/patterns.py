"""The edits that slips.toml describes."""

import ast
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from typing import Any

import msgspec

from ..kinds import TAGS, describe, tags
from ..student_code import LOOPS, called, is_read
from ..watching import UNKNOWN, Run
from .edit import Edit, Rank, build, changed, parsed, variable

Bound = dict[str, ast.AST]
_SYNTAX = ("X", "Y", "Z", "NAME", "CONSTANT", "STRING")
_PLACEHOLDER = re.compile(rf"\b(?:{'|'.join([*_SYNTAX, *TAGS])})\d?\b")


@dataclass(frozen=True)
class Slip:
    """One entry of slips.toml, which says what its fields mean."""

    name: str
    says: str
    rank: Rank
    python: bool = False
    where: str = ""
    edits: list[str] = field(default_factory=list)
    renames: list[str] = field(default_factory=list)
    calls: str = ""
    options: list[str] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)


@cache
def slips() -> list[Slip]:
    text = resources.files(__package__).joinpath("slips.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text)["slip"], list[Slip])


def edits(run: Run, rank: Rank) -> Iterator[Edit]:
    nodes = [node for node in run.code.nodes(ast.expr | ast.stmt) if is_read(node)]
    nodes = [node for node in nodes if not run.code.is_printed(node)]
    calls = run.code.nodes(ast.Call)
    for slip in [each for each in slips() if each.rank == rank]:
        places = [node for node in nodes if _is_in_place(slip.where, node, run)]
        for pattern in map(parsed, slip.unless):
            places = [node for node in places if not _matches(pattern, node, {}, run)]
        for rule in slip.edits:
            yield from _rewritten(slip, rule, places, run)
        for call in calls:
            yield from _renamed(slip, call, run)
            yield from _with_options(slip, call, run)


def _is_in_place(where: str, node: ast.AST, run: Run) -> bool:
    code, parent = run.code, run.code.parents[node]
    match where:
        case "loop":
            return bool(code.around(node, LOOPS))
        case "test":
            is_negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
            is_joined = isinstance(parent, ast.BoolOp)
            return is_negated or is_joined or getattr(parent, "test", None) is node
        case "looped over":
            return getattr(parent, "iter", None) is node
        case "argument":
            return isinstance(parent, ast.Call) and node in parent.args
        case "position":
            is_index = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
            return is_index or (called(parent) in ("range", "head") and parent.func is not node)  # type: ignore[attr-defined]
        case "returned":
            returned = [code.source_of(each.value) for each in code.nodes(ast.Return)]
            return node in returned
        case "result":
            is_kept = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Dict)
            is_item = node in (getattr(parent, "elt", None), getattr(parent, "value", None))
            is_item = is_item and not isinstance(parent, ast.Attribute | ast.Subscript | ast.Expr)
            return is_kept or is_item or called(parent) == "append"
    return True


def _rewritten(slip: Slip, rule: str, nodes: list[ast.AST], run: Run) -> Iterator[Edit]:
    old, new = rule.split(" -> ")
    pattern = parsed(old)
    wanted_type = ast.expr if _is_placeholder(pattern) else type(pattern)
    for node in nodes:
        bound: Bound = {}
        if isinstance(node, wanted_type) and _matches(pattern, node, bound, run):
            for parts in _completed(new, bound, node, run):
                changes = {node: build(new, node, **parts)}
                yield _edit(slip, node, changes, rule, bound, run)


def _is_placeholder(node: Any) -> bool:
    return isinstance(node, ast.Name) and bool(_PLACEHOLDER.fullmatch(node.id))


def _matches(pattern: Any, node: Any, bound: Bound, run: Run) -> bool:
    if _is_placeholder(pattern):
        if pattern.id in bound:
            return isinstance(node, ast.expr) and ast.unparse(node) == ast.unparse(
                bound[pattern.id]
            )
        bound[pattern.id] = node
        return _is_of_kind(node, pattern.id.rstrip("0123456789"), run)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_matches(*pair, bound, run) for pair in pairs)
    if not isinstance(pattern, ast.AST):
        return bool(pattern == node)
    return all(_matches(v, getattr(node, f, None), bound, run) for f, v in ast.iter_fields(pattern))


def _is_of_kind(node: Any, kind: str, run: Run) -> bool:
    match kind:
        case "X" | "Y" | "Z":
            return isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice)
        case "NAME":
            return isinstance(node, ast.Name)
        case "CONSTANT":
            return isinstance(node, ast.Constant) and "NUMBER" in tags(node.value)
        case "STRING":
            return isinstance(node, ast.Constant) and isinstance(node.value, str)
    return isinstance(node, ast.expr) and kind in run.tags(node)


def _completed(template: str, bound: Bound, node: ast.AST, run: Run) -> list[Bound]:
    """A placeholder that is new in the replacement stands for each variable of its kind."""
    free = set(_PLACEHOLDER.findall(template)) - bound.keys()
    if not free:
        return [bound]
    (placeholder,) = free
    names = [variable(name, node) for name in run.code.variables(node)]
    kind = placeholder.rstrip("0123456789")
    return [bound | {placeholder: name} for name in names if kind in run.tags(name)]


def _renamed(slip: Slip, call: ast.Call, run: Run) -> Iterator[Edit]:
    for rule in slip.renames:
        old, new = (names.split() for names in rule.split(" -> "))
        for name in new if called(call) in old else ():
            if name == called(call):
                continue
            key = "id" if isinstance(call.func, ast.Name) else "attr"
            changes = {call.func: changed(call.func, **{key: name})}
            yield _edit(slip, call, changes, f"{called(call)} -> {name}", {}, run)


def _with_options(slip: Slip, call: ast.Call, run: Run) -> Iterator[Edit]:
    for option in slip.options if called(call) in slip.calls.split() else ():
        for parts in _completed(option, {}, call, run):
            (keyword,) = build(f"f({option})", call, **parts).keywords
            others = [each for each in call.keywords if each.arg != keyword.arg]
            changes = {call: changed(call, keywords=[*others, keyword])}
            yield _edit(slip, call, changes, option, {}, run)


def _edit(slip: Slip, node: ast.AST, changes: Any, rule: str, bound: Bound, run: Run) -> Edit:
    def quote(found: re.Match[str]) -> str:
        if found[1] == "call":
            return f"`{called(node)}`"
        part = node if found[1] == "this" else bound[found[1]]
        if not found[2]:
            return run.code.text(part)
        return "something else" if run.value(part) is UNKNOWN else describe(run.value(part))

    advice = re.sub(r"\{(\w+)(\.is)?\}", quote, slip.says)
    family = rule if slip.rank <= Rank.LIKELY else ""
    return Edit(slip.name, advice, node, changes, slip.rank, slip.python, family=family)
