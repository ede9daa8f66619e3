"""Three further models of seeing action: qualitative relations and events, gaze, and motor resonance."""

from typing import TYPE_CHECKING

from ..lazy import lazy_names

if TYPE_CHECKING:
    from .events.classifier import classify_events, precision
    from .gaze.cubes import learn_reaching, scan_path
    from .gaze.experiment import watch_reaches
    from .relations import qualitative_relations
    from .resonance.agent import Agent
    from .resonance.evaluation import recognise_gestures
    from .resonance.knowledge_file import load_knowledge, save_knowledge
    from .resonance.movement import Movement, egocentric, hand_path
    from .resonance.perception import OURS, PAPERS, Tuning
    from .training import Training

__all__ = [
    "OURS",
    "PAPERS",
    "Agent",
    "Movement",
    "Training",
    "Tuning",
    "classify_events",
    "egocentric",
    "hand_path",
    "learn_reaching",
    "load_knowledge",
    "precision",
    "qualitative_relations",
    "recognise_gestures",
    "save_knowledge",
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
        "resonance.agent": ("Agent",),
        "resonance.evaluation": ("recognise_gestures",),
        "resonance.knowledge_file": ("load_knowledge", "save_knowledge"),
        "resonance.movement": ("Movement", "egocentric", "hand_path"),
        "resonance.perception": ("OURS", "PAPERS", "Tuning"),
        "training": ("Training",),
    },
)
