"""Every lesson and solution, top to bottom, in a real kernel."""

import nbformat
import pytest

from bayes_course import course

import notebook_rules
import prose
from helpers import ROOT, UNITS


@pytest.mark.parametrize("unit", UNITS)
def test_the_lesson_runs_and_bears_out_its_prose(unit):
    nb = notebook_rules.execute(ROOT / "lessons" / f"{unit}.ipynb")
    assert notebook_rules.faults(nb) == []


@pytest.mark.parametrize("unit", UNITS)
def test_the_solutions_run_and_pass_their_checks(unit):
    nb = notebook_rules.execute(course.notebook(ROOT / "solutions", unit))
    assert notebook_rules.faults(nb) == []


@pytest.mark.parametrize("unit", UNITS)
def test_the_blank_exercises_run_and_are_not_attempted(unit):
    blank = course.blank(course.notebook(ROOT / "exercises", unit))
    nb = notebook_rules.execute(blank, doctests=False)
    checks = [cell for cell in nb.cells if cell.source.startswith("check(")]
    assert checks and all(
        c.outputs[0].data["text/plain"].startswith("Not attempted") for c in checks
    )


def test_a_number_that_drifts_is_noticed():
    code = nbformat.v4.new_code_cell("print(share)")
    text = nbformat.v4.new_markdown_cell(
        "It is 0.18, or 18.2%: 2 of 11. <!-- given: 11 = 2 + 9 -->"
    )
    nb = nbformat.v4.new_notebook(cells=[code, text])
    for printed, drifted in (("0.181818", 0), ("0.184", 1), ("0.22", 2)):
        code.outputs = [nbformat.v4.new_output("stream", text=printed)]
        assert len(prose.unsupported(nb)) == drifted
