"""Open classroom/ for one command: lock it, and bring it up to this version's format."""

import contextlib
from collections.abc import Iterator

import filelock

from .. import files
from ..course import CourseError
from . import from_format_1, ledger
from .ledger import Ledger
from .settings import Classroom

FORMAT = "2"  # the version of what classroom/ stores


@contextlib.contextmanager
def opened(classroom: Classroom, wait: float = 0) -> Iterator[Ledger]:
    """The class's ledger, after waiting up to `wait` seconds for any other command to finish.

    The folder is made if need be. The lock is freed when its process ends, even by a crash.
    """
    classroom.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = filelock.FileLock(classroom.folder / ".lock", timeout=wait)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        busy = f"Another grading run is using {classroom.folder}. Try again when it has finished."
        raise CourseError(busy) from error
    try:
        _bring_up_to_date(classroom)
        with Ledger(classroom.folder / ledger.FILE) as opened_ledger:
            yield opened_ledger
    finally:
        lock.release()


def _bring_up_to_date(classroom: Classroom) -> None:
    marker = classroom.folder / "format"
    found = marker.read_text().strip() if marker.exists() else FORMAT
    if found not in ("1", FORMAT):
        raise CourseError(f"{classroom.folder} is from a later version: upgrade bayes-course.")
    if found == "1":
        from_format_1.migrate(classroom)
    files.write(marker, FORMAT + "\n")
    from_format_1.remove_leftovers(classroom)
