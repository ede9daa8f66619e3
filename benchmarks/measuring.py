"""Runs a program on a terminal of its own, as a user would, and measures it.

A child's peak memory starts from its parent's, so the caller must stay small.
"""

import os
import pty
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

CUBELAB = str(Path(sys.executable).with_name("cubelab"))


class Measured(NamedTuple):
    """`silence` is the longest time for which the terminal showed nothing new."""

    seconds: float
    megabytes: float
    silence: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB" + f", silent for {self.silence:.1f} s" * (
            self.silence > 2
        )


def measure(*command, statuses=(0,)):
    ours, theirs = pty.openpty()
    moments, output = [time.perf_counter()], b""
    terminal = {"stdout": theirs, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(list(map(str, command)), **terminal) as process:
        os.close(theirs)
        with suppress(OSError):  # Linux's way of saying that the terminal is closed
            while chunk := os.read(ours, 65536):
                moments.append(time.perf_counter())
                output += chunk
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    os.close(ours)
    assert process.returncode in statuses, output.decode()[-2000:]
    silence = max((later - earlier for earlier, later in pairwise(moments)), default=0)
    return Measured(time.perf_counter() - moments[0], usage.ru_maxrss / 1000, silence, output.decode())
