"""The stand-in as a whole, with its clock, its events and its script."""

import ctypes
import json
import random
import time
from pathlib import Path

import numpy as np
import openvr

from cubelab.vr_app.cli import main

from .abi import installed
from .compositor import LATENCY, Compositor
from .inputs import Inputs


def placed(position, yaw=0.0, pitch=0.0, roll=0.0):
    matrix = np.eye(4)
    for angle, (a, b) in ((yaw, (2, 0)), (pitch, (1, 2)), (roll, (0, 1))):
        turn = np.eye(4)
        turn[a, a], turn[a, b], turn[b, a], turn[b, b] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = matrix @ turn
    matrix[:3, 3] = position
    return matrix


class Runtime(Compositor, Inputs):
    """By default time is simulated: it passes only in the wait for poses, and by 5 microseconds a reading."""

    def __init__(
        self,
        rate=89.5,
        size=(144, 160),
        asynchronous=True,
        controller_type="vive_controller",
        headset_type="vive",
        real_time=False,
        seed=0,
    ):
        self._now = 5000.0
        self.real_time, self.rng = real_time, random.Random(seed)
        self.clock = time.perf_counter if real_time else self._simulated_clock
        Compositor.__init__(self, rate, size, asynchronous)
        Inputs.__init__(self, controller_type, headset_type)
        self.head, self.head_tracked = placed((0.8, 1.62, -0.5), yaw=0.9, pitch=-0.2, roll=0.04), True
        self.start_error, self.lacks = 0, ()
        self.scripts = []
        self.seconds_in_calls = 0.0
        self.most_frames = 200_000
        self.running = self.events_polled = self.quit_acknowledged = self.identified = False
        self._events = []
        self._version = ctypes.create_string_buffer(b"stand-in")

    def run(self, *arguments, scripts=()):
        """Run a cubelab command against this runtime. Each script is a generator that is stepped once a frame."""
        self.scripts = list(scripts)
        with installed(self):
            try:
                main([str(argument) for argument in arguments], self.clock)
            except SystemExit as ending:
                assert not self.running, "the runtime was not shut down"
                return ending.code

    def _simulated_clock(self):
        self._now += 5e-6
        return self._now

    def sleep_until(self, moment):
        if self.real_time:
            time.sleep(max(moment - self.clock(), 0))
        else:
            self._now = max(self._now, moment)

    def before_frame(self):
        self.most_frames -= 1
        assert self.most_frames > 0, "the session does not end"
        self.scripts = [script for script in self.scripts if next(script, "ended") != "ended"]

    def send(self, event):
        self._events.append(event)

    def quit(self):
        self.send(openvr.VREvent_Quit)

    def start(self, kind):
        assert kind == openvr.VRApplication_Scene
        self.running = not self.start_error
        return self.start_error

    def shut_down(self):
        self.running = False

    @staticmethod
    def fill_pose(pose, matrix, tracked):
        pose.bDeviceIsConnected, pose.bPoseIsValid, pose.eTrackingResult = True, tracked, 200 if tracked else 201
        np.frombuffer(pose.mDeviceToAbsoluteTracking, np.float32)[:] = matrix[:3].ravel() if tracked else 0

    def pollNextEvent(self, event, size):
        assert size == ctypes.sizeof(openvr.VREvent_t)
        self.events_polled = True
        if not self._events:
            return False
        event[0].eventType = self._events.pop(0)
        return True

    def acknowledgeQuit_Exiting(self):
        self.quit_acknowledged = True

    def getRuntimeVersion(self):
        return ctypes.addressof(self._version)

    def getTrackedDeviceIndexForControllerRole(self, role):
        hand = "left" if role == openvr.TrackedControllerRole_LeftHand else "right"
        return self.device_in[hand] if self.awake[hand] else openvr.k_unTrackedDeviceIndexInvalid

    def getFloatTrackedDeviceProperty(self, _device, prop, error):
        known = {
            openvr.Prop_DisplayFrequency_Float: self.stated_rate,
            openvr.Prop_SecondsFromVsyncToPhotons_Float: LATENCY,
        }
        error[0] = 0 if prop in known else openvr.TrackedProp_UnknownProperty
        return known.get(prop, 0.0)

    def getStringTrackedDeviceProperty(self, device, _prop, buffer, size, error):
        text = (self.controller_type if device else "Stand-in headset").encode() + b"\0"
        error[0] = 0 if size >= len(text) else openvr.TrackedProp_BufferTooSmall
        if size >= len(text):
            ctypes.memmove(buffer, text, len(text))
        return len(text)

    def addApplicationManifest(self, path, temporary):
        (self._application,) = json.loads(Path(path.decode()).read_bytes().decode("ascii"))["applications"]
        assert temporary and Path(self._application["action_manifest_path"]).is_file()
        return 0

    def identifyApplication(self, _process, key):
        self.identified = key.decode() == self._application["app_key"]
        return 0
