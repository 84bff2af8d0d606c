"""What `bayes-course export` does, and what it tells the instructor."""

from pathlib import Path

from .. import files
from ..classroom import intake
from ..classroom.settings import Classroom
from ..course import CourseError
from ..grading.gradebook import Gradebook
from ..grading.pipeline import Grader
from ..lms import sheets
from ..reports.feedback_zip import feedback_zip
from ..reports.grade_sheet import fill
from .grade import write_pages
from .printing import say, say_list


def export(
    classroom: Classroom, path: Path, unit: str, column: str, points: float | None, code_only: bool
) -> None:
    """Write a filled-in copy of the sheet at `path`, and the feedback, to classroom/export/."""
    sheet = sheets.read(path)
    unit = classroom.unit_named(unit)
    if not (classroom.folder / "gradebook.db").exists():
        raise CourseError("Nothing has been graded yet. Run `bayes-course grade PATH` first.")
    with classroom.locked(), Gradebook(classroom) as gradebook:
        grader = Grader(classroom, gradebook)
        submissions = intake.stored_submissions(classroom)
        grader.sync(submissions)
        if waiting := grader.out_of_date(submissions):
            raise CourseError(
                f"{len(waiting)} marks are out of date. Run `bayes-course grade` first."
            )
        totals = write_pages(grader)
        filled = fill(sheet, totals, unit, column, points, code_only)
        folder = classroom.folder / "export" / filled.unit
        target = folder / f"{path.stem}-filled{path.suffix}"
        files.write(target, filled.content)
        files.write(folder / "feedback.zip", feedback_zip(totals, filled.unit))
    say(f"Filled in {filled.count} grades for {filled.unit}, under {filled.heading!r}.")
    say_list("Left as they were:", [f"{who}: {why}" for who, why in filled.skipped], most=None)
    say(f"\nSheet: {target}\nFeedback: {folder / 'feedback.zip'}")
