"""Write the notebook that formgrader, nbgrader's marking page, shows for each submission.

It is not the student's own file. It holds their answers as plain text, beside our questions,
rubrics and verdicts.
"""

import re
from functools import cache, partial

from ..classroom.assignments import UNKNOWN
from ..classroom.current import Current
from ..classroom.derived_files import Page, write_pages
from ..classroom.results import Mark
from ..classroom.totals import Total
from ..notebooks.reading import without_markers
from ..publishing.steps import CHECK
from ..publishing.units import Unit
from ..reports.inert_notebook import Cell, as_notebook, inert


def write_all(current: Current, totals: list[Total]) -> None:
    """Write each total's notebook into classroom/autograded/, where formgrader looks for it."""
    load_unit, pages = cache(partial(Unit, current.classroom.solutions)), {}
    for total in totals:
        if total.submission and total.unit != UNKNOWN:
            unit, name = load_unit(total.unit), f"{total.who.key}/{total.unit}/{total.unit}.ipynb"
            pages[name] = Page(total.fingerprint + unit.fingerprint, partial(render, total, unit))
    write_pages(current.ledger, current.classroom.folder / "autograded", pages)


def render(total: Total, unit: Unit) -> str:
    """The notebook's text. Written answers come first, since a person has come to mark them."""
    result = total.result
    cells = []
    if remarks := [*total.question_doubts, *total.remarks]:
        cells.append(Cell("markdown", inert("\n".join(remarks))))
    for mark in result.marks:
        if mark.written:
            cells += _written_answer_cells(mark, unit)
    for mark in result.marks:
        if not mark.written:
            cells += _exercise_cells(mark)
    if result.other_cells:
        heading = "## The student's other cells"
        cells.append(Cell("markdown", f"{heading}\n\n{inert(result.other_cells)}"))
    return as_notebook(cells)


def _written_answer_cells(mark: Mark, unit: Unit) -> list[Cell]:
    question, guide = _question_and_guide(unit, mark.question)
    answer = inert(mark.answer or "(nothing found)")
    return [
        Cell("markdown", question),
        Cell("markdown", answer, grade_id=mark.question, is_answer=True, points=mark.out_of),
        Cell("markdown", guide),
    ]


def _exercise_cells(mark: Mark) -> list[Cell]:
    name = mark.question
    verdict = str(mark.message) if mark.message else "A person must decide."
    return [
        Cell("code", mark.answer or "# nothing found", grade_id=name, is_answer=True),
        Cell("code", f"check({name})", verdict, grade_id=name + CHECK, points=mark.out_of),
    ]


def _question_and_guide(unit: Unit, name: str) -> tuple[str, str]:
    """A written question's text, and its rubric with the model answer, from the solutions."""
    cells = unit.notebook.cells
    index = next(index for index, cell in enumerate(cells) if name in cell.labels)
    question = next(cell.source for cell in reversed(cells[:index]) if cell.kind == "markdown")
    rubric = next((cell.source for cell in cells[index:] if "rubric" in cell.labels), "")
    model = re.sub(r"<!--.*?-->", "", without_markers(cells[index].source)).strip()
    return question, f"{rubric}\n\n**A model answer**\n\n{model}"
