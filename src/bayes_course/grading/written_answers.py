"""Find a written answer, even when its cell was replaced, split, retyped or left blank."""

import re
from dataclasses import dataclass

from ..notebooks.reading import Cell, Notebook

PLACEHOLDER = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Written:
    """A student's prose for one question, and how sure we are of it."""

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
    """Its own cell, and new text cells beside it. Failing those, any sentence that isn't ours."""
    place = next(at for at, cell in enumerate(handout.cells) if name in cell.labels)
    question = max(at for at in range(place) if handout.cells[at].kind == "markdown")
    ours = {line.strip() for cell in handout.cells for line in cell.source.split("\n")}
    own, beside, nearby, elsewhere = [], [], [], False
    section, seen = -1, False
    for cell, at in zip(nb.cells, positions(nb, handout), strict=True):
        section = section if at is None else at
        seen |= question <= section <= place
        text = cell.source.replace(PLACEHOLDER, "").strip()
        if cell.pictures:
            text += "\n[A picture is attached: see the original notebook.]"
        new = "\n".join(line for line in text.split("\n") if line.strip() not in ours).strip()
        if at == place:
            own.append(text)
        elif new and (cell.kind != "code" or _has_sentence(new)):
            if at is None and cell.kind != "code" and question <= section <= place:
                beside.append(text)
            elif question <= section <= place + 1:
                nearby.append(new)
            else:  # a comment in a function is about that function
                elsewhere |= cell.kind != "code" or "def " not in cell.source
    parts = list(dict.fromkeys(filter(None, own + beside))) or nearby
    moved = bool(parts) and parts != own
    return Written("\n\n".join(parts), moved, elsewhere and not parts, not seen)


def _has_sentence(code: str) -> bool:
    without_paths = re.sub(r"[\"'](?:[A-Za-z]:|~)?[/\\].*?[\"']", "", code)
    return bool(re.search(r"(?:\b[^\W\d_]+[,.:;]? ){4}[^\W\d_]", without_paths))
