"""nbgrader's tables. We write to them directly, since its API commits after every row."""

import os
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from nbgrader import api, dbutil
from sqlalchemy.dialects import sqlite

from ...classroom.entries import HandMark
from ...publishing.steps import CHECK

Key = tuple[str, str]  # a student's key, and a unit

_STUDENT = api.Student.__table__
_SUBMITTED_ASSIGNMENT = api.SubmittedAssignment.__table__
_SUBMITTED_NOTEBOOK = api.SubmittedNotebook.__table__
_GRADE = api.Grade.__table__
_COMMENT = api.Comment.__table__

# formgrader sums each notebook's grades, which without these takes a pass over all of them.
_INDEXED_COLUMNS = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}
# formgrader writes names into its pages unescaped, so HTML's characters become lookalikes.
_WITHOUT_HTML = str.maketrans('<>"&', "‹›”+")

_SELECT_ENTERED = """
    SELECT submission.student_id, assignment.name, cell.name, {columns}
    FROM {table} entry
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN submitted_notebook notebook ON notebook.id = entry.notebook_id
    JOIN submitted_assignment submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id
    WHERE ({any_entered})
"""


@dataclass(frozen=True)
class Entry:
    """What nbgrader's tables hold for one student's answer to one question."""

    auto_score: float | None  # None if a person must give the points
    hand_mark: HandMark
    unanswered: bool = False
    is_new_answer: bool = False  # so it gets new ids, and a page that shows the old one can't save


@dataclass(frozen=True)
class _UnitIds:
    """The database's ids for a unit, which to nbgrader is an assignment with one notebook."""

    assignment: str
    notebook: str
    grade_cells: dict[str, str]  # by question; scores belong to these
    solution_cells: dict[str, str]  # by question; comments belong to these


class Database:
    """nbgrader's SQLite database, created if need be. Writes last only once they are committed."""

    def __init__(self, path: Path, course_id: str) -> None:
        if not path.exists():
            _create(path)
        self._gradebook = api.Gradebook(_url(path), course_id)
        self.session = self._gradebook.db
        self._units: dict[str, _UnitIds] = {}
        for table, column in _INDEXED_COLUMNS.items():
            index = f"CREATE INDEX IF NOT EXISTS {table}_by ON {table} ({column})"
            self.session.execute(sql.text(index))
        self.session.commit()

    def close(self) -> None:
        self._gradebook.close()

    def register_unit(self, unit: str, points: dict[str, float], exercises: Container[str]) -> None:
        """Make a unit's questions and points match `points`, and commit.

        Unlike nbgrader's own commands, this works on a unit that already has submissions.
        Questions that are not `exercises` are written ones.
        """
        notebook = self._find_or_add_notebook(unit)
        grade_cells = {cell.name.removesuffix(CHECK): cell for cell in notebook.grade_cells}
        solution_cells = {cell.name: cell for cell in notebook.solution_cells}
        for question in points.keys() - grade_cells.keys():
            if question in exercises:
                cell = api.GradeCell(name=question + CHECK, cell_type="code", notebook=notebook)
            else:
                cell = api.GradeCell(name=question, cell_type="markdown", notebook=notebook)
            grade_cells[question] = cell
            solution_cells[question] = api.SolutionCell(name=question, notebook=notebook)
            self.session.add_all([cell, solution_cells[question]])
        for question, cell in grade_cells.items():
            cell.max_score = points.get(question, 0)  # a dropped question counts for nothing
        self.session.commit()
        self._units[unit] = _UnitIds(
            assignment=notebook.assignment_id,
            notebook=notebook.id,
            grade_cells={question: cell.id for question, cell in grade_cells.items()},
            solution_cells={question: cell.id for question, cell in solution_cells.items()},
        )

    def _find_or_add_notebook(self, unit: str) -> api.Notebook:
        assignment = self.session.query(api.Assignment).filter_by(name=unit).first()
        if not assignment:
            assignment = api.Assignment(unit, course_id=self._gradebook.course_id)
        if assignment.notebooks:
            return assignment.notebooks[0]
        notebook = api.Notebook(name=unit, assignment=assignment, kernelspec="{}")
        self.session.add(notebook)
        return notebook

    def questions(self, unit: str) -> list[str]:
        """Every question that a registered unit has, or has ever had."""
        return list(self._units[unit].grade_cells)

    def add_student(self, student: str) -> None:
        """Add a student, unless they are there already. Either way, it counts as a write."""
        self.upsert(_STUDENT, [{"id": student}], unique=("id",))

    def set_name(self, student: str, name: str) -> None:
        """Store a name, written "First Last" or "Last, First", in nbgrader's two columns."""
        name = name.translate(_WITHOUT_HTML)
        if "," in name:
            last, _, first = map(str.strip, name.partition(","))
        else:
            first, _, last = name.rpartition(" ")
        row = {"id": student, "first_name": first, "last_name": last}
        self.upsert(_STUDENT, [row], unique=("id",))

    def due_dates(self) -> dict[str, str]:
        """Those that were set in formgrader, by unit, in ISO format."""
        rows = self.session.execute(sql.select(api.Assignment.name, api.Assignment.duedate))
        return {unit: due.replace(tzinfo=UTC).isoformat() for unit, due in rows if due}

    def hand_marks(self) -> dict[Key, dict[str, HandMark]]:
        """What the tables hold that a person can enter, by submission and then by question."""
        found: dict[Key, dict[str, HandMark]] = defaultdict(dict)
        scores = self._entered("grade", ["manual_score", "extra_credit"])
        for student, unit, cell, score, extra in scores:
            found[student, unit][cell.removesuffix(CHECK)] = HandMark(score, extra)
        for student, unit, question, comment in self._entered("comment", ["manual_comment"]):
            scored = found[student, unit].get(question, HandMark())
            found[student, unit][question] = replace(scored, comment=comment)
        return dict(found)

    def _entered(self, table: str, columns: list[str]) -> Sequence[Any]:
        """Rows of student, unit, cell name and `columns`, where any of those columns is set."""
        any_entered = " OR ".join(f"{column} IS NOT NULL" for column in columns)
        query = _SELECT_ENTERED.format(
            table=table, columns=", ".join(columns), any_entered=any_entered
        )
        return self.session.execute(sql.text(query)).all()

    def write_entries(self, key: Key, entries: dict[str, Entry], late_penalty: float) -> None:
        """Write a student's scores and comments, by question, for a registered unit."""
        student, unit = key
        ids = self._units[unit]
        submission = self._find_or_insert(
            _SUBMITTED_ASSIGNMENT, assignment_id=ids.assignment, student_id=student
        )
        notebook = self._find_or_insert(
            _SUBMITTED_NOTEBOOK, assignment_id=submission, notebook_id=ids.notebook
        )
        this_notebook = _SUBMITTED_NOTEBOOK.update().filter_by(id=notebook)
        self.session.execute(this_notebook, {"late_submission_penalty": late_penalty})
        for question in (name for name, entry in entries.items() if entry.is_new_answer):
            for table, cells in ((_GRADE, ids.grade_cells), (_COMMENT, ids.solution_cells)):
                self.session.execute(
                    table.delete().filter_by(cell_id=cells[question], notebook_id=notebook)
                )
        grades, comments = [], []
        for question, entry in entries.items():
            hand_mark = entry.hand_mark
            grades.append(
                {
                    "cell_id": ids.grade_cells[question],
                    "notebook_id": notebook,
                    "auto_score": entry.auto_score,
                    "manual_score": hand_mark.score,
                    "extra_credit": hand_mark.extra,
                    "needs_manual_grade": entry.auto_score is None and hand_mark.score is None,
                }
            )
            comments.append(
                {
                    "cell_id": ids.solution_cells[question],
                    "notebook_id": notebook,
                    "manual_comment": hand_mark.comment,
                    "auto_comment": "No response." if entry.unanswered else None,
                }
            )
        self.upsert(_GRADE, grades, unique=("cell_id", "notebook_id"))
        self.upsert(_COMMENT, comments, unique=("cell_id", "notebook_id"))

    def remove(self, key: Key) -> None:
        """Remove a student's submission for a unit, and the student if they have no other."""
        student, unit = key
        query = self.session.query(api.SubmittedAssignment).filter_by(student_id=student)
        submissions = query.all()
        for submission in (each for each in submissions if each.assignment.name == unit):
            for notebook in submission.notebooks:
                for table in (_GRADE, _COMMENT):
                    self.session.execute(table.delete().filter_by(notebook_id=notebook.id))
            self.session.execute(
                _SUBMITTED_NOTEBOOK.delete().filter_by(assignment_id=submission.id)
            )
            self.session.execute(_SUBMITTED_ASSIGNMENT.delete().filter_by(id=submission.id))
            if len(submissions) == 1:
                self.session.execute(_STUDENT.delete().filter_by(id=student))

    def upsert(
        self, table: sql.Table, rows: Sequence[Mapping[str, object]], unique: tuple[str, ...]
    ) -> None:
        """Insert rows, or update those that are there with the same `unique` columns."""
        self.session.execute(_upsert_statement(table, tuple(rows[0]), unique), rows)

    def _find_or_insert(self, table: sql.Table, **columns: str) -> str:
        """The id of the row that has these values."""
        if found := self.session.scalar(sql.select(table.c.id).filter_by(**columns)):
            return found
        return self.session.execute(table.insert(), columns).inserted_primary_key[0]


@cache
def _upsert_statement(
    table: sql.Table, columns: tuple[str, ...], unique: tuple[str, ...]
) -> sql.Executable:
    insert = sqlite.insert(table)
    changes = {column: insert.excluded[column] for column in columns}
    return insert.on_conflict_do_update(index_elements=unique, set_=changes)


def _url(path: Path) -> sql.URL:
    return sql.URL.create("sqlite", database=str(path))


def _create(path: Path) -> None:
    """Create the database that nbgrader would, but whole or not at all.

    nbgrader also spends a second running alembic, its migration tool, only to learn the version.
    """
    from alembic.script import ScriptDirectory

    partial = path.with_suffix(".part")
    partial.unlink(missing_ok=True)
    engine = sql.create_engine(_url(partial))
    version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    with engine.begin() as db:
        # An unfinished file is thrown away, so it needs no protection from a crash.
        db.execute(sql.text("PRAGMA journal_mode = OFF"))
        db.execute(sql.text("PRAGMA synchronous = OFF"))
        api.Base.metadata.create_all(db)
        db.execute(sql.text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        db.execute(sql.text("INSERT INTO alembic_version VALUES (:version)"), {"version": version})
    engine.dispose()
    os.replace(partial, path)
