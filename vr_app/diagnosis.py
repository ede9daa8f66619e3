"""A short sitting in the headset, and what it shows about the lab's equipment."""

from statistics import median
from typing import NamedTuple

import numpy as np

from ..experiment.status import HELD_BECAUSE
from ..experiment.trial import DISPUTED_BEYOND
from ..stimuli.board import Board
from ..stimuli.frame import Edge, Effect, Input, Pulse, Recentre, View
from ..stimuli.poses import strays
from ..stimuli.scenario import Scenario
from .displays.headset import Headset

PRESSES = 3
LEAST_SECONDS, MOST_SECONDS = 5.0, 45.0

_WARM_UP = 1.0
_MOST_DROPPED = 0.01
_SLOWEST_RATE = 70


class Verdict(NamedTuple):
    check: str
    found: str
    remedy: str = ""  # empty if all is well


class Examination:
    """Plays a scenario, as a session would, until there are enough frames and presses."""

    def __init__(self, scenario: Scenario, eyes: tuple[float, float, float]) -> None:
        self._scenario, self._eyes = scenario, eyes
        self.over = False
        self.presses: list[Edge] = []
        self.frames: list[Input] = []  # after the warm-up
        self._start: float | None = None

    def status(self) -> list[str]:
        return ["Put the headset on, and pull the trigger.", f"Presses: {len(self.presses)} of {PRESSES}"]

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        self._start = given.seen_at if self._start is None else self._start
        seconds = given.seen_at - self._start
        effects: list[Effect] = [Recentre()] if strays(given.head, self._eyes) else []
        if seconds > _WARM_UP:
            self.frames.append(given)
        if press := given.press():
            self.presses.append(press)
            effects.append(Pulse())
        enough = len(self.presses) >= PRESSES and seconds > _WARM_UP + LEAST_SECONDS
        self.over = enough or seconds > MOST_SECONDS or any(command.name == "stop" for command in given.commands)
        left = PRESSES - len(self.presses)
        message = f"Pull the trigger {left} more time{'s' * (left > 1)}." if left > 0 else "Thank you. Measuring."
        return View(self._scenario.at(seconds % self._scenario.duration), Board(message)), effects


def verdicts(examination: Examination, headset: Headset) -> list[Verdict]:
    devices, frames = headset.devices, examination.frames
    found = [
        Verdict("runtime", f"{devices['runtime']}, with {devices['headset'] or 'an unnamed headset'}"),
        _opengl(devices["graphics"], devices["opengl"]),
        _bindings(headset),
        _press(examination.presses),
        Verdict("motion smoothing", "on", "Switch it off in SteamVR's video settings; it invents frames.")
        if devices["motion_smoothing"]
        else Verdict("motion smoothing", "off"),
    ]
    if len(frames) < 30:
        return [*found, Verdict("frames", "too few to judge", "Run the doctor again, and let it finish.")]
    return [*found, _wearing(frames, headset), _rate(headset), _dropped(frames), _clock(frames, headset)]


def _opengl(graphics: str, version: str) -> Verdict:
    in_software = any(name in graphics.lower() for name in ("llvmpipe", "softpipe", "basic render", "gdi generic"))
    remedy = "This draws without a graphics card. Install its driver, and have Python use that card."
    return Verdict("OpenGL", f"{version} on {graphics}", remedy * in_software)


def _bindings(headset: Headset) -> Verdict:
    if not (awake := headset.controller_types()):
        return Verdict("bindings", "no controller is awake", "Switch a controller on, and pair it in SteamVR.")
    if headset.bindings_failed or headset.controllers.unbound():
        remedy = "In SteamVR's controller settings, choose cubelab's default binding, or bind its trigger and pose."
        return Verdict("bindings", f"the trigger of {', '.join(awake)} is not bound", remedy)
    return Verdict("bindings", ", ".join(awake))


def _press(presses: list[Edge]) -> Verdict:
    if not presses:
        return Verdict("press", "none came", "Close the SteamVR dashboard, and pull the trigger when the board asks.")
    stamped = sum(press.source == "timestamp" for press in presses)
    offsets = ", ".join("none" if press.offset is None else f"{1000 * press.offset:.1f}" for press in presses[:PRESSES])
    remedy = "Update SteamVR and the controller's firmware. Until then presses are timed to within a frame."
    found = f"{stamped} of {len(presses)} with a believable timestamp (offsets {offsets} ms)"
    return Verdict("press", found, remedy * (stamped < len(presses)))


def _wearing(frames: list[Input], headset: Headset) -> Verdict:
    remedies = {
        "tracking": "Check the base stations, and cover mirrors.",
        "not_shown": f"Close other VR programs, and have Python use the headset's graphics card. {headset.refusal}",
        "headset_off": "Wear it. If you did, set equipment.proximity_sensor to false in study.yaml.",
        "dashboard": "Close it with the system button.",
    }
    last = frames[-1].interruption
    if last in remedies:
        return Verdict("headset", HELD_BECAUSE[last], remedies[last].strip())
    return Verdict("headset", "worn, tracked and shown")


def _rate(headset: Headset) -> Verdict:
    photons = headset.photons
    stated = f"the headset says {photons.stated_rate:g} Hz"
    if photons.measured_period is None:
        return Verdict("refresh rate", f"not measurable; {stated}", "Update SteamVR and the graphics driver.")
    rate = 1 / photons.measured_period
    wrong = abs(rate / photons.stated_rate - 1) > 0.03 or rate < _SLOWEST_RATE
    remedy = "Choose 90 Hz or more in SteamVR's video settings, and restart SteamVR."
    return Verdict("refresh rate", f"{rate:.2f} Hz measured; {stated}", remedy * wrong)


def _dropped(frames: list[Input]) -> Verdict:
    shown = [each for frame in frames for each in frame.shown]
    dropped = sum(each.dropped for each in shown)
    refreshes = dropped + sum(each.seen_at is not None for each in shown)
    remedy = "Close other programs. Lower the resolution in SteamVR, or equipment.antialiasing in study.yaml."
    return Verdict("dropped frames", f"{dropped} of {refreshes}", remedy * (dropped >= _MOST_DROPPED * refreshes))


def _clock(frames: list[Input], headset: Headset) -> Verdict:
    sources, counts = np.unique([frame.timing for frame in frames], return_counts=True)
    source, checks = str(sources[counts.argmax()]), [f.timing_check for f in frames if f.timing_check is not None]
    remedy = "Use an up-to-date SteamVR, and measure the onsets with a photodiode."
    if source == "estimate" or not headset.photons.has_records:
        return Verdict("frame timing", f"{source}; the runtime does not say when frames are shown", remedy)
    if not checks:
        return Verdict("frame timing", f"{source}, with no second source to compare")
    apart = median(checks)
    return Verdict(
        "frame timing", f"{source}; vsync differs by {1000 * apart:.2f} ms", remedy * (abs(apart) > DISPUTED_BEYOND)
    )
