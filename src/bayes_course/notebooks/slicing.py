"""Cut one function out of a notebook, with the statements that it needs and no scratch work.

The grader uses a slice only as a last resort, when running the whole notebook has failed.
"""

import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from .statements import ANY_NAME, Statement, read_cell


@dataclass(frozen=True)
class Slice:
    definition: Statement | None  # of the function itself
    statements: tuple[Statement, ...]  # in running order, the definition included

    @property
    def program(self) -> list[str]:
        return [statement.source for statement in self.statements]

    @property
    def functions(self) -> set[str]:
        return {name for statement in self.statements for name in statement.defines}

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether it is only imports and functions, one of each name, and reads no variable."""
        bound = [name for statement in self.statements for name in statement.defines]
        bound += {name for statement in self.statements for name in statement.imports}
        if len(bound) > len(set(bound)) or ANY_NAME in bound:
            return False
        known = {*bound, *vars(builtins)}
        return all(
            (s.defines or s.imports) and not (s.assigns or s.changes) and s.uses <= known
            for s in self.statements
        )

    @property
    def is_attempted(self) -> bool:
        return self.definition is not None and not self.definition.is_stub


class Code:
    """The top-level statements of some cells. A statement's place is its index among them."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.statements = [statement for cell in cells for statement in read_cell(cell)]
        self._cell_of = [number for number, cell in enumerate(cells) for _ in read_cell(cell)]
        self._places: dict[str, list[int]] = defaultdict(list)  # that may set each name
        self._set_by_calling = {n: s.declares_global for s in self.statements for n in s.defines}
        for place, statement in enumerate(self.statements):
            for name in self.names_set_by(statement):
                self._places[name].append(place)

    def names_set_by(self, statement: Statement) -> frozenset[str]:
        """The names that it binds or changes, itself or through a function's `global`."""
        called = () if statement.defines else statement.calls
        indirectly = (self._set_by_calling.get(name, ()) for name in called)
        return statement.binds.union(statement.changes, *indirectly)

    def slice(self, name: str, past_its_check: bool = False) -> Slice:
        """The function's last version, with helpers and constants as they stood at its check."""
        place = self._definition(name)
        end = len(self.statements) if past_its_check or place is None else self._check(name, place)
        start = [] if place is None else [place]
        start += [p for p in self._places[ANY_NAME] if p < end]
        return self._gather(place, start, partial(self._meant, end=end))

    def related(self, name: str) -> Slice:
        """Every statement that seems to bear on the function: all its versions, and their needs."""
        return self._gather(
            self._definition(name), self._not_stubs(name), lambda used, *_: self._not_stubs(used)
        )

    def never_defined(self, part: Slice) -> list[str]:
        """The names that some of this code uses, and to which none of it gives a value."""
        used = {name for statement in part.statements for name in statement.uses}
        return sorted(n for n in used if not self._places[n] and not hasattr(builtins, n))

    def _gather(
        self, definition: int | None, start: list[int], sources: Callable[..., Iterable[int]]
    ) -> Slice:
        """The statements at `start`, and the `sources` of every name that they use, and so on."""
        needed, waiting = set(), list(start)
        seen: set[tuple[str, bool, bool]] = set()
        while waiting:
            place = waiting.pop()
            needed.add(place)
            user = self.statements[place]
            uses = {(used, used in user.calls, used in user.dotted) for used in user.uses}
            for use in uses - seen:
                waiting += [source for source in sources(*use) if source not in needed]
            seen |= uses
        ordered = [self.statements[place] for place in sorted(needed)]
        imports = dict.fromkeys(statement for statement in ordered if statement.imports)
        others = [statement for statement in ordered if not statement.imports]
        own = None if definition is None else self.statements[definition]
        return Slice(own, (*imports, *others))

    def _not_stubs(self, name: str) -> list[int]:
        places = self._places[name]
        return [place for place in places if not self.statements[place].is_stub] or places

    def _finished(self, name: str) -> list[int]:
        """The definitions of a function that got furthest: a draft counts only if it is alone."""

        def progress(place: int) -> tuple[bool, ...]:
            statement = self.statements[place]
            return not statement.is_stub, not statement.error, not statement.is_unfinished

        places = [p for p in self._places[name] if name in self.statements[p].defines]
        furthest = max(map(progress, places), default=())
        return [place for place in places if progress(place) == furthest]

    def _definition(self, name: str) -> int | None:
        versions = self._finished(name)
        if not versions or self.statements[versions[-1]].is_stub:
            versions += self._given_otherwise(name)
        return versions[-1] if versions else None

    def _given_otherwise(self, name: str) -> list[int]:
        """`bayes_given = my_attempt`, or an import of it, is an answer too.

        Any other assignment counts only if there is none of those, since it may be scratch work.
        """
        aliases, others = [], []
        for place in self._places[name]:
            statement = self.statements[place]
            is_assigned = name in statement.assigns - statement.uses
            is_of_a_name = statement.source.split("=")[-1].strip() in statement.uses
            if name in statement.imports or (is_assigned and is_of_a_name):
                aliases.append(place)
            elif is_assigned:
                others.append(place)
        return aliases or others

    def _check(self, name: str, definition: int) -> int:
        """The place of the first check after a definition, or else where its cell ends."""
        later = range(definition + 1, len(self.statements))
        for place in later:
            if "check" in self.statements[place].calls and name in self.statements[place].uses:
                return place
        other_cells = (p for p in later if self._cell_of[p] != self._cell_of[definition])
        return next(other_cells, len(self.statements))

    def _meant(self, name: str, is_called: bool, is_dotted: bool, end: int) -> list[int]:
        """The statements that give a name the value that was meant, preferring those before `end`.

        Scratch work such as `abs = 0.5` or `pd = None` was not meant for `abs(x)` or `pd.Series`.
        """
        is_builtin, finished = hasattr(builtins, name), set(self._finished(name))
        everywhere = [
            p for p in self._places[name] if p in finished or name not in self.statements[p].defines
        ]
        before = [place for place in everywhere if place < end]
        for places in [before] if is_builtin else [before, everywhere]:
            functions = [place for place in places if place in finished]
            imports = [place for place in places if name in self.statements[place].imports]
            is_assigned = any(name in self.statements[place].assigns for place in places)
            is_draft_below = bool(imports) and places is everywhere
            if functions and (is_called or not is_assigned) and not is_draft_below:
                changes = [p for p in places if name in self.statements[p].changes]
                return [functions[-1], *changes]
            if imports and (is_called or is_dotted or imports[-1] == places[-1]):
                return imports
            if places and not (is_called or is_dotted):
                return places
        return [] if is_builtin and is_called else before or everywhere
