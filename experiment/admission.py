"""Whether a participant may begin or resume a session, and with which plan."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..stimuli.errors import UserError, refuse
from ..stimuli.files import is_safe_name
from . import journal
from .catalog import Entry
from .events import DisplayKind
from .plan import Plan, Stimulus, differences, make_plan, read_plan, runnable_stimuli, stimuli_of
from .schedule import Schedule
from .study import Study, participant_key


class Admission(NamedTuple):
    plan: Plan
    resumed: Schedule | None = None  # where the session stands, if it has begun
    outdated: tuple[str, ...] = ()  # settings that have changed since, and that it keeps as they were


@contextmanager
def admitted(study: Study, participant: str, session: int, display: DisplayKind, pilot: bool) -> Iterator[Admission]:
    """Hold the participant's sessions against other processes, and give the plan to follow."""
    participant = unicodedata.normalize("NFC", participant)
    if not (re.fullmatch(r"[^\W_][\w-]{0,39}", participant) and is_safe_name(participant)):
        raise UserError(
            f"{participant!r} cannot be a participant's ID. Use up to 40 letters, digits, _ and -, begin with a "
            "letter or digit, and avoid the names that Windows reserves, such as CON and NUL."
        )
    with locked(study, participant):
        known = {participant_key(path.name): path.name for path in study.folder.glob("sessions/*") if path.is_dir()}
        participant = known.get(participant_key(participant), participant)
        folder = study.folder / "sessions" / participant / str(session)
        if (folder / journal.NAME).exists():
            yield _resumption(study, folder, display, pilot)
            return
        if (folder / "poses").exists():
            raise UserError(f"{folder}: trials were run here, but {journal.NAME} is gone. Restore it from a copy.")
        for other in folder.parent.glob(f"*/{journal.NAME}"):
            if journal.first_event(other)["display"] == "simulated":
                raise UserError(f"{other.parent}: {participant} is a simulated participant. Use another ID.")
        scenarios = runnable_stimuli(study)
        if not pilot:
            refuse(changes_since_first_session(study, scenarios))
        yield Admission(make_plan(study.settings, scenarios, participant, session, display, pilot))


@contextmanager
def locked(study: Study, participant: str) -> Iterator[None]:
    """The system frees the lock when its process dies, so a crash leaves nothing to clear away."""
    (locks := study.folder / ".locks").mkdir(exist_ok=True)
    lock = FileLock(locks / participant_key(participant), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"{study.folder}: another cubelab is running {participant}. Close that one first.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()


def first_real_session(study: Study) -> Path | None:
    """Of this version of the study. Pilots, simulations and sessions that showed no trial do not count."""
    starts = [(journal.first_event(folder / journal.NAME), folder) for folder in study.session_folders()]
    real = [
        (start["utc"], folder)
        for start, folder in starts
        if start["version"] == study.settings.version and start["display"] != "simulated" and not start["pilot"]
    ]
    folders = (folder for _, folder in sorted(real))
    return next((folder for folder in folders if journal.trials_of(journal.read_journal(folder / journal.NAME))), None)


def changes_since_first_session(study: Study, scenarios: dict[str, Stimulus]) -> list[str]:
    """Every participant of a version must see the same study."""
    first = first_real_session(study)
    if not first or not (changed := differences(read_plan(first), study.settings, scenarios)):
        return []
    return [
        f"{study.folder}: the study has changed since its first session, in {'; '.join(changed)}. "
        f"Undo that ({first / 'session.yaml'} shows how it was), declare a new version in study.yaml, "
        "or run with --pilot."
    ]


def _resumption(study: Study, folder: Path, display: DisplayKind, pilot: bool) -> Admission:
    plan = read_plan(folder)
    if (plan.participant, str(plan.session)) != (folder.parent.name, folder.name):
        raise UserError(f"{folder}: this holds session {plan.session} of {plan.participant}. Move it back there.")
    try:
        schedule = Schedule(plan, journal.read_journal(folder / journal.NAME))
    except (ValueError, IndexError, TypeError) as error:
        if isinstance(error, UserError):
            raise
        raise UserError(f"{folder}: the journal does not fit session.yaml. Restore both from a copy.") from None
    if plan.display == "simulated":
        raise UserError(f"{folder}: {plan.participant} is a simulated participant. Use another ID.")
    if schedule.finished:
        raise UserError(
            f"{folder}: {plan.participant} has finished session {plan.session}, and nothing is overwritten. "
            f"For another visit add --session {plan.session + 1}; for another person use another ID."
        )
    if (plan.display, plan.pilot) != (display, pilot):
        raise UserError(
            f"{folder}: this unfinished session was begun with --display {plan.display} and "
            f"{'with' if plan.pilot else 'without'} --pilot. Resume it the same way, or add --session "
            f"{plan.session + 1} for a new one."
        )
    first = None if pilot or schedule.exposed else first_real_session(study)
    if first and differences(read_plan(first), plan.settings, plan.scenarios):
        raise UserError(
            f"{folder}: this session showed no trial, and the study has changed since it was opened. "
            f"Add --session {plan.session + 1} to begin afresh."
        )
    done = {row["scenario"] for row in schedule.completed}
    left = [name for name in plan.scenarios if name not in done]
    there = [Entry(name, "", "") for name in left if study.scenario_path(name).is_file()]
    hashes = {name: item.sha256 for name, item in stimuli_of(study, there).items()}
    refuse(
        [
            f"{study.scenario_path(name)}: this file has changed or gone since the session began. Restore it."
            for name in left
            if hashes.get(name) != plan.scenarios[name].sha256
        ]
    )
    return Admission(plan, schedule, tuple(differences(plan, study.settings, plan.scenarios)))
