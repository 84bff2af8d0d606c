"""What `grade`, `export` and `demo` do, and what they tell the instructor."""

import contextlib
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from .. import course, files
from ..checking.limits import Limits
from ..course import CourseError
from . import hosts, intake, pools, roster, sheets
from .classroom import Classroom
from .submissions import UNKNOWN

if TYPE_CHECKING:
    from .standings import Standing

LISTED = 20  # lines of any one list; the report has the rest


def _say(text: str) -> None:
    """Students' names are in these lines, so nothing in them may act as markup or an escape."""
    visible = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    Console(markup=False, highlight=False, emoji=False, soft_wrap=True).print(visible)


def _list(heading: str, lines: list[str], most: int | None = LISTED) -> None:
    if lines:
        more = [f"... and {len(lines) - most} more"] if most and len(lines) > most else []
        _say("\n  ".join([f"\n{heading}", *(" ".join(x.split()) for x in lines[:most]), *more]))


def _unit(classroom: Classroom, unit: str) -> str:
    return course.choose(classroom.solutions, [unit])[0] if unit else ""


def grade(
    classroom: Classroom,
    path: Path | None,
    roster: Path | None = None,
    unit: str = "",
    workers: int | None = None,
    scheduler: str | None = None,
) -> list["Standing"]:
    unit = _unit(classroom, unit)
    if path and not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    if path and classroom.folder.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the classroom itself. Name the folder of submissions.")
    with _working(classroom, workers, scheduler) as pool:
        _take_in(classroom, path, roster, unit)
        standings = _bring_up_to_date(classroom, pool, warm=not scheduler)
    statuses = Counter(standing.status for standing in standings)
    _say("In all: " + ", ".join(f"{n} {status}" for status, n in sorted(statuses.items())) + ".")
    review = [s for s in standings if s.status == "review"]
    _list("A person must look:", [f"{s.who}, {s.assignment}: {' '.join(s.doubts)}" for s in review])
    known = {(s.assignment, s.student) for s in standings}
    granted = [(u, who) for u, whose in classroom.deadlines.extensions.items() for who in whose]
    unused = [f"{who}, {u}" for u, who in granted if (u, who) not in known]
    _list("Extensions that match no `student` in grades.csv:", unused)
    if pending := sum(standing.pending for standing in standings):
        _say(f"\n{pending} written answers are pending: mark them with `bayes-course mark`.")
    _say(f"\nGrades: {classroom.folder / 'grades.csv'}\nReport: {classroom.folder / 'report.html'}")
    return standings


@contextlib.contextmanager
def _working(
    classroom: Classroom, workers: int | None = None, scheduler: str | None = None
) -> Iterator[pools.Pool]:
    with (
        classroom.locked(),
        pools.cluster(scheduler) if scheduler else pools.local(workers) as pool,
    ):
        try:
            yield pool
        finally:
            hosts.close_all()


def _take_in(classroom: Classroom, path: Path | None, sheet: Path | None, unit: str) -> None:
    listed = roster.people(sheets.read(sheet), with_times=True) if sheet else []
    units = {unit} - {""}
    if path and not path.resolve().is_relative_to(classroom.folder / "submitted"):
        taken, nobodys = intake.take_in(
            classroom, path, unit, listed or roster.recall(classroom, "", [])[0]
        )
        _list("Left out, as nobody's submission:", nobodys)
        units = units or {s.unit for s in taken} - {UNKNOWN}
    if listed:
        on_file = intake.on_file(classroom)
        units = units or {s.unit for s in on_file} - {UNKNOWN}
        if len(units) > 1 and any(person.time for person in listed):
            raise CourseError("Say which unit the roster's times are for, with --unit.")
        if senders := {s.key: s.sender for s in on_file if s.unit in units}:
            roster.require_a_match(listed, senders)
        roster.remember(classroom, listed, units, on_file)


def _bring_up_to_date(classroom: Classroom, pool: pools.Pool, warm: bool) -> list["Standing"]:
    if not (submissions := intake.on_file(classroom)):
        raise CourseError("Nothing has been handed in yet. Run `bayes-course grade PATH` first.")
    new = (s for s in submissions if not classroom.place("autograded", s.key, s.unit).exists())
    if warm and (first := min((s.unit for s in new if not s.problem), default="")):
        hosts.Workshop.of(classroom, first).host()  # it warms up while nbgrader is imported

    from .gradebook import Gradebook
    from .pipeline import Grader

    with Gradebook(classroom) as book:
        grader = Grader(classroom, book)
        waiting = grader.outstanding(submissions)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, disable=not waiting, refresh_per_second=4) as bar:
            task = bar.add_task("Grading", total=len(waiting))
            grader.mark(waiting, pool, lambda: bar.advance(task))
        standings, changes = grader.publish()
    _say(f"Graded {len(waiting)}; {len(submissions) - len(waiting)} unchanged.")
    _list("Scores for code that changed:", changes, most=None)
    return standings


def export(
    classroom: Classroom, path: Path, unit: str, column: str, points: float | None, code_only: bool
) -> None:
    sheet, unit = sheets.read(path), _unit(classroom, unit)

    from .export import feedback_zip, fill
    from .gradebook import Gradebook
    from .pipeline import Grader

    if not (classroom.folder / "gradebook.db").exists():
        raise CourseError("Nothing has been graded yet. Run `bayes-course grade PATH` first.")
    with classroom.locked(), Gradebook(classroom) as book:
        grader = Grader(classroom, book)
        if waiting := grader.outstanding(intake.on_file(classroom)):
            raise CourseError(
                f"{len(waiting)} marks are out of date. Run `bayes-course grade` first."
            )
        standings, _ = grader.publish()
        filled = fill(sheet, standings, unit, column, points, code_only)
        folder = classroom.folder / "export" / filled.unit
        target = folder / f"{path.stem}-filled{path.suffix}"
        files.write(target, filled.content)
        files.write(folder / "feedback.zip", feedback_zip(standings, filled.unit))
    _say(f"Filled in {filled.count} grades for {filled.unit}, under {filled.column!r}.")
    _list("Left as they were:", [f"{who}: {why}" for who, why in filled.left], most=None)
    _say(f"\nSheet: {target}\nFeedback: {folder / 'feedback.zip'}")


def demo(root: Path, folder: Path, unit: str, students: int) -> Path:
    """Grade a made-up class in `folder`, and return its report."""
    from ..publishing.units import Unit
    from .simulation import Simulator

    if not (root / "solutions").is_dir():
        raise CourseError("The demo needs solutions/, which the class edition doesn't have.")
    marker = folder / "made-by-demo"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise CourseError(f"{folder} is in the way. Run the demo from another folder.")
    shutil.rmtree(folder, ignore_errors=True)
    files.write(marker, "`bayes-course demo` replaces this folder each time it runs.\n")
    # The simulated code is the course's own, so it may run unconfined where it has to.
    classroom = Classroom(root, folder / "classroom", Limits(confined=sys.platform == "linux"))
    simulator = Simulator(Unit(classroom.solutions, _unit(classroom, unit)))
    pupils = simulator.pupils(students)
    paths = [simulator.write(pupil, folder / "submissions") for pupil in pupils]
    if students >= 10:
        paths[-1].write_bytes(paths[-1].read_bytes()[:2000])  # an upload that was cut short
        shutil.rmtree(paths[-2].parent)
    files.write(folder / "roster.csv", "\n".join(["Name", *(pupil.name for pupil in pupils)]))
    _say(f"Made up {students} students for {simulator.unit.name}, in {folder}.")
    grade(classroom, folder / "submissions", folder / "roster.csv")
    return classroom.folder / "report.html"
