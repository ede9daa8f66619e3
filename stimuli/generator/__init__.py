"""Generated scenarios of the ten actions of Ziaeetabar et al. (2020), section 5.3."""

from .scenarios import ACTIONS, generate

__all__ = ["ACTIONS", "generate"]
