"""journal.jsonl: the record of a session, one JSON object a line, only ever appended to."""

import json
import os
import re
from pathlib import Path

from pydantic_core import ValidationError

from ..stimuli.errors import UserError, refuse_newer_format
from ..stimuli.files import write_whole
from .events import EVENT, Course, Event

FORMAT = 1
NAME = "journal.jsonl"
_RESTORE = "Restore the file from a copy."


def line(event: Event) -> bytes:
    return json.dumps(event, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode("utf-8") + b"\n"


def read_journal(path: Path) -> list[Event]:
    """The events. A last line that a crash cut short is passed over; other damage is an error."""
    return _parse(path.read_bytes(), path)[0]


def first_event(path: Path) -> Event:
    with path.open("rb") as file:
        return _parse(next((text for text in file if text.strip()), b""), path)[0][0]


def trials_of(events: list[Event]) -> list[Event]:
    """The trial events, with the status `redone` on those that the experimenter took back."""
    redone = {event["attempt"] for event in events if event["event"] == "redo"}
    trials = [event for event in events if event["event"] == "trial"]
    return [trial | {"status": "redone"} if trial["attempt"] in redone else trial for trial in trials]


class Journal:
    """Appends to a journal. An append that failed can be tried again, and is then there once."""

    def __init__(self, path: Path, first: Event) -> None:
        """Begin the journal with this event, or go on with it, setting a half-written line aside."""
        self.path = path
        content = path.read_bytes() if path.exists() else b""
        self.events, self._length = _parse(content, path) if content else ([], 0)
        if torn := content[self._length :]:
            write_whole(path.with_name(f"journal.torn-at-{self._length}.txt"), torn)
        if content:
            self._put((b"" if content[: self._length].endswith(b"\n") else b"\n") + line(first), sync=True)
        else:
            write_whole(path, line(first))
            self._length = len(line(first))
        self.events.append(first)

    def append(self, event: Event, sync: bool = True) -> None:
        self._put(line(event), sync)
        self.events.append(event)

    def _put(self, content: bytes, sync: bool) -> None:
        # Opened by name each time, so that a folder that has gone is noticed.
        with self.path.open("r+b", buffering=0) as file:
            if (length := file.seek(0, os.SEEK_END)) < self._length:
                raise OSError(f"{self.path} has been cut short. Put the whole file back")
            if length > self._length:
                file.truncate(file.seek(self._length))
            try:
                written = 0
                while written < len(content):
                    written += file.write(content[written:])
                if sync:
                    os.fsync(file.fileno())
            except OSError:
                file.truncate(self._length)
                raise
        self._length += len(content)


def _parse(content: bytes, path: Path) -> tuple[list[Event], int]:
    """The events, and the length of the part that holds them."""
    if found := re.match(rb'\{[^{\n]*"format": ?(\d{1,9})', content):
        refuse_newer_format(path, int(found[1]), FORMAT)
    events: list[Event] = []
    course = Course()
    lines = content.split(b"\n")
    for number, text in enumerate(lines):
        if not text.strip():
            continue
        try:
            event = EVENT.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            cut_short = fault["type"] == "json_invalid" and text.count(b'"utc":') < 2
            if events and cut_short and not b"".join(lines[number + 1 :]).strip():
                return events, sum(len(before) + 1 for before in lines[:number])
            field = f" at {fault['loc'][1]}" if len(fault["loc"]) > 1 else ""
            raise UserError(f"{path}, line {number + 1}: this line is damaged{field}. {_RESTORE}") from None
        if misfit := course.misfit(event):
            raise UserError(
                f"{path}, line {number + 1}: its {misfit} does not fit the rest, so a line is damaged, missing or "
                f"there twice. {_RESTORE}"
            )
        events.append(event)
    if not events:
        raise UserError(f"{path}: the file is empty. Restore it from a copy.")
    return events, len(content)
