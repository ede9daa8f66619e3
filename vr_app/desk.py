"""The experimenter's desk: a panel in the window, and the keys that go with it. The headset shows none of it."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache

import glfw
import numpy as np

from ..stimuli.frame import Command, Input, Mode
from .displays.window import Window
from .rendering.gl import GL
from .rendering.layers import QuadLayer, gl_matrix
from .rendering.text import Colour, Font, Quads, panel

DESK_WIDTH = 360

_SIZE, _STEP, _MARGIN = 16, 22, 14
_REFRESH_EVERY = 0.5
_PLAIN, _FAINT, _ALARM, _TYPED = (0.95, 0.95, 0.95), (0.62, 0.65, 0.7), (1.0, 0.62, 0.3), (0.6, 0.9, 1.0)
_LONGEST_ENTRY = 500


class Desk:
    def __init__(
        self, window: Window, font: Font, visible: bool, other_keys: Callable[[int, bool], None] | None = None
    ) -> None:
        self.alarm = ""
        self._font, self._visible, self._other_keys = font, visible, other_keys
        self._layer = QuadLayer(font, 0.0)
        self._paragraph = lru_cache(maxsize=64)(self._lay_out)
        self._commands: list[Command] = []
        self._status: list[str] = []
        self._uploaded: list[tuple[str, Colour]] = []
        self._text_height = 0
        self._refreshed = -np.inf
        self._save_problem = ""
        self._drops: deque[tuple[float, int]] = deque()
        self._dropped = 0
        self._form: dict[str, str] = {}
        self._in_session = False
        self._asking: list[str] = []  # the form's fields still to be typed; the empty name is a note
        self._prompt = ""
        self._typed = ""
        self._repeating = False
        glfw.set_key_callback(window, self._on_key)
        glfw.set_char_callback(window, self._on_character)
        glfw.set_window_close_callback(window, lambda _: self.stop())

    def begin_session(self, fields: Sequence[str], answers: dict[str, str]) -> None:
        """Offer the keys of a session and its participant form, with the answers known so far."""
        self._in_session = True
        self._form = {field: answers.get(field, "") for field in fields}

    def prompt(self, wanted: str) -> None:
        """Let the keyboard answer, for as long as a mode asks for something."""
        if wanted != self._prompt:
            self._prompt = wanted
            self._ask([wanted] if wanted else [])

    def stop(self) -> None:
        self._commands.append(Command("stop"))

    def take_commands(self) -> tuple[Command, ...]:
        taken, self._commands = self._commands, []
        if self._asking and any(command.name == "stop" for command in taken):
            self._enter()  # what was being typed is kept
            taken, self._commands = self._commands + taken, []
        return tuple(taken)

    def watch(self, mode: Mode, given: Input) -> None:
        for shown in given.shown:
            if shown.dropped:
                self._dropped += shown.dropped
                self._drops.append((given.seen_at, shown.dropped))
        if given.seen_at - self._refreshed >= _REFRESH_EVERY or given.commands:
            self._refreshed, self._save_problem = given.seen_at, given.save_problem
            while self._drops and self._drops[0][0] < given.seen_at - 10:
                self._drops.popleft()
            lately = sum(count for _, count in self._drops)
            frames = [f"Dropped frames: {lately} in 10 s, {self._dropped} in all", f"Timing: {given.timing}"]
            self._status = mode.status() + frames

    def paragraphs(self) -> list[tuple[str, Colour]]:
        found = [(line, _ALARM if line.startswith(("PAUSED", "WAITING")) else _PLAIN) for line in self._status]
        if self._save_problem:
            remedy = "Free some space, or bring the folder back. Nothing is lost, and saving is tried again."
            found.append((f"{self._save_problem}. {remedy}", _ALARM))
        if self.alarm:
            found.append((self.alarm, _ALARM))
        if self._asking:
            entry = f"\n{self._asking[0] or 'Note'}: {self._typed[-120:]}_"
            return [*found, (entry, _TYPED), ("Enter keeps it. Esc leaves.", _FAINT)]
        if not self._in_session:
            return [*found, ("\nN type" * bool(self._prompt) + "\nC recentre\nQ stop", _FAINT)]
        if self._form:
            answers = "\n".join(f"{field}: {answer[:40] or '?'}" for field, answer in self._form.items())
            found.append((f"\n{answers}", _PLAIN if all(self._form.values()) else _ALARM))
        keys = "\nP pause or go on\nR redo this trial or, between trials, the last\nC recentre\nN note"
        return [
            *found,
            (keys + "\nF fill in the form" * bool(self._form) + "\nQ stop, to resume later", _FAINT),
        ]

    def draw(self, width: int, height: int) -> int:
        """Draw along the window's left edge, and give the width that it takes."""
        if not (self._visible or self._asking or self._save_problem):
            return 0
        if (paragraphs := self.paragraphs()) != self._uploaded:
            self._uploaded = paragraphs
            parts, top = [panel((0, -10_000, DESK_WIDTH, 0), (0.09, 0.10, 0.13))], _MARGIN
            for text, colour in paragraphs:
                quads, lines = self._paragraph(text, colour)
                parts.append(quads := quads.copy())
                quads[:, 1:4:2] -= top
                top += lines * _STEP
            self._text_height = top + _MARGIN
            self._layer.upload(np.concatenate(parts))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glViewport(0, 0, width, height)
        GL.glDisable(GL.GL_DEPTH_TEST)
        # A prompt alone sits low, clear of the board that it belongs to.
        edge = 2 * self._text_height / height - 1 if self._prompt and not self._visible else 1
        pixels = [[2 / width, 0, 0, -1], [0, 2 / height, 0, edge], [0, 0, 1, 0], [0, 0, 0, 1]]
        self._layer.draw(gl_matrix(np.array(pixels)))
        GL.glEnable(GL.GL_DEPTH_TEST)
        return DESK_WIDTH

    def _lay_out(self, text: str, colour: Colour) -> tuple[Quads, int]:
        lines = self._font.wrapped(text, (DESK_WIDTH - 2 * _MARGIN) / _SIZE)
        quads = [self._font.quads(line, _MARGIN, -_SIZE - i * _STEP, _SIZE, colour) for i, line in enumerate(lines)]
        return np.concatenate(quads), len(lines)

    def _on_key(self, window: Window, key: int, scancode: int, action: int, modifiers: int) -> None:
        self._repeating = action == glfw.REPEAT
        if self._asking:
            if action != glfw.RELEASE:
                self._edit(key)
        elif key == glfw.KEY_TAB and action == glfw.PRESS:
            self._visible = not self._visible
        elif self._other_keys and action != glfw.REPEAT:
            self._other_keys(key, action == glfw.PRESS)

    def _on_character(self, window: Window, code: int) -> None:
        """Commands go by the letter that was typed, whatever the keyboard's layout."""
        letter = chr(code).lower()
        if self._asking:
            self._typed = (self._typed + chr(code))[:_LONGEST_ENTRY]
        elif self._repeating:
            return
        elif letter == "q":
            self.stop()
        elif letter == "c":
            self._commands.append(Command("recentre"))
        elif self._prompt and letter == "n":
            self._ask([self._prompt])
        elif self._in_session and letter in "pr":
            self._commands.append(Command("pause" if letter == "p" else "redo"))
        elif self._in_session and letter in "nf":
            self._ask([""] if letter == "n" else list(self._form))

    def _edit(self, key: int) -> None:
        if key == glfw.KEY_BACKSPACE:
            self._typed = self._typed[:-1]
        elif key == glfw.KEY_ESCAPE:
            self._ask([])
        elif key in (glfw.KEY_ENTER, glfw.KEY_KP_ENTER):
            self._enter()

    def _enter(self) -> None:
        field, text = self._asking[0], self._typed.strip()
        if self._prompt:
            self._commands += [Command("answer", text)] * bool(text)
            self._typed = ""
            return
        if field and text != self._form[field]:
            self._form[field] = text
            self._commands.append(Command("form", answers={field: text}))
        elif text and not field:
            self._commands.append(Command("note", text))
        self._ask(self._asking[1:])

    def _ask(self, fields: list[str]) -> None:
        self._asking = fields
        self._typed = self._form.get(fields[0], "") if fields else ""
