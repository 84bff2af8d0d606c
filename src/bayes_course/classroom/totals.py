"""Work out each student's total from the grader's marks, the hand marks and the deadline."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum

from ..checking.states import State
from ..lms.people import Person
from . import roster
from .deadlines import Deadlines, Lateness
from .records import HandMark, Key, Record
from .results import Mark, Result
from .settings import Classroom
from .submissions import UNKNOWN


class Status(StrEnum):
    """The `status` column of grades.csv."""

    GRADED = "graded"
    REPAIRED = "repaired"  # graded, after something in the notebook was put right
    REVIEW = "review"  # a person must look
    MISSING = "missing"  # on the roster, with nothing handed in


@dataclass(frozen=True)
class Line:
    """One question in a total: the grader's mark, the hand mark, and the points that count."""

    mark: Mark
    points: float | None  # None until a person gives them
    hand_mark: HandMark


@dataclass(frozen=True)
class Total:
    """One student's result for one unit. It is a row of grades.csv, and uses its columns' names."""

    student: str
    name: str
    assignment: str  # the unit, or "" if that is unknown
    status: Status
    auto_max: float | None = None  # the points available for code
    max_score: float | None = None  # for code and written answers
    auto_score: float | None = None  # the grader's points for code, before any penalty
    score: float | None = None  # None until nothing is left for a person to do
    pending: int = 0  # written answers still to be marked
    late_percent: float | None = 0  # None if a person must decide
    late_penalty: float = 0  # in points
    submitted: str = ""  # when, in ISO format
    doubts: tuple[str, ...] = ()  # why a person must look
    remarks: tuple[str, ...] = ()  # for information only
    lines: tuple[Line, ...] = ()
    record: Record | None = None  # None if nothing was handed in

    @property
    def note(self) -> str:
        """The doubts, what is pending and the remarks, as one text."""
        sentences = list(self.doubts)
        if self.pending:
            answers = "answer" if self.pending == 1 else "answers"
            sentences.append(f"{self.pending} written {answers} pending.")
        sentences += self.remarks
        return " ".join(sentences)

    @property
    def display_name(self) -> str:
        return self.name or self.student


def compute(
    classroom: Classroom, records: dict[Key, Record], hand_marks: dict[Key, dict[str, HandMark]]
) -> list[Total]:
    """A total for each record and for each missing student, unit by unit."""
    by_unit = defaultdict(list)
    for key in sorted(records):
        by_unit[records[key].submission.unit].append(records[key])
    totals = []
    for unit in sorted(by_unit):
        totals += _unit_totals(classroom, unit, by_unit[unit], hand_marks)
    return totals


def _unit_totals(
    classroom: Classroom,
    unit: str,
    records: list[Record],
    hand_marks: dict[Key, dict[str, HandMark]],
) -> list[Total]:
    class_list = roster.load(classroom, unit)
    matched = class_list.match([record.submission for record in records])
    totals = []
    for record in records:
        person = matched.get(record.submission.key)
        total = _total(record, hand_marks.get(record.key, {}), person, classroom.deadlines)
        if class_list.people and not person:
            remark = "Not matched to one person on the roster."
            total = replace(total, remarks=(*total.remarks, remark))
        totals.append(total)
    if unit == UNKNOWN:
        return totals
    return totals + _missing(class_list.people, matched, totals)


def _missing(
    people: list[Person], matched: dict[str, Person], handed_in: list[Total]
) -> list[Total]:
    """A total for each person with no submission, out of the most that anyone's is out of."""
    longest = max(handed_in, key=lambda total: total.max_score or 0)
    matched_rows = {person.row for person in matched.values()}
    namesakes = Counter(person.student for person in people)
    totals = []
    for person in people:
        if person.row in matched_rows:
            continue
        student = person.student
        if namesakes[student] > 1:
            student += f" {person.lms_id or person.row + 1}"
        totals.append(
            Total(
                student=student,
                name=person.name,
                assignment=longest.assignment,
                status=Status.MISSING,
                auto_max=longest.auto_max,
                max_score=longest.max_score,
            )
        )
    return totals


def _total(
    record: Record, hand_marks: dict[str, HandMark], person: Person | None, deadlines: Deadlines
) -> Total:
    unit, sender, marks = record.submission.unit, record.submission.sender, record.result.marks
    roster_name, roster_time = (person.name, person.time) if person else ("", "")
    time = sender.time or roster_time
    lateness = deadlines.lateness(unit, sender.student, time, sender.flagged)

    lines = tuple(_line(mark, hand_marks.get(mark.question, HandMark())) for mark in marks)
    unmarked = [line.mark for line in lines if line.points is None]
    code_marks = [mark for mark in marks if not mark.written]
    doubts = _doubts(record, unmarked, lateness)
    earned = sum(line.points or 0 for line in lines)
    penalty = round(earned * (lateness.percent or 0) / 100, 4)
    return Total(
        student=sender.student,
        name=roster_name or sender.name,
        assignment="" if unit == UNKNOWN else unit,
        status=_status(record, doubts),
        auto_max=sum(mark.out_of for mark in code_marks) if marks else None,
        max_score=sum(mark.out_of for mark in marks) if marks else None,
        auto_score=code_score(record.result),
        score=None if doubts or unmarked else earned - penalty,
        pending=sum(mark.state == State.WRITTEN for mark in unmarked),
        late_percent=lateness.percent,
        late_penalty=penalty,
        submitted=time,
        doubts=doubts,
        remarks=_remarks(record, hand_marks, lateness),
        lines=lines,
        record=record,
    )


def _line(mark: Mark, hand_mark: HandMark) -> Line:
    """A score given by hand replaces the grader's, and extra credit is added to either."""
    points = mark.points if hand_mark.score is None else hand_mark.score
    if points is not None:
        points += hand_mark.extra or 0
    return Line(mark, points, hand_mark)


def code_score(result: Result) -> float | None:
    """The grader's points for code, or None while any of them is undecided."""
    marks = [mark for mark in result.marks if not mark.written]
    if not result.marks or any(mark.points is None for mark in marks):
        return None
    return sum(mark.points or 0 for mark in marks)


def _status(record: Record, doubts: tuple[str, ...]) -> Status:
    if doubts:
        return Status.REVIEW
    return Status.REPAIRED if record.result.repairs else Status.GRADED


def _doubts(record: Record, unmarked: list[Mark], lateness: Lateness) -> tuple[str, ...]:
    """The grader's doubts last until a person has given every mark that it left undecided."""
    doubts: list[str] = []
    if not record.result.marks or any(mark.state == State.UNDECIDED for mark in unmarked):
        doubts += record.result.doubts
    if lateness.percent is None:
        doubts.append(lateness.note)
    return tuple(doubts)


def _remarks(
    record: Record, hand_marks: dict[str, HandMark], lateness: Lateness
) -> tuple[str, ...]:
    remarks = [lateness.note] if lateness.percent else []
    remarks += [*record.submission.notes, *record.result.repairs, *record.result.notes]
    if changed := record.questions_set_aside - hand_marks.keys():
        remarks.append(f"Changed since it was marked by hand: {', '.join(sorted(changed))}.")
    return tuple(remarks)


def format_points(points: float | None) -> str:
    """Points to at most two decimal places, or "" for None."""
    return "" if points is None else f"{round(points, 2):g}"
