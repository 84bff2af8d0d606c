"""Score the submissions that are new or changed, and enter the results in the gradebook."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from ..classroom.records import Key, Record
from ..classroom.results import Result
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN, Submission
from ..classroom.totals import Total, compute, format_points
from ..notebooks import reading
from ..publishing.units import Unit
from . import scoring
from .answer_key import AnswerKey, prepare
from .executors import Pool
from .gradebook import Gradebook

COMMIT_EVERY = 1.0  # seconds: at most this much work is done again after an interruption


class Grader:
    """The only writer of a classroom. Its caller holds the lock."""

    def __init__(self, classroom: Classroom, book: Gradebook, only: Key | None = None) -> None:
        self.classroom, self.book = classroom, book
        self.records = book.records(only)
        self._withdrawn: set[Key] = set()  # no longer in submitted/, though their marks are kept
        self._was: dict[Key, float] = {}
        self._prepared: dict[str, AnswerKey] = {}

    def answer_key(self, name: str) -> AnswerKey:
        if name not in self._prepared:
            unit = Unit(self.classroom.solutions, name)
            answer_key = prepare(self.classroom, unit)
            self.book.register(answer_key)
            self._prepared[name] = answer_key
        return self._prepared[name]

    def outstanding(self, submissions: list[Submission]) -> list[Submission]:
        """Those that need marking. The others' records are brought up to date on the way."""
        waiting = []
        self._withdrawn = self.records.keys() - {(s.key, s.unit) for s in submissions}
        for submission in sorted(submissions, key=lambda s: (s.unit, s.key)):
            stamp = "" if submission.unit == UNKNOWN else self.answer_key(submission.unit).stamp
            before = self.records.get((submission.key, submission.unit))
            was = before and (before.submission.digest, before.submission.problem, before.stamp)
            if not before or was != (submission.digest, submission.problem, stamp):
                waiting.append(submission)
            elif before.submission != submission:
                self._enter(submission, before.result)
        self.book.db.commit()
        return waiting

    def mark(
        self, submissions: list[Submission], pool: Pool, advance: Callable[[], None] = lambda: None
    ) -> None:
        finished: list[tuple[Submission, Result]] = []
        committed = time.monotonic()
        for pair in self._results(submissions, pool):
            finished.append(pair)
            advance()
            if time.monotonic() - committed > COMMIT_EVERY:
                self._commit(finished)
                committed = time.monotonic()
        self._commit(finished)

    def _commit(self, finished: list[tuple[Submission, Result]]) -> None:
        """In one short transaction, so that formgrader is never kept waiting."""
        while finished:
            self._enter(*finished.pop())
        self.book.db.commit()

    def _results(
        self, submissions: list[Submission], pool: Pool
    ) -> Iterator[tuple[Submission, Result]]:
        """Only a few notebooks are in memory at once, however large the class."""
        for s in submissions:
            if s.unit == UNKNOWN:
                yield s, Result([], doubts=[s.problem])
            elif s.problem:
                yield s, scoring.undecided(self.answer_key(s.unit), s.problem, s.digest)
        readable = [s for s in submissions if not s.problem]
        shared = {unit: pool.share(self.answer_key(unit)) for unit in {s.unit for s in readable}}
        queue = iter(readable)
        running: dict[Future[Result], Submission] = {}
        while True:
            for s in islice(queue, 16 * pool.size - len(running)):
                nb = reading.read((s.folder(self.classroom) / s.stored_as).read_bytes())
                running[pool.executor.submit(scoring.mark, shared[s.unit], nb)] = s
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _enter(self, submission: Submission, result: Result) -> None:
        known = submission.unit != UNKNOWN
        record = Record(submission, result, self.answer_key(submission.unit).stamp if known else "")
        if before := self.records.get(record.key):
            self._was[record.key] = sum(mark.points or 0 for mark in before.result.marks)
        record = self.records[record.key] = self.book.save(record, before)

    def current_records(self) -> dict[Key, Record]:
        """The records of the submissions that have not been withdrawn."""
        return {key: r for key, r in self.records.items() if key not in self._withdrawn}

    def totals(self) -> list[Total]:
        """Each student's totals as they stand. This changes nothing."""
        return compute(self.classroom, self.current_records(), self.book.by_hand())

    def store_totals(self, totals: list[Total]) -> None:
        """Enter late penalties and the roster's names, so that nbgrader's pages agree with ours."""
        for total in totals:
            if total.record and total.name != total.record.submission.sender.name:
                self.book.name(total.record.submission.key, total.name)
        self.book.penalise({s.record.key: s.late_penalty for s in totals if s.record})

    def changes(self, totals: list[Total]) -> list[str]:
        """A line for each student whose score for code was changed by this run."""
        return [
            f"{s.display_name}, {s.assignment}: {format_points(was)} -> {format_points(s.auto_score) or 'review'}"
            for s in totals
            if s.record and (was := self._was.get(s.record.key)) not in (None, s.auto_score or 0)
        ]
