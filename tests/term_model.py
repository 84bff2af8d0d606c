"""The manual's rules for a term, in the simplest form. It imports nothing of the product's."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

CODE_POINTS = {"right": 4, "half": 2, "wrong": 0, "blank": 0}
UNIT_POINTS = 7


@dataclass(eq=False)
class Pupil:
    number: int
    given: str
    surname: str
    group: str

    @property
    def name(self):
        return f"{self.given} {self.surname}"

    @property
    def username(self):
        return f"u_{self.number}"


@dataclass(frozen=True)
class Work:
    code: str
    prose: str
    comment: str
    wording: int  # which edition it was done in


@dataclass(frozen=True, eq=False)
class Upload:
    serial: int
    senders: tuple[Pupil, ...]  # several, for a group
    week: int
    time: datetime
    work: dict[str, Work]  # by unit; a whole-course zip has earlier weeks' too
    is_zip: bool


@dataclass
class Model:
    units: dict[int, list[str]]  # by week
    due: dict[int, datetime]
    has_times: bool  # or else only a late flag
    seen: set[Upload] = field(default_factory=set)
    marks: list[tuple] = field(default_factory=list)  # pupil, team, unit, answer, score
    extensions: dict[tuple[Pupil, int], datetime | None] = field(default_factory=dict)

    def uploads(self, pupil, week, unit):
        theirs = [u for u in self.seen if pupil in u.senders and u.week == week and unit in u.work]
        return sorted(theirs, key=lambda upload: upload.time)

    def counted(self, pupil, week, unit):
        """The latest upload that has work in it."""
        uploads = self.uploads(pupil, week, unit)
        with_work = [upload for upload in uploads if upload.work[unit].code != "blank"]
        return (with_work or uploads or [None])[-1]

    def scores(self, pupil, unit, answer):
        """Their own last mark on this very answer, or else each teammate's."""
        same = [m for m in self.marks if pupil in m[1] and m[2:4] == (unit, answer)]
        last = {m[0]: m[-1] for m in same}
        return {last[pupil]} if pupil in last else set(last.values())

    def percent_off(self, pupil, week, unit, work):
        first = next(u for u in self.uploads(pupil, week, unit) if u.work[unit] == work)
        due = self.extensions.get((pupil, week), self.due[week])
        if due is None or first.time <= due:
            return 0
        return 10 * math.ceil((first.time - due) / timedelta(days=1)) if self.has_times else 10

    def total(self, pupil, week):
        """None while a written answer is to be marked, or teammates' marks disagree."""
        total = 0
        for unit in self.units[week]:
            if not (upload := self.counted(pupil, week, unit)):
                continue
            work = upload.work[unit]
            code = self.scores(pupil, unit, work.code) or {CODE_POINTS[work.code]}
            prose = self.scores(pupil, unit, work.prose) if work.prose else {0}
            if len(code) != 1 or len(prose) != 1:
                return None
            points = sum(code) + sum(prose)
            total += points * max(0, 100 - self.percent_off(pupil, week, unit, work)) / 100
        return round(total, 2)

    def has_handed_in(self, pupil, week):
        return any(self.counted(pupil, week, unit) for unit in self.units[week])
