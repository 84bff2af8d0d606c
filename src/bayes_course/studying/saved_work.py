"""`start_over`, `save_work`, `restore_work` and `take_corrections`, as a student calls them.

A call stays in its cell, and runs again at every Run All, so none of them undoes later work.
A kernel can't see unsaved edits either: in JupyterLab, they offer the buttons that can.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec

from IPython import get_ipython

from .. import course, files
from ..course import CourseError
from . import own_copies, panels, work_archive
from .own_copies import Done, name_of
from .printing import say
from .work_archive import ARCHIVE

Arguments = ParamSpec("Arguments")


def _saying_why_not(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    @functools.wraps(function)
    def with_no_traceback(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            function(*args, **kwargs)
        except CourseError as error:
            say(str(error))

    return with_no_traceback


@_saying_why_not
def start_over(unit: str | int, time: int = 1) -> None:
    """Put a unit's exercises back as they came, keeping a copy of your attempt.

    In a notebook this acts once. To start the same unit over a second time, add `time=2`.
    """
    root = course.root()
    (name,) = course.choose(root / "exercises", [str(unit).strip()])
    if panels.has_buttons():
        return panels.show("start_over", units=[name], asks_first=True)
    record = root / "exercises" / name / "attempts" / "started-over.txt"
    times = len(record.read_text().split()) if record.exists() else 0
    if get_ipython() and time <= times:
        again = f'start_over("{name[:2]}", time={times + 1})'
        return say(f"That has been done, so nothing was changed. To do it again: `{again}`.")
    done = own_copies.start_over(root, name)
    files.write(record, "done\n" * max(times + 1, time))
    _report(done)


@_saying_why_not
def save_work() -> None:
    """Pack all your saved work into lessons/my-work.zip."""
    root = course.root()
    if panels.has_buttons():
        panels.show("carry")
    target = root / "lessons" / ARCHIVE
    if target.exists() and not files.kept_copy(target):
        return say(
            f"`lessons/{ARCHIVE}` has not been restored here, so it is left as it is. "
            "Run `restore_work()` first, or delete it."
        )
    files.write(target, work_archive.pack(root))
    files.keep_attempt(target)
    say(f"Packed your work, as last saved, into `lessons/{ARCHIVE}`. Download it from there.")


@_saying_why_not
def restore_work(archive: str = "") -> None:
    """Unpack an uploaded my-work.zip. Work that is already here is kept under attempts/."""
    root = course.root()
    path = Path(archive).absolute() if archive else newest_upload(root)
    if panels.has_buttons():
        is_here = path and path.is_file() and path.is_relative_to(root)
        return panels.show("carry", uploaded=name_of(root, path) if path and is_here else "")
    if not path or not path.is_file():
        return say(f"There is no `{archive or ARCHIVE}` here. Put it in `lessons/` first.")
    _report(restore_file(root, path))


def take_corrections() -> None:
    """Bring the course's corrections into the notebooks that you have typed in."""
    if panels.has_buttons():
        return say("In JupyterLab, press the button at the top of the start page, if there is one.")
    _report(own_copies.take_corrections(course.root()))


def newest_upload(root: Path) -> Path | None:
    """The newest archive, preferring those that were neither made nor restored here."""
    places = ("", "*/", "exercises/*/")
    paths = [path for place in places for path in root.glob(f"{place}my-work*") if path.is_file()]
    return max(paths, key=lambda p: (not files.kept_copy(p), p.stat().st_mtime), default=None)


def restore_file(root: Path, path: Path) -> Done:
    """One that was made or restored here before is older than any work that is here now."""
    is_new = not files.kept_copy(path)
    done = work_archive.unpack(root, path.name, path.read_bytes(), over_work=is_new)
    files.keep_attempt(path)
    return done


def _report(done: Done) -> None:
    for line in done.lines:
        say(line)
    if done.changed:
        say("If that is open, close it without saving. Then open it, and restart its kernel.")
