import math
import random
from fractions import Fraction

import pytest

SENSITIVITY, FALSE_POSITIVE_RATE = Fraction(80, 100), Fraction(96, 1000)


def test_the_hall(solved):
    leaves = solved("03").tree_leaves(1000, Fraction(1, 100), SENSITIVITY, FALSE_POSITIVE_RATE)
    assert [round(count) for count in leaves.values()] == [8, 2, 95, 895]
    assert (leaves["caught"] + leaves["false alarm"]) / 1000 == Fraction("0.10304")


@pytest.mark.parametrize(("percent", "posterior"), [(1, Fraction(25, 322)), (2, Fraction(25, 172))])
def test_a_positive_test_three_ways(solved, percent, posterior):
    unit, prior = solved("03"), Fraction(percent, 100)
    likelihoods = {"ill": {"+": SENSITIVITY}, "well": {"+": FALSE_POSITIVE_RATE}}
    table = unit.bayes_given_evidence({"ill": prior, "well": 1 - prior}, likelihoods, "+")
    assert table["ill"] == posterior
    assert unit.chance_forged(prior, SENSITIVITY, 1 - FALSE_POSITIVE_RATE, True) == posterior
    assert unit.after_clues(prior, [SENSITIVITY / FALSE_POSITIVE_RATE]) == posterior


def test_the_desserts(solved):
    guests, adults = {"pie": 6, "cookies": 10, "cheesecake": 4}, [3, 2, 1]
    likelihoods = {
        d: {"adult": Fraction(n, guests[d])} for d, n in zip(guests, adults, strict=True)
    }
    posterior = solved("03").bayes_given_evidence(guests, likelihoods, "adult")
    assert list(posterior.values()) == [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]
    impossible = solved("03").bayes_given_evidence(guests, likelihoods, "dog")
    assert all(math.isnan(impossible[dessert]) for dessert in guests)


@pytest.mark.parametrize(
    ("stuck", "posterior"), [(0, 0.412), (0.1, 0.270), (0.15, 0.232), (1, 0.078)]
)
def test_a_second_test_is_worth_less_when_results_stick(solved, stuck, posterior):
    ill, well = (stuck + (1 - stuck) * p for p in (SENSITIVITY, FALSE_POSITIVE_RATE))
    ratios = [SENSITIVITY / FALSE_POSITIVE_RATE, ill / well]
    assert solved("03").after_clues(0.01, ratios) == pytest.approx(posterior, abs=5e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_theorem_agrees_with_counting_paintings(solved, seed):
    rng, unit = random.Random(seed), solved("03")
    caught, missed, alarms, cleared = counts = [rng.randint(1, 200) for _ in range(4)]
    base_rate = Fraction(caught + missed, sum(counts))
    sensitivity, rate = Fraction(caught, caught + missed), Fraction(alarms, alarms + cleared)
    if_flagged, if_not = Fraction(caught, caught + alarms), Fraction(missed, missed + cleared)

    assert list(unit.tree_leaves(sum(counts), base_rate, sensitivity, rate).values()) == counts
    assert unit.chance_forged(base_rate, sensitivity, 1 - rate, True) == if_flagged
    assert unit.chance_forged(base_rate, sensitivity, 1 - rate, False) == if_not
    assert unit.after_clues(base_rate, [sensitivity / rate]) == if_flagged
    assert unit.tolerable_false_alarms(base_rate, sensitivity, if_flagged) == rate
