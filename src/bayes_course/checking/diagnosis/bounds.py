"""Keep a variant of a student's code from running for long, or from taking much memory.

Variants run in the student's own kernel, on any system, so the bounds are written into their code.
Each pass of a loop looks at the clock, which also bounds what a loop can allocate. A single step
can only be huge if it is given a huge number, so those are refused.
"""

import ast
import contextlib
import copy
import gc
import math
import numbers
import sys
import time
from collections.abc import Iterator
from typing import Any

import psutil

from ...files import MB
from .edits.edit import constant
from .student_code import LOOPS, StudentCode

LARGEST_SIZE = 10**6
LARGEST_EXPONENT = 10**4
MORE_MEMORY = 512 * MB
NAME = "_bounds_"  # in a variant's namespace

# A variant could aim these at the wrong file, or they could hold it up where no clock is looked at.
_RISKY = """open input exec eval globals vars setattr delattr __import__ get_ipython os sys shutil
subprocess pathlib Path DATA socket requests urllib sleep savefig save savetxt dump to_csv to_excel
to_json to_pickle write write_text unlink cycle permutations"""


class OutOfBounds(BaseException):
    """It is no `Exception`, so that a student's `except` lets it through."""


def is_safe_to_vary(code: StudentCode) -> bool:
    words = {node.id for node in code.nodes(ast.Name)}
    words |= {node.attr for node in code.nodes(ast.Attribute)}
    words |= {node.name for node in code.nodes(ast.alias)}
    counts_for_ever = "count" in words and ("itertools" in words or "count" in code.namespace)
    return not (counts_for_ever or words & set(_RISKY.split()))


class Bounds:
    """Bounded code calls these methods."""

    def __init__(self) -> None:
        self.line = 0  # of the last `for` or `while` to go round
        self.variables: dict[str, Any] = {}  # of the function that last ran out of time
        self._deadline = math.inf
        self._done: dict[ast.AST, ast.AST] = {}  # variants share most of their nodes

    def allow(self, seconds: float) -> None:
        self._deadline = time.thread_time() + seconds

    def tick(self, line: int) -> bool:
        self.line = line or self.line
        if time.thread_time() > self._deadline:
            self.variables = dict(sys._getframe(1).f_locals)
            raise OutOfBounds
        return True

    def size(self, value: Any) -> Any:
        return _at_most(LARGEST_SIZE, value)

    def exponent(self, value: Any) -> Any:
        return _at_most(LARGEST_EXPONENT, value)

    def times(self, left: Any, right: Any) -> Any:
        for repeated, count in ((left, right), (right, left)):
            if isinstance(repeated, list | tuple | str) and isinstance(count, numbers.Integral):
                self.size(len(repeated) * int(count))
        return left * right

    def applied(self, node: Any) -> Any:
        """A tree with every bound written into it."""
        if isinstance(node, list):
            return [self.applied(item) for item in node]
        if not isinstance(node, ast.AST) or isinstance(node, ast.Name | ast.Constant):
            return node
        if node not in self._done:
            new = copy.copy(node)
            for name, value in ast.iter_fields(node):
                setattr(new, name, self.applied(value))
            self._done[node] = _with_small_numbers(with_clock(new))
        return self._done[node]


def with_clock(node: ast.AST) -> ast.AST:
    """Makes a loop or a function look at the clock, by changing it."""
    if isinstance(node, LOOPS | ast.FunctionDef):
        line = constant(node.lineno if isinstance(node, LOOPS) else 0, node)
        node.body = [ast.copy_location(ast.Expr(_call("tick", node, line)), node), *node.body]
    elif isinstance(node, ast.comprehension):
        node.ifs = [_call("tick", node.iter, constant(0, node.iter)), *node.ifs]
    return node


def _with_small_numbers(node: ast.AST) -> ast.AST:
    match node:
        case ast.BinOp(op=ast.Mult()):
            return _call("times", node, node.left, node.right)
        case ast.BinOp(op=ast.Pow() | ast.LShift()):
            node.right = _call("exponent", node, node.right)
        case ast.AugAssign(op=ast.Pow() | ast.LShift()):
            node.value = _call("exponent", node, node.value)
        case ast.AugAssign(op=ast.Mult()):
            node.value = _call("size", node, node.value)
        case ast.Call():
            node.args = [
                each if isinstance(each, ast.Starred) else _call("size", node, each)
                for each in node.args
            ]
    return node


def _call(method: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    owner = ast.copy_location(ast.Name(NAME, ast.Load()), at)
    function = ast.copy_location(ast.Attribute(owner, method, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def _at_most(limit: int, value: Any) -> Any:
    if isinstance(value, numbers.Integral) and abs(int(value)) > limit:
        raise OutOfBounds
    return value


@contextlib.contextmanager
def memory_limit() -> Iterator[None]:
    """On Linux, any other large allocation fails too. The grader's workers have a limit already."""
    with contextlib.ExitStack() as stack:
        if psutil.LINUX:
            with contextlib.suppress(psutil.Error, OSError, ValueError):
                process = psutil.Process()
                soft, hard = process.rlimit(psutil.RLIMIT_DATA)
                process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + MORE_MEMORY, hard))
                stack.callback(process.rlimit, psutil.RLIMIT_DATA, (soft, hard))
        yield


@contextlib.contextmanager
def steady_clock() -> Iterator[None]:
    """With large libraries loaded, collecting garbage takes longer than a variant is allowed."""
    with contextlib.ExitStack() as stack:
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        yield
