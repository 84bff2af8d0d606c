import math
import random
from fractions import Fraction

import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

from bayes_course import DATA

CATEGORIES = {"a": "xy", "b": "xyz", "c": "wxyz"}


def random_rows(rng, n):
    columns = CATEGORIES | {"label": "pqr"[: rng.randint(2, 3)]}
    return [{column: rng.choice(values) for column, values in columns.items()} for _ in range(n)]


def exact_scores(rows, given):
    scores = {}
    for label in {row["label"] for row in rows}:
        inside = [row for row in rows if row["label"] == label]
        scores[label] = Fraction(len(inside), len(rows)) * math.prod(
            Fraction(sum(row[feature] == value for row in inside), len(inside))
            for feature, value in given.items()
        )
    return scores


def test_the_ten_days(solved):
    days, naive = pd.read_csv(DATA / "ten_days.csv"), solved("06").bayes_given_naive
    assert naive(days, "play", {"outlook": "rain", "wind": "weak"})["yes"] == pytest.approx(5 / 11)
    assert naive(days, "play", {"outlook": "overcast", "wind": "weak"}) == {"yes": 1, "no": 0}
    assert all(map(math.isnan, naive(days, "play", {"outlook": "snow"}).values()))


def test_the_titanic(solved):
    titanic, naive = pd.read_csv(DATA / "titanic.csv"), solved("06").bayes_given_naive
    lady = {"class": "1st", "sex": "female", "age": "adult"}
    boy = {"class": "2nd", "sex": "male", "age": "child"}
    assert naive(titanic, "survived", lady)["yes"] == pytest.approx(0.9007299375, abs=1e-10)
    assert naive(titanic, "survived", boy)["yes"] == pytest.approx(0.48, abs=0.005)


def test_the_baker_has_no_match_but_has_a_posterior(solved):
    loans, unit = pd.read_csv(DATA / "loans.csv"), solved("06")
    baker = dict(
        zip(loans, ["business", "own", "self_employed", "medium", "poor", "long"], strict=False)
    )
    assert unit.share_unanswered(loans, [baker], 1) == 1
    assert unit.bayes_given_naive(loans, "default", baker)["yes"] == pytest.approx(0.47, abs=0.005)


def test_one_vote_beats_sixteen(solved):
    house, unit = pd.read_csv(DATA / "votes.csv").dropna(), solved("06")
    priors = house["party"].value_counts(normalize=True).to_dict()

    def accuracy(votes):
        likelihoods = {vote: unit.feature_likelihoods(house, "party", vote) for vote in votes}
        said = [unit.naive_scores(priors, likelihoods, m) for m in house[votes].to_dict("records")]
        return unit.accuracy_and_baseline(said, list(house["party"]))["accuracy"]

    assert accuracy(["physician_fee_freeze"]) > accuracy(list(house.columns.drop("party"))) > 0.9


@pytest.mark.parametrize("seed", range(25))
def test_agreement_with_exact_fractions(solved, seed):
    rng, unit = random.Random(seed), solved("06")
    rows = random_rows(rng, rng.randint(4, 30))
    data = pd.DataFrame(rows)
    given = {feature: rng.choice(rows)[feature] for feature in rng.sample("abc", seed % 4)}
    scores = exact_scores(rows, given)
    evidence = sum(scores.values())

    likelihoods = {f: unit.feature_likelihoods(data, "label", f) for f in CATEGORIES}
    assert unit.naive_scores(exact_scores(rows, {}), likelihoods, given) == pytest.approx(scores)
    exact = {c: score / evidence if evidence else math.nan for c, score in scores.items()}
    assert unit.bayes_given_naive(data, "label", given) == pytest.approx(exact, nan_ok=True)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("seed", range(15))
def test_agreement_with_scikit_learn(solved, seed):
    rng = random.Random(seed)
    data = pd.DataFrame(random_rows(rng, rng.randint(10, 60)))
    features = data[list(CATEGORIES)]
    codes = OrdinalEncoder().fit_transform(features)
    model = CategoricalNB(alpha=0).fit(codes, data["label"])
    asked = features.head(3).to_dict("records")
    for given, theirs in zip(asked, model.predict_proba(codes[:3]), strict=True):
        ours = solved("06").bayes_given_naive(data, "label", given)
        assert [ours[c] for c in model.classes_] == pytest.approx(theirs)
