import numpy as np
import pandas as pd
import pytest
import torch
from pomegranate.bayes_classifier import BayesClassifier
from pomegranate.bayesian_network import BayesianNetwork
from pomegranate.distributions import Categorical, Normal
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from bayes_course import DATA

pytestmark = pytest.mark.filterwarnings("ignore:The PyTorch API of MaskedTensors")

SEEDS = range(12)


def float32(expected):
    return pytest.approx(expected, abs=1e-4)


def random_table(seed, words, numbers):
    """Two to four classes, with text columns of unlike sizes and overlapping measurements."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(range(2 + seed % 3), rng.integers(12, 30, 2 + seed % 3)))
    data = pd.DataFrame({"label": np.array(list("wxyz"))[y]})
    for i in range(words):
        data[f"word{i}"] = rng.permutation(np.resize(list("abcde")[: 2 + i], len(y)))
    for i in range(numbers):
        data[f"number{i}"] = rng.normal(y * rng.uniform(-1, 1), rng.uniform(0.5, 2))
    return data, data.drop(columns="label"), rng


def codes(words):
    return np.column_stack([pd.factorize(words[column])[0] for column in words])


@pytest.mark.parametrize("seed", SEEDS)
def test_three_ways_agree_on_categories(solved, seed):
    data, X, rng = random_table(seed, words=3, numbers=0)
    alpha, given = rng.uniform(0.1, 3), X.iloc[0].to_dict()
    library = CategoricalNB(alpha=alpha).fit(codes(X), data["label"])
    expected = dict(zip(library.classes_, library.predict_proba(codes(X))[0], strict=True))
    assert solved("07").bayes_given_smoothed(data, "label", given, alpha) == pytest.approx(expected)
    assert solved("09").bayes_given_model(data, "label", given, alpha) == float32(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_three_ways_agree_on_measurements(solved, seed):
    data, X, _ = random_table(seed, words=0, numbers=3)
    given, y = X.iloc[0].to_dict(), data["label"]
    library = GaussianNB(var_smoothing=0).fit(X, y)
    expected = dict(zip(library.classes_, library.predict_proba(X)[0], strict=True))
    fitted = solved("08").fit_gaussians(X, y, 0)
    assert solved("08").bayes_given_gaussian(*fitted, given) == pytest.approx(expected)
    assert solved("09").bayes_given_model(data, "label", given) == float32(expected)
    model = solved("09").fit_measurements(X.to_numpy(), pd.factorize(y, sort=True)[0])
    assert model.predict_proba(X.to_numpy(copy=True)).numpy() == float32(library.predict_proba(X))


@pytest.mark.parametrize("seed", SEEDS)
def test_mixed_columns_agree_with_scikit_learn(solved, seed):
    data, X, _ = random_table(seed, words=2, numbers=2)
    words, numbers = codes(X.iloc[:, :2]), X.iloc[:, 2:].to_numpy()
    y, rows = pd.factorize(data["label"])[0], np.hstack([words, numbers])
    bells = GaussianNB(var_smoothing=0).fit(numbers, y)
    scores = bells.predict_proba(numbers) / bells.class_prior_
    scores *= CategoricalNB(alpha=0.5).fit(words, y).predict_proba(words)
    model = solved("09").fit_mixed_model(rows, y, [2, 3, None, None], 0.5)
    assert model.predict_proba(rows).numpy() == float32(scores / scores.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_mixed_columns_with_blanks_agree_with_the_code_from_scratch(solved, seed):
    data, X, rng = random_table(seed, words=2, numbers=2)
    given = X.iloc[0].drop(X.columns[seed % 4]).to_dict()
    for column in X.columns[1:]:
        data.loc[rng.random(len(data)) < 0.2, column] = np.nan
    words = {name: value for name, value in given.items() if name.startswith("word")}
    numbers = {name: value for name, value in given.items() if name not in words}
    after_words = pd.Series(solved("07").bayes_given_smoothed(data, "label", words, 2))
    classes = data.groupby("label")[list(numbers)]
    expected = solved("08").bayes_given_gaussian(
        after_words, classes.mean(), classes.var(ddof=0), numbers
    )
    assert solved("09").bayes_given_model(data, "label", given, 2) == float32(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_batches_give_the_model_of_all_the_rows(solved, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(40, 3)), rng.integers(2, size=40)
    cuts = np.sort(rng.choice(np.arange(1, 40), 4, replace=False))
    batches = list(zip(np.split(X, cuts), np.split(y, cuts), strict=True))
    expected = CategoricalNB(alpha=2, min_categories=4).fit(X, y).predict_proba(X)
    assert solved("09").fit_in_batches(batches, 4, 2).predict_proba(X).numpy() == float32(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_networks_span_naive_bayes_and_exact_matching(solved, seed):
    data = pd.DataFrame(np.random.default_rng(seed).integers(2, size=(150, 3)), columns=[*"abc"])
    given = data.iloc[0, :2].to_dict()
    asked = torch.masked.MaskedTensor(torch.tensor(data.to_numpy()[:1]), torch.arange(3)[None] < 2)

    def answer(parents):
        return solved("09").fit_network(data, parents).predict_proba(asked)[2][0, 1].item()

    naive = solved("07").bayes_given_smoothed(data, "c", given, 0)[1]
    assert answer({"a": ["c"], "b": ["c"]}) == float32(naive)
    assert answer({"c": ["a", "b"]}) == float32(solved("01").bayes_given(data, {"c": 1}, given))


def test_the_smoking_patient(solved):
    people = pd.read_csv(DATA / "health_dataset.csv")
    patient = {"age": 60, "gender": "male", "smoker": "current"}
    ask = solved("09").bayes_given_model
    assert round(ask(people, "disease", patient | {"bmi": 30})["yes"], 3) == 0.599
    assert round(ask(people, "disease", patient)["yes"], 3) == 0.475


class TestWhatTheLessonSaysOfTheLibrary:
    """If one of these fails, pomegranate has changed, and the lesson must follow."""

    def test_a_diag_normal_samples_with_its_variance(self):
        torch.manual_seed(0)
        assert Normal([0.0], [9.0], covariance_type="diag").sample(2000).std() > 8

    def test_a_shared_smoothed_part_gives_the_base_rate(self):
        model = BayesClassifier([Categorical(pseudocount=1.0)] * 2)
        model.fit([[0], [1], [0], [1]], [0, 0, 0, 1])
        assert model.predict_proba([[0], [1]])[:, 1].tolist() == float32([0.25, 0.25])

    def test_n_categories_is_one_number(self):
        with pytest.raises(TypeError):
            Categorical(n_categories=[2, 3]).fit([[0, 2], [1, 0]])

    def test_a_network_ignores_its_pseudocount(self):
        network = BayesianNetwork(structure=[(), (0,)], pseudocount=1.0).fit([[0, 0], [1, 1]])
        assert network.probability([[0, 1]]).item() == 0
