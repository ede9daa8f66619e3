"""Enriched semantic event chains (eSEC): how the hand, the ground and up to three cubes relate over time."""

from ...stimuli.thresholds import Thresholds
from .chain import Chain
from .engine import event_chain
from .measures import predictive_power, similarity
from .symbols import KINDS, ROWS, SYMBOLS

__all__ = ["KINDS", "ROWS", "SYMBOLS", "Chain", "Thresholds", "event_chain", "predictive_power", "similarity"]
