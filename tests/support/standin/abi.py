"""Puts a Python object behind Valve's loader: its methods fill the binding's own function tables."""

import atexit
import ctypes
import os
import shutil
import subprocess
import tempfile
import time
import traceback
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_uint32, c_void_p
from functools import cache
from pathlib import Path
from unittest import mock

import openvr

INTERFACES = ("IVRSystem", "IVRCompositor", "IVRInput", "IVRApplications")

# ctypes can neither return a struct from a callback nor let it write to a char pointer.
SPECIAL = {
    "getEyeToHeadTransform": CFUNCTYPE(c_void_p, POINTER(openvr.HmdMatrix34_t), c_uint32),
    "getStringTrackedDeviceProperty": CFUNCTYPE(c_uint32, c_uint32, c_uint32, c_void_p, c_uint32, POINTER(c_uint32)),
    "getRuntimeVersion": CFUNCTYPE(c_void_p),
}


@cache
def runtime_folder():
    root = Path(tempfile.mkdtemp(prefix="standin-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    (library := root / "bin" / "linux64" / "vrclient.so").parent.mkdir(parents=True)
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("vrclient.c")], check=True)
    return root


@contextmanager
def installed(runtime):
    """Afterwards, fails if a callback raised or a slot that the runtime lacks was called."""
    faults, kept = [], []

    def callback(kind, name, method):
        def guarded(*arguments):
            began = time.thread_time()
            try:
                assert method, f"the stand-in has no {name}"
                return method(*arguments)
            except BaseException:
                faults.append(traceback.format_exc())
                runtime.quit()
                return None if kind._restype_ is None else 0
            finally:
                if name != "waitGetPoses":
                    runtime.seconds_in_calls += time.thread_time() - began

        kept.append(kind(guarded))
        return kept[-1]

    tables = {}
    for interface in INTERFACES:
        table = tables[getattr(openvr, f"{interface}_Version")] = getattr(openvr, f"{interface}_FnTable")()
        for name, kind in table._fields_:
            method = getattr(runtime, name, None)
            if method or kind._restype_ is None or not issubclass(kind._restype_, ctypes.Structure):
                setattr(table, name, ctypes.cast(callback(SPECIAL.get(name, kind), name, method), kind))

    def offered(version):
        return version in tables and not version.startswith(runtime.lacks)

    def interface(_, name, error):
        version = name.decode().removeprefix("FnTable:")
        if error:
            error[0] = 0 if offered(version) else 105
        return ctypes.addressof(tables[version]) if offered(version) else None

    text = ctypes.create_string_buffer(b"stand-in")
    slots = [
        (CFUNCTYPE(c_int, c_void_p, c_int, c_char_p), lambda _, kind, info: runtime.start(kind)),
        (CFUNCTYPE(None, c_void_p), lambda _: runtime.shut_down()),
        (CFUNCTYPE(c_int, c_void_p, c_char_p), lambda _, name: 0 if offered(name.decode()) else 105),
        (CFUNCTYPE(c_void_p, c_void_p, c_char_p, POINTER(c_int)), interface),
        (CFUNCTYPE(c_bool, c_void_p), lambda _: True),
        *[(CFUNCTYPE(c_void_p, c_void_p, c_int), lambda *_: ctypes.addressof(text))] * 2,
    ]
    methods = (c_void_p * 7)(*(ctypes.cast(callback(kind, "core", method), c_void_p) for kind, method in slots))
    core = c_void_p(ctypes.addressof(methods))
    settings = dict.fromkeys(("VR_OVERRIDE", "VR_CONFIG_PATH", "VR_LOG_PATH"), str(runtime_folder()))
    with mock.patch.dict(os.environ, settings, STANDIN_CORE=str(ctypes.addressof(core))):
        try:
            yield runtime
        finally:
            assert not faults, faults[0]
