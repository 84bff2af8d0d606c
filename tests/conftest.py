import functools
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def solved():
    """`solved("01")` holds the functions of that unit's solution notebook."""
    from bayes_course import course
    from bayes_course.publishing.units import Unit

    @functools.cache
    def functions(number):
        (name,) = course.choose(ROOT / "solutions", [number])
        return SimpleNamespace(**Unit(ROOT / "solutions", name).solutions)

    return functions
