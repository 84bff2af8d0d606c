import ast
import re

from bayes_course.publishing import build
from bayes_course.publishing.units import Unit

from helpers import ROOT, UNIT, edit_solution, new_cell

MAY_IMPORT = {
    "teaching": {"course"},
    "checking": {"course", "files"},
    "publishing": {"course", "files", "checking"},
    "grading": {"course", "files", "checking", "publishing"},
}


def test_imports_run_one_way():
    for job, allowed in MAY_IMPORT.items():
        for path in (ROOT / "src/bayes_course" / job).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom) and node.level == 2:
                    names = [node.module] if node.module else [a.name for a in node.names]
                    assert {name.split(".")[0] for name in names} <= allowed, path
                elif isinstance(node, ast.ImportFrom):
                    assert not (node.module or "").startswith("bayes_course"), path


def test_the_manuals_worked_example_builds(root):
    page = (ROOT / "docs/writing-exercises.md").read_text("utf-8")
    *cells, cases = re.findall(r"```python\n(.*?)\n```", page, re.S)
    added = [new_cell(source) | {"id": f"new{n}"} for n, source in enumerate(cells)]
    edit_solution(root, lambda nb: nb["cells"].extend(added))
    with (root / "solutions" / UNIT / "cases.py").open("a", encoding="utf-8") as file:
        file.write(f"\n\n{cases}\n")
    assert "checks/neither.json" in build.generate(Unit(root / "solutions", UNIT))
