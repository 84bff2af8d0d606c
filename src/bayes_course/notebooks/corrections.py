"""Bring a corrected original into a learner's copy of it, and keep all that they have typed.

An original carries a digest of each of its lines. A copy inherits those, and so shows which of its
lines the learner has changed, and which of them we have since.
"""

import re
import textwrap
from collections import defaultdict
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from ..files import digest

Json = dict[str, Any]  # a notebook or a cell, as it is saved

_BOTH_CHANGED = (
    "**A correction.** You had changed the next cell, so it is left as you had it. The course's "
    "own version of it now reads as follows. Take what you need, and then delete this note."
)


def stamp_of(cells: list[Json]) -> Json:
    """What an original's metadata says of its cells."""
    return {
        "untouched": digest([text for cell in cells if (text := _text(cell))]),
        "cells": {cell["id"]: _digest(cell) for cell in cells if "id" in cell},
    }


def is_behind(copy: Json, original: Json) -> bool:
    """Whether the original has been corrected since the copy was made."""
    then, now = _stamp(copy), _stamp(original)
    if "cells" in then:
        return then["cells"] != now.get("cells")
    if "untouched" in then:
        return then["untouched"] != now["untouched"]
    return not set(map(_digest, original["cells"])) <= set(map(_digest, copy["cells"]))


def corrected(copy: Json, original: Json) -> Json:
    """The original, with the learner's changes. Each cell that they added follows the same one."""
    handed_out = _stamp(copy).get("cells", {})
    ours = {cell["id"]: cell for cell in original["cells"]}
    # Some editors give every cell a new id.
    ids = {text: id_ for id_, text in [*_stamp(original)["cells"].items(), *handed_out.items()]}
    ids |= {label: id_ for id_, cell in ours.items() if (label := _label(cell).get("grade_id"))}
    theirs: dict[str, Json] = {}
    added: dict[str, list[Json]] = defaultdict(list)
    above = ""
    for cell in copy["cells"]:
        id_ = cell.get("id", "")
        if id_ not in ours and id_ not in handed_out:
            id_ = ids.get(_label(cell).get("grade_id")) or ids.get(_digest(cell), "")
        if id_ in ours and id_ not in theirs:
            theirs[above := id_] = cell
        elif id_ in ours or not _is_as_handed_out(cell, handed_out.get(id_)):
            added[above].append(_as_scratch(cell))
    cells = added[""]
    for id_, cell in ours.items():
        cells += _versions(cell, theirs.get(id_), handed_out.get(id_)) + added[id_]
    return original | {"cells": cells}


def with_work_from(other: Json, copy: Json) -> Json | None:
    """A copy, with the work of another wherever it has none of its own. None if none is added."""
    cells, above = list(copy["cells"]), -1
    for cell in other["cells"]:
        id_ = cell.get("id", "")
        is_typed = not _is_as_handed_out(cell, _stamp(other).get("cells", {}).get(id_))
        is_wanted = is_typed and _text(cell) not in ["", *map(_text, cells)]
        ids = [each.get("id") for each in cells]
        if id_ in ids:
            above = ids.index(id_)
            handed_out = _stamp(copy).get("cells", {}).get(id_)
            if is_wanted and _is_as_handed_out(cells[above], handed_out):
                cells[above] = cell
        elif is_wanted:
            cells.insert(above := above + 1, cell)
    return copy | {"cells": cells} if cells != copy["cells"] else None


def _versions(ours: Json, theirs: Json | None, handed_out: str | None) -> list[Json]:
    """One cell with both sides' changes. If those clash, it is theirs, below a note of ours."""
    if theirs is None:
        return [ours]
    kept = theirs | {"id": ours["id"], "metadata": ours["metadata"]}
    if _text(theirs) == _text(ours):
        return [kept]
    if _is_as_handed_out(theirs, handed_out):
        return [ours]
    if _is_as_handed_out(ours, handed_out):
        return [kept]
    if handed_out and (merged := _merged_text(handed_out.split(), theirs, ours)) is not None:
        return [kept | {"source": merged}]
    return [_note_of(ours), kept]


def _is_as_handed_out(cell: Json, handed_out: str | None) -> bool:
    if handed_out:
        return _digest(cell) == handed_out
    without_links = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", _text(cell))
    return digest(cell.get("id"), without_links)[:8] in _cells_of_version_1()


@cache
def _cells_of_version_1() -> set[str]:
    """Its notebooks carry no digests, so here is one for each of their cells. Its releases had
    different links from week to week, so those are left out."""
    return set(Path(__file__).with_name("cells_of_version_1.txt").read_text().split())


def _merged_text(handed_out: list[str], theirs: Json, ours: Json) -> str | None:
    """Their text with our changes, unless one of those is to a line that they changed too."""
    lines, our_lines = _text(theirs).split("\n"), _text(ours).split("\n")
    their_changes, our_changes = (
        SequenceMatcher(None, handed_out, _digest(cell).split(), autojunk=False)
        for cell in (theirs, ours)
    )
    untouched = [block for block in their_changes.get_matching_blocks() if block.size]
    for change, start, end, new_start, new_end in reversed(our_changes.get_opcodes()):
        if change == "equal":
            continue
        shifts = [b - a for a, b, size in untouched if a <= start and end <= a + size]
        if not shifts:
            return None
        lines[start + shifts[0] : end + shifts[0]] = our_lines[new_start:new_end]
    return "\n".join(lines)


def _note_of(ours: Json) -> Json:
    text = f"```python\n{_text(ours)}\n```" if ours["cell_type"] == "code" else _text(ours)
    quoted = textwrap.indent(text, "> ", predicate=lambda line: True)
    return _as_scratch({"cell_type": "markdown", "source": f"{_BOTH_CHANGED}\n\n{quoted}"})


def _as_scratch(cell: Json) -> Json:
    metadata = cell.get("metadata", {})
    if "nbgrader" in metadata:  # whose labels must not appear twice
        metadata = {}
    return cell | {"id": uuid4().hex[:8], "metadata": metadata}


def _stamp(notebook: Json) -> Json:
    return notebook.get("metadata", {}).get("bayes_course", {})


def _label(cell: Json) -> Json:
    return cell.get("metadata", {}).get("nbgrader", {})


def _text(cell: Json) -> str:
    return "".join(cell.get("source", ""))


def _digest(cell: Json) -> str:
    return " ".join(digest(line)[:6] for line in _text(cell).split("\n"))
