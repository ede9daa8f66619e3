"""Scenarios as MP4 files from the real renderer, seen from the participant's place."""

import math
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..experiment.study import Study, new_folder
from ..stimuli.board import Board
from ..stimuli.errors import UserError
from ..stimuli.frame import View
from ..stimuli.geometry import CENTRE, Floats, box, corners
from ..stimuli.poses import aimed
from ..stimuli.progress import Track, untracked
from ..stimuli.scenario import Scenario
from ..stimuli.tables import csv_bytes
from .displays.offscreen import Offscreen, open_offscreen
from .rendering.camera import NEAR, projection, screen_tangents

WIDTH, HEIGHT = 1280, 720
FRAME_RATE = 30

_LEAST_SCENE = box((0, 0.1, 0), (0.4, 0.2, 0.2))
_ROOM_FOR_THE_HAND = np.array([(-0.05, -0.02, 0), (0.05, 0.1, 0)])


def export_videos(
    study: Study, folder: Path, track: Track = untracked, overlay: Callable[[Scenario], Scenario] | None = None
) -> int:
    """Write each scenario in use as a video, with a labels.csv, and count them."""
    entries = study.in_use()
    with new_folder(folder), open_offscreen(WIDTH, HEIGHT, study.settings.equipment.antialiasing) as screen:
        scenarios = (study.load(entry.scenario).on_table() for entry in track(entries, "Framing"))
        head, lens = framing(scenarios, study.settings.scene.eyes)
        for entry in track(entries, "Writing videos"):
            scenario = study.load(entry.scenario).on_table()
            frames = _frames(screen, overlay(scenario) if overlay else scenario, head, lens)
            _encode(frames, folder / f"{entry.scenario}.mp4")
        rows = [(f"{entry.scenario}.mp4", entry.action) for entry in entries]
        (folder / "labels.csv").write_bytes(csv_bytes([("file", "action"), *rows]))
    return len(entries)


def framing(scenarios: Iterable[Scenario], eyes: tuple[float, float, float]) -> tuple[Floats, Floats]:
    """A head and a lens that take in wherever a cube goes. All videos share them, so they give no action away."""
    head, widest = aimed(eyes, _LEAST_SCENE[CENTRE]), np.array(screen_tangents(WIDTH, HEIGHT))
    tangents = _extent(_LEAST_SCENE, head)
    for scenario in scenarios:
        tangents = np.vstack([tangents, *(_extent(scenario.boxes[:, cube], head) for cube in scenario.cubes)])
    tangents = np.clip(tangents, -widest, widest)
    half = widest * (np.ptp(tangents, axis=0) / 2 / widest).max()
    centre = (tangents.min(axis=0) + tangents.max(axis=0)) / 2
    (left, bottom), (right, top) = centre - half, centre + half
    return head, projection(left, right, bottom, top)


def _extent(boxes: Floats, head: Floats) -> Floats:
    """The lowest and the highest tangents, across and up, of the boxes with room for a hand above them."""
    points = (corners(boxes).reshape(-1, 1, 3) + _ROOM_FOR_THE_HAND).reshape(-1, 3)
    seen = (points - head[:3, 3]) @ head[:3, :3]
    tangents = seen[:, :2] / np.maximum(-seen[:, 2:], NEAR)
    return np.array([tangents.min(axis=0), tangents.max(axis=0)])


def _frames(screen: Offscreen, scenario: Scenario, head: Floats, lens: Floats) -> Iterator[bytes]:
    for frame in range(max(1, math.ceil(round(scenario.duration * FRAME_RATE, 6)))):
        yield screen.picture(View(scenario.at(frame / FRAME_RATE), Board()), head, lens=lens).tobytes()


def _encode(frames: Iterable[bytes], path: Path) -> None:
    from imageio_ffmpeg import get_ffmpeg_exe

    try:
        program = get_ffmpeg_exe()
    except RuntimeError:
        raise UserError("Videos need ffmpeg. Install it, or name it in the variable IMAGEIO_FFMPEG_EXE.") from None
    command = [
        *(program, "-loglevel", "error"),
        *("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}", "-r", str(FRAME_RATE), "-i", "pipe:0"),
        *("-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries", "bt709"),
        *("-color_trc", "bt709", "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p"),
        *("-movflags", "+faststart", "-f", "mp4"),
        f"file:{path.absolute()}",  # With the prefix, no name is read as an option or a protocol.
    ]
    with tempfile.TemporaryFile() as log:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert ffmpeg.stdin
        try:
            for frame in frames:
                try:
                    ffmpeg.stdin.write(frame)
                except OSError:  # It has stopped, and its log says why.
                    break
        finally:
            with suppress(OSError):
                ffmpeg.stdin.close()
            ffmpeg.wait()
        if ffmpeg.returncode:
            log.seek(0)
            reason = " ".join(log.read(300).decode("utf-8", "replace").split()) or f"status {ffmpeg.returncode}"
            raise UserError(f"{path}: ffmpeg could not write this ({reason}). Check that the disk has room.")
