"""`cubelab imitate`, through the stand-in runtime and in a real window."""

import subprocess
from time import sleep

import numpy as np
import pytest
from filelock import FileLock
from gesturing import SURFACE, Player, again
from sitter import Sitter
from standin import Runtime
from standin.runtime import placed
from studies import COMMAND, cubelab

from cubelab.analysis.models.resonance.knowledge_file import load_knowledge
from cubelab.analysis.models.resonance.stage import EYES

pytestmark = pytest.mark.usefixtures("screen")


class Room:
    def __init__(self, runtime):
        self.runtime, self.clock, head = runtime, runtime.clock, runtime.head
        self.room_from_table = placed(head[:3, 3], np.arctan2(-head[2, 0], head[0, 0])) @ placed(np.negative(EYES))
        self.down = False

    def hold(self, controller):
        self.runtime.hands["right"] = self.room_from_table @ controller

    def button(self, name, down):
        if down != self.down:
            self.down = down
            self.runtime.move(name, down, self.clock() - 0.003)


def test_a_gesture_taught_in_one_room_is_recognised_in_another(tmp_path):
    path = tmp_path / "cube.json"

    def play(head, movement, pick):
        runtime = Runtime(size=(48, 54))
        runtime.head, runtime.reads_pixels = head, False
        player = Player(Room(runtime))

        def script():
            yield from player.wait(0.2)
            yield from player.pick(0, 2)
            yield from player.gesture(movement)
            yield from player.pick(*pick)
            runtime.quit()

        assert runtime.run("imitate", path, scripts=[script()]) == 0
        return load_knowledge(path)

    knowledge = play(placed((0.8, 1.6, -0.5), yaw=0.9, pitch=-0.2), again(SURFACE, slower=0.6), (2, 5))
    assert [program[::2] for program in knowledge.programs] == [("surface", 1)]
    assert knowledge.perform(0, 60)[0].positions[-1] == pytest.approx(SURFACE.positions[-1], abs=0.01)
    knowledge = play(placed((-2.0, 1.2, 3.0), yaw=-2.2), again(SURFACE, size=0.7, slower=0.5), (0, 2))
    assert [program[::2] for program in knowledge.programs] == [("surface", 2)]


def test_a_gesture_drawn_with_the_mouse_and_named_by_keyboard_outlasts_a_kill(screen, tmp_path):
    path = tmp_path / "cube.json"
    with subprocess.Popen([COMMAND, "imitate", path, "--display", "desktop"]) as process:
        try:
            sitter = Sitter(screen, process)

            def shows(colour):
                return bool((abs(sitter.picture()[330:380:2, 400:800:4] - colour) < 3).all(axis=-1).sum() > 200)

            sitter.until(True, lambda: shows((54, 59, 71)))
            sitter.point(450, 352)
            sitter.until(True, lambda: shows((237, 237, 230)))
            sitter.xdotool("click", 1)
            sitter.until(False, lambda: shows((54, 59, 71)))
            for step in ((500, 400), "mousedown", (600, 600), (700, 400), "mouseup"):
                sitter.xdotool(step, 1) if isinstance(step, str) else sitter.point(*step)
                sleep(0.5)
            sitter.until(True, lambda: shows((54, 59, 71)))
            sleep(0.5)
            sitter.xdotool("type", "quick v")
            sitter.key("Return")
            sitter.until(True, path.exists)
        finally:
            process.kill()
    knowledge = load_knowledge(path)
    x, y, z = knowledge.perform(0, 60)[0].positions[:, 0].T
    assert knowledge.schemas == ["quick v"]
    assert x[-1] - x[0] > 0.2 and y[0] - y.min() > 0.2 and y[-1] == pytest.approx(y[0], abs=0.02) and np.ptp(z) < 0.01


def test_knowledge_that_is_damaged_or_in_use_is_left_alone(tmp_path):
    (path := tmp_path / "cube.json").write_bytes(b'{"format": 1, "nod')
    assert "line 1 column 18" in cubelab("imitate", path, succeeds=False).stderr
    with FileLock(tmp_path / ".cube.json.lock"):
        assert "another game" in cubelab("imitate", path, succeeds=False).stderr
    assert path.read_bytes() == b'{"format": 1, "nod'
