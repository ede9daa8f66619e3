"""The installed command in a real window, with real key and mouse events."""

import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageGrab
from studies import COMMAND, attempts_of, cubelab, events_of, tiny_study

from cubelab.analysis import load_sessions, load_trials


class Sitter:
    def __init__(self, screen, process):
        self.screen, self.process = screen, process
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^cubelab$").split()[0]
        place = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.window).split())
        self.x, self.y, self.width, self.height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        self.xdotool("windowfocus", "--sync", self.window)
        self.point(5, 5)

    def xdotool(self, *arguments):
        return subprocess.check_output(["xdotool", *map(str, arguments)], text=True, timeout=60)

    def point(self, x, y):
        self.xdotool("mousemove", self.x + x, self.y + y)

    def picture(self):
        area = (self.x, self.y, self.x + self.width, self.y + self.height)
        return np.asarray(ImageGrab.grab(area, xdisplay=self.screen).convert("RGB")).astype(np.int16)

    def sight(self):
        red, green, blue = self.picture()[::2, ::2].transpose(2, 0, 1)
        if (blue - green > 60).any():
            return "cubes"
        if (red - green > 150).any():
            return "pointer"
        return "names" if ((red == 54) & (green == 59) & (blue == 71)).sum() > 500 else "message" if red.any() else None

    def until(self, sight, look=None):
        deadline = time.monotonic() + 60
        while (look or self.sight)() != sight:
            assert time.monotonic() < deadline and self.process.poll() is None, f"{sight} never came"
            time.sleep(0.02)

    def key(self, *keys):
        for key in keys:
            time.sleep(0.4)
            self.xdotool("key", key)

    def choose(self, side):
        """Hover over the left (0) or the right (1) of two names, see it light up, and click."""
        self.until("pointer")
        x, y = self.width // 2 + (side * 2 - 1) * 230, self.height // 2 - 20
        self.point(x, y)
        self.until(True, lambda: (self.picture()[y - 15 : y + 15, x - 60 : x + 60] > 200).all(axis=-1).mean() > 0.5)
        time.sleep(0.2)
        self.xdotool("click", 1)
        time.sleep(0.5)
        self.point(5, 5)

    def read_instructions_and_watch_examples(self):
        self.until("message")
        self.key("space", "space", "space")
        for side in range(2):
            self.until("cubes")
            time.sleep(2.0)
            self.key("space")
            self.choose(side)
        self.choose(0)


@contextmanager
def desktop_session(screen, folder, *options):
    command = [COMMAND, "run", folder, "--participant", "P1", "--display", "desktop", *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            yield Sitter(screen, process)
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_a_session_with_mouse_and_keys_is_stopped_and_resumed(screen, tmp_path):
    study = tiny_study(tmp_path, tests=1, duration=2.0, timing={"gap": 1.0})
    with desktop_session(screen, tmp_path) as sitter:
        sitter.read_instructions_and_watch_examples()
        sitter.until("cubes")
        seen = time.perf_counter()
        sitter.key("space")
        pressed = time.perf_counter() - seen
        sitter.choose(1)
        sitter.until("cubes")
        sitter.key("p", "n")
        sitter.xdotool("type", "--delay", 30, "=quit, then: pause")
        sitter.key("Return", "f")
        sitter.xdotool("type", "--delay", 30, "27")
        sitter.key("Return", "Escape", "q")
    first, interrupted = attempts_of(study)
    assert (first["choice"], first["timed_out"], first["display"]) == ("lay", False, "desktop")
    assert pressed - 0.15 < first["response_time"] < pressed + 0.8
    assert (interrupted["status"], interrupted["interruption"]) == ("interrupted", "experimenter")

    with desktop_session(screen, tmp_path, "--resume") as sitter:
        sitter.until("message")
        sitter.key("space", "space")
        sitter.until("cubes")
        time.sleep(2.1)
        sitter.xdotool("click", 1)
        sitter.choose(0)
    trials = load_trials(tmp_path)
    assert list(trials.scenario) == [first["scenario"], interrupted["scenario"]]
    assert (list(trials.choice), list(trials.timed_out), list(trials["repeat"])) == (
        ["lay", "push"],
        *[[False, True]] * 2,
    )
    (session,) = load_sessions(tmp_path).itertuples()
    assert (session.notes, session.form_age, session.finished) == ("=quit, then: pause", "27", True)
    assert events_of(study)[-1]["event"] == "stopped"


@pytest.mark.parametrize("display", ["desktop", "headset"])
def test_without_a_screen_no_other_display_is_used(tmp_path, monkeypatch, display):
    tiny_study(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    done = cubelab("run", tmp_path, "--participant", "P1", "--display", display, succeeds=False)
    assert "No window could be opened" in done.stderr
    assert not (tmp_path / "sessions").exists()
