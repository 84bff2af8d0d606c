"""Whether a notebook's saved outputs say that an answer, as it now stands, passed its check."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .reading import Cell, Notebook
from .saved_checks import SavedCheck, fingerprints
from .statements import read_cell


@dataclass(frozen=True)
class Saved:
    """What a notebook's saved outputs say of one answer."""

    passed: bool  # its check, as it now stands
    had_its_names: bool  # its check ran without a NameError, and it has not been run since


def saved_outputs(notebook: Notebook, exercise: str, cases: str, modules: Iterable[str]) -> Saved:
    checks = [cell for cell in notebook.cells if exercise in cell.had_their_names]
    return Saved(
        passed=passed_its_check(notebook, exercise, cases, modules),
        had_its_names=any(not _was_run_since(cell, exercise, notebook) for cell in checks),
    )


def failed_checks(notebook: Notebook) -> set[str]:
    """The exercises that were checked, and of which no saved check says Correct."""
    checked = {exercise for cell in notebook.cells for exercise in cell.had_their_names}
    return checked - {saved.exercise for cell in notebook.cells for saved in cell.passed}


def passed_its_check(
    notebook: Notebook, exercise: str, cases: str | None, modules: Iterable[str] = ()
) -> bool:
    """True if a saved check says Correct, and neither the code nor the cases are known to differ.

    `cases` is the fingerprint of the public cases, or None for any. `modules` is the text of the
    student's own.
    """
    for cell in notebook.cells:
        for saved in cell.passed:
            if saved.exercise != exercise or (cases and saved.cases not in ("", cases)):
                continue
            if saved.functions and not _was_edited(saved, [*notebook.code(), *modules]):
                return True
            if not saved.functions and not _was_run_since(cell, exercise, notebook):
                return True
    return False


def saved_diagnosis(notebook: Notebook, exercise: str, cases: str, results: str) -> dict[str, Any]:
    """What `check` said of code that is still here, and that did just this. Empty if nothing."""
    for saved in [saved for cell in notebook.cells for saved in cell.diagnoses]:
        check = saved.check
        is_same = (check.exercise, check.cases, saved.results) == (exercise, cases, results)
        if is_same and check.functions and not _was_edited(check, notebook.code()):
            return saved.diagnosis
    return {}


def _was_edited(saved: SavedCheck, sources: list[str]) -> bool:
    """A function that is gone altogether was not edited: it may have lived on in the kernel."""
    versions = defaultdict(set)
    for statement in (s for source in sources for s in read_cell(source) if s.defines):
        if not any(name in statement.source for name in saved.functions):
            continue
        broken = [(name, "") for name in statement.defines]
        for name, fingerprint in broken if statement.error else fingerprints(statement.source):
            versions[name].add(fingerprint)
    return any(
        name in versions and old not in versions[name] for name, old in saved.functions.items()
    )


def _was_run_since(check: Cell, exercise: str, notebook: Notebook) -> bool:
    later = [cell for cell in notebook.cells if cell.execution_count > check.execution_count > 0]
    return any(exercise in s.defines for cell in later for s in read_cell(cell.source))
