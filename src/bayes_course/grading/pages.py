"""What students and instructors read: feedback for each submission, and the class report."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from ..checking.messages import Message, with_code
from . import marker_view
from .standings import Standing, number


@cache
def _template(name: str) -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=name.endswith(".html"),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "number": number,
        "with_code": with_code,
        "html": lambda message: Markup(Message(**message).html()),
        "text": lambda message: str(Message(**message)),
        "link": lambda standing: quote(feedback_path(standing).as_posix()),
    }
    return templates.get_template(name)


def feedback_path(standing: Standing) -> Path:
    assert standing.record
    key, unit = standing.record.key
    return Path("feedback", key, unit, f"{unit}.html")


def feedback(standing: Standing) -> str:
    return _template("feedback.html").render(s=standing)


def feedback_notebook(standing: Standing) -> str:
    """The same as a notebook, for an LMS that returns files under their own names."""
    text = _template("feedback.txt").render(s=standing)
    return marker_view.as_notebook([marker_view.cell("markdown", marker_view.inert(text))])


@dataclass
class Stumble:
    """One named mistake in one unit."""

    name: str
    section: str = ""
    advice: str = ""
    exercises: list[str] = field(default_factory=list)
    students: dict[str, Standing] = field(default_factory=dict)
    points: float = 0


def report(standings: list[Standing]) -> str:
    by_unit = defaultdict(list)
    for standing in standings:
        by_unit[standing.assignment].append(standing)
    units = [_summary(unit, rows) for unit, rows in sorted(by_unit.items(), reverse=True)]
    return _template("report.html").render(units=units)


def _summary(unit: str, rows: list[Standing]) -> dict[str, object]:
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
