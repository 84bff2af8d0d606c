"""The hooks and exporters that make nbgrader's own commands and buttons use our grader.

Users' grader_config.py files name `open_classroom`, `expect`, `Mark` and `Feedback`, so these
must keep their names and stay in this module.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from nbconvert.exporters import NotebookExporter

from ..classroom import intake
from ..classroom.records import Key
from ..classroom.settings import Classroom
from ..classroom.submissions import is_safe
from ..course import CourseError
from ..marking import formgrader_view
from ..reports import feedback
from . import executors, nbgrader_internals
from .gradebook import Gradebook
from .nbgrader_internals import Export
from .pipeline import Grader

_LOCK_WAIT = 600  # seconds, for another run to finish
_NO_SUBMISSION = ("", "")  # a key that no record has


@contextlib.contextmanager
def _grader(classroom: Classroom, key: Key) -> Iterator[Grader]:
    """A grader that has the classroom's lock, and loads only the record with this key."""
    with classroom.locked(_LOCK_WAIT), Gradebook(classroom) as gradebook:
        yield Grader(classroom, gradebook, only=key)


def open_classroom(**_: Any) -> None:
    """generate_assignment's hook: create classroom/ and the gradebook, before nbgrader opens it."""
    classroom = Classroom.load(nbgrader_internals.course_root_in_hook())
    with classroom.locked(_LOCK_WAIT), Gradebook(classroom):
        pass


def expect(notebooks: list[str], **_: Any) -> None:
    """autograde's hook: register the unit, and have `Mark` called for exactly one notebook.

    nbgrader would otherwise skip a notebook that the student has renamed.
    """
    classroom = Classroom.load(nbgrader_internals.course_root_in_hook())
    unit = nbgrader_internals.unit_in_hook(notebooks)
    with _grader(classroom, _NO_SUBMISSION) as grader:
        grader.register(unit)
    nbgrader_internals.convert_only(notebooks, f"{unit}.ipynb")


class Mark(NotebookExporter):
    """autograde's exporter: grade one submission, and give the notebook that formgrader shows.

    It is an exporter rather than a preprocessor, so that it gets files that nbformat can't read.
    """

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        classroom = Classroom.from_config(self.config)
        student, unit = nbgrader_internals.key_in_exporter(resources)
        if not is_safe(student):
            raise CourseError(f"formgrader can't safely show the name {student!r}: rename it.")
        view = classroom.place("autograded", student, unit) / f"{unit}.ipynb"
        if not nbgrader_internals.is_second_pass(filename, view):
            _grade_one(classroom, student, unit)
        return nbgrader_internals.exported(view.read_text(encoding="utf-8"), ".ipynb", resources)


def _grade_one(classroom: Classroom, student: str, unit: str) -> None:
    folder = classroom.place("submitted", student, unit)
    submission = intake.submission_in(folder, intake.UnitDetector(classroom.solutions))
    assert submission
    with _grader(classroom, (student, unit)) as grader, executors.local(1) as pool:
        grader.grade([submission], pool)
        grader.store_totals(grader.totals())
        formgrader_view.write_all(classroom, grader.current_records().values())


class Feedback(NotebookExporter):
    """generate_feedback's exporter: our page, in place of nbgrader's, which shows the rubric."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        classroom = Classroom.from_config(self.config)
        with _grader(classroom, nbgrader_internals.key_in_exporter(resources)) as grader:
            (total,) = [total for total in grader.totals() if total.record]
        return nbgrader_internals.exported(feedback.as_page(total), ".html", resources)
