"""A new study, with generated scenarios to pilot on."""

import secrets
from pathlib import Path

import numpy as np

from ..stimuli.progress import Track, untracked
from ..stimuli.scenario_file import scenario_bytes
from .catalog import GENERATED
from .settings_file import default_settings
from .study import NewScenario, Study, new_study

TEST_TRIALS = 30  # of each action, as in the paper


def create_study(folder: Path, seed: int | None = None, each: int = TEST_TRIALS + 1, track: Track = untracked) -> Study:
    """Make a study with `each` generated scenarios of every action. Without a seed, one is drawn."""
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    with new_study(folder, default_settings().model_copy(update={"seed": seed})) as study:
        if each:
            from ..stimuli.generator import ACTIONS, generate

            new = []
            for kind, number in track(
                [(a, n) for a in range(len(ACTIONS)) for n in range(each)], "Generating scenarios"
            ):
                action = ACTIONS[kind]
                scenario = generate(action, np.random.default_rng([seed, kind, number]))
                new.append(NewScenario(f"{GENERATED}{action}_{number:02d}", action, scenario_bytes(scenario)))
            study.add(new)
    return study
