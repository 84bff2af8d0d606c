"""What `bayes-course export` does, and what it tells the instructor."""

from pathlib import Path

from .. import files
from ..classroom import folders, notices, rosters
from ..classroom.assignments import Assignment, Plan
from ..classroom.current import settle
from ..classroom.entries import Purpose
from ..classroom.opening import opened
from ..classroom.settings import Classroom
from ..classroom.term import Term, grades_for
from ..course import CourseError
from ..lms.detecting import read_sheet
from ..reports.feedback_zip import feedback_zip
from ..reports.grade_sheet import Filled, Request, fill
from ..reports.which_column import Columns
from . import grading_run
from .printing import say, say_list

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
        columns = Columns(sheet, ledger.history)
        graded = [a for a in classroom.plan.assignments if ledger.history.units & set(a.units)]
        chosen = stated or _the_assignment(columns, column, graded, classroom.plan)
        if awaited := [unit for unit in chosen.units if unit not in ledger.history.units]:
            raise CourseError(f"Nothing has been graded for {', '.join(awaited)}.")
        roster = rosters.entry_for(sheet, ledger.history, chosen.units, Purpose.EXPORT)
        is_only_one = all(set(each.units) <= set(chosen.units) for each in graded)
        target = columns.choose(chosen, column, is_only_one)
        request = Request(sheet.sheet, roster, chosen, target, bool(column), points, code_only)
        is_known = any(
            (r.digest, r.units) == (roster.digest, roster.units) for r in ledger.history.rosters
        )
        ledger.add(*([] if is_known else [roster]))

        current = settle(classroom, ledger)
        with grading_run.grader_for(current) as grader:
            if waiting := grader.out_of_date(try_again=False):
                advice = "Run `bayes-course grade` first."
                raise CourseError(f"{len(waiting)} marks are out of date. {advice}")
            totals = grading_run.enter_totals(grader)

        grades = grades_for(chosen, totals)
        filled = fill(current, grades, request)
        folder = classroom.folder / "export" / chosen.name[:200]
        copy = folder / f"{path.stem}-filled{path.suffix}"
        packed, without_feedback = feedback_zip(grades)
        files.write(copy, filled.content)
        files.write(folder / "feedback.zip", packed)
        ledger.add(filled.as_entry(request))
        term = Term(current, totals)  # only now, so that it knows whom the sheet excuses
        grading_run.write_reports(current, term)
        grading_run.report_changes(current, term)
        questions = notices.questions(current, term)
    _report(filled, request)
    say_list(_NO_FEEDBACK, without_feedback, most=None)
    for notice in questions:
        say_list(notice.heading, notice.lines)
    say(f"\nSheet: {copy}\nFeedback: {folder / 'feedback.zip'}")


def _the_assignment(
    columns: Columns, wanted: str, graded: list[Assignment], plan: Plan
) -> Assignment:
    """The graded one that the sheet, or the column that is `wanted`, is for."""
    if not graded:
        raise CourseError(_NOTHING_GRADED)
    likely = (
        graded
        if len(graded) == 1
        else rosters.assignments_numbered_on(columns.sheet, columns.history, plan)
    )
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
