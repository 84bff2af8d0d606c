"""Cases, hints and known mistakes for the practice exercise."""

from bayes_course.checking.authoring import Exercise

share_of_yes = Exercise(
    "share_of_yes",
    section="Check an answer",
    hints=[
        "A share is a part divided by the whole. What is the whole here?",
        "`len(votes)` is the number of votes of every kind.",
    ],
)


@share_of_yes.cases("a mixture of votes", points=1, count=6)
def _(rng):
    votes = ["yes", "no", *rng.choice(["yes", "no", "maybe"], rng.integers(1, 9)).tolist()]
    return dict(votes=rng.permutation(votes).tolist())


@share_of_yes.working
def _(votes):
    yes, no, maybe = votes.count("yes"), votes.count("no"), votes.count("maybe")
    total = yes + no + maybe
    yield f'The votes are {yes} "yes", {no} "no" and {maybe} "maybe", which makes {total} in all.'
    yield f'So the share that are "yes" is {yes}/{total} = {yes / total:.4g}.'


@share_of_yes.mistake(
    "odds for probability",
    "You divided the yeses by the noes. A share is out of all the votes, the yeses included.",
)
def _(votes):
    return votes.count("yes") / votes.count("no")


@share_of_yes.mistake(
    "counts for probabilities", "That is the number of yeses. Divide it by the number of votes."
)
def _(votes):
    return votes.count("yes")


@share_of_yes.mistake(
    "leaving out the undecided", 'Some votes are "maybe". They are part of the whole too.'
)
def _(votes):
    return votes.count("yes") / (votes.count("yes") + votes.count("no"))
