"""An analysis as files: one page, its figures, and a CSV for each table."""

from .figures import draw_figures
from .files import save_results

__all__ = ["draw_figures", "save_results"]
