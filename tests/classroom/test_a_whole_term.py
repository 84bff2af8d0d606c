"""Terms of six weeks, played at random against a model of the rules. Set TERMS for more of them."""

import csv
import os
import random
import re
from datetime import datetime, timedelta
from itertools import count

import pytest

from helpers import zipped
from term_model import UNIT_POINTS, Model, Pupil, Upload, Work
from term_systems import MOST, SYSTEMS
from tiny_course import UNITS

TERMS = int(os.environ.get("TERMS", 1))  # on each LMS
WEEKS = {1: UNITS[:2], 2: UNITS[2:3], 3: UNITS[3:5], 4: UNITS[5:6], 5: UNITS[6:7], 6: UNITS[7:]}
DUE = {week: datetime(2027, 2, 1, 17) + timedelta(weeks=week) for week in WEEKS}
GROUP_WEEK, NEW_SURNAME_WEEK = 4, 3
NAMES = ["Sam Lee", "Sam Lee", "Ada Ng", "Bo Fir", "Cy Oak", "Dee Yew"]


class Play:
    def __init__(self, course, system, seed):
        self.course, self.rng, self.serials = course, random.Random(seed), count(10)
        groups = ["Otters", "Herons"] * 3
        self.pupils = [Pupil(11 + n, *name.split(), groups[n]) for n, name in enumerate(NAMES)]
        self.lms = SYSTEMS[system](self.pupils, DUE)
        self.model = Model(WEEKS, DUE, self.lms.has_times)
        self.uploads, self.downloads, self.handouts, self.totals = [], [], {}, {}
        self.weeks_graded, self.asked, self.moves = set(), set(), 0
        units = {f"week-{week}": [unit[:2] for unit in units] for week, units in WEEKS.items()}
        due = {f"week-{week}": str(when) for week, when in DUE.items()}
        course.configure(f"c.Assignments.units = {units}", f"c.Deadlines.due = {due}")
        course.configure("c.Deadlines.flat_percent = 10")

    def week(self, week):
        self.now = DUE[week] - timedelta(days=2)
        if week == NEW_SURNAME_WEEK:
            self.pupils[2].surname = "Smith"
        for unit in WEEKS[week]:
            self.handouts[unit] = [self.course.blank(unit)]
        self.course.run("release", self.course.root.parent / "edition", *WEEKS[week])
        for _ in range(2):
            for senders in self.senders(week):
                if self.rng.random() < 0.75:
                    self.upload(senders, week)
            self.download(week)
            self.now += timedelta(days=2)
        steps = [self.resubmit, self.regrade, self.mark, self.mark, self.extend, self.reword]
        for step in self.rng.sample(steps, 4) + [self.catch_up, self.mark, self.export]:
            step(week)

    def senders(self, week):
        if week == GROUP_WEEK and self.lms.has_groups:
            return [tuple(self.pupils[start::2]) for start in (0, 1)]
        return [(pupil,) for pupil in self.pupils]

    def work(self, unit, earlier):
        rng, wording = self.rng, len(self.handouts[unit]) - 1
        if earlier and rng.random() < 0.5:  # the same again, or with only a comment added
            comment = rng.choice([earlier.comment, "tidied"]) if earlier.code != "blank" else ""
            return Work(earlier.code, earlier.prose, comment, earlier.wording)
        if rng.random() < 0.15:
            return Work("blank", "", "", wording)
        prose = rng.choice(["", "It is linear.", "By the rule."])
        return Work(rng.choice(["right", "half", "wrong"]), prose, "", wording)

    def upload(self, senders, week):
        self.now += timedelta(minutes=self.rng.randrange(7, 200))
        is_zip = self.rng.random() < 0.3
        units = self.rng.choice([WEEKS[week]] * 3 + [WEEKS[week][:1]])
        if is_zip:
            units = [unit for earlier in range(1, week + 1) for unit in WEEKS[earlier]]
        theirs = [upload for upload in self.uploads if upload.senders == senders]
        last = {unit: work for upload in theirs for unit, work in upload.work.items()}
        work = {unit: self.work(unit, last.get(unit)) for unit in units}
        self.uploads.append(Upload(next(self.serials), senders, week, self.now, work, is_zip))

    def notebook(self, unit, work):
        handout = self.handouts[unit][work.wording]
        if work.code == "blank":
            return handout
        return self.course.work(unit, work.code, work.prose, work.comment, handout)

    def download(self, week):
        """It is graded now or later, so downloads arrive in any order."""
        uploads = [upload for upload in self.uploads if upload.week == week]
        if not self.lms.keeps_every_upload:
            uploads = list({upload.senders: upload for upload in uploads}.values())
        contents = {}
        for upload in uploads:
            files = {f"{u}.ipynb": self.notebook(u, work) for u, work in upload.work.items()}
            files = {"my-work.zip": zipped(files, upload.time)} if upload.is_zip else files
            for number, (name, content) in enumerate(files.items()):
                date = self.lms.date(upload, self.now)
                contents[self.lms.path(upload, number, name)] = content, date
        if contents:
            roster = self.course.sheet(*self.lms.roster(week, uploads, week == GROUP_WEEK))
            granted = dict(self.lms.extensions)
            self.downloads.append((week, self.course.zip(contents), roster, uploads, granted))
            if self.rng.random() < 0.6:
                self.grade(self.downloads[-1])

    def grade(self, download):
        week, path, roster, uploads, granted = download
        worked, output = self.course.attempt("grade", path, "--roster", roster)
        if not worked:
            assert "Say which assignment" in output
            output = self.course.run(
                "grade", path, "--roster", roster, "--assignment", f"week-{week}"
            )
        assert f"This download is for week-{week}." in output
        self.model.seen.update(uploads)
        self.model.extensions |= {key: when for key, when in granted.items() if key[1] == week}
        self.weeks_graded.add(week)
        self.check(self.answer_questions(output))

    def answer_questions(self, output):
        """Only Brightspace leaves namesakes to a person, who is asked once for the term."""
        last = output
        while asked := re.search(r"Sam Lee (\d+).*: attempt (\d+), may be", last):
            assert type(self.lms).__name__ == "Brightspace" and asked[1] not in self.asked
            self.asked.add(asked[1])
            last = self.course.run("identify", asked[2], f"u_{asked[1]}")
            output += last
        return output

    def resubmit(self, week):
        earlier = self.rng.randint(max(1, week - 1), week)
        self.upload(self.rng.choice(self.senders(earlier)), earlier)
        self.download(earlier)

    def regrade(self, week):
        if self.downloads:
            self.grade(self.rng.choice(self.downloads))

    def catch_up(self, week):
        waiting = [each for each in self.downloads if not self.model.seen.issuperset(each[3])]
        for download in self.rng.sample(waiting, len(waiting)):
            self.grade(download)

    def mark(self, week):
        for marked_week in self.weeks_graded:
            for unit in WEEKS[marked_week]:
                teams = set()
                for pupil in self.rng.sample(self.pupils, 4):
                    upload = self.model.counted(pupil, marked_week, unit)
                    if upload and upload.senders not in teams:
                        teams.add(upload.senders)
                        self.mark_one(pupil, upload, unit)
        if self.weeks_graded and self.rng.random() < 0.5:
            self.check(self.course.run("grade"))
        elif self.weeks_graded:
            self.resubmit(week)
            self.check(self.course.run("grade"))

    def mark_one(self, pupil, upload, unit):
        work, score = upload.work[unit], self.rng.choice([1, 2, 3])
        is_code = not work.prose or self.rng.random() < 0.2
        answer = work.code if is_code else work.prose
        if work.code != "blank" and {score} != self.model.scores(pupil, unit, answer):
            self.course.mark(self.row_of(pupil)["student"], score, unit=unit, code=is_code)
            self.model.marks.append((pupil, upload.senders, unit, answer, score))

    def extend(self, week):
        pupil, until = self.rng.choice(self.pupils), DUE[week] + timedelta(days=2)
        if self.lms.has_extensions:
            self.lms.extensions[pupil, week] = until
            self.download(week)
        elif self.weeks_graded:
            until = until if self.lms.has_times else None
            self.model.extensions[pupil, week] = until
            setting = f"c.Deadlines.extensions.setdefault('week-{week}', {{}})"
            self.course.configure(f"{setting}['{pupil.username}'] = '{until or 'waived'}'")
            self.check(self.course.run("grade"))

    def reword(self, week):
        unit = self.rng.choice(list(self.handouts))
        self.course.edit(unit, "Say why", "Now: Say why")
        self.course.edit(unit, "Twice x", "Just Twice x")
        self.handouts[unit].append(self.course.blank(unit))
        self.course.run("release", self.course.root.parent / "edition", unit)
        if self.weeks_graded:
            output = self.course.run("grade")
            assert "->" not in output
            self.check(output)

    def export(self, week):
        if week not in self.weeks_graded:
            return
        uploads = [upload for upload in self.uploads if upload.week == week]
        sheet = self.course.sheet(*self.lms.sheet(week, uploads, week == GROUP_WEEK))
        self.check(self.course.run("export", sheet))
        with self.course.filled(sheet, f"week-{week}").open(encoding="utf-8") as file:
            rows = list(csv.reader(file))[-len(self.pupils) :]
        for pupil, row in zip(self.pupils, rows, strict=True):
            total, got = self.model.total(pupil, week), row[self.lms.column].replace(",", ".")
            if total is None or not self.model.has_handed_in(pupil, week):
                assert got == ""
            else:
                scaled = total / (UNIT_POINTS * len(WEEKS[week])) * MOST
                assert float(got) == pytest.approx(scaled, abs=0.03)

    def row_of(self, pupil):
        def is_theirs(row):
            number = row["student"].split()[-1]
            is_named = pupil.given in row["name"]
            return is_named and (pupil.given != "Sam" or number in self.lms.numbers(pupil))

        (row,) = filter(is_theirs, self.course.term().values())
        return row

    def check(self, output):
        assert len(self.course.term()) == len(self.pupils)
        reviews = [
            row["note"] for row in self.course.table("grades.csv") if row["status"] == "review"
        ]
        assert all(note.startswith("Teammates were given different") for note in reviews)
        assert "Whose work" not in output.rpartition("In all")[2]
        for pupil in self.pupils:
            row = self.row_of(pupil)
            for week in self.weeks_graded:
                total, text = self.model.total(pupil, week), row[f"week-{week}"]
                assert (float(text) if text else None) == pytest.approx(total, abs=0.011), row
                old = self.totals.get((pupil, week), total)
                self.totals[pupil, week] = total
                if old != total:
                    self.assert_reported(output, row["student"], week, old, total)

    def assert_reported(self, output, student, week, old, new):
        """From what, to what, and why."""
        was = (
            r"([\d.]+ so far|review)"
            if old is None
            else f"{old:g}"
            if old
            else "(0|missing|no grade)"
        )
        now = r"([\d.]+ so far|review)" if new is None else f"{new:g}"
        most = r"( of \d+)?"
        line = rf"{re.escape(student)}\)?, week-{week}: {was}{most} -> {now}{most} \(\w.+\)"
        assert re.search(line, output), (line, output)
        self.moves += 1


@pytest.mark.parametrize("seed", range(TERMS))
@pytest.mark.parametrize("system", SYSTEMS)
def test_no_total_differs_from_the_model_and_no_change_goes_unreported(tiny, system, seed):
    play = Play(tiny, system, f"{system} {seed}")
    for week in WEEKS:
        play.week(week)
    assert play.moves > 15
