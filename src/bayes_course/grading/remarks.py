"""What is worth telling the student and the instructor about a notebook, apart from its marks."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from ..notebooks.reading import Notebook
from ..notebooks.saved_checks import fingerprints
from ..notebooks.statements import Statement, read_cell
from .repairs import Repaired
from .retries import Evidence, NotebookEvidence
from .written_answers import positions


def damage(notebook: Notebook, handout: Notebook, exercises: list[str]) -> Iterator[str]:
    """How the notebook's own cells and metadata differ from the handout's."""
    if not notebook.unit:
        yield "The notebook's metadata was lost, so it was read by its content."
        return
    ids = {label for cell in handout.cells for label in cell.labels}
    texts = {cell.source for cell in handout.cells}
    cells = zip(notebook.cells, positions(notebook, handout), strict=True)
    ours = [place for cell, place in cells if cell.labels & ids or cell.source in texts]
    if any(count > 1 for place, count in Counter(ours).items() if place is not None):
        yield "A cell was copied."
    if notebook.untouched == handout.untouched:  # otherwise our own wording has changed since
        code = "\n".join(notebook.code())
        given = [c for c in handout.cells if c.kind == "code" and not c.labels & set(exercises)]
        if any(cell.source.strip() not in code for cell in given):
            yield "A cell that came with the notebook was changed or deleted."


def how_it_was_found(
    name: str, evidence: Evidence, notebook: Notebook, repaired: Repaired
) -> Iterator[str]:
    """What the grader had to do for one answer, beyond running the notebook from the top."""
    related, best = evidence.related, evidence.best
    if (versions := _versions(name, related.statements)) > 1:
        yield f"{name} has {versions} versions. The best counts."
    elif related.definition and related.is_attempted:
        cells = zip(notebook.cells, repaired.cells, strict=True)
        homes = [source for cell, source in cells if name in cell.labels]
        if not any(related.definition in read_cell(source) for source in homes):
            yield f"{name} was not in its marked cell, and was found by its name."
    if best.verdict.points > evidence.first.verdict.points:
        if best.script.is_slice:
            yield f"{name} does better without the scratch work, which counts."
        elif not best.script.is_patient and (
            best.script != evidence.first.script or not best.is_at_check
        ):
            yield f"{name} does better with its cells in another order, which counts."
    for line in repaired.added_imports:
        if line in related.program:
            yield f"`{line}` was missing, and was added."


def _versions(name: str, statements: tuple[Statement, ...]) -> int:
    """How many definitions differ in more than their comments and layout."""
    sources = {s.source for s in statements if name in s.defines and not s.is_stub}
    if len(sources) < 2:
        return len(sources)
    return len({tuple(fingerprints(source)) or source for source in sources})


def notes(notebook: Notebook, evidence: NotebookEvidence) -> Iterator[str]:
    """No cell's number or error is given: its worker may have seen private cases."""
    for cell in evidence.failed_cells:
        statements = read_cell(cell)
        if not any("check" in s.calls or s.defines & evidence.answers.keys() for s in statements):
            yield "Scratch work or an import failed here, or had to be stopped. The rest was run."
            break
    if any("BEGIN SOLUTION" in cell.source for cell in notebook.cells):
        yield "This holds text from the solution notebook."


def possible_answers(
    name: str, evidence: NotebookEvidence, repaired: Repaired, handout: Notebook
) -> list[str]:
    """The student's functions that no answer uses, and that may be meant for this exercise."""
    ours = [statement for cell in handout.code() for statement in read_cell(cell)]
    taken = {name for statement in ours for name in statement.defines}
    taken.update(*(answer.related.functions for answer in evidence.answers.values()))
    spare = [s for cell in repaired.cells for s in read_cell(cell) if s.defines - taken]
    spare = [function for function in spare if not function.is_stub]
    if evidence.answers[name].related.definition:  # the stub is there, so ask for a likeness
        stub = next(statement for statement in ours if name in statement.defines)
        spare = [function for function in spare if _resembles(function, stub, name)]
    return sorted({found for function in spare for found in function.defines - taken})


def _resembles(function: Statement, stub: Statement, name: str) -> bool:
    has_like_name = bool(get_close_matches(name, function.defines, cutoff=0.75))
    return has_like_name or function.parameters == stub.parameters
