"""The sessions and trials that go into one analysis."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from ..experiment.plan import Plan, read_plan
from ..experiment.study import Study
from ..stimuli.errors import UserError
from .trials import load_sessions, load_trials

_FEW_DROPS = 0.01


class Sample(NamedTuple):
    """`left_out` counts the other trials by reason. `seen_before` is for `mark_trials`.

    `plans` has one session's of each version of the study, the commonest first.
    """

    trials: pd.DataFrame
    sessions: pd.DataFrame
    plans: list[Plan]
    seen_before: pd.DataFrame | None
    left_out: dict[str, int]
    cautions: list[str]


def load_sample(study: Study, display: str | None, pilots: bool, session: int | None, version: str | None) -> Sample:
    if display == "all":
        raise UserError("Response times from different displays cannot be pooled. Choose one display.")
    trials = load_trials(study.folder, display=display, pilots=pilots)
    left_out = Counter(trials.attrs.pop("left_out"))
    for column, wanted in (("session", session), ("version", version)):
        if wanted is not None:
            others = trials[column] != wanted
            left_out.update(f"of {column} {value}" for value in trials.loc[others, column])
            trials = trials[~others]
    if trials.empty:
        reasons = "; ".join(f"{count} {reason}" for reason, count in left_out.items())
        remedy = f"Left out: {reasons}. See `cubelab analyze --help`." if reasons else "Run or simulate participants."
        raise UserError(f"{study.folder}: there are no trials to analyse. {remedy}")

    sessions = load_sessions(study.folder).merge(trials[["participant", "session"]].drop_duplicates())
    seen_before = None
    if session is None and (trials["session"] > 1).any():
        seen_before = load_trials(study.folder, display="all", pilots=True, excluded=True, every_attempt=True)
    versions = sorted((own for _, own in sessions.groupby("version")), key=len, reverse=True)
    plans = [read_plan(study.session_of(own["participant"].iloc[0], own["session"].iloc[0])) for own in versions]
    return Sample(
        trials, sessions, plans, seen_before, dict(left_out), _cautions(sessions, session) + _timing_cautions(trials)
    )


def _cautions(sessions: pd.DataFrame, session: int | None) -> list[str]:
    cautions = []
    if len(versions := sorted(sessions["version"].unique())) > 1:
        cautions.append(f"The versions {', '.join(versions)} of the study are pooled. The methods give the commonest.")
    if session and session > 1:
        cautions.append(f"This is session {session} alone. Participants may have seen its scenarios before.")
    if pilots := sessions["pilot"].sum():
        cautions.append(f"Pilot sessions are included: {pilots} of {len(sessions)}.")
    if unfinished := (~sessions["finished"]).sum():
        cautions.append(f"Sessions that are unfinished: {unfinished} of {len(sessions)}.")
    return cautions


def _timing_cautions(trials: pd.DataFrame) -> list[str]:
    cautions = []
    if (trials["display"] == "desktop").any():
        cautions.append("These trials ran on the desktop, whose response times are not comparable with a headset's.")
    frames = trials.groupby(["participant", "session"])[["frames", "dropped_frames"]].sum()
    if poor := (frames["dropped_frames"] > _FEW_DROPS * frames.sum(axis=1)).sum():
        cautions.append(f"Sessions that dropped over {_FEW_DROPS:.0%} of their frames: {poor} of {len(frames)}.")
    return cautions
