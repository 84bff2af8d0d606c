"""Write every file that follows from the totals: feedback, grades.csv and the class report."""

from pathlib import Path

from .. import files
from ..classroom.settings import Classroom
from ..classroom.totals import Total
from . import class_report, feedback, grades_csv
from .templating import feedback_path


def write_all(classroom: Classroom, totals: list[Total]) -> None:
    for total in totals:
        if total.record:
            page = classroom.folder / feedback_path(total)
            files.write(page, feedback.as_page(total))
            _copy_exchange_files(total.record.submission.folder(classroom), page.parent)
    files.write(classroom.folder / "grades.csv", grades_csv.as_csv(totals))
    files.write(classroom.folder / "report.html", class_report.render(totals))


def _copy_exchange_files(submitted: Path, feedback_folder: Path) -> None:
    """nbgrader's exchange needs these beside the feedback, to return it to the right attempt."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        path = submitted / name
        if path.is_file() and not path.is_symlink():
            files.write(feedback_folder / name, path.read_bytes())
