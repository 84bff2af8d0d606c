"""The lessons' "Your turn" cells, filled in rightly and wrongly in a real kernel."""

import re

import nbformat
import pytest

from bayes_course.studying.your_turn import BLANK, TABLE
from bayes_course.teaching.quizzes import entries

import notebook_rules
from helpers import ROOT, UNITS

CALL = re.compile(r'your_turn\("\d\d/([\w-]+)"')


@pytest.mark.parametrize("unit", UNITS[1:])
def test_each_turn_accepts_its_answer_and_explains_its_wrong_ones(unit):
    turns = entries(unit[:2])[TABLE]
    nb = nbformat.read(ROOT / "lessons" / f"{unit}.ipynb", as_version=4)
    cells, expected, met = [], {}, []
    for cell in nb.cells:
        cells.append(cell)
        if cell.cell_type == "code" and (call := CALL.search(cell.source)):
            met.append(call[1])
            turn = turns[call[1]]
            assert cell.source.count(BLANK) == 1 and len(turn["wrong"]) >= 2
            expected[cell.id] = "put your code in place"
            for filling, words in [*turn["wrong"], (turn["answer"], turn["right"])]:
                cells.append(nbformat.v4.new_code_cell(cell.source.replace(BLANK, filling)))
                expected[cells[-1].id] = words
        if len(met) == len(turns):
            break
    assert sorted(met) == sorted(turns) and 2 <= len(met) <= 3

    nb.cells = cells
    notebook_rules.run(nb, ROOT / "lessons")
    for cell in nb.cells:
        if cell.id in expected:
            assert expected[cell.id] in cell.outputs[-1].data["text/plain"], cell.source


def test_a_turn_explains_an_error_a_slip_and_a_cell_that_was_skipped():
    name, turn = next(iter(entries("01")[TABLE].items()))
    call = f'your_turn("01/{name}", mine)'
    sources = {
        "from bayes_course import your_turn": "",
        f"mine = 1\n{call}": "Run the cells above",
        "import pandas as pd\nfrom bayes_course import DATA": "",
        "cats = pd.read_csv(DATA / 'cats.csv')\nis_large = cats['size'] == 'large'": "",
        f"mine = cats['color']\n{call}": "Did you mean `'colour'`?",
        f"mine = cats[cats['size'] == 'small' and cats['size'] == 'x']\n{call}": "`and` or `or`",
        f"mine = cats[cats['size'] == 'Small']\n{call}": "gives the same result as",
        f"mine = 'a guess'\n{call}": "but got text",
    }
    nb = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook_rules.run(nb, ROOT / "lessons", allow_errors=True)
    for cell in nb.cells:
        if words := sources[cell.source]:
            assert words in cell.outputs[-1].data["text/plain"], cell.outputs
    assert turn["answer"] not in nb.cells[-1].outputs[-1].data["text/plain"]
    assert "<details" in nb.cells[-1].outputs[-1].data["text/html"]
