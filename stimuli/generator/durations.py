"""How long the actions take."""

import numpy as np

# Mean, SD, shortest and longest in seconds, from section 5.3 of the paper.
DURATIONS = {
    "chop": (17.86, 3.56, 13, 27),
    "cut": (19.50, 3.13, 13, 25),
    "hide": (13.43, 2.40, 9, 20),
    "uncover": (12.66, 3.20, 9, 21),
    "put_on_top": (10.90, 2.006, 8, 16),
    "take_down": (10.60, 3.04, 6, 18),
    "lay": (11.23, 1.79, 8, 15),
    "push": (12.56, 1.73, 9, 17),
    "shake": (12.10, 2.05, 9, 17),
    "stir": (20.23, 4.67, 14, 31),
}


def draw_duration(action: str, rng: np.random.Generator) -> float:
    """Seconds, from the beta distribution that has the paper's mean, SD and range."""
    mean, sd, shortest, longest = DURATIONS[action]
    span = longest - shortest
    share = (mean - shortest) / span
    weight = share * (1 - share) / (sd / span) ** 2 - 1
    return shortest + span * rng.beta(share * weight, (1 - share) * weight)
