"""A study is a folder: its settings, its scenarios and their catalog, and its sessions."""

import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..stimuli.errors import UserError, refuse
from ..stimuli.files import write_whole
from ..stimuli.scenario import Scenario
from ..stimuli.scenario_file import SUFFIX, load_scenario
from .catalog import Entry, catalog_bytes, extended, read_catalog
from .settings import Settings
from .settings_file import read_settings, settings_bytes


def participant_key(participant: str) -> str:
    """p01 and P01 are one person."""
    return unicodedata.normalize("NFC", participant).casefold()


class NewScenario(NamedTuple):
    scenario: str
    action: str
    content: bytes


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings

    def scenario_path(self, scenario: str) -> Path:
        return self.folder / "scenarios" / f"{scenario}{SUFFIX}"

    def stored(self) -> list[str]:
        """The IDs of the scenario files, whether the catalog lists them or not."""
        return sorted(path.stem for path in (self.folder / "scenarios").glob(f"*{SUFFIX}"))

    def catalog(self) -> list[Entry]:
        return read_catalog(self.folder / "catalog.csv", self.settings, self.stored())

    def in_use(self) -> list[Entry]:
        return [entry for entry in self.catalog() if entry.use != "retired"]

    def load(self, scenario: str) -> Scenario:
        return load_scenario(self.scenario_path(scenario))

    def session_folders(self) -> list[Path]:
        """Every session that has begun, by participant and number."""
        found = [path.parent for path in self.folder.glob("sessions/*/*/journal.jsonl")]
        return sorted(found, key=lambda path: (path.parent.name.casefold(), path.name.zfill(9)))

    def session_of(self, participant: str, session: int) -> Path:
        for folder in self.session_folders():
            if (participant_key(folder.parent.name), folder.name) == (participant_key(participant), str(session)):
                return folder
        raise UserError(f"{self.folder}: {participant} has no session {session}. Check the ID and the number.")

    @contextmanager
    def editing(self) -> Iterator[list[Entry]]:
        """The catalog, for one process at a time to change in place. It is saved on leaving."""
        (locks := self.folder / ".locks").mkdir(exist_ok=True)
        try:
            with FileLock(locks / "catalog.csv", timeout=10):
                entries = self.catalog()
                yield entries
                write_whole(self.folder / "catalog.csv", catalog_bytes(entries))
        except Timeout:
            raise UserError(f"{self.folder}: another cubelab is changing the catalog. Let it finish.") from None

    def add(self, new: Sequence[NewScenario]) -> int:
        """Add all of these or none, and count them. One that the study already has is passed over."""
        written: list[Path] = []
        try:
            with self.editing() as entries:
                new = self._not_yet_listed(new, entries)
                (self.folder / "scenarios").mkdir(exist_ok=True)
                for item in new:
                    if not (path := self.scenario_path(item.scenario)).exists():
                        write_whole(path, item.content)
                        written.append(path)
                entries[:] = extended(entries, [(item.scenario, item.action) for item in new])
        except OSError:
            for path in written:
                path.unlink(missing_ok=True)
            raise
        return len(new)

    def _not_yet_listed(self, new: Sequence[NewScenario], entries: list[Entry]) -> list[NewScenario]:
        stored = {name.casefold(): name for name in self.stored()}
        listed = {entry.scenario: entry.action for entry in entries}
        problems = []
        for scenario, action, content in new:
            if (name := stored.get(scenario.casefold())) is None:
                continue
            path = self.scenario_path(name)
            if name != scenario or path.read_bytes() != content:
                problems.append(f"{path}: another scenario has the ID {scenario}. Rename the new file.")
            elif listed.get(name, action) != action:
                problems.append(f"{path}: this is already listed as {listed[name]}. Relabel it in catalog.csv.")
        refuse(problems)
        return [item for item in new if item.scenario not in listed]


def open_study(folder: str | Path) -> Study:
    folder = Path(folder)
    if not (folder / "study.yaml").is_file():
        raise UserError(f"{folder}: there is no study.yaml here. Check the path, or make a study with `cubelab init`.")
    return Study(folder, read_settings(folder / "study.yaml"))


@contextmanager
def new_study(folder: Path, settings: Settings) -> Iterator[Study]:
    """An empty study to fill. If filling it fails, nothing of it is left."""
    with new_folder(folder):
        (folder / "scenarios").mkdir()
        write_whole(folder / "catalog.csv", catalog_bytes([]))
        yield Study(folder, settings)
        write_whole(folder / "study.yaml", settings_bytes(settings))


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """A folder that was absent or empty, and is so again if the work in it fails."""
    existed = folder.exists()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: this is in use, and nothing is overwritten. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if existed:
            folder.mkdir(exist_ok=True)
        raise
