"""`simulate`."""

from pathlib import Path

from ...analysis.simulation import simulate
from ...experiment.study import open_study
from .terminal import counted, track


def simulate_participants(folder: Path, participants: int) -> None:
    added = simulate(open_study(folder), participants, track).added
    print(f"Ran {counted(added, 'simulated participant')}. The first {participants} in {folder} are complete.")
