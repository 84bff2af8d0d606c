"""Imports run one way, down the list of folders in docs/code.md."""

import ast
import re
from importlib.util import resolve_name

import pytest

from helpers import ROOT

PACKAGE = ROOT / "src/bayes_course"
FOLDERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/code.md").read_text("utf-8"), re.M)
# nbgrader starts in plugins as a user starts in cli, and users' settings name it where it is.
LAYERS = ["__main__", "__init__", "grading.plugins", *FOLDERS, "course", "files"]


def layer(module):
    name = module.removeprefix("bayes_course.")
    return next(at for at, top in enumerate(LAYERS) if f"{name}.".startswith(f"{top}."))


def imported(module, source):
    """The full name of everything that a module imports, in any spelling and at any depth."""
    package = module.rpartition(".")[0]
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)
            case ast.Call(args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(node.func).endswith(("import_module", "__import__")):
                    yield resolve_name(name, package)


def upward(module, source):
    ours = [name for name in imported(module, source) if name.startswith("bayes_course.")]
    return [name for name in ours if layer(name) < layer(module)]


def modules():
    for path in PACKAGE.rglob("*.py"):
        if "templates" not in path.parts:
            yield (
                ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts),
                path.read_bytes(),
            )


def test_the_map_lists_every_folder():
    assert sorted(FOLDERS) == sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))


def test_imports_run_one_way():
    assert [(module, name) for module, text in modules() for name in upward(module, text)] == []


@pytest.mark.parametrize(
    "source",
    [
        "import bayes_course.grading.scoring",
        "from bayes_course import grading",
        "from bayes_course.grading import scoring",
        "from .. import grading",
        "def f():\n    from ..grading.scoring import score",
        "importlib.import_module('bayes_course.grading')",
    ],
)
def test_an_upward_import_is_noticed_however_it_is_spelt(source):
    assert upward("bayes_course.teaching.look", source)
    assert not upward("bayes_course.cli.main", source)
