"""`record`."""

from datetime import date
from pathlib import Path

import numpy as np

from ...experiment.study import open_study
from ...recorder.controls import Controls
from ...recorder.record import EYES, Recorder
from ...recorder.store import TakeStore, library_of
from ..displays.display import EVERY_BUTTON, Clock, Setup, open_display
from ..loop import run_frames
from ..rendering.board import BoardPainter
from ..rendering.text import Font
from .terminal import counted, quoted

_DESKTOP_EYES = (0.0, 0.7, 1.25)  # A screen's view is narrow, so it stands further back.


def record_takes(folder: Path, demonstrator: str, seed: int | None, kind: str, clock: Clock) -> None:
    study, on_desktop = open_study(folder), kind == "desktop"
    eyes = _DESKTOP_EYES if on_desktop else EYES
    controls, rng = Controls(on_desktop, eyes), np.random.default_rng(seed)
    mode = Recorder(study.settings, library_of(study), controls, rng, demonstrator.strip(), date.today().isoformat())
    setup = Setup(study.settings.equipment, eyes, BoardPainter(Font()), clock, EVERY_BUTTON, reaches=True)
    with open_display(kind, setup) as display:
        run_frames(display, mode, TakeStore(study))
    print(f"Kept {counted(mode.kept, 'take')}. To look for faults:\n  cubelab check {quoted(folder)}")
