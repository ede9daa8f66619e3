"""The trials and sessions as an Excel workbook, which opens rightly under every locale, as a CSV file does not."""

import io
from pathlib import Path

import pandas as pd

from ..experiment.study import Study
from ..stimuli.errors import UserError
from ..stimuli.files import write_whole
from .trials import load_sessions, load_trials

_MOST_ROWS = 1_048_575
_TEXT_STAYS_TEXT = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}


def export_workbook(study: Study, path: Path) -> int:
    """Write what `load_trials` and `load_sessions` give, and count the trials."""
    if path.suffix.lower() != ".xlsx" or path.exists() or not path.parent.is_dir():
        raise UserError(f"{path}: name a new file that ends in .xlsx, in a folder that exists. Nothing is overwritten.")
    trials, content = load_trials(study.folder), io.BytesIO()
    if trials.empty:
        raise UserError(f"{study.folder}: no test trial counts yet. Those of pilots are in each session's trials.csv.")
    if len(trials) > _MOST_ROWS:
        raise UserError(f"{study.folder}: {len(trials):,} trials are too many for Excel. Use load_trials, or R.")
    with pd.ExcelWriter(content, "xlsxwriter", engine_kwargs=_TEXT_STAYS_TEXT) as book:
        for name, table in (("trials", trials), ("sessions", load_sessions(study.folder))):
            table.to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 1))
    write_whole(path, content.getvalue())
    return len(trials)
