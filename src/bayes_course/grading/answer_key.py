"""Prepare a unit for marking: its handout, and its cases on the private seed."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

from .. import files
from ..checking import generating
from ..checking.cases import Suite
from ..classroom.settings import Classroom
from ..notebooks import reading
from ..notebooks.reading import Notebook
from ..notebooks.slicing import Code
from ..publishing import steps
from ..publishing.units import Unit
from ..sandbox.launching import Sandbox
from .unit_sandbox import sandbox_for


@dataclass(frozen=True)
class AnswerKey:
    """All that it takes to mark one unit."""

    unit: str
    handout: Notebook
    questions: dict[str, float]  # points, for exercises and written questions
    editions: dict[str, list[str]]
    private: dict[str, Suite]
    public: dict[str, Suite]
    sandbox: Sandbox
    stamp: str  # changes with anything that could change a mark
    engine: str


@cache
def engine() -> str:
    """A digest of the code that decides marks."""
    package = Path(__file__).parents[1]
    paths = sorted(
        p
        for job in ("notebooks", "checking", "sandbox", "grading")
        for p in (package / job).rglob("*.py")
    )
    return files.digest([path.read_text(encoding="utf-8") for path in paths])


def prepare(classroom: Classroom, unit: Unit) -> AnswerKey:
    kept, sandbox = _kept(classroom, unit), sandbox_for(classroom, unit.name)
    handout, editions = reading.read(kept["handout"].encode()), unit.editions()
    private, public = ({n: Suite.from_json(text) for n, text in k.items()} for k in kept["cases"])
    limits = asdict(sandbox.limits) | {"confined": None}  # which changes no honest mark
    stamp = files.digest(kept["cases"], kept["handout"], editions, limits, engine())
    questions = kept["questions"]
    return AnswerKey(
        unit.name, handout, questions, editions, private, public, sandbox, stamp, engine()
    )


def _kept(classroom: Classroom, unit: Unit) -> dict[str, Any]:
    """The handout, and the private and public cases: made once, until the unit or seed changes."""
    path, seed = classroom.folder / "cases" / f"{unit.name}.json", classroom.seed()
    source = files.digest(unit.fingerprint, seed)
    if path.exists() and (kept := json.loads(path.read_bytes()))["source"] == source:
        return kept
    nb, _ = steps.run(steps.HANDOUT, unit)
    handout = Code(steps.code_of(nb))
    built = classroom.root / "exercises" / unit.name / "checks"
    marker = built / "source.txt"
    fresh = marker.exists() and marker.read_text().strip() == unit.fingerprint
    private, public = {}, {}
    for name in unit.exercises:
        if fresh:
            public[name] = (built / f"{name}.json").read_text(encoding="utf-8")
        else:
            public[name] = unit.draw(name, handout, generating.PUBLIC_SEED).to_json()
        seen = Suite.from_json(public[name]).cases
        private[name] = unit.draw(name, handout, seed, seen).to_json()
    kept = {"source": source, "cases": [private, public]}
    kept |= {"handout": nbformat.writes(nb), "questions": steps.questions(nb)}
    files.write(path, json.dumps(kept))
    return kept
