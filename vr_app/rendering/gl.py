"""OpenGL itself: programs, and the buffers that are drawn into."""

from importlib.resources import files
from typing import Any

import numpy as np
import OpenGL
from numpy.typing import NDArray

from ...stimuli.errors import UserError

# PyOpenGL's check after every call is slow, and would raise for errors that SteamVR leaves behind.
OpenGL.ERROR_CHECKING = False

try:
    from OpenGL import GL as _GL
except (ImportError, AttributeError, OSError) as error:
    raise UserError(
        f"OpenGL could not be loaded ({error}). Install the graphics driver; on Debian or Ubuntu, the packages "
        "libgl1, libegl1 and libgl1-mesa-dri."
    ) from None

GL: Any = _GL


def program(name: str, shared: str | None = None) -> int:
    """Link NAME.vert and NAME.frag, each after the `shared` file."""
    shaders = files("cubelab.assets") / "shaders"
    head = "#version 330 core\n" + ((shaders / shared).read_text(encoding="utf-8") if shared else "")
    linked = GL.glCreateProgram()
    for suffix, stage in (("vert", GL.GL_VERTEX_SHADER), ("frag", GL.GL_FRAGMENT_SHADER)):
        shader = GL.glCreateShader(stage)
        GL.glShaderSource(shader, head + (shaders / f"{name}.{suffix}").read_text(encoding="utf-8"))
        GL.glCompileShader(shader)
        if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
            raise _driver_refused(f"{name}.{suffix}", GL.glGetShaderInfoLog(shader))
        GL.glAttachShader(linked, shader)
        GL.glDeleteShader(shader)
    GL.glLinkProgram(linked)
    if not GL.glGetProgramiv(linked, GL.GL_LINK_STATUS):
        raise _driver_refused(name, GL.glGetProgramInfoLog(linked))
    return linked


def describe() -> dict[str, str]:
    names = {"graphics": GL.GL_RENDERER, "opengl": GL.GL_VERSION}
    return {key: GL.glGetString(name).decode("utf-8", "replace") for key, name in names.items()}


def drain_errors() -> int:
    """Clear pending errors and count them. A lost context reports one for ever, hence the bound."""
    count = 0
    while count < 16 and GL.glGetError():
        count += 1
    return count


class Target:
    """A picture to draw into. With samples, it is drawn multisampled and resolved into the texture."""

    def __init__(self, width: int, height: int, samples: int) -> None:
        self.width, self.height = width, height
        samples = min(samples, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES)))
        self.texture = int(GL.glGenTextures(1))
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.texture)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, 0)
        self.finished = self.drawn = _new_framebuffer()
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0)
        self._buffers: list[int] = []
        if samples:
            self.drawn = _new_framebuffer()
            self._attach(GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8, samples)
        self._attach(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24, samples)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise UserError(
                f"The graphics driver cannot draw {width} x {height} pixels with {samples} samples. "
                "Lower equipment.antialiasing in study.yaml, or the resolution in SteamVR."
            )

    def _attach(self, attachment: int, kind: int, samples: int) -> None:
        self._buffers.append(buffer := int(GL.glGenRenderbuffers(1)))
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
        GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, kind, self.width, self.height)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)

    def begin(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.drawn)
        GL.glViewport(0, 0, self.width, self.height)
        GL.glClear(_COLOUR_AND_DEPTH)

    def finish(self) -> None:
        if self.drawn != self.finished:
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self.finished)
            whole = (0, 0, self.width, self.height)
            GL.glBlitFramebuffer(*whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def copy_to_window(self, left: int, width: int, height: int) -> None:
        """Fill that part of the window with the middle of the picture."""
        scale = min(self.width / width, self.height / height)
        x, y = round((self.width - width * scale) / 2), round((self.height - height * scale) / 2)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.finished)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, 0)
        source = (x, y, self.width - x, self.height - y)
        GL.glBlitFramebuffer(*source, left, 0, left + width, height, GL.GL_COLOR_BUFFER_BIT, GL.GL_LINEAR)

    def pixels(self) -> NDArray[np.uint8]:
        """RGB, (height, width, 3), top row first."""
        found = np.empty((self.height, self.width, 4), dtype=np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.finished)
        GL.glReadPixels(0, 0, self.width, self.height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, found)
        return found[::-1, :, :3]

    def delete(self) -> None:
        GL.glDeleteFramebuffers(len(framebuffers := list({self.drawn, self.finished})), framebuffers)
        GL.glDeleteRenderbuffers(len(self._buffers), self._buffers)
        GL.glDeleteTextures([self.texture])


_COLOUR_AND_DEPTH = GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT


def _new_framebuffer() -> int:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer := int(GL.glGenFramebuffers(1)))
    return framebuffer


def _driver_refused(name: str, log: bytes) -> UserError:
    return UserError(
        f"The graphics driver refused the shader {name}: {log.decode('utf-8', 'replace').strip()}\n"
        "cubelab needs OpenGL 3.3. Update the driver."
    )
