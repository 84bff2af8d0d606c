"""What a student's code may use, and the ways in which it can be stopped."""

from dataclasses import dataclass
from enum import Enum

from ..checking.cases import SECONDS
from ..course import CourseError

WAYS_OUT = (
    "Students' code can't be confined here ({}). Grade on Linux 5.13 or later with Landlock and "
    "libseccomp, in WSL 2, or in a Linux container; or pass --unconfined to run it with your own "
    "rights."
)


@dataclass(frozen=True)
class Limits:
    """The settings `c.Limits` of grader_config.py."""

    seconds: float = SECONDS  # of processor time or sleep, for all the cases of one exercise
    memory_mb: int = 1024
    output_mb: float = 4  # of returned values; printing is dropped as it arrives
    disk_mb: int = 64
    files: int = 1000
    threads: int = 16
    confined: bool = True

    @property
    def cell_seconds(self) -> float:
        """For an ordinary cell, at first."""
        return self.seconds / 5

    @property
    def long_cell_seconds(self) -> float:
        """For a cell that imports, or that an answer may need."""
        return self.seconds * 4

    @property
    def notebook_seconds(self) -> float:
        """For all of a notebook's cells together, however often they are run."""
        return self.seconds * 12

    @property
    def process_seconds(self) -> float:
        """For the whole life of one process."""
        return self.seconds * 100


class Fault(Enum):
    """Why a student's code was stopped. The value completes the sentence "The answer ..."."""

    HUNG = "did not finish a case in {seconds:g} seconds: look for a loop that never ends"
    SLOW = "takes longer than the grader's {seconds:g} seconds"
    MEMORY = "ran out of memory: look for a list that never stops growing"
    DISK = "wrote too much to disk"
    THREADS = "started too many threads"
    OUTPUT = "returned far more data than the exercise asks for"
    CRASHED = "ended or crashed Python"

    def words(self, limits: Limits) -> str:
        return self.value.format(seconds=limits.seconds)


class MachineTrouble(CourseError):
    """This machine can't run an answer fairly. That says nothing of the student's work."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} No mark was affected. Mend that and run the command again.")
