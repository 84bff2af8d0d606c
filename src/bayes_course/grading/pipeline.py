"""The one pipeline: mark what is new or changed, enter it, and bring every page up to date."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from .. import files
from ..checking import notebooks
from ..publishing.units import Unit
from . import marker_view, marking, pages, papers, standings
from .classroom import Classroom
from .gradebook import Gradebook, Key, Record
from .marking import Paper
from .pools import Pool
from .results import Result
from .standings import Standing, number
from .submissions import UNKNOWN, Submission

COMMIT_EVERY = 1.0  # seconds: at most this much work is done again after an interruption


class Grader:
    """The only writer of a classroom. Its caller holds the lock."""

    def __init__(self, classroom: Classroom, book: Gradebook, only: Key | None = None) -> None:
        self.classroom, self.book = classroom, book
        self.records = book.records(only)
        self._withdrawn: set[Key] = set()  # no longer in submitted/, though their marks are kept
        self._was: dict[Key, float] = {}
        self._prepared: dict[str, tuple[Unit, Paper]] = {}

    def paper(self, name: str) -> Paper:
        if name not in self._prepared:
            unit = Unit(self.classroom.solutions, name)
            paper = papers.prepare(self.classroom, unit)
            self.book.register(paper)
            self._prepared[name] = unit, paper
        return self._prepared[name][1]

    def outstanding(self, submissions: list[Submission]) -> list[Submission]:
        """Those that need marking. The others' records are brought up to date on the way."""
        waiting = []
        self._withdrawn = self.records.keys() - {(s.key, s.unit) for s in submissions}
        for submission in sorted(submissions, key=lambda s: (s.unit, s.key)):
            stamp = "" if submission.unit == UNKNOWN else self.paper(submission.unit).stamp
            before = self.records.get((submission.key, submission.unit))
            was = before and (before.submission.digest, before.submission.problem, before.stamp)
            if not before or was != (submission.digest, submission.problem, stamp):
                waiting.append(submission)
            elif before.submission != submission:
                self._enter(submission, before.result)
            else:
                self._show(before)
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
                yield s, marking.undecided(self.paper(s.unit), s.problem, s.digest)
        readable = [s for s in submissions if not s.problem]
        shared = {unit: pool.share(self.paper(unit)) for unit in {s.unit for s in readable}}
        queue = iter(readable)
        running: dict[Future[Result], Submission] = {}
        while True:
            for s in islice(queue, 16 * pool.size - len(running)):
                nb = notebooks.read((s.folder(self.classroom) / s.stored_as).read_bytes())
                running[pool.executor.submit(marking.mark, shared[s.unit], nb)] = s
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _enter(self, submission: Submission, result: Result) -> None:
        known = submission.unit != UNKNOWN
        record = Record(submission, result, self.paper(submission.unit).stamp if known else "")
        if before := self.records.get(record.key):
            self._was[record.key] = sum(mark.points or 0 for mark in before.result.marks)
        record = self.records[record.key] = self.book.save(record, before)
        self._show(record)

    def _show(self, record: Record) -> None:
        key, unit = record.key
        if unit != UNKNOWN:
            view = marker_view.render(record, self._prepared[unit][0])
            files.write(self.classroom.place("autograded", key, unit) / f"{unit}.ipynb", view)

    def standings(self) -> list[Standing]:
        current = {key: r for key, r in self.records.items() if key not in self._withdrawn}
        return standings.compute(self.classroom, self.book, current)

    def publish(self) -> tuple[list[Standing], list[str]]:
        """Write the feedback, grades and report. Also says whose score this run changed."""
        folder, rows = self.classroom.folder, self.standings()
        for standing in rows:
            if record := standing.record:
                page = folder / pages.feedback_path(standing)
                files.write(page, pages.feedback(standing))
                # nbgrader's exchange returns feedback to the attempt that these name.
                for name in ("timestamp.txt", "submission_secret.txt"):
                    stamp = record.submission.folder(self.classroom) / name
                    if stamp.is_file() and not stamp.is_symlink():
                        files.write(page.with_name(name), stamp.read_bytes())
                if standing.name != record.submission.sender.name:
                    self.book.name(record.submission.key, standing.name)
        self.book.db.commit()
        files.write(folder / "grades.csv", standings.as_csv(rows))
        files.write(folder / "report.html", pages.report(rows))
        changes = [
            f"{s.who}, {s.assignment}: {number(was)} -> {number(s.auto_score) or 'review'}"
            for s in rows
            if s.record and (was := self._was.get(s.record.key)) not in (None, s.auto_score or 0)
        ]
        return rows, changes
