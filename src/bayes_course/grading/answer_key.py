"""A unit's answer key: its handout, its public and private cases, and its solutions."""

import sys
import tokenize
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import nbformat

from .. import files
from ..checking.cases import Suite
from ..classroom.settings import Classroom
from ..notebooks import reading
from ..notebooks.reading import Notebook
from ..notebooks.slicing import Code
from ..publishing import steps
from ..publishing.units import Unit
from ..sandbox.launching import Sandbox
from .given_cells import GivenCells
from .unit_sandbox import sandbox_for

_DECIDE_MARKS = ("notebooks", "checking", "sandbox", "grading")  # folders of this package


@dataclass(frozen=True)
class AnswerKey:
    """What it takes to score any notebook of one unit. It can be sent to another machine."""

    unit: str
    handout: Notebook
    questions: dict[str, float]  # points, for exercises and written questions
    editions: dict[str, list[str]]  # the questions of each
    private: dict[str, Suite]
    public: dict[str, Suite]
    solutions: dict[str, list[str]]  # the programs that may stand in for a faulty exercise
    sandbox: Sandbox
    stamp: str  # changes with anything that could change a mark
    engine: str

    @cached_property
    def given(self) -> GivenCells:
        return GivenCells(self.handout, self.private)


@dataclass(frozen=True)
class _StoredCases:
    """classroom/cases/UNIT.json."""

    source: str  # a digest of what they were made from
    cases: tuple[dict[str, str], dict[str, str]]  # the private and the public suites, as JSON
    handout: str
    questions: dict[str, float]


def prepare(classroom: Classroom, unit: Unit) -> AnswerKey:
    """The cases are generated once, and kept until the unit, the data or the seed changes."""
    sandbox = sandbox_for(classroom, unit.name)
    path, seed = classroom.folder / "cases" / f"{unit.name}.json", classroom.seed()
    source = files.digest(unit.fingerprint, seed, sandbox.data_digest)
    stored = msgspec.json.decode(path.read_bytes(), type=_StoredCases) if path.exists() else None
    if not stored or stored.source != source:
        stored = _generate(unit, classroom.root / "exercises" / unit.name / "checks", seed, source)
        files.write(path, msgspec.json.encode(stored))
    private, public = (
        {n: Suite.from_json(text) for n, text in each.items()} for each in stored.cases
    )
    editions, solutions = unit.editions(), _stand_ins(unit)
    limits = asdict(sandbox.limits) | {"confined": None}  # which changes no honest mark
    causes = [stored.cases, stored.handout, editions, solutions, limits, sandbox.data_digest]
    return AnswerKey(
        unit=unit.name,
        handout=reading.read(stored.handout.encode()),
        questions=stored.questions,
        editions=editions,
        private=private,
        public=public,
        solutions=solutions,
        sandbox=sandbox,
        stamp=files.digest(causes, engine(), _installed_libraries()),
        engine=engine(),
    )


def _generate(unit: Unit, built: Path, seed: int, source: str) -> _StoredCases:
    """`built` holds the public cases, unless the unit has changed since `build` was run."""
    notebook, _ = steps.run(steps.HANDOUT, unit)
    handout = Code(steps.code_of(notebook))
    marker = built / "source.txt"
    is_fresh = marker.exists() and marker.read_text().strip() == unit.fingerprint
    private, public = {}, {}
    for name in unit.exercises:
        maker = unit.case_maker(name, handout)
        if is_fresh:
            public[name] = (built / f"{name}.json").read_text(encoding="utf-8")
        else:
            public[name] = maker.public_suite().to_json()
        private[name] = maker.private_suite(seed, Suite.from_json(public[name])).to_json()
    return _StoredCases(
        source, (private, public), nbformat.writes(notebook), steps.questions(notebook)
    )


def _stand_ins(unit: Unit) -> dict[str, list[str]]:
    return {name: unit.code.slice(name).program for name in unit.checked}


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
