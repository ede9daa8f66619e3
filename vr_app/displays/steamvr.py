"""Starting and stopping the OpenVR runtime, and what it says about the devices."""

import json
import os
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats

try:
    import openvr as _openvr
    from openvr.error_code import OpenVRError
except OSError as error:
    raise UserError(
        f"Valve's OpenVR loader does not run on this machine ({error}). A headset needs Windows or Linux on "
        "x86-64. To pilot here, add --display desktop."
    ) from None

vr: Any = _openvr

# The binding raises KeyError for a code that it does not know.
REFUSALS = (OpenVRError, KeyError)
ACTION_MANIFEST = Path(str(files("cubelab.assets") / "bindings" / "actions.json")).resolve()

_TWELVE_FLOATS = struct.Struct("12f")
_APP_KEY = "cubelab.runtime"
_INTERFACES = (vr.IVRSystem_Version, vr.IVRCompositor_Version, vr.IVRInput_Version)
_NOT_INSTALLED = "SteamVR is not installed. Install it from Steam, and start it once."
_TOO_OLD = "This SteamVR is too old for cubelab. Update it in Steam."
_NO_HEADSET = "SteamVR finds no headset. Check its cables and power, and wait for its icon to light up."
_NO_COMPOSITOR = "SteamVR's compositor did not start. Restart SteamVR, and update the graphics driver."
_REMEDIES = {
    100: _NOT_INSTALLED,
    102: "SteamVR's files are incomplete. Install it again from Steam.",
    105: _TOO_OLD,
    108: _NO_HEADSET,
    110: _NOT_INSTALLED,
    116: "The start was cancelled in SteamVR.",
    117: "Another VR program is starting. Close it, and try again.",
    126: _NO_HEADSET,
    208: "The headset's display was not found. Plug its video cable into the graphics card.",
    306: _NO_COMPOSITOR,
    400: _NO_COMPOSITOR,
}


@contextmanager
def steamvr() -> Iterator[Any]:
    """The runtime's system interface, with the action manifest set. An OpenGL context must exist."""
    try:
        vr.initInternal2(vr.VRApplication_Scene, None)
    except REFUSALS as error:
        vr.shutdown()
        remedy = _REMEDIES.get(getattr(error, "error_value", 0), "SteamVR did not start. Restart it.")
        raise UserError(f"{remedy} To pilot without a headset, add --display desktop. ({name_of(error)})") from None
    with tempfile.TemporaryDirectory(prefix="cubelab-", ignore_cleanup_errors=True) as folder:
        try:
            # Asking for an interface that the runtime lacks would end the whole session.
            if not all(map(vr.isInterfaceVersionValid, _INTERFACES)):
                raise UserError(_TOO_OLD)
            if vr.isInterfaceVersionValid(vr.IVRApplications_Version):
                _identify(Path(folder))
            try:
                vr.VRInput().setActionManifestPath(str(ACTION_MANIFEST))
            except REFUSALS as error:
                raise UserError(f"SteamVR refused {ACTION_MANIFEST} ({name_of(error)}). Restart SteamVR.") from None
            yield vr.VRSystem()
        finally:
            vr.shutdown()


def name_of(error: Exception) -> str:
    """The binding's errors have no text."""
    return f"code {error}" if isinstance(error, KeyError) else type(error).__name__


def device_text(system: Any, device: int, prop: int) -> str:
    with suppress(*REFUSALS):
        return system.getStringTrackedDeviceProperty(device, prop)
    return ""


def headset_number(system: Any, prop: int) -> float:
    """0 where the driver does not say."""
    with suppress(*REFUSALS):
        return system.getFloatTrackedDeviceProperty(vr.k_unTrackedDeviceIndex_Hmd, prop)
    return 0.0


def matrix(rows: Any) -> Floats:
    """OpenVR's 3 x 4 matrix, completed."""
    return np.array((*_TWELVE_FLOATS.unpack(rows), 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)


def tracked(pose: Any) -> Floats | None:
    """The device's pose in the room, if it can be believed."""
    if pose.bPoseIsValid and pose.eTrackingResult == vr.TrackingResult_Running_OK:
        return matrix(pose.mDeviceToAbsoluteTracking)
    return None


def _identify(folder: Path) -> None:
    """SteamVR keeps bindings by program name. Without a name of our own we would share Python's."""
    application = {
        "app_key": _APP_KEY,
        "launch_type": "binary",
        "binary_path_windows": sys.executable,
        "binary_path_linux": sys.executable,
        "action_manifest_path": str(ACTION_MANIFEST),
        "strings": {"en_us": {"name": "cubelab"}},
    }
    (path := folder / "cubelab.vrmanifest").write_text(json.dumps({"applications": [application]}), encoding="utf-8")
    with suppress(*REFUSALS):
        vr.VRApplications().addApplicationManifest(str(path), True)
        vr.VRApplications().identifyApplication(os.getpid(), _APP_KEY)
