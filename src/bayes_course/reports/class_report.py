"""classroom/report.html: what to reteach, and who needs the instructor."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from ..checking.states import State
from ..classroom.notices import Notice
from ..classroom.term import Term
from ..classroom.totals import Line, Status, Total
from .reteach import Reteach, reteach
from .templating import template

_PARTLY_RIGHT = "partly"  # counted apart from the other answers whose state is NOT_YET


@dataclass(frozen=True)
class MistakeSummary:
    """One named mistake, over all the students who made it in one unit."""

    name: str
    section: str  # of the lesson that treats it
    exercises: list[str]
    students: list[Total]
    points_lost: float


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
    reteach: Reteach
    review: list[Total]
    pending: list[Total]
    missing: list[Total]


def render(term: Term, notices: list[Notice]) -> str:
    """The report as HTML, with the latest unit first."""
    by_unit = defaultdict(list)
    for total in term.totals:
        by_unit[total.assignment].append(total)
    units = [_summarise_unit(unit, by_unit[unit]) for unit in sorted(by_unit, reverse=True)]
    return template("report.html").render(units=units, term=term, notices=notices)


def _summarise_unit(unit: str, totals: list[Total]) -> UnitSummary:
    scored, percents = [], []
    for total in totals:
        if total.code_score is not None and total.auto_max:
            scored.append(total)
            percents.append(100 * total.code_score / total.auto_max)
    mistakes = _mistakes(scored)
    return UnitSummary(
        name=unit,
        totals=totals,
        scored_count=len(scored),
        median_percent=median(percents) if percents else None,
        histogram=_histogram(percents),
        outcomes=_outcomes(scored),
        mistakes=mistakes,
        reteach=reteach(totals),
        review=[total for total in totals if total.status == Status.REVIEW],
        pending=[total for total in totals if total.pending],
        missing=[total for total in totals if total.status == Status.MISSING],
    )


def _histogram(percents: list[float]) -> list[int]:
    counts = Counter(min(9, int(percent // 10)) for percent in percents)  # 100% is in the top tenth
    return [counts[tenth] for tenth in range(10)]


def _code_lines(total: Total) -> list[Line]:
    return [line for line in total.lines if not (line.mark.written or line.is_dropped)]


def _outcome(line: Line) -> str:
    """By the mark that counts, whoever gave it."""
    if line.has_full_marks:
        return State.CORRECT
    if line.points:
        return _PARTLY_RIGHT
    return State.NOT_ATTEMPTED if line.mark.state == State.NOT_ATTEMPTED else State.NOT_YET


def _outcomes(totals: list[Total]) -> dict[str, Counter[str]]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for total in totals:
        for line in _code_lines(total):
            outcomes[line.mark.question][_outcome(line)] += 1
    return outcomes


def _mistakes(totals: list[Total]) -> list[MistakeSummary]:
    """The mistakes, ranked by how many students made them and then by the points lost."""
    occurrences = defaultdict(list)
    for total in totals:
        for line in _code_lines(total):
            if line.mark.state == State.NOT_YET and not line.has_full_marks:
                occurrences[line.mark.mistake or "no cause found"].append((total, line))
    mistakes = [_summarise_mistake(name, found) for name, found in occurrences.items()]
    return sorted(mistakes, key=lambda m: (-len(m.students), -m.points_lost, m.name))


def _summarise_mistake(name: str, occurrences: list[tuple[Total, Line]]) -> MistakeSummary:
    marks = [line.mark for _, line in occurrences]
    students = {total.student: total for total, _ in occurrences}
    return MistakeSummary(
        name=name,
        section=next((mark.section for mark in marks if mark.section), ""),
        exercises=list(dict.fromkeys(mark.question for mark in marks)),
        students=list(students.values()),
        points_lost=sum(line.mark.out_of - (line.points or 0) for _, line in occurrences),
    )
