import math
import random
from fractions import Fraction

import pandas as pd
import pytest

from bayes_course import DATA


def test_the_cats(solved):
    cats, bayes_given = pd.read_csv(DATA / "cats.csv"), solved("01").bayes_given
    orange, large = {"colour": "orange"}, {"size": "large"}
    assert bayes_given(cats, orange, {}) == pytest.approx(11 / 38)
    assert bayes_given(cats, large, orange) == pytest.approx(2 / 11)
    assert bayes_given(cats, orange, large) == pytest.approx(2 / 9)
    assert math.isnan(bayes_given(cats, large, {"colour": "white"}))


@pytest.mark.parametrize("seed", range(20))
def test_bayes_given_agrees_with_exact_counting(solved, seed):
    rng = random.Random(seed)
    rows = [{column: rng.choice("xy") for column in "abc"} for _ in range(40)]
    event, given = ({c: rng.choice("xy") for c in rng.sample("abc", k)} for k in (1, seed % 3))
    known = [row for row in rows if given.items() <= row.items()]
    exact = Fraction(sum(event.items() <= row.items() for row in known), len(known))
    assert solved("01").bayes_given(pd.DataFrame(rows), event, given) == pytest.approx(exact)
