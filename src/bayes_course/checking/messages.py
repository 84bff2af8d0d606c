"""A verdict in words, the same in the notebook and in the feedback."""

import json
import textwrap
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from .cases import Case, Outcome, Suite
from .comparing import difference, written
from .diagnosis.causes import Cause, Diagnosis
from .judging import Verdict
from .states import State
from .values import unpack

SHOWN = 1200  # characters of any one value


@dataclass(frozen=True)
class Message:
    """What a student is told about one answer. `str` gives it as text, and `html` as a box."""

    state: str  # a State, "hint" or "note": it sets the colour
    headline: str
    causes: list[Cause] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    example: list[tuple[str, str]] = field(default_factory=list)  # label, text
    closing: str = ""
    working: list[str] = field(default_factory=list)  # how the example's answer is reached
    folded: list[tuple[str, str]] = field(default_factory=list)  # label, text shown on a click

    def __str__(self) -> str:
        lines = [self.headline]
        for cause in self.causes:
            lines.append(f"Likely mistake: {cause.name}.")
            lines += [f"    {cause.line}"] if cause.line else []
            lines += [cause.advice] if cause.advice else []
        lines += self.paragraphs
        for label, text in self.example:
            gap = "\n" + textwrap.indent(text, "    ") if "\n" in text else f" {text}"
            lines.append(f"{label}:{gap}")
        if self.working:
            lines += ["Working:", textwrap.indent("\n".join(self.working), "    ")]
        return "\n".join([*lines, self.closing]).strip()

    def html(self) -> str:
        return _templates().get_template("message.html").render(vars(self))


def with_code(text: str) -> Markup:
    """Escaped text in which `this` becomes code."""
    parts = enumerate(text.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(p) if i % 2 else escape(p) for i, p in parts
    )


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__)
    templates = jinja2.Environment(loader=loader, autoescape=True)
    templates.filters["with_code"] = with_code
    return templates


def passed(suite: Suite) -> Message:
    return Message(State.CORRECT, f"Correct: `{suite.name}` passes all {len(suite.cases)} cases.")


def not_attempted(suite: Suite) -> Message:
    advice = (
        "Replace the line `raise NotImplementedError()` with your code, run that cell, and then "
        "run this one again. Nothing below that line is run until you delete it."
    )
    return Message(State.NOT_ATTEMPTED, f"Not attempted: `{suite.name}`.", paragraphs=[advice])


def explain(suite: Suite, verdict: Verdict, outcomes: list[Outcome], found: Diagnosis) -> Message:
    """What `check` says of a wrong answer."""
    case, outcome = suite.cases[found.example], outcomes[found.example]
    paragraphs = list(found.remarks)
    if not outcome.error and outcome.value is not None:
        paragraphs.append(_cut(difference(outcome.value, case.expected, suite.close) or ""))
    right = [group for group in suite.groups if group not in verdict.failed]
    closing = f"Already right: {'; '.join(right)}. " if right else ""
    is_quoted = outcome.line in [cause.line for cause in found.causes]
    is_supplied = outcome.function in suite.handout.supplied
    return Message(
        verdict.state,
        f"Not yet: `{suite.name}` goes wrong on the cases with {case.group}.",
        found.without_mends().causes,
        [paragraph for paragraph in paragraphs if paragraph],
        _example(suite, case, outcome, "" if is_quoted or is_supplied else outcome.line),
        f"{closing}See “{found.section or suite.section}” in the lesson, or run "
        f"`hint({suite.name})`.",
        case.working,
    )


def never_ends(suite: Suite, found: Diagnosis) -> Message:
    case = suite.cases[found.example]
    return Message(
        State.NOT_YET,
        f"Not yet: `{suite.name}` does not finish on the cases with {case.group}.",
        found.causes,
        example=_inputs(case),
    )


def _inputs(case: Case) -> list[tuple[str, str]]:
    return [(label, _shown(json.dumps(item))) for label, item in case.inputs.items()]


def _example(suite: Suite, case: Case, outcome: Outcome, line: str) -> list[tuple[str, str]]:
    """A case's inputs, what the answer did with them, and what was expected."""
    rows = _inputs(case)
    if outcome.error:
        rows.append(("Error", f"{outcome.error}: {outcome.message}"))
    else:
        label = "Your result gives" if suite.observer else "You returned"
        rows.append((label, _cut(written(outcome.value))))
    if line:
        rows.append(("In your line", line))
    rows.append(("Expected", _cut(written(case.expected))))
    if outcome.changed:
        rows.append(("You changed", outcome.changed))
    if outcome.printed:
        rows.append(("You printed", outcome.printed.rstrip()))
    return rows


@lru_cache(maxsize=512)  # a class is shown the same few cases, and pandas is slow to print them
def _shown(packed: str) -> str:
    return as_printed(unpack(json.loads(packed)))


def as_printed(value: Any) -> str:
    if isinstance(value, pd.DataFrame | pd.Series):
        return _cut(value.to_string(max_rows=14))
    with np.printoptions(precision=6, suppress=True, threshold=60):
        return _cut(repr(value))


def _cut(text: str) -> str:
    return text if len(text) <= SHOWN else text[:SHOWN] + " …"
