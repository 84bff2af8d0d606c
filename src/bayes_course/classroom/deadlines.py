"""What lateness costs. It is worked out afresh for every total, so deadlines can move."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..course import CourseError
from ..lms import times

WAIVED = "waived"


@dataclass(frozen=True)
class Lateness:
    percent: float | None = 0  # of the score; None if a person must decide
    note: str = ""


@dataclass(frozen=True)
class Deadlines:
    timezone: str = ""
    due: dict[str, str] = field(default_factory=dict)  # by unit
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # by unit, then student
    percent_per_day: float = 10
    grace_minutes: float = 0
    flat_percent: float | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(granted, dict) for granted in self.extensions.values()):
            raise CourseError('Extensions go by unit and student: {"01": {"ada": "waived"}}.')
        extended = [when for unit in self.extensions.values() for when in unit.values()]
        for when in [*self.due.values(), *extended]:
            if when != WAIVED:
                self._moment(when)
        if not all(0 <= p <= 100 for p in (self.percent_per_day, self.flat_percent or 0)):
            raise CourseError("A late penalty is a percentage, from 0 to 100.")

    def _moment(self, text: str) -> datetime:
        moment = times.parse(str(text))
        if not moment.tzinfo:
            try:
                moment = moment.replace(tzinfo=ZoneInfo(self.timezone))
            except (ZoneInfoNotFoundError, ValueError, OSError) as error:
                advice = "Set c.Deadlines.timezone to a name such as 'Europe/London'."
                raise CourseError(f"{self.timezone!r} is not a time zone. {advice}") from error
        return moment.astimezone(UTC)

    def lateness(self, unit: str, student: str, time: str, flagged: bool | None) -> Lateness:
        """`flagged` is the LMS's own verdict, where it gives one instead of a time."""
        extension = self.extensions.get(unit, {}).get(student)
        due = extension or self.due.get(unit)
        if due == WAIVED or (flagged is False and not (time and due)):
            return Lateness()
        if due and time:
            late = (self._moment(time) - self._moment(due)).total_seconds()
            if late <= 60 * self.grace_minutes:
                return Lateness()
            days = math.ceil(late / 86400)
            percent = min(100, days * self.percent_per_day)
            return Lateness(percent, f"{days} day{'s' * (days > 1)} late: {percent:g}% off.")
        if flagged and self.flat_percent is not None and not extension:
            return Lateness(self.flat_percent, f"Flagged late: {self.flat_percent:g}% off.")
        if not (due or flagged):
            return Lateness()
        ways = "give times with --roster, or waive the deadline for this student"
        if flagged and not extension:
            ways = f"set c.Deadlines.flat_percent, {ways}"
        known = "Flagged late, but by how much" if flagged else "When this was handed in"
        return Lateness(None, f"{known} is unknown, so a person must decide: {ways}.")
