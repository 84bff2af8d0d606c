"""Deadlines and late penalties. Nothing here is stored, so a deadline can move at any time."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..course import CourseError
from ..lms import times

WAIVED = "waived"  # in place of a date, for no deadline
_SECONDS_PER_DAY = 24 * 60 * 60
_REMEDIES = "give times with --roster, or waive the deadline for this student"


@dataclass(frozen=True)
class Lateness:
    """The late penalty for one submission, and a sentence that explains it."""

    percent: float | None = 0  # of the score; None if a person must decide
    note: str = ""


@dataclass(frozen=True)
class Deadlines:
    """The settings under `c.Deadlines` in grader_config.py, checked when they are loaded."""

    timezone: str = ""
    due: dict[str, str] = field(default_factory=dict)  # by unit
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # by unit, then student
    percent_per_day: float = 10
    grace_minutes: float = 0
    flat_percent: float | None = None  # for work that is flagged as late, with no time

    def __post_init__(self) -> None:
        if not all(isinstance(granted, dict) for granted in self.extensions.values()):
            raise CourseError('Extensions go by unit and student: {"01": {"ada": "waived"}}.')
        extended = [when for unit in self.extensions.values() for when in unit.values()]
        for when in [*self.due.values(), *extended]:
            if when != WAIVED:
                self._in_utc(when)
        if not all(0 <= p <= 100 for p in (self.percent_per_day, self.flat_percent or 0)):
            raise CourseError("A late penalty is a percentage, from 0 to 100.")

    def _in_utc(self, text: str) -> datetime:
        """Parse a time, taking it to be in the class's time zone unless it has its own."""
        moment = times.parse(str(text))
        if not moment.tzinfo:
            try:
                moment = moment.replace(tzinfo=ZoneInfo(self.timezone))
            except (ZoneInfoNotFoundError, ValueError, OSError) as error:
                advice = "Set c.Deadlines.timezone to a name such as 'Europe/London'."
                raise CourseError(f"{self.timezone!r} is not a time zone. {advice}") from error
        return moment.astimezone(UTC)

    def lateness(self, unit: str, student: str, time: str, flagged: bool | None) -> Lateness:
        """The penalty for work handed in at `time`, which is "" if it is unknown.

        `flagged` is whether the LMS calls it late, where the LMS says that instead of a time.
        """
        extension = self.extensions.get(unit, {}).get(student)
        due = extension or self.due.get(unit)
        if due == WAIVED:
            return Lateness()
        if due and time:
            return self._lateness_by_time(time, due)
        if flagged:
            return self._lateness_by_flag(has_extension=bool(extension))
        if due and flagged is None:
            return _undecided("When this was handed in", _REMEDIES)
        return Lateness()

    def _lateness_by_time(self, time: str, due: str) -> Lateness:
        seconds_late = (self._in_utc(time) - self._in_utc(due)).total_seconds()
        if seconds_late <= 60 * self.grace_minutes:
            return Lateness()
        days = math.ceil(seconds_late / _SECONDS_PER_DAY)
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
