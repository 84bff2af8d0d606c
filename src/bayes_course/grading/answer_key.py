"""A unit's answer key: its handout, its public and private cases, and its solutions."""

import sys
import tokenize
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from .. import files
from ..checking.cases import Suite
from ..classroom.settings import Classroom
from ..notebooks.reading import Notebook, edition_of
from ..publishing.units import Unit
from ..sandbox.launching import Sandbox
from . import editions
from .editions import Edition
from .given_cells import GivenCells
from .unit_sandbox import sandbox_for

_DECIDE_MARKS = ("notebooks", "checking", "sandbox", "grading")  # folders of this package


@dataclass(frozen=True)
class AnswerKey:
    """What it takes to score any notebook of one unit. It can be sent to another machine."""

    unit: str
    edition: Edition
    earlier: list[Edition]  # the other wordings that the class was given
    excusing: dict[str, list[str]]  # the questions of each edition that the class was given
    sandbox: Sandbox
    stamp: str  # changes with anything that could change a mark
    engine: str

    @property
    def handout(self) -> Notebook:
        return self.edition.notebook

    @property
    def questions(self) -> dict[str, float]:
        return self.edition.questions

    @property
    def exercises(self) -> list[str]:
        return list(self.edition.cases[0])

    @property
    def private(self) -> dict[str, Suite]:
        return self.edition.private

    @property
    def public(self) -> dict[str, Suite]:
        return self.edition.public

    @property
    def solutions(self) -> dict[str, list[str]]:
        """The programs that may stand in for a faulty exercise."""
        return self.edition.solutions

    @cached_property
    def given(self) -> GivenCells:
        return GivenCells(self.handout, self.exercises)

    @cached_property
    def earlier_keys(self) -> dict[str, "AnswerKey"]:
        """By the digest that a notebook of that edition carries."""
        return {e.notebook.untouched: replace(self, edition=e, earlier=[]) for e in self.earlier}


def prepare(
    classroom: Classroom, unit: Unit, known: dict[str, list[str]], also_given: list[str]
) -> AnswerKey:
    """Beside the recorded editions, the class was given those `known` and those `also_given`."""
    sandbox = sandbox_for(classroom, unit.name)
    current = editions.record(classroom, unit, sandbox.data_digest)
    earlier = editions.earlier(classroom, unit.name, current)
    excusing = known | {edition_of(e.questions): list(e.questions) for e in [*earlier, current]}
    for name in set(also_given) - excusing.keys():
        if questions := editions.questions_of(name, list(current.questions)):
            excusing[name] = questions
    limits = asdict(sandbox.limits) | {"confined": None}  # which changes no honest mark
    texts = [(e.cases, e.handout, e.solutions) for e in [current, *earlier]]
    causes = [texts, excusing, limits, sandbox.data_digest, engine(), _installed_libraries()]
    return AnswerKey(unit.name, current, earlier, excusing, sandbox, files.digest(causes), engine())


def record_edition(classroom: Classroom, unit: str) -> None:
    """Remember that the class has been given this unit, as it now is."""
    data_digest = sandbox_for(classroom, unit).data_digest
    editions.record(classroom, Unit(classroom.solutions, unit), data_digest)


@cache
def engine() -> str:
    """A digest of the code that decides marks, without its comments."""
    package = Path(__file__).parents[1]
    paths = sorted(path for folder in _DECIDE_MARKS for path in (package / folder).rglob("*.py"))
    return files.digest([_without_comments(path) for path in paths])


def _without_comments(path: Path) -> str:
    with path.open("rb") as file:
        tokens = tokenize.tokenize(file.readline)
        return "".join(t.string for t in tokens if t.type not in (tokenize.COMMENT, tokenize.NL))


def _installed_libraries() -> list[str]:
    """With their versions. Installing one that an answer lacked must lead to a regrade."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    return sorted(path.name for folder in folders for path in folder.glob("*-info"))
