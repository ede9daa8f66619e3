"""Trials, event chains, machine prediction and the report. Each name loads its libraries when it is first used."""

from typing import TYPE_CHECKING

from .lazy import lazy_names

if TYPE_CHECKING:
    from .esec import event_chain, predictive_power, similarity
    from .pipeline import analyze
    from .power import summarise, with_power
    from .predictors.results import plot_beliefs, predict
    from .report import draw_figures, save_results
    from .trials import load_poses, load_sessions, load_trials

__all__ = [
    "analyze",
    "draw_figures",
    "event_chain",
    "load_poses",
    "load_sessions",
    "load_trials",
    "plot_beliefs",
    "predict",
    "predictive_power",
    "save_results",
    "similarity",
    "summarise",
    "with_power",
]

_MODULES = {
    "esec": ("event_chain", "predictive_power", "similarity"),
    "pipeline": ("analyze",),
    "power": ("summarise", "with_power"),
    "predictors.results": ("plot_beliefs", "predict"),
    "report": ("draw_figures", "save_results"),
    "trials": ("load_poses", "load_sessions", "load_trials"),
}
__getattr__ = lazy_names(__name__, _MODULES)


def __dir__() -> list[str]:
    return __all__
