"""`check` and `hint`, as a student meets them."""

import functools
import itertools
import json
import math
import random
import re
import subprocess
import sys
import time
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from bayes_course import check, hint, show
from bayes_course.checking.cases import public
from bayes_course.checking.comparing import difference, within
from bayes_course.checking.values import is_plain, pack, plain, unpack


def right(sizes, rates):
    return sum(n * rates[group] for group, n in sizes.items() if n) / sum(sizes.values())


@pytest.fixture
def said(capsys):
    def checked(function, name="overall_rate"):
        function.__name__ = name
        check(function)
        return capsys.readouterr().out

    return checked


@pytest.mark.parametrize("kind", [float, np.float32, np.array, Fraction, Decimal])
def test_every_kind_of_number_passes(said, kind):
    assert said(lambda *a: kind(right(*a))).startswith("Correct")


def test_a_tensor_passes(said):
    import torch

    assert said(lambda *a: torch.tensor(right(*a), requires_grad=True)).startswith("Correct")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda *a: 100 * right(*a), "percent for probability"),
        (lambda *a: right(*a) / (1 - right(*a)), "odds for probability"),
        (lambda *a: 1 - right(*a), "the complement"),
        (lambda *a: round(right(*a), 2), "rounding"),
        (lambda *a: print(right(*a)), "printing instead of returning"),
        (lambda *a: None, "nothing returned"),
        (lambda s, r: (right(s, r), s.clear())[0], "changing the caller's data"),
        (lambda *a: 1 / 0, "dividing by zero"),
        (lambda *a: f"{right(*a)}", "but got text"),
        (lambda *a: iter(a), "an object of type"),
        (lambda *a: sys.exit(), "SystemExit"),
    ],
)
def test_slips_are_named_in_any_exercise(said, function, words):
    assert words in said(function)


def test_a_transposed_conditional_is_named_in_the_cases_own_words(said, solved):
    message = said(lambda data, a, b: solved("01").bayes_given(data, b, a), "bayes_given")
    assert "Likely mistake: transposed conditional" in message
    assert "That is P(" in message and "the question asks for P(" in message


def test_an_error_shows_the_students_line_and_no_traceback(said):
    def attempt(sizes, rates):
        return pd.Series(sizes)["nowhere"]

    message = said(attempt)
    assert '\n    return pd.Series(sizes)["nowhere"]\n' in message
    assert "Traceback" not in message and "site-packages" not in message


def test_a_stub_is_not_attempted_and_is_blamed_by_its_callers(capsys):
    scope = {}
    exec("def bayes_given(*a): raise NotImplementedError()", scope)
    exec("def best_group(*a): return [bayes_given(*a) for _ in 'x']", scope)
    check(scope["bayes_given"])
    assert capsys.readouterr().out.startswith("Not attempted")
    check(scope["best_group"])
    assert "calls your `bayes_given`" in capsys.readouterr().out


def test_check_explains_its_own_misuse(capsys):
    for argument, words in ((0.5, "no brackets"), (len, "No exercise"), ("bayes_given", "quotes")):
        check(argument)
        assert words in capsys.readouterr().out


def test_hints_come_one_at_a_time(capsys):
    for number in (1, 2, 3, 3):
        hint("any_given")
        assert f"Hint {number} of 3" in capsys.readouterr().out


def test_checking_leaves_the_notebooks_random_numbers_alone(said):
    np.random.seed(5)
    said(lambda *a: np.random.random())
    assert np.random.random() == np.random.RandomState(5).random()


def test_a_students_imports_load_neither_torch_nor_nbgrader():
    code = "from bayes_course import DATA, check, hint, progress, quiz; import sys; "
    code += "print([m for m in ('torch', 'nbgrader') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("got", "want", "same"),
    [
        (pd.Series({"b": 2, "a": 1}), {"a": 1.0, "b": 2.0}, True),
        (pd.Series([1, 2], index=[7, 3]), (1, 2), True),
        (np.array([[1, 2]]), [[1, 2]], True),
        ({np.int64(1): pd.NA}, {1: math.nan}, True),
        (pd.DataFrame({"y": [2], "x": [1]}), pd.DataFrame({"x": [1], "y": [2]}), True),
        (["b", "a"], {"a", "b"}, True),
        (["a", "a"], {"a"}, False),
        ({"a": 1}, {"a": 1, "b": 0}, False),
        ([2, 1], [1, 2], False),
        (0, math.nan, False),
        (math.inf, 1e308, False),
        ({frozenset(): 1}, {"a": 1}, False),
    ],
)
def test_answers_are_compared_by_what_they_say(got, want, same):
    assert (difference(plain(got), plain(want), within(1e-5, 0)) is None) == same


def some_value(rng, depth=2):
    numbers = [rng.random(), math.nan, rng.randrange(9)]
    leaves = [*numbers, None, True, "é", np.array(numbers), np.zeros((0, 2)), {1, 2}]
    leaves.append(pd.Series(["a", None], index=[4, 2], name="s"))
    leaves.append(
        pd.DataFrame({"t": list("xyz"), 0: numbers, "n": [1, 2, 3]}).set_index(["t", "n"])
    )
    leaves.append(pd.DataFrame({"t": ["x", None], "b": [True, False]}).iloc[rng.randrange(3) :])
    if not depth or rng.random() < 0.4:
        return rng.choice(leaves)
    items = [some_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return rng.choice([items, tuple(items), {(n, "k"): item for n, item in enumerate(items)}])


@pytest.mark.parametrize("seed", range(60))
def test_an_input_survives_the_trip_through_json(seed):
    value = some_value(random.Random(seed))
    copy = unpack(json.loads(json.dumps(pack(value))))
    assert type(copy) is type(value) and json.dumps(pack(copy)) == json.dumps(pack(value))
    assert is_plain(json.loads(json.dumps(plain(value))))
    assert difference(plain(copy), plain(value), within(0, 0)) is None


def test_check_warns_when_the_grader_would_run_out_of_time(said, monkeypatch):
    clock = itertools.count(step=3)
    assert "too slow" not in said(right)
    monkeypatch.setattr(time, "perf_counter", lambda: next(clock))
    message = said(right)
    assert message.startswith("Correct") and "too slow" in message and "stops at 5" in message


def test_check_knows_a_wrapper_by_the_name_that_the_notebook_gives_it(capsys, monkeypatch):
    wrapper = functools.partial(right)
    monkeypatch.setattr(sys.modules["__main__"], "overall_rate", wrapper, raising=False)
    check(wrapper)
    assert capsys.readouterr().out.startswith("Correct: `overall_rate`")


@pytest.mark.parametrize(("unit", "name"), [("02", "draw_chances"), ("04", "age_band_mosaic")])
def test_a_figure_passes_only_in_a_form_that_the_next_cell_can_show(said, solved, unit, name):
    draw = getattr(solved(unit), name)
    assert "Return the figure alone" in said(lambda *a: (draw(*a), {}), name)
    assert said(lambda *a: draw(*a).axes[0], name).startswith("Correct")
    show("A mosaic.", draw(*map(unpack, public(name).cases[0].inputs.values())).axes[0])


def test_the_working_of_the_failing_case_is_shown(said):
    message = said(lambda data, event, given: 0.123, "bayes_given")
    expected = float(re.search(r"Expected: (.*)", message)[1])
    top, bottom = re.search(r"Working:.*= (\d+)/(\d+) =", message, re.S).groups()
    assert int(top) / int(bottom) == pytest.approx(expected, rel=1e-5)
