"""The desktop: a window with mouse and keyboard, for piloting. Its times are only as good as a screen's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw

from ...stimuli.frame import Edge, Input, Pulse, Recentre, Shown, View
from ...stimuli.poses import inverse
from ..desk import Desk
from ..rendering import gl
from ..rendering.camera import screen_projection, seated_head
from ..rendering.gl import GL, Target
from ..rendering.renderer import Renderer
from .display import Setup
from .mouse import Mouse
from .window import Window, open_window

_STALL = 1.0
_KEYS = {
    glfw.KEY_SPACE: "trigger",
    glfw.KEY_G: "grip",
    glfw.KEY_UP: "up",
    glfw.KEY_DOWN: "down",
    glfw.KEY_LEFT: "left",
    glfw.KEY_RIGHT: "right",
}
_MOUSE_BUTTONS = {glfw.MOUSE_BUTTON_LEFT: "trigger", glfw.MOUSE_BUTTON_RIGHT: "menu"}


@contextmanager
def open_desktop(setup: Setup) -> Iterator["Desktop"]:
    with open_window("cubelab", 1200, 750) as window:
        glfw.swap_interval(1)
        yield Desktop(window, setup)


class Desktop:
    def __init__(self, window: Window, setup: Setup) -> None:
        self._window, self._clock, self._equipment = window, setup.clock, setup.equipment
        self._head = seated_head(setup.eyes)
        self._mouse = Mouse(self._head, setup.reaches)
        self._renderer = Renderer(setup.painter, setup.equipment.timing_patch)
        self._target = Target(*glfw.get_framebuffer_size(window), setup.equipment.antialiasing)
        self.desk = Desk(window, setup.painter.font, visible=False, other_keys=self._on_key)
        glfw.set_mouse_button_callback(window, self._on_mouse_button)
        glfw.set_scroll_callback(window, self._on_scroll)
        monitor = glfw.get_primary_monitor()
        rate = (glfw.get_video_mode(monitor).refresh_rate if monitor else 0) or 60
        self._period = 1 / rate
        self._frame = -1
        self._polled = self._clock()
        self._swapped: float | None = None
        self._edges: list[Edge] = []
        self._shown: tuple[Shown, ...] = ()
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
            controller=self._mouse.controller(
                glfw.get_cursor_pos(self._window), glfw.get_window_size(self._window), now
            ),
            edges=edges,
            interruption="not_shown" if hidden else "stall" if self._frame and now - last > _STALL else None,
            commands=self.desk.take_commands(),
            shown=self._shown,
        )

    def present(self, view: View, given: Input) -> None:
        self._mouse.can_point = bool(view.board.names)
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

    def _on_scroll(self, window: Window, across: float, up: float) -> None:
        def held(*keys: int) -> bool:
            return any(glfw.get_key(window, key) == glfw.PRESS for key in keys)

        turn, tip = held(glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT), held(glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL)
        self._mouse.scroll(up or across, turn, tip)

    def _on_key(self, key: int, down: bool) -> None:
        if key in _KEYS:
            self._add_edge(_KEYS[key], down)

    def _on_mouse_button(self, window: Window, button: int, action: int, modifiers: int) -> None:
        if button in _MOUSE_BUTTONS:
            self._add_edge(_MOUSE_BUTTONS[button], action == glfw.PRESS)

    def _add_edge(self, button: str, down: bool) -> None:
        now = self._clock()
        self._edges.append(Edge(button, down, (self._polled + now) / 2, self._polled, now, "poll"))
