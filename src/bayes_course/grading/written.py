"""Find a written answer, even when its cell was replaced, split, retyped or left blank."""

from dataclasses import dataclass

from ..checking.notebooks import Cell, Notebook
from ..checking.statements import read_cell

PLACEHOLDER = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Written:
    text: str
    moved: bool = False  # it was not simply in its own cell
    elsewhere: bool = False  # none was found, but the student wrote prose somewhere
    lost: bool = False  # neither its cell nor its question is in the notebook


def positions(nb: Notebook, handout: Notebook) -> list[int | None]:
    """For each of the student's cells, which of ours it is: by its id, else by how it starts."""
    by_label = {label: at for at, cell in enumerate(handout.cells) for label in cell.labels}
    by_start = {_start(cell): at for at, cell in enumerate(handout.cells)}
    by_start.pop(PLACEHOLDER, None)
    return [
        next(
            (by_label[x] for x in sorted(cell.labels) if x in by_label), by_start.get(_start(cell))
        )
        for cell in nb.cells
    ]


def _start(cell: Cell) -> str:
    return cell.source.strip().split("\n")[0].strip()[:80]


def find(name: str, nb: Notebook, handout: Notebook) -> Written:
    place = next(at for at, cell in enumerate(handout.cells) if name in cell.labels)
    question = max(at for at in range(place) if handout.cells[at].kind == "markdown")
    ours = {line.strip() for cell in handout.cells for line in cell.source.split("\n")}
    own, nearby, stray = [], [], False
    inside = seen = False
    for cell, at in zip(nb.cells, positions(nb, handout), strict=True):
        if at is not None:
            inside = question <= at <= place
            seen |= inside
        text = cell.source.replace(PLACEHOLDER, "").strip()
        text += "\n[A picture is attached: see the original notebook.]" * bool(cell.pictures)
        if at == place:
            own.append(text)
        elif at is None and _is_prose(cell) and text:
            nearby += [text] if inside else []
            stray = True
        elif at == question and handout.cells[at].source.strip() in cell.source:
            nearby.append("\n".join(x for x in text.split("\n") if x.strip() not in ours).strip())
    parts = list(dict.fromkeys(part for part in [*own, *nearby] if part))
    moved = bool(parts) and parts != own
    return Written("\n\n".join(parts), moved, stray and not parts, not seen)


def _is_prose(cell: Cell) -> bool:
    """Text, even in a code cell: comments alone, a bare string, or sentences."""
    if cell.kind != "code":
        return True
    statements = read_cell(cell.source)
    if not statements:
        return cell.source.lstrip().startswith("#")
    return all(
        (s.error and not s.defines and s.source.count(" ") > 5) or s.source.startswith(("'", '"'))
        for s in statements
    )
