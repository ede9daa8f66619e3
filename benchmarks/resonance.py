"""One update against 300 programs, beside a loop over the programs in the same run: python benchmarks/resonance.py

The programs are generated scribbles of 1.5 to 5 s. The loop makes only the paper's plain prediction for each of them.
"""

import time

import numpy as np
from scipy.interpolate import CubicSpline
from threadpoolctl import threadpool_limits

from cubelab.analysis.models.resonance.agent import Agent
from cubelab.analysis.models.resonance.forward import rehearse
from cubelab.analysis.models.resonance.movement import Movement
from cubelab.analysis.models.resonance.working_memory import RATE

rng = np.random.default_rng(0)


def scribble(hands):
    times = np.arange(0, rng.uniform(1.5, 5), 1 / 60)
    through = CubicSpline(np.linspace(0, times[-1], 6), rng.normal(0, 0.08, (6, hands, 3)), bc_type="clamped")
    return Movement(times, through(times))


def milliseconds(movements, watcher):
    taken = []
    for movement in movements:
        see, times = watcher(), np.arange(int(movement.duration * RATE)) / RATE
        for moment, hands in zip(times, movement.at(times), strict=True):
            start = time.perf_counter()
            see(moment, hands)
            taken.append(1000 * (time.perf_counter() - start))
    return np.percentile(taken, [50, 99])


def plain_loop(paths):
    def see(moment, hands):
        likelihoods = []
        for path in paths:
            expected = np.exp(-(((np.arange(len(path)) / RATE - moment) / 0.3) ** 2) / 2)
            likelihoods.append(expected @ np.exp(-((path - hands) ** 2).sum(axis=(1, 2)) / (2 * 0.02**2)))
        return likelihoods

    return see


with threadpool_limits(1):
    for known, seen in ((1, 1), (2, 2), (1, 2)):
        agent = Agent()
        for number in range(300):
            agent.learn(scribble(known), f"schema {number % 30}")
        paths = [rehearse(agent.knowledge, number).offsets for number in range(300)]
        movements = [scribble(seen) for _ in range(10)]
        median, slow = milliseconds(movements, lambda agent=agent, seen=seen: agent.attend(0.0, seen).see)
        plain, _ = milliseconds(movements, lambda paths=paths: plain_loop(paths))
        print(
            f"Programs for {known} hand(s), {seen} seen: {median:.2f} ms, 99th percentile {slow:.2f} ms; "
            f"{plain / median:.0f} times as fast as the loop's {plain:.1f} ms"
        )
