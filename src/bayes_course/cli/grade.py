"""What `bayes-course grade` does, and what it tells the instructor."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import MofNCompleteColumn, Progress

from ..classroom import intake, roster
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN
from ..course import CourseError
from ..grading import executors
from ..grading.unit_sandbox import sandbox_for
from ..lms import sheets
from ..lms.people import people_on, require_a_match
from ..sandbox import launching
from .printing import say, say_list

if TYPE_CHECKING:
    from ..classroom.totals import Total
    from ..grading.pipeline import Grader


def grade(
    classroom: Classroom,
    path: Path | None,
    roster: Path | None = None,
    unit: str = "",
    workers: int | None = None,
    scheduler: str | None = None,
) -> list["Total"]:
    unit = classroom.unit_named(unit)
    if path and not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    if path and classroom.folder.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the classroom itself. Name the folder of submissions.")
    with _working(classroom, workers, scheduler) as pool:
        _take_in(classroom, path, roster, unit)
        totals = _bring_up_to_date(classroom, pool, warm=not scheduler)
    statuses = Counter(total.status for total in totals)
    say("In all: " + ", ".join(f"{n} {status}" for status, n in sorted(statuses.items())) + ".")
    review = [s for s in totals if s.status == "review"]
    say_list(
        "A person must look:",
        [f"{s.display_name}, {s.assignment}: {' '.join(s.doubts)}" for s in review],
    )
    known = {(s.assignment, s.student) for s in totals}
    granted = [(u, who) for u, whose in classroom.deadlines.extensions.items() for who in whose]
    unused = [f"{who}, {u}" for u, who in granted if (u, who) not in known]
    say_list("Extensions that match no `student` in grades.csv:", unused)
    if pending := sum(total.pending for total in totals):
        say(f"\n{pending} written answers are pending: mark them with `bayes-course mark`.")
    say(f"\nGrades: {classroom.folder / 'grades.csv'}\nReport: {classroom.folder / 'report.html'}")
    return totals


@contextlib.contextmanager
def _working(
    classroom: Classroom, workers: int | None = None, scheduler: str | None = None
) -> Iterator[executors.Pool]:
    with (
        classroom.locked(),
        executors.cluster(scheduler) if scheduler else executors.local(workers) as pool,
    ):
        try:
            yield pool
        finally:
            launching.close_all()


def _take_in(classroom: Classroom, path: Path | None, sheet: Path | None, unit: str) -> None:
    listed = people_on(sheets.read(sheet), with_times=True) if sheet else []
    units = {unit} - {""}
    if path and not path.resolve().is_relative_to(classroom.folder / "submitted"):
        taken, nobodys = intake.take_in(
            classroom, path, unit, listed or roster.load(classroom).people
        )
        say_list("Left out, as nobody's submission:", nobodys)
        units = units or {s.unit for s in taken} - {UNKNOWN}
    if listed:
        on_file = intake.stored_submissions(classroom)
        units = units or {s.unit for s in on_file} - {UNKNOWN}
        if len(units) > 1 and any(person.time for person in listed):
            raise CourseError("Say which unit the roster's times are for, with --unit.")
        if senders := {s.key: s.sender for s in on_file if s.unit in units}:
            require_a_match(listed, senders)
        roster.save(classroom, listed, units, on_file)


def _bring_up_to_date(classroom: Classroom, pool: executors.Pool, warm: bool) -> list["Total"]:
    if not (submissions := intake.stored_submissions(classroom)):
        raise CourseError("Nothing has been handed in yet. Run `bayes-course grade PATH` first.")
    new = (s for s in submissions if not classroom.place("autograded", s.key, s.unit).exists())
    if warm and (first := min((s.unit for s in new if not s.problem), default="")):
        sandbox_for(classroom, first).launcher()  # it warms up while nbgrader is imported

    from ..grading.gradebook import Gradebook
    from ..grading.pipeline import Grader

    with Gradebook(classroom) as book:
        grader = Grader(classroom, book)
        grader.sync(submissions)
        waiting = grader.out_of_date(submissions)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, disable=not waiting, refresh_per_second=4) as bar:
            task = bar.add_task("Grading", total=len(waiting))
            grader.grade(waiting, pool, lambda: bar.advance(task))
        totals = write_pages(grader)
    say(f"Graded {len(waiting)}; {len(submissions) - len(waiting)} unchanged.")
    say_list("Scores for code that changed:", grader.score_changes(totals), most=None)
    return totals


def write_pages(grader: "Grader") -> list["Total"]:
    """Work out the totals, and bring every page and file that shows them up to date."""
    from ..marking import formgrader_view
    from ..reports import writing

    totals = grader.totals()
    grader.store_totals(totals)
    formgrader_view.write_all(grader.classroom, grader.current_records().values())
    writing.write_all(grader.classroom, totals)
    return totals
