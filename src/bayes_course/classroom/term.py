"""Each student's grade for each assignment, and for the term."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from .assignments import UNKNOWN, Assignment
from .current import Current
from .entries import Exported
from .students import Student
from .totals import Status, Total


@dataclass(frozen=True)
class Grade:
    """One student's result for one assignment. A unit that they left out counts for nothing."""

    student: Student
    assignment: Assignment
    totals: list[Total]  # of its units

    @property
    def handed_in(self) -> list[Total]:
        return [total for total in self.totals if total.submission]

    @property
    def is_missing(self) -> bool:
        return all(total.status == Status.MISSING for total in self.totals)

    @property
    def doubts(self) -> list[str]:
        return [doubt for total in self.totals for doubt in total.doubts]

    @property
    def awaited(self) -> list[str]:
        """The units for which no download has come yet."""
        return [unit for unit in self.assignment.units if unit not in {t.unit for t in self.totals}]

    @property
    def max_score(self) -> float:
        return sum(total.max_score or 0 for total in self.totals)

    @property
    def auto_max(self) -> float:
        return sum(total.auto_max or 0 for total in self.totals)

    @cached_property
    def score(self) -> float | None:
        """None until nothing is left for a person to do."""
        scores = [total.score for total in self.handed_in]
        if self.doubts or self.awaited or None in scores:
            return None
        return sum(score or 0 for score in scores)

    @property
    def code_score(self) -> float | None:
        scores = [total.code_score for total in self.handed_in]
        return None if None in scores else sum(score or 0 for score in scores)

    def exported_score(self, code_only: bool) -> float | None:
        """None if there is nothing yet to give the LMS."""
        if not (self.handed_in and (self.auto_max if code_only else self.max_score)):
            return None
        return self._code_only_score() if code_only else self.score

    def _code_only_score(self) -> float | None:
        """With any penalty, and without the written questions."""
        score = 0.0
        for total in self.handed_in:
            if total.code_score is None or total.lateness.percent is None:
                return None
            score += min(total.code_score, total.auto_max or 0) * (1 - total.lateness.percent / 100)
        return None if self.awaited or any(total.queries for total in self.totals) else score


def grades_for(assignment: Assignment, totals: list[Total]) -> list[Grade]:
    by_student = defaultdict(list)
    for total in totals:
        if total.unit in assignment.units:
            by_student[total.who].append(total)
    return [Grade(student, assignment, theirs) for student, theirs in by_student.items()]


@dataclass(frozen=True)
class Standing:
    """One student's term so far. It is a row of term.csv."""

    student: Student
    grades: dict[str, Grade]  # by assignment, for those that they have a row of grades.csv in
    scores: dict[str, float | None]  # by assignment, but for the excused; None while it is open
    maxima: dict[str, float]
    unidentified: list[
        str
    ]  # the assignments in which some work that has no owner yet may be theirs
    weights: dict[str, float] | None  # None if one is lacking; empty, to go by the points

    @property
    def score(self) -> float | None:
        scores = self.scores.values()
        return None if None in scores else sum(score or 0 for score in scores)

    @property
    def max_score(self) -> float:
        return sum(self.maxima.values())

    @property
    def percent(self) -> float | None:
        if self.weights is None:
            return None
        weights = {name: self.weights.get(name, most) for name, most in self.maxima.items() if most}
        weights = {name: weight for name, weight in weights.items() if weight}
        if not weights or any(self.scores[name] is None for name in weights):
            return None
        earned = sum(
            w * (self.scores[name] or 0) / self.maxima[name] for name, w in weights.items()
        )
        return 100 * earned / sum(weights.values())

    def state(self, assignment: str) -> str:
        """One word for an assignment that has no ordinary score; otherwise nothing."""
        grade = self.grades.get(assignment)
        if assignment not in self.scores:
            return "excused"
        if assignment in self.unidentified:
            return "unidentified"
        if not grade or grade.is_missing:
            return "missing"
        if grade.doubts:
            return "review"
        return "pending" if grade.score is None else ""


class Term:
    """The assignments that have been graded so far, and every student's standing."""

    def __init__(self, current: Current, totals: list[Total]) -> None:
        plan, roll = current.classroom.plan, current.roll
        self._plan, self.totals = plan, totals
        self.assignments = plan.having({total.unit for total in totals})
        self.grades = {
            assignment.name: {grade.student: grade for grade in grades_for(assignment, totals)}
            for assignment in [*self.assignments, plan.of(UNKNOWN)]
        }
        self.unweighted = [a.name for a in self.assignments if a.name not in plan.weights]
        if not plan.weights:
            self.unweighted = []
        self._excused = {
            (name, found[0])
            for name, texts in plan.excused.items()
            for text in texts
            if len(found := roll.find(text)) == 1
        }
        self.exports = {entry.units: entry for entry in current.ledger.history.all(Exported)}
        for assignment in self.assignments:
            if last := self.exports.get(assignment.units):
                excused = filter(None, map(roll.at, last.excused))
                self._excused.update((assignment.name, student) for student in excused)

    @cached_property
    def standings(self) -> list[Standing]:
        """Work that is not yet identified has no row, since it is one of these students'."""
        students = dict.fromkeys(total.who for total in self.totals)
        students |= dict.fromkeys(other for each in students for other in each.candidates)
        identified = [student for student in students if student.is_identified]
        return [self._standing(s) for s in sorted(identified, key=lambda s: s.label.casefold())]

    @cached_property
    def _maxima(self) -> dict[str, float]:
        return {
            a.name: max(g.max_score for g in self.grades[a.name].values()) for a in self.assignments
        }

    @cached_property
    def _unidentified(self) -> dict[str, list[Student]]:
        return {name: [s for s in of if not s.is_identified] for name, of in self.grades.items()}

    def _standing(self, student: Student) -> Standing:
        grades, scores, maxima, unidentified = {}, {}, {}, []
        for name in (assignment.name for assignment in self.assignments):
            if grade := self.grades[name].get(student):
                grades[name] = grade
            if (name, student) in self._excused:
                continue
            doubtful = self._unidentified[name]
            if not grade and any(s.is_anonymous or student in s.candidates for s in doubtful):
                unidentified.append(name)
            scores[name] = grade.score if grade else None if name in unidentified else 0
            maxima[name] = grade.max_score if grade else self._maxima[name]
        weights = None if self.unweighted else self._plan.weights
        return Standing(student, grades, scores, maxima, unidentified, weights)
