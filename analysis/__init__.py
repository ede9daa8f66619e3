"""Trials, event chains and machine prediction, for analysts. Each name loads its libraries when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .esec import event_chain, predictive_power, similarity
    from .power import summarise, with_power
    from .predictors.results import plot_beliefs, predict
    from .trials import load_poses, load_sessions, load_trials

__all__ = [
    "event_chain",
    "load_poses",
    "load_sessions",
    "load_trials",
    "plot_beliefs",
    "predict",
    "predictive_power",
    "similarity",
    "summarise",
    "with_power",
]

_MODULES = {
    "esec": ("event_chain", "predictive_power", "similarity"),
    "power": ("summarise", "with_power"),
    "predictors.results": ("plot_beliefs", "predict"),
    "trials": ("load_poses", "load_sessions", "load_trials"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
