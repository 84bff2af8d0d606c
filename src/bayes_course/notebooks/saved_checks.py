"""What `check` leaves in the metadata of its output.

None of it ever earns or costs a mark. A saved Correct only tells the grader that a failure here is
a surprise.
"""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..files import digest

METADATA_KEY = "bayes_course"  # for a SavedCheck
DIAGNOSIS_KEY = "bayes_course_diagnosis"  # for a SavedDiagnosis
MISTAKES_KEY = "bayes_course_mistakes"  # for MistakesMet


@dataclass(frozen=True)
class SavedCheck:
    """A check that said Correct. Those of version 1.0 hold only the exercise's name."""

    exercise: str
    cases: str = ""  # the fingerprint of the public cases
    functions: dict[str, str] = field(default_factory=dict)  # the answer's and its helpers'


@dataclass(frozen=True)
class SavedDiagnosis:
    """What a check said of a wrong answer, so that the grader need not search for it again."""

    check: SavedCheck  # of which code, on which cases
    results: str  # a digest of what that code did
    diagnosis: dict[str, Any]


@dataclass(frozen=True)
class MistakesMet:
    """The name of each mistake that `check` has found in an exercise so far."""

    exercise: str
    sections: dict[str, str]  # of the lesson, by the mistake's name; empty for a slip in Python


@lru_cache(maxsize=1024)  # much of a class's code is the same
def fingerprints(source: str) -> list[tuple[str, str]]:
    """The name and a digest of each function in `source`, outermost first.

    Comments, layout and the kind of quotes, which Python's versions write differently, don't count.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(source))
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        return [(f.name, digest(re.sub(r"\\*['\"]+", "'", ast.unparse(f)))) for f in functions]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
