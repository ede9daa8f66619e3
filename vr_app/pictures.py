"""Still pictures of a study from the real renderer: what a participant sees, and a film strip of each action."""

from pathlib import Path

import numpy as np
from PIL import Image

from ..experiment.boards import Boards
from ..experiment.study import Study
from ..stimuli.board import Board, cell_centre, point_at
from ..stimuli.frame import View
from ..stimuli.geometry import CENTRE
from ..stimuli.poses import aimed
from ..stimuli.progress import Track, untracked
from ..stimuli.scenario import Scenario
from ..stimuli.touches import touch_events
from .displays.offscreen import Offscreen, offscreen_context
from .rendering.camera import projection, seated_head

_STRIP_FRAMES = 8
_STRIP_FRAME_SIZE = (300, 240)


def save_pictures(study: Study, folder: Path, track: Track = untracked) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    settings = study.settings
    examples = {entry.action: entry.scenario for entry in study.in_use() if entry.use == "training"}
    scenarios = {action: study.load(name).on_table() for action, name in examples.items()}
    with offscreen_context():
        screen, head = Offscreen(1200, 750, 4), seated_head(settings.scene.eyes)
        boards, (action, scenario) = (
            Boards(settings, False, 0),
            list(scenarios.items())[len(scenarios) // 2 - 1],
        )
        index = list(settings.actions).index(action)
        controller = aimed(np.add(settings.scene.eyes, (0.25, -0.36, -0.38)), cell_centre(len(boards.labels), index))
        start, end = _span_of_action(scenario)
        views = {
            "watching": View(scenario.at(start + 0.6 * (end - start)), boards.named("example", 0, marked=index)),
            "choosing": View(
                scenario.table(),
                boards.named("choose", 0, index),
                point_at(controller, len(boards.labels))[1],
            ),
        }
        for name, view in views.items():
            Image.fromarray(screen.picture(view, head, controller)).save(folder / f"{name}.png")
        small = Offscreen(*_STRIP_FRAME_SIZE, 4)
        for action, scenario in track(list(scenarios.items()), "Drawing film strips"):
            film_strip(small, scenario, settings.scene.eyes).save(folder / f"strip_{action}.png")


def film_strip(screen: Offscreen, scenario: Scenario, eyes: tuple[float, float, float]) -> Image.Image:
    """Moments from just before the first touch to just after the last, enlarged from the participant's place."""
    times = np.linspace(*_span_of_action(scenario), _STRIP_FRAMES)
    path = scenario.boxes[(scenario.times >= times[0]) & (scenario.times <= times[-1]), scenario.hand, CENTRE]
    low, high = path.min(axis=0) * (1, 0, 1) - 0.14, path.max(axis=0) + 0.12
    middle = (low + high) / 2
    aspect = screen.target.width / screen.target.height
    up = max((high - low)[0] / aspect, (high - low)[1]) / 2 / float(np.linalg.norm(middle - eyes))
    lens, head = projection(-up * aspect, up * aspect, -up, up), aimed(eyes, middle)
    frames = [screen.picture(View(scenario.at(time), Board()), head, lens=lens) for time in times]
    return Image.fromarray(np.hstack([np.pad(frame, ((2, 2), (2, 2), (0, 0))) for frame in frames]))


def _span_of_action(scenario: Scenario) -> tuple[float, float]:
    times = [event.time for event in touch_events(scenario)] or [0.0, scenario.duration]
    return max(times[0] - 0.6, 0.0), min(times[-1] + 0.6, scenario.duration)
