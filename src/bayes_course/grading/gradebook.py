"""The gradebook: a record of each graded submission, and the marks that people give by hand.

It is nbgrader's database, so that formgrader can show it, with one table of ours for the records.
"""

from dataclasses import replace
from typing import Self

import msgspec
import sqlalchemy as sql

from ..checking.states import State
from ..classroom.records import HandMark, Key, Record, answer_id
from ..classroom.results import Mark
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN
from .answer_key import AnswerKey
from .nbgrader_internals import Database, Entry

_RECORDS = sql.Table(
    "bayes_course_record",
    sql.MetaData(),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("unit", sql.Text, primary_key=True),
    sql.Column("record", sql.Text, nullable=False),  # a Record, as JSON
)


class Gradebook:
    """classroom/gradebook.db, to use in a `with` block. What is not committed is discarded."""

    def __init__(self, classroom: Classroom) -> None:
        self._database = Database(classroom.folder / "gradebook.db", classroom.course_id)
        _RECORDS.create(self._database.session.connection(), checkfirst=True)
        self.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def commit(self) -> None:
        self._database.session.commit()

    def records(self, only: Key | None = None) -> dict[Key, Record]:
        """Every stored record, or `only` the one with that key."""
        query = sql.select(_RECORDS.c.record)
        if only:
            student, unit = only
            query = query.filter_by(student=student, unit=unit)
        texts = self._database.session.scalars(query)
        records = [msgspec.json.decode(text, type=Record) for text in texts]
        return {record.key: record for record in records}

    def hand_marks(self) -> dict[Key, dict[str, HandMark]]:
        """What people have entered in formgrader, by submission and then by question."""
        return self._database.hand_marks()

    def register(self, answer_key: AnswerKey) -> None:
        """Enter a unit's questions and points, and commit. Its records can then be saved."""
        self._database.register_unit(answer_key.unit, answer_key.questions, answer_key.private)

    def set_name(self, student: str, name: str) -> None:
        """Set the name that formgrader shows for a student's key."""
        self._database.set_name(student, name)

    def set_late_penalties(self, penalties: dict[Key, float]) -> None:
        """Enter the points lost for lateness, so that nbgrader's totals agree with ours."""
        self._database.set_late_penalties(penalties)

    def save(self, record: Record, before: Record | None) -> Record:
        """Enter a record in place of the one `before`. Returns it with its `set_aside` filled."""
        student, unit = record.key
        # Writing first locks the database, so formgrader can't enter a mark between our reading
        # the hand marks and writing them back.
        self._database.add_student(student)
        if name := record.submission.sender.name:
            self.set_name(student, name)
        if unit != UNKNOWN:
            record = self._save_marks(record, before)
        row = {"student": student, "unit": unit, "record": msgspec.json.encode(record).decode()}
        self._database.upsert(_RECORDS, [row], unique=("student", "unit"))
        return record

    def _save_marks(self, record: Record, before: Record | None) -> Record:
        questions = self._database.questions(record.submission.unit)
        hand_marks: dict[str, HandMark] = {}
        if before:
            entered = self._database.hand_marks(only=record.key).get(record.key, {})
            hand_marks, set_aside = _follow_answers(questions, entered, before, record)
            record = replace(record, set_aside=set_aside)
        marks = {mark.question: mark for mark in record.result.marks}
        entries = {
            question: _entry(marks.get(question), hand_marks.get(question, HandMark()))
            for question in questions
        }
        self._database.write_entries(record.key, entries)
        return record


def _follow_answers(
    questions: list[str], entered: dict[str, HandMark], before: Record, after: Record
) -> tuple[dict[str, HandMark], dict[str, HandMark]]:
    """Keep each hand mark with the answer that it was given for.

    When an answer changes, its hand mark is set aside. It comes back if the answer does.
    Returns the hand marks that now count, by question, and those set aside, by `answer_id`.
    """
    old_digests = {mark.question: mark.digest for mark in before.result.marks}
    new_digests = {mark.question: mark.digest for mark in after.result.marks}
    if _is_same_work(before, after):  # so only our reading of it can have changed
        old_digests |= {name: new_digests[name] for name in old_digests.keys() & new_digests.keys()}
    counting, set_aside = dict(entered), dict(before.set_aside)
    for question in questions:
        old_answer = answer_id(question, old_digests.get(question))
        new_answer = answer_id(question, new_digests.get(question))
        if new_answer == old_answer:
            continue
        if question in counting:
            set_aside[old_answer] = counting.pop(question)
        if new_answer in set_aside:
            counting[question] = set_aside.pop(new_answer)
    return counting, set_aside


def _is_same_work(before: Record, after: Record) -> bool:
    is_same_notebook = before.submission.digest == after.submission.digest
    is_same_problem = before.submission.problem == after.submission.problem
    return is_same_notebook and is_same_problem and before.attachments in ("", after.attachments)


def _entry(mark: Mark | None, hand_mark: HandMark) -> Entry:
    if not mark:  # the question is not in this student's edition
        return Entry(auto_score=0, hand_mark=hand_mark)
    return Entry(mark.points, hand_mark, unanswered=mark.state == State.NOT_ATTEMPTED)
