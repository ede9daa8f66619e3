"""`demo`: the whole study, with generated scenarios and simulated participants."""

from pathlib import Path

from ...analysis.simulation import simulate
from ...experiment.creation import create_study
from ...experiment.study import Study, open_study
from ...stimuli.errors import UserError
from ..pictures import save_pictures
from .analyze import analyze_study
from .scenarios import pilot_command
from .terminal import track, working

_MARK = ".demo"


def run_demo(folder: Path, participants: int, seed: int | None) -> None:
    with working():
        study = _demo_study(folder, seed)
        simulate(study, participants, track)
        save_pictures(study, pictures := folder / "results" / "pictures", track)
    print(f"Pictures from the renderer are in {pictures}.")
    print(f"To try the study yourself, with a mouse:\n  {pilot_command(study)}\n")
    analyze_study(folder, "simulated")


def _demo_study(folder: Path, seed: int | None) -> Study:
    """A new study, or the one that an earlier demo left here. Never a lab's own."""
    if not (folder / _MARK).exists():
        study = create_study(folder, seed, track=track)
        (folder / _MARK).touch()
        return study
    if (study := open_study(folder)).settings.seed != seed:
        raise UserError(f"{folder}: the demo here has the seed {study.settings.seed}. Name another folder.")
    return study
