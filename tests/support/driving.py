"""Drives the experiment mode with plain inputs: no display, no clock and no files."""

from studies import settings_with, tiny_scenario

from cubelab.experiment.mode import Experiment
from cubelab.experiment.plan import Stimulus, make_plan
from cubelab.stimuli.board import cell_centre
from cubelab.stimuli.frame import Edge, Input, Load, Save
from cubelab.stimuli.poses import aimed, pose

HEAD = pose((0, 0.7, 1.25))


class Driver:
    """Two actions with three test trials each. Scenarios last 2 s, and the gap is 1 s."""

    def __init__(self, events=(), **sections):
        settings = settings_with(actions={"push": "Push", "lay": "Lay"}, **sections)
        scenarios = {
            f"{action}{n}": Stimulus(action=action, use="test" if n else "training", origin="imported", sha256="0")
            for action in settings.actions
            for n in range(4)
        }
        self.scenario = tiny_scenario(duration=2.0)
        self.plan = make_plan(settings, scenarios, "P1", 1, "headset")
        self.events = list(events)
        self.mode = Experiment(self.plan, events, self.scenario.table(), utc_at_zero=0.0)
        self.now, self.frame, self._loaded = 0.0, 0, ()

    def step(self, after=0.01, press=None, aim=None, **fields):
        """`press` is a button's name, pressed just now. `aim` is the index of one of two names."""
        self.now, self.frame = self.now + after, self.frame + 1
        if press:
            fields["edges"] = (self.edge(self.now, press),)
        controller = None if aim is None else aimed((0.2, 0.3, 1), cell_centre(2, aim))
        fields.setdefault("head", HEAD)
        given = Input(self.frame, self.now, "compositor", controller=controller, loaded=self._loaded, **fields)
        self.view, self.effects = self.mode.step(given)
        self._loaded = tuple((effect.scenario, self.scenario) for effect in self.effects if isinstance(effect, Load))
        self.events += [each.item for each in self.effects if isinstance(each, Save) and isinstance(each.item, dict)]
        return self.view

    @staticmethod
    def edge(time, button="trigger", down=True):
        return Edge(button, down, time, time - 0.01, time, "timestamp")

    def press(self, after=0.5, aim=None):
        return self.step(after, "trigger", aim)

    def begin_trial(self):
        self.step()
        self.step(1.0)
        assert self.view.stimulus
        return self.view

    def trial(self, response_time=1.0, choice=0):
        self.begin_trial()
        self.press(response_time)
        self.press(aim=choice)

    def reach_the_examples(self):
        for _ in range(3):
            self.press()
        return self

    def reach_the_test(self):
        self.reach_the_examples()
        self.trial(2.5, 0)
        self.trial(2.5, 1)
        self.press(1.0, aim=0)
        return self

    @property
    def rows(self):
        return [event for event in self.events if event["event"] == "trial" and event["phase"] == "test"]
