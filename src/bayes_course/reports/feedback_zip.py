"""The class's feedback as a zip that can be uploaded to the LMS."""

import io
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath

from ..classroom.term import Grade
from ..lms.detecting import lms_of
from . import feedback

_PLAIN_TEXT = (".txt", ".md", ".py", ".json", "")


def feedback_zip(grades: list[Grade]) -> tuple[bytes, list[str]]:
    """A zip with one file for each student or group, and the students who can have none."""
    by_name = defaultdict(list)
    for grade in grades:
        if grade.handed_in:
            by_name[_name_in_zip(grade)].append(grade)
    contents, left_out = {}, []
    for name, members in by_name.items():
        whom = " and ".join(grade.student.name or grade.student.label for grade in members)
        is_one_page = len({_as_marked(grade) for grade in members}) == 1
        if name and is_one_page and (content := _of_its_type(name, members[0], whom)):
            contents[name] = content
        else:
            left_out += [grade.student.display_name for grade in members]
    return _zipped(contents), left_out


def _as_marked(grade: Grade) -> tuple[object, ...]:
    return grade.score, *(line.hand_mark for total in grade.totals for line in total.lines)


def _name_in_zip(grade: Grade) -> str:
    """Where the student has handed in through the LMS, it goes back that way."""
    submissions = [total.submission for total in grade.totals if total.submission]
    attempts = [submission.counted for submission in submissions if submission.counted]
    attempts += [a for s in submissions for a in reversed(s.attempts) if not a.is_stray]
    attempt = min(attempts, key=lambda a: (a.is_by_hand, a.was_replaced, bool(a.problem)))
    downloaded = PurePosixPath(attempt.file).parts[0]
    return lms_of(attempt.sender.system).feedback_name(downloaded, grade.student.key)


def _of_its_type(name: str, grade: Grade, whom: str) -> str | bytes:
    """A student gets it under this name, so it must open as such a file. We make no PDF."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".ipynb":
        return feedback.as_notebook(grade, whom)
    if suffix == ".zip":
        return _zipped({"feedback.html": feedback.as_page(grade, whom)})
    if suffix in _PLAIN_TEXT:
        return "\n\n".join(feedback.as_markdown(grade, whom)) + "\n"
    return feedback.as_page(grade, whom) if suffix in (".html", ".htm") else ""


def _zipped(contents: dict[str, str | bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()
