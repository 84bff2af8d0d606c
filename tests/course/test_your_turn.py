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
