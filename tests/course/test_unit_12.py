import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import brier_score_loss, confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor

from bayes_course.checking.plots import curves
from bayes_course.teaching.population import sample_population, true_posterior


def forecasts(seed):
    rng = np.random.default_rng(seed)
    said = rng.random(60)
    return said, rng.random(60) < said


def test_most_errors_on_the_tumours_are_confident():
    X, target = load_breast_cancer(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    p = cross_val_predict(GaussianNB(), X, target, cv=folds, method="predict_proba")
    sure, wrong = p.max(axis=1) > 0.99, p.argmax(axis=1) != target
    assert (sure.sum(), wrong.sum(), (sure & wrong).sum()) == (544, 35, 23)


@pytest.mark.parametrize(("base_rate", "risk"), [(0.5, 0.654), (0.2, 0.321), (0.1, 0.174)])
def test_a_risk_learnt_from_a_balanced_sample(solved, base_rate, risk):
    said, old, new = ({"default": p, "repay": 1 - p} for p in (0.654, 0.5, base_rate))
    assert round(solved("12").bayes_given_new_prior(said, old, new)["default"], 3) == risk


@pytest.mark.parametrize("seed", range(15))
def test_a_new_prior_is_as_good_as_training_with_it(solved, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(30, 2)), np.arange(30) % 3
    old, new = rng.dirichlet([2, 2, 2], 2)
    before, after = (GaussianNB(priors=p).fit(X, y).predict_proba(X[:1])[0] for p in (old, new))
    got = solved("12").bayes_given_new_prior(*(dict(enumerate(p)) for p in (before, old, new)))
    assert got == pytest.approx(dict(enumerate(after)))


def test_the_true_posterior_is_calibrated_in_every_group(solved):
    people = sample_population(20_000, seed=1)
    people = people.assign(said=true_posterior(people), happened=people["disease"] == "yes")
    report = solved("12").audit_groups(people, "smoker", 0.2)
    assert all(abs(group["gap"]) < 0.015 for group in report.values())
    assert max(report, key=lambda group: report[group]["missed"]) == "never"


@pytest.mark.parametrize("seed", range(8))
def test_the_audit_agrees_with_scikit_learn(solved, seed):
    unit, (said, happened) = solved("12"), forecasts(seed)

    lazy = brier_score_loss(happened, np.full(len(said), happened.mean()))
    skill = 1 - brier_score_loss(happened, said) / lazy
    assert unit.brier_skill(said, happened) == pytest.approx(skill)

    up, across = calibration_curve(happened, said, n_bins=4)
    axes = unit.draw_reliability(said, happened, [0, 0.25, 0.5, 0.75, 1])
    np.testing.assert_allclose(curves(axes)[-1], np.c_[across, up])
    plt.close(axes.figure)

    new, neighbours = [0, 0.3, 1], KNeighborsRegressor(seed + 1).fit(said[:, None], happened * 1.0)
    got = unit.recalibrate_by_neighbours(said, happened, new, seed + 1)
    assert got == pytest.approx(neighbours.predict(np.c_[new]))

    rates = confusion_matrix(happened, said >= 0.4, normalize="true")
    data = pd.DataFrame({"said": said, "happened": happened, "group": "all"})
    report = unit.audit_groups(data, "group", 0.4)["all"]
    assert [report["missed"], report["wronged"]] == pytest.approx([rates[1, 0], rates[0, 1]])


@pytest.mark.parametrize(("false_alarm", "miss"), [(1, 1), (1, 4), (1, 19), (3, 2)])
def test_the_cheapest_action_changes_at_the_cutoff(solved, false_alarm, miss):
    costs = {"call": {"ill": 0, "well": false_alarm}, "leave": {"ill": miss, "well": 0}}
    cutoff = false_alarm / (false_alarm + miss)
    for p, action in [(cutoff - 1e-6, "leave"), (cutoff + 1e-6, "call")]:
        assert solved("12").cheapest_action({"ill": p, "well": 1 - p}, costs) == action
