"""Labelled movements, from a folder of gesture files in the form of the 3cent data, or from a study."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....experiment.study import open_study
from ....stimuli.errors import UserError, refuse
from .movement import Movement, hand_path

LONGEST_SECONDS = 60
_LARGEST_BYTES = 10_000_000
_FARTHEST = 100_000  # millimetres
_FORM = "Each line must be x y z in millimetres and the time in milliseconds."


class Example(NamedTuple):
    file: str
    person: str
    name: str
    movement: Movement


def read_examples(folder: Path) -> list[Example]:
    if not folder.is_dir():
        raise UserError(f"{folder}: there is no such folder. Give one that holds PERSON/NAME.csv, or a study.")
    if (folder / "study.yaml").is_file():
        return _scenarios(folder)
    examples, problems, paths = [], [], {}
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() != ".csv" or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        person = path.absolute().parent.name
        if paths.setdefault(file := f"{person}/{path.name}", path) != path:
            problems.append(f"{path}: {paths[file]} has the same person and name. Remove or rename one.")
        try:
            examples.append(Example(file, person, path.stem, read_gesture(path)))
        except UserError as error:
            problems.append(str(error))
    refuse(problems)
    if not examples:
        raise UserError(f"{folder}: there are no gestures here. Give a folder that holds PERSON/NAME.csv, or a study.")
    return examples


def read_gesture(path: Path) -> Movement:
    """Lines of `x y z milliseconds`, with time from 0 and metres in the result."""
    if path.stat().st_size > _LARGEST_BYTES:
        raise UserError(f"{path}: the file is over the limit of 10 MB. Keep one gesture in a file.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    rows: list[list[float]] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("# ") or not re.search(r"\w" if rows else r"\d", line):  # a comment, a blank or a header
            continue
        row = _numbers(line)
        if len(row) != 4 or not np.isfinite(row).all() or max(map(abs, row[:3])) > _FARTHEST:
            raise UserError(f"{path}, line {number}: {line[:60]!r} is no position. {_FORM} Correct it, or remove it.")
        if rows and not rows[-1][3] <= row[3] <= rows[0][3] + 1000 * LONGEST_SECONDS:
            fault = "goes back" if row[3] < rows[-1][3] else f"is over {LONGEST_SECONDS} s after the first"
            raise UserError(f"{path}, line {number}: the time {fault}. Keep one gesture in a file, in order. {_FORM}")
        rows.append(row)
    if not rows or rows[-1][3] - rows[0][3] < 50:
        raise UserError(f"{path}, line {max(len(lines), 1)}: the file ends before 50 ms have passed. {_FORM}")
    values = np.array(rows)
    return Movement((values[:, 3] - values[0, 3]) / 1000, values[:, None, :3] / 1000)


def _numbers(line: str) -> list[float]:
    """Commas are decimal marks where something else parts four cells."""
    line = line.replace('"', " ").replace("\N{MINUS SIGN}", "-").rstrip(", \t")
    cells = re.findall(r"[^\s;]+", line)
    if len(cells) != 4 or any(cell.endswith(",") for cell in cells):
        cells = line.split(",")
    try:
        return [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        return []


def _scenarios(folder: Path) -> list[Example]:
    study, examples = open_study(folder), []
    for entry in study.in_use():
        scenario = study.load(entry.scenario)
        try:
            examples.append(Example(entry.scenario, scenario.demonstrator, entry.action, hand_path(scenario)))
        except UserError as error:
            raise UserError(f"{study.scenario_path(entry.scenario)}: {error}") from None
    if not examples:
        raise UserError(f"{folder}: this study has no scenarios in use. Record or import some.")
    return examples
