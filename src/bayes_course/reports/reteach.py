"""What a class found hard: the mistakes handed in, and those met and mended on the way.

It is all counts. No student is named beside a mistake that they have mended.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from ..checking.diagnosis.causes import Cause
from ..classroom.totals import Total

MOST_SECTIONS, MOST_MISTAKES, MOST_SLIPS = 3, 3, 6
FEWEST_FOR_A_SLIP = 2  # students. Its name comes from a notebook, where anything could be typed.


@dataclass(frozen=True)
class Count:
    name: str  # of a mistake
    students: int  # who made it at any time
    handed_in: int  # those who had not mended it


@dataclass(frozen=True)
class Section:
    name: str  # in the lesson
    students: int  # who made any mistake that it treats
    mistakes: list[Count]  # the commonest
    advice: str  # that one student was given for the first of those


@dataclass(frozen=True)
class Reteach:
    sections: list[Section]
    slips: list[Count]  # that no section of the lesson treats


def reteach(totals: list[Total]) -> Reteach:
    made: dict[str, Counter[str]] = defaultdict(Counter)  # by section, then by mistake
    kept: dict[str, Counter[str]] = defaultdict(Counter)
    students = Counter[str]()
    advice: dict[tuple[str, str], str] = {}
    for total in totals:
        unmended = {(cause.section, cause.name): cause.advice for cause in _handed_in(total)}
        met = {(mistake.section, mistake.name) for mistake in total.result.mistakes_met}
        met = {pair for pair in met if pair[1] not in {name for _, name in unmended}}
        for section, name in [*unmended, *met]:
            made[section][name] += 1
            kept[section][name] += (section, name) in unmended
        students.update({section for section, _ in [*unmended, *met] if section})
        advice |= {pair: words for pair, words in unmended.items() if words}

    def counts(section: str) -> list[Count]:
        ranked = sorted(made[section].items(), key=lambda pair: (-pair[1], pair[0]))
        return [Count(name, count, kept[section][name]) for name, count in ranked]

    sections = []
    for name in sorted(students, key=lambda name: (-students[name], name))[:MOST_SECTIONS]:
        commonest = counts(name)[:MOST_MISTAKES]
        told = advice.get((name, commonest[0].name), "")
        sections.append(Section(name, students[name], commonest, told))
    slips = [count for count in counts("") if count.students >= FEWEST_FOR_A_SLIP]
    return Reteach(sections, slips[:MOST_SLIPS])


def _handed_in(total: Total) -> list[Cause]:
    lines = [line for line in total.lines if not (line.has_full_marks or line.is_dropped)]
    return [cause for line in lines if line.mark.message for cause in line.mark.message.causes]
