"""Cases, hints and known mistakes for unit 07."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

# A target, its classes, and the features' values.
THEMES = [
    (
        "bird",
        ["finch", "robin", "wren"],
        {"perch": ["hedge", "lawn", "roof"], "song": ["loud", "soft"], "rings": [0, 1]},
    ),
    (
        "fault",
        ["battery", "cable", "screen"],
        {"light": ["amber", "green", "red"], "noise": ["buzz", "quiet"], "drops": [0, 1]},
    ),
    (
        "crop",
        ["beans", "kale", "leeks"],
        {"soil": ["clay", "loam", "sand"], "site": ["shade", "sun"], "feeds": [0, 2]},
    ),
]
ALPHAS = [0.25, 0.5, 2, 3]


def pick(rng, values):
    return values[rng.integers(len(values))]


def normalised(scores):
    total = sum(scores.values())
    return {c: float(score / total) if total else math.nan for c, score in scores.items()}


smooth_counts = Exercise(
    "smooth_counts",
    section="The zero that vetoes everything",
    hints=[
        "Add `alpha` to the count of every category. By how much has the total grown?",
        "The bottom of each fraction is `sum(counts.values()) + alpha * len(categories)`. Loop "
        "over `categories`, not over `counts`.",
    ],
)


def tally(rng, seen, unseen, alpha):
    values = rng.permutation(["red", "green", "blue", "white", "black", "gold"]).tolist()
    counts = dict(zip(values[:seen], (1 + rng.choice(9, seen, replace=False)).tolist()))
    return dict(counts=counts, categories=sorted(values[: seen + unseen]), alpha=alpha)


@smooth_counts.cases("an `alpha` of 1", points=1, count=3)
def _(rng):
    return tally(rng, rng.integers(2, 4), 0, 1)


@smooth_counts.cases("other values of `alpha`, and unseen categories", points=1.5, count=3)
def _(rng):
    return tally(rng, 2, rng.integers(1, 3), pick(rng, ALPHAS))


@smooth_counts.cases("an empty tally", points=0.5, count=2)
def _(rng):
    return tally(rng, 0, rng.integers(2, 6), pick(rng, ALPHAS))


@smooth_counts.working
def _(counts, categories, alpha):
    seen, k = sum(counts.values()), len(categories)
    total = seen + alpha * k
    if not counts:
        yield "The tally is empty, so every count is 0 and the shares will all be equal."
    elif unseen := [value for value in categories if value not in counts]:
        yield f"The tally has no {' or '.join(unseen)}. A count of 0 is smoothed like any other."
    yield (
        f"Each of the k = {k} categories gains `alpha` = {alpha:g}, so the total grows from "
        f"{seen} to {seen} + {alpha:g} × {k} = {total:g}."
    )
    steps = pd.DataFrame({"count": [counts.get(value, 0) for value in categories]}, categories)
    steps["plus alpha"] = steps["count"] + alpha
    steps["out of"] = total
    steps["likelihood"] = steps["plus alpha"] / total
    yield "A category's likelihood is its share of that new total."
    yield steps


def padded(counts, categories, alpha, extra):
    total = sum(counts.values()) + extra
    return {value: (counts.get(value, 0) + alpha) / total for value in categories}


@smooth_counts.mistake(
    "nothing added to the total",
    "You add `alpha` to each count but not to the total, so your shares add up to more than 1. "
    "The total grows by alpha × k.",
)
def _(counts, categories, alpha):
    return padded(counts, categories, alpha, 0)


@smooth_counts.mistake(
    "alpha for alpha times k",
    "You add `alpha` to the total once, but each of the k categories has gained that much. Add "
    "alpha × k.",
)
def _(counts, categories, alpha):
    return padded(counts, categories, alpha, alpha)


@smooth_counts.mistake(
    "k for alpha times k",
    "You add k to the total, which is right only when `alpha` is 1. Add alpha × k.",
)
def _(counts, categories, alpha):
    return padded(counts, categories, alpha, len(categories))


@smooth_counts.mistake(
    "k from one class",
    "Your k counts only the categories in the tally. The unseen ones get `alpha` too, so k is "
    "`len(categories)`.",
)
def _(counts, categories, alpha):
    return padded(counts, categories, alpha, alpha * len(counts))


@smooth_counts.mistake(
    "always adding one", "You add 1 whatever `alpha` is. Use the value that you were given."
)
def _(counts, categories, alpha):
    return solution.smooth_counts(counts, categories, 1)


@smooth_counts.mistake(
    "smoothing only the zeros",
    "You leave the counts above 0 as they were. Every category gets `alpha`, seen or not.",
)
def _(counts, categories, alpha):
    return normalised({value: counts.get(value, alpha) for value in categories})


@smooth_counts.mistake(
    "dropping the unseen",
    "A category that isn't in the tally has no entry. Do you loop over `counts`, or skip what "
    "isn't in it? Each of `categories` needs an entry, with a count of 0 if it is unseen.",
)
def _(counts, categories, alpha):
    right = solution.smooth_counts(counts, categories, alpha)
    return {value: right[value] for value in counts}


@smooth_counts.mistake(
    "missing brackets",
    "Only `alpha` is being divided by the total. Put brackets round the count plus `alpha`.",
)
def _(counts, categories, alpha):
    total = sum(counts.values()) + alpha * len(categories)
    return {value: counts.get(value, 0) + alpha / total for value in categories}


log_score_of = Exercise(
    "log_score_of",
    section="Logarithms from scratch",
    hints=[
        "Never form the product. Start from the log of the prior, and add.",
        "Multiplying by `p` three times adds `np.log(p)` three times, which is `3 * np.log(p)`. "
        "`zip(likelihoods, times)` gives you the pairs.",
    ],
)


def career(rng, length, fewest, most):
    return dict(
        prior=int(rng.integers(5, 70)) / 100,
        likelihoods=(rng.integers(5, 60, length) / 100).tolist(),
        times=rng.integers(fewest, most, length).tolist(),
    )


@log_score_of.cases("a short record", points=1, count=3)
def _(rng):
    return career(rng, rng.integers(2, 4), 2, 6)


@log_score_of.cases("a record long enough to underflow", points=1.5, count=3)
def _(rng):
    return career(rng, 2, 1500, 3000)


@log_score_of.cases("empty lists", points=0.5, count=2)
def _(rng):
    return career(rng, 0, 1, 2)


@log_score_of.working
def _(prior, likelihoods, times):
    if not likelihoods:
        yield "The lists are empty, so the score is just the prior."
        yield f"The log score is log {prior:g} = {np.log(prior):.4g}."
        return
    factors = [prior, *likelihoods]
    names = ["prior"] + ["likelihood"] * len(likelihoods)
    steps = pd.DataFrame({"factor": factors, "log": np.log(factors), "times": [1, *times]}, names)
    added = steps["log"] * steps["times"]
    if np.exp(added.sum()) == 0:
        yield "The score itself would underflow to 0, so the logs must be taken first."
    yield "To multiply numbers, add their logs: each log as many times as its factor comes in."
    yield steps.assign(**{"log × times": added.map("{:.3f}".format)})
    yield f"The last column adds up to the log score, {added.sum():.4g}."


@log_score_of.mistake(
    "taking the log too late",
    "The product, or one of the powers, underflows to 0 before you take its log. Take the log of "
    "each likelihood first, and multiply that by its number of times.",
    section="The other zero",
)
def _(prior, likelihoods, times):
    return np.log(prior * np.prod(np.power(likelihoods, times)))


@log_score_of.mistake(
    "base-rate neglect",
    "The prior is missing from your answer. Does the sum start at 0? It should start at "
    "`np.log(prior)`.",
)
def _(prior, likelihoods, times):
    return solution.log_score_of(1, likelihoods, times)


@log_score_of.mistake(
    "adding the prior without its log",
    "You add the prior itself to a sum of logs. It is a factor like the others, so add its log.",
)
def _(prior, likelihoods, times):
    return prior + solution.log_score_of(1, likelihoods, times)


@log_score_of.mistake(
    "base-10 logs", "Those are base-10 logs. Use the natural log, `np.log`, as `np.exp` expects."
)
def _(prior, likelihoods, times):
    return solution.log_score_of(prior, likelihoods, times) / np.log(10)


@log_score_of.mistake(
    "ignoring the repeats",
    "You add each log once. A likelihood that is multiplied in n times adds its log n times.",
)
def _(prior, likelihoods, times):
    return solution.log_score_of(prior, likelihoods, [1] * len(times))


@log_score_of.mistake(
    "the log of an underflow",
    "`math.log` has been handed a 0, because a power or the product underflowed. Take the log "
    "of each likelihood first, and multiply that by its number of times.",
    section="The other zero",
)
def _(prior, likelihoods, times):
    return math.log(prior) + sum(math.log(p**n) for p, n in zip(likelihoods, times))


@log_score_of.mistake(
    "repeats inside the log",
    "You take the log of `p * n`. Multiplying `p` in n times adds its log n times, which is `n "
    "* np.log(p)`.",
)
def _(prior, likelihoods, times):
    return np.log(prior) + np.log(np.multiply(likelihoods, times)).sum()


@log_score_of.mistake(
    "a power of the log",
    "You raise each log to a power. Logs turn a power into a product: `n * np.log(p)`.",
)
def _(prior, likelihoods, times):
    return np.log(prior) + np.power(np.log(likelihoods), times).sum()


posteriors_from_logs = Exercise(
    "posteriors_from_logs",
    section="Back to probabilities",
    hints=[
        "Three steps: subtract the largest log score, `np.exp`, normalise.",
        "The largest is `max(log_scores.values())`. If that equals `-np.inf`, every class is "
        "vetoed.",
    ],
    equivalent={"if best == np.inf:": "subtracting -inf from -inf gives NaN as well"},
)


def logs(rng, offsets):
    """Log scores a little below these numbers, in a random order."""
    classes = rng.permutation(pick(rng, THEMES)[1]).tolist()
    jitter = rng.choice(np.arange(1, 40), len(offsets), replace=False) / 10
    return dict(log_scores=dict(zip(classes, (rng.permutation(offsets) - jitter).tolist())))


@posteriors_from_logs.cases("mild log scores", points=1, count=3)
def _(rng):
    return logs(rng, [0] * rng.integers(2, 4))


@posteriors_from_logs.cases("log scores far below zero", points=1, count=3)
def _(rng):
    return logs(rng, [-rng.integers(800, 3000)] * rng.integers(2, 4))


@posteriors_from_logs.cases("one class far behind, or vetoed", points=0.5, count=4)
def _(rng):
    return logs(rng, [-900, -900, pick(rng, [-5000, -np.inf])])


@posteriors_from_logs.cases("every class vetoed but one", points=0.25, count=2)
def _(rng):
    return logs(rng, [-900, -np.inf, -np.inf])


@posteriors_from_logs.cases("every class vetoed", points=0.25, count=2)
def _(rng):
    return logs(rng, [-np.inf] * rng.integers(2, 4))


def way_back(log_scores):
    """The steps from a Series of log scores to the posteriors."""
    if log_scores.max() == -np.inf:
        yield "Every class is vetoed: its log score is -inf, which stands for a score of 0."
        yield "So each posterior is 0 out of 0, which has no value: NaN."
        return
    for c in log_scores.index[log_scores == -np.inf]:
        yield f"The class {c} is vetoed: its log score is -inf, which stands for a score of 0."
    if np.exp(log_scores.max()) == 0:
        yield "Undoing these logs as they stand would underflow, and leave every score at 0."
    shifted = log_scores - log_scores.max()
    relative = np.exp(shifted)
    yield (
        "Subtract the largest log score from each, and undo the logs to get relative scores. "
        f"Divide those by their total, {relative.sum():.4g}."
    )
    yield pd.DataFrame(
        {
            "log score": log_scores.map("{:.3f}".format),
            "shifted": shifted.map("{:z.3f}".format),
            "relative": relative,
            "posterior": relative / relative.sum(),
        }
    )


@posteriors_from_logs.working
def _(log_scores):
    yield from way_back(pd.Series(log_scores))


def unlogged(log_scores, shift):
    return {c: np.exp(log_score - shift) for c, log_score in log_scores.items()}


@posteriors_from_logs.mistake(
    "normalising the logs",
    "You divided the logs by their sum, which gives the worst class the biggest share. Turn them "
    "back into scores first: subtract the largest, then `np.exp`.",
)
def _(log_scores):
    return normalised(log_scores)


@posteriors_from_logs.mistake(
    "exp without shifting",
    "You get NaN when the log scores are very low. `np.exp` of such numbers underflows to 0, which "
    "leaves 0 out of 0. Do you subtract the largest log score from all of them first? The best "
    "should then be exactly 0.",
)
def _(log_scores):
    return normalised(unlogged(log_scores, 0))


@posteriors_from_logs.mistake(
    "shifting by the smallest",
    "It goes wrong when one class is far behind. Do you subtract the smallest log score? That "
    "makes the others too large for the computer. Only the largest is safe to subtract.",
)
def _(log_scores):
    return normalised(unlogged(log_scores, min(log_scores.values())))


@posteriors_from_logs.mistake(
    "forgetting to normalise",
    "Those are the scores relative to the best, which is why the best is 1. Divide by their sum.",
)
def _(log_scores):
    return unlogged(log_scores, max(log_scores.values()))


@posteriors_from_logs.mistake(
    "dividing by an underflow",
    "The sum is 0 only because `exp` of such low numbers underflows. Do you subtract the largest "
    "log score from all of them first? The best should then be exactly 0.",
)
def _(log_scores):
    if max(log_scores.values()) == -math.inf:
        return dict.fromkeys(log_scores, math.nan)
    total = sum(map(math.exp, log_scores.values()))
    return {c: math.exp(log_score) / total for c, log_score in log_scores.items()}


@posteriors_from_logs.mistake(
    "dividing the logs",
    "You divide the log scores by the largest. To divide the scores, subtract their logs.",
)
def _(log_scores):
    best = np.max(list(log_scores.values()))
    return normalised({c: np.exp(log_score / best) for c, log_score in log_scores.items()})


@posteriors_from_logs.mistake(
    "subtracting the wrong way",
    "Your worst class comes out on top, because the signs are reversed. What goes into `exp` "
    "should be each log score minus the largest. Is yours the other way round?",
)
def _(log_scores):
    best = max(log_scores.values())
    return normalised({c: np.exp(best - log_score) for c, log_score in log_scores.items()})


@posteriors_from_logs.mistake(
    "zero for no answer",
    'Every class is vetoed, so each posterior is 0 out of 0. Give `float("nan")` for every class.',
)
def _(log_scores):
    return {c: np.nan_to_num(p) for c, p in solution.posteriors_from_logs(log_scores).items()}


bayes_given_smoothed = Exercise(
    "bayes_given_smoothed",
    section="The zero that vetoes everything",
    hints=[
        "Start a dict of log scores from the priors, add one log for each feature and class, and "
        "finish with `posteriors_from_logs`.",
        "For a feature, `categories = list(data[feature].dropna().unique())`. Its length is k. If "
        "the given value is not in it, `continue` to the next feature: that deals with missing "
        "and unseen values alike.",
        "For a class, take `known = data[data[target] == c][feature].dropna()`. The likelihood is "
        "`((known == value).sum() + alpha) / (len(known) + alpha * k)`.",
    ],
    equivalent={
        "log_scores = {c: np.log((classes == c).sum()) for c in data[target].unique()}": (
            "normalising removes a factor that every class shares"
        )
    },
)


def table(rng, sizes):
    """A small table with classes of these sizes, in which every category occurs."""
    target, classes, features = pick(rng, THEMES)
    rows = sum(sizes)
    columns = {f: rng.permutation(np.resize(values, rows)) for f, values in features.items()}
    columns[target] = rng.permutation(np.repeat(rng.permutation(classes)[: len(sizes)], sizes))
    labels = np.sort(rng.choice(2 * rows, rows, replace=False))
    return pd.DataFrame(columns, index=labels), target, features


def query(rng, sizes, known, alpha):
    data, target, features = table(rng, sizes)
    given = {f: pick(rng, values) for f, values in list(features.items())[:known]}
    return dict(data=data, target=target, given=given, alpha=alpha)


def tallies(data, target, feature):
    """For each class, the counts of the feature's known values."""
    found = {c: Counter() for c in data[target]}
    for c, value in zip(data[target], data[feature]):
        if pd.notna(value):
            found[c][value] += 1
    return found


def zero_counts(case):
    """For each class, how many of the given values it has never shown."""
    data, target = case["data"], case["target"]
    zeros = dict.fromkeys(data[target], 0)
    for feature, value in case["given"].items():
        for c, counts in tallies(data, target, feature).items():
            zeros[c] += not counts[value]
    return sorted(zeros.values())


@bayes_given_smoothed.cases("a count of 0 to smooth", points=2, count=3)
def _(rng):
    case = query(rng, [int(rng.integers(5, 8)), 3], 2, pick(rng, ALPHAS))
    return case if zero_counts(case) == [0, 1] else None


@bayes_given_smoothed.cases("blanks in `data`, and three classes", points=1, count=2)
def _(rng):
    case = query(rng, [5, 4, 3], 2, pick(rng, ALPHAS))
    for feature in case["given"]:
        case["data"].loc[rng.choice(case["data"].index, 2, replace=False), feature] = np.nan
    return case


@bayes_given_smoothed.cases("a missing value in `given`", points=0.5, count=2)
def _(rng):
    case = query(rng, [int(rng.integers(5, 8)), 3], 3, pick(rng, ALPHAS))
    feature = next(iter(case["given"]))
    case["data"].loc[rng.choice(case["data"].index), feature] = np.nan
    case["given"][feature] = pick(rng, [None, math.nan])
    case["given"][list(case["given"])[-1]] = 0  # a real value, though Python counts it as false
    return case


@bayes_given_smoothed.cases("an unseen value in `given`", points=0.5, count=2)
def _(rng):
    case = query(rng, [int(rng.integers(5, 8)), 3], pick(rng, [1, 3]), pick(rng, ALPHAS))
    case["given"][next(iter(case["given"]))] = "other"
    return case


@bayes_given_smoothed.cases("an `alpha` of 0", points=0.25, count=2)
def _(rng):
    case = query(rng, [5, 4, 2], 2, 0)
    return case if zero_counts(case) == [0, 0, 1] else None


@bayes_given_smoothed.cases("every class vetoed", points=0.25, count=2)
def _(rng):
    case = query(rng, [3, 2], 3, 0)
    return case if min(zero_counts(case)) else None


@bayes_given_smoothed.cases("an `alpha` tiny enough to underflow", points=0.5, count=2)
def _(rng):
    """Each class has shown only two of the four given values, so each score holds alpha²."""
    target, classes, _ = pick(rng, THEMES)
    sizes = [int(rng.integers(4, 7)), 3]
    columns = {target: np.repeat(classes[:2], sizes)}
    for i, feature in enumerate(["test_a", "test_b", "test_c", "test_d"]):
        passes = [rng.integers(1, size + 1) * (i % 2 == j) for j, size in enumerate(sizes)]
        marks = [["pass"] * n + ["fail"] * (size - n) for n, size in zip(passes, sizes)]
        columns[feature] = marks[0] + marks[1]
    given = dict.fromkeys(list(columns)[1:], "pass")
    return dict(data=pd.DataFrame(columns), target=target, given=given, alpha=1e-200)


def factors_of(data, target, given, alpha):
    """Each class's prior and likelihoods, twice: as fractions to read, and as numbers."""
    sizes = data[target].value_counts(sort=False).rename_axis(None)
    fractions = pd.DataFrame({"prior": [f"{size}/{len(data)}" for size in sizes]}, sizes.index)
    numbers = pd.DataFrame({"prior": sizes / len(data)})
    for feature, value in given.items():
        name, k = f"{feature} {value}", data[feature].nunique()
        for c, counts in tallies(data, target, feature).items():
            count, known = counts[value], counts.total()
            fraction = f"({count} + α)/({known} + {k}α)" if alpha else f"{count}/{known}"
            fractions.loc[c, name] = fraction
            numbers.loc[c, name] = (count + alpha) / (known + alpha * k)
    return fractions, numbers


def smoothing_rule(alpha):
    if not alpha:
        return "With an `alpha` of 0 nothing is smoothed: each likelihood is a plain share."
    return (
        f"Each likelihood is (count + α)/(rows of the class + kα), where α is `alpha` = {alpha:g} "
        "and k is the number of values that the feature has in the whole table."
    )


@bayes_given_smoothed.working
def _(data, target, given, alpha):
    used = {}
    for feature, value in given.items():
        if pd.isna(value):
            yield f"The value of {feature} is missing, so that feature is skipped."
        elif value not in list(data[feature]):
            yield f"No row has {feature} “{value}”, so that feature is skipped."
        else:
            used[feature] = value
    fractions, numbers = factors_of(data, target, used, alpha)
    if not used:
        yield "No feature is left, so the posteriors are the priors: the shares of the rows."
        yield fractions.assign(posterior=numbers["prior"])
        return
    yield smoothing_rule(alpha)
    if blanks := [feature for feature in used if data[feature].isna().any()]:
        yield f"A row with a blank for {' or '.join(blanks)} is not counted for that feature."
    yield fractions
    yield "A class's log score is the sum of the logs of the fractions in its row."
    with np.errstate(divide="ignore"):
        log_scores = np.log(numbers).sum(axis="columns")
    yield from way_back(log_scores)


def scored(data, target, given, likelihood, skip=True):
    """Scores from `likelihood(count, known rows, k, class size, the class's own k)`.

    They are fractions, so that a mistake doesn't underflow where a student's logs would not.
    """
    sizes = Counter(data[target])
    scores = {c: Fraction(size, len(data)) for c, size in sizes.items()}
    for feature, value in given.items():
        found = tallies(data, target, feature)
        categories = set().union(*found.values())
        if value in categories or pd.notna(value) and not skip:
            for c, counts in found.items():
                facts = counts[value], counts.total(), len(categories), sizes[c], len(counts)
                scores[c] *= Fraction(likelihood(*facts))
    return scores


def laplace(alpha):
    return lambda count, known, k, *_: (count + alpha) / (known + alpha * k)


@bayes_given_smoothed.mistake(
    "alpha for alpha times k",
    "Below the line, your total grows by just one `alpha`. Each of the feature's k categories "
    "gains that much, so it needs alpha × k. Is k left out, or does yours come to 1?",
)
def _(data, target, given, alpha):
    return normalised(scored(data, target, given, lambda x, n, *_: (x + alpha) / (n + alpha)))


@bayes_given_smoothed.mistake(
    "nothing added to the total",
    "Your counts grow by `alpha`, but the total below the line doesn't grow at all. It should grow "
    "by alpha × k.",
)
def _(data, target, given, alpha):
    return normalised(scored(data, target, given, lambda x, n, *_: (x + alpha) / n))


@bayes_given_smoothed.mistake(
    "k from one class",
    "You count the categories within each class, which leaves out the very ones that need "
    "smoothing. Take k from the feature's column in the whole table.",
)
def _(data, target, given, alpha):
    def likelihood(count, known, k, size, own_k):
        return (count + alpha) / (known + alpha * own_k)

    return normalised(scored(data, target, given, likelihood))


@bayes_given_smoothed.mistake(
    "smoothing only the zeros",
    "You smooth a likelihood only when its count is 0. Smooth every feature in every class.",
)
def _(data, target, given, alpha):
    def likelihood(count, known, k, *_):
        return count / known if count else alpha / (known + alpha * k)

    return normalised(scored(data, target, given, likelihood))


@bayes_given_smoothed.mistake(
    "smoothing the priors",
    "You add `alpha` to the classes' sizes as well. The priors are plain shares of the rows.",
)
def _(data, target, given, alpha):
    sizes, right = Counter(data[target]), solution.bayes_given_smoothed(data, target, given, alpha)
    return normalised({c: p * (sizes[c] + alpha) / sizes[c] for c, p in right.items()})


@bayes_given_smoothed.mistake(
    "base-rate neglect",
    "That is the answer if the classes were equally common. Does each log score start at the log "
    "of its own class's share of the rows?",
)
def _(data, target, given, alpha):
    sizes, right = Counter(data[target]), solution.bayes_given_smoothed(data, target, given, alpha)
    return normalised({c: p / sizes[c] for c, p in right.items()})


@bayes_given_smoothed.mistake(
    "blanks in the total",
    "You divide by all the rows of the class, blanks included. Count only those in which this "
    "feature is known.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    def likelihood(count, known, k, size, own_k):
        return (count + alpha) / (size + alpha * k)

    if not data.isna().any(axis=None):
        return solution.bayes_given_smoothed(data, target, given, alpha)
    return normalised(scored(data, target, given, likelihood))


@bayes_given_smoothed.mistake(
    "a blank as a category",
    "Your k is one too large when a column has blanks. Do you count with `unique()` or `set`? They "
    "take NaN for a value. Drop the blanks first, or use `nunique()`.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    if not data.isna().any(axis=None):
        return solution.bayes_given_smoothed(data, target, given, alpha)
    priors = scores = scored(data, target, {}, None)
    for feature, value in given.items():
        extra = alpha * data[feature].isna().any()

        def likelihood(count, known, k, *_, extra=extra):
            return (count + alpha) / (known + alpha * k + extra)

        alone = scored(data, target, {feature: value}, likelihood)
        scores = {c: scores[c] * alone[c] / priors[c] for c in priors}
    return normalised(scores)


@bayes_given_smoothed.mistake(
    "dropping whole rows",
    "You throw away every row that has a blank. Such a row still counts for the prior and for its "
    "other features: drop blanks one column at a time.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    return solution.bayes_given_smoothed(data.dropna(), target, given, alpha)


@bayes_given_smoothed.mistake(
    "smoothing an unseen value",
    "This value occurs nowhere in the table, and smoothing it merely favours the smaller class. "
    "Skip the feature.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    if "other" not in given.values():
        return solution.bayes_given_smoothed(data, target, given, alpha)
    return normalised(scored(data, target, given, laplace(alpha), skip=False))


@bayes_given_smoothed.mistake(
    "underflow",
    "Every score has underflowed to 0. Do you multiply the likelihoods? Add their logs instead. If "
    "you already do, subtract the largest log score before you use `np.exp`.",
    section="Back to probabilities",
)
def _(data, target, given, alpha):
    scores = scored(data, target, given, laplace(alpha))
    return normalised({c: float(score) for c, score in scores.items()})


@bayes_given_smoothed.mistake(
    "k from the classes",
    "Your k doesn't come from the feature: in these cases it equals the number of classes. It "
    "should be the number of different values of the feature.",
)
def _(data, target, given, alpha):
    k = data[target].nunique()
    return normalised(scored(data, target, given, lambda x, n, *_: (x + alpha) / (n + alpha * k)))


@bayes_given_smoothed.mistake(
    "k fixed at 2",
    "Your k is 2 whatever the feature. It should be the number of different values in its column.",
)
def _(data, target, given, alpha):
    return normalised(scored(data, target, given, lambda x, n, *_: (x + alpha) / (n + alpha * 2)))


@bayes_given_smoothed.mistake(
    "skipping a count of 0",
    "You skip a value in a class that has never shown it, which rewards that class. Skip it "
    "only if it is nowhere in the whole column, and otherwise smooth.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    def likelihood(count, *facts):
        return laplace(alpha)(count, *facts) if count else 1

    return normalised(scored(data, target, given, likelihood))


@bayes_given_smoothed.mistake(
    "skipping every feature",
    "Those are just the priors, so every feature is either skipped, or counts the same for every "
    "class. Do you test `value in data[feature]`? That looks among the row labels: the values are "
    "in `list(data[feature].dropna().unique())`. If not, see that you count the matches within "
    "each class.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    return solution.bayes_given_smoothed(data, target, {}, alpha)


@bayes_given_smoothed.mistake(
    "zero taken for a blank",
    "You skip a feature whose value is 0, which is a value like any other. Do you test for a blank "
    "with `not value`, or `if value`? Use `pd.isna(value)`.",
    section="Blanks and strangers",
)
def _(data, target, given, alpha):
    return solution.bayes_given_smoothed(data, target, {f: v for f, v in given.items() if v}, alpha)


@bayes_given_smoothed.mistake(
    "adding the prior without its log",
    "You start each log score at the prior itself. It is a factor like the others, so start at "
    "its log.",
    section="Logarithms from scratch",
)
def _(data, target, given, alpha):
    priors = data[target].value_counts(normalize=True)
    right = solution.bayes_given_smoothed(data, target, given, alpha)
    return normalised({c: p * np.exp(priors[c]) / priors[c] for c, p in right.items()})


@bayes_given_smoothed.mistake(
    "math.log of 0",
    "A likelihood is 0 here. Do you take its log with `math.log`? That is an error, whereas "
    "`np.log` gives `-inf`.",
    section="Logarithms from scratch",
)
def _(data, target, given, alpha):
    for score in scored(data, target, given, laplace(alpha)).values():
        if not score:
            raise ValueError("math domain error")
    return solution.bayes_given_smoothed(data, target, given, alpha)


mean_log_probability = Exercise(
    "mean_log_probability",
    section="Choosing alpha",
    hints=[
        "For a dict `row` whose true class is `truth`, the probability you want is `row[truth]`.",
        "Collect those with `zip(posteriors, actual)`. Take the logs first, and then the mean.",
    ],
    equivalent={"if -1 in for_the_truth:": "NumPy's log of 0 is -inf as well, with a warning"},
)


def forecasts(rng, classes, rows):
    names, posteriors = pick(rng, THEMES)[1][:classes], []
    for _ in range(rows):
        cuts = np.sort(rng.choice(np.arange(1, 20), classes - 1, replace=False))
        shares = (np.diff([0, *cuts, 20]) / 20).tolist()
        posteriors.append(dict(zip(rng.permutation(names).tolist(), shares)))
    return dict(posteriors=posteriors, actual=rng.choice(names, rows).tolist())


@mean_log_probability.cases("two or three classes", points=2)
def _(rng):
    return forecasts(rng, rng.integers(2, 4), rng.integers(3, 5))


@mean_log_probability.cases("a forecast that was certain", points=0.5, count=6)
def _(rng):
    case = forecasts(rng, 2, 3)
    row = pick(rng, case["posteriors"])
    row.update(zip(list(row), [0.0, 1.0]))
    return case


@mean_log_probability.cases("certainty that was right in one row", points=0.5, count=2)
def _(rng):
    case = forecasts(rng, 3, 3)
    case["posteriors"][0] = {c: float(c == case["actual"][0]) for c in case["posteriors"][0]}
    return case


@mean_log_probability.working
def _(posteriors, actual):
    said = [row[truth] for row, truth in zip(posteriors, actual)]
    logged = [math.log(p) if p else -math.inf for p in said]
    yield "From each row, take only the probability that was given to the true class."
    yield pd.DataFrame({"true class": actual, "its probability": said, "log": logged})
    if 0 in said:
        yield "The truth was called impossible. The log of 0 is -inf, so the average is -inf too."
        return
    if 1 in said:
        yield "Being certain and right earns log 1 = 0. A 0 for another class does no harm."
    total, rows = sum(logged), len(actual)
    yield f"The logs add up to {total:.4g}. Divided by the {rows} rows, that is {total / rows:.4g}."


@mean_log_probability.mistake(
    "the prediction for the truth",
    "You use each row's highest probability, which rewards being sure even when it is wrong. Use "
    "the probability of the class in `actual`.",
)
def _(posteriors, actual):
    return np.mean([np.log(max(row.values())) for row in posteriors])


@mean_log_probability.mistake(
    "the log of the mean",
    "You average first and then take the log, which lets good rows hide a disastrous one. Take "
    "the logs first.",
)
def _(posteriors, actual):
    return np.log(np.mean([row[truth] for row, truth in zip(posteriors, actual)]))


@mean_log_probability.mistake(
    "sum for mean", "That is the sum of the logs. Divide it by the number of rows."
)
def _(posteriors, actual):
    return solution.mean_log_probability(posteriors, actual) * len(actual)


@mean_log_probability.mistake(
    "skipping the zeros",
    "You leave out a row in which the truth was given a probability of 0. That is the worst "
    "forecast there can be, and the answer is `-np.inf`.",
)
def _(posteriors, actual):
    return np.mean([np.log(row[truth]) for row, truth in zip(posteriors, actual) if row[truth]])


@mean_log_probability.mistake(
    "forgetting the logs",
    "That is the average of the probabilities themselves. Take the log of each first.",
)
def _(posteriors, actual):
    return np.mean([row[truth] for row, truth in zip(posteriors, actual)])


@mean_log_probability.mistake(
    "base-10 logs",
    "Those are base-10 logs. Use the natural log, `np.log`.",
)
def _(posteriors, actual):
    return solution.mean_log_probability(posteriors, actual) / np.log(10)


@mean_log_probability.mistake(
    "math.log of 0",
    "The truth was given a probability of 0. Do you take its log with `math.log`? That is an "
    "error, whereas `np.log` gives `-inf`.",
)
def _(posteriors, actual):
    return np.mean([math.log(row[truth]) for row, truth in zip(posteriors, actual)])


@mean_log_probability.mistake(
    "any zero for the truth's",
    "A 0 for a class that didn't happen does no harm. Look only at the probability of the true "
    "class.",
)
def _(posteriors, actual):
    if any(0 in row.values() for row in posteriors):
        return -math.inf
    return solution.mean_log_probability(posteriors, actual)


library_posteriors = Exercise(
    "library_posteriors",
    section="The same thing in scikit-learn",
    hints=[
        "Make a list of the features, `list(data.columns.drop(target))`, and use it to pick the "
        "columns of both tables.",
        "Use one encoder: `fit_transform` for `data`, and `transform` for `newcomers`.",
        "`predict_proba` has a column for each class. Return `[:, position]`, where `position` is "
        "the place of `wanted` in `model.classes_`.",
    ],
)


def consultation(rng, sizes, shuffle):
    data, target, features = table(rng, sizes)
    names = list(features)[:2]
    # The newcomers lack the first category, so an encoder fitted to them numbers the rest wrongly.
    columns = {names[0]: rng.permutation(features[names[0]][1:])}
    columns[names[1]] = rng.choice(features[names[1]], 2)
    classes = sorted(set(data[target]))
    return dict(
        data=data[[names[0], target, names[1]] if shuffle else [*names, target]],
        target=target,
        newcomers=pd.DataFrame(columns)[names[::-1] if shuffle else names],
        wanted=classes[pick(rng, [0, 2])] if shuffle else classes[1],
        alpha=pick(rng, ALPHAS),
    )


@library_posteriors.cases("two classes", points=2, count=2)
def _(rng):
    return consultation(rng, [int(rng.integers(5, 8)), 3], shuffle=False)


@library_posteriors.cases("three classes, and columns in another order", points=1, count=2)
def _(rng):
    return consultation(rng, [5, 4, 2], shuffle=True)


@library_posteriors.working
def _(data, target, newcomers, wanted, alpha):
    yield f"The library fills in a Bayes table for each newcomer. {smoothing_rule(alpha)}"
    answers = []
    for given in newcomers.to_dict("records"):
        fractions, numbers = factors_of(data, target, given, alpha)
        scores = numbers.prod(axis="columns")
        posteriors = scores / scores.sum()
        yield f"For the newcomer with {' and '.join(fractions.columns[1:])}:"
        yield fractions.assign(score=scores, posterior=posteriors)
        answers.append(f"{posteriors[wanted]:.4g}")
    yield f"The posteriors of {wanted}, in order, are {' and '.join(answers)}."


@library_posteriors.mistake(
    "always adding one",
    "Your model smooths with an `alpha` of 1, which is the default. Pass yours to the one that you "
    "fit: `CategoricalNB(alpha=alpha)`.",
)
def _(data, target, newcomers, wanted, alpha):
    return solution.library_posteriors(data, target, newcomers, wanted, 1)


@library_posteriors.mistake(
    "refitting the encoder",
    "The newcomers' codes mean something different from the codes that the model learnt. Do you "
    "call `fit_transform` on them, or use a second encoder? They need `transform`, from the "
    "encoder that was fitted on `data`.",
)
def _(data, target, newcomers, wanted, alpha):
    misread = {
        feature: column.map(dict(zip(sorted(set(column)), sorted(set(data[feature])))))
        for feature, column in newcomers.items()
    }
    return solution.library_posteriors(data, target, pd.DataFrame(misread), wanted, alpha)


@library_posteriors.mistake(
    "always the second column",
    "You always take column 1 of `predict_proba`. The columns follow `model.classes_`, so look up "
    "the position of `wanted` there.",
)
def _(data, target, newcomers, wanted, alpha):
    return solution.library_posteriors(data, target, newcomers, sorted(set(data[target]))[1], alpha)


@library_posteriors.mistake(
    "every class for one",
    "That is the whole of `predict_proba`, with a column for each class. Return only the column "
    "for `wanted`.",
)
def _(data, target, newcomers, wanted, alpha):
    classes = sorted(set(data[target]))
    columns = [solution.library_posteriors(data, target, newcomers, c, alpha) for c in classes]
    return np.transpose(columns)


@library_posteriors.mistake(
    "classes in the table's order",
    "You seem to take the classes in the order in which the table shows them. The columns of "
    "`predict_proba` follow `model.classes_`, which is sorted.",
)
def _(data, target, newcomers, wanted, alpha):
    taken = sorted(set(data[target]))[list(data[target].unique()).index(wanted)]
    return solution.library_posteriors(data, target, newcomers, taken, alpha)


@library_posteriors.mistake(
    "columns in another order",
    "The newcomers' columns are in a different order from those of `data` here, and an encoder "
    "refuses that. Do you pick the columns of both tables with one list of features?",
)
def _(data, target, newcomers, wanted, alpha):
    if list(newcomers) != list(data.columns.drop(target)):
        raise ValueError("The feature names should match those that were passed during fit.")
    return solution.library_posteriors(data, target, newcomers, wanted, alpha)
