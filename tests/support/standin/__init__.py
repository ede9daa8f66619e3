"""A stand-in for SteamVR behind Valve's real loader. It behaves as its authors believe SteamVR does, no better."""

from .participant import Participant
from .runtime import Runtime

__all__ = ["Participant", "Runtime"]
