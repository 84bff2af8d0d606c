import functools
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]

# Confinement needs Linux.
collect_ignore = [] if sys.platform == "linux" else ["classroom", "grading", "sandbox", "lms"]


@pytest.fixture(scope="session")
def solved():
    """`solved("01")` holds the functions of that unit's solution notebook."""
    from bayes_course.publishing.units import Unit

    from helpers import ROOT, UNITS

    @functools.cache
    def functions(number):
        (name,) = (unit for unit in UNITS if unit.startswith(number))
        return SimpleNamespace(**Unit(ROOT / "solutions", name).solutions)

    return functions


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A course of two units, as the working directory."""
    from helpers import small_course

    monkeypatch.chdir(small_course(tmp_path / "my cöurse"))
    return Path.cwd()


@pytest.fixture
def tiny(tmp_path, monkeypatch, warm_sandboxes):
    """A course of eight tiny units, as the working directory."""
    from tiny_course import TinyCourse

    made = TinyCourse(tmp_path / "my cöurse")
    monkeypatch.chdir(made.root)
    return made


@pytest.fixture
def warm_sandboxes(monkeypatch):
    """One fork server for all of a test's commands, which saves a second on each."""
    from bayes_course.sandbox import launching

    close_all = launching.close_all
    monkeypatch.setattr(launching, "close_all", lambda: None)
    yield
    close_all()
