"""Look at one file that was handed in: which unit it is for, and whether it can be graded."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .. import course
from ..course import CourseError
from ..files import MB, content_digest, digest
from ..lms.archives import Upload
from ..lms.people import Sender
from ..notebooks import reading
from ..publishing.units import Unit

IS_A_LESSON = "it is a lesson, not the exercises"
_MAY_BE_NOTEBOOK = re.compile(r"\.ipynb|\.json$|\.txt$|^[^.]*$", re.I)
# Jupyter's -Copy1 is not among these: it is as often the backup as the later work.
_COPY_NUMBER = re.compile(r"(?:\(|attempt[-_ ]?|(?<![a-z])v)(\d{1,3})\)?\.ipynb", re.I)
_LESSON_QUIZ = re.compile(r"^quiz\(\"\d\d/", re.M)
_DEFINED_OR_CHECKED = re.compile(r"(?:def |check\()\s*(\w+)")
_RUNS_NOTEBOOK = re.compile(r"^[ \t]*+%run[ \t]+[\"']?(?:\./)?([^\"'\n]+\.ipynb)", re.M)


@dataclass(frozen=True)
class Candidate:
    """A file that a student handed in, which may be one to grade."""

    sender: Sender
    upload: Upload
    unit: str = ""  # or "", if the file doesn't show which
    problem: str = ""  # why it can't be graded
    digest: str = ""  # of the file, if it was read
    cells: str = ""  # a digest of its cells' text
    worked_in: bool = True
    edition: str = ""
    runs: tuple[str, ...] = ()  # the other notebooks that it runs, with %run

    @property
    def name(self) -> str:
        return "/".join(self.upload.parts)

    @property
    def is_damaged(self) -> bool:
        """Whether it was meant as the exercises' notebook, but can't be graded."""
        named_as_notebook = ".ipynb" in self.upload.parts[-1].lower()
        return named_as_notebook and self.problem not in ("", IS_A_LESSON)

    @property
    def copy_number(self) -> int:
        copy = _COPY_NUMBER.search(self.upload.parts[-1])
        return int(copy[1]) if copy else 0


class Examiner:
    """Tells which unit a file is for, from the exercises' functions in it."""

    def __init__(self, solutions: Path) -> None:
        self.units = course.units(solutions)
        self._unit_of_function = {
            function: unit for unit in self.units for function in Unit(solutions, unit).checked
        }

    def examine(self, sender: Sender, upload: Upload) -> Candidate:
        content = b""
        try:
            if not (upload.problem or _MAY_BE_NOTEBOOK.search(upload.parts[-1])):
                raise CourseError(f"it is a {Path(upload.parts[-1]).suffix} file, not a notebook")
            content = upload.read()
            notebook = reading.read(content)
        except CourseError as error:
            text = content[:MB].decode(errors="replace")
            unit = self._unit_by_functions(text) or self._unit_by_path(upload)
            return Candidate(sender, upload, unit, str(error), content_digest(content))
        sources = [cell.source for cell in notebook.cells]
        text, file_digest = "\n".join(sources), content_digest(content)
        if _LESSON_QUIZ.search(text) and not notebook.unit:
            return Candidate(sender, upload, "", IS_A_LESSON, file_digest)
        if not (unit := self._unit_by_functions(text, claimed=notebook.unit)):
            problem = "it holds none of this course's exercises"
            return Candidate(sender, upload, self._unit_by_path(upload), problem, file_digest)
        return Candidate(
            sender=sender,
            upload=upload,
            unit=unit,
            digest=file_digest,
            cells=digest(sources),
            worked_in=notebook.worked_in,
            edition=notebook.edition[:20],
            runs=tuple(_RUNS_NOTEBOOK.findall(text)),
        )

    def _unit_by_functions(self, text: str, claimed: str = "") -> str:
        """The `claimed` unit if any of its functions is in `text`, or else the one with most."""
        functions = set(_DEFINED_OR_CHECKED.findall(text)) & self._unit_of_function.keys()
        votes = Counter(self._unit_of_function[function] for function in sorted(functions))
        if claimed in votes:
            return claimed
        return votes.most_common(1)[0][0] if votes else ""

    def _unit_by_path(self, upload: Upload) -> str:
        path = "/".join(upload.parts).lower()
        return next((unit for unit in self.units if unit in path), "")
