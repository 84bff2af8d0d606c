"""A digest of what some code does, which its comments, docstrings and layout don't change."""

import ast
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache

from ..files import digest


def meaning_of(sources: Iterable[str]) -> str:
    return digest([_meaning(source) for source in sources])


@lru_cache(maxsize=4096)
def _meaning(source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return digest(ast.dump(_WithoutDocstrings().visit(ast.parse(source))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return digest(re.sub(r"#.*", "", source).split())


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
