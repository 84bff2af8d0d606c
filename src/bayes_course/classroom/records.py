"""What the gradebook stores about a graded submission: its record, and any hand marks."""

from dataclasses import dataclass, field

from .results import Result
from .submissions import Submission

Key = tuple[str, str]  # a student's key, and a unit


@dataclass(frozen=True)
class HandMark:
    """What a person entered in formgrader for one question."""

    score: float | None = None
    extra: float | None = None  # extra credit
    comment: str | None = None


@dataclass(frozen=True)
class Record:
    """A submission, and the result of grading it."""

    submission: Submission
    result: Result
    stamp: str = ""  # of the answer key that it was graded with
    # Hand marks for answers that the student has since changed, by `answer_id`.
    set_aside: dict[str, HandMark] = field(default_factory=dict)
    attachments: str = ""  # the digest of the files beside the notebook; empty in version 1.0

    @property
    def key(self) -> Key:
        return self.submission.key, self.submission.unit

    @property
    def questions_set_aside(self) -> set[str]:
        return {answer.partition("/")[0] for answer in self.set_aside}


def answer_id(question: str, digest: str | None) -> str:
    """Names one answer to one question. The digest is None if the question wasn't asked."""
    return f"{question}/{digest}"
