"""Three further models of seeing action: qualitative relations and events, gaze, and motor resonance."""

from typing import TYPE_CHECKING

from ..lazy import lazy_names

if TYPE_CHECKING:
    from .events.classifier import classify_events, precision
    from .gaze.cubes import learn_reaching, scan_path
    from .gaze.experiment import watch_reaches
    from .relations import qualitative_relations
    from .training import Training

__all__ = [
    "Training",
    "classify_events",
    "learn_reaching",
    "precision",
    "qualitative_relations",
    "scan_path",
    "watch_reaches",
]

__getattr__ = lazy_names(
    __name__,
    {
        "events.classifier": ("classify_events", "precision"),
        "gaze.cubes": ("learn_reaching", "scan_path"),
        "gaze.experiment": ("watch_reaches",),
        "relations": ("qualitative_relations",),
        "training": ("Training",),
    },
)
