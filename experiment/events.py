"""A session's events: their fields, and how one must follow from those before."""

from operator import itemgetter
from typing import Any, Literal, get_args

from pydantic_core import SchemaValidator, core_schema

Event = dict[str, Any]
DisplayKind = Literal["headset", "desktop", "simulated"]
DISPLAYS: tuple[str, ...] = get_args(DisplayKind)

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
OF_SESSION = ("participant", "session", "display", "pilot", "version")
_OF_RESPONSE = ("choice", "response_time", "choice_time")
_IMPLIED = (*OF_SESSION, "attempt", "scenario", "phase", "trial", "status", "correct")
_session, _response, _implied = (itemgetter(*names) for names in (OF_SESSION, _OF_RESPONSE, _IMPLIED))
_MAY_BE_NULL = (
    *_OF_RESPONSE,
    *("interruption", "onset_delay", "frame_timing_check"),
    *("press_timing", "press_offset", "poll_before", "poll_after", "hand"),
)
_FIELDS = {
    "started": ("format", "utc", *OF_SESSION, "trials", "devices"),
    "next": ("attempt", "scenario"),
    "trial": ("event", "utc", *TRIAL_COLUMNS),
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
    "event": _KINDS["str"],
    "utc": _KINDS["str"],
    "text": _KINDS["str"],
    "format": _KINDS["int64"],
    "trials": _KINDS["int64"],
    "finished": _KINDS["bool"],
    "devices": core_schema.dict_schema(),
    "answers": core_schema.dict_schema(values_schema=_KINDS["str"]),
    "display": core_schema.literal_schema(list(DISPLAYS)),
    "status": core_schema.literal_schema(["completed", "interrupted"]),
}
_VALUES |= {name: core_schema.nullable_schema(_VALUES[name]) for name in _MAY_BE_NULL}
EVENT = SchemaValidator(
    core_schema.tagged_union_schema(
        {
            event: core_schema.typed_dict_schema(
                {name: core_schema.typed_dict_field(_VALUES[name]) for name in names},
                extra_behavior="ignore" if event == "trial" else "allow",  # All its fields are listed.
            )
            for event, names in _FIELDS.items()
        },
        discriminator="event",
    )
)


class Course:
    """A journal says most things twice, which shows up damage that leaves each line well formed."""

    def __init__(self) -> None:
        self._session: Event = {}
        self._due = 0
        self._announced: Event = {}
        self._phase = "training"
        self._completed: list[int] = []  # the attempts of this phase

    def misfit(self, event: Event) -> str | None:
        """Follow one more event, and name a field of it that cannot be right."""
        if not self._session and event["event"] != "started":
            return "event"
        expected: Event = {}
        match event["event"]:
            case "next":
                self._announced = event
                return None
            case "trial":
                return self._misfit_of_trial(event)
            case "started":
                expected = self._session = self._session or {name: event[name] for name in OF_SESSION}
                self._due = event["trials"]
            case "examples_again":
                self._completed = []
            case "test_started":
                self._phase, self._completed = "test", []
            case "redo":
                expected["attempt"] = self._completed.pop() if self._completed else None
            case "stopped":
                expected["finished"] = self._phase == "test" and len(self._completed) == self._due
        return next((name for name, value in expected.items() if event[name] != value), None)

    def _misfit_of_trial(self, trial: Event) -> str | None:
        announced, self._announced, answered = self._announced, {}, None not in _response(trial)
        expected = (
            *_session(self._session),
            *(announced.get("attempt"), announced.get("scenario"), self._phase, len(self._completed) + 1),
            *("completed" if answered else "interrupted", trial["choice"] == trial["action"]),
        )
        if _implied(trial) != expected:
            return next(name for name, value in zip(_IMPLIED, expected, strict=True) if trial[name] != value)
        if answered:
            self._completed.append(trial["attempt"])
            if abs(min(max(trial["response_time"], 0), trial["duration"]) - trial["seen"]) > 1e-5:
                return "response_time"
        return None
