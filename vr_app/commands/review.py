"""`review`."""

from pathlib import Path

from ...experiment import journal
from ...experiment.admission import changes_since_first_session, first_real_session
from ...experiment.plan import read_plan, stimuli_of
from ...experiment.study import Study, open_study
from ...experiment.writer import Store
from ...recorder.controls import Controls, Eyes
from ...recorder.replay import Replay, ReplayStore
from ...recorder.review import Review
from ...recorder.store import TakeStore
from ...stimuli.errors import UserError
from ...stimuli.frame import Mode
from ..displays.display import EVERY_BUTTON, Clock, Setup, open_display
from ..loop import run_frames
from ..rendering.board import BoardPainter
from ..rendering.text import Font
from .options import gaze_overlay
from .terminal import counted


def review_study(folder: Path, participant: str | None, session: int, gaze: bool, kind: str, clock: Clock) -> None:
    if gaze and participant is not None:
        raise UserError("--gaze shows a model's gaze, which is not this participant's. Give one of the two options.")
    study = open_study(folder)

    def show(mode: Mode, store: Store, eyes: Eyes) -> None:
        setup = Setup(study.settings.equipment, eyes, BoardPainter(Font()), clock, EVERY_BUTTON)
        with open_display(kind, setup) as display:
            run_frames(display, mode, store)

    if participant is not None:
        show(*_replay(study, participant, session, kind == "desktop"))
        return
    entries, eyes = study.catalog(), study.settings.scene.eyes
    generated = frozenset(name for name, item in stimuli_of(study, entries).items() if item.origin == "generated")
    notice = (
        "People have been tested, so a change needs a new version in study.yaml." if first_real_session(study) else ""
    )
    review = Review(study.settings, entries, generated, Controls(kind == "desktop", eyes), notice)
    show(review, TakeStore(study, gaze_overlay(study) if gaze else None), eyes)
    print(f"Made {counted(review.changes, 'change')} to the catalog.")
    print(*changes_since_first_session(study, stimuli_of(study, study.in_use())), sep="\n", end="")


def _replay(study: Study, participant: str, session: int, on_desktop: bool) -> tuple[Mode, Store, Eyes]:
    folder = study.session_of(participant, session)
    plan, trials = read_plan(folder), journal.trials_of(journal.read_journal(folder / journal.NAME))
    if not trials:
        raise UserError(f"{folder}: this session has no trials yet, so there is nothing to replay.")
    # Behind and beside the participant, so that the head does not block the table.
    _, height, distance = plan.settings.scene.eyes
    eyes = (0.55, height + 0.3, distance + 1.0)
    return Replay(plan, trials, Controls(on_desktop, eyes)), ReplayStore(study, folder, plan, trials), eyes
