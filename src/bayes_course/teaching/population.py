"""An invented population whose true probability of disease is known exactly.

The story, from cause to effect:

    age, gender               ->  smoker
    age, gender, smoker       ->  bmi
    age, gender, smoker, bmi  ->  disease

The features share causes, so they are not independent, and Naive Bayes is useful here without
being exact. Every number is made up: none of this is medical evidence.
"""

import numpy as np
import pandas as pd

YOUNGEST, OLDEST = 20, 80  # every age in between is equally likely
MIDDLE_AGE = 50
P_MALE = 0.5

# Men and older people are likelier to have taken up smoking, and the old to have given it up.
P_EVER_SMOKED = {"female": 0.40, "male": 0.58}  # in middle age
P_EVER_SMOKED_PER_YEAR = 0.006
P_QUIT = 0.45  # in middle age, among those who ever smoked
P_QUIT_PER_YEAR = 0.009

# BMI is bell-shaped around a mean that depends on the person.
BMI_MEAN = {"female": 25.5, "male": 27.0}  # in middle age, never having smoked
BMI_PER_YEAR = 0.13
BMI_AFTER_QUITTING = 1.0
BMI_SD = 3.3
BMI_LOWEST, BMI_HIGHEST = 15.0, 50.0

# Each cause adds its share to the logarithm of the odds of disease.
REFERENCE_BMI = 25.0
LOG_ODDS_BASE = -3.0  # a middle-aged woman of the reference BMI who never smoked
LOG_ODDS_PER_YEAR = 0.04
LOG_ODDS_PER_BMI = 0.13
LOG_ODDS_BY_GENDER = {"female": 0.0, "male": 0.3}
LOG_ODDS_BY_SMOKER = {"never": 0.0, "quit": 0.6, "current": 1.9}


def true_posterior(people: pd.DataFrame) -> np.ndarray:
    """The exact P(disease = yes | age, gender, bmi, smoker) of each row."""
    for column, known in [("gender", LOG_ODDS_BY_GENDER), ("smoker", LOG_ODDS_BY_SMOKER)]:
        if not people[column].isin(known).all():
            raise ValueError(f"Every value of {column!r} must be one of: {', '.join(known)}.")
    log_odds = (
        LOG_ODDS_BASE
        + LOG_ODDS_PER_YEAR * (people["age"].to_numpy(float) - MIDDLE_AGE)
        + LOG_ODDS_PER_BMI * (people["bmi"].to_numpy(float) - REFERENCE_BMI)
        + people["gender"].map(LOG_ODDS_BY_GENDER).to_numpy(float)
        + people["smoker"].map(LOG_ODDS_BY_SMOKER).to_numpy(float)
    )
    return 1 / (1 + np.exp(-log_odds))


def sample_population(n: int, seed: int = 0) -> pd.DataFrame:
    """`n` invented people, with columns age, gender, bmi, smoker and disease."""
    random = np.random.RandomState(seed)  # NumPy keeps this stream the same in every version

    age = random.randint(YOUNGEST, OLDEST + 1, size=n)
    years = age - MIDDLE_AGE
    male = random.rand(n) < P_MALE

    p_ever_smoked = np.where(male, P_EVER_SMOKED["male"], P_EVER_SMOKED["female"])
    ever_smoked = random.rand(n) < p_ever_smoked + P_EVER_SMOKED_PER_YEAR * years
    has_quit = ever_smoked & (random.rand(n) < P_QUIT + P_QUIT_PER_YEAR * years)

    bmi_mean = np.where(male, BMI_MEAN["male"], BMI_MEAN["female"])
    bmi = random.normal(bmi_mean + BMI_PER_YEAR * years + BMI_AFTER_QUITTING * has_quit, BMI_SD)

    people = pd.DataFrame(
        {
            "age": age,
            "gender": _words(male, ["female", "male"]),
            "bmi": bmi.clip(BMI_LOWEST, BMI_HIGHEST).round(1),
            "smoker": _words(ever_smoked.astype(int) + has_quit, ["never", "current", "quit"]),
        }
    )
    people["disease"] = _words(random.rand(n) < true_posterior(people), ["no", "yes"])
    return people


def _words(codes: np.ndarray, words: list[str]) -> pd.Index:
    """The first word wherever the code is 0 or False, the second for 1 or True, and so on."""
    return pd.Index(words).take(codes.astype(int))
