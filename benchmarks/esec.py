"""How fast event chains are, against the tests' per-frame oracle in the same run.

    python benchmarks/esec.py [FOLDER OF TRACKS] [--limits]

Times are process CPU time on one core. The engine's is the best of five passes over a set of scenes.
"""

import argparse
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np

from cubelab.analysis.esec import Thresholds, event_chain
from cubelab.stimuli import load_scenario
from cubelab.stimuli.generator import ACTIONS, generate
from cubelab.stimuli.touches import touch_events

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from esec_oracle import Oracle, jittered, staged


def frames_a_second(work, scenes, passes=1):
    def once():
        start = time.process_time()
        for scene in scenes:
            work(scene)
        return time.process_time() - start

    return sum(len(scene.times) for scene in scenes) / min(once() for _ in range(passes))


def report(label, scenes, rng):
    for noise, chosen in (("", scenes), (", jittered", [jittered(scene, rng) for scene in scenes])):
        engine = frames_a_second(event_chain, chosen, passes=5)
        openings = [scene.between(0, 15) for scene in chosen[:3]]
        oracle = frames_a_second(lambda scene: Oracle(scene, Thresholds()), openings)
        speeds = f"{engine:12,.0f}{oracle:10,.0f}{engine / oracle:7.0f}"
        frames, objects = np.mean([scene.present.shape for scene in chosen], axis=0)
        print(f"{label + noise:26}{objects:8.1f}{frames:8.0f}{speeds}")


def with_eight_objects(scene):
    """Without the bystanders that come after the eighth object."""
    needed = {"hand", "ground", *(name for event in touch_events(scene) for name in event[2:])}
    kept = sorted(range(len(scene.names)), key=lambda index: scene.names[index] not in needed)[:8]
    boxes, present = scene.boxes.take(kept, axis=1), scene.present.take(kept, axis=1)
    names = tuple(scene.names[index] for index in kept)
    return replace(scene, names=names, boxes=boxes, present=present, colours=scene.colours[kept])


def repeated(scene, seconds):
    """A take played forwards and backwards at its own frame rate, for a long time."""
    count, step = len(scene.times), scene.duration / (len(scene.times) - 1)
    frames = np.resize(np.r_[0:count, count - 2 : 0 : -1], round(seconds / step))
    times = np.arange(len(frames)) * step
    return replace(scene, times=times, boxes=scene.boxes[frames], present=scene.present[frames])


def report_limits(rng):
    """The hand sweeps over 62 cubes that touch their neighbours, at 90 Hz, and everything jitters."""
    cubes = {f"c{i}": (0.05, {0: (i % 8 * 0.05, 0.025, i // 8 * 0.05)}) for i in range(62)}
    for minutes in (3, 30):
        hand = 0.06, {0: (-0.2, 0.08, 0), 60 * minutes: (0.6, 0.08, 0.4)}
        scene = jittered(staged(60 * minutes, rate=90, hand=hand, **cubes), rng)
        speed = frames_a_second(event_chain, [scene])
        tracemalloc.start()
        event_chain(scene)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"64 objects, {minutes} minutes: {len(scene.times) / speed:.1f} s and {megabytes:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tracks", nargs="?", type=Path, help="also time the demo_*.csv files in this folder")
    parser.add_argument("--limits", action="store_true", help="also time the largest scenario (needs 2 GB)")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)

    takes = [with_eight_objects(generate(action, rng)) for _ in range(5) for action in ACTIONS]
    print(f"{'scenes':26}{'objects':>8}{'frames':>8}{'frames/s':>12}{'oracle':>10}{'ratio':>7}")
    report("generated", takes, rng)
    report("five minutes", [repeated(take, 300) for take in takes[:10]], rng)
    if arguments.tracks:
        report("tracks", [load_scenario(path) for path in sorted(arguments.tracks.glob("demo_*.csv"))], rng)
    if arguments.limits:
        report_limits(rng)


if __name__ == "__main__":
    main()
