"""Split a cell into top-level statements, and list the names that each one makes and uses.

This is a reading of the text, so it can miss things. Marks come from running the cells.
"""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

ANY_NAME = "*"  # what `from x import *` and `%run` are said to import

_METHODS_THAT_CHANGE = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault", "fit"),
}
_LOOK_UP_NAMES = {"eval", "exec", "globals", "locals", "vars", "getattr"}
_PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|timeit|capture|prun)\b")
_RUN_MAGIC = re.compile(r"^%run[ \t](.*)$", re.M)
_RUN_CALL = "get_ipython().run_line_magic('run', "
_OTHER_MAGIC = re.compile(
    r"^([ \t]*+)(?:%[a-zA-Z%].*|![^=].*|\?*+[\w.]++\?+|\?++[\w.]+|pip3? install .*)$", re.M
)
_PROMPT = re.compile(r"^(>>> |\.\.\. |%time )", re.M)
_NEW_BLOCK = re.compile(r"^(?=(?!else\b|elif\b|except\b|finally\b)[^\s)\]}#])", re.M)
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    source: str
    defines: frozenset[str] = frozenset()  # functions and classes
    imports: frozenset[str] = frozenset()
    assigns: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # in place, as `x.append(1)` changes `x`
    uses: frozenset[str] = frozenset()  # the global names that it reads, at any depth
    calls: frozenset[str] = frozenset()
    dotted: frozenset[str] = frozenset()  # as `np` is in `np.log`
    declares_global: frozenset[str] = frozenset()
    quotes: frozenset[str] = frozenset()  # the names that `query` or `eval` may find in its strings
    parameters: tuple[str, ...] = ()  # if it is a function
    is_expression: bool = False
    is_stub: bool = False  # a function with nothing in it
    is_unfinished: bool = False  # a function that still ends as the stub did, and never returns
    error: str = ""  # why it is not Python

    @property
    def binds(self) -> frozenset[str]:
        return self.defines | self.imports | self.assigns


@lru_cache(maxsize=2048)  # most cells are the same for the whole class
def read_cell(source: str) -> tuple[Statement, ...]:
    """A cell's statements, less its magics. A syntax error spoils only the block that it is in."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    if source.lstrip().startswith("%%") and not _PYTHON_CELL_MAGIC.match(source):
        return ()
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse(source)
        except _UNREADABLE:
            source = _without_magics(source)
        try:
            return _parse(textwrap.dedent(source))  # as IPython does
        except _UNREADABLE:
            return tuple(s for block in _NEW_BLOCK.split(source) for s in _parse_block(block))


def _without_magics(source: str) -> str:
    source = _PROMPT.sub("", source)
    source = _RUN_MAGIC.sub(lambda magic: f"{_RUN_CALL}{magic[1]!r})", source)
    return _OTHER_MAGIC.sub(lambda magic: f"{magic[1]}pass" if magic[1] else "", source)


def _parse_block(block: str) -> tuple[Statement, ...]:
    try:
        return _parse(block)
    except _UNREADABLE as error:
        line = (getattr(error, "text", None) or "").strip()
        reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}, in `{line[:120]}`"
        functions = re.findall(r"^[ \t]*+def[ \t]+(\w+)", block, re.M)
        return (Statement(block, defines=frozenset(functions[:1]), error=reason),)


def _parse(source: str) -> tuple[Statement, ...]:
    lines = source.split("\n")
    body = ast.parse(source).body
    neighbours = zip(body, body[1:], strict=False)
    share_a_line = any(first.end_lineno == second.lineno for first, second in neighbours)
    statements = []
    for node in body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = ast.unparse(node) if share_a_line else "\n".join(lines[start - 1 : node.end_lineno])
        statements.append(_describe(node, text))
    return tuple(statements)


def _describe(node: ast.stmt, source: str) -> Statement:
    compile(source, "<cell>", "exec", dont_inherit=True)  # finds a `return` outside a function
    defines, imports, assigns, changes = _names_made(node)
    if source.startswith(_RUN_CALL):
        imports.add(ANY_NAME)
    calls, dotted, declared = set[str](), set[str](), set[str]()
    strings, returns = set[str](), False
    for part in ast.walk(node):
        match part:
            case ast.Name():  # half of all nodes
                pass
            case ast.Call(func=ast.Name(id=name)):
                calls.add(name)
            case ast.Attribute():
                dotted.add(_base(part))
            case ast.Constant(value=str(text)):
                strings.add(text)
            case ast.Global(names=names):
                declared.update(names)
            case ast.Return():
                returns = True
    name_in_string = r"\w+" if calls & _LOOK_UP_NAMES else r"@(\w+)"
    body = node.body if isinstance(node, ast.FunctionDef) else []
    arguments = node.args.args if isinstance(node, ast.FunctionDef) else []
    return Statement(
        source,
        defines=frozenset(defines),
        imports=frozenset(imports),
        assigns=frozenset(assigns - defines - changes),
        changes=frozenset(changes),
        uses=frozenset(_globals(symtable.symtable(source, "<cell>", "exec"))) | changes,
        calls=frozenset(calls),
        dotted=frozenset(dotted),
        declares_global=frozenset(declared),
        quotes=frozenset(re.findall(name_in_string, " ".join(strings))),
        parameters=tuple(argument.arg for argument in arguments),
        is_expression=isinstance(node, ast.Expr),
        is_stub=bool(body) and all(map(_does_nothing, body)),
        is_unfinished=bool(body) and _does_nothing(body[-1]) and not returns,
    )


def _names_made(node: ast.stmt) -> tuple[set[str], set[str], set[str], set[str]]:
    """The global names that a statement defines, imports, assigns and changes in place."""
    defines, imports, assigns, changes = set(), set(), set(), set()
    for part in _outside_functions(node):
        match part:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                defines.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                defines.add(name)
            case ast.alias(name=name, asname=alias):
                imports.add(alias or name.split(".")[0])
            case ast.AugAssign(target=target):
                changes.add(_base(target))
            case ast.Name(id=name, ctx=ast.Store()):
                assigns.add(name)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                changes.add(_base(part))
            case ast.Call(func=ast.Attribute(attr=method) as target, keywords=keywords):
                if method in _METHODS_THAT_CHANGE or any(k.arg == "inplace" for k in keywords):
                    changes.add(_base(target))
    return defines, imports, assigns, changes


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _outside_functions(child)


def _base(node: ast.AST) -> str:
    """`x`, for `x.a[0].b`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and (symbol.is_referenced() or symbol.is_declared_global()):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals(child)


def _does_nothing(line: ast.stmt) -> bool:
    match line:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(line, ast.Raise) and "NotImplementedError" in ast.unparse(line)


def first_line(source: str) -> str:
    """The start of a statement, as the student typed it."""
    if source.startswith(_RUN_CALL):
        return f"%run {source.removeprefix(_RUN_CALL)[1:-2]}"[:200]
    return source.split("\n")[0][:200]
