"""A short session whose logged response times can be held against the truth."""

import numpy as np
from standin import Participant
from studies import attempts_of, tiny_study


def timing_errors(folder, runtime, trials, late=0.0):
    """Logged less true response times, with the rows and the truth. `late` is the chance of a late frame."""
    study, rng = tiny_study(folder, tests=trials // 2, duration=0.5), np.random.default_rng(runtime.rng.getrandbits(32))
    person = Participant(runtime, 2, response_time=lambda n: rng.uniform(0.16, 0.3))

    def hitches():
        while True:
            runtime.late = int(rng.integers(1, 3)) if rng.random() < late else 0
            yield

    assert runtime.run("run", folder, "--participant", "P1", scripts=[person.script(), hitches()]) == 0
    rows, truth = attempts_of(study), person.showings[2:]
    errors = [row["response_time"] - (each.press - each.onset) for row, each in zip(rows, truth, strict=True)]
    return np.array(errors), rows, truth
