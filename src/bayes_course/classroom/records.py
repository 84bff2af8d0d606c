"""What is stored for each graded submission, beside the submission itself."""

from dataclasses import dataclass, field
from typing import Any

from .results import Result
from .submissions import Submission

Key = tuple[str, str]  # student, unit


@dataclass(frozen=True)
class HandMark:
    """What a person entered in formgrader for one question."""

    score: float | None = None
    extra: float | None = None
    comment: str | None = None


@dataclass(frozen=True)
class Record:
    submission: Submission
    result: Result
    stamp: str = ""  # of the answer_key that it was marked with
    set_aside: dict[str, dict[str, Any]] = field(default_factory=dict)  # marks of earlier answers

    @property
    def key(self) -> Key:
        return self.submission.key, self.submission.unit
