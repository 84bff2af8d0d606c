"""Which of a notebook's cells to run, and in which order."""

from collections.abc import Iterable
from functools import cached_property

from ..notebooks.reading import Notebook
from ..notebooks.slicing import Code
from ..sandbox.runner import Script
from .given_cells import GivenCells, names_mentioned
from .repairs import Repaired


class Scripts:
    def __init__(
        self, notebook: Notebook, repaired: Repaired, given: GivenCells, modules: Iterable[str]
    ) -> None:
        self._cells, self._given = repaired.cells, given
        self._lone_functions = repaired.lone_functions
        self._counts = [cell.execution_count for cell in notebook.cells]
        self._supplied = [*given.missing_from(self._cells), *repaired.added_imports]
        self.code = Code([*self._supplied, *self._cells])
        theirs = [cell for cell in [*self._supplied, *self._cells] if not given.is_ours(cell)]
        self._mentioned = set().union(*map(names_mentioned, [*theirs, *modules]))

    @cached_property
    def top_down(self) -> Script:
        """As Restart & Run All would run it."""
        return self._script(self._cells)

    @cached_property
    def as_last_run(self) -> Script | None:
        """The cells that were run, by the numbers beside them. None if that is nothing new."""
        was_run = [cell for count, cell in self._by_count if count or self._given.is_ours(cell)]
        script = self._script(was_run)
        is_new = script.cells != self.top_down.cells[: len(script.cells)]
        return script if any(self._counts) and is_new else None

    def without_scratch(self, exercise: str) -> list[Script]:
        """Only what an answer needs: as at its check, as at the end, and as it was last run."""
        slices = [
            self.code.slice(exercise),
            self.code.slice(exercise, past_its_check=True),
            self._code_as_last_run.slice(exercise),
        ]
        programs = [tuple(s.source for s in each.statements if not s.error) for each in slices]
        if renamed := self._lone_functions.get(exercise):
            programs.append((*self.code.slice(renamed).program, f"{exercise} = {renamed}"))
        return [Script(program, is_slice=True) for program in dict.fromkeys(programs)]

    @cached_property
    def _by_count(self) -> list[tuple[int, str]]:
        return sorted(zip(self._counts, self._cells, strict=True), key=lambda pair: pair[0])

    @cached_property
    def _code_as_last_run(self) -> Code:
        return Code([*self._supplied, *(cell for _, cell in self._by_count)])

    def _script(self, cells: list[str]) -> Script:
        cells = [*self._supplied, *cells]
        parts = self._given.needed_parts(cells, self._mentioned)
        trimmed = [parts.get(cell, cell) for cell in cells]
        return Script(tuple(cell for cell in trimmed if cell.strip()))
