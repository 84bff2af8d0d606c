"""An exercise's generated cases and their expected answers, as stored in checks/NAME.json."""

import json
import pickle
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from .. import course
from ..files import digest
from .comparing import Close, difference, within
from .values import unpack

SECONDS = 5  # the grader's time for all the cases of one exercise, unless the class sets another
SECONDS_FILE = "seconds.txt"  # in checks/, if it does


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one call did: it returned a `value`, as plain data, or it raised an `error`."""

    value: Any = msgspec.UNSET
    error: str = ""  # the exception's type
    message: str = ""
    line: str = ""  # the last line of the student's own that the exception passed through
    function: str = ""  # that holds that line
    unavailable: str = ""  # the type of error behind it, if that is a lack of a file, say
    changed: str = ""  # an argument that the call altered
    printed: str = ""

    def matches(self, other: "Outcome", close: Close) -> bool:
        """Whether both returned the same, or raised the same type of error."""
        if self.error != other.error or self.changed != other.changed:
            return False
        return bool(self.error) or difference(self.value, other.value, close) is None


@dataclass(frozen=True)
class Case:
    group: str
    inputs: dict[str, Any]  # packed, by name
    expected: Any
    working: list[str] = field(default_factory=list)  # sentences, and tables as text


@dataclass(frozen=True)
class Mistake:
    """A known mistake, and what it does on the cases."""

    name: str
    section: str
    outcomes: list[Outcome]  # one for each case
    advice: list[str]  # one for each case, or one for all
    ignores: list[int] = field(default_factory=list)  # the positions of arguments it never reads


@dataclass(frozen=True)
class Handout:
    """What an exercise's notebook holds before the student types in it."""

    supplied: list[str] = field(default_factory=list)  # other functions, and constants to be used
    examples: list[str] = field(default_factory=list)  # variables that an answer should not read
    helpers: dict[str, str] = field(default_factory=dict)  # a fingerprint of each that is no stub
    docstring: str = ""  # of the stub, with its worked example
    own_labels: list[str] = field(default_factory=list)  # of the inputs, that a right answer names
    keys_suffice: list[int] = field(
        default_factory=list
    )  # positions of dicts whose values don't matter
    own_numbers: list[str] = field(
        default_factory=list
    )  # "int", "float": any that it needs but 0 to 2


@dataclass(frozen=True)
class Questions:
    """The part of a suite that a student's process may see: inputs, and no expected answer."""

    parameters: list[str]
    observer: str
    inputs: list[dict[str, bytes]]  # pickled, which is the quickest way to a fresh copy

    @classmethod
    def of(cls, parameters: list[str], observer: str, packed: list[dict[str, Any]]) -> "Questions":
        inputs = [{name: pickle.dumps(unpack(v)) for name, v in case.items()} for case in packed]
        return cls(parameters, observer, inputs)


@dataclass(frozen=True)
class Suite:
    """The cases of one exercise, with its hints and known mistakes."""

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
    handout: Handout = Handout()

    @property
    def points(self) -> float:
        return sum(self.groups.values())

    @property
    def close(self) -> Close:
        return within(self.tolerance, self.floor)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a case or its expected answer does."""
        return digest([(case.inputs, case.expected) for case in self.cases])

    def to_json(self) -> str:
        # Through the standard library, because msgspec's own JSON has no NaN.
        return json.dumps(msgspec.to_builtins(self), separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Suite":
        return msgspec.convert(json.loads(text), cls)

    def questions(self, numbers: list[int] | None = None) -> Questions:
        """The inputs of the cases with these numbers, or of all of them."""
        if numbers is None:
            return self._questions
        return replace(self._questions, inputs=[self._questions.inputs[n] for n in numbers])

    @cached_property
    def _questions(self) -> Questions:
        return Questions.of(self.parameters, self.observer, [case.inputs for case in self.cases])


def public(name: str) -> Suite | None:
    """An exercise's public cases: those beside the open notebook, or else the course's."""
    path = _file_of(name)
    return Suite.from_json(path.read_text(encoding="utf-8")) if path else None


def seconds_allowed(name: str) -> float:
    """The time that the grader gives an exercise, as the student's copy of the course has it."""
    path = _file_of(name)
    setting = path.with_name(SECONDS_FILE) if path else None
    return float(setting.read_text()) if setting and setting.exists() else SECONDS


def _file_of(name: str) -> Path | None:
    if not name.isidentifier():
        return None
    file = f"checks/{name}.json"
    paths = [Path(file), *(course.root() / "exercises").glob(f"*/{file}")]
    return next(filter(Path.is_file, paths), None)
