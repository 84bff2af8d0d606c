"""Which code counts: an answer's last real definition, and only what it needs to run."""

import builtins
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from .statements import Statement, read_cell


@dataclass(frozen=True)
class Answer:
    definition: Statement | None = None
    program: list[str] = field(default_factory=list)  # in running order, the definition included
    places: frozenset[int] = frozenset()  # of those statements in the notebook
    helpers: frozenset[str] = frozenset()  # the other functions that it needs
    versions: int = 0  # differing definitions that are not stubs

    @property
    def attempted(self) -> bool:
        return self.definition is not None and not self.definition.stub


class Code:
    """The code of a notebook. `provided` stands in for whichever of our own cells are gone."""

    def __init__(self, cells: Sequence[str], provided: Sequence[str] = ()) -> None:
        self.statements: list[Statement] = []
        self.cell_of: list[int] = []  # negative for provided cells
        for number, source in enumerate([*provided, *cells], -len(provided)):
            found = [s for s in read_cell(source) if number >= 0 or not s.stub]
            self.statements += found
            self.cell_of += [number] * len(found)
        self._touching: dict[str, list[int]] = defaultdict(list)
        for at, s in enumerate(self.statements):
            for name in s.defines | s.imports | s.assigns | s.changes:
                self._touching[name].append(at)

    def answer(self, name: str, at_the_end: bool = False) -> Answer:
        """With helpers and constants as they stood at its `check`, or `at_the_end`."""
        end = len(self.statements)
        at = self._definition(name, end)
        if at is None:
            return Answer()
        checked = end if at_the_end else self._checked_at(name, at)
        needed, waiting = {at}, [at, *(p for p in self._touching["*"] if p < checked)]
        seen: set[tuple[str, int, bool, bool]] = set()
        while waiting:
            place = waiting.pop()
            needed.add(place)
            user = self.statements[place]
            # A function looks its names up when it is called, other statements as they run.
            moment = checked if user.defines else place
            for used in user.uses:
                if (key := (used, moment, used in user.calls, used in user.dotted)) not in seen:
                    seen.add(key)
                    waiting += [p for p in self._sources(*key) if p not in needed]
        order = sorted(needed)
        imports = dict.fromkeys(s.source for p in order if (s := self.statements[p]).imports)
        written = [self.statements[p] for p in self._touching[name]]
        return Answer(
            self.statements[at],
            [*imports, *(s.source for p in order if not (s := self.statements[p]).imports)],
            frozenset(needed),
            frozenset(n for p in needed for n in self.statements[p].defines) - {name},
            len({s.shape for s in written if name in s.defines and not s.stub}),
        )

    def _definition(self, name: str, moment: int) -> int | None:
        """The last that could have run; failing that a broken one; failing that the stub."""

        def rank(at: int) -> tuple[int, ...]:
            s = self.statements[at]
            return not s.stub, not s.error, not s.unfinished, at < moment, at

        places = [p for p in self._touching[name] if name in self.statements[p].defines]
        best = max(places, key=rank, default=None)
        if best is None or self.statements[best].stub:
            # `bayes_given = my_attempt`, or an import of it, is an answer too.
            others = [p for p in self._touching[name] if self._is_alias(p, name)]
            return others[-1] if others else best
        return best

    def _is_alias(self, at: int, name: str) -> bool:
        s = self.statements[at]
        return name in s.imports or (
            name in s.assigns and s.source.split("=")[-1].strip() in s.uses
        )

    def _checked_at(self, name: str, defined: int) -> int:
        """Where the student checked this definition, or else where its cell ends."""
        later = range(defined + 1, len(self.statements))
        for at in later:
            if "check" in self.statements[at].calls and name in self.statements[at].uses:
                return at
        cell = self.cell_of[defined]
        return next((at for at in later if self.cell_of[at] != cell), len(self.statements))

    def _sources(self, name: str, moment: int, called: bool, dotted: bool) -> list[int]:
        """The statements that give `name` the value it was meant to have at `moment`."""
        places = self._touching[name]
        imported = [p for p in places if name in self.statements[p].imports]
        defined = self._definition(name, moment)
        as_function = called or not any(name in self.statements[p].assigns for p in places)
        if as_function and defined is not None and name in self.statements[defined].defines:
            shadowed = defined > moment and (imported or hasattr(builtins, name))
            if not shadowed:
                return [defined]
        bound = [p for p in places if name in self.statements[p].assigns or p == defined]
        before = [p for p in bound if p < moment]
        # Every one, since `import a.b` and `import a.c` both bind `a`.
        earlier = [p for p in imported if p < moment]
        if earlier and (called or dotted or not before or before[-1] < earlier[-1]):
            return earlier  # `pd = 0.5` was never meant for `pd.Series`
        if called and hasattr(builtins, name):  # nor `abs = 0.5` for `abs(x)`
            return []
        if imported and (called or dotted or not before) and not hasattr(builtins, name):
            return imported
        if before:
            return [p for p in places if before[-1] <= p < moment]
        if bound and not hasattr(builtins, name):  # the cells were run out of order
            return [
                p for p in places if p >= bound[0] and self.cell_of[p] == self.cell_of[bound[0]]
            ]
        return []
