"""Cases, hints and known mistakes for unit 05."""

import math

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

THEMES = [
    {"cured": ["yes", "no"], "drug": ["new", "old"], "case": ["mild", "severe"], "ward": [1, 2]},
    {"late": ["yes", "no"], "travel": ["bus", "bike"], "sky": ["wet", "dry"], "year": [1, 2]},
]


def table(rng, rows, columns=3):
    """A small table whose row labels have gaps, and a condition on each of its columns."""
    theme = list(THEMES[rng.integers(len(THEMES))].items())[:columns]
    data = pd.DataFrame(
        {column: rng.choice(values, rows) for column, values in theme},
        index=np.sort(rng.choice(2 * rows, rows, replace=False)),
    )
    return data, [{column: values[rng.integers(2)]} for column, values in theme]


def matches(data, conditions):
    mask = np.ones(len(data), dtype=bool)
    for column, value in conditions.items():
        mask &= data[column].to_numpy() == value
    return mask


def share(data, event, given):
    known = matches(data, given)
    return matches(data, event)[known].mean() if known.any() else math.nan


def apart(*answers):
    """Whether these are all numbers, and no two of them could be confused."""
    return bool(np.diff(np.sort(answers)).min() > 0.002)


def words(conditions):
    return " and ".join(f"{column} = {value}" for column, value in conditions.items())


def fraction(part, whole):
    return f"{part}/{whole} = {part / whole:.4g}"


independence_gap = Exercise(
    "independence_gap",
    section="Linked, until you know the cause",
    hints=[
        "Filter by `given` once. All three probabilities are out of the rows that are left.",
        "For the joint probability, filter those rows by `first` and then by `second`. Check for "
        "no rows before you divide.",
    ],
)


def linked(data, first, second, given, sign):
    p_first, p_second = share(data, first, given), share(data, second, given)
    p_both = share(data, first | second, given)
    if p_both > 0 and sign * (p_both - p_first * p_second) > 0.01:
        return dict(data=data, first=first, second=second, given=given)


@independence_gap.cases("an empty `given`", points=1, count=3)
def _(rng):
    data, (first, second) = table(rng, 9, columns=2)
    return linked(data, first, second, {}, sign=1)


@independence_gap.cases("a condition", points=1, count=3)
def _(rng):
    data, (first, second, given) = table(rng, 12)
    return linked(data, first, second, given, sign=1)


@independence_gap.cases("events that avoid each other", points=0.5, count=2)
def _(rng):
    data, (first, second, given) = table(rng, 12)
    return linked(data, first, second, given, sign=-1)


@independence_gap.cases("no row matching `given`", points=0.5, count=2)
def _(rng):
    data, (first, second, third, fourth) = table(rng, 5, columns=4)
    if not matches(data, third | fourth).any():
        return dict(data=data, first=first, second=second, given=third | fourth)


@independence_gap.working
def _(data, first, second, given):
    rows = data[matches(data, given)]
    if given:
        yield f"The rows with {words(given)}: {len(rows)} of the {len(data)}."
    else:
        yield f"Nothing is given, so all {len(data)} rows count."
    if rows.empty:
        yield "Each probability is then 0 out of 0, so there is no gap to measure: NaN."
        return
    n = len(rows)
    a, b, both = (matches(rows, event).sum() for event in (first, second, first | second))
    yield f"They include {a} with {words(first)}, {b} with {words(second)}, and {both} with both."
    product = (a / n) * (b / n)
    gap = both / n - product
    yield f"Independent events would multiply: {a}/{n} × {b}/{n} = {product:.4g}."
    yield f"The joint probability is in fact {both}/{n} = {both / n:.4g}."
    link = "go together" if gap > 0 else "avoid each other"
    yield f"So the events {link}, with a gap of {both / n:.4g} − {product:.4g} = {gap:.4g}."


@independence_gap.mistake(
    "ignoring the condition",
    "That is the gap in the whole table. A link there may vanish, or reverse, among the rows that "
    "match `given`: all three shares must come from those rows.",
)
def _(data, first, second, given):
    return solution.independence_gap(data, first, second, {})


@independence_gap.mistake(
    "conditioning only the joint",
    "Your joint probability is out of the rows matching `given`, but the two that you multiply are "
    "out of the whole table. The condition goes after every bar.",
)
def _(data, first, second, given):
    return share(data, first | second, given) - share(data, first, {}) * share(data, second, {})


@independence_gap.mistake(
    "conditional for joint",
    "You start from P(first | second). The formula starts from the joint probability: the rows "
    "with both events, out of all those that match `given`.",
    section="The first suspect: chance",
)
def _(data, first, second, given):
    product = share(data, first, given) * share(data, second, given)
    return share(data, first, second | given) - product


@independence_gap.mistake(
    "subtracting the wrong way",
    "The size is right and the sign is wrong. Subtract the product from the joint probability.",
)
def _(data, first, second, given):
    return -solution.independence_gap(data, first, second, given)


@independence_gap.mistake(
    "dropping the sign",
    "Keep the sign: a negative gap says that the events avoid each other.",
)
def _(data, first, second, given):
    return abs(solution.independence_gap(data, first, second, given))


@independence_gap.mistake(
    "joint for conditional",
    "You filter by `given`, but still divide by the length of the whole table. All three shares "
    "are out of the rows that match `given`.",
)
def _(data, first, second, given):
    if not matches(data, given).any():
        return math.nan
    p_both, p_first, p_second = (
        share(data, e | given, {}) for e in (first | second, first, second)
    )
    return p_both - p_first * p_second


@independence_gap.mistake(
    "zero for no answer",
    "No row matches `given`, so there is no gap to measure. A gap of 0 would claim "
    'independence: return `float("nan")`.',
)
def _(data, first, second, given):
    return np.nan_to_num(solution.independence_gap(data, first, second, given))


next_witness_agrees = Exercise(
    "next_witness_agrees",
    section="Linked, until you know the cause",
    hints=[
        "The earlier witnesses matter only through what they tell you about the thief. Start by "
        "finding the posterior of each suspect.",
        "Multiply each suspect's prior by their likelihood from every witness in `heard`, and "
        "normalise.",
        "Now average the numbers in `waiting`, weighting each by that suspect's posterior.",
    ],
)


def inquiry(rng, witnesses, suspects):
    names = rng.permutation(["butler", "cook", "gardener", "niece"])[:suspects].tolist()
    cuts = np.sort(rng.choice(np.arange(1, 20), suspects - 1, replace=False))
    prior = dict(zip(names, np.diff([0, *cuts, 20]) / 20))
    *heard, waiting = (
        dict(zip(names, rng.choice(np.arange(1, 10), suspects, replace=False) / 10))
        for _ in range(witnesses + 1)
    )
    return dict(prior=prior, heard=heard, waiting=waiting)


@next_witness_agrees.cases("one witness heard", points=1.5, count=3)
def _(rng):
    return inquiry(rng, 1, 2)


@next_witness_agrees.cases("several witnesses heard", points=1.5, count=3)
def _(rng):
    return inquiry(rng, rng.integers(2, 4), 3)


@next_witness_agrees.cases("dicts in different orders", points=0.5, count=2)
def _(rng):
    case = inquiry(rng, 1, 3)
    return case | dict(prior=dict(reversed(case["prior"].items())))


@next_witness_agrees.cases("nobody heard yet", points=0.5, count=2)
def _(rng):
    return inquiry(rng, 0, 2)


def all_say_yes(prior, witnesses):
    return sum(p * math.prod(w[suspect] for w in witnesses) for suspect, p in prior.items())


@next_witness_agrees.working
def _(prior, heard, waiting):
    table = pd.DataFrame({"prior": prior})
    if heard:
        for number, witness in enumerate(heard, start=1):
            table[f"witness {number}"] = witness
        table["joint"] = table.prod(axis="columns")
        evidence = table["joint"].sum()
        table["posterior"] = table["joint"] / evidence
        yield "A suspect's joint is their prior times the likelihood of each yes so far."
        yield f"The joints add up to {evidence:.4g}. Divide each by that to get its posterior."
        weight = "posterior"
    else:
        yield "Nobody has been heard yet, so the suspects keep their priors."
        weight = "prior"
    table["waiting"] = waiting
    yield table
    terms = " + ".join(f"{p:.4g} × {waiting[name]:.4g}" for name, p in table[weight].items())
    answer = (table[weight] * table["waiting"]).sum()
    yield f"Weight the next witness's chances, in `waiting`, by the {weight}s."
    yield f"So she says yes with probability {terms} = {answer:.4g}."


@next_witness_agrees.mistake(
    "conditional independence taken for independence",
    "That is her chance before anybody spoke. The witnesses are independent only given the thief: "
    "their answers change who the thief is likely to be. Do you weight `waiting` by the "
    "posteriors, or still by the prior?",
)
def _(prior, heard, waiting):
    return all_say_yes(prior, [waiting])


@next_witness_agrees.mistake(
    "forgetting to normalise",
    "That is the probability that all of them, heard and waiting, say yes. You already know about "
    "those heard, so divide by the probability of their answers.",
)
def _(prior, heard, waiting):
    return all_say_yes(prior, [*heard, waiting])


@next_witness_agrees.mistake(
    "base-rate neglect",
    "You treat the suspects as equally likely to begin with. Start from `prior`.",
)
def _(prior, heard, waiting):
    return solution.next_witness_agrees(dict.fromkeys(prior, 1), heard, waiting)


@next_witness_agrees.mistake(
    "only the last witness",
    "Only the last witness heard has any effect. Does your loop go back to `prior` each time, "
    "instead of building on the last result?",
)
def _(prior, heard, waiting):
    return solution.next_witness_agrees(prior, heard[-1:], waiting)


@next_witness_agrees.mistake(
    "pairing by position",
    "You paired the dicts' values by position, but their orders differ. Look each one up by the "
    "suspect's name.",
)
def _(prior, heard, waiting):
    return solution.next_witness_agrees(dict(zip(waiting, prior.values())), heard, waiting)


@next_witness_agrees.mistake(
    "pairing the last step by position",
    "You paired the posteriors with the values of `waiting` by position, but their orders "
    "differ. Look each one up by the suspect's name.",
)
def _(prior, heard, waiting):
    return solution.next_witness_agrees(prior, heard, dict(zip(prior, waiting.values())))


@next_witness_agrees.mistake(
    "only the likeliest suspect",
    "That is her chance if the likeliest suspect is the thief, but it may be someone else. "
    "Average over all the suspects, weighting each by their posterior.",
)
def _(prior, heard, waiting):
    return waiting[max(prior, key=lambda name: all_say_yes({name: prior[name]}, heard))]


explain_away = Exercise(
    "explain_away",
    section="Unlinked, until you know the effect",
    hints=[
        "Make a Bayes table with the four kinds of night as its hypotheses. The two visitors are "
        "independent, so each prior is a product.",
        "The joint probability of a burglar, no cat and an alarm is `p_burglar * (1 - p_cat) * "
        'rings["burglar only"]`. Find the other three.',
        "For each answer, divide the joints that fit what you know and have a burglar by all the "
        "joints that fit what you know.",
    ],
)


def warehouse(rng, chances):
    p_burglar, p_cat = rng.choice(np.arange(2, 45), 2, replace=False) / 100
    rings = dict(zip(["neither", "cat only", "burglar only", "both"], chances / 100))
    return dict(p_burglar=p_burglar, p_cat=p_cat, rings=rings)


@explain_away.cases("an alarm that either visitor tends to set off", points=3, count=3)
def _(rng):
    return warehouse(rng, rng.integers([1, 30, 70, 91], [10, 70, 90, 100]))


@explain_away.cases("an erratic alarm", points=1, count=2)
def _(rng):
    case = warehouse(rng, rng.choice(np.arange(5, 95), 4, replace=False))
    return case | dict(rings=dict(reversed(case["rings"].items())))


def alarm_nights(p_burglar, p_cat, rings):
    """The joint probability of an alarm and both, the burglar only, the cat only and neither."""
    return (
        p_burglar * p_cat * rings["both"],
        p_burglar * (1 - p_cat) * rings["burglar only"],
        (1 - p_burglar) * p_cat * rings["cat only"],
        (1 - p_burglar) * (1 - p_cat) * rings["neither"],
    )


def added(numbers):
    """A sum written out in brackets, or a lone number as it is."""
    terms = " + ".join(f"{number:.4g}" for number in numbers)
    return f"({terms})" if len(numbers) > 1 else terms


@explain_away.working
def _(p_burglar, p_cat, rings):
    visitors = {
        "both": (p_burglar, p_cat),
        "burglar only": (p_burglar, 1 - p_cat),
        "cat only": (1 - p_burglar, p_cat),
        "neither": (1 - p_burglar, 1 - p_cat),
    }
    priors = {night: f"{b:.4g} × {c:.4g}" for night, (b, c) in visitors.items()}
    joints = {night: b * c * rings[night] for night, (b, c) in visitors.items()}
    yield (
        "The visitors are independent, so each kind of night's prior is a product. Multiply it by "
        "the likelihood of the alarm to get the joint."
    )
    yield pd.DataFrame({"prior": priors, "likelihood": rings, "joint": joints})
    yield "Keep the joints that fit what you know, and find the share of them with a burglar."
    both, burglar, cat, neither = joints.values()
    for known, guilty, innocent in [
        ("alarm", [both, burglar], [cat, neither]),
        ("alarm, cat", [both], [cat]),
        ("alarm, no cat", [burglar], [neither]),
    ]:
        fitting = guilty + innocent
        answer = sum(guilty) / sum(fitting)
        yield f"P(burglar | {known}) = {added(guilty)}/{added(fitting)} = {answer:.4g}."


@explain_away.mistake(
    "independence taken for conditional independence",
    "Your three answers are the same, as if the cat were irrelevant. The two are independent "
    "before the alarm, but not after it. Keep only the kinds of night that fit what you know.",
)
def _(p_burglar, p_cat, rings):
    right = solution.explain_away(p_burglar, p_cat, rings)
    return dict.fromkeys(right, right["alarm"])


@explain_away.mistake(
    "base-rate neglect",
    "You compare the numbers in `rings` as if the four kinds of night were equally common. "
    "Multiply each by the probability of that kind of night.",
)
def _(p_burglar, p_cat, rings):
    return solution.explain_away(0.5, 0.5, rings)


@explain_away.mistake(
    "forgetting the absent visitor",
    "A night with the burglar only also needs the cat to stay away, so its prior is "
    "`p_burglar * (1 - p_cat)`. The same goes for the cat only.",
)
def _(p_burglar, p_cat, rings):
    inflated = {
        "burglar only": rings["burglar only"] / (1 - p_cat),
        "cat only": rings["cat only"] / (1 - p_burglar),
    }
    return solution.explain_away(p_burglar, p_cat, rings | inflated)


@explain_away.mistake(
    "forgetting false alarms",
    "You make a burglar certain when there is no cat. This alarm can also ring on a night with "
    "neither, so those nights belong below the line.",
)
def _(p_burglar, p_cat, rings):
    return solution.explain_away(p_burglar, p_cat, rings | {"neither": 0})


@explain_away.mistake(
    "forgetting to normalise",
    "Those are joint probabilities, out of all the nights. Divide each by the total of the "
    "joints that fit what you know.",
)
def _(p_burglar, p_cat, rings):
    both, alone, *_ = alarm_nights(p_burglar, p_cat, rings)
    return {"alarm": both + alone, "alarm, cat": both, "alarm, no cat": alone}


@explain_away.mistake(
    "joint for conditional",
    "Your last two answers are out of all the nights with an alarm. Once you have looked for "
    "the cat, only two kinds of night are left: divide by the total of those two.",
)
def _(p_burglar, p_cat, rings):
    both, alone, *_ = joints = np.array(alarm_nights(p_burglar, p_cat, rings))
    both, alone = both / joints.sum(), alone / joints.sum()
    return {"alarm": both + alone, "alarm, cat": both, "alarm, no cat": alone}


@explain_away.mistake(
    "forgetting the nights with both",
    'For `"alarm"` you count only the nights when the burglar came alone. There is a burglar on '
    "the nights with both visitors too.",
)
def _(p_burglar, p_cat, rings):
    joints = alarm_nights(p_burglar, p_cat, rings)
    return solution.explain_away(p_burglar, p_cat, rings) | {"alarm": joints[1] / sum(joints)}


@explain_away.mistake(
    "weights from before the alarm",
    'For `"alarm"` you weight the other two answers by `p_cat`, but the alarm has changed the '
    "chance of the cat as well. Go back to the four joints.",
)
def _(p_burglar, p_cat, rings):
    right = solution.explain_away(p_burglar, p_cat, rings)
    return right | {"alarm": p_cat * right["alarm, cat"] + (1 - p_cat) * right["alarm, no cat"]}


simpson_leaders = Exercise(
    "simpson_leaders",
    section="The second suspect: age",
    hints=[
        "A hospital's overall rate is everybody that it cured, over everybody that it treated.",
        "`one, other = results` gives the two names. Count the groups in which each has the "
        "strictly higher rate, and see whether either count is the number of groups.",
    ],
)


def pooled(groups):
    cured, treated = np.sum(list(groups.values()), axis=0)
    return cured / treated


def rate(pair):
    return pair[0] / pair[1]


def hospitals(rng, leads, first_overall):
    """Two hospitals. `leads` is 1, -1 or 0 for each group: the first is ahead, behind or tied."""
    kinds = ["mild", "severe", "critical"][: len(leads)]
    tenths = np.sort(rng.choice(np.arange(2, 9), len(leads), replace=False))[::-1]
    first, second = (
        {
            kind: (int(size * cured), int(size * 10))
            for kind, size, cured in zip(kinds, rng.integers(1, 20, len(kinds)), rates)
        }
        for rates in (tenths + leads, tenths)
    )
    if (pooled(first) - pooled(second)) * (1 if first_overall else -1) < 0.01:
        return None
    names = rng.choice(["Hill", "Vale", "Park", "Quay", "Abbey", "Moor"], 2, replace=False).tolist()
    return dict(results=dict(zip(names, [first, second][:: rng.choice([1, -1])])))


@simpson_leaders.cases("a reversal", points=1.5, count=4)
def _(rng):
    return hospitals(rng, [1, 1], first_overall=False)


@simpson_leaders.cases("one hospital ahead both ways", points=0.5, count=3)
def _(rng):
    return hospitals(rng, [1, 1], first_overall=True)


@simpson_leaders.cases("each hospital ahead somewhere", points=1, count=5)
def _(rng):
    return hospitals(rng, rng.permutation([1, 1, -1]), first_overall=False)


@simpson_leaders.cases("a tie in one group", points=0.5, count=5)
def _(rng):
    return hospitals(rng, rng.permutation([1, 0]), first_overall=True)


@simpson_leaders.cases("the groups in different orders", points=0.5, count=3)
def _(rng):
    if case := hospitals(rng, [1, 1], first_overall=False):
        name, groups = next(iter(case["results"].items()))
        case["results"][name] = dict(reversed(groups.items()))
        return case


def margins(results, measure=rate):
    """For each hospital, how far it is ahead of the other in each group."""
    (one, ours), (other, theirs) = results.items()
    ahead = np.array([measure(ours[kind]) - measure(theirs[kind]) for kind in ours])
    return {one: ahead, other: -ahead}


def with_leader(results, leads, measure=rate):
    names = [name for name, ahead in margins(results, measure).items() if leads(ahead)]
    return solution.simpson_leaders(results) | {"every group": names[0] if names else "neither"}


def ahead_of(pairs):
    """The hospital with the higher rate, from each one's (cured, treated), or "tie"."""
    one, other = pairs
    if rate(pairs[one]) == rate(pairs[other]):
        return "tie"
    return one if rate(pairs[one]) > rate(pairs[other]) else other


@simpson_leaders.working
def _(results):
    kinds = list(next(iter(results.values())))
    contests = {kind: {name: results[name][kind] for name in results} for kind in kinds}
    contests["overall"] = {name: np.sum(list(results[name].values()), axis=0) for name in results}
    rows = {}
    for kind, pairs in contests.items():
        rows[kind] = {name: fraction(*pair) for name, pair in pairs.items()}
        rows[kind]["ahead"] = ahead_of(pairs)
    yield "Each rate is cured over treated. The overall rate pools all of a hospital's patients."
    yield pd.DataFrame(rows).T
    overall, leaders = rows["overall"]["ahead"], {rows[kind]["ahead"] for kind in kinds}
    if "tie" in leaders:
        yield f'{overall} leads overall. A tie is not a lead, so "every group" is "neither".'
    elif len(leaders) > 1:
        yield f'{overall} leads overall. Each is ahead somewhere, so "every group" is "neither".'
    elif overall in leaders:
        yield f"{overall} leads overall, and in every group too."
    else:
        (leader,) = leaders
        yield f"{overall} leads overall, but {leader} leads in every group: Simpson's paradox."


@simpson_leaders.mistake(
    "unweighted average",
    'For `"overall"` you name the hospital whose groups\' rates have the higher plain average, '
    "which can never show a reversal. The overall rate pools the people: everybody cured, over "
    "everybody treated.",
)
def _(results):
    ahead = margins(results)
    overall = max(ahead, key=lambda name: ahead[name].sum())
    return solution.simpson_leaders(results) | {"overall": overall}


@simpson_leaders.mistake(
    "counts for probabilities",
    'Your `"every group"` goes by the numbers cured, which favours whoever treated more. Within '
    "each group, do you compare cured / treated, each hospital out of its own patients?",
)
def _(results):
    return with_leader(results, lambda ahead: (ahead > 0).all(), measure=lambda pair: pair[0])


@simpson_leaders.mistake(
    "most groups for every group",
    "That hospital leads in more groups than the other, but not in all of them. The answer then is "
    '"neither".',
)
def _(results):
    return with_leader(results, lambda ahead: np.sign(ahead).sum() > 0)


@simpson_leaders.mistake(
    "a tie taken for a lead",
    "The two rates are equal in one group, so nobody leads in every group. Does a tie pass your "
    "test, as it does with `>=`? A lead needs a strictly higher rate.",
)
def _(results):
    return with_leader(results, lambda ahead: (ahead >= 0).all())


@simpson_leaders.mistake(
    "one group for every group",
    "That hospital leads in at least one group, but it must lead in all of them. Do you use `any` "
    "where `all` belongs, or decide before the loop has seen every group?",
)
def _(results):
    return with_leader(results, lambda ahead: (ahead > 0).any())


@simpson_leaders.mistake(
    "never neither",
    "When neither hospital leads in every group, you name the second. Is it left to an `else`? It "
    'needs a test of its own, since the answer may be "neither".',
)
def _(results):
    right, (_, second) = solution.simpson_leaders(results), results
    return right | {"every group": second} if right["every group"] == "neither" else right


@simpson_leaders.mistake(
    "a tie given to the second hospital",
    "A group in which the rates are equal counts for nobody, but you give it to the second "
    "hospital. Is that side left to an `else`, or to a `not`? Each side needs its own test with "
    "`>`.",
)
def _(results):
    right, (_, second) = solution.simpson_leaders(results), results
    return right | {"every group": second} if (margins(results)[second] >= 0).all() else right


@simpson_leaders.mistake(
    "only the first hospital",
    'You answer "neither" whenever the first hospital doesn\'t lead in every group. The second '
    "one might.",
)
def _(results):
    right, (_, second) = solution.simpson_leaders(results), results
    return right | {"every group": "neither"} if right["every group"] == second else right


@simpson_leaders.mistake(
    "totals for rates",
    'For `"overall"` you name the hospital that cured more people, which favours the bigger one. '
    "Do you divide each hospital's cured by the number that it treated itself?",
)
def _(results):
    overall = max(results, key=lambda name: sum(pair[0] for pair in results[name].values()))
    return solution.simpson_leaders(results) | {"overall": overall}


bayes_given_adjusted = Exercise(
    "bayes_given_adjusted",
    section="Closing the case",
    hints=[
        "Inside one group this is the `bayes_given` of unit 01: filter by `given`, and find the "
        "share that matches `event`.",
        "The group's weight is `len(group) / len(data)`, taken before you filter by `given`.",
        "Add up rate × weight as you loop, and return NaN as soon as a group has no row matching "
        "`given`.",
    ],
)


def by_group(data, event, given, adjust_for):
    """Each group's rate, and its share of the whole table."""
    groups = data[adjust_for].drop_duplicates().to_dict("records")
    rates = np.array([share(data, event, given | group) for group in groups])
    return rates, np.array([share(data, group, {}) for group in groups])


def confounded(data, event, given, adjust_for):
    """The case, if adjusting matters and so do the weights."""
    rates, weights = by_group(data, event, given, adjust_for)
    rivals = [share(data, event, given), rates.mean()]
    if len(adjust_for) > 1:
        rivals += [np.dot(*by_group(data, event, given, [column])) for column in adjust_for]
    right = rates @ weights
    if apart(right, 0.5) and all(apart(right, rival) for rival in rivals):
        return dict(data=data, event=event, given=given, adjust_for=adjust_for)


@bayes_given_adjusted.cases("one column to adjust for", points=2.5, count=3)
def _(rng):
    data, (event, given, _) = table(rng, 11)
    return confounded(data, event, given, [data.columns[2]])


@bayes_given_adjusted.cases("two columns to adjust for", points=1.5, count=2)
def _(rng):
    data, (event, given, *_) = table(rng, 14, columns=4)
    return confounded(data, event, given, list(data.columns[2:]))


@bayes_given_adjusted.cases("a group with no row matching `given`", points=1, count=2)
def _(rng):
    data, (event, given, _) = table(rng, 6)
    rates, _ = by_group(data, event, given, [data.columns[2]])
    if np.isnan(rates).any() and np.nansum(rates) > 0:
        return dict(data=data, event=event, given=given, adjust_for=[data.columns[2]])


@bayes_given_adjusted.working
def _(data, event, given, adjust_for):
    rows, terms, empty, total = {}, [], [], 0
    for group in data[adjust_for].drop_duplicates().to_dict("records"):
        size, known = matches(data, group).sum(), matches(data, group | given).sum()
        both = matches(data, group | given | event).sum()
        rows[words(group)] = {"rate": f"{both}/{known}", "weight": f"{size}/{len(data)}"}
        if known:
            terms.append(f"{both}/{known} × {size}/{len(data)}")
            total += both / known * size / len(data)
        else:
            empty.append(words(group))
    yield f"A group's rate is P({words(event)} | {words(given)}), counted within that group."
    yield f"Its weight is the whole group's share of all {len(data)} rows."
    yield pd.DataFrame(rows).T
    if empty:
        yield f"No row with {empty[0]} has {words(given)}, so that group's rate is 0 out of 0."
        yield "One unknown rate leaves the whole sum unknown: NaN."
    else:
        yield f"Add up rate × weight: {' + '.join(terms)} = {total:.4g}."


@bayes_given_adjusted.mistake(
    "weights from the filtered rows",
    "That is the plain P(event | given), with no adjustment. Take each rate inside its own group, "
    "and weight it by that group's share of the whole table, not of the rows that match `given`.",
)
def _(data, event, given, adjust_for):
    if np.isnan(by_group(data, event, given, adjust_for)[0]).any():
        return math.nan
    return share(data, event, given)


@bayes_given_adjusted.mistake(
    "unweighted average",
    "That is the plain average of the groups' rates. Weight each by its share of the whole table.",
)
def _(data, event, given, adjust_for):
    return by_group(data, event, given, adjust_for)[0].mean()


@bayes_given_adjusted.mistake(
    "ignoring the condition",
    "That is P(event) in the whole table. Within each group, filter by `given` before you count.",
)
def _(data, event, given, adjust_for):
    return share(data, event, {})


@bayes_given_adjusted.mistake(
    "only the first confounder",
    "You adjust for the first column alone. Pass the whole list to `groupby`, to get a group for "
    "each combination of values.",
)
def _(data, event, given, adjust_for):
    return solution.bayes_given_adjusted(data, event, given, adjust_for[:1])


@bayes_given_adjusted.mistake(
    "skipping an empty group",
    "One group has no row matching `given`, and you leave it out, as if its rate were 0. "
    "(pandas' `sum` skips NaN silently.) Its rate is unknown, so return NaN.",
)
def _(data, event, given, adjust_for):
    rates, weights = by_group(data, event, given, adjust_for)
    return np.nansum(rates * weights)


@bayes_given_adjusted.mistake(
    "joint for conditional",
    "That is P(event and given). Each rate is out of the group's rows that match `given`, and "
    "each weight counts all the group's rows, before that filter.",
)
def _(data, event, given, adjust_for):
    if np.isnan(by_group(data, event, given, adjust_for)[0]).any():
        return math.nan
    return share(data, event | given, {})


@bayes_given_adjusted.mistake(
    "adding the rates",
    "You add up the groups' rates as they are. Multiply each by its group's share of the whole "
    "table first.",
)
def _(data, event, given, adjust_for):
    return by_group(data, event, given, adjust_for)[0].sum()
