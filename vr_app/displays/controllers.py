"""Buttons, poses and pulses through SteamVR's actions. The controller in use is the last whose trigger was pulled."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...stimuli.frame import Edge
from ...stimuli.geometry import Floats
from .display import Clock
from .steamvr import REFUSALS, tracked, vr

HANDS = ("right", "left")
TRIGGER_THRESHOLD = 0.5  # as in the binding files

_SET = "/actions/main"
_LET_GO_BELOW = 0.1
_RADIO_DELAY = 0.01  # A press may be stamped this long before a poll that did not yet know of it.
_ANY_DEVICE = 0


@dataclass(slots=True)
class _Button:
    name: str
    hand: str
    handle: int
    active: bool = False
    reported_down: bool = False
    down: bool = False


class Controllers:
    def __init__(self, system: Any, clock: Clock, buttons: Sequence[str]) -> None:
        self._system, self._clock, self._input = system, clock, vr.VRInput()
        self._sets = (vr.VRActiveActionSet_t * 1)()  # Anything but a ctypes array is silently dropped.
        self._sets[0].ulActionSet = self._input.getActionSetHandle(_SET)
        names = [f"in/{name}_{hand}" for hand in HANDS for name in (*buttons, "pull", "pose")]
        names += ["in/worn", *(f"out/pulse_{hand}" for hand in HANDS)]
        self._handles = {name.split("/")[1]: self._input.getActionHandle(f"{_SET}/{name}") for name in names}
        self._buttons = [_Button(name, hand, self._handles[f"{name}_{hand}"]) for hand in HANDS for name in buttons]
        self._polled = clock()
        self.hand = HANDS[0]
        self.connected = False
        self._devices = self.awake()
        self.pose: Floats | None = None  # in the room

    def awake(self) -> dict[str, int]:
        """The device in each hand that has one."""
        roles = (vr.TrackedControllerRole_RightHand, vr.TrackedControllerRole_LeftHand)
        found = zip(HANDS, map(self._system.getTrackedDeviceIndexForControllerRole, roles), strict=True)
        return {hand: device for hand, device in found if device != vr.k_unTrackedDeviceIndexInvalid}

    def unbound(self) -> bool:
        """Whether a controller is awake with no trigger bound. To SteamVR that is no error; it just never changes."""
        return not any(button.active for button in self._buttons if button.name == "trigger") and bool(self.awake())

    def changed_hands(self) -> bool:
        """After SteamVR has dealt the roles anew, whether that concerns the controller in use."""
        before, self._devices = self._devices.get(self.hand), self.awake()
        return before not in (None, self._devices.get(self.hand))

    def poll(self) -> list[Edge]:
        before = self._clock()
        try:
            self._input.updateActionState(self._sets)
            after = self._clock()
            edges = [edge for button in self._buttons for edge in self._edges(button, before, after)]
        except REFUSALS:
            self.connected, self.pose = False, None
            return []
        self._polled = before
        edges.sort(key=lambda edge: edge.time)
        self.hand = next((edge.hand for edge in edges if edge.down and edge.button == "trigger"), self.hand)
        self._find_pose()
        return [edge for edge in edges if edge.hand == self.hand]

    def off_the_head(self) -> bool:
        with suppress(*REFUSALS):
            worn = self._input.getDigitalActionData(self._handles["worn"], _ANY_DEVICE)
            return bool(worn.bActive and not worn.bState)
        return False

    def pulse(self, seconds: float) -> None:
        with suppress(*REFUSALS):
            self._input.triggerHapticVibrationAction(
                self._handles[f"pulse_{self.hand}"], 0, seconds, 160, 0.6, _ANY_DEVICE
            )

    def _find_pose(self) -> None:
        """If the controller in use has gone, say so for this frame, and try the other hand in the next."""
        self.connected, self.pose = False, None
        with suppress(*REFUSALS):
            handle = self._handles[f"pose_{self.hand}"]
            found = self._input.getPoseActionDataForNextFrame(handle, vr.TrackingUniverseStanding, _ANY_DEVICE)
            if found.bActive and found.pose.bDeviceIsConnected:
                self.connected, self.pose = True, tracked(found.pose)
        if not self.connected:
            self.hand = HANDS[self.hand == HANDS[0]]

    def _edges(self, button: _Button, before: float, after: float) -> list[Edge]:
        data = self._input.getDigitalActionData(button.handle, _ANY_DEVICE)
        was_active, was_reported_down = button.active, button.reported_down
        button.active = bool(data.bActive)
        button.reported_down = bool(data.bActive and data.bState)
        if not (button.reported_down or button.down or data.bChanged):
            return []
        time = (before + after) / 2 + data.fUpdateTime
        stamped = data.fUpdateTime < 0 and time >= self._polled - _RADIO_DELAY
        if not button.active:
            states, stamped = [False] * button.down, False
        elif not was_active:
            states = []  # held since before we could see it
        elif button.reported_down != was_reported_down:
            states = [button.reported_down]
        elif not button.reported_down:
            states, stamped = (
                [True, False],
                False,
            )  # a whole tap between two polls; the stamp is the release's
        elif data.bChanged and stamped and time > self._polled:
            states = [False, True]  # pressed again, with no release reported
        else:
            states, stamped = self._by_travel(button), False
        if not stamped:
            time = (self._polled + after) / 2
        offset = data.fUpdateTime if abs(data.fUpdateTime) < 1e9 else None
        edges = []
        for down in states:
            if down != button.down:
                button.down = down
                source = "timestamp" if stamped else "poll"
                edges.append(Edge(button.name, down, time, self._polled, after, source, offset, button.hand))
        if not was_active:
            button.down = button.reported_down
        return edges

    def _by_travel(self, button: _Button) -> list[bool]:
        """While the click is reported down, the trigger's travel shows a release that SteamVR has lost."""
        if button.name != "trigger":
            return []
        pull = self._input.getAnalogActionData(self._handles[f"pull_{button.hand}"], _ANY_DEVICE)
        if not pull.bActive or _LET_GO_BELOW <= pull.x < TRIGGER_THRESHOLD:
            return []
        return [pull.x >= TRIGGER_THRESHOLD]
