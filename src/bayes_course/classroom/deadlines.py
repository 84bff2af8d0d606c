"""Deadlines and late penalties. Nothing here is stored, so a deadline can move at any time."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..course import CourseError
from ..lms import times

WAIVED = "waived"  # in place of a date, for no deadline
_REMEDIES = "give a --roster that has this file's time, or waive the deadline for this student"


@dataclass(frozen=True)
class Lateness:
    """The late penalty for one submission, and a sentence that explains it."""

    percent: float | None = 0  # of the score; None if a person must decide
    note: str = ""


@dataclass(frozen=True)
class Deadlines:
    """The settings under `c.Deadlines` in grader_config.py, checked when they are loaded."""

    timezone: str = ""
    due: dict[str, str] = field(default_factory=dict)  # by assignment
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # and then by student
    percent_per_day: float = 10
    grace_minutes: float = 0
    flat_percent: float | None = None  # for work that is flagged as late, with no time

    def __post_init__(self) -> None:
        if not all(isinstance(granted, dict) for granted in self.extensions.values()):
            raise CourseError('Extensions go by assignment and student: {"01": {"ada": "waived"}}.')
        for assignment, when in self.due.items():
            self._check(when, f"c.Deadlines.due[{assignment!r}]")
        for assignment, granted in self.extensions.items():
            for student, when in granted.items():
                self._check(when, f"c.Deadlines.extensions[{assignment!r}][{student!r}]")
        if not all(0 <= p <= 100 for p in (self.percent_per_day, self.flat_percent or 0)):
            raise CourseError("A late penalty is a percentage, from 0 to 100.")

    def _check(self, when: str, setting: str) -> None:
        if when == WAIVED:
            return
        try:
            self.moment(when)
        except CourseError as error:
            raise CourseError(f'In {setting}, which is a time or "{WAIVED}": {error}') from error
        if not (self.timezone or times.parse(str(when)).tzinfo):
            raise CourseError("Set c.Deadlines.timezone to a name such as 'Europe/London'.")

    @property
    def _zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.timezone or "UTC")
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            advice = "Set c.Deadlines.timezone to a name such as 'Europe/London'."
            raise CourseError(f"{self.timezone!r} is not a time zone. {advice}") from error

    def moment(self, text: str) -> datetime:
        """A time in UTC. It is taken to be in the class's time zone, unless it has its own."""
        moment = times.parse(str(text))
        return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)

    def lateness(
        self, assignment: str, extension: str, time: str, flagged: bool | None
    ) -> Lateness:
        """The penalty for work handed in at `time`, which is "" if it is unknown.

        `flagged` is whether the LMS calls it late, where the LMS says that instead of a time.
        """
        due = extension or self.due.get(assignment)
        if due == WAIVED:
            return Lateness()
        if due and time:
            return self._lateness_by_time(self.moment(time), self.moment(due))
        if flagged:
            return self._lateness_by_flag(has_extension=bool(extension))
        if due and flagged is None:
            return _undecided("When this was handed in", _REMEDIES)
        return Lateness()

    def _lateness_by_time(self, time: datetime, due: datetime) -> Lateness:
        if not due.second:  # 23:59 lasts until midnight
            due += timedelta(seconds=59.999)
        if time - due <= timedelta(minutes=self.grace_minutes):
            return Lateness()
        # Between two times in one zone, Python counts by the clock on the wall. So when the clocks
        # change, these two differ, and the student gets the benefit.
        by_the_clock = time.astimezone(self._zone) - due.astimezone(self._zone)
        days = max(1, math.ceil(min(time - due, by_the_clock) / timedelta(days=1)))
        percent = min(100, days * self.percent_per_day)
        how_late = f"{days} days" if days > 1 else f"{days} day"
        return Lateness(percent, f"{how_late} late: {percent:g}% off.")

    def _lateness_by_flag(self, has_extension: bool) -> Lateness:
        unknown = "Flagged late, but by how much"
        if has_extension:  # the LMS's flag may be about the original deadline
            return _undecided(unknown, _REMEDIES)
        if self.flat_percent is None:
            return _undecided(unknown, f"set c.Deadlines.flat_percent, {_REMEDIES}")
        return Lateness(self.flat_percent, f"Flagged late: {self.flat_percent:g}% off.")


def _undecided(unknown: str, remedies: str) -> Lateness:
    return Lateness(None, f"{unknown} is unknown, so a person must decide: {remedies}.")
