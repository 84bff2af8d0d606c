"""Explain the error of a notebook's cell, as against a function's."""

import contextlib
import textwrap
from typing import Any

from IPython.utils.capture import capture_output

from .. import bounds, watching
from ..causes import Cause
from ..student_code import StudentCode
from . import explaining


def explain_cell(source: str, namespace: dict[str, Any]) -> Cause | None:
    """The cell is run again, as a function, so it gives the notebook no new variable."""
    with contextlib.suppress(Exception):  # it has a magic in it, say
        code = StudentCode.parsed("def cell():\n" + textwrap.indent(source, "    "), namespace)
        if not bounds.is_safe_to_vary(code):
            return None
        watcher = watching.Watcher(code)
        scope: dict[str, Any] = namespace | {watching.NAME: watcher, bounds.NAME: bounds.Bounds()}
        exec(compile(watcher.tree, watching.FILE, "exec"), scope)
        with contextlib.suppress(Exception), capture_output():
            watcher.recording(scope["cell"])()
        return explaining.explain(watcher.run) or explaining.describe(watcher.run)
    return None
