import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from bayes_course.checking import cases
from bayes_course.checking.calling import call_all
from bayes_course.checking.judging import judge


def tumours(**settings):
    X, codes = load_breast_cancer(return_X_y=True)
    malignant, folds = codes == 0, StratifiedKFold(5, shuffle=True, random_state=0)
    said = cross_val_predict(GaussianNB(**settings), X, malignant, cv=folds, method="predict_proba")
    return malignant, said[:, 1]


def test_five_fold_figures_on_the_tumours(solved):
    unit, (malignant, probabilities) = solved("10"), tumours()
    counts = unit.confusion_counts(malignant, probabilities >= 0.5, True)
    assert counts == {"TP": 188, "FP": 11, "FN": 24, "TN": 346}
    assert round((counts["TP"] + counts["TN"]) / 569, 3) == 0.938
    shares = unit.bayes_given_flagged(malignant, probabilities, 0.5)
    assert (round(shares["precision"], 3), round(shares["recall"], 3)) == (0.945, 0.887)
    assert round(unit.auc_from_pairs(malignant, probabilities), 3) == 0.987
    assert 1e-5 <= unit.cutoff_for_recall(malignant, probabilities, 0.98) < 1e-4


def test_the_tumours_without_var_smoothing(solved):
    malignant, probabilities = tumours(var_smoothing=0)
    assert ((probabilities >= 0.5) != malignant).sum() == 40
    shares = solved("10").bayes_given_flagged(malignant, probabilities, 0.5)
    assert round(shares["precision"], 3) == 0.913


def test_the_report_that_swaps_its_mistakes(solved):
    actual = np.repeat([False, False, True, True], [58, 3, 5, 48])
    shares = solved("10").bayes_given_flagged(actual, np.repeat([0, 1, 0, 1], [58, 3, 5, 48]), 0.5)
    assert (shares["precision"], shares["recall"]) == pytest.approx((48 / 51, 48 / 53))


@pytest.mark.parametrize("seed", range(12))
def test_the_measures_agree_with_scikit_learn(solved, seed):
    rng, unit = np.random.default_rng(seed), solved("10")
    actual, probabilities = rng.random(60) < 0.4, rng.integers(11, size=60) / 10
    flagged = probabilities >= 0.5
    counts = unit.confusion_counts(actual, flagged, True)
    matrix = metrics.confusion_matrix(actual, flagged)
    assert [counts[cell] for cell in ("TN", "FP", "FN", "TP")] == matrix.ravel().tolist()
    assert unit.bayes_given_flagged(actual, probabilities, 0.5) == pytest.approx(
        {
            "precision": metrics.precision_score(actual, flagged),
            "recall": metrics.recall_score(actual, flagged),
            "risk_if_cleared": 1 - metrics.precision_score(~actual, ~flagged),
        }
    )
    auc = metrics.roc_auc_score(actual, probabilities)
    assert unit.auc_from_pairs(actual, probabilities) == pytest.approx(auc)
    across, up, cutoffs = metrics.roc_curve(actual, probabilities, drop_intermediate=False)
    assert unit.cutoff_for_recall(actual, probabilities, 0.7) == cutoffs[up >= 0.7][0]
    axes = unit.draw_roc_curve(actual, probabilities)
    plt.close(axes.figure)
    np.testing.assert_allclose(axes.lines[0].get_xydata(), np.column_stack([across, up]))


@pytest.mark.parametrize("seed", range(6))
def test_out_of_fold_rates_agree_with_cross_val_predict(solved, seed):
    """With one feature and no smoothing, Naive Bayes is the look-up table."""
    rng = np.random.default_rng(seed)
    (groups, folds), actual = rng.integers(3, size=(2, 150)), rng.random(150) < 0.4
    model, split = CategoricalNB(alpha=1e-12), PredefinedSplit(folds)
    said = cross_val_predict(model, groups[:, None], actual, cv=split, method="predict_proba")
    assert solved("10").out_of_fold_rates(groups, actual, folds) == pytest.approx(said[:, 1])


DRAWINGS = {
    "plain": (lambda ax, x, y: ax.plot(x, y), True),
    "backwards": (lambda ax, x, y: ax.plot(x[::-1], y[::-1]), True),
    "repeated": (lambda ax, x, y: (ax.plot(x.repeat(2), y.repeat(2)), ax.scatter(x, y)), True),
    "float32": (lambda ax, x, y: ax.plot(x.astype("f4"), y.astype("f4")), True),
    "diagonal first": (lambda ax, x, y: (ax.plot([0, 1], [0, 1]), ax.plot(x, y)), True),
    "dotted diagonal": (lambda ax, x, y: (ax.plot(x, y), ax.plot(x, x, ":")), True),
    "axline": (lambda ax, x, y: (ax.plot(x, y), ax.axline((0, 0), slope=1)), True),
    "rules": (lambda ax, x, y: (ax.plot(x, y), ax.axhline(0.8), ax.axvline(0.1)), True),
    "shaded": (lambda ax, x, y: (ax.plot(x, y), ax.fill_between(x, y)), True),
    "doubling back": (lambda ax, x, y: ax.plot([0, *x[:0:-1]], [0, *y[:0:-1]]), False),
    "not joined": (lambda ax, x, y: (ax.scatter(x, y), ax.plot([0, 1], [0, 1])), False),
    "mirrored": (lambda ax, x, y: ax.plot(y, x), False),
    "only the diagonal": (lambda ax, x, y: ax.plot([0, 1], [0, 1]), False),
    "no start": (lambda ax, x, y: (ax.plot(x[1:], y[1:]), ax.plot([0, 1], [0, 1])), False),
}


@pytest.mark.parametrize("style", DRAWINGS)
def test_the_roc_curve_is_graded_on_its_points(style):
    draw, right = DRAWINGS[style]

    def answer(actual, probabilities):
        _, axes = plt.subplots()
        draw(axes, *metrics.roc_curve(actual, probabilities)[:2])
        return axes

    suite = cases.public("draw_roc_curve")
    assert (judge(suite, call_all(answer, suite.questions())).state == "correct") == right
