"""Cases, hints and known mistakes for unit 13."""

import numpy as np
import pandas as pd
import torch
from pomegranate.bayes_classifier import BayesClassifier
from pomegranate.distributions import Categorical, IndependentComponents, Normal

from bayes_course.checking.authoring import Exercise, solution

# pomegranate works in float32, and its variances lose more digits still.
FLOAT32 = dict(tolerance=1e-3, floor=1e-4)

AGE, GENDER, BMI = "AgeInYearsAtScreening", "Gender", "BodyMassIndexKgm2"
EVER, NOW = "SmokedAtLeast100CigarettesInLife", "DoYouNowSmokeCigarettes"
TOLD = "DoctorToldYouHaveDiabetes"
WORDS = {"gender": ["female", "male"], "smoker": ["never", "quit", "current"]}
FEATURES = ["age", "gender", "bmi", "smoker"]


def row_labels(rng, rows):
    return np.sort(rng.choice(2 * rows, rows, replace=False))


tidy_survey = Exercise(
    "tidy_survey",
    section="Why is it blank?",
    hints=[
        "Build the five new columns for everybody first, and drop rows only at the end.",
        "`map` with a dict recodes a column, and gives NaN for anything that isn't in the dict.",
        'Map the second smoking question. Then `tidy.loc[mask, "smoker"] = "never"` fills in the '
        "rows whose answer to the first is 0.",
    ],
)


def interviews(rng, *oddities):
    """An ordinary adult, and one more person for each oddity. Smoking histories take turns."""
    habits = [(0.0, None), (1.0, "Not at all"), (1.0, "Some days"), (1.0, "Every day")]
    rows = [
        {
            AGE: float(rng.integers(21, 81)),
            GENDER: ["Female", "Male"][i % 2],
            BMI: round(rng.uniform(19, 40), 1),
            EVER: habits[i % 4][0],
            NOW: habits[i % 4][1],
            TOLD: "0110"[i % 4],
        }
        | oddity
        for i, oddity in enumerate([{}, *oddities])
    ]
    raw = pd.DataFrame([rows[i] for i in rng.permutation(len(rows))])
    return dict(raw=raw.set_axis(row_labels(rng, len(rows))))


@tidy_survey.cases("adults who answered", points=2, count=2)
def _(rng):
    return interviews(rng, {}, {}, {})


@tidy_survey.cases("young people", points=1, count=2)
def _(rng):
    child = {AGE: float(rng.integers(2, 18)), EVER: np.nan, NOW: None}
    return interviews(rng, {AGE: 19.0}, {AGE: 20.0}, child)


@tidy_survey.cases("borderline and unknown answers", points=1, count=2)
def _(rng):
    unknown = [{BMI: np.nan}, {EVER: np.nan, NOW: None}, {EVER: 1.0, NOW: None}, {TOLD: None}]
    return interviews(rng, {TOLD: "Borderline"}, *unknown)


def habit_of(person):
    if person[EVER] == 0:
        return "never"
    return {"Not at all": "quit", "Some days": "current", "Every day": "current"}.get(person[NOW])


def reason_to_drop(person):
    if person[AGE] < 20:
        return "under 20"
    if pd.isna(person[BMI]):
        return "no BMI"
    if not habit_of(person):
        return "smoking unknown"
    if pd.isna(person[TOLD]):
        return "no answer on diabetes"
    if person[TOLD] == "Borderline":
        return "borderline"
    return None


@tidy_survey.working
def _(raw):
    yield (
        "Recode first. Those who answered 0 to the first smoking question were not asked the "
        "second, so their blank means “never”."
    )
    yield "Then keep those aged 20 or over with all five columns known, and their row labels."
    steps = {}
    for label, person in raw.iterrows():
        reason = reason_to_drop(person)
        steps[label] = {
            "age": person[AGE],
            "gender": person[GENDER].lower(),
            "bmi": person[BMI],
            "smoker": habit_of(person) or np.nan,
            "disease": {"1": "yes", "0": "no"}.get(person[TOLD], np.nan),
            "verdict": f"drop: {reason}" if reason else "keep",
        }
    yield pd.DataFrame.from_dict(steps, orient="index")


@tidy_survey.mistake(
    "losing the never-smokers",
    "Everyone who never smoked has gone. They were not asked the second smoking question. Is their "
    '"never" filled in before you drop any blanks? They are the rows whose answer to the first is '
    "the number 0.",
)
def _(raw):
    return solution.tidy_survey(raw.dropna())


@tidy_survey.mistake(
    "occasional smokers dropped",
    'People who smoke on "Some days" have gone. They are current smokers too.',
)
def _(raw):
    return solution.tidy_survey(raw[raw[NOW] != "Some days"])


@tidy_survey.mistake(
    "numbers for text",
    "No rows are left. Has a whole column turned blank, and taken every row with it? That happens "
    'when nothing matches in a `map`: the diabetes column, for one, holds the text "1" and "0", '
    "not the numbers 1 and 0.",
    section="What does the label mean?",
)
def _(raw):
    return solution.tidy_survey(raw).head(0)


@tidy_survey.mistake(
    "borderline counted as no",
    'You count everything but "1" as "no". "Borderline" and a blank are neither answer, so drop '
    "those rows.",
    section="What does the label mean?",
)
def _(raw):
    return solution.tidy_survey(raw.assign(**{TOLD: np.where(raw[TOLD] == "1", "1", "0")}))


@tidy_survey.mistake(
    "unknown counted as never",
    'You turn every blank about smoking into "never". That is right only when the answer to the '
    "first question is 0.",
)
def _(raw):
    return solution.tidy_survey(raw.assign(**{EVER: raw[EVER].mask(raw[NOW].isna(), 0)}))


@tidy_survey.mistake(
    "twenty-year-olds dropped",
    "People aged exactly 20 belong in the table. Use `>=`.",
    section="What does the label mean?",
)
def _(raw):
    return solution.tidy_survey(raw[raw[AGE] > 20])


@tidy_survey.mistake(
    "rows renumbered",
    "The right people, under new row labels. Do you call `reset_index`, or build the table from "
    "plain lists? Keep the labels of `raw`, so that each row can be traced back to the survey.",
    section="What does the label mean?",
)
def _(raw):
    return solution.tidy_survey(raw).reset_index(drop=True)


@tidy_survey.mistake(
    "capitals left on",
    'The survey writes "Female" and "Male". The tidy table has them in lower case.',
    section="What does the label mean?",
)
def _(raw):
    tidy = solution.tidy_survey(raw)
    return tidy.assign(gender=tidy["gender"].str.capitalize())


@tidy_survey.mistake(
    "teenagers kept",
    "Someone under 20 is in your table. Most children go with the blanks, but those of 18 and 19 "
    "were asked about smoking. Do you keep only the ages of 20 and over?",
    section="What does the label mean?",
)
def _(raw):
    tidy = solution.tidy_survey(raw.assign(**{AGE: 20}))
    return tidy.assign(age=raw[AGE][tidy.index])


@tidy_survey.mistake(
    "borderline recoded as no",
    'You count "Borderline" as "no". It is neither answer, so drop those rows.',
    section="What does the label mean?",
)
def _(raw):
    return solution.tidy_survey(raw.replace({TOLD: {"Borderline": "0"}}))


@tidy_survey.mistake(
    "blanks kept",
    "Your table still has blanks. Do you finish with `dropna`, once the five columns are filled "
    "in? It gives back a new table, and that is the one to return.",
    section="What does the label mean?",
)
def _(raw):
    rows = raw[raw[AGE] >= 20]
    smoker = rows[NOW].map({"Not at all": "quit", "Some days": "current", "Every day": "current"})
    columns = [
        rows[AGE],
        rows[GENDER].str.lower(),
        rows[BMI],
        smoker.mask(rows[EVER] == 0, "never"),
    ]
    disease = rows[TOLD].map({"1": "yes", "0": "no"})
    return pd.DataFrame(dict(zip(FEATURES, columns), disease=disease))


def tidy_table(rng, healthy=7, ill=4, habits=3):
    """Overlapping classes, each well spread out, so that no risk is near 0 or 1."""
    rows = healthy + ill

    def spread(low, high):
        parts = [rng.permutation(np.linspace(low, high, n)) for n in (healthy, ill)]
        return np.concatenate(parts) + rng.uniform(-1, 1, rows) * (high - low) / 20

    older = np.repeat([0, 10], [healthy, ill])
    people = pd.DataFrame(
        {
            "age": (spread(24, 67) + older).astype(int),
            "gender": rng.choice(WORDS["gender"], rows),
            "bmi": (spread(20, 36) + older / 4).round(1),
            "smoker": rng.choice(WORDS["smoker"][:habits], rows),
            "disease": np.repeat(["no", "yes"], [healthy, ill]),
        }
    )
    return people.iloc[rng.permutation(rows)].set_axis(row_labels(rng, rows))


fit_risk_model = Exercise(
    "fit_risk_model",
    section="A table of your own",
    hints=[
        "For each of the two classes, make a new list with one part for each name in `features`. "
        "`name in CODES` says which kind, and `len(CODES[name])` is its number of categories.",
        "Wrap a list of several parts in `IndependentComponents`. A single part needs no wrapping.",
        'Fit on `to_tensor(people, features)`, and on `people["disease"] == "yes"` as a tensor of '
        "0s and 1s.",
    ],
    **FLOAT32,
)


@fit_risk_model.observe
def _(result, case):
    import torch
    from pomegranate.bayes_classifier import BayesClassifier

    if not isinstance(result, BayesClassifier):
        raise TypeError(f"Return the fitted BayesClassifier, not a {type(result).__name__}.")
    rows = torch.tensor(case["new_rows"], dtype=torch.float32)
    return {"predict_proba(new_rows)": result.predict_proba(rows).tolist()}


def modelling(rng, features, habits=3):
    new = {
        "age": rng.integers(35, 70, 2),
        "bmi": rng.integers(24, 36, 2),
        "gender": [0, 1],
        "smoker": [2, 0],
    }
    new_rows = np.column_stack([new[name] for name in features])
    return dict(people=tidy_table(rng, habits=habits), features=features, new_rows=new_rows)


@fit_risk_model.cases("all four features, in any order", points=2, count=2)
def _(rng):
    features = rng.permutation(FEATURES).tolist()
    return modelling(rng, features) if features != FEATURES else None


@fit_risk_model.cases("two features, and nobody who smokes now", points=1, count=2)
def _(rng):
    return modelling(rng, ["smoker", ["age", "bmi"][rng.integers(2)]], habits=2)


@fit_risk_model.cases("a single feature", points=1, count=3)
def _(rng):
    return modelling(rng, [FEATURES[rng.integers(4)]])


def gaussian(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def training_rule(features):
    rules = []
    if any(name not in WORDS for name in features):
        rules.append("a measurement gets a Gaussian, with its variance over n")
    if any(name in WORDS for name in features):
        rules.append("a category gets (count + 1)/(people + k), for its feature's k categories")
    return f"Within each class, {', and '.join(rules)}."


def parameters(people, patients):
    """What the model learns that these patients need, with a column for each class."""
    learnt = {}
    for disease, rows in people.groupby("disease"):
        entries = {"people": len(rows)}
        for name, values in pd.DataFrame(patients).items():
            if name in WORDS:
                for value in values:
                    count, k = (rows[name] == value).sum(), len(WORDS[name])
                    entries[f"{name} {value}"] = f"({count} + 1)/({len(rows)} + {k})"
            else:
                entries[f"{name} mean"] = f"{rows[name].mean():.4g}"
                entries[f"{name} variance"] = f"{rows[name].var(ddof=0):.4g}"
        learnt[disease] = entries
    return pd.DataFrame(learnt).rename_axis(columns="disease")


def bayes_table(people, patient, base_rate=None):
    """The prior, a likelihood for each of the patient's features, the score and the posterior."""
    if base_rate is None:
        base_rate = (people["disease"] == "yes").mean()
    table = pd.DataFrame({"prior": {"no": 1 - base_rate, "yes": base_rate}})
    for disease, rows in people.groupby("disease"):
        for name, value in patient.items():
            if name in WORDS:
                likelihood = ((rows[name] == value).sum() + 1) / (len(rows) + len(WORDS[name]))
            else:
                likelihood = gaussian(value, rows[name].mean(), rows[name].var(ddof=0))
            table.loc[disease, name] = likelihood
    table["score"] = table.prod(axis="columns")
    table["posterior"] = table["score"] / table["score"].sum()
    return table


def described(patient):
    return ", ".join(f"{name} {value}" for name, value in patient.items())


@fit_risk_model.working
def _(people, features, new_rows):
    first, second = (
        {name: WORDS[name][value] if name in WORDS else value for name, value in zip(features, row)}
        for row in new_rows
    )
    yield training_rule(features)
    if "smoker" in features and "current" not in list(people["smoker"]):
        yield "Nobody here smokes now, but “current” is still one of the 3 categories."
    yield parameters(people, [first, second])
    yield f"The first of `new_rows` is {described(first)}. Here is its Bayes table."
    yield bayes_table(people, first)
    no, yes = bayes_table(people, second)["posterior"]
    yield f"The second ({described(second)}) gets {no:.4g} for no and {yes:.4g} for yes."


@fit_risk_model.mistake(
    "classes swapped",
    'Your two classes are the wrong way round. Class 1 should be those whose disease is "yes".',
)
def _(people, features):
    swapped = people["disease"].map({"yes": "no", "no": "yes"})
    return solution.fit_risk_model(people.assign(disease=swapped), features)


@fit_risk_model.mistake(
    "features in the table's order",
    "Your model expects the columns in the table's order. Make both the parts and the tensor in "
    "the order of `features`.",
)
def _(people, features):
    return solution.fit_risk_model(people, [name for name in FEATURES if name in features])


@fit_risk_model.mistake(
    "wrapping a single part",
    "It goes wrong when there is one feature. Do you wrap its part in `IndependentComponents`? "
    "That needs at least two, so give `BayesClassifier` each class's part directly.",
)
def _(people, features):
    model = solution.fit_risk_model(people, features)
    if len(features) == 1:
        return BayesClassifier([IndependentComponents([part]) for part in model.distributions])
    return model


def encoded(rows, features):
    codes = [rows[f].map(WORDS[f].index) if f in WORDS else rows[f] for f in features]
    return torch.tensor(np.column_stack(codes).astype("float32"))


def parts_for(people, features, k=len, alpha=1.0, column=None):
    """One class's distribution, with `k(categories)` categories for each feature that has them."""
    column = column or type(solution.fit_risk_model(people, ["smoker"]).distributions[0])
    parts = [
        column(n_categories=k(WORDS[f]), pseudocount=alpha)
        if f in WORDS
        else Normal(covariance_type="diag")
        for f in features
    ]
    return IndependentComponents(parts) if len(parts) > 1 else parts[0]


def fitted(people, features, classes=None, **settings):
    classes = classes or [parts_for(people, features, **settings) for _ in range(2)]
    y = torch.tensor((people["disease"] == "yes").to_numpy(int))
    return BayesClassifier(classes).fit(encoded(people, features), y)


@fit_risk_model.mistake(
    "no smoothing",
    "Your categories are not smoothed. Give each `CategoryColumn` a `pseudocount` of 1.0.",
)
def _(people, features):
    return fitted(people, features, alpha=0.0)


@fit_risk_model.mistake(
    "one k for all columns",
    "You smooth gender over three categories, and it has two. Use `len(CODES[name])`.",
)
def _(people, features):
    return fitted(people, features, k=lambda categories: 3)


@fit_risk_model.mistake(
    "k left to a guess",
    "Your model seems to have no room for one of the categories. Do you pass `n_categories`, with "
    "k from `CODES`? A k that is guessed from the rows leaves out any category that they lack.",
)
def _(people, features):
    return fitted(people, features, k=lambda categories: None)


@fit_risk_model.mistake(
    "one part for both classes",
    "Both classes have the very same distribution, as they do after `[parts] * 2`. Make new "
    "parts for each class.",
)
def _(people, features):
    return fitted(people, features, [parts_for(people, features)] * 2)


@fit_risk_model.mistake(
    "a plain Categorical",
    "Your model can't look up a code. Have you used a plain `Categorical`? The codes that "
    "`to_tensor` makes are decimals, which need a `CategoryColumn`.",
)
def _(people, features):
    return fitted(people, features, column=Categorical)


@fit_risk_model.mistake(
    "model not fitted",
    "Your model seems to have seen no data. Do you call `fit` on the very model that you return?",
)
def _(people, features):
    return BayesClassifier([parts_for(people, features) for _ in range(2)])


@fit_risk_model.mistake(
    "equal priors",
    "Your model takes the two classes to be equally common. If you fit the parts yourself, the "
    "classifier never learns its priors: fit the whole `BayesClassifier`, or pass it `priors`.",
)
def _(people, features):
    return BayesClassifier(list(fitted(people, features).distributions))


bayes_given_patient = Exercise(
    "bayes_given_patient",
    section="Plan before you look",
    hints=[
        "Make a new dict of the features that are known, and cap its age. If it is empty, the "
        'risk is the share of "yes" in `people`.',
        "Otherwise fit a model on just those features. `pd.DataFrame([known])` is a table of one "
        "row, ready for `to_tensor`.",
        "For a new base rate, as in unit 12: for each class, divide its probability by its share "
        "of `people` and multiply by its new prior. Then normalise.",
    ],
    equivalent={
        "known['age'] = min(80, known['age'])": "The smaller of two numbers, in either order.",
        "risk = fit_risk_model(people, list(known)).predict_proba(row)[-1, 1].item()": (
            "The only row is both the first and the last."
        ),
    },
    **FLOAT32,
)


def visit(rng, features=FEATURES):
    patient = {
        "age": int(rng.integers(35, 70)),
        "gender": rng.choice(WORDS["gender"]),
        "bmi": round(rng.uniform(24, 35), 1),
        "smoker": rng.choice(WORDS["smoker"]),
    }
    patient = {name: patient[name] for name in rng.permutation(features).tolist()}
    return dict(people=tidy_table(rng, ill=int(rng.integers(4, 7))), patient=patient)


def clinic_rate(rng):
    return dict(base_rate=round(rng.uniform(0.05, 0.25), 2))


@bayes_given_patient.cases("a complete form", points=1, count=2)
def _(rng):
    return visit(rng)


@bayes_given_patient.cases("unknown features", points=1, count=2)
def _(rng):
    case = visit(rng, ["smoker"])
    case["patient"] |= {"bmi": np.nan, "age": None}
    return case


@bayes_given_patient.cases("another base rate", points=1, count=2)
def _(rng):
    return visit(rng, ["age", "gender"]) | clinic_rate(rng)


@bayes_given_patient.cases("a patient over 80", points=0.5, count=2)
def _(rng):
    case = visit(rng, []) | dict(patient={"age": int(rng.integers(85, 100))})
    at = [solution.bayes_given_patient(case["people"], {"age": age}) for age in (79, 80)]
    return case if abs(at[0] - at[1]) > 0.003 else None


@bayes_given_patient.cases("nothing known", points=0.25, count=2)
def _(rng):
    return visit(rng, [])


@bayes_given_patient.cases("nothing known but the base rate", points=0.25, count=2)
def _(rng):
    return visit(rng, []) | clinic_rate(rng)


@bayes_given_patient.working
def _(people, patient, base_rate=None):
    known = {name: value for name, value in patient.items() if not pd.isna(value)}
    ill = (people["disease"] == "yes").sum()
    if base_rate is None:
        yield f"{ill} of the {len(people)} people have the disease, and that share is the prior."
    else:
        yield f"`base_rate` is given, so the prior is {base_rate:g}, and not {ill}/{len(people)}."
    if not known:
        prior = ill / len(people) if base_rate is None else base_rate
        yield f"Nothing is known about the patient, so the answer is the prior: {prior:.4g}."
        return
    if unknown := [name for name in FEATURES if name not in known]:
        yield f"Unknown, and so left out: {', '.join(unknown)}."
    if known.get("age", 0) > 80:
        yield f"An age of {known['age']} is treated as 80, as it was in the survey."
        known["age"] = 80
    yield training_rule(known)
    yield parameters(people, [known])
    table = bayes_table(people, known, base_rate)
    yield f"Here is the Bayes table for {described(known)}."
    yield table
    yield f"The probability of disease is {table.loc['yes', 'posterior']:.4g}."


@bayes_given_patient.mistake(
    "base-rate neglect",
    "That is the risk at the survey's base rate. When `base_rate` is given, it replaces the prior "
    "that the model learnt.",
)
def _(people, patient, base_rate=None):
    return solution.bayes_given_patient(people, patient)


@bayes_given_patient.mistake(
    "two priors",
    "You multiplied by the new prior, but the old one is still in there. Divide each class's "
    "probability by its share of `people` first.",
)
def _(people, patient, base_rate=None):
    risk = solution.bayes_given_patient(people, patient)
    if base_rate is None:
        return risk
    return base_rate * risk / (base_rate * risk + (1 - base_rate) * (1 - risk))


@bayes_given_patient.mistake(
    "forgetting to normalise",
    "You rescaled the probability of disease alone. Rescale that of no disease as well, and divide "
    "by their sum.",
)
def _(people, patient, base_rate=None):
    risk = solution.bayes_given_patient(people, patient)
    return risk if base_rate is None else risk * base_rate / (people["disease"] == "yes").mean()


@bayes_given_patient.mistake(
    "NaN left unmasked",
    "A blank went into the model, so NaN came out. Leave out the features for which "
    "`pd.isna(value)` is true, or mask them.",
    section="What does the label mean?",
)
def _(people, patient, base_rate=None):
    if any(pd.isna(value) for value in patient.values()):
        return np.nan
    return solution.bayes_given_patient(people, patient, base_rate)


@bayes_given_patient.mistake(
    "age not capped",
    "An age over 80 reaches your model as it is. The survey records everyone over 80 as 80, so the "
    "model knows nothing of greater ages. Give it `min(age, 80)`.",
    section="Why is it blank?",
)
def _(people, patient, base_rate=None):
    if (patient.get("age") or 0) > 80:
        return solution.fit_risk_model(people, ["age"]).predict_proba([[patient["age"]]])[0, 1]
    return solution.bayes_given_patient(people, patient, base_rate)


@bayes_given_patient.mistake(
    "base rate ignored for an empty form",
    "When nothing is known, the answer is the prior. If `base_rate` is given, that is the prior.",
)
def _(people, patient, base_rate=None):
    return solution.bayes_given_patient(people, patient, base_rate if patient else None)


@bayes_given_patient.mistake(
    "an unknown age taken as 80",
    "An unknown age has become 80. Do you cap it without looking? `min(80, nan)` is 80, so cap the "
    "age only when it is known.",
    section="Why is it blank?",
)
def _(people, patient, base_rate=None):
    age = 80 if pd.isna(patient.get("age")) else patient["age"]
    return solution.bayes_given_patient(people, patient | {"age": age}, base_rate)


@bayes_given_patient.mistake(
    "blanks filled with 0",
    "A blank has gone into the model as 0, which it takes for a real answer. Leave the unknown "
    "features out, or mask them with `with_blanks`.",
    section="What does the label mean?",
)
def _(people, patient, base_rate=None):
    zeros = {"age": 0, "gender": "female", "bmi": 0, "smoker": "never"}
    known = {name: value for name, value in patient.items() if not pd.isna(value)}
    return solution.bayes_given_patient(people, zeros | known, base_rate)


@bayes_given_patient.mistake(
    "absent features left as NaN",
    "It goes wrong when the form lacks some features. Do they go into the model as NaN? It doesn't "
    "read that as unknown. Leave them out, or mask them with `with_blanks`.",
    section="What does the label mean?",
)
def _(people, patient, base_rate=None):
    if any(pd.isna(patient.get(name)) for name in WORDS):
        raise ValueError("NaN is not the code of a category.")
    if any(pd.isna(patient.get(name)) for name in FEATURES):
        return np.nan
    return solution.bayes_given_patient(people, patient, base_rate)


held_out_risks = Exercise(
    "held_out_risks",
    section="Plan before you look",
    hints=[
        "Start with `np.zeros(len(people))`, and fill it in one fold at a time.",
        "`held_out = folds == fold` is a mask. Fit on `people[~held_out]`, and predict for "
        "`people[held_out]`.",
        "Column 1 of `predict_proba` is the risk. Put it in place with `risks[held_out] = ...`.",
    ],
    **FLOAT32,
)


def folded(rng, features, count):
    people = tidy_table(rng, 8, 6)
    folds = np.zeros(len(people), dtype=int)
    for rows in people.groupby("disease").indices.values():
        folds[rows] = rng.permutation(np.arange(len(rows)) % count)
    return dict(
        people=people.set_axis(rng.permutation(people.index)), features=features, folds=folds
    )


@held_out_risks.cases("two folds", points=2, count=2)
def _(rng):
    return folded(rng, ["smoker", "age"], 2)


@held_out_risks.cases("six folds of unequal size", points=2, count=2)
def _(rng):
    return folded(rng, [["age", "bmi"][rng.integers(2)]], 6)


@held_out_risks.working
def _(people, features, folds):
    patients = people[features].to_dict("records")
    yield (
        "Each person is scored by a model of all the other folds. The first is in fold "
        f"{folds[0]}, and this is what the people outside that fold teach."
    )
    yield parameters(people[folds != folds[0]], patients[:1])
    yield "A score is prior × likelihoods, and the risk is the score for yes over the two together."
    steps = []
    for patient, fold in zip(patients, folds):
        training = people[folds != fold]
        prior = f"{(training['disease'] == 'yes').sum()}/{len(training)}"
        no, yes = bayes_table(training, patient)["score"]
        steps.append([fold, *patient.values(), prior, no, yes, yes / (no + yes)])
    columns = ["fold", *features, "prior of yes", "score for no", "score for yes", "risk"]
    yield pd.DataFrame(steps, people.index, columns)


def risks_from(train, rows, features):
    model = solution.fit_risk_model(train, features)
    return model.predict_proba(encoded(rows, features))[:, 1].numpy()


@held_out_risks.mistake(
    "scoring on the training set",
    "Those risks come from a model that was fitted on everybody, including the people it scores. "
    "Fit a new model for each fold, without that fold's rows.",
)
def _(people, features, folds):
    return risks_from(people, people, features)


@held_out_risks.mistake(
    "training on the fold itself",
    "Each model is fitted on the very fold that it scores. Fit it on the other rows: `~` turns a "
    "mask round.",
)
def _(people, features, folds):
    risks = np.zeros(len(people))
    for fold in np.unique(folds):
        risks[folds == fold] = risks_from(people[folds == fold], people[folds == fold], features)
    return risks


@held_out_risks.mistake(
    "risks in the order of the folds",
    "The right risks, but listed fold by fold, so they no longer line up with the people. Put each "
    "back at its own row's position.",
)
def _(people, features, folds):
    return solution.held_out_risks(people, features, folds)[np.argsort(folds, kind="stable")]


@held_out_risks.mistake(
    "the last fold left out",
    "The last fold's risks are still 0. Do you loop over a `range`? That stops before its end, "
    "whereas `np.unique(folds)` lists every fold.",
)
def _(people, features, folds):
    return solution.held_out_risks(people, features, folds) * (folds < folds.max())


@held_out_risks.mistake(
    "always five folds",
    "You stop after five folds, and there may be any number. Loop over `np.unique(folds)`.",
)
def _(people, features, folds):
    return solution.held_out_risks(people, features, folds) * (folds < 5)


@held_out_risks.mistake(
    "an array of whole numbers",
    "Every risk is 0. Is your array made like `folds`? Then it holds whole numbers, and cuts off "
    "the decimals: start from `np.zeros(len(people))`. If you already do, see that the risks are "
    "really put into it.",
)
def _(people, features, folds):
    return solution.held_out_risks(people, features, folds).astype(int)


@held_out_risks.mistake(
    "risks in the order of the labels",
    "The right risks, but sorted by row label. Keep the order of the rows of `people`.",
)
def _(people, features, folds):
    return solution.held_out_risks(people, features, folds)[np.argsort(people.index)]


affordable_cutoff = Exercise(
    "affordable_cutoff",
    section="The rival",
    hints=[
        "For each cutoff, make the mask of those invited. Skip the cutoff if they are too many.",
        "The cost is the number invited and not ill, plus `miss_cost` times the number ill and not "
        "invited. Keep the costs in a dict.",
        "`min(costs, key=costs.get)` returns the first of equal costs, so fill the dict from the "
        "highest cutoff down. Deal with an empty dict first.",
    ],
)


def choose(risks, ill, cutoffs, places, needless=1, missed=1, invite=np.greater_equal, tie=max):
    costs = {
        cutoff: needless * (invited & ~ill).sum() + missed * (~invited & ill).sum()
        for cutoff in cutoffs
        if (invited := invite(risks, cutoff)).sum() <= places
    }
    return tie((c for c in costs if costs[c] == min(costs.values())), default=np.nan)


def waiting_room(rng, places):
    risks = rng.integers(1, 20, 9) / 20
    return dict(
        risks=risks,
        ill=rng.random(9) < 0.25 + risks / 2,
        cutoffs=(rng.choice(np.arange(1, 19), 4, replace=False) / 20).tolist(),
        miss_cost=int(rng.integers(2, 5)),
        places=int(places),
    )


def matters(case, **change):
    """Whether this change to the rules would give another cutoff."""
    rules = dict(case)
    rules["missed"] = rules.pop("miss_cost")
    right = choose(**rules)
    return not np.isnan(right) and choose(**rules | change) != right


@affordable_cutoff.cases("places for everybody", points=1, count=4)
def _(rng):
    case = waiting_room(rng, 9)
    inside = min(case["cutoffs"]) < solution.affordable_cutoff(**case) < max(case["cutoffs"])
    return case if inside and matters(case, missed=1) and not matters(case, tie=min) else None


@affordable_cutoff.cases("only just enough places", points=1, count=3)
def _(rng):
    case = waiting_room(rng, rng.integers(3, 7))
    tight = matters(case, places=9) and matters(case, places=case["places"] - 1)
    return case if tight else None


@affordable_cutoff.cases("a risk equal to a cutoff", points=0.5, count=2)
def _(rng):
    case = waiting_room(rng, 9)
    return case if matters(case, invite=np.greater) else None


@affordable_cutoff.cases("a tie for the lowest cost", points=1, count=3)
def _(rng):
    case = waiting_room(rng, 9)
    return case if matters(case, tie=min) and matters(case, needless=0.9) else None


@affordable_cutoff.cases("no affordable cutoff", points=0.5, count=2)
def _(rng):
    case = waiting_room(rng, rng.integers(1, 3))
    return case if np.isnan(solution.affordable_cutoff(**case)) else None


@affordable_cutoff.working
def _(risks, ill, cutoffs, miss_cost, places):
    yield (
        "A cutoff invites everyone whose risk is at or above it. Each needless test costs 1, and "
        f"each missed case costs {miss_cost}."
    )
    steps = {}
    for cutoff in sorted(cutoffs):
        invited = risks >= cutoff
        needless, missed = (invited & ~ill).sum(), (~invited & ill).sum()
        steps[cutoff] = {
            "invited": invited.sum(),
            "needless": needless,
            "missed": missed,
            "cost": needless + miss_cost * missed,
            "affordable": "yes" if invited.sum() <= places else "no",
        }
    table = pd.DataFrame.from_dict(steps, orient="index")
    yield table.rename_axis(columns="cutoff")
    costs = table["cost"][table["affordable"] == "yes"]
    if costs.empty:
        yield f"Every cutoff invites more people than `places` = {places}, so the answer is NaN."
        return
    cheapest = costs.index[costs == costs.min()]
    yield f"Among the cutoffs that invite at most {places}, the lowest cost is {costs.min()}."
    if len(cheapest) > 1:
        tied = ", ".join(f"{cutoff:g}" for cutoff in cheapest)
        yield f"There is a tie ({tied}), which goes to the highest cutoff: {cheapest.max():.4g}."
    else:
        yield f"It belongs to the cutoff {cheapest.max():.4g}."


@affordable_cutoff.mistake(
    "ignoring the budget",
    "That cutoff is the cheapest, but it invites more people than there are places.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, len(risks), missed=miss_cost)


@affordable_cutoff.mistake(
    "both errors cost the same",
    "That cutoff makes the fewest errors, which is what accuracy rewards. Weight each missed case "
    "by `miss_cost`.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places)


@affordable_cutoff.mistake(
    "costs swapped",
    "That cutoff would be best if the two costs changed places. Do you charge `miss_cost` for a "
    "needless test? A miss is someone who is ill and not invited.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places, needless=miss_cost)


@affordable_cutoff.mistake(
    "strictly above the cutoff",
    "Someone whose risk equals the cutoff is invited. Use `>=`.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places, missed=miss_cost, invite=np.greater)


@affordable_cutoff.mistake(
    "the lowest of tied cutoffs",
    "Several cutoffs cost the same here. Return the highest, which needs the fewest tests.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places, missed=miss_cost, tie=min)


@affordable_cutoff.mistake(
    "a place left empty",
    "A cutoff that invites exactly `places` people is affordable. Use `<=`.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places - 1, missed=miss_cost)


@affordable_cutoff.mistake(
    "a miss always costs 9",
    "That cutoff would be best if a miss cost 9, as it does at the clinic. Here each miss should "
    "cost `miss_cost`, and each needless test 1.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places, missed=9)


@affordable_cutoff.mistake(
    "charging for every test",
    "That cutoff would be best if every test cost 1. Do you charge for everyone invited? Only the "
    "needless tests cost anything.",
)
def _(risks, ill, cutoffs, miss_cost, places):
    return choose(risks, ill, cutoffs, places, missed=miss_cost - 1)


cases_found = Exercise(
    "cases_found",
    section="The rival",
    hints=[
        "Find the score of the last person to get a place. `np.sort` sorts from low to high, and a "
        "negative position counts from the end.",
        "Make two masks: those above that score, who are all invited, and those equal to it.",
        "Count the ill in the first group. Add the number of places left, times the share of the "
        "second group who are ill.",
    ],
    equivalent={
        "certain, tied = (scores >= last, scores == last)": (
            "Inviting all who tie and then taking back the excess gives the same average."
        )
    },
)


def ranked(scores, ill, places):
    return ill[np.argsort(-scores, kind="stable")[:places]].sum()


@cases_found.cases("no ties", points=1, count=4)
def _(rng):
    scores, ill = rng.choice(99, 9, replace=False) / 100, rng.random(9) < 0.5
    places = int(rng.integers(2, 8))
    if 0 < ranked(scores, ill, places) != ranked(-scores, ill, places):
        return dict(scores=scores, ill=ill, places=places)


@cases_found.cases("a tie for the last places", points=2, count=4)
def _(rng):
    scores, ill = rng.choice([40, 55, 60, 75], 11), rng.random(11) < 0.5
    case = dict(scores=scores, ill=ill, places=int(rng.integers(4, 9)))
    above = scores > np.sort(scores)[-case["places"]]
    if ill[above].sum() > 1 and not float(solution.cases_found(**case)).is_integer():
        return case


@cases_found.cases("one place, or places for everybody", points=1, count=3)
def _(rng):
    scores, ill = rng.choice([40, 60, 75], 7), rng.random(7) < 0.5
    case = dict(scores=scores, ill=ill, places=[1, 7][rng.integers(2)])
    return case if solution.cases_found(**case) else None


@cases_found.working
def _(scores, ill, places):
    on_offer = "one place" if places == 1 else f"{places} places"
    yield f"Give out the {on_offer}, starting from the highest score."
    steps, left = {}, places
    for score in np.unique(scores)[::-1]:
        people, cases = (scores == score).sum(), ill[scores == score].sum()
        invited = min(left, people)
        left -= invited
        found = invited * cases / people
        steps[score] = dict(people=people, ill=cases, places=invited, found=found)
        if 0 < invited < people:
            yield (
                f"The {people} people who score {score:g} draw lots for the rest. As {cases} of "
                f"them {'is' if cases == 1 else 'are'} ill, that finds on average "
                f"{invited} × {cases}/{people} = {found:.4g}."
            )
    table = pd.DataFrame.from_dict(steps, orient="index")
    yield table.rename_axis(columns="score")
    yield f"The last column adds up to the number of cases found, {table['found'].sum():.4g}."


@cases_found.mistake(
    "lowest scores first",
    "You invited the people with the lowest scores. Sorting goes from low to high, so take your "
    "people from the end.",
)
def _(scores, ill, places):
    return solution.cases_found(-scores, ill, places)


@cases_found.mistake(
    "ties broken by row order",
    "You give the last places to whichever tied people happen to be sorted first. Share them out: "
    "the places left, times the share of the tied people who are ill.",
)
def _(scores, ill, places):
    return ranked(scores, ill, places)


@cases_found.mistake(
    "inviting everyone who ties",
    "You invite everyone who ties for the last place, which uses more tests than there are.",
)
def _(scores, ill, places):
    return ill[scores >= np.sort(scores)[-places]].sum()


@cases_found.mistake(
    "a share for a count",
    "That is the recall. The question asks for the number of ill people found.",
)
def _(scores, ill, places):
    return solution.cases_found(scores, ill, places) / ill.sum()


@cases_found.mistake(
    "one place for the tied",
    "You add the share of the tied people who are ill just once. Multiply it by the number of "
    "places left.",
)
def _(scores, ill, places):
    last = np.sort(scores)[-places]
    return ill[scores > last].sum() + ill[scores == last].mean()


@cases_found.mistake(
    "a lottery for every place",
    "That shares all the places among everyone at or above the last score. Those above it are sure "
    "of a place, and only the places left over go by lot, among those who tie.",
)
def _(scores, ill, places):
    return places * ill[scores >= np.sort(scores)[-places]].mean()


@cases_found.mistake(
    "everybody's rate for the tied",
    "You value the places that go by lot at the rate of illness among everybody. They go to people "
    "who tie, so use the rate among those.",
)
def _(scores, ill, places):
    last = np.sort(scores)[-places]
    if (scores >= last).sum() == places:
        return ill[scores >= last].sum()
    return ill[scores > last].sum() + (places - (scores > last).sum()) * ill.mean()
