"""`simulate`."""

from pathlib import Path
from typing import Any

from ...analysis.observer import Population
from ...analysis.simulation import simulate
from ...experiment.study import open_study
from .options import checked
from .terminal import counted, track, working


def simulate_participants(folder: Path, participants: int, traits: dict[str, Any]) -> None:
    with working():
        added = simulate(open_study(folder), participants, track, checked(Population, traits))
    print(f"Ran {counted(added, 'simulated participant')}. The first {participants} in {folder} are complete.")
