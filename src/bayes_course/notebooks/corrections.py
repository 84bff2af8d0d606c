"""Bring a corrected original into a learner's copy of it, and keep all that they have typed.

An original carries a digest of each of its cells. A copy inherits those, and so shows which of its
cells the learner has changed, and which of them we have since.
"""

import re
from collections import defaultdict
from typing import Any
from uuid import uuid4

from ..files import digest

Json = dict[str, Any]  # a notebook or a cell, as it is saved

# A release has these links only to the units that it holds. Gaining one is no correction.
LINK_TO_UNIT = re.compile(
    r"\[(?P<text>[^\[\]]+)\]\((?:\.\./)*(?:[\w-]+/)*(?P<unit>\d\d-[\w-]+)\.ipynb[^)]*\)"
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
        elif id_ in ours or _digest(cell) != handed_out.get(id_):
            added[above].append(_as_scratch(cell))
    cells = added[""]
    for id_, cell in ours.items():
        cells += _versions(cell, theirs.get(id_), handed_out.get(id_)) + added[id_]
    return original | {"cells": cells}


def _versions(ours: Json, theirs: Json | None, handed_out: str | None) -> list[Json]:
    """Whichever has changed. If both have, theirs comes last, so that it is the one that counts."""
    if theirs is None:
        return [ours]
    kept = theirs | {"id": ours["id"], "metadata": ours["metadata"]}
    if _text(theirs) == _text(ours):
        return [kept]
    if handed_out:
        they_changed, we_changed = _digest(theirs) != handed_out, _digest(ours) != handed_out
    else:  # a copy from version 1.0, in which only answers and code can be taken for theirs
        is_answer = bool(_label(ours).get("solution"))
        they_changed, we_changed = is_answer or ours["cell_type"] == "code", not is_answer
    if not they_changed:
        return [ours]
    return [_as_scratch(ours), kept] if we_changed else [kept]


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
    return digest(LINK_TO_UNIT.sub(r"\g<text>", _text(cell)))[:8]
