"""Small studies and commands for tests."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from cubelab.experiment.journal import read_journal, trials_of
from cubelab.experiment.settings import Settings
from cubelab.experiment.settings_file import default_settings
from cubelab.experiment.study import NewScenario, new_study
from cubelab.stimuli.geometry import box
from cubelab.stimuli.scenario import Scenario
from cubelab.stimuli.scenario_file import scenario_bytes

COMMAND = Path(sys.executable).with_name("cubelab")


def cubelab(*arguments, succeeds=True, **options):
    """Run the installed command. A failure must be a message, never a traceback."""
    options.setdefault("input", "")
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stderr
    return done


def tiny_scenario(number=0, duration=1.0, origin="imported"):
    """The hand comes down on a blue cube and goes up again, drifting right at 0.2 m/s."""
    times = np.linspace(0, duration, 21)
    height = 0.24 + 0.2 * np.abs(np.linspace(-1, 1, 21))
    hand = box(np.column_stack([0.2 * (times - duration / 2), height, 0 * times]), (0.08, 0.08, 0.08))
    ground, cube = box((0, -0.02, 0), (1.5, 0.04, 1)), box((0.001 * number, 0.1, 0), (0.25, 0.2, 0.2))
    boxes = np.stack([np.tile(cube, (21, 1)), np.tile(ground, (21, 1)), hand], axis=1)
    colours = np.array([(55, 85, 225), (176, 172, 164), (220, 30, 30)], dtype=np.uint8)
    return Scenario(times, ("c1", "ground", "hand"), boxes, np.ones((21, 3), bool), colours, origin)


def settings_with(**sections):
    values = default_settings().model_dump()
    for key, value in sections.items():
        values[key] = values[key] | value if isinstance(value, dict) and key != "actions" else value
    return Settings.model_validate(values)


def tiny_study(folder, tests=2, duration=1.0, longer_by=0.0, **sections):
    """Two actions, each with one example and that many test trials, and short waits. Each take is `longer_by`."""
    quick = {
        "actions": {"push": "Push", "lay": "Lay"},
        "timing": {"gap": 0.2, "goodbye": 0.05},
        "equipment": {"antialiasing": 0},
    }
    for key, value in sections.items():
        quick[key] = quick[key] | value if key in ("timing", "equipment") else value
    with new_study(folder, settings_with(**quick)) as study:
        names = [(f"{action}{n}", action) for action in study.settings.actions for n in range(tests + 1)]
        takes = [tiny_scenario(number, duration + number * longer_by) for number in range(len(names))]
        study.add([NewScenario(*name, scenario_bytes(take)) for name, take in zip(names, takes, strict=True)])
    return study


def events_of(study, participant="P1", session=1):
    return read_journal(study.folder / "sessions" / participant / str(session) / "journal.jsonl")


def attempts_of(study, participant="P1", session=1):
    return [row for row in trials_of(events_of(study, participant, session)) if row["phase"] == "test"]


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), count=1)
    assert count == 1, pattern
    path.write_text(text, encoding="utf-8")


def contents(folder):
    """Every file but the locks, to show that a folder is as it was."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".locks" not in path.parts}
