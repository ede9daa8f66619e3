"""The renderer beside a naive one that makes one draw call a cube: python benchmarks/renderer.py

Both draw a stereo frame of the same cubes. The naive one has no shadows, no board and no controller.
"""

import ctypes
import time

import numpy as np
from scipy.spatial.transform import Rotation

from cubelab.stimuli.board import Board
from cubelab.stimuli.frame import View
from cubelab.stimuli.generator import ACTIONS
from cubelab.stimuli.generator.layout import TABLE
from cubelab.stimuli.geometry import box
from cubelab.stimuli.poses import inverse, pose
from cubelab.stimuli.scenario import Cubes
from cubelab.vr_app.displays.offscreen import offscreen_context
from cubelab.vr_app.rendering.board import BoardPainter
from cubelab.vr_app.rendering.camera import projection
from cubelab.vr_app.rendering.gl import GL, Target, describe, drain_errors
from cubelab.vr_app.rendering.layers import unit_cube
from cubelab.vr_app.rendering.renderer import Renderer
from cubelab.vr_app.rendering.text import Font

VERTEX = """#version 330 core
layout(location = 0) in vec3 corner; layout(location = 1) in vec3 face;
uniform mat4 camera, model; out vec3 normal;
void main() { normal = normalize(mat3(model) * face); gl_Position = camera * model * vec4(corner, 1); }"""
FRAGMENT = """#version 330 core
in vec3 normal; uniform vec3 colour; out vec4 pixel;
void main() { pixel = vec4(colour * (0.6 + 0.4 * normal.y), 1); }"""
EYES = [projection(-1.3, 1.3, -1.45, 1.45) @ inverse(pose((x, 0.7, 1.25), pitch=-0.3)) for x in (-0.032, 0.032)]


class Naive:
    def __init__(self):
        self.program, self.mesh = GL.glCreateProgram(), GL.glGenVertexArrays(1)
        for source, stage in ((VERTEX, GL.GL_VERTEX_SHADER), (FRAGMENT, GL.GL_FRAGMENT_SHADER)):
            GL.glShaderSource(shader := GL.glCreateShader(stage), source)
            GL.glCompileShader(shader)
            GL.glAttachShader(self.program, shader)
        GL.glLinkProgram(self.program)
        self.places = [GL.glGetUniformLocation(self.program, name) for name in ("camera", "model", "colour")]
        GL.glBindVertexArray(self.mesh)
        for kind, data in zip((GL.GL_ARRAY_BUFFER, GL.GL_ELEMENT_ARRAY_BUFFER), unit_cube(), strict=True):
            GL.glBindBuffer(kind, GL.glGenBuffers(1))
            GL.glBufferData(kind, data.nbytes, data, GL.GL_STATIC_DRAW)
        for index in range(2):
            GL.glEnableVertexAttribArray(index)
            GL.glVertexAttribPointer(index, 3, GL.GL_FLOAT, False, 24, ctypes.c_void_p(12 * index))

    def prepare(self, view, _controller):
        boxes = view.cubes.boxes
        self.models, self.colours = np.tile(np.eye(4, dtype="f"), (len(boxes), 1, 1)), view.cubes.colours / 255
        self.models[:, :3, :3] = Rotation.from_quat(boxes[:, 3:7]).as_matrix() * boxes[:, None, 7:] / 2
        self.models[:, :3, 3] = boxes[:, :3]

    def draw(self, target, camera):
        target.begin()
        GL.glUseProgram(self.program)
        GL.glBindVertexArray(self.mesh)
        GL.glUniformMatrix4fv(self.places[0], 1, True, camera.astype("f"))
        for model, colour in zip(self.models, self.colours.tolist(), strict=True):
            GL.glUniformMatrix4fv(self.places[1], 1, True, model)
            GL.glUniform3f(self.places[2], *colour)
            GL.glDrawElements(GL.GL_TRIANGLES, 36, GL.GL_UNSIGNED_SHORT, None)
        target.finish()


def milliseconds(renderer, view, targets, frames):
    """The medians of main-thread CPU until the flush, and of wall time until the pictures are finished."""
    times = []
    for _ in range(frames):
        cpu, wall = time.thread_time(), time.perf_counter()
        renderer.prepare(view, pose((0.2, 0.3, 0.9)))
        for target, camera in zip(targets, EYES, strict=True):
            renderer.draw(target, camera)
        GL.glFlush()
        cpu = time.thread_time() - cpu
        GL.glFinish()
        times.append((cpu, time.perf_counter() - wall))
    assert drain_errors() == 0 and len(np.unique(targets[0].pixels()[::4, ::4])) > 10
    return 1000 * np.median(times, axis=0)


with offscreen_context():
    print(graphics := describe()["graphics"])
    rng, ours, naive = np.random.default_rng(), Renderer(BoardPainter(Font())), Naive()
    for size, samples, frames in (((189, 210), 0, 500), ((1512, 1680), 4, 5 if "llvmpipe" in graphics else 500)):
        targets = [Target(*size, samples) for _ in EYES]
        for count in (10, 64):
            centres, sizes = (
                rng.uniform((-0.6, 0.05, -0.4), (0.6, 0.2, 0.4), (count, 3)),
                rng.uniform(0.04, 0.12, (count, 3)),
            )
            boxes = np.vstack([TABLE, box(centres, sizes, Rotation.random(count, rng).as_quat())[1:]])
            view = View(Cubes(boxes, rng.integers(256, size=(count, 3), dtype=np.uint8)), Board("", ACTIONS))
            (cpu, wall), (naive_cpu, _) = (milliseconds(each, view, targets, frames) for each in (ours, naive))
            print(
                f"{size[0]} x {size[1]}, {samples} samples, {count} boxes: CPU {cpu:.2f} ms, naive {naive_cpu:.2f} ms "
                f"({naive_cpu / cpu:.1f} times); finished after {wall:.2f} ms"
            )
