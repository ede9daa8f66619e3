"""Three further models of seeing action: qualitative relations and events, gaze, and motor resonance."""

from typing import TYPE_CHECKING

from ..lazy import lazy_names

if TYPE_CHECKING:
    from .events.classifier import classify_events, precision
    from .relations import qualitative_relations
    from .training import Training

__all__ = ["Training", "classify_events", "precision", "qualitative_relations"]

__getattr__ = lazy_names(
    __name__,
    {
        "events.classifier": ("classify_events", "precision"),
        "relations": ("qualitative_relations",),
        "training": ("Training",),
    },
)
