"""Logged times against the stand-in's true photon and press times."""

import numpy as np
import pytest
from standin import Participant, Runtime
from studies import attempts_of, tiny_study
from timed import timing_errors

pytestmark = pytest.mark.usefixtures("screen")


@pytest.mark.parametrize(("rate", "asynchronous"), [(89.5, True), (90, False), (120, True), (144, False)])
def test_response_times_are_right_to_a_fraction_of_a_millisecond_despite_late_frames(tmp_path, rate, asynchronous):
    errors, rows, truth = timing_errors(tmp_path, Runtime(rate, (108, 120), asynchronous), trials=20, late=0.4)
    assert abs(errors.mean()) < 0.0003 and errors.std() < 0.00015
    assert sum(row["onset_delay"] > 0.005 for row in rows) >= 2, "some first frames were late"
    assert [row["dropped_frames"] for row in rows] == [showing.dropped for showing in truth]
    assert sum(row["reprojected_frames"] for row in rows) > 0
    for row in rows:
        assert (row["frame_timing"], row["press_timing"]) == ("compositor", "timestamp")
        assert row["poll_before"] - 0.0021 < row["response_time"] < row["poll_after"]


@pytest.mark.parametrize(
    ("quirks", "source", "within"),
    [
        ({"ahead": 1}, "compositor", 0.0001),
        ({"ahead": 3}, "compositor", 0.0001),
        ({"has_records": False}, "compositor_unconfirmed", 0.0001),
        ({"vsync_nonsense": True}, "compositor", 0.0001),
        ({"has_remaining": False}, "vsync", 0.0001),
        ({"has_remaining": False, "vsync_nonsense": True}, "estimate", 0.001),
        ({"has_remaining": False, "has_vsync": False, "has_records": False}, "estimate_unconfirmed", 0.001),
    ],
)
def test_a_clock_that_gives_nonsense_is_not_believed_and_the_row_names_the_one_used(tmp_path, quirks, source, within):
    vars(runtime := Runtime(size=(108, 120))).update(quirks)
    errors, rows, _ = timing_errors(tmp_path, runtime, trials=4)
    assert np.abs(errors).max() < within and {row["frame_timing"] for row in rows} == {source}
    assert all(row["frames"] > 10 for row in rows)


def test_a_late_frame_is_corrected_even_if_its_record_has_no_time(tmp_path):
    class Timeless(Runtime):
        def getFrameTimings(self, records, count):
            for place in range(count := super().getFrameTimings(records, count)):
                records[place].m_flSystemTimeInSeconds = 0
            return count

    errors, rows, _ = timing_errors(tmp_path, Timeless(size=(108, 120)), trials=6, late=0.6)
    assert np.abs(errors).max() < 1e-4 and any(row["onset_delay"] for row in rows)


def test_two_sources_that_disagree_are_flagged(tmp_path):
    class Askew(Runtime):
        def getFrameTimeRemaining(self):
            return super().getFrameTimeRemaining() - 0.004

    _, rows, _ = timing_errors(tmp_path, Askew(size=(108, 120)), trials=2)
    assert [(row["frame_timing"], round(row["frame_timing_check"], 4)) for row in rows] == [
        ("compositor_disputed", 0.004)
    ] * 2


@pytest.mark.parametrize("stamp", [0.0, 0.02, -0.5, -4000.0, float("nan")])
def test_a_timestamp_that_cannot_be_true_gives_way_to_the_poll_interval(tmp_path, stamp):
    (runtime := Runtime(size=(108, 120))).stamp = lambda age: stamp
    errors, rows, _ = timing_errors(tmp_path, runtime, trials=2)
    assert np.abs(errors).max() < 0.008
    for row in rows:
        assert row["press_timing"] == "poll"
        assert row["response_time"] == pytest.approx((row["poll_before"] + row["poll_after"]) / 2, abs=2e-6)


def test_the_patch_is_white_exactly_while_cubes_show_and_the_offset_moves_the_onset(tmp_path):
    study, runtime = tiny_study(tmp_path, tests=1, equipment={"timing_patch": True, "photon_offset": 0.004}), Runtime()
    person, seen = Participant(runtime, 2), set()

    def photodiode():
        while True:
            yield
            seen.add((person.sight() == "cubes", *(int(eye[130, 72, 0]) for eye in runtime.last_shown.eyes.values())))

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script(), photodiode()]) == 0
    assert seen == {(True, 255, 255), (False, 0, 0)}
    assert [row["response_time"] for row in attempts_of(study)] == pytest.approx([0.496] * 2, abs=1e-4)
