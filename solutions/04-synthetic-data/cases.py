"""Cases, hints and known mistakes for unit 04."""

import math
import operator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayes_course.checking.authoring import Exercise, solution

HABITS = ["never", "quit", "current"]


def labelled(rng, columns):
    """A table whose row labels have gaps, as they do after filtering."""
    data = pd.DataFrame(columns)
    return data.set_axis(np.sort(rng.choice(2 * len(data), len(data), replace=False)))


risks_from_weights = Exercise(
    "risks_from_weights",
    section="A recipe with two faults",
    hints=[
        "Treat the weights as counts of people. Each risk is out of its own group's total.",
        "Keep two dicts of running totals by group: all of its weight, and the weight whose "
        "outcome is `in outcomes`. `totals.get(group, 0)` gives 0 for a group not seen yet.",
    ],
)


def recipe(rng, wanted):
    groups = rng.permutation(["bus", "bike", "foot"])[:2].tolist()
    outcomes = rng.permutation(["early", "late", "absent"]).tolist()
    weights = {(g, o): rng.integers(1, 40) / 100 for o in outcomes for g in groups}
    return dict(weights=weights, outcomes=outcomes[:wanted])


@risks_from_weights.cases("one outcome", points=1, count=3)
def _(rng):
    return recipe(rng, 1)


@risks_from_weights.cases("several outcomes", points=1, count=3)
def _(rng):
    return recipe(rng, 2)


@risks_from_weights.cases("a group that never has the outcome", points=1, count=2)
def _(rng):
    case = recipe(rng, 1)
    del case["weights"][next(iter(case["weights"]))]
    return case


def weight_of(weights, group=None, outcomes=None):
    return sum(
        weight
        for (g, o), weight in weights.items()
        if group in (None, g) and (outcomes is None or o in outcomes)
    )


def added(numbers):
    """A sum written out, or a lone number as it is."""
    terms = " + ".join(f"{number:.4g}" for number in numbers)
    return f"{terms} = {sum(numbers):.4g}" if len(numbers) > 1 else terms


@risks_from_weights.working
def _(weights, outcomes):
    wanted = " or ".join(outcomes)
    yield "Treat the weights as counts of people: each risk is out of its own group's total."
    for group in dict.fromkeys(group for group, _ in weights):
        own = {outcome: weight for (g, outcome), weight in weights.items() if g == group}
        matching = {outcome: weight for outcome, weight in own.items() if outcome in outcomes}
        part, whole = sum(matching.values()), sum(own.values())
        if matching:
            found = f"{added(matching.values())} of that is {wanted}"
        else:
            found = f"it has no entry for {wanted}, which therefore never happens"
        yield f"The {group} group weighs {added(own.values())}, and {found}."
        yield f"So P({wanted} | {group}) = {part:.4g}/{whole:.4g} = {part / whole:.4g}."


@risks_from_weights.mistake(
    "joint for conditional",
    "Those are out of the whole recipe, so a big group looks risky just for being big. Divide by "
    "the total weight of each group.",
)
def _(weights, outcomes):
    return {g: weight_of(weights, g, outcomes) / weight_of(weights) for g, _ in weights}


@risks_from_weights.mistake(
    "forgetting to normalise",
    "Those are the matching weights themselves. Divide each by its group's total weight.",
)
def _(weights, outcomes):
    return {g: weight_of(weights, g, outcomes) for g, _ in weights}


@risks_from_weights.mistake(
    "transposed conditional",
    "That is P(group | outcome). A risk is the other way round: out of the group's own weight.",
)
def _(weights, outcomes):
    total = weight_of(weights, None, outcomes)
    return {g: weight_of(weights, g, outcomes) / total for g, _ in weights}


@risks_from_weights.mistake(
    "only one outcome",
    "Only the last of the outcomes is counted. Does each weight replace the group's running total, "
    "instead of being added to it? Or does the total go back to 0 inside the loop?",
)
def _(weights, outcomes):
    return solution.risks_from_weights(weights, outcomes[-1:])


@risks_from_weights.mistake(
    "dropping the zeros",
    "A group that never has the outcome is missing from your answer. Its risk is 0.",
)
def _(weights, outcomes):
    return {g: p for g, p in solution.risks_from_weights(weights, outcomes).items() if p}


@risks_from_weights.mistake(
    "counting the entries",
    "You counted the entries of the dict, as if they all had the same weight. Add up the weights "
    "themselves.",
)
def _(weights, outcomes):
    return solution.risks_from_weights(dict.fromkeys(weights, 1), outcomes)


pick_by_draws = Exercise(
    "pick_by_draws",
    section="From a recipe to people",
    hints=[
        "Work out where each stretch ends: the running total of the weights, divided by their sum.",
        "For each draw, go through the values in order. Take the first whose stretch ends above "
        "the draw, and `break` out of the inner loop.",
    ],
)


def dice(rng, total):
    """Three weights that add up to `total`, and the boundaries between their stretches."""
    cuts = np.sort(rng.choice(np.arange(1, total), 2, replace=False))
    values = rng.permutation(["sun", "cloud", "rain", "snow"])[:3].tolist()
    return dict(zip(values, np.diff([0, *cuts, total]).tolist())), cuts / total


def clear_draws(rng, cuts):
    """A draw inside every stretch and two more, none of them near a boundary."""
    edges = np.array([0, *cuts, 1])
    stretch = rng.permutation([0, 1, 2, *rng.integers(3, size=2)])
    return (edges[stretch] + np.diff(edges)[stretch] * rng.uniform(0.1, 0.9, 5)).round(3)


@pick_by_draws.cases("weights that add up to 1", points=1.5, count=3)
def _(rng):
    weights, cuts = dice(rng, 10)
    return dict(weights={v: w / 10 for v, w in weights.items()}, draws=clear_draws(rng, cuts))


@pick_by_draws.cases("weights that don't add up to 1", points=1, count=3)
def _(rng):
    weights, cuts = dice(rng, rng.integers(6, 20))
    return dict(weights=weights, draws=clear_draws(rng, cuts))


@pick_by_draws.cases("a draw exactly on a boundary", points=0.5, count=2)
def _(rng):
    weights, cuts = dice(rng, 16)  # sixteenths are exact, however they are added up
    return dict(weights=weights, draws=rng.permutation([0, *cuts]))


def landing(weights, ends, draws, side="right"):
    places = np.searchsorted(ends, draws, side).clip(max=len(weights) - 1)
    return [list(weights)[place] for place in places]


def stretch_ends(weights):
    return np.cumsum(list(weights.values())) / sum(weights.values())


@pick_by_draws.working
def _(weights, draws):
    total = sum(weights.values())
    stretches, so_far = {}, 0
    for value, weight in weights.items():
        stretches[value] = (so_far / total, (so_far + weight) / total)
        so_far += weight
    spans = [f"{value} from {start:.4g} to {end:.4g}" for value, (start, end) in stretches.items()]
    yield f"The weights add up to {total:.4g}, and each value's stretch is its share of that."
    yield f"Laid end to end, they run: {', '.join(spans)}."
    if any(start in draws for start, _ in stretches.values()):
        yield "A draw exactly on a boundary belongs to the stretch that starts there."
    picks = []
    for draw in draws:
        for value, (start, end) in stretches.items():
            if start <= draw < end:
                picks.append({"draw": draw, "from": start, "to": end, "pick": value})
    yield pd.DataFrame(picks, index=[""] * len(picks))


@pick_by_draws.mistake(
    "forgetting to normalise",
    "The weights add up to more than 1 here, so your first stretch swallows every draw. Divide by "
    "the sum of the weights.",
    section="A recipe with two faults",
)
def _(weights, draws):
    return landing(weights, np.cumsum(list(weights.values())), draws)


@pick_by_draws.mistake(
    "no running total",
    "Your picks are those that you would get if every stretch started at 0. Each starts where the "
    "last one ended. Do you compare the draw with a running total, which grows from one value to "
    "the next?",
)
def _(weights, draws):
    total = sum(weights.values())
    return [
        next((v for v, w in weights.items() if draw < w / total), list(weights)[-1])
        for draw in draws
    ]


@pick_by_draws.mistake(
    "not stopping at the first match",
    "A draw is below the end of its own stretch, and of every later one too. Stop at the first, "
    "with `break`.",
)
def _(weights, draws):
    return [v for draw in draws for v, end in zip(weights, stretch_ends(weights)) if draw < end]


@pick_by_draws.mistake(
    "the wrong side of a boundary",
    "A draw exactly on a boundary belongs to the stretch that starts there, but you give it to the "
    "one before. The test is `draw < end`: does yours let the two be equal?",
)
def _(weights, draws):
    return landing(weights, stretch_ends(weights), draws, side="left")


@pick_by_draws.mistake(
    "draws that land nowhere",
    "Some draws pick nothing, as if every stretch started at 0. Each starts where the last one "
    "ended. Do you compare the draw with each probability by itself, instead of with a running "
    "total?",
)
def _(weights, draws):
    total = sum(weights.values())
    below = ([v for v, w in weights.items() if draw < w / total] for draw in draws)
    return [values[0] for values in below if values]


@pick_by_draws.mistake(
    "only the first draw",
    "That is the pick for the first draw alone. Append each pick to a list, and return the list "
    "after the loop.",
)
def _(weights, draws):
    return solution.pick_by_draws(weights, draws)[0]


bayes_given_ranges = Exercise(
    "bayes_given_ranges",
    section="The course's population",
    hints=[
        "The plan is still to filter by `given`, filter again by `event`, and divide. Write a "
        "small function that filters by one dict, and use it twice.",
        "If the condition is a tuple, unpack it with `low, high = wanted`. Then filter by "
        "`> low` and by `<= high` separately.",
        "Skip a limit only if it `is None`. If no rows are left after `given`, return "
        '`float("nan")`.',
    ],
)


def patients(rng):
    return labelled(
        rng,
        {
            "age": rng.choice(np.arange(20, 80, 10), 10),
            "bmi": rng.choice(np.arange(22, 30, 1.5), 10),
            "disease": rng.choice(["yes", "no"], 10),
        },
    )


def fits(data, conditions, above=operator.gt, below=operator.le, open_ends=(None,)):
    mask = np.ones(len(data), dtype=bool)
    for column, wanted in conditions.items():
        values = data[column].to_numpy()
        if isinstance(wanted, tuple):
            for compare, limit in zip((above, below), wanted):
                if limit not in open_ends:
                    mask &= compare(values, limit)
        else:
            mask &= values == wanted
    return mask


def share(data, event, given, **reading):
    known = fits(data, given, **reading)
    return fits(data, event, **reading)[known].mean() if known.any() else math.nan


def telling(data, event, given, *misreadings):
    """The case, if its answer is not 0, 1/2 or 1, and each misreading would change it."""
    right = share(data, event, given)
    differs = all(share(data, event, given, **reading) != right for reading in misreadings)
    if 0 < right < 1 and right != 0.5 and differs:
        return dict(data=data, event=event, given=given)


@bayes_given_ranges.cases("a range with one limit", points=1.5, count=3)
def _(rng):
    limits = (rng.choice([24, 26, 27]).item(), None)[:: rng.choice([1, -1])]
    return telling(patients(rng), {"disease": "yes"}, {"bmi": limits})


@bayes_given_ranges.cases("rows exactly on the limits", points=1, count=3)
def _(rng):
    low = rng.choice([20, 30, 40]).item()
    misreadings = dict(above=operator.ge), dict(below=operator.lt)
    return telling(patients(rng), {"disease": "yes"}, {"age": (low, low + 30)}, *misreadings)


@bayes_given_ranges.cases("several columns, and a range in `event`", points=1, count=2)
def _(rng):
    data = patients(rng)
    event, given = {"age": (35, None), "bmi": (None, 27)}, {"age": (None, 65), "disease": "no"}
    # Leaving out a condition must change the answer, and so must losing one limit on age.
    answers = {share(data, event, dict([one])) for one in given.items()}
    too_old = fits(data, given | event) & ~fits(data, given)
    if len(answers | {share(data, event, given)}) == 3 and too_old.any():
        return telling(data, event, given)


@bayes_given_ranges.cases("an exact number, and an empty `given`", points=0.5, count=2)
def _(rng):
    return telling(patients(rng), {"age": rng.choice([30, 40, 50]).item()}, {})


@bayes_given_ranges.cases("a limit of 0", points=0.5, count=2)
def _(rng):
    data = labelled(rng, {"dawn": rng.integers(-4, 5, 8), "noon": rng.integers(-3, 7, 8)})
    return telling(data, {"noon": (0, None)}, {"dawn": (None, 0)}, dict(open_ends=(None, 0)))


@bayes_given_ranges.cases("no row matching `given`", points=0.5, count=2)
def _(rng):
    data = patients(rng).head(5)
    return dict(data=data, event={"disease": "yes"}, given={"age": (data["age"].max(), None)})


def words(conditions):
    parts = []
    for column, wanted in conditions.items():
        match wanted:
            case (None, high):
                parts.append(f"{column} ≤ {high}")
            case (low, None):
                parts.append(f"{column} > {low}")
            case (low, high):
                parts.append(f"{low} < {column} ≤ {high}")
            case _:
                parts.append(f"{column} = {wanted}")
    return " and ".join(parts)


def on_the_limits(data, conditions):
    """A sentence for each range that has a row exactly on one of its limits."""
    for column, wanted in conditions.items():
        if isinstance(wanted, tuple):
            fates = [
                f"a row with {column} exactly {limit} is {fate}"
                for limit, fate in zip(wanted, ["left out", "kept"])
                if limit in data[column].tolist()
            ]
            if fates:
                yield f"Mind the limits: {', and '.join(fates)}."


@bayes_given_ranges.working
def _(data, event, given):
    known = data[fits(data, given)]
    both = fits(known, event).sum()
    if any(isinstance(wanted, tuple) and 0 in wanted for wanted in given.values()):
        yield "A limit of 0 is a limit like any other: only `None` means no limit."
    yield from on_the_limits(data, given)
    if given:
        yield f"The rows with {words(given)}: {len(known)} of the {len(data)}."
    else:
        yield f"Nothing is given, so all {len(data)} rows count."
    if known.empty:
        yield "That makes 0 out of 0, which has no value: NaN."
        return
    yield f"Of those, the rows with {words(event)}: {both}."
    asked = f"P({words(event)} | {words(given)})" if given else f"P({words(event)})"
    yield f"So {asked} = {both}/{len(known)} = {both / len(known):.4g}."


@bayes_given_ranges.mistake(
    "transposed conditional",
    "That is P(given | event). Divide by the number of rows that match `given`.",
)
def _(data, event, given):
    return share(data, given, event) if fits(data, given).any() else math.nan


@bayes_given_ranges.mistake(
    "joint for conditional",
    "That is out of the whole table. Divide by the number of rows that match `given`.",
)
def _(data, event, given):
    known = fits(data, given)
    return (fits(data, event) & known).mean() if known.any() else math.nan


@bayes_given_ranges.mistake(
    "including the low limit",
    "You keep rows that are exactly on `low`. A range leaves those out: use `>`. (pandas' "
    "`between` includes both ends unless you tell it otherwise.)",
)
def _(data, event, given):
    return share(data, event, given, above=operator.ge)


@bayes_given_ranges.mistake(
    "leaving out the high limit",
    "You drop rows that are exactly on `high`. A range includes those: use `<=`.",
)
def _(data, event, given):
    return share(data, event, given, below=operator.lt)


@bayes_given_ranges.mistake(
    "the limits of Python's range",
    "You include `low` and leave out `high`, as Python's `range` does. Here it is the other way "
    "round: `> low` and `<= high`.",
)
def _(data, event, given):
    return share(data, event, given, above=operator.ge, below=operator.lt)


@bayes_given_ranges.mistake(
    "zero taken for no limit",
    "A limit of 0 is being ignored. Do you test it with `if low:`, or with `or`? Those treat 0 "
    "like None. Write `if low is not None:`, and the same for `high`.",
)
def _(data, event, given):
    return share(data, event, given, open_ends=(None, 0))


@bayes_given_ranges.mistake(
    "zero for no answer",
    'No row matches `given`, so this is 0 out of 0, which has no answer: return `float("nan")`.',
)
def _(data, event, given):
    return np.nan_to_num(share(data, event, given))


@bayes_given_ranges.mistake(
    "counting outside the condition",
    "You divide by the right rows, but count the event in the whole table. The top of the "
    "fraction must match `given` too.",
)
def _(data, event, given):
    known = fits(data, given).sum()
    return fits(data, event).sum() / known if known else math.nan


@bayes_given_ranges.mistake(
    "merging the two dicts",
    "When `event` and `given` name the same column, you count rows that are only in the range from "
    "`event`. Do you merge the dicts? That throws one range away. Filter by one dict and then by "
    "the other.",
)
def _(data, event, given):
    known = fits(data, given).sum()
    return fits(data, given | event).sum() / known if known else math.nan


@bayes_given_ranges.mistake(
    "only one limit of two",
    "When a range has both limits, only `low` has any effect. Is `high` under an `elif`? Each "
    "limit needs an `if` of its own, and must narrow the rows that the other kept.",
)
def _(data, event, given):
    def lower(wanted):
        both = isinstance(wanted, tuple) and None not in wanted
        return (wanted[0], None) if both else wanted

    return share(data, event, {column: lower(wanted) for column, wanted in given.items()})


age_band_mosaic = Exercise(
    "age_band_mosaic",
    section="The course's population",
    hints=[
        "Filter first, then draw. Join two comparisons with `&`, each in its own brackets.",
        "`figure, tiles = mosaic(rows, [first, second])` splits the width by the first column "
        "named. Return `figure`.",
    ],
    tolerance=1e-3,
)


@age_band_mosaic.observe
def _(result, case):
    """Each column's width and its tiles' heights, as shares, whatever the gaps and the order."""
    from bayes_course.checking.plots import lone_axes_of, rectangles

    columns = {}
    for x, y, width, height in rectangles(lone_axes_of(result)):
        if width > 1e-9 and height > 1e-9:
            columns.setdefault((round(x, 6), round(width, 6)), {})[round(y, 6)] = height
    across = sum(width for _, width in columns)
    shapes = sorted(
        (width / across, sorted(height / sum(tiles.values()) for height in tiles.values()))
        for (_, width), tiles in columns.items()
    )
    return {
        "column widths, narrowest first": [width for width, _ in shapes],
        "tile heights in each, shortest first": [heights for _, heights in shapes],
    }


@age_band_mosaic.cases("people inside, outside and on the limits", points=3, count=2)
def _(rng):
    low = 10 * rng.integers(3, 6).item()
    high = low + 20
    rows = []
    for habit, size in zip(HABITS, rng.choice(np.arange(2, 7), 3, replace=False)):
        ill = rng.integers(1, size)
        rows += [
            [rng.integers(low + 1, high), habit, "yes" if i < ill else "no"] for i in range(size)
        ]
    rows[rng.integers(len(rows))][0] = high
    for age in (low, low - rng.integers(1, 10), high + rng.integers(1, 10)):
        rows.append([age, str(rng.choice(HABITS)), str(rng.choice(["yes", "no"]))])
    rows = [rows[i] for i in rng.permutation(len(rows))]
    data = labelled(rng, dict(zip(["age", "smoker", "disease"], zip(*rows))))
    return dict(data=data, low=low, high=high)


@age_band_mosaic.working
def _(data, low, high):
    ages = {"age": (low, high)}
    band = data[fits(data, ages)]
    yield from on_the_limits(data, ages)
    yield f"The people with {words(ages)}: {len(band)} of the {len(data)}."
    yield "A column's width is its share of them. A tile's height is its share of its own column."
    tiles = {}
    for habit, size in band["smoker"].value_counts(ascending=True).items():
        column = band[band["smoker"] == habit]
        for disease, count in column["disease"].value_counts(ascending=True).items():
            tiles[f"smoker = {habit}, disease = {disease}"] = {
                "width": f"{size}/{len(band)} = {size / len(band):.4g}",
                "height": f"{count}/{size} = {count / size:.4g}",
            }
    yield pd.DataFrame(tiles).T


@age_band_mosaic.mistake(
    "ignoring the condition",
    "That is the mosaic of everybody. Filter by age first, and draw the rows that are left.",
)
def _(data, low, high):
    return solution.age_band_mosaic(data, 0, 200)


@age_band_mosaic.mistake(
    "transposed conditional",
    "Your columns are the values of `disease`, so the heights show P(smoker | disease). Name "
    "`smoker` first, so that it splits the width.",
)
def _(data, low, high):
    swapped = data.rename(columns={"smoker": "disease", "disease": "smoker"})
    return solution.age_band_mosaic(swapped, low, high)


@age_band_mosaic.mistake(
    "including the low limit",
    "Somebody aged exactly `low` is in your picture. The band starts above that: use `>`.",
)
def _(data, low, high):
    return solution.age_band_mosaic(data, low - 0.5, high)


@age_band_mosaic.mistake(
    "leaving out the high limit",
    "Somebody aged exactly `high` is missing from your picture. Use `<=`.",
)
def _(data, low, high):
    return solution.age_band_mosaic(data, low, high - 0.5)


@age_band_mosaic.mistake(
    "an empty figure",
    "The figure that you returned has no tiles on it. Unless you pass `ax=ax`, `mosaic` draws on "
    "a new figure of its own.",
)
def _(data, low, high):
    return Figure().subplots()


@age_band_mosaic.mistake(
    "a whole column as one truth",
    "If the error says that a truth value is ambiguous, Python was asked for one `True` or "
    "`False` about a whole column. Join two masks with `&`, each in its own brackets. `and` won't "
    "do, nor will `low < ages <= high`.",
)
def _(data, low, high):
    return data[low < data["age"] <= high]


people_to_survey = Exercise(
    "people_to_survey",
    section="How far off is a sample?",
    hints=[
        "First find how many people must match the condition. Square both sides of the rule, and "
        "get n by itself.",
        "n is 4 × p × (1 − p), divided by the square of the margin. Only `share` of the people "
        "visited count towards it. Round up once, at the very end.",
    ],
    tolerance=1e-9,
)


def plan(rng, share):
    p, margin = rng.integers(10, 45) / 100, rng.integers(20, 90) / 1000
    # Clear of a whole number, and nearer the one below, so that only rounding up is right.
    if 0.05 < 4 * p * (1 - p) / margin**2 / share % 1 < 0.45:
        return dict(p=p, margin=margin, share=share)


@people_to_survey.cases("no condition", points=1.5, count=3)
def _(rng):
    return plan(rng, 1)


@people_to_survey.cases("a condition that only some people match", points=1.5, count=3)
def _(rng):
    return plan(rng, rng.integers(5, 45) / 100)


@people_to_survey.working
def _(p, margin, share):
    matching = 4 * p * (1 - p) / margin**2
    visited = matching / share
    yield "Squaring the rule for the margin, and solving for n, gives n = 4p(1 − p)/margin²."
    yield f"Here n = 4 × {p:.4g} × {1 - p:.4g}/{margin:.4g}² = {matching:.2f}."
    if share == 1:
        yield "There is no condition, so everybody whom Ana visits counts towards n."
    else:
        yield (
            f"Only {share:.4g} of those she visits match the condition, so Ana needs "
            f"{matching:.2f}/{share:.4g}, or about {visited:.1f} people."
        )
    yield f"Rounding down would leave the margin too wide, so round up: {math.ceil(visited)}."


@people_to_survey.mistake(
    "ignoring the condition",
    "That many people must match the condition. Only `share` of those visited do, so Ana has to "
    "visit more.",
)
def _(p, margin, share):
    return solution.people_to_survey(p, margin, 1)


@people_to_survey.mistake(
    "multiplying by the share",
    "A rarer condition should call for a bigger survey, and yours gets smaller. Divide by `share`.",
)
def _(p, margin, share):
    return solution.people_to_survey(p, margin, 1 / share)


@people_to_survey.mistake(
    "not squaring the 2",
    "Your survey is half the size that it should be. Squaring the rule turns its 2 into 4.",
)
def _(p, margin, share):
    return math.ceil(2 * p * (1 - p) / margin**2 / share)


@people_to_survey.mistake(
    "rounding down",
    "You are one person short, so the margin is slightly too wide. Round up, with `math.ceil`.",
)
def _(p, margin, share):
    return solution.people_to_survey(p, margin, share) - 1


@people_to_survey.mistake(
    "rounding too early",
    "You rounded up the number who match before dividing by `share`, which adds a few needless "
    "visits. Round once, at the end.",
)
def _(p, margin, share):
    return math.ceil(solution.people_to_survey(p, margin, 1) / share)


@people_to_survey.mistake(
    "leaving out the 2",
    "Your survey is a quarter of the size that it should be. The rule has a 2 in front, which "
    "becomes 4 when you square it.",
)
def _(p, margin, share):
    return math.ceil(p * (1 - p) / margin**2 / share)


@people_to_survey.mistake(
    "not squaring the margin",
    "Squaring both sides removes the root, and squares the margin too: divide by `margin**2`.",
)
def _(p, margin, share):
    return math.ceil(4 * p * (1 - p) / margin / share)


@people_to_survey.mistake(
    "part of a person",
    "Ana can only visit whole people. Round up at the very end, with `math.ceil`.",
)
def _(p, margin, share):
    return 4 * p * (1 - p) / margin**2 / share


undo_survey_bias = Exercise(
    "undo_survey_bias",
    section="When more data doesn't help",
    hints=[
        "If 30 forms came from a kind of person who answers one time in ten, how many such people "
        "are there in the town?",
        "Divide each count by its chance, to get numbers of people. Then normalise those.",
    ],
)


def forms(rng, kinds):
    counts = rng.integers(10, 400, len(kinds)).tolist()
    chances = (rng.choice(np.arange(1, 19), len(kinds), replace=False) / 20).tolist()
    return dict(counts=dict(zip(kinds, counts)), chances=dict(zip(kinds, chances)))


@undo_survey_bias.cases("two kinds of people", points=2, count=3)
def _(rng):
    return forms(rng, ["ill", "well"])


@undo_survey_bias.cases("three kinds, in different orders", points=1, count=2)
def _(rng):
    case = forms(rng, ["young", "middle-aged", "old"])
    return case | dict(chances=dict(reversed(case["chances"].items())))


@undo_survey_bias.cases("a kind with no forms", points=1, count=2)
def _(rng):
    case = forms(rng, HABITS)
    case["counts"][HABITS[rng.integers(3)]] = 0
    return case


@undo_survey_bias.working
def _(counts, chances):
    people = {kind: count / chances[kind] for kind, count in counts.items()}
    total = sum(people.values())
    yield "Divide each kind's forms by its own chance, to get the people that they stand for."
    for kind, count in counts.items():
        if count == 0:
            yield f'No forms came from the kind "{kind}", so its share is 0.'
    yield f"That makes {total:.5g} people in all, and each kind's share is out of those."
    kinds = pd.DataFrame({"forms": counts, "chance": chances, "people": people})
    kinds["share"] = kinds["people"] / total
    yield kinds


@undo_survey_bias.mistake(
    "leaving the bias in",
    "Those are the shares of the forms, which is what Ben reported. Use `chances` to work out how "
    "many people each form stands for.",
)
def _(counts, chances):
    return solution.undo_survey_bias(counts, dict.fromkeys(counts, 1))


@undo_survey_bias.mistake(
    "applying the bias twice",
    "You multiplied by the chances, which the waiting room has already done once. Divide, so that "
    "a form from somebody who rarely answers counts for more.",
)
def _(counts, chances):
    return solution.undo_survey_bias(counts, {kind: 1 / p for kind, p in chances.items()})


@undo_survey_bias.mistake(
    "counts for probabilities",
    "Those are the numbers of people in the town. Divide each by their total, to get shares.",
)
def _(counts, chances):
    return {kind: count / chances[kind] for kind, count in counts.items()}


@undo_survey_bias.mistake(
    "forgetting to normalise",
    "Your shares add up to more than 1. Divide by the number of people that the forms stand for, "
    "not by the number of forms.",
)
def _(counts, chances):
    return {kind: count / chances[kind] / sum(counts.values()) for kind, count in counts.items()}


@undo_survey_bias.mistake(
    "pairing by position",
    "You paired the first count with the first chance, but the dicts are in different orders. Look "
    "each chance up by its key.",
)
def _(counts, chances):
    return solution.undo_survey_bias(counts, dict(zip(counts, chances.values())))
