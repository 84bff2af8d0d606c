"""nbgrader's gradebook, written in batches, with one table of our own beside its tables."""

import json
import os
from collections import defaultdict
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy as sql
from nbgrader import api, dbutil
from sqlalchemy.dialects import sqlite

from ..classroom.records import HandMark, Key, Record
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN
from ..publishing.steps import CHECK
from .answer_key import AnswerKey

_records = sql.Table(
    "bayes_course_record",
    sql.MetaData(),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("unit", sql.Text, primary_key=True),
    sql.Column("record", sql.Text, nullable=False),
)
_grade, _comment = api.Grade.__table__, api.Comment.__table__
_notebook, _handed = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
# formgrader sums each notebook's grades, which without these takes a pass over all of them.
_INDEXES = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}
# formgrader writes names into its pages unescaped.
_INERT = str.maketrans('<>"&', "‹›”+")


class Gradebook(api.Gradebook):
    def __init__(self, classroom: Classroom) -> None:
        path = classroom.folder / "gradebook.db"
        if not path.exists():
            _create(path)
        super().__init__(sql.URL.create("sqlite", database=str(path)), classroom.course_id)
        _records.create(self.engine, checkfirst=True)
        for table, column in _INDEXES.items():
            self.db.execute(
                sql.text(f"CREATE INDEX IF NOT EXISTS {table}_by ON {table} ({column})")
            )
        self.db.commit()
        self._cells: dict[str, tuple[str, str, dict[str, str], dict[str, str]]] = {}

    def __enter__(self) -> "Gradebook":
        return self

    def register(self, answer_key: AnswerKey) -> None:
        """Make the gradebook's assignment match the unit, even one that has submissions."""
        assignment = self.db.query(api.Assignment).filter_by(name=answer_key.unit).first()
        assignment = assignment or api.Assignment(answer_key.unit, course_id=self.course_id)
        notebook = next(iter(assignment.notebooks), None)
        notebook = notebook or api.Notebook(
            name=answer_key.unit, assignment=assignment, kernelspec="{}"
        )
        self.db.add(notebook)
        graded = {cell.name.removesuffix(CHECK): cell for cell in notebook.grade_cells}
        answered = {cell.name: cell for cell in notebook.solution_cells}
        for name in answer_key.questions.keys() - graded.keys():
            cell, kind = (
                (name + CHECK, "code") if name in answer_key.private else (name, "markdown")
            )
            graded[name] = api.GradeCell(name=cell, cell_type=kind, notebook=notebook)
            answered[name] = api.SolutionCell(name=name, notebook=notebook)
            self.db.add_all([graded[name], answered[name]])
        for name, cell in graded.items():
            cell.max_score = answer_key.questions.get(
                name, 0
            )  # a dropped question counts for nothing
        self.db.commit()
        ids = [{name: cell.id for name, cell in cells.items()} for cells in (graded, answered)]
        self._cells[answer_key.unit] = assignment.id, notebook.id, ids[0], ids[1]

    def records(self, only: Key | None = None) -> dict[Key, Record]:
        query = sql.select(_records.c.record)
        if only:
            query = query.filter_by(student=only[0], unit=only[1])
        found = {}
        for text in self.db.scalars(query):
            record = msgspec.json.decode(text, type=Record)
            found[record.key] = record
        return found

    def by_hand(self, only: Key | None = None) -> dict[Key, dict[str, HandMark]]:
        query = """
            SELECT s.student_id, a.name, c.name, {columns} FROM {table} t
            JOIN base_cell c ON c.id = t.cell_id
            JOIN submitted_notebook n ON n.id = t.notebook_id
            JOIN submitted_assignment s ON s.id = n.assignment_id
            JOIN assignment a ON a.id = s.assignment_id
            WHERE coalesce({columns}, NULL) IS NOT NULL
        """ + (" AND s.student_id = :student AND a.name = :unit" if only else "")
        values = dict(zip(("student", "unit"), only or (), strict=False))
        found: dict[Key, dict[str, HandMark]] = defaultdict(lambda: defaultdict(HandMark))
        scores = sql.text(query.format(table="grade", columns="manual_score, extra_credit"))
        for student, unit, cell, score, extra in self.db.execute(scores, values):
            found[student, unit][cell.removesuffix(CHECK)] = HandMark(score, extra)
        comments = sql.text(query.format(table="comment", columns="manual_comment"))
        for student, unit, cell, comment in self.db.execute(comments, values):
            found[student, unit][cell] = replace(found[student, unit][cell], comment=comment)
        return found

    def save(self, record: Record, before: Record | None) -> Record:
        """Enter a result, uncommitted. A mark given by hand stays with its answer."""
        key, unit = record.key
        # A write comes first, so that formgrader can't enter a mark between our read and write.
        self._upsert(api.Student.__table__, [{"id": key}], "id")
        if name := record.submission.sender.name:
            self.name(key, name)
        if unit != UNKNOWN:
            record = self._save_marks(record, before)
        row = {"student": key, "unit": unit, "record": json.dumps(asdict(record))}
        self._upsert(_records, [row], "student", "unit")
        return record

    def _save_marks(self, record: Record, before: Record | None) -> Record:
        assignment, notebook, graded, answered = self._cells[record.submission.unit]
        handed = self._id(_handed, assignment_id=assignment, student_id=record.submission.key)
        theirs = self._id(_notebook, assignment_id=handed, notebook_id=notebook)
        marks = {mark.question: mark for mark in record.result.marks}
        old = {mark.question: mark.digest for mark in before.result.marks} if before else {}
        set_aside = dict(before.set_aside) if before else {}
        entered = self.by_hand(record.key)[record.key] if before else {}
        grades, comments = [], []
        for name in graded:
            mark, hand = marks.get(name), entered.get(name, HandMark())
            now = mark.digest if mark else None
            if now != old.get(name):
                if hand != HandMark():
                    set_aside[f"{name}/{old.get(name)}"] = hand
                hand = set_aside.pop(f"{name}/{now}", HandMark())
            points = mark.points if mark else 0
            unanswered = mark and mark.state == "not attempted"
            grades.append(
                {"cell_id": graded[name], "notebook_id": theirs, "auto_score": points}
                | {"manual_score": hand.score, "extra_credit": hand.extra}
                | {"needs_manual_grade": points is None and hand.score is None}
            )
            comments.append(
                {"cell_id": answered[name], "notebook_id": theirs, "manual_comment": hand.comment}
                | {"auto_comment": "No response." if unanswered else None}
            )
        self._upsert(_grade, grades, "cell_id", "notebook_id")
        self._upsert(_comment, comments, "cell_id", "notebook_id")
        return replace(record, set_aside=set_aside)

    def name(self, key: str, name: str) -> None:
        first, _, last = name.translate(_INERT).rpartition(" ")
        row = {"id": key, "first_name": first.rstrip(","), "last_name": last}
        if first.endswith(","):
            row |= {"first_name": last, "last_name": first.rstrip(",")}
        self._upsert(api.Student.__table__, [row], "id")

    def penalise(self, penalties: dict[Key, float]) -> None:
        """So that nbgrader's own totals and exports agree with ours."""
        update = """
            UPDATE submitted_notebook SET late_submission_penalty = :points WHERE assignment_id = (
                SELECT s.id FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
                WHERE s.student_id = :student AND a.name = :unit)
        """
        rows = [{"student": s, "unit": u, "points": p} for (s, u), p in penalties.items()]
        if rows:
            self.db.execute(sql.text(update), rows)
        self.db.commit()

    def _id(self, table: sql.Table, **columns: str) -> str:
        found = self.db.scalar(sql.select(table.c.id).filter_by(**columns))
        return found or self.db.execute(table.insert(), columns).inserted_primary_key[0]

    def _upsert(self, table: sql.Table, rows: list[dict[str, Any]], *keys: str) -> None:
        self.db.execute(_upsert(table, tuple(rows[0]), keys), rows)


@cache
def _upsert(table: sql.Table, columns: tuple[str, ...], keys: tuple[str, ...]) -> sql.Executable:
    insert = sqlite.insert(table)
    changes = {column: insert.excluded[column] for column in columns}
    return insert.on_conflict_do_update(index_elements=keys, set_=changes)


def _create(path: Path) -> None:
    """As nbgrader would, but whole or not at all, and without its second-long call to alembic."""
    from alembic.script import ScriptDirectory

    partial = path.with_suffix(".part")
    partial.unlink(missing_ok=True)
    engine = sql.create_engine(sql.URL.create("sqlite", database=str(partial)))
    version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    with engine.begin() as db:
        db.execute(sql.text("PRAGMA journal_mode = OFF"))
        db.execute(sql.text("PRAGMA synchronous = OFF"))
        api.Base.metadata.create_all(db)
        db.execute(sql.text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        db.execute(sql.text("INSERT INTO alembic_version VALUES (:version)"), {"version": version})
    engine.dispose()
    os.replace(partial, path)
