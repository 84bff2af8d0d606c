import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from bayes_course.teaching.population import sample_population, true_posterior

SMOKERS = ["never", "quit", "current"]


@pytest.fixture(scope="module")
def people():
    return sample_population(300_000, seed=1)


def test_columns_hold_plain_values(people):
    assert list(people) == ["age", "gender", "bmi", "smoker", "disease"]
    assert set(people["age"]) == set(range(20, 81))
    assert people["bmi"].equals(people["bmi"].round(1))
    assert set(people["gender"]) == {"female", "male"}
    assert set(people["smoker"]) == set(SMOKERS)
    assert set(people["disease"]) == {"yes", "no"}
    assert (people.dtypes[["gender", "smoker", "disease"]] == "str").all()


def test_the_seed_decides_the_sample():
    assert sample_population(50, seed=3).equals(sample_population(50, seed=3))
    assert not sample_population(50, seed=3).equals(sample_population(50, seed=4))


@pytest.mark.parametrize("n", [0, 1])
def test_tiny_samples(n):
    assert true_posterior(sample_population(n)).shape == (n,)


def test_true_posterior_is_calibrated(people):
    truth = true_posterior(people)
    errors = (people["disease"] == "yes") - truth
    for groups in [pd.qcut(truth, 10), [people["gender"], people["smoker"]]]:
        assert errors.groupby(groups).mean().abs().max() < 0.01


def test_true_posterior_rejects_an_unknown_category():
    with pytest.raises(ValueError, match="never, quit, current"):
        true_posterior(sample_population(3).assign(smoker="yes"))


def test_risk_rises_with_smoking_overall_and_at_every_age(people):
    ill = people["disease"] == "yes"
    assert ill.mean() == pytest.approx(0.2, abs=0.025)
    assert ill.groupby(people["smoker"]).mean()[SMOKERS].is_monotonic_increasing
    by_age = ill.groupby([people["age"] // 10, people["smoker"]]).mean().unstack()
    assert (np.diff(by_age[SMOKERS]) > 0).all()


def test_features_are_correlated(people):
    ages = people.groupby("smoker")["age"].mean()
    assert ages["quit"] > max(ages["never"], ages["current"]) + 8
    assert people["age"].corr(people["bmi"]) > 0.4


def test_naive_bayes_ranks_well_but_is_overconfident(people):
    ill = people["disease"] == "yes"
    numbers = people[["age", "bmi"]]
    codes = people[["gender", "smoker"]].apply(lambda column: column.factorize()[0])
    scores = GaussianNB().fit(numbers, ill).predict_joint_log_proba(numbers)
    scores += CategoricalNB(fit_prior=False).fit(codes, ill).predict_joint_log_proba(codes)
    risk = 1 / (1 + np.exp(scores[:, 0] - scores[:, 1]))
    assert roc_auc_score(ill, risk) > 0.78
    assert (risk - true_posterior(people))[risk > 0.5].mean() > 0.1
