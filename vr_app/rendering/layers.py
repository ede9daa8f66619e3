"""The two things that are drawn, each with one call: instanced boxes, and flat quads."""

import ctypes
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...stimuli.geometry import Floats, box
from ...stimuli.scenario import Cubes
from .gl import GL, program
from .text import ATLAS_SIDE, Font, Quads

Matrix = ctypes.c_float * 16  # row by row; PyOpenGL takes this several times faster than an array

_MOST_BOXES = 80  # as in boxes.glsl
_HEAD_FLOATS = 20
_POINTER_START = 0.03
_POINTER_COLOUR = (255, 20, 20)

# In the controller's frame: each part's box, its colour, and whether it glows.
_CONTROLLER = np.array(
    [
        [*box((0, -0.008, 0.085), (0.032, 0.028, 0.15)), 105, 108, 118, 0],
        [*box((0, -0.008, -0.005), (0.06, 0.036, 0.05)), 135, 138, 148, 0],
        [*box((0, 0.007, 0.045), (0.026, 0.004, 0.03)), 205, 205, 210, 0],
        [*box((0, 0, 0), (0.005, 0.005, 1)), *_POINTER_COLOUR, 1],
        [*box((0, 0, 0), (0.022, 0.022, 0.004)), *_POINTER_COLOUR, 1],
    ],
    dtype=np.float32,
)
_BODY_PARTS = 3

# Where a quad's two triangles find their corners, texels and colour among its twelve floats.
_CORNERS = ((0, 1), (2, 1), (0, 3), (0, 3), (2, 1), (2, 3))
_VERTICES = np.array([(x, y, x + 4, y + 4, 8, 9, 10, 11) for x, y in _CORNERS]).ravel()


def gl_matrix(matrix: Floats) -> ctypes.Array:
    return Matrix.from_buffer(matrix.astype(np.float32, order="C").data)


class BoxLayer:
    def __init__(self) -> None:
        self._program = program("boxes", "boxes.glsl")
        self._matrix = GL.glGetUniformLocation(self._program, "clip_from_table")
        self._mesh = GL.glGenVertexArrays(1)
        GL.glBindVertexArray(self._mesh)
        vertices, indices = unit_cube()
        for kind, data in ((GL.GL_ARRAY_BUFFER, vertices), (GL.GL_ELEMENT_ARRAY_BUFFER, indices)):
            GL.glBindBuffer(kind, GL.glGenBuffers(1))
            GL.glBufferData(kind, data.nbytes, data, GL.GL_STATIC_DRAW)
        _attributes(3)
        self._block = np.zeros(_HEAD_FLOATS + 16 * _MOST_BOXES, dtype=np.float32)
        self._controller = self._block[:16].reshape(4, 4).T
        self._rows = self._block[_HEAD_FLOATS:].reshape(_MOST_BOXES, 16)
        self._bytes = (ctypes.c_byte * self._block.nbytes).from_buffer(self._block.data)
        self._buffer = GL.glGenBuffers(1)
        GL.glUniformBlockBinding(self._program, GL.glGetUniformBlockIndex(self._program, "Frame"), 0)
        self.count = 0

    def upload(self, cubes: Cubes, controller: Floats | None, pointer: float | None) -> None:
        rows, count = self._rows, len(cubes.boxes)
        rows[:count, :10], rows[:count, 10:13], rows[:count, 13] = cubes.boxes, cubes.colours, 0
        self._block[16] = self.count = count
        if controller is not None:
            self._controller[:] = controller
            rows[count : count + len(_CONTROLLER), :14] = _CONTROLLER
            self.count += _BODY_PARTS
            if pointer is not None:
                beam, dot = rows[self.count], rows[self.count + 1]
                beam[2], beam[9], dot[2] = (
                    -(pointer + _POINTER_START) / 2,
                    pointer - _POINTER_START,
                    0.012 - pointer,
                )
                self.count += 2
        # A whole new store each frame, so that the driver need not wait for the last frame's.
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, 0, self._buffer)
        GL.glBufferData(GL.GL_UNIFORM_BUFFER, self._block.nbytes, self._bytes, GL.GL_STREAM_DRAW)

    def draw(self, clip_from_table: ctypes.Array) -> None:
        GL.glUseProgram(self._program)
        GL.glUniformMatrix4fv(self._matrix, 1, True, clip_from_table)
        GL.glBindVertexArray(self._mesh)
        GL.glDrawElementsInstanced(GL.GL_TRIANGLES, 36, GL.GL_UNSIGNED_SHORT, None, self.count)


class QuadLayer:
    """Quads in the plane z = `plane_z`, painted in their order."""

    def __init__(self, font: Font, plane_z: float) -> None:
        self._font, self._glyph_count, self._count = font, 0, 0
        self._program = program("quads")
        self._matrix = GL.glGetUniformLocation(self._program, "clip_from_table")
        GL.glUseProgram(self._program)
        GL.glUniform1f(GL.glGetUniformLocation(self._program, "plane_z"), plane_z)
        self._mesh, self._buffer, self._atlas = (
            GL.glGenVertexArrays(1),
            GL.glGenBuffers(1),
            GL.glGenTextures(1),
        )
        GL.glBindVertexArray(self._mesh)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        _attributes(4)

    def upload(self, quads: Quads) -> None:
        if self._glyph_count != self._font.glyph_count:
            self._glyph_count = self._font.glyph_count
            GL.glBindTexture(GL.GL_TEXTURE_2D, self._atlas)
            side, pixels = ATLAS_SIDE, self._font.atlas.tobytes()
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_R8, side, side, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, pixels)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, 3)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        vertices, self._count = quads.take(_VERTICES, axis=1), 6 * len(quads)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices, GL.GL_DYNAMIC_DRAW)

    def draw(self, clip_from_table: ctypes.Array) -> None:
        GL.glUseProgram(self._program)
        GL.glUniformMatrix4fv(self._matrix, 1, True, clip_from_table)
        GL.glBindVertexArray(self._mesh)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._atlas)  # each time, since submitting to SteamVR unbinds it
        GL.glDepthMask(False)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, self._count)
        GL.glDepthMask(True)


def _attributes(floats: int) -> None:
    """Two interleaved attributes of that many floats, from the bound buffer."""
    for index in range(2):
        GL.glEnableVertexAttribArray(index)
        GL.glVertexAttribPointer(index, floats, GL.GL_FLOAT, False, 8 * floats, ctypes.c_void_p(4 * floats * index))


def unit_cube() -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
    """Corners with their face's normal, and triangles that run anticlockwise seen from outside."""
    vertices = []
    for axis, sign in product(range(3), (-1, 1)):
        normal, across, up = np.roll(np.eye(3), axis, axis=1) * [[sign], [sign], [1]]
        vertices += [[*(normal + a * across + b * up), *normal] for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    indices = np.arange(0, 24, 4)[:, None] + [0, 1, 2, 0, 2, 3]
    return np.array(vertices, dtype=np.float32), indices.astype(np.uint16)
