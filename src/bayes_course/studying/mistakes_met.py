"""The names of the mistakes that `check` has found so far, which it keeps in its own output.

Running a cell again replaces its output, and a restart forgets everything. So the names are also
listed in a file beside the exercise notebook.
"""

import contextlib
from pathlib import Path

from ..notebooks.saved_checks import MistakesMet

_FILE = Path("attempts", "mistakes-met.txt")  # each line is an exercise, a space and a name


def record(exercise: str, names: list[str]) -> MistakesMet:
    """These with the earlier ones. A mistake that a lesson makes on purpose is not kept."""
    if not Path("checks", f"{exercise}.json").exists():
        return MistakesMet(exercise, [])
    earlier = []
    with contextlib.suppress(OSError, UnicodeError):  # none so far
        lines = [line.partition(" ") for line in _FILE.read_text("utf-8").splitlines()]
        earlier = [name for theirs, _, name in lines if theirs == exercise]
    if new := [name for name in names if name not in earlier]:
        with contextlib.suppress(OSError):  # a folder that can't be written to
            _FILE.parent.mkdir(exist_ok=True)
            with _FILE.open("a", encoding="utf-8") as file:
                file.writelines(f"{exercise} {name}\n" for name in new)
    return MistakesMet(exercise, earlier + new)
