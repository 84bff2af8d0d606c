"""Run a student's code on one case, and keep the value of every expression in it."""

import ast
import copy
import inspect
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import bounds
from .causes import Cause
from .kinds import describe, tags
from .student_code import StudentCode, called, is_read

FILE = "<watched>"
NAME = "_watch_"  # in the code's namespace
_ON_KEYS = ("max", "min", "sum", "sorted", "list")
_PAIRS = {
    "enumerate": "a position, and then the whole item",
    "groupby": "a group's label, and then its rows",
    "iterrows": "a row's label, and then the row",
    "items": "a key, and then its value",
}
UNKNOWN = type("Unknown", (), {})()


@dataclass
class Run:
    """What some code did on one case."""

    code: StudentCode
    values: dict[ast.AST, Any] = field(default_factory=dict)  # the last of each expression
    variables: dict[str, Any] = field(default_factory=dict)  # the last of each, in any function
    reached: set[ast.AST] = field(default_factory=set)  # statements
    arguments: dict[str, Any] = field(default_factory=dict)  # by the student's names for them
    error: BaseException | None = None
    failed_at: ast.AST | None = None  # the innermost of the student's own nodes
    warnings: list[tuple[ast.AST, str]] = field(default_factory=list)

    def value(self, node: ast.AST | None) -> Any:
        """UNKNOWN if it was never worked out."""
        if node in self.values:
            return self.values[node]
        if isinstance(node, ast.Name):
            return self.variables.get(node.id, UNKNOWN)
        return node.value if isinstance(node, ast.Constant) else UNKNOWN

    def tags(self, node: ast.AST | None) -> set[str]:
        value = self.value(node)
        return set() if value is UNKNOWN else tags(value)

    def what_is(self, node: ast.AST) -> str:
        """A clause such as "`total` is the number 0"."""
        return f"{self.code.text(node)} is {describe(self.value(node))}"

    def origin(self, node: ast.AST) -> str:
        """A sentence on where a variable got its value, after a space; empty if that is plain."""
        source = self.code.assignment_before(node) if isinstance(node, ast.Name) else None
        match source:
            case ast.For(iter=items) | ast.comprehension(iter=items) if "DICT" in self.tags(items):
                return f" Looping over the dict {self.code.text(items)} gives its keys alone."
            case ast.For(iter=items) | ast.comprehension(iter=items) if "TABLE" in self.tags(items):
                return " Looping over a table gives the names of its columns, and not its rows."
            case ast.For(iter=items) | ast.comprehension(iter=items) if called(items) in _PAIRS:
                return f" `{called(items)}` gives pairs: {_PAIRS[called(items)]}."
            case ast.For(iter=items) | ast.comprehension(iter=items):
                return f" {self.code.text(node)} is one item of {self.code.text(items)}."
            case ast.Assign(value=ast.Call(args=[first], keywords=[]) as call) if called(
                call
            ) in _ON_KEYS and "DICT" in self.tags(first):
                keys = f"Given a dict, `{called(call)}` looks at its keys"
                return f" It comes from {self.code.text(call)}. {keys}, and not its values."
            case ast.Assign(value=ast.List(elts=[]) | ast.Dict(keys=[])):
                return ""
            case ast.Assign(value=value):
                return f" {self.code.text(node)} comes from {self.code.text(value)}."
        return ""

    def cause(self, name: str, advice: str, at: ast.AST | None = None) -> Cause:
        """One that quotes the line of a node: by default, of that which failed."""
        at = at or self.failed_at
        return Cause(name, advice, self.code.line(at) if at else "")


class Watcher:
    """Watched code calls `see` and `reach`. Its line numbers are those of its nodes in a list."""

    def __init__(self, code: StudentCode) -> None:
        self.run = Run(code)
        self._nodes: list[ast.AST] = [code.tree]
        self.tree = ast.fix_missing_locations(self._watched(code.tree))

    def see(self, number: int, value: Any) -> Any:
        node = self._nodes[number]
        self.run.values[node] = value
        if isinstance(node, ast.Name):
            self.run.variables[node.id] = value
        return value

    def reach(self, number: int, variables: dict[str, Any]) -> None:
        self.run.reached.add(self._nodes[number])
        self.run.variables.update(variables)

    def recording(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The compiled `tree`, made to note its arguments, its warnings and its error."""

        def record(*arguments: Any) -> Any:
            self.run.arguments = dict(zip(self.run.code.parameters, arguments, strict=False))
            with warnings.catch_warnings(action="always"):
                vars(warnings)["showwarning"] = self._note_warning
                try:
                    return function(*arguments)
                except BaseException as error:
                    self.run.error = error
                    self.run.failed_at = self._innermost(traceback.walk_tb(error.__traceback__))
                    raise

        return record

    def _note_warning(self, message: Warning | str, category: type[Warning], *_: Any) -> None:
        node = self._innermost(reversed(list(traceback.walk_stack(inspect.currentframe()))))
        if node and not issubclass(category, DeprecationWarning | FutureWarning):
            self.run.warnings.append((node, str(message)))

    def _innermost(self, frames: Any) -> ast.AST | None:
        numbers = [number for frame, number in frames if frame.f_code.co_filename == FILE]
        return self._nodes[numbers[-1]] if numbers else None

    def _watched(self, node: Any) -> Any:
        if isinstance(node, list):
            return [each for item in node for each in self._announced(item)]
        if not isinstance(node, ast.AST):
            return node
        new, number = copy.copy(node), len(self._nodes)
        self._nodes.append(node)
        for name, value in ast.iter_fields(node):
            setattr(new, name, self._watched(value))
        if hasattr(node, "lineno"):
            vars(new).update(lineno=number, end_lineno=number, col_offset=0, end_col_offset=0)
        bounds.with_clock(new)
        return _call("see", number, new) if self._has_a_value(node) else new

    def _announced(self, node: Any) -> list[Any]:
        number, new = len(self._nodes), self._watched(node)
        if not isinstance(node, ast.stmt) or node in self.run.code.tree.body:
            return [new]
        variables = ast.Call(ast.Name("locals", ast.Load()), [], [])
        return [ast.copy_location(ast.Expr(_call("reach", number, variables)), new), new]

    def _has_a_value(self, node: ast.AST) -> bool:
        is_part = isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue | ast.Constant)
        if is_part or not isinstance(node, ast.expr) or not is_read(node):
            return False
        return not self.run.code.around(node, ast.pattern | ast.JoinedStr)


def _call(method: str, number: int, argument: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load())
    call = ast.Call(function, [ast.Constant(number), argument], [])
    vars(call).update(lineno=number, end_lineno=number, col_offset=0, end_col_offset=0)
    return call
