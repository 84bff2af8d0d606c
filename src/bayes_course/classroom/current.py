"""The class as it stands: its students and their submissions, derived from the ledger."""

from dataclasses import dataclass

from . import folders
from .ledger import Ledger
from .settings import Classroom
from .students import Roll
from .which_attempt import Submission, submissions


@dataclass(frozen=True)
class Current:
    classroom: Classroom
    ledger: Ledger
    roll: Roll
    submissions: list[Submission]

    @property
    def counted(self) -> list[Submission]:
        return [submission for submission in self.submissions if submission.counted]


def derive(classroom: Classroom, ledger: Ledger) -> Current:
    roll = Roll(ledger.history)
    return Current(classroom, ledger, roll, submissions(classroom, ledger.history, roll))


def settle(classroom: Classroom, ledger: Ledger) -> Current:
    """As `derive`, and then record new students' names and write classroom/submitted/."""
    current = derive(classroom, ledger)
    ledger.add(*current.roll.new_names)
    folders.write_all(classroom, ledger, current.submissions)
    return current
