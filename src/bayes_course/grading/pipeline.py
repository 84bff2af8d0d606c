"""Grade the submissions that are new or changed, and enter the results in the gradebook."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain, islice

from ..classroom import attachments
from ..classroom.records import Key, Record
from ..classroom.results import Result
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN, Submission
from ..classroom.totals import Total, code_score, compute, format_points
from ..notebooks import reading
from ..publishing.units import Unit
from . import scoring
from .answer_key import AnswerKey, prepare
from .executors import Pool
from .gradebook import Gradebook

COMMIT_EVERY = 1.0  # seconds: at most this much work is done again after an interruption
QUEUED_PER_WORKER = 16  # notebooks: few are in memory at once, however large the class

Graded = tuple[Submission, Result]


class Grader:
    """Keeps the gradebook up to date with the submissions. Its caller holds the classroom's lock.

    A whole run calls `sync`, then `grade` on what is `out_of_date`, then `store_totals`.
    With `only`, the grader loads just that student's record for that unit.
    """

    def __init__(self, classroom: Classroom, gradebook: Gradebook, only: Key | None = None) -> None:
        self.classroom = classroom
        self._gradebook = gradebook
        self._records = gradebook.records(only)
        self._withdrawn: set[Key] = set()  # no longer in submitted/, though their marks are kept
        self._previous_scores: dict[Key, float | None] = {}  # of the records that this run replaced
        self._answer_keys: dict[str, AnswerKey] = {}
        self._registered: set[str] = set()
        self._attachment_digests: dict[Key, str] = {}

    def register(self, unit: str) -> None:
        """Enter a unit's questions in the gradebook, unless this run already has."""
        if unit != UNKNOWN and unit not in self._registered:
            self._gradebook.register(self._answer_key(unit))
            self._registered.add(unit)

    def sync(self, submissions: list[Submission]) -> None:
        """Given all the stored submissions, make the changes that need no grading.

        A record with no submission stops counting. One whose file is unchanged takes on any new
        details, such as the time that it was handed in.
        """
        self._withdrawn = self._records.keys() - {(s.key, s.unit) for s in submissions}
        for submission in _by_unit_and_student(submissions):
            self.register(submission.unit)
            record = self._valid_record(submission)
            if record and record.submission != submission:
                self._save(submission, record.result)
        self._gradebook.commit()

    def out_of_date(self, submissions: list[Submission]) -> list[Submission]:
        """The submissions that are new, or whose file or answer key has changed."""
        return [s for s in _by_unit_and_student(submissions) if not self._valid_record(s)]

    def _valid_record(self, submission: Submission) -> Record | None:
        """The submission's record, if grading it again would give the same result."""
        record = self._records.get((submission.key, submission.unit))
        if (
            record
            and record.submission.digest == submission.digest
            and record.submission.problem == submission.problem
            and record.stamp == self._stamp(submission.unit)
            and record.attachments == self._attachments_digest(submission)
        ):
            return record
        return None

    def to_try_again(self, submissions: list[Submission]) -> list[Submission]:
        """The submissions that are held only because grading them failed last time."""
        records = filter(None, map(self._valid_record, submissions))
        return [record.submission for record in records if record.result.is_provisional]

    def _attachments(self, submission: Submission) -> attachments.Attachments:
        if submission.problem:
            return {}
        return attachments.stored(submission.folder(self.classroom), submission.stored_as)

    def _attachments_digest(self, submission: Submission) -> str:
        key = submission.key, submission.unit
        if key not in self._attachment_digests:
            self._attachment_digests[key] = attachments.digest(self._attachments(submission))
        return self._attachment_digests[key]

    def _answer_key(self, unit: str) -> AnswerKey:
        if unit not in self._answer_keys:
            self._answer_keys[unit] = prepare(self.classroom, Unit(self.classroom.solutions, unit))
        return self._answer_keys[unit]

    def _stamp(self, unit: str) -> str:
        return "" if unit == UNKNOWN else self._answer_key(unit).stamp

    def grade(
        self,
        submissions: list[Submission],
        pool: Pool,
        on_each: Callable[[], None] = lambda: None,
    ) -> None:
        """Grade submissions and save the results, calling `on_each` as each one finishes."""
        for submission in submissions:
            self.register(submission.unit)
        ungradable = [(s, self._undecided(s)) for s in submissions if s.problem]
        gradable = [s for s in submissions if not s.problem]
        batch: list[Graded] = []
        last_commit = time.monotonic()
        for graded in chain(ungradable, self._run_in_pool(gradable, pool)):
            batch.append(graded)
            on_each()
            if time.monotonic() - last_commit > COMMIT_EVERY:
                self._save_batch(batch)
                batch, last_commit = [], time.monotonic()
        self._save_batch(batch)

    def _undecided(self, submission: Submission) -> Result:
        """The result for a file that can't be graded, which leaves every mark to a person."""
        if submission.unit == UNKNOWN:
            return Result(doubts=(submission.problem,))
        answer_key = self._answer_key(submission.unit)
        return scoring.undecided(answer_key, submission.problem, submission.digest)

    def _run_in_pool(self, submissions: list[Submission], pool: Pool) -> Iterator[Graded]:
        """Each submission with its result, in the order in which they finish."""
        units = {submission.unit for submission in submissions}
        answer_keys = {unit: pool.share(self._answer_key(unit)) for unit in units}
        waiting = iter(submissions)
        running: dict[Future[Result], Submission] = {}
        while True:
            room = QUEUED_PER_WORKER * pool.size - len(running)
            for submission in islice(waiting, room):
                path = submission.folder(self.classroom) / submission.stored_as
                work = reading.read(path.read_bytes()), self._attachments(submission)
                future = pool.executor.submit(scoring.score, answer_keys[submission.unit], *work)
                running[future] = submission
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _save_batch(self, batch: list[Graded]) -> None:
        """Save results in one short transaction, so that formgrader is never kept waiting."""
        for submission, result in reversed(batch):
            self._save(submission, result)
        self._gradebook.commit()

    def _save(self, submission: Submission, result: Result) -> None:
        stamp, beside = self._stamp(submission.unit), self._attachments_digest(submission)
        record = Record(submission, result, stamp, attachments=beside)
        before = self._records.get(record.key)
        if before:
            self._previous_scores[record.key] = code_score(before.result)
        self._records[record.key] = self._gradebook.save(record, before)

    def current_records(self) -> dict[Key, Record]:
        """The records of the submissions that have not been withdrawn."""
        return {key: record for key, record in self._records.items() if key not in self._withdrawn}

    def totals(self) -> list[Total]:
        """Each student's total for each unit, with the hand marks entered so far."""
        return compute(self.classroom, self.current_records(), self._gradebook.hand_marks())

    def store_totals(self, totals: list[Total]) -> None:
        """Enter late penalties and the roster's names, so that nbgrader's pages agree with ours."""
        penalties = {}
        for total in totals:
            if not total.record:
                continue
            submission = total.record.submission
            if total.name != submission.sender.name:
                self._gradebook.set_name(submission.key, total.name)
            penalties[total.record.key] = total.late_penalty
        self._gradebook.set_late_penalties(penalties)
        self._gradebook.commit()

    def score_changes(self, totals: list[Total]) -> list[str]:
        """A line for each student whose score for code was changed by this run."""
        lines = []
        for total in totals:
            if not total.record or total.record.key not in self._previous_scores:
                continue
            scores = self._previous_scores[total.record.key], total.auto_score
            old, new = (format_points(score) or "review" for score in scores)
            if old == new:
                continue
            lines.append(f"{total.display_name}, {total.assignment}: {old} -> {new}")
        return lines


def _by_unit_and_student(submissions: list[Submission]) -> list[Submission]:
    return sorted(submissions, key=lambda submission: (submission.unit, submission.key))
