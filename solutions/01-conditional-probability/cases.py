"""Cases, hints and known mistakes for unit 01."""

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

THEMES = [
    {"colour": ["orange", "black", "tabby"], "size": ["large", "small"], "floor": [0, 1]},
    {"drink": ["tea", "coffee", "juice"], "seat": ["window", "aisle"], "bags": [0, 2]},
    {"travel": ["bus", "bike", "foot"], "arrival": ["late", "early"], "year": [1, 2]},
]


def table(rng, rows=None):
    """A small table. Its row labels have gaps, as they do after filtering."""
    theme = THEMES[rng.integers(len(THEMES))]
    rows = rows or int(rng.integers(9, 15))
    columns = {column: rng.choice(values, rows) for column, values in theme.items()}
    return pd.DataFrame(columns, index=np.sort(rng.choice(2 * rows, rows, replace=False)))


def some_row(rng, data, *columns):
    """A condition on the columns at these positions, which at least one row matches."""
    row = data.to_dict("records")[rng.integers(len(data))]
    return {data.columns[i]: row[data.columns[i]] for i in columns}


def nobody(rng, data):
    """Two values that each occur, but never together; or None."""
    given = some_row(rng, data, 0) | some_row(rng, data, 1)
    return None if matches(data, given).any() else given


def matches(data, conditions):
    mask = np.ones(len(data), dtype=bool)
    for column, value in conditions.items():
        mask &= data[column].to_numpy() == value
    return mask


def if_anyone(data, given, answer):
    """A wrong answer from somebody who did remember the NaN."""
    return answer if matches(data, given).any() else np.nan


def first(conditions):
    return dict(list(conditions.items())[:1])


def last(conditions):
    return dict(list(conditions.items())[-1:])


def words(conditions):
    return " and ".join(v if isinstance(v, str) else f"{c} {v}" for c, v in conditions.items())


def asked(case):
    given = f" | {words(case['given'])}" if case["given"] else ""
    return f"P({words(case['event'])}{given})"


def rows_kept(data, given):
    if given:
        return (
            f"The rows that match {words(given)}: {matches(data, given).sum()} of the {len(data)}."
        )
    return f"Nothing is given, so all {len(data)} rows count."


def telling(data, event, given):
    """The case, unless its answer is 0 or 1, which too many wrong methods also give."""
    if 0 < solution.bayes_given(data, event, given) < 1:
        return dict(data=data, event=event, given=given)


bayes_given = Exercise(
    "bayes_given",
    section="Conditioning is filtering",
    hints=[
        "There are two steps. Keep the rows that match `given`; then find what share of those "
        "match `event`.",
        "`for column, value in given.items():` visits each condition. Each time round, filter the "
        "rows that you kept the time before.",
        "Filter the kept rows again by `event`, and divide the two lengths. Before dividing, "
        'return `float("nan")` if nothing was kept.',
    ],
)


@bayes_given.cases("one event and one condition", points=2)
def _(rng):
    data = table(rng)
    event, given = rng.permutation(3)[:2]
    return telling(data, some_row(rng, data, event), some_row(rng, data, given))


@bayes_given.cases("several columns in a dict", points=1)
def _(rng):
    data = table(rng, 14).assign(day=rng.choice(["Monday", "Friday"], 14))
    row = list(some_row(rng, data, 0, *rng.permutation([1, 2, 3])).items())
    event, given = dict(row[:2]), dict(row[2:])
    # Leaving out any one of the four columns must change the answer.
    readings = [(part(event), given) for part in (first, last)]
    readings += [(event, part(given)) for part in (first, last)]
    right, *wrong = (
        matches(data, e)[matches(data, g)].mean() for e, g in [(event, given), *readings]
    )
    if right not in wrong:
        return telling(data, event, given)


@bayes_given.cases("the same column in both dicts", points=0.5, count=3)
def _(rng):
    data = table(rng)
    return dict(data=data, event=some_row(rng, data, 0), given=some_row(rng, data, 0, 1))


@bayes_given.cases("an empty `given`", points=0.5, count=2)
def _(rng):
    data = table(rng)
    return telling(data, some_row(rng, data, 0), {})


@bayes_given.cases("no row matching `given`", points=1, count=2)
def _(rng):
    data = table(rng, 7)
    if given := nobody(rng, data):
        return dict(data=data, event=some_row(rng, data, 2), given=given)


@bayes_given.working
def _(data, event, given):
    known = matches(data, given).sum()
    both = (matches(data, given) & matches(data, event)).sum()
    yield rows_kept(data, given)
    if not known:
        yield "That makes 0 out of 0, which has no value: NaN."
        return
    yield f"Of those, the rows that also match {words(event)}: {both}."
    yield f"So {asked(dict(event=event, given=given))} = {both}/{known} = {both / known:.4g}."


@bayes_given.mistake(
    "transposed conditional",
    lambda case: (
        f"That is P({words(case['given'])} | {words(case['event'])}); the question asks for "
        f"{asked(case)}. Divide by the number of rows that match `given`."
    ),
    section="The order matters",
)
def _(data, event, given):
    return if_anyone(data, given, solution.bayes_given(data, given, event))


@bayes_given.mistake(
    "joint for conditional",
    lambda case: (
        f"That is the joint probability, out of all {len(case['data'])} rows. {asked(case)} is out "
        "of only the rows that match `given`."
    ),
)
def _(data, event, given):
    return if_anyone(data, given, (matches(data, event) & matches(data, given)).mean())


@bayes_given.mistake(
    "ignoring the condition",
    lambda case: (
        f"That is P({words(case['event'])}) in the whole table. Filter by `given` first, and count "
        "within the rows that are left."
    ),
)
def _(data, event, given):
    return if_anyone(data, given, matches(data, event).mean())


@bayes_given.mistake(
    "counting outside the condition",
    "You divide by the right rows, but count the event in the whole table. The top of the "
    "fraction must match `given` too.",
)
def _(data, event, given):
    return if_anyone(data, given, matches(data, event).sum() / matches(data, given).sum())


@bayes_given.mistake(
    "only the last condition",
    "Only the last column of a dict has any effect. Does your loop filter the original table each "
    "time round, instead of the rows that it kept the time before?",
    section="More than one condition",
)
def _(data, event, given):
    return solution.bayes_given(data, last(event), last(given))


@bayes_given.mistake(
    "only the first condition",
    "Only the first column of a dict has any effect, but a row must match them all. Is your "
    "`return` inside the loop, or do you take just one item from the dict?",
    section="More than one condition",
)
def _(data, event, given):
    return solution.bayes_given(data, first(event), first(given))


@bayes_given.mistake(
    "merging the two dicts",
    "When `event` and `given` name the same column, you count rows that have only the value in "
    "`event`. Do you merge the dicts? That throws one value away. A row has to match both, so "
    "filter by one dict and then by the other.",
    section="More than one condition",
)
def _(data, event, given):
    return matches(data, given | event).sum() / matches(data, given).sum()


@bayes_given.mistake(
    "zero for no answer",
    "No row matches `given`, so this is 0 out of 0. That is not a probability of 0, but no answer "
    'at all: return `float("nan")`.',
    section="More than one condition",
)
def _(data, event, given):
    return solution.bayes_given(data, event, given) if matches(data, given).any() else 0.0


@bayes_given.mistake(
    "only the last column of the condition",
    "Only the last column of `given` has any effect. Does your loop filter the original table each "
    "time round, instead of the rows that it kept the time before?",
    section="More than one condition",
)
def _(data, event, given):
    return solution.bayes_given(data, event, last(given))


@bayes_given.mistake(
    "only the last column of the event",
    "Only the last column of `event` has any effect, but a row must match them all. Does your loop "
    "start afresh each time round, instead of filtering the rows that it kept the time before?",
    section="More than one condition",
)
def _(data, event, given):
    return solution.bayes_given(data, last(event), given)


@bayes_given.mistake(
    "counts for probabilities",
    "That is the number of rows that match both dicts. Divide it by the number that match `given`.",
)
def _(data, event, given):
    return if_anyone(data, given, (matches(data, event) & matches(data, given)).sum())


distribution_given = Exercise(
    "distribution_given",
    section="Conditioning is filtering",
    hints=[
        "You already have a function that finds one of these probabilities.",
        "Loop over `data[column].unique()`. For a value `v`, the event is the dict `{column: v}`.",
    ],
)


@distribution_given.cases("every value occurring with `given`", points=2, count=3)
def _(rng):
    data = table(rng, 14)
    column, given = data.columns[0], some_row(rng, data, rng.integers(1, 3))
    if data[matches(data, given)][column].nunique() == 3 and not matches(data, given).all():
        return dict(data=data, column=column, given=given)


@distribution_given.cases("a value that never occurs with `given`", points=1, count=2)
def _(rng):
    data = table(rng)
    column, given = data.columns[0], some_row(rng, data, 1, 2)
    if 1 < data[matches(data, given)][column].nunique() < data[column].nunique():
        return dict(data=data, column=column, given=given)


@distribution_given.cases("an empty `given`", points=0.5, count=2)
def _(rng):
    data = table(rng)
    return dict(data=data, column=data.columns[rng.integers(3)], given={})


@distribution_given.cases("no row matching `given`", points=0.5, count=2)
def _(rng):
    data = table(rng, 7)
    if given := nobody(rng, data):
        return dict(data=data, column=data.columns[2], given=given)


@distribution_given.working
def _(data, column, given):
    rows = data[matches(data, given)]
    yield rows_kept(data, given)
    if rows.empty:
        yield f"Each value of {column} gets 0 out of 0, which has no answer: every entry is NaN."
        return
    counts = {value: matches(rows, {column: value}).sum() for value in data[column].unique()}
    for value, count in counts.items():
        if count == 0:
            yield f"None of them is {value}, but it occurs in `data`, so it still gets an entry: 0."
    yield f"Count each value of {column} in those rows, and divide by {len(rows)}."
    shares = pd.DataFrame({"rows": counts})
    shares["probability"] = shares["rows"] / len(rows)
    yield shares


@distribution_given.mistake(
    "transposed conditional",
    "Each of your entries is P(given | value), which is why they don't add up to 1. The value "
    "belongs before the bar, as the event.",
    section="The order matters",
)
def _(data, column, given):
    return {
        v: if_anyone(data, given, solution.bayes_given(data, given, {column: v}))
        for v in data[column].unique()
    }


@distribution_given.mistake(
    "joint for conditional",
    "Your entries are out of the whole table, so they add up to less than 1. Divide by the number "
    "of rows that match `given`.",
)
def _(data, column, given):
    return {
        v: if_anyone(data, given, matches(data, given | {column: v}).mean())
        for v in data[column].unique()
    }


@distribution_given.mistake(
    "counts for probabilities",
    "Those are counts. Divide each by the number of rows that match `given`.",
    section="Probability is counting",
)
def _(data, column, given):
    return {
        v: if_anyone(data, given, matches(data, given | {column: v}).sum())
        for v in data[column].unique()
    }


@distribution_given.mistake(
    "dropping the zeros",
    "A value is missing because no filtered row has it. Take the list of values from the whole "
    "table, before you filter.",
)
def _(data, column, given):
    return data[matches(data, given)][column].value_counts(normalize=True)


@distribution_given.mistake(
    "ignoring the condition",
    "Those are the shares in the whole table. Take the list of values from the whole table, but "
    "count within the rows that match `given`.",
)
def _(data, column, given):
    whole = solution.distribution_given(data, column, {})
    return {v: if_anyone(data, given, p) for v, p in whole.items()}


@distribution_given.mistake(
    "zero for no answer",
    "No row matches `given`, so every entry is 0 out of 0, which has no answer. Make each one "
    '`float("nan")`.',
    section="More than one condition",
)
def _(data, column, given):
    return pd.Series(solution.distribution_given(data, column, given)).fillna(0)


best_group = Exercise(
    "best_group",
    section="The order matters",
    hints=[
        "Work out one probability for each value of `column`. Which side of the bar is the value "
        "on this time?",
        "Build a dict from each value `v` to the probability of `event` given `{column: v}`. Then "
        "return the key of its largest entry.",
    ],
)


def needs_every_column(data, event, column):
    """Whether another group does best when either column of the event is left out."""
    groups = [data[column].to_numpy() == value for value in data[column].unique()]
    rates = [
        [matches(data, e)[g].mean() for g in groups] for e in (event, first(event), last(event))
    ]
    winner = np.argmax(rates[0])
    return all(partial[winner] < max(partial) for partial in rates[1:])


def contest(rng, event_columns, biggest_wins):
    data = table(rng, 14)
    event, column = some_row(rng, data, *event_columns), data.columns[0]
    if len(event) > 1 and not needs_every_column(data, event, column):
        return None
    hits = pd.Series(matches(data, event)).groupby(data[column].to_numpy())
    rates, counts = hits.mean().sort_values(), hits.sum().sort_values()
    if len(rates) < 3 or not rates.is_unique or counts.iloc[-1] == counts.iloc[-2]:
        return None
    if (rates.index[-1] == counts.index[-1]) == biggest_wins:
        return dict(data=data, event=event, column=column)


@best_group.cases("a small group that does best", points=2, count=4)
def _(rng):
    return contest(rng, [rng.integers(1, 3)], biggest_wins=False)


@best_group.cases("several columns in `event`", points=1, count=5)
def _(rng):
    return contest(rng, [1, 2], biggest_wins=True)


@best_group.working
def _(data, event, column):
    hits = pd.Series(matches(data, event), index=data.index).groupby(data[column].to_numpy())
    groups = pd.DataFrame({"rows": hits.size(), "matching": hits.sum()})
    groups["probability"] = groups["matching"] / groups["rows"]
    best, most = groups["probability"].idxmax(), groups["matching"].idxmax()
    yield (
        f"For each value of {column}, count the rows that match {words(event)}, and divide by "
        "that group's own size."
    )
    yield groups
    if most != best:
        yield f"The {most} group has the most matching rows, but they are a smaller share of it."
    highest = asked(dict(event=event, given={column: best}))
    yield f"The highest is {highest} = {groups['probability'][best]:.4g}, so the answer is {best}."


@best_group.mistake(
    "transposed conditional",
    "That group has the most rows matching `event`, but only because it is big. Do you compare "
    "counts, or P(group | event)? Compare P(event | group), each out of its own group.",
)
def _(data, event, column):
    return data[matches(data, event)][column].value_counts().idxmax()


@best_group.mistake(
    "the probability for the group",
    "That is the highest probability. The question asks which value of `column` has it.",
)
def _(data, event, column):
    return max(solution.bayes_given(data, event, {column: v}) for v in data[column].unique())


@best_group.mistake(
    "largest key, not largest value",
    "That is the group that comes last in the alphabet. Do you take `max` of a dict? That compares "
    "its keys, unless you add `key=scores.get` to compare the values.",
)
def _(data, event, column):
    return max(data[column])


@best_group.mistake(
    "only the first condition",
    "That group does best on the first column of `event` alone. A row has to match all of its "
    "columns, as in `bayes_given`.",
    section="More than one condition",
)
def _(data, event, column):
    return solution.best_group(data, first(event), column)


any_given = Exercise(
    "any_given",
    section="Two things at once",
    hints=[
        "Adding probabilities counts some rows twice. Build one mask instead, and take its mean.",
        "Filter by `given` first. For one event, start with an all-`True` mask and `&` each of its "
        "columns onto it. A comparison needs its own brackets: `mask & (rows[column] == value)`.",
        "Start another mask as all `False`, and `|` each event's mask onto it. That makes a loop "
        "inside a loop.",
    ],
)


def alternatives(rng, shapes, given_columns):
    data = table(rng, 14)
    events = [some_row(rng, data, *shape) for shape in shapes]
    given = some_row(rng, data, *given_columns)
    parts = [solution.bayes_given(data, event, given) for event in events]
    if max(parts) < solution.any_given(data, events, given) < min(1, sum(parts) - 0.01):
        return dict(data=data, events=events, given=given)


@any_given.cases("two events that overlap", points=2, count=3)
def _(rng):
    return alternatives(rng, [[0], [1]], [2])


@any_given.cases("three events, some with several columns", points=1, count=3)
def _(rng):
    return alternatives(rng, [[0, 1], [0], [1, 2]], [])


@any_given.cases("no row matching `given`", points=1, count=2)
def _(rng):
    data = table(rng, 7)
    if given := nobody(rng, data):
        return dict(data=data, events=[some_row(rng, data, 2)], given=given)


@any_given.working
def _(data, events, given):
    rows = data[matches(data, given)]
    yield rows_kept(data, given)
    if rows.empty:
        yield "That makes 0 out of 0, which has no value: NaN."
        return
    counted, counts = np.zeros(len(rows), dtype=bool), {}
    for event in events:
        hits = matches(rows, event)
        counts[words(event)] = {"matching": hits.sum(), "new": (hits & ~counted).sum()}
        counted |= hits
    yield "Count each event in those rows. A row is new only if no earlier event has counted it."
    yield pd.DataFrame(counts).T
    new = " + ".join(str(count["new"]) for count in counts.values())
    yield f"The rows that match at least one event: {new} = {counted.sum()}."
    yield f"So the probability is {counted.sum()}/{len(rows)} = {counted.mean():.4g}."


@any_given.mistake(
    "counting the overlap twice",
    "That is the sum of the events' probabilities, in which a row that matches two events is "
    "counted twice. Each row should count once, as it does in masks joined with `|`.",
)
def _(data, events, given):
    return sum(solution.bayes_given(data, event, given) for event in events)


@any_given.mistake(
    "and for or",
    "That is the share of rows that match all of the events. One is enough: join them with `|`.",
)
def _(data, events, given):
    rows = data[matches(data, given)]
    return np.all([matches(rows, event) for event in events], axis=0).mean()


@any_given.mistake(
    "ignoring the condition",
    "That is the share of the whole table. Keep only the rows that match `given` first.",
    section="Conditioning is filtering",
)
def _(data, events, given):
    return if_anyone(data, given, solution.any_given(data, events, {}))


@any_given.mistake(
    "or inside an event",
    "You accept a row that matches any one column of an event. Within a dict it has to match them "
    "all (`&`); it is only between the dicts that one is enough (`|`).",
)
def _(data, events, given):
    singles = [{column: value} for event in events for column, value in event.items()]
    return solution.any_given(data, singles, given)


@any_given.mistake(
    "joint for conditional",
    "That is out of the whole table. Divide by the number of rows that match `given`. If you take "
    "the mean of a mask, start it with the index of those rows, not of `data`.",
    section="Conditioning is filtering",
)
def _(data, events, given):
    hits = np.any([matches(data, event) for event in events], axis=0) & matches(data, given)
    return if_anyone(data, given, hits.mean())


@any_given.mistake(
    "only the last event",
    "Only the last event has any effect. Does each event's mask replace the one that you have so "
    "far, or do you start that one afresh inside the loop? Start it once, and join each event to "
    "it with `|`.",
)
def _(data, events, given):
    return solution.any_given(data, events[-1:], given)


@any_given.mistake(
    "a mask that stays False",
    "Your answer is 0, as if no row ever counted. Do you join masks with `&`, starting from all "
    "`False`? `&` can't turn a `False` into a `True`: start from all `True` for `&`, and from all "
    "`False` for `|`.",
)
def _(data, events, given):
    return if_anyone(data, given, 0.0)


@any_given.mistake(
    "zero for no answer",
    'No row matches `given`, so this is 0 out of 0, which has no answer: return `float("nan")`.',
    section="More than one condition",
)
def _(data, events, given):
    return np.nan_to_num(solution.any_given(data, events, given))


@any_given.mistake(
    "assuming independence",
    "That is 1 minus the product of the chances that each event fails, which holds only if the "
    "events have nothing to do with each other. You have the rows, so count those that match.",
)
def _(data, events, given):
    return 1 - np.prod([1 - solution.bayes_given(data, event, given) for event in events])


overall_rate = Exercise(
    "overall_rate",
    section="Putting the groups back together",
    hints=[
        "Go back to people. How many in each group match the event?",
        "Add `sizes[group] * rates[group]` over the groups, and divide by the number of people.",
        "Any arithmetic with NaN gives NaN, even multiplying by 0. Skip groups whose size is 0.",
    ],
)


def summary(rng, sizes):
    groups = rng.permutation(["north", "south", "east", "west"])[: len(sizes)].tolist()
    rates = [round(rng.uniform(0.05, 0.95), 2) if size else float("nan") for size in sizes]
    return dict(sizes=dict(zip(groups, sizes)), rates=dict(zip(groups, rates)))


@overall_rate.cases("groups of different sizes", points=2)
def _(rng):
    return summary(rng, [rng.integers(100, 900), rng.integers(2, 60), 1][: rng.integers(2, 4)])


@overall_rate.cases("the two dicts in different orders", points=1, count=2)
def _(rng):
    case = summary(rng, [rng.integers(100, 400), rng.integers(20, 60), 1])
    return case | dict(rates=dict(reversed(case["rates"].items())))


@overall_rate.cases("an empty group", points=1, count=2)
def _(rng):
    return summary(rng, rng.permutation([0, *rng.integers(5, 90, 2)]))


@overall_rate.working
def _(sizes, rates):
    for group, size in sizes.items():
        if size == 0:
            yield f"The {group} group is empty, so it adds nobody. Leave it out, with its NaN rate."
    groups = pd.DataFrame({"people": sizes, "rate": rates})
    groups = groups[groups["people"] > 0]
    groups["matching"] = groups["people"] * groups["rate"]
    matching, people = groups["matching"].sum(), groups["people"].sum()
    yield "Go back to people: a group's size times its own rate is the number who match the event."
    yield groups
    yield f"In all, {matching:.4g} of the {people} people match."
    yield f"So P(event) = {matching:.4g}/{people} = {matching / people:.4g}."


@overall_rate.mistake(
    "unweighted average",
    "That is the plain average of the rates, which gives a tiny group as much say as a huge one. "
    "Weight each rate by its group's size.",
)
def _(sizes, rates):
    return sum(rates.values()) / len(rates)


@overall_rate.mistake(
    "counts for probabilities",
    "That is the number of people who match the event. Divide it by the number of people.",
)
def _(sizes, rates):
    return solution.overall_rate(sizes, rates) * sum(sizes.values())


@overall_rate.mistake(
    "pairing by position",
    "You paired the first size with the first rate, but the dicts are in different orders. Look "
    "each rate up by its group's name.",
)
def _(sizes, rates):
    return solution.overall_rate(sizes, dict(zip(sizes, rates.values())))


@overall_rate.mistake(
    "NaN from an empty group",
    "An empty group's rate is NaN, and `0 * nan` is still NaN, which spoils the whole sum. Skip "
    "groups whose size is 0.",
)
def _(sizes, rates):
    return sum(sizes[group] * rates[group] for group in sizes) / sum(sizes.values())


@overall_rate.mistake(
    "dividing by the number of groups",
    "You divided the matching people by the number of groups. Divide by the number of people in "
    "all the groups.",
)
def _(sizes, rates):
    return solution.overall_rate(sizes, rates) * sum(sizes.values()) / len(sizes)
