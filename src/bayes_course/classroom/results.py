"""What marking a notebook comes to, as the gradebook stores it."""

from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Mark:
    question: str
    out_of: float
    written: bool
    state: str  # a verdict's state; or "written", or "undecided" if a person must look
    points: float | None = None
    answer: str = ""
    digest: str = ""  # of the answer
    message: dict[str, Any] | None = None
    mistake: str = ""
    advice: str = ""
    section: str = ""


@dataclass(frozen=True)
class Result:
    marks: list[Mark]  # for the questions of this student's edition
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why some mark is undecided
    other_cells: str = ""  # what else the student wrote, for whoever marks by hand

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Result":
        return replace(cls(**fields), marks=[Mark(**mark) for mark in fields["marks"]])
