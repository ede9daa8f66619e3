"""Recognising the gestures of people whom the agent has never seen."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ....stimuli.errors import UserError
from ....stimuli.progress import Track, untracked
from .agent import Agent
from .examples import Example, read_examples
from .knowledge import Knowledge
from .perception import OURS, Tuning
from .strokes import segment


def knowledge_of(examples: Sequence[Example]) -> Knowledge:
    knowledge = Knowledge()
    for example in examples:
        knowledge.learn(segment(example.movement), example.name)
    return knowledge


def recognise_gestures(
    data: str | Path,
    test: str | Path | None = None,
    tunings: Mapping[str, Tuning] | None = None,
    track: Track = untracked,
) -> pd.DataFrame:
    """A row for each test file and tuning. Without `test`, each person of `data` is left out in turn.

    predicted, familiarity: the verdict at the file's end. `predicted` is None if the gesture is unfamiliar.
    halfway: the prediction after the first half of the file's frames.
    finished: the prediction if the agent is told that the gesture is over, as it is in the game.
    name, known: the file's name, and whether it is that of a schema. No prediction rests on it.
    untaught, untaught_finished: the predictions, had the schema of that name never been learned.
    """
    examples = read_examples(Path(data))
    people = list(dict.fromkeys(example.person for example in examples))
    if test is None and len(people) < 2:
        raise UserError(
            f"{data}: leaving one person out takes two people or more, as folders or as a study's demonstrators. "
            "Add some, or give other data with --test."
        )
    others = None if test is None else read_examples(Path(test))
    traces, rows = [segment(example.movement) for example in examples], []
    cases = [(None, each) for each in others] if others else [(each.person, each) for each in examples]
    agent, left_out = None, None
    for person, example in track(sorted(cases, key=lambda case: case[0] or ""), "Watching gestures"):
        if agent is None or person != left_out:
            knowledge, left_out = Knowledge(), person
            for each, strokes in zip(examples, traces, strict=True):
                if each.person != left_out:
                    knowledge.learn(strokes, each.name)
            agent = Agent(knowledge)
        for model, agent.tuning in (tunings or {"ours": OURS}).items():
            rows.append({"model": model} | _watch(agent, example))
    return pd.DataFrame(rows, dtype=object).astype({"familiarity": float, "known": bool})


def scores(answers: pd.DataFrame) -> dict[str, float]:
    """Percentages, of the files that are named after a schema."""
    known = answers[answers["known"]]
    shares = {
        "right": known["predicted"] == known["name"],
        "halfway": known["halfway"] == known["name"],
        "known_rejected": known["predicted"].isna(),
        "untaught_rejected": known["untaught"].isna(),
        "right_finished": known["finished"] == known["name"],
        "untaught_rejected_finished": known["untaught_finished"].isna(),
    }
    return {name: 100 * float(share.mean()) for name, share in shares.items()}


def _watch(agent: Agent, example: Example) -> dict[str, Any]:
    agent.rest()  # so that no answer depends on the order of the files
    times, positions = example.movement
    resonance, halfway = agent.attend(float(times[0])), None
    for count, (time, hands) in enumerate(zip(times.tolist(), positions, strict=True), 1):
        resonance.see(time, hands)
        if count == len(times) // 2:
            halfway = resonance.verdict().schema
    verdict = resonance.verdict()
    return {
        "file": example.file,
        "predicted": verdict.schema,
        "familiarity": verdict.familiarity,
        "halfway": halfway,
        "finished": resonance.verdict(finished=True).schema,
        "person": example.person,
        "name": example.name,
        "known": example.name in agent.knowledge.schemas,
        "untaught": resonance.verdict(without=example.name).schema,
        "untaught_finished": resonance.verdict(finished=True, without=example.name).schema,
    }
