"""The class's feedback as a zip that the LMS takes back."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ..classroom.totals import Total
from . import feedback


def feedback_zip(totals: list[Total], unit: str) -> bytes:
    """Canvas and Moodle find the student from the name that they gave the file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for s in totals:
            if not s.record or s.assignment != unit:
                continue
            submission = s.record.submission
            top, system = PurePosixPath(submission.file).parts[0], submission.sender.system
            if system == "canvas" and top.lower().endswith(".ipynb"):
                archive.writestr(top, feedback.as_notebook(s))
            elif system == "canvas":
                archive.writestr(f"{top}.html", feedback.as_page(s))
            elif system == "moodle" and (folder := re.match(r".+?_assignsubmission_file_?", top)):
                name = "feedback.html" if folder[0] != top else "/feedback.html"
                archive.writestr(folder[0] + name, feedback.as_page(s))
            else:
                archive.writestr(f"{submission.key}.html", feedback.as_page(s))
    return packed.getvalue()
