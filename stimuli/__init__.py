"""What is shown: scenarios, their files and their geometry."""

from .errors import UserError
from .scenario import Scenario
from .scenario_file import load_scenario

__all__ = ["Scenario", "UserError", "load_scenario"]
