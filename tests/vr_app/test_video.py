from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from studies import cubelab, edit, tiny_scenario, tiny_study

from cubelab.experiment.study import NewScenario
from cubelab.stimuli import UserError
from cubelab.stimuli.poses import inverse
from cubelab.stimuli.scenario_file import scenario_bytes
from cubelab.vr_app.video import HEIGHT, WIDTH, export_videos, framing

# The decoder leaves its pipes for the garbage collector to close.
pytestmark = pytest.mark.filterwarnings("ignore:unclosed file:ResourceWarning")


def decoded(path):
    reader = imageio_ffmpeg.read_frames(path)
    about = next(reader)
    return about, [np.frombuffer(frame, np.uint8).reshape(HEIGHT, WIDTH, 3) for frame in reader]


def middle_of_red(frame):
    rows, columns = np.nonzero(frame[..., 0] > 2.5 * frame[..., 1:].max(axis=-1) + 20)
    return columns.mean(), rows.mean()


def test_a_video_shows_the_hand_where_it_is_at_each_time(tmp_path):
    study = tiny_study(tmp_path / "study", tests=0, duration=0.1)
    edit(study.folder / "catalog.csv", "lay0,lay,training", "lay0,lay,retired")
    take = tiny_scenario(duration=0.5).resampled(np.array([0, 0.01, 0.02, 0.25, 0.5]))
    take.boxes[:, take.hand, 0] *= 4
    take.boxes[:, take.hand, 1] = 0.24
    study.add([NewScenario("uneven", "lay", scenario_bytes(take.shifted(np.array([3.0, 0.8, -1.0]))))])

    assert export_videos(study, tmp_path / "out") == 2
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"push0.mp4", "uneven.mp4", "labels.csv"}
    labels = (tmp_path / "out" / "labels.csv").read_text(encoding="utf-8-sig")
    assert labels.split() == ["file,action", "push0.mp4,push", "uneven.mp4,lay"]
    about, frames = decoded(tmp_path / "out" / "uneven.mp4")
    assert (about["codec"], about["pix_fmt"][:7], about["fps"], about["duration"]) == ("h264", "yuv420p", 30, 0.5)
    assert len(frames) == 15
    head, lens = framing([take], study.settings.scene.eyes)
    for number, frame in enumerate(frames):
        x, y, _, w = lens @ inverse(head) @ (0.8 * (number / 30 - 0.25), 0.24, 0, 1)
        assert middle_of_red(frame) == pytest.approx(((1 + x / w) * WIDTH / 2, (1 - y / w) * HEIGHT / 2), abs=6)


@pytest.mark.parametrize("name", ["-y %d & $HOME", "pipe:1"])
def test_a_folder_is_never_an_option_or_a_protocol(tmp_path, monkeypatch, name):
    if ":" in name and tmp_path.drive:
        pytest.skip("Windows allows no colon in a name")
    monkeypatch.chdir(tmp_path)
    export_videos(tiny_study(tmp_path / "study", tests=0, duration=0.05), Path(name))
    assert len(decoded(tmp_path / name / "lay0.mp4")[1]) == 2


def test_nothing_is_overwritten(tmp_path):
    study = tiny_study(tmp_path, tests=0)
    with pytest.raises(UserError, match="nothing is overwritten"):
        export_videos(study, tmp_path)


def test_an_encoder_that_fails_gives_a_message_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("cubelab.vr_app.video.WIDTH", 641)  # H.264 refuses an odd width.
    with pytest.raises(UserError, match=r"push0\.mp4: ffmpeg could not write this \(.*divisible by 2"):
        export_videos(tiny_study(tmp_path / "study", tests=0), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_predicted_gaze_is_drawn_only_when_asked_for(tmp_path):
    study, frames = tiny_study(tmp_path / "study", tests=0, duration=0.7), []
    edit(study.folder / "catalog.csv", "push0,push,training", "push0,push,retired")
    for options in ([], ["--gaze"]):
        cubelab("export", study.folder, out := tmp_path / f"out{len(options)}", "--format", "video", *options)
        frames.append(decoded(out / "lay0.mp4")[1][14].min(axis=-1).astype(int))
    assert 300 < (frames[1] > frames[0] + 60).sum() < WIDTH * HEIGHT / 20
