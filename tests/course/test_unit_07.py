import math
import random
from fractions import Fraction

import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

from bayes_course import DATA

CATEGORIES = {"a": ["x", "y"], "b": ["x", "y", "z"], "c": [0, 1, 2, 3]}
TOMORROW = {"outlook": "overcast", "wind": "weak"}


@pytest.fixture
def days():
    return pd.read_csv(DATA / "ten_days.csv")


def random_rows(rng, n, blanks=0):
    labels = "pqr"[: rng.randint(2, 3)]
    return [
        {f: None if rng.random() < blanks else rng.choice(v) for f, v in CATEGORIES.items()}
        | {"label": rng.choice(labels)}
        for _ in range(n)
    ]


def exact_posteriors(rows, given, alpha):
    scores = {}
    for label in {row["label"] for row in rows}:
        inside = [row for row in rows if row["label"] == label]
        scores[label] = Fraction(len(inside), len(rows))
        for feature, value in given.items():
            seen = {row[feature] for row in rows} - {None}
            known = [row[feature] for row in inside if row[feature] is not None]
            if value in seen:
                scores[label] *= (known.count(value) + alpha) / (len(known) + alpha * len(seen))
    return {label: score / sum(scores.values()) for label, score in scores.items()}


def test_the_veto_and_its_cure(solved, days):
    smoothed = solved("07").bayes_given_smoothed
    assert smoothed(days, "play", TOMORROW, 0) == {"yes": 1, "no": 0}
    assert smoothed(days, "play", TOMORROW, 1)["yes"] == pytest.approx(135 / 151)


@pytest.mark.parametrize("play, score", [("yes", 9 / 32), ("no", 1 / 30)])
def test_the_add_one_scores(solved, days, play, score):
    unit, rows = solved("07"), days[days["play"] == play]
    likelihoods = [
        unit.smooth_counts(rows[f].value_counts().to_dict(), days[f].unique(), 1)[value]
        for f, value in TOMORROW.items()
    ]
    log_score = unit.log_score_of(len(rows) / len(days), likelihoods, [1, 1])
    assert log_score == pytest.approx(math.log(score))


@pytest.mark.parametrize(
    "for_yes, for_no, wrong",
    [
        ([400 / 600, 500 / 600], [1 / 400, 200 / 400], 2000 / 2003),
        ([400 / 600, 500 / 600], [1 / 402, 200 / 400], 670 / 671),
        ([4 / 6, 5 / 6], [1 / 6, 2 / 4], 10 / 11),
        ([5 / 6, 6 / 6], [1 / 4, 3 / 4], 20 / 23),
    ],
    ids=["inflated, zero made 1", "inflated, zero smoothed", "only the zero", "totals unchanged"],
)
def test_where_the_slips_lead(solved, for_yes, for_no, wrong):
    unit = solved("07")
    yes, no = unit.log_score_of(0.6, for_yes, [1, 1]), unit.log_score_of(0.4, for_no, [1, 1])
    assert unit.posteriors_from_logs({"yes": yes, "no": no})["yes"] == pytest.approx(wrong)


def test_copying_the_rows_undoes_the_smoothing(solved, days):
    inflated = pd.concat([days] * 100)
    assert solved("07").bayes_given_smoothed(inflated, "play", TOMORROW, 1)["yes"] > 0.998


def test_more_features_than_a_product_can_hold(solved):
    rows = [dict.fromkeys(range(1200), value) | {"label": label} for value, label in ("xp", "yq")]
    given = {feature: "x" if feature <= 600 else "y" for feature in range(1200)}
    assert (2 / 3) ** 601 * (1 / 3) ** 599 == 0
    found = solved("07").bayes_given_smoothed(pd.DataFrame(rows), "label", given, 1)
    assert found == pytest.approx({"p": 4 / 5, "q": 1 / 5})


@pytest.mark.parametrize("seed", range(30))
def test_agreement_with_exact_fractions(solved, seed):
    rng = random.Random(seed)
    rows, alpha = random_rows(rng, rng.randint(6, 30), 0.2), Fraction(rng.randint(1, 30), 10)
    given = {f: rng.choice([*values, *values, None, "new"]) for f, values in CATEGORIES.items()}
    found = solved("07").bayes_given_smoothed(pd.DataFrame(rows), "label", given, float(alpha))
    assert found == pytest.approx(exact_posteriors(rows, given, alpha), rel=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_agreement_with_scikit_learn(solved, seed):
    rng, unit = random.Random(seed), solved("07")
    data, alpha = pd.DataFrame(random_rows(rng, rng.randint(6, 40))), 10 ** rng.uniform(-3, 2)
    asked = pd.DataFrame({f: rng.choices(list(data[f]), k=3) for f in CATEGORIES})
    encoder = OrdinalEncoder()
    model = CategoricalNB(alpha=alpha).fit(encoder.fit_transform(data[list(asked)]), data["label"])
    theirs = model.predict_proba(encoder.transform(asked))
    ours = [unit.bayes_given_smoothed(data, "label", g, alpha) for g in asked.to_dict("records")]
    for label, column in zip(model.classes_, theirs.T, strict=True):
        assert [row[label] for row in ours] == pytest.approx(column, rel=1e-10)
        assert unit.library_posteriors(data, "label", asked, label, alpha) == pytest.approx(column)
