"""Score one notebook: a notebook and an answer key in, a result out.

This is the job that executors run, perhaps on another machine, so it touches no classroom file.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial

import psutil

from ..checking.states import State
from ..classroom.results import Mark, Result
from ..course import CourseError
from ..files import digest
from ..notebooks.code_digest import meaning_of
from ..notebooks.reading import MOST_TEXT, Notebook
from ..notebooks.saved_verdicts import failed_checks, passed_its_check, saved_outputs
from ..notebooks.slicing import Code
from ..sandbox.limits import MachineTrouble
from ..sandbox.runner import Runner
from . import code_marks, diagnoses, editions, remarks, written_answers
from .answer_key import AnswerKey, engine
from .cells_to_run import Scripts
from .repairs import repair
from .retries import Chances, NotebookEvidence
from .review_reasons import doubt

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
        Mark(
            name,
            points,
            name not in key.exercises,
            State.UNDECIDED,
            digest=file_digest,
            doubt=reason,
        )
        for name, points in key.questions.items()
    ]
    return Result(tuple(marks), stamp=key.stamp)


class _Scoring:
    """One notebook on its way to a result."""

    def __init__(self, key: AnswerKey, notebook: Notebook, attachments: Mapping[str, bytes]):
        self.key, self.notebook, self.attachments = key, notebook, attachments
        self.handout = editions.as_handed_out(notebook, key.edition, key.earlier)
        self.questions = _questions_asked(key, notebook)
        self.exercises = [name for name in self.questions if name in key.private]
        self.repaired = repair(notebook, self.handout, self.exercises)
        self.other_cells = _other_cells(notebook, self.handout, self.questions)
        self.modules = {
            path: content[:MOST_TEXT].decode(errors="replace")
            for path, content in attachments.items()
            if path.endswith(".py")
        }
        self.repairs = [
            *remarks.damage(notebook, self.handout, self.exercises),
            *self.repaired.repairs,
        ]
        self.notes: list[str] = []

    def result(self) -> Result:
        scripts = Scripts(self.notebook, self.repaired, self.key.given, self.modules.values())
        if len(scripts.code.statements) > MOST_STATEMENTS:
            reason = f"The notebook has more than {MOST_STATEMENTS:,} top-level statements."
            return undecided(self.key, reason, digest([c.source for c in self.notebook.cells]))
        chances = Chances(self.key, scripts, self.exercises, self.attachments)
        evidence = chances.give(expected_to_fail=failed_checks(self.notebook))
        self.notes += remarks.notes(self.notebook, evidence)
        if left_out := [name for name in self.key.questions if name not in self.questions]:
            self.notes.append(f"Not in this edition, so not counted: {', '.join(left_out)}.")
        with self.key.sandbox.runner(self.attachments) as runner:  # started only if it is needed
            marks = [
                self._as_it_was_asked(self._code_mark(name, evidence, runner))
                if name in self.exercises
                else self._written_mark(name)
                for name in self.questions
            ]
        return Result(
            marks=tuple(marks),
            repairs=tuple(dict.fromkeys(self.repairs)),
            notes=tuple(self.notes),
            other_cells=self.other_cells,
            stamp=self.key.stamp,
            unknown_edition=self._unknown_edition(),
            mistakes_met=diagnoses.mistakes_met(self.notebook, self.key.public),
        )

    def _code_mark(self, name: str, everything: NotebookEvidence, runner: Runner) -> Mark:
        key, limits, evidence = self.key, self.key.sandbox.limits, everything.answers[name]
        code = "\n\n".join(evidence.related.program)
        blank = Mark(
            name, key.questions[name], False, State.UNDECIDED, None, code, self._digest(name)
        )
        self.repairs += remarks.how_it_was_found(name, evidence, self.notebook, self.repaired)
        public = key.public[name]
        diagnose = partial(
            diagnoses.diagnosis_of, suite=public, notebook=self.notebook, runner=runner
        )
        mark = code_marks.mark_of(blank, evidence, key.private[name], public, limits, diagnose)
        if mark.state == State.CORRECT:
            return mark
        cases = key.public[name].fingerprint
        saved = saved_outputs(self.notebook, name, cases, self.modules.values())
        if reason := doubt(evidence, everything, saved, limits):
            return replace(blank, doubt=f"{name} {reason}.")
        if mark.state == State.NOT_ATTEMPTED:
            if others := remarks.possible_answers(name, everything, self.repaired, self.handout):
                reason = f"{name} is not answered, but may be one of: {', '.join(others[:5])}."
                return replace(blank, digest=digest(list(map(self._digest, others))), doubt=reason)
            if not evidence.related.definition:
                self.notes.append(f"{name} is not in the notebook.")
        elif fault := code_marks.counting_trial(evidence, key.private[name]).response.fault:
            self.notes.append(f"{name} {fault.words(limits)}.")
        return mark

    @cached_property
    def _own_code(self) -> Code:
        return Code(self.repaired.cells)

    def _digest(self, name: str) -> str:
        """Of the student's own code for a function, so that no change of ours can alter it."""
        program = self._own_code.related(name).program
        words = set(re.findall(r"\w+", "\n".join(program))) if self.modules else set()
        uses_modules = any(path.split("/")[0].removesuffix(".py") in words for path in self.modules)
        return meaning_of([*program, *(self.modules.values() if uses_modules else ())])

    def _as_it_was_asked(self, mark: Mark) -> Mark:
        """An answer to an earlier wording may have been right for that."""
        name, current = mark.question, self.key.handout
        is_current = self.notebook.untouched == current.untouched
        if is_current or mark.state in (State.CORRECT, State.NOT_ATTEMPTED):
            return mark
        if then := self.key.earlier_keys.get(self.handout.untouched):
            return self._by_earlier_key(mark, then)
        is_reworded = editions.wording(self.notebook, name) != editions.wording(current, name)
        if not (self.notebook.untouched and is_reworded):
            return mark
        if passed_its_check(self.notebook, name, None, self.modules.values()):
            reason = f"{name} passed `check` under an earlier wording, whose cases are not known."
            return Mark(
                name,
                mark.out_of,
                False,
                State.UNDECIDED,
                None,
                mark.answer,
                mark.digest,
                doubt=reason,
            )
        self.notes.append(f"{name} was handed out in an earlier wording, and graded by today's.")
        return mark

    def _by_earlier_key(self, mark: Mark, then: AnswerKey) -> Mark:
        """Where both the text and the cases have changed, the better of the two marks counts."""
        name = mark.question
        if not then.questions.get(name) or name not in then.private:
            return mark
        has_same_cases = then.private[name].fingerprint == self.key.private[name].fingerprint
        if has_same_cases or not editions.is_reworded(name, then.handout, self.key.handout):
            return mark
        old = self._earlier_marks.get(name)
        if not old or old.points is None:
            return mark
        points = old.points * mark.out_of / old.out_of
        if old.state != State.CORRECT and (mark.points is None or points < mark.points):
            return mark
        self.notes.append(f"{name} has since been changed, and was graded as it was handed out.")
        return replace(old, points=points, out_of=mark.out_of, digest=mark.digest)

    @cached_property
    def _earlier_marks(self) -> dict[str, Mark]:
        then = self.key.earlier_keys[self.handout.untouched]
        result = _Scoring(then, self.notebook, self.attachments).result()
        return {mark.question: mark for mark in result.marks}

    def _written_mark(self, name: str) -> Mark:
        was_handed_out = any(name in cell.labels for cell in self.handout.cells)
        handout = self.handout if was_handed_out else self.key.handout
        found = written_answers.find(name, self.notebook, handout)
        text = " ".join(found.text.split())  # rewrapping a paragraph doesn't make it a new answer
        points = self.key.questions[name]
        pending = Mark(name, points, True, State.WRITTEN, None, found.text, digest(text))
        if found.moved:
            self.repairs.append(f"The written answer ({name}) was gathered from other cells.")
        if not found.elsewhere:
            return pending if text else replace(pending, state=State.NOT_ATTEMPTED, points=0)
        where = f"The written answer ({name}) is not in its place, but may be in another cell."
        pending = replace(pending, digest=digest(self.other_cells))
        if found.lost:
            return replace(pending, state=State.UNDECIDED, doubt=where)
        self.notes.append(where)
        return pending

    def _unknown_edition(self) -> str:
        claimed = self.notebook.edition
        if not claimed or claimed in self.key.excusing:
            return ""
        questions = editions.questions_of(claimed, list(self.key.questions))
        return claimed if questions and set(self.questions) - set(questions) else ""


def _questions_asked(key: AnswerKey, notebook: Notebook) -> list[str]:
    """Those of its edition, if the class was given that. Deleting one doesn't excuse it."""
    labels = {label for cell in notebook.cells for label in cell.labels}
    words = set(re.findall(r"\w+", "\n".join(cell.source for cell in notebook.cells)))
    present = (labels & key.questions.keys()) | (words & key.private.keys())
    possible = sorted(key.excusing.values(), key=len)
    if notebook.edition in key.excusing:
        possible.insert(0, key.excusing[notebook.edition])
    edition = next((names for names in possible if present <= set(names)), key.questions)
    return [name for name in key.questions if name in edition]


def _other_cells(notebook: Notebook, handout: Notebook, questions: list[str]) -> str:
    """What the student wrote outside the answers' cells."""
    ours = {cell.source for cell in handout.cells}
    theirs = [
        c.source for c in notebook.cells if c.source not in ours and not c.labels & set(questions)
    ]
    return "\n\n".join(filter(None, theirs))[:LONGEST_OTHER_CELLS]
