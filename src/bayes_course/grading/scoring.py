"""The worker's job: one notebook in, its marks out. It touches no file of the classroom."""

import builtins
import re
from dataclasses import replace

import psutil

from ..checking.cases import Suite
from ..checking.judging import Verdict, judge
from ..checking.messages import Message, blame, explain
from ..classroom.results import Mark, Result
from ..course import CourseError
from ..files import digest
from ..notebooks.reading import Notebook
from ..notebooks.slicing import Answer
from ..sandbox.supervisor import Run, Runner
from . import written_answers
from .answer_key import AnswerKey, engine
from .repairs import Repaired, TooLarge, repair


def undecided(answer_key: AnswerKey, reason: str, file_digest: str) -> Result:
    marks = [
        Mark(name, points, name not in answer_key.private, "undecided", digest=file_digest)
        for name, points in answer_key.questions.items()
    ]
    return Result(marks, doubts=[reason])


def mark(answer_key: AnswerKey, nb: Notebook) -> Result:
    if answer_key.engine != engine():
        raise CourseError("A worker has another version of bayes-course. Install the same on all.")
    try:
        return _mark(answer_key, nb)
    except (CourseError, OSError, psutil.Error):  # the machine's trouble, so no mark may follow
        raise
    except Exception as error:  # whatever a notebook does to us, the rest of the class goes on
        reason = (
            str(error)
            if isinstance(error, TooLarge)
            else f"Grading failed: {type(error).__name__}."
        )
        return undecided(answer_key, reason, digest([cell.source for cell in nb.cells]))


def _mark(answer_key: AnswerKey, nb: Notebook) -> Result:
    asked = _asked(answer_key, nb)
    found = repair(nb, answer_key.handout, [name for name in asked if name in answer_key.private])
    result = Result([], found.repairs, found.notes, [], _other_cells(nb, answer_key, asked))
    if left_out := [name for name in answer_key.questions if name not in asked]:
        result.notes.append(f"Not in this edition, so not counted: {', '.join(left_out)}.")
    with answer_key.sandbox.runner() as runner:
        runs = {
            name: runner.run(answer.program, answer_key.private[name])
            for name, answer in found.answers.items()
            if answer.attempted and not (answer.definition and answer.definition.error)
        }
        for name in asked:
            if name not in answer_key.private:
                result.marks.append(_written(answer_key, nb, name, result))
                continue
            answer = found.answers[name]
            text = "\n\n".join(answer.program)
            blank = Mark(
                name, answer_key.questions[name], False, "not attempted", 0, text, digest(text)
            )
            if name in runs:
                answer, run = _better(answer_key.private[name], runs[name], found, runner, result)
                blank = replace(blank, answer="\n\n".join(answer.program))
                result.marks.append(_run(answer_key, blank, answer, run, runner, result))
            else:
                result.marks.append(_not_run(blank, answer, found.unplaced[name], result))
    return replace(result, marks=_blamed(result.marks, found.answers))


def _asked(answer_key: AnswerKey, nb: Notebook) -> list[str]:
    """The questions of the notebook's edition. Deleting one doesn't take it out of the total."""
    words = {word for cell in nb.cells for word in [*re.findall(r"\w+", cell.source), *cell.labels]}
    present = {
        name for name in answer_key.questions if name in words and name in answer_key.private
    }
    present |= {name for cell in nb.cells for name in cell.labels & answer_key.questions.keys()}
    possible = [answer_key.editions[nb.edition]] if nb.edition in answer_key.editions else []
    possible += sorted(answer_key.editions.values(), key=len)
    edition = next((names for names in possible if present <= set(names)), answer_key.questions)
    return [name for name in answer_key.questions if name in edition]


def _better(
    suite: Suite, run: Run, found: Repaired, runner: Runner, result: Result
) -> tuple[Answer, Run]:
    """Cells get run out of order, so an answer that fails is read in the other ways too."""

    def points(run: Run) -> float:
        return 0 if run.fault else judge(suite, run.outcomes).points

    first = best = found.answers[suite.name]
    tried = [first.program]
    for reading in found.readings[suite.name]:
        if reading.attempted and reading.program not in tried and points(run) < suite.points:
            tried.append(reading.program)
            if points(other := runner.run(reading.program, suite)) > points(run):
                best, run = reading, other
    if best is not first:
        result.repairs.append(
            f"{suite.name} does better with its cells in another order, which counts."
        )
    return best, run


def _not_run(blank: Mark, answer: Answer, unplaced: list[str], result: Result) -> Mark:
    name = blank.question
    if answer.definition and answer.definition.error:
        error = answer.definition.error
        message = Message("not yet", f"`{name}` is not valid Python.", paragraphs=[error])
        return replace(blank, state="not yet", message=message, mistake="a syntax error")
    if unplaced:
        result.doubts.append(
            f"{name} is not answered, but may be one of: {', '.join(unplaced[:5])}."
        )
        return replace(blank, state="undecided", points=None, digest=digest(result.other_cells))
    if not answer.definition:
        result.notes.append(f"{name} is not in the notebook.")
    return replace(blank, message=Message("not attempted", f"Not attempted: `{name}`."))


def _run(
    answer_key: AnswerKey, blank: Mark, answer: Answer, run: Run, runner: Runner, result: Result
) -> Mark:
    name = blank.question
    private, public = answer_key.private[name], answer_key.public[name]
    shown, seen = run, None
    if not run.fault and judge(private, run.outcomes).state != "correct":
        # Feedback quotes only a process that has never seen a private case.
        runner.restart()
        shown = runner.run(answer.program, public)
        seen = None if shown.fault else judge(public, shown.outcomes)
        if seen and seen.state == "correct":  # perhaps an earlier answer had upset the process
            runner.restart()
            run = runner.run(answer.program, private)
    if run.fault:
        result.notes.append(f"{name} {run.fault}.")
        message = Message("not yet", f"`{name}` {run.fault}.")
        mistake = run.fault.split(":")[0]
        return replace(blank, state="not yet", message=message, mistake=mistake)

    verdict = judge(private, run.outcomes)
    if verdict.state == "correct":
        if run.skipped:
            result.repairs.append(
                f"A statement that {name} could do without failed, and was skipped."
            )
        message = Message("correct", f"Correct: `{name}` passes every case.")
    elif doubt := _not_their_fault(shown):
        result.doubts.append(f"{name} {doubt}.")
        return replace(blank, state="undecided", points=None)
    elif seen and seen.state != "correct":
        message = explain(public, seen, shown.outcomes)
        skipped = [f"Before it, `{f.get('line')}` failed: {f['error']}." for f in shown.skipped]
        message = replace(message, paragraphs=message.paragraphs + skipped, closing=_lost(verdict))
    else:
        message, seen = _only_privately(private, verdict, run), None
    named = seen if seen and seen.mistake else verdict
    return replace(
        blank,
        state=verdict.state,
        points=verdict.points,
        message=message,
        mistake=named.mistake,
        advice=named.advice if named is seen else "",
        section=named.section,
    )


def _not_their_fault(run: Run) -> str:
    """Whether the answer needs something that was on the student's machine, and is not here."""
    for outcome in [*run.skipped, *run.outcomes]:
        if outcome.get("error") in ("ModuleNotFoundError", "FileNotFoundError", "PermissionError"):
            detail = f"{outcome['error']}, in `{outcome.get('line', '')}`"
            return f"needs something that the grader does not allow or have ({detail})"
    return ""


def _lost(verdict: Verdict) -> str:
    if not verdict.section:
        return ""
    groups = "; ".join(verdict.failed)
    return f"Points lost on the cases with: {groups}. See “{verdict.section}” in the lesson."


def _only_privately(suite: Suite, verdict: Verdict, run: Run) -> Message:
    paragraphs = [
        "It does not fail in this way on the cases in `check`, but it does on fresh cases of the "
        "same kinds. Does it work out the answer for any input, or only for those?"
    ]
    error = run.outcomes[verdict.example or 0].get("error", "")
    if isinstance(getattr(builtins, error, None), type):  # any other name could carry a case out
        paragraphs.append(f"One of them raised {error}.")
    headline = f"`{suite.name}` is not right in general."
    return Message("not yet", headline, verdict.mistake, paragraphs, closing=_lost(verdict))


def _blamed(marks: list[Mark], answers: dict[str, Answer]) -> list[Mark]:
    """Where a wrong answer calls an earlier wrong answer, name that one as the likely cause."""
    wrong: list[str] = []
    for at, m in enumerate(marks):
        if m.written or m.state == "correct":
            continue
        cause = next((name for name in wrong if name in answers[m.question].helpers), "")
        if cause and m.message and m.state == "not yet":
            message = replace(m.message, mistake="", paragraphs=[blame(cause)])
            marks[at] = replace(m, message=message, mistake="", advice="", section="")
        wrong.append(m.question)
    return marks


def _written(answer_key: AnswerKey, nb: Notebook, name: str, result: Result) -> Mark:
    found = written_answers.find(name, nb, answer_key.handout)
    text = " ".join(found.text.split())  # rewrapping a paragraph doesn't make it a new answer
    pending = Mark(
        name, answer_key.questions[name], True, "written", None, found.text, digest(text)
    )
    if found.moved:
        result.repairs.append(f"The written answer ({name}) was gathered from other cells.")
    if found.elsewhere:
        where = f"The written answer ({name}) is not in its place, but may be in another cell."
        (result.doubts if found.lost else result.notes).append(where)
        state = "undecided" if found.lost else "written"
        return replace(pending, state=state, digest=digest(result.other_cells))
    return pending if text else replace(pending, state="not attempted", points=0)


def _other_cells(nb: Notebook, answer_key: AnswerKey, asked: list[str]) -> str:
    ours = {cell.source for cell in answer_key.handout.cells}
    theirs = [c.source for c in nb.cells if c.source not in ours and not c.labels & set(asked)]
    return "\n\n".join(filter(None, theirs))[:50_000]
