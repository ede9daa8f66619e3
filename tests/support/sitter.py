"""Someone at the window, with real key and mouse events."""

import subprocess
import time

import numpy as np
from PIL import ImageGrab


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
