"""journal.jsonl: the record of a session, one JSON object a line, only ever appended to."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema

from ..stimuli.errors import UserError, refuse_newer_format
from ..stimuli.files import write_whole

FORMAT = 1
NAME = "journal.jsonl"
_RESTORE = "Restore the file from a copy."

Event = dict[str, Any]

# The fields of a `trial` event, in the order of trials.csv, with the types that `load_trials` gives.
TRIAL_COLUMNS = {
    "participant": "str",
    "session": "int64",
    "display": "str",
    "trial": "int64",
    "scenario": "str",
    "action": "str",
    "choice": "str",
    "correct": "bool",
    "response_time": "float64",
    "choice_time": "float64",
    "duration": "float64",
    "timed_out": "bool",
    "repeat": "bool",
    "phase": "str",
    "status": "str",
    "interruption": "str",
    "seen": "float64",
    "choice_paused": "bool",
    "attempt": "int64",
    "version": "str",
    "pilot": "bool",
    "scenario_hash": "str",
    "onset_utc": "str",
    "onset_delay": "float64",
    "frame_timing": "str",
    "frame_timing_check": "float64",
    "press_timing": "str",
    "press_offset": "float64",
    "poll_before": "float64",
    "poll_after": "float64",
    "hand": "str",
    "frames": "int64",
    "dropped_frames": "int64",
    "reprojected_frames": "int64",
    "untracked_frames": "int64",
}
_OF_SESSION = ("participant", "session", "display", "pilot", "version")
_OF_RESPONSE = ("choice", "response_time", "choice_time")
_MAY_BE_NULL = (
    *_OF_RESPONSE,
    *("interruption", "onset_delay", "frame_timing_check"),
    *("press_timing", "press_offset", "poll_before", "poll_after", "hand"),
)
_FIELDS = {
    "started": ("format", "utc", *_OF_SESSION, "trials", "devices"),
    "next": ("attempt", "scenario"),
    "trial": tuple(TRIAL_COLUMNS),
    "redo": ("attempt",),
    "form": ("answers",),
    "note": ("text",),
    "stopped": ("finished",),
    **dict.fromkeys(("examples_again", "test_started", "rested", "paused"), ()),
}
_KINDS = {
    "str": core_schema.str_schema(),
    "bool": core_schema.bool_schema(strict=True),
    "int64": core_schema.int_schema(strict=True, ge=-(2**63), lt=2**63),
    "float64": core_schema.float_schema(strict=True, allow_inf_nan=False, ge=-1e12, le=1e12),
}
_VALUES = {name: _KINDS[kind] for name, kind in TRIAL_COLUMNS.items()} | {
    "utc": _KINDS["str"],
    "text": _KINDS["str"],
    "format": _KINDS["int64"],
    "trials": _KINDS["int64"],
    "finished": _KINDS["bool"],
    "devices": core_schema.dict_schema(),
    "answers": core_schema.dict_schema(values_schema=_KINDS["str"]),
    "display": core_schema.literal_schema(["headset", "desktop", "simulated"]),
    "status": core_schema.literal_schema(["completed", "interrupted"]),
}
_VALUES |= {name: core_schema.nullable_schema(_VALUES[name]) for name in _MAY_BE_NULL}
_EVENT = SchemaValidator(
    core_schema.tagged_union_schema(
        {
            event: core_schema.typed_dict_schema(
                {name: core_schema.typed_dict_field(_VALUES[name]) for name in names}, extra_behavior="allow"
            )
            for event, names in _FIELDS.items()
        },
        discriminator="event",
    )
)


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
    course = _Course()
    lines = content.split(b"\n")
    for number, text in enumerate(lines):
        if not text.strip():
            continue
        try:
            event = _EVENT.validate_json(text)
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


class _Course:
    """A journal says most things twice, which shows up damage that leaves each line well formed."""

    def __init__(self) -> None:
        self._session: Event = {}
        self._due = 0
        self._announced: Event = {}
        self._phase = "training"
        self._completed: list[int] = []  # the attempts of this phase

    def misfit(self, event: Event) -> str | None:
        """Follow one more event, and name a field of it that cannot be right."""
        expected: Event = {} if self._session else {"event": "started"}
        match event["event"]:
            case "started":
                expected = self._session = self._session or {name: event[name] for name in _OF_SESSION}
                self._due = event["trials"]
            case "next":
                self._announced = event
            case "examples_again":
                self._completed = []
            case "test_started":
                self._phase, self._completed = "test", []
            case "redo":
                expected["attempt"] = self._completed.pop() if self._completed else None
            case "stopped":
                expected["finished"] = self._phase == "test" and len(self._completed) == self._due
            case "trial":
                answered = all(event[name] is not None for name in _OF_RESPONSE)
                expected |= self._session | {
                    "attempt": self._announced.get("attempt"),
                    "scenario": self._announced.get("scenario"),
                    "phase": self._phase,
                    "trial": len(self._completed) + 1,
                    "status": "completed" if answered else "interrupted",
                    "correct": event["choice"] == event["action"],
                }
                self._announced = {}
                if answered:
                    self._completed.append(event["attempt"])
                    if abs(min(max(event["response_time"], 0), event["duration"]) - event["seen"]) > 1e-5:
                        return "response_time"
        if expected.items() <= event.items():
            return None
        return next(name for name, value in expected.items() if event[name] != value)
