from functools import cache
from itertools import combinations

import numpy as np
import pytest

from cubelab.stimuli import UserError
from cubelab.stimuli.generator import ACTIONS, generate
from cubelab.stimuli.geometry import axes, bounds, box, corners, gap, protrusion
from cubelab.stimuli.scenario import hold_absent

TAKES = 8
EYES = np.array([0, 0.7, 1.25])

# Section 5.3 as touches (+) and releases (-). H is the hand, G the ground, 1 the cube that the hand takes,
# 2 the next that is met or left, and P either piece of it.
PICK_UP, PUT_DOWN = "+H1 -1G", "+1G -H1"
CHAINS = {
    "cut": f"{PICK_UP} +12 -1P -1P {PUT_DOWN}",
    "hide": f"{PICK_UP} +12 {PUT_DOWN}",
    "uncover": f"{PICK_UP} -12 {PUT_DOWN}",
    "put_on_top": f"{PICK_UP} +12 -H1",
    "take_down": f"+H1 -12 {PUT_DOWN}",
    "lay": "+H1 -H1",
    "push": "+H1 -H1",
    "shake": f"{PICK_UP} {PUT_DOWN}",
    "stir": f"{PICK_UP} +12 -12 {PUT_DOWN}",
}


class Watched:
    """A scenario with its touches, found as an event chain finds them: from 4 mm, until 8 mm."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.boxes, self.present = scenario.boxes, scenario.present
        self.moving = np.flatnonzero(np.ptp(self.boxes, axis=0).max(axis=-1) > 1e-9).tolist()
        (self.first,) = set(self.moving) - {scenario.hand}
        self.hand, self.cube = self.boxes[:, scenario.hand], self.boxes[:, self.first]
        self.pieces = np.flatnonzero(~self.present[0]).tolist()
        self.gaps, self.events = {}, []
        for a, b in combinations(range(len(scenario.names)), 2):
            if a in self.moving or b in self.moving:
                self.watch(a, b)
        self.events.sort()
        met = [i for _, _, pair in self.events for i in pair if i in scenario.cubes and i != self.first]
        self.second = met[0] if met else None

    def watch(self, a, b):
        frames = np.flatnonzero(self.present[:, a] & self.present[:, b])
        if len(frames):
            gaps = self.gaps[a, b] = gap(self.boxes[frames, a], self.boxes[frames, b])
            decided = (gaps <= 0.004) | (gaps > 0.008)
            frames, touching = frames[decided], gaps[decided] <= 0.004
            for i in np.flatnonzero(np.diff(touching)) + 1:
                self.events.append((frames[i], "+" if touching[i] else "-", (a, b)))

    @property
    def chain(self):
        roles = {self.scenario.hand: "H", self.scenario.ground: "G", self.first: "1", self.second: "2"}
        roles |= dict.fromkeys(self.pieces, "P")
        return " ".join(
            sign + "".join(sorted((roles.get(i, "?") for i in pair), key="H12PG?".index))
            for _, sign, pair in self.events
        )

    def during(self, first_event, last_event):
        return self.cube[self.events[first_event][0] : self.events[last_event][0]]


@cache
def takes(action):
    rng = np.random.default_rng(ACTIONS.index(action))
    return [Watched(generate(action, rng)) for _ in range(TAKES)]


def reversals(points, least):
    """How often a path turns back by at least that much, along its main direction."""
    centred = points - points.mean(axis=0)
    line = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    count, extreme, sense = 0, line[0], 1
    for value in line:
        if (value - extreme) * sense > 0:
            extreme = value
        elif abs(value - extreme) > least:
            count, extreme, sense = count + 1, value, -sense
    return count


every_action = pytest.mark.parametrize("action", ACTIONS)


@every_action
def test_contacts_come_in_the_papers_order(action):
    for take in takes(action):
        if action == "chop":
            strokes = take.chain.count("-12")
            assert strokes >= 3
            assert take.chain == CHAINS["cut"].replace("+12", "+12" + " -12 +12" * strokes)
        else:
            assert take.chain == CHAINS[action]


@every_action
def test_nothing_passes_through_or_brushes_a_bystander(action):
    for take in takes(action):
        hand, ground = take.scenario.hand, take.scenario.ground
        for pair, gaps in take.gaps.items():
            other = set(pair) - {take.first}
            if other == {hand}:
                assert -0.004 < gaps.min() < 0
            elif other == {ground} or (other == {take.second} and action in ("put_on_top", "take_down")):
                assert gaps.min() > -1e-4
            elif not other <= {take.second, *take.pieces}:
                assert gaps.min() > 0.01


@every_action
def test_nothing_floats(action):
    for take in takes(action):
        grasp, release = take.events[0][0], take.events[-1][0]
        assert np.ptp(take.cube[:grasp], axis=0).max() < 1e-9
        assert np.ptp(take.cube[release:], axis=0).max() < 1e-9
        for frame in (0, -1):
            boxes = take.boxes[frame, [i for i in take.scenario.cubes if take.present[frame, i]]]
            low, high = bounds(boxes)
            feet = box(np.column_stack([boxes[:, 0], low[:, 1], boxes[:, 2]]), (1e-4,) * 3)
            on_a_top = (gap(feet[:, None], boxes) < 0) & (np.abs(low[:, None, 1] - high[:, 1]) < 1e-6)
            assert ((np.abs(low[:, 1]) < 1e-6) | on_a_top.any(axis=1)).all()
            assert np.abs(axes(boxes)[:, 1]).max(axis=-1) == pytest.approx(1)


@every_action
def test_the_hand_enters_and_leaves_far_from_the_participants_head(action):
    for take in takes(action):
        assert (np.hypot(take.hand[[0, -1], 0] / 0.5, take.hand[[0, -1], 2] / 0.33) > 1.5).all()
        assert np.linalg.norm(take.hand[:, :3] - EYES, axis=-1).min() > 0.55


@every_action
def test_movement_is_smooth_and_never_quite_still(action):
    for take in takes(action):
        for boxes in (take.hand, take.cube):
            velocity = np.diff(corners(boxes), axis=0) * 60
            assert np.linalg.norm(velocity, axis=-1).max() < 2.3
            assert np.linalg.norm(np.diff(velocity, axis=0), axis=-1).max() * 60 < 25
        speed = np.linalg.norm(np.diff(take.hand[:, :3], axis=0), axis=-1) * 60
        assert speed.min() > 0
        assert speed[[0, -1]].max() < 0.05


@every_action
def test_scenarios_are_well_formed_and_only_the_hand_is_red(action):
    for take in takes(action):
        scenario = take.scenario
        assert np.diff(scenario.times) == pytest.approx(1 / 60)
        assert (scenario.origin, scenario.date, scenario.demonstrator) == ("generated", "", "")
        assert scenario.table_height == 0
        assert np.array_equal(hold_absent(scenario.boxes, scenario.present), scenario.boxes)
        assert np.abs(np.linalg.norm(scenario.boxes[..., 3:7], axis=-1) - 1).max() < 1e-9
        red, green, blue = scenario.colours.T.astype(int)
        assert np.flatnonzero(red > np.maximum(green, blue) + 50).tolist() == [scenario.hand]


@pytest.mark.parametrize(("action", "shortest", "longest"), [("take_down", 6, 18), ("cut", 13, 25)])
def test_the_action_fills_its_duration(action, shortest, longest):
    for take in takes(action):
        assert shortest <= take.scenario.duration <= longest
        assert 0.5 < take.scenario.duration - take.events[-1][0] / 60 < 4.5


@pytest.mark.parametrize("action", ["chop", "cut"])
def test_the_target_gives_way_to_two_pieces(action):
    for take in takes(action):
        target, pieces = take.boxes[0, take.second], take.boxes[-1, take.pieces]
        assert len(pieces) == 2
        assert (take.present[:, take.pieces] == ~take.present[:, [take.second]]).all()
        assert np.count_nonzero(np.diff(take.present[:, take.second])) == 1
        assert (take.scenario.colours[take.pieces] == take.scenario.colours[take.second]).all()
        assert protrusion(pieces, target).max() < 1e-9
        assert gap(*pieces) > 0.01
        assert pieces[:, 7:].prod(axis=-1).sum() > 0.7 * target[7:].prod()


def test_some_cuts_saw_and_some_press_with_tools_large_and_small():
    strokes = [reversals(take.during(2, 3)[:, [0, 2]], 0.015) for take in takes("cut")]
    assert min(strokes) <= 1
    assert max(strokes) >= 6
    both = takes("cut") + takes("chop")
    assert {bool(take.cube[0, 7:].prod() > take.boxes[0, take.second, 7:].prod()) for take in both} == {
        True,
        False,
    }


@pytest.mark.parametrize(("action", "hidden", "seen"), [("hide", -1, 0), ("uncover", 0, -1)])
def test_the_cover_encloses_its_cube_and_never_cuts_it(action, hidden, seen):
    for take in takes(action):
        target = take.boxes[0, take.second]
        assert gap(take.cube[seen], target) > 0.01
        assert protrusion(target, take.cube[hidden]) < 1e-9
        over = take.cube[gap(take.cube, target) < 0]
        inside = (corners(target) - over[:, None, :3]) @ axes(over)
        inside[..., [0, 2]] = np.abs(inside[..., [0, 2]])
        assert (over[:, None, 7:] / 2 - inside).min() > 0.008


def test_stirring_circles_inside_the_target():
    for take in takes("stir"):
        target, tool = take.boxes[0, take.second], take.during(2, 3)
        tool = tool[bounds(tool)[0][:, 1] < target[8] - 0.008]
        x, _, z = (tool[:, :3] - target[:3]).T
        out = np.hypot(x, z) > 0.008
        assert np.ptp(np.unwrap(np.arctan2(x[out], z[out]))) > 2 * 2 * np.pi
        inside = np.abs((corners(tool) - target[:3]) @ axes(target))
        assert (inside[..., [0, 2]] < target[[7, 9]] / 2 + 0.002).all()


def test_laying_tips_a_cube_over_an_edge_that_stays_on_the_table():
    for take in takes("lay"):
        points = corners(take.cube)
        on_table = np.abs(points[..., 1]).max(axis=0) < 1e-9
        assert on_table.sum() == 2
        assert np.ptp(points[:, on_table].mean(axis=1), axis=0).max() < 1e-9
        assert points[-1, :, 1].max() < points[0, :, 1].max() / 1.4


def test_pushing_slides_a_cube_along_the_table():
    for take in takes("push"):
        assert np.ptp(take.cube[:, 1]) < 1e-9
        assert np.linalg.norm(take.cube[-1, :3] - take.cube[0, :3]) > 0.1


def test_shaking_goes_to_and_fro_and_puts_the_cube_back():
    for take in takes("shake"):
        held = take.during(1, 2)
        assert reversals(held[len(held) // 4 : -len(held) // 4, :3], 0.02) >= 4
        assert np.linalg.norm(take.cube[-1, :3] - take.cube[0, :3]) < 0.05


def test_grasps_sides_and_paths_vary():
    everything = [take for action in ACTIONS for take in takes(action)]
    from_above, bends = [], []
    for take in everything:
        grasp = take.events[0][0]
        from_above.append(bounds(take.hand[grasp])[0][1] > bounds(take.cube[0])[1][1] - 0.005)
        path = take.hand[:grasp, :3]
        bends.append(np.linalg.norm(np.diff(path, axis=0), axis=-1).sum() / np.linalg.norm(path[-1] - path[0]))
    assert 0.3 < np.mean(from_above) < 0.7
    assert min(bends) > 1.02
    assert len({(take.hand[0, 0] > 0, take.hand[0, 2] > 0) for take in everything}) == 4


@pytest.mark.parametrize("seed", range(3))
def test_the_opening_and_the_hands_first_move_do_not_depend_on_the_action(seed):
    first, *others = (generate(action, np.random.default_rng(seed)).between(0, 0.6) for action in ACTIONS)
    for other in others:
        assert (other.layout, other.names) == (first.layout, first.names)
        assert np.array_equal(other.colours, first.colours)
        assert np.abs(corners(other.boxes) - corners(first.boxes)).max() < 1e-9


def test_the_same_seed_gives_the_same_scenario():
    one, again, other = (generate("chop", np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert np.array_equal(one.boxes, again.boxes)
    assert one.layout == again.layout != other.layout


def test_an_unknown_action_is_refused():
    with pytest.raises(UserError, match=r"Cannot generate 'pour'.*chop, cut"):
        generate("pour", np.random.default_rng(0))


@pytest.mark.parametrize("action", ["cut", "put_on_top", "stir"])
def test_some_takes_square_the_cube_with_its_target_and_some_do_not(action):
    rng, askew = np.random.default_rng(0), []
    for _ in range(12):
        take = Watched(generate(action, rng))
        frame = np.argmax(gap(take.cube, take.boxes[0, take.second]) < 0.004)
        askew.append(np.arccos(np.abs(axes(take.cube[frame])[:, 0] @ axes(take.boxes[0, take.second])).max()))
    assert sum(angle < 0.05 for angle in askew) >= 3
    assert sum(angle > 0.15 for angle in askew) >= 2
