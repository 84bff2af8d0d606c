"""The hooks and exporters that make nbgrader's own commands and buttons use our grader.

Users' grader_config.py files name `open_classroom`, `expect`, `Mark` and `Feedback`, so these
must keep their names and stay in this module.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from ..classroom.opening import opened
from ..classroom.safe_names import is_safe
from ..classroom.settings import Classroom
from ..cli.grading_run import update_quietly
from ..course import CourseError
from ..reports.templating import feedback_path
from .answer_key import record_edition
from .gradebook import Gradebook
from .nbgrader_internals import converters
from .nbgrader_internals.converters import Export

_LOCK_WAIT = 600  # seconds, for another run to finish


def open_classroom(notebooks: list[str], **_: Any) -> None:
    """generate_assignment's hook: note the edition, and make the gradebook before nbgrader does."""
    classroom = Classroom.load(converters.course_root_in_hook())
    with opened(classroom, _LOCK_WAIT), Gradebook(classroom):
        record_edition(classroom, converters.unit_in_hook(notebooks))


def expect(notebooks: list[str], **_: Any) -> None:
    """autograde's hook: grade what is new, and have `Mark` called for exactly one notebook.

    nbgrader would otherwise skip a notebook that the student has renamed.
    """
    update_quietly(Classroom.load(converters.course_root_in_hook()), _LOCK_WAIT)
    converters.convert_only(notebooks, f"{converters.unit_in_hook(notebooks)}.ipynb")


class Mark(NotebookExporter):
    """autograde's exporter: give the notebook that formgrader shows for one submission.

    It is an exporter rather than a preprocessor, so that it gets files that nbformat can't read.
    """

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        classroom = Classroom.from_config(self.config)
        student, unit = converters.key_in_exporter(resources)
        if not is_safe(student):
            raise CourseError(f"formgrader can't safely show the name {student!r}: rename it.")
        view = classroom.place("autograded", student, unit) / f"{unit}.ipynb"
        if not converters.is_second_pass(filename, view):
            # By now nbgrader has deleted the view, and given a renamed notebook no marks.
            update_quietly(classroom, _LOCK_WAIT, overwritten=(student, unit))
        return converters.exported(_read(view, student, unit), ".ipynb", resources)


class Feedback(NotebookExporter):
    """generate_feedback's exporter: our page, in place of nbgrader's, which shows the rubric."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Export:
        classroom = Classroom.from_config(self.config)
        student, unit = converters.key_in_exporter(resources)
        update_quietly(classroom, _LOCK_WAIT)
        page = classroom.folder / feedback_path(student, classroom.plan.of(unit).name)
        return converters.exported(_read(page, student, unit), ".html", resources)


def _read(path: Path, student: str, unit: str) -> str:
    if not path.exists():
        raise CourseError(f"No attempt of {student}'s counts for {unit}. Run `bayes-course grade`.")
    return path.read_text(encoding="utf-8")
