"""Cases, hints and known mistakes for unit 08."""

from itertools import takewhile

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

CLASSES = ["aster", "daisy", "poppy"]
FEATURES = ["petal", "leaf", "stem"]
SYMMETRY = "The deviation is squared, so the value and the mean can change places."


def number(rng, low, high):
    return round(rng.uniform(low, high), 1)


def density(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def shuffled(rng, mapping):
    return {key: mapping[key] for key in rng.permutation(list(mapping)).tolist()}


density_heights = Exercise(
    "density_heights",
    section="From bars to a density",
    hints=[
        "A density is the share of the values in a bin, divided by the width of that bin.",
        "`zip(edges, edges[1:])` gives each bin's left and right edge. The mean of the mask "
        "`(values >= left) & (values < right)` is its share.",
    ],
)


def binned(rng):
    """Three bins of different widths, all occupied, and no value on an edge."""
    widths = rng.permutation([0.5, 2, rng.integers(3, 6)])
    edges = rng.integers(1, 6) + np.array([0, *np.cumsum(widths)])
    bins = [0, 1, 2, *rng.integers(3, size=rng.integers(2, 6))]
    values = [number(rng, edges[i] + 0.1, edges[i + 1] - 0.1) for i in bins]
    return dict(values=rng.permutation(values), edges=edges.tolist())


@density_heights.cases("bins of different widths", points=2, count=3)
def _(rng):
    return binned(rng)


@density_heights.cases("a value on an edge, and an empty bin", points=1, count=2)
def _(rng):
    values, edges = binned(rng).values()
    return dict(values=np.append(values, edges[1]), edges=[*edges, edges[-1] + 2])


@density_heights.working
def _(values, edges):
    bins = list(zip(edges, edges[1:]))
    counts = [((values >= left) & (values < right)).sum() for left, right in bins]
    steps = pd.DataFrame({"count": counts}, [f"{left:g} to {right:g}" for left, right in bins])
    steps["share"] = steps["count"] / len(values)
    steps["width"] = np.diff(edges)
    steps["density"] = steps["share"] / steps["width"]
    yield f"Count the values in each bin, and divide by all {len(values)} to get the bin's share."
    for edge in edges:
        if edge in values:
            yield f"The value {edge:g} is on an edge, so it belongs to the bin on its right."
    yield "The share is the bar's area. Its height, the density, is the share divided by the width."
    yield steps


@density_heights.mistake(
    "shares for densities",
    "Those are the bins' shares, so they should be the bars' areas. Divide each by its bin's "
    "width to get the height.",
)
def _(values, edges):
    return np.histogram(values, edges)[0] / len(values)


@density_heights.mistake(
    "counts for probabilities",
    "You have the number of values per unit. A density is the *share* per unit: divide by the "
    "number of values too.",
)
def _(values, edges):
    return np.histogram(values, edges)[0] / np.diff(edges)


@density_heights.mistake(
    "one width for every bin",
    "You divide every share by the width of the first bin. Each bin has a width of its own.",
)
def _(values, edges):
    return np.histogram(values, edges)[0] / len(values) / (edges[1] - edges[0])


@density_heights.mistake(
    "an edge in the wrong bin",
    "A value that lies exactly on an edge belongs to the bin on its right: use `>=` for the left "
    "edge and `<` for the right.",
)
def _(values, edges):
    return solution.density_heights(values - 1e-9, edges)


@density_heights.mistake(
    "an edge in both bins",
    "A value that lies exactly on an edge is counted in two bins, so your areas add up to more "
    "than 1. Use `<` for the right edge.",
)
def _(values, edges):
    return [((values >= a) & (values <= b)).mean() / (b - a) for a, b in zip(edges, edges[1:])]


@density_heights.mistake(
    "counts for densities",
    "Those are the bins' counts. Divide each by the number of values to get a share, and then "
    "by its bin's width.",
)
def _(values, edges):
    return np.histogram(values, edges)[0]


@density_heights.mistake(
    "multiplying by the width",
    "You multiply each share by its width. The share is the bar's area, so divide it by the "
    "width to get the height.",
)
def _(values, edges):
    return np.histogram(values, edges)[0] / len(values) * np.diff(edges)


@density_heights.mistake(
    "heights that add up to 1",
    "Your heights add up to 1. It is the bars' *areas* that should: each height times its width.",
)
def _(values, edges):
    heights = np.array(solution.density_heights(values, edges))
    return heights / heights.sum()


gaussian_log_density = Exercise(
    "gaussian_log_density",
    section="The Gaussian",
    hints=[
        "The density is `exp(something)` divided by a square root. So its log is that something, "
        "minus the log of the square root.",
        "The first part is `-(x - mean) ** 2 / (2 * variance)`. From it subtract half of the log "
        "of `2 * np.pi * variance`. There should be no `exp` in your code.",
    ],
    equivalent={
        "return -(mean - x) ** 2 / (2 * variance) - np.log(2 * np.pi * variance) / 2": SYMMETRY
    },
)


@gaussian_log_density.cases("a value near the mean", points=2)
def _(rng):
    mean = number(rng, 4, 9)
    x = round(mean + rng.choice([-1, 1]) * number(rng, 0.5, 3), 1)
    return dict(x=x, mean=mean, variance=number(rng, 1.5, 6))


@gaussian_log_density.cases("a value far out in the tail", points=1, count=2)
def _(rng):
    return dict(x=number(rng, 40, 90), mean=number(rng, 1, 9), variance=number(rng, 0.1, 0.5))


def figure(value):
    """Four significant figures, or more for a large log, whose decimals still matter."""
    return f"{value:.2f}" if abs(value) >= 100 else f"{value:.4g}"


def log_density(x, mean, variance):
    return -((x - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2


@gaussian_log_density.working
def _(x, mean, variance):
    deviation = x - mean
    far, wide = deviation**2 / (2 * variance), np.log(2 * np.pi * variance) / 2
    yield f"The deviation is {x:g} - {mean:g} = {deviation:.4g}. Its square is {deviation**2:g}."
    if density(x, mean, variance) == 0:
        yield "This far out the density underflows to 0, so its log must be found without it."
    yield (
        "The log has two penalties. The one for being far from the mean is "
        f"{deviation**2:g}/(2 × {variance:g}) = {figure(far)}."
    )
    yield f"The one for being wide is half of log(2π × {variance:g}), which is {wide:.4g}."
    yield f"Take both away from 0, and the log density is {figure(-far - wide)}."


@gaussian_log_density.mistake(
    "standard deviation for variance",
    "You treat the third argument as a standard deviation. It is the variance, so it is already "
    "squared.",
)
def _(x, mean, variance):
    return solution.gaussian_log_density(x, mean, variance**2)


@gaussian_log_density.mistake(
    "a root too many",
    "You have put the standard deviation where the formula has the variance. The only square root "
    "is the one around `2 * pi * variance`.",
)
def _(x, mean, variance):
    return solution.gaussian_log_density(x, mean, variance**0.5)


@gaussian_log_density.mistake(
    "dropping the front of the formula",
    "That is only the part inside the `exp`. The fraction in front keeps the area at 1: subtract "
    "half of the log of `2 * pi * variance`.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / (2 * variance)


@gaussian_log_density.mistake(
    "multiplying by the variance",
    "Your squared deviation is multiplied by the variance, not divided by it. Have you written "
    "`/ 2 * variance`? That divides by 2 and then multiplies: it needs brackets, "
    "`/ (2 * variance)`.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / 2 * variance - np.log(2 * np.pi * variance) / 2


@gaussian_log_density.mistake("forgetting the log", "That is the density. Return its log.")
def _(x, mean, variance):
    return density(x, mean, variance)


@gaussian_log_density.mistake(
    "taking the log too late",
    "The density has underflowed to 0 before you take its log. Simplify on paper, so that the log "
    "and the `exp` cancel and your code never calls `exp`.",
)
def _(x, mean, variance):
    return np.log(density(x, mean, variance))


@gaussian_log_density.mistake(
    "losing the square root",
    "The front of the formula has a square root, so subtract only *half* of the log of `2 * pi "
    "* variance`.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance)


@gaussian_log_density.mistake(
    "a wrong sign",
    "The formula *divides* by the square root, so its log is subtracted, not added.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / (2 * variance) + np.log(2 * np.pi * variance) / 2


@gaussian_log_density.mistake(
    "losing the minus sign",
    "Your answer grows as `x` moves away from the mean. Is the minus sign from inside the `exp` "
    "missing, or is it squared along with the deviation?",
)
def _(x, mean, variance):
    return (x - mean) ** 2 / (2 * variance) - np.log(2 * np.pi * variance) / 2


@gaussian_log_density.mistake(
    "losing the 2",
    "Divide the squared deviation by *twice* the variance.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / variance - np.log(2 * np.pi * variance) / 2


@gaussian_log_density.mistake(
    "logs to base 10",
    "Only the natural log undoes `exp`. Use `np.log`, not `np.log10`.",
)
def _(x, mean, variance):
    return -((x - mean) ** 2) / (2 * variance) - np.log10(2 * np.pi * variance) / 2


fit_gaussians = Exercise(
    "fit_gaussians",
    section="The same in scikit-learn",
    hints=[
        "`X.groupby(y).mean()` is already a table with a row for each class. What is its "
        "counterpart for variances over n?",
        "`X.var(ddof=0)` has one variance for each whole column. Take the `max` of those, multiply "
        "by `var_smoothing`, and add the result to your table of variances.",
    ],
)


def garden(rng, sizes):
    """Two measurements of some flowers. The row labels are in no order, as after a split."""
    kinds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    values = rng.normal(6 + kinds[:, None] * rng.uniform(1, 2, 2), 1.2).round(1)
    labels = rng.choice(40, len(kinds), replace=False)
    X = pd.DataFrame(values, labels, FEATURES[:2])
    return X, pd.Series(rng.permutation(CLASSES)[kinds], labels)


@fit_gaussians.cases("no smoothing", points=2, count=2)
def _(rng):
    X, y = garden(rng, [rng.integers(2, 4), 4])
    return dict(X=X, y=y, var_smoothing=0)


@fit_gaussians.cases("smoothing", points=1, count=2)
def _(rng):
    X, y = garden(rng, [2, 3, 3])
    return dict(X=X, y=y, var_smoothing=number(rng, 0.1, 0.5))


@fit_gaussians.cases("a class with one row", points=1, count=2)
def _(rng):
    X, y = garden(rng, [1, rng.integers(3, 5)])
    return dict(X=X, y=y, var_smoothing=0.01)


def squares_of(rows):
    """For each column, the sum of its squared deviations."""
    return ((rows - rows.mean()) ** 2).sum()


@fit_gaussians.working
def _(X, y, var_smoothing):
    sizes = y.value_counts().sort_index()
    priors = [f"{name} {size}/{len(y)} = {size / len(y):.4g}" for name, size in sizes.items()]
    yield f"The priors are the classes' shares of the rows: {', '.join(priors)}."
    yield "A variance is the sum of the squared deviations from the class's mean, over its n rows."
    for name in sizes.index[sizes == 1]:
        yield f"The only {name} is its own mean, so its variances are 0 until they are smoothed."
    whole = squares_of(X) / len(X)
    extra = var_smoothing * whole.max()
    if var_smoothing:
        yield (
            f"The whole column with the largest variance is {whole.idxmax()}, so smoothing adds "
            f"{var_smoothing:g} × {whole.max():.4g} = {extra:.4g} to every variance."
        )
    else:
        yield "With a `var_smoothing` of 0, nothing is added."
    steps = {}
    for name, rows in X.groupby(y):
        for feature, squares in squares_of(rows).items():
            step = {"n": len(rows), "mean": rows[feature].mean(), "sum of squares": squares}
            if var_smoothing:
                step["before smoothing"] = squares / len(rows)
            steps[name, feature] = step | {"variance": squares / len(rows) + extra}
    yield pd.DataFrame.from_dict(steps, orient="index")


def fitted(X, y, variances):
    return y.value_counts(normalize=True), X.groupby(y).mean(), variances


@fit_gaussians.mistake(
    "variance over n - 1",
    "pandas divides by n - 1 unless you tell it otherwise. Pass `ddof=0` to every `var`.",
    section="Two numbers for a hump",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).var() + var_smoothing * X.var().max())


@fit_gaussians.mistake(
    "standard deviation for variance",
    "Your last table holds standard deviations. The variance is the square. Do you use `std`, or "
    "take a root? `var` needs neither.",
    section="Two numbers for a hump",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).std(ddof=0) + var_smoothing * X.var(ddof=0).max())


@fit_gaussians.mistake(
    "smoothing over n - 1",
    "The classes' variances are right, but the whole columns' variances need `ddof=0` too.",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).var(ddof=0) + var_smoothing * X.var().max())


@fit_gaussians.mistake(
    "unscaled smoothing",
    "You add `var_smoothing` itself. Multiply it first by the largest variance of a whole column.",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).var(ddof=0) + var_smoothing)


@fit_gaussians.mistake(
    "smoothing each column by itself",
    "Each column gets a share of its own variance. They should all get the same number, made from "
    "the largest: you need a `max`.",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).var(ddof=0) + var_smoothing * X.var(ddof=0))


@fit_gaussians.mistake(
    "counts for probabilities",
    "Your priors are counts. Divide them by the number of rows.",
    section="A density as a likelihood",
)
def _(X, y, var_smoothing):
    return y.value_counts(), *solution.fit_gaussians(X, y, var_smoothing)[1:]


@fit_gaussians.mistake(
    "class variances over n - 1",
    "Your classes' variances are over n - 1. Pass `ddof=0` to their `var` too.",
    section="Two numbers for a hump",
)
def _(X, y, var_smoothing):
    return fitted(X, y, X.groupby(y).var() + var_smoothing * X.var(ddof=0).max())


@fit_gaussians.mistake(
    "smoothing from within the classes",
    "You take the largest variance within a class. Take it from the whole columns of `X`, "
    "before any grouping.",
)
def _(X, y, var_smoothing):
    variances = X.groupby(y).var(ddof=0)
    return fitted(X, y, variances + var_smoothing * variances.max(axis=None))


@fit_gaussians.mistake(
    "tables on their sides",
    "Your tables have a row for each feature. They need a row for each class: `.T` swaps a "
    "table's rows and columns.",
)
def _(X, y, var_smoothing):
    priors, means, variances = solution.fit_gaussians(X, y, var_smoothing)
    return priors, means.T, variances.T


bayes_given_gaussian = Exercise(
    "bayes_given_gaussian",
    section="A density as a likelihood",
    hints=[
        "A class's log score is the log of its prior, plus one log density for each measurement "
        "in `given` that isn't NaN.",
        "`means.loc[name, feature]` looks up one mean. Pass it, with the matching variance, to "
        "your `gaussian_log_density`.",
        "Subtract the largest log score from all of them, take `np.exp`, and divide by the total.",
    ],
    tolerance=5e-4,  # log scores near -1000 have few digits to spare in float32
    equivalent={"log_scores[name] += gaussian_log_density(mean, value, variance)": SYMMETRY},
)


def flower(rng, measured, torn=0):
    names = CLASSES[: rng.integers(2, 4)]
    shares = [0.7, 0.3] if len(names) == 2 else [0.5, 0.3, 0.2]
    shift = rng.integers(10) / 100
    shares = np.round(np.add(shares, [shift, -shift, 0][: len(names)]), 2)
    priors = pd.Series(shares, np.roll(names, 1))
    means = pd.DataFrame(rng.uniform(4, 7, (len(names), 3)).round(1), names, FEATURES)
    variances = pd.DataFrame(rng.uniform(1.2, 4, (len(names), 3)).round(1), names, FEATURES)
    values = [number(rng, 3, 8) for _ in range(measured)] + [float("nan")] * torn
    given = shuffled(rng, dict(zip(rng.permutation(FEATURES).tolist(), values)))
    return dict(priors=priors, means=means, variances=variances, given=given)


@bayes_given_gaussian.cases("two or three measurements", points=3)
def _(rng):
    return flower(rng, rng.integers(2, 4))


@bayes_given_gaussian.cases("a measurement that is NaN", points=1, count=2)
def _(rng):
    """The NaN is never last, so that stopping at it loses a measurement."""
    case = flower(rng, 2, torn=1)
    return None if np.isnan(list(case["given"].values())[-1]) else case


@bayes_given_gaussian.cases("no measurements", points=0.5, count=2)
def _(rng):
    return flower(rng, 0)


@bayes_given_gaussian.cases("a measurement far out in the tail", points=1.5, count=2)
def _(rng):
    """All the densities of one feature underflow. Equal, they leave the rest to decide."""
    case = flower(rng, 3)
    case["means"]["stem"], case["variances"]["stem"] = number(rng, 4, 7), 1.5
    case["given"]["stem"] = number(rng, 56, 60)
    return case


@bayes_given_gaussian.cases("one class far ahead of the rest", points=0.5, count=2)
def _(rng):
    """The log scores are thousands apart, so only the largest is safe to subtract."""
    case = flower(rng, 1)
    case["variances"]["stem"] = rng.permutation([0.1, 2.0, 0.5][: len(case["priors"])])
    return case | dict(given={"stem": number(rng, 70, 90)})


@bayes_given_gaussian.working
def _(priors, means, variances, given):
    known = {feature: value for feature, value in given.items() if not np.isnan(value)}
    for feature in given:
        if feature not in known:
            yield f"The {feature} measurement is NaN, so it is left out."
    if not known:
        yield "With no measurements there is no evidence, so the posteriors are the priors."
        yield pd.DataFrame({"prior": priors, "posterior": priors})
        return
    logs = pd.DataFrame({"log prior": np.log(priors)})
    for feature, value in known.items():
        logs[f"{feature} {value:g}"] = log_density(value, means[feature], variances[feature])
    log_scores = logs.sum(axis="columns")
    relative = np.exp(log_scores - log_scores.max())
    yield (
        "A class's log score is the log of its prior plus the log density of each measurement, "
        "from that class's own mean and variance."
    )
    if np.exp(log_scores.max()) == 0:
        yield "This flower is so far out that, without logs, every score would underflow to 0."
    yield (
        "Subtract the largest log score from each, and undo the logs to get relative scores. "
        f"Divide those by their total, {relative.sum():.4g}."
    )
    logs["log score"] = log_scores
    yield logs.map(figure).assign(relative=relative, posterior=relative / relative.sum())


def products(priors, means, variances, given):
    scores = priors
    for feature, value in given.items():
        if not np.isnan(value):
            scores = scores * density(value, means[feature], variances[feature])
    return scores


@bayes_given_gaussian.mistake(
    "base-rate neglect",
    "That is the answer from the likelihoods alone, as if every class were equally common. Does "
    "each log score start at the log of its own class's prior?",
)
def _(priors, means, variances, given):
    return solution.bayes_given_gaussian(priors / priors, means, variances, given)


@bayes_given_gaussian.mistake(
    "forgetting to normalise",
    "Those are the scores, prior times densities, and they are not probabilities. Divide by their "
    "total.",
)
def _(priors, means, variances, given):
    return products(priors, means, variances, given)


@bayes_given_gaussian.mistake(
    "standard deviation for variance",
    "You use each variance as if it were a standard deviation. It is already squared.",
    section="The Gaussian",
)
def _(priors, means, variances, given):
    return solution.bayes_given_gaussian(priors, means, variances**2, given)


@bayes_given_gaussian.mistake(
    "pairing by position",
    "The priors have gone to the wrong classes, as `priors` is not in the same order as the "
    "tables. Look each class up by name.",
)
def _(priors, means, variances, given):
    return solution.bayes_given_gaussian(priors.set_axis(means.index), means, variances, given)


@bayes_given_gaussian.mistake(
    "NaN from a missing measurement",
    "One NaN has spread through the whole sum. Skip a measurement if `np.isnan(value)`; the test "
    "`value == np.nan` is never true.",
)
def _(priors, means, variances, given):
    if np.isnan(list(given.values())).any():
        return priors * np.nan
    return solution.bayes_given_gaussian(priors, means, variances, given)


@bayes_given_gaussian.mistake(
    "underflow",
    "Far out in the tail every score underflows to 0, and 0 / 0 is NaN. Do you multiply densities? "
    "Add log densities instead. If you already do, subtract the largest log score from all of them "
    "before you call `exp`.",
)
def _(priors, means, variances, given):
    scores = products(priors, means, variances, given)
    return scores / scores.sum()


@bayes_given_gaussian.mistake(
    "the prior without its log",
    "You add the prior itself to the log densities. Start each log score at the *log* of the "
    "prior.",
)
def _(priors, means, variances, given):
    return solution.bayes_given_gaussian(np.exp(priors), means, variances, given)


@bayes_given_gaussian.mistake(
    "stopping after the shift",
    "Your best class has exactly 1, so those are the scores relative to the best. One step is "
    "left: divide by their total.",
)
def _(priors, means, variances, given):
    answer = pd.Series(solution.bayes_given_gaussian(priors, means, variances, given))
    return answer / answer.max()


@bayes_given_gaussian.mistake(
    "a root too many",
    "You take the root of each variance. `gaussian_log_density` wants the variance itself.",
    section="The Gaussian",
)
def _(priors, means, variances, given):
    return solution.bayes_given_gaussian(priors, means, variances**0.5, given)


@bayes_given_gaussian.mistake(
    "only the last feature",
    "Only the last measurement counts in your answer. Does the score start again from the prior "
    "for each one? Each log density should be added to the score so far, inside the loop.",
)
def _(priors, means, variances, given):
    known = [(name, value) for name, value in given.items() if not np.isnan(value)]
    return solution.bayes_given_gaussian(priors, means, variances, dict(known[-1:]))


@bayes_given_gaussian.mistake(
    "stopping at a blank",
    "The measurements that come after a NaN have no effect on your answer. Only the NaN itself "
    "should be skipped. Do you leave the loop there, with `break` or `return`? `continue` carries "
    "on to the next one.",
)
def _(priors, means, variances, given):
    before = takewhile(lambda item: not np.isnan(item[1]), given.items())
    return solution.bayes_given_gaussian(priors, means, variances, dict(before))


@bayes_given_gaussian.mistake(
    "a blank filled with the mean",
    "That is the answer if a missing measurement were exactly each class's own mean, which counts "
    "as evidence for the narrow classes. Leave it out altogether.",
)
def _(priors, means, variances, given):
    blanks = [feature for feature, value in given.items() if np.isnan(value)]
    weights = priors / np.sqrt(variances[blanks]).prod(axis=1)
    return solution.bayes_given_gaussian(weights, means, variances, given)


winning_stretches = Exercise(
    "winning_stretches",
    section="A density as a likelihood",
    hints=[
        "At one point, the winner is the class with the largest log prior plus log density.",
        "Go through the points in order. Append the winner to your list only if the list is empty "
        "or its last entry is a different class.",
    ],
    equivalent={
        "log_scores = {name: np.log(prior) + gaussian_log_density(means[name], x, variances[name]) "
        "for name, prior in priors.items()}": SYMMETRY
    },
)


def ruler(rng, points):
    """A case in which a class wins twice, and priors and variances both matter; or None."""
    priors = shuffled(rng, dict(zip(CLASSES, rng.permutation([0.7, 0.2, 0.1]).tolist())))
    means = shuffled(rng, {name: number(rng, 3, 9) for name in CLASSES})
    variances = shuffled(rng, dict(zip(CLASSES, rng.permutation([0.3, 1.5, 4.0]).tolist())))
    log_scores = np.sort(
        [
            np.log(priors[c]) + solution.gaussian_log_density(points, means[c], variances[c])
            for c in CLASSES
        ],
        axis=0,
    )
    answer = solution.winning_stretches(priors, means, variances, points)
    if (log_scores[-1] - log_scores[-2]).min() < 0.01 or len(set(answer)) == len(answer):
        return None
    if answer != solution.winning_stretches(dict.fromkeys(priors, 1), means, variances, points):
        return dict(priors=priors, means=means, variances=variances, points=points.tolist())


@winning_stretches.cases("a class that wins twice", points=3, count=8)
def _(rng):
    return ruler(rng, np.arange(13))


@winning_stretches.cases("points far out in the tails", points=1, count=3)
def _(rng):
    case = ruler(rng, np.array([-200, *range(2, 11), 200]))
    if case and max(case["variances"], key=case["variances"].get) != next(iter(case["priors"])):
        return case


@winning_stretches.working
def _(priors, means, variances, points):
    log_scores = pd.DataFrame(index=points)
    for name, prior in priors.items():
        log_scores[name] = np.log(prior) + log_density(
            np.array(points), means[name], variances[name]
        )
    winners = log_scores.idxmax(axis="columns")
    yield "At each point, the winner has the highest log score: its log prior plus its log density."
    if np.exp(log_scores.max(axis="columns").min()) == 0:
        yield "Far out, every density underflows to 0, but the log scores can still be compared."
    yield log_scores.map("{:.2f}".format).assign(winner=winners).rename_axis(columns="point")
    yield f"With one entry for each unbroken stretch: {', '.join(without_repeats(list(winners)))}."


def without_repeats(winners):
    return [name for i, name in enumerate(winners) if i == 0 or winners[i - 1] != name]


@winning_stretches.mistake(
    "base-rate neglect",
    "Your winners are those with the highest density, but a common class pushes the boundary into "
    "a rare one's ground. Do you add the *log* of each class's own prior?",
)
def _(priors, means, variances, points):
    return solution.winning_stretches(dict.fromkeys(priors, 1), means, variances, points)


@winning_stretches.mistake(
    "the nearest mean",
    "Your winners are the classes with the nearest mean. The prediction depends on the priors and "
    "variances too: compare log prior plus log density, each with that class's own numbers.",
)
def _(priors, means, variances, points):
    return without_repeats([min(means, key=lambda c: abs(x - means[c])) for x in points])


@winning_stretches.mistake(
    "each class only once",
    "You list each class only once, but one can lose the lead and win it back, and then it is "
    "listed twice. Do you test with `not in`, or drop all the repeats? Compare the winner with the "
    "last entry only.",
)
def _(priors, means, variances, points):
    return list(dict.fromkeys(solution.winning_stretches(priors, means, variances, points)))


@winning_stretches.mistake(
    "one entry for each point",
    "Those are the right winners, but with an entry for every point. Add one only when the winner "
    "changes.",
)
def _(priors, means, variances, points):
    return [solution.winning_stretches(priors, means, variances, [x])[0] for x in points]


@winning_stretches.mistake(
    "underflow",
    "Far out, your winner is just the first class, as happens when every density has underflowed "
    "to 0. Do you work out the densities themselves? Compare log scores, with no `exp` on the way.",
)
def _(priors, means, variances, points):
    return without_repeats(
        [max(priors, key=lambda c: priors[c] * density(x, means[c], variances[c])) for x in points]
    )


@winning_stretches.mistake(
    "the prior without its log",
    "Those are the winners if the prior itself is added to the log density. Do you take the "
    "prior's log first?",
)
def _(priors, means, variances, points):
    raised = {name: np.exp(prior) for name, prior in priors.items()}
    return solution.winning_stretches(raised, means, variances, points)


@winning_stretches.mistake(
    "multiplying logs",
    "Those are the winners if the log density is multiplied by the prior. In logs, multiplying "
    "becomes adding: log prior plus log density.",
)
def _(priors, means, variances, points):
    def score(name, x):
        return priors[name] * solution.gaussian_log_density(x, means[name], variances[name])

    return without_repeats([max(priors, key=lambda name: score(name, x)) for x in points])


accuracy_by_feature = Exercise(
    "accuracy_by_feature",
    section="Does it work on new birds?",
    hints=[
        "Loop over `X_train.columns`, and make a new model each time round.",
        "Fit on `X_train[[column]]` and `y_train`. Then call the model's `score` with the same "
        "column of `X_test`, and `y_test`.",
    ],
)


@accuracy_by_feature.cases("two features", points=3, count=3)
def _(rng):
    X, y = garden(rng, [7, 8])
    case = dict(X_train=X[:8], y_train=y[:8], X_test=X[8:], y_test=y[8:])
    for rows, classes in [(X[:8], y[:8]), (X[8:], y[8:])]:
        if classes.nunique() < 2 or rows.groupby(classes).var(ddof=0).min(axis=None) < 0.1:
            return None
    priors, means, variances = solution.fit_gaussians(X[:8], y[:8], 0)
    for column in X:
        x = X[column].to_numpy()[:, None]
        scores = priors.to_numpy() * density(x, means[column].values, variances[column].values)
        if abs(np.log(scores[:, 0] / scores[:, 1])).min() < 0.01:
            return None
    accuracies = solution.accuracy_by_feature(**case).values()
    return case if len(set(accuracies)) == 2 else None


@accuracy_by_feature.working
def _(X_train, y_train, X_test, y_test):
    humps, accuracies = {}, []
    verdicts = pd.DataFrame({"true class": y_test})
    for feature in X_train:
        scores = pd.DataFrame(index=X_test.index)
        for name, values in X_train[feature].groupby(y_train):
            prior, mean, variance = len(values) / len(X_train), values.mean(), values.var(ddof=0)
            humps[feature, name] = dict(rows=len(values), prior=prior, mean=mean, variance=variance)
            scores[name] = prior * density(X_test[feature], mean, variance)
        predicted = scores.idxmax(axis="columns")
        verdicts[feature], verdicts[f"by {feature}"] = X_test[feature], predicted
        right = (predicted == y_test).sum()
        accuracies.append(f"{right}/{len(y_test)} = {right / len(y_test):.4g} by {feature}")
    yield f"Each feature has its own model, learnt from the {len(X_train)} training rows alone."
    yield pd.DataFrame.from_dict(humps, orient="index")
    yield "For each held-out row, a model predicts the class with the highest prior × density."
    yield verdicts
    yield f"Accuracy is the share that are right: {', and '.join(accuracies)}."


@accuracy_by_feature.mistake(
    "scoring on the training rows",
    "Those are the accuracies on the rows that the models learnt from. Score on `X_test` and "
    "`y_test`.",
)
def _(X_train, y_train, X_test, y_test):
    return solution.accuracy_by_feature(X_train, y_train, X_train, y_train)


@accuracy_by_feature.mistake(
    "training on the held-out rows",
    "Those are the accuracies of models that were fitted on the held-out rows, and so have seen "
    "the answers. Does `fit` get only `X_train` and `y_train`?",
)
def _(X_train, y_train, X_test, y_test):
    return solution.accuracy_by_feature(X_test, y_test, X_test, y_test)


@accuracy_by_feature.mistake(
    "every feature at once",
    "All your entries are the same: the accuracy of a model that sees every column. Does each "
    "model get only its own, `X_train[[column]]`?",
)
def _(X_train, y_train, X_test, y_test):
    from sklearn.naive_bayes import GaussianNB

    return dict.fromkeys(X_train, GaussianNB().fit(X_train, y_train).score(X_test, y_test))


@accuracy_by_feature.mistake(
    "counts for probabilities",
    "Those are the numbers of rows that are right. Accuracy is their share of the held-out rows.",
)
def _(X_train, y_train, X_test, y_test):
    right = solution.accuracy_by_feature(X_train, y_train, X_test, y_test)
    return {column: share * len(y_test) for column, share in right.items()}
