"""The predictors' accuracy, power and time spared, and the time that `cubelab predict` takes.

    python benchmarks/predict.py [FOLDER OF TRACKS] [--models paper esec ...] [--limits]

The folder has a labels.csv. Results are those of `cubelab predict`. Times are the best of three runs of the
command, as CPU time and on the clock; set OMP_NUM_THREADS=1 for one core.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from cubelab.analysis import predict
from cubelab.analysis.predictors.models import MODELS
from cubelab.experiment.creation import create_study
from cubelab.experiment.exchange import import_tracks
from cubelab.experiment.study import NewScenario
from cubelab.stimuli.scenario_file import scenario_bytes

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from esec_oracle import jittered

# The command, which then reports its own CPU time and, where the system tells it, its peak memory.
MEASURED = """
import pathlib, re, sys, time
from cubelab.vr_app.cli import main
try:
    main()
finally:
    status = pathlib.Path("/proc/self/status")
    peak = int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text("ascii"))[1]) / 1000 if status.exists() else "nan"
    print(time.process_time(), peak, file=sys.stderr)
"""


def noisy_copies(study, folder, copies=1, rate=None):
    """A study of these takes with 1 mm of jitter. Copies of one take share a layout."""
    new, rng = create_study(folder, seed=1, each=0), np.random.default_rng(0)
    for copy in range(copies):
        takes = []
        for name, action, *_ in study.in_use():
            take = jittered(study.load(name), rng, rate)
            takes.append(
                NewScenario(f"{name}_{copy}", action, scenario_bytes(replace(take, layout=take.layout or name)))
            )
        new.add(takes)
    return new


def report(model, label, study, train=None, kinds=None):
    overall = predict(study.folder, model, train and train.folder, kinds).summary.iloc[-1]
    numbers = " | ".join(f"{overall[name]:.1f}" for name in ("accuracy", "power", "spared"))
    print(f"| `{model}{f' --kinds {kinds}' if kinds else ''}` | {label} | {numbers} |", flush=True)


def report_time(label, study, *options, runs=3):
    measured = []
    for _ in range(runs):
        began = time.perf_counter()
        command = [sys.executable, "-c", MEASURED, "predict", study.folder, *options]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
        measured.append((time.perf_counter() - began, *map(float, done.stderr.split()[-2:])))
    clock, cpu, megabytes = np.min(measured, axis=0)
    numbers = f"{cpu:.1f} s | {clock:.1f} s | {megabytes:.0f} MB"
    print(f"| `{' '.join(options)}` | {len(study.in_use()):,} {label} | {numbers} |", flush=True)


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tracks", nargs="?", type=Path, help="also measure on the track files in this folder")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--limits", action="store_true", help="also time 3,000 scenarios (needs 1 GB of disk)")
    arguments = parser.parse_args()

    generated = create_study(folder / "generated", seed=2, each=30)
    cases, timed = [("Generated", generated)], [("generated", generated)]
    if arguments.tracks:
        tracks = create_study(folder / "tracks", seed=1, each=0)
        import_tracks(tracks, [arguments.tracks], arguments.tracks / "labels.csv")
        noisy = noisy_copies(tracks, folder / "noisy", rate=30)
        cases += [("Tracks", tracks), ("Tracks at 30 Hz with jitter", noisy)]
        cases += [("Tracks, trained on generated", tracks, generated)]
        timed += [("tracks", tracks)]
    for model in arguments.models:
        for case in cases:
            report(model, *case)
        if model == "paper":
            report(model, *cases[min(1, len(cases) - 1)], kinds="tnr")
    for model in arguments.models:
        for case in timed:
            report_time(*case, "--model", model, "--json")
            report_time(*case, "--model", model)
    if arguments.limits:
        large = noisy_copies(generated, folder / "large", copies=10)
        for model in arguments.models:
            report_time("jittered copies of the generated", large, "--model", model, runs=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
