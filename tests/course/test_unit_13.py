import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from bayes_course import DATA

pytestmark = pytest.mark.filterwarnings("ignore:The PyTorch API of MaskedTensors")

FEATURES = ["age", "gender", "bmi", "smoker"]


@pytest.fixture(scope="module")
def people():
    return pd.read_csv(DATA / "nhanes.csv")


@pytest.fixture(scope="module")
def ill(people):
    return (people["disease"] == "yes").to_numpy()


@pytest.fixture(scope="module")
def risks(solved, people, ill):
    folds = np.zeros(len(people), dtype=int)
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(people, ill)
    for fold, (_, rows) in enumerate(splits):
        folds[rows] = fold
    return solved("13").held_out_risks(people, FEATURES, folds)


def test_tidying_the_raw_survey_gives_the_tidy_file(solved, people):
    tidy = solved("13").tidy_survey(pd.read_csv(DATA / "nhanes_raw.csv"))
    pd.testing.assert_frame_equal(tidy.reset_index(drop=True), people, check_dtype=False)


def test_accuracy_loses_to_the_baseline_though_the_ranking_is_useful(risks, ill):
    assert round(((risks >= 0.5) == ill).mean(), 3) == 0.835
    assert round(1 - ill.mean(), 3) == 0.837
    assert round(roc_auc_score(ill, risks), 3) == 0.775
    assert round(recall_score(ill, risks >= 0.2), 3) == 0.723
    assert round(precision_score(ill, risks >= 0.2), 3) == 0.313


def test_the_budget_sets_the_cutoff(solved, risks, ill):
    cutoffs = [step / 20 for step in range(1, 20)]
    assert solved("13").affordable_cutoff(risks, ill, cutoffs, 9, len(ill)) == 0.1
    assert solved("13").affordable_cutoff(risks, ill, cutoffs, 9, 2000) == 0.2


def test_the_model_beats_inviting_the_oldest(solved, people, risks, ill):
    assert round(solved("13").cases_found(risks, ill, 2000)) == 616
    assert round(solved("13").cases_found(people["age"].to_numpy(), ill, 2000)) == 584


def test_the_best_age_limits(solved, people, ill):
    ages, limits = people["age"].to_numpy(), list(range(20, 82))
    assert solved("13").affordable_cutoff(ages, ill, limits, 9, len(ill)) == 45
    assert solved("13").affordable_cutoff(ages, ill, limits, 9, 2000) == 59


@pytest.mark.parametrize("seed", range(8))
def test_held_out_risks_agree_with_scikit_learn(solved, people, seed):
    rows, features = people.sample(300, random_state=seed), ["bmi", "age"][: 1 + seed % 2]
    folds = np.random.default_rng(seed).integers(2 + seed % 3, size=len(rows))
    model, splits = GaussianNB(var_smoothing=0), PredefinedSplit(folds)
    expected = cross_val_predict(
        model, rows[features], rows["disease"], cv=splits, method="predict_proba"
    )
    got = solved("13").held_out_risks(rows, features, folds)
    assert got == pytest.approx(expected[:, 1], abs=1e-4)


@pytest.mark.parametrize("seed", range(16))
def test_leaving_features_out_is_the_same_as_masking_them(solved, people, seed):
    rows = people.sample(200, random_state=seed)
    known = {name: rows[name].iloc[0] for bit, name in enumerate(FEATURES) if seed >> bit & 1}
    expected = solved("09").bayes_given_model(rows, "disease", known)["yes"]
    patient = dict.fromkeys(FEATURES) | known
    assert solved("13").bayes_given_patient(rows, patient) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("base_rate", [0.01, 0.08, 0.5, 0.9])
def test_a_new_base_rate_is_a_new_prior(solved, people, base_rate):
    library = GaussianNB(priors=[1 - base_rate, base_rate], var_smoothing=0)
    library.fit(people[["age", "bmi"]].to_numpy(), people["disease"])
    got = solved("13").bayes_given_patient(people, {"age": 93, "bmi": 31}, base_rate)
    assert got == pytest.approx(library.predict_proba([[80, 31]])[0, 1], abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_cases_found_is_the_average_over_every_lottery(solved, seed):
    rng = np.random.default_rng(seed)
    scores, ill, places = rng.integers(3, size=6), rng.random(6) < 0.5, 1 + seed % 6
    queues = [sorted(lot, key=lambda i: -scores[i]) for lot in itertools.permutations(range(6))]
    exact = Fraction(sum(int(ill[queue[:places]].sum()) for queue in queues), len(queues))
    assert solved("13").cases_found(scores, ill, places) == pytest.approx(exact)
