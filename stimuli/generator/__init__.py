"""Generated scenarios of the ten actions in section 5.3 of the eSEC paper."""

from .scenarios import ACTIONS, generate

__all__ = ["ACTIONS", "generate"]
