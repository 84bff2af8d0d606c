"""Put a notebook's code in order, and say what had to be done."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ..notebooks.reading import Notebook
from ..notebooks.slicing import Answer, Code
from ..notebooks.statements import Statement, read_cell
from .written_answers import positions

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
MOST_STATEMENTS = 2000


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Repaired:
    answers: dict[str, Answer]
    readings: dict[str, list[Answer]]  # other ways in which the student may have run each
    repairs: list[str]
    notes: list[str]
    unplaced: dict[str, list[str]]  # for each exercise, unused functions that may be meant for it


def repair(nb: Notebook, handout: Notebook, names: list[str]) -> Repaired:
    places = positions(nb, handout)
    repairs: list[str] = []
    written = [s for source in nb.code() for s in read_cell(source) if not s.stub]
    ours = [s for source in handout.code() for s in read_cell(source)]
    made = {name for s in written for name in s.defines | s.imports | s.assigns}
    wanted = {name for s in written for name in s.uses} - {n for s in ours for n in s.imports}
    absent = {*names, *wanted} - made
    cells = [_as_code(nb, at, absent, repairs) for at in range(len(nb.cells))]
    forgotten = [_USUAL_IMPORTS[name] for name in sorted(absent) if name in _USUAL_IMPORTS]
    code = Code(cells, provided=[*handout.code(), *forgotten])
    if len(code.statements) > MOST_STATEMENTS:
        raise TooLarge(f"The notebook has more than {MOST_STATEMENTS:,} top-level statements.")
    as_run = [cells[at] for at in sorted(range(len(cells)), key=lambda at: nb.cells[at].run_as)]
    in_order_run = Code(as_run, provided=[*handout.code(), *forgotten])
    answers, readings = {}, {}
    for name in names:
        answer = code.answer(name)
        readings[name] = [code.answer(name, at_the_end=True), in_order_run.answer(name)]
        if not answer.attempted and (alias := _renamed(name, nb, code, names)):
            answer = code.answer(alias)
            answer = replace(answer, program=[*answer.program, f"{name} = {alias}"])
            repairs.append(f"{name} was renamed {alias}, and was graded under that name.")
        if answer.versions > 1:
            repairs.append(f"{name} has {answer.versions} versions. Only one is graded.")
        elif answer.definition and answer.attempted:
            homes = [code.cell_of[at] for at in answer.places]
            if not any(at >= 0 and name in nb.cells[at].labels for at in homes):
                repairs.append(f"{name} was not in its marked cell, and was found by its name.")
        answers[name] = answer

    used = {code.statements[at].shape for answer in answers.values() for at in answer.places}
    repairs += [
        f"`{line}` was missing, and was added."
        for line in forgotten
        if read_cell(line)[0].shape in used
    ]
    used |= {s.shape for s in ours}
    idle = [
        (code.cell_of[at], s)
        for at, s in enumerate(code.statements)
        if code.cell_of[at] >= 0 and s.shape not in used and not s.stub and not s.calls & {"hint"}
    ]
    scratch = {at for at, s in idle if not s.defines & set(names) and not _is_prose(nb, places, at)}
    scratch |= {at for at, cell in enumerate(cells) if re.search(r"^\s*(%%?|!)\w", cell, re.M)}
    notes = []
    if numbers := ", ".join(str(at + 1) for at in sorted(scratch)[:12]):
        notes.append(f"Scratch work that no answer needs was not run (cell {numbers}).")
    if any("BEGIN SOLUTION" in cell.source for cell in nb.cells):
        notes.append("This holds text from the solution notebook.")
    spare = [s for _, s in idle if s.defines and not s.defines & set(names)]
    unplaced = {
        name: sorted(
            n for s in spare if not answers[name].definition or _alike(s, stub) for n in s.defines
        )
        for stub in ours
        for name in stub.defines & set(names)
    }
    return Repaired(
        answers, readings, _damage(nb, handout, places, names) + repairs, notes, unplaced
    )


def _alike(function: Statement, stub: Statement) -> bool:
    """Whether two functions have the same parameters, or nearly the same name."""

    def parameters(s: Statement) -> list[str]:
        return re.findall(r"arg\(arg='(\w+)'", s.shape.partition("body=")[0])

    named = get_close_matches(min(stub.defines), function.defines, cutoff=0.75)
    return bool(named) or parameters(function) == parameters(stub)


def _is_prose(nb: Notebook, places: list[int | None], at: int) -> bool:
    return places[at] is not None and all(s.error for s in read_cell(nb.cells[at].source))


def _as_code(nb: Notebook, at: int, absent: set[str], repairs: list[str]) -> str:
    """A cell's code, if it has any. An answer in a cell of another type is code too."""
    cell = nb.cells[at]
    source = cell.source
    if cell.kind != "code":
        source = re.sub(r"^```\w*$|^#+ (?=def )", "", source, flags=re.M)
        if not (retyped := [n for n in re.findall(r"^def (\w+)\(", source, re.M) if n in absent]):
            return ""
        repairs.append(f"{retyped[0]} was in a {cell.kind[:20]} cell, and was read as code.")
    mended = source.translate(_TYPOGRAPHY).expandtabs(4)
    if mended != source and _is_broken(source) and not _is_broken(mended):
        repairs.append(f"Cell {at + 1} had curly quotes, tabs or odd spaces, which were mended.")
        return mended
    return source


def _is_broken(source: str) -> bool:
    return any(statement.error for statement in read_cell(source))


def _renamed(name: str, nb: Notebook, code: Code, names: list[str]) -> str:
    """The one function in an answer's own cell, if the answer's name is gone from there."""
    home = [
        s for c in nb.cells if name in c.labels and c.kind == "code" for s in read_cell(c.source)
    ]
    found = {defined for s in home for defined in s.defines}
    if len(found) == 1 and not found & set(names) and code.answer(alias := found.pop()).attempted:
        return alias
    return ""


def _damage(
    nb: Notebook, handout: Notebook, places: list[int | None], names: list[str]
) -> list[str]:
    if not nb.unit:
        return ["The notebook's metadata was lost, so it was read by its content."]
    present = [at for at in places if at is not None]
    found = ["A cell was copied."] if len(set(present)) < len(present) else []
    if nb.untouched == handout.untouched:  # otherwise our own wording has changed since
        kept = {cell.source.strip() for cell in nb.cells if cell.kind == "code"}
        given = [c for c in handout.cells if c.kind == "code" and not c.labels & set(names)]
        if any(all(cell.source.strip() not in source for source in kept) for cell in given):
            found.append("A cell that came with the notebook was changed or deleted.")
    return found
