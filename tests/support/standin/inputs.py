"""The stand-in's input system. It really reads the action manifest and the bindings, and is strict about them."""

import ctypes
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openvr

CONTROLS = {
    "vive_controller": dict.fromkeys(("left", "right"), ("trigger", "trackpad", "grip", "application_menu")),
    "knuckles": dict.fromkeys(("left", "right"), ("trigger", "a", "b", "thumbstick", "trackpad", "grip")),
    "oculus_touch": {
        "left": ("trigger", "grip", "joystick", "x", "y"),
        "right": ("trigger", "grip", "joystick", "a", "b"),
    },
}
SLOTS = {
    "button": {"click": "boolean"},
    "trigger": {"pull": "vector1", "click": "boolean"},
    "dpad": dict.fromkeys(("north", "south", "west", "east"), "boolean"),
}
RADIO_DELAY = 0.002


@dataclass
class Control:
    pressed: bool = False  # in truth
    state: bool = False  # as reported
    changed: bool = False
    changed_at: float = 0.0


class Inputs:
    """`stamp` turns a press's true age into the one reported. `loses_releases` keeps a click down for ever."""

    def __init__(self, controller_type, headset_type):
        self.controller_type, self.headset_type = controller_type, headset_type
        self.stamp = lambda age: age
        self.loses_releases = self.unbound = self.dashboard = False
        self.worn = True
        self.awake = {"left": False, "right": True}
        self.device_in = {"left": 3, "right": 4}
        self.hands = {"left": np.eye(4), "right": np.eye(4)}
        self.hands_tracked = True
        self.pulses = []
        self._actions, self._bound, self._coming = [], {}, []
        self._controls = defaultdict(Control)
        self._updated, self._read_since = None, set()

    def move(self, control, down, at, hand="right"):
        self._coming = sorted([*self._coming, (at, hand, control, down)])

    def click(self, at, control="trigger", hand="right", held=0.08):
        self.move(control, True, at, hand)
        self.move(control, False, at + held, hand)

    def setActionManifestPath(self, path):
        path = Path(path.decode())
        assert path.is_absolute() and self._updated is None and not self.events_polled
        manifest = json.loads(path.read_bytes().decode("ascii"))
        (self._set,) = (entry["name"] for entry in manifest["action_sets"])
        kinds = {action["name"]: action["type"] for action in manifest["actions"]}
        assert kinds.keys() <= manifest["localization"][0].keys()
        self._actions = list(kinds)
        files = {entry["controller_type"]: entry["binding_url"] for entry in manifest["default_bindings"]}
        for device in (self.controller_type, self.headset_type):
            bindings = json.loads(path.with_name(files[device]).read_bytes().decode("ascii"))
            assert bindings["controller_type"] == device
            self._bind(bindings["bindings"][self._set], kinds)
        return 0

    def _bind(self, bindings, kinds):
        for source in bindings["sources"]:
            place = source["path"].split("/")
            hand, control = ("head", "proximity") if place[2:] == ["head", "proximity"] else (place[3], place[5])
            assert hand == "head" or control in CONTROLS[self.controller_type][hand]
            assert all(isinstance(value, str) for value in source.get("parameters", {}).values())
            for slot, target in source["inputs"].items():
                assert kinds[target["output"]] == SLOTS[source["mode"]][slot]
                self._bound[target["output"]] = (hand, slot if source["mode"] == "dpad" else control)
        for key, kind, ending in (("poses", "pose", "pose/raw"), ("haptics", "vibration", "output/haptic")):
            for entry in bindings.get(key, []):
                assert kinds[entry["output"]] == kind and entry["path"].endswith(ending)
                self._bound[entry["output"]] = (entry["path"].split("/")[3], kind)

    def getActionSetHandle(self, name, handle):
        assert name.decode() == self._set
        handle[0] = 7
        return 0

    def getActionHandle(self, name, handle):
        handle[0] = 100 + self._actions.index(name.decode())
        return 0

    def updateActionState(self, sets, size, count):
        assert (sets[0].ulActionSet, size, count) == (7, ctypes.sizeof(openvr.VRActiveActionSet_t), 1)
        self._updated, self._read_since = self.clock(), set()
        for control in self._controls.values():
            control.changed = False
        while self._coming and self._coming[0][0] + RADIO_DELAY <= self._updated:
            at, hand, name, down = self._coming.pop(0)
            control = self._controls[hand, name]
            control.pressed = down
            if down != control.state and (down or not self.loses_releases):
                control.state, control.changed, control.changed_at = down, True, at
        return 0

    def _source(self, handle):
        """The hand and control behind an action, and whether it is live."""
        hand, control = self._bound.get(self._actions[handle - 100], (None, None))
        return hand, control, hand == "head" or (self.awake.get(hand, False) and not self.unbound)

    def getDigitalActionData(self, handle, data, _size, _device):
        assert handle not in self._read_since, "an action was read twice in one update"
        self._read_since.add(handle)
        hand, name, live = self._source(handle)
        if hand == "head":
            data[0].bActive, data[0].bState = True, self.worn and not self.dashboard
        elif live and not self.dashboard:
            control, data = self._controls[hand, name], data[0]
            data.bActive, data.bState, data.bChanged = True, control.state, control.changed
            data.fUpdateTime = self.stamp(control.changed_at - self._updated)
        return 0

    def getAnalogActionData(self, handle, data, _size, _device):
        hand, name, live = self._source(handle)
        if live and not self.dashboard:
            data[0].bActive, data[0].x = True, self._controls[hand, name].pressed
        return 0

    def getPoseActionDataForNextFrame(self, handle, space, data, _size, _device):
        assert space == self.space
        hand, _, data[0].bActive = self._source(handle)
        if data[0].bActive:
            self.fill_pose(data[0].pose, self.hands[hand], self.hands_tracked)
        return 0

    def triggerHapticVibrationAction(self, handle, _delay, seconds, frequency, amplitude, _device):
        hand, kind, _ = self._source(handle)
        assert kind == "vibration" and frequency > 0 and 0 < amplitude <= 1 and 0 < seconds < 10
        self.pulses.append((self.clock(), hand))
        return 0

    def isInputAvailable(self):
        return not self.dashboard
