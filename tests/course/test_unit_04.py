import math
import random
from collections import Counter
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from bayes_course import DATA
from bayes_course.checking.plots import rectangles

FIRST_DRAFT = {
    (group, outcome): Fraction(weight, 100)
    for group, row in {
        "never": [35, 5, 2, 1],
        "quit": [25, 10, 5, 2],
        "current": [10, 7, 2, 1],
    }.items()
    for outcome, weight in zip(["healthy", "bronchitis", "cancer", "both"], row, strict=True)
}


@pytest.fixture(scope="module")
def health():
    return pd.read_csv(DATA / "health_dataset.csv")


def test_the_first_draft_and_its_two_faults(solved):
    risks = solved("04").risks_from_weights
    assert sum(FIRST_DRAFT.values()) == Fraction(105, 100)
    cancer = risks(FIRST_DRAFT, ["cancer", "both"])
    assert (cancer["quit"], cancer["current"]) == (Fraction(1, 6), Fraction(3, 20))
    assert risks(FIRST_DRAFT, ["bronchitis", "cancer", "both"]) == {
        "never": Fraction(8, 43),
        "quit": Fraction(17, 42),
        "current": Fraction(1, 2),
    }


def test_evenly_spread_draws_give_back_the_weights(solved):
    weights = {cell: int(100 * weight) for cell, weight in FIRST_DRAFT.items()}
    picks = solved("04").pick_by_draws(weights, (np.arange(105) + 0.5) / 105)
    assert Counter(picks) == weights


def test_disease_on_either_side_of_a_bmi_of_25(solved, health):
    given_ranges, ill = solved("04").bayes_given_ranges, {"disease": "yes"}
    assert given_ranges(health, ill, {"bmi": (25, None)}) == pytest.approx(782 / 3145)
    assert given_ranges(health, ill, {"bmi": (None, 25)}) == pytest.approx(125 / 1855)
    assert math.isnan(given_ranges(health, ill, {"age": (80, None)}))


@pytest.mark.parametrize("seed", range(10))
def test_ranges_agree_with_exact_counting(solved, seed):
    rng = random.Random(seed)
    rows = [(rng.randint(-3, 3), rng.randint(-3, 3)) for _ in range(60)]
    low, high, limit = rng.randint(-3, 0), rng.randint(1, 3), rng.randint(-2, 2)
    known = [b for a, b in rows if low < a <= high]
    exact = Fraction(sum(b > limit for b in known), len(known))
    data = pd.DataFrame(rows, columns=["a", "b"])
    found = solved("04").bayes_given_ranges(data, {"b": (limit, None)}, {"a": (low, high)})
    assert found == pytest.approx(exact)


def test_the_mosaics_areas_are_the_joint_probabilities_of_the_band(solved, health):
    figure = solved("04").age_band_mosaic(health, 59, 80)
    areas = np.sort([width * height for _, _, width, height in rectangles(figure)])
    plt.close(figure)
    joint = health[health["age"] >= 60].value_counts(["smoker", "disease"], normalize=True)
    assert areas / areas.sum() == pytest.approx(np.sort(joint))


def test_a_planned_survey_meets_its_margin_19_times_in_20(solved):
    rng, visits = np.random.default_rng(0), solved("04").people_to_survey(0.3, 0.03, 0.2)
    matching = rng.binomial(visits, 0.2, size=20_000)
    misses = abs(rng.binomial(matching, 0.3) / matching - 0.3)
    assert (misses <= 0.03).mean() == pytest.approx(0.95, abs=0.01)


def test_undoing_the_waiting_room_recovers_the_town(solved):
    chances = {"ill": Fraction(3, 5), "well": Fraction(1, 5)}
    shares = solved("04").undo_survey_bias({"ill": 192, "well": 136}, chances)
    assert shares == {"ill": Fraction(32, 100), "well": Fraction(68, 100)}
