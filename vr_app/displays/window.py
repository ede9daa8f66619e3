"""A glfw window with an OpenGL 3.3 core context."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw

from ...stimuli.errors import UserError

Window = Any


@contextmanager
def open_window(title: str, width: int, height: int, visible: bool = True) -> Iterator[Window]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", glfw.GLFWError)
            glfw.init()
            glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
            glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
            glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
            glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
            glfw.window_hint(glfw.VISIBLE, visible)
            window = glfw.create_window(width, height, title, None, None)
            glfw.make_context_current(window)
    except glfw.GLFWError as error:
        glfw.terminate()
        reason = re.sub(r"^.*?b['\"]|['\"]$", "", str(error))
        raise UserError(
            f"No window could be opened ({reason}). This needs a screen and a graphics driver with OpenGL 3.3. "
            "Run it at the machine itself, or update the driver."
        ) from None
    try:
        yield window
    finally:
        glfw.terminate()
