"""A student's function and its helpers, as a syntax tree that can be read and varied."""

import ast
import contextlib
import copy
import inspect
import textwrap
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from types import CodeType, FunctionType
from typing import Any

from ...notebooks.saved_checks import fingerprints
from ..cases import Handout

MOST_LINES = 400
LONGEST_QUOTE = 70  # characters of an expression
LOOPS = ast.For | ast.While
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

Changes = Mapping[Any, Any]  # what to put in the place of each node: another, or some statements


@dataclass(frozen=True)
class StudentCode:
    """In a variant, a new node has the position of the one that it replaced. So whatever is quoted
    is what the student wrote.
    """

    tree: ast.Module  # the answer, then its helpers
    lines: list[str]
    namespace: dict[str, Any]  # the notebook's

    @classmethod
    def of(cls, function: Callable[..., Any], handout: Handout) -> "StudentCode | None":
        """None unless it was made by `def`, and its source is at hand."""
        changed = [each.__name__ for each in functions_in(function) if _was_changed(each, handout)]
        functions = functions_in(function, without=set(handout.supplied) - set(changed))
        functions = [each for each in functions if each.__code__.co_name != "<lambda>"]
        if not functions or functions[0] is not inspect.unwrap(function):
            return None
        try:
            source = "\n".join(textwrap.dedent(inspect.getsource(f.__code__)) for f in functions)
            closure = inspect.getclosurevars(functions[0]).nonlocals
            code = cls.parsed(source, {**functions[0].__globals__, **closure})
        except (OSError, SyntaxError, ValueError):
            return None
        is_plain = all(isinstance(each, ast.FunctionDef) for each in code.tree.body)
        return code if is_plain and len(code.lines) <= MOST_LINES else None

    @classmethod
    def parsed(cls, source: str, namespace: dict[str, Any]) -> "StudentCode":
        with warnings.catch_warnings(action="ignore"):
            return cls(_Bare().visit(ast.parse(source)), source.split("\n"), namespace)

    @property
    def answer(self) -> ast.FunctionDef:
        assert isinstance(self.tree.body[0], ast.FunctionDef)
        return self.tree.body[0]

    @property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in self.answer.args.args]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """Every node but the root is a key, in the order of the source."""
        found = {}

        def visit(parent: ast.AST) -> None:
            for child in ast.iter_child_nodes(parent):
                found[child] = parent
                visit(child)

        visit(self.tree)
        return found

    def nodes(self, kind: Any) -> list[Any]:
        return [node for node in self.parents if isinstance(node, kind)]

    def around(self, node: ast.AST, kind: Any = ast.AST) -> list[Any]:
        """The nodes that hold this one, innermost first."""
        found = []
        while node in self.parents:
            node = self.parents[node]
            if isinstance(node, kind):
                found.append(node)
        return found

    def statement(self, node: ast.AST) -> ast.stmt:
        return node if isinstance(node, ast.stmt) else self.around(node, ast.stmt)[0]

    def block(self, statement: ast.AST) -> list[ast.stmt]:
        """A statement and those at the same indentation."""
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(each for each in fields if isinstance(each, list) and statement in each)

    def variables(self, node: ast.AST) -> list[str]:
        """The arguments and variables of the function that holds a node."""
        return self._variables[[node, *self.around(node, ast.FunctionDef)][-1]]

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {function: list(dict.fromkeys(bound_in(function))) for function in self.tree.body}

    @cached_property
    def unused(self) -> list[str]:
        """The answer's arguments and variables that are never read, unless to be printed."""
        read = {
            node.id
            for node in ast.walk(self.answer)
            if isinstance(node, ast.Name) and is_read(node) and not self.is_printed(node)
            if not self._is_only_added_to(node)
        }
        texts = " ".join(n.value for n in self.nodes(ast.Constant) if isinstance(n.value, str))
        names = self.variables(self.answer)
        return [name for name in names if name not in read and f"@{name}" not in texts]

    @cached_property
    def only_looped_over(self) -> list[str]:
        """The arguments that are gone through, or asked about with `in`, and never looked into."""
        uses: dict[str, list[bool]] = {name: [] for name in self.parameters}
        for node in ast.walk(self.answer):
            if isinstance(node, ast.Name) and node.id in uses and not self.is_printed(node):
                parent = self.parents[node]
                is_asked = isinstance(parent, ast.Compare) and isinstance(
                    parent.ops[0], ast.In | ast.NotIn
                )
                is_looped = (
                    getattr(parent, "iter", None) is node or getattr(parent, "attr", "") == "keys"
                )
                uses[node.id].append(is_asked or is_looped)
        return [name for name, each in uses.items() if each and all(each)]

    def _is_only_added_to(self, name: ast.Name) -> bool:
        parent = self.parents[name]
        is_stored_in = isinstance(parent, ast.Subscript) and not is_read(parent)
        is_stored_in = is_stored_in and parent.value is name  # type: ignore[attr-defined]
        is_filled = is_stored_in or getattr(parent, "attr", "") in ("append", "extend", "add")
        return is_filled and name.id not in self.parameters and not self._is_an_alias(name.id)

    def _is_an_alias(self, variable: str) -> bool:
        """Whether a variable may name an object that can also be reached in another way."""
        fresh = ast.List | ast.Dict | ast.Set | COMPREHENSIONS
        starts = [n for n in self.nodes(ast.Assign) if variable in bound_in(n)]
        return not starts or not all(isinstance(start.value, fresh) for start in starts)

    def is_printed(self, node: ast.AST) -> bool:
        """Or else put in a title."""
        holders = self.around(node, ast.Call | ast.keyword)
        shows = ("print", "display", "title", "set_title", "suptitle")
        return any((called(each) or getattr(each, "arg", "")) in shows for each in holders)

    def assignment_before(self, name: ast.Name) -> ast.AST | None:
        """The nearest assignment or loop above a variable that gives it a value."""
        function = self.around(name, ast.FunctionDef)[-1]
        for loop in self.around(name, COMPREHENSIONS):
            for clause in loop.generators:
                if name.id in bound_in(clause.target):
                    return clause
        stores = [
            self.statement(node)
            for node in ast.walk(function)
            if isinstance(node, ast.Name) and node.id == name.id and not is_read(node)
            if not self.around(node, ast.comprehension)
        ]
        earlier = [store for store in stores if store.lineno < self.statement(name).lineno]
        return max(earlier, key=lambda store: store.lineno, default=None)

    def source_of(self, node: Any) -> Any:
        """The expression that a variable was last given, or else the node itself."""
        assignment = self.assignment_before(node) if isinstance(node, ast.Name) else None
        return assignment.value if isinstance(assignment, ast.Assign) else node

    def text(self, node: Any) -> str:
        """An expression as the student wrote it, in backticks."""
        first, last = node.lineno - 1, node.end_lineno
        return _text(tuple(self.lines[first:last]), node.col_offset, node.end_col_offset)

    def line(self, node: Any) -> str:
        node = node.target if isinstance(node, ast.comprehension) else node
        return self.lines[node.lineno - 1].strip()[:200]

    def varied(self, changes: Changes) -> "StudentCode":
        """A variant. All that is unchanged is shared with this, which makes it quick."""
        return replace(self, tree=self.varied_part(self.tree, changes))

    def varied_part(self, part: ast.AST, changes: Changes) -> Any:
        on_the_way = {holder for node in changes for holder in self.around(node)}
        return _rebuilt(part, dict(changes), on_the_way)


def _rebuilt(node: Any, changes: dict[ast.AST, Any], on_the_way: set[ast.AST]) -> Any:
    if isinstance(node, list):
        items = [_rebuilt(item, changes, on_the_way) for item in node]
        return [each for item in items for each in (item if isinstance(item, list) else [item])]
    if isinstance(node, ast.AST) and node in changes:
        return _rebuilt(changes.pop(node), changes, on_the_way)
    if not isinstance(node, ast.AST) or node not in on_the_way:
        return node
    new = copy.copy(node)
    for name, value in ast.iter_fields(node):
        setattr(new, name, _rebuilt(value, changes, on_the_way))
    if getattr(new, "body", None) == []:
        new.body = [ast.copy_location(ast.Pass(), node)]  # type: ignore[attr-defined]
    return new


class _Bare(ast.NodeTransformer):
    """Drops docstrings, annotations and decorators."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if ast.get_docstring(node) is not None and len(node.body) > 1:
            del node.body[0]
        node.returns, node.decorator_list = None, []
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        new = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(new, node)


@lru_cache(maxsize=1024)
def _text(source: tuple[str, ...], start: int, end: int) -> str:
    lines = [line.encode() for line in source]  # Python counts columns in bytes
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    return quoted(" ".join(line.decode().strip() for line in lines))


def quoted(source: str) -> str:
    source = source.replace("`", "'")
    return f"`{source if len(source) <= LONGEST_QUOTE else source[: LONGEST_QUOTE - 2] + ' …'}`"


def called(node: ast.AST | None) -> str:
    """The last part of the name that a call is to, as `mean` in `np.mean(x)`; else empty."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_read(node: ast.AST) -> bool:
    """False for the target of an assignment."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def bound_in(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.arg):
            yield each.arg
        elif isinstance(each, ast.Name) and not is_read(each):
            yield each.id


def functions_in(function: Callable[..., Any], without: Collection[str] = ()) -> list[FunctionType]:
    """The function itself, then those of the same notebook that it may call, nearest first."""
    function = inspect.unwrap(function)
    found = [function] if inspect.isfunction(function) else []
    for caller in found:  # which grows as we go
        names = [name for name in _names_used(caller.__code__) if name not in without]
        reachable = [caller.__globals__.get(name) for name in names]
        for cell in caller.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is empty
                reachable.append(cell.cell_contents)
        for helper in [inspect.unwrap(value) for value in reachable if callable(value)]:
            is_theirs = inspect.isfunction(helper) and helper.__globals__ is caller.__globals__
            if is_theirs and helper not in found:
                found.append(helper)
    return found


def fingerprint(function: FunctionType) -> dict[str, str]:
    """By its name; empty if its source can't be found."""
    with contextlib.suppress(OSError, TypeError):
        return dict(fingerprints(textwrap.dedent(inspect.getsource(function.__code__)))[:1])
    return {}


def _was_changed(function: FunctionType, handout: Handout) -> bool:
    """A helper that came with the exercise is the student's own once they have edited it."""
    return any(handout.helpers.get(name, now) != now for name, now in fingerprint(function).items())


def _names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used(constant)
