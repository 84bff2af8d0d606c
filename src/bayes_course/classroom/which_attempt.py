"""Which of a student's attempts at a unit counts, and when it was handed in.

The latest that has work in it counts. That is decided from all of the attempts together, so it
doesn't matter in which order they were downloaded.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..lms.systems import System
from .assignments import UNKNOWN
from .attempts import Attempt
from .deadlines import Deadlines
from .entries import Action, Decided
from .hand_in_times import hand_in_times
from .history import History
from .settings import Classroom
from .students import Roll, Student

Order = Callable[[Attempt], tuple[float, ...]]


@dataclass(frozen=True)
class Submission:
    """All that one student has handed in for one unit."""

    student: Student
    unit: str
    attempts: list[Attempt]
    counted: Attempt | None = None
    original: Attempt | None = None  # the one that counts, before the instructor amended it
    is_chosen: bool = False  # by the instructor
    problem: str = ""  # why it can't be graded until a person has looked
    notes: tuple[str, ...] = ()
    time: str = ""  # in ISO format
    flagged: bool | None = None  # as late
    held: tuple[Attempt, ...] = ()  # different work, from another assignment's download
    withdrawn: frozenset[str] = frozenset()  # the `work` of those that are
    times: dict[str, str] = field(default_factory=dict)  # of the attempts that have one, by id


def submissions(classroom: Classroom, history: History, roll: Roll) -> list[Submission]:
    """By unit, and then by student. Some hold only work that doesn't count."""
    decisions = defaultdict(list)
    for place, decision in enumerate(history.all(Decided)):
        decisions[decision.attempt].append((place, decision))
    found, units = [], {*classroom.plan.units, UNKNOWN}
    for student in roll.students:
        by_unit, times = defaultdict(list), hand_in_times(student, classroom.deadlines)
        for attempt in student.attempts:
            if attempt.unit in units and not _has_been_followed_up(attempt, student, history):
                by_unit[attempt.unit].append(attempt)
        for unit, attempts in by_unit.items():
            decided = [
                decision for _, decision in sorted(p for a in attempts for p in decisions[a.id])
            ]
            own = {a.id: times[a.id] for a in attempts if a.id in times}
            choice = _Choice(Submission(student, unit, attempts, times=own), classroom.deadlines)
            found.append(choice.made(decided))
    return sorted(found, key=lambda submission: (submission.unit, submission.student.key))


def _has_been_followed_up(attempt: Attempt, student: Student, history: History) -> bool:
    """A file of no known unit needs no review once its student hands in another."""
    if attempt.unit != UNKNOWN:
        return False
    known = [history.numbers[other.id] for other in student.attempts if other.unit != UNKNOWN]
    return max(known, default=0) > history.numbers[attempt.id]


class _Choice:
    def __init__(self, blank: Submission, deadlines: Deadlines) -> None:
        self._blank, self._times, self._deadlines = blank, blank.times, deadlines

    def made(self, decisions: list[Decided]) -> Submission:
        attempts = self._blank.attempts
        chosen, withdrawn = _follow(decisions, attempts)
        standing = [a for a in attempts if a.work not in withdrawn and not a.amends]
        live = [a for a in standing if not (a.is_stray or a.was_replaced)]
        submission = replace(self._blank, withdrawn=frozenset(withdrawn))
        if not (chosen or live):
            return replace(submission, held=_held(standing, None))
        original, problem = (chosen, "") if chosen else self._by_the_rule(live)
        counted = original
        for amendment in attempts:
            if amendment.amends == counted.work and amendment.work not in withdrawn:
                counted = amendment
        if counted.problem:
            problem = f"{counted.file}: {counted.problem}."
        time, flagged, notes = self._when(original, live)
        return replace(
            submission,
            counted=counted,
            original=original,
            is_chosen=bool(chosen),
            problem=problem,
            notes=(*notes, *self._remarks(original, live, bool(chosen or problem))),
            time=time,
            flagged=flagged,
            held=_held(standing, original),
        )

    def _order(self, attempts: list[Attempt]) -> Order:
        """By the LMS's time, or else its number, where all of them have one. Then by the files."""
        are_timed = all(attempt.id in self._times for attempt in attempts)
        are_numbered = all(attempt.sender.file_number for attempt in attempts)

        def order(attempt: Attempt) -> tuple[float, ...]:
            time = self._seconds(attempt) if are_timed else 0
            number = attempt.sender.file_number if are_numbered else 0
            return time, number, attempt.modified, attempt.copy_number, attempt.downloaded

        return order

    def _seconds(self, attempt: Attempt) -> float:
        time = self._times.get(attempt.id)
        return self._deadlines.moment(time).timestamp() if time else attempt.modified

    def _latest(self, attempts: list[Attempt]) -> Attempt:
        """In a tie, the first by name, so that marks given to settle it stay where they are."""
        by_name = sorted(attempts, key=lambda attempt: (attempt.file, attempt.id))
        return max(by_name, key=self._order(attempts))

    def _by_the_rule(self, live: list[Attempt]) -> tuple[Attempt, str]:
        """The attempt that counts, and the problem to report if that is in doubt."""
        if len(live) == 1:
            return live[0], ""
        readable = [attempt for attempt in live if not attempt.problem]
        if not readable:
            return self._latest(live), ""
        eligible = [attempt for attempt in readable if attempt.worked_in] or readable
        pool = [attempt for attempt in eligible if attempt.is_by_hand] or eligible
        latest = self._latest(pool)
        if damaged := self._later_damaged(latest, live):
            return (
                latest,
                f"The latest attempt, {damaged.file}, can't be graded: {damaged.problem}.",
            )
        if rivals := self._rivals(latest, pool, eligible):
            names = ", ".join(attempt.file for attempt in [latest, *rivals][:5])
            whose = ", or whether they are one student's" if self._may_be_anybodys(pool) else ""
            return latest, f"Can't tell which of these counts{whose}: {names}."
        return latest, ""

    def _later_damaged(self, latest: Attempt, live: list[Attempt]) -> Attempt | None:
        """A file that the instructor supplies replaces a damaged one, whatever its date."""
        for attempt in (attempt for attempt in live if attempt.problem):
            is_either_by_hand = latest.is_by_hand or attempt.is_by_hand
            if is_either_by_hand and attempt.download != latest.download:
                continue
            order = self._order([latest, attempt])
            if order(attempt) > order(latest):
                return attempt
        return None

    def _may_be_anybodys(self, pool: list[Attempt]) -> bool:
        """homework.ipynb and homework (1).ipynb may be two students' files."""
        return self._blank.student.is_only_a_file_name and pool[0].sender.system == System.FILE

    def _rivals(
        self, latest: Attempt, pool: list[Attempt], eligible: list[Attempt]
    ) -> list[Attempt]:
        """Different work that has as good a claim."""
        order = self._order(pool)
        rivals = [a for a in pool if order(a) == order(latest) or self._may_be_anybodys(pool)]
        if from_lms := [a for a in eligible if a not in pool]:
            last = self._latest(from_lms)
            first_seen = min(self._seconds(a) for a in from_lms if a.work == last.work)
            rivals += [last] if first_seen > self._seconds(latest) else []
        return list({a.work: a for a in rivals if a.work != latest.work}.values())

    def _when(self, counted: Attempt, live: list[Attempt]) -> tuple[str, bool | None, list[str]]:
        """When this very work was first handed in, whether that is flagged late, and any note."""
        same = [counted, *(attempt for attempt in live if attempt.work == counted.work)]
        notes = []
        if counted.is_by_hand and not any(attempt.id in self._times for attempt in same):
            others = [attempt for attempt in live if attempt.work != counted.work]
            dated = [a for a in others if a.id in self._times or a.sender.flagged is not None]
            if dated and all(attempt.problem for attempt in dated):
                same = [self._latest(dated)]
                notes = [f"This replaces {same[0].file}, and counts as handed in when that was."]
            elif dated and all(attempt.sender.flagged for attempt in dated):
                same = dated  # it is no earlier than work that was late already
        times = [self._times[attempt.id] for attempt in same if attempt.id in self._times]
        flags = [attempt.sender.flagged for attempt in same if attempt.sender.flagged is not None]
        time = min(times, key=self._deadlines.moment, default="")
        return time, all(flags) if flags else None, notes

    def _remarks(self, counted: Attempt, live: list[Attempt], is_explained: bool) -> list[str]:
        remarks = []
        listings = self._blank.student.listings
        drafts = [person.draft for roster, person in listings if counted.id in roster.attempts]
        if drafts and all(drafts):
            remarks.append(f"This is a draft that was never submitted: “{drafts[0]}”.")
        passed_over = [
            attempt.file if attempt.worked_in else "a blank one"
            for attempt in live
            if attempt.work != counted.work
            and (attempt.download == counted.download or not attempt.worked_in)
        ]
        if passed_over and not is_explained:
            files = f"{counted.file}, not {max(passed_over)}"
            remarks.append(f"Graded the latest attempt with work in it, {files}.")
        return remarks


def _follow(decisions: list[Decided], attempts: list[Attempt]) -> tuple[Attempt | None, set[str]]:
    """The attempt that the instructor has chosen, if any, and the work that is withdrawn."""
    by_id = {attempt.id: attempt for attempt in attempts}
    chosen, withdrawn = None, set()
    for decision in decisions:
        attempt = by_id[decision.attempt]
        withdrawn.discard(attempt.work)
        if decision.action == Action.USE:
            chosen = attempt
        elif chosen and chosen.work == attempt.work:
            chosen = None
        if decision.action == Action.WITHDRAW:
            withdrawn.add(attempt.work)
    return chosen, withdrawn


def _held(standing: list[Attempt], counted: Attempt | None) -> tuple[Attempt, ...]:
    """Work from a later assignment's download that is unlike any handed in for its own."""
    known = {attempt.cells for attempt in standing if not attempt.is_stray or attempt is counted}
    strays = [a for a in standing if a.is_stray and a.worked_in and a.cells not in known]
    later = [attempt for attempt in strays if not counted or max(attempt.units) > attempt.unit]
    return tuple({attempt.cells: attempt for attempt in later}.values())
