"""The stand-in's display: vsyncs, running start, submitted textures, and the truth about each frame."""

import ctypes
from collections import deque
from dataclasses import dataclass, field

import numpy as np
import openvr

from cubelab.vr_app.rendering.gl import GL

RUNNING_START = 0.003
LATENCY = 0.0093
NO_FOCUS = 101

# Left, right, lower and upper tangents: far more askew than a real headset's, so that a wrong sign shows.
FRUSTA = ((-1.15, 0.85, -1.2, 0.75), (-0.85, 1.15, -1.2, 0.75))
EYE_OFFSETS = ((-0.033, 0.0, 0.012), (0.033, 0.0, 0.012))


@dataclass
class Frame:
    index: int
    scan_out: int  # the vsync at which it is first shown
    head: np.ndarray
    ahead: int = 0
    late: int = 0
    dropped: int = 0
    presents: int = 1
    eyes: dict = field(default_factory=dict)  # RGB, top row first
    photons: float | None = None


class Compositor:
    """`late` makes the next frame miss that many vsyncs. `throttle` skips that many after each."""

    def __init__(self, rate, size, asynchronous):
        self.period, self.size, self.asynchronous = 1 / rate, size, asynchronous
        self.stated_rate = round(rate / 6) * 6  # 89.5 calls itself 90
        self.frames = deque(maxlen=64)
        self.last_shown = None
        self.late = self.throttle = self.ahead = 0
        self.focus = self.has_vsync = self.has_remaining = self.has_records = self.reads_pixels = True
        self.vsync_nonsense = self.leaves_gl_error = self.motion_smoothing = False
        self.refuses = lambda frame: False  # loses focus between the wait and the submit
        self.space = None
        self._vsync = 0
        self._epoch = self.clock()

    def vsync_time(self, number):
        return self._epoch + number * self.period

    def setTrackingSpace(self, space):
        self.space = space

    def waitGetPoses(self, poses, count, _game_poses, _game_count):
        assert self.space == openvr.TrackingUniverseStanding
        due = int((self.clock() + RUNNING_START - self._epoch) / self.period) + 1
        self._vsync = max(due, self._vsync + 1 + self.throttle + (0 if self.focus else 8))
        self.sleep_until(self.vsync_time(self._vsync) - RUNNING_START + self.rng.uniform(0, 0.0006))
        self.before_frame()
        index = self.frames[-1].index + 1 if self.frames else 1000
        self.frames.append(Frame(index, self._vsync + 1 + self.ahead, self.head.copy(), self.ahead))
        if not self.focus:
            return NO_FOCUS
        assert count >= 1
        self.fill_pose(poses[0], self.head, self.head_tracked)
        return 0

    def submit(self, eye, texture, _bounds, _flags):
        frame, texture = self.frames[-1], texture[0]
        if not self.focus:
            frame.presents = 0
            return NO_FOCUS
        assert eye not in frame.eyes, "an eye was submitted twice"
        assert (texture.eType, texture.eColorSpace) == (openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma)
        frame.eyes[eye] = self._read(texture.handle) if self.reads_pixels else None
        if self.leaves_gl_error:
            GL.glEnable(0xFFFF)
        if self.refuses(frame):
            frame.presents = 0
            return NO_FOCUS
        if len(frame.eyes) == 2:
            self._show(frame)
        return 0

    def _read(self, handle):
        assert GL.glGetError() == 0 or self.leaves_gl_error
        GL.glBindTexture(GL.GL_TEXTURE_2D, handle)
        asked = (GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT, GL.GL_TEXTURE_INTERNAL_FORMAT)
        found = [GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, 0, name) for name in asked]
        assert found == [*self.size, GL.GL_RGBA8]
        pixels = np.empty((self.size[1], self.size[0], 4), dtype=np.uint8)
        GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        GL.glBindTexture(GL.GL_TEXTURE_2D, 0)
        return pixels[::-1, :, :3]

    def _show(self, frame):
        overrun = int((self.clock() - self.vsync_time(self._vsync)) / self.period)
        frame.late, self.late = max(self.late, overrun, 0), 0
        frame.scan_out += frame.late
        self._vsync += frame.late
        frame.photons = self.vsync_time(frame.scan_out) + LATENCY
        if before := self.last_shown:
            repeats = frame.scan_out - before.scan_out - 1
            if self.asynchronous:
                before.presents += repeats
            else:
                frame.dropped = max(repeats, 0)
        self.last_shown = frame

    def getFrameTimeRemaining(self):
        return self.vsync_time(self._vsync + 1) - self.clock() if self.has_remaining else 0.0

    def getTimeSinceLastVsync(self, since, counter):
        if self.has_vsync:
            passed, since[0] = divmod((now := self.clock()) - self._epoch, self.period)
            counter[0] = int(passed)
            if self.vsync_nonsense:
                since[0] = now
        return self.has_vsync

    def getFrameTimings(self, records, count):
        assert records[0].m_nSize == ctypes.sizeof(openvr.Compositor_FrameTiming)
        count = min(count, len(self.frames)) if self.has_records else 0
        for place in range(count):
            frame, record = self.frames[place - count], records[place]
            known = self.vsync_time(frame.scan_out) <= self.clock()
            record.m_nFrameIndex = frame.index
            record.m_flSystemTimeInSeconds = 77.7 + self.vsync_time(frame.scan_out - frame.late - 1)
            record.m_nNumFramePresents = known * frame.presents
            record.m_nNumMisPresented = known * max(frame.presents - (not frame.late), 0)
            record.m_nNumDroppedFrames = known * frame.dropped
            record.m_nReprojectionFlags = 0x4 * self.asynchronous | 0x2 * bool(known and frame.late) | frame.ahead << 4
        return count

    def isMotionSmoothingEnabled(self):
        return self.motion_smoothing

    def getRecommendedRenderTargetSize(self, width, height):
        width[0], height[0] = self.size

    def getProjectionRaw(self, eye, left, right, top, bottom):
        left[0], right[0], top[0], bottom[0] = FRUSTA[eye]

    def getEyeToHeadTransform(self, result, eye):
        np.frombuffer(result.contents, np.float32)[:] = np.column_stack([np.eye(3), EYE_OFFSETS[eye]]).ravel()
        return ctypes.addressof(result.contents)

    def pixel_of(self, frame, eye, point):
        """The row and column at which a point of the room belongs, from first principles."""
        x, y, z = frame.head[:3, :3].T @ (point - frame.head[:3, 3]) - EYE_OFFSETS[eye]
        left, right, lower, upper = FRUSTA[eye]
        return (upper - y / -z) / (upper - lower) * self.size[1], (x / -z - left) / (right - left) * self.size[0]
