import ast
import json
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from bayes_course import DATA, course
from bayes_course.teaching import text_figures, widgets

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
WORDS = ["refund", "parcel", "late", "lost", "card", "please", "order"]


@pytest.fixture(scope="module")
def sms():
    return pd.read_csv(DATA / "sms.csv")


@pytest.fixture(scope="module")
def spam_filter(sms):
    return make_pipeline(CountVectorizer(), MultinomialNB()).fit(sms["text"], sms["label"])


@pytest.fixture(scope="module")
def lesson():
    """The functions that the lesson defines, without running its other code."""
    notebook = json.loads((course.root() / "lessons" / "11-text.ipynb").read_text("utf-8"))
    code = "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code")
    functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    scope = {"pd": pd, "push_chart": text_figures.push_chart}
    exec(ast.unparse(ast.Module(functions, [])), scope)
    return scope


def scores(truth, flagged):
    return [round(f(truth, flagged), 3) for f in (accuracy_score, precision_score, recall_score)]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (MultinomialNB, [0.988, 0.970, 0.928]),
        (BernoulliNB, [0.980, 0.998, 0.826]),
        (ComplementNB, [0.981, 0.895, 0.945]),
    ],
)
def test_five_fold_scores_on_the_messages(sms, model, expected):
    spam, pipeline = sms["label"] == "spam", make_pipeline(CountVectorizer(), model())
    assert scores(spam, cross_val_predict(pipeline, sms["text"], spam, cv=FOLDS)) == expected


def test_the_baseline(sms):
    assert round((sms["label"] == "ham").mean(), 3) == 0.884


def test_a_vocabulary_from_every_row_costs_precision(sms):
    spam, counts = sms["label"] == "spam", CountVectorizer().fit_transform(sms["text"])
    assert scores(spam, cross_val_predict(MultinomialNB(), counts, spam, cv=FOLDS))[1] == 0.894


def test_the_placeholder_leaks_the_label(sms, spam_filter):
    assert sms["label"][sms["text"].str.contains("&lt;")].tolist() == ["ham"] * 193
    message = "Claim your free prize now"
    assert list(spam_filter.predict([message, message + " &lt;#&gt;" * 2])) == ["spam", "ham"]


def test_complement_on_two_classes_is_multinomial_without_a_prior(sms, spam_filter):
    counts = spam_filter[0].transform(sms["text"])
    complement, flat = (
        model.fit(counts, sms["label"]).predict_proba(counts)
        for model in (ComplementNB(), MultinomialNB(fit_prior=False))
    )
    np.testing.assert_allclose(complement, flat, atol=1e-9)


def corpus(seed):
    """Training texts, their labels, a new text with an unknown word, and an alpha."""
    rng = np.random.default_rng(seed)
    labels = ["a", "b", *rng.choice(list("abc"), 10).tolist()]
    texts = [" ".join(rng.choice(WORDS, rng.integers(1, 6))) for _ in labels]
    new = " ".join([*rng.choice(WORDS, rng.choice([0, 2, 5, 2000])), "teapot"])
    return texts, labels, new, rng.choice([0.01, 1, 2.5])


def by_scikit_learn(model, texts, labels, new):
    pipeline = make_pipeline(CountVectorizer(), model).fit(texts, labels)
    return dict(zip(pipeline.classes_, pipeline.predict_proba([new])[0], strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_bayes_given_words_agrees_with_multinomial_nb(solved, seed):
    unit, (texts, labels, new, alpha) = solved("11"), corpus(seed)
    priors = {label: n / len(labels) for label, n in Counter(labels).items()}
    got = unit.bayes_given_words(
        unit.fill_sacks(texts, labels), priors, Counter(new.split()), alpha
    )
    assert got == pytest.approx(by_scikit_learn(MultinomialNB(alpha=alpha), texts, labels, new))


@pytest.mark.parametrize("seed", range(25))
def test_bernoulli_given_words_agrees_with_bernoulli_nb(solved, seed):
    unit, (texts, labels, new, alpha) = solved("11"), corpus(seed)
    having = unit.fill_sacks([" ".join(set(text.split())) for text in texts], labels)
    got = unit.bernoulli_given_words(having, Counter(labels), Counter(new.split()), alpha)
    assert got == pytest.approx(by_scikit_learn(BernoulliNB(alpha=alpha), texts, labels, new))


def test_the_pushes_add_up_to_the_verdict(lesson, sms, spam_filter, monkeypatch):
    totals, texts = [], sms["text"][:15]
    monkeypatch.setitem(lesson, "push_chart", lambda start, p, _: totals.append(start + p.sum()))
    for text in texts:
        lesson["explain"](spam_filter, text)
    ham, spam = spam_filter.predict_log_proba(texts).T
    assert totals == pytest.approx(spam - ham)


def test_the_box_takes_any_text(lesson, spam_filter, monkeypatch):
    vocabulary = spam_filter[0].get_feature_names_out()
    typed = [
        "",
        "  ?! ",
        r"win $5 or $\frac{ $$",
        "<script>alert(1)</script><img src=x onerror=alert(1)>",
        "你好 \U0001f600 " + " ".join(word for word in vocabulary if not word.isascii()),
        max(vocabulary, key=len),
        " ".join(vocabulary),
    ]
    shown = []
    monkeypatch.setattr(widgets, "display", lambda data, raw: shown.append(data["text/html"]))
    InteractiveShell.instance()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            for text in typed:
                widgets.explore(
                    lambda message: lesson["explain"](spam_filter, message), message=text
                )
    finally:
        InteractiveShell.clear_instance()
    assert len(shown) == len(typed)
    for html in shown:
        assert html.count("<img") == 1 and "<script" not in html and "P(spam)" in html
