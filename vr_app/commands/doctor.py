"""`doctor`."""

import json
import sys
from pathlib import Path

import numpy as np

from ...experiment.settings_file import default_settings
from ...experiment.study import open_study
from ...stimuli.generator import generate
from ..diagnosis import PRESSES, Examination, verdicts
from ..displays.display import Clock, Setup
from ..displays.headset import open_headset
from ..loop import run_frames
from ..rendering.board import BoardPainter
from ..rendering.text import Font
from .terminal import print_table


def examine_lab(folder: Path | None, as_json: bool, clock: Clock) -> bool:
    """Whether all is well. A runtime or an OpenGL that does not start is an error with its own remedy."""
    settings = open_study(folder).settings if folder else default_settings()
    examination = Examination(generate("stir", np.random.default_rng(0)), settings.scene.eyes)
    with open_headset(Setup(settings.equipment, settings.scene.eyes, BoardPainter(Font()), clock)) as headset:
        print(f"Put the headset on, and pull the trigger {PRESSES} times.", file=sys.stderr, flush=True)
        run_frames(headset, examination)
        found = verdicts(examination, headset)
    if as_json:
        for verdict in found:
            print(json.dumps({"ok": not verdict.remedy, **verdict._asdict()}))
    else:
        rows = [(each.check, "FAULT" if each.remedy else "ok", each.found, each.remedy) for each in found]
        print_table("This lab", ("Check", "", "Found", "Remedy"), rows, text_columns=4)
    return not any(verdict.remedy for verdict in found)
