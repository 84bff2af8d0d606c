"""What `bayes-course grade` does, and what it tells the instructor."""

import os
from collections import Counter
from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from ..classroom import folders, intake, notices
from ..classroom.current import Current, settle
from ..classroom.ledger import Ledger
from ..classroom.opening import opened
from ..classroom.settings import Classroom
from ..classroom.term import Term
from ..classroom.totals import Status, Total
from ..course import CourseError
from ..grading.unit_sandbox import sandbox_for
from ..lms.detecting import read_sheet
from ..sandbox.launching import NO_COMPILING
from . import grading_run
from .printing import say, say_list


def grade(
    classroom: Classroom,
    path: Path | None,
    roster: Path | None = None,
    assignment: str = "",
    units: tuple[str, ...] = (),
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Total]:
    """Take in the submissions at `path`, if any, and grade all that is new or changed.

    The other arguments are the command's options. Returns the whole class's totals.
    """
    os.environ.update(NO_COMPILING)  # for drawing the cases, which runs the solutions here
    stated = classroom.plan.chosen(assignment, units)
    if path and not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    if path and classroom.folder.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the classroom itself. Name the folder of submissions.")
    if path and path.resolve().is_relative_to(classroom.folder / "submitted"):
        path = None
    sheet = read_sheet(roster, with_times=True) if roster else None
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        taken = intake.take_in(classroom, ledger, path, sheet, stated)
        if taken.assignment:
            say(f"This download is for {taken.assignment}.")
        say_list("Left out, as nobody's submission:", taken.unidentified)
        say_list(taken.class_list.heading, taken.class_list.lines)
        return bring_up_to_date(classroom, ledger, taken.attempts, workers, scheduler)


def bring_up_to_date(
    classroom: Classroom,
    ledger: Ledger,
    taken: frozenset[str] = frozenset(),
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Total]:
    """Grade what is out of date, write the pages, and report. `taken` are this run's attempts."""
    if not ledger.history.numbers:
        raise CourseError("Nothing has been handed in yet. Run `bayes-course grade PATH` first.")
    with grading_run.workers(workers, scheduler) as pool:
        if not scheduler:
            _start_first_sandbox(classroom, ledger, taken)
        current = settle(classroom, ledger)
        with grading_run.grader_for(current) as grader:
            waiting = grader.out_of_date(try_again=True)
            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            with Progress(*columns, disable=not waiting, refresh_per_second=4) as bar:
                task = bar.add_task("Grading", total=len(waiting))
                grader.grade(waiting, pool, on_each=lambda: bar.advance(task))
            term = grading_run.write_everything(grader)
    versions = {attempt.version for attempt in waiting}
    counted = [submission.counted for submission in current.submissions if submission.counted]
    graded = sum(a.version in versions or (bool(a.problem) and a.id in taken) for a in counted)
    say(f"Graded {graded}; {len(counted) - graded} unchanged.")
    grading_run.report_changes(current, term)
    _print_summary(current, term, taken)
    return term.totals


def _start_first_sandbox(classroom: Classroom, ledger: Ledger, taken: frozenset[str]) -> None:
    """Start the sandbox of the first unit with new work, so it loads while nbgrader is imported."""
    attempts = [ledger.history.attempts[id_] for id_ in taken]
    units = {attempt.unit for attempt in attempts if not (attempt.problem or attempt.is_stray)}
    graded_before = {path.name for path in classroom.folder.glob("autograded/*/*")} if units else ()
    if new := units.difference(graded_before):
        sandbox_for(classroom, min(new)).launcher()


def _print_summary(current: Current, term: Term, taken: frozenset[str]) -> None:
    statuses = Counter(total.status for total in term.totals)
    counts = [f"{count} {status}" for status, count in sorted(statuses.items())]
    say(f"\nIn all: {', '.join(counts) or 'nothing'}.")
    reviews = [_as_review(t) for t in term.totals if t.status == Status.REVIEW]
    say_list("A person must look:", reviews)
    for notice in notices.not_counted(current, taken) + notices.questions(current, term):
        say_list(notice.heading, notice.lines, most=None)
    if pending := sum(total.pending for total in term.totals):
        answers = "answer is" if pending == 1 else "answers are"
        say(f"\n{pending} written {answers} pending: mark them with `bayes-course mark`.")
    folder = current.classroom.folder
    say(f"\nGrades: {folder / 'grades.csv'}\nTerm: {folder / 'term.csv'}")
    say(f"Report: {folder / 'report.html'}")


def _as_review(total: Total) -> str:
    line = f"{total.display_name}, {total.assignment or 'no known unit'}: {' '.join(total.doubts)}"
    if total.submission and total.submission.problem and len(total.submission.attempts) > 1:
        line += f' See `bayes-course attempts "{total.student}"`.'
    return line
