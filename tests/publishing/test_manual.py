import re

from bayes_course.publishing import build
from bayes_course.publishing.units import Unit

from helpers import ROOT, UNIT, edit_solution, new_cell


def test_the_manuals_worked_example_builds(root):
    page = (ROOT / "docs/writing-exercises.md").read_text("utf-8")
    *cells, cases = re.findall(r"```python\n(.*?)\n```", page, re.S)
    added = [new_cell(source) | {"id": f"new{n}"} for n, source in enumerate(cells)]
    edit_solution(root, lambda nb: nb["cells"].extend(added))
    with (root / "solutions" / UNIT / "cases.py").open("a", encoding="utf-8") as file:
        file.write(f"\n\n{cases}\n")
    assert "checks/neither.json" in build.generate(Unit(root / "solutions", UNIT))
