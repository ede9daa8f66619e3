import numpy as np
import pytest
from bench import Bench
from demonstrator import CUBES, HOME, Demonstrator
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from cubelab.recorder.settling import resting
from cubelab.stimuli.frame import Command
from cubelab.stimuli.generator.layout import deal_layout
from cubelab.stimuli.geometry import box, corners, gap, protrusion
from cubelab.stimuli.touches import touch_events

DEAL, LAST_LAYOUT, OTHER_MODE = 10, 11, 12
TOOL, TARGET, SMALL, COVER, BASE, TOP = range(6)


def built(drift=0.0, **options):
    bench = Bench(**options)
    person = Demonstrator(
        bench, drift=drift, noise=0.0005 * bool(drift), names=len(options.get("actions", "0123456789")) + 4
    )
    bench.play(person.build())
    return bench, person


def ready(action=7, **options):
    bench, person = built(**options)
    bench.play(person.click("menu"), person.pick(action))
    return bench, person


def scene(bench):
    return bench.mode.building.scene.boxes


def heights(cube):
    return corners(cube)[..., 1].min(axis=-1), corners(cube)[..., 1].max(axis=-1)


def test_cubes_are_made_and_resized_and_rest_on_the_table_or_on_each_other():
    bench, _ = built()
    assert scene(bench)[:, [0, 2]] == pytest.approx(np.array([cube[:2] for cube in CUBES.values()]))
    assert scene(bench)[:, 7:] == pytest.approx(np.array([cube[2] for cube in CUBES.values()]))
    assert heights(scene(bench))[0] == pytest.approx([0, 0, 0, 0, 0, 0.08], abs=1e-9)


def test_a_cube_released_over_a_smaller_one_hides_it():
    bench, person = built()
    bench.play(person.cover_the_small_cube())
    assert protrusion(scene(bench)[SMALL], scene(bench)[COVER]) < 1e-9 and heights(scene(bench)[COVER])[0] < 1e-9


def test_turning_recolouring_copying_and_deleting_can_all_be_undone():
    bench, person = built()
    before = bench.mode.building.scene
    bench.play(person.go(-0.3, 0.1, 0.15), person.press("trigger"))
    person.roll = 1.4
    bench.play(person.wait(0.1), person.press("trigger", False))
    assert heights(scene(bench)[TOOL]) == pytest.approx((0, 0.04), abs=1e-9)
    person.roll = 0.0
    bench.play(person.go(-0.35, 0.02, -0.2), person.click("left"))
    assert (bench.mode.building.scene.colours != before.colours).any(axis=1).tolist() == [i == BASE for i in range(6)]
    bench.play(person.click("right"))
    assert (
        scene(bench)[6, 7:] == pytest.approx(scene(bench)[BASE, 7:])
        and gap(scene(bench)[6], scene(bench)[:6]).min() > 0
    )
    bench.play(person.click("down"))
    assert len(scene(bench)) == 6 and heights(scene(bench))[0] == pytest.approx(0, abs=1e-9), "the top comes down"
    bench.play(*(person.click("up") for _ in range(4)))
    assert all(map(np.array_equal, bench.mode.building.scene, before))


def test_a_stack_stays_a_stack_when_its_base_grows():
    bench, person = built()
    bench.play(person.go(-0.32, 0.02, -0.17), person.press("grip"), person.by(0, 0.1, 0), person.press("grip", False))
    assert heights(scene(bench)[[BASE, TOP]])[0] == pytest.approx([0, 0.18])


@settings(max_examples=100)
@given(st.integers(0, 10_000))
def test_a_released_cube_is_level_supported_and_in_no_other_unless_it_hides_it(seed):
    rng = np.random.default_rng(seed)
    others = deal_layout(rng).boxes
    near = others[rng.integers(len(others)), :3] + rng.uniform(-0.08, 0.08, 3) + (0, 0.05, 0)
    cube = resting(box(near, rng.uniform(0.03, 0.18, 3), Rotation.random(rng=rng).as_quat()), others)
    levels = np.sort(corners(cube)[:, 1])
    assert np.ptp(levels[:4]) < 1e-9
    assert np.abs(levels[0] - np.append(heights(others)[1], 0)).min() < 1e-9
    assert ((gap(cube, others) > -0.002) | (protrusion(others, cube) < 1e-9)).all()
    assert levels[0] < 1e-9 or gap(cube, others).min() < 1e-6


def test_taking_hold_makes_no_jump_and_the_table_cannot_be_passed():
    bench, person = ready()
    bench.play(person.go(0.33, 0.2, 0.2), person.go(0.33, 0.09, 0.2))
    assert not [time for time in bench.pulses if time > bench.now - 0.3]
    frames = []

    def watch(script):
        for _ in script:
            yield
            frames.append(bench.view.cubes.boxes[[SMALL, 6]])

    bench.play(*map(watch, (person.press("trigger"), person.wait(0.2), person.by(-0.1, -0.1, 0, seconds=1.5))))
    cube, hand = np.array(frames).transpose(1, 0, 2)
    assert cube[:12] == pytest.approx(np.tile(scene(bench)[SMALL], (12, 1)))
    assert np.abs(np.diff(np.array(frames)[..., :3], axis=0)).max() < 0.01
    assert heights(cube)[0] == pytest.approx(0, abs=1e-9) and cube[-1, 0] == pytest.approx(0.23)
    assert gap(hand[-1], cube[-1]) <= 0 and len([time for time in bench.pulses if time > bench.now - 2]) >= 1


@pytest.mark.parametrize(("cling", "events"), [(0.02, [2]), (0.0, range(4, 99))])
def test_a_pushed_cube_clings_to_the_table_within_the_set_distance(cling, events):
    bench, person = ready(recording={"cling": cling})
    bench.play(person.click("menu"), person._grasp("small"), person.by(-0.1, 0.015, 0), person.by(-0.1, -0.015, 0))
    bench.play(person.press("trigger", False), person.go(HOME), person.click("menu"), person.click("right"))
    assert len(touch_events(bench.saved[0].take)) in events


def test_a_released_cube_falls_onto_what_is_beneath():
    bench, person = ready()
    bench.play(person._grasp("small"), person.by(0, 0.25, 0), person.go(0, 0.32, -0.1), person.press("trigger", False))
    assert 0.11 < heights(bench.view.cubes.boxes[SMALL])[0] < 0.245
    assert heights(bench.play(person.wait(0.5)).cubes.boxes[SMALL])[0] == pytest.approx(0.11)


def test_the_target_divides_where_the_tool_is():
    bench, person = ready()
    bench.play(person._grasp("tool"), person._carry(0.025, -0.1, 0.05), person.click("grip"))
    low, high = sorted(corners(bench.view.cubes.boxes[5:7])[..., 0].tolist(), key=min)
    assert (min(low), max(high), (max(low) + min(high)) / 2) == pytest.approx((-0.065, 0.065, 0.025))


def test_idle_time_is_trimmed_and_the_take_says_who_made_it():
    bench, person = ready(drift=0.015)
    bench.play(person.click("menu"), person.wait(5), person._push(), person.press("trigger", False))
    bench.play(person.by(0, 0.2, 0), person.wait(5), person.click("menu"), person.click("right"))
    ((action, take),) = bench.saved
    first, last = touch_events(take)
    assert 0.5 < first.time < 2 and 0.5 <= take.duration - last.time < 1.2
    assert (action, take.origin, take.demonstrator, take.date) == ("push", "recorded", "Ann", "2027-01-02")
    assert "Push\n0/30, training 1/1" in bench.view.board.names


def test_the_board_lists_the_touches_and_warns_of_a_brushed_distractor():
    bench, person = ready()
    bench.play(person.take("push"))
    assert "hand touches" in bench.message and "Nothing is unusual" in bench.message
    bench.play(person.click("left"), person.click("menu"), person.go(0, 0.135, -0.1), person.go(HOME), person._push())
    bench.play(person.press("trigger", False), person.go(HOME), person.click("menu"))
    assert bench.message.count("Unusual") == 2 and "Missing" not in bench.message
    bench.play(person.click("left"), person.pick(8), person.take("push"))
    assert "Missing: the cube leaves table" in bench.message and not bench.saved


def test_a_labs_own_action_is_judged_by_its_earlier_takes():
    bench, person = ready(0, actions={"slide": "Slide", "wave": "Wave"})
    for _ in range(3):
        bench.play(person.take("push"), person.click("right"))
    bench.play(person.take("shake"))
    assert "Unusual" in bench.message
    bench.play(person.click("left"), person.take("push"))
    assert "Nothing is unusual" in bench.message


def test_a_discarded_take_can_be_brought_back():
    bench, person = ready()
    bench.play(person.take("push"), person.click("left"), person.pick(0), person.click("up"), person.pick(1, names=2))
    assert [kept.action for kept in bench.saved] == ["push"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"controller": None}, "Tracking was lost"),
        ({"controller": np.eye(4)}, "Tracking jumped"),
        ({"interruption": "dashboard"}, "The dashboard opened"),
        ({"commands": (Command("recentre"),)}, "The table was moved"),
    ],
)
def test_lost_tracking_spoils_a_take_and_says_so(fields, message):
    bench, person = ready()
    bench.play(person.click("menu"), person._grasp("small"))
    bench.fields = fields
    bench.step()
    assert f"{message}, which spoilt the take" in bench.message and bench.mode.state == "ready"


def test_no_take_begins_until_the_last_is_on_disk():
    bench, person = ready()
    bench.fields = {"saved": False}
    bench.play(person.click("menu"))
    assert bench.mode.state == "ready" and "not on disk yet" in bench.message


def test_a_take_with_a_dealt_layout_costs_five_presses_and_its_layout_can_be_used_again():
    bench, layouts = Bench(), []
    person = Demonstrator(bench, drift=0, noise=0)
    bench.play(person.wait(0.1))
    for choice in (DEAL, DEAL, LAST_LAYOUT):
        person.presses = 0
        bench.play(person.pick(choice), person.click("menu"))
        x, y, z, *_, height, _ = max(scene(bench), key=lambda cube: heights(cube)[1])
        bench.play(person.go(x, 0.36, z), person.go(x, y + height / 2 + 0.03, z), person.click("trigger"))
        bench.play(person.go(x, 0.36, z), person.go(HOME), person.click("menu"), person.click("right"))
        assert person.presses == 5
        layouts.append(bench.saved[-1].take.layout)
        bench.play(person.pick(DEAL))
    assert layouts[0] != layouts[1] == layouts[2]


def test_a_trigger_pulled_early_takes_hold_at_the_touch():
    bench, person = ready()
    bench.play(person.go(0.33, 0.2, 0.2), person.press("trigger"), person.go(0.33, 0.075, 0.2), person.by(0, 0.2, 0))
    assert heights(bench.view.cubes.boxes[SMALL])[0] == pytest.approx(0.2, abs=0.01)


def test_a_cube_that_was_pushed_into_another_comes_out_beside_it():
    cube = resting(box((0.03, 0.04, 0), (0.08, 0.08, 0.08)), box([(0, 0.05, 0)], (0.1, 0.1, 0.1)))
    assert cube[1] == pytest.approx(0.04) and 0.089 < cube[0] < 0.105


def test_two_buttons_in_one_frame_leave_no_cube_in_the_air():
    bench, person = built()
    bench.button("menu", True)
    bench.play(person.click("trigger"))
    assert len(scene(bench)) == 6
