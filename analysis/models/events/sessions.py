"""ECAT's recordings: XML files of sessions, each with frames and labelled windows."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from ....stimuli.errors import UserError
from ....stimuli.geometry import Floats
from ....stimuli.tables import LARGEST_BYTES
from ..qualitative import RATE

# The 21 points of a frame. An arm is shoulder, elbow, wrist, hand, hand tip and thumb.
SPINE, SHOULDERS, HANDS, TIPS = 0, [1, 7], [4, 10], [5, 11]
GLYPHS = slice(13, 17), slice(17, 21)
NONE = "None"
ROLES = ("Theme", "Subject", "Object")

_PARTS = (("rig", 39), ("glyph", 12), ("glyph", 12))
_LONGEST = 30 * 60 * RATE


class Window(NamedTuple):
    """Frames from `start` up to `end`. The label is the roles of the rig and both glyphs, verb and preposition."""

    start: int
    end: int
    label: tuple[str, ...] | None


class Session(NamedTuple):
    """`points` are (frames, 21, 3) in metres, with a row for each frame's number from 0, and NaN where lost."""

    file: Path
    name: str
    points: Floats
    windows: list[Window]


def read_sessions(path: str | Path) -> tuple[list[Session], list[str]]:
    """The sessions in a file or a folder's .txt and .xml files, and those that are of no use, with the reason."""
    path = Path(path)
    files = [path] if path.is_file() else sorted(f for f in path.glob("*") if f.suffix.lower() in (".txt", ".xml"))
    sessions, empty = [], []
    for file in files:
        if file.stem.lower() in ("license", "readme"):
            continue
        for element in _root(file).iter("session"):
            session = _session(file, element)
            if lacks := _lacks(session):
                empty.append(f"{session.name} in {file.name} (no {lacks})")
            else:
                sessions.append(session)
    if not sessions:
        raise UserError(f"{path}: no ECAT session here has events, a rig and two glyphs. Name a folder of XML files.")
    return sessions, empty


def filled(values: Floats) -> Floats:
    """With each gap along the first axis bridged by a line, or held at the ends. What is never known is 0."""
    columns, frames = values.reshape(len(values), -1).copy(), np.arange(len(values))
    for column in np.flatnonzero(np.isnan(columns).any(axis=0)):
        known = ~np.isnan(columns[:, column])
        columns[:, column] = np.interp(frames, frames[known], columns[known, column]) if known.any() else 0
    return columns.reshape(values.shape)


def _lacks(session: Session) -> str:
    if not len(session.points) or not session.windows:
        return "events" if len(session.points) else "frames"
    parts = {"rig": slice(GLYPHS[0].start), "glyph 1": GLYPHS[0], "glyph 2": GLYPHS[1]}
    return " or ".join(name for name, part in parts.items() if np.isnan(session.points[:, part]).all())


def _root(file: Path) -> ElementTree.Element:
    if file.stat().st_size > LARGEST_BYTES:
        raise UserError(f"{file}: the file is over the limit of 500 MB. Split it.")
    try:
        return ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UserError(f"{file}: this is no XML, or it is damaged ({error}). Mend it, or move it away.") from None


def _session(file: Path, element: ElementTree.Element) -> Session:
    name, frames = element.get("name", ""), {}
    for frame in element.iter("frame"):
        place = f"{file}, session {name}, frame {frame.get('no')}"
        if (number := _frame_number(frame.get("no"), place)) in frames:
            raise UserError(f"{place}: this number occurs twice. Keep one frame.")
        frames[number] = _points(frame, place)
    points = np.full((max(frames, default=-1) + 1, 21, 3), np.nan)
    for number, values in frames.items():
        points[number] = values
    points[~(np.abs(points) < 100).all(axis=2) | ~(points[..., 2] > 0)] = np.nan  # Kinect gives a depth of 0 for none.
    if frames and np.isnan(points).all():
        raise UserError(f"{file}, session {name}: no point has a depth between 0 and 100. Give positions in metres.")
    windows = [_window(event, len(points), f"{file}, session {name}") for event in element.iter("event") if frames]
    return Session(file, name, points, windows)


def _points(frame: ElementTree.Element, place: str) -> Floats:
    parts = sorted(frame, key=lambda part: part.get("type", "").lower() != "rig")
    numbers = [(part.text or "").split(",") for part in parts]
    if tuple((part.get("type", "").lower(), len(own)) for part, own in zip(parts, numbers, strict=True)) != _PARTS:
        raise UserError(f"{place}: a frame needs a rig of 39 numbers and two glyphs of 12, with decimal points.")
    try:
        return np.array([float(text) for own in numbers for text in own]).reshape(21, 3)
    except ValueError as error:
        raise UserError(f"{place}: {error}. Correct it, or remove the frame.") from None


def _window(event: ElementTree.Element, frames: int, place: str) -> Window:
    place += f", event at {event.get('start')}"
    start, end = (_frame_number(event.get(side), place) for side in ("start", "end"))
    if not start < min(end, frames):
        raise UserError(f"{place}: it must end after it starts, and start within the session's {frames} frames.")
    if not (text := (event.text or "").strip()):
        return Window(start, end, None)
    words = [word.strip() for word in text.split(",")]
    roles = [word.capitalize() for word in words[:3]]
    named = [role for role in roles if role != NONE]
    if len(words) != 5 or not all(words) or not set(named) <= set(ROLES) or len(set(named)) < len(named):
        raise UserError(
            f"{place}: {text[:60]!r} is no label. Give the roles of the rig and the two glyphs (Subject, Object and "
            "Theme at most once each, or None), the verb and the preposition."
        )
    verb = NONE if words[3].capitalize() == NONE else words[3].lower()
    return Window(start, end, (*roles, verb, words[4].capitalize()))


def _frame_number(text: str | None, place: str) -> int:
    if not (text and text.strip().isdecimal() and len(text) < 12 and int(text) <= _LONGEST):
        raise UserError(f"{place}: {text!r} is no frame's number. Count from 0, for at most 30 minutes.")
    return int(text)
