import math
import random
from fractions import Fraction

import pandas as pd
import pytest

from bayes_course import DATA

DEATHS = {
    "yes": {"18-44": (19, 288), "45-64": (78, 245), "65+": (42, 49)},
    "no": {"18-44": (13, 340), "45-64": (52, 199), "65+": (165, 193)},
}
DEAD, SMOKER = {"outcome": "dead"}, {"smoker": "yes"}


@pytest.fixture(scope="module")
def women():
    return pd.read_csv(DATA / "whickham.csv")


def test_whickham_reverses(solved, women):
    died = women["outcome"] == "dead"
    overall = died.groupby(women["smoker"]).agg(["sum", "size"])
    assert overall.T.to_dict("list") == {"yes": [139, 582], "no": [230, 732]}
    for (smoker, age), group in died.groupby([women["smoker"], women["age_group"]]):
        assert (group.sum(), len(group)) == DEATHS[smoker][age]
    assert solved("05").simpson_leaders(DEATHS) == {"overall": "no", "every group": "yes"}
    gap = solved("05").independence_gap
    assert gap(women, DEAD, SMOKER, {}) < 0
    assert all(gap(women, DEAD, SMOKER, {"age_group": age}) > 0 for age in DEATHS["yes"])


@pytest.mark.parametrize(("smoker", "rate"), [("yes", 0.297), ("no", 0.264)])
def test_whickham_adjusted_for_age(solved, women, smoker, rate):
    found = solved("05").bayes_given_adjusted(women, DEAD, {"smoker": smoker}, ["age_group"])
    assert found == pytest.approx(rate, abs=0.0005)


def test_conditionally_independent_tests_are_dependent(solved):
    prior = {"ill": Fraction(1, 100), "well": Fraction(99, 100)}
    test = {"ill": Fraction(4, 5), "well": Fraction(96, 1000)}
    agrees, ill = solved("05").next_witness_agrees, Fraction(25, 322)
    assert agrees(prior, [], test) == Fraction("0.10304")
    assert agrees(prior, [test], test) == ill * test["ill"] + (1 - ill) * test["well"]


def test_independent_causes_are_dependent_given_their_effect(solved):
    rows = [(1, 1, 1)] * 2 + [(1, 0, 1)] * 8 + [(0, 1, 1)] * 18 + [(0, 0, 0)] * 72
    nights, gap = (
        pd.DataFrame(rows, columns=["burglar", "cat", "alarm"]),
        solved("05").independence_gap,
    )
    assert gap(nights, {"burglar": 1}, {"cat": 1}, {}) == pytest.approx(0)
    assert gap(nights, {"burglar": 1}, {"cat": 1}, {"alarm": 1}) == pytest.approx(-9 / 49)
    rings = {"both": 1, "burglar only": 1, "cat only": 1, "neither": 0}
    assert solved("05").explain_away(Fraction(1, 10), Fraction(1, 5), rings) == {
        "alarm": Fraction(10, 28),
        "alarm, cat": Fraction(1, 10),
        "alarm, no cat": 1,
    }


def test_the_crew_can_be_adjusted_for_sex_but_not_for_age(solved):
    titanic, saved = pd.read_csv(DATA / "titanic.csv"), {"survived": "yes"}
    adjusted = solved("05").bayes_given_adjusted
    crew, third = (adjusted(titanic, saved, {"class": name}, ["sex"]) for name in ("crew", "3rd"))
    assert crew > third
    assert math.isnan(adjusted(titanic, saved, {"class": "crew"}, ["age"]))


@pytest.mark.parametrize("seed", range(10))
def test_adjusting_agrees_with_weighting_each_row(solved, seed):
    rng = random.Random(seed)
    rows = [tuple(rng.choices([0, 1], k=4)) for _ in range(80)]

    def weight(row):
        """1 / P(given | the row's group)."""
        peers = [other[1] for other in rows if other[2:] == row[2:]]
        return Fraction(len(peers), sum(peers))

    exact = sum(weight(row) for row in rows if row[0] and row[1]) / len(rows)
    data = pd.DataFrame(rows, columns=list("abcd"))
    found = solved("05").bayes_given_adjusted(data, {"a": 1}, {"b": 1}, ["c", "d"])
    assert found == pytest.approx(exact)
