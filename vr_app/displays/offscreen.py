"""Pictures without a screen: through EGL on Linux, and a hidden window elsewhere."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...stimuli.errors import UserError
from ...stimuli.frame import View
from ...stimuli.geometry import Floats
from ...stimuli.poses import inverse
from ..rendering.board import BoardPainter
from ..rendering.camera import screen_projection
from ..rendering.gl import Target
from ..rendering.renderer import Renderer
from ..rendering.text import Font

_SURFACELESS = 0x31DD


class Offscreen:
    def __init__(self, width: int, height: int, samples: int) -> None:
        self.renderer, self.target = Renderer(BoardPainter(Font())), Target(width, height, samples)

    def picture(
        self, view: View, head: Floats, controller: Floats | None = None, lens: Floats | None = None
    ) -> NDArray[np.uint8]:
        """The view from that head as RGB, (height, width, 3). The lens is a projection; by default a screen's."""
        lens = screen_projection(self.target.width, self.target.height) if lens is None else lens
        self.renderer.prepare(view, controller)
        self.renderer.draw(self.target, lens @ inverse(head))
        return self.target.pixels()


@contextmanager
def open_offscreen(width: int, height: int, samples: int = 4) -> Iterator[Offscreen]:
    with offscreen_context():
        yield Offscreen(width, height, samples)


def offscreen_context() -> AbstractContextManager[object]:
    if sys.platform == "linux":
        return _egl_context()
    from .window import open_window

    return open_window("cubelab", 64, 64, visible=False)


@contextmanager
def _egl_context() -> Iterator[None]:
    missing = UserError(
        "Drawing without a screen needs EGL with OpenGL 3.3. On Debian or Ubuntu, install the packages "
        "libegl1, libegl-mesa0 and libgl1-mesa-dri."
    )
    try:
        from OpenGL import EGL as library
        from OpenGL.error import Error
    except (ImportError, AttributeError, OSError):
        raise missing from None
    egl: Any = library
    wanted = [egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3, egl.EGL_NONE]
    try:
        display = egl.eglGetPlatformDisplay(_SURFACELESS, egl.EGL_DEFAULT_DISPLAY, None)
        if not (display and egl.eglInitialize(display, None, None) and egl.eglBindAPI(egl.EGL_OPENGL_API)):
            raise missing
        context = egl.eglCreateContext(display, None, egl.EGL_NO_CONTEXT, (ctypes.c_int * len(wanted))(*wanted))
        if not (context and egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, context)):
            raise missing
    except Error:
        raise missing from None
    try:
        yield
    finally:
        egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT)
        egl.eglDestroyContext(display, context)
