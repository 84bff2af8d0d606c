import runpy
from pathlib import Path

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.pipeline import make_pipeline

DATA = Path(__file__).parents[1] / "data"
FIVE_FOLD = StratifiedKFold(5, shuffle=True, random_state=0)


def read(name):
    return pd.read_csv(DATA / f"{name}.csv")


def counts(name):
    return read(name).value_counts().to_dict()


def as_csv(table):
    return table.to_csv(index=False, lineterminator="\n")


@pytest.fixture(scope="module")
def make():
    return runpy.run_path(str(DATA / "make.py"))


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.name)
def test_readme_gives_each_file_and_its_rows(path):
    readme = (DATA / "README.md").read_text(encoding="utf-8")
    assert f"| `{path.name}` | {len(pd.read_csv(path)):,} |" in readme


def test_counted_and_synthetic_files_are_reproducible(make):
    for name, table in (make["counted"]() | make["synthetic"]()).items():
        same = as_csv(table) == (DATA / f"{name}.csv").read_text(encoding="utf-8")
        assert same, f"{name}.csv differs from what make.py makes"


def test_cats():
    cats = read("cats")
    table = pd.crosstab(cats["colour"], cats["size"]).loc[["orange", "black", "tabby"]]
    assert table[["large", "medium", "small"]].values.tolist() == [[2, 5, 4], [3, 6, 6], [4, 7, 1]]


def test_weather():
    days = read("weather")
    table = pd.crosstab(days["weather"], days["play"]).loc[["sunny", "cloudy", "rainy"]]
    assert table[["yes", "no"]].values.tolist() == [[30, 10], [20, 20], [5, 25]]


def test_ten_days():
    assert counts("ten_days") == {
        ("rain", "weak", "no"): 2,
        ("rain", "strong", "no"): 2,
        ("rain", "weak", "yes"): 2,
        ("overcast", "weak", "yes"): 3,
        ("overcast", "strong", "yes"): 1,
    }


def test_titanic_gives_the_known_naive_bayes_posterior():
    people = read("titanic")
    matches = people[["class", "sex", "age"]] == ["1st", "female", "adult"]
    scores = matches.groupby(people["survived"]).mean().prod(axis=1)
    scores *= people["survived"].value_counts()
    assert scores["yes"] / scores.sum() == pytest.approx(0.9007299375, abs=1e-10)


def test_whickham():
    women = read("whickham")
    deaths = (women["outcome"] == "dead").groupby([women["smoker"], women["age_group"]])
    table = deaths.agg(["sum", "size"])
    assert table.loc["yes"].values.tolist() == [[19, 288], [78, 245], [42, 49]]
    assert table.loc["no"].values.tolist() == [[13, 340], [52, 199], [165, 193]]


def test_gaps_are_kept():
    assert read("penguins").isna().sum().tolist() == [0, 0, 2, 2, 2, 2, 11]
    assert read("votes").isna().sum().sum() == 392
    assert set(read("votes").drop(columns="party").stack().dropna()) == {"y", "n"}


def test_nhanes_follows_from_the_raw_table(make):
    people = read("nhanes")
    assert make["nhanes"](read("nhanes_raw")).reset_index(drop=True).equals(people)
    assert people["disease"].value_counts().to_dict() == {"no": 4195, "yes": 815}
    assert list(people) == list(read("health_dataset"))


@pytest.mark.parametrize(
    "pattern",
    [
        r"\d{7}",
        r"\b0(?:[ -]?\d){9}",
        r"\w@ ?[\w-]+\.(?:co|net|org|edu)",
        r"https?:|www\.|\w\.com\b",
    ],
)
def test_sms_has_no_phone_numbers_or_addresses(pattern):
    text = read("sms")["text"]
    assert text[text.str.contains(pattern, case=False)].tolist() == []


def test_sms_has_no_duplicates_and_keeps_its_artefact():
    messages = read("sms")
    assert messages["text"].is_unique
    assert set(messages["label"][messages["text"].str.contains("&lt;")]) == {"ham"}


@pytest.mark.parametrize(("name", "accuracy"), [("sms", 0.987), ("reviews", 0.86)])
def test_word_counts_classify_the_texts(name, accuracy):
    table = read(name)
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    predicted = cross_val_predict(model, table["text"], table["label"], cv=FIVE_FOLD)
    assert (predicted == table["label"]).mean() == pytest.approx(accuracy, abs=0.005)


def test_naive_bayes_beats_the_baseline_on_loans():
    loans = read("loans")
    codes = loans.drop(columns="default").apply(lambda column: column.factorize()[0])
    predicted = cross_val_predict(CategoricalNB(), codes, loans["default"], cv=FIVE_FOLD)
    assert (predicted == loans["default"]).mean() > (loans["default"] == "no").mean() + 0.02
