"""Cases, hints and known mistakes for unit 10."""

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution


def scored(rng, positives, negatives):
    """Rows with distinct probabilities, in no order. Positive rows tend to have higher ones."""
    actual = rng.permutation([True] * positives + [False] * negatives)
    values = np.sort(rng.choice(np.arange(2, 99), len(actual), replace=False)) / 100
    ranks = np.argsort(np.argsort(rng.normal(0.7 * actual)))
    return dict(actual=actual, probabilities=values[ranks])


def tied(rng, positives, negatives):
    """The same, but one positive and one negative row share a probability."""
    case = scored(rng, positives, negatives)
    one, other = (rng.choice(np.flatnonzero(case["actual"] == kind)) for kind in (True, False))
    case["probabilities"][one] = case["probabilities"][other]
    return case


confusion_counts = Exercise(
    "confusion_counts",
    section="Which mistakes?",
    hints=[
        "Make two masks first: `actual == positive` and `predicted == positive`.",
        "Each count is the sum of those two masks joined by `&`, with `~` in front of neither, "
        "one or both. A false positive is predicted positive, but isn't.",
    ],
)


def outcomes(rng, positive, negative, counts):
    pairs = [(positive, positive), (negative, positive), (positive, negative), (negative, negative)]
    actual, predicted = rng.permutation(np.repeat(pairs, counts, axis=0)).T
    return dict(actual=actual, predicted=predicted, positive=positive)


@confusion_counts.cases("1 as the positive class", points=1, count=2)
def _(rng):
    return outcomes(rng, 1, 0, rng.permutation(5)[:4] + 1)


@confusion_counts.cases("0 as the positive class, and an empty cell", points=1, count=3)
def _(rng):
    return outcomes(rng, 0, 1, rng.permutation([0, *rng.permutation(4)[:3] + 1]))


@confusion_counts.cases("three classes, as words", points=1, count=2)
def _(rng):
    positive, negative, third = rng.permutation(["paid", "late", "lost"]).tolist()
    case = outcomes(rng, positive, negative, rng.permutation(4) + 1)
    case["actual"] = np.append(case["actual"], third)
    case["predicted"] = np.append(case["predicted"], negative)
    return case


@confusion_counts.working
def _(actual, predicted, positive):
    real, flagged, other = actual == positive, predicted == positive, f"not {positive}"
    yield f"The positive class is {positive}, and every other class is negative."
    if (~real & ~flagged & (actual != predicted)).any():
        yield "Taking one negative class for another is still a true negative."
    yield "A cell's second letter is what the model said, and its first is whether that was right."
    cells = {
        "TP": [positive, positive, (real & flagged).sum()],
        "FP": [other, positive, (~real & flagged).sum()],
        "FN": [positive, other, (real & ~flagged).sum()],
        "TN": [other, other, (~real & ~flagged).sum()],
    }
    yield pd.DataFrame.from_dict(cells, orient="index", columns=["actual", "predicted", "rows"])


@confusion_counts.mistake(
    "swapping FP and FN",
    "FP and FN have changed places. The second word is what the model said: a false positive was "
    "predicted positive, and is really negative.",
)
def _(actual, predicted, positive):
    return solution.confusion_counts(predicted, actual, positive)


@confusion_counts.mistake(
    "assuming that 1 is positive",
    "You treat 1 as the positive class, whatever `positive` says. Compare both arrays with "
    "`positive`.",
    section="What is being predicted?",
)
def _(actual, predicted, positive):
    return solution.confusion_counts(actual, predicted, 1)


@confusion_counts.mistake(
    "the matrix upside down",
    "Your positives are the negatives: TP has changed places with TN, and FP with FN. A true "
    "positive has the class `positive` in both arrays.",
)
def _(actual, predicted, positive):
    return solution.confusion_counts(actual != positive, predicted != positive, True)


@confusion_counts.mistake(
    "true negatives that must match",
    "You count a true negative only when the two classes are equal. It is enough that neither is "
    "the positive class.",
)
def _(actual, predicted, positive):
    matching = ((actual == predicted) & (actual != positive)).sum()
    return solution.confusion_counts(actual, predicted, positive) | {"TN": matching}


@confusion_counts.mistake(
    "shares for counts",
    "Those are shares of the rows, and the exercise asks for counts. Do you take a `mean`, or "
    "divide? The `sum` of a mask is its count.",
)
def _(actual, predicted, positive):
    right = solution.confusion_counts(actual, predicted, positive)
    return {key: count / len(actual) for key, count in right.items()}


@confusion_counts.mistake(
    "an empty cell left out",
    "A cell with no rows is missing from your dict. Start all four counts at 0.",
)
def _(actual, predicted, positive):
    right = solution.confusion_counts(actual, predicted, positive)
    return {key: count for key, count in right.items() if count}


@confusion_counts.mistake(
    "a mix-up of negatives as a miss",
    "You count one negative class taken for another as a false negative. No positive row was "
    "missed there, so it is a true negative.",
)
def _(actual, predicted, positive):
    right = solution.confusion_counts(actual, predicted, positive)
    mixed = ((actual != predicted) & (actual != positive) & (predicted != positive)).sum()
    return right | {"TN": right["TN"] - mixed, "FN": right["FN"] + mixed}


bayes_given_flagged = Exercise(
    "bayes_given_flagged",
    section="Out of what?",
    hints=[
        "Make the mask `flagged`. Then each answer is: filter by what is after the bar, and take "
        "the mean of what is before it.",
        "`actual[flagged]` keeps the flagged rows, and `~flagged` means not flagged.",
        "Check each condition with `.any()`. If no row matches it, that one answer is "
        '`float("nan")`.',
    ],
)


def cut(rng, offset):
    """A cutoff just at or below a row's probability, with three different answers; or None."""
    case = scored(rng, rng.integers(3, 6), rng.integers(4, 7))
    case["cutoff"] = round(rng.choice(case["probabilities"]) - offset, 3)
    answers = solution.bayes_given_flagged(**case)
    shares = [*answers.values(), 1 - answers["recall"]]
    if all(0 < share < 1 for share in shares) and len(set(np.round(shares, 6))) == 4:
        return case


@bayes_given_flagged.cases("both kinds of mistake", points=3)
def _(rng):
    return cut(rng, 0.005)


@bayes_given_flagged.cases("a probability equal to the cutoff", points=1, count=2)
def _(rng):
    return cut(rng, 0)


@bayes_given_flagged.cases("nobody flagged", points=0.5, count=2)
def _(rng):
    return scored(rng, rng.integers(1, 5), rng.integers(2, 6)) | dict(cutoff=0.99)


@bayes_given_flagged.cases("everybody flagged", points=0.25, count=2)
def _(rng):
    return scored(rng, rng.integers(1, 5), rng.integers(2, 6)) | dict(cutoff=0.01)


@bayes_given_flagged.cases("no positive rows", points=0.25, count=2)
def _(rng):
    return scored(rng, 0, 3) | dict(cutoff=float(rng.choice([0.005, 0.505, 0.995])))


def share(count, out_of):
    return f"{count}/{out_of} = {count / out_of:.4g}" if out_of else "0 out of 0, which is NaN"


@bayes_given_flagged.working
def _(actual, probabilities, cutoff):
    flagged = probabilities >= cutoff
    caught, missed = (actual & flagged).sum(), (actual & ~flagged).sum()
    equal = ", so one exactly at the cutoff is flagged too" if cutoff in probabilities else ""
    yield f"A row is flagged if its probability is at least {cutoff:g}{equal}."
    counts = pd.DataFrame(
        {
            "cleared": [(~actual & ~flagged).sum(), missed, (~flagged).sum()],
            "flagged": [(~actual & flagged).sum(), caught, flagged.sum()],
        },
        ["negative", "positive", "all"],
    )
    yield counts.assign(all=counts.sum(axis="columns"))
    yield f"Precision is P(positive | flagged): {share(caught, flagged.sum())}."
    yield f"Recall is P(flagged | positive): {share(caught, actual.sum())}."
    yield f"The risk if cleared is P(positive | not flagged): {share(missed, (~flagged).sum())}."


@bayes_given_flagged.mistake(
    "transposed conditional",
    "Precision and recall have changed places. Precision is out of the flagged rows, and recall "
    "is out of the positive rows.",
)
def _(actual, probabilities, cutoff):
    right = solution.bayes_given_flagged(actual, probabilities, cutoff)
    return right | {"precision": right["recall"], "recall": right["precision"]}


@bayes_given_flagged.mistake(
    "the miss rate for the risk",
    "Your `risk_if_cleared` is P(not flagged | positive), which is 1 minus the recall. The clerk "
    "asks the other way round: divide the misses by the number of rows that are not flagged.",
)
def _(actual, probabilities, cutoff):
    right = solution.bayes_given_flagged(actual, probabilities, cutoff)
    return right | {"risk_if_cleared": 1 - right["recall"]}


@bayes_given_flagged.mistake(
    "joint for conditional",
    "Your shares are out of all the rows. Each should be out of the rows that match its condition.",
)
def _(actual, probabilities, cutoff):
    flagged = probabilities >= cutoff
    caught, missed = (actual & flagged).mean(), (actual & ~flagged).mean()
    return dict(precision=caught, recall=caught, risk_if_cleared=missed)


@bayes_given_flagged.mistake(
    "above the cutoff only",
    "A probability equal to the cutoff is flagged too. Use `>=`.",
    section="Which mistakes?",
)
def _(actual, probabilities, cutoff):
    return solution.bayes_given_flagged(actual, probabilities, cutoff + 1e-9)


@bayes_given_flagged.mistake(
    "zero for no answer",
    "No row matches one of the conditions, so that answer is 0 out of 0. Give NaN for it, not 0.",
)
def _(actual, probabilities, cutoff):
    right = solution.bayes_given_flagged(actual, probabilities, cutoff)
    return {key: np.nan_to_num(value) for key, value in right.items()}


@bayes_given_flagged.mistake(
    "ignoring the cutoff",
    "You always cut at 0.5. Use the `cutoff` that you were given.",
    section="At what cutoff?",
)
def _(actual, probabilities, cutoff):
    return solution.bayes_given_flagged(actual, probabilities, 0.5)


@bayes_given_flagged.mistake(
    "the complement of the condition",
    "Your `risk_if_cleared` is 1 minus the precision, which is still about the flagged rows. "
    "Keep the rows that are *not* flagged, and find the share of positives.",
)
def _(actual, probabilities, cutoff):
    right = solution.bayes_given_flagged(actual, probabilities, cutoff)
    return right | {"risk_if_cleared": 1 - right["precision"]}


@bayes_given_flagged.mistake(
    "the complement",
    "Your `risk_if_cleared` is the share of the cleared rows that are negative. The risk is the "
    "share that are positive.",
)
def _(actual, probabilities, cutoff):
    right = solution.bayes_given_flagged(actual, probabilities, cutoff)
    return right | {"risk_if_cleared": 1 - right["risk_if_cleared"]}


cutoff_for_recall = Exercise(
    "cutoff_for_recall",
    section="At what cutoff?",
    hints=[
        "Try each of the probabilities as the cutoff, and work out the recall that it gives.",
        "Keep the cutoffs whose recall is `>= target`, and return the largest of them.",
    ],
)


@cutoff_for_recall.cases("a target between two recalls", points=2)
def _(rng):
    return scored(rng, 5, 4) | dict(target=float(rng.choice([0.25, 0.3, 0.45, 0.5, 0.65, 0.7])))


@cutoff_for_recall.cases("a target that is met exactly", points=1, count=3)
def _(rng):
    return scored(rng, 4, 3) | dict(target=float(rng.choice([0.25, 0.5, 0.75])))


@cutoff_for_recall.cases("repeated probabilities", points=0.5, count=2)
def _(rng):
    rows = scored(rng, 2, 2)
    return {name: np.tile(column, 2) for name, column in rows.items()} | dict(target=0.7)


@cutoff_for_recall.cases("a target of 1", points=0.5, count=2)
def _(rng):
    return tied(rng, 3, 3) | dict(target=1.0)


@cutoff_for_recall.working
def _(actual, probabilities, target):
    positives = probabilities[actual]
    cutoffs = np.unique(positives)[::-1]
    steps = pd.DataFrame({"caught": [(positives >= cutoff).sum() for cutoff in cutoffs]}, cutoffs)
    steps["recall"] = steps["caught"] / len(positives)
    yield (
        f"Recall is out of the {len(positives)} positive rows, so only their probabilities are "
        "worth trying as cutoffs. Each catches the positive rows at or above it."
    )
    if len(cutoffs) < len(positives):
        yield "Rows with equal probabilities are caught together."
    yield steps.rename_axis(columns="cutoff")
    best = steps.index[steps["recall"] >= target].max()
    yield f"The highest cutoff with a recall of at least {target:g} is {best:.4g}."


@cutoff_for_recall.mistake(
    "the lowest cutoff",
    "That cutoff meets the target by flagging every row. Of those that meet it, return the "
    "highest.",
)
def _(actual, probabilities, target):
    return probabilities.min()


@cutoff_for_recall.mistake(
    "beating the target",
    "A recall exactly equal to `target` is enough, but you go on to a lower cutoff. Do you compare "
    "them with `>`, where `>=` belongs, or ask for one row too many?",
)
def _(actual, probabilities, target):
    return solution.cutoff_for_recall(actual, probabilities, min(1, target + 1e-9))


@cutoff_for_recall.mistake(
    "ignoring the condition",
    "Your cutoff flags that share of all the rows. Recall is out of the positive rows only.",
    section="Out of what?",
)
def _(actual, probabilities, target):
    return solution.cutoff_for_recall(np.ones_like(actual), probabilities, target)


@cutoff_for_recall.mistake(
    "the recall for the cutoff",
    "That is the recall that you reach. Return the cutoff that reaches it.",
)
def _(actual, probabilities, target):
    cutoff = solution.cutoff_for_recall(actual, probabilities, target)
    return (probabilities[actual] >= cutoff).mean()


@cutoff_for_recall.mistake(
    "above the cutoff only",
    "Your cutoff is one place too low. Do you flag with `>`? A probability equal to the cutoff is "
    "flagged too, so it takes `>=`. If you pick by position, see whether that is out by one.",
    section="Which mistakes?",
)
def _(actual, probabilities, target):
    right = solution.cutoff_for_recall(actual, probabilities, target)
    return max(probabilities[probabilities < right], default=None)


@cutoff_for_recall.mistake(
    "the first cutoff that works",
    "You return the first cutoff that meets the target, but the probabilities are in no order. "
    "Return the highest one that does.",
)
def _(actual, probabilities, target):
    right = solution.cutoff_for_recall(actual, probabilities, target)
    return probabilities[probabilities <= right][0]


@cutoff_for_recall.mistake(
    "transposed conditional",
    "Your cutoff reaches the target in precision. Recall is out of the positive rows, not the "
    "flagged ones.",
    section="Out of what?",
)
def _(actual, probabilities, target):
    enough = [p for p in probabilities if actual[probabilities >= p].mean() >= target]
    return max(enough, default=None)


@cutoff_for_recall.mistake(
    "rounding down",
    "Your cutoff catches one positive row too few. If the target is not a whole number of rows, "
    "round *up*.",
)
def _(actual, probabilities, target):
    return np.sort(probabilities[actual])[::-1][int(target * actual.sum()) - 1]


auc_from_pairs = Exercise(
    "auc_from_pairs",
    section="And at every cutoff?",
    hints=[
        "Split the probabilities in two: `probabilities[actual]` and `probabilities[~actual]`.",
        "Loop over the first, and inside that over the second, adding 1, 0.5 or 0. The number of "
        "pairs is the product of the two lengths.",
    ],
)


def better_than_guessing(case):
    return case if 0.5 < solution.auc_from_pairs(**case) < 1 else None


@auc_from_pairs.cases("no ties", points=2)
def _(rng):
    return better_than_guessing(scored(rng, 3, rng.integers(4, 6)))


@auc_from_pairs.cases("a tie", points=1, count=3)
def _(rng):
    return better_than_guessing(tied(rng, 3, rng.integers(4, 6)))


@auc_from_pairs.cases("a model that is worse than guessing", points=0.5, count=2)
def _(rng):
    if case := better_than_guessing(scored(rng, 3, 4)):
        return case | dict(actual=~case["actual"])


@auc_from_pairs.cases("no positive rows", points=0.25, count=2)
def _(rng):
    return scored(rng, 0, 3)


@auc_from_pairs.cases("no negative rows", points=0.25, count=2)
def _(rng):
    return scored(rng, 3, 0)


@auc_from_pairs.working
def _(actual, probabilities):
    positives, negatives = np.sort(probabilities[actual])[::-1], np.sort(probabilities[~actual])
    pairs = len(positives) * len(negatives)
    if not pairs:
        yield f"There are no {'negative' if actual.any() else 'positive'} rows, and so no pairs."
        yield "An average over no pairs is 0 out of 0, which has no value: NaN."
        return
    yield (
        "Set each positive row against every negative row "
        f"({', '.join(f'{p:g}' for p in negatives)}). It earns 1 for a win, by having the higher "
        "probability, and a half for a tie."
    )
    steps = pd.DataFrame(index=positives)
    steps["wins"] = [(p > negatives).sum() for p in positives]
    steps["ties"] = [(p == negatives).sum() for p in positives]
    steps["losses"] = [(p < negatives).sum() for p in positives]
    steps["earns"] = steps["wins"] + steps["ties"] / 2
    yield steps.rename_axis(columns="positive row")
    earned = steps["earns"].sum()
    yield (
        f"There are {len(positives)} × {len(negatives)} = {pairs} pairs, so the AUC is "
        f"{earned:g}/{pairs} = {earned / pairs:.4g}."
    )


def over_pairs(actual, probabilities, earns):
    return earns(probabilities[actual][:, None], probabilities[~actual]).mean()


@auc_from_pairs.mistake(
    "ties as losses", "A pair with equal probabilities earns nothing from you. It should earn 0.5."
)
def _(actual, probabilities):
    return over_pairs(actual, probabilities, np.greater)


@auc_from_pairs.mistake(
    "ties as wins", "A pair with equal probabilities earns 1 from you. It should earn 0.5."
)
def _(actual, probabilities):
    return over_pairs(actual, probabilities, np.greater_equal)


@auc_from_pairs.mistake(
    "the queue reversed",
    "That is 1 minus the AUC: you reward the pairs in which the negative row is higher.",
)
def _(actual, probabilities):
    return solution.auc_from_pairs(~actual, probabilities)


@auc_from_pairs.mistake(
    "flags for probabilities",
    "You cut the probabilities at 0.5 first, which throws away their order. The AUC has no "
    "cutoff: compare the probabilities themselves.",
)
def _(actual, probabilities):
    return solution.auc_from_pairs(actual, probabilities >= 0.5)


@auc_from_pairs.mistake(
    "dividing by the rows",
    "You divide by the number of rows. Divide by the number of pairs: positives times negatives.",
)
def _(actual, probabilities):
    pairs = actual.sum() * (~actual).sum()
    return solution.auc_from_pairs(actual, probabilities) * pairs / len(actual)


@auc_from_pairs.mistake(
    "pairing with zip",
    "Each positive row meets just one negative row in your answer. Do you use `zip`, or one "
    "position for both? You need every pair: one loop inside another.",
)
def _(actual, probabilities):
    pairs = zip(probabilities[actual], probabilities[~actual])
    return np.mean([(p > n) + (p == n) / 2 for p, n in pairs])


@auc_from_pairs.mistake(
    "zero for no answer",
    "With no pairs there is no answer. Return NaN: 0 would mean that every pair is in the wrong "
    "order.",
)
def _(actual, probabilities):
    return np.nan_to_num(solution.auc_from_pairs(actual, probabilities))


@auc_from_pairs.mistake(
    "the average negative row",
    "That compares each positive row with the mean of the negative ones. Beating their mean is not "
    "beating each of them: compare every pair.",
)
def _(actual, probabilities):
    if actual.all() or not actual.any():
        return np.nan
    gaps = probabilities[actual] - probabilities[~actual].mean()
    return (gaps > 0).mean() + (gaps == 0).mean() / 2


@auc_from_pairs.mistake(
    "ties left out",
    "Those are the wins out of only the pairs that don't tie. A tie "
    "is still a pair, and earns 0.5.",
)
def _(actual, probabilities):
    gaps = probabilities[actual][:, None] - probabilities[~actual]
    return (gaps > 0).sum() / (gaps != 0).sum() if gaps.any() else np.nan


draw_roc_curve = Exercise(
    "draw_roc_curve",
    section="And at every cutoff?",
    hints=[
        "Build two lists, one for across and one for up, each starting with 0. Then go through "
        "the distinct probabilities from the highest to the lowest.",
        "For each cutoff make the mask `flagged`. Across is its mean among the negative rows, "
        "and up is its mean among the positive rows.",
        "Finish with `fig, ax = plt.subplots()`, `ax.plot(across, up)` and `return ax`.",
    ],
    floor=1e-4,
)


@draw_roc_curve.observe
def _(result, case):
    """The ends and corners of the curve. Points along a straight stretch add nothing to it."""
    from bayes_course.checking.plots import axes_of, curves

    lines = axes_of(result).lines
    points, in_order = set(), []
    for i, curve in enumerate(curves(result)):
        xs, ys = [x for x, _ in curve], [y for _, y in curve]
        if len(curve) > 1:
            full_width, full_height = (max(v) - min(v) > 0.99 for v in (xs, ys))
            diagonal = full_width and all(abs(x - y) < 1e-6 for x, y in curve)
            rule = (full_width and len(set(ys)) == 1) or (full_height and len(set(xs)) == 1)
            if diagonal or rule:
                continue
            if i < len(lines) and lines[i].get_linestyle() != "None":
                path = [(round(x, 5), round(y, 5)) for x, y in curve if x == x and y == y]
                in_order.append(sorted(path) in (path, path[::-1]))
        points |= {(round(x, 5), round(y, 5)) for x, y in curve if x == x and y == y}
    corners = []
    for x, y in sorted(points):
        if len(corners) > 1:
            (x0, y0), (x1, y1) = corners[-2:]
            if abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < 1e-4:
                corners.pop()
        corners.append((x, y))
    joined = "no line" if not in_order else "in order" if all(in_order) else "out of order"
    return {"corners of the curve": corners, "joined": joined}


@draw_roc_curve.cases("a tie between a positive and a negative row", points=4, count=3)
def _(rng):
    """A lone positive row heads the queue and a lone negative one ends it, so both ends show."""
    case = tied(rng, rng.integers(3, 5), 5)
    order = np.argsort(case["probabilities"])
    actual, values = case["actual"][order], case["probabilities"][order]
    if actual[-1] and not actual[0] and values[0] < values[1] and values[-2] < values[-1]:
        return better_than_guessing(case)


@draw_roc_curve.working
def _(actual, probabilities):
    positives, negatives = probabilities[actual], probabilities[~actual]
    yield (
        "Start at (0, 0), with nobody flagged, and lower the cutoff to each probability in turn. "
        f"Across is the share of the {len(negatives)} negative rows that are flagged, and up is "
        f"the share of the {len(positives)} positive rows."
    )
    for p in np.intersect1d(positives, negatives):
        yield f"A positive and a negative row tie at {p:g}, so they make one slanting step."
    cutoffs = np.unique(probabilities)[::-1]
    steps = pd.DataFrame(index=["(start)", *(f"{cutoff:g}" for cutoff in cutoffs)])
    steps["negatives flagged"] = [0, *((negatives >= cutoff).sum() for cutoff in cutoffs)]
    steps["positives flagged"] = [0, *((positives >= cutoff).sum() for cutoff in cutoffs)]
    steps["across"] = steps["negatives flagged"] / len(negatives)
    steps["up"] = steps["positives flagged"] / len(positives)
    yield steps.rename_axis(columns="cutoff")
    yield "Join the points in this order. The corners are the line's two ends and its turns."


def plotted(across, up):
    import matplotlib.pyplot as plt

    ax = plt.subplots()[1]
    ax.plot(across, up)
    return ax


def flags(probabilities):
    """One row of flags for each cutoff, starting with nobody flagged."""
    return probabilities >= np.array([2, *np.unique(probabilities)[::-1]])[:, None]


def rates(actual, flagged):
    return flagged[:, ~actual].mean(axis=1), flagged[:, actual].mean(axis=1)


@draw_roc_curve.mistake(
    "swapping the axes",
    "Your curve is mirrored in the diagonal. The false positive rate, among the negative rows, "
    "goes across; recall, among the positive rows, goes up.",
)
def _(actual, probabilities):
    return plotted(*rates(~actual, flags(probabilities)))


@draw_roc_curve.mistake(
    "no starting point",
    "Your curve does not start at (0, 0). Even the highest probability flags a row, so add the "
    "point where nobody is flagged yourself.",
)
def _(actual, probabilities):
    return plotted(*rates(actual, flags(probabilities)[1:]))


@draw_roc_curve.mistake(
    "above the cutoff only",
    "Your curve never reaches (1, 1). Do you flag with `>`, or stop before the lowest probability? "
    "Every probability is a cutoff, and one equal to the cutoff is flagged.",
)
def _(actual, probabilities):
    return plotted(*rates(actual, flags(probabilities)[:-1]))


@draw_roc_curve.mistake(
    "splitting a tie",
    "You take one step for each row, but no cutoff can part rows with equal probabilities. Loop "
    "over the distinct probabilities, so that a tie makes one slanting step.",
)
def _(actual, probabilities):
    return plotted(*rates(actual, flags(probabilities - 1e-9 * np.arange(len(actual)))))


@draw_roc_curve.mistake(
    "splitting a tie the other way",
    "Your curve turns a corner at a tie. Rows with equal probabilities are flagged together, in "
    "one slanting step: loop over the distinct probabilities, not over the rows.",
)
def _(actual, probabilities):
    return plotted(*rates(actual, flags(probabilities + 1e-9 * np.arange(len(actual)))))


@draw_roc_curve.mistake(
    "counts for probabilities",
    "You plot the numbers of false and true positives. Divide them by the numbers of negative and "
    "of positive rows, so that the curve ends at (1, 1).",
)
def _(actual, probabilities):
    flagged = flags(probabilities)
    return plotted(flagged[:, ~actual].sum(axis=1), flagged[:, actual].sum(axis=1))


@draw_roc_curve.mistake(
    "points out of order",
    "Your points are right, but the line doubles back. `ax.plot` joins them in the order given, "
    "so after (0, 0) take the cutoffs from the highest to the lowest.",
)
def _(actual, probabilities):
    return plotted(*rates(actual, np.roll(flags(probabilities)[::-1], 1, axis=0)))


@draw_roc_curve.mistake(
    "points not joined",
    "Your points are right. Join them with a line, using `ax.plot`.",
)
def _(actual, probabilities):
    ax = plotted(*rates(actual, flags(probabilities)))
    ax.lines[0].set(linestyle="None", marker="o")
    return ax


out_of_fold_rates = Exercise(
    "out_of_fold_rates",
    section="On which rows?",
    hints=[
        "Take one row at a time, with `zip(groups, folds)`. Which rows may its prediction use?",
        "Its training rows are `folds != fold`. Join that mask with `groups == group`, and take "
        "the mean of `actual` in those rows.",
        "If the joined mask has no `True` in it, take the mean over the training rows instead.",
    ],
)


def dealt(rng):
    """Rows in three folds, with each group in at least two of them; or None."""
    folds = rng.permutation(np.arange(rng.integers(8, 11)) % 3)
    groups = rng.choice(["car", "home"], len(folds))
    actual = rng.random(len(folds)) < 0.5
    parts = [groups == name for name in ("car", "home")]
    if all(len(set(folds[part])) > 1 and len(set(actual[part])) > 1 for part in parts):
        return dict(groups=groups, actual=actual, folds=folds)


@out_of_fold_rates.cases("every group among the training rows", points=3)
def _(rng):
    return dealt(rng)


@out_of_fold_rates.cases("a group that is in one fold only", points=2, count=3)
def _(rng):
    if case := dealt(rng):
        case["groups"][0] = "boat"
        share = case["actual"][case["folds"] != case["folds"][0]].mean()
        return case if 0 < share != case["actual"].mean() else None


@out_of_fold_rates.working
def _(groups, actual, folds):
    yield "A row's training rows are those in all the other folds."
    yield "Its rate is the share of positives among the training rows of its own group."
    steps = []
    for group, fold in zip(groups, folds):
        counted = (folds != fold) & (groups == group)
        if not counted.any():
            yield f"There is no {group} outside fold {fold}, so that row uses every training row."
            counted = folds != fold
        steps.append([group, fold, counted.sum(), actual[counted].sum(), actual[counted].mean()])
    yield pd.DataFrame(steps, columns=["group", "fold", "rows used", "positives", "rate"])


def looked_up(groups, actual, trainings, fallback=None):
    answers = []
    for group, training in zip(groups, trainings):
        alike = actual[training & (groups == group)]
        otherwise = actual[training].mean() if fallback is None else fallback
        answers.append(alike.mean() if len(alike) else otherwise)
    return answers


@out_of_fold_rates.mistake(
    "scoring on the training rows",
    "You learn each group's rate from all the rows, so every row has helped to predict itself. "
    "Leave out the row's own fold.",
)
def _(groups, actual, folds):
    return [actual[groups == group].mean() for group in groups]


@out_of_fold_rates.mistake(
    "training on the held-out rows",
    "You learn from the row's own fold. That is the one to leave out: train on `folds != fold`.",
)
def _(groups, actual, folds):
    return looked_up(groups, actual, folds[:, None] == folds)


@out_of_fold_rates.mistake(
    "leaving out one row",
    "You leave out only the row itself. Its whole fold is held out with it.",
)
def _(groups, actual, folds):
    return solution.out_of_fold_rates(groups, actual, np.arange(len(folds)))


@out_of_fold_rates.mistake(
    "answers in fold order",
    "The rates are right, but they are listed fold by fold. Put each in its own row's position.",
)
def _(groups, actual, folds):
    answers = np.array(solution.out_of_fold_rates(groups, actual, folds))
    return answers[np.argsort(folds, kind="stable")]


@out_of_fold_rates.mistake(
    "a leak in the fallback",
    "For an unseen group you use the share of positives in all the rows, which includes the "
    "held-out ones. The fallback must come from the training rows too.",
)
def _(groups, actual, folds):
    return looked_up(groups, actual, folds[:, None] != folds, actual.mean())


@out_of_fold_rates.mistake(
    "no fallback",
    "No training row is in this row's group, so the mean is NaN. Use the share of positives among "
    "all of its training rows.",
)
def _(groups, actual, folds):
    return looked_up(groups, actual, folds[:, None] != folds, np.nan)


@out_of_fold_rates.mistake(
    "zero for no answer",
    "You give 0 when no training row is in the group, as if such a loan could not default. Use "
    "the share of positives among all of its training rows.",
)
def _(groups, actual, folds):
    return looked_up(groups, actual, folds[:, None] != folds, 0.0)


@out_of_fold_rates.mistake(
    "joint for conditional",
    "You divide by all the training rows. Divide by those in the row's group.",
)
def _(groups, actual, folds):
    shares = solution.out_of_fold_rates(groups, actual, folds)
    sizes = [(groups[folds != fold] == group).mean() for group, fold in zip(groups, folds)]
    return [share * (size or 1) for share, size in zip(shares, sizes)]


@out_of_fold_rates.mistake(
    "only two folds",
    "That is the answer if fold 0 learns only from fold 1, and the "
    "rest only from fold 0. There may "
    "be any number of folds, and a row learns from all but its own.",
)
def _(groups, actual, folds):
    rates = []
    for group, fold in zip(groups, folds):
        training = folds == (1 if fold == 0 else 0)
        alike = training & (groups == group)
        rates.append(actual[alike if alike.any() else training].mean())
    return rates
