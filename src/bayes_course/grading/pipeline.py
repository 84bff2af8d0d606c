"""Grade the attempts that count, unless they have been already, and work out the totals."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from itertools import islice

from ..classroom.assignments import UNKNOWN
from ..classroom.attempts import Attempt, FileStore
from ..classroom.class_totals import Graded, Tally
from ..classroom.current import Current
from ..classroom.deadlines import WAIVED
from ..classroom.from_format_1 import EDITIONS_TABLE
from ..classroom.hand_marks import HandMarks
from ..classroom.results import Result
from ..classroom.settings import Classroom
from ..classroom.totals import Total
from ..classroom.which_attempt import Submission
from ..course import CourseError
from ..notebooks import reading
from ..publishing.units import Unit
from . import scoring
from .answer_key import AnswerKey, prepare
from .executors import Pool
from .gradebook import Gradebook

COMMIT_EVERY = 1.0  # seconds: at most this much work is done again after an interruption
QUEUED_PER_WORKER = 16  # notebooks: few are in memory at once, however large the class
_FEWEST_FOR_AN_EDITION = 3  # students, who must also be most of those who handed in


class Grader:
    """A whole run calls `grade` on what is `out_of_date`, and then `enter_totals`."""

    def __init__(self, current: Current, gradebook: Gradebook) -> None:
        self.current, self.gradebook = current, gradebook
        self._ledger = current.ledger
        self._classroom = _with_due_dates(current.classroom, gradebook.due_dates())
        self._results = self._ledger.table("result", Result)  # by `_name`
        units = {submission.unit for submission in current.counted} | self._ledger.history.units
        self._keys = {u: self._prepare(u) for u in self._classroom.plan.units if u in units}
        for key in self._keys.values():
            gradebook.register(key)

    def _prepare(self, unit: str) -> AnswerKey:
        """An edition that most of the class hands in was given to it, by whatever means."""
        counted = [s.counted for s in self.current.counted if s.unit == unit and s.counted]
        uses = Counter(attempt.edition for attempt in counted if attempt.edition)
        fewest = max(_FEWEST_FOR_AN_EDITION, uses.total() // 2 + 1)
        given = [name for name, count in uses.items() if count >= fewest]
        given += self._classroom.plan.editions.get(unit, [])
        known = self._ledger.table(EDITIONS_TABLE, dict[str, list[str]]).items.get(unit, {})
        return prepare(self._classroom, Unit(self._classroom.solutions, unit), known, given)

    def out_of_date(self, try_again: bool) -> list[Attempt]:
        """Those with no result from today's answer key. With `try_again`, those that failed too."""
        history = self._ledger.history.plus(*self.gradebook.newly_entered())
        hand_marks, needed = HandMarks(history), {}
        for submission in self.current.counted:
            for attempt in self._to_grade(submission, hand_marks):
                result = self._result(attempt)
                if not result or (try_again and result.is_provisional):
                    needed[_name(attempt)] = attempt
        return list(needed.values())

    def _to_grade(self, submission: Submission, hand_marks: HandMarks) -> list[Attempt]:
        if submission.problem or not submission.counted:
            return []
        return [submission.counted, *hand_marks.attempts_marked(submission)]

    def _result(self, attempt: Attempt) -> Result | None:
        result = self._results.items.get(_name(attempt))
        return result if result and result.stamp == self._keys[attempt.unit].stamp else None

    def grade(
        self, attempts: list[Attempt], pool: Pool, on_each: Callable[[], None] = lambda: None
    ) -> None:
        """Grade attempts and store the results, calling `on_each` as each one finishes."""
        batch: dict[str, Result] = {}
        last_commit = time.monotonic()
        for attempt, result in self._run_in_pool(attempts, pool):
            batch[_name(attempt)] = result
            on_each()
            if time.monotonic() - last_commit > COMMIT_EVERY:
                self._results.update(batch)
                batch, last_commit = {}, time.monotonic()
        self._results.update(batch)

    def _run_in_pool(self, attempts: list[Attempt], pool: Pool) -> Iterator[tuple[Attempt, Result]]:
        """Each attempt with its result, in the order in which they finish."""
        keys = {unit: pool.share(self._keys[unit]) for unit in {a.unit for a in attempts}}
        store, waiting = FileStore(self._classroom.folder), iter(attempts)
        running: dict[Future[Result], Attempt] = {}
        while True:
            room = QUEUED_PER_WORKER * pool.size - len(running)
            for attempt in islice(waiting, room):
                work = reading.read(store.get(attempt.digest)), store.get_all(attempt.attachments)
                running[pool.executor.submit(scoring.score, keys[attempt.unit], *work)] = attempt
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def enter_totals(self, before_commit: Callable[[list[Total]], None]) -> list[Total]:
        """Record the new hand marks, and make the gradebook show the totals that follow.

        `before_commit` writes what formgrader shows. So if the run is killed, a mark entered on a
        new answer may be taken for the old one's, and set aside; but never the other way round.
        """
        with self.gradebook.locked():
            entered = self.gradebook.newly_entered()
            self._ledger.add(*entered)
            totals = self._totals()
            before_commit(totals)
            self.gradebook.show(totals, entered)
        return totals

    def _totals(self) -> list[Total]:
        history, current = self._ledger.history, self.current
        hand_marks = HandMarks(history)
        graded = [self._graded(submission, hand_marks) for submission in current.counted]
        questions = {u: list(scoring.undecided(key, "", "").marks) for u, key in self._keys.items()}
        tally = Tally(self._classroom, history, current.roll, current.submissions)
        return tally.totals(graded, questions)

    def _graded(self, submission: Submission, hand_marks: HandMarks) -> Graded:
        assert submission.counted
        if submission.unit == UNKNOWN:
            return Graded(submission, Result(), {})
        if submission.problem:
            key, version = self._keys[submission.unit], submission.counted.version
            return Graded(submission, scoring.undecided(key, submission.problem, version), {})
        attempts = self._to_grade(submission, hand_marks)
        results = {a.version: result for a in attempts if (result := self._result(a))}
        return Graded(submission, results[submission.counted.version], results)


def _name(attempt: Attempt) -> str:
    return f"{attempt.unit} {attempt.version}"


def _with_due_dates(classroom: Classroom, in_formgrader: dict[str, str]) -> Classroom:
    deadlines, plan = classroom.deadlines, classroom.plan
    due = dict(deadlines.due)
    for unit in sorted(in_formgrader.keys() & set(plan.units)):
        name, when = plan.of(unit).name, in_formgrader[unit]
        other = due.setdefault(name, when)
        if other == WAIVED or deadlines.moment(other) != deadlines.moment(when):
            raise CourseError(
                f"{name} has two deadlines: {other}, and {when} for {unit} in formgrader. "
                "Remove one, or make them agree."
            )
    return replace(classroom, deadlines=replace(deadlines, due=due))
