"""A notebook's code as top-level statements, each with the names that it makes and uses."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_CHANGERS = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault", "fit"),
}
_PYTHON_MAGICS = re.compile(r"\s*%%(time|timeit|capture|prun)\b")
_MAGIC = re.compile(
    r"^([ \t]*)(?:%[a-zA-Z%].*|![^=].*|\?*[\w.]+\?+|\?+[\w.]+|pip3? install .*)$", re.M
)
_NEW_BLOCK = re.compile(r"^(?=(?!else\b|elif\b|except\b|finally\b)[^\s)\]}#])", re.M)
_PREFIX = re.compile(r"^(>>> |\.\.\. |%time )", re.M)  # which IPython takes off
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    source: str
    shape: str = ""  # the same for two statements that differ only in layout and comments
    defines: frozenset[str] = frozenset()  # functions and classes
    imports: frozenset[str] = frozenset()  # "*" for a star import
    assigns: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # in place
    uses: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    dotted: frozenset[str] = frozenset()  # as `np` is in `np.log`
    stub: bool = False
    unfinished: bool = False  # it still ends as the stub did, and never returns
    error: str = ""  # why it is not Python


@lru_cache(maxsize=2048)  # most cells are the same for the whole class
def read_cell(source: str) -> tuple[Statement, ...]:
    """A cell's statements. A syntax error spoils only the block that it is in."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    if source.lstrip().startswith("%%") and not _PYTHON_MAGICS.match(source):
        return ()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _parse(source)
        except _UNREADABLE:
            source = _MAGIC.sub(lambda m: m[1] + "pass" if m[1] else "", _PREFIX.sub("", source))
        try:
            return _parse(textwrap.dedent(source))  # as IPython does
        except _UNREADABLE:
            return tuple(s for block in _NEW_BLOCK.split(source) for s in _salvage(block))


def _salvage(block: str) -> tuple[Statement, ...]:
    try:
        return _parse(block)
    except _UNREADABLE as error:
        line = (getattr(error, "text", None) or "").strip()
        reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}, in `{line[:120]}`"
        named = frozenset(re.findall(r"^\s*def\s+(\w+)", block, re.M)[:1])
        return (Statement(block, block, defines=named, error=reason),)


def _parse(source: str) -> tuple[Statement, ...]:
    lines = source.split("\n")
    body = ast.parse(source).body
    shared = len({node.lineno for node in body} | {node.end_lineno for node in body})
    simple = shared == sum(len({node.lineno, node.end_lineno}) for node in body)
    statements = []
    for node in body:
        start = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[start - 1 : node.end_lineno]) if simple else ast.unparse(node)
        statements.append(_describe(node, text))
    return tuple(statements)


def _describe(node: ast.stmt, source: str) -> Statement:
    compile(source, "<cell>", "exec", dont_inherit=True)  # `return` outside a function, say
    table = symtable.symtable(source, "<cell>", "exec")
    defines, imports, assigns, changes = set(), set(), set(), set()
    for part in _top_level(node):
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
                if method in _CHANGERS or any(k.arg == "inplace" for k in keywords):
                    changes.add(_base(target))
    called = (n.func for n in ast.walk(node) if isinstance(n, ast.Call))
    return Statement(
        source,
        ast.dump(node),
        frozenset(defines),
        frozenset(imports),
        frozenset(assigns - defines - changes),
        frozenset(changes),
        frozenset(_globals(table)) | changes,
        frozenset(f.id for f in called if isinstance(f, ast.Name)),
        frozenset(_base(n) for n in ast.walk(node) if isinstance(n, ast.Attribute)),
        isinstance(node, ast.FunctionDef) and all(map(_is_idle, node.body)),
        isinstance(node, ast.FunctionDef)
        and _is_idle(node.body[-1])
        and not any(isinstance(n, ast.Return) for n in ast.walk(node)),
    )


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _base(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and (symbol.is_referenced() or symbol.is_declared_global()):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals(child)


def _is_idle(line: ast.stmt) -> bool:
    match line:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(line, ast.Raise) and "NotImplementedError" in ast.unparse(line)
