"""An exercise's drawn cases with their answers: all that it takes to check a function."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .. import course

# What one call did: {"value": plain}, or {"error": type, "message": ..., "line": ..., "in": ...};
# perhaps also "changed" (the argument that it altered) and "printed".
Outcome = dict[str, Any]


@dataclass(frozen=True)
class Case:
    group: str
    inputs: dict[str, Any]  # packed, by name
    expected: Any


@dataclass(frozen=True)
class Mistake:
    name: str
    section: str
    outcomes: list[Outcome]  # one for each case
    advice: list[str]  # one for each case, or one for all


@dataclass(frozen=True)
class Suite:
    name: str
    unit: str
    parameters: list[str]
    observer: str  # source of a function that reads a plot or a model into plain data
    tolerance: float
    floor: float
    section: str
    hints: list[str]
    groups: dict[str, float]  # points, from the ordinary cases to the edge cases
    cases: list[Case]
    mistakes: list[Mistake]

    @property
    def points(self) -> float:
        return sum(self.groups.values())

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Suite":
        fields = json.loads(text)
        fields["cases"] = [Case(**case) for case in fields["cases"]]
        fields["mistakes"] = [Mistake(**mistake) for mistake in fields["mistakes"]]
        return cls(**fields)

    def questions(self) -> dict[str, Any]:
        """The part that a student's process may see."""
        inputs = [case.inputs for case in self.cases]
        return {"parameters": self.parameters, "observer": self.observer, "inputs": inputs}


def public(name: str) -> Suite | None:
    """An exercise's public cases: those beside the open notebook, or else the course's."""
    file = f"checks/{name}.json"
    if name.isidentifier():
        for path in (Path(file), *(course.root() / "exercises").glob(f"*/{file}")):
            if path.is_file():
                return Suite.from_json(path.read_text(encoding="utf-8"))
    return None
