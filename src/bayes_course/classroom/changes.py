"""Find each grade that has moved since the instructor was last told, and say why."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from .assignments import UNKNOWN
from .current import Current
from .entries import Moved
from .students import Roll, Student
from .term import Standing, Term
from .totals import Status, Total, format_points

TABLE = "told"
NOT_RECORDED = "?"  # the work behind a total of format 1


@dataclass(frozen=True)
class Told:
    """A unit's total as it stood, with all that could explain a change in it."""

    anchor: str
    name: str
    unit: str
    status: Status
    score: float | None = None
    max_score: float | None = None
    code_score: float | None = None
    work: str = ""  # empty if nothing counted
    graders_marks: dict[str, float | None] = field(default_factory=dict)
    hand_marks: dict[str, float] = field(default_factory=dict)
    late_percent: float | None = 0


@dataclass(frozen=True)
class ToldTerm:
    """A student's percentage for the term, with what it rests on apart from their grades."""

    percent: str
    assignments: list[str]
    excused: list[str]
    weights: dict[str, float] | None


@dataclass(frozen=True)
class Change:
    anchor: str
    line: str
    was_only_pending: bool  # so it has been finished, rather than moved


def _as_told(total: Total) -> Told:
    counted = total.submission.counted if total.submission else None
    by_hand = [
        line for line in total.lines if line.hand_mark.score is not None or line.hand_mark.extra
    ]
    return Told(
        anchor=total.who.anchor,
        name=total.display_name,
        unit=total.unit,
        status=total.status,
        score=total.score,
        max_score=total.max_score,
        code_score=total.code_score,
        work=counted.work if counted else "",
        graders_marks={line.mark.question: line.mark.points for line in total.lines},
        hand_marks={
            line.mark.question: (line.hand_mark.score or 0) + (line.hand_mark.extra or 0)
            for line in by_hand
        },
        late_percent=total.lateness.percent,
    )


def _as_told_term(standing: Standing, term: Term) -> ToldTerm:
    names = [assignment.name for assignment in term.assignments]
    excused = [name for name in names if name not in standing.scores]
    return ToldTerm(format_points(standing.percent), names, excused, standing.weights)


class Changes:
    """`found` lists them. Call `remember` once the instructor has been shown it."""

    def __init__(self, current: Current, term: Term) -> None:
        ledger, self._plan = current.ledger, current.classroom.plan
        self._ledger, self._numbers = ledger, ledger.history.numbers
        self._table, self._term_table = ledger.table(TABLE, Told), ledger.table("term", ToldTerm)
        self._now = {f"{total.who.anchor} {total.unit}": _as_told(total) for total in term.totals}
        self._term_now = {s.student.anchor: _as_told_term(s, term) for s in term.standings}
        self.found: list[Change] = []
        if self._now != self._table.items:
            self._compare(current.roll, term.totals)
        self._compare_terms(current.roll)

    def remember(self) -> None:
        when = datetime.now().isoformat(" ", "minutes")
        with self._ledger.together():
            self._ledger.add(*(Moved(change.anchor, when, change.line) for change in self.found))
            self._table.replace(self._now)
            self._term_table.replace(self._term_now)

    def _assignment(self, unit: str) -> str:
        return self._plan.of(unit).name if unit in self._plan.units else unit

    def _compare(self, roll: Roll, totals: list[Total]) -> None:
        before: dict[tuple[Student | str, str], dict[str, Told]] = defaultdict(dict)
        after: dict[tuple[Student | str, str], dict[str, Total]] = defaultdict(dict)
        # Where two rows have become one student, it is their missing row that has moved.
        for told in sorted(self._table.items.values(), key=lambda t: t.status == Status.MISSING):
            before[roll.at(told.anchor) or told.anchor, self._assignment(told.unit)][told.unit] = (
                told
            )
        for total in totals:
            after[total.who, self._assignment(total.unit)][total.unit] = total
        graded_before = {assignment for _, assignment in before}
        for who, assignment in [*before, *(key for key in after if key not in before)]:
            old, new = before.get((who, assignment), {}), after.get((who, assignment), {})
            is_news = old or (
                assignment in graded_before and any(t.submission for t in new.values())
            )
            if is_news and assignment != UNKNOWN:
                self._compare_one(assignment, old, new)

    def _compare_terms(self, roll: Roll) -> None:
        """It goes without saying that a new assignment, or a grade that moves, changes the term."""
        explained = {roll.at(change.anchor) for change in self.found}
        for anchor, old in self._term_table.items.items():
            student = roll.at(anchor)
            new = self._term_now.get(student.anchor) if student else None
            if not (student and new and old.percent) or old.percent == new.percent:
                continue
            reasons = ["the weights changed"] if old.weights != new.weights else []
            if old.excused != new.excused:
                reasons.append(f"excused from {', '.join(new.excused) or 'nothing'} now")
            if not reasons and (student in explained or old.assignments != new.assignments):
                continue
            why = "; ".join(reasons) or "which work is theirs, or what it is out of, has changed"
            now = f"{new.percent}%" if new.percent else "open"
            line = f"{student.display_name}, the term: {old.percent}% -> {now} ({why})"
            self.found.append(Change(student.anchor, line, was_only_pending=False))

    def _compare_one(self, assignment: str, old: dict[str, Told], new: dict[str, Total]) -> None:
        now = {unit: self._now[f"{total.who.anchor} {unit}"] for unit, total in new.items()}
        was, becomes = _in_words(list(old.values())), _in_words(list(now.values()))
        if was == becomes or (was, becomes) == ("missing", "no grade"):
            return
        if was.partition(" of ")[2] == becomes.partition(" of ")[2]:  # the maximum is as it was
            was, becomes = was.partition(" of ")[0], becomes.partition(" of ")[0]
        reasons = []
        for unit in sorted({*old, *new}):
            why = self._why(old.get(unit), now.get(unit), new.get(unit))
            reasons += [f"{unit}: {reason}" if unit != assignment else reason for reason in why]
        told = [*now.values(), *old.values()][0]
        line = f"{told.name}, {assignment}: {was} -> {becomes} ({'; '.join(reasons)})"
        is_finished = bool(old) and all(_was_finished(old.get(u), each) for u, each in now.items())
        self.found.append(Change(told.anchor, line, is_finished and bool(now)))

    def _why(self, old: Told | None, new: Told | None, total: Total | None) -> list[str]:
        counted = total.submission.counted if total and total.submission else None
        if old and new and old.status == new.status == Status.MISSING:
            return ["the points changed"] if old.max_score != new.max_score else []
        if not (new and total and counted):
            reasons = [doubt.rstrip(".") for doubt in total.doubts] if total else []
            reasons += ["no attempt of theirs counts now"] if old and old.work else []
            return reasons or ["nothing of theirs is in"]
        if old and old.work == NOT_RECORDED:
            return [*(doubt.rstrip(".") for doubt in total.doubts), "worked out by the new version"]
        reasons = []
        if not old or old.work != new.work:
            reasons.append(f"attempt {self._numbers[counted.id]} now counts, {counted.file}")
        if not (old and old.work):
            return reasons + _lateness(None, total)
        return reasons + _differences(old, new, total)


def _differences(old: Told, new: Told, total: Total) -> list[str]:
    reasons, is_same_work = [], old.work == new.work
    were_graded = all(set(told.graders_marks.values()) != {None} for told in (old, new))
    if is_same_work and were_graded and old.graders_marks != new.graders_marks:
        reasons.append(f"regraded {_differing(old.graders_marks, new.graders_marks)}")
    if old.max_score != new.max_score:
        reasons.append("the points changed")
    if gone := old.hand_marks.keys() - new.hand_marks.keys():
        cause = "no longer counts" if is_same_work else "is set aside, as the answer changed"
        reasons.append(f"your mark for {', '.join(sorted(gone))} {cause}")
    for line in total.lines:
        name = line.mark.question
        if (
            line.marked
            and name in new.hand_marks
            and old.hand_marks.get(name) != new.hand_marks[name]
        ):
            is_own = line.marked.student == total.who.key
            whose = "" if is_own else f", given under {line.marked.student}"
            reasons.append(f"your mark for {name}{whose}")
    if not is_same_work or old.late_percent != new.late_percent:
        reasons += _lateness(old, total)
    if new.status == Status.REVIEW and old.status != Status.REVIEW:
        reasons += [doubt.rstrip(".") for doubt in total.doubts]
    elif old.status == Status.REVIEW and not reasons:
        reasons.append("the review is settled")
    return reasons


def _lateness(old: Told | None, total: Total) -> list[str]:
    if total.lateness.percent:
        return [total.lateness.note.rstrip(".")]
    if not old or old.late_percent == 0 or total.lateness.percent is None:
        return []
    return ["no longer late" if old.late_percent else "it was on time"]


def _differing(old: dict[str, float | None], new: dict[str, float | None]) -> str:
    return ", ".join(name for name in {**old, **new} if old.get(name) != new.get(name))


def _was_finished(old: Told | None, new: Told) -> bool:
    """Whether all that happened is that somebody marked the written answers."""
    if not old or old.status == Status.REVIEW:
        return False
    before, now = ((t.work, t.code_score, t.late_percent, t.max_score) for t in (old, new))
    return before == now and old.score in (None, new.score)


def _in_words(units: list[Told]) -> str:
    """An assignment's grade, or what is known of it."""
    handed_in = [told for told in units if told.status != Status.MISSING]
    if not handed_in:
        return "missing" if units else "no grade"
    if any(told.status == Status.REVIEW for told in units):
        return "review"
    most = format_points(sum(told.max_score or 0 for told in units))
    if all(told.score is not None for told in handed_in):
        return f"{format_points(sum(told.score or 0 for told in handed_in))} of {most}"
    known = [
        (told.code_score or 0) * (1 - (told.late_percent or 0) / 100)
        if told.score is None
        else told.score
        for told in handed_in
    ]
    return f"{format_points(sum(known))} so far of {most}"
