"""Cases, hints and known mistakes for unit 11."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from bayes_course.checking.authoring import Exercise, solution

DESKS = ["billing", "delivery", "account"]
WORDS = ["refund", "parcel", "late", "lost", "password", "card", "please", "broken", "order"]
UNKNOWN = ["teapot", "zebra", "tuesday", "banjo"]


def some(rng, items, n):
    return rng.permutation(items)[:n].tolist()


def sentence(rng, words):
    return " ".join(rng.choice(words, rng.integers(2, 5)))


def cut(text):
    return re.findall(r"\w\w+", text.lower())


def counted(rng, words, low=1, high=5):
    return {word: int(rng.integers(low, high + 1)) for word in words}


def vocabulary(sacks):
    return sorted({word for sack in sacks.values() for word in sack})


def normalised(scores):
    return {label: score / sum(scores.values()) for label, score in scores.items()}


fill_sacks = Exercise(
    "fill_sacks",
    section="Drawing words from a sack",
    hints=[
        "Start with an empty dict for each label. `zip(texts, labels)` then visits each text "
        "together with its label.",
        "For each word of `words_in(text)`, add 1 to its count in that label's dict. "
        "`sack.get(word, 0)` gives 0 for a word that isn't there yet.",
    ],
)


def labelled(rng):
    words, labels = some(rng, WORDS, 4), some(rng, DESKS, 2) * 2
    texts = [sentence(rng, words) for _ in labels]
    texts[0] += " " + cut(texts[0])[0]
    return dict(texts=texts, labels=labels)


@fill_sacks.cases("repeated words", points=1.5, count=3)
def _(rng):
    return labelled(rng)


@fill_sacks.cases("capitals and punctuation", points=1, count=3)
def _(rng):
    case = labelled(rng)
    return case | dict(texts=[t.capitalize().replace(" ", ", ", 1) + "!" for t in case["texts"]])


@fill_sacks.cases("a label whose texts have no words", points=0.5, count=2)
def _(rng):
    return dict(texts=[sentence(rng, WORDS), "?!"], labels=some(rng, DESKS, 2))


def sacks_of(texts, labels):
    sacks = {label: Counter() for label in labels}
    for text, label in zip(texts, labels):
        sacks[label].update(cut(text))
    return sacks


def count_table(sacks):
    """A row for each class, and a column for each word of the vocabulary."""
    counts = {word: [sack.get(word, 0) for sack in sacks.values()] for word in vocabulary(sacks)}
    return pd.DataFrame(counts, list(sacks))


@fill_sacks.working
def _(texts, labels):
    yield "Cut each text into lower-case words, without punctuation. Every copy of a word counts."
    bags = count_table({i: Counter(cut(text)) for i, text in enumerate(texts)})
    yield bags.set_axis([f"text {i} ({label})" for i, label in enumerate(labels)])
    for label, sack in sacks_of(texts, labels).items():
        if sack:
            contents = ", ".join(f"{word} {count}" for word, count in sorted(sack.items()))
            yield f"Adding up the {label} texts fills their sack: {contents}."
        else:
            yield f"No {label} text has any words, so that label gets an empty sack."


@fill_sacks.mistake(
    "messages for words",
    "You count a word once for each text that has it. A sack holds every copy, so a word that is "
    "said twice counts twice.",
)
def _(texts, labels):
    return solution.fill_sacks([" ".join(set(cut(text))) for text in texts], labels)


@fill_sacks.mistake(
    "only the last text",
    "Each sack holds only its label's last text. Do you start a new sack for every text, instead "
    "of adding to the one that is there?",
)
def _(texts, labels):
    return {label: Counter(cut(text)) for text, label in zip(texts, labels)}


@fill_sacks.mistake(
    "one sack for all",
    "Every label has the words of all the texts. Do they share one dict, as they do after "
    "`dict.fromkeys(labels, {})`, or one `{}` made before the loop? Each label needs a new dict, "
    "filled from its own texts only.",
)
def _(texts, labels):
    return dict.fromkeys(labels, Counter(cut(" ".join(texts))))


@fill_sacks.mistake(
    "splitting at spaces",
    "`split` leaves capitals and punctuation on the words, so `Late,` and `late` are counted "
    "apart. Use `words_in`.",
    section="A bag of words",
)
def _(texts, labels):
    sacks = {label: Counter() for label in labels}
    for text, label in zip(texts, labels):
        sacks[label].update(text.split())
    return sacks


@fill_sacks.mistake(
    "punctuation left on",
    "`split` leaves the punctuation on the words, so `late,` and `late` are counted apart. Use "
    "`words_in`.",
    section="A bag of words",
)
def _(texts, labels):
    sacks = {label: Counter() for label in labels}
    for text, label in zip(texts, labels):
        sacks[label].update(text.lower().split())
    return sacks


@fill_sacks.mistake(
    "counts overwritten",
    "Each text's counts replace the earlier ones, as they do with a dict's `update`. Add them "
    "to what is in the sack already.",
)
def _(texts, labels):
    sacks = {label: {} for label in labels}
    for text, label in zip(texts, labels):
        sacks[label].update(Counter(cut(text)))
    return sacks


hardest_pushes = Exercise(
    "hardest_pushes",
    section="Which words moved the verdict",
    hints=[
        "Build a dict from each word that is in both `bag` and `weights` to the size of its push.",
        "`abs` drops the sign. Sort the words by size, and keep the first `n` with `[:n]`.",
    ],
)


def pushed(rng, n, known, unknown=0):
    words = some(rng, WORDS, known + 1)
    weights = {word: round(rng.uniform(0.3, 4) * rng.choice([-1, 1]), 1) for word in words}
    bag = counted(rng, some(rng, words[1:] + some(rng, UNKNOWN, unknown), known + unknown), 1, 4)
    if len({round(abs(bag[word] * weights[word]), 1) for word in words[1:]}) == known:
        return dict(bag=bag, weights=weights, n=n)


@hardest_pushes.cases("pushes in both directions", points=2, count=5)
def _(rng):
    if case := pushed(rng, int(rng.integers(2, 4)), 5):
        bag, weights, n = case.values()
        sizes = {word: bag[word] + abs(weights[word]) for word in bag}
        if sorted(bag, key=sizes.get, reverse=True)[:n] != solution.hardest_pushes(**case):
            return case


@hardest_pushes.cases("unknown words, and fewer than `n` known ones", points=1, count=3)
def _(rng):
    return pushed(rng, 4, int(rng.integers(2, 4)), unknown=1)


def skipping(bag, known):
    if unknown := [f"“{word}”" for word in bag if word not in known]:
        yield f"Not in the vocabulary, and so skipped: {', '.join(unknown)}."


@hardest_pushes.working
def _(bag, weights, n):
    yield from skipping(bag, weights)
    known = [word for word in bag if word in weights]
    steps = pd.DataFrame({"count": bag, "weight": weights}).loc[known]
    steps["push"] = steps["count"] * steps["weight"]
    steps["size"] = steps["push"].abs()
    steps = steps.sort_values("size", ascending=False)
    yield "A word's push is its count times its weight. Rank them by size, whatever the sign."
    yield steps
    strongest = ", ".join(steps.index[:n])
    if len(known) < n:
        yield f"That is fewer than {n} words, so they are all kept: {strongest}."
    else:
        yield f"The {n} that push hardest, strongest first: {strongest}."


@hardest_pushes.mistake(
    "one direction only",
    "You put the negative pushes last, however large they are. A push of -5 moves the verdict "
    "further than one of +2: sort by `abs`.",
)
def _(bag, weights, n):
    return sorted((w for w in bag if w in weights), key=lambda w: -bag[w] * weights[w])[:n]


@hardest_pushes.mistake(
    "ignoring repeats",
    "You rank by weight alone. A word pushes once for every time it appears, so multiply by its "
    "count.",
)
def _(bag, weights, n):
    return solution.hardest_pushes(dict.fromkeys(bag, 1), weights, n)


@hardest_pushes.mistake(
    "weakest first",
    "Those are the weakest pushes. `sorted` puts the smallest first unless you add `reverse=True`.",
)
def _(bag, weights, n):
    return solution.hardest_pushes(bag, weights, len(bag))[::-1][:n]


@hardest_pushes.mistake(
    "keeping unknown words",
    "An unknown word is in your list. It played no part in the verdict, so leave it out rather "
    "than giving it a weight of 0.",
)
def _(bag, weights, n):
    return solution.hardest_pushes(bag, dict.fromkeys(bag, 0) | weights, n)


@hardest_pushes.mistake(
    "too many words",
    "The order is right, but that is every known word. Keep the first `n`.",
)
def _(bag, weights, n):
    return solution.hardest_pushes(bag, weights, len(bag))


@hardest_pushes.mistake(
    "words that aren't in the message",
    "Your list has a vocabulary word that the message lacks. Do you loop over `weights`? Only the "
    "words in `bag` can push.",
)
def _(bag, weights, n):
    return solution.hardest_pushes(dict.fromkeys(weights, 0) | bag, weights, n)


bayes_given_words = Exercise(
    "bayes_given_words",
    section="Drawing words from a sack",
    hints=[
        "First collect the vocabulary, as a set of the words of all the sacks. Its length is k.",
        "A word's probability in a class is `(sack.get(word, 0) + alpha) / (sum(sack.values()) + "
        "alpha * k)`. Start from the log of the prior, and add `count` times the log of that for "
        "each known word of the bag.",
        "Subtract the largest log score from all of them, take `np.exp`, and divide by the total.",
    ],
)


def trained(rng, alpha=1):
    desks, words = some(rng, DESKS, rng.integers(2, 4)), some(rng, WORDS, 4)
    sacks = {desk: counted(rng, [words[i], words[i + 1]], 1, 7) for i, desk in enumerate(desks)}
    shares = rng.choice(np.arange(1, 10), len(desks) - 1, replace=False)
    priors = dict(zip(desks[::-1], np.diff([0, *sorted(shares), 10]) / 10))
    bag = {words[0]: int(rng.integers(2, 4)), words[2]: int(rng.integers(1, 3))}
    if len({sum(sack.values()) for sack in sacks.values()}) > 1 and len(set(priors.values())) > 1:
        return dict(sacks=sacks, priors=priors, bag=bag, alpha=alpha)


@bayes_given_words.cases("known words and `alpha` = 1", points=2)
def _(rng):
    return trained(rng)


@bayes_given_words.cases("another `alpha`", points=1, count=3)
def _(rng):
    return trained(rng, rng.choice([0.5, 2, 3]))


@bayes_given_words.cases("unknown words", points=1, count=3)
def _(rng):
    if case := trained(rng):
        return case | dict(bag=counted(rng, some(rng, UNKNOWN, 1)) | case["bag"])


@bayes_given_words.cases("no known word", points=0.5, count=2)
def _(rng):
    if case := trained(rng):
        return case | dict(bag=counted(rng, some(rng, UNKNOWN, rng.integers(2))))


@bayes_given_words.cases("a very long message", points=1, count=2)
def _(rng):
    # Two desks are rivals, and the third is so far behind that only the largest is a safe shift.
    (a, b, c), desks = some(rng, WORDS, 3), some(rng, DESKS, 3)
    many, count = int(rng.integers(3, 7)), int(rng.integers(700, 900))
    sacks = dict(zip(desks, [{a: many, b: 2}, {a: 2, b: many}, {c: int(rng.integers(30, 60))}]))
    bag = {a: count, b: count + int(rng.integers(1, 4))}
    return dict(sacks=sacks, priors=dict(zip(desks, [0.5, 0.3, 0.2])), bag=bag, alpha=1)


def sack_counts(sacks, alpha):
    k = len(vocabulary(sacks))
    yield (
        f"The vocabulary's size is k = {k}, so smoothing adds {alpha:g} to each count below, and "
        f"{alpha:g} × {k} = {alpha * k:g} to each sack's total."
    )
    counts = count_table(sacks)
    yield counts.assign(total=counts.sum(axis="columns"))


def draws(sacks, priors, bag, alpha):
    """The prior and each known word's factor, as a table to read; and the log scores."""
    words = vocabulary(sacks)
    known = {word: times for word, times in bag.items() if word in words}
    factors, log_scores = {}, {}
    for label, sack in sacks.items():
        total = sum(sack.values()) + alpha * len(words)
        factors[label], log_scores[label] = {"prior": priors[label]}, np.log(priors[label])
        for word, times in known.items():
            count = sack.get(word, 0) + alpha
            fraction = f"{count:g}/{total:g}"
            factors[label][word] = fraction if times == 1 else f"({fraction})^{times}"
            log_scores[label] += times * np.log(count / total)
    return pd.DataFrame.from_dict(factors, orient="index"), pd.Series(log_scores)


@bayes_given_words.working
def _(sacks, priors, bag, alpha):
    yield from skipping(bag, vocabulary(sacks))
    if not set(bag) & set(vocabulary(sacks)):
        yield "The bag has no known word, so there is no evidence: the posteriors are the priors."
        yield pd.DataFrame({"prior": priors, "posterior": priors})
        return
    yield from sack_counts(sacks, alpha)
    table, log_scores = draws(sacks, priors, bag, alpha)
    yield (
        "A word's smoothed share of the sack comes in once for each time that it is said (^2 "
        "means twice). The log score is the sum of the logs of the prior and all those factors."
    )
    if np.exp(log_scores.max()) == 0:
        yield "With so many words, every plain product would underflow to 0."
    yield "Subtract the largest log score, undo the logs to get relative scores, and normalise."
    relative = np.exp(log_scores - log_scores.max())
    table["log score"] = log_scores.map("{:.3f}".format)
    yield table.assign(relative=relative, posterior=relative / relative.sum())


def multiplied(sacks, priors, bag, chance):
    """Scores from `chance(count in the sack, the sack)`, over the known words of the bag."""
    known = {word: count for word, count in bag.items() if word in vocabulary(sacks)}
    return {
        label: priors[label]
        * np.prod([chance(sack.get(w, 0), sack) ** n for w, n in known.items()])
        for label, sack in sacks.items()
    }


def logged(sacks, priors, bag, chance):
    """The logs of the scores that `multiplied` gives."""
    known = {word: count for word, count in bag.items() if word in vocabulary(sacks)}
    return {
        label: np.log(priors[label])
        + sum(n * np.log(chance(sack.get(w, 0), sack)) for w, n in known.items())
        for label, sack in sacks.items()
    }


def from_logs(sacks, priors, bag, chance):
    logs = logged(sacks, priors, bag, chance)
    return normalised({label: np.exp(log - max(logs.values())) for label, log in logs.items()})


def smoothing(alpha, k):
    return lambda count, sack: (count + alpha) / (sum(sack.values()) + alpha * k)


@bayes_given_words.mistake(
    "ignoring repeats",
    "Each word of the bag is used once. A word that appears three times is three draws from the "
    "sack, so its log probability is added three times.",
)
def _(sacks, priors, bag, alpha):
    return solution.bayes_given_words(sacks, priors, dict.fromkeys(bag, 1), alpha)


@bayes_given_words.mistake(
    "base-rate neglect",
    "The priors play no part in your answer. Does each class's log score start at the log of its "
    "own prior?",
)
def _(sacks, priors, bag, alpha):
    return solution.bayes_given_words(sacks, dict.fromkeys(priors, 1), bag, alpha)


@bayes_given_words.mistake(
    "a vocabulary for each class",
    "Your k is too small: in these cases it equals the number of different words in one sack. "
    "Smoothing adds every word of the whole vocabulary to every sack, so k is the number of "
    "different words in all the sacks together.",
)
def _(sacks, priors, bag, alpha):
    def chance(count, sack):
        return smoothing(alpha, len(sack))(count, sack)

    return from_logs(sacks, priors, bag, chance)


@bayes_given_words.mistake(
    "forgetting alpha × k",
    "Each word's count grows by `alpha`, but your total below the line doesn't grow at all. It "
    "needs `alpha` times the size of the vocabulary. Is that left out, or is your vocabulary "
    "empty?",
)
def _(sacks, priors, bag, alpha):
    return from_logs(sacks, priors, bag, smoothing(alpha, 0))


@bayes_given_words.mistake(
    "smoothing unknown words",
    "A word that is in no sack is being smoothed, which makes it a vote for the class with the "
    "smallest sack. Skip it.",
)
def _(sacks, priors, bag, alpha):
    chance = smoothing(alpha, len(vocabulary(sacks)))
    unknown = sum(count for word, count in bag.items() if word not in vocabulary(sacks))
    tilted = {label: priors[label] * chance(0, sack) ** unknown for label, sack in sacks.items()}
    return solution.bayes_given_words(sacks, tilted, bag, alpha)


@bayes_given_words.mistake(
    "forgetting to normalise",
    "Those are the scores. Divide each by their total, so that they add up to 1.",
)
def _(sacks, priors, bag, alpha):
    return multiplied(sacks, priors, bag, smoothing(alpha, len(vocabulary(sacks))))


@bayes_given_words.mistake(
    "underflow",
    "With this many words every score underflows to 0, and 0/0 is NaN. Do you multiply the "
    "probabilities? Add their logs instead. If you already do, subtract the largest log score "
    "before you take `exp`.",
)
def _(sacks, priors, bag, alpha):
    return normalised(multiplied(sacks, priors, bag, smoothing(alpha, len(vocabulary(sacks)))))


@bayes_given_words.mistake(
    "underflow to a total of 0",
    "With this many words every score underflows to 0, so their total is 0. Do you multiply the "
    "probabilities? Add their logs instead. If you already do, subtract the largest log score "
    "before you take `exp`.",
)
def _(sacks, priors, bag, alpha):
    scores = multiplied(sacks, priors, bag, smoothing(alpha, len(vocabulary(sacks))))
    return normalised({label: float(score) for label, score in scores.items()})


@bayes_given_words.mistake(
    "k for alpha × k",
    "You add k below the line, which is right only when `alpha` is 1. The sack gains `alpha` "
    "copies of each of the k words.",
)
def _(sacks, priors, bag, alpha):
    return from_logs(sacks, priors, bag, smoothing(alpha, len(vocabulary(sacks)) / alpha))


@bayes_given_words.mistake(
    "repeats in the vocabulary",
    "Your k is too large: it is what you get by counting a word once for every sack that has it. "
    "The vocabulary holds each word just once, as a set does.",
)
def _(sacks, priors, bag, alpha):
    return from_logs(sacks, priors, bag, smoothing(alpha, sum(map(len, sacks.values()))))


@bayes_given_words.mistake(
    "skipping a word that one sack lacks",
    "You skip a word for the classes that never had it, which lets them off. Skip it only if no "
    "sack has it. Otherwise its count is 0, and it is smoothed.",
)
def _(sacks, priors, bag, alpha):
    chance = smoothing(alpha, len(vocabulary(sacks)))
    return from_logs(sacks, priors, bag, lambda count, sack: chance(count, sack) if count else 1)


@bayes_given_words.mistake(
    "different words for all words",
    "The sizes of the sacks play no part in your answer, as if every class had the same number "
    "below the line. Each needs all the copies in its own sack, `sum(sack.values())`. Do you use "
    "`len(sack)`, or one total for them all?",
)
def _(sacks, priors, bag, alpha):
    k = len(vocabulary(sacks))
    return from_logs(sacks, priors, bag, lambda n, sack: (n + alpha) / (len(sack) + alpha * k))


@bayes_given_words.mistake(
    "prior not logged",
    "You add the prior itself to a sum of logs. Start from the log of the prior.",
)
def _(sacks, priors, bag, alpha):
    return solution.bayes_given_words(sacks, {c: np.exp(priors[c]) for c in priors}, bag, alpha)


@bayes_given_words.mistake(
    "normalising the logs",
    "You divide the log scores by their total. Turn them back into scores first: subtract the "
    "largest, and take `exp`.",
)
def _(sacks, priors, bag, alpha):
    return normalised(logged(sacks, priors, bag, smoothing(alpha, len(vocabulary(sacks)))))


bernoulli_given_words = Exercise(
    "bernoulli_given_words",
    section="Three ways to count",
    hints=[
        "Loop over the whole vocabulary, not over the bag.",
        "The chance that a word is present is `(having[c].get(word, 0) + alpha) / (sizes[c] + 2 * "
        "alpha)`. Multiply by that if the bag has the word, and by 1 minus that if it hasn't.",
    ],
    equivalent={
        "scores[label] *= present if word in bag else present - 1": (
            "Every class's score gets the same sign, which normalising removes."
        )
    },
)


def checklist(rng, alpha=1):
    desks, words = some(rng, DESKS, rng.integers(2, 4)), some(rng, WORDS, 4)
    sizes = dict(zip(desks, some(rng, range(3, 12), 3)))
    having = {d: counted(rng, words[i : i + 2], 1, sizes[d]) for i, d in enumerate(desks)}
    bag = counted(rng, some(rng, vocabulary(having), 2), 1, 1)
    return dict(having=having, sizes=dict(reversed(sizes.items())), bag=bag, alpha=alpha)


@bernoulli_given_words.cases("each word said once", points=2)
def _(rng):
    return checklist(rng)


@bernoulli_given_words.cases("repeated and unknown words, and another `alpha`", points=1, count=3)
def _(rng):
    case = checklist(rng, rng.choice([0.5, 3]))
    return case | dict(bag=counted(rng, [*case["bag"], *some(rng, UNKNOWN, 1)], 2, 4))


@bernoulli_given_words.cases("an empty bag", points=1, count=2)
def _(rng):
    return checklist(rng) | dict(bag={})


@bernoulli_given_words.working
def _(having, sizes, bag, alpha):
    words, messages = vocabulary(having), sum(sizes.values())
    yield from skipping(bag, words)
    yield (
        "A word's chance of being present is (messages that have it + α)/(messages + 2α), where "
        f"α is `alpha` = {alpha:g}. These are the counts."
    )
    yield count_table(having).assign(messages=pd.Series(sizes))
    yield (
        "Every vocabulary word has its say, once: that chance if the bag has the word, however "
        "often, and 1 minus that chance if it hasn't."
    )
    if not bag:
        yield "This bag is empty, so every word is absent, and that is evidence too."
    factors, scores = {}, {}
    for label, counts in having.items():
        factors[label] = {"prior": f"{sizes[label]}/{messages}"}
        scores[label] = sizes[label] / messages
        for word in words:
            count, total = counts.get(word, 0) + alpha, sizes[label] + 2 * alpha
            fraction = f"{count:g}/{total:g}"
            factors[label][word] = fraction if word in bag else f"1 - {fraction}"
            scores[label] *= count / total if word in bag else 1 - count / total
    table = pd.DataFrame.from_dict(factors, orient="index").assign(score=pd.Series(scores))
    yield table.assign(posterior=table["score"] / table["score"].sum())


def ticked(having, sizes, alpha, factor, k=2):
    """The posterior from `factor(word, chance that it is present)`."""
    scores = dict(sizes)
    for label, size in sizes.items():
        for word in vocabulary(having):
            scores[label] *= factor(word, (having[label].get(word, 0) + alpha) / (size + k * alpha))
    return normalised(scores)


@bernoulli_given_words.mistake(
    "ignoring absent words",
    "You use only the words that the message has. Every vocabulary word that it lacks gives a "
    "factor too: 1 minus the chance of being present.",
)
def _(having, sizes, bag, alpha):
    return ticked(having, sizes, alpha, lambda word, p: p if word in bag else 1)


@bernoulli_given_words.mistake(
    "smoothing over the vocabulary",
    "You add `alpha` times the size of the vocabulary below the line, as for a sack. Here each "
    "word is its own question with two answers, so add `2 * alpha`.",
)
def _(having, sizes, bag, alpha):
    k = len(vocabulary(having))
    return ticked(having, sizes, alpha, lambda word, p: p if word in bag else 1 - p, k)


@bernoulli_given_words.mistake(
    "counting repeats",
    "A repeated word is multiplied in more than once. The checklist asks only whether it is there.",
)
def _(having, sizes, bag, alpha):
    return ticked(having, sizes, alpha, lambda word, p: p ** bag[word] if word in bag else 1 - p)


@bernoulli_given_words.mistake(
    "base-rate neglect",
    "That is the answer if the classes were equally common. Does each class's score start at its "
    "own share of the messages in `sizes`?",
)
def _(having, sizes, bag, alpha):
    right = solution.bernoulli_given_words(having, sizes, bag, alpha)
    return normalised({label: right[label] / sizes[label] for label in sizes})


@bernoulli_given_words.mistake(
    "a checklist for each class",
    "Each class is asked only about the words that it lists. All of them must answer for the "
    "whole vocabulary, with a count of 0 for a word that they don't list.",
)
def _(having, sizes, bag, alpha):
    scores = dict(sizes)
    for label, size in sizes.items():
        for word, count in having[label].items():
            present = (count + alpha) / (size + 2 * alpha)
            scores[label] *= present if word in bag else 1 - present
    return normalised(scores)


@bernoulli_given_words.mistake(
    "k for the classes",
    "Below the line you add `alpha` once for each class. The 2 in `2 * alpha` counts the "
    "answers, present and absent, however many classes there are.",
)
def _(having, sizes, bag, alpha):
    return ticked(having, sizes, alpha, lambda word, p: p if word in bag else 1 - p, len(sizes))


mark_negations = Exercise(
    "mark_negations",
    section="What the bag can't hold",
    hints=[
        "Go through the tokens once, with a variable that says whether you are inside a negation.",
        "A token is one of three kinds. A negating word sets the variable to `True`, a punctuation "
        "mark sets it to `False`, and anything else is appended, with or without `not_`.",
    ],
)
NEGATIONS, MARKS = ["not", "no", "never"], [".", ",", "!", "?"]


def following(rng, pattern):
    """Tokens for a pattern in which w is a word, n a negation and p a punctuation mark."""
    pools = {"w": some(rng, WORDS, 9), "n": some(rng, NEGATIONS, 3), "p": some(rng, MARKS, 4)}
    return dict(tokens=[pools[kind].pop() for kind in pattern])


@mark_negations.cases("one negation", points=1, count=3)
def _(rng):
    return following(rng, "wnww")


@mark_negations.cases("punctuation", points=1, count=3)
def _(rng):
    return following(rng, "nwwpwpnwpwnwpw")


@mark_negations.cases("two negating words before a mark", points=1, count=2)
def _(rng):
    return following(rng, "nwnwwpw")


@mark_negations.working
def _(tokens):
    yield "A negation lasts from a negating word to the next punctuation mark. Both are left out."
    steps, negated = [], False
    for token in tokens:
        if token in NEGATIONS:
            steps.append(["the negation goes on" if negated else "starts a negation", ""])
            negated = True
        elif token in MARKS:
            steps.append(["ends the negation" if negated else "no negation to end", ""])
            negated = False
        elif negated:
            steps.append(["inside a negation", f"not_{token}"])
        else:
            steps.append(["outside a negation", token])
    yield pd.DataFrame(steps, tokens, ["its part", "becomes"]).rename_axis(columns="token")
    yield f"That leaves {', '.join(word for _, word in steps if word)}."


@mark_negations.mistake(
    "only the next word",
    "You rename only the word straight after the negation. It lasts until a punctuation mark.",
)
def _(tokens):
    pairs = zip(["", *tokens], tokens)
    return ["not_" * (a in NEGATIONS) + b for a, b in pairs if b not in NEGATIONS + MARKS]


@mark_negations.mistake(
    "a negation that never ends",
    "Your negation runs on to the end of the message. A punctuation mark should switch it off.",
)
def _(tokens):
    return solution.mark_negations([token for token in tokens if token not in MARKS])


@mark_negations.mistake(
    "cancelling negations",
    "A second negating word switches your negation off. In “no refund never again” it shouldn't: a "
    "negating word always switches it on, and only a punctuation mark ends it.",
)
def _(tokens):
    words, negated = [], False
    for token in tokens:
        if token in NEGATIONS + MARKS:
            negated = token in NEGATIONS and not negated
        else:
            words.append("not_" * negated + token)
    return words


@mark_negations.mistake(
    "punctuation kept",
    "The punctuation marks are still in your list. A mark ends the negation, and is then left out.",
)
def _(tokens):
    words = iter(solution.mark_negations(tokens))
    return [token if token in MARKS else next(words) for token in tokens if token not in NEGATIONS]


@mark_negations.mistake(
    "negating words kept",
    "“Not”, “no” and “never” are still in your list. Each starts a negation, and is then left out.",
)
def _(tokens):
    words = iter(solution.mark_negations(tokens))
    return [token if token in NEGATIONS else next(words) for token in tokens if token not in MARKS]


held_out_chances = Exercise(
    "held_out_chances",
    section="Two mistakes that run without complaint",
    hints=[
        "Two things are fitted in the faulty version. Which rows does each of them see?",
        "`data[~held_out]` is the training rows. Fit a pipeline on those, and give it the texts of "
        "the others.",
        "The columns of `predict_proba` follow `model.classes_`. "
        "`list(model.classes_).index(desk)` finds the right one.",
    ],
)


def archive(rng, desks, desk, unknown):
    labels = [*desks, desks[0], *rng.choice(desks, 2)]
    words = some(rng, WORDS, 4)
    texts = [sentence(rng, words) for _ in labels]
    seen = cut(" ".join(texts[:-2]))
    texts[-2:] = [" ".join([sentence(rng, seen), *some(rng, UNKNOWN, unknown)]) for _ in range(2)]
    order = rng.permutation(len(labels))
    index = np.sort(rng.choice(20, len(labels), replace=False))
    data = pd.DataFrame({"label": labels, "text": texts}).iloc[order].set_axis(index)
    return dict(data=data, held_out=order >= len(labels) - 2, desk=desk)


@held_out_chances.cases("only known words in the held-out rows", points=1, count=2)
def _(rng):
    desks = some(rng, DESKS, 2)
    return archive(rng, desks, max(desks), unknown=0)


@held_out_chances.cases("new words in the held-out rows", points=1, count=2)
def _(rng):
    desks = some(rng, DESKS, 2)
    return archive(rng, desks, max(desks), unknown=2)


@held_out_chances.cases("three desks", points=1, count=2)
def _(rng):
    return archive(rng, some(rng, DESKS, 3), rng.choice(["account", "delivery"]), unknown=0)


@held_out_chances.working
def _(data, held_out, desk):
    train = data[~held_out]
    sacks = sacks_of(train["text"], train["label"])
    priors = train["label"].value_counts() / len(train)
    yield f"The priors, the vocabulary and the sacks all come from the {len(train)} training rows."
    yield from sack_counts(sacks, 1)
    yield "A word's smoothed share comes in once for each time that it is said (^2 means twice)."
    answers = []
    for text in data["text"][held_out]:
        bag = Counter(cut(text))
        table, log_scores = draws(sacks, priors, bag, 1)
        scores = np.exp(log_scores)
        posteriors = scores / scores.sum()
        skipped = ", skipping the unknown words" if set(bag) - set(vocabulary(sacks)) else ""
        yield f"For the held-out “{text}”{skipped}:"
        yield table.assign(score=scores, posterior=posteriors)
        answers.append(f"{posteriors[desk]:.4g}")
    yield f"The posteriors of {desk}, in order, are {' and '.join(answers)}."


def fitted_on(data, held_out, desk, vocabulary_rows, model_rows):
    counts = CountVectorizer().fit(data["text"][vocabulary_rows]).transform(data["text"]).toarray()
    model = MultinomialNB().fit(counts[model_rows], data["label"][model_rows])
    column = 1 if desk is None else list(model.classes_).index(desk)
    return model.predict_proba(counts[held_out])[:, column]


@held_out_chances.mistake(
    "scoring on the training set",
    "Your classifier is fitted on the held-out rows too, so it has seen their labels. Fit it on "
    "`data[~held_out]`.",
    section="A real inbox",
)
def _(data, held_out, desk):
    everything = np.ones(len(data), dtype=bool)
    return fitted_on(data, held_out, desk, everything, everything)


@held_out_chances.mistake(
    "vocabulary from the held-out rows",
    "The classifier sees only the training rows, but the vectorizer still sees them all, so new "
    "words get columns instead of being skipped. Fit both on the training rows.",
)
def _(data, held_out, desk):
    return fitted_on(data, held_out, desk, np.ones(len(data), dtype=bool), ~held_out)


@held_out_chances.mistake(
    "the wrong column",
    "Column 1 is the second class in the alphabet, which need not be `desk`. Look it up in "
    "`model.classes_`.",
    section="Drawing words from a sack",
)
def _(data, held_out, desk):
    return fitted_on(data, held_out, None, ~held_out, ~held_out)


@held_out_chances.mistake(
    "classes in order of appearance",
    "You look `desk` up in the order in which the labels appear. The columns are in sorted "
    "order: look it up in `model.classes_`.",
    section="Drawing words from a sack",
)
def _(data, held_out, desk):
    seen = list(data["label"][~held_out].unique())
    return solution.held_out_chances(data, held_out, sorted(seen)[seen.index(desk)])
