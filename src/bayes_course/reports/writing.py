"""Write every file that follows from the totals: feedback, grades.csv and the class report."""

from .. import files
from ..classroom.settings import Classroom
from ..classroom.totals import Total
from . import class_report, feedback, grades_csv
from .templating import feedback_path


def write_all(classroom: Classroom, totals: list[Total]) -> None:
    for total in totals:
        if record := total.record:
            page = classroom.folder / feedback_path(total)
            files.write(page, feedback.as_page(total))
            # nbgrader's exchange returns feedback to the attempt that these name.
            for name in ("timestamp.txt", "submission_secret.txt"):
                stamp = record.submission.folder(classroom) / name
                if stamp.is_file() and not stamp.is_symlink():
                    files.write(page.with_name(name), stamp.read_bytes())
    files.write(classroom.folder / "grades.csv", grades_csv.as_csv(totals))
    files.write(classroom.folder / "report.html", class_report.render(totals))
