"""The code cells that came with the handout, and the parts of them that a student's code needs.

Most of them only show a table or a figure, and running those for every student would double the
time. Only cells that are exactly as we wrote them are ever cut down.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from ..notebooks.reading import Notebook
from ..notebooks.slicing import Code
from ..notebooks.statements import Statement, read_cell

_ONLY_SHOW = {"print", "display", "show", "count_mosaic"}
_MAGIC_LINE = re.compile(r"^[ \t]*+(?:\w+ ?= ?)?[%!].*", re.M)


class GivenCells:
    def __init__(self, handout: Notebook, exercises: Iterable[str]) -> None:
        self._exercises = set(exercises)
        self._cells = [source.strip() for source in handout.code() if source]
        self._code = Code(self._cells)

    def missing_from(self, cells: list[str]) -> list[str]:
        """Our cells that were edited or deleted, less their stubs and checks."""
        present = {cell.strip() for cell in cells}
        missing = []
        for cell in self._cells:
            if cell not in present:
                rest = [s.source for s in read_cell(cell) if not self._is_exercise(s)]
                missing.append(cell if self.is_ours(cell) else "\n".join(rest))
        return missing

    def needed_parts(self, cells: list[str], mentioned: set[str]) -> dict[str, str]:
        """For each of these cells that is ours, the statements that the names `mentioned` need."""
        ours = [cell for cell in cells if self.is_ours(cell)]
        kept: set[Statement] = set()
        live = set(mentioned)
        while found := {s for cell in ours for s in self._needed_in(cell, live)} - kept:
            kept |= found
            live.update(*(statement.uses | statement.quotes for statement in found))
        return {c: "\n".join(s.source for s in read_cell(c.strip()) if s in kept) for c in ours}

    def is_ours(self, cell: str) -> bool:
        return cell.strip() in self._set_up

    @cached_property
    def _set_up(self) -> set[str]:
        """Our cells that hold no answer, no check and no magic."""
        return {
            cell
            for cell in self._cells
            if not any(map(self._is_exercise, read_cell(cell))) and not _MAGIC_LINE.search(cell)
        }

    @cached_property
    def _variables(self) -> set[str]:
        return {name for s in self._code.statements for name in s.defines | s.assigns}

    def _is_exercise(self, statement: Statement) -> bool:
        return bool(statement.defines & self._exercises) or "check" in statement.calls

    def _needed_in(self, cell: str, live: set[str]) -> list[Statement]:
        statements = read_cell(cell.strip())
        return [s for s in statements if self._is_needed(s, s is statements[-1], live)]

    def _is_needed(self, statement: Statement, is_last: bool, live: set[str]) -> bool:
        if statement.imports or self._code.names_set_by(statement) & live:
            return True
        if not statement.is_expression or statement.calls & _ONLY_SHOW:
            return False
        variables = statement.uses & self._variables
        if not variables:  # a setting, such as `np.random.seed(0)`
            return True
        return not is_last and bool(variables & live)  # a last expression is there to be shown


def names_mentioned(source: str) -> set[str]:
    """The global names that some code may read, by `eval`, `query` or a magic too."""
    names = set(re.findall(r"\w+", " ".join(_MAGIC_LINE.findall(source))))
    own: set[str] = set()  # given a value here, before being read
    for statement in read_cell(source):
        names |= (statement.uses | statement.quotes) - own
        own.update(name for name in statement.assigns if statement.source.startswith(f"{name} ="))
    return names
