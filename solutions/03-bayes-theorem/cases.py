"""Cases, hints and known mistakes for unit 03."""

import math

import numpy as np
import pandas as pd

from bayes_course.checking.authoring import Exercise, solution

WORKSHOPS = ["Antwerp", "Bruges", "Florence", "Seville", "Venice"]
PANELS = ["oak", "poplar", "pine", "walnut"]


def percent(rng, low, high):
    """A round probability, from `low` to `high` per cent."""
    return int(rng.integers(low, high + 1)) / 100


def odds(probability):
    return probability / (1 - probability)


def bayes_table(prior, likelihood):
    table = pd.DataFrame({"prior": prior, "likelihood": likelihood})
    table["joint"] = table["prior"] * table["likelihood"]
    table["posterior"] = table["joint"] / table["joint"].sum()
    return table


tree_leaves = Exercise(
    "tree_leaves",
    section="A thousand people",
    hints=[
        "Go down the tree one level at a time. First, how many paintings are forged, and how many "
        "are genuine?",
        "The sensitivity is a share of the forged paintings, and the false positive rate is a "
        "share of the genuine ones. The rest of each group is not flagged.",
    ],
)


def saleroom(rng, total):
    case = dict(
        total=total,
        base_rate=percent(rng, 1, 30),
        sensitivity=percent(rng, 60, 95),
        false_positive_rate=percent(rng, 2, 20),
    )
    # If the two kinds of error were equally common, one could pass for the other.
    return None if math.isclose(case["sensitivity"] + case["false_positive_rate"], 1) else case


@tree_leaves.cases("a large sale", points=2)
def _(rng):
    return saleroom(rng, 10_000 * rng.integers(1, 6))


@tree_leaves.cases("counts that are not whole", points=1, count=2)
def _(rng):
    return saleroom(rng, rng.choice([37, 53, 71, 149]))


@tree_leaves.working
def _(total, base_rate, sensitivity, false_positive_rate):
    # Counts are written in full, since 4 figures would turn 12345 into 1.234e+04.
    forged = total * base_rate
    genuine = total - forged
    caught, alarms = forged * sensitivity, genuine * false_positive_rate
    yield (
        f"Of the {total} paintings, {total} × {base_rate} = {forged:g} are forged, and the other "
        f"{genuine:g} are genuine."
    )
    if total % 100:
        yield "The counts are averages, so they need not be whole."
    yield (
        f"Of the forged, {forged:g} × {sensitivity} = {caught:g} are caught, and the other "
        f"{forged - caught:g} are missed."
    )
    yield (
        f"Of the genuine, {genuine:g} × {false_positive_rate} = {alarms:g} are false alarms, and "
        f"the other {genuine - alarms:g} are cleared."
    )


@tree_leaves.mistake(
    "false alarms out of everything",
    "You applied the false positive rate to all the paintings. Only a genuine painting can be a "
    "false alarm, so take the forgeries away first.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    alarms = total * false_positive_rate
    right = solution.tree_leaves(total, base_rate, sensitivity, false_positive_rate)
    return right | {"false alarm": alarms, "cleared": total * (1 - base_rate) - alarms}


@tree_leaves.mistake(
    "one error rate for both groups",
    "You used 1 minus the sensitivity for the false alarms. That is the share of forgeries that "
    "are missed. Genuine paintings have their own rate.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    return solution.tree_leaves(total, base_rate, sensitivity, 1 - sensitivity)


@tree_leaves.mistake(
    "probabilities for counts",
    "Those are shares, which add up to 1. Start from `total` paintings to get counts.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    return solution.tree_leaves(1, base_rate, sensitivity, false_positive_rate)


@tree_leaves.mistake(
    "base-rate neglect",
    "Your four counts add up to twice the total, because you applied both rates to every "
    "painting. Split the paintings by the base rate first.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    return solution.tree_leaves(2 * total, 0.5, sensitivity, false_positive_rate)


@tree_leaves.mistake(
    "every painting taken as genuine",
    "Your false alarms and cleared paintings add up to the whole sale. They are out of the "
    "genuine paintings only, so take the forgeries away first.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    right = solution.tree_leaves(total, base_rate, sensitivity, false_positive_rate)
    alarms = total * false_positive_rate
    return right | {"false alarm": alarms, "cleared": total - alarms}


@tree_leaves.mistake(
    "false alarms for cleared",
    "Your false alarms and cleared paintings have changed places. The false positive rate is the "
    "share of genuine paintings that are flagged.",
)
def _(total, base_rate, sensitivity, false_positive_rate):
    return solution.tree_leaves(total, base_rate, sensitivity, 1 - false_positive_rate)


chance_forged = Exercise(
    "chance_forged",
    section="The Bayes table",
    hints=[
        "Write the likelihood column first. How probable is this result for a forgery? How "
        "probable is it for a genuine painting?",
        "For a flag, the likelihoods are `sensitivity` and `1 - specificity`. For no flag, each is "
        "the rest of its own group.",
        "Multiply each likelihood by its prior, and add the two to get the evidence. If that is 0, "
        "return NaN. Otherwise divide the forgery's joint by it.",
    ],
)


def scan(rng, flagged):
    sensitivity, specificity = percent(rng, 60, 84), percent(rng, 85, 98)
    return dict(
        base_rate=percent(rng, 1, 30),
        sensitivity=sensitivity,
        specificity=specificity,
        flagged=flagged,
    )


@chance_forged.cases("a painting that is flagged", points=2)
def _(rng):
    return scan(rng, True)


@chance_forged.cases("a painting that is not flagged", points=1.5, count=3)
def _(rng):
    return scan(rng, False)


@chance_forged.cases("a result that can never happen", points=0.5, count=3)
def _(rng):
    if rng.random() < 0.5:
        return scan(rng, True) | dict(base_rate=0.0, specificity=1.0)
    return scan(rng, False) | dict(sensitivity=1.0, specificity=0.0)


def if_possible(answer, *scanner):
    """A wrong answer from somebody who did remember the NaN."""
    return math.nan if math.isnan(solution.chance_forged(*scanner)) else answer


@chance_forged.working
def _(base_rate, sensitivity, specificity, flagged):
    if flagged:
        result, likelihood = "flagged", {"forged": sensitivity, "genuine": 1 - specificity}
        yield (
            f"The painting was flagged. The likelihood of that is {sensitivity:.4g} if it is "
            f"forged, and 1 − {specificity:.4g} if it is genuine."
        )
    else:
        result, likelihood = "not flagged", {"forged": 1 - sensitivity, "genuine": specificity}
        yield (
            f"The painting was not flagged. The likelihood of that is 1 − {sensitivity:.4g} if it "
            f"is forged, and {specificity:.4g} if it is genuine."
        )
    table = bayes_table({"forged": base_rate, "genuine": 1 - base_rate}, likelihood)
    joint, evidence = table["joint"]["forged"], table["joint"].sum()
    if evidence == 0:
        yield table
        yield "Both joints are 0, so the evidence is 0: this result can never happen."
        yield "That makes 0 out of 0, which has no value: NaN."
        return
    forged, genuine = 10_000 * table["joint"]
    yield (
        f"Among 10,000 paintings, that result goes to {forged:,.0f} forged and {genuine:,.0f} "
        "genuine ones. As shares, those are the joints: prior × likelihood."
    )
    yield table
    yield f"The joints add up to the evidence, {evidence:.4g}."
    yield f"So P(forged | {result}) = {joint:.4g}/{evidence:.4g} = {joint / evidence:.4g}."


@chance_forged.mistake(
    "transposed conditional",
    "That is the likelihood, P(this result | forged). The question asks for P(forged | this "
    "result), which depends on the genuine paintings too.",
    section="A thousand people",
)
def _(base_rate, sensitivity, specificity, flagged):
    likelihood = sensitivity if flagged else 1 - sensitivity
    return if_possible(likelihood, base_rate, sensitivity, specificity, flagged)


@chance_forged.mistake(
    "base-rate neglect",
    "That is the answer if forgeries were as common as genuine paintings. Each likelihood needs "
    "its own prior: `base_rate` for a forgery, and `1 - base_rate` for a genuine painting.",
    section="Same test, different crowd",
)
def _(base_rate, sensitivity, specificity, flagged):
    return solution.chance_forged(0.5, sensitivity, specificity, flagged)


@chance_forged.mistake(
    "forgetting to normalise",
    "That is the joint probability, out of all the paintings. Divide it by the evidence: the "
    "share of all paintings that get this result.",
)
def _(base_rate, sensitivity, specificity, flagged):
    joint = base_rate * (sensitivity if flagged else 1 - sensitivity)
    return if_possible(joint, base_rate, sensitivity, specificity, flagged)


@chance_forged.mistake(
    "specificity for false positive rate",
    "You used the specificity as the chance that a genuine painting is flagged. It is the chance "
    "that it is not flagged, so the false positive rate is `1 - specificity`.",
)
def _(base_rate, sensitivity, specificity, flagged):
    return solution.chance_forged(base_rate, sensitivity, 1 - specificity, flagged)


@chance_forged.mistake(
    "always a flag",
    "That is the answer for a flagged painting, and this one was not flagged. The likelihoods "
    "must be those of the result that was seen.",
)
def _(base_rate, sensitivity, specificity, flagged):
    return solution.chance_forged(base_rate, sensitivity, specificity, True)


@chance_forged.mistake(
    "one minus the other result",
    "You took 1 minus the answer for a flag, which is P(genuine | flagged). Paintings that are "
    "not flagged are a different group, and need their own likelihoods.",
)
def _(base_rate, sensitivity, specificity, flagged):
    after_flag = solution.chance_forged(base_rate, sensitivity, specificity, True)
    return after_flag if flagged else 1 - after_flag


@chance_forged.mistake(
    "a likelihood without its prior",
    "In the evidence, the genuine paintings' likelihood needs its prior too. Multiply it by `1 - "
    "base_rate`.",
)
def _(base_rate, sensitivity, specificity, flagged):
    joint = base_rate * (sensitivity if flagged else 1 - sensitivity)
    evidence = joint + (1 - specificity if flagged else specificity)
    return joint / evidence if evidence else math.nan


@chance_forged.mistake(
    "changing only one likelihood",
    "With no flag, both likelihoods change. A genuine painting goes unflagged with probability "
    "`specificity`, not `1 - specificity`.",
)
def _(base_rate, sensitivity, specificity, flagged):
    used = specificity if flagged else 1 - specificity
    return if_possible(
        solution.chance_forged(base_rate, sensitivity, used, flagged),
        base_rate,
        sensitivity,
        specificity,
        flagged,
    )


@chance_forged.mistake(
    "zero for no answer",
    'This result can never happen, so the answer is 0 out of 0. Return `float("nan")`.',
)
def _(base_rate, sensitivity, specificity, flagged):
    return np.nan_to_num(solution.chance_forged(base_rate, sensitivity, specificity, flagged))


bayes_given_evidence = Exercise(
    "bayes_given_evidence",
    section="More than two hypotheses",
    hints=[
        "Multiply, add up, divide. The likelihood of a hypothesis `h` is "
        "`likelihoods[h].get(observed, 0)`.",
        "Build a dict of joints, one for each hypothesis. The evidence is `sum(joint.values())`, "
        "so you can't divide until all the joints are known.",
        'If the evidence is 0, give every hypothesis `float("nan")`. Otherwise give each its '
        "joint divided by the evidence.",
    ],
)


def shares(rng, names):
    """Round probabilities, above 0, that add up to 1."""
    cuts = np.sort(rng.choice(np.arange(1, 20), len(names) - 1, replace=False))
    return dict(zip(names, np.diff([0, *cuts, 20]) / 20))


def attribution(rng, hypotheses, without=0):
    """A case in which `without` of the workshops never use the panel that is observed."""
    names = rng.permutation(WORKSHOPS)[:hypotheses].tolist()
    observed, *others = rng.permutation(PANELS)[:3].tolist()
    never = rng.permutation(names)[:without]
    prior = shares(rng, names)
    likelihoods = {
        name: shares(rng, sorted(others if name in never else [observed, *others]))
        for name in names
    }
    seen = [panels[observed] for panels in likelihoods.values() if observed in panels]
    if len(set(prior.values())) == hypotheses and len(set(seen)) == len(seen):
        return dict(prior=prior, likelihoods=likelihoods, observed=observed)


@bayes_given_evidence.cases("two to four hypotheses", points=2)
def _(rng):
    return attribution(rng, rng.integers(2, 5))


@bayes_given_evidence.cases("counts as the prior, in a different order", points=1, count=2)
def _(rng):
    if case := attribution(rng, 3):
        names = list(case["prior"])[::-1]
        return case | dict(prior=dict(zip(names, rng.choice(range(5, 200), 3, replace=False))))


@bayes_given_evidence.cases("a hypothesis that doesn't list the observation", points=1, count=2)
def _(rng):
    return attribution(rng, 3, without=1)


@bayes_given_evidence.cases("evidence of 0", points=1, count=2)
def _(rng):
    return attribution(rng, 2, without=2)


def column(prior, likelihoods, observed):
    return {name: likelihoods[name].get(observed, 0) for name in prior}


def if_any(answers):
    """Wrong answers from somebody who did remember the NaNs."""
    return answers if any(answers.values()) else dict.fromkeys(answers, math.nan)


@bayes_given_evidence.working
def _(prior, likelihoods, observed):
    table = bayes_table(prior, column(prior, likelihoods, observed))
    evidence = table["joint"].sum()
    yield f"Multiply each prior by its likelihood, P({observed} | workshop), to get the joint."
    if not math.isclose(sum(prior.values()), 1):
        yield "The priors are counts of paintings. That does no harm: the scale cancels in the end."
    if never := [name for name in prior if observed not in likelihoods[name]]:
        yield f"The likelihood is 0 for {' and '.join(never)}, where {observed} is not listed."
    if evidence == 0:
        yield "The evidence is 0, so every posterior is 0 out of 0, which has no value: NaN."
    else:
        yield f"The joints add up to {evidence:.4g}. Divide each by that to get its posterior."
    yield table


@bayes_given_evidence.mistake(
    "forgetting to normalise",
    "Those are the joints, which is why they don't add up to 1. Divide each by their sum, the "
    "evidence.",
    section="The Bayes table",
)
def _(prior, likelihoods, observed):
    return if_any({h: prior[h] * p for h, p in column(prior, likelihoods, observed).items()})


@bayes_given_evidence.mistake(
    "base-rate neglect",
    "Those are the likelihoods, normalised, as if every workshop made equally many paintings. Is "
    "each multiplied by its own workshop's prior before you add up and divide?",
)
def _(prior, likelihoods, observed):
    return solution.bayes_given_evidence(dict.fromkeys(prior, 1), likelihoods, observed)


@bayes_given_evidence.mistake(
    "transposed conditional",
    lambda case: (
        f"Those are the likelihoods, P({case['observed']} | workshop). The question asks for "
        f"P(workshop | {case['observed']}): multiply by the priors, add up, and divide."
    ),
    section="The formula",
)
def _(prior, likelihoods, observed):
    return if_any(column(prior, likelihoods, observed))


@bayes_given_evidence.mistake(
    "dividing by the likelihoods",
    "You divided by the sum of the likelihoods. The evidence is the sum of the joints, so that "
    "the posteriors add up to 1.",
    section="The Bayes table",
)
def _(prior, likelihoods, observed):
    seen = column(prior, likelihoods, observed)
    return if_any({name: prior[name] * seen[name] / (sum(seen.values()) or 1) for name in prior})


@bayes_given_evidence.mistake(
    "pairing by position",
    "You paired the first prior with the first likelihood, but the dicts are in different orders. "
    "Look each one up by its hypothesis.",
)
def _(prior, likelihoods, observed):
    paired = dict(zip(prior, likelihoods.values()))
    return solution.bayes_given_evidence(prior, paired, observed)


@bayes_given_evidence.mistake(
    "dropping the zeros",
    "A hypothesis is missing from your answer. One that can't produce the observation still gets "
    "an entry: its likelihood is 0.",
)
def _(prior, likelihoods, observed):
    possible = {name: p for name, p in prior.items() if observed in likelihoods[name]}
    return solution.bayes_given_evidence(possible, likelihoods, observed)


@bayes_given_evidence.mistake(
    "looking up a missing observation",
    "A hypothesis doesn't list this observation, so looking it up fails. Its likelihood is 0: use "
    "`.get(observed, 0)`.",
)
def _(prior, likelihoods, observed):
    listed = {name: {observed: likelihoods[name][observed]} for name in prior}
    return solution.bayes_given_evidence(prior, listed, observed)


@bayes_given_evidence.mistake(
    "zero for no answer",
    "No hypothesis can produce this observation, so every posterior is 0 out of 0. Make each one "
    '`float("nan")`.',
)
def _(prior, likelihoods, observed):
    right = solution.bayes_given_evidence(prior, likelihoods, observed)
    return {name: np.nan_to_num(p) for name, p in right.items()}


after_clues = Exercise(
    "after_clues",
    section="Odds: the shortcut",
    hints=[
        "Likelihood ratios multiply odds, not probabilities. Convert the prior first.",
        "Start from `prior / (1 - prior)`, multiply by every ratio, and turn the result back into "
        "a probability with `odds / (1 + odds)`.",
        "A prior of 1 would make you divide by 0. Deal with it before you convert.",
    ],
)


def clues(rng, count):
    ratios = rng.choice([0.1, 0.25, 0.4, 0.8, 1.5, 2, 3, 6, 12, 18], count, replace=False)
    return ratios.tolist()


@after_clues.cases("one clue", points=1.5, count=3)
def _(rng):
    return dict(prior=percent(rng, 2, 45), ratios=clues(rng, 1))


@after_clues.cases("several clues", points=1.5, count=3)
def _(rng):
    return dict(prior=percent(rng, 2, 80), ratios=clues(rng, rng.integers(2, 5)))


@after_clues.cases("no clues", points=0.25, count=2)
def _(rng):
    return dict(prior=percent(rng, 2, 45), ratios=[])


@after_clues.cases("a prior of 0", points=0.25, count=2)
def _(rng):
    return dict(prior=0.0, ratios=clues(rng, 3))


@after_clues.cases("a prior of 1", points=0.5, count=2)
def _(rng):
    return dict(prior=1.0, ratios=clues(rng, 3))


@after_clues.working
def _(prior, ratios):
    if prior == 1:
        yield "A prior of 1 leaves no chance of a genuine painting, so its odds would be 1/0."
        yield "No clue can move somebody who is already certain: the probability stays at 1."
        return
    so_far = odds(prior)
    yield f"The prior odds are {prior:.4g}/{1 - prior:.4g} = {so_far:.4g}."
    if prior == 0:
        yield "Odds of 0 stay at 0 whatever ratios multiply them, so the probability is still 0."
        return
    if ratios:
        product = " × ".join(f"{factor:.4g}" for factor in [so_far, *ratios])
        so_far *= math.prod(ratios)
        yield f"Each likelihood ratio multiplies the odds: {product} = {so_far:.4g}."
    else:
        yield "There are no clues, so the odds stay as they are."
    yield f"So the probability is {so_far:.4g}/(1 + {so_far:.4g}) = {so_far / (1 + so_far):.4g}."


@after_clues.mistake(
    "odds for probability",
    "Those are the posterior odds. Turn them back into a probability with `odds / (1 + odds)`.",
)
def _(prior, ratios):
    return odds(prior) * math.prod(ratios) if prior < 1 else 1.0


@after_clues.mistake(
    "multiplying the probability",
    "You multiplied the probability itself by the ratios, which could take it past 1. Convert to "
    "odds, multiply, and convert back.",
)
def _(prior, ratios):
    return prior * math.prod(ratios) if prior < 1 else 1.0


@after_clues.mistake(
    "the prior taken as odds",
    "That is the answer if the prior were already odds. It is a probability, so what the ratios "
    "multiply is `prior / (1 - prior)`.",
)
def _(prior, ratios):
    return solution.after_clues(prior / (1 + prior), ratios) if prior < 1 else 1.0


@after_clues.mistake(
    "adding the ratios",
    "You added the ratios. Each clue multiplies the odds that the clue before it left.",
    section="A second test",
)
def _(prior, ratios):
    return solution.after_clues(prior, [sum(ratios)] if ratios else [])


@after_clues.mistake(
    "only the last clue",
    "Only the last clue has any effect. Does your loop go back to the prior each time? One "
    "clue's posterior is the next clue's prior.",
    section="A second test",
)
def _(prior, ratios):
    return solution.after_clues(prior, ratios[-1:])


@after_clues.mistake(
    "only the first clue",
    "Only the first clue has any effect. Check that your `return` is not inside the loop.",
    section="A second test",
)
def _(prior, ratios):
    return solution.after_clues(prior, ratios[:1])


@after_clues.mistake(
    "multiplying the probability, and capping it",
    "That is the probability itself times the ratios, cut off at 1. A likelihood ratio multiplies "
    "the odds, which can grow without limit, so no cap is needed.",
)
def _(prior, ratios):
    return prior if prior == 1 else min(1.0, prior * float(np.prod(ratios)))


tolerable_false_alarms = Exercise(
    "tolerable_false_alarms",
    section="Odds: the shortcut",
    hints=[
        "Try the example with 1,000 paintings. 18 forgeries are flagged. How many false alarms "
        "can join them, if the 18 must be 90% of all the flags?",
        "Turn the base rate and the target into odds. What likelihood ratio takes you from the "
        "first to the second?",
        "The likelihood ratio of a flag is the sensitivity divided by the false positive rate. "
        "Solve that for the rate, and use `min` to keep it from passing 1.",
    ],
    equivalent={"return min(1.0, sensitivity / ratio_needed)": "`min` ignores the order"},
)


@tolerable_false_alarms.cases("rare forgeries and a high target", points=3)
def _(rng):
    return dict(
        base_rate=percent(rng, 2, 25), sensitivity=percent(rng, 60, 95), target=percent(rng, 55, 95)
    )


@tolerable_false_alarms.cases("a target that any false positive rate meets", points=1, count=2)
def _(rng):
    return dict(
        base_rate=percent(rng, 55, 80),
        sensitivity=percent(rng, 70, 95),
        target=percent(rng, 20, 40),
    )


@tolerable_false_alarms.working
def _(base_rate, sensitivity, target):
    start, goal = odds(base_rate), odds(target)
    ratio = goal / start
    rate = sensitivity / ratio
    yield (
        f"A flag must take the prior odds, {base_rate:.4g}/{1 - base_rate:.4g} = {start:.4g}, to "
        f"at least the target's odds, {target:.4g}/{1 - target:.4g} = {goal:.4g}."
    )
    yield f"That needs a likelihood ratio of at least {goal:.4g}/{start:.4g} = {ratio:.4g}."
    yield (
        "A flag's ratio is the sensitivity over the false positive rate, so that rate can be at "
        f"most {sensitivity:.4g}/{ratio:.4g} = {rate:.4g}."
    )
    if rate > 1:
        yield "Even flagging every genuine painting meets the target."
        yield "A rate can't exceed 1, so the answer is 1."


@tolerable_false_alarms.mistake(
    "transposed conditional",
    "1 minus the target is P(genuine | flagged). The false positive rate is the other direction, "
    "P(flagged | genuine), and must be far smaller when forgeries are rare.",
    section="A thousand people",
)
def _(base_rate, sensitivity, target):
    return 1 - target


@tolerable_false_alarms.mistake(
    "base-rate neglect",
    "That rate would do if half of the paintings were forged. The rarer forgeries are, the "
    "stronger the clue must be: start from the prior odds.",
    section="Same test, different crowd",
)
def _(base_rate, sensitivity, target):
    return solution.tolerable_false_alarms(0.5, sensitivity, target)


@tolerable_false_alarms.mistake(
    "false alarms out of everything",
    "You found the false alarms as a share of all the paintings. The false positive rate is out "
    "of the genuine ones only, so divide by `1 - base_rate`.",
    section="A thousand people",
)
def _(base_rate, sensitivity, target):
    return min(base_rate * sensitivity / odds(target), 1)


@tolerable_false_alarms.mistake(
    "a rate above 1",
    "No scanner can flag more than all of the genuine paintings. When the arithmetic gives more "
    "than 1, return 1.",
)
def _(base_rate, sensitivity, target):
    return sensitivity * odds(base_rate) / odds(target)


@tolerable_false_alarms.mistake(
    "the target odds upside down",
    "The higher the target, the fewer false alarms you can allow, but your answer grows with it. "
    "Are the target's odds upside down, or do you multiply by them? Divide by "
    "`target / (1 - target)`.",
)
def _(base_rate, sensitivity, target):
    return solution.tolerable_false_alarms(base_rate, sensitivity, 1 - target)


@tolerable_false_alarms.mistake(
    "every forgery taken as caught",
    "That rate would do if the scanner caught every forgery. Only a share `sensitivity` of them "
    "are flagged.",
)
def _(base_rate, sensitivity, target):
    return solution.tolerable_false_alarms(base_rate, 1, target)


@tolerable_false_alarms.mistake(
    "the larger for the smaller",
    "Your answer is never below 1, but a rate can never be above it. Do you take the `max` of the "
    "rate and 1, or compare them the wrong way round? You need the smaller of the two.",
)
def _(base_rate, sensitivity, target):
    return max(sensitivity * odds(base_rate) / odds(target), 1)
