"""The logs of a study as DataFrames."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..experiment import journal
from ..experiment.events import DISPLAYS, OF_SESSION, TRIAL_COLUMNS, Event
from ..experiment.journal import read_journal, trials_of
from ..experiment.pose_log import COLUMNS as POSE_COLUMNS
from ..experiment.pose_log import pose_file, read_poses
from ..experiment.study import Study, open_study, participant_key
from ..stimuli.errors import UserError

log = logging.getLogger("cubelab")


def load_trials(
    study: str | Path,
    *,
    display: str | None = None,
    pilots: bool = False,
    excluded: bool = False,
    every_attempt: bool = False,
) -> pd.DataFrame:
    """A row for each completed test trial of every participant.

    display: `headset`, `desktop`, `simulated` or `all`. By default, the first of these that has trials.
    pilots, excluded: also give pilot sessions, and the participants that study.yaml excludes.
    every_attempt: also give training trials, and those that were interrupted or redone.

    What was left out is logged as a warning, and counted by reason in `attrs["left_out"]`.
    """
    if display not in (None, "all", *DISPLAYS):
        raise UserError(f"display={display!r}: give one of {', '.join(DISPLAYS)} or all.")
    opened = open_study(study)
    sessions = _sessions(opened)
    rows = [row for events in sessions for row in trials_of(events) if every_attempt or row["phase"] == "test"]
    barred = _excluded(opened, {events[0]["participant"] for events in sessions})
    left_out: Counter[str] = Counter()

    def keep(row: Event) -> bool:
        if row["pilot"] and not pilots:
            reason = "of pilots"
        elif row["participant"] in barred and not excluded:
            reason = f"of {row['participant']} (excluded: {barred[row['participant']]})"
        elif row["status"] != "completed" and not every_attempt:
            reason = row["status"]
        else:
            return True
        left_out[reason] += 1
        return False

    rows = list(filter(keep, rows))
    counts = Counter(row["display"] for row in rows)
    display = display or next((kind for kind in DISPLAYS if counts[kind]), "all")
    if display != "all":
        left_out.update({f"with the display {kind}": n for kind, n in counts.items() if kind != display})
        rows = [row for row in rows if row["display"] == display]
    if left_out:
        log.warning("Trials left out: %s.", "; ".join(f"{count} {reason}" for reason, count in left_out.items()))
    if len(versions := {row["version"] for row in rows}) > 1:
        log.warning("These trials are from different versions of the study: %s.", ", ".join(sorted(versions)))
    trials = _frame(rows)
    trials.attrs["left_out"] = dict(left_out)
    return trials


def load_sessions(study: str | Path) -> pd.DataFrame:
    """A row for each session, with its progress, the experimenter's notes and the participant form."""
    rows = []
    for events in _sessions(open_study(study)):
        start = events[0]
        done = sum(row["phase"] == "test" and row["status"] == "completed" for row in trials_of(events))
        row = {key: start[key] for key in OF_SESSION}
        row |= {"started_utc": start["utc"], "trials": done, "finished": done == start["trials"]}
        row["notes"] = "\n".join(event["text"] for event in events if event["event"] == "note")
        for event in events:
            if event["event"] == "form":
                row |= {f"form_{field}": answer for field, answer in event["answers"].items()}
        rows.append(row)
    columns = [*OF_SESSION, "started_utc", "trials", "finished", "notes"]
    return pd.DataFrame(rows, columns=None if rows else columns)


def load_poses(study: str | Path, participant: str, session: int = 1, attempt: int | None = None) -> pd.DataFrame:
    """The head and the controller in each frame of a session's trials, or of one `attempt`.

    `time` runs from the trial's onset, poses are in table coordinates, and untracked ones are NaN.
    `stage` is `before` (instructions, a rest, the gap), `scenario` (up to the press) or `choice`.
    Join it to `load_trials` on `attempt`.
    """
    folder = open_study(study).session_of(participant, session)
    parts = []
    for row in trials_of(read_journal(folder / journal.NAME)):
        path = folder / pose_file(row["attempt"])
        if attempt not in (None, row["attempt"]):
            continue
        if not path.exists():
            log.warning("%s: attempt %d has no poses.", folder, row["attempt"])
            continue
        poses = pd.DataFrame(read_poses(path), columns=list(POSE_COLUMNS))
        ended = row["seen"] if row["response_time"] is None else row["response_time"]
        stage = np.select(
            [poses["time"] < -(row["onset_delay"] or 0) - 1e-6, poses["time"] <= ended],
            ["before", "scenario"],
            "choice",
        )
        parts.append(poses.assign(**{key: row[key] for key in _POSE_KEYS}, stage=stage))
    columns = [*_POSE_KEYS, "stage", *POSE_COLUMNS]
    return pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)


_POSE_KEYS = ("attempt", "phase", "trial", "scenario")


def _sessions(study: Study) -> list[list[Event]]:
    found: dict[tuple[str, int], list[Event]] = {}
    for folder in study.session_folders():
        events = [event for event in read_journal(folder / journal.NAME) if event["event"] != "next"]
        participant, session = events[0]["participant"], events[0]["session"]
        if (participant_key(participant), str(session)) != (participant_key(folder.parent.name), folder.name):
            raise UserError(
                f"{folder}: this holds session {session} of {participant}, so it is a copy or was renamed. "
                "Give it its name back, or move it out of sessions/."
            )
        if found.setdefault((participant_key(participant), session), events) is not events:
            raise UserError(f"{folder}: another folder holds session {session} of {participant}. Move one away.")
    return list(found.values())


def _excluded(study: Study, participants: set[str]) -> dict[str, str]:
    """The reason for each excluded participant. An ID that nobody has is probably mistyped."""
    reasons = {participant_key(name): reason for name, reason in study.settings.exclusions.items()}
    if unknown := reasons.keys() - set(map(participant_key, participants)):
        raise UserError(
            f"{study.folder / 'study.yaml'}, exclusions: no participant has the ID {', '.join(sorted(unknown))}. "
            "Correct it, or remove the line."
        )
    return {name: reasons[key] for name in participants if (key := participant_key(name)) in reasons}


def _frame(rows: list[Event]) -> pd.DataFrame:
    kinds = {"str": pa.string(), "int64": pa.int64(), "float64": pa.float64(), "bool": pa.bool_()}
    schema = pa.struct([(name, kinds[kind]) for name, kind in TRIAL_COLUMNS.items()])
    return pa.Table.from_struct_array(pa.array(rows, schema)).to_pandas()
