"""A study's sessions as a BIDS dataset: behavioural events and motion."""

import logging
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ...experiment import journal
from ...experiment.events import DISPLAYS
from ...experiment.journal import read_journal
from ...experiment.plan import read_plan
from ...experiment.study import Study, new_folder, participant_key
from ...stimuli.errors import UserError
from ...stimuli.progress import Track, untracked
from ..form import demographics
from ..trials import load_sessions, load_trials
from . import sidecars
from .files import write_json, write_table
from .labels import labels_of
from .session import write_session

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
            with_motion += write_session(folder, plan, events, session.finished, out, entities)
            origins |= {stimulus.origin for stimulus in plan.scenarios.values()}
            answers = [event["answers"] for event in events if event["event"] == "form"]
            forms.setdefault(session.participant, []).append({k: v for form in answers for k, v in form.items()})
        people = [
            {"participant_id": f"sub-{labels[name]}", "original_id": name, "simulated": display == "simulated"}
            | _capped(demographics(name, forms[name]))
            for name in sorted(forms, key=labels.__getitem__)
        ]
        write_table(out / "participants.tsv", list(sidecars.PARTICIPANT_COLUMNS), people)
        write_json(out / "participants.json", sidecars.PARTICIPANT_COLUMNS)
        (out / "README").write_bytes(sidecars.readme(display, origins, left_out).encode("utf-8"))
        write_json(out / "dataset_description.json", sidecars.dataset_description(display, origins))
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
