"""Undo what editors and accidents do to a notebook's code, before any of it is run."""

import re
from dataclasses import dataclass

from ..notebooks.reading import Cell, Notebook
from ..notebooks.slicing import Code
from ..notebooks.statements import Statement, read_cell

# What editors and chat windows put in place of plain spaces and quotes.
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d\u2018\u2019", " \"\"''", "\u200b\ufeff")
# A name lives on in the kernel after its cell is deleted, so the student never finds out.
_USUAL_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "math": "import math",
    "Fraction": "from fractions import Fraction",
    "Counter": "from collections import Counter",
    "defaultdict": "from collections import defaultdict",
}


@dataclass(frozen=True)
class Repaired:
    cells: list[str]  # the code of each of the notebook's cells; empty if it has none
    added_imports: list[str]  # usual ones, that the code needs and lacks
    lone_functions: dict[str, str]  # by exercise: the one function in its cell, if renamed
    repairs: list[str]  # what was done, for the student and the instructor


def repair(notebook: Notebook, handout: Notebook, exercises: list[str]) -> Repaired:
    undefined = _undefined_names(notebook, handout, exercises)
    ours = {cell.source for cell in handout.cells}
    cells, repairs = [], []
    for number, cell in enumerate(notebook.cells, 1):
        source = cell.source
        if cell.kind != "code":
            # A question may list a faulty function, which is no answer of theirs.
            source, function = _code_in_text(cell, set() if source in ours else undefined)
            if function:
                repairs.append(f"{function} was in a {cell.kind[:20]} cell, and was read as code.")
        if (mended := _without_typography(source)) != source:
            repairs.append(
                f"Cell {number} had curly quotes, tabs or odd spaces, which were mended."
            )
        cells.append(mended)
    code, lone_functions = Code(cells), {}
    for exercise in exercises:
        if not (found := _lone_function(exercise, notebook, exercises)):
            continue
        place, name = found
        lone_functions[exercise] = name
        if not code.slice(exercise).is_attempted:
            cells[place] += f"\n{exercise} = {name}"
            repairs.append(f"{exercise} was renamed {name}, and was graded under that name.")
    imports = [line for name, line in _USUAL_IMPORTS.items() if name in undefined]
    return Repaired(cells, imports, lone_functions, repairs)


def _statements(notebook: Notebook) -> list[Statement]:
    return [statement for source in notebook.code() for statement in read_cell(source)]


def _undefined_names(notebook: Notebook, handout: Notebook, exercises: list[str]) -> set[str]:
    """The exercises, and the names that the code uses, to which no code cell gives a value."""
    written = [statement for statement in _statements(notebook) if not statement.is_stub]
    used = {name for statement in written for name in statement.uses}
    bound = {name for statement in written for name in statement.binds}
    provided = {name for statement in _statements(handout) for name in statement.imports}
    return (used - provided).union(exercises) - bound


def _code_in_text(cell: Cell, undefined: set[str]) -> tuple[str, str]:
    """A text cell as code, and the missing function that it defines; or two empty strings."""
    source = re.sub(r"^```\w*$|^#+ (?=def )", "", cell.source, flags=re.M)
    for function in re.findall(r"^def (\w+)\(", source, re.M):
        if function in undefined:
            return source, function
    return "", ""


def _without_typography(source: str) -> str:
    """The source with plain quotes and spaces, if that alone is what stops it being Python."""
    mended = source.translate(_TYPOGRAPHY).expandtabs(4)
    return mended if mended != source and _is_broken(source) and not _is_broken(mended) else source


def _is_broken(source: str) -> bool:
    return any(statement.error for statement in read_cell(source))


def _lone_function(
    exercise: str, notebook: Notebook, exercises: list[str]
) -> tuple[int, str] | None:
    """If an exercise's own cell has just one function, of another name: its place and name."""
    functions = {
        name: place
        for place, cell in enumerate(notebook.cells)
        if exercise in cell.labels and cell.kind == "code"
        for statement in read_cell(cell.source)
        for name in statement.defines
        if not statement.is_stub or name in exercises
    }
    if len(functions) != 1 or functions.keys() & set(exercises):
        return None
    ((name, place),) = functions.items()
    return place, name
