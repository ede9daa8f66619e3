"""The headset: stereo frames to SteamVR, with a mirror and the experimenter's desk in a window."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw
import numpy as np

from ...stimuli.frame import Input, Interruption, Pulse, Recentre, Shown, View
from ...stimuli.poses import heading, inverse, pose
from ..desk import DESK_WIDTH, Desk
from ..rendering import gl
from ..rendering.camera import projection
from ..rendering.gl import GL, Target
from ..rendering.renderer import Renderer
from .controllers import TRIGGER_THRESHOLD, Controllers
from .display import Setup
from .photons import Photons
from .steamvr import REFUSALS, device_text, headset_number, matrix, name_of, steamvr, tracked, vr
from .window import Window, open_window

UNSEEN_FOR_LONG = 0.25  # seconds without a tracked, shown frame that spoil a trial

_EYES = (vr.Eye_Left, vr.Eye_Right)
_MIRROR_EVERY = 1 / 16
_RECENTRED = (
    vr.VREvent_ChaperoneUniverseHasChanged,
    vr.VREvent_SeatedZeroPoseReset,
    vr.VREvent_StandingZeroPoseReset,
)


@contextmanager
def open_headset(setup: Setup) -> Iterator["Headset"]:
    with open_window("cubelab", 600 + DESK_WIDTH, 540) as window, steamvr() as system:
        glfw.swap_interval(0)  # or the monitor would pace the headset
        yield Headset(window, system, setup)


class Headset:
    def __init__(self, window: Window, system: Any, setup: Setup) -> None:
        self._window, self._system, self._clock = window, system, setup.clock
        self._equipment, self._eyes_on_table = setup.equipment, setup.eyes
        self._compositor = vr.VRCompositor()
        self.controllers = Controllers(system, setup.clock, setup.buttons)
        self._compositor.setTrackingSpace(vr.TrackingUniverseStanding)
        self.photons = Photons(system, self._compositor, setup.clock, setup.equipment.photon_offset)
        self._renderer = Renderer(setup.painter, setup.equipment.timing_patch)
        self.desk = Desk(window, setup.painter.font, visible=True)
        width, height = system.getRecommendedRenderTargetSize()
        self._targets = [Target(width, height, setup.equipment.antialiasing) for _ in _EYES]
        self._textures = [vr.Texture_t(t.texture, vr.TextureType_OpenGL, vr.ColorSpace_Gamma) for t in self._targets]
        self._read_lenses()
        self._poses, self._event = (vr.TrackedDevicePose_t * 1)(), vr.VREvent_t()
        self._table_from_room = np.eye(4)
        self._head = pose(self._eyes_on_table)
        self._place_anew = True
        self._dashboard = self._standby = False
        self._frame = -1
        self._refused: list[Shown] = []
        self._stimulus = False
        self._mirrored, self._mirror_drawn = -np.inf, False
        self._waited = self._tracked = self._submitted = np.inf
        self.refusal = ""  # why the compositor did not take the last frame
        self.bindings_failed = False
        self.devices = self._describe()

    def poll(self) -> Input:
        self._frame += 1
        try:
            self._compositor.waitGetPoses(self._poses, None)
            head = tracked(self._poses[0])
        except REFUSALS:
            head = None
        seen_at, timing, check, shown = self.photons.expect(self._frame)
        edges = self.controllers.poll()
        passing = self._read_events()
        if head is not None:
            if self._place_anew:
                self._place_anew = False
                level = pose(head[:3, 3], heading(head))
                self._table_from_room = pose(self._eyes_on_table) @ inverse(level)
            head = self._head = self._table_from_room @ head
        controller, refused, self._refused = self.controllers.pose, self._refused, []
        return Input(
            self._frame,
            seen_at,
            timing,
            check,
            head=head,
            controller=None if controller is None else self._table_from_room @ controller,
            edges=tuple(edges),
            interruption=self._interruption(head is not None, passing),
            commands=self.desk.take_commands(),
            shown=(*shown, *refused),
        )

    def present(self, view: View, given: Input) -> None:
        self._renderer.prepare(view, given.controller)
        for target, clip_from_table in zip(self._targets, self._clip_from_head @ inverse(self._head), strict=True):
            self._renderer.draw(target, clip_from_table)
        # When cubes come or go at a stroke, motion smoothing must not invent a frame in between.
        flags = vr.Submit_Default if view.stimulus == self._stimulus else vr.Submit_FrameDiscontinuity
        self._stimulus = view.stimulus
        try:
            for eye, texture in zip(_EYES, self._textures, strict=True):
                self._compositor.submit(eye, texture, None, flags)
            self.refusal = ""
        except REFUSALS as error:
            self._refused.append(self.photons.refused())
            self.refusal = name_of(error)
        GL.glFlush()
        gl.drain_errors()  # Submitting can leave one behind while reporting success.
        # The mirror is drawn in one frame and shown in the next, so that neither waits for it.
        if self._mirror_drawn:
            self._mirror_drawn = False
            glfw.swap_buffers(self._window)
        elif self._waited - self._mirrored >= _MIRROR_EVERY:
            self._mirrored = self._waited
            self._mirror()

    def perform(self, effect: Pulse | Recentre) -> None:
        if isinstance(effect, Pulse):
            self.controllers.pulse(effect.seconds)
        else:
            self._place_anew = True

    def controller_types(self) -> list[str]:
        awake = self.controllers.awake().values()
        return [device_text(self._system, device, vr.Prop_ControllerType_String) for device in awake]

    def _mirror(self) -> None:
        glfw.poll_events()
        width, height = glfw.get_framebuffer_size(self._window)
        if width and height:
            self.desk.alarm = self._alarm()
            left = self.desk.draw(width, height)
            if width > left:
                # The eye that is submitted last. While this copy is pending, llvmpipe would hand a reader of the
                # first eye its previous picture.
                self._targets[-1].copy_to_window(left, width - left, height)
            GL.glFlush()  # or this work would be held back into the next frame
            self._mirror_drawn = True

    def _alarm(self) -> str:
        if self.refusal:
            return f"SteamVR does not take our frames ({self.refusal}). Close other VR programs."
        if self.bindings_failed or (not self._dashboard and self.controllers.unbound()):
            return "The trigger is not bound. Choose cubelab's default in SteamVR's controller settings."
        return ""

    def _read_events(self) -> Interruption | None:
        """Take in SteamVR's events, and give any interruption that lasts just this frame."""
        passing: Interruption | None = None
        while self._system.pollNextEvent(self._event):
            kind = self._event.eventType
            if kind in (vr.VREvent_Quit, vr.VREvent_DriverRequestedQuit):
                self._system.acknowledgeQuit_Exiting()
                self.desk.stop()
            elif kind in (vr.VREvent_DashboardActivated, vr.VREvent_DashboardDeactivated):
                self._dashboard = kind == vr.VREvent_DashboardActivated
            elif kind in (vr.VREvent_EnterStandbyMode, vr.VREvent_LeaveStandbyMode):
                self._standby = kind == vr.VREvent_EnterStandbyMode
            elif kind == vr.VREvent_TrackedDeviceRoleChanged and self.controllers.changed_hands():
                passing = "controller"
            elif kind in _RECENTRED:
                self._place_anew, passing = True, passing or "recentred"
            elif kind == vr.VREvent_IpdChanged:
                self._read_lenses()
            elif kind in (vr.VREvent_Input_BindingLoadFailed, vr.VREvent_Input_ActionManifestLoadFailed):
                self.bindings_failed = True
            elif kind == vr.VREvent_Input_BindingLoadSuccessful:
                self.bindings_failed = False
        return passing

    def _interruption(self, head_tracked: bool, passing: Interruption | None) -> Interruption | None:
        now, last = self._clock(), self._waited
        self._waited = now
        self._tracked = now if head_tracked else min(self._tracked, now)
        self._submitted = min(self._submitted, now) if self.refusal or self.photons.skipping else now
        if self._dashboard or not self._system.isInputAvailable():
            return "dashboard"
        if self._standby or (self._equipment.proximity_sensor and self.controllers.off_the_head()):
            return "headset_off"
        if now - self._submitted > UNSEEN_FOR_LONG:
            return "not_shown"
        if now - self._tracked > UNSEEN_FOR_LONG:
            return "not_shown" if self.refusal else "tracking"
        if not self.controllers.connected:
            return "controller"
        return passing or ("stall" if now - last > UNSEEN_FOR_LONG else None)

    def _read_lenses(self) -> None:
        # OpenVR calls the lower edge's tangent "top", so its order is already left, right, bottom, top.
        self._clip_from_head = np.array(
            [
                projection(*self._system.getProjectionRaw(eye))
                @ inverse(matrix(self._system.getEyeToHeadTransform(eye)))
                for eye in _EYES
            ]
        )

    def _describe(self) -> dict[str, Any]:
        system, headset = self._system, vr.k_unTrackedDeviceIndex_Hmd
        return gl.describe() | {
            "runtime": system.getRuntimeVersion(),
            "headset": device_text(system, headset, vr.Prop_ModelNumber_String),
            "controllers": self.controller_types(),
            "eye_pixels": [self._targets[0].width, self._targets[0].height],
            "refresh_rate": self.photons.stated_rate,
            "vsync_to_photons": round(headset_number(system, vr.Prop_SecondsFromVsyncToPhotons_Float), 6),
            "motion_smoothing": bool(self._compositor.isMotionSmoothingEnabled()),
            "trigger_threshold": TRIGGER_THRESHOLD,
        }
