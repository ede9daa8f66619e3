"""A study's sessions as a BIDS dataset: behavioural events and motion."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...experiment import journal
from ...experiment.journal import Event, read_journal, trials_of
from ...experiment.plan import Plan, read_plan
from ...experiment.pose_log import COLUMNS, pose_file, read_poses
from ...experiment.study import Study, new_folder, participant_key
from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats
from ...stimuli.progress import Track, untracked
from ..form import demographics
from ..trials import DISPLAYS, load_sessions, load_trials
from . import sidecars
from .labels import labels_of

_GAP_SECONDS = 0.25  # Frames further apart than this have a pause between them.
_NO_TRIAL = "without a completed test trial"

log = logging.getLogger("cubelab")


class Exported(NamedTuple):
    participants: int
    sessions: int
    with_motion: int
    display: str


class _Session(NamedTuple):
    participant: str
    number: int
    display: str
    pilot: bool
    trials: int
    finished: bool


def export_bids(study: Study, out: Path, track: Track = untracked) -> Exported:
    """Write the sessions whose trials `load_trials` gives, with every showing in them, to a new folder."""
    table = load_sessions(study.folder)[["participant", "session", "display", "pilot", "trials", "finished"]]
    everyone = [_Session(*row) for row in table.itertuples(index=False)]
    sessions, left_out = _choose(study, everyone)
    display = sessions[0].display
    labels = labels_of({session.participant for session in everyone})
    numbered = any(session.number != 1 for session in sessions)
    folders = {(participant_key(path.parent.name), path.name): path for path in study.session_folders()}
    forms: dict[str, list[dict[str, str]]] = {}
    origins: set[str] = set()
    with_motion = 0
    with new_folder(out):
        # This refuses mistyped exclusions and wrong values in a journal, and says which trials are left out.
        load_trials(study.folder, display=display, every_attempt=True)
        if left_out[_NO_TRIAL]:
            log.warning("Sessions left out: %d %s.", left_out[_NO_TRIAL], _NO_TRIAL)
        for session in track(sessions, "Writing sessions"):
            folder = folders[participant_key(session.participant), str(session.number)]
            plan, events = read_plan(folder), read_journal(folder / journal.NAME)
            entities = [f"sub-{labels[session.participant]}"] + [f"ses-{session.number}"] * numbered
            with_motion += _write_session(folder, plan, events, session.finished, out, entities)
            origins |= {stimulus.origin for stimulus in plan.scenarios.values()}
            answers = [event["answers"] for event in events if event["event"] == "form"]
            forms.setdefault(session.participant, []).append({k: v for form in answers for k, v in form.items()})
        people = [
            {"participant_id": f"sub-{labels[name]}", "original_id": name, "simulated": display == "simulated"}
            | _capped(demographics(name, forms[name]))
            for name in sorted(forms, key=labels.__getitem__)
        ]
        _write_table(out / "participants.tsv", list(sidecars.PARTICIPANT_COLUMNS), people)
        _write_json(out / "participants.json", sidecars.PARTICIPANT_COLUMNS)
        (out / "README").write_bytes(sidecars.readme(display, origins, left_out).encode("utf-8"))
        _write_json(out / "dataset_description.json", sidecars.dataset_description(display, origins))
    return Exported(len(people), len(sessions), with_motion, display)


def _capped(person: dict[str, str | None]) -> dict[str, str | None]:
    return person | {"age": person["age"] and f"{min(float(person['age']), sidecars.OLDEST):g}"}


def _choose(study: Study, sessions: list[_Session]) -> tuple[list[_Session], Counter[str]]:
    """The sessions to export, and how many are left out for each reason. No reason names anybody."""
    excluded = set(map(participant_key, study.settings.exclusions))
    left_out: Counter[str] = Counter()
    usable = []
    for session in sessions:
        if session.pilot:
            left_out["of pilots"] += 1
        elif participant_key(session.participant) in excluded:
            left_out["of excluded participants"] += 1
        elif not session.trials:
            left_out[_NO_TRIAL] += 1
        else:
            usable.append(session)
    if not usable:
        found = ", ".join(f"{count} {reason}" for reason, count in left_out.items())
        raise UserError(
            f"{study.folder}: there is no session to export{f' (left out: {found})' if found else ''}. "
            "Test a participant with `cubelab run`, or make simulated ones with `cubelab simulate`."
        )
    display = min((session.display for session in usable), key=DISPLAYS.index)
    left_out.update(f"with the display {session.display}" for session in usable if session.display != display)
    return [session for session in usable if session.display == display], left_out


def _write_session(
    folder: Path, plan: Plan, events: list[Event], finished: bool, out: Path, entities: list[str]
) -> bool:
    """Write a session's events and, a trial at a time, its motion. Returns whether there was any motion."""
    stem = "_".join([*entities, f"task-{sidecars.TASK}"])
    beh = out.joinpath(*entities, "beh", stem)
    tracking = out.joinpath(*entities, "motion", f"{stem}_tracksys-{plan.display}")
    motion = _Motion(Path(f"{tracking}_motion.tsv"))
    rows = [
        trial
        | {
            "duration": trial["seen"],
            "trial_type": _trial_type(trial),
            "correct": trial["correct"] if trial["choice"] else None,
            "motion_row": motion.add(poses, trial["onset"]),
            "scenario_duration": trial["duration"],
            "scenario_origin": plan.scenarios[trial["scenario"]].origin,
        }
        for trial, poses in _on_one_time_line(folder, plan, events)
    ]
    for row in rows:
        row["onset"] -= motion.zero
    if plan.display != "simulated" and (missing := sum(row["motion_row"] is None for row in rows)):
        log.warning("%s: %d of %d attempts have no poses.", folder, missing, len(rows))

    starts = [event for event in events if event["event"] == "started"]
    beh.parent.mkdir(parents=True)
    # BIDS ties a recording only to the events in its own folder, so the motion has a copy.
    for place in (beh, tracking) if motion.rows else (beh,):
        _write_table(Path(f"{place}_events.tsv"), list(sidecars.EVENT_COLUMNS), rows)
        _write_json(Path(f"{place}_events.json"), sidecars.events_sidecar(plan, starts, finished))
    if motion.rows:
        channels = sidecars.channels(plan.display)
        _write_table(Path(f"{tracking}_channels.tsv"), list(channels[0]), channels)
        _write_json(Path(f"{tracking}_channels.json"), sidecars.CHANNELS_SIDECAR)
        _write_json(Path(f"{tracking}_motion.json"), sidecars.motion_sidecar(plan, starts, motion.end, motion.rate))
    return motion.rows > 0


def _trial_type(trial: Event) -> str:
    if trial["phase"] == "training":
        return "training"
    return trial["action"] if trial["status"] == "completed" else trial["status"]


def _on_one_time_line(folder: Path, plan: Plan, events: list[Event]) -> Iterator[tuple[Event, Floats]]:
    """Each trial, with its `sitting` and its `onset` in seconds from the first, and its poses.

    Within a sitting all times come from one steady clock. Only the wall clock joins two sittings, so one that seems
    to begin before the last has ended is moved to a second after it.
    """
    sittings, sitting = {}, 0
    for event in events:
        sitting += event["event"] == "started"
        if event["event"] == "trial":
            sittings[event["attempt"]] = sitting
    first, sitting, shift, end = None, 0, 0.0, -np.inf
    for trial in trials_of(events):
        if trial["scenario"] not in plan.scenarios:
            raise UserError(f"{folder}: the journal does not fit session.yaml. Restore both from a copy.")
        path = folder / pose_file(trial["attempt"])
        poses = read_poses(path) if path.exists() else np.empty((0, len(COLUMNS)))
        utc = _onset_utc(trial, folder)
        first = first or utc
        onset = (utc - first).total_seconds()
        begins = onset + poses[:, 0].min(initial=0.0)
        if sittings[trial["attempt"]] != sitting and begins + shift <= end:
            shift = end + 1.0 - begins
            if plan.display != "simulated":
                log.warning("%s: the clock was set back before the session was resumed, so that gap is 1 s.", folder)
        sitting, onset = sittings[trial["attempt"]], onset + shift
        answered = (trial["response_time"] or trial["seen"]) + (trial["choice_time"] or 0.0)
        end = onset + poses[:, 0].max(initial=answered)
        yield trial | {"onset": onset, "sitting": sitting}, poses


def _onset_utc(trial: Event, folder: Path) -> datetime:
    try:
        return datetime.fromisoformat(trial["onset_utc"])
    except (TypeError, ValueError):
        raise UserError(
            f"{folder / journal.NAME}: the onset of attempt {trial['attempt']} is damaged. Restore it from a copy."
        ) from None


class _Motion:
    """A motion file that grows by a trial's poses at a time. Its times count from its first row."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = 0
        self.zero = self.end = 0.0
        self._steps, self._stepped = 0, 0.0

    @property
    def rate(self) -> float | None:
        return round(self._steps / self._stepped, 3) if self._stepped > 0 else None

    def add(self, poses: Floats, onset: float) -> int | None:
        """Append the poses, and give the number of the first row at or after their trial's onset."""
        if not len(poses):
            return None
        if not self.rows:
            self.path.parent.mkdir(parents=True)
            self.zero = onset + float(poses[0, 0])
        onset_row = self.rows + int((poses[:, 0] < -1e-6).sum())
        times = poses[:, 0] + onset - self.zero
        with self.path.open("ab") as file:
            file.write(_numbers([times, *poses.T[1:]]))
        steps = np.diff(times)
        steps = steps[steps < _GAP_SECONDS]
        self._steps, self._stepped = self._steps + len(steps), self._stepped + float(steps.sum())
        self.rows, self.end = self.rows + len(poses), float(times[-1])
        return onset_row


def _numbers(columns: Sequence[Floats]) -> bytes:
    """Lines without a header. Rounded to six places, no number is written with an exponent."""
    table = pa.table({str(index): column.round(6) + 0.0 for index, column in enumerate(columns)})
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=False, delimiter="\t"))
    return text.getvalue().to_pybytes().replace(b"nan", b"n/a")


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    lines = ["\t".join(columns), *("\t".join(_cell(row[name]) for name in columns) for row in rows), ""]
    path.write_bytes("\n".join(lines).encode("utf-8"))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{round(value, 6) + 0.0:.6f}"
    if isinstance(value, str):
        # Readers of BIDS split at every tab and line end, whatever the quotes, and spreadsheets run formulas.
        text = re.sub(r"\s", " ", value).replace('"', "'").strip()
        return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text or "n/a"
    return "n/a" if value is None else str(value)


def _write_json(path: Path, content: Mapping[str, object]) -> None:
    path.write_bytes(json.dumps(content, ensure_ascii=False, indent=2).encode("utf-8") + b"\n")
