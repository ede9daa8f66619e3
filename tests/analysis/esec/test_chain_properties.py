"""What holds for every chain, tried on unruly scenes that are full of exact ties."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from esec_oracle import Oracle, staged
from hypothesis import given, settings
from hypothesis import strategies as st

from cubelab.analysis.esec import SYMBOLS, Thresholds, event_chain
from cubelab.stimuli import touches

seeds = st.integers(0, 2**32)
limits = st.sampled_from([
    Thresholds(),
    Thresholds(hold=0.0),
    Thresholds(touch=0.0, release=0.0, enclosed=0.0, inside=0.0, window=0.0, hold=0.05),
    Thresholds(touch=0.01, release=0.03, enclosed=0.02, far=0.02, moved=0.02, window=0.2, hold=0.1),
])  # fmt: skip


def unruly(seed):
    """Cubes wander through each other, drop out, and one is halved. Sizes and places lie on a grid."""
    rng = np.random.default_rng(seed)
    grid = rng.choice([0.004, 0.02])

    def wanderer(size):
        stops = np.sort(rng.choice(np.arange(11) / 4, rng.integers(1, 5), replace=False))
        places = rng.integers(-0.08 / grid, 0.08 / grid + 1, (len(stops), 3)) * grid
        places[:, 1] = size[1] / 2 + np.maximum(places[:, 1], 0)
        return size, dict(zip(stops, places, strict=True))

    objects = {name: wanderer(rng.choice([0.04, 0.08], 3)) for name in ("a", "b", "hand")}
    objects["cover"] = wanderer(np.full(3, 0.16))
    objects["whole"] = 0.08, {0: (0.12, 0.04, 0)}
    objects |= {name: ((0.08, 0.08, 0.04), {0: (0.12, 0.04, z)}) for name, z in (("p", -0.02), ("q", 0.02))}
    cut = rng.uniform(0.1, 3)
    absent = {"whole": (cut, 9), "p": (0, cut), "q": (0, cut)}
    absent |= {name: np.sort(rng.uniform(-0.5, 3, 2)) for name in ("a", "hand", "cover") if rng.random() < 0.4}
    scene = staged(2.5, absent=absent, **objects)

    for name in ("a", "hand", "cover", "ground"):
        if rng.random() < 0.3:
            tilt = rng.normal(0, 0.02 if name == "ground" else 0.3, (2, 3))
            scene.boxes[:, scene.names.index(name), 3:6] = np.linspace(*tilt, len(scene.times))
    scene.boxes[..., 3:7] /= np.linalg.norm(scene.boxes[..., 3:7], axis=-1, keepdims=True)
    if rng.random() < 0.3:
        scene.times[1:] += rng.uniform(-0.02, 0.02, len(scene.times) - 1)
    return scene


@settings(max_examples=80)
@given(seeds, limits, st.sampled_from([1, 7, 2048, 2048]))
def test_the_engine_agrees_with_the_oracle_however_the_frames_are_batched(seed, thresholds, batch):
    scene = unruly(seed)
    expected = Oracle(scene, thresholds)
    with patch.object(touches, "FRAMES_AT_ONCE", batch):
        chain, events = event_chain(scene, thresholds), touches.touch_events(scene, thresholds)
    assert {(t, kind, frozenset(pair)) for t, kind, *pair in events if kind != "split"} == expected.events
    assert chain.roles == expected.roles
    assert chain.columns == expected.columns


def test_the_unruly_scenes_reach_every_symbol():
    found = {symbol for seed in range(60) for symbol in event_chain(unruly(seed)).symbols.flat}
    assert found == set(SYMBOLS)


@given(seeds, limits, st.tuples(*[st.floats(-100, 100)] * 3))
def test_shifting_the_scene_changes_nothing(seed, thresholds, offset):
    scene = unruly(seed)
    shifted = scene.shifted(np.array(offset))
    assert event_chain(shifted, thresholds) == event_chain(scene, thresholds)
    assert touches.touch_events(shifted, thresholds) == touches.touch_events(scene, thresholds)


@given(seeds, limits, st.permutations(range(8)), st.permutations("uvwxyz"))
def test_renaming_and_reordering_change_only_the_names(seed, thresholds, order, letters):
    scene = unruly(seed)
    alias = dict(zip([scene.names[cube] for cube in scene.cubes], letters, strict=True))
    alias |= {"hand": "hand", "ground": "ground"}
    names = tuple(alias[scene.names[index]] for index in order)
    other = replace(scene, names=names, boxes=scene.boxes[:, order], present=scene.present[:, order])

    chain = event_chain(scene, thresholds)
    roles = {role: alias[name] for role, name in chain.roles.items()}
    assert event_chain(other, thresholds) == replace(chain, roles=roles)
    events = [(t, kind, alias[a], alias[b]) for t, kind, a, b in touches.touch_events(scene, thresholds)]
    assert touches.touch_events(other, thresholds) == events


@given(seeds, limits, st.floats(0, 2.5))
def test_the_chain_of_the_first_seconds_is_a_prefix(seed, thresholds, end):
    scene = unruly(seed)
    whole, start = event_chain(scene, thresholds), event_chain(scene.between(0, end), thresholds)
    assert start.columns == [column for column in whole.columns if column["time"] <= end]
    assert start.roles.items() <= whole.roles.items()


@given(seeds, limits)
def test_the_boxes_of_absent_objects_are_not_read(seed, thresholds):
    scene = unruly(seed)
    decoys = np.where(scene.present[..., None], scene.boxes, [0, 0.1, 0, 0, 0, 0, 1, 0.3, 0.3, 0.3])
    other = replace(scene, boxes=decoys)
    assert event_chain(other, thresholds) == event_chain(scene, thresholds)
    assert touches.touch_events(other, thresholds) == touches.touch_events(scene, thresholds)


@given(seeds, limits)
def test_the_three_cells_of_a_pair_never_contradict_each_other(seed, thresholds):
    allowed = {
        "T": ({"To", "Bo", "ArT", "In", "Sa"}, {"HT", "FMT", "MT"}),
        "N": ({"Ab", "Be", "Ar", "O"}, {"S", "GC", "MA", "Q"}),
        **{symbol: ({symbol}, {symbol}) for symbol in "UAX"},
    }
    for tnr, ssr, dsr in event_chain(unruly(seed), thresholds).symbols.swapaxes(1, 2).reshape(-1, 3):
        assert ssr in allowed[tnr][0]
        assert dsr in allowed[tnr][1]
