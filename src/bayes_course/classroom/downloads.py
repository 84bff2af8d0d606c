"""Turn a download into attempts: one for each notebook in it, and for each that is wanting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from .. import files
from ..course import CourseError
from ..lms import archives, detecting
from ..lms.people import Person
from ..lms.systems import System
from . import attachments
from .assignments import UNKNOWN, Assignment
from .attempts import Attempt, FileStore
from .entries import Download
from .history import History
from .inspecting_files import Candidate, Examiner
from .settings import Classroom
from .which_assignment import Scope, scope_of

# Folders that come along when a student hands in their whole copy of the course.
_NOT_THEIR_WORK = {"attempts", "solutions", "checks", "lessons"}
_DOCUMENT = re.compile(r"\.(ipynb(\.\w+)?|pdf|docx?|html?|zip|rar|7z)$", re.I)
_AT_ONCE = 60  # seconds: files whose dates are this close were copied or unzipped together


def read_download(
    classroom: Classroom,
    history: History,
    path: Path,
    stated: Assignment | None,
    people: list[Person],
) -> tuple[Download, list[str]]:
    """The entry for a download, and the files that have no sender. Its files are stored."""
    examiner = Examiner(classroom.solutions)
    known = [*people, *(person for roster in history.rosters[-1:] for person in roster.people)]
    usernames = {attempt.sender.student for attempt in history.attempts.values()}
    usernames.update(*(person.ids for person in known))
    with archives.open_uploads(path) as uploads:
        sent, unidentified = detecting.identify(uploads, examiner.units, path.is_file(), usernames)
        if not sent:
            raise CourseError(f"There are no submissions in {path}.")
        by_student = defaultdict(list)
        for sender, upload in sent:
            by_student[sender.student, sender.lms_id].append(examiner.examine(sender, upload))
        everybodys = list(by_student.values())
        digest = files.digest([_as_listed(file) for theirs in everybodys for file in theirs])
        before = next((each for each in history.downloads if each.digest == digest), None)
        if before and not stated:
            return before, unidentified
        scope = scope_of(list(map(own_work, everybodys)), stated, classroom.plan, history)
        recorder = Recorder(classroom, digest, path.stat().st_mtime if path.is_file() else 0)
        attempts = [each for theirs in everybodys for each in recorder.attempts(theirs, scope)]
    units = scope.units or tuple(sorted({attempt.unit for attempt in attempts} - {UNKNOWN}))
    return Download(digest, path.resolve().name, units, tuple(attempts)), unidentified


def _as_listed(file: Candidate) -> tuple[object, ...]:
    return file.name, file.digest, file.upload.size, file.upload.modified


def own_work(sent: list[Candidate]) -> list[Candidate]:
    """Without the course's own folders, and the notebooks that another only runs."""
    own = [file for file in sent if _NOT_THEIR_WORK.isdisjoint(file.upload.parts[1:])] or sent
    helpers = tuple(name for file in own for name in file.runs)
    return [file for file in own if not file.name.endswith(helpers)] or own


class Recorder:
    """Makes the attempts of one download, and stores their files."""

    def __init__(self, classroom: Classroom, download: str, downloaded: float = 0) -> None:
        self._store = FileStore(classroom.folder)
        self._download, self._downloaded = download, downloaded

    def attempts(self, sent: list[Candidate], scope: Scope) -> list[Attempt]:
        """`sent` is all that one student sent."""
        chosen = list(_attempts_among(own_work(sent), scope))
        dates = [file.upload.modified for file in chosen]
        found = []
        for file in chosen:
            modified = max(date for date in dates if date - file.upload.modified <= _AT_ONCE)
            found.append(self._attempt(file, sent, scope.units or (file.unit,), modified))
        return found

    def _attempt(
        self, file: Candidate, sent: list[Candidate], units: tuple[str, ...], modified: float
    ) -> Attempt:
        try:
            content = file.upload.read()
        except CourseError:
            content = b""  # its problem already says why
        digest = self._store.put(content)
        beside = {name: self._store.put(data) for name, data in _attachments(file, sent).items()}
        # Where the LMS gives the order, a file's date may be only that of the download.
        date = 0 if file.sender.time or file.sender.file_number else modified
        identity = asdict(file.sender), units, file.unit, file.name, digest, beside, date
        return Attempt(
            id=files.digest(identity),
            sender=file.sender,
            units=(UNKNOWN,) if file.unit == UNKNOWN else units,
            unit=file.unit,
            file=file.name,
            digest=digest,
            cells="" if file.problem else file.cells,
            attachments=beside,
            exchange_files={u.parts[-1]: self._store.put(u.read()) for u in _exchange(file, sent)},
            edition=file.edition,
            worked_in=file.worked_in,
            problem=file.problem,
            modified=modified,
            copy_number=file.copy_number,
            download=self._download,
            downloaded=self._downloaded,
        )


def _attempts_among(sent: list[Candidate], scope: Scope) -> Iterator[Candidate]:
    """Each notebook, and for each expected unit that has none, what came in its place."""
    notebooks = [file for file in sent if not file.problem]
    if any(file.worked_in for file in notebooks):  # whole courses are mostly blank
        notebooks = [file for file in notebooks if file.worked_in or file.unit in scope.expected]
    wanted = {file.unit for file in notebooks if file.unit in scope.units}
    damaged = [file for file in sent if file.is_damaged]
    only_unit = scope.units[0] if len(scope.units) == 1 else ""
    if len(wanted) == 1 and len(scope.expected) < 2:
        (only_unit,) = wanted
    damaged = [replace(file, unit=file.unit or only_unit) for file in damaged]
    damaged = [file for file in damaged if file.unit in scope.units]
    yield from notebooks + damaged

    present = wanted | {file.unit for file in damaged}
    others = [file for file in sent if file.unit not in present]
    if present:
        # A my-work.zip holds earlier weeks as a matter of course.
        others = [file for file in others if _DOCUMENT.search(file.name)]
        others = [file for file in others if file.problem or ".zip/" not in file.name.lower()]
    if not others or (present and len(scope.expected) < 2):
        return
    instead = max(others, key=_tells_most)
    problem = instead.problem or f"it is the notebook for {instead.unit}"
    own_unit = instead.unit if instead.unit in scope.units or not scope.units else ""
    for unit in scope.expected or [own_unit or UNKNOWN]:
        if unit not in present:
            yield replace(instead, unit=unit, problem=problem)


def _tells_most(file: Candidate) -> tuple[object, ...]:
    """Of files sent together, a wrong notebook tells a person more than the LMS's receipt."""
    return file.sender.time, bool(_DOCUMENT.search(file.name)), file.worked_in, file.name


def _attachments(notebook: Candidate, sent: list[Candidate]) -> attachments.Attachments:
    """What was sent with the notebook or before it. Anything later could be late."""
    system = notebook.sender.system
    if notebook.problem:
        return {}
    in_time = [file for file in sent if file.sender.time <= notebook.sender.time]
    in_time.sort(key=lambda file: (file.sender.time, file.sender.file_number, file.upload.modified))
    uploads = [
        (parts, file.upload)
        for file in in_time
        for parts in detecting.original_paths(file.upload.parts, system)
        if parts
    ]
    place = detecting.original_paths(notebook.upload.parts, system)[0]
    return attachments.beside(place, uploads, notebook.runs)


def _exchange(notebook: Candidate, sent: list[Candidate]) -> list[archives.Upload]:
    """The files by which nbgrader's exchange returns feedback to this attempt."""
    if notebook.sender.system != System.FOLDER or not notebook.sender.time:
        return []
    paths = [(*notebook.upload.parts[:2], name) for name in attachments.EXCHANGE_FILES]
    found = [file.upload for file in sent if file.upload.parts in paths]
    return [upload for upload in found if not upload.problem and upload.size < 1000]
