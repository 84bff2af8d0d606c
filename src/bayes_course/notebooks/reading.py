"""Read a notebook as any editor may have saved it."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from ..course import CourseError
from ..files import digest
from .saved_checks import (
    DIAGNOSIS_KEY,
    METADATA_KEY,
    MISTAKES_KEY,
    MistakesMet,
    SavedCheck,
    SavedDiagnosis,
)

T = TypeVar("T")

MOST_CELLS = 1000
MOST_TEXT = 1_000_000
_CORRECT = re.compile(r"Correct: `(\w+)` passes all")
_CHECKED = re.compile(r"(?:Correct|Not yet): `(\w+)`")
_PASTED_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")  # as Colab keeps them


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    labels: frozenset[str] = frozenset()  # its id, nbgrader's, and its tags
    pictures: int = 0
    execution_count: int = field(default=0, compare=False)  # 0 if it has not been run
    passed: tuple[SavedCheck, ...] = field(default=(), compare=False)  # from its outputs
    had_their_names: tuple[str, ...] = field(default=(), compare=False)  # checked with no NameError
    diagnoses: tuple[SavedDiagnosis, ...] = field(default=(), compare=False)
    mistakes_met: tuple[MistakesMet, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    unit: str = ""
    edition: str = ""  # names the list of questions that it was handed out with
    untouched: str = ""  # the digest of its cells as they were handed out

    @property
    def worked_in(self) -> bool:
        return digest([cell.source for cell in self.cells if cell.source]) != self.untouched

    @property
    def was_run(self) -> bool:
        return any(cell.execution_count for cell in self.cells)

    def checked(self) -> list[str]:
        """The exercises that it has a `check` for."""
        return re.findall(r"^check\((\w+)\)", "\n".join(self.code()), re.M)

    def code(self) -> list[str]:
        """One entry for each cell, so that positions are those in the notebook."""
        return [cell.source if cell.kind == "code" else "" for cell in self.cells]


def read(content: bytes) -> Notebook:
    """The cells, without their outputs. Nothing else about the file has to be valid."""
    if not content.strip():
        raise CourseError("the file is empty")
    for start, what in ((b"%PDF", "a PDF"), (b"PK\x03\x04", "a zip or Word file"), (b"<", "HTML")):
        if content.lstrip().startswith(start):
            raise CourseError(f"the file is {what}, not a notebook")
    try:
        data = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        if b"\n<<<<<<< " in content:
            raise CourseError("the notebook holds an unresolved git merge conflict") from error
        if b'"cells"' in content:
            raise CourseError("the notebook is cut short or damaged") from error
        raise CourseError("the file is not a notebook") from error
    if not isinstance(cells := _dig(data, "cells"), list):
        raise CourseError("the file is not a notebook: it has no cells")
    if len(cells) > MOST_CELLS:
        raise CourseError(f"the notebook has more than {MOST_CELLS:,} cells")
    stamp = _dig(data, "metadata", "bayes_course")
    fields = (_text(_dig(stamp, key)) for key in ("unit", "edition", "untouched"))
    nb = Notebook([_cell(cell) for cell in cells], *fields)
    if sum(len(cell.source) for cell in nb.cells) > MOST_TEXT:
        raise CourseError(f"the notebook's cells hold more than {MOST_TEXT:,} characters")
    return nb


def edition_of(questions: Iterable[str]) -> str:
    """The name of the edition that has just these questions."""
    return digest(sorted(questions))[:8]


def is_worked_in(content: bytes) -> bool:
    """Whether a file differs from the handout. One that can't be read may hold work."""
    try:
        return read(content).worked_in
    except CourseError:
        return True


def _cell(cell: Any) -> Cell:
    tags = _dig(cell, "metadata", "tags")
    labels = [_dig(cell, "id"), _dig(cell, "metadata", "nbgrader", "grade_id")]
    labels += tags if isinstance(tags, list) else []
    attachments = _dig(cell, "attachments")
    outputs = saved if isinstance(saved := _dig(cell, "outputs"), list) else []
    source, pasted = _PASTED_PICTURE.subn("", _text(_dig(cell, "source")).replace("\r\n", "\n"))
    return Cell(
        _text(_dig(cell, "cell_type")),
        source,
        frozenset(label for label in labels if isinstance(label, str)),
        pasted + (len(attachments) if isinstance(attachments, dict) else 0),
        count if isinstance(count := _dig(cell, "execution_count"), int) else 0,
        tuple(_passed_checks(outputs)),
        tuple(_checked_without_name_error(outputs)),
        tuple(_saved(outputs, DIAGNOSIS_KEY, SavedDiagnosis)),
        tuple(_saved(outputs, MISTAKES_KEY, MistakesMet)),
    )


def _checked_without_name_error(outputs: list[Any]) -> Iterator[str]:
    for output in outputs:
        text = _text(_dig(output, "data", "text/plain"))
        if (said := _CHECKED.match(text)) and "NameError" not in text:
            yield said[1]


def _passed_checks(outputs: list[Any]) -> Iterator[SavedCheck]:
    for output in outputs:
        if said := _CORRECT.match(_text(_dig(output, "data", "text/plain"))):
            try:
                yield msgspec.convert(_dig(output, "metadata", METADATA_KEY), SavedCheck)
            except msgspec.ValidationError:
                yield SavedCheck(said[1])


def _saved(outputs: list[Any], key: str, kind: type[T]) -> Iterator[T]:
    for output in outputs:
        if data := _dig(output, "metadata", key):
            with contextlib.suppress(msgspec.ValidationError, UnicodeError):
                yield msgspec.convert(data, kind)


def _dig(data: Any, *keys: str) -> Any:
    """`data[a][b]`, or None if the file doesn't have that shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return printable("".join(line for line in lines if isinstance(line, str)))


def without_markers(source: str) -> str:
    """A solution cell's text, less the lines that mark where its solution begins and ends."""
    return re.sub(r"^.*(BEGIN|END) SOLUTION.*\n?", "", source, flags=re.M)


def printable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no file or database can."""
    return text.encode(errors="replace").decode()
