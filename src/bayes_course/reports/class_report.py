"""classroom/report.html: what to reteach, and who needs the instructor."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from ..checking.states import State
from ..classroom.results import Mark
from ..classroom.totals import Status, Total
from .templating import template

_SECTIONS_TO_RETEACH = 3
_PARTLY_RIGHT = "partly"  # counted apart from the other answers whose state is NOT_YET


@dataclass(frozen=True)
class MistakeSummary:
    """One named mistake, over all the students who made it in one unit."""

    name: str
    section: str  # of the lesson that treats it
    advice: str  # that one of the students was given
    exercises: list[str]
    students: list[Total]
    points_lost: float


@dataclass(frozen=True)
class SectionToReteach:
    """A section of the lesson, and the mistakes that it treats."""

    name: str
    student_count: int  # who made any of them
    commonest_mistake: MistakeSummary


@dataclass(frozen=True)
class UnitSummary:
    """What the report shows for one unit. Scores are for code only."""

    name: str
    totals: list[Total]
    scored_count: int  # students whose code has a score
    median_percent: float | None
    histogram: list[int]  # students in each tenth of the scale
    outcomes: dict[str, Counter[str]]  # for each exercise, how many answers are in each state
    mistakes: list[MistakeSummary]  # commonest first
    reteach: list[SectionToReteach]
    review: list[Total]
    pending: list[Total]
    missing: list[Total]


def render(totals: list[Total]) -> str:
    """The report as HTML, with the latest unit first."""
    by_unit = defaultdict(list)
    for total in totals:
        by_unit[total.assignment].append(total)
    units = [_summarise_unit(unit, by_unit[unit]) for unit in sorted(by_unit, reverse=True)]
    return template("report.html").render(units=units)


def _summarise_unit(unit: str, totals: list[Total]) -> UnitSummary:
    scored, percents = [], []
    for total in totals:
        if total.auto_score is not None and total.auto_max:
            scored.append(total)
            percents.append(100 * total.auto_score / total.auto_max)
    mistakes = _mistakes(scored)
    return UnitSummary(
        name=unit,
        totals=totals,
        scored_count=len(scored),
        median_percent=median(percents) if percents else None,
        histogram=_histogram(percents),
        outcomes=_outcomes(scored),
        mistakes=mistakes,
        reteach=_sections_to_reteach(mistakes),
        review=[total for total in totals if total.status == Status.REVIEW],
        pending=[total for total in totals if total.pending],
        missing=[total for total in totals if total.status == Status.MISSING],
    )


def _histogram(percents: list[float]) -> list[int]:
    counts = Counter(min(9, int(percent // 10)) for percent in percents)  # 100% is in the top tenth
    return [counts[tenth] for tenth in range(10)]


def _code_marks(total: Total) -> list[Mark]:
    return [line.mark for line in total.lines if not line.mark.written]


def _outcomes(totals: list[Total]) -> dict[str, Counter[str]]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for total in totals:
        for mark in _code_marks(total):
            partly_right = mark.state == State.NOT_YET and mark.points
            outcomes[mark.question][_PARTLY_RIGHT if partly_right else mark.state] += 1
    return outcomes


def _mistakes(totals: list[Total]) -> list[MistakeSummary]:
    """The named mistakes, ranked by how many students made them and then by the points lost."""
    occurrences = defaultdict(list)
    for total in totals:
        for mark in _code_marks(total):
            if mark.mistake:
                occurrences[mark.mistake].append((total, mark))
    mistakes = [_summarise_mistake(name, found) for name, found in occurrences.items()]
    return sorted(mistakes, key=lambda m: (-len(m.students), -m.points_lost, m.name))


def _summarise_mistake(name: str, occurrences: list[tuple[Total, Mark]]) -> MistakeSummary:
    marks = [mark for _, mark in occurrences]
    students = {total.student: total for total, _ in occurrences}
    return MistakeSummary(
        name=name,
        section=next((mark.section for mark in marks if mark.section), ""),
        advice=next((mark.advice for mark in marks if mark.advice), ""),
        exercises=list(dict.fromkeys(mark.question for mark in marks)),
        students=list(students.values()),
        points_lost=sum(mark.out_of - (mark.points or 0) for mark in marks),
    )


def _sections_to_reteach(ranked: list[MistakeSummary]) -> list[SectionToReteach]:
    """The sections of the lesson whose mistakes were made by the most students."""
    by_section = defaultdict(list)
    for mistake in ranked:
        if mistake.section:
            by_section[mistake.section].append(mistake)
    sections = []
    for name, mistakes in by_section.items():
        students = {total.student for mistake in mistakes for total in mistake.students}
        sections.append(SectionToReteach(name, len(students), mistakes[0]))
    sections.sort(key=lambda section: section.student_count, reverse=True)
    return sections[:_SECTIONS_TO_RETEACH]
