"""What goes wrong with a lab's devices while a session runs, through the stand-in runtime."""

import io
import os
import sys
import time
from datetime import datetime

import openvr
import pytest
from labs import FIRST_TEST, Lab, desk_text
from standin import Participant, Runtime
from studies import attempts_of, contents, cubelab

from cubelab.analysis import load_poses, load_trials
from cubelab.experiment.plan import read_plan

pytestmark = pytest.mark.usefixtures("screen")


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "study")


@pytest.mark.parametrize(
    ("reason", "name", "value", "back", "events"),
    [
        ("dashboard", "dashboard", True, False, (502, 503)),
        ("headset_off", "worn", False, True, (None, None)),
        ("headset_off", "worn", True, True, (openvr.VREvent_EnterStandbyMode, openvr.VREvent_LeaveStandbyMode)),
        ("controller", "awake", {"left": False, "right": False}, {"left": False, "right": True}, (101, 100)),
    ],
)
def test_dashboard_headset_off_standby_and_a_sleeping_controller_pause_the_session(
    lab, reason, name, value, back, events
):
    assert lab.run(lab.meanwhile(lab.setting(name, value, events[0]), lab.setting(name, back, events[1]))) == 0
    lab.assert_repeated_later(reason)


def test_a_controller_that_sleeps_in_a_rest_and_wakes_in_the_other_hand_is_found_again(lab):
    runtime, person = lab.runtime, lab.person

    def rest():
        yield from person.showing(FIRST_TEST)
        runtime.click(runtime.clock(), "application_menu")
        yield from person.until("message")
        runtime.awake["right"] = False
        yield from person.wait(2)
        assert "PAUSED: no controller" in desk_text() and "Test: 1 of 4" in desk_text() and "Time left" in desk_text()
        runtime.awake["left"], person.hand = True, "left"
        runtime.send(openvr.VREvent_TrackedDeviceRoleChanged)

    assert lab.run(rest()) == 0
    assert [row["hand"] for row in lab.assert_undisturbed()] == ["right", "left", "left", "left"]


def test_changing_hands_pauses_but_a_spare_controller_falling_asleep_does_not(lab):
    runtime, person = lab.runtime, lab.person
    runtime.awake["left"] = True

    def roles():
        yield from person.showing(FIRST_TEST, 0.3)
        runtime.device_in, person.hand = {"left": 4, "right": 3}, "left"
        runtime.send(openvr.VREvent_TrackedDeviceRoleChanged)
        yield from person.showing(FIRST_TEST + 1, 0.3)
        runtime.awake["right"] = False
        runtime.send(openvr.VREvent_TrackedDeviceRoleChanged)

    assert lab.run(roles()) == 0
    lab.assert_repeated_later("controller")


def test_a_blink_of_lost_tracking_is_counted_and_a_long_loss_pauses(lab):
    lab.person.response_time = lambda n: 0.9 if n == FIRST_TEST else 0.5

    def blink():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        lab.runtime.head_tracked = False
        yield from range(5)
        lab.runtime.head_tracked = True

    assert lab.run(lab.meanwhile(lab.setting("head_tracked", False), lab.setting("head_tracked", True)), blink()) == 0
    lab.assert_repeated_later("tracking", seen=0.55)
    row = attempts_of(lab.study)[1]
    poses = load_poses(lab.study.folder, "P1", attempt=row["attempt"])
    assert row["untracked_frames"] == poses.head_x.isna().sum() == 5
    assert list(poses.stage.unique()) == ["before", "scenario", "choice"]
    assert (poses.stage != "before").sum() == pytest.approx((row["response_time"] + row["choice_time"]) * 89.5, abs=4)


@pytest.mark.parametrize("asynchronous", [True, False])
def test_at_half_the_frame_rate_the_scenario_keeps_its_speed_and_drops_are_counted(lab, asynchronous):
    runtime, person, places = lab.runtime, lab.person, []
    runtime.throttle, runtime.asynchronous, runtime.size = 1, asynchronous, (360, 400)

    def follow_the_hand():
        yield from person.showing(FIRST_TEST, 0.4)
        frame, picture = runtime.last_shown, runtime.last_shown.eyes[0].astype(int)
        seconds = frame.photons - person.showings[-1].onset
        expected = runtime.pixel_of(
            frame, 0, person.in_room((0.2 * (seconds - 0.5), 0.24 + 0.4 * abs(seconds - 0.5), 0))
        )
        places.append(([axis.mean() + 0.5 for axis in (picture[..., 0] > picture[..., 1] + 70).nonzero()], expected))

    assert lab.run(follow_the_hand()) == 0
    assert places[0][0] == pytest.approx(places[0][1], abs=1.0)
    assert all(row["dropped_frames"] == row["frames"] - 1 > 20 for row in lab.assert_undisturbed())


def test_a_gl_error_left_by_submit_does_no_harm(lab):
    lab.runtime.leaves_gl_error = True
    assert lab.run() == 0
    lab.assert_undisturbed()


def test_frames_without_focus_do_not_count_as_shown(lab):
    runtime, person = lab.runtime, lab.person
    person.response_time = lambda n: 0.9 if n == FIRST_TEST else 0.5

    refused = []

    def refuses(frame):
        """The first two frames of each scenario."""
        if person.sight(frame) != "cubes":
            refused.clear()
            return False
        refused.append(frame)
        return person.sight() != "cubes" and len(refused) <= 2

    runtime.refuses = refuses
    assert lab.run(lab.meanwhile(lab.setting("focus", False), lab.setting("focus", True))) == 0
    lab.assert_repeated_later("not_shown")
    assert [row["response_time"] for row in attempts_of(lab.study)[1:]] == pytest.approx([0.5] * 4, abs=1e-4)


def test_a_release_that_is_never_reported_blocks_and_doubles_nothing(lab):
    lab.runtime.loses_releases = True
    assert lab.run() == 0
    assert {row["press_timing"] for row in lab.assert_undisturbed(within=0.008)} == {"poll"}


def test_a_tap_between_two_polls_is_not_lost(lab):
    lab.runtime.click = lambda at, control="trigger", hand="right", held=0: Runtime.click(
        lab.runtime, at, control, hand, 1e-4
    )
    assert lab.run() == 0
    lab.assert_undisturbed(within=0.008)


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ({"start_error": 108}, "finds no headset"),
        ({"start_error": 306}, "compositor did not start"),
        ({"start_error": 9999}, "did not start. Restart it"),
        ({"lacks": ("IVRSystem",)}, "too old for cubelab. Update it"),
        ({"lacks": ("IVRInput",)}, "too old for cubelab. Update it"),
    ],
)
def test_a_runtime_that_does_not_start_or_is_too_old_gets_a_remedy(lab, trouble, message):
    vars(lab.runtime).update(trouble)
    assert message in lab.run() and not lab.session.exists()


def test_without_steamvr_the_message_says_how_to_get_it(lab, tmp_path):
    environment = os.environ | {"VR_PATHREG_OVERRIDE": str(tmp_path / "absent.vrpath")}
    done = cubelab("run", lab.study.folder, "--participant", "P1", succeeds=False, env=environment)
    assert "SteamVR is not installed. Install it from Steam" in done.stderr and not lab.session.exists()


def test_an_unbound_controller_is_named_on_the_desk(lab):
    lab.runtime.unbound, seen = True, []

    def look():
        yield from lab.person.wait(1)
        seen.append(desk_text())
        lab.runtime.quit()

    assert lab.run(look()) == 0 and "The trigger is not bound" in seen[0]


def test_quitting_steamvr_saves_and_the_same_command_asks_and_goes_on(lab, monkeypatch):
    def quit_steamvr():
        yield from lab.person.showing(FIRST_TEST + 1, 0.2)
        lab.runtime.quit()

    assert lab.run(quit_steamvr()) == 0 and lab.runtime.quit_acknowledged
    before = contents(lab.study.folder)
    monkeypatch.setattr(sys, "stdin", io.StringIO("\ny\n"))
    assert "nothing was changed" in lab.run() and contents(lab.study.folder) == before
    lab.runtime = Runtime(size=(108, 120))
    lab.person = Participant(lab.runtime, 2)
    assert lab.run() == 0
    first, second, *rest = read_plan(lab.session).order
    assert list(load_trials(lab.study.folder).scenario) == [first, *rest, second]


def test_the_onset_is_logged_in_utc_and_the_session_names_its_equipment(lab):
    began = time.time()
    assert lab.run() == 0
    onsets = [datetime.fromisoformat(row["onset_utc"]) for row in attempts_of(lab.study)]
    truth = [showing.onset for showing in lab.person.showings[FIRST_TEST:]]
    assert [(each - onsets[0]).total_seconds() for each in onsets] == pytest.approx(
        [t - truth[0] for t in truth], abs=1e-4
    )
    assert 0 < onsets[0].timestamp() - began - (truth[0] - 5000) < 20 and onsets[0].utcoffset().total_seconds() == 0
    plan = read_plan(lab.session)
    assert (plan.devices["headset"], plan.devices["controllers"]) == ("Stand-in headset", ["vive_controller"])
    assert plan.versions["openvr"].startswith("2.") and plan.settings == lab.study.settings
