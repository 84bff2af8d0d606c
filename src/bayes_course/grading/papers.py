"""Prepare a unit for marking: its handout, and its cases on the private seed."""

import json
from dataclasses import asdict
from typing import Any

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


def prepare(classroom: Classroom, unit: Unit) -> Paper:
    kept, workshop = _kept(classroom, unit), Workshop.of(classroom, unit.name)
    handout, editions = notebooks.read(kept["handout"].encode()), unit.editions()
    private, public = ({n: Suite.from_json(text) for n, text in k.items()} for k in kept["cases"])
    limits = asdict(workshop.limits) | {"confined": None}  # which changes no honest mark
    stamp = files.digest(kept["cases"], kept["handout"], editions, limits, engine())
    questions = kept["questions"]
    return Paper(
        unit.name, handout, questions, editions, private, public, workshop, stamp, engine()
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
            public[name] = unit.draw(name, handout, drawing.PUBLIC_SEED).to_json()
        seen = Suite.from_json(public[name]).cases
        private[name] = unit.draw(name, handout, seed, seen).to_json()
    kept = {"source": source, "cases": [private, public]}
    kept |= {"handout": nbformat.writes(nb), "questions": steps.questions(nb)}
    files.write(path, json.dumps(kept))
    return kept
