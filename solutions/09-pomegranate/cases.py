"""Cases, hints and known mistakes for unit 09."""

import itertools

import numpy as np
import pandas as pd
import torch
from pomegranate.bayes_classifier import BayesClassifier
from pomegranate.bayesian_network import BayesianNetwork
from pomegranate.distributions import Categorical, IndependentComponents, Normal

from bayes_course.checking.authoring import Exercise, solution

# pomegranate works in float32, and its variances lose more digits still.
FLOAT32 = dict(tolerance=1e-3, floor=1e-4)

WORDS = {"nest": ["rock", "grass", "sand"], "ring": ["yes", "no"]}


def labels(rng, counts):
    return rng.permutation(np.repeat(np.arange(len(counts)), counts))


def measurement(rng, y):
    """Overlapping classes, each well spread out, so that no posterior is near 0 or 1."""
    values = np.empty(len(y))
    for label in np.unique(y):
        steps = rng.permutation(np.linspace(-2, 2, (y == label).sum()))
        values[y == label] = 5 + rng.uniform(-1, 1) + steps + rng.uniform(-0.3, 0.3, len(steps))
    return values.round(1)


def row_labels(rng, rows):
    return np.sort(rng.choice(2 * rows, rows, replace=False))


def read_classifier(result, case):
    import torch
    from pomegranate.bayes_classifier import BayesClassifier

    if not isinstance(result, BayesClassifier):
        raise TypeError(f"Return the fitted BayesClassifier, not a {type(result).__name__}.")
    rows = torch.tensor(case["new_rows"])
    if rows.is_floating_point():
        rows = rows.float()
    if rows.isnan().any():
        rows = torch.masked.MaskedTensor(rows.nan_to_num(0), ~rows.isnan())
    return {"predict_proba(new_rows)": result.predict_proba(rows).tolist()}


encode_table = Exercise(
    "encode_table",
    section="Numbers only",
    hints=[
        "Work on `data.copy()`, and replace each column that `categories` names.",
        "`{value: code for code, value in enumerate(values)}` is the dict to give to `map`.",
        "Finish with `torch.tensor(coded.to_numpy(float), dtype=torch.float32)`.",
    ],
)


@encode_table.observe
def _(result, case):
    import torch

    if not isinstance(result, torch.Tensor):
        raise TypeError(f"Return a tensor, not a {type(result).__name__}.")
    if result.dtype != torch.float32:
        raise TypeError(f"The tensor's dtype should be torch.float32, not {result.dtype}.")
    return result.tolist()


def survey(rng, nests):
    categories = {column: rng.permutation(values).tolist() for column, values in WORDS.items()}
    data = pd.DataFrame(
        {
            "ring": rng.choice(WORDS["ring"], 4),
            "mass": rng.uniform(3, 6, 4).round(1),
            "nest": rng.choice(categories["nest"][-nests:], 4),
        },
        index=row_labels(rng, 4),
    )
    return dict(data=data, categories=categories)


@encode_table.cases("words and numbers", points=1, count=3)
def _(rng):
    case = survey(rng, 3)
    seen = list(case["data"]["nest"].unique())
    if len(seen) == 3 and case["categories"]["nest"] not in (seen, sorted(seen)):
        return case


@encode_table.cases("a category that doesn't occur", points=0.5, count=2)
def _(rng):
    return survey(rng, 2)


@encode_table.cases("blanks", points=0.5, count=2)
def _(rng):
    case = survey(rng, 3)
    case["data"].iloc[rng.integers(4), 1] = np.nan
    case["data"].iloc[rng.integers(4), 2] = np.nan
    return case


@encode_table.working
def _(data, categories):
    steps = {}
    for column, values in data.items():
        if column in categories:
            codes = {value: code for code, value in enumerate(categories[column])}
            listed = ", ".join(f"{value} is {code}" for value, code in codes.items())
            yield f"The codes for {column} are the positions in its list: {listed}."
            steps[column] = ["NaN" if pd.isna(v) else f"{v} → {codes[v]}" for v in values]
        else:
            steps[column] = list(values)
    if any(set(values) - set(data[column]) for column, values in categories.items()):
        yield "A value that doesn't occur in these rows still keeps its code."
    if data.isna().any(axis=None):
        yield "A blank stays NaN, in either kind of column."
    yield "Measurements keep their numbers, and the rows and columns keep their order."
    yield pd.DataFrame(steps, data.index)


@encode_table.mistake(
    "alphabetical codes",
    "Your codes follow the alphabet. Take them from the lists in `categories`, so that a value "
    "has the same code in every table, whichever other values are there.",
)
def _(data, categories):
    return solution.encode_table(data, {c: sorted(data[c].dropna().unique()) for c in categories})


@encode_table.mistake(
    "codes in order of appearance",
    "You number the values as they turn up, so a new table would get different codes. Use each "
    "value's position in its list in `categories`.",
)
def _(data, categories):
    return solution.encode_table(data, {c: list(data[c].dropna().unique()) for c in categories})


@encode_table.mistake(
    "zero for a blank",
    "Your blanks have become 0, which is a real category and a real measurement. Leave them NaN.",
    section="Blanks on the form",
)
def _(data, categories):
    return solution.encode_table(data, categories).nan_to_num(0)


@encode_table.mistake(
    "dropping incomplete rows",
    "The rows with blanks have gone. Keep them, with NaN: their other columns are still useful.",
    section="Blanks on the form",
)
def _(data, categories):
    return solution.encode_table(data.dropna(), categories)


@encode_table.mistake(
    "a code for a blank",
    "A blank category has become -1, as it does in pandas' own codes. It should stay NaN, and "
    "`map` leaves it so.",
)
def _(data, categories):
    coded = solution.encode_table(data, categories)
    words = torch.tensor([column in categories for column in data])
    return torch.where(coded.isnan() & words, -1.0, coded)


fit_measurements = Exercise(
    "fit_measurements",
    section="The default that is not naive",
    hints=[
        "A `BayesClassifier` needs one distribution for each class. `np.unique(y)` lists them.",
        'Make a new `Normal(covariance_type="diag")` for each, in a list comprehension. `fit` '
        "returns the model, so you can return what it gives you.",
    ],
    **FLOAT32,
)
fit_measurements.observe(read_classifier)


def measured(rng, counts, columns):
    y = labels(rng, counts)
    X = np.column_stack([measurement(rng, y) for _ in range(columns)])
    return dict(X=X, y=y, new_rows=rng.uniform(3.5, 6.5, (2, columns)).round(1))


@fit_measurements.cases("two classes", points=1, count=2)
def _(rng):
    return measured(rng, rng.permutation([4, 6]), 2)


@fit_measurements.cases("more than two classes", points=1, count=2)
def _(rng):
    return measured(rng, rng.permutation([4, 5, 4, 6][: rng.integers(3, 5)]), 2)


@fit_measurements.cases("one column", points=0.5, count=2)
def _(rng):
    return measured(rng, rng.permutation([5, 7]), 1)


@fit_measurements.cases("three columns", points=0.5, count=2)
def _(rng):
    return measured(rng, rng.permutation([5, 7]), 3)


def gaussian(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def what_is_learnt(features, classes, categories, alpha):
    """The priors, Gaussians and smoothed counts of Naive Bayes, with a column for each class."""
    if len(categories) < len(features.columns):
        yield (
            "Within each class, a measurement's likelihood is the density of a Gaussian with its "
            "own mean and variance (over n)."
        )
    if categories:
        yield (
            "Within each class, a category's likelihood is (count + α)/(known rows + kα), where "
            f"α is `alpha` = {alpha:g} and k is its column's number of categories."
        )
    if features.isna().any(axis=None):
        yield "A row with a blank still counts for the prior, and for its other columns."
    learnt = {}
    for name, rows in features.groupby(classes):
        entries = {"prior": f"{len(rows)}/{len(features)}"}
        for feature in features:
            known = rows[feature].dropna()
            if feature in categories:
                total = f"({len(known)} + {len(categories[feature])}α)"
                for value in categories[feature]:
                    entries[f"{feature} is {value}"] = f"({(known == value).sum()} + α)/{total}"
            else:
                entries[f"{feature} mean"] = f"{known.mean():.4g}"
                entries[f"{feature} variance"] = f"{known.var(ddof=0):.4g}"
        learnt[name] = entries
    yield pd.DataFrame(learnt)


def bayes_table(features, classes, categories, alpha, given):
    """The prior, a likelihood for each value in `given`, the score and the posterior."""
    factors = {}
    for name, rows in features.groupby(classes):
        factors[name] = {"prior": len(rows) / len(features)}
        for feature, value in given.items():
            known = rows[feature].dropna()
            if feature in categories:
                k = len(categories[feature])
                likelihood = ((known == value).sum() + alpha) / (len(known) + alpha * k)
            else:
                likelihood = gaussian(value, known.mean(), known.var(ddof=0))
            factors[name][feature] = likelihood
    table = pd.DataFrame.from_dict(factors, orient="index")
    table["score"] = table.prod(axis="columns")
    table["posterior"] = table["score"] / table["score"].sum()
    return table


def classifier_working(X, y, sizes, alpha, new_rows):
    """What the model should hold, the Bayes table of one new row, and the answer for the other."""
    names = [f"column {i}" for i in range(len(sizes))]
    features, classes = pd.DataFrame(X, columns=names), np.array([f"class {code}" for code in y])
    categories = {name: range(size) for name, size in zip(names, sizes) if size}
    yield from what_is_learnt(features, classes, categories, alpha)
    first, second = (pd.Series(row, names).dropna() for row in new_rows)
    yield "For the first of `new_rows`, multiply the prior by each likelihood, and normalise."
    yield bayes_table(features, classes, categories, alpha, first)
    posteriors = bayes_table(features, classes, categories, alpha, second)["posterior"]
    how = "In the same way" if len(second) == len(names) else "With its blank left out"
    yield f"{how}, the second gets the posteriors {', '.join(f'{p:.4g}' for p in posteriors)}."


@fit_measurements.working
def _(X, y, new_rows):
    yield from classifier_working(X, y, [None] * X.shape[1], 0, new_rows)


@fit_measurements.mistake(
    "full covariance",
    "That model has learnt how the columns go together, so it isn't naive. Give each `Normal` "
    '`covariance_type="diag"`.',
)
def _(X, y):
    return BayesClassifier([Normal() for _ in np.unique(y)]).fit(X, y)


@fit_measurements.mistake(
    "one part shared by the classes",
    "Your classes all have the same `Normal`. Do you repeat one object, as `[part] * n` does? Make "
    "a new one for each class, inside a loop or a comprehension.",
    section="One distribution for each class",
)
def _(X, y):
    return BayesClassifier([Normal(covariance_type="diag")] * len(np.unique(y))).fit(X, y)


@fit_measurements.mistake(
    "always two classes",
    "It goes wrong when `y` has more than two classes. Does your model have room for only two? "
    "Count the different values in `y`, and make that many distributions.",
    section="One distribution for each class",
)
def _(X, y):
    return BayesClassifier([Normal(covariance_type="diag") for _ in range(2)]).fit(X, y)


@fit_measurements.mistake(
    "model not fitted",
    "pomegranate raises this kind of error when a model is not fitted, or is fitted on the wrong "
    "things. Did you call `fit(X, y)`, in that order, before returning it?",
    section="One distribution for each class",
)
def _(X, y):
    return BayesClassifier([Normal(covariance_type="diag") for _ in np.unique(y)])


@fit_measurements.mistake(
    "always three classes",
    "pomegranate raises this kind of error when a class has no rows. Have you made three "
    "distributions, whatever `y` holds? Make one for each value in `np.unique(y)`.",
    section="One distribution for each class",
)
def _(X, y):
    return BayesClassifier([Normal(covariance_type="diag") for _ in range(3)]).fit(X, y)


@fit_measurements.mistake(
    "one distribution for each column",
    "Have you made a distribution for each column of `X`? A `BayesClassifier` needs one for "
    "each *class*, and each of those covers all of the columns.",
    section="One distribution for each class",
)
def _(X, y):
    return BayesClassifier([Normal(covariance_type="diag") for _ in X.T]).fit(X, y)


fit_in_batches = Exercise(
    "fit_in_batches",
    section="Learning in batches",
    hints=[
        "Make the model once, before the loop. The columns share one `k`, so one `Categorical` "
        "for each class will do. Tell it `k` and `alpha`.",
        "Call `summarize` inside the loop and `from_summaries` once, after it. `from_summaries` "
        "returns nothing, so return the model on a line of its own.",
    ],
    **FLOAT32,
)
fit_in_batches.observe(read_classifier)


def boxes(rng, classes, k, codes):
    batches = [(rng.integers(codes, size=(len(y), 2)), rng.permutation(y)) for y in classes]
    new_rows = np.array([[k - 1, 0], rng.integers(k, size=2)])
    return dict(batches=batches, k=k, alpha=rng.choice([0.5, 2.0]), new_rows=new_rows)


@fit_in_batches.cases("both classes in every batch", points=2, count=3)
def _(rng):
    case = boxes(rng, [[0, 0, 0, 1], [0, 1, 1], [0, 0, 1]], 2, 2)
    X, y = case["batches"][0]
    return case if X[y == 0].max() == X[y == 1].max() == 1 else None


@fit_in_batches.cases("a category that is in no batch", points=0.5, count=2)
def _(rng):
    return boxes(rng, [[0, 0, 1], [0, 0, 1, 1]], int(rng.integers(3, 5)), 2)


@fit_in_batches.cases("a batch with only one class", points=0.5, count=2)
def _(rng):
    return boxes(rng, [[1, 1], [0, 1, 1], [0, 0]], 3, 3)


@fit_in_batches.working
def _(batches, k, alpha, new_rows):
    X = np.concatenate([rows for rows, _ in batches])
    y = np.concatenate([classes for _, classes in batches])
    yield f"The counts are running totals over all {len(batches)} batches, {len(y)} rows in all."
    if len(np.unique(X)) < k:
        yield f"A code that is in no batch is still one of the {k} categories, with a count of 0."
    yield from classifier_working(X, y, [k] * X.shape[1], alpha, new_rows)


def summarised(batches, **settings):
    model = BayesClassifier([Categorical(**settings) for _ in range(2)])
    for X, y in batches:
        model.summarize(X, y)
    return model


@fit_in_batches.mistake(
    "only the last batch",
    "Your model remembers only the last batch. Do you call `fit` or `from_summaries` inside the "
    "loop? Both clear the running totals. Only `summarize` belongs there, once for every batch, on "
    "a model made before the loop.",
)
def _(batches, k, alpha):
    return solution.fit_in_batches(batches[-1:], k, alpha)


@fit_in_batches.mistake(
    "totals never used",
    "Your model has learnt no probabilities. Do you call `from_summaries()` after the loop, with "
    "its brackets? `summarize` only adds each batch to the totals.",
)
def _(batches, k, alpha):
    return summarised(batches, n_categories=k, pseudocount=alpha)


@fit_in_batches.mistake(
    "no smoothing",
    "Your model is unsmoothed. pomegranate's name for alpha is `pseudocount`, and it is 0 unless "
    "you set it.",
    section="A part for each column",
)
def _(batches, k, alpha):
    return solution.fit_in_batches(batches, k, 0.0)


@fit_in_batches.mistake(
    "guessing the number of categories",
    "Your model seems to have no room for some of the categories. Do you pass `n_categories=k`? "
    "Without it, the number is guessed from the first rows that the model sees.",
    section="A part for each column",
)
def _(batches, k, alpha):
    model = summarised(batches, pseudocount=alpha)
    model.from_summaries()
    return model


@fit_in_batches.mistake(
    "one part shared by the classes",
    "Every row gets the base rate, so your classes have the same likelihoods. Do they share one "
    "`Categorical`? `[part] * 2` repeats the same object, and each class needs a new one.",
    section="One distribution for each class",
)
def _(batches, k, alpha):
    model = BayesClassifier([Categorical(n_categories=k, pseudocount=alpha)] * 2)
    return model.fit(*map(np.concatenate, zip(*batches)))


@fit_in_batches.mistake(
    "alpha fixed at 1",
    "You always smooth by 1. Pass on the `alpha` that you were given.",
    section="A part for each column",
)
def _(batches, k, alpha):
    return solution.fit_in_batches(batches, k, 1.0)


@fit_in_batches.mistake(
    "nothing returned",
    "Your function returned None. `from_summaries` changes the model and returns nothing, so "
    "end with `return model` on a line of its own.",
)
def _(batches, k, alpha):
    return None


fit_mixed_model = Exercise(
    "fit_mixed_model",
    section="Words and numbers together",
    hints=[
        "Use two loops. The outer one makes an `IndependentComponents` for each class, and the "
        "inner one makes a part for each entry of `sizes`.",
        'A size of `None` needs `Normal(covariance_type="diag")`. Any other needs a '
        "`CategoryColumn`, with `n_categories` and `pseudocount`.",
        "Turn `X` into a `float32` tensor, and pass it through `with_blanks` on its way to `fit`.",
    ],
    **FLOAT32,
)
fit_mixed_model.observe(read_classifier)


def mixture(rng, counts, sizes, unused=0):
    y = labels(rng, counts)
    X = [rng.integers(k - unused, size=len(y)) if k else measurement(rng, y) for k in sizes]
    new = [[k - 1, 0] if k else rng.uniform(3.5, 6.5, 2).round(1) for k in sizes]
    alpha = rng.choice([0.5, 2.0])
    return dict(X=np.column_stack(X), y=y, sizes=sizes, alpha=alpha, new_rows=np.column_stack(new))


@fit_mixed_model.cases("words and numbers", points=2, count=2)
def _(rng):
    return mixture(rng, rng.permutation([4, 6]), rng.permutation([None, 2, 3]).tolist())


@fit_mixed_model.cases("three classes and an absent category", points=1, count=2)
def _(rng):
    return mixture(rng, rng.permutation([3, 4, 5]), [3, None], unused=1)


@fit_mixed_model.cases("blanks", points=1, count=2)
def _(rng):
    case = mixture(rng, [5, 7], [None, 2])
    case["X"][rng.choice(np.flatnonzero(case["y"] == 0)), 0] = np.nan
    case["X"][rng.choice(np.flatnonzero(case["y"] == 1)), 1] = np.nan
    case["new_rows"][1, 0] = np.nan
    return case


@fit_mixed_model.working
def _(X, y, sizes, alpha, new_rows):
    yield from classifier_working(X, y, sizes, alpha, new_rows)


@fit_mixed_model.mistake(
    "no smoothing",
    "Your categories are unsmoothed. Give each `CategoryColumn` `pseudocount=alpha`.",
    section="A part for each column",
)
def _(X, y, sizes, alpha):
    return solution.fit_mixed_model(X, y, sizes, 0.0)


@fit_mixed_model.mistake(
    "alpha fixed at 1",
    "You always smooth by 1. Pass on the `alpha` that you were given.",
    section="A part for each column",
)
def _(X, y, sizes, alpha):
    return solution.fit_mixed_model(X, y, sizes, 1.0)


@fit_mixed_model.mistake(
    "one part shared by the classes",
    "Your classes all have the same likelihoods. Do they share their parts? Each part must be made "
    "inside the loop over the classes, so that every class gets new objects.",
    section="One distribution for each class",
)
def _(X, y, sizes, alpha):
    fitted = solution.fit_mixed_model(X, y, sizes, alpha)
    return BayesClassifier([fitted.distributions[0]] * fitted.k).fit(np.nan_to_num(X), y)


@fit_mixed_model.mistake(
    "zero for a blank",
    "Your model took the blanks for real zeros. They should still be NaN when they reach "
    "`with_blanks`, and it is the masked tensor that goes to `fit`.",
    section="Blanks on the form",
)
def _(X, y, sizes, alpha):
    return solution.fit_mixed_model(np.nan_to_num(X), y, sizes, alpha)


@fit_mixed_model.mistake(
    "dropping incomplete rows",
    "You dropped the rows with blanks, and with them their other columns and their share of the "
    "prior. Keep them, and use `with_blanks`.",
    section="Blanks on the form",
)
def _(X, y, sizes, alpha):
    complete = ~np.isnan(X).any(axis=1)
    return solution.fit_mixed_model(X[complete], y[complete], sizes, alpha)


@fit_mixed_model.mistake(
    "decimal codes",
    "A plain `Categorical` raises an `IndexError` when its codes are decimals. Have you used "
    "one where a `CategoryColumn` belongs?",
)
def _(X, y, sizes, alpha):
    raise IndexError


@fit_mixed_model.mistake(
    "an array for a tensor",
    "`with_blanks` raises an `AttributeError` if it is given a NumPy array. Have you turned `X` "
    "into a `float32` tensor first?",
    section="Numbers only",
)
def _(X, y, sizes, alpha):
    return X.isnan()


@fit_mixed_model.mistake(
    "a model that can't take blanks",
    "Blanks need two things, and pomegranate raises an `AttributeError` if either is missing. Do "
    "you pass `X` through `with_blanks`? And has each `Normal` been given "
    '`covariance_type="diag"`?',
    section="Blanks on the form",
)
def _(X, y, sizes, alpha):
    if np.isnan(X).any():
        raise AttributeError
    return solution.fit_mixed_model(X, y, sizes, alpha)


@fit_mixed_model.mistake(
    "no room for a code",
    "Your model seems to have no room for one of the codes. Is there a distribution for *every* "
    "class in `y`, and has each `CategoryColumn` been given `n_categories`?",
    section="A part for each column",
)
def _(X, y, sizes, alpha):
    if y.max() > 1:
        raise ValueError
    return solution.fit_mixed_model(X, y, sizes, alpha)


@fit_mixed_model.mistake(
    "guessing the number of categories",
    "Your model seems to have guessed the number of categories from each class's own rows. Give "
    "each `CategoryColumn` its `n_categories`, from `sizes`.",
    section="A part for each column",
)
def _(X, y, sizes, alpha):
    model = solution.fit_mixed_model(X, y, sizes, alpha)
    classes = [
        IndependentComponents(
            [
                type(part)(pseudocount=alpha) if size else Normal(covariance_type="diag")
                for part, size in zip(parts.distributions, sizes)
            ]
        )
        for parts in model.distributions
    ]
    rows = torch.tensor(X, dtype=torch.float32)
    if rows.isnan().any():
        rows = torch.masked.MaskedTensor(rows.nan_to_num(0), ~rows.isnan())
    return BayesClassifier(classes).fit(rows, y)


bayes_given_model = Exercise(
    "bayes_given_model",
    section="Blanks on the form",
    hints=[
        "First make the labels: a list of the features, a dict of each text feature's categories "
        "(`dropna().unique()`), and a list of the classes.",
        "From those you can make `sizes`, the codes `y`, and the tensor to fit on.",
        "Encode the one-row table with the *same* categories, pass it through `with_blanks`, and "
        "`zip` the classes with row 0 of `predict_proba`.",
    ],
    equivalent={
        "return dict(zip(classes, model.predict_proba(with_blanks(row))[-1].tolist()))": (
            "The only row is both the first and the last."
        )
    },
    **FLOAT32,
)


def colony(rng, counts, asked):
    y = labels(rng, counts)
    names = rng.permutation(["north", "south", "west"])
    data = pd.DataFrame(
        {"nest": rng.choice(WORDS["nest"], len(y)), "mass": measurement(rng, y)},
        index=row_labels(rng, len(y)),
    )
    data.insert(int(rng.integers(3)), "colony", names[y])
    seen = list(data["colony"].unique())
    if seen == sorted(seen) or data["nest"].nunique() < 3:
        return None
    known = {"mass": round(rng.uniform(3.5, 6.5), 1), "nest": data["nest"].unique()[1]}
    given = {column: known[column] for column in asked}
    return dict(data=data, target="colony", given=given, alpha=rng.choice([0.5, 2.0]))


@bayes_given_model.cases("every feature given", points=2, count=3)
def _(rng):
    return colony(rng, [3, 4, 5][rng.integers(2) :], ["mass", "nest"])


@bayes_given_model.cases("a feature left out of `given`", points=1, count=2)
def _(rng):
    return colony(rng, [4, 6], [["mass", "nest"][rng.integers(2)]])


@bayes_given_model.cases("an empty `given`", points=0.5, count=2)
def _(rng):
    return colony(rng, [rng.integers(3, 6), rng.integers(6, 10)], [])


@bayes_given_model.cases("blanks in `data`", points=0.5, count=2)
def _(rng):
    if case := colony(rng, [4, 8], ["nest", "mass"]):
        data = case["data"]
        data.loc[rng.choice(data.index[data["nest"] != case["given"]["nest"]]), "nest"] = np.nan
        return case


@bayes_given_model.working
def _(data, target, given, alpha):
    features, classes = data[list(given)], data[target].to_numpy()
    if not given:
        counts = data[target].value_counts().rename_axis(None)
        yield f"Nothing is given, so each class keeps its prior: its share of the {len(data)} rows."
        yield pd.DataFrame({"rows": counts, "prior": counts / len(data)})
        return
    for feature in data.columns.drop([target, *given]):
        yield f"`given` says nothing about {feature}, so that feature is left out."
    categories = {
        feature: sorted(values.dropna().unique())
        for feature, values in features.items()
        if not pd.api.types.is_numeric_dtype(values)
    }
    yield from what_is_learnt(features, classes, categories, alpha)
    asked = " and ".join(f"{feature} {value}" for feature, value in given.items())
    yield f"For {asked}, multiply the prior by each likelihood, and normalise."
    yield bayes_table(features, classes, categories, alpha, given)


@bayes_given_model.mistake(
    "classes mislabelled",
    "The probabilities are right, but attached to the wrong classes. Use one and the same list to "
    "make the codes in `y` and to label the answer.",
    section="Numbers only",
)
def _(data, target, given, alpha):
    answer = solution.bayes_given_model(data, target, given, alpha)
    return dict(zip(sorted(answer), answer.values()))


@bayes_given_model.mistake(
    "zero for a blank",
    "A measurement that `given` leaves out is being treated as 0. Keep it as NaN, and pass the "
    "row through `with_blanks`.",
)
def _(data, target, given, alpha):
    return solution.bayes_given_model(data, target, {"mass": 0.0} | given, alpha)


@bayes_given_model.mistake(
    "NaN left unmasked",
    "It goes wrong when `given` leaves a feature out. pomegranate can't take a bare NaN: have you "
    "passed the encoded row through `with_blanks`?",
)
def _(data, target, given, alpha):
    if "nest" not in given:
        raise ValueError  # a NaN is not a valid code
    answer = solution.bayes_given_model(data, target, given, alpha)
    return answer if len(given) == 2 else dict.fromkeys(answer, np.nan)


@bayes_given_model.mistake(
    "a blank as a category",
    "You count a blank as one more category, which changes the smoothing. Use `dropna()` before "
    "`unique()`.",
)
def _(data, target, given, alpha):
    return solution.bayes_given_model(data.fillna({"nest": "blank"}), target, given, alpha)


@bayes_given_model.mistake(
    "dropping incomplete rows",
    "You dropped the rows with blanks. They still count for the prior and for their other columns.",
)
def _(data, target, given, alpha):
    return solution.bayes_given_model(data.dropna(), target, given, alpha)


@bayes_given_model.mistake(
    "alpha fixed at 1",
    "You always smooth by 1. Pass on the `alpha` that you were given.",
    section="A part for each column",
)
def _(data, target, given, alpha):
    return solution.bayes_given_model(data, target, given, 1.0)


@bayes_given_model.mistake(
    "codes for classes",
    "Your keys are the classes' codes. Label the answer with the values of `target`.",
    section="Numbers only",
)
def _(data, target, given, alpha):
    answer = solution.bayes_given_model(data, target, given, alpha)
    return dict(enumerate(answer[name] for name in sorted(answer)))


@bayes_given_model.mistake(
    "sorting a blank",
    "A blank is NaN, which can't be sorted among words. Is one in your list of categories? Use "
    "`dropna()` before `unique()`.",
)
def _(data, target, given, alpha):
    sorted(data["nest"].unique())
    return solution.bayes_given_model(data, target, given, alpha)


fit_network = Exercise(
    "fit_network",
    section="Dropping the naive assumption",
    hints=[
        "The structure has one tuple for each column of `data`, in order. `parents.get(name, [])` "
        "gives an empty list for a column that isn't in the dict.",
        "Turn each parent's name into its position, and the list of positions into a `tuple`. "
        "Then fit `BayesianNetwork(structure=...)` on `torch.tensor(data.to_numpy())`.",
    ],
    **FLOAT32,
)


@fit_network.observe
def _(result, case):
    import torch
    from pomegranate.bayesian_network import BayesianNetwork

    if not isinstance(result, BayesianNetwork):
        raise TypeError(f"Return the fitted BayesianNetwork, not a {type(result).__name__}.")
    names = list(case["data"].columns)
    rows = torch.tensor([case["new_row"]] * len(names))
    hidden = torch.eye(len(names), dtype=torch.bool)
    answers = result.predict_proba(torch.masked.MaskedTensor(rows, ~hidden))
    return {f"{name}, given the rest of new_row": answers[i][i] for i, name in enumerate(names)}


def diary(rng, arrows):
    """Every combination occurs, so that no table of the network holds a zero."""
    names = rng.permutation(["ice", "wind", "fish"]).tolist()
    every = np.array(list(itertools.product([0, 1], repeat=3)))
    rows = np.vstack([every, every[rng.choice(8, 3, replace=False)].repeat([1, 2, 3], axis=0)])
    data = pd.DataFrame(rng.permutation(rows), columns=names, index=row_labels(rng, len(rows)))
    parents = {names[child]: [names[i] for i in sources] for child, sources in arrows.items()}
    return dict(data=data, parents=parents, new_row=rng.integers(2, size=3).tolist())


@fit_network.cases("two parents of one column", points=2, count=2)
def _(rng):
    child = rng.integers(3)
    return diary(rng, {i: [j for j in range(3) if j != i] if i == child else [] for i in range(3)})


@fit_network.cases("`parents` in another order", points=0.5, count=2)
def _(rng):
    return diary(rng, {2: [], 1: [], 0: [2, 1]})


@fit_network.cases("columns left out of `parents`", points=0.5, count=2)
def _(rng):
    first, second, third = rng.permutation(3)
    return diary(rng, {second: [first], third: [second]})


def network_entry(data, column, its_parents, row):
    """The entry for this row in one column's table, as (count, out of)."""
    alike = data[(data[its_parents] == row[its_parents]).all(axis="columns")]
    return (alike[column] == row[column]).sum(), len(alike)


@fit_network.working
def _(data, parents, new_row):
    parents = {column: parents.get(column, []) for column in data}
    factors = {c: f"P({c} | {', '.join(p)})" if p else f"P({c})" for c, p in parents.items()}
    yield f"With these arrows, a whole row has the probability {' × '.join(factors.values())}."
    yield "Each factor is counted among the rows of `data` with the same values of its parents."
    known = ", ".join(f"{column} {value}" for column, value in zip(data, new_row))
    yield f"`new_row` has {known}. Try one column at 0 and at 1, keep the rest, and normalise."
    steps = {}
    for hidden in data:
        for value in (0, 1):
            row = pd.Series(new_row, data.columns)
            row[hidden] = value
            step, joint = {}, 1
            for column, factor in factors.items():
                count, out_of = network_entry(data, column, parents[column], row)
                step[factor] = f"{count}/{out_of}"
                joint *= count / out_of
            steps[hidden, value] = step | {"joint": joint}
    table = pd.DataFrame.from_dict(steps, orient="index")
    yield table.assign(posterior=table["joint"] / table["joint"].groupby(level=0).transform("sum"))


@fit_network.mistake(
    "arrows reversed",
    "Your arrows point the wrong way. A column's tuple holds its parents, the columns that point "
    "into it.",
)
def _(data, parents):
    children = {name: [child for child in parents if name in parents[child]] for name in data}
    return solution.fit_network(data, children)


@fit_network.mistake(
    "only the first parent",
    "Each of your columns has at most one parent. Put all of its parents' positions in its tuple.",
)
def _(data, parents):
    return solution.fit_network(data, {name: names[:1] for name, names in parents.items()})


@fit_network.mistake(
    "a column with no entry",
    "A column that isn't in `parents` has no parents. `parents.get(name, [])` allows for that.",
)
def _(data, parents):
    return solution.fit_network(data, {name: parents[name] for name in data})


@fit_network.mistake(
    "positions from the dict",
    "Your network's columns are in the order of `parents`. They must be in the order of `data`.",
)
def _(data, parents):
    names = list(parents)
    structure = [tuple(names.index(parent) for parent in parents[name]) for name in names]
    return BayesianNetwork(structure=structure).fit(torch.tensor(data.to_numpy()))


@fit_network.mistake(
    "lists for tuples",
    "pomegranate raises a `TypeError` if a column's parents are in a list. Have you turned each "
    "list of positions into a `tuple`?",
)
def _(data, parents):
    raise TypeError


@fit_network.mistake(
    "a DataFrame for a tensor",
    "pomegranate raises an `AttributeError` if it is given a DataFrame. Have you fitted on "
    "`torch.tensor(data.to_numpy())`?",
    section="Numbers only",
)
def _(data, parents):
    raise AttributeError


@fit_network.mistake(
    "network not fitted on codes",
    "pomegranate raises a `ValueError` if a network is not fitted, is fitted on decimals, or "
    "has a structure that doesn't suit the table. Check those three. The codes must stay whole "
    "numbers, so no `float32` here.",
)
def _(data, parents):
    raise ValueError
