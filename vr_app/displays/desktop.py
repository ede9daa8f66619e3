"""The desktop: a window with mouse and keyboard, for piloting. Its times are only as good as a screen's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw
import numpy as np

from ...experiment.settings import Settings
from ...stimuli.board import BOARD_Z
from ...stimuli.frame import Edge, Input, Pulse, Recentre, Shown, View
from ...stimuli.geometry import Floats
from ...stimuli.poses import aimed, inverse
from ..desk import Desk
from ..rendering import gl
from ..rendering.board import BoardPainter
from ..rendering.camera import screen_projection, screen_tangents, seated_head
from ..rendering.gl import GL, Target
from ..rendering.renderer import Renderer
from .display import Clock
from .window import Window, open_window

_STALL = 1.0
_KEYS = {glfw.KEY_SPACE: "trigger"}
_MOUSE_BUTTONS = {glfw.MOUSE_BUTTON_LEFT: "trigger", glfw.MOUSE_BUTTON_RIGHT: "menu"}
_HAND_FROM_EYES = (0.2, -0.33, -0.3)


@contextmanager
def open_desktop(settings: Settings, painter: BoardPainter, clock: Clock) -> Iterator["Desktop"]:
    with open_window("cubelab", 1200, 750) as window:
        glfw.swap_interval(1)
        yield Desktop(window, settings, painter, clock)


class Desktop:
    def __init__(self, window: Window, settings: Settings, painter: BoardPainter, clock: Clock) -> None:
        self._window, self._clock, self._equipment = window, clock, settings.equipment
        self._head = seated_head(settings.scene.eyes)
        self._renderer = Renderer(painter, settings.equipment.timing_patch)
        self._target = Target(*glfw.get_framebuffer_size(window), settings.equipment.antialiasing)
        self.desk = Desk(window, painter.font, visible=False, other_keys=self._on_key)
        glfw.set_mouse_button_callback(window, self._on_mouse_button)
        monitor = glfw.get_primary_monitor()
        rate = (glfw.get_video_mode(monitor).refresh_rate if monitor else 0) or 60
        self._period = 1 / rate
        self._frame = -1
        self._polled = clock()
        self._swapped: float | None = None
        self._edges: list[Edge] = []
        self._shown: tuple[Shown, ...] = ()
        self._stalled = False
        self.devices: dict[str, Any] = gl.describe() | {"refresh_rate": rate}

    def poll(self) -> Input:
        self._frame += 1
        glfw.poll_events()
        now, last = self._clock(), self._polled
        self._polled = now
        if self._swapped is not None and now < self._swapped + self._period / 2:
            # Where swapping does not wait for the screen, this keeps the loop from spinning.
            glfw.wait_events_timeout(self._swapped + self._period / 2 - now)
            self._polled = self._clock()
        edges, self._edges = tuple(self._edges), []
        hidden = glfw.get_window_attrib(self._window, glfw.ICONIFIED)
        return Input(
            self._frame,
            self._polled + self._period / 2 + self._equipment.photon_offset,
            "swap",
            head=self._head,
            controller=self._controller(),
            edges=edges,
            interruption="not_shown" if hidden else "stall" if self._frame and now - last > _STALL else None,
            commands=self.desk.take_commands(),
            shown=self._shown,
        )

    def present(self, view: View, given: Input) -> None:
        width, height = glfw.get_framebuffer_size(self._window)
        if width and height:
            if (width, height) != (self._target.width, self._target.height):
                self._target.delete()
                self._target = Target(width, height, self._equipment.antialiasing)
            self._renderer.prepare(view, given.controller)
            self._renderer.draw(self._target, screen_projection(width, height) @ inverse(self._head))
            self._target.copy_to_window(0, width, height)
            self.desk.draw(width, height)
            glfw.swap_buffers(self._window)
            GL.glFinish()
        last, self._swapped = self._swapped, self._clock()
        dropped = 0 if last is None else max(round((self._swapped - last) / self._period) - 1, 0)
        self._shown = (Shown(self._frame, self._swapped + self._equipment.photon_offset, dropped),)

    def perform(self, effect: Pulse | Recentre) -> None:
        """A mouse has no pulse, and the head is always in its place."""

    def _controller(self) -> Floats:
        """Held beside the body, and aimed at what the cursor covers on the board."""
        width, height = (max(side, 1) for side in glfw.get_window_size(self._window))
        x, y = glfw.get_cursor_pos(self._window)
        across, up = screen_tangents(width, height)
        x, y = np.clip((2 * x / width - 1, 1 - 2 * y / height), -1, 1)
        eyes, ray = self._head[:3, 3], self._head[:3, :3] @ (x * across, y * up, -1)
        return aimed(eyes + _HAND_FROM_EYES, eyes + ray * (BOARD_Z - eyes[2]) / min(ray[2], -0.01))

    def _on_key(self, key: int, down: bool) -> None:
        if key in _KEYS:
            self._add_edge(_KEYS[key], down)

    def _on_mouse_button(self, window: Window, button: int, action: int, modifiers: int) -> None:
        if button in _MOUSE_BUTTONS:
            self._add_edge(_MOUSE_BUTTONS[button], action == glfw.PRESS)

    def _add_edge(self, button: str, down: bool) -> None:
        now = self._clock()
        self._edges.append(Edge(button, down, (self._polled + now) / 2, self._polled, now, "poll"))
