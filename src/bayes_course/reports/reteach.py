"""What a class found hard: the mistakes handed in, and those met on the way.

It is all counts. No student is named beside a mistake that they have mended.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from ..classroom.totals import Total

MOST_SECTIONS = 3
FEWEST = 2  # students, for a name that only their notebooks vouch for


@dataclass
class Count:
    name: str  # of a mistake
    section: str  # of the lesson; empty for a slip in Python
    students: set[str] = field(default_factory=set)  # who made it at any time
    not_yet_right: set[str] = field(default_factory=set)  # in an exercise where they made it
    exercises: set[str] = field(default_factory=set)
    advice: str = ""  # that one of them was given in the feedback
    is_vouched_for: bool = False  # by the author's list, or by an answer that was handed in

    @property
    def got_it_right(self) -> int:
        return len(self.students - self.not_yet_right)


@dataclass(frozen=True)
class Section:
    name: str
    students: int  # who made any mistake that it treats
    mistakes: list[Count]  # commonest first


@dataclass(frozen=True)
class Reteach:
    out_of: int  # students who handed something in
    sections: list[Section]  # those that most students had trouble with
    slips: list[Count]


def reteach(totals: list[Total]) -> Reteach:
    totals = [total for total in totals if total.submission]
    by_section = defaultdict(list)
    for count in sorted(_counts(totals), key=lambda count: (-len(count.students), count.name)):
        if count.is_vouched_for or len(count.students) >= FEWEST:
            by_section[count.section].append(count)
    slips = by_section.pop("", [])
    sections = [
        Section(name, len(set().union(*(count.students for count in counts))), counts)
        for name, counts in by_section.items()
    ]
    sections.sort(key=lambda section: section.students, reverse=True)
    return Reteach(len(totals), sections[:MOST_SECTIONS], slips)


def _counts(totals: list[Total]) -> list[Count]:
    counts: dict[tuple[str, str], Count] = {}

    def add(student: str, exercise: str, name: str, section: str, is_right: bool) -> Count:
        count = counts.setdefault((name, section), Count(name, section))
        count.students.add(student)
        count.exercises.add(exercise)
        if not is_right:
            count.not_yet_right.add(student)
        return count

    for total in totals:
        for line in [line for line in total.lines if not line.is_dropped]:
            exercise, message, is_right = line.mark.question, line.mark.message, line.has_full_marks
            for met in [met for met in total.result.mistakes_met if met.exercise == exercise]:
                count = add(total.student, exercise, met.name, met.section, is_right)
                count.is_vouched_for |= met.is_listed
            for cause in message.causes if message and not is_right else ():
                count = add(total.student, exercise, cause.name, cause.section, is_right)
                count.is_vouched_for, count.advice = True, count.advice or cause.advice
    return list(counts.values())
