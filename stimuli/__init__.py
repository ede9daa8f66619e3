"""What is shown: scenarios, their files and their geometry."""

from .errors import UserError
from .scenario import Scenario

__all__ = ["Scenario", "UserError"]
