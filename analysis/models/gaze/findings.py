"""The paper's findings from `watch_reaches`, as means over people with 95% intervals."""

import numpy as np
import pandas as pd

from ...statistics.inference import t_test
from .experiment import MOMENTS

SIZE_NAMES = {"S": "small", "L": "large"}
CONDITIONS = ("preshape", "no preshape", "no forward model")


def with_conditions(trials: pd.DataFrame) -> pd.DataFrame:
    """Without a forward model the aperture plays no part, so one of those two conditions is enough."""
    trials = trials.loc[trials["forward_model"] | trials["preshape"]]
    condition = np.array(CONDITIONS)[np.where(trials["forward_model"], ~trials["preshape"], 2)]
    return trials.assign(condition=condition, right=trials["chosen"] == trials["size"])


def arrivals(trials: pd.DataFrame) -> pd.DataFrame:
    """For each condition and size: the percentage `right`, and those trials' arrival in ms from `low` to `high`."""
    right = with_conditions(trials).groupby(["condition", "size", "participant"])["right"].mean()
    rows = [
        {"condition": condition, "size": size, "right": 100 * right[condition][size].mean(), **_interval(people)}
        for (condition, size), people in _by_person(trials).items()
    ]
    return pd.DataFrame(rows)


def contrasts(trials: pd.DataFrame) -> pd.DataFrame:
    """Differences in arrival within people. The paper has each of them negative."""
    people = _by_person(trials)
    pairs = {
        f"{first} less {second}, {name}": ((first, size), (second, size))
        for first, second in (CONDITIONS[:2], CONDITIONS[::2])
        for size, name in SIZE_NAMES.items()
    }
    pairs["large less small, with preshape"] = (("preshape", "L"), ("preshape", "S"))
    found = {name: people[a] - people[b] for name, (a, b) in pairs.items() if a in people and b in people}
    return pd.DataFrame([{"contrast": name, **_interval(differences)} for name, differences in found.items()])


def discrimination(trials: pd.DataFrame) -> pd.DataFrame:
    """The percentage of reaches in which the true size is favoured, at mid-reach and at the end."""
    trials = with_conditions(trials)
    sources = {
        "the observer, up to its decision": ("preshape", "belief"),
        "the same without preshape": ("no preshape", "belief"),
        "the preshape models alone": ("preshape", "preshape"),
        "logistic regression on the aperture": ("preshape", "logistic"),
    }
    rows = {}
    for name, (condition, prefix) in sources.items():
        own = trials.loc[trials["condition"] == condition, [f"{prefix}_{moment}" for moment in MOMENTS]].to_numpy()
        rows[name] = 50 + 50 * np.sign(own - 0.5).mean(axis=0)
    return pd.DataFrame.from_dict(rows, "index", columns=list(MOMENTS))


def _by_person(trials: pd.DataFrame) -> dict[tuple[str, str], pd.Series]:
    """Each person's mean arrival on the right target."""
    trials = with_conditions(trials)
    times = trials.assign(time=trials["arrival_ms"].where(trials["right"]).astype(float))
    return {
        (condition, size): own.groupby("participant")["time"].mean()
        for condition in CONDITIONS
        for size in SIZE_NAMES
        if len(own := times.loc[(times["condition"] == condition) & (times["size"] == size)])
    }


def _interval(people: pd.Series) -> dict[str, float]:
    test = t_test(people)
    bound = test["difference"] if test["n"] > 1 else np.nan  # where all are the same
    return {
        "people": test["n"],
        "mean": test["difference"],
        **{side: test.get(side, bound) for side in ("low", "high")},
    }
