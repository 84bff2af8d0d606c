"""Score one notebook: a notebook and an answer key in, a result out.

This is the job that executors run, perhaps on another machine, so it touches no classroom file.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

import psutil

from ..checking.states import State
from ..classroom.results import Mark, Result
from ..course import CourseError
from ..files import digest
from ..notebooks.passing import saved_outputs
from ..notebooks.reading import MOST_TEXT, Notebook
from ..sandbox.limits import MachineTrouble
from . import code_marks, remarks, written_answers
from .answer_key import AnswerKey, engine
from .chances import Chances, NotebookEvidence
from .doubts import doubt
from .repairs import repair
from .scripts import Scripts

MOST_STATEMENTS = 2000
LONGEST_OTHER_CELLS = 50_000  # characters


def score(key: AnswerKey, notebook: Notebook, attachments: Mapping[str, bytes]) -> Result:
    """`attachments` are the files handed in beside the notebook, by their paths from it.

    Raises, instead of returning a result, if the trouble is the machine's.
    """
    if key.engine != engine():
        raise CourseError("A worker has another version of bayes-course. Install the same on all.")
    try:
        try:
            return _Scoring(key, notebook, attachments).result()
        except MachineTrouble:  # which may have passed
            return _Scoring(key, notebook, attachments).result()
    except (CourseError, OSError):
        raise
    except (MemoryError, psutil.Error) as error:
        raise MachineTrouble(f"Grading failed: {error!r}.") from error
    except Exception as error:  # whatever a notebook does to us, the rest of the class goes on
        reason = f"Grading failed ({type(error).__name__}), and will be tried again next time."
        held = undecided(key, reason, digest([cell.source for cell in notebook.cells]))
        return replace(held, is_provisional=True)


def undecided(key: AnswerKey, reason: str, file_digest: str) -> Result:
    """The result for a file of which a person must give every mark."""
    marks = [
        Mark(name, points, name not in key.private, State.UNDECIDED, digest=file_digest)
        for name, points in key.questions.items()
    ]
    return Result(tuple(marks), doubts=(reason,))


class _Scoring:
    """One notebook on its way to a result."""

    def __init__(self, key: AnswerKey, notebook: Notebook, attachments: Mapping[str, bytes]):
        self.key, self.notebook, self.attachments = key, notebook, attachments
        self.questions = _questions_asked(key, notebook)
        self.exercises = [name for name in self.questions if name in key.private]
        self.repaired = repair(notebook, key.handout, self.exercises)
        self.other_cells = _other_cells(notebook, key, self.questions)
        self.modules = [
            content[:MOST_TEXT].decode(errors="replace")
            for path, content in attachments.items()
            if path.endswith(".py")
        ]
        self.repairs = [
            *remarks.damage(notebook, key.handout, self.exercises),
            *self.repaired.repairs,
        ]
        self.notes: list[str] = []
        self.doubts: list[str] = []

    def result(self) -> Result:
        scripts = Scripts(self.notebook, self.repaired, self.key.given, self.modules)
        if len(scripts.code.statements) > MOST_STATEMENTS:
            reason = f"The notebook has more than {MOST_STATEMENTS:,} top-level statements."
            return undecided(self.key, reason, digest([c.source for c in self.notebook.cells]))
        evidence = Chances(self.key, scripts, self.exercises, self.attachments).give()
        self.notes += remarks.notes(self.notebook, evidence)
        if left_out := [name for name in self.key.questions if name not in self.questions]:
            self.notes.append(f"Not in this edition, so not counted: {', '.join(left_out)}.")
        marks = [
            self._code_mark(name, evidence) if name in self.exercises else self._written_mark(name)
            for name in self.questions
        ]
        repairs = tuple(dict.fromkeys(self.repairs))
        return Result(
            tuple(marks), repairs, tuple(self.notes), tuple(self.doubts), self.other_cells
        )

    def _code_mark(self, name: str, everything: NotebookEvidence) -> Mark:
        key, limits, evidence = self.key, self.key.sandbox.limits, everything.answers[name]
        code = "\n\n".join(evidence.related.program)
        blank = Mark(
            name,
            key.questions[name],
            False,
            State.UNDECIDED,
            None,
            code,
            digest(code, *self.modules),
        )
        self.repairs += remarks.how_it_was_found(name, evidence, self.notebook, self.repaired)
        mark = code_marks.mark_of(blank, evidence, key.private[name], key.public[name], limits)
        if mark.state == State.CORRECT:
            return mark
        saved = saved_outputs(self.notebook, name, key.public[name].fingerprint, self.modules)
        if reason := doubt(evidence, everything, saved, limits):
            self.doubts.append(f"{name} {reason}.")
            return blank
        if mark.state == State.NOT_ATTEMPTED:
            if others := remarks.possible_answers(name, everything, self.repaired, key.handout):
                self.doubts.append(
                    f"{name} is not answered, but may be one of: {', '.join(others[:5])}."
                )
                return replace(blank, digest=digest(self.other_cells))
            if not evidence.related.definition:
                self.notes.append(f"{name} is not in the notebook.")
        elif fault := code_marks.counting_trial(evidence, key.private[name]).response.fault:
            self.notes.append(f"{name} {fault.words(limits)}.")
        return mark

    def _written_mark(self, name: str) -> Mark:
        found = written_answers.find(name, self.notebook, self.key.handout)
        text = " ".join(found.text.split())  # rewrapping a paragraph doesn't make it a new answer
        points = self.key.questions[name]
        pending = Mark(name, points, True, State.WRITTEN, None, found.text, digest(text))
        if found.moved:
            self.repairs.append(f"The written answer ({name}) was gathered from other cells.")
        if not found.elsewhere:
            return pending if text else replace(pending, state=State.NOT_ATTEMPTED, points=0)
        where = f"The written answer ({name}) is not in its place, but may be in another cell."
        (self.doubts if found.lost else self.notes).append(where)
        state = State.UNDECIDED if found.lost else State.WRITTEN
        return replace(pending, state=state, digest=digest(self.other_cells))


def _questions_asked(key: AnswerKey, notebook: Notebook) -> list[str]:
    """The questions of the notebook's edition. Deleting one doesn't take it out of the total."""
    labels = {label for cell in notebook.cells for label in cell.labels}
    words = set(re.findall(r"\w+", "\n".join(cell.source for cell in notebook.cells)))
    present = (labels & key.questions.keys()) | (words & key.private.keys())
    possible = sorted(key.editions.values(), key=len)
    if notebook.edition in key.editions:
        possible.insert(0, key.editions[notebook.edition])
    edition = next((names for names in possible if present <= set(names)), key.questions)
    return [name for name in key.questions if name in edition]


def _other_cells(notebook: Notebook, key: AnswerKey, questions: list[str]) -> str:
    """What the student wrote outside the answers' cells."""
    ours = {cell.source for cell in key.handout.cells}
    theirs = [
        c.source for c in notebook.cells if c.source not in ours and not c.labels & set(questions)
    ]
    return "\n\n".join(filter(None, theirs))[:LONGEST_OTHER_CELLS]
