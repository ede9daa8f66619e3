"""A session's folder, as the experiment's store: its journal, its poses and its trials.csv."""

import hashlib
import platform
import tempfile
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..stimuli.errors import UserError
from ..stimuli.files import write_whole
from ..stimuli.scenario import Scenario
from ..stimuli.scenario_file import parse_scenario
from . import journal
from .events import Event
from .journal import Journal
from .plan import Plan, Stimulus, write_plan
from .pose_log import PoseLog, pose_file
from .study import Study
from .trial_table import TrialTable


def load_as_planned(study: Study, planned: dict[str, Stimulus], scenario: str) -> Scenario:
    """The scenario in table coordinates, if its file is still the one that the plan names."""
    content = (path := study.scenario_path(scenario)).read_bytes()
    if hashlib.sha256(content).hexdigest() != planned[scenario].sha256:
        raise UserError(f"{path}: this file has changed since the session began. Put the original back.")
    return parse_scenario(content, path).on_table()


class SessionLog:
    """Simulated sessions log no poses, and sync once, at their end."""

    def __init__(self, study: Study, plan: Plan, devices: dict[str, Any]) -> None:
        self._study, self._plan = study, plan
        self._live = plan.display != "simulated"
        self.folder = study.folder / "sessions" / plan.participant / str(plan.session)
        self.folder.mkdir(parents=True, exist_ok=True)
        setup = {"versions": _versions(), "devices": devices}
        if not (self.folder / journal.NAME).exists():
            write_plan(self.folder, plan.model_copy(update=setup), sync=self._live)
        started = {
            "event": "started",
            "format": journal.FORMAT,
            "utc": datetime.now(UTC).isoformat(timespec="milliseconds"),
            **plan.model_dump(include={"participant", "session", "display", "pilot"}),
            "version": plan.settings.version,
            "trials": len(plan.order),
            "equipment": study.settings.equipment.model_dump() | plan.settings.as_seen()["equipment"],
            **setup,
        }
        self.journal = Journal(self.folder / journal.NAME, started)
        self.table = TrialTable(self.folder)
        if self._live:
            self.table.write(self.journal.events)

    def load(self, scenario: str) -> Scenario:
        return load_as_planned(self._study, self._plan.scenarios, scenario)

    def save(self, item: Event | PoseLog) -> None:
        if isinstance(item, PoseLog):
            if self._live:
                self._write_poses(self.folder, item)
            return
        last = item["event"] == "stopped"
        self.journal.append(item, sync=self._live or last)
        if last or (self._live and item["event"] in ("trial", "redo")):
            self.table.write(self.journal.events)

    def rescue(self, items: list[Event | PoseLog]) -> str:
        written = list(self.journal.events)  # A save that hangs may have got as far as the journal.
        events = [item for item in items if not isinstance(item, PoseLog) and item is not written[-1]]
        try:
            folder = Path(tempfile.mkdtemp(prefix=f"cubelab-{self._plan.participant}-"))
            write_whole(folder / journal.NAME, b"".join(map(journal.line, [*written, *events])))
            for item in items:
                if isinstance(item, PoseLog):
                    self._write_poses(folder, item)
        except OSError:
            lines = b"".join(map(journal.line, events)).decode("utf-8")
            return f"The last poses are lost. If {self.journal.path} lacks these lines, add them:\n{lines}"
        return f"The whole journal is now in {folder}. Copy what is there into {self.folder} before going on."

    @staticmethod
    def _write_poses(folder: Path, poses: PoseLog) -> None:
        path = folder / pose_file(poses.attempt)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, poses.file_bytes())


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("cubelab", "numpy", "openvr", "PyOpenGL", "glfw", "pyarrow")}
    return libraries | {
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.release()}",
    }
