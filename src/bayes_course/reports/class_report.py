"""classroom/report.html: what to reteach, and who needs the instructor."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median

from ..classroom.totals import Total
from .templating import template


@dataclass
class Stumble:
    """One named mistake in one unit."""

    name: str
    section: str = ""
    advice: str = ""
    exercises: list[str] = field(default_factory=list)
    students: dict[str, Total] = field(default_factory=dict)
    points: float = 0


def render(totals: list[Total]) -> str:
    by_unit = defaultdict(list)
    for total in totals:
        by_unit[total.assignment].append(total)
    units = [_summary(unit, rows) for unit, rows in sorted(by_unit.items(), reverse=True)]
    return template("report.html").render(units=units)


def _summary(unit: str, rows: list[Total]) -> dict[str, object]:
    scored = [s for s in rows if s.auto_score is not None and s.auto_max]
    percents = [100 * (s.auto_score or 0) / (s.auto_max or 1) for s in scored]
    bins = [sum(min(9, int(p // 10)) == tenth for p in percents) for tenth in range(10)]
    exercises: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    stumbles: dict[str, Stumble] = {}
    for s in scored:
        for mark in (line.mark for line in s.lines if not line.mark.written):
            partly = mark.state == "not yet" and mark.points
            exercises[mark.question]["partly" if partly else mark.state] += 1
            if mark.mistake:
                stumble = stumbles.setdefault(mark.mistake, Stumble(mark.mistake))
                if mark.advice and not stumble.advice:
                    stumble.advice = mark.advice
                stumble.section = stumble.section or mark.section
                stumble.exercises += [mark.question] * (mark.question not in stumble.exercises)
                stumble.students[s.student] = s
                stumble.points += mark.out_of - (mark.points or 0)
    ranked = sorted(stumbles.values(), key=lambda m: (-len(m.students), -m.points, m.name))
    sections: dict[str, list[Stumble]] = defaultdict(list)
    for stumble in ranked:
        if stumble.section:
            sections[stumble.section].append(stumble)
    reach = {name: len({k for m in ms for k in m.students}) for name, ms in sections.items()}
    reteach = sorted(sections, key=lambda name: -reach[name])[:3]
    return {
        "name": unit,
        "rows": rows,
        "scored": len(scored),
        "median": median(percents) if percents else None,
        "bins": bins,
        "exercises": exercises,
        "stumbles": ranked,
        "reteach": [(name, reach[name], sections[name]) for name in reteach],
        "review": [s for s in rows if s.status == "review"],
        "pending": [s for s in rows if s.pending],
        "missing": [s for s in rows if s.status == "missing"],
    }
