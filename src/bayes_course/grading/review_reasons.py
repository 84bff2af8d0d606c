"""Reasons to hold an answer for a person, instead of giving it less than full marks."""

import re

from ..checking.cases import Outcome
from ..notebooks.saved_verdicts import Saved
from ..notebooks.statements import ANY_NAME, first_line, read_cell
from ..sandbox.limits import Fault, Limits
from ..sandbox.stand_ins import NoStandIn
from .retries import Evidence, NotebookEvidence
from .trials import Trial


def doubt(evidence: Evidence, notebook: NotebookEvidence, saved: Saved, limits: Limits) -> str:
    """Why a failure may not be the student's fault, to follow the exercise's name; or nothing."""
    public = evidence.public
    is_right_in_public = bool(public and public.is_right)
    if wanted := _unavailable(evidence, notebook):
        return f"needs something that the grader does not allow or have ({wanted})"
    if Fault.SLOW in evidence.faults:
        return f"may be right, but {Fault.SLOW.words(limits)}"
    if evidence.best.response.fault == Fault.HUNG and is_right_in_public:
        return f"passes the cases in `check`, but not fresh ones within {limits.seconds:g} seconds"
    lacking = _lacking(evidence)
    if saved.passed and not is_right_in_public:
        cause = f": no cell defines {lacking}" if lacking else ""
        return f"passed `check` as it was saved, but fails the same cases here{cause}"
    if saved.had_its_names and lacking:
        return f"needs {lacking}, which was there when `check` was run, but which no cell defines"
    if evidence.helped and _raised(evidence.helped, NoStandIn.__name__):
        return "calls another answer, which is wrong, in a way that our solution can't stand in for"
    if notebook.ran_out_of_time:
        seconds = limits.notebook_seconds
        return f"may need cells that were not run: the notebook took over {seconds:g} seconds"
    return ""


def _raised(trial: Trial, error: str) -> bool:
    return any(outcome.error == error for outcome in trial.response.outcomes)


def _lacking(evidence: Evidence) -> str:
    """The names for want of which an answer fails. They are read from its code, not its errors."""
    if not (evidence.helped or evidence.best).lacks_a_name:
        return ""
    return " and ".join(f"`{name}`" for name in evidence.never_defined[:3])


def _unavailable(evidence: Evidence, notebook: NotebookEvidence) -> str:
    """The error, and its line, by which an answer lacks a file, a module or the network."""
    outcomes = evidence.public.response.outcomes if evidence.public else []
    for outcome in outcomes:
        if outcome.unavailable:
            return f"{outcome.unavailable}, in `{outcome.line}`"
    # A slice may lack a file only because it leaves out the cell that writes it.
    in_failed_cells = {s.source for cell in notebook.failed_cells for s in read_cell(cell)}
    for statement, failure in evidence.failed_statements.items():
        is_of_any_name = any(ANY_NAME in each.imports for each in read_cell(statement))
        is_needed = not is_of_any_name or evidence.best.lacks_a_name or evidence.best.is_blank
        if failure.unavailable and statement in in_failed_cells and is_needed:
            return f"{failure.unavailable}, in `{first_line(statement)}`"
    lacking = [cell for cell, failure in notebook.failed_cells.items() if failure.unavailable]
    imported = {name for statement in evidence.related.statements for name in statement.imports}
    for name in filter(None, map(_undefined_name, outcomes)):
        if name in imported or any(name in s.binds for cell in lacking for s in read_cell(cell)):
            return f"`{name}` comes from an import or a cell that failed here"
    return ""


def _undefined_name(outcome: Outcome) -> str:
    found = re.match(r"name '(\w+)' is not defined", outcome.message)
    return found[1] if found and outcome.error == "NameError" else ""
