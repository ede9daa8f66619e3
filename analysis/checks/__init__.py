"""What is wrong with a study's catalog and scenarios, found before anyone is tested."""

from .finding import Finding
from .study import check_study

__all__ = ["Finding", "check_study"]
