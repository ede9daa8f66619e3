"""`run`."""

import sys
import time
from pathlib import Path

from ...experiment.admission import Admission, admitted
from ...experiment.boards import Boards, untranslated
from ...experiment.events import DisplayKind
from ...experiment.mode import Experiment
from ...experiment.session_log import SessionLog, load_as_planned
from ...experiment.study import Study, open_study
from ...experiment.trial_table import REMEDY, refresh_outdated_tables
from ...stimuli.errors import UserError, refuse
from ..displays.display import Clock, Setup, open_display
from ..loop import run_frames
from ..rendering.board import BoardPainter
from ..rendering.text import Font


def run_session(
    folder: Path, participant: str, session: int, pilot: bool, resume: bool, kind: DisplayKind, clock: Clock
) -> None:
    study = open_study(folder)
    refresh_outdated_tables(study)
    with admitted(study, participant, session, kind, pilot) as admission:
        plan = admission.plan
        if admission.resumed:
            _confirm_resuming(study, admission, resume)
        if caution := untranslated(plan.settings):
            print(caution, file=sys.stderr)
        painter = BoardPainter(Font())
        boards = Boards(plan.settings, kind == "desktop", len(plan.order))
        refuse([f"{folder / 'study.yaml'}, {problem}" for problem in painter.problems(boards.every())])
        first = (admission.resumed.tests if admission.resumed else plan.order)[0]
        table = load_as_planned(study, plan.scenarios, first).table()

        # The session's folder is made only once the display has opened.
        equipment = study.settings.equipment.model_copy(update=plan.settings.as_seen()["equipment"])
        with open_display(kind, Setup(equipment, plan.settings.scene.eyes, painter, clock)) as display:
            log = SessionLog(study, plan, display.devices)
            mode = Experiment(plan, log.journal.events, table, utc_at_zero=_utc_at_zero(clock))
            display.desk.begin_session(study.settings.form, mode.schedule.answers)
            run_frames(display, mode, log)

    done = len(plan.order) - len(mode.schedule.tests)
    print(f"{plan.participant} has done {done} of {len(plan.order)} test trials. They are in {log.folder}.")
    if study.settings.form and not mode.schedule.answers and not plan.pilot:
        print("The participant form was not filled in. It is on the desk, under F.")
    if log.table.outdated:
        print(REMEDY)
    if not mode.schedule.finished:
        print("The same command goes on from there.")


def _utc_at_zero(clock: Clock) -> float:
    """Read just as the wall clock ticks, which on Windows before Python 3.13 is only every 15.6 ms."""
    before = time.time()
    while (now := time.time()) == before:
        pass
    return now - clock()


def _confirm_resuming(study: Study, admission: Admission, unasked: bool) -> None:
    plan, schedule = admission.plan, admission.resumed
    assert schedule
    done = len(plan.order) - len(schedule.tests)
    print(f"{plan.participant} has an unfinished session, with {done} of {len(plan.order)} test trials done.")
    if admission.outdated:
        print(f"study.yaml has changed since ({'; '.join(admission.outdated)}). The session keeps what it began with.")
    if unasked:
        return
    print("Is this the same person? Go on with that session? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes", "j", "ja"):
        raise UserError(
            f"{study.folder}: nothing was changed. For another person use another ID, and for another visit "
            f"--session {plan.session + 1}. --resume goes on without asking."
        )
