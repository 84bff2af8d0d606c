"""From a download to one submission for each student and unit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from .. import course
from ..course import CourseError
from ..files import MB, digest
from ..lms import archives, senders
from ..lms.archives import Upload
from ..lms.people import Person
from ..lms.senders import Sender
from ..notebooks import reading
from ..publishing.units import Unit
from . import submissions
from .settings import Classroom
from .submissions import UNKNOWN, Submission

_MAY_BE_NOTEBOOK = re.compile(r"\.ipynb|\.json$|\.txt$|^[^.]*$", re.I)
_COPY_NUMBER = re.compile(r"(?:\(|copy\s?|[-_ ]v?|attempt|v)(\d{1,3})\)?\.ipynb", re.I)
_NOT_THEIR_WORK = {"attempts", "solutions", "checks", "lessons"}
A_LESSON = "it is a lesson, not the exercises"
_PLAIN = ("folder", "file")


@dataclass(frozen=True)
class Candidate:
    sender: Sender
    upload: Upload
    unit: str = ""
    cells: str = ""  # their digest
    worked_in: bool = True
    problem: str = ""

    @property
    def name(self) -> str:
        return "/".join(self.upload.parts)

    @property
    def damaged(self) -> bool:
        """It was meant as the exercises' notebook, but can't be graded."""
        named = ".ipynb" in self.upload.parts[-1].lower()
        return named and self.problem not in ("", A_LESSON)

    @property
    def order(self) -> tuple[float, int, int, float]:
        """The LMS's time, its attachment number, a copy number in the name, the file's date."""
        time = datetime.fromisoformat(self.sender.time).timestamp() if self.sender.time else 0
        copy = _COPY_NUMBER.search(self.upload.parts[-1])
        return time, self.sender.attempt, int(copy[1]) if copy else 0, self.upload.modified


class Recogniser:
    """Tells a notebook's unit from the functions in it."""

    def __init__(self, solutions: Path) -> None:
        self.units = course.units(solutions)
        self._unit_of = {f: unit for unit in self.units for f in Unit(solutions, unit).checked}

    def examine(self, sender: Sender, upload: Upload) -> Candidate:
        text = ""
        try:
            if not (upload.problem or _MAY_BE_NOTEBOOK.search(upload.parts[-1])):
                raise CourseError(f"it is a {Path(upload.parts[-1]).suffix} file, not a notebook")
            content = upload.read()
            text = content[:MB].decode(errors="replace")
            nb = reading.read(content)
        except CourseError as error:
            unit = self._by_functions(text, "") or self._by_name(upload)
            return Candidate(sender, upload, unit, problem=str(error))
        sources = [cell.source for cell in nb.cells]
        text = "\n".join(sources)
        if re.search(r"^quiz\(\"\d\d/", text, re.M) and not nb.unit:
            return Candidate(sender, upload, problem=A_LESSON)
        if not (unit := self._by_functions(text, nb.unit)):
            problem = "it holds none of this course's exercises"
            return Candidate(sender, upload, self._by_name(upload), problem=problem)
        return Candidate(sender, upload, unit, digest(sources), nb.worked_in)

    def _by_functions(self, text: str, claimed: str) -> str:
        names = set(re.findall(r"(?:def |check\()\s*(\w+)", text))
        votes = Counter(self._unit_of[name] for name in sorted(names & self._unit_of.keys()))
        return claimed if claimed in votes else max(votes, key=votes.__getitem__, default="")

    def _by_name(self, upload: Upload) -> str:
        return next((unit for unit in self.units if unit in "/".join(upload.parts).lower()), "")


def take_in(
    classroom: Classroom, path: Path, unit: str = "", listed: Sequence[Person] = ()
) -> tuple[list[Submission], list[str]]:
    """File what is under `path`. Returns the submissions, and the files that were nobody's.

    `unit` is the unit of any file that doesn't show its own, and `listed` is the roster.
    """
    recogniser = Recogniser(classroom.solutions)
    folders = _folders(classroom)
    filed = [s for f in folders if (s := submissions.read_slip(f))]
    taken = {f.parent.name.casefold(): f.parent.name for f in folders}
    with archives.open_uploads(path) as found:
        usernames = {s.sender.student for s in filed} | {person.student for person in listed}
        sent, nobodys = senders.identify(found, recogniser.units, path.is_file(), usernames)
        if not sent:
            raise CourseError(f"There are no submissions in {path}.")
        people = defaultdict(list)
        for sender, upload in sent:
            people[sender.student, sender.lms_id].append(recogniser.examine(sender, upload))
        worked = [units for theirs in people.values() if (units := _units_worked(theirs))]
        counts = Counter(u for units in worked for u in units)
        usual = [u for u, n in counts.most_common() if 2 * n > counts.most_common(1)[0][1]]
        sure = len(usual) == 1 and counts[usual[0]] >= 0.75 * len(worked)
        guess = unit or (usual[0] if sure else UNKNOWN)
        chosen = [
            choice
            for theirs in people.values()
            for choice in _choose_units(theirs, guess, usual if sure else list(counts))
        ]
        done = []
        for submission, upload in _told_apart(chosen, filed, listed):
            submission = replace(
                submission,
                key=submissions.key_for(submission.sender.student, taken),
                stored_as=f"{submission.unit}.ipynb",
            )
            done.append(_file(classroom, submission, upload))
    for key in {s.key for s in done} - {s.key for s in done if s.unit == UNKNOWN}:
        submissions.retire(classroom, key, UNKNOWN)
    return done, nobodys


def _units_worked(theirs: list[Candidate]) -> set[str]:
    good = [c for c in theirs if not c.problem]
    return {c.unit for c in good if c.worked_in} or {c.unit for c in good}


def _choose_units(
    theirs: list[Candidate], guess: str, expected: list[str]
) -> Iterator[tuple[Submission, Upload]]:
    """Some students hand in the whole course, and some the wrong week's notebook."""
    theirs = [c for c in theirs if not _NOT_THEIR_WORK & set(c.upload.parts[1:])] or theirs
    units = _units_worked(theirs)
    if units and theirs[0].sender.system not in _PLAIN:
        if not units & set(expected):
            wrong = next(c for c in theirs if c.unit in units)
            yield choose([replace(wrong, problem=f"it is the notebook for {wrong.unit}")], guess)
            return
        units &= set(expected)
    fallback = next(iter(units)) if len(units) == 1 else guess
    groups = defaultdict(list)
    for c in theirs:
        if c.damaged or not units or (c.unit in units and not c.problem):
            groups[c.unit or fallback].append(c)
    yield from (choose(group, unit) for unit, group in groups.items())


def choose(attempts: list[Candidate], unit: str) -> tuple[Submission, Upload]:
    """The latest attempt that has work in it."""
    if good := [c for c in attempts if not c.problem]:
        attempts = [c for c in attempts if c.damaged or not c.problem]
    good = [c for c in good if c.worked_in] or good
    # Failing that, the most telling of the files: a notebook rather than a receipt.
    last = max(
        good or attempts, key=lambda c: (c.order[:2], bool(good) or ".txt" not in c.name, c.order)
    )
    problem, notes = f"{last.name}: {last.problem}." if last.problem else "", []
    rivals = [c for c in good if c.cells != last.cells]
    later = [c for c in attempts if c.problem and c.order[:3] > last.order[:3]] if good else []
    if later:
        problem = f"The latest attempt, {later[0].name}, can't be graded: {later[0].problem}."
    elif any(c.order == last.order or c.sender.system == "file" for c in rivals):
        names = ", ".join(c.name for c in [last, *rivals][:5])
        problem = f"Can't tell which of these counts, or whether they are one student's: {names}."
    elif others := [c.name for c in attempts if good and c.cells != last.cells]:
        notes = [f"Graded the latest attempt with work in it, {last.name}, not {others[-1]}."]
    return Submission("", unit, last.sender, last.name, "", problem, notes), last.upload


def _told_apart(
    chosen: list[tuple[Submission, Upload]], filed: list[Submission], listed: Sequence[Person]
) -> Iterator[tuple[Submission, Upload]]:
    """Moodle and Brightspace students go by name. Namesakes get their number as well."""
    known = {(s.unit, s.sender.name, s.sender.lms_id): s.sender.student for s in filed}
    numbers, enrolled = defaultdict(set), Counter(person.name for person in listed)
    for s in [*filed, *(submission for submission, _ in chosen)]:
        numbers[s.unit, s.sender.name].add(s.sender.lms_id)
    for s, upload in chosen:
        sender = s.sender
        if sender.system in ("moodle", "brightspace"):
            shared = len(numbers[s.unit, sender.name]) > 1 or enrolled[sender.name] > 1
            new = f"{sender.name} {sender.lms_id}" if shared else sender.student
            student = known.get((s.unit, sender.name, sender.lms_id), new)
            s = replace(s, sender=replace(sender, student=student))
        yield s, upload


def _file(classroom: Classroom, submission: Submission, upload: Upload) -> Submission:
    try:
        content = upload.read()
    except CourseError:
        content = b""
    submission = replace(submission, digest=submissions.content_digest(content))
    before = submissions.read_slip(submission.folder(classroom))
    if before and before.sender.system == submission.sender.system:
        old, new = (Candidate(s.sender, upload).order[:2] for s in (before, submission))
        if old > new > (0, 0):  # last week's download, graded again
            return before
    submissions.store(classroom, submission, content)
    return submission


def _folders(classroom: Classroom) -> list[Path]:
    return sorted(path for path in classroom.folder.glob("submitted/*/*") if path.is_dir())


def on_file(classroom: Classroom) -> list[Submission]:
    """Everything in classroom/submitted/, whether we or nbgrader's exchange put it there."""
    recogniser = Recogniser(classroom.solutions)
    folders = [f for f in _folders(classroom) if f.name in [*recogniser.units, UNKNOWN]]
    return [found for folder in folders if (found := in_folder(folder, recogniser))]


def in_folder(folder: Path, recogniser: Recogniser) -> Submission | None:
    key, unit = folder.parent.name, folder.name
    slip = submissions.read_slip(folder)
    path = folder / f"{unit}.ipynb"
    if slip and path.is_file() and submissions.content_digest(path.read_bytes()) == slip.digest:
        return slip
    with archives.open_uploads(folder) as found:
        stamp = next((u for u in found if u.parts == ("timestamp.txt",)), None)
        sender = (
            slip.sender if slip and not stamp else Sender(key, time=senders.read_timestamp(stamp))
        )
        attempts = [recogniser.examine(sender, u) for u in found if u is not stamp]
        attempts = [c for c in attempts if not _NOT_THEIR_WORK & set(c.upload.parts)]
        for at, c in enumerate(attempts):
            if c.unit != unit and not c.problem:
                attempts[at] = replace(c, problem=f"it is the notebook for {c.unit}")
            elif not submissions.is_safe(key) or ".zip/" in c.name:
                attempts[at] = replace(c, problem="grade this folder from outside classroom/")
        if not attempts:
            return None
        submission, upload = choose(attempts, unit)
        content = b"" if submission.problem else upload.read()
    digest = submissions.content_digest(content)
    key = submissions.key_for(key, {})
    return replace(submission, key=key, digest=digest, stored_as=submission.file)
