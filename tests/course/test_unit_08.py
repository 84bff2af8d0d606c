import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from bayes_course import DATA

FIVE_FOLD = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def penguins():
    return pd.read_csv(DATA / "penguins.csv").dropna(subset="bill_length_mm")


def posteriors(unit, X, y, rows, var_smoothing=1e-9):
    fitted = unit.fit_gaussians(X, y, var_smoothing)
    return pd.DataFrame([unit.bayes_given_gaussian(*fitted, r) for r in rows.to_dict("records")])


def random_table(seed):
    """Unequal classes, and columns whose scales are orders of magnitude apart."""
    rng = np.random.default_rng(seed)
    classes, columns = rng.integers(2, 5), rng.integers(1, 6)
    y = rng.permutation(np.repeat(np.arange(classes), rng.integers(3, 15, classes)))
    values = rng.normal(rng.normal(size=(classes, columns))[y], 1 + y[:, None] / 2)
    X = pd.DataFrame(values * 10.0 ** rng.integers(-2, 3, columns)).add_prefix("x")
    return X, pd.Series(y)


def test_five_fold_accuracy_on_the_penguins(solved, penguins):
    X, y, right = penguins.select_dtypes("number"), penguins["species"], 0
    for train, held_out in FIVE_FOLD.split(X, y):
        said = posteriors(solved("08"), X.iloc[train], y.iloc[train], X.iloc[held_out])
        right += (said.idxmax(axis=1).to_numpy() == y.iloc[held_out]).sum()
    assert (right, round(right / len(y), 3)) == (333, 0.974)


def test_iris_on_the_training_rows(solved):
    X, y = load_iris(return_X_y=True, as_frame=True)
    assert (posteriors(solved("08"), X, y, X).idxmax(axis=1) == y).sum() == 144


def test_the_bird_in_the_notebook(solved, penguins):
    unit, bill = solved("08"), {"bill_length_mm": 48.9}
    fitted = unit.fit_gaussians(penguins.select_dtypes("number"), penguins["species"], 0)
    assert round(unit.bayes_given_gaussian(*fitted, bill)["Gentoo"], 2) == 0.64
    both = unit.bayes_given_gaussian(*fitted, bill | {"flipper_length_mm": 197})
    assert round(both["Chinstrap"], 2) == 0.98


def test_gaussians_on_dummy_columns_spike_and_do_harm(penguins):
    X = penguins.select_dtypes("number").join(pd.get_dummies(penguins["island"], dtype=int))
    y = penguins["species"]
    assert round((cross_val_predict(GaussianNB(), X, y, cv=FIVE_FOLD) == y).mean(), 3) == 0.842
    assert round(norm.pdf(0, scale=GaussianNB().fit(X, y).epsilon_ ** 0.5)) == 16


@pytest.mark.parametrize("var_smoothing", [0, 1e-9, 0.05])
@pytest.mark.parametrize("seed", range(12))
def test_the_classifier_agrees_with_scikit_learn(solved, seed, var_smoothing):
    X, y = random_table(seed)
    model = GaussianNB(var_smoothing=var_smoothing).fit(X, y)
    fitted = solved("08").fit_gaussians(X, y, var_smoothing)
    for ours, theirs in zip(fitted, [model.class_prior_, model.theta_, model.var_], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-10)
    rows = pd.concat([X.head(5), X.tail(2) * 300])  # the last two are far out in the tails
    said = posteriors(solved("08"), X, y, rows, var_smoothing)
    np.testing.assert_allclose(said, model.predict_proba(rows), atol=1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_a_blank_is_like_a_column_never_measured(solved, seed):
    X, y = random_table(seed)
    extra = X.assign(torn=np.arange(len(X)))
    said = posteriors(solved("08"), extra, y, extra.head(3).assign(torn=np.nan), 0)
    expected = GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X.head(3))
    np.testing.assert_allclose(said, expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_densities_agree_with_numpy_and_scipy(solved, seed):
    rng, unit = np.random.default_rng(seed), solved("08")
    values, edges = rng.random(30), [0, *np.sort(rng.random(4)), 1]
    heights = np.histogram(values, edges, density=True)[0]
    assert unit.density_heights(values, edges) == pytest.approx(heights)
    x, mean, variance = rng.uniform(0.1, [500, 10, 4])
    expected = norm.logpdf(x, mean, variance**0.5)
    assert unit.gaussian_log_density(x, mean, variance) == pytest.approx(expected)
