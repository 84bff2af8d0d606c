"""What `bayes-course export` does, and what it tells the instructor."""

from dataclasses import replace
from pathlib import Path

from .. import files
from ..classroom import folders, notices, rosters
from ..classroom.assignments import Assignment, Plan
from ..classroom.current import Current, settle
from ..classroom.entries import Purpose
from ..classroom.opening import opened
from ..classroom.settings import Classroom
from ..classroom.term import Term, grades_for
from ..classroom.totals import Total
from ..course import CourseError
from ..lms.detecting import read_sheet
from ..reports.feedback_zip import feedback_zip
from ..reports.grade_sheet import Filled, Request, fill
from ..reports.which_column import Columns
from . import grading_run
from .printing import say, say_list

_LONGEST_NAME = 200  # of a folder, which for many units together would be longer
_NOTHING_GRADED = "Nothing has been graded yet. Run `bayes-course grade PATH` first."
_NO_FEEDBACK = (
    "Not in feedback.zip, as it can't take their kind of file, or has one file for a group whose "
    "marks differ. Send their pages from classroom/feedback/:"
)


def export(
    classroom: Classroom,
    path: Path,
    assignment: str = "",
    units: tuple[str, ...] = (),
    column: str = "",
    points: float | None = None,
    code_only: bool = False,
) -> None:
    """Write a filled-in copy of the sheet at `path`, and the feedback, to classroom/export/."""
    sheet, stated = read_sheet(path), classroom.plan.chosen(assignment, units)
    if not (classroom.folder / "gradebook.db").exists():
        raise CourseError(_NOTHING_GRADED)
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        request = _request(classroom.plan, Columns(sheet, ledger.history), stated, column)
        request = replace(request, points=points, code_only=code_only)
        known = {(roster.digest, roster.units) for roster in ledger.history.rosters}
        if (request.roster.digest, request.roster.units) not in known:
            ledger.add(request.roster)
        current = settle(classroom, ledger)
        totals = _totals(current)

        grades = grades_for(request.assignment, totals)
        filled = fill(current, grades, request)
        packed, without_feedback = feedback_zip(grades)
        folder = classroom.folder / "export" / request.assignment.name[:_LONGEST_NAME]
        copy = folder / f"{path.stem}-filled{path.suffix}"
        files.write(copy, filled.content)
        files.write(folder / "feedback.zip", packed)
        ledger.add(filled.as_entry(request))

        term = Term(current, totals)  # only now, so that it knows whom the sheet excuses
        grading_run.write_reports(current, term)
        grading_run.report_changes(current, term)
    _report(filled, request)
    say_list(_NO_FEEDBACK, without_feedback, most=None)
    for notice in notices.questions(current, term):
        say_list(notice.heading, notice.lines)
    say(f"\nSheet: {copy}\nFeedback: {folder / 'feedback.zip'}")


def _request(plan: Plan, columns: Columns, stated: Assignment | None, wanted: str) -> Request:
    """Which assignment goes in which column. `wanted` is part of its heading, or ""."""
    sheet, history = columns.sheet, columns.history
    graded = plan.having(history.units)
    assignment = stated or _the_assignment(columns, wanted, graded, plan)
    if awaited := [unit for unit in assignment.units if unit not in history.units]:
        raise CourseError(f"Nothing has been graded for {', '.join(awaited)}.")
    roster = rosters.entry_for(sheet, history, assignment.units, Purpose.EXPORT)
    is_only_one = all(set(each.units) <= set(assignment.units) for each in graded)
    column = columns.choose(assignment, wanted, is_only_one)
    return Request(sheet.sheet, roster, assignment, column, is_named=bool(wanted))


def _totals(current: Current) -> list[Total]:
    with grading_run.grader_for(current) as grader:
        if waiting := grader.out_of_date(try_again=False):
            advice = "Run `bayes-course grade` first."
            raise CourseError(f"{len(waiting)} marks are out of date. {advice}")
        return grading_run.enter_totals(grader)


def _the_assignment(
    columns: Columns, wanted: str, graded: list[Assignment], plan: Plan
) -> Assignment:
    """The graded one that the sheet, or the column that is `wanted`, is for."""
    if not graded:
        raise CourseError(_NOTHING_GRADED)
    if len(graded) == 1:
        return graded[0]
    likely = rosters.assignments_numbered_on(columns.sheet, columns.history, plan)
    if not likely:
        named = columns.headed(wanted) if wanted else None
        likely = [
            assignment
            for assignment in graded
            if any(named is None or each in named for each in columns.surely_for(assignment))
        ]
    if len(likely) != 1:
        names = ", ".join(assignment.name for assignment in graded)
        raise CourseError(f"Say which assignment to export, with --assignment or --unit: {names}.")
    return likely[0]


def _report(filled: Filled, request: Request) -> None:
    kind = "grades for the code of" if request.code_only else "grades for"
    say(
        f"\nFilled in {len(filled.grades)} {kind} {request.assignment.name}, "
        f"out of {filled.maximum:g}, under {request.heading!r}."
    )
    say_list("Changed since we wrote them:", filled.updated, most=None)
    say_list("Replaced, though they were not ours:", filled.replaced, most=None)
    say_list(
        "Kept, as we did not write them. To replace them, name the column with "
        f'--column "{request.heading}":',
        filled.kept,
        most=None,
    )
    say_list("Left as they were:", filled.skipped, most=None)
