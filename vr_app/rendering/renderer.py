"""Draws a View: `prepare` once a frame, then `draw` for each eye."""

from ...stimuli.board import BOARD_Z, Board
from ...stimuli.frame import View
from ...stimuli.geometry import Floats
from .board import BoardPainter
from .gl import GL, Target
from .layers import BoxLayer, QuadLayer, gl_matrix

BACKGROUND = (0.27, 0.30, 0.35, 1.0)


class Renderer:
    def __init__(self, painter: BoardPainter, timing_patch: bool = False) -> None:
        self._painter, self._timing_patch = painter, timing_patch
        self._boxes, self._quads = BoxLayer(), QuadLayer(painter.font, BOARD_Z)
        self._board: Board | None = None
        self._stimulus = False
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glEnable(GL.GL_BLEND)  # for good, as switching costs more than blending opaque boxes does
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        GL.glClearColor(*BACKGROUND)

    def prepare(self, view: View, controller: Floats | None) -> None:
        self._boxes.upload(view.cubes, controller if view.controller else None, view.pointer)
        if view.board != self._board:
            self._board = view.board
            self._quads.upload(self._painter.quads(view.board))
        self._stimulus = view.stimulus

    def draw(self, target: Target, clip_from_table: Floats) -> None:
        matrix = gl_matrix(clip_from_table)
        target.begin()
        self._boxes.draw(matrix)
        self._quads.draw(matrix)
        if self._timing_patch:
            self._draw_patch(target)
        target.finish()

    def _draw_patch(self, target: Target) -> None:
        """Low in the middle of the picture, where a lens still shows it."""
        side = min(target.width, target.height) // 5
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor((target.width - side) // 2, target.height // 10, side, side)
        GL.glClearColor(*[float(self._stimulus)] * 3, 1.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glClearColor(*BACKGROUND)
        GL.glDisable(GL.GL_SCISSOR_TEST)
