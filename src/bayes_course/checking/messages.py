"""A verdict in words, the same in the notebook and in the feedback."""

import textwrap
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from .cases import Outcome, Suite
from .comparing import difference, within, written
from .judging import Verdict
from .values import unpack

SHOWN = 1200  # characters of any one value


@dataclass(frozen=True)
class Message:
    state: str
    headline: str
    mistake: str = ""
    paragraphs: list[str] = field(default_factory=list)
    example: list[tuple[str, str]] = field(default_factory=list)  # label, text
    closing: str = ""

    def __str__(self) -> str:
        lines = [self.headline]
        lines += [f"Likely mistake: {self.mistake}."] if self.mistake else []
        lines += self.paragraphs
        for label, text in self.example:
            gap = "\n" + textwrap.indent(text, "    ") if "\n" in text else f" {text}"
            lines.append(f"{label}:{gap}")
        return "\n".join([*lines, self.closing]).strip()

    def html(self) -> str:
        return _templates().get_template("message.html").render(asdict(self))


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


def explain(suite: Suite, verdict: Verdict, outcomes: list[Outcome], cause: str = "") -> Message:
    """`cause` is an earlier exercise that this answer calls, and that is itself wrong."""
    name = suite.name
    if verdict.state == "correct":
        return Message("correct", f"Correct: `{name}` passes all {len(suite.cases)} cases.")
    if verdict.example is None:
        advice = (
            "Replace the line `raise NotImplementedError()` with your code, run that cell, and "
            "then run this one again."
        )
        return Message("not attempted", f"Not attempted: `{name}`.", paragraphs=[advice])

    case, outcome = suite.cases[verdict.example], outcomes[verdict.example]
    example = [(label, _shown(unpack(item))) for label, item in case.inputs.items()]
    paragraphs = [blame(cause)] if cause else [verdict.advice] if verdict.advice else []
    if "error" in outcome:
        example.append(("Error", f"{outcome['error']}: {outcome.get('message', '')}"))
        example += [("In your line", outcome["line"])] if outcome.get("line") else []
    else:
        close = within(suite.tolerance, suite.floor)
        label = "Your result gives" if suite.observer else "You returned"
        example.append((label, _cut(written(outcome["value"]))))
        if detail := difference(outcome["value"], case.expected, close):
            paragraphs.append(_cut(detail))
    example.append(("Expected", _cut(written(case.expected))))
    example += [("You changed", outcome["changed"])] if "changed" in outcome else []
    example += [("You printed", outcome["printed"].rstrip())] if "printed" in outcome else []
    passed = [group for group in suite.groups if group not in verdict.failed]
    closing = f"Already right: {'; '.join(passed)}. " if passed else ""
    return Message(
        "not yet",
        f"Not yet: `{name}` goes wrong on the cases with {case.group}.",
        "" if cause else verdict.mistake,
        paragraphs,
        example,
        f"{closing}See “{verdict.section}” in the lesson, or run `hint({name})`.",
    )


def blame(cause: str) -> str:
    return (
        f"This answer calls your `{cause}`, which is not right yet. That is the likely cause, so "
        "mend it first."
    )


def _shown(value: Any) -> str:
    if isinstance(value, pd.DataFrame | pd.Series):
        return _cut(value.to_string(max_rows=14))
    with np.printoptions(precision=6, suppress=True, threshold=60):
        return _cut(repr(value))


def _cut(text: str) -> str:
    return text if len(text) <= SHOWN else text[:SHOWN] + " …"
