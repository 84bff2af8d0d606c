"""Find each grade that has moved since the instructor was last told, and say why."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from .assignments import UNKNOWN, Plan
from .entries import Moved
from .ledger import Ledger
from .students import Roll, Student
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


class Changes:
    """`found` lists them. Call `remember` once the instructor has been shown it."""

    def __init__(self, ledger: Ledger, plan: Plan, roll: Roll, totals: list[Total]) -> None:
        self._ledger, self._plan, self._numbers = ledger, plan, ledger.history.numbers
        self._table = ledger.table(TABLE, Told)
        self._now = {f"{total.who.anchor} {total.unit}": _as_told(total) for total in totals}
        self.found: list[Change] = []
        if self._now != self._table.items:
            self._compare(roll, totals)

    def remember(self) -> None:
        when = datetime.now().isoformat(" ", "minutes")
        with self._ledger.together():
            self._ledger.add(*(Moved(change.anchor, when, change.line) for change in self.found))
            self._table.replace(self._now)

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

    def _compare_one(self, assignment: str, old: dict[str, Told], new: dict[str, Total]) -> None:
        now = {unit: self._now[f"{total.who.anchor} {unit}"] for unit, total in new.items()}
        was, becomes = _in_words(list(old.values())), _in_words(list(now.values()))
        if was == becomes:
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
        if not (new and total and counted):
            reasons = [doubt.rstrip(".") for doubt in total.doubts] if total else []
            reasons += ["no attempt of theirs counts now"] if old and old.work else []
            return reasons or ["the class list changed"]
        if old and old.work == NOT_RECORDED:
            return [*(doubt.rstrip(".") for doubt in total.doubts), "worked out by the new version"]
        reasons = []
        if not old or old.work != new.work:
            reasons.append(f"attempt {self._numbers[counted.id]} now counts, {counted.file}")
        if not (old and old.work):
            return reasons
        if old.work == new.work and old.graders_marks != new.graders_marks:
            reasons.append(f"regraded {_differing(old.graders_marks, new.graders_marks)}")
        if old.max_score != new.max_score:
            reasons.append("the points changed")
        if set_aside := old.hand_marks.keys() - new.hand_marks.keys():
            cause = "set aside, as the answer changed" if old.work != new.work else "removed"
            reasons.append(f"your mark for {', '.join(sorted(set_aside))} is {cause}")
        kept = {question: old.hand_marks.get(question) for question in new.hand_marks}
        if marked := _differing(kept, dict(new.hand_marks)):
            reasons.append(f"marked by hand: {marked}")
        if old.late_percent != new.late_percent and new.late_percent is not None:
            reasons.append(total.lateness.note.rstrip(".") or "no longer late")
        if new.status == Status.REVIEW and old.status != Status.REVIEW:
            reasons += [doubt.rstrip(".") for doubt in total.doubts]
        elif old.status == Status.REVIEW and not reasons:
            reasons.append("the review is settled")
        return reasons


def _differing(old: dict[str, float | None], new: dict[str, float | None]) -> str:
    return ", ".join(name for name in {**old, **new} if old.get(name) != new.get(name))


def _was_finished(old: Told | None, new: Told) -> bool:
    """Whether all that happened is that somebody marked the written answers."""
    if not old or old.status == Status.REVIEW:
        return False
    same = old.work == new.work and old.code_score == new.code_score
    return same and old.max_score == new.max_score and old.score in (None, new.score)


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
