"""One session's events and motion, on one time line."""

import logging
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np

from ...experiment import journal
from ...experiment.events import Event
from ...experiment.journal import trials_of
from ...experiment.plan import Plan
from ...experiment.pose_log import COLUMNS, pose_file, read_poses
from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats
from . import sidecars
from .files import write_json, write_table
from .motion import Motion

log = logging.getLogger("cubelab")


def write_session(
    folder: Path, plan: Plan, events: list[Event], finished: bool, out: Path, entities: list[str]
) -> bool:
    """Write a session's events and, a trial at a time, its motion. Returns whether there was any motion."""
    stem = "_".join([*entities, f"task-{sidecars.TASK}"])
    beh = out.joinpath(*entities, "beh", stem)
    tracking = out.joinpath(*entities, "motion", f"{stem}_tracksys-{plan.display}")
    motion = Motion(Path(f"{tracking}_motion.tsv"))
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
        write_table(Path(f"{place}_events.tsv"), list(sidecars.EVENT_COLUMNS), rows)
        write_json(Path(f"{place}_events.json"), sidecars.events_sidecar(plan, starts, finished))
    if motion.rows:
        channels = sidecars.channels(plan.display)
        write_table(Path(f"{tracking}_channels.tsv"), list(channels[0]), channels)
        write_json(Path(f"{tracking}_channels.json"), sidecars.CHANNELS_SIDECAR)
        write_json(Path(f"{tracking}_motion.json"), sidecars.motion_sidecar(plan, starts, motion.end, motion.rate))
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
