"""Cases, hints and known mistakes for unit 12."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

OUTCOMES = ["repay", "default", "late", "early"]


def record(rng, n):
    """What a model said of `n` loans, all different, and what happened."""
    said = rng.choice(np.arange(1, 100), n, replace=False) / 100
    return said, rng.random(n) < said


def shares(rng, names):
    """Probabilities in twentieths, none of them 0, that add up to 1."""
    cuts = np.sort(rng.choice(np.arange(1, 20), len(names) - 1, replace=False))
    return dict(zip(names, np.diff([0, *cuts, 20]) / 20))


def backwards(mapping):
    return dict(reversed(mapping.items()))


def normalised(joint):
    return {name: value / sum(joint.values()) for name, value in joint.items()}


brier_skill = Exercise(
    "brier_skill",
    section="Checking without the truth",
    hints=[
        "You need two Brier scores. The lazy model says `happened.mean()` about every loan.",
        "A Brier score is the mean of `(probability - happened) ** 2`. Check whether the lazy "
        "model's is 0 before you divide by it.",
    ],
    floor=2e-6,
    equivalent={
        "lazy = np.mean((happened - happened.mean()) ** 2)": "Squaring removes the sign.",
        "return 1 - np.mean((happened - said) ** 2) / lazy": "Squaring removes the sign.",
    },
)


@brier_skill.cases("a useful model", points=1.5, count=3)
def _(rng):
    said, happened = record(rng, rng.choice([5, 7]))
    if 0.05 < solution.brier_skill(said, happened) < 0.95:
        return dict(said=said, happened=happened)


@brier_skill.cases("a model that does worse than the base rate", points=1, count=2)
def _(rng):
    said, happened = record(rng, 5)
    if solution.brier_skill(said, ~happened) < -0.05:
        return dict(said=said, happened=~happened)


@brier_skill.cases("all the outcomes the same", points=0.5, count=2)
def _(rng):
    return dict(said=record(rng, 4)[0], happened=np.full(4, rng.random() < 0.5))


@brier_skill.working
def _(said, happened):
    base_rate = happened.mean()
    yield (
        f"{happened.sum()} of the {len(said)} loans defaulted, so the lazy model says "
        f"{base_rate:.4g} about every loan."
    )
    if base_rate in (0, 1):
        yield "It is never wrong, so its Brier score is 0 and there is nothing to compare: NaN."
        return
    model, lazy = (said - happened) ** 2, (base_rate - happened) ** 2
    yield "Write each outcome as 1 or 0, subtract it from the probability, and square the result."
    yield pd.DataFrame(
        {
            "said": said,
            "happened": happened.astype(int),
            "model's square": model,
            "lazy square": lazy,
        }
    )
    yield (
        "The Brier scores are the means of the last two columns, so the skill is "
        f"1 - {model.mean():.4g}/{lazy.mean():.4g} = {1 - model.mean() / lazy.mean():.4g}."
    )


@brier_skill.mistake(
    "the score for the skill",
    "That is the model's Brier score. Divide it by the lazy model's, and take the result from 1.",
)
def _(said, happened):
    return np.mean((said - happened) ** 2)


@brier_skill.mistake(
    "a coin for the base rate",
    "Your lazy model says 0.5 about every loan. It should say the base rate, `happened.mean()`, "
    "which is harder to beat.",
)
def _(said, happened):
    return 1 - np.mean((said - happened) ** 2) / 0.25


@brier_skill.mistake(
    "forgetting to square",
    "You average the sizes of the errors. The Brier score averages their squares.",
)
def _(said, happened):
    return 1 - np.abs(said - happened).mean() / (2 * happened.var() or np.nan)


@brier_skill.mistake(
    "dividing by zero",
    "The lazy model's score is 0 here, and NumPy divides by it to give infinity. Test for that "
    'first, and return `float("nan")`.',
)
def _(said, happened):
    return 1 - np.mean((said - happened) ** 2) / happened.var()


@brier_skill.mistake(
    "the ratio for the skill",
    "That is the model's Brier score over the lazy model's. The skill is 1 minus it.",
)
def _(said, happened):
    return 1 - solution.brier_skill(said, happened)


@brier_skill.mistake(
    "the base rate from the model",
    "Your lazy model says the mean of `said`. The base rate is the share that really defaulted, "
    "`happened.mean()`.",
)
def _(said, happened):
    return 1 - np.mean((said - happened) ** 2) / np.mean((said.mean() - happened) ** 2)


@brier_skill.mistake(
    "squaring the mean",
    "You average the errors and then square, so they cancel. Square each one first: "
    "`np.mean((said - happened) ** 2)`.",
)
def _(said, happened):
    return 1 - np.mean(said - happened) ** 2 / (happened.var() or np.nan)


bayes_given_new_prior = Exercise(
    "bayes_given_new_prior",
    section="When the base rate changes",
    hints=[
        "The posterior has the old prior multiplied into it. Take that out before you put the new "
        "one in.",
        "For each class, work out `posterior[c] / old_prior[c] * new_prior[c]`. Then divide each "
        "result by the total of them all.",
    ],
)


def moved(rng, n):
    case = {name: shares(rng, OUTCOMES[:n]) for name in ("posterior", "old_prior", "new_prior")}
    mixes = [list(mix.values()) for mix in case.values()]
    if all(mix != mix[::-1] and mixes.count(mix) == 1 for mix in mixes):
        return case


@bayes_given_new_prior.cases("two classes", points=2)
def _(rng):
    return moved(rng, 2)


@bayes_given_new_prior.cases("more classes, in different orders", points=2)
def _(rng):
    if case := moved(rng, rng.integers(3, 5)):
        return case | dict(new_prior=backwards(case["new_prior"]))


@bayes_given_new_prior.cases("probabilities of 0", points=1, count=2)
def _(rng):
    if case := moved(rng, 4):
        return case | dict(
            posterior=shares(rng, OUTCOMES[:3]) | {"early": 0.0},
            new_prior=shares(rng, ["repay", "default"]) | {"late": 0.0, "early": 0.0},
        )


@bayes_given_new_prior.working
def _(posterior, old_prior, new_prior):
    table = pd.DataFrame({"said": posterior, "old prior": old_prior})
    table["likelihood"] = table["said"] / table["old prior"]
    table["new prior"] = pd.Series(new_prior)
    table["joint"] = table["likelihood"] * table["new prior"]
    evidence = table["joint"].sum()
    yield "Divide what the model said by the old prior. The result can stand in for the likelihood."
    yield f"Multiply by the new prior, and divide each joint by their total, {evidence:.4g}."
    if (table["joint"] == 0).any():
        yield "A class that the model or the new prior gives 0 stays at 0."
    yield table.assign(posterior=table["joint"] / evidence)


@bayes_given_new_prior.mistake(
    "two priors at once",
    "You multiply by the new prior, but the old one is still inside the posterior. Divide it out. "
    "(Only when the old priors are all equal can you get away without.)",
)
def _(posterior, old_prior, new_prior):
    return normalised({c: posterior[c] * new_prior[c] for c in posterior})


@bayes_given_new_prior.mistake(
    "forgetting to normalise",
    "Those are the joints, and they don't add up to 1. Divide each by their total.",
)
def _(posterior, old_prior, new_prior):
    return {c: posterior[c] / old_prior[c] * new_prior[c] for c in posterior}


@bayes_given_new_prior.mistake(
    "swapping the priors",
    "You divide by the new prior and multiply by the old. A class that has become rarer should "
    "become less probable: it is the other way round.",
)
def _(posterior, old_prior, new_prior):
    return solution.bayes_given_new_prior(posterior, new_prior, old_prior)


@bayes_given_new_prior.mistake(
    "base-rate neglect",
    "You take the old prior out, but never put the new one in. Multiply by it before normalising.",
)
def _(posterior, old_prior, new_prior):
    return normalised({c: posterior[c] / old_prior[c] for c in posterior})


@bayes_given_new_prior.mistake(
    "pairing by position",
    "The dicts are in different orders, and you paired their values by position. Look each one up "
    "by the name of its class.",
)
def _(posterior, old_prior, new_prior):
    paired = dict(zip(posterior, new_prior.values()))
    return solution.bayes_given_new_prior(posterior, old_prior, paired)


draw_reliability = Exercise(
    "draw_reliability",
    section="Checking without the truth",
    hints=[
        "`for low, high in zip(edges, edges[1:]):` visits each bin. Make a mask of its loans.",
        "The mask is `(said >= low) & (said < high)`, but the last bin also takes `said == 1`. If "
        "`mask.any()`, the point is `said[mask].mean()` across and `happened[mask].mean()` up.",
        "Start with `fig, ax = plt.subplots()`, call `ax.plot(xs, ys, 'o-')`, and `return ax`.",
    ],
)


@draw_reliability.observe
def _(result, case):
    from bayes_course.checking.plots import curves

    points = {}
    for curve in curves(result):
        curve = [(x, y) for x, y in curve if None not in (x, y) and x == x and y == y]
        # A bin's point is never on the diagonal, and guide lines run from side to side.
        if len(curve) == 2 and any({a, b} == {0, 1} for a, b in zip(*curve)):
            continue
        points |= {(round(x, 5), round(y, 5)): [x, y] for x, y in curve if abs(x - y) > 1e-9}
    return [points[key] for key in sorted(points)]


def binned(said, happened, edges, right=False):
    """(The middle, the mean probability, the share that happened) of each bin with loans in it."""
    bins = np.digitize(said, edges[1:-1], right=right)
    return [
        ((edges[i] + edges[i + 1]) / 2, said[bins == i].mean(), happened[bins == i].mean())
        for i in np.unique(bins)
    ]


def drawn(points):
    _, ax = plt.subplots()
    ax.plot(*zip(*points), "o-")
    return ax


def diagram(said, happened, edges):
    points = binned(said, happened, edges)
    if len(points) == 3 and all(abs(x - y) > 0.01 and abs(x - m) > 0.005 for m, x, y in points):
        return dict(said=said, happened=happened, edges=edges)


@draw_reliability.cases("loans in every bin", points=2, count=2)
def _(rng):
    said, happened = record(rng, 9)
    edges = [0, int(rng.integers(2, 4)) / 10, int(rng.integers(5, 8)) / 10, 1]
    if not np.isin(said, edges).any():
        return diagram(said, happened, edges)


@draw_reliability.cases("an empty bin, and probabilities on the edges", points=2, count=2)
def _(rng):
    said = rng.permutation([0, 0.5, 0.75, 1, *rng.integers([1, 51, 76], [25, 75, 100]) / 100])
    return diagram(said, rng.random(7) < 0.5, [0, 0.25, 0.5, 0.75, 1])


@draw_reliability.working
def _(said, happened, edges):
    if np.isin(said, edges).any():
        yield "A probability on an edge goes in the bin above it, but 1 goes in the last bin."
    points = {}
    for low, high in pairwise(edges):
        name = f"{low:g} to {high:g}"
        inside = (said >= low) & (said < high) if high < 1 else said >= low
        if not inside.any():
            yield f"The bin from {name} is empty, so it gets no point."
            continue
        points[name] = {
            "said": ", ".join(f"{p:g}" for p in np.sort(said[inside])),
            "defaulted": f"{happened[inside].sum()} of {inside.sum()}",
            "across": said[inside].mean(),
            "up": happened[inside].mean(),
        }
    yield "A bin's point has the mean of its `said` across, and the share that defaulted up."
    yield pd.DataFrame.from_dict(points, orient="index").rename_axis(columns="bin")


@draw_reliability.mistake(
    "the middle of the bin",
    "Your points stand at the middles of the bins. Put each at the mean of the probabilities in "
    "its bin, which is what the model really promised.",
)
def _(said, happened, edges):
    return drawn((middle, y) for middle, _, y in binned(said, happened, edges))


@draw_reliability.mistake(
    "swapping the axes",
    "Your axes are swapped. What the model said goes across, and what happened goes up.",
)
def _(said, happened, edges):
    return drawn((y, x) for _, x, y in binned(said, happened, edges))


@draw_reliability.mistake(
    "edges in the bin below",
    "A probability exactly on an edge has gone into the bin below it. Use `>=` at a bin's low end "
    "and `<` at its high end.",
)
def _(said, happened, edges):
    return drawn((x, y) for _, x, y in binned(said, happened, edges, right=True))


@draw_reliability.mistake(
    "losing the certain cases",
    "A probability of exactly 1 has fallen out of your last bin. Naive Bayes gives many of those, "
    "and they are the promises that most need checking.",
)
def _(said, happened, edges):
    return drawn((x, y) for _, x, y in binned(said[said < 1], happened[said < 1], edges))


@draw_reliability.mistake(
    "a bin for 1 alone",
    "A probability of exactly 1 has a bin to itself. It belongs with the others in the last bin.",
)
def _(said, happened, edges):
    return drawn((x, y) for _, x, y in binned(said, happened, [*edges, 2]))


@draw_reliability.mistake(
    "edges in both bins",
    "A probability exactly on an edge is counted in the bins on both sides. Use `<` at the high "
    "end of every bin but the last.",
)
def _(said, happened, edges):
    masks = [(said >= low) & (said <= high) for low, high in pairwise(edges)]
    return drawn((said[mask].mean(), happened[mask].mean()) for mask in masks if mask.any())


@draw_reliability.mistake(
    "bins open at the low end",
    "Your bins leave out their low edge, as `pd.cut` does by default, so 0 is lost and the "
    "other edges go to the bin below. Use `>=` at the low end and `<` at the high end, and put "
    "1 in the last bin.",
)
def _(said, happened, edges):
    return drawn((x, y) for _, x, y in binned(said[said > 0], happened[said > 0], edges, True))


recalibrate_by_neighbours = Exercise(
    "recalibrate_by_neighbours",
    section="Repairing the probabilities",
    hints=[
        "Take one new probability `p` at a time. `np.abs(said - p)` is how far off each loan is.",
        "The first `k` entries of `np.argsort(distances)` are the positions of the neighbours. Use "
        "them to pick from `happened`, and take the mean.",
    ],
    equivalent={
        "return [happened[np.argsort(np.abs(p - said))[:k]].mean() for p in new]": (
            "A distance is the same in both directions."
        )
    },
)


def neighbourhood(rng, k, new):
    said, happened = record(rng, 8)
    distances = np.sort(np.abs(said - np.array(new)[:, None]))
    if (distances[:, k] - distances[:, k - 1]).min() > 0.005:
        case = dict(said=said, happened=happened, new=new, k=k)
        if len(set(solution.recalibrate_by_neighbours(**case))) > 1:
            return case


@recalibrate_by_neighbours.cases("several neighbours", points=2, count=5)
def _(rng):
    return neighbourhood(rng, int(rng.integers(2, 6)), record(rng, 3)[0].tolist())


@recalibrate_by_neighbours.cases("one neighbour, and new values of 0 and 1", points=1, count=2)
def _(rng):
    return neighbourhood(rng, 1, [1.0, *record(rng, 2)[0].tolist(), 0.0])


@recalibrate_by_neighbours.working
def _(said, happened, new, k):
    loans = "the loan" if k == 1 else f"the {k} loans"
    yield f"For each new probability, find {loans} whose `said` is closest to it, above or below."
    yield "The answer is the share of those neighbours that defaulted."
    steps = []
    for p in new:
        nearest = np.argsort(np.abs(said - p))[:k]
        neighbours = ", ".join(f"{value:g}" for value in said[nearest])
        defaults = happened[nearest].sum()
        steps.append([neighbours, f"{defaults} of {k}", defaults / k])
    yield pd.DataFrame(steps, new, ["neighbours", "defaulted", "share"]).rename_axis(columns="new")


@recalibrate_by_neighbours.mistake(
    "signed distances",
    "Your answers all come from the loans at one end of the scale, whatever the new probability "
    "is. Do you sort by `np.abs(said - p)`? Without the `abs`, a large negative difference looks "
    "nearest.",
)
def _(said, happened, new, k):
    return [happened[np.argsort(said - p)[:k]].mean() for p in new]


@recalibrate_by_neighbours.mistake(
    "averaging the promises",
    "You average what the model said about the neighbours, which just repeats its opinion. "
    "Average what happened to them.",
)
def _(said, happened, new, k):
    return solution.recalibrate_by_neighbours(said, said, new, k)


@recalibrate_by_neighbours.mistake(
    "counts for probabilities",
    "Those are the numbers of neighbours that defaulted. Divide by `k`.",
)
def _(said, happened, new, k):
    return [k * share for share in solution.recalibrate_by_neighbours(said, happened, new, k)]


@recalibrate_by_neighbours.mistake(
    "the furthest loans",
    "Those answers come from the loans furthest away. Do you sort in reverse, or take the wrong "
    "end? `np.argsort` puts the smallest distances first, so the neighbours are its `[:k]`.",
)
def _(said, happened, new, k):
    return [happened[np.argsort(np.abs(said - p))[-k:]].mean() for p in new]


cheapest_action = Exercise(
    "cheapest_action",
    section="From a probability to a decision",
    hints=[
        "An action's expected cost is the sum, over the outcomes, of probability times cost.",
        "Build a dict from each action to its expected cost. `min(expected, key=expected.get)` "
        "gives the key of its smallest value.",
    ],
)
ACTIONS = ["lend", "refuse", "guarantor", "deposit", "lend half", "interview"]


def for_the_likeliest(posterior, costs):
    likeliest = max(posterior, key=posterior.get)
    return min(costs, key=lambda action: costs[action][likeliest])


def unweighted(posterior, costs):
    return min(costs, key=lambda action: sum(costs[action].values()))


def by_position(posterior, costs):
    return min(costs, key=lambda a: np.dot(list(posterior.values()), list(costs[a].values())))


def decision(rng, n, order, tempting):
    """A case with a clear winner, which the `tempting` method doesn't find."""
    posterior = shares(rng, OUTCOMES[:n])
    costs = {
        action: order(dict(zip(posterior, rng.integers(-20, 60, n))))
        for action in rng.permutation(ACTIONS)[: n + 1].tolist()
    }
    best, second, *_ = sorted(sum(posterior[o] * c[o] for o in c) for c in costs.values())
    if second - best > 0.1 and tempting(posterior, costs) != solution.cheapest_action(
        posterior, costs
    ):
        return dict(posterior=posterior, costs=costs)


@cheapest_action.cases("two outcomes", points=1.5, count=5)
def _(rng):
    return decision(rng, 2, dict, for_the_likeliest)


@cheapest_action.cases("three outcomes", points=1.5, count=5)
def _(rng):
    return decision(rng, 3, dict, unweighted)


@cheapest_action.cases("the outcomes in different orders", points=1, count=5)
def _(rng):
    return decision(rng, 3, backwards, by_position)


@cheapest_action.working
def _(posterior, costs):
    yield "For an action's expected cost, multiply each outcome's probability by its cost, and add."
    steps = {}
    for action, cost in costs.items():
        steps[action] = {outcome: f"{p:g} × {cost[outcome]}" for outcome, p in posterior.items()}
        expected = sum(p * cost[outcome] for outcome, p in posterior.items())
        steps[action]["expected cost"] = round(expected, 10)
    table = pd.DataFrame.from_dict(steps, orient="index")
    yield table
    totals = table["expected cost"]
    yield f"The lowest is {totals.min():.4g}, so the cheapest action is “{totals.idxmin()}”."


cheapest_action.mistake(
    "planning for the likeliest outcome",
    "That action is best if the likeliest outcome comes about. A rare outcome can be dear enough "
    "to change the choice: weight the cost of every outcome by its probability.",
)(for_the_likeliest)

cheapest_action.mistake(
    "unweighted average",
    "That action would be cheapest if the outcomes were equally likely. Is each cost multiplied by "
    "the probability of its own outcome before you add them up?",
)(unweighted)

cheapest_action.mistake(
    "pairing by position",
    "The dicts list the outcomes in different orders. Look each cost up by the outcome's name.",
)(by_position)


@cheapest_action.mistake(
    "the dearest action",
    "That action has the highest expected cost, and you want the lowest. Do you use `max` for "
    "`min`, or compare the wrong way round?",
)
def _(posterior, costs):
    return max(costs, key=lambda a: sum(posterior[o] * costs[a][o] for o in posterior))


@cheapest_action.mistake(
    "the cost for the action",
    "That is the lowest expected cost. Return the name of the action that has it.",
)
def _(posterior, costs):
    return min(sum(posterior[o] * cost[o] for o in posterior) for cost in costs.values())


@cheapest_action.mistake(
    "the first name in the alphabet",
    "That is the first action in the alphabet. Do you take `min` of a dict? That compares its "
    "keys, whereas `min(expected, key=expected.get)` compares the costs.",
)
def _(posterior, costs):
    return min(costs)


@cheapest_action.mistake(
    "a best so far of 0",
    "You find an action only when its expected cost is below 0. If you keep the lowest cost so "
    'far, start it at `float("inf")`.',
)
def _(posterior, costs):
    best = solution.cheapest_action(posterior, costs)
    return best if sum(posterior[o] * costs[best][o] for o in posterior) < 0 else None


audit_groups = Exercise(
    "audit_groups",
    section="Calibrated for whom?",
    hints=[
        "`for group, rows in data.groupby(column):` visits each group with its own rows.",
        "Each rate is a conditional probability. Filter the group's rows by `happened` (or by "
        "`~happened`), and then take the mean of a mask about `said`.",
    ],
)
GROUPINGS = {"home": ["own", "rent"], "term": ["short", "long"], "branch": ["north", "south"]}


def book(rng, happened):
    """Ten loans in two groups of five, with a cutoff that none of them is on."""
    column = str(rng.choice(list(GROUPINGS)))
    said = record(rng, 11)[0]
    groups = np.repeat(rng.permutation(GROUPINGS[column]), 5)
    data = pd.DataFrame({"said": said[1:], "happened": np.array(happened, bool), column: groups})
    data = data.iloc[rng.permutation(10)].set_axis(np.sort(rng.choice(30, 10, replace=False)))
    if 0.25 < said[0] < 0.75:
        return dict(data=data, column=column, cutoff=said[0])


@audit_groups.cases("both outcomes in each group", points=2, count=3)
def _(rng):
    return book(rng, [1, 1, 0, 0, 0, 1, 1, 1, 0, 0])


@audit_groups.cases("a probability exactly at the cutoff", points=1, count=2)
def _(rng):
    if case := book(rng, [1, 1, 0, 0, 0, 1, 1, 1, 0, 0]):
        return case | dict(cutoff=case["data"]["said"].iloc[0])


@audit_groups.cases("a group with only one outcome", points=1, count=2)
def _(rng):
    return book(rng, [0] * 5 + [1] * 5)


def share(count, out_of):
    return f"{count}/{out_of} = {count / out_of:.4g}" if out_of else "0/0 = NaN"


@audit_groups.working
def _(data, column, cutoff):
    equal = ", so one exactly at the cutoff is flagged too" if cutoff in list(data["said"]) else ""
    yield f"A loan is flagged if `said` is at least {cutoff:g}{equal}."
    yield "The gap is a group's mean `said`, minus the share of it that defaulted."
    yield "The missed are out of its defaulters, and the wronged are out of its repayers."
    if (data.groupby(column)["happened"].nunique() == 1).any():
        yield "A group with no defaulters, or no repayers, has a share of nobody: NaN."
    report = {}
    for group, rows in data.groupby(column):
        flagged, defaulted = rows["said"] >= cutoff, rows["happened"]
        missed, wronged = (defaulted & ~flagged).sum(), (~defaulted & flagged).sum()
        report[group] = {
            "mean said": rows["said"].mean(),
            "defaulted": share(defaulted.sum(), len(rows)),
            "gap": round(rows["said"].mean() - defaulted.mean(), 10),
            "missed": share(missed, defaulted.sum()),
            "wronged": share(wronged, (~defaulted).sum()),
        }
    yield pd.DataFrame.from_dict(report, orient="index")


def audited(data, column, cutoff, rates):
    """The right gaps, with the two error rates from `rates(flagged, defaulted)`."""
    report = solution.audit_groups(data, column, cutoff)
    for group, rows in data.groupby(column):
        missed, wronged = rates(rows["said"] >= cutoff, rows["happened"])
        report[group] |= {"missed": missed, "wronged": wronged}
    return report


@audit_groups.mistake(
    "joint for conditional",
    "Your error rates are out of the whole group. `missed` is out of its defaulters only, and "
    "`wronged` out of its repayers.",
)
def _(data, column, cutoff):
    return audited(data, column, cutoff, lambda f, d: ((~f & d).mean(), (f & ~d).mean()))


@audit_groups.mistake(
    "transposed conditional",
    "Your `wronged` is the share of the flagged who repaid. The question asks for the share of the "
    "repayers who were flagged, and likewise for `missed`: filter by `happened` first.",
)
def _(data, column, cutoff):
    return audited(data, column, cutoff, lambda f, d: (d[~f].mean(), (~d)[f].mean()))


@audit_groups.mistake(
    "recall for misses",
    "Your `missed` is the share of defaulters who were flagged, which is the recall. The misses "
    "are the rest of them.",
)
def _(data, column, cutoff):
    return audited(data, column, cutoff, lambda f, d: (f[d].mean(), f[~d].mean()))


@audit_groups.mistake(
    "strictly above the cutoff",
    "A loan exactly at the cutoff counts as flagged. Use `>=`.",
)
def _(data, column, cutoff):
    return solution.audit_groups(data, column, cutoff + 1e-9)


@audit_groups.mistake(
    "the gap reversed",
    "Your gap has the wrong sign. Take the share that defaulted from the mean of `said`.",
)
def _(data, column, cutoff):
    report = solution.audit_groups(data, column, cutoff)
    return {group: row | {"gap": -row["gap"]} for group, row in report.items()}


@audit_groups.mistake(
    "the gap without its sign",
    "Keep the gap's sign. It says whether the model overstates the group's risk or understates it.",
)
def _(data, column, cutoff):
    report = solution.audit_groups(data, column, cutoff)
    return {group: row | {"gap": abs(row["gap"])} for group, row in report.items()}


@audit_groups.mistake(
    "0 for a share of nobody",
    "A group with no defaulters has no rate of misses, and 0 would claim a perfect record. "
    "Return NaN for a share of nobody.",
)
def _(data, column, cutoff):
    report = solution.audit_groups(data, column, cutoff)
    return {group: pd.Series(row).fillna(0).to_dict() for group, row in report.items()}
