"""The whole class's totals: one for each submission, and one for each student who has none."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import mode

from .assignments import UNKNOWN
from .deadlines import WAIVED, Lateness
from .hand_marks import HandMarks
from .history import History
from .results import Mark, Result
from .settings import Classroom
from .students import Roll, Student
from .totals import Line, Total
from .which_attempt import Submission


@dataclass(frozen=True)
class Graded:
    """A submission with an attempt that counts, and what the grader made of it."""

    submission: Submission
    result: Result
    earlier: dict[str, Result]  # of its attempts that have hand marks, by version


class Tally:
    def __init__(
        self, classroom: Classroom, history: History, roll: Roll, submissions: list[Submission]
    ) -> None:
        self._classroom, self._history, self._roll = classroom, history, roll
        self._hand_marks = HandMarks(history)
        self._held = {(s.student, s.unit): s.held for s in submissions if s.held}
        self._extensions = {
            (assignment, found[0]): when
            for assignment, granted in classroom.deadlines.extensions.items()
            for text, when in granted.items()
            if len(found := roll.find(text)) == 1
        }

    def totals(self, graded: list[Graded], questions: Mapping[str, list[Mark]]) -> list[Total]:
        """Unit by unit. `questions` has a blank mark for each question of each unit so far."""
        by_unit = defaultdict(list)
        for each in graded:
            by_unit[each.submission.unit].append(self._total(each))
        totals = []
        for unit in sorted({*by_unit, *questions}):
            totals += by_unit[unit]
            if unit != UNKNOWN:
                siblings = self._classroom.plan.of(unit).units
                expected = [total.who for other in siblings for total in by_unit[other]]
                totals += self._missing(unit, by_unit[unit], expected, questions[unit])
        return totals

    def _total(self, graded: Graded) -> Total:
        submission, result = graded.submission, graded.result
        counting, set_aside = self._hand_marks.counting(submission, result, graded.earlier)
        is_of_no_unit = submission.unit == UNKNOWN
        return replace(
            self._blank(submission.student, submission.unit, list(result.marks)),
            submission=submission,
            result=result,
            lines=tuple(Line(mark, counting.get(mark.question, ())) for mark in result.marks),
            lateness=self._lateness(submission),
            set_aside=tuple(sorted(set_aside)),
            queries=(submission.problem,) if is_of_no_unit else (),
        )

    def _blank(self, student: Student, unit: str, marks: list[Mark]) -> Total:
        return Total(
            who=student,
            unit=unit,
            part_of=self._classroom.plan.of(unit).name,
            auto_max=sum(mark.out_of for mark in marks if not mark.written) if marks else None,
            max_score=sum(mark.out_of for mark in marks) if marks else None,
            asides=tuple(self._asides(student, unit)),
        )

    def _asides(self, student: Student, unit: str) -> list[str]:
        asides = [
            f"Different work for this unit came with {self._download_for(attempt.units)}, and is "
            f"held as attempt {self._history.numbers[attempt.id]}."
            for attempt in self._held.get((student, unit), ())
        ]
        if student.candidates or (self._roll.is_off_the_roster(student) and student.senders):
            asides.append("Not matched to one person on the roster.")
        return asides

    def _download_for(self, units: tuple[str, ...]) -> str:
        plan = self._classroom.plan
        return plan.together(units).name if units[0] in plan.units else units[0]

    def _lateness(self, submission: Submission) -> Lateness:
        deadlines, assignment = self._classroom.deadlines, self._classroom.plan.of(submission.unit)
        in_the_lms = [
            person.extension
            for roster, person in submission.student.listings
            if person.extension and submission.unit in roster.units
        ]
        extension = self._extensions.get((assignment.name, submission.student), "")
        if not extension and assignment.name in deadlines.due and in_the_lms:
            due = deadlines.due[assignment.name]
            extension = due if due == WAIVED else max([*in_the_lms, due], key=deadlines.moment)
        return deadlines.lateness(assignment.name, extension, submission.time, submission.flagged)

    def _missing(
        self, unit: str, handed_in: list[Total], expected: list[Student], marks: list[Mark]
    ) -> list[Total]:
        """Nobody is called missing whose work may be among that which is not yet identified."""
        if by_maximum := {total.max_score: total for total in handed_in}:  # as most were asked
            marks = list(by_maximum[mode(t.max_score for t in handed_in)].result.marks)
        present = {total.who for total in handed_in}
        accounted_for = present.union(*(student.candidates for student in present))
        has_anonymous_work = any(student.is_anonymous for student in present)
        queries: tuple[str, ...] = ()
        if groups := self._roll.groups_without_members(unit):
            names = ", ".join(attempt.sender.name for attempt in groups[:5])
            queries = (f"May be a member of a group that handed in: {names}.",)
        enrolled = [
            s for s in self._roll.enrolled(unit) if s.is_anonymous or not has_anonymous_work
        ]
        missing = [s for s in dict.fromkeys([*enrolled, *expected]) if s not in accounted_for]
        return [replace(self._blank(student, unit, marks), queries=queries) for student in missing]
