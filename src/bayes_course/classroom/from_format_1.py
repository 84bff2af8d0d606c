"""Migrate a classroom of format 1, which kept only each student's last attempt in any detail.

Nothing of format 1 is changed until its backup and the new ledger are both whole. So a migration
that is killed is simply done again.
"""

import contextlib
import csv
import json
import os
import shutil
import sqlite3
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from .. import files
from ..course import CourseError
from ..lms.people import Person, Sender
from ..lms.systems import System
from ..notebooks import reading
from ..notebooks.slicing import Code
from . import changes, folders, ledger
from .assignments import UNKNOWN
from .attempts import Attempt, FileStore, handles_of
from .entries import HandMark, Marked, Named, Purpose, Roster
from .hand_marks import SHOWN_TABLE, Shown, ShownQuestion
from .inspecting_files import Examiner
from .ledger import Ledger
from .settings import Classroom
from .totals import Status

BACKUP = "format-1-backup.zip"
EDITIONS_TABLE = "edition"  # by unit, the questions of each edition that format 1 had accepted
_LEFTOVERS = ("earlier", "feedback", "autograded", "slips")  # the last shows that any are left
_SLACK = 60  # seconds, since a zip's dates are not exact


@dataclass(frozen=True)
class _Sender:
    student: str
    name: str = ""
    system: System = System.FOLDER
    lms_id: str = ""
    time: str = ""
    flagged: bool | None = None
    attempt: int = 0

    def converted(self) -> Sender:
        is_known_by_name = self.system in (System.MOODLE, System.BRIGHTSPACE)
        lasting_ids = {System.BRIGHTSPACE: f"{self.lms_id} {self.name}", System.MOODLE: ""}
        return Sender(
            student=self.name if is_known_by_name else self.student,
            name=self.name,
            system=self.system,
            lms_id=self.lms_id,
            lasting_id=lasting_ids.get(self.system, self.student),
            time=self.time,
            flagged=self.flagged,
            file_number=self.attempt,
        )


@dataclass(frozen=True)
class _Submission:
    key: str
    unit: str
    sender: _Sender
    file: str
    digest: str
    problem: str = ""

    @property
    def handles(self) -> tuple[str, ...]:
        return tuple(handles_of(self.sender.converted(), (self.unit,)))


@dataclass(frozen=True)
class _Mark:
    question: str
    out_of: float
    digest: str = ""


@dataclass(frozen=True)
class _Result:
    marks: list[_Mark] = field(default_factory=list)


@dataclass(frozen=True)
class _Record:
    submission: _Submission
    result: _Result
    set_aside: dict[str, HandMark] = field(default_factory=dict)  # by QUESTION/DIGEST


@dataclass(frozen=True)
class _Roster:
    people: list[Person]
    files: dict[str, str]  # the digest of each student's file when it was given


def migrate(classroom: Classroom) -> None:
    folder = classroom.folder
    _back_up(folder)
    partial = folder / f"{ledger.FILE}.part"
    for path in (partial, partial.with_name(f"{partial.name}-journal")):
        path.unlink(missing_ok=True)
    records = _records(folder)
    with Ledger(partial) as new, new.together():
        _Migration(classroom, new, records).run()
    _note_what_is_shown(folder, records)
    for path in folder.glob("cases/*.json"):
        handout = reading.read(json.loads(path.read_bytes())["handout"].encode())
        files.write(
            folder / "editions" / path.stem / f"{handout.untouched}.json", path.read_bytes()
        )
    (folder / "slips").mkdir(exist_ok=True)
    os.replace(partial, folder / ledger.FILE)


def remove_leftovers(classroom: Classroom) -> None:
    """Once the format is 2. The pages among them are written again."""
    if (classroom.folder / _LEFTOVERS[-1]).exists() and (classroom.folder / BACKUP).exists():
        (classroom.folder / "roster.json").unlink(missing_ok=True)
        for name in _LEFTOVERS:
            shutil.rmtree(classroom.folder / name, ignore_errors=True)


def _back_up(folder: Path) -> None:
    partial = folder / f"{BACKUP}.part"
    new = (BACKUP, ledger.FILE, "files", "editions", ".lock")
    paths = [p for p in folder.rglob("*") if not p.relative_to(folder).parts[0].startswith(new)]
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as backup:
        for path in sorted(paths):
            if path.is_file() and not path.is_symlink():
                backup.write(path, path.relative_to(folder.parent))
    os.replace(partial, folder / BACKUP)


def _records(folder: Path) -> list[_Record]:
    if not (folder / "gradebook.db").exists():
        return []
    with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as database:
        if not database.execute("PRAGMA table_info(bayes_course_record)").fetchall():
            return []
        rows = database.execute("SELECT record FROM bayes_course_record ORDER BY unit, student")
        return [msgspec.json.decode(text, type=_Record) for (text,) in rows]


def _note_what_is_shown(folder: Path, records: list[_Record]) -> None:
    """As shown with no marks, so that those in the gradebook are recorded like any new ones."""
    rows = []
    for record in records:
        old = record.submission
        questions = {m.question: ShownQuestion(m.digest, m.out_of) for m in record.result.marks}
        shown = msgspec.json.encode(Shown(old.handles, old.digest, questions)).decode()
        rows += [(old.key, old.unit, shown)] if old.unit != UNKNOWN else []
    if rows:
        with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as database, database:
            database.execute(SHOWN_TABLE)
            database.executemany("INSERT OR REPLACE INTO bayes_course_shown VALUES (?, ?, ?)", rows)


class _Migration:
    def __init__(self, classroom: Classroom, new: Ledger, records: list[_Record]) -> None:
        self._classroom, self._ledger, self._records = classroom, new, records
        self._folder, self._examiner = classroom.folder, Examiner(classroom.solutions)
        self._slips = {
            (path.parent.name, path.stem): msgspec.json.decode(path.read_bytes(), type=_Submission)
            for path in self._folder.glob("slips/*/*.json")
        }
        self._attempts: dict[tuple[str, str], list[Attempt]] = defaultdict(list)  # by key and unit

    def run(self) -> None:
        self._add_attempts()
        self._add_rosters()
        self._ledger.add(*(entry for record in self._records for entry in self._set_aside(record)))
        self._add_editions()
        self._add_totals()

    def _add_attempts(self) -> None:
        table = {}
        for unit in [*self._examiner.units, UNKNOWN]:
            for folder in sorted(self._folder.glob(f"earlier/*/{unit}/*")):
                key = folder.parent.parent.name
                self._attempts[key, unit] += map(_as_replaced, self._read(folder, key, unit))
            for folder in sorted(self._folder.glob(f"submitted/*/{unit}/")):
                key = folder.parent.name
                if found := self._read(folder, key, unit):
                    self._attempts[key, unit] += found
                    table[f"{key}/{unit}"] = folders.Folder(
                        attempts=tuple(attempt.id for attempt in found),
                        listing=folders.listing_of(folder),
                        timestamp=found[0].exchange_files.get("timestamp.txt", ""),
                    )
                    slip = self._slips.get((key, unit))
                    label = slip.sender.student if slip else key
                    self._ledger.add(Named(found[0].handles[0], label, key))
            if all_of_them := [
                a for (_, u), each in self._attempts.items() if u == unit for a in each
            ]:
                self._ledger.add(folders.as_download(all_of_them))
        self._ledger.table(folders.TABLE, folders.Folder).update(table)

    def _read(self, folder: Path, key: str, unit: str) -> list[Attempt]:
        """A folder that has a slip was not collected by nbgrader, unless it has since been."""
        found = folders.read_folder(self._classroom, self._examiner, folder, key, unit)
        found = [replace(a, modified=a.modified - _SLACK) for a in found if not a.is_stray]
        slip = self._slips.get((key, unit))
        if not slip or not found or found[0].sender.time:
            return found
        attempt = max(found, key=lambda a: (not a.problem, a.copy_number, a.modified))
        if attempt.digest == slip.digest:
            problem = slip.problem.removeprefix(f"{slip.file}: ").removesuffix(".")
            attempt = replace(attempt, file=slip.file, problem=problem)
        return [replace(attempt, sender=slip.sender.converted())]

    def _add_rosters(self) -> None:
        """The one for any unit is the last that was given, which is usually among the others."""
        path = self._folder / "roster.json"
        old = (
            msgspec.json.decode(path.read_bytes(), type=dict[str, _Roster]) if path.exists() else {}
        )
        who = {unit: [(p.name, p.ids) for p in roster.people] for unit, roster in old.items()}
        if list(who.values()).count(who.get("", [])) > 1:
            del old[""]
        for unit in sorted(old, key=lambda unit: who[unit] == who.get("")):
            people = tuple(map(_with_lasting_id, old[unit].people))
            timed = [
                attempt.id
                for key, digest in old[unit].files.items()
                for attempt in self._attempts[key, unit]
                if attempt.digest == digest
            ]
            digest = files.digest([(p.name, p.ids, p.lms_id) for p in people])
            units = (unit,) if unit else ()
            self._ledger.add(
                Roster(digest, "roster.json", units, Purpose.ALONE, people, frozenset(timed))
            )

    def _set_aside(self, record: _Record) -> Iterator[Marked]:
        old = record.submission
        points = {mark.question: mark.out_of for mark in record.result.marks}
        for answer, mark in record.set_aside.items():
            question, _, digest = answer.partition("/")
            earlier = self._attempts[old.key, old.unit]
            versions = [a.version for a in earlier if digest in (a.digest, self._code(a, question))]
            version = versions[-1] if versions else ""
            out_of = points.get(question, 0)
            yield Marked(old.key, old.unit, question, old.handles, version, digest, out_of, mark)

    def _code(self, attempt: Attempt, question: str) -> str:
        """The digest that format 1 gave to an answer in code."""
        try:
            notebook = reading.read(FileStore(self._folder).get(attempt.digest))
        except CourseError:
            return ""
        return files.digest("\n\n".join(Code(notebook.code()).slice(question).program))

    def _add_editions(self) -> None:
        editions: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for record in self._records:
            if questions := [mark.question for mark in record.result.marks]:
                editions[record.submission.unit][reading.edition_of(questions)] = questions
        self._ledger.table(EDITIONS_TABLE, dict[str, list[str]]).update(editions)

    def _add_totals(self) -> None:
        """Those that the instructor last saw, so that any that now move are reported."""
        path, told = self._folder / "grades.csv", {}
        anchors = {
            (r.submission.sender.student, r.submission.unit): r.submission.handles[0]
            for r in self._records
        }
        for row in csv.DictReader(
            path.read_text("utf-8-sig", "replace").splitlines(True) if path.exists() else []
        ):
            # A spreadsheet may have saved it since, in any shape.
            with contextlib.suppress(KeyError, ValueError, TypeError):
                anchor = anchors[row["student"], row["assignment"]]
                told[f"{anchor} {row['assignment']}"] = changes.Told(
                    anchor=anchor,
                    name=row["name"] or row["student"],
                    unit=row["assignment"],
                    status=Status(row["status"]),
                    score=float(row["score"]) if row["score"] else None,
                    max_score=float(row["max_score"]),
                    code_score=float(row["auto_score"] or 0) - float(row["late_penalty"]),
                    work=changes.NOT_RECORDED,
                )
        self._ledger.table(changes.TABLE, changes.Told).update(told)


def _as_replaced(attempt: Attempt) -> Attempt:
    sender = replace(attempt.sender, time="", flagged=None, file_number=0)
    id_ = files.digest(attempt.id, "replaced")
    return replace(attempt, id=id_, sender=sender, exchange_files={}, was_replaced=True)


def _with_lasting_id(person: Person) -> Person:
    lasts = person.system in (System.CANVAS, System.BLACKBOARD)
    return replace(person, lasting_id=person.lms_id if lasts else "")
