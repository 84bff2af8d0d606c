"""Totals: the grader's marks, a person's marks and the deadline, brought together."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ..lms.people import Person
from . import roster
from .records import HandMark, Key, Record
from .results import Mark
from .settings import Classroom
from .submissions import UNKNOWN


@dataclass(frozen=True)
class Line:
    """One question's mark as it stands."""

    mark: Mark
    points: float | None
    by_hand: HandMark


@dataclass(frozen=True)
class Total:
    student: str
    name: str
    assignment: str
    status: str
    auto_max: float | None = None
    max_score: float | None = None
    auto_score: float | None = None
    score: float | None = None  # None until nothing is left for a person to do
    pending: int = 0
    late_percent: float | None = 0
    late_penalty: float = 0
    submitted: str = ""
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    record: Record | None = None

    @property
    def note(self) -> str:
        waiting = f"{self.pending} written answer{'s' * (self.pending > 1)} pending."
        return " ".join([*self.doubts, *[waiting] * bool(self.pending), *self.remarks])

    @property
    def who(self) -> str:
        return self.name or self.student


def compute(
    classroom: Classroom, records: dict[Key, Record], entered: dict[Key, dict[str, HandMark]]
) -> list[Total]:
    by_unit: dict[str, dict[str, Record]] = defaultdict(dict)
    for (key, unit), record in sorted(records.items()):
        by_unit[unit][key] = record
    totals = []
    for unit, theirs in sorted(by_unit.items()):
        listed, people = roster.recall(classroom, unit, [r.submission for r in theirs.values()])
        here = [_total(classroom, r, entered[r.key], people.get(k)) for k, r in theirs.items()]
        for total in here:
            if listed and total.record and total.record.key[0] not in people:
                total.remarks.append("Not matched to one person on the roster.")
        totals += here
        present = {person.row for person in people.values()}
        fullest = max(here, key=lambda total: total.max_score or 0)
        alike = Counter(person.student for person in listed)
        totals += [
            Total(
                p.student + f" {p.lms_id or p.row + 1}" * (alike[p.student] > 1),
                p.name,
                unit,
                "missing",
                fullest.auto_max,
                fullest.max_score,
            )
            for p in listed
            if p.row not in present and unit != UNKNOWN
        ]
    return totals


def _total(
    classroom: Classroom, record: Record, entered: dict[str, HandMark], person: Person | None
) -> Total:
    submission, result, sender = record.submission, record.result, record.submission.sender
    lines = []
    for mark in result.marks:
        hand = entered.get(mark.question, HandMark())
        points = mark.points if hand.score is None else hand.score
        lines.append(Line(mark, None if points is None else points + (hand.extra or 0), hand))
    time = sender.time or (person.time if person else "")
    late = classroom.deadlines.lateness(submission.unit, sender.student, time, sender.flagged)
    open_lines = [line.mark for line in lines if line.points is None]
    undecided = not lines or any(mark.state == "undecided" for mark in open_lines)
    doubts = list(result.doubts) * undecided + [late.note] * (late.percent is None)
    remarks = [late.note] * bool(late.percent) + submission.notes + [*result.repairs, *result.notes]
    if changed := {name.split("/")[0] for name in record.set_aside} - entered.keys():
        remarks.append(f"Changed since it was marked by hand: {', '.join(sorted(changed))}.")

    automatic = [mark for mark in result.marks if not mark.written]
    auto = [mark.points for mark in automatic if mark.points is not None]
    earned = sum(line.points or 0 for line in lines)
    penalty = round(earned * (late.percent or 0) / 100, 4)
    return Total(
        student=sender.student,
        name=(person.name if person else "") or sender.name,
        assignment="" if submission.unit == UNKNOWN else submission.unit,
        status="review" if doubts else "repaired" if result.repairs else "graded",
        auto_max=sum(mark.out_of for mark in automatic) if lines else None,
        max_score=sum(mark.out_of for mark in result.marks) if lines else None,
        auto_score=sum(auto) if lines and len(auto) == len(automatic) else None,
        score=None if doubts or open_lines else earned - penalty,
        pending=sum(mark.state == "written" for mark in open_lines),
        late_percent=late.percent,
        late_penalty=penalty,
        submitted=time,
        doubts=doubts,
        remarks=remarks,
        lines=lines,
        record=record,
    )


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"
