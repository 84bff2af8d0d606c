"""One small change to a student's code, with what it would show if it helped."""

import ast
import copy
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..causes import Cause
from ..student_code import Changes, StudentCode

LIBRARIES = {"_np": np, "_pd": pd}  # for edits to use, whatever the student has imported


class Rank(IntEnum):
    """How likely the code is to be wrong in this way. Edits are tried in this order."""

    SURE = 1  # no right answer is written so, if it makes any difference
    LIKELY = 2
    POSSIBLE = 3
    LONG_SHOT = 4


@dataclass(frozen=True)
class Edit:
    name: str  # of the mistake
    advice: str  # what the code does as it stands, without giving the change away
    at: ast.AST
    changes: Changes
    rank: Rank
    is_python: bool = False  # the idea was right, so a known mistake's advice would not fit
    how: str = ""  # the change in words, if it is no plain replacement
    family: str = ""  # edits of one family are also tried all at once

    def cause(self, code: StudentCode) -> Cause:
        line = code.line(self.at)
        mend = f"find the line `{line}`, and {self.how}." if self.how else self._new_lines(code)
        return Cause(self.name, self.advice, line, mend=mend)

    def _new_lines(self, code: StudentCode) -> str:
        parts = []
        for old in sorted({code.statement(node) for node in self.changes}, key=lambda s: s.lineno):
            new = ast.unparse(ast.fix_missing_locations(code.varied_part(old, self.changes)))
            for name in LIBRARIES:
                new = re.sub(rf"\b{name}\.", f"{name[1:]}.", new)
            parts.append(f"`{new.splitlines()[0]}` in place of `{code.line(old)}`")
        return f"try {'; and '.join(parts)}."


@cache
def parsed(source: str) -> ast.AST:
    (statement,) = ast.parse(source).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def build(template: str, at: ast.AST, **parts: ast.AST) -> Any:
    """New code at the position of `at`. Each name in `parts` stands for that node."""
    used: set[str] = set()

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(item) for item in node]
        if isinstance(node, ast.Name) and node.id in parts:
            part: Any = parts[node.id]
            part = copy.deepcopy(part) if node.id in used else part  # a node can have one parent
            used.add(node.id)
            if type(getattr(part, "ctx", node.ctx)) is not type(node.ctx):
                part = changed(part, ctx=node.ctx)
            return part
        if isinstance(node, ast.Name) and f"_{node.id}" in LIBRARIES:
            return ast.copy_location(ast.Name(f"_{node.id}", node.ctx), at)
        if not isinstance(node, ast.AST) or not node._attributes and not node._fields:
            return node
        fields = {name: filled(value) for name, value in ast.iter_fields(node)}
        return ast.copy_location(type(node)(**fields), at)

    return filled(parsed(template))


def changed(node: Any, **fields: Any) -> Any:
    """A copy of one node, with other values for some fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def variable(name: str, at: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name(name, ast.Load()), at)


def constant(value: Any, at: ast.AST) -> ast.Constant:
    return ast.copy_location(ast.Constant(value), at)
