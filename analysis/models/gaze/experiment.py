"""The paper's simulation on real reaches: each is watched with preshape, without it, and with no forward model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from ....stimuli.errors import UserError
from ....stimuli.progress import Track, untracked
from .forward import STEP, learn_position, learn_preshape
from .layouts import DURATION, LAYOUTS, real_aperture, stimulus, uninformative_aperture
from .observer import Knowledge, Reach, preshape_beliefs, watch
from .recordings import SIZES, Recording, read_recordings

MOMENTS = {"mid": round(DURATION / 2 / STEP), "end": round(DURATION / STEP)}  # samples


def watch_reaches(data: str | Path, test: str | Path | None = None, track: Track = untracked) -> pd.DataFrame:
    """A row for each reach, with and without `preshape` and `forward_model`. Without `test`, one person is left out.

    `belief_mid` and `belief_end` are in the true size. `preshape_` has them from the aperture alone, watched to the
    end, and `logistic_` from a regression on the index finger's of that moment. `reach` and `watched` hold each trial's
    course. `attrs` has the `method` in words, and any `cautions`.
    """
    recordings, poor = read_recordings(data)
    people, cautions = list(dict.fromkeys(own.participant for own in recordings)), []
    if test is None:
        by = {person: [own for own in recordings if own.participant == person] for person in people}
        splits = [([own for own in recordings if own.participant != person], by[person]) for person in people]
        method = f"{len(recordings)} reaches of {len(people)} people, leaving one person out"
    else:
        others, also_poor = read_recordings(test)
        known = {own.wrist.tobytes() for own in recordings}
        if copies := sum(own.wrist.tobytes() in known for own in others):
            cautions.append(f"{copies} of the test reaches are also in the training data.")
        splits, poor = [(recordings, others)], poor + also_poor
        method = f"{len(others)} reaches, after learning from {len(recordings)} others"
    if any({own.size for own in train} != set(SIZES) for train, _ in splits):
        raise UserError(f"{data}: learning needs small and large reaches by someone who is not being tested. Add some.")
    cautions += [f"Left out, with too few tracked frames: {', '.join(poor)}."] if poor else []
    table = pd.DataFrame([row for train, tested in track(splits, "Watching") for row in _trials(train, tested)])
    table.attrs = {"method": method, "cautions": cautions}
    return table


def _trials(train: Sequence[Recording], tested: Sequence[Recording]) -> list[dict[str, Any]]:
    examples = [stimulus(own, own.trial % LAYOUTS) for own in train]
    position = learn_position([own.hand for own in examples], [own.goals[own.target] for own in examples])
    preshapes = [learn_preshape([real_aperture(own) for own in train if own.size == size]) for size in SIZES]
    apertures, targets = np.array([real_aperture(own) for own in train]), [own.target for own in examples]
    regressions = {name: LogisticRegression().fit(apertures[:, step, :1], targets) for name, step in MOMENTS.items()}
    neutral, rows = uninformative_aperture(train, preshapes), []
    for own in tested:
        for preshape, forward in ((True, True), (False, True), (True, False), (False, False)):
            reach = stimulus(own, own.trial % LAYOUTS, None if preshape else neutral)
            row = {"participant": own.participant, "trial": own.trial, "size": own.size, "preshape": preshape}
            row |= {"forward_model": forward} | _outcome(
                reach, Knowledge(position, preshapes) if forward else Knowledge()
            )
            if preshape and forward:
                shaped = preshape_beliefs(aperture := real_aperture(own), preshapes)
                for name, step in MOMENTS.items():
                    row[f"preshape_{name}"] = shaped[step, reach.target]
                    row[f"logistic_{name}"] = regressions[name].predict_proba([aperture[step, :1]])[0, reach.target]
            rows.append(row)
    return rows


def _outcome(reach: Reach, knowledge: Knowledge) -> dict[str, Any]:
    watched = watch(reach, knowledge)
    beliefs = watched.beliefs[:, reach.target]
    return {
        "chosen": None if watched.chosen is None else SIZES[watched.chosen],
        "arrival_ms": watched.arrival_ms,
        **{f"belief_{name}": beliefs[min(step, len(beliefs) - 1)] for name, step in MOMENTS.items()},
        "reach": reach,
        "watched": watched,
    }
