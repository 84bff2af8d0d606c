"""A student's total for a unit, from the grader's marks, the hand marks and the deadline."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..checking.states import State
from ..files import digest
from .assignments import UNKNOWN
from .deadlines import Lateness
from .entries import HandMark, Marked
from .results import Mark, Result
from .students import Student
from .which_attempt import Submission


class Status(StrEnum):
    """The `status` column of grades.csv."""

    GRADED = "graded"
    REPAIRED = "repaired"  # graded, after something in the notebook was put right
    REVIEW = "review"  # a person must look
    MISSING = "missing"  # on the roster, with nothing handed in


@dataclass(frozen=True)
class Line:
    """One question in a total: the grader's mark, and the hand mark if there is one."""

    mark: Mark
    given: Sequence[Marked] = ()  # several, if teammates have marks and this student has none

    @cached_property
    def is_contested(self) -> bool:
        return (
            len({(e.mark.score, e.mark.extra) for e in self.given if e.mark.score is not None}) > 1
        )

    @cached_property
    def marked(self) -> Marked | None:
        if self.is_contested or not self.given:
            return None
        return max(self.given, key=lambda entry: entry.mark.score is not None)

    @property
    def hand_mark(self) -> HandMark:
        return self.marked.mark if self.marked else HandMark()

    @property
    def is_dropped(self) -> bool:
        return not self.mark.out_of

    @property
    def needs_rescaling(self) -> bool:
        """Whether it was marked out of other points than it is now worth."""
        if not (self.marked and self.marked.mark.score) or self.is_dropped:
            return False
        was_in_range = self.marked.mark.score <= self.marked.out_of
        return was_in_range and self.marked.out_of != self.mark.out_of

    @cached_property
    def doubt(self) -> str:
        """Why it has no points, unless that is only a written answer waiting to be marked."""
        name, out_of, score = self.mark.question, self.mark.out_of, self.hand_mark.score
        if self.is_dropped:
            return ""
        if self.is_contested:
            return f"Teammates were given different marks for {name}: give this student one."
        if score is None:
            return self.mark.doubt
        if self.marked and self.needs_rescaling:
            was = f"{name} was given {score:g} of {self.marked.out_of:g}"
            return (
                f"{was}, but is now worth {out_of:g}: mark it again, or run `bayes-course rescale`."
            )
        if not 0 <= score <= out_of:
            return f"{name} was given {score:g}, but is out of {out_of:g}: mark it again."
        return ""

    @cached_property
    def points(self) -> float | None:
        """A score given by hand replaces the grader's, and extra credit is added to either."""
        if self.is_dropped:
            return 0
        points = self.mark.points if self.hand_mark.score is None else self.hand_mark.score
        return None if self.doubt or points is None else points + (self.hand_mark.extra or 0)

    @property
    def is_overruled(self) -> bool:
        return self.hand_mark.score not in (None, self.mark.points) and self.points is not None

    @property
    def has_full_marks(self) -> bool:
        if self.is_overruled:
            return self.hand_mark.score == self.mark.out_of
        return self.mark.state == State.CORRECT


@dataclass(frozen=True)
class Total:
    """One student's result for one unit. It is a row of grades.csv, and uses its columns' names."""

    who: Student
    unit: str
    part_of: str  # the name of its assignment
    submission: Submission | None = None  # None if nothing counts
    result: Result = Result()
    lines: tuple[Line, ...] = ()
    lateness: Lateness = Lateness()
    auto_max: float | None = None  # the points available for code
    max_score: float | None = None  # for code and written answers
    set_aside: tuple[str, ...] = ()  # the questions that changed after they were marked by hand
    queries: tuple[str, ...] = ()  # doubts that are not about a question or about lateness
    asides: tuple[str, ...] = ()  # remarks for the instructor alone

    @property
    def student(self) -> str:
        return self.who.label

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def display_name(self) -> str:
        return self.who.display_name

    @property
    def assignment(self) -> str:
        return "" if self.unit == UNKNOWN else self.unit

    @property
    def submitted(self) -> str:
        return self.submission.time if self.submission else ""

    @cached_property
    def question_doubts(self) -> tuple[str, ...]:
        """Each lasts until a person has given the mark that it is about."""
        return tuple(dict.fromkeys(line.doubt for line in self.lines if line.doubt))

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """Why a person must look."""
        about_time = [self.lateness.note] if self.lateness.percent is None else []
        return *self.queries, *self.question_doubts, *about_time

    @property
    def status(self) -> Status:
        if self.doubts:
            return Status.REVIEW
        if not self.submission:
            return Status.MISSING
        return Status.REPAIRED if self.result.repairs else Status.GRADED

    @cached_property
    def pending(self) -> int:
        """The written answers still to be marked."""
        return sum(line.points is None and not line.doubt for line in self.lines)

    @cached_property
    def auto_score(self) -> float | None:
        """The grader's own points for code, or None while any of them is undecided."""
        code = [line for line in self.lines if not (line.mark.written or line.is_dropped)]
        return _sum([line.mark.points for line in code]) if self.lines else None

    @cached_property
    def code_score(self) -> float | None:
        """The points for code, with any changes by hand, before any penalty."""
        code = [line.points for line in self.lines if not line.mark.written]
        return _sum(code) if self.lines else None

    @cached_property
    def late_penalty(self) -> float:
        earned = sum(line.points or 0 for line in self.lines)
        return round(earned * (self.lateness.percent or 0) / 100, 4)

    @cached_property
    def score(self) -> float | None:
        """None until nothing is left for a person to do."""
        earned = _sum([line.points for line in self.lines])
        if self.doubts or earned is None or not self.submission:
            return None
        return earned - self.late_penalty

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """For the student and the instructor."""
        remarks = [self.lateness.note] if self.lateness.percent else []
        remarks += self.submission.notes if self.submission else ()
        remarks += [*self.result.repairs, *self.result.notes]
        if self.set_aside:
            remarks.append(f"Changed since it was marked by hand: {', '.join(self.set_aside)}.")
        return tuple(remarks)

    @property
    def note(self) -> str:
        """The doubts, what is pending and the remarks, as one text."""
        sentences = list(self.doubts)
        if self.pending:
            answers = "answer" if self.pending == 1 else "answers"
            sentences.append(f"{self.pending} written {answers} pending.")
        return " ".join([*sentences, *self.remarks, *self.asides])

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that a page shows of it."""
        counted = self.submission.counted if self.submission else None
        graded = counted.id if counted else "", self.result.stamp, self.result.is_provisional
        marks = [repr(line.given) for line in self.lines if line.given]
        shown = self.name, self.student, self.score, self.max_score, self.doubts, self.remarks
        return digest(graded, marks, shown, self.late_penalty)


def _sum(points: list[float | None]) -> float | None:
    return None if None in points else sum(each or 0 for each in points)


def format_points(points: float | None) -> str:
    """Points to at most two decimal places, or "" for None."""
    return "" if points is None else f"{round(points, 2):g}"
