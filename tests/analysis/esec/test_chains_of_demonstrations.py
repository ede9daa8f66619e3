"""Whole demonstrations: the independent tracks with their truth.csv, and our generator's."""

import csv
import re
from collections import Counter

import numpy as np
import pytest
from esec_oracle import Oracle, jittered

from cubelab.analysis.esec import Thresholds, event_chain
from cubelab.stimuli import load_scenario
from cubelab.stimuli.generator import ACTIONS, generate
from cubelab.stimuli.touches import touch_events

# "+" is a touch, "-" an untouch and "/" a split; "?" is the piece without a role.
CARRIED = r"\+H1 -1G {}\+1G -H1"
USUAL_TOUCHES = {
    "chop": CARRIED.format(r"(\+12 -12 )+\+12 /12 (-1[3?] ){2}"),
    "cut": CARRIED.format(r"\+12 /12 (-1[3?] ){2}"),
    "hide": CARRIED.format(r"\+12 "),
    "uncover": CARRIED.format("-12 "),
    "shake": CARRIED.format(""),
    "stir": CARRIED.format(r"\+12 -12 "),
    "put_on_top": r"\+H1 -1G \+12 -H1",
    "take_down": r"\+H1 -12 \+1G -H1",
    "lay": r"\+H1 -H1",
    "push": r"\+H1 -H1",
}


@pytest.fixture(scope="module")
def demonstrations(dev_tracks):
    with (dev_tracks / "truth.csv").open(encoding="utf-8") as file:
        return [(load_scenario(dev_tracks / truth["file"]), truth) for truth in csv.DictReader(file)]


def delays(scenario, truth):
    """How long after its planned time each event is found. None if the events are not the planned ones."""
    planned = sorted((words, float(time)) for time, *words in map(str.split, truth["events"].split(";")))
    found = sorted((words, time) for time, *words in touch_events(scenario))
    if [words for words, _ in planned] != [words for words, _ in found]:
        return None
    return [late - early for (_, early), (_, late) in zip(planned, found, strict=True)]


@pytest.mark.parametrize("noisy", [False, True], ids=["as recorded", "30 Hz with jitter"])
def test_the_planned_roles_and_touch_events_are_found(demonstrations, noisy):
    rng = np.random.default_rng(0)
    roles_right, timings = [], []
    for scenario, truth in demonstrations:
        scenario = jittered(scenario, rng, rate=30) if noisy else scenario
        roles = event_chain(scenario).roles
        roles_right.append(all(roles.get(role, "") in truth[f"object_{role}"].split("|") for role in "123"))
        timings.append(delays(scenario, truth))
    errors = np.abs(np.concatenate([timing for timing in timings if timing]))
    exact = len(timings) - timings.count(None)
    print(f"roles {sum(roles_right)}, events {exact}, in time {(errors <= 0.3).sum()}/{len(errors)}")
    print(f"median error {np.median(errors):.2f} s, worst {errors.max():.2f} s")
    assert np.mean(roles_right) >= 0.99
    assert exact >= 0.99 * len(timings)
    assert np.mean(errors <= 0.3) >= 0.99


def test_stirring_is_inside_and_laying_is_not(demonstrations, dev_tracks):
    with (dev_tracks / "labels.csv").open(encoding="utf-8") as file:
        actions = {row["file"]: row["action"] for row in csv.DictReader(file)}
    chains = [(actions[truth["file"]], event_chain(scenario)) for scenario, truth in demonstrations]
    nested = Counter(action for action, chain in chains if np.isin(chain.symbols, ["In", "Sa"]).any())
    print(f"mean columns {np.mean([len(chain) for _, chain in chains]):.1f}, In or Sa: {dict(nested)}")
    assert (nested["stir"], nested["lay"], nested["put_on_top"]) == (30, 0, 0)


@pytest.mark.parametrize("number", range(10))
def test_tracks_agree_with_the_oracle(sample_tracks, number):
    scenario = load_scenario(sample_tracks / f"demo_{number:04}.csv")
    scenario = jittered(scenario, np.random.default_rng(number), rate=15) if number else scenario
    chain, expected = event_chain(scenario), Oracle(scenario, Thresholds())
    assert (chain.roles, chain.columns) == (expected.roles, expected.columns)


def test_a_path_gives_the_chain_of_its_scenario(sample_tracks):
    path = sample_tracks / "demo_0001.csv"
    assert event_chain(path) == event_chain(str(path)) == event_chain(load_scenario(path))


@pytest.mark.parametrize("action", ACTIONS)
def test_generated_actions_have_their_usual_touches(action):
    scenario = generate(action, np.random.default_rng(0))
    role = {name: role for role, name in event_chain(scenario).roles.items()} | {"hand": "H", "ground": "G"}
    sign = {"touch": "+", "untouch": "-", "split": "/"}
    events = [sign[kind] + role.get(a, "?") + role.get(b, "?") for _, kind, a, b in touch_events(scenario)]
    assert re.fullmatch(USUAL_TOUCHES[action], " ".join(events))
