"""The commands by which the instructor answers what the classroom can't know."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from ..classroom import folders
from ..classroom.attempts import Attempt
from ..classroom.current import Current, derive, settle
from ..classroom.entries import (
    Action,
    Decided,
    Download,
    Forgotten,
    HandMark,
    Identified,
    Marked,
    Moved,
    Roster,
)
from ..classroom.hand_marks import HandMarks
from ..classroom.history import History
from ..classroom.opening import opened
from ..classroom.settings import Classroom
from ..classroom.students import Student
from ..classroom.totals import Line, format_points
from ..classroom.which_attempt import Submission
from ..course import CourseError
from . import grading_run
from .grade import bring_up_to_date
from .printing import say, say_list


def attempts(classroom: Classroom, who: str, decisions: dict[Action, int]) -> None:
    """List a student's attempts, after deciding about those with these numbers."""
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        student = derive(classroom, ledger).roll.one(who)
        for action, number in decisions.items():
            attempt = _numbered(ledger.history, number)
            if attempt not in student.attempts:
                raise CourseError(f"Attempt {number} is not {student.display_name}'s.")
            ledger.add(Decided(attempt.id, action))
        if decisions:
            bring_up_to_date(classroom, ledger)
        current = derive(classroom, ledger)
        _list(current, current.roll.at(student.anchor) or student)


def identify(classroom: Classroom, number: int, names: tuple[str, ...], is_new: bool) -> None:
    if (is_new and len(names) > 1) or not (is_new or names):
        raise CourseError("Name the student, or each member of the group; or give --new [NAME].")
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        attempt, roll = _numbered(ledger.history, number), derive(classroom, ledger).roll
        if is_new:
            ledger.add(Identified(attempt.id, (), names[0] if names else ""))
        else:
            ledger.add(Identified(attempt.id, tuple(roll.one(name).anchor for name in names)))
        owners = [s for s in derive(classroom, ledger).roll.students if attempt in s.attempts]
        whom = " and ".join(student.display_name for student in owners)
        say(f"Attempt {number}, {attempt.file}, is by {whom}.")
        bring_up_to_date(classroom, ledger)


def inputs(classroom: Classroom, forget: int | None) -> None:
    """List the downloads and sheets, after forgetting the one with this number."""
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        numbers = dict.fromkeys(map(_identity, ledger.history.every_input()))
        if forget is not None:
            if not 0 < forget <= len(numbers):
                raise CourseError(f"There is no input {forget}. `bayes-course inputs` lists them.")
            ledger.add(Forgotten(*list(numbers)[forget - 1]))
            bring_up_to_date(classroom, ledger)
        standing = {_identity(entry): entry for entry in ledger.history.inputs}
    lines = [
        f"{number}. {_as_listed(standing[identity])}"
        for number, identity in enumerate(numbers, 1)
        if identity in standing
    ]
    say_list("The downloads and sheets that count:", lines or ["none"], most=None)


def _identity(entry: Download | Roster) -> tuple[str, tuple[str, ...]]:
    return entry.digest, entry.units


def _as_listed(entry: Download | Roster) -> str:
    size = (
        f"{len(entry.attempts)} files"
        if isinstance(entry, Download)
        else f"{len(entry.people)} students"
    )
    return f"{entry.name}: {size}, for {', '.join(entry.units) or 'no unit'}"


def rescale(classroom: Classroom, keep: bool) -> None:
    """Settle the hand marks that were given out of other points than their questions now have."""
    with opened(classroom) as ledger, grading_run.workers(None) as pool:
        folders.record_changes(classroom, ledger)
        with grading_run.grader_for(settle(classroom, ledger)) as grader:
            grader.grade(grader.out_of_date(try_again=False), pool)
            totals = grading_run.write_everything(grader).totals
        lines = [line for total in totals for line in total.lines if line.needs_rescaling]
        ledger.add(*(_rescaled(line, keep) for line in lines))
        say(f"{'Kept' if keep else 'Rescaled'} {len(lines)} marks.")
        bring_up_to_date(classroom, ledger)


def _rescaled(line: Line, keep: bool) -> Marked:
    assert line.marked and line.hand_mark.score
    old, out_of = line.hand_mark, line.mark.out_of
    score = line.hand_mark.score * (1 if keep else out_of / line.marked.out_of)
    mark = HandMark(round(score, 4), old.extra, old.comment)
    return msgspec.structs.replace(line.marked, out_of=out_of, mark=mark)


def _numbered(history: History, number: int) -> Attempt:
    for attempt in history.attempts.values():
        if history.numbers[attempt.id] == number:
            return attempt
    raise CourseError(f"There is no attempt {number}. `bayes-course attempts STUDENT` lists them.")


def _list(current: Current, student: Student) -> None:
    history = current.ledger.history
    ids = dict.fromkeys(value for person in student.rows for value in person.ids)
    say(f"\n{', '.join([student.display_name, *ids])}")
    hand_marks = HandMarks(history)
    for submission in (s for s in current.submissions if s.student is student):
        marks = hand_marks.given_to(submission)
        lines = [_describe(current, submission, each, marks) for each in submission.attempts]
        say_list(f"{submission.unit}:", [line for group in lines for line in group], most=None)
    moves = [m for m in history.all(Moved) if current.roll.at(m.student) is student]
    say_list("Their totals have moved:", [f"{m.when}: {m.line}" for m in moves], most=None)
    if student.attempts:
        say(f"\nEach file is in {current.classroom.folder / 'files'}, under the name in brackets.")
    else:
        say("Nothing has been handed in.")


def _describe(
    current: Current, submission: Submission, attempt: Attempt, marks: list[Marked]
) -> Iterator[str]:
    date = datetime.fromtimestamp(attempt.modified).isoformat(" ", "minutes")
    when = submission.times.get(attempt.id, "").replace("T", " ") or f"dated {date}"
    number = current.ledger.history.numbers[attempt.id]
    yield f"{number}. {_standing(submission, attempt)}: {attempt.file}, {when} [{attempt.digest}]"
    for entry in (entry for entry in marks if entry.version == attempt.version):
        score = format_points(entry.mark.score) or "no score"
        comment = f", “{entry.mark.comment}”" if entry.mark.comment else ""
        whose = "" if entry.student == submission.student.key else f", given under {entry.student}"
        yield f"- {entry.question} by hand: {score} of {entry.out_of:g}{whose}{comment}"


def _standing(submission: Submission, attempt: Attempt) -> str:
    counted = submission.counted
    if attempt.work in submission.withdrawn:
        return "withdrawn"
    if counted and attempt.id == counted.id:
        if submission.problem:
            return "in review"
        return "COUNTS, by your choice" if submission.is_chosen else "COUNTS"
    if attempt.problem:
        return f"can't be graded ({attempt.problem})"
    if counted and attempt.work == counted.work:
        return "the same work"
    if attempt.is_stray:
        return "held, from another assignment's download"
    return "does not count" if attempt.worked_in else "blank"
