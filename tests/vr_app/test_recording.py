"""`cubelab record` and `review`, through the stand-in runtime and in a real window."""

import subprocess
from time import sleep

import numpy as np
import pytest
from demonstrator import Demonstrator
from sitter import Sitter
from standin import Participant, Runtime
from standin.runtime import placed
from studies import COMMAND, attempts_of, cubelab, edit, tiny_study

from cubelab.analysis import event_chain
from cubelab.analysis.checks import check_study
from cubelab.experiment.study import open_study
from cubelab.stimuli.generator import ACTIONS
from cubelab.stimuli.touches import touch_events
from cubelab.vr_app.rendering.gl import GL

pytestmark = pytest.mark.usefixtures("screen")

CONTROLS = {"menu": "application_menu", "up": "north", "down": "south", "left": "west", "right": "east"}

# From section 5.3 of the paper: objects 1 and 2, and the touch events. c1 is the tool, c2 the target, c3 a small
# cube, c4 a cover, and c6 stands on c5. + is a touch, - an untouch and / a split; p is either piece.
EXPECTED = {
    "chop": ("c1 c2", "hand+c1 c1-ground c1+c2 c1-c2 c1+c2 c1-c2 c1+c2 c1/c2 c1-p c1-p c1+ground hand-c1"),
    "cut": ("c1 c2", "hand+c1 c1-ground c1+c2 c1/c2 c1-p c1-p c1+ground hand-c1"),
    "hide": ("c4 c3", "hand+c4 c4-ground c4+c3 c4+ground hand-c4"),
    "put_on_top": ("c1 c2", "hand+c1 c1-ground c1+c2 hand-c1"),
    "take_down": ("c6 c5", "hand+c6 c6-c5 c6+ground hand-c6"),
    "lay": ("c1", "hand+c1 hand-c1"),
    "push": ("c3", "hand+c3 hand-c3"),
    "shake": ("c3", "hand+c3 c3-ground c3+ground hand-c3"),
    "stir": ("c1 c2", "hand+c1 c1-ground c1+c2 c1-c2 c1+ground hand-c1"),
    "uncover": ("c4 c3", "hand+c4 c4-ground c4-c3 c4+ground hand-c4"),
}


class Stage:
    """The demonstrator's view of the runtime. The table stands 0.65 m before the head, and 0.6 m below it."""

    def __init__(self, runtime):
        self.runtime, self.clock, head = runtime, runtime.clock, runtime.head
        self.room_from_table = placed(head[:3, 3], np.arctan2(-head[2, 0], head[0, 0])) @ placed((0, -0.6, -0.65))

    def hold(self, controller):
        self.runtime.hands["right"] = self.room_from_table @ controller

    def button(self, name, down):
        self.runtime.move(CONTROLS.get(name, name), down, self.clock() - 0.003)


def drawn_boxes():
    """The boxes of the last frame, read back from the buffer that the shaders drew them from."""
    block = np.frombuffer(GL.glGetBufferSubData(GL.GL_UNIFORM_BUFFER, 0, 4 * (20 + 16 * 80)), np.float32)
    return block[20:].reshape(80, 16)[: int(block[16]), :10].copy()


def by_size(boxes):
    return boxes[np.lexsort(boxes[:, 7:].round(5).T)]


def test_all_ten_actions_are_recorded_pass_the_check_and_replay_in_another_room(tmp_path):
    cubelab("init", tmp_path, "--empty")
    edit(tmp_path / "study.yaml", "antialiasing: 4", "antialiasing: 0")
    edit(tmp_path / "study.yaml", "unequal_counts: false", "unequal_counts: true")
    runtime, filmed = Runtime(size=(48, 54)), []
    runtime.reads_pixels = False
    person = Demonstrator(Stage(runtime), seed=11)

    def record():
        yield from person.build()
        yield from person.click("menu")
        for action in (*EXPECTED, "uncover"):
            if action == "uncover" and not filmed[9:]:
                yield from person.pick(12)
                yield from person.cover_the_small_cube()
                yield from person.click("menu")
            yield from person.pick(ACTIONS.index(action))
            filmed.append([])
            for _ in person.take(action):
                yield
                filmed[-1].append((runtime.last_shown.photons, by_size(drawn_boxes())))
            yield from person.click("right")
            while len(open_study(tmp_path).catalog()) < len(filmed):
                yield
        runtime.quit()

    assert runtime.run("record", tmp_path, "--demonstrator", "Ann", scripts=[record()]) == 0

    study = open_study(tmp_path)
    assert [entry[1:3] for entry in study.catalog()] == [*((a, "training") for a in EXPECTED), ("uncover", "test")]
    assert [finding for finding in check_study(study) if finding.is_fault] == []
    for action, (roles, events) in EXPECTED.items():
        take = study.load(f"{action}_001")
        signs = {"touch": "+", "untouch": "-", "split": "/"}
        found = " ".join(f"{event.first}{signs[event.kind]}{event.second}" for event in touch_events(take))
        assert found.replace("c7", "p").replace("c8", "p") == events
        chain = event_chain(take)
        assert " ".join(list(chain.roles.values())[:2]) == roles and len(chain.roles) == len(roles.split()) + (
            "/" in events
        )
        assert np.diff(take.times) == pytest.approx(1 / 89.5, abs=1e-4)

    # Another room, another headset and another rate.
    runtime, replayed = Runtime(rate=120, size=(96, 108)), {}
    runtime.head, runtime.throttle = placed((-2.0, 1.2, 3.0), yaw=-2.2), 10
    viewer = Participant(runtime, 10, response_time=lambda n: 3.0)

    def film():
        while True:
            if viewer.sight() == "cubes" and viewer.showings:
                time = runtime.last_shown.photons - viewer.showings[-1].onset
                replayed.setdefault(len(viewer.showings) - 1, []).append((time, by_size(drawn_boxes())))
            yield

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[viewer.script(), film()]) == 0
    for number, action in enumerate(ACTIONS):
        frames = filmed[list(EXPECTED).index(action)]
        start = next(time for time, boxes in frames if np.array_equal(boxes, replayed[number][0][1]))
        times, compared = np.array([time - start for time, _ in frames]), 0
        for time, boxes in replayed[number]:
            after = times.searchsorted(time, side="right")
            (_, a), (_, b) = frames[after - 1 : after + 1]
            if a.shape == b.shape and time < study.load(f"{action}_001").duration:
                share = (time - times[after - 1]) / (times[after] - times[after - 1])
                assert np.abs(boxes - (a + (b - a) * share))[:, [0, 1, 2, 7, 8, 9]].max() < 0.001
                compared += 1
        assert compared > 30


def test_review_replays_a_participants_trial_up_to_the_press_with_head_and_controller(tmp_path):
    study, runtime = tiny_study(tmp_path, tests=1), Runtime()
    person = Participant(runtime, 2, response_time=lambda n: 0.6)
    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script()]) == 0
    runtime, last = Runtime(), []

    def watch():
        while runtime.last_shown is None or len(drawn_boxes()) == 1:
            yield
        yield from Participant(runtime, 2).wait(1.5)
        last.extend(drawn_boxes())
        runtime.quit()

    assert runtime.run("review", tmp_path, "--participant", "p1", scripts=[watch()]) == 0
    _, _, hand, head, _, controller = last
    assert hand[0] == pytest.approx(0.2 * (attempts_of(study)[0]["response_time"] - 0.5), abs=1e-4)
    assert np.linalg.norm(head[:3] - (0, 0.7, 1.25)) == pytest.approx(0.04, abs=1e-4)
    assert controller[:3] == pytest.approx((0.3, 0, 1.31), abs=1e-4)


def test_a_take_is_recorded_and_retired_with_mouse_and_keys(screen, tmp_path):
    study = tiny_study(tmp_path)

    def work(command, steps):
        with subprocess.Popen([COMMAND, command, tmp_path, "--display", "desktop"]) as process:
            try:
                sitter = Sitter(screen, process)
                sitter.until(True, lambda: sitter.sight() is not None)
                for step in steps.split(";"):
                    x, y = step.split()[-2:] if step.startswith("at") else (0, 0)
                    sitter.point(int(x), int(y)) if step.startswith("at") else sitter.xdotool(*step.split())
                    sleep(0.6)
                assert process.wait(30) == 0
            finally:
                process.kill()

    down, up = "click --repeat 12 --delay 30 5", "click --repeat 12 --delay 30 4"
    work(
        "record",
        f"at 600 540;click 1;click 3;click 3;{down};click --repeat 2 5;mousedown 1;at 700 540;mouseup 1;{up};click 3;"
        "key Right;key q",
    )
    take = study.load("push_001")
    assert [event.kind for event in touch_events(take)] == ["touch", "untouch"]
    assert take.boxes[-1, 2, 0] - take.boxes[0, 2, 0] > 0.2
    work("review", "key Left;at 460 360;click 1;key q")
    assert study.catalog()[-1][:3:2] == ("push_001", "retired")
