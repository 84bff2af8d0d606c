"""The grader's marks for one notebook."""

from dataclasses import dataclass

from ..checking.messages import Message
from ..checking.states import State


@dataclass(frozen=True)
class Mark:
    """The grader's mark for one question."""

    question: str
    out_of: float
    written: bool
    state: State
    points: float | None = None  # None if a person must give them
    answer: str = ""  # the student's code or prose
    digest: str = ""  # changes when the answer does
    message: Message | None = None
    mistake: str = ""
    section: str = ""  # of the lesson
    doubt: str = ""  # why it is undecided


@dataclass(frozen=True)
class MistakeMet:
    """One that `check` found while the student worked. It has no bearing on any mark."""

    exercise: str
    name: str
    section: str  # of the lesson, if one treats it
    is_listed: bool  # by the exercise's author. Any other name is only the notebook's word.


@dataclass(frozen=True)
class Result:
    marks: tuple[Mark, ...] = ()  # for the questions of this student's edition
    repairs: tuple[str, ...] = ()  # what had to be put right before it could be graded
    notes: tuple[str, ...] = ()
    other_cells: str = ""  # what else the student wrote, for whoever marks by hand
    stamp: str = ""  # of the answer key
    unknown_edition: str = ""  # that it claims to be, if that would excuse it a question
    is_provisional: bool = False  # grading itself failed, so the next run tries again
    mistakes_met: tuple[MistakeMet, ...] = ()
