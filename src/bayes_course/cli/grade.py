"""What `bayes-course grade` does, and what it tells the instructor."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import MofNCompleteColumn, Progress

from ..classroom import intake, roster
from ..classroom.settings import Classroom
from ..classroom.submissions import UNKNOWN, Submission
from ..classroom.totals import Status, Total
from ..course import CourseError
from ..grading import executors
from ..grading.unit_sandbox import sandbox_for
from ..lms import sheets
from ..lms.people import Person, people_on, require_a_match
from ..sandbox import launching
from .printing import say, say_list

# nbgrader is slow to import, so the modules that need it are imported only where they are used.
if TYPE_CHECKING:
    from ..grading.pipeline import Grader


def grade(
    classroom: Classroom,
    path: Path | None,
    roster: Path | None = None,
    unit: str = "",
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Total]:
    """Take in the submissions at `path`, if any, and grade all that is new or changed.

    The other arguments are the command's options. Returns the whole class's totals.
    """
    unit = classroom.unit_named(unit)
    if path and not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    if path and classroom.folder.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the classroom itself. Name the folder of submissions.")
    with classroom.locked(), _workers(workers, scheduler) as pool:
        _take_in(classroom, path, roster, unit)
        totals = _bring_up_to_date(classroom, pool, grading_here=not scheduler)
    _print_summary(classroom, totals)
    return totals


@contextlib.contextmanager
def _workers(count: int | None, scheduler: str | None) -> Iterator[executors.Pool]:
    """A pool to grade on. Any sandboxes that were started are closed with it."""
    with executors.cluster(scheduler) if scheduler else executors.local(count) as pool:
        try:
            yield pool
        finally:
            launching.close_all()


def _take_in(classroom: Classroom, path: Path | None, sheet: Path | None, unit: str) -> None:
    """Store the submissions at `path` and the roster in `sheet`, where they are given."""
    people = people_on(sheets.read(sheet), with_times=True) if sheet else []
    taken: list[Submission] = []
    if path and not path.resolve().is_relative_to(classroom.folder / "submitted"):
        known_people = people or roster.load(classroom).people
        taken, unidentified = intake.take_in(classroom, path, unit, known_people)
        say_list("Left out, as nobody's submission:", unidentified)
    if people:
        _save_roster(classroom, people, {unit} if unit else _known_units(taken))


def _known_units(submissions: list[Submission]) -> set[str]:
    return {submission.unit for submission in submissions} - {UNKNOWN}


def _save_roster(classroom: Classroom, people: list[Person], units: set[str]) -> None:
    """Check and store a roster for these units, or if there are none, for all that are stored."""
    submissions = intake.stored_submissions(classroom)
    units = units or _known_units(submissions)
    if len(units) > 1 and any(person.time for person in people):
        raise CourseError("Say which unit the roster's times are for, with --unit.")
    if senders := {s.key: s.sender for s in submissions if s.unit in units}:
        require_a_match(people, senders)
    roster.save(classroom, people, units, submissions)


def _bring_up_to_date(
    classroom: Classroom, pool: executors.Pool, grading_here: bool
) -> list[Total]:
    """Grade what is out of date, and write the pages."""
    submissions = intake.stored_submissions(classroom)
    if not submissions:
        raise CourseError("Nothing has been handed in yet. Run `bayes-course grade PATH` first.")
    if grading_here:
        _start_first_sandbox(classroom, submissions)

    from ..grading.gradebook import Gradebook
    from ..grading.pipeline import Grader

    with Gradebook(classroom) as gradebook:
        grader = Grader(classroom, gradebook)
        grader.sync(submissions)
        waiting = grader.out_of_date(submissions) + grader.to_try_again(submissions)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, disable=not waiting, refresh_per_second=4) as bar:
            task = bar.add_task("Grading", total=len(waiting))
            grader.grade(waiting, pool, on_each=lambda: bar.advance(task))
        totals = write_pages(grader)
    say(f"Graded {len(waiting)}; {len(submissions) - len(waiting)} unchanged.")
    say_list("Scores for code that changed:", grader.score_changes(totals), most=None)
    return totals


def _start_first_sandbox(classroom: Classroom, submissions: list[Submission]) -> None:
    """Start the sandbox of the first unit with new work, so it loads while nbgrader is imported."""
    units = set()
    for submission in submissions:
        graded_before = classroom.place("autograded", submission.key, submission.unit).exists()
        if not (graded_before or submission.problem):
            units.add(submission.unit)
    if units:
        sandbox_for(classroom, min(units)).launcher()


def write_pages(grader: "Grader") -> list[Total]:
    """Work out the totals, and bring every page and file that shows them up to date."""
    from ..marking import formgrader_view
    from ..reports import writing

    totals = grader.totals()
    grader.store_totals(totals)
    formgrader_view.write_all(grader.classroom, grader.current_records().values())
    writing.write_all(grader.classroom, totals)
    return totals


def _print_summary(classroom: Classroom, totals: list[Total]) -> None:
    statuses = Counter(total.status for total in totals)
    counts = [f"{count} {status}" for status, count in sorted(statuses.items())]
    say(f"In all: {', '.join(counts)}.")
    reviews = [
        f"{total.display_name}, {total.assignment}: {' '.join(total.doubts)}"
        for total in totals
        if total.status == Status.REVIEW
    ]
    say_list("A person must look:", reviews)
    unused = _unused_extensions(classroom, totals)
    say_list("Extensions that match no `student` in grades.csv:", unused)
    if pending := sum(total.pending for total in totals):
        say(f"\n{pending} written answers are pending: mark them with `bayes-course mark`.")
    say(f"\nGrades: {classroom.folder / 'grades.csv'}\nReport: {classroom.folder / 'report.html'}")


def _unused_extensions(classroom: Classroom, totals: list[Total]) -> list[str]:
    """A line for each extension that applies to nobody, perhaps because a name is misspelt."""
    known = {(total.assignment, total.student) for total in totals}
    unused = []
    for unit, students in classroom.deadlines.extensions.items():
        unused += [f"{student}, {unit}" for student in students if (unit, student) not in known]
    return unused
