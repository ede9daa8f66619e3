"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...experiment.study import Study
from ...stimuli.errors import UserError
from ...stimuli.scenario import Scenario
from .terminal import working

Settings = TypeVar("Settings", bound=BaseModel)


def checked(kind: type[Settings], options: dict[str, Any], usual: Settings | None = None) -> Settings:
    """The usual settings, with the options that were given."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return kind(**(usual.model_dump() if usual else {}) | given)
    except ValidationError as error:
        faults = (f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}." for fault in error.errors())
        raise UserError("\n".join(faults)) from None


def gaze_overlay(study: Study) -> Callable[[Scenario], Scenario]:
    from ...analysis.models.gaze.cubes import generated_knowledge, scan_path
    from ...analysis.models.gaze.overlay import with_gaze

    with working():
        knowledge = generated_knowledge()  # now, and not while frames are being drawn
    return lambda scenario: with_gaze(scenario, scan_path(scenario, knowledge, study.settings.esec))
