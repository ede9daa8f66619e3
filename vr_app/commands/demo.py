"""`demo`: the whole study, with generated scenarios and simulated participants."""

from pathlib import Path

from ...analysis.power import summarise, with_power
from ...analysis.simulation import simulate
from ...analysis.trials import load_trials
from ...experiment.creation import create_study
from ...experiment.study import Study, open_study
from ...stimuli.errors import UserError
from ..pictures import save_pictures
from .scenarios import pilot_command
from .terminal import counted, print_table, track

_MARK = ".demo"


def run_demo(folder: Path, participants: int, seed: int | None) -> None:
    study = _demo_study(folder, seed)
    chains = simulate(study, participants, track).chains
    trials = with_power(load_trials(folder, display="simulated"), folder, chains)
    summary = summarise(trials).reindex(list(study.settings.actions))
    print_table(
        f"{counted(trials['participant'].nunique(), 'simulated participant')} on generated scenarios",
        ["Action", "Trials", "Accuracy %", "Response time s", "Predictive power %", "Time spared %"],
        [
            [
                str(action),
                f"{row.trials:.0f}",
                f"{row.accuracy:.1f}",
                f"{row.response_time:.2f}",
                f"{row.power:.1f}",
                f"{row.spared:.1f}",
            ]
            for action, row in summary.iterrows()
        ],
    )
    print("These numbers show that the parts work together. They say nothing about people.")
    save_pictures(study, pictures := folder / "results" / "pictures", track)
    print(f"\nPictures from the renderer are in {pictures}.")
    print(f"To try the study yourself, with a mouse:\n  {pilot_command(study)}")


def _demo_study(folder: Path, seed: int | None) -> Study:
    """A new study, or the one that an earlier demo left here. Never a lab's own."""
    if not (folder / _MARK).exists():
        study = create_study(folder, seed, track=track)
        (folder / _MARK).touch()
        return study
    if (study := open_study(folder)).settings.seed != seed:
        raise UserError(f"{folder}: the demo here has the seed {study.settings.seed}. Name another folder.")
    return study
