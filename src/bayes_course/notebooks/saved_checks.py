"""What `check` leaves in a notebook when it says Correct, and whether that still holds.

A saved output never earns a mark. It only tells the grader that a failure here is a surprise.
"""

import ast
import re
import warnings
from dataclasses import dataclass, field

from ..files import digest

METADATA_KEY = "bayes_course"  # in the metadata of the output


@dataclass(frozen=True)
class SavedCheck:
    """A check that said Correct. Those of version 1.0 hold only the exercise's name."""

    exercise: str
    cases: str = ""  # the fingerprint of the public cases
    functions: dict[str, str] = field(default_factory=dict)  # the answer's and its helpers'


def fingerprints(source: str) -> list[tuple[str, str]]:
    """The name and a digest of each function in `source`, outermost first.

    Comments, layout and the kind of quotes, which Python's versions write differently, don't count.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(source))
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        return [(f.name, digest(re.sub(r"['\"\\]", "", ast.unparse(f)))) for f in functions]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
