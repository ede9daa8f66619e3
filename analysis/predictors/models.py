"""The predictors by name. Each loads its libraries when it is asked for."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from ...stimuli.errors import UserError
from ..esec import KINDS, Thresholds
from .interface import Predictor

# A model's module has its name, and its class has that name with a capital.
MODELS = ("paper", "esec", "hmm", "early", "qsr")
_ON_CHAINS = ("paper", "esec")


def make_model(
    name: str, thresholds: Thresholds, kinds: str | Iterable[str] | None = None, **aim: float
) -> Predictor[Any]:
    """With `accuracy=`, in percent, the margin aims at that instead of the model's own."""
    if name not in MODELS:
        raise UserError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    if kinds is not None and name not in _ON_CHAINS:
        raise UserError(f"The model {name} takes no kinds of relation. Leave them out, or use paper or esec.")
    model = getattr(import_module(f"{__package__}.{name}"), name.capitalize())
    return model(KINDS if kinds is None else kinds, **aim) if name in _ON_CHAINS else model(thresholds, **aim)
