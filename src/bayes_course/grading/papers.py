"""Prepare a unit for marking: its handout, and its cases on the private seed."""

import json
from dataclasses import asdict

import nbformat

from .. import files
from ..checking import drawing, notebooks
from ..checking.answers import Code
from ..checking.cases import Suite
from ..publishing import steps
from ..publishing.units import Unit
from .classroom import Classroom
from .hosts import Workshop
from .marking import Paper, engine


def prepare(classroom: Classroom, unit: Unit, workshop: Workshop) -> Paper:
    nb, _ = steps.run(steps.HANDOUT, unit)
    handout = notebooks.read(nbformat.writes(nb).encode())
    kept = _cases(classroom, unit, Code(handout.code()))
    private, public = ({n: Suite.from_json(text) for n, text in k.items()} for k in kept)
    questions, editions = steps.questions(nb), unit.editions()
    sources = [cell.source for cell in handout.cells]
    limits = asdict(workshop.limits) | {"confined": None}  # which changes no honest mark
    stamp = files.digest(kept, sources, questions, editions, limits, engine())
    return Paper(
        unit.name, handout, questions, editions, private, public, workshop, stamp, engine()
    )


def _cases(classroom: Classroom, unit: Unit, handout: Code) -> list[dict[str, str]]:
    """Private and public cases, drawn once and kept until the unit or the seed changes."""
    path, seed = classroom.folder / "cases" / f"{unit.name}.json", classroom.seed()
    source = files.digest(unit.fingerprint, seed)
    if path.exists() and (kept := json.loads(path.read_bytes()))["source"] == source:
        return kept["cases"]
    built = classroom.root / "exercises" / unit.name / "checks"
    marker = built / "source.txt"
    fresh = marker.exists() and marker.read_text().strip() == unit.fingerprint
    private, public = {}, {}
    for name in unit.exercises:
        private[name] = unit.draw(name, handout, seed).to_json()
        if fresh:
            public[name] = (built / f"{name}.json").read_text(encoding="utf-8")
        else:
            public[name] = unit.draw(name, handout, drawing.PUBLIC_SEED).to_json()
    files.write(path, json.dumps({"source": source, "cases": [private, public]}))
    return [private, public]
