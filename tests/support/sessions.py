"""Real session folders, written quickly through the real admission, mode and log."""

from contextlib import suppress
from itertools import chain, repeat

from cubelab.analysis.observer import Answer
from cubelab.analysis.simulation import Sitting
from cubelab.experiment.admission import admitted
from cubelab.experiment.study import open_study


class Stop(Exception):
    pass


class Scripted:
    def __init__(self, plan, answers, decide):
        self.plan, self.answers, self.decide = plan, iter(answers), decide

    def answer(self, scenario, testing):
        if (scripted := next(self.answers, None) if testing else (99.0, True)) is None:
            raise Stop
        action = self.plan.scenarios[scenario].action
        scripted = self.decide(action) if testing and self.decide else scripted
        wrong = next(other for other in self.plan.settings.actions if other != action)
        return Answer(scripted[0], action if scripted[1] else wrong, 0.5)


def sit(study, participant, display="headset", session=1, pilot=False, answers=(), dies_after=None, decide=None):
    """`answers` are pairs of response time and correctness, unless `decide` gives them for each action.

    It `dies_after` so many test trials, with no goodbye.
    """
    study = open_study(study.folder)
    answers = chain(answers, repeat((0.5, True), 10_000 if dies_after is None else dies_after))
    with admitted(study, participant, session, display, pilot) as admission, suppress(Stop):
        Sitting(study, admission.plan, study.load, {}).run(Scripted(admission.plan, answers, decide))
    return admission
