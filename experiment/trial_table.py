"""trials.csv: a session's completed test trials, for people, R and Excel. The journal is the record."""

from contextlib import suppress
from pathlib import Path

from ..stimuli.files import write_whole
from ..stimuli.tables import csv_bytes
from . import journal
from .events import TRIAL_COLUMNS, Event
from .journal import trials_of
from .study import Study

OUTDATED = "trials.csv is outdated.txt"
REMEDY = "Another program held trials.csv, so it lacks trials. Close that; the next `cubelab run` writes it again."


class TrialTable:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: dict[int, bytes] = {}
        self.outdated = False

    def write(self, events: list[Event]) -> None:
        """If a spreadsheet holds the file locked, leave a note beside it."""
        lines = [csv_bytes([TRIAL_COLUMNS])]
        for trial in trials_of(events):
            if trial["phase"] == "test" and trial["status"] == "completed":
                if trial["attempt"] not in self._rows:
                    self._rows[trial["attempt"]] = csv_bytes([[_cell(trial[name]) for name in TRIAL_COLUMNS]])
                lines.append(self._rows[trial["attempt"]])
        try:
            write_whole(self._folder / "trials.csv", b"".join(lines), sync=False)
            (self._folder / OUTDATED).unlink(missing_ok=True)
            self.outdated = False
        except OSError:
            self.outdated = True
            with suppress(OSError):
                (self._folder / OUTDATED).write_text(REMEDY, encoding="utf-8")


def refresh_outdated_tables(study: Study) -> None:
    for folder in study.session_folders():
        if (folder / OUTDATED).exists():
            TrialTable(folder).write(journal.read_journal(folder / journal.NAME))


def _cell(value: object) -> object:
    """TRUE and FALSE are what R, Excel and pandas all read as such."""
    return str(value).upper() if isinstance(value, bool) else value
