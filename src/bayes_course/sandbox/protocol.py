"""The messages between the supervisor and a worker.

Requests are pickled, since the worker can trust us. Replies are lines of JSON, which are validated,
since a student's code can write anything in their place.
"""

from dataclasses import dataclass

import msgspec

from ..checking.cases import Outcome, Questions, Suite
from ..checking.diagnosis.causes import Diagnosis


@dataclass(frozen=True)
class Reset:
    """Start a notebook, with no variables. It gets no reply."""

    exercises: list[str]  # those whose `check` is to be reported
    stand_ins: dict[str, list[str]]  # programs to use in place of the student's own functions


@dataclass(frozen=True)
class RunCell:
    """Answered by a `Checked` for each check in the cell, and then by `CellDone`."""

    source: str


@dataclass(frozen=True)
class Import:
    """Load libraries, so that this is not counted as an answer's time. Answered by `CellDone`."""

    modules: list[str]


@dataclass(frozen=True)
class Call:
    """Answered by any number of `Working`, and then by `Called`."""

    exercise: str
    questions: Questions


@dataclass(frozen=True)
class Diagnose:
    """Answered by `Diagnosed`. Only ever the public cases, which every student has."""

    suite: Suite
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Resume:
    """Return from `check`, and go on with the cell."""


class Checked(msgspec.Struct, tag=True):
    """The cell has called `check`, and waits. Until `Resume`, a `Call` goes to that function."""

    exercise: str


class CellDone(msgspec.Struct, tag=True):
    failure: Outcome | None = None


class Working(msgspec.Struct, tag=True):
    """A case has finished, and more are to come."""


class Called(msgspec.Struct, tag=True):
    outcomes: list[Outcome] | None  # None if there is no function of that name


class Diagnosed(msgspec.Struct, tag=True):
    diagnosis: Diagnosis


Request = Reset | RunCell | Import | Call | Diagnose | Resume
Reply = Checked | CellDone | Working | Called | Diagnosed
