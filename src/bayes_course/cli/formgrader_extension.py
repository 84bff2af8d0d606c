"""The Jupyter server extension that `bayes-course mark` loads beside formgrader."""

from pathlib import Path
from typing import Any

from ..classroom.settings import Classroom
from ..course import CourseError
from ..grading.nbgrader_internals import formgrader
from .grading_run import update_quietly

_REFUSALS = Path(__file__).parents[1] / "marking" / "refusals.html"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    formgrader.log_in_everywhere(server)
    formgrader.read_afresh()
    formgrader.add_to_marking_page(_REFUSALS.read_text(encoding="utf-8"))
    formgrader.before_releasing_feedback(
        lambda unit: _prepare_feedback(Path(server.root_dir), unit)
    )


def _prepare_feedback(root: Path, unit: str) -> str:
    """Put the latest hand marks into the feedback. Returns why it can't be released, if so."""
    try:
        submissions = update_quietly(Classroom.load(root), wait=0).submissions
    except CourseError as error:
        return str(error)
    if any(a.exchange_files for s in submissions if s.unit == unit for a in s.attempts):
        return ""
    return (
        "This button gives feedback back through nbgrader's exchange, and nothing for this unit "
        "came that way. Run `bayes-course export SHEET`, and upload its feedback.zip to your LMS."
    )
