"""Every benchmark and model, each with its time and peak memory: python benchmarks/all.py [OUTSIDE_DATA]

The folder has ecat, grasp, 3cent and tracks-dev.tar.xz. Without it, only what needs no outside data runs.
"""

import sys
import tarfile
import tempfile
from pathlib import Path

from measuring import CUBELAB, measure
from rich.text import Text


def report(*command):
    print("\n#", *command, flush=True)
    measured = measure(*command)
    for line in measured.output.split("\r\n"):
        if "━" not in (shown := Text.from_ansi(line.split("\r")[-1]).plain):  # a progress bar
            print(shown)
    print(f"# {measured.seconds:.1f} s, {measured.megabytes:.0f} MB", flush=True)


def script(name):
    return sys.executable, Path(__file__).with_name(f"{name}.py")


with tempfile.TemporaryDirectory() as folder:
    tracks = []
    if sys.argv[1:]:
        data, tracks, study = Path(sys.argv[1]), [Path(folder, "tracks-dev")], Path(folder, "study")
        with tarfile.open(data / "tracks-dev.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        report(CUBELAB, "init", study, "--empty")
        report(CUBELAB, "import", study, *tracks, "--labels", tracks[0] / "labels.csv")
        report(CUBELAB, "model", "gaze", study)
        report(CUBELAB, "model", "gaze", data / "grasp")
        report(CUBELAB, "model", "gestures", data / "3cent")
        report(CUBELAB, "model", "events", data / "ecat", "--features", "all")
    for name in ("calculi", "resonance", "renderer", "commands"):
        report(*script(name))
    for name in ("frames", "response_times"):
        report("xvfb-run", "-a", *script(name))
    for name in ("esec", "predict"):
        report(*script(name), *tracks, "--limits")
