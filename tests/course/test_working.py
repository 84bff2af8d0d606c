"""The working that `check` shows must lead to the answer that it expects."""

import math
import re

import pytest

from bayes_course.checking.cases import public

from helpers import UNITS, simulator

NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
MOST_LINES = 24


def leaves(value):
    match value:
        case {"map": pairs} | {"series": pairs} | {"table": pairs}:
            return leaves([item for _, item in pairs])
        case {"set": items} | list(items):
            return [leaf for item in items for leaf in leaves(item)]
    return [value]


def is_shown(leaf, text):
    if isinstance(leaf, str):
        return leaf in text
    if math.isnan(leaf):
        return "NaN" in text
    if math.isinf(leaf):
        return "inf" in text
    numbers = NUMBER.findall(text.replace("−", "-"))
    return any(math.isclose(float(n), leaf, rel_tol=1e-3, abs_tol=1e-12) for n in numbers)


@pytest.mark.parametrize("unit", UNITS)
def test_every_public_case_has_working_that_reaches_its_answer(unit):
    for name in simulator(unit).unit.exercises:
        suite = public(name)
        for case in suite.cases:
            text = "\n".join(case.working)
            assert 0 < len(text.splitlines()) <= MOST_LINES, (name, text)
            if not suite.observer:  # of a plot or a model, the working shows a part
                missing = [leaf for leaf in leaves(case.expected) if not is_shown(leaf, text)]
                assert not missing, (name, text)
