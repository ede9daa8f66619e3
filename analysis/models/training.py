"""A network's sizes and schedule."""

from pydantic import Field

from ...experiment.settings import Section


class Training(Section):
    """The paper tries 1 or 2 `layers` of 200 or 400 `hidden` units, a `separate` network for each slot, and 200 epochs.

    decay: of the learning rate, after each epoch.
    noise: added to the inputs, in standard deviations.
    members: so many networks are trained, and their scores added.
    """

    layers: int = Field(default=1, ge=1, le=8)
    hidden: int = Field(default=96, ge=1, le=2048)
    separate: bool = False
    epochs: int = Field(default=25, ge=1)
    batch: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=0.006, gt=0)
    decay: float = Field(default=0.92, gt=0, le=1)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    noise: float = Field(default=0.0, ge=0)
    members: int = Field(default=1, ge=1, le=100)
