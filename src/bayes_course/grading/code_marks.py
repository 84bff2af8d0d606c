"""From the evidence on one answer to its mark, and to what the student is told about it."""

import builtins
from collections.abc import Callable
from dataclasses import replace

from ..checking.cases import Suite
from ..checking.diagnosis import endless_loops
from ..checking.diagnosis.causes import Cause, Diagnosis
from ..checking.diagnosis.diagnosing import from_results
from ..checking.messages import Message, explain
from ..checking.states import State
from ..classroom.results import Mark
from ..notebooks.statements import first_line
from ..sandbox.limits import Fault, Limits
from .retries import Evidence
from .trials import Trial


def counting_trial(evidence: Evidence, private: Suite) -> Trial:
    """The best trial. Among equals, one with stand-ins shows the answer's own mistake alone."""
    best, helped = evidence.best, evidence.helped
    if not helped or best.is_right or helped.merit < best.merit:
        return best
    if helped.merit > best.merit or helped.response.fault or best.response.fault:
        return helped
    pairs = zip(helped.response.outcomes, best.response.outcomes, strict=True)
    made_no_difference = all(one.matches(other, private.close) for one, other in pairs)
    return best if made_no_difference else helped


def mark_of(
    blank: Mark,
    evidence: Evidence,
    private: Suite,
    public: Suite,
    limits: Limits,
    diagnose: Callable[[Trial], Diagnosis],
) -> Mark:
    """`blank` has the question and the student's code, and is returned with the rest filled in."""
    name, trial = blank.question, counting_trial(evidence, private)
    mark = replace(blank, state=trial.verdict.state, points=trial.verdict.points)
    definition = evidence.related.definition
    if trial.is_right:
        return replace(mark, message=_correct(name, _helpers(trial, evidence)))
    if trial.is_blank and definition and definition.error:
        message = Message(State.NOT_YET, f"`{name}` is not valid Python.", [], [definition.error])
        return replace(mark, state=State.NOT_YET, message=message, mistake="a syntax error")
    is_absent = not trial.response.is_defined and not evidence.related.is_attempted
    if is_absent or trial.verdict.state == State.NOT_ATTEMPTED:
        message = Message(State.NOT_ATTEMPTED, f"Not attempted: `{name}`.")
        return replace(mark, state=State.NOT_ATTEMPTED, message=message)
    if trial.response.fault:
        words = trial.response.fault.words(limits)
        is_endless = trial.response.fault in (Fault.HUNG, Fault.MEMORY)
        functions = [each.source for each in evidence.related.statements if each.defines]
        causes = endless_loops.in_source(functions) if is_endless else []
        message = Message(State.NOT_YET, f"`{name}` {words}.", causes)
        return replace(mark, message=message, mistake=words.split(":")[0])
    shown = evidence.public
    if trial.script.stand_ins or not shown or shown.response.fault or shown.is_right:
        return _without_an_example(mark, trial, private, _helpers(trial, evidence))
    return _with_an_example(mark, trial, evidence, public, diagnose(shown))


def _correct(name: str, helpers: str) -> Message:
    paragraphs = []
    if helpers:
        paragraphs.append(
            f"It calls your {helpers}, which did not pass. That mistake costs points "
            "only once, so this answer was tried with a right one in its place."
        )
    return Message(State.CORRECT, f"Correct: `{name}` passes every case.", [], paragraphs)


def _with_an_example(
    mark: Mark, trial: Trial, evidence: Evidence, public: Suite, found: Diagnosis
) -> Mark:
    """What `check` would say, from the trial that may be shown."""
    shown = evidence.public
    assert shown
    message = explain(public, shown.verdict, shown.response.outcomes, found)
    paragraphs = list(message.paragraphs)
    for statement, failure in list(evidence.failed_statements.items())[:5]:
        if shown.lacks_a_name and shown.script.is_slice:
            paragraphs.append(f"Before it, `{first_line(statement)}` failed: {failure.error}.")
    closing = _points_lost(trial, found.section or public.section)
    return _named(mark, replace(message, paragraphs=paragraphs, closing=closing))


def _named(mark: Mark, message: Message) -> Mark:
    first = message.causes[0] if message.causes else Cause("", "")
    return replace(mark, message=message, mistake=first.name, section=first.section)


def _without_an_example(mark: Mark, trial: Trial, private: Suite, helpers: str) -> Mark:
    """Only our own words are used, since this trial's worker has seen private material."""
    name, outcomes = mark.question, trial.response.outcomes
    diagnosis = from_results(private, outcomes)
    if helpers:
        headline = f"Not yet: `{name}` has a mistake of its own."
        paragraphs = [
            f"It calls your {helpers}, which did not pass, so it was tried with a "
            "right one in its place. It still goes wrong. Mend the other exercise, and `check` "
            "will show you an example."
        ]
    else:
        headline = f"`{name}` is not right in general."
        paragraphs = [
            "It does not fail in this way on the cases in `check`, but it does on fresh cases of "
            "the same kinds. Does it work out the answer for any input, or only for those?"
        ]
    error = outcomes[diagnosis.example].error
    if isinstance(getattr(builtins, error, None), type):  # any other name could carry a case out
        paragraphs.append(f"One of the cases raised {error}.")
    closing = _points_lost(trial, diagnosis.section or private.section)
    causes = [
        Cause(c.name, "", section=c.section) for c in diagnosis.causes
    ]  # advice quotes a case
    return _named(mark, Message(State.NOT_YET, headline, causes, paragraphs, closing=closing))


def _helpers(trial: Trial, evidence: Evidence) -> str:
    """The exercises that were stood in for: those that the answer names, if it names any."""
    named = [name for name in trial.script.stand_ins if name in evidence.related.functions]
    return " and ".join(f"`{name}`" for name in named or trial.script.stand_ins)


def _points_lost(trial: Trial, section: str) -> str:
    groups = "; ".join(trial.verdict.failed)
    return f"Points lost on the cases with: {groups}. See “{section}” in the lesson."
