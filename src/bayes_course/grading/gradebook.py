"""nbgrader's gradebook, in which formgrader shows the grader's marks and people enter their own."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import msgspec
import sqlalchemy as sql

from ..checking.states import State
from ..classroom import hand_marks
from ..classroom.assignments import UNKNOWN
from ..classroom.entries import HandMark, Marked
from ..classroom.hand_marks import Shown, ShownQuestion
from ..classroom.settings import Classroom
from ..classroom.totals import Line, Total
from .answer_key import AnswerKey
from .nbgrader_internals.database import Database, Entry, Key

_WRITE = sql.text("INSERT OR REPLACE INTO bayes_course_shown VALUES (:student, :unit, :json)")
_DELETE = sql.text("DELETE FROM bayes_course_shown WHERE student = :student AND unit = :unit")


class Gradebook:
    """classroom/gradebook.db, to use in a `with` block."""

    def __init__(self, classroom: Classroom) -> None:
        self._database = Database(classroom.folder / "gradebook.db", classroom.course_id)
        self._session = self._database.session
        self._session.execute(sql.text(hand_marks.SHOWN_TABLE))
        self._session.commit()
        rows = self._session.execute(sql.text("SELECT * FROM bayes_course_shown"))
        decoder = msgspec.json.Decoder(Shown)
        self._shown = {(student, unit): decoder.decode(text) for student, unit, text in rows}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def register(self, key: AnswerKey) -> None:
        """Enter a unit's questions and points, and commit. Its totals can then be shown."""
        self._database.register_unit(key.unit, key.questions, key.exercises)

    def show_again(self, key: Key) -> None:
        """Have `show` write this submission, whose grader's marks something else has changed."""
        if key in self._shown:
            self._shown[key] = replace(self._shown[key], fingerprint="")

    def due_dates(self) -> dict[str, str]:
        return self._database.due_dates()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One transaction, in which nobody can enter a mark between our reading and our writing."""
        self._session.execute(_DELETE, {"student": "", "unit": ""})  # any write takes the lock
        yield
        self._session.commit()

    def newly_entered(self) -> list[Marked]:
        """The marks that people have entered, changed or cleared since `show`."""
        entered = self._database.hand_marks()
        return [
            entry
            for key, shown in sorted(self._shown.items())
            for entry in hand_marks.newly_entered(*key, shown, entered.get(key, {}))
        ]

    def show(self, totals: list[Total], entered: list[Marked]) -> None:
        """Make the gradebook hold these totals and no others. `entered` has been recorded."""
        wanted = {(t.who.key, t.unit): t for t in totals if t.submission and t.unit != UNKNOWN}
        touched = {(entry.student, entry.unit) for entry in entered}
        names = {student: shown.name for (student, _), shown in self._shown.items()}
        for student, unit in self._shown.keys() - wanted.keys():
            self._database.remove((student, unit))
            self._session.execute(_DELETE, {"student": student, "unit": unit})
            names.pop(student, None)
        for key, total in wanted.items():
            before = self._shown.get(key)
            if before and before.fingerprint == total.fingerprint and key not in touched:
                continue
            self._database.add_student(total.who.key)
            if total.name and total.name != names.get(total.who.key):  # or it may be a correction
                self._database.set_name(total.who.key, total.name)
                names[total.who.key] = total.name
            self._show_one(key, total, before)

    def _show_one(self, key: Key, total: Total, before: Shown | None) -> None:
        assert total.submission and total.submission.counted
        attempt = total.submission.counted
        questions = {line.mark.question: _as_shown(line) for line in total.lines}
        shown = Shown(
            tuple(attempt.sources), attempt.version, questions, total.name, total.fingerprint
        )
        entries = dict.fromkeys(self._database.questions(total.unit), Entry(0, HandMark()))
        for line in total.lines:
            name = line.mark.question
            old = before.questions.get(name) if before else None
            entries[name] = Entry(
                auto_score=0 if line.is_dropped else line.mark.points,
                hand_mark=questions[name].mark,
                unanswered=line.mark.state == State.NOT_ATTEMPTED,
                is_new_answer=bool(
                    old and (old.answer, old.out_of) != (line.mark.digest, line.mark.out_of)
                ),
            )
        self._database.write_entries(key, entries, total.late_penalty)
        text = msgspec.json.encode(shown).decode()
        self._session.execute(_WRITE, {"student": key[0], "unit": key[1], "json": text})


def _as_shown(line: Line) -> ShownQuestion:
    """A score that no longer counts is left out, so that formgrader asks for it again."""
    mark = line.hand_mark
    if line.is_dropped or line.needs_rescaling:
        mark = HandMark(comment=mark.comment)
    return ShownQuestion(line.mark.digest, line.mark.out_of, mark, line.marked)
