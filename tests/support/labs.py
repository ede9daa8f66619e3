"""A small study at the stand-in runtime, with a scripted participant, for things to go wrong in."""

import sys

import pytest
from standin import Participant, Runtime
from studies import attempts_of, tiny_study

from cubelab.analysis import load_trials
from cubelab.experiment.plan import read_plan
from cubelab.vr_app.desk import Desk

FIRST_TEST = 2  # showings 0 and 1 are the examples


class Lab:
    def __init__(self, folder):
        self.study, self.runtime = tiny_study(folder), Runtime(size=(108, 120))
        self.person = Participant(self.runtime, 2)
        self.session = folder / "sessions" / "P1" / "1"

    def run(self, *scripts, options=()):
        scripts = [self.person.script(), *scripts]
        return self.runtime.run("run", self.study.folder, "--participant", "P1", *options, scripts=scripts)

    def meanwhile(self, begin, end, seconds=1.0, showing=FIRST_TEST):
        """0.3 s into that showing, something begins. No cubes may show while it lasts."""
        yield from self.person.showing(showing, 0.3)
        begin()
        yield from self.person.wait(0.4)
        for _ in self.person.wait(seconds):
            assert not self.runtime.focus or self.person.sight() == "message"
            yield
        end()

    def setting(self, name, value, event=None):
        def act():
            setattr(self.runtime, name, value)
            event and self.runtime.send(event)

        return act

    def assert_repeated_later(self, reason, seen=0.3):
        broken, *rows = attempts_of(self.study)
        order = read_plan(self.session).order
        assert (broken["status"], broken["interruption"]) == ("interrupted", reason)
        assert broken["seen"] == pytest.approx(seen, abs=0.04)
        assert [(row["scenario"], row["repeat"]) for row in rows] == [
            *((s, False) for s in order[1:]),
            (order[0], True),
        ]
        assert len(load_trials(self.study.folder)) == 4

    def assert_undisturbed(self, within=1e-4):
        rows = attempts_of(self.study)
        assert [row["scenario"] for row in rows] == read_plan(self.session).order
        assert [row["response_time"] for row in rows] == pytest.approx([0.5] * 4, abs=within)
        return rows


def desk_text():
    """What the desk of the running session shows. A script runs inside the frame loop's call for poses."""
    frame = sys._getframe()
    while not isinstance(desk := getattr(frame.f_locals.get("display"), "desk", None), Desk):
        frame = frame.f_back
    return "\n".join(text for text, _ in desk.paragraphs())
