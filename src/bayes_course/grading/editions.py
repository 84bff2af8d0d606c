"""classroom/editions/UNIT/: each wording of a unit that this class was given, with its cases."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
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

_MOST_LEFT_OUT = 4  # questions, in an edition that has to be worked out from its name


@dataclass(frozen=True)
class Edition:
    """One file of editions/. The current one is classroom/cases/UNIT.json too."""

    source: str  # a digest of what it was made from
    cases: tuple[dict[str, str], dict[str, str]]  # the private and the public suites, as JSON
    handout: str
    questions: dict[str, float]  # points, for exercises and written questions
    solutions: dict[str, list[str]] = field(default_factory=dict)  # programs, by exercise

    @cached_property
    def notebook(self) -> Notebook:
        return reading.read(self.handout.encode())

    @cached_property
    def private(self) -> dict[str, Suite]:
        return {name: Suite.from_json(text) for name, text in self.cases[0].items()}

    @cached_property
    def public(self) -> dict[str, Suite]:
        return {name: Suite.from_json(text) for name, text in self.cases[1].items()}


def record(classroom: Classroom, unit: Unit, data_digest: str) -> Edition:
    """The unit as it now is. Its cases are kept until the unit, the data or the seed changes."""
    path, seed = classroom.folder / "cases" / f"{unit.name}.json", classroom.seed()
    source = files.digest(unit.fingerprint, seed, data_digest)
    edition = _read(path) if path.exists() else None
    if not edition or edition.source != source or not edition.solutions:
        edition = _generate(unit, classroom.root / "exercises" / unit.name / "checks", seed, source)
        content = msgspec.json.encode(edition)
        files.write(_folder(classroom, unit.name) / f"{edition.notebook.untouched}.json", content)
        files.write(path, content)
    return edition


def earlier(classroom: Classroom, unit: str, current: Edition) -> list[Edition]:
    paths = sorted(_folder(classroom, unit).glob("*.json"))
    return [_read(path) for path in paths if path.stem != current.notebook.untouched]


def _folder(classroom: Classroom, unit: str) -> Path:
    return classroom.folder / "editions" / unit


def _read(path: Path) -> Edition:
    return msgspec.json.decode(path.read_bytes(), type=Edition)


def _generate(unit: Unit, built: Path, seed: int, source: str) -> Edition:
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
    solutions = {name: unit.code.slice(name).program for name in unit.checked}
    questions = steps.questions(notebook)
    return Edition(source, (private, public), nbformat.writes(notebook), questions, solutions)


def questions_of(name: str, questions: list[str]) -> list[str] | None:
    """Which of today's questions the edition of this name had, if it had only some of them."""
    for left_out in range(1, _MOST_LEFT_OUT + 1):
        for subset in combinations(questions, max(0, len(questions) - left_out)):
            if reading.edition_of(subset) == name:
                return list(subset)
    return None


def as_handed_out(notebook: Notebook, current: Edition, others: list[Edition]) -> Notebook:
    """The blank notebook that a student started from, as nearly as that can be told."""
    handouts = [edition.notebook for edition in [current, *others]]
    for handout in [*handouts, _blanked(notebook, current)]:
        if handout.untouched == notebook.untouched and not handout.worked_in:
            return handout
    texts = {cell.source for cell in notebook.cells}
    return max(handouts, key=lambda handout: sum(cell.source in texts for cell in handout.cells))


def _blanked(notebook: Notebook, current: Edition) -> Notebook:
    """With our stubs back and their own cells gone. Its digest shows if that is enough."""
    ours = {label: cell for cell in current.notebook.cells for label in cell.labels}
    cells = []
    for cell in notebook.cells:
        if answered := cell.labels & current.questions.keys():
            cells.append(ours[min(answered)])
        elif not cell.labels.isdisjoint(ours):
            cells.append(cell)
    return replace(notebook, cells=cells)


def wording(notebook: Notebook, exercise: str) -> list[str]:
    """The text that leads up to an exercise's cell."""
    texts: list[str] = []
    for cell in notebook.cells:
        if exercise in cell.labels:
            return texts
        if any(label.endswith(steps.CHECK) for label in cell.labels):
            texts = []
        elif cell.kind == "markdown":
            texts.append(cell.source)
    return []


def is_reworded(exercise: str, handout: Notebook, current: Notebook) -> bool:
    """Whether its text, its signature or its docstring differs between two blank notebooks."""
    stubs = [[c.source for c in each.cells if exercise in c.labels] for each in (handout, current)]
    return stubs[0] != stubs[1] or wording(handout, exercise) != wording(current, exercise)
