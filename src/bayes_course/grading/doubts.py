"""Reasons to hold an answer for a person, instead of giving it less than full marks."""

import re

from ..checking.cases import Outcome
from ..notebooks.statements import first_line, read_cell
from ..sandbox.limits import Fault, Limits
from .chances import Evidence, NotebookEvidence


def doubt(
    evidence: Evidence, notebook: NotebookEvidence, passed_its_check: bool, limits: Limits
) -> str:
    """Why a failure may not be the student's fault, to follow the exercise's name; or nothing."""
    public = evidence.public
    is_right_in_public = bool(public and public.is_right)
    if wanted := _unavailable(evidence, notebook):
        return f"needs something that the grader does not allow or have ({wanted})"
    if Fault.SLOW in evidence.faults:
        return f"may be right, but {Fault.SLOW.words(limits)}"
    if evidence.best.response.fault == Fault.HUNG and is_right_in_public:
        return f"passes the cases in `check`, but not fresh ones within {limits.seconds:g} seconds"
    if passed_its_check and not is_right_in_public:
        return "passed `check` as it was saved, but fails the same cases here"
    if notebook.ran_out_of_time:
        seconds = limits.notebook_seconds
        return f"may need cells that were not run: the notebook took over {seconds:g} seconds"
    return ""


def _unavailable(evidence: Evidence, notebook: NotebookEvidence) -> str:
    """The error, and its line, by which an answer lacks a file, a module or the network."""
    outcomes = evidence.public.response.outcomes if evidence.public else []
    for outcome in outcomes:
        if outcome.unavailable:
            return f"{outcome.unavailable}, in `{outcome.line}`"
    # A slice may lack a file only because it leaves out the cell that writes it.
    in_failed_cells = {s.source for cell in notebook.failed_cells for s in read_cell(cell)}
    for statement, failure in evidence.failed_statements.items():
        if failure.unavailable and statement in in_failed_cells:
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
