"""The class's feedback as a zip that can be uploaded to the LMS."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ..classroom.submissions import Submission
from ..classroom.totals import Total
from ..lms.systems import System
from . import feedback

_MOODLE_PREFIX = re.compile(r".+?_assignsubmission_file_?")


def feedback_zip(totals: list[Total], unit: str) -> bytes:
    """A zip with a file of feedback for each student who handed in this unit."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for total in totals:
            if total.record and total.assignment == unit:
                name = _name_in_zip(total.record.submission)
                is_notebook = name.lower().endswith(".ipynb")
                content = feedback.as_notebook(total) if is_notebook else feedback.as_page(total)
                archive.writestr(name, content)
    return packed.getvalue()


def _name_in_zip(submission: Submission) -> str:
    """Canvas and Moodle find the student from the name that they gave the file in the download."""
    downloaded = PurePosixPath(submission.file).parts[0]
    system = submission.sender.system
    if system == System.CANVAS:
        return downloaded if downloaded.lower().endswith(".ipynb") else f"{downloaded}.html"
    if system == System.MOODLE and (prefix := _MOODLE_PREFIX.match(downloaded)):
        is_folder = prefix[0] == downloaded
        return f"{downloaded}/feedback.html" if is_folder else f"{prefix[0]}feedback.html"
    return f"{submission.key}.html"
