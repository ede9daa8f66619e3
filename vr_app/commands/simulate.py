"""`simulate`."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...analysis.observer import Population
from ...analysis.simulation import simulate
from ...experiment.study import open_study
from ...stimuli.errors import UserError
from .terminal import counted, track


def simulate_participants(folder: Path, participants: int, traits: dict[str, Any]) -> None:
    try:
        population = Population(**{trait: value for trait, value in traits.items() if value is not None})
    except ValidationError as error:
        faults = (f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}." for fault in error.errors())
        raise UserError("\n".join(faults)) from None
    added = simulate(open_study(folder), participants, track, population)
    print(f"Ran {counted(added, 'simulated participant')}. The first {participants} in {folder} are complete.")
