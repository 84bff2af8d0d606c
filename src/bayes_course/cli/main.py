"""The `bayes-course` command. Each command imports what it needs, so that `--help` is instant."""

import gc
import os
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import course
from ..course import CourseError

if TYPE_CHECKING:
    from ..classroom.settings import Classroom

PATH = click.Path(path_type=Path)
UNCONFINED = click.option("--unconfined", is_flag=True, help="Run students' code with your rights.")


class Commands(click.Group):
    """Lists commands in the order written, and shows errors that a user can mend as messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        if hasattr(sys.stdout, "reconfigure"):  # a terminal may lack a letter of someone's name
            sys.stdout.reconfigure(errors="replace")
        # Importing the libraries makes millions of objects. Searching them for garbage, repeatedly
        # and again at exit, is a fifth of a short command's time.
        gc.set_threshold(100_000)
        ctx.call_on_close(gc.freeze)
        # nbformat imports jsonschema, which spends half a second on this optional grammar of web
        # addresses if it is installed. No notebook is checked against it.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from error
        except Exception as error:
            cause = getattr(error, "orig", error)  # SQLAlchemy wraps the database's own error
            if not isinstance(cause, OSError | sqlite3.OperationalError):
                raise
            advice = "Mend that and run the command again: it carries on where it stopped."
            raise click.ClickException(f"{cause}. {advice}") from error


@click.group(cls=Commands)
def main() -> None:
    """Study, hand out and grade the course on conditional probability and Naive Bayes."""


def _own_course() -> Path:
    """The course to write in, which must not be the copy inside an installed wheel."""
    if not (root := course.enclosing() or course.checkout()):
        raise CourseError("Go to your course's folder first. `bayes-course lab` makes one.")
    return root


def _time_limit(root: Path) -> float:
    """The seconds that this course's grader gives an answer."""
    from ..classroom.settings import Classroom
    from ..sandbox.limits import Limits

    is_configured = (root / "grader_config.py").exists() and (root / "solutions").is_dir()
    return Classroom.load(root).limits.seconds if is_configured else Limits.seconds


def _classroom(unconfined: bool = False) -> "Classroom":
    from ..classroom.settings import Classroom

    classroom = Classroom.load(_own_course())
    if unconfined:
        return replace(classroom, limits=replace(classroom.limits, confined=False))
    return classroom


def _become_jupyterlab(root: Path, *arguments: str, **environment: str) -> None:
    """Replace this process with JupyterLab, run in `root`. On Windows, wait for it instead."""
    command = [sys.executable, "-m", "jupyterlab", *arguments]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    os.chdir(root)
    os.environ.update(environment)
    if os.name != "nt":
        os.execv(sys.executable, command)
    sys.exit(subprocess.call(command))


@main.command(context_settings={"ignore_unknown_options": True})
@click.option("--folder", type=PATH, help="Copy the course here first, and open that copy.")
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def lab(folder: Path | None, jupyter_options: tuple[str, ...]) -> None:
    """Open the course in JupyterLab.

    With no course at hand, it is first copied into ./bayes-course. Your work is never overwritten.
    """
    from ..studying import own_copies

    root = None if folder else course.enclosing() or course.checkout()
    if root is None:
        from ..publishing.release import copy

        root = (folder or Path("bayes-course")).resolve()
        is_new = not course.is_course(root)
        _report_kept(copy(course.root(), root))
        click.echo(f"Your copy of the course is in {root}")
        if is_new:
            click.echo("It starts blank. The start page's buttons carry work from another copy.")
    own_copies.bring_up_to_date(root)
    config_path = str(Path(__file__).parents[1] / "jupyter")
    if users_own := os.environ.get("JUPYTER_CONFIG_PATH"):
        config_path += os.pathsep + users_own
    _become_jupyterlab(root, *jupyter_options, JUPYTER_CONFIG_PATH=config_path)


@main.command()
def progress() -> None:
    """Show which exercises pass, unit by unit."""
    from ..studying.progress_table import print_progress

    print_progress()


@main.command()
@click.argument("units", nargs=-1)
def build(units: tuple[str, ...]) -> None:
    """Make exercises/ from solutions/, proving every exercise."""
    from ..publishing import build

    root = _own_course()
    for unit in build.units(root, units):
        kept = build.install(build.generate(unit, _time_limit(root)), root / "exercises", unit.name)
        click.echo(f"{unit.name}: {len(unit.exercises)} exercises proved")
        if kept:
            _report_kept([kept])


def _report_kept(paths: list[Path]) -> None:
    """Tell the user which files were not replaced by their newer versions."""
    for path in paths:
        message = f"Kept {path} as it is, because somebody has worked in it."
        if "exercises" in path.parts:
            message += " The start page offers to take the corrections."
        click.echo(message)


@main.command()
@click.argument("folder", type=PATH)
@click.argument("units", nargs=-1)
def release(folder: Path, units: tuple[str, ...]) -> None:
    """Write the class edition, which has no solutions.

    This adds UNITS (such as 01 02), or all of them, and corrects those that are there already.
    """
    from ..publishing.release import release, write_zip

    root = course.root()
    _report_kept(release(root, folder, units, _time_limit(root)))
    if root in (course.enclosing(), course.checkout()) and (root / "grader_config.py").exists():
        _record_editions(course.units(folder / "exercises"))
    click.echo(f"The class edition is in {folder}")
    if archive := write_zip(folder.resolve()):
        click.echo(f"The zip to hand out is {archive}")
    else:
        click.echo(f"No zip was written: {folder.resolve()}.zip is there, and is not a release.")


def _record_editions(released: list[str]) -> None:
    """The grader goes by what this class was given."""
    from ..classroom.opening import opened
    from ..grading.answer_key import record_edition

    classroom = _classroom()
    with opened(classroom, wait=600):
        for unit in sorted(set(released) & set(course.units(classroom.solutions))):
            record_edition(classroom, unit)


def _which_assignment(command: Callable[..., None]) -> Callable[..., None]:
    """The options --assignment and --unit."""
    units = click.option("--unit", "units", multiple=True, help="Or its unit. Repeat for several.")
    return click.option("--assignment", default="", help="Which one this is for.")(units(command))


@main.command()
@click.argument("path", type=PATH, required=False)
@click.option(
    "--roster", type=PATH, help="A class list or grade sheet: names, times, who's missing."
)
@_which_assignment
@click.option("--workers", type=click.IntRange(1), help="How many to grade at once.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@UNCONFINED
def grade(path: Path | None, unconfined: bool, **options: Any) -> None:
    """Grade a zip or a folder of submissions into classroom/.

    With no PATH, regrade what has changed and bring the totals, feedback and report up to date.
    """
    from .grade import grade

    grade(_classroom(unconfined), path, **options)


@main.command()
@click.argument("student")
@click.option("--use", type=int, metavar="ATTEMPT", help="Make this one count.")
@click.option("--withdraw", type=int, metavar="ATTEMPT", help="Never count this one.")
@click.option("--restore", type=int, metavar="ATTEMPT", help="Undo --use or --withdraw.")
@UNCONFINED
def attempts(student: str, unconfined: bool, **numbers: int | None) -> None:
    """List a student's attempts, hand marks and changed totals, or choose the one that counts.

    STUDENT is their name, id or address.
    """
    from ..classroom.entries import Action
    from .decisions import attempts

    decisions = {Action(name): number for name, number in numbers.items() if number is not None}
    attempts(_classroom(unconfined), student, decisions)


@main.command()
@click.argument("attempt", type=int)
@click.argument("students", nargs=-1)
@click.option("--new", is_flag=True, help="It is a student who is on no sheet. A name is optional.")
@UNCONFINED
def identify(attempt: int, students: tuple[str, ...], new: bool, unconfined: bool) -> None:
    """Say whose an attempt is: one student's, or a group's."""
    from .decisions import identify

    identify(_classroom(unconfined), attempt, students, new)


@main.command()
@click.option("--forget", type=int, metavar="NUMBER", help="Undo this one, as if never given.")
@UNCONFINED
def inputs(forget: int | None, unconfined: bool) -> None:
    """List the downloads and sheets that have been given, or take one back."""
    from .decisions import inputs

    inputs(_classroom(unconfined), forget)


@main.command()
@click.option("--keep", is_flag=True, help="Keep each score as it was entered.")
@UNCONFINED
def rescale(keep: bool, unconfined: bool) -> None:
    """Scale hand marks in proportion, after their question's points have changed."""
    from .decisions import rescale

    rescale(_classroom(unconfined), keep)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def mark(jupyter_options: tuple[str, ...]) -> None:
    """Open nbgrader's formgrader, to mark written answers."""
    classroom = _classroom()
    if not (classroom.folder / "gradebook.db").exists():
        raise CourseError("Nothing has been graded yet. Run `bayes-course grade` first.")
    extension = f"--ServerApp.jpserver_extensions={__package__}.formgrader_extension=True"
    start = "--LabApp.default_url=/formgrader/gradebook"
    _become_jupyterlab(classroom.root, extension, start, *jupyter_options)


@main.command()
@click.argument("sheet", type=PATH)
@_which_assignment
@click.option("--column", default="", help="Part of the heading of the column to fill.")
@click.option("--points", type=click.FloatRange(0, min_open=True), help="Scale to this maximum.")
@click.option("--code-only", is_flag=True, help="Leave written questions out of the grade.")
def export(sheet: Path, **options: Any) -> None:
    """Fill in a copy of your LMS's grade sheet, and zip the feedback."""
    from .export import export

    export(_classroom(), sheet, **options)


@main.command()
@click.option("--unit", default="01", show_default=True)
@click.option("--students", type=click.IntRange(2, 10_000), default=40, show_default=True)
@click.option("--open/--no-open", "show", default=True, help="Open the report in a browser.")
def demo(unit: str, students: int, show: bool) -> None:
    """Simulate a class in ./demo, grade it, and show the report."""
    from .demo import demo

    report = demo(course.root(), Path("demo").resolve(), unit, students)
    if show:
        import webbrowser

        webbrowser.open(report.as_uri())


@main.command()
@click.argument("folder", type=PATH, default="site")
def site(folder: Path) -> None:
    """Run the lessons, and build them into a static website."""
    from ..publishing import website

    website.build(course.root(), folder.resolve())
    click.echo(f"The site is in {folder}: open index.html")


@main.command()
@click.argument("repository")
@click.option("--branch", default="main", show_default=True)
@click.option("--hub", metavar="URL", help="Your JupyterHub, for an nbgitpuller link.")
def links(repository: str, branch: str, hub: str | None) -> None:
    """Print the Binder and nbgitpuller links for a hosted copy."""
    from ..publishing import links

    click.echo(f"Binder: {links.binder(repository, branch)}")
    if hub:
        click.echo(f"nbgitpuller: {links.nbgitpuller(repository, branch, hub)}")
