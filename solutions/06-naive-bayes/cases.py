"""Cases, hints and known mistakes for unit 06."""

import math

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

# A target, its classes, and the features' values.
THEMES = [
    (
        "pet",
        ["cat", "dog", "rabbit"],
        {"coat": ["short", "long", "curly"], "size": ["small", "large"], "collar": [0, 1]},
    ),
    (
        "travel",
        ["bus", "bike", "foot"],
        {"sky": ["sun", "cloud", "rain"], "start": ["early", "late"], "bags": [0, 1]},
    ),
    (
        "drink",
        ["tea", "coffee", "juice"],
        {"meal": ["cake", "soup", "toast"], "time": ["am", "pm"], "floor": [1, 2]},
    ),
]


def pick(rng, values):
    return values[rng.integers(len(values))]


def shuffled(rng, mapping):
    return {key: mapping[key] for key in rng.permutation(list(mapping)).tolist()}


def table(rng, sizes):
    """A small table with classes of these sizes, its target, and its features' values."""
    target, classes, features = pick(rng, THEMES)
    rows = sum(sizes)
    columns = {feature: rng.choice(values, rows) for feature, values in features.items()}
    columns[target] = rng.permutation(np.repeat(rng.permutation(classes)[: len(sizes)], sizes))
    labels = np.sort(rng.choice(2 * rows, rows, replace=False))
    return pd.DataFrame(columns, index=labels), target, features


def somebody(rng, features, how_many):
    return {f: pick(rng, features[f]) for f in list(shuffled(rng, features))[:how_many]}


def matches(data, conditions):
    mask = np.ones(len(data), dtype=bool)
    for column, value in conditions.items():
        mask &= data[column].to_numpy() == value
    return mask


def normalised(scores):
    total = sum(scores.values())
    return {c: score / total if total else math.nan for c, score in scores.items()}


def top(scores):
    return max(scores, key=scores.get)


def words(conditions, last=" and "):
    *others, final = [f"{feature} = {value}" for feature, value in conditions.items()]
    return ", ".join(others) + last + final if others else final


share_unanswered = Exercise(
    "share_unanswered",
    section="Running out of rows",
    hints=[
        "Deal with one newcomer first: filter by each of their features, and count what is left.",
        "Put that inside a loop over `newcomers`, starting from the whole of `data` each time. "
        "Count how often the number of rows is below `minimum`, and divide by `len(newcomers)`.",
    ],
)


def queue(rng, shapes, minimum):
    data, target, features = table(rng, [int(rng.integers(7, 11))])
    newcomers = [somebody(rng, features, how_many) for how_many in shapes]
    found = [matches(data, newcomer).sum() for newcomer in newcomers]
    if minimum in found and minimum - 1 in found and max(found) > minimum:
        return dict(data=data.drop(columns=target), newcomers=newcomers, minimum=minimum)


@share_unanswered.cases("a `minimum` of 1", points=1, count=3)
def _(rng):
    return queue(rng, [2] * pick(rng, [3, 5]), 1)


@share_unanswered.cases("a larger `minimum`, and dicts of different sizes", points=1, count=3)
def _(rng):
    return queue(rng, [1, 2, 3, 1, 1][: pick(rng, [3, 5])], int(rng.integers(2, 4)))


@share_unanswered.working
def _(data, newcomers, minimum):
    found = [matches(data, newcomer).sum() for newcomer in newcomers]
    stuck = sum(count < minimum for count in found)
    yield f"For each newcomer, count the rows, among all {len(data)}, that have every value named."
    yield pd.DataFrame(
        {"matches": found, "enough": ["no" if count < minimum else "yes" for count in found]},
        index=[words(newcomer) for newcomer in newcomers],
    )
    yield f"The newcomers whose count is below {minimum}: {stuck} of the {len(found)}."
    yield f"So the share is {stuck}/{len(found)} = {stuck / len(found):.4g}."


@share_unanswered.mistake(
    "at most for fewer than",
    "A newcomer with exactly `minimum` matches has enough, but you count them as stuck. The test "
    "for being stuck is `< minimum`: does yours let the two be equal?",
)
def _(data, newcomers, minimum):
    return solution.share_unanswered(data, newcomers, minimum + 1)


@share_unanswered.mistake(
    "counts for probabilities",
    "That is the number of newcomers who are stuck. Divide it by the number of newcomers.",
)
def _(data, newcomers, minimum):
    return solution.share_unanswered(data, newcomers, minimum) * len(newcomers)


@share_unanswered.mistake(
    "ignoring the minimum",
    "You count only the newcomers with no match at all. One or two matches may also be too few: "
    "compare the number of rows with `minimum`.",
)
def _(data, newcomers, minimum):
    return solution.share_unanswered(data, newcomers, 1)


@share_unanswered.mistake(
    "only the last condition",
    "You count rows that match only part of a newcomer, such as the last feature. A row must match "
    "them all: each filter should narrow the rows that the one before it kept.",
)
def _(data, newcomers, minimum):
    last = [dict([list(newcomer.items())[-1]]) for newcomer in newcomers]
    return solution.share_unanswered(data, last, minimum)


@share_unanswered.mistake(
    "out of the rows",
    "You divide by the number of rows in `data`. The share is out of the newcomers.",
)
def _(data, newcomers, minimum):
    return solution.share_unanswered(data, newcomers, minimum) * len(newcomers) / len(data)


@share_unanswered.mistake(
    "not starting afresh",
    "Each newcomer seems to be looked for among the rows that the last one left. Start again "
    "from the whole of `data` for each.",
)
def _(data, newcomers, minimum):
    left = np.logical_and.accumulate([matches(data, newcomer) for newcomer in newcomers])
    return (left.sum(axis=1) < minimum).mean()


feature_likelihoods = Exercise(
    "feature_likelihoods",
    section="Train once, predict often",
    hints=[
        "A likelihood has the class after the bar. So filter by class, and then count values.",
        "Loop over `data[target].unique()`. For each class build a dict, with one entry for each "
        "of `data[feature].unique()`: the mean of a mask, among that class's rows.",
    ],
)


def training(rng, sizes, with_zero):
    data, target, features = table(rng, sizes)
    feature = list(features)[0] if with_zero else pick(rng, list(features))
    pairs = set(zip(data[feature], data[target]))
    if (len(pairs) < len(sizes) * data[feature].nunique()) == with_zero:
        return dict(data=data, target=target, feature=feature)


@feature_likelihoods.cases("every value occurring in every class", points=2, count=3)
def _(rng):
    return training(rng, [int(rng.integers(5, 8)), 4], with_zero=False)


@feature_likelihoods.cases("three classes, and a value that one of them lacks", points=1, count=2)
def _(rng):
    return training(rng, [5, 4, 3], with_zero=True)


@feature_likelihoods.working
def _(data, target, feature):
    counts = pd.crosstab(data[target], data[feature])
    sizes = counts.sum(axis="columns")
    yield f"The rows in each class of {target}: {', '.join(f'{n} {c}' for c, n in sizes.items())}."
    yield f"Count each value of {feature} within a class, and divide by the size of that class."
    if (counts == 0).any(axis=None):
        yield "A value that never occurs in a class still gets an entry there: 0."
    cells = {}
    for c, size in sizes.items():
        cells[c] = {value: f"{n}/{size} = {n / size:.4g}" for value, n in counts.loc[c].items()}
    yield pd.DataFrame(cells).T


@feature_likelihoods.mistake(
    "transposed conditional",
    "Those are P(class | value). A likelihood is P(value | class): divide by the size of the "
    "class, so that each inner dict adds up to 1.",
)
def _(data, target, feature):
    return pd.crosstab(data[feature], data[target], normalize="index").to_dict()


@feature_likelihoods.mistake(
    "joint for conditional",
    "Your shares are out of the whole table. Each should be out of its own class.",
)
def _(data, target, feature):
    return pd.crosstab(data[feature], data[target], normalize="all").to_dict()


@feature_likelihoods.mistake(
    "counts for probabilities", "Those are counts. Divide each by the size of its class."
)
def _(data, target, feature):
    return pd.crosstab(data[feature], data[target]).to_dict()


@feature_likelihoods.mistake(
    "dicts inside out",
    "The numbers are right, but the values are on the outside. The outer keys should be the "
    "classes: `result[c][value]`.",
)
def _(data, target, feature):
    return pd.crosstab(data[feature], data[target], normalize="columns").to_dict("index")


@feature_likelihoods.mistake(
    "a table for a dict",
    "That is the right table, but the exercise asks for a dict of dicts. A DataFrame's "
    "`to_dict()` makes one, with the columns as the outer keys.",
)
def _(data, target, feature):
    return pd.crosstab(data[feature], data[target], normalize="columns")


@feature_likelihoods.mistake(
    "dropping the zeros",
    "A value is missing from a class in which it never occurs. Take the list of values from the "
    "whole table, so that it gets a 0.",
)
def _(data, target, feature):
    return {c: rows[feature].value_counts(normalize=True) for c, rows in data.groupby(target)}


@feature_likelihoods.mistake(
    "target and feature swapped",
    "The target and the feature have changed places. The outer keys should be the classes, and "
    "each inner dict should share out one class.",
)
def _(data, target, feature):
    return solution.feature_likelihoods(data, feature, target)


naive_scores = Exercise(
    "naive_scores",
    section="A wider Bayes table",
    hints=[
        "Each class's score starts as its prior, and is multiplied by one number for each feature "
        "in `given`.",
        "That number is `likelihoods[feature][c][value]`. Keep the scores in a new dict, so that "
        "`priors` is not changed.",
    ],
)


def shares(rng, keys, parts):
    """Round probabilities for these keys, none of them 0, in a random order."""
    cuts = np.sort(rng.choice(np.arange(1, parts), len(keys) - 1, replace=False))
    return shuffled(rng, dict(zip(keys, (np.diff([0, *cuts, parts]) / parts).tolist())))


def model(rng, classes, features, known):
    _, names, values = pick(rng, THEMES)
    names, values = names[:classes], dict(list(values.items())[-features:])
    likelihoods = {
        feature: shuffled(rng, {c: shares(rng, options, 10) for c in names})
        for feature, options in values.items()
    }
    priors = shares(rng, names, 20)
    if len(set(priors.values())) == classes:
        return dict(priors=priors, likelihoods=likelihoods, given=somebody(rng, values, known))


@naive_scores.cases("two classes and two features", points=2, count=3)
def _(rng):
    return model(rng, 2, 2, known=2)


@naive_scores.cases("three classes, and a feature left out", points=0.5, count=2)
def _(rng):
    return model(rng, 3, 3, known=2)


@naive_scores.cases("an empty `given`", points=0.5, count=2)
def _(rng):
    return model(rng, 3, 1, known=0)


def factors(likelihoods, given, c):
    return [likelihoods[feature][c][value] for feature, value in given.items()]


def naive_table(priors, likelihoods, given):
    """The lesson's wider Bayes table, as far as the scores."""
    table = pd.DataFrame({"prior": priors})
    for feature, value in given.items():
        table[feature] = {c: likelihoods[feature][c][value] for c in priors}
    table["score"] = table.prod(axis="columns")
    return table


@naive_scores.working
def _(priors, likelihoods, given):
    if given:
        yield f"Beside each class's prior, put its likelihoods for {words(given)}."
        for feature in likelihoods:
            if feature not in given:
                yield f"`given` doesn't name {feature}, so that feature plays no part."
        yield "Multiply along each row to get the score, and don't normalise."
    else:
        yield "Nothing is given, so there are no likelihoods to multiply by."
        yield "Each class's score is just its prior."
    yield naive_table(priors, likelihoods, given)


@naive_scores.mistake(
    "base-rate neglect",
    "Those are the products of the likelihoods, without the prior. Does each score start at 1? It "
    "should start at the class's prior.",
)
def _(priors, likelihoods, given):
    return {c: math.prod(factors(likelihoods, given, c)) for c in priors}


@naive_scores.mistake(
    "the prior once per feature",
    "The prior is multiplied in again with every feature. It belongs in the score once, before "
    "the loop over the features.",
)
def _(priors, likelihoods, given):
    return {c: math.prod(p * x for x in factors(likelihoods, given, c)) for c, p in priors.items()}


@naive_scores.mistake(
    "adding the likelihoods",
    "You added the likelihoods. The features are all true together, and for independent things "
    "that means multiplying.",
    section="One bold assumption",
)
def _(priors, likelihoods, given):
    return {c: p * sum(factors(likelihoods, given, c)) for c, p in priors.items()}


@naive_scores.mistake(
    "only the last feature",
    "Only the last feature has any effect. Does the score start again from the prior for each "
    "feature? Each likelihood should multiply the score so far, inside the loop.",
)
def _(priors, likelihoods, given):
    return solution.naive_scores(priors, likelihoods, dict(list(given.items())[-1:]))


@naive_scores.mistake(
    "posteriors for scores",
    "Those are the posteriors. This exercise stops one step earlier: return the scores without "
    "dividing by their sum.",
)
def _(priors, likelihoods, given):
    return normalised(solution.naive_scores(priors, likelihoods, given))


@naive_scores.mistake(
    "adding to the prior",
    "You add each likelihood to the score. A score is a product: multiply them in.",
)
def _(priors, likelihoods, given):
    return {c: p + sum(factors(likelihoods, given, c)) for c, p in priors.items()}


@naive_scores.mistake(
    "keys in the wrong order",
    "A key wasn't found. Check the order of the lookup: feature, then class, then value, as in "
    "`likelihoods[feature][c][value]`.",
)
def _(priors, likelihoods, given):
    return {
        c: p * math.prod(likelihoods[f][v][c] for f, v in given.items()) for c, p in priors.items()
    }


@naive_scores.mistake(
    "looping over the model",
    "A key isn't found when `given` leaves a feature out. Do you loop over `likelihoods`? Loop "
    "over `given`, which names just the features that are known.",
)
def _(priors, likelihoods, given):
    return solution.naive_scores(priors, likelihoods, {f: given[f] for f in likelihoods})


bayes_given_naive = Exercise(
    "bayes_given_naive",
    section="A wider Bayes table",
    hints=[
        "Work out one score for each class, and then divide each by their sum.",
        "Filter to one class's rows. Its prior is their share of the table, and each likelihood "
        "is `(rows[feature] == value).mean()`. Don't filter those rows any further.",
        'Before normalising, see whether the scores add up to 0. If so, give `float("nan")` for '
        "every class.",
    ],
    equivalent={
        "scores[c] = len(rows) * len(data)": "normalising removes a factor that every class shares",
        "if evidence == -1:": "NumPy's 0/0 is NaN as well, with a warning",
    },
)


def query(rng, sizes, known, zeros):
    """A case in which this many of the classes have a score of 0."""
    data, target, features = table(rng, sizes)
    given = somebody(rng, features, known)
    if list(scored(data, target, given).values()).count(0) == zeros:
        return dict(data=data, target=target, given=given)


def scored(data, target, given, prior_power=1):
    scores = {}
    for c in data[target].unique():
        inside = matches(data, {target: c})
        found = [matches(data, {f: value})[inside].mean() for f, value in given.items()]
        scores[c] = inside.mean() ** prior_power * math.prod(found)
    return scores


@bayes_given_naive.cases("two classes and two features", points=2, count=3)
def _(rng):
    return query(rng, [int(rng.integers(5, 8)), 4], known=2, zeros=0)


@bayes_given_naive.cases("three classes, and no exact match", points=1, count=2)
def _(rng):
    case = query(rng, [6, 5, 3], known=3, zeros=0)
    if case and not matches(case["data"], case["given"]).any():
        return case


@bayes_given_naive.cases("one class with a score of 0", points=1, count=2)
def _(rng):
    return query(rng, [5, 4, 2], known=2, zeros=1)


@bayes_given_naive.cases("an empty `given`", points=0.5, count=2)
def _(rng):
    return query(rng, [int(rng.integers(4, 9)), int(rng.integers(1, 4))], known=0, zeros=0)


@bayes_given_naive.cases("a value that occurs nowhere", points=0.25, count=2)
def _(rng):
    data, target, features = table(rng, [3, 2])
    given = somebody(rng, features, 3)
    if not matches(data, dict([next(iter(given.items()))])).any():
        return dict(data=data, target=target, given=given)


@bayes_given_naive.cases("every class ruled out by a different value", points=0.25, count=2)
def _(rng):
    case = query(rng, [3, 2], known=3, zeros=2)
    if case and all(matches(case["data"], {f: v}).any() for f, v in case["given"].items()):
        return case


@bayes_given_naive.working
def _(data, target, given):
    rows, scores = {}, {}
    for c in data[target].unique():
        inside = data[data[target] == c]
        rows[c] = {"prior": f"{len(inside)}/{len(data)}"}
        scores[c] = len(inside) / len(data)
        for feature, value in given.items():
            count = matches(inside, {feature: value}).sum()
            rows[c][feature] = f"{count}/{len(inside)}"
            scores[c] *= count / len(inside)
    total = sum(scores.values())
    yield f"A class's prior is its share of the {len(data)} rows."
    if given:
        yield (
            f"Its likelihoods for {words(given)} are each counted separately, out of the whole "
            "class. Multiply along the row to get its score."
        )
    unseen = {f: value for f, value in given.items() if not matches(data, {f: value}).any()}
    if unseen:
        yield f"No row at all has {words(unseen, ' or ')}, so every class has a likelihood of 0."
    elif 0 in scores.values():
        yield "A value that never occurs in a class has likelihood 0, which rules that class out."
    elif not matches(data, given).any():
        yield "No row has all of these values together, but Naive Bayes doesn't need one."
    if not given:
        yield "Nothing is given, so the scores and the posteriors are just the priors."
    elif total == 0:
        yield "All the scores are 0, so every posterior is 0 out of 0, which has no value: NaN."
    else:
        yield f"The scores add up to {total:.4g}. Divide each by that to get its posterior."
    yield pd.DataFrame(rows).T.assign(score=scores, posterior=normalised(scores))


@bayes_given_naive.mistake(
    "forgetting to normalise",
    "Those are the scores. Divide each by their sum, so that the posteriors add up to 1.",
)
def _(data, target, given):
    scores = scored(data, target, given)
    return scores if any(scores.values()) else normalised(scores)


@bayes_given_naive.mistake(
    "base-rate neglect",
    "That is the answer if the classes were equally common. Is each score multiplied by its own "
    "class's prior, its share of all the rows? A prior that is the same for every class cancels.",
)
def _(data, target, given):
    return normalised(scored(data, target, given, prior_power=0))


@bayes_given_naive.mistake(
    "the prior once per feature",
    "The prior gets into your score once for every feature. That happens if you multiply by it "
    "inside the loop, or use P(class | value) or a joint probability in place of P(value | class).",
)
def _(data, target, given):
    return normalised(scored(data, target, given, prior_power=max(len(given), 1)))


@bayes_given_naive.mistake(
    "exact matching",
    "That is the answer from the rows that match all of `given` at once. Does each feature narrow "
    "the rows for the next? Count each one separately, in all the rows of the class, and multiply.",
    section="One bold assumption",
)
def _(data, target, given):
    return normalised({c: matches(data, given | {target: c}).sum() for c in data[target].unique()})


@bayes_given_naive.mistake(
    "dividing by the counted evidence",
    "You divide by the product of the features' overall shares, but the features are not assumed "
    "independent overall, and your answers don't add up to 1. Divide by the sum of the scores.",
)
def _(data, target, given):
    evidence = np.prod([matches(data, {f: value}).mean() for f, value in given.items()])
    return {c: score / evidence for c, score in scored(data, target, given).items()}


@bayes_given_naive.mistake(
    "zero for no answer",
    "Every score is 0 here, so each posterior is 0 out of 0. That is no answer at all: give "
    '`float("nan")` for every class.',
)
def _(data, target, given):
    posteriors = solution.bayes_given_naive(data, target, given)
    return {c: 0.0 if math.isnan(p) else p for c, p in posteriors.items()}


@bayes_given_naive.mistake(
    "likelihoods not out of the class",
    "The size of the class gets into your score again with every feature. That happens with "
    "P(class | value) or a joint probability in place of P(value | class), or if the prior is "
    "also multiplied in inside the loop.",
)
def _(data, target, given):
    return normalised(scored(data, target, given, prior_power=len(given) + 1))


@bayes_given_naive.mistake(
    "ignoring the condition",
    "Those are just the priors, so the likelihoods are either left out, or the same for every "
    "class, and cancel. Do you take them from the whole table, instead of the class's own rows? Or "
    "use `.count()` or `len` on a mask? Those count every row, and `.sum()` counts the matches.",
)
def _(data, target, given):
    right = solution.bayes_given_naive(data, target, given)
    if all(matches(data, {f: value}).any() for f, value in given.items()):
        return scored(data, target, {})
    return right


@bayes_given_naive.mistake(
    "looking up an unseen value",
    "This value occurs nowhere in `data`, so looking it up fails. Its likelihood is 0 in every "
    "class: a dict's `get(value, 0)` gives that, and so does the mean of a mask.",
)
def _(data, target, given):
    for feature, value in given.items():
        if not matches(data, {feature: value}).any():
            raise KeyError(value)
    return solution.bayes_given_naive(data, target, given)


@bayes_given_naive.mistake(
    "skipping an unseen value",
    "You leave out a value that occurs nowhere in `data`. In this exercise its likelihood is 0 "
    "in every class, so there is no answer.",
)
def _(data, target, given):
    seen = {f: value for f, value in given.items() if matches(data, {f: value}).any()}
    return solution.bayes_given_naive(data, target, seen)


accuracy_and_baseline = Exercise(
    "accuracy_and_baseline",
    section="Is it any good?",
    hints=[
        "`max(row, key=row.get)` is the prediction for one dict, and `zip(posteriors, actual)` "
        "pairs each dict with its true class.",
        "The baseline needs only `actual`. `actual.count(c)` says how often a class occurs.",
    ],
)


def marking(rng, classes):
    names, rows = pick(rng, THEMES)[1][:classes], pick(rng, [5, 7])
    posteriors = [shares(rng, names, 20) for _ in range(rows)]
    actual = rng.choice(names, rows).tolist()
    untied = all(len(set(row.values())) == classes for row in posteriors)
    narrow_win = any(top(row) == c and row[c] < 0.5 for row, c in zip(posteriors, actual))
    if untied and len(set(actual)) == classes and (classes == 2 or narrow_win):
        found = solution.accuracy_and_baseline(posteriors, actual)
        if 0 < found["accuracy"] != found["baseline"]:
            return dict(posteriors=posteriors, actual=actual)


@accuracy_and_baseline.cases("two classes", points=2, count=3)
def _(rng):
    return marking(rng, 2)


@accuracy_and_baseline.cases("three classes", points=1, count=3)
def _(rng):
    return marking(rng, 3)


@accuracy_and_baseline.working
def _(posteriors, actual):
    table = pd.DataFrame(posteriors)
    table["prediction"] = [top(row) for row in posteriors]
    table["actual"] = actual
    is_right = table["prediction"] == table["actual"]
    table["right"] = is_right.map({True: "yes", False: "no"})
    right, rows = is_right.sum(), len(actual)
    counts = {c: actual.count(c) for c in actual}
    most = max(counts.values())
    commonest = " or ".join(c for c, count in counts.items() if count == most)
    yield "Each row's prediction is its class with the highest posterior."
    yield table
    yield f"The predictions get {right} of the {rows} right: an accuracy of {right / rows:.4g}."
    yield (
        f"Always saying the commonest class, {commonest}, gets {most} of the {rows} right: a "
        f"baseline of {most / rows:.4g}."
    )


@accuracy_and_baseline.mistake(
    "a coin for the baseline",
    "Your baseline is what guessing at random would get. Always saying the commonest class does "
    "better: use that class's share of `actual`.",
)
def _(posteriors, actual):
    return solution.accuracy_and_baseline(posteriors, actual) | {"baseline": 1 / len(set(actual))}


@accuracy_and_baseline.mistake(
    "baseline from the predictions",
    "Your baseline is the share of the commonest prediction. It should not depend on the model at "
    "all: count in `actual`.",
)
def _(posteriors, actual):
    share = max(map([top(row) for row in posteriors].count, set(actual))) / len(actual)
    return solution.accuracy_and_baseline(posteriors, actual) | {"baseline": share}


@accuracy_and_baseline.mistake(
    "averaging the posteriors",
    "You averaged the probability given to the true class. For accuracy a row is simply right or "
    "wrong, according to which class came top.",
)
def _(posteriors, actual):
    mean = np.mean([row[c] for row, c in zip(posteriors, actual)])
    return solution.accuracy_and_baseline(posteriors, actual) | {"accuracy": mean}


@accuracy_and_baseline.mistake(
    "needing more than a half",
    "Your accuracy is the share of rows in which the true class has over half of the probability. "
    "Among three classes it can win with less. The prediction is whichever class has the most.",
)
def _(posteriors, actual):
    mean = np.mean([row[c] > 0.5 for row, c in zip(posteriors, actual)])
    return solution.accuracy_and_baseline(posteriors, actual) | {"accuracy": mean}


@accuracy_and_baseline.mistake(
    "largest key, not largest value",
    "That is the accuracy of always predicting the class that comes last in the alphabet. Do you "
    "take `max` of a dict? That compares its keys, unless you add `key=row.get` to compare the "
    "probabilities.",
)
def _(posteriors, actual):
    return solution.accuracy_and_baseline([{max(row): 1} for row in posteriors], actual)


@accuracy_and_baseline.mistake(
    "counts for probabilities",
    "Those are numbers of rows. Divide each by `len(actual)`.",
)
def _(posteriors, actual):
    right = solution.accuracy_and_baseline(posteriors, actual)
    return {name: share * len(actual) for name, share in right.items()}


deciding_features = Exercise(
    "deciding_features",
    section="Train once, predict often",
    hints=[
        "Find the prediction with all of `given` first. `naive_scores` does most of the work.",
        "For each feature, build a new dict with everything in `given` except that feature, and "
        "predict again. Keep the feature if the two predictions differ.",
    ],
)


def without(given, left_out):
    return {feature: value for feature, value in given.items() if feature != left_out}


def verdict(rng, classes, how_many):
    """A case with no near ties, whose number of deciding features is among `how_many`."""
    if case := model(rng, classes, 3, known=3):
        for left_out in [None, *case["given"]]:
            rest = case | dict(given=without(case["given"], left_out))
            *_, second, first = sorted(solution.naive_scores(**rest).values())
            if first < 1.02 * second:
                return None
        if len(solution.deciding_features(**case)) in how_many:
            return case


@deciding_features.cases("two classes", points=2, count=5)
def _(rng):
    return verdict(rng, 2, [1, 2])


@deciding_features.cases("three classes, and any number of deciding features", points=2, count=6)
def _(rng):
    return verdict(rng, 3, [pick(rng, [0, 2, 2, 3, 3])])


@deciding_features.working
def _(priors, likelihoods, given):
    full = naive_table(priors, likelihoods, given)
    prediction = full["score"].idxmax()
    yield f"With {words(given)}, the top score makes the prediction {prediction}."
    yield full
    scores = {f: naive_table(priors, likelihoods, without(given, f))["score"] for f in given}
    tries = pd.DataFrame(scores).T
    tries["prediction"] = tries.idxmax(axis="columns")
    yield "Now work out the scores again, leaving out one feature at a time."
    yield tries.rename(index=lambda feature: f"without {feature}")
    deciding = [feature for feature in given if tries["prediction"][feature] != prediction]
    if not deciding:
        yield f"It is {prediction} every time, so no feature is deciding: the empty set."
    elif len(deciding) == 1:
        yield f"Only leaving out {deciding[0]} changes the prediction, so it alone is deciding."
    else:
        names = f"{', '.join(deciding[:-1])} and {deciding[-1]}"
        yield f"The deciding features are {names}: leaving out any one changes the prediction."


@deciding_features.mistake(
    "keeping one for leaving one out",
    "Those are the features that give a different prediction when each is used alone. The question "
    "is what happens with all the features except that one.",
)
def _(priors, likelihoods, given):
    full = top(solution.naive_scores(priors, likelihoods, given))
    alone = {f: top(solution.naive_scores(priors, likelihoods, {f: v})) for f, v in given.items()}
    return {feature for feature in given if alone[feature] != full}


@deciding_features.mistake(
    "the features that don't decide",
    "Those are the features that can be left out without changing the prediction. You want the "
    "others.",
)
def _(priors, likelihoods, given):
    return set(given) - solution.deciding_features(priors, likelihoods, given)


@deciding_features.mistake(
    "comparing scores, not predictions",
    "You return every feature, but one is deciding only if a different class comes top without it. "
    "Is each side of your comparison a class? The scores change whichever feature is left out.",
)
def _(priors, likelihoods, given):
    return set(given)


@deciding_features.mistake(
    "not putting a feature back",
    "That is the answer if a feature, once left out, stays out for the later tries. Does each try "
    "start from a fresh copy of the whole of `given`?",
)
def _(priors, likelihoods, given):
    full, rest, found = top(solution.naive_scores(priors, likelihoods, given)), given, set()
    for feature in given:
        rest = without(rest, feature)
        if top(solution.naive_scores(priors, likelihoods, rest)) != full:
            found.add(feature)
    return found


@deciding_features.mistake(
    "a prediction that never changes",
    "You find no deciding feature in any case. Check that the feature really is left out, and "
    "that you predict with `max(scores, key=scores.get)`: plain `max` compares the names.",
)
def _(priors, likelihoods, given):
    return set()


@deciding_features.mistake(
    "base-rate neglect",
    "Those would be the deciding features if the classes were equally common. Does each score "
    "start at its own class's prior?",
)
def _(priors, likelihoods, given):
    return solution.deciding_features(dict.fromkeys(priors, 1), likelihoods, given)


@deciding_features.mistake(
    "stopping at the first",
    "You give only the first deciding feature, but there may be several. Do you `return` or "
    "`break` inside the loop? It has to try every feature.",
)
def _(priors, likelihoods, given):
    right = solution.deciding_features(priors, likelihoods, given)
    return set([feature for feature in given if feature in right][:1])
