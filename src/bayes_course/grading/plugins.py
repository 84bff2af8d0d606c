"""What grader_config.py plugs into nbgrader, so that its commands and buttons use our pipeline."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from ..classroom import intake
from ..classroom.records import Key
from ..classroom.settings import Classroom
from ..classroom.submissions import is_safe
from ..course import CourseError
from ..marking import formgrader_view
from ..reports import feedback
from . import executors
from .gradebook import Gradebook
from .pipeline import Grader

Export = tuple[Any, dict[str, Any]]
WAIT = 600  # seconds, for another run to finish


@contextlib.contextmanager
def _grader(classroom: Classroom, key: Key) -> Iterator[Grader]:
    with classroom.locked(WAIT), Gradebook(classroom) as book:
        yield Grader(classroom, book, only=key)


def open_classroom(**_: Any) -> None:
    """nbgrader runs its hooks in the course's folder, before it first opens the gradebook."""
    with _grader(Classroom.load(Path.cwd()), ("", "")):
        pass


def expect(notebooks: list[str], **_: Any) -> None:
    """Register the unit, and have nbgrader ask for its notebook once, whatever that is called."""
    folder = Path(notebooks[0]).parent
    with _grader(Classroom.load(Path.cwd()), ("", "")) as grader:
        grader.answer_key(folder.name)
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


def _key(resources: dict[str, Any]) -> Key:
    return resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]


class Mark(NotebookExporter):
    """An exporter rather than a preprocessor, so that it gets files that nbformat can't read."""

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        classroom, key = Classroom.from_config(self.config), _key(resources)
        if not is_safe(key[0]):
            raise CourseError(f"formgrader can't safely show the name {key[0]!r}: rename it.")
        view = classroom.place("autograded", *key) / f"{key[1]}.ipynb"
        if Path(filename) != view:  # nbgrader then passes its own output in again
            folder = classroom.place("submitted", *key)
            submission = intake.submission_in(folder, intake.UnitDetector(classroom.solutions))
            assert submission
            with _grader(classroom, key) as grader, executors.local(1) as pool:
                grader.mark([submission], pool)
                grader.store_totals(grader.totals())
                formgrader_view.write_all(classroom, grader.current_records().values())
        return view.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}


class Feedback(NotebookExporter):
    """Our page in place of nbgrader's, which would show the rubric."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        with _grader(Classroom.from_config(self.config), _key(resources)) as grader:
            (total,) = (s for s in grader.totals() if s.record)
        return feedback.as_page(total), resources | {"output_extension": ".html"}
