"""classroom/submitted/STUDENT/UNIT/: a copy of the attempt that counts, as nbgrader lays it out.

Others write there too. nbgrader's exchange collects into it, and the instructor may add a file to a
folder or delete the folder. Such changes are recorded before any folder is written again.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from .. import files
from ..lms import archives, plain
from ..lms.people import Sender
from .assignments import UNKNOWN
from .attempts import Attempt, FileStore
from .downloads import Recorder
from .entries import Action, Decided, Download, Entry
from .inspecting_files import Examiner
from .ledger import Ledger
from .settings import Classroom
from .which_assignment import Scope
from .which_attempt import Submission

TABLE = "folder"


@dataclass(frozen=True)
class Folder:
    """What a folder held when we last looked."""

    attempts: tuple[str, ...] = ()  # their ids, ending with the one that counts
    listing: str | None = None  # a digest of its files' names, sizes and dates; None while writing
    timestamp: str = ""  # the digest of the exchange's file in it


def record_changes(classroom: Classroom, ledger: Ledger) -> None:
    """Record whatever others have put in, changed in or deleted from classroom/submitted/."""
    table, top = ledger.table(TABLE, Folder), classroom.folder / "submitted"
    listings = _listings(top, {*classroom.plan.units, UNKNOWN})
    entries: list[Entry] = []
    folders, examiner = {}, None
    for name, before in table.items.items():
        is_a_unit = name.rpartition("/")[2] in (*classroom.plan.units, UNKNOWN)
        if name in listings or not is_a_unit:
            folders[name] = before
        elif before.listing:
            entries += [Decided(id_, Action.WITHDRAW) for id_ in before.attempts]
    for name, listing in listings.items():
        known = folders.get(name)
        if not known or known.listing not in (None, listing):
            examiner = examiner or Examiner(classroom.solutions)
            found = read_folder(classroom, examiner, top / name, *name.split("/"))
            shown = ledger.history.attempts.get(known.attempts[-1]) if known else None
            new, folder = _as_changed(found, known, shown)
            folders[name] = replace(folder, listing=listing)
            if new:
                entries.append(as_download(new))
    with ledger.together():
        ledger.add(*entries)
        table.replace(folders)


def as_download(attempts: list[Attempt]) -> Download:
    digest = files.digest([attempt.id for attempt in attempts])
    units = tuple({attempts[0].unit} - {UNKNOWN})
    marked = tuple(replace(attempt, download=digest) for attempt in attempts)
    return Download(digest, "classroom/submitted", units, marked)


def _listings(top: Path, units: set[str]) -> dict[str, str]:
    """The listing of each STUDENT/UNIT folder that has any file in it."""
    students = [entry for entry in os.scandir(top) if entry.is_dir()] if top.is_dir() else []
    found = {}
    for student in students:
        for unit in os.scandir(student.path):
            if unit.name in units and unit.is_dir() and (listing := listing_of(unit.path)):
                found[f"{student.name}/{unit.name}"] = listing
    return found


def listing_of(folder: str | Path) -> str:
    found = []
    for parent, _, names in os.walk(folder):
        for name in names:
            status = os.lstat(os.path.join(parent, name))
            found.append((name, status.st_size, status.st_mtime_ns))
    return files.digest(sorted(found)) if found else ""


def read_folder(
    classroom: Classroom, examiner: Examiner, folder: Path, student: str, unit: str
) -> list[Attempt]:
    """The attempts in one folder, as if its name were all that is known of their sender."""
    with archives.open_uploads(folder) as uploads:
        timestamp = next((u for u in uploads if u.parts == ("timestamp.txt",)), None)
        sender = Sender(student, lasting_id=student, time=plain.read_timestamp(timestamp))
        placed = [replace(upload, parts=(student, unit, *upload.parts)) for upload in uploads]
        sent = [examiner.examine(sender, upload) for upload in placed]
        return Recorder(classroom, "").attempts(sent, Scope((unit,), (unit,))) if sent else []


def _as_changed(
    found: list[Attempt], known: Folder | None, shown: Attempt | None
) -> tuple[list[Attempt], Folder]:
    """The attempts to record for a folder that has changed, and what it now holds."""
    own = [attempt for attempt in found if not attempt.is_stray]
    if not own:
        return found, known or Folder()
    timestamp = own[0].exchange_files.get("timestamp.txt", "")
    if not (known and shown) or timestamp not in ("", known.timestamp):  # it was collected
        return found, Folder(tuple(attempt.id for attempt in own), timestamp=timestamp)
    different = [attempt for attempt in own if attempt.version != shown.version]
    if not different:
        return [], known
    new = max(different, key=lambda a: (not a.problem, a.digest != shown.digest, a.modified))
    amendment = replace(
        new,
        id=files.digest(new.id, shown.id),
        sender=shown.sender,
        units=shown.units if shown.unit in shown.units else (shown.unit,),
        file=shown.file,
        amends=shown.work,
    )
    return [amendment], replace(known, attempts=(*known.attempts, amendment.id))


def write_all(classroom: Classroom, ledger: Ledger, submissions: list[Submission]) -> None:
    """Make the folders hold the attempts that count, and remove those of which none does."""
    table, top = ledger.table(TABLE, Folder), classroom.folder / "submitted"
    wanted = {f"{s.student.key}/{s.unit}": s for s in submissions if s.counted}
    folders, stale = {}, set()
    for name, submission in wanted.items():
        assert submission.counted and submission.original
        counted, known = submission.counted, table.items.get(name, Folder())
        if known.listing and counted.id in known.attempts:
            others = [id_ for id_ in known.attempts if id_ != counted.id]
            folders[name] = replace(known, attempts=(*others, counted.id))
        else:
            stale.add(name)
            ids = tuple(dict.fromkeys([submission.original.id, counted.id]))
            folders[name] = Folder(ids, None, exchange_files(submission).get("timestamp.txt", ""))
    units = {*classroom.plan.units, UNKNOWN}
    unwanted = {name for name in table.items if name.rpartition("/")[2] in units} - wanted.keys()
    # Marked first, so that a folder half written or half deleted is never taken as their doing.
    table.update(dict.fromkeys(stale | unwanted, Folder()))
    store = FileStore(classroom.folder)
    for name in stale | unwanted:
        files.remove_folder(top / name, up_to=top)
    for name in stale:
        _write(top / name, wanted[name], store)
        folders[name] = replace(folders[name], listing=listing_of(top / name))
    table.replace({n: f for n, f in table.items.items() if n not in unwanted} | folders)


def exchange_files(submission: Submission) -> dict[str, str]:
    """Those of the last attempt that nbgrader collected, so that it doesn't collect that again."""
    collected = [attempt for attempt in submission.attempts if attempt.exchange_files]
    return max(collected, key=lambda a: a.sender.time).exchange_files if collected else {}


def _write(folder: Path, submission: Submission, store: FileStore) -> None:
    assert submission.counted
    digests = submission.counted.attachments | exchange_files(submission)
    digests[f"{submission.unit}.ipynb"] = submission.counted.digest
    for name, content in store.get_all(digests).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
