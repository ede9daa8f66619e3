"""`imitate`."""

from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from ...analysis.models.resonance.agent import Agent
from ...analysis.models.resonance.game import ImitationGame
from ...analysis.models.resonance.knowledge_file import KnowledgeStore, load_knowledge
from ...analysis.models.resonance.stage import EYES
from ...experiment.settings_file import default_settings
from ...experiment.study import open_study
from ...recorder.controls import Controls
from ...stimuli.errors import UserError
from ..displays.display import Clock, Setup, open_display
from ..loop import run_frames
from ..rendering.board import BoardPainter
from ..rendering.text import Font
from .terminal import counted


def play_imitation(path: Path, study: Path | None, seed: int | None, kind: str, clock: Clock) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path}: motor knowledge cannot be kept here. Name a file in a folder that exists.")
    equipment = (open_study(study).settings if study else default_settings()).equipment
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            agent = Agent(load_knowledge(path) if path.exists() else None)
            game = ImitationGame(agent, Controls(kind == "desktop", EYES), np.random.default_rng(seed))
            with open_display(kind, Setup(equipment, EYES, BoardPainter(Font()), clock)) as display:
                run_frames(display, game, KnowledgeStore(path))
    except Timeout:
        raise UserError(f"{path}: another game is using this knowledge. End it, or name another file.") from None
    print(
        f"Learned {counted(game.learned, 'gesture')}. The cube knows {counted(len(agent.knowledge.schemas), 'name')}."
    )
