"""What goes wrong in real labs while a session runs, through the stand-in runtime."""

import errno
import io
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import openvr
import pytest
from sessions import sit
from standin import Participant, Runtime
from studies import attempts_of, contents, cubelab, events_of, tiny_study

from cubelab.analysis import load_poses, load_trials
from cubelab.experiment.plan import read_plan
from cubelab.vr_app.desk import Desk

pytestmark = pytest.mark.usefixtures("screen")

FIRST_TEST = 2  # showings 0 and 1 are the examples


class Lab:
    def __init__(self, folder):
        self.study, self.runtime = tiny_study(folder), Runtime(size=(108, 120))
        self.person = Participant(self.runtime, 2)
        self.session = folder / "sessions" / "P1" / "1"

    def run(self, *scripts, options=()):
        scripts = [self.person.script(), *scripts]
        return self.runtime.run("run", self.study.folder, "--participant", "P1", *options, scripts=scripts)

    def meanwhile(self, begin, end, seconds=1.0, showing=FIRST_TEST):
        """0.3 s into that showing, something begins. No cubes may show while it lasts."""
        yield from self.person.showing(showing, 0.3)
        begin()
        yield from self.person.wait(0.4)
        for _ in self.person.wait(seconds):
            assert not self.runtime.focus or self.person.sight() == "message"
            yield
        end()

    def setting(self, name, value, event=None):
        def act():
            setattr(self.runtime, name, value)
            event and self.runtime.send(event)

        return act

    def assert_repeated_later(self, reason, seen=0.3):
        broken, *rows = attempts_of(self.study)
        order = read_plan(self.session).order
        assert (broken["status"], broken["interruption"]) == ("interrupted", reason)
        assert broken["seen"] == pytest.approx(seen, abs=0.04)
        assert [(row["scenario"], row["repeat"]) for row in rows] == [
            *((s, False) for s in order[1:]),
            (order[0], True),
        ]
        assert len(load_trials(self.study.folder)) == 4

    def assert_undisturbed(self, within=1e-4):
        rows = attempts_of(self.study)
        assert [row["scenario"] for row in rows] == read_plan(self.session).order
        assert [row["response_time"] for row in rows] == pytest.approx([0.5] * 4, abs=within)
        return rows


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "study")


def desk_text():
    """What the desk of the running session shows. A script runs inside the frame loop's call for poses."""
    frame = sys._getframe()
    while not isinstance(desk := getattr(frame.f_locals.get("display"), "desk", None), Desk):
        frame = frame.f_back
    return "\n".join(text for text, _ in desk.paragraphs())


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


def until_saving_fails(lab):
    while "saving fails" not in desk_text():
        yield
    showings = len(lab.person.showings)
    yield from lab.person.wait(2)
    assert len(lab.person.showings) == showings and lab.person.sight() == "message"


def test_a_vanished_folder_pauses_the_session_until_it_is_back(lab, tmp_path):
    def unplug():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        lab.study.folder.rename(tmp_path / "away")
        yield from until_saving_fails(lab)
        assert not lab.study.folder.exists()
        (tmp_path / "away").rename(lab.study.folder)

    assert lab.run(unplug()) == 0
    lab.assert_undisturbed()
    assert len(list((lab.session / "poses").iterdir())) == 6


def test_a_full_disk_pauses_the_session_and_leaves_no_half_line(lab):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    def fill():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        journal = lab.session / "journal.jsonl"
        resource.setrlimit(resource.RLIMIT_FSIZE, (journal.stat().st_size + 100, limits[1]))
        yield from until_saving_fails(lab)
        assert os.strerror(errno.EFBIG) in desk_text() and journal.read_bytes().endswith(b"\n")
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    try:
        assert lab.run(fill()) == 0
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    lab.assert_undisturbed()


def test_stopping_while_saving_fails_puts_the_journal_somewhere_else(lab, tmp_path):
    def unplug():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        lab.study.folder.rename(tmp_path / "away")
        yield from until_saving_fails(lab)
        lab.runtime.quit()

    rescued = Path(lab.run(unplug()).split("is now in ")[1].split(". Copy")[0])
    (tmp_path / "away").rename(lab.study.folder)
    shutil.copytree(rescued, lab.session, dirs_exist_ok=True)
    shutil.rmtree(rescued)
    assert len(load_trials(lab.study.folder)) == 2 and events_of(lab.study)[-1]["event"] == "stopped"
    assert read_plan(lab.session).devices["headset"] == "Stand-in headset"
    sit(lab.study, "P1")
    lab.assert_undisturbed()


def test_a_locked_table_stops_nothing_and_is_written_again_later(lab, capsys):
    def lock():
        yield from lab.person.showing(FIRST_TEST + 1)
        (lab.session / "trials.csv").unlink()
        (lab.session / "trials.csv").mkdir()  # It cannot be replaced, as under Excel's lock.

    assert lab.run(lock()) == 0 and "Another program held trials.csv" in capsys.readouterr().out
    lab.assert_undisturbed()
    (lab.session / "trials.csv").rmdir()
    assert "has finished" in lab.run()
    assert len((lab.session / "trials.csv").read_bytes().splitlines()) == 5 and not list(lab.session.glob("*.txt"))


def test_a_second_process_cannot_open_the_session(lab):
    said = []

    def intrude():
        yield from lab.person.showing(FIRST_TEST)
        said.append(cubelab("run", lab.study.folder, "--participant", "p1", "--resume", succeeds=False).stderr)

    assert lab.run(intrude()) == 0 and "another cubelab is running p1" in said[0]
    lab.assert_undisturbed()


def test_no_file_is_opened_and_no_glyph_drawn_on_the_render_thread_once_trials_run(lab):
    calls = set()

    def note(frame, kind, function):
        if kind == "c_call" and "standin" not in frame.f_code.co_filename:
            calls.add(function.__name__)
        elif kind == "call" and any(
            part in frame.f_code.co_filename for part in ("PIL", "pyarrow", "pathlib", "importlib")
        ):
            calls.add("open")

    def profile():
        yield from lab.person.showing(FIRST_TEST)
        sys.setprofile(note)
        yield from lab.person.showing(FIRST_TEST + 3)
        sys.setprofile(None)

    assert lab.run(profile()) == 0
    assert "searchsorted" in calls and not calls & {"open", "stat", "fsync", "write", "read", "print"}


def test_the_same_bytes_are_written_under_a_german_locale(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    program = (
        "import locale, sys; locale.setlocale(locale.LC_ALL, ''); print(locale.str(0.5), locale.getencoding());"
        "from pathlib import Path; from studies import *; from sessions import sit;"
        "study = tiny_study(Path(sys.argv[1]), actions={'r\\xfchren': 'R\\xfchren', 'lay': 'Legen'});"
        "sit(study, 'J\\xf6rg')"
    )
    written = []
    for name, language in (("a", "C.UTF-8"), ("b", "de_DE")):
        environment = os.environ | {
            "LC_ALL": language,
            "LOCPATH": str(tmp_path),
            "PYTHONPATH": str(Path(__file__).parents[1] / "support"),
        }
        said = subprocess.check_output([sys.executable, "-c", program, tmp_path / name], env=environment, text=True)
        files = [path.read_bytes() for path in (tmp_path / name).rglob("*.*") if path.is_file()]
        written.append(sorted(re.sub(rb"\d{4}-\d\d-\d\dT[\d:.+]+", b"", content) for content in files))
    assert said == "0,5 ISO-8859-1\n" and written[0] == written[1]


def test_memory_stays_flat_over_300_trials(tmp_path):
    tiny_study(tmp_path, tests=150, duration=0.3, timing={"gap": 0.05, "double_press": 0.05})
    runtime, sizes = Runtime(size=(108, 120)), []
    runtime.throttle = 9
    person = Participant(runtime, 2, response_time=lambda n: 0.2)

    def weigh():
        for showing in (50, 300):
            yield from person.showing(showing)
            sizes.append(int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1]) * resource.getpagesize())

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script(), weigh()]) == 0
    assert len(load_trials(tmp_path)) == 300 and sizes[1] - sizes[0] < 15e6
