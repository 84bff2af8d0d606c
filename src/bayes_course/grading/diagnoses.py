"""What `check` would say of each wrong answer. This comes after all marks are decided.

If the notebook holds what `check` did say of the same code, that is used. Otherwise the search is
made again, in a worker that sees nothing private and gives no mark. Either way the words may be the
student's own, so they are only ever shown as text.
"""

import contextlib
from collections.abc import Mapping

import msgspec

from ..checking.cases import Suite
from ..checking.diagnosis.attempts import Attempt
from ..checking.diagnosis.causes import Cause, Diagnosis
from ..checking.diagnosis.diagnosing import MOST_CAUSES, from_results
from ..classroom.results import MistakeMet
from ..notebooks.reading import Notebook, printable
from ..notebooks.saved_verdicts import saved_diagnosis
from ..sandbox.runner import Answer, Runner
from .trials import Trial

LONGEST_NAME, LONGEST_TEXT = 80, 1000  # characters
MOST_MET = 30  # in one exercise


def diagnosis_of(trial: Trial, suite: Suite, notebook: Notebook, runner: Runner) -> Diagnosis:
    """`trial` is on the public cases."""
    attempt = Attempt(suite, trial.response.outcomes)
    found = _saved(attempt, notebook) or _searched(attempt, trial, runner)
    if not found or found.example not in attempt.wrong:
        return from_results(suite, attempt.outcomes)
    causes = [_vetted(cause, suite) for cause in found.causes[:MOST_CAUSES]]
    return Diagnosis(found.example, causes, [_text(remark) for remark in found.remarks[:4]])


def mistakes_met(notebook: Notebook, suites: Mapping[str, Suite]) -> tuple[MistakeMet, ...]:
    """Those that `check` found on the way, whether or not they were mended."""
    met = []
    for saved in [saved for cell in notebook.cells for saved in cell.mistakes_met]:
        if suite := suites.get(saved.exercise):
            listed = {mistake.name for mistake in suite.mistakes}
            for name, section in list(saved.sections.items())[:MOST_MET]:
                cause = _vetted(Cause(name, "", section=section), suite)
                met.append(MistakeMet(suite.name, cause.name, cause.section, name in listed))
    return tuple(dict.fromkeys(met))[: MOST_MET * len(suites)]


def _saved(attempt: Attempt, notebook: Notebook) -> Diagnosis | None:
    suite = attempt.suite
    with contextlib.suppress(msgspec.ValidationError, UnicodeError):
        data = saved_diagnosis(notebook, suite.name, suite.fingerprint, attempt.digest)
        return msgspec.convert(data, Diagnosis)
    return None


def _searched(attempt: Attempt, trial: Trial, runner: Runner) -> Diagnosis | None:
    suite, number = attempt.suite, attempt.example
    found = []

    def examine(answer: Answer) -> bool:
        """The script may hold several versions of the answer."""
        response = answer.call(suite.questions([number]))
        if response.fault:
            return True
        if response.is_defined and response.outcomes[0].matches(attempt.outcome, suite.close):
            found.append(answer.diagnose(suite, attempt.outcomes))
        return bool(found)

    runner.run(trial.script, [suite.name], examine)
    return found[0] if found else None


def _vetted(cause: Cause, suite: Suite) -> Cause:
    sections = {suite.section, *(mistake.section for mistake in suite.mistakes)}
    section = cause.section if cause.section in sections else ""
    return Cause(_text(cause.name, LONGEST_NAME), _text(cause.advice), _text(cause.line), section)


def _text(words: str, longest: int = LONGEST_TEXT) -> str:
    return printable(" ".join(words[:longest].splitlines()))
