"""Motor knowledge as a JSON file, and as the store of the imitation game."""

import json
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ....stimuli.errors import UserError, refuse, refuse_newer_format
from ....stimuli.files import write_whole
from ....stimuli.scenario import LONGEST_SECONDS, Scenario
from .knowledge import Knowledge, MotorCommand, Program
from .strokes import PACE_KNOTS, Form, Stroke

FORMAT = 1
_REMEDY = "Correct it or restore a copy, or name a new file to start afresh."

_Metres = Annotated[float, Field(ge=-1e4, le=1e4)]
_Point = tuple[_Metres, _Metres, _Metres]
_Number = Annotated[int, Field(ge=0)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Command(_Part):
    start: _Number
    end: _Number
    form: Form
    controls: tuple[_Point, _Point, _Point]
    duration: float = Field(gt=0, le=LONGEST_SECONDS)
    pace: list[Annotated[float, Field(ge=0, le=1)]] = Field(min_length=len(PACE_KNOTS), max_length=len(PACE_KNOTS))


class _Program(_Part):
    name: str = Field(alias="schema", min_length=1)
    hands: list[Annotated[list[_Number], Field(min_length=1)]] = Field(min_length=1, max_length=2)
    seen: int = Field(ge=1, le=10**9)


class _Header(BaseModel):
    format: int = Field(ge=1)


class _File(_Part, _Header):
    nodes: list[_Point]
    commands: list[_Command]
    programs: list[_Program]


def save_knowledge(knowledge: Knowledge, path: str | Path) -> None:
    """Replace the file in one step, so that a crash leaves the old knowledge or the new."""
    commands = [{"start": start, "end": end} | stroke._asdict() for start, end, stroke in knowledge.commands]
    programs = [program._asdict() for program in knowledge.programs]
    content = {"format": FORMAT, "nodes": knowledge.nodes, "commands": commands, "programs": programs}
    write_whole(Path(path), json.dumps(content, default=np.ndarray.tolist, allow_nan=False).encode("utf-8"))


def load_knowledge(path: str | Path) -> Knowledge:
    if not (path := Path(path)).is_file():
        raise UserError(f"{path}: there is no such file. Check the path.")
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        refuse_newer_format(path, _Header.model_validate_json(content).format, FORMAT)
        found = _File.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "as a whole"
        raise UserError(f"{path}, {place}: this is not motor knowledge ({fault['msg']}). {_REMEDY}") from None
    refuse([f"{path}, {fault}. {_REMEDY}" for fault in _broken_links(found)])
    return Knowledge(
        np.array(found.nodes, float).reshape(-1, 3),
        (
            MotorCommand(
                each.start, each.end, Stroke(each.form, np.array(each.controls), each.duration, np.array(each.pace))
            )
            for each in found.commands
        ),
        (Program(each.name, tuple(map(tuple, each.hands)), each.seen) for each in found.programs),
    )


def _broken_links(found: _File) -> list[str]:
    commands = found.commands
    faults = [
        f"commands.{number}: there is no node {node}"
        for number, command in enumerate(commands)
        if (node := max(command.start, command.end)) >= len(found.nodes)
    ]
    for number, program in enumerate(found.programs):
        for hand in program.hands:
            if max(hand) >= len(commands):
                faults.append(f"programs.{number}: there is no command {max(hand)}")
            elif any(commands[first].end != commands[second].start for first, second in pairwise(hand)):
                faults.append(f"programs.{number}: its commands do not join up")
            elif sum(commands[each].duration for each in hand) > 2 * LONGEST_SECONDS:
                faults.append(f"programs.{number}: it lasts over an hour")
    return faults


class KnowledgeStore:
    """Each item is all the knowledge so far."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def save(self, item: Knowledge) -> None:
        save_knowledge(item, self._path)

    def load(self, scenario: str) -> Scenario:
        raise LookupError(f"Motor knowledge holds no scenarios, so not {scenario}.")

    def rescue(self, items: list[Knowledge]) -> str:
        path = Path(tempfile.mkdtemp(prefix="cubelab-")) / self._path.name
        save_knowledge(items[-1], path)
        return f"All that was learned is in {path}. Move it to {self._path}."
