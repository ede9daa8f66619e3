"""What the board says while recording."""

from collections import Counter

from ..experiment.creation import TEST_TRIALS
from .controls import Controls

WARNING = "\N{WARNING SIGN}"

_MOST_EVENTS, _MOST_WARNINGS = 24, 4
_MODES = {
    "building": "single-cube mode",
    "ready": "two-cube mode",
    "recording": "● RECORDING",
    "judging": "keep this take?",
}


def title(label: str, state: str) -> str:
    return f"{label}: {_MODES[state]}"


def names(labels: dict[str, str], counts: Counter[str], state: str) -> list[str]:
    if state == "judging":
        return ["Discard", "Keep"]
    if state == "recording":
        return []
    actions = [
        f"{label}\n{max(counts[action] - 1, 0)}/{TEST_TRIALS}, training {min(counts[action], 1)}/1"
        for action, label in labels.items()
    ]
    return [
        *actions,
        "Deal a layout",
        "Last layout",
        "Two-cube mode" if state == "building" else "Single-cube mode",
        "Recentre",
    ]


def keys(controls: Controls, state: str) -> str:
    if state == "judging":
        return controls.help(left="discard", right="keep", menu="watch from the start")
    if state == "building":
        line = controls.help(
            trigger="move, or make a cube",
            grip="resize",
            left="colour",
            right="copy",
            down="delete",
            up="undo",
            menu="two-cube mode",
        )
    else:
        line = controls.help(trigger="hold", grip="divide", menu="stop" if state == "recording" else "start a take")
    return line + "\nWheel: up and down; with Shift: turn; with Ctrl: tip" * controls.on_desktop


def verdict(events: list[str], warnings: list[str]) -> list[str]:
    listed = ", ".join(event.replace(" ", "\N{NO-BREAK SPACE}") for event in _at_most(events, _MOST_EVENTS))
    return [listed, *([f"{WARNING} {line}" for line in _at_most(warnings, _MOST_WARNINGS)] or ["Nothing is unusual."])]


def _at_most(lines: list[str], count: int) -> list[str]:
    return lines if len(lines) <= count else [*lines[: count - 1], f"and {len(lines) - count + 1} more"]
