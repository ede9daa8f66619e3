"""From a scenario to its event chain: touches, then roles, then each frame's relations, then columns."""

from pathlib import Path

from ...stimuli import Scenario, load_scenario
from ...stimuli.thresholds import DEFAULTS, Thresholds
from ...stimuli.touches import find_touches
from .chain import Chain
from .columns import find_columns
from .relations import frame_relations
from .roles import find_roles


def event_chain(scenario: Scenario | Path | str, thresholds: Thresholds = DEFAULTS) -> Chain:
    """The enriched semantic event chain of a scenario, a scenario file or a track file."""
    if not isinstance(scenario, Scenario):
        scenario = load_scenario(Path(scenario))
    touches = find_touches(scenario, thresholds)
    roles = find_roles(touches)
    times, codes = find_columns(scenario.times, frame_relations(touches, roles, thresholds), thresholds.hold)
    names = {str(number): scenario.names[role.cube] for number, role in enumerate(roles, start=1)}
    return Chain(names, times, codes, scenario.duration)
