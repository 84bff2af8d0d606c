"""Define an answer as a notebook would, with its source at hand, and diagnose it."""

import itertools
import linecache
import textwrap
from dataclasses import replace

from bayes_course.checking.calling import call_all
from bayes_course.checking.cases import public
from bayes_course.checking.diagnosis.diagnosing import investigate

from helpers import simulator

IMPORTS = "import math\nimport numpy as np\nimport pandas as pd\n"
PATIENTLY = 10  # seconds, so that no test depends on the machine's speed
_numbers = itertools.count()


def defined(source, scope=None):
    scope = {"__name__": "__main__"} if scope is None else scope
    source, name = IMPORTS + textwrap.dedent(source), f"<cell {next(_numbers)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    exec(compile(source, name, "exec"), scope)
    return scope


def answer(exercise, body):
    """The source of a function with the exercise's signature."""
    signature = f"def {exercise}({', '.join(public(exercise).parameters)}):\n"
    return signature + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"


def diagnosed(exercise, body, before="", known=True, seconds=PATIENTLY):
    """Without the `known` mistakes, it is as an instructor's own exercise with none listed."""
    suite = public(exercise) if known else replace(public(exercise), mistakes=[])
    function = defined(textwrap.dedent(before) + "\n" + answer(exercise, body))[exercise]
    return investigate(function, suite, call_all(function, suite.questions()), seconds)


def supplied(exercise, helper):
    """The source of a function that comes with an exercise."""
    return simulator(public(exercise).unit).unit.code.slice(helper).definition.source
