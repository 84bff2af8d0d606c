"""The names of the mistakes that `check` has found so far, which it keeps in its own output.

Running a cell again replaces its output, and a restart forgets everything. So the names are also
listed in a file beside the exercise notebook.
"""

import contextlib
from pathlib import Path

from ..checking.diagnosis.causes import Cause
from ..notebooks.saved_checks import MistakesMet

_FILE = Path("attempts", "mistakes-met.txt")  # on each line: exercise, name, section, between tabs


def record(exercise: str, causes: list[Cause]) -> MistakesMet:
    """These with the earlier ones. A mistake that a lesson makes on purpose is not kept."""
    if not Path("checks", f"{exercise}.json").exists():
        return MistakesMet(exercise, {})
    earlier = {}
    with contextlib.suppress(OSError, UnicodeError):  # none so far
        rows = [line.split("\t") for line in _FILE.read_text("utf-8").splitlines()]
        earlier = {row[1]: row[2] for row in rows if len(row) == 3 and row[0] == exercise}
    if new := {cause.name: cause.section for cause in causes if cause.name not in earlier}:
        with contextlib.suppress(OSError):  # a folder that can't be written to
            _FILE.parent.mkdir(exist_ok=True)
            with _FILE.open("a", encoding="utf-8") as file:
                file.writelines(f"{exercise}\t{name}\t{section}\n" for name, section in new.items())
    return MistakesMet(exercise, earlier | new)
