"""Turn a download into one stored submission for each student and unit.

`take_in` examines every file, chooses the one that counts, and copies it to classroom/submitted/.
`stored_submissions` lists what is there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from .. import course
from ..course import CourseError
from ..files import MB, content_digest, digest
from ..lms import archives, senders
from ..lms.archives import Upload
from ..lms.people import Person
from ..lms.senders import Sender
from ..lms.systems import KNOWN_BY_NAME, WITHOUT_LMS, System
from ..notebooks import reading
from ..publishing.units import Unit
from . import attachments, submissions
from .settings import Classroom
from .submissions import UNKNOWN, Submission

_MAY_BE_NOTEBOOK = re.compile(r"\.ipynb|\.json$|\.txt$|^[^.]*$", re.I)
_COPY_NUMBER = re.compile(r"(?:\(|copy\s?|[-_ ]v?|attempt|v)(\d{1,3})\)?\.ipynb", re.I)
_LESSON_QUIZ = re.compile(r"^quiz\(\"\d\d/", re.M)
_DEFINED_OR_CHECKED = re.compile(r"(?:def |check\()\s*(\w+)")
# Folders that come along when a student hands in their whole copy of the course.
_NOT_THEIR_WORK = {"attempts", "solutions", "checks", "lessons"}
_IS_A_LESSON = "it is a lesson, not the exercises"
_CLEAR_MAJORITY = 0.75  # of the students, for a download to be taken as one unit's


@dataclass(frozen=True)
class Candidate:
    """A file that a student handed in, which may be the one to grade."""

    sender: Sender
    upload: Upload
    unit: str = ""  # or "", if the file doesn't show which
    cells_digest: str = ""
    worked_in: bool = True
    problem: str = ""  # why it can't be graded

    @property
    def name(self) -> str:
        return "/".join(self.upload.parts)

    @property
    def damaged(self) -> bool:
        """Whether it was meant as the exercises' notebook, but can't be graded."""
        named_as_notebook = ".ipynb" in self.upload.parts[-1].lower()
        return named_as_notebook and self.problem not in ("", _IS_A_LESSON)

    @property
    def stated_order(self) -> tuple[float, ...]:
        """Sorts later attempts last, by what the LMS says and then a copy number in the name."""
        copy = _COPY_NUMBER.search(self.upload.parts[-1])
        copy_number = int(copy[1]) if copy else 0
        return *_sending_order(self.sender), copy_number

    @property
    def order(self) -> tuple[float, ...]:
        """As `stated_order`, with ties broken by the file's date."""
        return *self.stated_order, self.upload.modified


def _sending_order(sender: Sender) -> tuple[float, int]:
    """Sorts later attempts last, by the LMS's time and then its number. (0, 0) if it has none."""
    time = datetime.fromisoformat(sender.time).timestamp() if sender.time else 0
    return time, sender.attempt


@dataclass(frozen=True)
class Choice:
    """The file chosen for one student and unit. The submission has no key or digest yet."""

    submission: Submission
    upload: Upload
    others: tuple[Candidate, ...] = ()  # all that the same student sent


class UnitDetector:
    """Tells which unit a file is for, from the exercises' functions in it."""

    def __init__(self, solutions: Path) -> None:
        self.units = course.units(solutions)
        self._unit_of_function = {
            function: unit for unit in self.units for function in Unit(solutions, unit).checked
        }

    def examine(self, sender: Sender, upload: Upload) -> Candidate:
        """Read a file, to find its unit and whether it can be graded."""
        text = ""
        try:
            if not (upload.problem or _MAY_BE_NOTEBOOK.search(upload.parts[-1])):
                raise CourseError(f"it is a {Path(upload.parts[-1]).suffix} file, not a notebook")
            content = upload.read()
            text = content[:MB].decode(errors="replace")
            nb = reading.read(content)
        except CourseError as error:
            unit = self._unit_by_functions(text) or self._unit_by_path(upload)
            return Candidate(sender, upload, unit, problem=str(error))
        sources = [cell.source for cell in nb.cells]
        text = "\n".join(sources)
        if _LESSON_QUIZ.search(text) and not nb.unit:
            return Candidate(sender, upload, problem=_IS_A_LESSON)
        unit = self._unit_by_functions(text, claimed=nb.unit)
        if not unit:
            problem = "it holds none of this course's exercises"
            return Candidate(sender, upload, self._unit_by_path(upload), problem=problem)
        return Candidate(sender, upload, unit, digest(sources), nb.worked_in)

    def _unit_by_functions(self, text: str, claimed: str = "") -> str:
        """The `claimed` unit if any of its functions is in `text`, or else the one with most."""
        functions = set(_DEFINED_OR_CHECKED.findall(text)) & self._unit_of_function.keys()
        votes = Counter(self._unit_of_function[function] for function in sorted(functions))
        if claimed in votes:
            return claimed
        return votes.most_common(1)[0][0] if votes else ""

    def _unit_by_path(self, upload: Upload) -> str:
        path = "/".join(upload.parts).lower()
        return next((unit for unit in self.units if unit in path), "")


def take_in(
    classroom: Classroom, path: Path, unit: str = "", roster: Sequence[Person] = ()
) -> tuple[list[Submission], list[str]]:
    """Store the submissions under `path`. Returns them, and the files that have no sender.

    `unit` is the unit of any file that doesn't show its own.
    """
    detector = UnitDetector(classroom.solutions)
    folders = _submitted_folders(classroom)
    earlier = [found for folder in folders if (found := submissions.read_metadata(folder))]
    usernames = {submission.sender.student for submission in earlier}
    usernames |= {person.student for person in roster}
    with archives.open_uploads(path) as uploads:
        sent, unidentified = senders.identify(uploads, detector.units, path.is_file(), usernames)
        if not sent:
            raise CourseError(f"There are no submissions in {path}.")
        candidates = [detector.examine(sender, upload) for sender, upload in sent]
        choices = _choose_for_class(candidates, unit)
        choices = _number_namesakes(choices, earlier, roster)
        stored = _store_all(classroom, choices)
    _archive_replaced_unknowns(classroom, stored)
    return stored, unidentified


def _choose_for_class(candidates: list[Candidate], stated_unit: str) -> list[Choice]:
    by_student = defaultdict(list)
    for candidate in candidates:
        by_student[candidate.sender.student, candidate.sender.lms_id].append(candidate)
    units_by_student = [_units_worked_in(theirs) for theirs in by_student.values()]
    if main_unit := _main_unit(units_by_student):
        expected = {main_unit}
    else:
        expected = set().union(*units_by_student)
    default_unit = stated_unit or main_unit or UNKNOWN
    choices = []
    for theirs in by_student.values():
        for choice in _choose_for_student(theirs, expected, default_unit):
            choices.append(replace(choice, others=tuple(theirs)))
    return choices


def _units_worked_in(candidates: list[Candidate]) -> set[str]:
    """The units of the gradable notebooks that have work in them, or of all if none has."""
    gradable = [candidate for candidate in candidates if not candidate.problem]
    worked_in = [candidate for candidate in gradable if candidate.worked_in]
    return {candidate.unit for candidate in worked_in or gradable}


def _main_unit(units_by_student: list[set[str]]) -> str:
    """The one unit that a download is clearly for, or "" if there is none."""
    students_in = Counter(unit for units in units_by_student for unit in units)
    if not students_in:
        return ""
    (unit, most), *others = students_in.most_common()
    has_rival = any(count > most / 2 for _, count in others)
    students = sum(1 for units in units_by_student if units)
    return unit if most >= _CLEAR_MAJORITY * students and not has_rival else ""


def _choose_for_student(
    candidates: list[Candidate], expected: set[str], default_unit: str
) -> list[Choice]:
    """One file for each unit that a student handed in.

    Some hand in the whole course, and some the wrong week's notebook. An LMS's download is for
    one assignment, so there only the `expected` units count.
    """
    own_work = [c for c in candidates if _NOT_THEIR_WORK.isdisjoint(c.upload.parts[1:])]
    candidates = own_work or candidates
    units = _units_worked_in(candidates)
    if units and candidates[0].sender.system not in WITHOUT_LMS:
        if units.isdisjoint(expected):
            wrong = next(candidate for candidate in candidates if candidate.unit in units)
            return [_choose_attempt([_as_wrong_unit(wrong)], default_unit)]
        units &= expected
    if len(units) == 1:
        (default_unit,) = units
    by_unit = defaultdict(list)
    for candidate in candidates:
        wanted = candidate.unit in units and not candidate.problem
        if wanted or candidate.damaged or not units:
            by_unit[candidate.unit or default_unit].append(candidate)
    return [_choose_attempt(attempts, unit) for unit, attempts in by_unit.items()]


def _as_wrong_unit(candidate: Candidate) -> Candidate:
    return replace(candidate, problem=f"it is the notebook for {candidate.unit}")


def _choose_attempt(attempts: list[Candidate], unit: str) -> Choice:
    """The latest attempt that has work in it, with a problem if a person must look."""
    gradable = [attempt for attempt in attempts if not attempt.problem]
    if gradable:
        eligible = [attempt for attempt in gradable if attempt.worked_in] or gradable
        chosen = max(eligible, key=lambda attempt: attempt.order)
        notebooks = [attempt for attempt in attempts if attempt.damaged or not attempt.problem]
        problem = _later_attempt_damaged(chosen, notebooks) or _order_unclear(chosen, eligible)
        notes = () if problem else _note_on_passed_over(chosen, notebooks)
    else:
        chosen = max(attempts, key=_order_of_ungradable)
        problem, notes = f"{chosen.name}: {chosen.problem}.", ()
    submission = Submission(
        key="",
        unit=unit,
        sender=chosen.sender,
        file=chosen.name,
        digest="",
        problem=problem,
        notes=notes,
    )
    return Choice(submission, chosen.upload)


def _order_of_ungradable(attempt: Candidate) -> tuple[float, ...]:
    """Of files sent together, a broken notebook tells a person more than the LMS's receipt."""
    may_be_receipt = ".txt" in attempt.name
    return *_sending_order(attempt.sender), not may_be_receipt, *attempt.order


def _later_attempt_damaged(chosen: Candidate, attempts: list[Candidate]) -> str:
    """The problem to report if an attempt after the chosen one can't be graded, or ""."""
    for attempt in attempts:
        if attempt.problem and attempt.stated_order > chosen.stated_order:
            return f"The latest attempt, {attempt.name}, can't be graded: {attempt.problem}."
    return ""


def _order_unclear(chosen: Candidate, eligible: list[Candidate]) -> str:
    """The problem to report if a different notebook has as good a claim, or ""."""
    rivals = [attempt for attempt in eligible if attempt.cells_digest != chosen.cells_digest]
    tied = any(rival.order == chosen.order for rival in rivals)
    # homework.ipynb and homework (1).ipynb may be two students' files.
    loose_files = any(rival.sender.system == System.FILE for rival in rivals)
    if not (tied or loose_files):
        return ""
    names = ", ".join(attempt.name for attempt in [chosen, *rivals][:5])
    return f"Can't tell which of these counts, or whether they are one student's: {names}."


def _note_on_passed_over(chosen: Candidate, attempts: list[Candidate]) -> tuple[str, ...]:
    others = [attempt.name for attempt in attempts if attempt.cells_digest != chosen.cells_digest]
    if not others:
        return ()
    return (f"Graded the latest attempt with work in it, {chosen.name}, not {others[-1]}.",)


def _number_namesakes(
    choices: list[Choice], earlier: list[Submission], roster: Sequence[Person]
) -> list[Choice]:
    """Add the LMS's number to students who are known by name, where two have the same name.

    A student who has handed in this unit before keeps what they were called then.
    """
    called_before = {(s.unit, s.sender.name, s.sender.lms_id): s.sender.student for s in earlier}
    enrolled = Counter(person.name for person in roster)
    lms_ids = defaultdict(set)
    for submission in earlier + [choice.submission for choice in choices]:
        lms_ids[submission.unit, submission.sender.name].add(submission.sender.lms_id)

    def distinct(unit: str, sender: Sender) -> Sender:
        if sender.system not in KNOWN_BY_NAME:
            return sender
        if student := called_before.get((unit, sender.name, sender.lms_id)):
            return replace(sender, student=student)
        if len(lms_ids[unit, sender.name]) > 1 or enrolled[sender.name] > 1:
            return replace(sender, student=f"{sender.name} {sender.lms_id}")
        return sender

    numbered = []
    for choice in choices:
        sender = distinct(choice.submission.unit, choice.submission.sender)
        numbered.append(replace(choice, submission=replace(choice.submission, sender=sender)))
    return numbered


def _store_all(classroom: Classroom, choices: list[Choice]) -> list[Submission]:
    keys = [folder.parent.name for folder in _submitted_folders(classroom)]
    keys_in_use = {key.casefold(): key for key in keys}
    stored = []
    for choice in choices:
        student, unit = choice.submission.sender.student, choice.submission.unit
        key = submissions.key_for(student, keys_in_use)
        if key == student:
            keys_in_use[key.casefold()] = key
        submission = replace(choice.submission, key=key, stored_as=f"{unit}.ipynb")
        stored.append(_store_unless_older(classroom, submission, choice))
    return stored


def _store_unless_older(classroom: Classroom, submission: Submission, choice: Choice) -> Submission:
    """Returns the submission that now counts. An old download doesn't undo a newer attempt."""
    before = submissions.read_metadata(submission.folder(classroom))
    if before and _is_older(submission.sender, than=before.sender):
        return before
    try:
        content = choice.upload.read()
    except CourseError:
        content = b""  # the submission's problem already says why
    submission = replace(submission, digest=content_digest(content))
    submissions.store(classroom, submission, content, _attachments_of(choice))
    return submission


def _attachments_of(choice: Choice) -> attachments.Attachments:
    """What was sent with the chosen notebook or before it. Anything later could be late."""
    sender = choice.submission.sender
    if choice.submission.problem:
        return {}
    in_time = [other for other in choice.others if other.sender.time <= sender.time]
    uploads = [
        (parts, other.upload)
        for other in sorted(in_time, key=lambda other: other.order)
        for parts in senders.original_paths(other.upload.parts, sender.system)
    ]
    notebook = senders.original_paths(choice.upload.parts, sender.system)[0]
    return attachments.beside(notebook, uploads)


def _is_older(sender: Sender, than: Sender) -> bool:
    if sender.system != than.system:
        return False
    order_is_known = _sending_order(sender) > (0, 0)
    return order_is_known and _sending_order(sender) < _sending_order(than)


def _archive_replaced_unknowns(classroom: Classroom, stored: list[Submission]) -> None:
    """A file of no known unit needs no review once its student hands in one that has a unit."""
    still_unknown = {submission.key for submission in stored if submission.unit == UNKNOWN}
    for key in {submission.key for submission in stored} - still_unknown:
        submissions.archive(classroom, key, UNKNOWN)


def _submitted_folders(classroom: Classroom) -> list[Path]:
    return sorted(path for path in classroom.folder.glob("submitted/*/*") if path.is_dir())


def stored_submissions(classroom: Classroom) -> list[Submission]:
    """Everything in classroom/submitted/, whether we or nbgrader's exchange put it there."""
    detector = UnitDetector(classroom.solutions)
    units = {*detector.units, UNKNOWN}
    folders = [folder for folder in _submitted_folders(classroom) if folder.name in units]
    return [found for folder in folders if (found := submission_in(folder, detector))]


def submission_in(folder: Path, detector: UnitDetector) -> Submission | None:
    """The submission in classroom/submitted/STUDENT/UNIT/, or None if it holds no attempt."""
    student, unit = folder.parent.name, folder.name
    recorded = submissions.read_metadata(folder)
    if recorded and _has_digest(folder / f"{unit}.ipynb", recorded.digest):
        return recorded
    # nbgrader collected this folder, or somebody has changed it, so choose among its files.
    with archives.open_uploads(folder) as uploads:
        timestamp = next((u for u in uploads if u.parts == ("timestamp.txt",)), None)
        if recorded and not timestamp:
            sender = recorded.sender
        else:
            sender = Sender(student, time=senders.read_timestamp(timestamp))
        attempts = [
            _checked_against_folder(detector.examine(sender, upload), student, unit)
            for upload in uploads
            if upload is not timestamp and _NOT_THEIR_WORK.isdisjoint(upload.parts)
        ]
        if not attempts:
            return None
        choice = _choose_attempt(attempts, unit)
        content = b"" if choice.submission.problem else choice.upload.read()
    return replace(
        choice.submission,
        key=submissions.key_for(student, {}),
        digest=content_digest(content),
        stored_as=choice.submission.file,
    )


def _has_digest(path: Path, expected: str) -> bool:
    return path.is_file() and content_digest(path.read_bytes()) == expected


def _checked_against_folder(attempt: Candidate, student: str, unit: str) -> Candidate:
    """The attempt, with a problem if it can't be graded where it lies."""
    if attempt.unit != unit and not attempt.problem:
        return _as_wrong_unit(attempt)
    if not submissions.is_safe(student) or ".zip/" in attempt.name:
        return replace(attempt, problem="grade this folder from outside classroom/")
    return attempt
